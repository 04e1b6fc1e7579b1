// Casts a character's shape by scanning the sub-shapes along its path. Sensors that are ladders count as one-way
// floors, so that a character can stand on top of one.
#include "features/characters/mover.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/slots.h"
#include "features/queries/hits.h"
#include "geometry/convex.h"
#include "geometry/manifold.h"
#include "world/rules.h"
#include "world/terrain.h"

CRM_INLINE bool crmd_suits_character(const crmd_shape_record *shape) {
    return !shape->sensor && (shape->type == CRM_BALL || shape->type == CRM_CAPSULE || shape->type == CRM_BOX);
}

// Zero if it cannot move.
static int crmd_find_character_shape(const crmd_world *world, const crmd_character *self, int body) {
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC) || crmd_body_is(world, body, CRMD_IS_DISABLED))
        return 0;
    int shape = crm_slots_find(&world->shapes.slots, world->tag, self->shape.id);
    if (shape && crmd_suits_character(&world->shapes.record[shape])) return shape;
    shape = world->bodies.record[body].first_shape;
    while (shape && !crmd_suits_character(&world->shapes.record[shape])) shape = world->shapes.record[shape].next;
    return shape;
}

bool crmd_character_can_move(const crmd_world *world, const crmd_character *self) {
    return crmd_find_character_shape(world, self, crmd_body_index(world, self->body)) != 0;
}

void crmd_mover_set_form(crmd_mover *mover, const crmd_shape_record *shape) {
    mover->placed.convex = crmd_shape_convex(mover->world, shape);
    mover->placed.frame = crmd_frame_mul(crmd_frame_from(mover->self->base, mover->self->frame), shape->local);
    const crmd_vec local_up = crmd_unrotate(mover->placed.frame.rot, mover->up);
    mover->min_extent = shape->min_extent;
    mover->half_height = crmd_dot(crmd_convex_support(&mover->placed.convex, local_up), local_up) + shape->radius;
    mover->tolerance = crmd_probe_tolerance(&mover->placed);
}

bool crmd_mover_init(crmd_mover *mover, crmd_world *world, crmd_character *self) {
    CRM_CLEAR(*mover);
    mover->world = world;
    mover->self = self;
    mover->body = crmd_body_index(world, self->body);
    mover->shape = crmd_find_character_shape(world, self, mover->body);
    if (!mover->shape) return false;
    const crmd_shape handle = crmd_shape_handle(world, mover->shape);
    self->teleported |= handle.id != self->shape.id;
    self->shape = handle;
    self->state = crmd_character_state_from(self, self->frame.position);
    self->base = self->frame.position;
    const crmd_shape_record *shape = &world->shapes.record[mover->shape];
    mover->up = self->state.up;
    crmd_mover_set_form(mover, shape);
    mover->filter.met_by = &shape->filter;
    mover->filter.skip_body = self->body;
    mover->carried_body = crmd_body_index(world, self->state.carried);
    mover->path[mover->path_count++] = mover->placed.frame.position;
    return true;
}

void crmd_mover_set_center(crmd_mover *mover, crmd_vec center) {
    CRM_ASSERT(0 <= mover->path_count && mover->path_count <= CRMD_MOVER_PATH_POINTS);
    mover->placed.frame.position = center;
    mover->tolerance = crm_max(mover->tolerance, crmd_min_tolerance(crmd_magnitude(center)));
    if (mover->path_count < CRMD_MOVER_PATH_POINTS) mover->path_count++;
    mover->path[mover->path_count - 1] = center;
}

bool crmd_mover_should_collide(const crmd_mover *mover, const crmd_sub_shape *sub_shape) {
    const crmd_character *other = crmd_character_of(mover->world, sub_shape->record->body);
    if (crmd_is_ignored_pair(mover->world, mover->body, sub_shape->record->body)) return false;
    if (other && !mover->is_own_move && other->state.floor.body.id == mover->self->body.id) return false;
    return sub_shape->record->body != mover->carried_body && sub_shape->record->body != mover->pushing_body;
}

static bool crmd_is_ladder(const crmd_mover *mover, const crmd_sub_shape *sub_shape) {
    const crmd_platformer_state *platformer = &mover->self->platformer;
    const crmd_shape_record *shape = &mover->world->shapes.record[sub_shape->shape];
    if (!sub_shape->record->sensor) return false;
    if (shape->sensor && (shape->filter.layers & platformer->ladder_layers)) return true;
    return shape->type == CRM_TILE_MAP &&
           crmd_cell_kind(crmd_terrain_of(mover->world, shape), sub_shape->part) == platformer->ladder_tile;
}

float crmd_separation_from_sub_shape(const crmd_placed_convex *placed, const crmd_sub_shape *sub_shape, float tolerance,
                                     crmd_vec *normal) {
    crmd_manifold manifold;
    crmd_query_manifold(&sub_shape->placed.convex, &placed->convex,
                        crmd_frame_between(sub_shape->placed.frame, placed->frame), 0, tolerance, &manifold);
    *normal = crmd_rotate(sub_shape->placed.frame.rot, manifold.normal);
    return manifold.separation;
}

typedef struct crmd_ladder_scan {
    crmd_scan scan;
    const crmd_mover *mover;
    crmd_placed_convex placed;
    bool in_ladder, in_one_way;
} crmd_ladder_scan;

static void crmd_ladder_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_ladder_scan *search = (crmd_ladder_scan *)scan;
    const bool ladder = crmd_is_ladder(search->mover, sub_shape);
    const float tolerance = crmd_tolerance_against(&sub_shape->placed.convex, search->mover->tolerance);
    crmd_vec normal;
    if (!ladder && !crmd_sub_shape_is_one_way(sub_shape)) return;
    const bool inside = crmd_separation_from_sub_shape(&search->placed, sub_shape, tolerance, &normal) <
                        -CRMD_ONE_WAY_DEPTH_TOLERANCES * tolerance;
    search->in_ladder |= inside && ladder;
    search->in_one_way |= inside && !ladder;
}

bool crmd_is_on_ladder(const crmd_mover *mover, crmd_vec center, bool or_one_way) {
    crmd_query_filter filter = mover->filter;
    filter.sensors = true;
    const crmd_placed_convex placed = crmd_mover_box(mover, center);
    crmd_ladder_scan search = {crmd_scan_at(mover->world, mover->self->base, &filter, crmd_ladder_visit, &placed),
                               mover, placed, false, false};
    crmd_scan_world(&search.scan);
    return search.in_ladder || (or_one_way && search.in_one_way);
}

typedef struct crmd_mover_hit_scan {
    crmd_scan scan;
    const crmd_mover *mover;
    crmd_ray line;
    crmd_mover_hit best;
} crmd_mover_hit_scan;

static void crmd_mover_hit_visit(crmd_scan *scan, const crmd_sub_shape *given) {
    crmd_mover_hit_scan *search = (crmd_mover_hit_scan *)scan;
    const crmd_mover *mover = search->mover;
    crmd_sub_shape sub_shape = *given;
    const bool ladder = crmd_is_ladder(mover, &sub_shape);
    if (ladder) sub_shape.one_way = mover->up;
    const bool one_way = crmd_sub_shape_is_one_way(&sub_shape);
    if ((sub_shape.record->sensor && !ladder) || (one_way && mover->ignores_one_way) ||
        !crmd_mover_should_collide(mover, &sub_shape))
        return;
    crmd_placed_convex probe = one_way ? crmd_mover_box(mover, search->line.origin) : mover->placed;
    probe.frame.position = search->line.origin;
    crmd_cast_result stop;
    bool inside = false;
    if (!crmd_cast_at_sub_shape(&probe, &search->line, &sub_shape, mover->tolerance, &stop, &inside)) return;
    if (crm_abs(crmd_up_component(mover, stop.normal)) < mover->glancing_cosine &&
        crmd_body_is(mover->world, sub_shape.record->body, CRMD_IS_DYNAMIC))
        return;
    crmd_mover_hit *best = &search->best;
    // A tie goes to the lower index, so that the order of the trees does not matter.
    const bool wins_tie = sub_shape.shape != best->shape ? sub_shape.shape < best->shape : sub_shape.part < best->part;
    if (best->found && wins_tie && crmd_cast_precedes(&best->stop, &stop, mover->tolerance)) return;
    if (best->found && !wins_tie && !crmd_cast_precedes(&stop, &best->stop, mover->tolerance)) return;
    probe.frame.position = crmd_ray_point(&search->line, stop.distance);
    // Only the top of a ladder is a floor, and not the joins between its parts.
    if (ladder && crmd_is_on_ladder(mover, probe.frame.position, false)) return;
    const crmd_mover_hit hit = {true,
                                stop,
                                sub_shape.shape,
                                sub_shape.part,
                                sub_shape.record,
                                crmd_touch_point(&probe, &sub_shape.placed, mover->tolerance),
                                one_way,
                                0};
    *best = hit;
    scan->limit = crm_min(search->line.length, stop.distance + 2 * mover->tolerance);
}

crmd_mover_hit crmd_mover_cast(const crmd_mover *mover, crmd_ray line, int shape) {
    crmd_query_filter filter = mover->filter;
    filter.sensors = mover->self->platformer.ladder_layers || mover->self->platformer.ladder_tile;
    const crmd_placed_convex box = crmd_mover_box(mover, line.origin);
    crmd_mover_hit_scan search;
    CRM_CLEAR(search.best);
    search.best.stop.distance = line.length;
    if (line.length == 0) return search.best;
    search.scan = crmd_scan_at(mover->world, mover->self->base, &filter, crmd_mover_hit_visit, &box);
    search.mover = mover;
    search.line = line;
    crmd_scan_set_line(&search.scan, CRMD_SCAN_SWEEP, &line);
    if (shape)
        crmd_scan_leaf(&search.scan, shape);
    else
        crmd_scan_world(&search.scan);
    return search.best;
}

crmd_mover_hit crmd_mover_cast_and_advance(const crmd_mover *mover, crmd_vec *center, crmd_vec delta) {
    const crmd_ray line = crmd_ray_make(*center, delta);
    const crmd_mover_hit hit = crmd_mover_cast(mover, line, 0);
    *center = hit.found ? crmd_ray_point(&line, hit.stop.distance) : crmd_add(*center, delta);
    return hit;
}

crmd_hit crmd_mover_hit_export(const crmd_world *world, const crmd_mover_hit *mover_hit) {
    CRM_ASSERT(mover_hit->found);
    crmd_hit hit = crmd_hit_make(mover_hit->point, mover_hit->stop.normal, 0, 0, false);
    hit.shape = crmd_shape_handle(world, mover_hit->shape);
    hit.body = crmd_body_handle(world, mover_hit->record->body);
    hit.part = mover_hit->part;
    return hit;
}

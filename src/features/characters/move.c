// A move is a walk along the floor, with a snap down to it at the end, or else a slide through the air.
#include "features/characters/move.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "base/slots.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "dynamics/mass.h"
#include "features/characters/collision_planes.h"
#include "features/characters/depenetrate.h"
#include "features/characters/impacts.h"
#include "features/characters/outcome.h"
#include "features/characters/slide.h"
#include "features/characters/surroundings.h"
#include "features/characters/velocity.h"
#include "features/queries/hits.h"
#include "features/queries/sub_shapes.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "geometry/tree.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"

void crmd_sync_character(const crmd_world *world, crmd_character *self) {
    const crmd_dframe *frame = &world->bodies.transform[crmd_body_index(world, self->body)];
    crmd_take_up_impulses(world, self);
    if (!crmd_frames_differ(frame, &self->frame)) return;
    self->frame = self->step_frame = *frame;
    self->teleported = true;
    self->state.climbing = false;
    self->platformer.deferred_fall = self->platformer.coyote_time = 0;
    self->motion.travel = self->motion.shove = self->motion.resisted = self->motion.withheld = crmd_zero();
    self->motion.blocked = self->motion.pressed = false;
    crmd_leave_floor(self);
}

void crmd_sync_character_mass(crmd_world *world, crmd_character *self) {
    const int body = crmd_body_index(world, self->body);
    crmd_body_record *record = &world->bodies.record[body];
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return;
    self->mass = record->mass.mass;
    const crmd_mass upright = {self->mass, crmd_zero(), crmd_inertia_uniform(0)};
    if (crmd_body_is(world, body, CRMD_HAS_CUSTOM_MASS) && crm_same_bytes(&record->mass, &upright, sizeof upright))
        return;
    record->mass = upright;
    crmd_set_body_flag(world, body, CRMD_HAS_CUSTOM_MASS, true);
    crmd_update_mass(world, body);
    crmd_wake_and_invalidate(world, body);
}

float crmd_follow_floor(crmd_mover *mover, float seconds) {
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const int body = crmd_body_index(world, self->state.floor.body);
    if (!body || crmd_body_is(world, body, CRMD_IS_DISABLED)) {
        if (self->state.on_floor) crmd_leave_floor(self);
        return -1;
    }
    const crmd_dframe then = self->floor_frame, now = crmd_origin_frame(world, body, world->bodies.transform[body]);
    crmd_vec delta = crmd_scale(self->surface_velocity, seconds);
    if (!crmd_frames_differ(&then, &now) && crmd_length_squared(delta) == 0) return -1;
    self->floor_frame = now;
    delta = crmd_add(delta, crmd_offset_from(then.position, now.position));
    float floor_gap = crmd_length(self->surface_velocity) * seconds;
    if (!crm_same_bytes(&then.rot, &now.rot, sizeof now.rot)) {
        const crmd_vec feet = crmd_add_scaled(crmd_mover_center(mover), mover->up, -mover->half_height);
        const crmd_vec arm = crmd_offset_from(then.position, crmd_character_point(self, feet));
        const crmd_rot turn = crmd_rot_normalize(crmd_rot_mul(now.rot, crmd_rot_inverse(then.rot)));
        delta = crmd_add(delta, crmd_sub(crmd_rotate(turn, arm), arm));
        // The character stays upright, so a floor that tilts would cut into its foot.
        const crmd_shape_record *shape = &world->shapes.record[mover->shape];
        const float sink = crmd_distance(crmd_rotate(turn, mover->up), mover->up) *
                           (shape->max_extent + shape->radius) / self->floor_cosine;
        delta = crmd_add_scaled(delta, mover->up, sink);
        floor_gap += 2 * sink;
    }
    CRM_ASSERT(!mover->pushing_body);
    mover->pushing_body = body;
    crmd_push_mover(mover, delta);
    mover->pushing_body = 0;
    return floor_gap;
}

typedef struct crmd_sensor_scan {
    crmd_scan scan;
    const crmd_mover *mover;
} crmd_sensor_scan;

// The step reports the sensors that a mover starts or ends in. This reports those that it passes in between.
static void crmd_sensor_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    const crmd_mover *mover = ((const crmd_sensor_scan *)scan)->mover;
    crmd_world *world = mover->world;
    if (!sub_shape->record->sensor) return;
    crmd_placed_convex probe = mover->placed;
    crmd_vec normal;
    if (crmd_separation_from_sub_shape(&probe, sub_shape, mover->tolerance, &normal) <= 0) return;
    probe.frame.position = mover->path[0];
    if (crmd_separation_from_sub_shape(&probe, sub_shape, mover->tolerance, &normal) <=
        CRMD_TOUCHING_SLOPS * CRMD_SLOP * world->unit)
        return;
    bool crossed = false;
    for (int i = 1; i < mover->path_count && !crossed; probe.frame.position = mover->path[i++]) {
        const crmd_ray segment = crmd_ray_make(mover->path[i - 1], crmd_sub(mover->path[i], mover->path[i - 1]));
        crmd_cast_result stop;
        crossed =
            crmd_cast_convex(&probe, segment.direction, segment.length, &sub_shape->placed, mover->tolerance, &stop) &&
            stop.deep_distance <= segment.length;
    }
    if (!crossed || !CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + 2)) return;
    for (int i = 0; i < 2; i++) {
        const crm_event_type type = i ? CRM_SENSOR_EXIT : CRM_SENSOR_ENTER;
        if (!crmd_wants_event(world, type)) continue;
        crmd_event *event = crmd_append_event(world, type, crmd_dvec_zero());
        event->shape_a = crmd_shape_handle(world, sub_shape->shape);
        event->body_a = crmd_body_handle(world, sub_shape->record->body);
        event->shape_b = mover->self->shape;
        event->body_b = mover->self->body;
        event->part = sub_shape->part;
    }
}

static void crmd_report_crossings(const crmd_mover *mover) {
    if (mover->path_count < 2) return;
    crmd_query_filter filter = mover->filter;
    filter.sensors = true;
    crmd_sensor_scan search = {
        crmd_scan_at(mover->world, mover->self->base, &filter, crmd_sensor_visit, &mover->placed), mover};
    const crmd_bounds end = search.scan.aabb;
    for (int i = 0; i < mover->path_count; i++)
        search.scan.aabb = crmd_bounds_join(search.scan.aabb,
                                            crmd_bounds_sweep(end, crmd_sub(mover->path[i], crmd_mover_center(mover))));
    search.scan.sensors_only = true;
    crmd_scan_world(&search.scan);
}

void crmd_place_character_body(crmd_world *world, int body, crmd_dframe frame) {
    world->bodies.transform[body] = frame;
    world->bodies.sweep[body].aabb_clearance = 0;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_bounds aabb = crmd_speculative_aabb(world, &world->shapes.record[shape]);
        const crmd_tree *tree = &world->shapes.trees[world->shapes.tree[shape]];
        const int proxy = world->shapes.proxy[shape];
        const crmd_bounds fat = crmd_aabb_x8_get(&tree->nodes.at[proxy / CRM_LANES].aabbs, proxy % CRM_LANES);
        if (crmd_bounds_clearance(fat, aabb) < 0 || crmd_bounds_clearance(world->shapes.leaf[shape].aabb, aabb) < 0)
            crmd_create_proxy(world, shape);
    }
    crmd_wake_and_invalidate_neighbors(world, body);
}

void crmd_mover_commit(const crmd_mover *mover) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_vec center =
        crmd_frame_point(crmd_frame_from(self->base, self->frame), world->shapes.record[mover->shape].local.position);
    self->frame = crmd_dframe_moved(self->frame, crmd_sub(crmd_mover_center(mover), center));
    crmd_report_crossings(mover);
    if (crmd_frames_differ(&world->bodies.transform[mover->body], &self->frame))
        crmd_place_character_body(world, mover->body, self->frame);
}

void crmd_begin_move(crmd_mover *mover) {
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    const bool misplaced = self->teleported;
    const float floor_gap = crmd_follow_floor(mover, 0);
    // To lift it out of the contacts that bear its load would keep those from ever coming to rest.
    self->motion.pressed &= !misplaced && floor_gap < 0;
    if (!self->motion.pressed) crmd_depenetrate_mover(mover);
    state->on_wall = state->on_ceiling = false;
    state->wall = state->ceiling = crmd_no_hit();
    if ((misplaced || floor_gap >= 0) && !crmd_snap_to_floor(mover, crm_max(floor_gap, 0), 0, 0))
        crmd_leave_floor(self);
    crmd_reconcile_character_velocity(mover->world, self);
}

// Moves along the floor by the horizontal part of `delta`, and leaves in `planes` the walls that it hit. False if the
// floor ends, with the character in the air and the fall still to do.
static bool crmd_walk(crmd_mover *mover, crmd_vec delta, crmd_collision_planes *planes, crmd_collision_planes *firm) {
    CRM_ASSERT(mover->self->state.on_floor && planes->count == 0);
    const crmd_vec horizontal = crmd_horizontal_part(mover, delta), start = crmd_mover_center(mover);
    crmd_add_collision_plane(planes, mover->self->state.floor.normal, 0);
    float grade = crmd_grade(mover, planes->at[0].normal);
    crmd_collide_and_slide(mover, horizontal, true, planes, firm);
    int walls = 0;
    for (int i = 0; i < planes->count; i++) {
        if (crmd_is_floor(mover, planes->at[i].normal))
            grade = crm_max(grade, crmd_grade(mover, planes->at[i].normal));
        else
            planes->at[walls++] = planes->at[i];
    }
    planes->count = walls;
    // It has gone straight on past any crest, and the ground may be steeper on the way than at either end.
    const float run = crmd_length(horizontal),
                risen = crmd_up_component(mover, crmd_sub(crmd_mover_center(mover), start));
    const float roughness = crm_min(run * crmd_steepest_grade(mover), mover->min_extent / 2);
    return crmd_snap_to_floor(mover, crm_max(mover->self->snap_distance, roughness) + crm_max(risen, 0), run, grade);
}

// Slopes that are each too steep can still hold a character between them, and it must be able to jump out.
static bool crmd_stand_between_slopes(const crmd_mover *mover, const crmd_collision_planes *planes,
                                      crmd_mover_hit hit) {
    crmd_collision_planes still = *planes;
    for (int i = 0; i < still.count; i++) still.at[i].offset = 0;
    crmd_vec fall = crmd_neg(mover->up);
    crmd_solve_planes(&still, &fall);
    if (mover->self->top_down || !hit.found || crmd_length(fall) > CRMD_PARALLEL_SINE) return false;
    crmd_vec center = crmd_mover_center(mover);
    if (!crmd_mover_cast_and_advance(mover, &center, crmd_scale(mover->up, -CRMD_FLOOR_TOLERANCES * mover->tolerance))
             .found)
        return false;
    hit.stop.normal = mover->up;
    crmd_stand_on(mover, &hit);
    return true;
}

// A move through the air, from a floor or not. Leaves the plan's velocity relative to a firm floor that it lands on.
static void crmd_fly(crmd_mover *mover, crmd_planned_move *plan, crmd_collision_planes *planes,
                     crmd_collision_planes *firm) {
    const crmd_vec launch_velocity = crmd_velocity_from_floor(mover);
    plan->velocity = crmd_add(plan->velocity, launch_velocity);
    plan->segments[0] = crmd_add_scaled(plan->segments[0], launch_velocity, plan->seconds);
    crmd_character_state *state = &mover->self->state;
    if (crmd_has_loose_floor(mover->world, mover->self)) state->drift = crmd_add(state->drift, state->floor_velocity);
    crmd_leave_floor(mover->self);
    crmd_mover_hit last = crmd_collide_and_slide(mover, plan->segments[0], false, planes, firm);
    if (crmd_length_squared(plan->segments[1]) > 0) {
        // What stopped it on the way up may be behind it now.
        plan->velocity = crmd_clip_to_planes(mover, planes, plan->velocity, false, true);
        planes->count = 0;
        last = crmd_collide_and_slide(mover, plan->segments[1], false, planes, firm);
    }
    const bool falls = crmd_up_component(mover, plan->velocity) <= CRMD_MIN_RISE_FRACTION * crmd_length(plan->velocity);
    if ((falls || crmd_is_floor(mover, last.stop.normal)) && !crmd_snap_to_floor(mover, 0, 0, 0) && falls)
        crmd_stand_between_slopes(mover, planes, last);
    plan->velocity = crmd_sub(plan->velocity, crmd_velocity_left_to_floor(mover));
    if (crmd_has_loose_floor(mover->world, mover->self)) state->drift = crmd_sub(state->drift, state->floor_velocity);
}

// In the air, the upward part of a drift becomes the character's own, for gravity to work on.
static void crmd_adopt_vertical_drift(const crmd_mover *mover, crmd_planned_move *plan) {
    crmd_character *self = mover->self;
    if (self->state.on_floor || self->state.climbing) return;
    const crmd_vec level = crmd_level_part(self, self->state.drift), vertical = crmd_sub(self->state.drift, level);
    if (crmd_length_squared(vertical) == 0) return;
    self->state.drift = level;
    plan->velocity = crmd_add(plan->velocity, vertical);
    plan->segments[0] = crmd_add_scaled(crmd_add(plan->segments[0], plan->segments[1]), vertical, plan->seconds);
    plan->segments[1] = crmd_zero();
    plan->takeoff += crmd_up_component(mover, vertical);
}

// Lifts a mover out of the floor that it has sunk into, so that it does not catch on the next. Its floor stays the
// same.
static void crmd_lift_out_of_floor(crmd_mover *mover) {
    const crmd_character before = *mover->self;
    crmd_snap_to_floor(mover, 0, 0, 0);
    *mover->self = before;
}

// Whether a character that the solver has placed on a floor is to stay just as it is.
static bool crmd_rests_as_placed(const crmd_mover *mover, const crmd_planned_move *plan) {
    const crmd_character *self = mover->self;
    const crmd_vec level = crmd_horizontal_part(mover, crmd_add(plan->segments[0], plan->segments[1]));
    return self->motion.pressed && self->state.on_floor && !plan->rises &&
           crmd_length(level) <= CRMD_ROUNDING_ERROR * mover->min_extent;
}

void crmd_execute_move(crmd_mover *mover, crmd_planned_move plan) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    crmd_character_motion *motion = &self->motion;
    const bool dynamic = crmd_character_is_dynamic(world, self);
    crmd_adopt_vertical_drift(mover, &plan);
    crmd_apply_surroundings(mover, &plan);
    const bool rests = crmd_rests_as_placed(mover, &plan), stood = state->on_floor;
    if (motion->pressed && !rests) {
        crmd_depenetrate_mover(mover);
        if (stood && !plan.rises) crmd_lift_out_of_floor(mover);
        motion->pressed = false;
    }

    crmd_move_start start = {
        plan,         crmd_mover_center(mover),         motion->own, motion->velocity, crmd_zero(), crmd_zero(),
        state->floor, crmd_has_loose_floor(world, self)};
    if (start.loose) {
        crmd_set_own_velocity(world, self,
                              crmd_add_scaled(crmd_horizontal_part(mover, plan.velocity), mover->up,
                                              plan.rises ? crm_max(plan.takeoff, 0) : 0));
    }
    start.floor_velocity = state->floor_velocity;
    start.launch_velocity = crmd_velocity_from_floor(mover);
    const int old_floor = crmd_body_index(world, state->floor.body);
    mover->is_own_move = true;
    mover->push_impulse = dynamic ? 0 : crmd_push_force(world, self) * plan.seconds;
    mover->push_velocity = crmd_add(plan.velocity, state->floor_velocity);
    crmd_collision_planes planes, firm;
    planes.count = firm.count = 0;

    bool walked = rests;
    if (stood && !plan.rises && !rests) {
        const crmd_vec delta = crmd_add(plan.segments[0], plan.segments[1]);
        mover->walked_body = old_floor;
        walked = crmd_walk(mover, delta, &planes, &firm);
        plan.segments[0] = crmd_scale(mover->up, crmd_up_component(mover, delta));
        plan.segments[1] = crmd_zero();
        // In the air, the walls of that floor are like those of any other body.
        mover->met_dynamic |= !walked && start.loose && planes.count > 0;
    }
    if (!walked) crmd_fly(mover, &plan, &planes, &firm);
    state->velocity = crmd_clip_to_planes(mover, &planes, plan.velocity, state->on_floor, true);
    mover->is_own_move = false;

    crmd_conclude_move(mover, &start, &firm, walked);
    if (dynamic && !motion->blocked) crmd_report_move_impacts(mover, &start);
    if (dynamic && motion->blocked) crmd_wake_body(world, mover->body);

    // Its weight has come, gone or moved.
    if (mover->path_count < 2) return;
    if (old_floor && crmd_body_is(world, old_floor, CRMD_IS_DYNAMIC)) crmd_wake_body(world, old_floor);
    const int floor = crmd_body_index(world, state->floor.body);
    if (floor && crmd_body_is(world, floor, CRMD_IS_DYNAMIC)) crmd_wake_body(world, floor);
}

void crmd_drop_through(crmd_mover *mover) {
    const crmd_character *self = mover->self;
    if (!self->floor_is_one_way) return;
    crmd_vec center = crmd_mover_center(mover);
    const int shape = crm_slots_find(&mover->world->shapes.slots, mover->world->tag, self->state.floor.shape.id);
    const crmd_shape_record *floor = &mover->world->shapes.record[shape];
    const float tolerance =
        crm_max(mover->tolerance, shape && !floor->terrain ? crmd_min_tolerance(floor->max_extent) : 0);
    const float depth = crm_max(CRMD_EDGE_PROBE_FRACTION * mover->min_extent,
                                2 * CRMD_ONE_WAY_DEPTH_TOLERANCES * tolerance / self->floor_cosine);
    const bool ignores_one_way = mover->ignores_one_way;
    mover->ignores_one_way = true;
    const crmd_mover_hit hit = crmd_mover_cast_and_advance(mover, &center, crmd_scale(mover->up, -depth));
    mover->ignores_one_way = ignores_one_way;
    if (hit.found) return;
    crmd_mover_set_center(mover, center);
    mover->self->state.velocity = crmd_add(self->state.velocity, crmd_velocity_from_floor(mover));
    // The solver must let it through as well.
    crmd_world *world = mover->world;
    for (int edge = world->bodies.record[mover->body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        crmd_pair *pair = &world->pairs.pair[edge / 2];
        if ((pair->traits & CRMD_ONE_WAY) && world->pairs.point_count[edge / 2]) pair->traits |= CRMD_DROPPING;
    }
    mover->self->motion.own = crmd_add(self->motion.own, crmd_velocity_from_floor(mover));
    crmd_leave_floor(mover->self);
}

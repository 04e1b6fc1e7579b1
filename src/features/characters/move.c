// Implements move.h.
#include "features/characters/move.h"

#include "base/lanes.h"
#include "base/slots.h"
#include "collision/proxies.h"
#include "features/characters/collision_planes.h"
#include "features/characters/depenetrate.h"
#include "features/characters/slide.h"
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

void crmd_notice_teleport(const crmd_world *world, crmd_character *self) {
    const crmd_frame *frame = &world->bodies.transform[crmd_body_index(world, self->body)].frame;
    if (!crmd_frames_differ(frame, &self->frame)) return;
    self->frame = self->drawn = *frame;
    self->misplaced = true;
    self->state.climbing = false;
    self->gait.owed = self->gait.grace = 0;
    crmd_leave_floor(self);
}

float crmd_follow_floor(crmd_mover *mover, float seconds) {
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const int body = crmd_body_index(world, self->state.floor.body);
    if (!body || crmd_body_is(world, body, CRMD_IS_DISABLED)) {
        if (self->state.on_floor) crmd_leave_floor(self);
        return -1;
    }
    const crmd_frame then = self->floor_frame,
                     now = crmd_origin_frame(world, body, world->bodies.transform[body].frame);
    crmd_vec shift = crmd_scale(self->belt, seconds);
    if (!crmd_frames_differ(&then, &now) && crmd_length_squared(shift) == 0) return -1;
    self->floor_frame = now;
    shift = crmd_add(shift, crmd_sub(now.position, then.position));
    float play = crmd_length(self->belt) * seconds;
    if (!crm_same_bytes(&then.rot, &now.rot, sizeof now.rot)) {
        const crmd_vec feet = crmd_add_scaled(crmd_mover_center(mover), mover->up, -mover->half_height);
        const crmd_vec arm = crmd_sub(feet, then.position);
        const crmd_rot turn = crmd_rot_normalize(crmd_rot_mul(now.rot, crmd_rot_inverse(then.rot)));
        shift = crmd_add(shift, crmd_sub(crmd_rotate(turn, arm), arm));
        // The character stays upright, so a floor that tilts would bite into its foot.
        const crmd_shape_record *shape = &world->shapes.record[mover->shape];
        const float bite = crmd_distance(crmd_rotate(turn, mover->up), mover->up) *
                           (shape->max_extent + shape->radius) / self->floor_cosine;
        shift = crmd_add_scaled(shift, mover->up, bite);
        play += 2 * bite;
    }
    mover->unseen[1] = body;
    crmd_push(mover, shift);
    mover->unseen[1] = 0;
    return play;
}

typedef struct crmd_sensor_scan {
    crmd_scan scan;
    const crmd_mover *walker;
} crmd_sensor_scan;

// The step reports the sensors that a walker starts or ends in. This reports those that it passes in between.
static void crmd_sensor_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    const crmd_mover *mover = ((const crmd_sensor_scan *)scan)->walker;
    crmd_world *world = mover->world;
    if (!sub_shape->solid->sensor) return;
    crmd_placed probe = mover->placed;
    crmd_vec normal;
    if (crmd_gap_to_sub_shape(&probe, sub_shape, mover->leniency, &normal) <= 0) return;
    probe.frame.position = mover->trail[0];
    if (crmd_gap_to_sub_shape(&probe, sub_shape, mover->leniency, &normal) <=
        CRMD_TOUCHING_SLOPS * CRMD_SLOP * world->unit)
        return;
    bool crossed = false;
    for (int i = 1; i < mover->trail_count && !crossed; probe.frame.position = mover->trail[i++]) {
        const crmd_ray leg = crmd_ray_make(mover->trail[i - 1], crmd_sub(mover->trail[i], mover->trail[i - 1]));
        crmd_stop stop;
        crossed = crmd_cast_probe(&probe, leg.direction, leg.length, &sub_shape->placed, mover->leniency, &stop) &&
                  stop.sunk <= leg.length;
    }
    if (!crossed || !CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + 2)) return;
    crmd_event event;
    CRM_CLEAR(event);
    event.shape_a = crmd_shape_handle(world, sub_shape->shape);
    event.body_a = crmd_body_handle(world, sub_shape->solid->body);
    event.shape_b = mover->self->shape;
    event.body_b = mover->self->body;
    event.part = sub_shape->part;
    for (int i = 0; i < 2; i++) {
        event.type = i ? CRM_SENSOR_EXIT : CRM_SENSOR_ENTER;
        if (crmd_wants_event(world, event.type)) world->pending_events.at[world->pending_events.count++] = event;
    }
}

static void crmd_report_crossings(const crmd_mover *mover) {
    if (mover->trail_count < 2) return;
    crmd_query_filter filter = mover->filter;
    filter.sensors = true;
    crmd_sensor_scan search = {crmd_scan_at(mover->world, &filter, crmd_sensor_visit, &mover->placed), mover};
    const crmd_bounds end = search.scan.box;
    for (int i = 0; i < mover->trail_count; i++)
        search.scan.box = crmd_bounds_join(search.scan.box,
                                           crmd_bounds_sweep(end, crmd_sub(mover->trail[i], crmd_mover_center(mover))));
    search.scan.sensors_only = true;
    crmd_scan_world(&search.scan);
}

void crmd_mover_close(const crmd_mover *mover) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_vec center = crmd_frame_point(self->frame, world->shapes.record[mover->shape].local.position);
    if (crmd_distance(center, crmd_mover_center(mover)) > 0)
        self->frame.position = crmd_sub(
            crmd_mover_center(mover), crmd_rotate(self->frame.rot, world->shapes.record[mover->shape].local.position));
    crmd_report_crossings(mover);
    crmd_frame *frame = &world->bodies.transform[mover->body].frame;
    if (!crmd_frames_differ(frame, &self->frame)) return;
    *frame = self->frame;
    world->bodies.sweep[mover->body].aabb_clearance = 0;
    for (int shape = world->bodies.record[mover->body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_bounds box = crmd_speculative_aabb(world, &world->shapes.record[shape], *frame);
        const crmd_tree *tree = &world->shapes.trees[world->shapes.tree[shape]];
        const int proxy = world->shapes.proxy[shape];
        if (crmd_bounds_clearance(crmd_aabb_x8_get(&tree->nodes.at[proxy / CRM_LANES].aabbs, proxy % CRM_LANES), box) <
                0 ||
            crmd_bounds_clearance(world->shapes.leaf[shape].aabb, box) < 0)
            crmd_create_proxy(world, shape);
    }
    crmd_wake_and_invalidate_neighbors(world, mover->body);
}

void crmd_begin_move(crmd_mover *mover) {
    crmd_character_state *state = &mover->self->state;
    const bool misplaced = mover->self->misplaced;
    const float play = crmd_follow_floor(mover, 0);
    crmd_escape(mover);
    state->on_wall = state->on_ceiling = false;
    state->wall = state->ceiling = crmd_no_hit();
    if ((misplaced || play >= 0) && !crmd_find_floor(mover, crm_max(play, 0), 0, 0)) crmd_leave_floor(mover->self);
}

// False if the floor ends, with the character in the air and the fall still to do.
static bool crmd_walk(crmd_mover *mover, crmd_vec shift, crmd_collision_planes *planes) {
    const crmd_vec level = crmd_level_of(mover, shift), start = crmd_mover_center(mover);
    crmd_add_collision_plane(planes, mover->self->state.floor.normal, 0);
    float grade = crmd_grade(mover, planes->at[0].normal);
    crmd_slide(mover, level, true, planes);
    int walls = 0;
    for (int i = 0; i < planes->count; i++) {
        if (crmd_is_floor(mover, planes->at[i].normal))
            grade = crm_max(grade, crmd_grade(mover, planes->at[i].normal));
        else
            planes->at[walls++] = planes->at[i];
    }
    planes->count = walls;
    // It has gone straight on past any crest, and the ground may be steeper on the way than at either end.
    const float run = crmd_length(level), risen = crmd_height_of(mover, crmd_sub(crmd_mover_center(mover), start));
    const float bumps = crm_min(run * crmd_steepest_grade(mover), mover->thickness / 2);
    return crmd_find_floor(mover, crm_max(mover->self->snap_distance, bumps) + crm_max(risen, 0), run, grade);
}

// Slopes that are each too steep can still hold a character between them, and it must be able to jump out.
static bool crmd_stand_in_cleft(const crmd_mover *mover, const crmd_collision_planes *planes, crmd_mover_hit hit) {
    crmd_collision_planes still = *planes;
    for (int i = 0; i < still.count; i++) still.at[i].offset = 0;
    crmd_vec fall = crmd_neg(mover->up);
    crmd_fit(&still, &fall);
    if (mover->self->top_down || !hit.found || crmd_length(fall) > CRMD_PARALLEL) return false;
    crmd_vec center = crmd_mover_center(mover);
    if (!crmd_mover_try(mover, &center, crmd_scale(mover->up, -CRMD_FOOTING * mover->leniency)).found) return false;
    hit.stop.normal = mover->up;
    crmd_stand_on(mover, &hit);
    return true;
}

void crmd_run_course(crmd_mover *mover, crmd_course course) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    const int old_floor = crmd_body_index(world, state->floor.body);
    const float strength = self->push_force > 0
                               ? self->push_force
                               : self->mass * crm_max(crmd_length(world->gravity), CRMD_EARTH_GRAVITY * world->unit);
    mover->moves_itself = true;
    mover->shove = strength * course.seconds;
    mover->wanted = crmd_add(course.velocity, state->floor_velocity);
    crmd_collision_planes planes;
    planes.count = 0;

    bool walked = false;
    if (state->on_floor && !course.rises) {
        const crmd_vec shift = crmd_add(course.legs[0], course.legs[1]);
        walked = crmd_walk(mover, shift, &planes);
        course.legs[0] = crmd_scale(mover->up, crmd_height_of(mover, shift));
        course.legs[1] = crmd_zero();
    }
    if (!walked) {
        const crmd_vec send_off = crmd_send_off(mover);
        course.velocity = crmd_add(course.velocity, send_off);
        course.legs[0] = crmd_add_scaled(course.legs[0], send_off, course.seconds);
        crmd_leave_floor(self);
        crmd_mover_hit last = crmd_slide(mover, course.legs[0], false, &planes);
        if (crmd_length_squared(course.legs[1]) > 0) {
            // What stopped it on the way up may be behind it now.
            course.velocity = crmd_constrain(mover, &planes, course.velocity, false, true);
            planes.count = 0;
            last = crmd_slide(mover, course.legs[1], false, &planes);
        }
        const bool falls = crmd_height_of(mover, course.velocity) <= CRMD_LIFT_OFF * crmd_length(course.velocity);
        if ((falls || crmd_is_floor(mover, last.stop.normal)) && !crmd_find_floor(mover, 0, 0, 0) && falls)
            crmd_stand_in_cleft(mover, &planes, last);
        course.velocity = crmd_sub(course.velocity, state->floor_velocity);
    }
    state->velocity = crmd_constrain(mover, &planes, course.velocity, state->on_floor, true);

    // Its weight has come, gone or moved.
    if (mover->trail_count < 2) return;
    if (old_floor && crmd_body_is(world, old_floor, CRMD_IS_DYNAMIC)) crmd_wake_body(world, old_floor);
    const int floor = crmd_body_index(world, state->floor.body);
    if (floor && crmd_body_is(world, floor, CRMD_IS_DYNAMIC)) crmd_wake_body(world, floor);
}

void crmd_drop_through(crmd_mover *mover) {
    const crmd_character *self = mover->self;
    if (!self->floor_gives_way) return;
    crmd_vec center = crmd_mover_center(mover);
    const int shape = crm_slots_find(&mover->world->shapes.slots, mover->world->tag, self->state.floor.shape.id);
    const crmd_shape_record *floor = &mover->world->shapes.record[shape];
    const float leniency =
        crm_max(mover->leniency, shape && !floor->terrain ? crmd_least_leniency(floor->max_extent) : 0);
    const float depth = crm_max(CRMD_TOE * mover->thickness, 2 * CRMD_ONE_WAY_GRIP * leniency / self->floor_cosine);
    const bool passes = mover->passes;
    mover->passes = true;
    const crmd_mover_hit record = crmd_mover_try(mover, &center, crmd_scale(mover->up, -depth));
    mover->passes = passes;
    if (record.found) return;
    crmd_mover_go(mover, center);
    mover->self->state.velocity = crmd_add(self->state.velocity, crmd_send_off(mover));
    crmd_leave_floor(mover->self);
}

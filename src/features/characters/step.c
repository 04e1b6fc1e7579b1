// The solver moves a character only if dynamic bodies have disturbed it. Static and kinematic ones carry, push and
// crush it here, by casts.
#include "features/characters/step.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "features/characters/depenetrate.h"
#include "features/characters/footing.h"
#include "features/characters/move.h"
#include "features/characters/slide.h"
#include "features/characters/solver_body.h"
#include "features/characters/velocity.h"
#include "geometry/convex.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "world/events.h"
#include "world/sleep.h"

// Times its own size a second: the fastest that a character pulls what it carries into place.
#define CRMD_CARRY_RATE 8

// The carried body stays dynamic, so that walls stop it. It is given the velocity that takes it to where it is held,
// and is dropped if it is farther from there than the drop distance, which shrinks as it comes in.
static void crmd_steer_carried(crmd_mover *mover, float seconds) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const int body = mover->carried_body;
    CRM_ASSERT(!body || self->state.carried.id);
    if (!self->state.carried.id) return;
    const crmd_vec moved = crmd_offset_from(self->step_frame.position, self->frame.position);
    const crmd_vec error = body ? crmd_sub(crmd_carry_error(world, self, body), moved) : crmd_zero();
    const float distance = crmd_length(error), size = crmd_mover_size(mover);
    if (!body || !crmd_is_enabled_dynamic(world, body) || distance > self->drop_distance) {
        self->state.carried.id = 0;
        mover->carried_body = 0;
        return;
    }
    self->drop_distance = crm_min(self->drop_distance, distance + size);
    const float fraction = crm_min(CRMD_CARRY_RATE * size * seconds * crm_inverse_or_zero(distance), 1);
    const crmd_vec velocity = crmd_add_scaled(crmd_add(self->state.floor_velocity, self->state.drift),
                                              crmd_add_scaled(moved, error, fraction), 1 / seconds);
    crmd_vec wanted = crmd_add_scaled(velocity, crmd_free_acceleration(world, body), -0.5f * seconds);
    // On a loose floor the character feels that pull, or it could drive a cart by holding something against its wall.
    if (crmd_has_loose_floor(world, self)) {
        const float mass = world->bodies.record[body].mass.mass;
        const crmd_vec recoil =
            crmd_scale(crmd_sub(world->bodies.velocity[body].linear, wanted), mass / (mass + self->mass));
        wanted = crmd_add(wanted, recoil);
        crmd_keep_character_velocity(world, self, crmd_add(self->motion.velocity, recoil));
    }
    crmd_set_velocity(world, body, wanted, crmd_spin_zero());
    crmd_wake_body(world, body);
}

// A character's body does not collide with what it carries, nor a kinematic one with a dynamic floor, which it
// would pin down. False when memory runs out.
static bool crmd_set_ignored_bodies(crmd_world *world, int body, int carried, int floor) {
    int *ignored = world->bodies.record[body].ignored_bodies;
    if (ignored[0] == carried && ignored[1] == floor) return true;
    if (!crmd_reserve_end_events(world, body)) return false;
    ignored[0] = carried;
    ignored[1] = floor;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        crmd_update_shape_pairs(world, shape);
        crmd_touch_proxy(world, shape);
    }
    return true;
}

// Brings up to date the velocity with which a character's floor carries it: that of the ground under its whole stack.
static void crmd_update_floor_velocity(const crmd_world *world, crmd_character *self) {
    const crmd_character *lowest = crmd_bottom_of_stack(world, self, NULL);
    const int ground = crmd_body_index(world, lowest->state.floor.body);
    self->state.floor_velocity = lowest->surface_velocity;
    if (ground)
        self->state.floor_velocity =
            crmd_add(crmd_carrying_velocity(world, ground, crmd_character_point(lowest, lowest->state.floor.point)),
                     lowest->surface_velocity);
    if (lowest != self) self->state.floor_velocity = crmd_add(self->state.floor_velocity, lowest->state.drift);
}

// Takes a character to where the game has put it or its floor since its latest move.
static void crmd_catch_up(crmd_mover *mover) {
    crmd_character *self = mover->self;
    if (self->teleported) {
        crmd_begin_move(mover);
        crmd_mover_commit(mover);
        self->step_frame = self->frame;
    } else if (crmd_character_is_dynamic(mover->world, self) && self->motion.pressed) {
        crmd_follow_floor(mover, 0);
        crmd_mover_commit(mover);
    }
}

bool crmd_prepare_characters(crmd_world *world, float seconds) {
    if (!world->characters) return true;
    crmd_remove_destroyed_characters(world);
    const int count = world->characters->records.count;
    for (int i = 0; i < count; i++) {
        crmd_character *self = &world->characters->records.at[i];
        crmd_mover mover;
        crmd_sync_character_mass(world, self);
        crmd_sync_character(world, self);
        if (!crmd_mover_init(&mover, world, self)) {
            self->state.carried.id = 0;
            if (!crmd_set_ignored_bodies(world, mover.body, 0, 0)) return false;
            continue;
        }
        crmd_catch_up(&mover);
        const bool dynamic = crmd_character_is_dynamic(world, self);
        if (!crmd_has_loose_floor(world, self)) crmd_update_floor_velocity(world, self);
        crmd_reconcile_character_velocity(world, self);
        // One that the game has not moved has no velocity of its own.
        const bool idle = self->motion.seconds == 0;
        if (idle) self->motion.blocked = false;
        crmd_set_own_velocity(world, self, idle ? crmd_zero() : self->motion.own);
        const int ground = crmd_body_index(world, crmd_bottom_of_stack(world, self, NULL)->state.floor.body);
        if (crmd_length_squared(self->state.floor_velocity) > 0 &&
            (!dynamic || !crmd_body_is(world, ground, CRMD_IS_DYNAMIC)))
            crmd_wake_and_invalidate(world, mover.body);
        crmd_steer_carried(&mover, seconds);
        const int floor = crmd_body_index(world, self->state.floor.body);
        const bool pins_floor = !dynamic && floor && crmd_body_is(world, floor, CRMD_IS_DYNAMIC);
        if (!crmd_set_ignored_bodies(world, mover.body, mover.carried_body, pins_floor ? floor : 0)) return false;
    }
    // A character that another stands on may have been pushed off by that one.
    for (int i = 0; i < count; i++) crmd_take_up_impulses(world, &world->characters->records.at[i]);
    return true;
}

// Finds the kinematic shapes that have moved near a mover, in the order of their indices.
typedef struct crmd_pusher_search {
    const crmd_mover *mover;
    int after, next;
} crmd_pusher_search;

static void crmd_pusher_visit(void *context, int shape) {
    crmd_pusher_search *search = (crmd_pusher_search *)context;
    const crmd_world *world = search->mover->world;
    const int body = world->shapes.record[shape].body;
    if (shape > search->after && (!search->next || shape < search->next) && body != search->mover->body &&
        crmd_body_is(world, body, CRMD_IS_KINEMATIC) && crmd_body_is(world, body, CRMD_HAS_MOVED))
        search->next = shape;
}

// Seen from a shape that has moved, it is the mover that went the other way. Where that is stopped, the shape has
// pushed it, however thin and fast the shape is. Returns whether any kinematic shape is near.
static bool crmd_yield_to_pushers(crmd_mover *mover, crmd_vec start, int floor, bool *lifted) {
    const crmd_world *world = mover->world;
    crmd_pusher_search search = {mover, 0, 0};
    for (;; search.after = search.next) {
        const crmd_placed_convex box = crmd_mover_box(mover, start);
        const crmd_bounds swept_aabb = crmd_aabb_in_trees(
            world, mover->self->base,
            crmd_bounds_sweep(crmd_convex_aabb(&box.convex, box.frame), crmd_sub(crmd_mover_center(mover), start)));
        search.next = 0;
        for (int which = 0; which < CRMD_TREES; which++) {
            const crmd_tree *tree = &world->shapes.trees[which];
            if (tree->leaves && which != CRMD_STATIC_TREE)
                crmd_tree_query(tree, tree->root, swept_aabb, crmd_pusher_visit, &search);
        }
        if (!search.next) return search.after != 0;
        const int body = world->shapes.record[search.next].body;
        const crmd_dframe *then = &world->bodies.start_transform[body], *now = &world->bodies.transform[body];
        if (body == floor || world->bodies.record[body].character || !crmd_frames_differ(then, now)) continue;
        const crmd_vec on_body = crmd_dframe_local(*then, crmd_character_point(mover->self, start));
        const crmd_vec from = crmd_offset_from(mover->self->base, crmd_dframe_point(*now, on_body));
        const crmd_ray line = crmd_ray_make(from, crmd_sub(crmd_mover_center(mover), from));
        const crmd_mover_hit hit = crmd_mover_cast(mover, line, search.next);
        if (!hit.found) continue;
        const crmd_vec normal = hit.stop.normal;
        const float depth = (hit.stop.distance - line.length) * crmd_dot(normal, line.direction);
        const bool from_below = crmd_is_floor(mover, normal);
        *lifted |= from_below;
        crmd_record_wall_or_ceiling(mover, &hit);
        mover->pushing_body = body;
        crmd_push_mover(mover, from_below ? crmd_scale(mover->up, depth / crmd_up_component(mover, normal))
                                          : crmd_scale(normal, depth));
        mover->pushing_body = 0;
    }
}

static void crmd_report_crushing(const crmd_mover *mover, const crmd_mover_hit *crusher) {
    crmd_world *world = mover->world;
    if (!crmd_wants_event(world, CRM_CRUSH) || !CRM_RESERVE(&world->memory, world->events, world->events.count + 1) ||
        !CRM_RESERVE(&world->memory, world->event_points, world->events.count + 1))
        return;
    const crmd_hit hit = crmd_mover_hit_export(world, crusher);
    crmd_event *event = &world->events.at[world->events.count++];
    CRM_CLEAR(*event);
    event->type = CRM_CRUSH;
    event->time = world->seconds;
    event->shape_a = hit.shape;
    event->body_a = hit.body;
    event->part = hit.part;
    world->event_points.at[world->event_points.count++] = crmd_character_point(mover->self, hit.point);
    world->event_points_stale = true;
    event->normal = hit.normal;
    event->shape_b = mover->self->shape;
    event->body_b = mover->self->body;
}

// The weight of an immovable character is on a dynamic floor for the next step. That does not wake the floor, or
// nothing stood on could sleep.
static void crmd_apply_weight_to_floor(const crmd_mover *mover) {
    crmd_world *world = mover->world;
    const crmd_character *self = mover->self;
    const int floor = crmd_body_index(world, self->state.floor.body);
    if (!floor || !crmd_body_is(world, floor, CRMD_IS_DYNAMIC) || !crmd_body_is(world, floor, CRMD_IS_AWAKE)) return;
    const float mass = crm_min(self->mass, CRMD_MAX_FLOOR_MASS_RATIO * world->bodies.record[floor].mass.mass);
    const crmd_vec weight = crmd_scale(mover->up, -mass * crmd_length(world->gravity));
    crmd_load *load = &world->bodies.load[floor];
    load->force = crmd_add(load->force, weight);
    load->torque = crmd_spin_add(
        load->torque,
        crmd_cross(crmd_arm_to(world, floor, crmd_character_point(self, self->state.floor.point)), weight));
    crmd_set_body_flag(world, floor, CRMD_HAS_APPLIED_FORCE, true);
}

// Whether the body that an immovable character has pushed has stayed where it was.
static bool crmd_wall_has_held(const crmd_mover *mover) {
    const crmd_world *world = mover->world;
    const crmd_character_state *state = &mover->self->state;
    const int wall = crmd_body_index(world, state->wall.body);
    if (!wall) return false;
    const crmd_vec relative =
        crmd_sub(crmd_carrying_velocity(world, wall, crmd_character_point(mover->self, state->wall.point)),
                 state->floor_velocity);
    return -crmd_dot(relative, state->wall.normal) < CRMD_SLEEP_SPEED * world->unit;
}

// Carries a character with its floor, lets kinematic shapes push it, and finds its floor again.
static void crmd_finish_character(crmd_mover *mover) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_vec start = crmd_mover_center(mover);
    const float floor_gap = crmd_follow_floor(mover, world->seconds);
    const bool stood = self->state.on_floor;
    bool lifted = false;
    const crmd_vec carried = crmd_mover_center(mover);
    const bool pusher_is_near =
        crmd_yield_to_pushers(mover, start, crmd_body_index(world, self->state.floor.body), &lifted);
    const crmd_vec shove = crmd_sub(crmd_mover_center(mover), carried);
    const bool floor_moved = floor_gap >= 0;
    if (floor_moved || pusher_is_near || self->state.crushed) {
        const crmd_mover_hit crusher = crmd_depenetrate_mover(mover);
        if (crusher.found) crmd_report_crushing(mover, &crusher);
    }
    const bool has_moved = mover->path_count > 1;
    if (floor_moved || (has_moved && (stood || lifted))) {
        const float pushed = floor_moved && !pusher_is_near
                                 ? 0
                                 : crmd_length(crmd_horizontal_part(mover, crmd_sub(crmd_mover_center(mover), start)));
        const crmd_vec launch_velocity = crmd_velocity_from_floor(mover);
        if (!crmd_snap_to_floor(mover, crm_max(floor_gap, 0), pushed, 0)) {
            self->state.velocity = crmd_add(self->state.velocity, launch_velocity);
            crmd_leave_floor(self);
        } else if (!stood) {
            self->state.velocity =
                crmd_horizontal_part(mover, crmd_sub(self->state.velocity, self->state.floor_velocity));
        }
    }
    // A floor that has just arrived is about to be sent on, and a jump before that must still take its velocity.
    const int floor = crmd_body_index(world, self->state.floor.body);
    if (floor && crmd_body_is(world, floor, CRMD_IS_KINEMATIC))
        self->state.floor_velocity = crmd_add(
            self->surface_velocity,
            crmd_point_velocity(&world->bodies.start_velocity[floor],
                                crmd_arm_to(world, floor, crmd_character_point(self, self->state.floor.point))));
    crmd_mover_commit(mover);
    self->motion.shove = crmd_scale(self->state.on_floor ? crmd_level_part(self, shove) : shove, 1 / world->seconds);
    if (self->motion.seconds > 0) self->motion.own = self->state.velocity;
    crmd_sum_character_velocity(world, self);
    if (pusher_is_near && !self->state.crushed) crmd_keep_pace_with_pushers(world, self);
    self->motion.resisted = crmd_zero();
    self->motion.obstructed = self->motion.blocked && crmd_wall_has_held(mover);
    if (!crmd_character_is_dynamic(world, self)) crmd_apply_weight_to_floor(mover);
}

// Takes a character from where the solver has left it. What is static or kinematic has the last word on that.
static void crmd_finish_disturbed_character(crmd_mover *mover) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    if (crmd_is_overlap_deep(mover) || self->state.crushed) {
        const crmd_mover_hit crusher = crmd_depenetrate_mover(mover);
        if (crusher.found) crmd_report_crushing(mover, &crusher);
        crmd_mover_commit(mover);
    }
    const bool asleep = !crmd_body_is(world, mover->body, CRMD_IS_AWAKE);
    if (asleep) self->step_frame = self->frame;
    crmd_adopt_solver_result(mover);
    crmd_mover_commit(mover);
}

// The solver takes a character that a kinematic body runs into for crushed, before the casts have decided.
static void crmd_withdraw_crush_events(crmd_world *world) {
    int kept = 0;
    for (int i = 0; i < world->events.count; i++) {
        const crmd_event *event = &world->events.at[i];
        const int body = event->type == CRM_CRUSH ? crmd_body_index(world, event->body_b) : 0;
        if (body && crmd_character_of(world, body)) continue;
        world->event_points.at[kept] = world->event_points.at[i];
        world->events.at[kept++] = *event;
    }
    world->events.count = world->event_points.count = kept;
}

CRM_INLINE void crmd_forget_moves(crmd_character_motion *motion) {
    motion->travel = motion->lead = motion->withheld = crmd_zero();
    motion->seconds = 0;
    motion->blocked = false;
}

void crmd_finish_characters(crmd_world *world) {
    const int count = crmd_character_count(world);
    if (!count) return;
    crmd_withdraw_crush_events(world);
    crmd_take_characters_from_solver(world);
    int tallest = 0;
    for (int i = 0; i < count; i++) {
        crmd_character *self = &world->characters->records.at[i];
        crmd_bottom_of_stack(world, self, &self->stack_level);
        tallest = crm_max_int(tallest, self->stack_level);
    }
    for (int below = 0; below <= tallest; below++) {
        for (int i = 0; i < count; i++) {
            crmd_character *self = &world->characters->records.at[i];
            if (self->stack_level != below) continue;
            const int body = crmd_body_index(world, self->body);
            CRM_ASSERT(body); // crmd_prepare_characters has removed the records of destroyed bodies
            crmd_mover mover;
            if (!crmd_mover_init(&mover, world, self)) {
                self->frame = self->step_frame = world->bodies.transform[body];
                self->teleported = true;
                crmd_leave_floor(self);
                crmd_forget_moves(&self->motion);
                continue;
            }
            if (self->loan.disturbed)
                crmd_finish_disturbed_character(&mover);
            else
                crmd_finish_character(&mover);
            self->motion.pressed = self->loan.disturbed;
            crmd_forget_moves(&self->motion);
            if (crmd_frames_differ(&self->step_frame, &self->frame)) crmd_wake_island(world, body);
            world->bodies.start_transform[body] = self->step_frame;
            self->step_frame = self->frame;
        }
    }
}

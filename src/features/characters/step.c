// Implements step.h.
#include "features/characters/step.h"

#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "features/characters/depenetrate.h"
#include "features/characters/move.h"
#include "features/characters/slide.h"
#include "geometry/convex.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "world/events.h"
#include "world/sleep.h"

// Times the mass of a dynamic floor: the most that a character weighs on it. Soft contacts would let it sink under
// more.
#define CRMD_MOST_LOAD 20

// Characters that are carried in order when each stands on the next. Any above those lag by a step.
enum { CRMD_TALLEST_STACK = 16 };

// Times its own size a second: the fastest that a character pulls what it carries into place.
#define CRMD_GRIP_RATE 8

// The carried body stays dynamic, so that walls stop it. It is given the velocity that takes it to its place.
static void crmd_steer_carried(crmd_mover *mover, float seconds) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const int body = mover->unseen[0];
    if (!self->state.carried.id) return;
    const crmd_vec stride = crmd_sub(self->frame.position, self->drawn.position);
    const crmd_vec lag = body ? crmd_sub(crmd_grip_error(world, self, body), stride) : crmd_zero();
    const float distance = crmd_length(lag), size = crmd_mover_size(mover);
    if (!body || !crmd_can_be_pushed(world, body) || distance > self->leash) {
        self->state.carried.id = 0;
        mover->unseen[0] = 0;
        return;
    }
    self->leash = crm_min(self->leash, distance + size);
    const float share = crm_min(CRMD_GRIP_RATE * size * seconds * crm_inverse_or_zero(distance), 1);
    const crmd_vec velocity =
        crmd_add_scaled(self->state.floor_velocity, crmd_add_scaled(stride, lag, share), 1 / seconds);
    crmd_set_velocity(world, body, crmd_add_scaled(velocity, crmd_free_acceleration(world, body), -0.5f * seconds),
                      crmd_spin_zero());
    crmd_wake_body(world, body);
}

// A character's body does not meet what it carries, nor a dynamic floor, which it would pin down. False when memory
// runs out.
static bool crmd_set_ignored_bodies(crmd_world *world, int body, int carried, int floor) {
    int *excused = world->bodies.record[body].ignored_bodies;
    if (excused[0] == carried && excused[1] == floor) return true;
    if (!crmd_reserve_end_events(world, body)) return false;
    excused[0] = carried;
    excused[1] = floor;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        crmd_update_shape_pairs(world, shape);
        crmd_touch_proxy(world, shape);
    }
    return true;
}

// The lowest of the characters that one stands on, or itself. Sets *below, if given, to how many those are.
static const crmd_character *crmd_foot_of_stack(const crmd_world *world, const crmd_character *self, int *below) {
    int count = 0;
    for (; count < CRMD_TALLEST_STACK; count++) {
        const int floor = crmd_body_index(world, self->state.floor.body);
        if (!floor || !crmd_character_of(world, floor)) break;
        self = crmd_character_of(world, floor);
    }
    if (below) *below = count;
    return self;
}

bool crmd_ready_characters(crmd_world *world, float seconds) {
    if (!world->characters) return true;
    crmd_forget_dead_characters(world);
    const int count = world->characters->records.count;
    for (int i = 0; i < count; i++) {
        crmd_character *self = &world->characters->records.at[i];
        crmd_mover mover;
        crmd_notice_teleport(world, self);
        if (!crmd_mover_open(&mover, world, self)) {
            self->state.carried.id = 0;
            if (!crmd_set_ignored_bodies(world, mover.body, 0, 0)) return false;
            continue;
        }
        if (self->misplaced) {
            crmd_begin_move(&mover);
            crmd_mover_close(&mover);
            self->drawn = self->frame;
        }
        const int floor = crmd_body_index(world, self->state.floor.body);
        const crmd_character *lowest = crmd_foot_of_stack(world, self, NULL);
        const int ground = crmd_body_index(world, lowest->state.floor.body);
        self->state.floor_velocity = lowest->belt;
        if (ground)
            self->state.floor_velocity =
                crmd_add(crmd_point_velocity(&world->bodies.velocity[ground],
                                             crmd_arm_to(world, ground, lowest->state.floor.point)),
                         lowest->belt);
        crmd_set_velocity(world, mover.body, self->state.floor_velocity, crmd_spin_zero());
        crmd_steer_carried(&mover, seconds);
        if (!crmd_set_ignored_bodies(world, mover.body, mover.unseen[0],
                                     floor && crmd_body_is(world, floor, CRMD_IS_DYNAMIC) ? floor : 0))
            return false;
    }
    return true;
}

// Finds the kinematic shapes that have moved near a walker, in the order of their indices.
typedef struct crmd_pusher_search {
    const crmd_mover *walker;
    int after, next;
} crmd_pusher_search;

static void crmd_pusher_visit(void *context, int shape) {
    crmd_pusher_search *search = (crmd_pusher_search *)context;
    const crmd_world *world = search->walker->world;
    const int body = world->shapes.record[shape].body;
    if (shape > search->after && (!search->next || shape < search->next) && body != search->walker->body &&
        crmd_body_is(world, body, CRMD_IS_KINEMATIC) && crmd_body_is(world, body, CRMD_HAS_MOVED))
        search->next = shape;
}

// Seen from a shape that has moved, it is the walker that went the other way. Where that is stopped, the shape has
// pushed it, however thin and fast the shape is. Returns whether any kinematic shape is near.
static bool crmd_yield_to_pushers(crmd_mover *mover, crmd_vec start, int floor, bool *lifted) {
    const crmd_world *world = mover->world;
    crmd_pusher_search search = {mover, 0, 0};
    for (;; search.after = search.next) {
        const crmd_placed box = crmd_flat_footed(mover, start);
        const crmd_bounds around =
            crmd_bounds_sweep(crmd_convex_bounds(&box.convex, box.frame), crmd_sub(crmd_mover_center(mover), start));
        search.next = 0;
        for (int which = 0; which < CRMD_TREES; which++) {
            const crmd_tree *tree = &world->shapes.trees[which];
            if (tree->leaves && which != CRMD_STATIC_TREE)
                crmd_tree_query(tree, tree->root, around, crmd_pusher_visit, &search);
        }
        if (!search.next) return search.after != 0;
        const int body = world->shapes.record[search.next].body;
        const crmd_frame *then = &world->bodies.start_transform[body].frame,
                         *now = &world->bodies.transform[body].frame;
        if (body == floor || world->bodies.record[body].character || !crmd_frames_differ(then, now)) continue;
        const crmd_vec from = crmd_frame_point(*now, crmd_frame_local(*then, start));
        const crmd_ray line = crmd_ray_make(from, crmd_sub(crmd_mover_center(mover), from));
        const crmd_mover_hit hit = crmd_mover_cast_at(mover, line, search.next);
        if (!hit.found) continue;
        const crmd_vec normal = hit.stop.normal;
        const float depth = (hit.stop.distance - line.length) * crmd_dot(normal, line.direction);
        const bool from_below = crmd_is_floor(mover, normal);
        *lifted |= from_below;
        crmd_note_mover_hit(mover, &hit);
        mover->unseen[1] = body;
        crmd_push(mover, from_below ? crmd_scale(mover->up, depth / crmd_height_of(mover, normal))
                                    : crmd_scale(normal, depth));
        mover->unseen[1] = 0;
    }
}

static void crmd_report_crushing(const crmd_mover *mover, const crmd_mover_hit *crusher) {
    crmd_world *world = mover->world;
    if (!crmd_wants_event(world, CRM_CRUSH) || !CRM_RESERVE(&world->memory, world->events, world->events.count + 1))
        return;
    const crmd_hit hit = crmd_mover_hit_hit(world, crusher);
    crmd_event *event = &world->events.at[world->events.count++];
    CRM_CLEAR(*event);
    event->type = CRM_CRUSH;
    event->time = world->seconds;
    event->shape_a = hit.shape;
    event->body_a = hit.body;
    event->part = hit.part;
    event->point = hit.point;
    event->normal = hit.normal;
    event->shape_b = mover->self->shape;
    event->body_b = mover->self->body;
}

// Its weight is on a dynamic floor for the next step. That does not wake the floor, or nothing stood on could sleep.
static void crmd_weigh_on_floor(const crmd_mover *mover) {
    crmd_world *world = mover->world;
    const crmd_character *self = mover->self;
    const int floor = crmd_body_index(world, self->state.floor.body);
    if (!floor || !crmd_body_is(world, floor, CRMD_IS_DYNAMIC) || !crmd_body_is(world, floor, CRMD_IS_AWAKE)) return;
    const float mass = crm_min(self->mass, CRMD_MOST_LOAD * world->bodies.record[floor].mass.mass);
    const crmd_vec weight = crmd_scale(mover->up, -mass * crmd_length(world->gravity));
    crmd_load *load = &world->bodies.load[floor];
    load->force = crmd_add(load->force, weight);
    load->torque = crmd_spin_add(load->torque, crmd_cross(crmd_arm_to(world, floor, self->state.floor.point), weight));
    crmd_set_body_flag(world, floor, CRMD_HAS_APPLIED_FORCE, true);
}

static void crmd_settle_character(crmd_mover *mover) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_vec start = crmd_mover_center(mover);
    const float play = crmd_follow_floor(mover, world->seconds);
    const bool stood = self->state.on_floor;
    bool lifted = false;
    const bool near = crmd_yield_to_pushers(mover, start, crmd_body_index(world, self->state.floor.body), &lifted);
    if (play >= 0 || near || self->state.crushed) {
        const crmd_mover_hit crusher = crmd_escape(mover);
        if (crusher.found) crmd_report_crushing(mover, &crusher);
    }
    if (play >= 0 || (mover->trail_count > 1 && (stood || lifted))) {
        const float pushed =
            play >= 0 && !near ? 0 : crmd_length(crmd_level_of(mover, crmd_sub(crmd_mover_center(mover), start)));
        const crmd_vec send_off = crmd_send_off(mover);
        if (!crmd_find_floor(mover, crm_max(play, 0), pushed, 0)) {
            self->state.velocity = crmd_add(self->state.velocity, send_off);
            crmd_leave_floor(self);
        } else if (!stood) {
            self->state.velocity = crmd_level_of(mover, crmd_sub(self->state.velocity, self->state.floor_velocity));
        }
    }
    // A floor that has just arrived is about to be sent on, and a jump before that must still take its velocity.
    const int floor = crmd_body_index(world, self->state.floor.body);
    if (floor && crmd_body_is(world, floor, CRMD_IS_KINEMATIC))
        self->state.floor_velocity =
            crmd_add(self->belt, crmd_point_velocity(&world->bodies.start_velocity[floor],
                                                     crmd_arm_to(world, floor, self->state.floor.point)));
    crmd_mover_close(mover);
    crmd_weigh_on_floor(mover);
}

void crmd_settle_characters(crmd_world *world) {
    const int count = crmd_character_count(world);
    int tallest = 0;
    for (int i = 0; i < count; i++) {
        crmd_character *self = &world->characters->records.at[i];
        crmd_foot_of_stack(world, self, &self->below);
        tallest = crm_max_int(tallest, self->below);
    }
    for (int below = 0; below <= tallest; below++) {
        for (int i = 0; i < count; i++) {
            crmd_character *self = &world->characters->records.at[i];
            if (self->below != below) continue;
            const int body = crmd_body_index(world, self->body);
            crmd_mover mover;
            if (!crmd_mover_open(&mover, world, self)) {
                self->frame = self->drawn = world->bodies.transform[body].frame;
                self->misplaced = true;
                crmd_leave_floor(self);
                continue;
            }
            crmd_settle_character(&mover);
            if (crmd_frames_differ(&self->drawn, &self->frame)) crmd_wake_island(world, body);
            world->bodies.start_transform[body].frame = self->drawn;
            self->drawn = self->frame;
        }
    }
}

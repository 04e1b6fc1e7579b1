// Two parallel loops over the awake bodies. Each iteration writes only its own body. Anything else is a bit in a
// summary, which the main thread acts on afterwards.
#include "dynamics/body_sweeps.h"

#include "base/atomic.h"
#include "base/bits.h"
#include "base/thread_pool.h"
#include "collision/proxies.h"
#include "dynamics/continuous/trajectories.h"
#include "dynamics/mass.h"
#include "geometry/convex.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"

enum { CRMD_BODY_GRAIN = 128 }; // bodies in a task

// The bits of world->body_summary.
enum {
    CRMD_ANY_AABB_CHANGE = 1, // a fat AABB changed
    CRMD_SUMMARY_FLAGS = CRMD_WAS_PUSHED_OUT | CRMD_WAS_TELEPORTED | CRMD_CAN_ROLL | CRMD_IN_CROWD |
                         CRMD_HAS_THINNED_PAIRS // copied from any body's
};

// Radians under which a step's rotation is surely the shortest between its two ends. A longer one is taken to be about
// the same axis as that, with whole turns added, if the cosine between them is above the second.
#define CRMD_MAX_SHORT_TURN 2.0f
#define CRMD_SAME_AXIS_COSINE 0.9f

// How far a rotation can carry a point at `radius` from the axis: along the arc, and never more than the diameter.
CRM_INLINE float crmd_arc_bound(float angle, float radius) { return crm_min(angle, 2) * radius; }

// The arc of an axisymmetric body or a compound that starts the step with the rotation vector `turn` ahead of it. A
// long one that rolls about its own length moves far less than its extent suggests.
static float crmd_slender_arc(const crmd_world *world, int body, crmd_spin turn) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_body_record *record = &bodies->record[body];
    const crmd_rot rot = bodies->start_transform[body].rot;
    if (crmd_body_is(world, body, CRMD_IS_AXISYMMETRIC)) {
        const crmd_spin swing =
            crmd_swing_of(turn, crmd_rot_mul(rot, world->shapes.record[record->first_shape].local.rot));
        return crmd_arc_bound(crmd_spin_length(swing), bodies->sweep[body].max_extent);
    }
    const crmd_spin local = crmd_spin_rotate(crmd_rot_inverse(rot), turn);
    float arc = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        arc += crmd_at(record->core_half, axis) * crmd_length(crmd_spin_cross(local, crmd_unit(axis)));
    return crm_min(arc, crmd_arc_bound(crmd_spin_length(turn), bodies->sweep[body].max_extent));
}

// `angle` is the length of `turn`.
CRM_INLINE float crmd_body_arc(const crmd_world *world, int body, crmd_spin turn, float angle) {
    return crmd_body_is(world, body, CRMD_IS_AXISYMMETRIC | CRMD_IS_COMPOUND)
               ? crmd_slender_arc(world, body, turn)
               : crmd_arc_bound(angle, world->bodies.sweep[body].max_extent);
}

CRM_INLINE void crmd_add_findings(crmd_world *world, int summary) {
    for (int old = crm_atomic_load(&world->body_summary); (old | summary) != old;
         old = crm_atomic_load(&world->body_summary))
        if (crm_atomic_compare_exchange(&world->body_summary, old, old | summary)) return;
}

// A kinematic body that will reach its target within the step takes the whole step to get there.
static void crmd_limit_to_target(crmd_world *world, int body) {
    const float target_time = (float)world->bodies.record[body].target_time;
    if (target_time <= 0 || target_time >= world->seconds) return;
    crmd_velocity *velocity = &world->bodies.velocity[body];
    velocity->linear = crmd_scale(velocity->linear, target_time / world->seconds);
    velocity->angular = crmd_spin_scale(velocity->angular, target_time / world->seconds);
}

// The rotation in this step of a body that starts with `spin` and touches nothing.
CRM_INLINE crmd_spin crmd_predicted_turn(const crmd_world *world, int body, crmd_spin spin) {
    if (crmd_body_is(world, body, CRMD_HAS_APPLIED_FORCE))
        spin = crmd_spin_add_scaled(
            spin, crmd_inertia_apply(world->bodies.inverse_mass[body].angular, world->bodies.load[body].torque),
            0.5f * world->seconds);
    return crmd_spin_scale(spin, world->seconds);
}

// Bodies that were made together tend to move together, and each hull is a cache miss. Its corners come first in it.
enum { CRMD_PREFETCH_AHEAD = 4, CRMD_CORNER_LINES = 2 * CRMD_DIMENSIONS - 1 };

// For the body at an index of those that are stepped. Each link of the way there is fetched one turn earlier.
CRM_INLINE void crmd_prefetch_first_hull(const crmd_world *world, int index) {
    const int *body = world->bodies.stepped + index;
    CRM_PREFETCH(&world->bodies.record[body[2 * CRMD_PREFETCH_AHEAD]].first_shape);
    const int next = world->bodies.record[body[CRMD_PREFETCH_AHEAD]].first_shape;
    if (next) {
        CRM_PREFETCH(&world->shapes.record[next]);
        CRM_PREFETCH(&world->shapes.leaf[next]);
    }
    const int shape = world->shapes.polytope_slots.used ? world->bodies.record[*body].first_shape : 0,
              polytope = shape ? world->shapes.record[shape].polytope : 0;
    if (!polytope) return;
    const char *hull = (const char *)world->shapes.polytopes.at[polytope];
    CRM_UNROLL for (int line = 0; line < CRMD_CORNER_LINES; line++) CRM_PREFETCH(hull + line * CRM_ALIGNMENT);
}

static void crmd_predict_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_world *world = (crmd_world *)context;
    crmd_body_table *bodies = &world->bodies;
    const float seconds = world->seconds;
    int summary = 0;
    for (int i = begin; i < end; i++) {
        const int body = bodies->stepped[i];
        crmd_body_sweep *sweep = &bodies->sweep[body];
        bodies->start_transform[body] = bodies->transform[body];
        bodies->start_velocity[body] = bodies->velocity[body];
        sweep->flags &= ~(uint32_t)(CRMD_AABB_CHANGED | CRMD_JUST_WOKE | CRMD_HAS_INITIAL_OVERLAP);
        summary |= (int)(sweep->flags & CRMD_SUMMARY_FLAGS);
        if (sweep->flags & CRMD_IS_KINEMATIC) crmd_limit_to_target(world, body);

        const crmd_vec acceleration = crmd_free_acceleration(world, body);
        const crmd_spin turn = crmd_predicted_turn(world, body, bodies->velocity[body].angular);
        const float angle = crmd_spin_length(turn);
        sweep->predicted_delta =
            crmd_scale(crmd_add_scaled(bodies->velocity[body].linear, acceleration, 0.5f * seconds), seconds);
        sweep->predicted_arc = crmd_body_arc(world, body, turn, angle);
        sweep->sagitta = 0.25f * seconds * seconds * crmd_largest(crmd_abs(acceleration));
        sweep->aabb_slack = 0;
        if (crmd_largest(crmd_abs(sweep->predicted_delta)) + sweep->predicted_arc + sweep->sagitta <
            sweep->aabb_clearance)
            continue;
        if (!crmd_speed_is_in_range(world, crmd_add_scaled(bodies->velocity[body].linear, acceleration, seconds)) ||
            !crmd_point_is_in_range(world, crmd_point_at(bodies->transform[body].position, sweep->predicted_delta))) {
            crmd_mark_diverged(world, &bodies->velocity[body]);
            continue;
        }
        const crmd_motion_bound bound =
            crmd_motion_bound_make(bodies->transform[body], sweep->predicted_delta, acceleration, seconds, turn);
        if (i + 3 * CRMD_PREFETCH_AHEAD < end) crmd_prefetch_first_hull(world, i + CRMD_PREFETCH_AHEAD);
        if (!crmd_update_fat_aabbs(world, body, &bound)) continue;
        sweep->flags |= CRMD_AABB_CHANGED;
        summary |= CRMD_ANY_AABB_CHANGE;
    }
    crmd_add_findings(world, summary);
}

// Runs a task over the awake bodies, adds the proxies that it changed to the move buffer, and returns its summary.
static int crmd_visit_bodies(crmd_world *world, crm_task *task) {
    crm_atomic_store(&world->body_summary, 0);
    crm_parallel_for(&world->pool, task, world, world->bodies.stepped_count, CRMD_BODY_GRAIN);
    const int summary = crm_atomic_load(&world->body_summary);
    for (int i = 0; (summary & CRMD_ANY_AABB_CHANGE) && i < world->bodies.stepped_count; i++)
        if (crmd_body_is(world, world->bodies.stepped[i], CRMD_AABB_CHANGED))
            crmd_buffer_moves(world, world->bodies.stepped[i]);
    return summary;
}

void crmd_predict_sweeps(crmd_world *world) {
    if (world->awake_graph_changed)
        world->bodies.stepped_count = crm_bits_list(&world->bodies.awake, world->bodies.stepped);
    const int summary = crmd_visit_bodies(world, crmd_predict_task);
    world->aabbs_changed = (summary & CRMD_ANY_AABB_CHANGE) != 0;
    world->any_initial_overlap = (summary & CRMD_WAS_PUSHED_OUT) != 0;
    world->any_can_roll = (summary & CRMD_CAN_ROLL) != 0;
    world->any_in_crowd = (summary & CRMD_IN_CROWD) != 0;
    world->any_thinned = (summary & (CRMD_HAS_THINNED_PAIRS | CRMD_WAS_TELEPORTED)) != 0;
    world->any_teleported = (summary & CRMD_WAS_TELEPORTED) != 0;
}

static void crmd_move_kinematic(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    crmd_velocity *delta = &bodies->delta[body];
    crmd_dframe *frame = &bodies->transform[body];
    delta->linear = crmd_scale(bodies->velocity[body].linear, world->seconds);
    delta->angular = crmd_spin_scale(bodies->velocity[body].angular, world->seconds);
    frame->position = crmd_point_at(frame->position, delta->linear);
    if (crmd_spin_length(delta->angular) > 0) frame->rot = crmd_rot_turn(frame->rot, delta->angular);
}

// Radians. Under this, a precessing body's summed angular displacement equals its net rotation to a part in a thousand.
#define CRMD_SMALL_ROTATION 0.05f

// Continuous collision rotates a body at a constant rate through the step, so its angular delta must be a rotation
// vector that leads from its first orientation to its last. Under fast precession there may be none near the summed
// delta, of length `angle`. If the body has any pairs, its last orientation is then changed to fit the delta instead.
static void crmd_fit_angular_delta(crmd_world *world, int body, float angle) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_rot from = bodies->start_transform[body].rot, to = bodies->transform[body].rot;
    const crmd_spin shortest = crmd_rot_angle_to(from, to);
    const float size = crmd_spin_length(shortest), along = crmd_spin_dot(shortest, bodies->delta[body].angular) / angle;
    if (angle < CRMD_MAX_SHORT_TURN) {
        bodies->delta[body].angular = shortest;
    } else if (crmd_spin_is_immaterial(world, body) &&
               crmd_slender_arc(world, body, bodies->delta[body].angular) < bodies->sweep[body].max_extent) {
        // At a constant rate that had its spin, the axis would circle and not swing.
        bodies->delta[body].angular = crmd_body_swing(world, body, from, to);
    } else if (crm_abs(along) > CRMD_SAME_AXIS_COSINE * size) {
        const float signed_size = along < 0 ? -size : size, turns = crm_round((angle - signed_size) / (2 * CRM_PI));
        bodies->delta[body].angular = crmd_spin_scale(shortest, 1 + 2 * CRM_PI * turns / signed_size);
    } else if (bodies->record[body].pair_count > 0) {
        const crmd_rot fitted = bodies->transform[body].rot = crmd_rot_turn(from, bodies->delta[body].angular);
        bodies->velocity[body].angular =
            crmd_spin_rotate(crmd_rot_mul(fitted, crmd_rot_inverse(to)), bodies->velocity[body].angular);
        crmd_update_inverse_inertia(world, body);
    }
}

// No point of an ordinary body is further from an axis than this many of its radii of gyration about that.
#define CRMD_MAX_GYRATION_RADII 3.0f

// Whether a body's rotation in the step, by `angle`, carried no point as far as `distance`. A slender body that rolls
// about its own length moves far less than its extent suggests.
CRM_INLINE bool crmd_turns_less_than(const crmd_world *world, int body, float angle, float distance) {
    const crmd_body_table *bodies = &world->bodies;
    if (angle * (bodies->sweep[body].max_extent + bodies->sweep[body].convex_radius) < distance) return true;
    if (!crmd_inertia_is_anisotropic(&bodies->inertia[body]) || crmd_body_is(world, body, CRMD_HAS_CUSTOM_MASS))
        return false;
    const crmd_mass *mass = &bodies->record[body].mass;
    const crmd_spin turn = bodies->delta[body].angular;
    const crmd_inertia inertia = crmd_inertia_rotate(bodies->transform[body].rot, mass->inertia);
    const float radius = distance / CRMD_MAX_GYRATION_RADII;
    return crmd_spin_dot(turn, crmd_inertia_apply(inertia, turn)) < mass->mass * radius * radius;
}

// How far a body may have left what its fat AABBs were made for. That of a single shape allows for a turn either way.
CRM_INLINE float crmd_prediction_error(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_body_sweep *sweep = &bodies->sweep[body];
    const float linear = crmd_largest(crmd_abs(crmd_sub(sweep->last_delta, sweep->predicted_delta)));
    if (!(sweep->flags & CRMD_IS_COMPOUND)) return linear + crm_max(sweep->last_arc - sweep->predicted_arc, 0);
    const crmd_spin start =
        (sweep->flags & CRMD_IS_KINEMATIC) ? bodies->velocity[body].angular : bodies->start_velocity[body].angular;
    const crmd_spin predicted =
        (sweep->flags & CRMD_JUST_WOKE) ? crmd_spin_zero() : crmd_predicted_turn(world, body, start);
    return linear + crmd_slender_arc(world, body, crmd_spin_sub(bodies->delta[body].angular, predicted));
}

static void crmd_measure_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_world *world = (crmd_world *)context;
    crmd_body_table *bodies = &world->bodies;
    int summary = 0;
    for (int i = begin; i < end; i++) {
        const int body = bodies->stepped[i];
        crmd_body_sweep *sweep = &bodies->sweep[body];
        if (sweep->flags & CRMD_IS_KINEMATIC)
            crmd_move_kinematic(world, body);
        else if (sweep->flags & CRMD_HAS_LOCKS)
            crmd_update_inverse_inertia(world, body);
        float angle = crmd_spin_length(bodies->delta[body].angular);
        const bool spins = angle >= CRMD_MAX_SHORT_TURN && (sweep->flags & CRMD_IS_AXISYMMETRIC);
        if (angle > CRMD_SMALL_ROTATION && crmd_inertia_is_anisotropic(&bodies->inertia[body])) {
            crmd_fit_angular_delta(world, body, angle);
            angle = crmd_spin_length(bodies->delta[body].angular);
        }
        sweep->last_delta = bodies->delta[body].linear;
        sweep->last_arc = crmd_body_arc(world, body, bodies->delta[body].angular, angle);
        sweep->flags =
            (sweep->flags & ~(uint32_t)(CRMD_AABB_CHANGED | CRMD_WAS_TELEPORTED | CRMD_MOTOR_CHANGED)) | CRMD_HAS_MOVED;
        const float distance = crmd_length(sweep->last_delta), travel = distance + sweep->last_arc;
        const float sleep_distance = crmd_sleep_speed_of(world, body) * world->seconds;
        const bool resting = distance < sleep_distance && !spins && !(sweep->flags & CRMD_NEVER_SLEEPS) &&
                             crmd_turns_less_than(world, body, angle, sleep_distance - distance);
        if (resting && sweep->sleep_time == 0) bodies->rest_velocity[body] = bodies->start_velocity[body].linear;
        sweep->sleep_time = resting ? sweep->sleep_time + world->seconds : 0;
        // Whether a kinematic body tunnels depends on the other body's thickness, so any motion counts.
        const float fast_travel =
            (sweep->flags & CRMD_IS_KINEMATIC) ? 0 : 0.5f * CRMD_CORE_FRACTION * sweep->min_extent;
        const uint32_t fast = travel > fast_travel ? (uint32_t)CRMD_IS_FAST : 0;
        sweep->flags = (sweep->flags & ~(uint32_t)CRMD_IS_FAST) | fast;
        summary |= (int)fast;

        sweep->aabb_clearance -= travel;
        if (sweep->aabb_clearance > 0 ||
            crmd_prediction_error(world, body) <= sweep->aabb_slack + CRMD_SLOP * world->unit)
            continue;
        const crmd_motion_bound bound =
            crmd_motion_bound_make(bodies->start_transform[body], sweep->last_delta,
                                   crmd_fitted_acceleration(world, body), world->seconds, bodies->delta[body].angular);
        if (!crmd_enlarge_fat_aabbs(world, body, &bound)) continue;
        sweep->flags |= CRMD_AABB_CHANGED;
        summary |= CRMD_ANY_AABB_CHANGE;
    }
    crmd_add_findings(world, summary);
}

void crmd_measure_sweeps(crmd_world *world) {
    const int summary = crmd_visit_bodies(world, crmd_measure_task);
    world->any_teleported = false;
    if (summary & CRMD_IS_FAST) world->any_continuous = true;
}

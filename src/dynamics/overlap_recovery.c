// This is the split impulse method. The solver treats the overlap that a pair began with (crmd_pair's initial_overlap)
// as touching, and here that overlap is removed by displacements, which are not kept as velocities. The solver's own
// push-out speeds would add up across a cluster and fling its rim away.
//
// Displacements are found by projected Gauss-Seidel, as in position-based dynamics. For a pair with inverse masses w0
// and w1 along the unit normal n, and displacements p0 and p1 so far:
//
//   lambda = max(distance - n . (p1 - p0), 0) / (w0 + w1)
//   p0 -= w0 lambda n,  p1 += w1 lambda n
//
// So a cluster's centre of mass stays where it is unless something static or kinematic pushes on it.
#include "dynamics/overlap_recovery.h"

#include "base/memory.h"
#include "collision/narrow_phase.h"
#include "dynamics/islands.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"
#include "world/work.h"
#include "world/world.h"

// In each step. The correction is carried on over the next steps, so it need not converge. A cluster
// gets fewer iterations than the most if it would have more projections in all than the budget.
enum { CRMD_MIN_RECOVERY_ITERATIONS = 8, CRMD_MAX_RECOVERY_ITERATIONS = 24, CRMD_RECOVERY_BUDGET = 200000 };

// Over-relaxation leaves the inside of a large cluster some room, which then clears in tens of steps and not hundreds.
#define CRMD_RECOVERY_RELAXATION 1.5f

// A unit vector that depends only on a pair's index. Bodies at one point would otherwise all leave along one axis.
static crmd_vec crmd_hashed_direction(int pair) {
    crmd_vec direction = crmd_zero();
    uint32_t bits = (uint32_t)pair;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        bits++;
        for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x9E3779B9u; // Fibonacci hashing
        direction = crmd_add_scaled(direction, crmd_unit(axis), (float)(bits >> 8) / 0x800000 - 1);
    }
    return crmd_direction(direction, crmd_unit(1));
}

static crmd_overlap_constraint crmd_overlap_constraint_make(const crmd_world *world, int index) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_pair *pair = &world->pairs.pair[index];
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    crmd_overlap_constraint constraint = {crmd_zero(), crmd_zero(), {crmd_zero(), crmd_zero()}, 0, index,
                                          {a, b},      false};
    if (pair->initial_overlap > 0) {
        constraint.between = crmd_offset_from(crmd_shape_frame(world, &world->shapes.record[pair->shape[0]]).position,
                                              crmd_shape_frame(world, &world->shapes.record[pair->shape[1]]).position);
        constraint.radial = !world->pairs.point_count[index] ||
                            crmd_length(constraint.between) < (1 - CRMD_CORE_FRACTION) * pair->core_depth;
    }
    if (constraint.radial) {
        constraint.normal = crmd_direction(constraint.between, crmd_hashed_direction(index));
    } else {
        constraint.normal = crmd_rotate(bodies->transform[a].rot, crmd_contact_of(world, index)->surface.normal);
    }
    for (int side = 0; side < 2; side++)
        constraint.response[side] = crmd_mul(constraint.normal, bodies->inverse_mass[constraint.body[side]].linear);
    const float mass =
        crm_inverse_or_zero(crmd_dot(crmd_add(constraint.response[0], constraint.response[1]), constraint.normal));
    for (int side = 0; side < 2; side++) constraint.response[side] = crmd_scale(constraint.response[side], mass);
    // The pair's separation is from the start of the step, or a lower bound if its manifold was recycled.
    const float separation =
        pair->separation + crmd_dot(constraint.normal, crmd_sub(bodies->delta[b].linear, bodies->delta[a].linear));
    constraint.distance =
        pair->initial_overlap > 0 ? crm_min(-separation, pair->initial_overlap) : crm_min(-separation, 0);
    return constraint;
}

// Gives each awake body a list of the pairs that recovery may need: far fewer than its own list, and close together in
// memory. False when memory runs out.
static bool crmd_list_recovery_edges(crmd_world *world) {
    crmd_solver *solver = world->solver;
    const crmd_pair_table *pairs = &world->pairs;
    solver->recovery_edges.count = 1;
    for (int word = 0; word < pairs->awake.count; word++) {
        if (!CRM_RESERVE(&world->memory, solver->recovery_edges, solver->recovery_edges.count + 2 * 64)) return false;
        for (uint64_t rest = pairs->awake.at[word]; rest; rest &= rest - 1) {
            const int pair = word * 64 + crm_lowest_bit(rest), *body = pairs->bodies[pair].body;
            const bool fixed = (pairs->flags[pair] & CRMD_PAIR_FIXED) != 0;
            const int overlapping = (int)crmd_body_is(world, body[0], CRMD_HAS_INITIAL_OVERLAP) +
                                    (int)crmd_body_is(world, body[1], CRMD_HAS_INITIAL_OVERLAP);
            const bool overlaps = overlapping == 2 && pairs->pair[pair].initial_overlap > 0;
            if (!overlaps && !(pairs->point_count[pair] && (fixed || overlapping))) continue;
            for (int side = fixed; side < 2; side++) {
                int *first = &solver->first_recovery_edge.at[body[side]];
                const crmd_recovery_edge edge = {pair, body[1 - side], *first, overlaps, fixed};
                *first = solver->recovery_edges.count++;
                solver->recovery_edges.at[*first] = edge;
            }
        }
    }
    return true;
}

// Lists the bodies that overlap `first` or each other, and those that they touch, in bodies.queue, and their
// constraints in the solver. Returns the number of bodies, or -1 when memory runs out.
static int crmd_gather_cluster(crmd_world *world, int first) {
    crmd_body_table *bodies = &world->bodies;
    crmd_solver *solver = world->solver;
    int count = 1;
    bodies->queue[0] = first;
    solver->recovery_rank.at[first] = 1;
    solver->overlap_constraints.count = 0;
    for (int i = 0; i < count; i++) {
        const int body = bodies->queue[i];
        const bool overlaps = crmd_body_is(world, body, CRMD_HAS_INITIAL_OVERLAP);
        solver->displacements.at[body] = crmd_zero();
        int overlap_count = 0;
        for (int at = solver->first_recovery_edge.at[body]; at; at = solver->recovery_edges.at[at].next) {
            const crmd_recovery_edge *edge = &solver->recovery_edges.at[at];
            const int pair = edge->pair, other = edge->other;
            overlap_count += edge->overlaps;
            if (edge->fixed) {
                solver->displacements.at[other] = crmd_zero();
            } else {
                int *rank = &solver->recovery_rank.at[other];
                if (!crmd_body_is(world, other, CRMD_HAS_INITIAL_OVERLAP) &&
                    (!overlaps || bodies->record[other].joint_count))
                    continue;
                if (!*rank) {
                    bodies->queue[count++] = other;
                    *rank = count;
                }
                if (*rank <= i) continue; // the other body has listed the pair
            }
            const crmd_overlap_constraint constraint = crmd_overlap_constraint_make(world, pair);
            if (!CRM_PUSH(&world->memory, solver->overlap_constraints, constraint)) return -1;
        }
        if (overlap_count > CRMD_MAX_OVERLAPS) bodies->sweep[body].flags |= CRMD_HAS_MANY_OVERLAPS;
    }
    return count;
}

// Adds `amount` to n . (v1 - v0), shared between the two vectors by their bodies' inverse masses.
CRM_INLINE void crmd_push_apart(const crmd_world *world, const int body[2], crmd_vec normal, float amount, crmd_vec *v0,
                                crmd_vec *v1) {
    const crmd_vec response0 = crmd_mul(normal, world->bodies.inverse_mass[body[0]].linear);
    const crmd_vec response1 = crmd_mul(normal, world->bodies.inverse_mass[body[1]].linear);
    const float inverse_mass = crmd_dot(crmd_add(response0, response1), normal);
    if (inverse_mass < CRM_TINY) return;
    *v0 = crmd_add_scaled(*v0, response0, -amount / inverse_mass);
    *v1 = crmd_add_scaled(*v1, response1, amount / inverse_mass);
}

static void crmd_project_overlap(const crmd_world *world, const crmd_overlap_constraint *constraint) {
    crmd_vec *p0 = &world->solver->displacements.at[constraint->body[0]],
             *p1 = &world->solver->displacements.at[constraint->body[1]];
    const crmd_vec moved = crmd_sub(*p1, *p0);
    if (!constraint->radial) {
        const float error =
            CRMD_RECOVERY_RELAXATION * crm_max(constraint->distance - crmd_dot(constraint->normal, moved), 0);
        *p0 = crmd_add_scaled(*p0, constraint->response[0], -error);
        *p1 = crmd_add_scaled(*p1, constraint->response[1], error);
        return;
    }
    const crmd_vec between = crmd_add(constraint->between, moved);
    const float error = constraint->distance + crmd_length(constraint->between) - crmd_length(between);
    if (error > 0)
        crmd_push_apart(world, constraint->body, crmd_direction(between, constraint->normal),
                        CRMD_RECOVERY_RELAXATION * error, p0, p1);
}

// What the solver does for a pair that has a contact: an inelastic impulse, so that its bodies sink no further.
static void crmd_stop_approach(crmd_world *world, const crmd_overlap_constraint *constraint) {
    crmd_vec *v0 = &world->bodies.velocity[constraint->body[0]].linear,
             *v1 = &world->bodies.velocity[constraint->body[1]].linear;
    const float closing = crmd_dot(constraint->normal, crmd_sub(*v0, *v1));
    if (closing > 0) crmd_push_apart(world, constraint->body, constraint->normal, closing, v0, v1);
}

// The iterations carry a push only a few bodies outwards. So they start from a dilation about the centre of mass, by
// the share of the cluster's volume that its deep overlaps hide.
static void crmd_dilate_cluster(const crmd_world *world, const int *cluster, int count) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_solver *solver = world->solver;
    float hidden = 0, mass = 0;
    for (int i = 0; i < solver->overlap_constraints.count; i++) {
        const crmd_overlap_constraint *constraint = &solver->overlap_constraints.at[i];
        const float core_depth = world->pairs.pair[constraint->pair].core_depth;
        if (constraint->radial) hidden += crm_clamp(constraint->distance / core_depth, 0, 1);
    }
    crmd_vec moment = crmd_zero();
    for (int i = 0; i < count; i++) {
        if (crmd_body_is(world, cluster[i], CRMD_HAS_LOCKS) || bodies->record[cluster[i]].joint_count) return;
        const float own = bodies->record[cluster[i]].mass.mass;
        moment = crmd_add_scaled(moment, crmd_offset_between(world, cluster[0], cluster[i]), own);
        mass += own;
    }
    const crmd_vec center = crmd_scale(moment, 1 / mass);
    const float dilation = crm_min(hidden / (float)count, 1) / (float)CRMD_DIMENSIONS;
    for (int i = 0; i < count; i++)
        solver->displacements.at[cluster[i]] =
            crmd_scale(crmd_sub(crmd_offset_between(world, cluster[0], cluster[i]), center), dilation);
}

// A body that is only now being pushed continues the recovery of the body that was placed most recently. With a time of
// its own, overlap could pass from body to body in a stirred crowd for ever.
static void crmd_share_recovery_time(crmd_world *world, const int *cluster, int count) {
    float shortest = CRM_HUGE;
    for (int i = 0; i < count; i++) {
        float *time = &world->bodies.record[cluster[i]].recovery_time;
        const bool placed = crmd_body_is(world, cluster[i], CRMD_WAS_TELEPORTED);
        if (placed) *time = 0;
        if (placed || *time > 0) shortest = crm_min(shortest, *time);
    }
    for (int i = 0; i < count && shortest < CRM_HUGE; i++) {
        float *time = &world->bodies.record[cluster[i]].recovery_time;
        if (*time == 0) *time = shortest;
    }
}

// Discards the manifolds of the bodies that have been moved. Their pairs are all awake.
static void crmd_invalidate_pushed_pairs(crmd_world *world) {
    const crmd_pair_table *pairs = &world->pairs;
    for (int word = 0; word < pairs->awake.count; word++) {
        for (uint64_t rest = pairs->awake.at[word]; rest; rest &= rest - 1) {
            const int pair = word * 64 + crm_lowest_bit(rest), *body = pairs->bodies[pair].body;
            if ((world->bodies.sweep[body[0]].flags | world->bodies.sweep[body[1]].flags) & CRMD_WAS_PUSHED_OUT)
                crmd_pair_set(world, pair, CRMD_PAIR_STALE);
        }
    }
}

// A cluster that is jammed, by friction or for lack of room, uses up its time for recovery this many times as fast.
#define CRMD_JAMMED_TIME_RATE 10.0f

// m/s. It is jammed if the solver and the displacements together move none of its bodies this fast.
#define CRMD_JAMMED_SPEED (0.1f * CRMD_MAX_PUSH_OUT_SPEED)

static void crmd_hasten_if_jammed(crmd_world *world, const int *cluster, int count) {
    const float still = CRMD_JAMMED_SPEED * world->unit * world->seconds;
    for (int i = 0; i < count; i++)
        if (crmd_length(world->bodies.delta[cluster[i]].linear) > still) return;
    for (int i = 0; i < count; i++)
        world->bodies.record[cluster[i]].recovery_time += (CRMD_JAMMED_TIME_RATE - 1) * world->seconds;
}

static void crmd_recover_cluster(crmd_world *world, const int *cluster, int count) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_solver *solver = world->solver;
    const crmd_overlap_constraint *constraints = solver->overlap_constraints.at;
    const crmd_vec *displacements = solver->displacements.at;
    crmd_dilate_cluster(world, cluster, count);
    const int affordable = CRMD_RECOVERY_BUDGET / crm_max_int(solver->overlap_constraints.count, 1);
    const int iterations =
        crm_max_int(crm_min_int(affordable, CRMD_MAX_RECOVERY_ITERATIONS), CRMD_MIN_RECOVERY_ITERATIONS);
    crmd_count_work(world, CRMD_WORK_OF_ITERATION, (int64_t)iterations * solver->overlap_constraints.count);
    for (int iteration = 0; iteration < iterations; iteration++)
        for (int i = 0; i < solver->overlap_constraints.count; i++) crmd_project_overlap(world, &constraints[i]);

    // One factor for the whole cluster keeps its centre of mass.
    const float limit = CRMD_MAX_PUSH_OUT_SPEED * world->unit * world->seconds;
    float farthest = limit;
    for (int i = 0; i < count; i++) farthest = crm_max(farthest, crmd_length(displacements[cluster[i]]));
    const float scale = limit / farthest;
    for (int i = 0; i < count; i++) {
        const int body = cluster[i];
        bodies->transform[body] = crmd_dframe_moved(bodies->transform[body], crmd_scale(displacements[body], scale));
        bodies->delta[body].linear = crmd_add_scaled(bodies->delta[body].linear, displacements[body], scale);
        bodies->sweep[body].flags |= CRMD_WAS_PUSHED_OUT;
        bodies->sweep[body].sleep_time = 0;
    }
    for (int i = 0; i < solver->overlap_constraints.count; i++) {
        const int *body = constraints[i].body, pair = constraints[i].pair;
        if (world->pairs.flags[pair] & CRMD_PAIR_FIXED) continue;
        if (!world->pairs.point_count[pair]) crmd_stop_approach(world, &constraints[i]);
        // An overlap that this has made or deepened is no load for the solver to push against.
        const crmd_vec moved = crmd_sub(displacements[body[1]], displacements[body[0]]);
        const float deeper = crm_min(constraints[i].distance, 0) - scale * crmd_dot(constraints[i].normal, moved);
        if (deeper > 0) world->pairs.pair[pair].initial_overlap += deeper;
    }
}

bool crmd_recover_overlaps(crmd_world *world) {
    if (!world->any_initial_overlap) return true;
    crmd_body_table *bodies = &world->bodies;
    crmd_solver *solver = world->solver;
    if (!CRM_RESERVE(&world->memory, solver->displacements, bodies->slots.all.count) ||
        !CRM_RESERVE(&world->memory, solver->first_recovery_edge, bodies->slots.all.count) ||
        !CRM_RESERVE(&world->memory, solver->recovery_rank, bodies->slots.all.count))
        return false;
    for (int i = 0; i < bodies->stepped_count; i++) {
        bodies->sweep[bodies->stepped[i]].flags &= ~(uint32_t)(CRMD_WAS_PUSHED_OUT | CRMD_HAS_MANY_OVERLAPS);
        solver->recovery_rank.at[bodies->stepped[i]] = solver->first_recovery_edge.at[bodies->stepped[i]] = 0;
    }
    if (!crmd_list_recovery_edges(world)) return false;
    for (int i = 0; i < bodies->stepped_count; i++) {
        const int body = bodies->stepped[i];
        if (!crmd_body_is(world, body, CRMD_HAS_INITIAL_OVERLAP) || solver->recovery_rank.at[body]) continue;
        const int count = crmd_gather_cluster(world, body);
        if (count < 0) return false;
        crmd_share_recovery_time(world, bodies->queue, count);
        crmd_recover_cluster(world, bodies->queue, count);
        crmd_hasten_if_jammed(world, bodies->queue, count);
    }
    crmd_invalidate_pushed_pairs(world);
    for (int i = 0; i < bodies->stepped_count; i++) {
        const int body = bodies->stepped[i];
        float *time = &bodies->record[body].recovery_time;
        *time = crmd_body_is(world, body, CRMD_WAS_PUSHED_OUT) ? *time + world->seconds : 0;
    }
    return true;
}

// Implements impact_island.h.
#include "dynamics/continuous/impact_island.h"

#include "collision/merge_manifolds.h"
#include "collision/pairs.h"
#include "collision/seams.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/projection.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/pairings.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"

#include <float.h>

// A body this many times heavier than the one that it hits is moved too little for its other impacts to matter.
#define CRMD_HEAVY 16.0f

// A body's place among the members, or -1 when they are full. A new one is in use once member_count is raised past it.
static int crmd_impact_body_index(const crmd_world *world, crmd_impact_island *island, int body) {
    crmd_impulse_problem *problem = &island->problem;
    for (int i = 0; i < problem->body_count; i++)
        if (problem->bodies[i].body == body) return i;
    if (problem->body_count == CRMD_MAX_IMPACT_BODIES) return -1;
    crmd_impact_body *impact_body = &problem->bodies[problem->body_count];
    crmd_path path;
    crmd_body_path(world, body, &path);
    impact_body->body = body;
    impact_body->dynamic = crmd_body_is(world, body, CRMD_IS_DYNAMIC);
    impact_body->frame = crmd_path_frame(&path, island->time);
    impact_body->velocity = crmd_velocity_at_time(world, body, &path, impact_body->frame, island->time);
    impact_body->acceleration = path.acceleration;
    impact_body->inverse_mass = world->bodies.inverse_mass[body];
    if (impact_body->dynamic &&
        (crmd_inertia_is_anisotropic(&world->bodies.inertia[body]) || crmd_body_is(world, body, CRMD_HAS_LOCKS)))
        impact_body->inverse_mass.angular = crmd_world_inverse_inertia(
            &world->bodies.inertia[body], impact_body->frame.rot, world->bodies.record[body].locks);
    return problem->body_count;
}

// Adds a pair, one of whose bodies is a member, if it touches and there is room.
static void crmd_add_impact_contact(const crmd_world *world, crmd_impact_island *island, int index) {
    for (int i = 0; i < island->contact_count; i++)
        if (island->contacts[i].pair == index) return;
    if (island->contact_count == CRMD_MAX_IMPACT_CONTACTS) return;
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_impact_contact *contact = &island->contacts[island->contact_count];
    for (int side = 0; side < 2; side++) {
        contact->body[side] = crmd_impact_body_index(world, island, world->pairs.bodies[index].body[side]);
        if (contact->body[side] < 0) return;
        contact->manifold.body[side] = island->problem.bodies[contact->body[side]].frame;
    }
    // Far from the origin, positions are coarser than the tolerance.
    const float grain = 4 * FLT_EPSILON * crmd_largest(crmd_abs(contact->manifold.body[1].position));
    crmd_axis_cache cache = pair->cache;
    crmd_collide_pair(world, pair, CRMD_TOUCHING_SLOPS * pair->slop + grain, &cache, &contact->manifold);
    if (!contact->manifold.count) return;
    for (crmd_impact_contact *known = island->contacts; known < contact; known++)
        if (crmd_merge_manifolds(world, &world->pairs.pair[known->pair], &known->manifold, pair, &contact->manifold))
            return;
    contact->pair = index;
    contact->seam_corrected = false;
    island->contact_count++;
    island->problem.body_count =
        crm_max_int(island->problem.body_count, crm_max_int(contact->body[0], contact->body[1]) + 1);
}

// Whether a pair has been hit so often that it takes part, dead, in the impacts of its bodies.
CRM_INLINE bool crmd_pair_is_pinned(const crmd_world *world, int pair) {
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (!toi || !(world->pairs.flags[pair] & CRMD_PAIR_BOUNCY)) return toi && toi->hits > 0;
    return toi->streak >= CRMD_PINNED_STREAK || crmd_pair_rattles(world, pair);
}

// Adds the joints of a member, but for those with earlier members, which have added them.
static void crmd_add_joints(const crmd_world *world, crmd_impact_island *island, int member) {
    crmd_impulse_problem *problem = &island->problem;
    for (int edge = world->bodies.record[problem->bodies[member].body].first_joint; edge;
         edge = crmd_next_joint(world, edge)) {
        const int body = crmd_joint_other(world, edge);
        if (crmd_edge_dynamic_sides(world, edge) == CRMD_JOINT_INACTIVE || crmd_is_stalled(world, body)) continue;
        const int other = crmd_impact_body_index(world, island, body);
        if (other < 0 || problem->joint_row_count + CRMD_DOFS > CRMD_MAX_IMPACT_JOINT_ROWS) {
            island->partial = true;
            return;
        }
        if (other < member && problem->bodies[other].dynamic) continue;
        const int before = problem->joint_row_count;
        crmd_add_joint_rows(world, problem, edge / 2, edge % 2 ? other : member, edge % 2 ? member : other);
        if (problem->joint_row_count == before) continue;
        problem->body_count = crm_max_int(problem->body_count, other + 1);
        island->fixed_joints += !problem->bodies[other].dynamic;
    }
}

void crmd_add_neighbors(const crmd_world *world, crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    const float lightest = crm_max(crmd_body_inverse_mass(world, problem->bodies[0].body),
                                   crmd_body_inverse_mass(world, problem->bodies[problem->body_count - 1].body));
    for (int i = 0; i < problem->body_count; i++) {
        const int body = problem->bodies[i].body;
        if (!problem->bodies[i].dynamic) continue;
        crmd_add_joints(world, island, i);
        const bool heavy = CRMD_HEAVY * crmd_body_inverse_mass(world, body) < lightest;
        for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            const unsigned flags = world->pairs.flags[edge / 2];
            const crmd_toi_pair *toi = crmd_toi_pair_of(world, edge / 2);
            if ((flags & CRMD_PAIR_SENSOR) || (toi && toi->ignored)) continue;
            // An assembly that joined now might not fit, and would be torn.
            const bool fits =
                !world->bodies.record[crmd_edge_other(world, edge)].joint_count || !problem->joint_row_count;
            const bool pinned = !heavy && fits && crmd_pair_is_pinned(world, edge / 2) && !(toi->core_sweep) &&
                                !crmd_is_stalled(world, crmd_edge_other(world, edge));
            if ((flags & CRMD_PAIR_FIXED) || pinned) crmd_add_impact_contact(world, island, edge / 2);
        }
    }
}

void crmd_correct_seams(const crmd_world *world, crmd_impact_island *island) {
    for (int i = 0; i < island->contact_count; i++) {
        crmd_impact_contact *contact = &island->contacts[i];
        const crmd_pair *pair = &world->pairs.pair[contact->pair];
        for (int j = 0; j < island->contact_count && contact->manifold.count; j++) {
            const crmd_impact_contact *floor = &island->contacts[j];
            const crmd_pair *support = &world->pairs.pair[floor->pair];
            if (i == j || support->shape[1] != pair->shape[1] ||
                !(world->pairs.flags[contact->pair] & world->pairs.flags[floor->pair] & CRMD_PAIR_FIXED))
                continue;
            const crmd_seam seam = crmd_classify_seam(world, pair, &contact->manifold, support, &floor->manifold);
            contact->seam_corrected |= seam != CRMD_NO_SEAM;
            if (seam == CRMD_SEAM_HIDES_ALL) contact->manifold.count = 0;
            if (seam == CRMD_SEAM_HIDES_FOOT)
                crmd_collide_above_floor(world, pair, &floor->manifold, CRMD_TOUCHING_SLOPS * pair->slop,
                                         &contact->manifold);
        }
    }
}

void crmd_add_impact_points(const crmd_world *world, crmd_impact_island *island, crmd_impact_contact *contact) {
    crmd_impulse_problem *problem = &island->problem;
    const crmd_pair *pair = &world->pairs.pair[contact->pair];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    const crmd_world_manifold *manifold = &contact->manifold;
    crmd_impact_point *rows = &problem->points[problem->point_count];
    contact->first_point = problem->point_count;
    contact->point_count = crm_min_int(manifold->count, CRMD_MAX_IMPACT_POINTS - problem->point_count);
    problem->point_count += contact->point_count;
    contact->closing_speed = 0;
    for (int i = 0; i < contact->point_count; i++) {
        for (int side = 0; side < 2; side++) {
            rows[i].body[side] = contact->body[side];
            rows[i].arm[side] = crmd_manifold_arm(world, pair, manifold, i, side);
        }
        rows[i].siblings = i;
        rows[i].normal = manifold->normal;
        rows[i].surface_velocity =
            crmd_pair_surface_velocity(a, manifold->shape_rot[0], b, manifold->shape_rot[1], manifold->normal);
        rows[i].friction = crmd_pairing_of(world, &a->material, &b->material).friction;
        crmd_impact_point_prepare(problem, &rows[i]);
        contact->closing_speed = crm_max(contact->closing_speed, -crmd_dot(rows[i].initial_velocity, manifold->normal));
    }

    // A bouncy surface that is only being leant on waits for an impact of its own.
    const bool bouncy =
        (world->pairs.flags[contact->pair] & CRMD_PAIR_BOUNCY) && !crmd_pair_is_pinned(world, contact->pair);
    const bool hit = contact == island->contacts || contact->closing_speed > CRMD_RESTING_SPEED * world->unit;
    const float restitution = crmd_pair_restitution(world, a, b), kick = crmd_pair_kick(a, b);
    contact->restitution_threshold =
        crmd_restitution_threshold(world, pair, crmd_pair_closing_acceleration(world, contact->pair, manifold->normal));
    contact->bounces = bouncy && hit && restitution * contact->closing_speed + kick > contact->restitution_threshold;
    contact->restitution = contact->bounces ? restitution : 0;
    island->powered |= contact->bounces && kick > 0 && contact->point_count > 0;
    for (int i = 0; i < contact->point_count; i++) {
        rows[i].active = hit || !bouncy;
        rows[i].target_speed =
            contact->bounces ? restitution * crm_max(-crmd_dot(rows[i].initial_velocity, manifold->normal), 0) + kick
                             : 0;
    }
}

void crmd_begin_impact_island(const crmd_world *world, crmd_impact_island *island, int body, double time) {
    island->time = time;
    island->powered = island->partial = false;
    island->fixed_joints = 0;
    island->contact_count = island->problem.body_count = island->problem.point_count = island->problem.joint_row_count =
        0;
    crmd_impact_body_index(world, island, body);
    island->problem.body_count = 1;
}

bool crmd_gather_impact_island(const crmd_world *world, crmd_impact_island *island, int pair, double time) {
    crmd_begin_impact_island(world, island, world->pairs.bodies[pair].body[0], time);
    crmd_add_impact_contact(world, island, pair);
    if (!island->contact_count) return false;
    crmd_add_neighbors(world, island);
    crmd_correct_seams(world, island);
    return island->contacts[0].manifold.count > 0;
}

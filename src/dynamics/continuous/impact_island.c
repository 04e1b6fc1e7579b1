// An island has a fixed capacity and allocates nothing. A contact that does not fit gets an impact of its own later,
// and a joint that does not fit is left to the next step.
#include "dynamics/continuous/impact_island.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/merge_manifolds.h"
#include "collision/pairs.h"
#include "collision/seams.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/continuous/trajectories.h"
#include "dynamics/joints/jacobian.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/tuning.h"

#include <float.h>

// A body this many times heavier than the one that it hits is moved too little for its other impacts to matter.
#define CRMD_HEAVY_MASS_RATIO 16.0f

// A body's index in the problem, or -1 when that is full. A new body is copied in, but is in use only once the caller
// raises body_count past it.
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

// Adds a pair, one of whose bodies is in the island, if it touches and there is room.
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
    const float rounding = 4 * FLT_EPSILON * crmd_largest(crmd_abs(contact->manifold.body[1].position));
    crmd_axis_cache cache = pair->cache;
    crmd_collide_pair(world, pair, CRMD_TOUCHING_SLOPS * pair->slop + rounding, &cache, &contact->manifold);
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

bool crmd_pair_is_persistent(const crmd_world *world, int pair) {
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (!toi) return false;
    if (!(world->pairs.flags[pair] & CRMD_PAIR_BOUNCY)) return toi->hits > 0;
    return toi->simultaneous_hits >= CRMD_MAX_SIMULTANEOUS_HITS || crmd_jointed_pair_keeps_hitting(world, pair);
}

// Adds the locked and limited rows of a joint between the problem's bodies a and b.
static void crmd_add_joint_rows(const crmd_world *world, crmd_impulse_problem *problem, int joint, int a, int b) {
    const crmd_row_layout layout = world->joints.edge[joint].layout;
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, problem->bodies[a].frame, problem->bodies[b].frame, rows);
    for (int i = 0; i < layout.rows; i++) {
        crmd_joint_row row;
        CRM_CLEAR(row);
        if (i >= layout.locked) {
            const crm_drive drive = crmd_row_drive(&world->joints.setting[joint], layout.type, i);
            if (drive.high >= CRM_HUGE) continue;
            const float tolerance = CRMD_AT_LIMIT * (crmd_length_squared(rows[i].linear) > 0 ? world->unit : 1);
            row.low = drive.low;
            row.high = drive.high;
            row.min_speed = rows[i].position < drive.low + tolerance ? 0 : -CRM_HUGE;
            row.max_speed = rows[i].position > drive.high - tolerance ? 0 : CRM_HUGE;
        }
        row.jacobian = rows[i];
        row.joint = joint;
        row.index = i;
        row.locked = i < layout.locked;
        row.body[0] = a;
        row.body[1] = b;
        crmd_joint_row_prepare(problem, &row);
        CRM_ASSERT(problem->joint_row_count < CRMD_MAX_IMPACT_JOINT_ROWS);
        problem->joint_rows[problem->joint_row_count++] = row;
    }
}

// Adds the joints of the problem's body `index`, except those with earlier bodies, which have added them.
static void crmd_add_joints(const crmd_world *world, crmd_impact_island *island, int index) {
    crmd_impulse_problem *problem = &island->problem;
    for (int edge = world->bodies.record[problem->bodies[index].body].first_joint; edge;
         edge = crmd_next_joint(world, edge)) {
        const int body = crmd_joint_other(world, edge);
        if (crmd_edge_dynamic_sides(world, edge) == CRMD_JOINT_INACTIVE || crmd_is_frozen(world, body)) continue;
        const int other = crmd_impact_body_index(world, island, body);
        if (other < 0 || problem->joint_row_count + CRMD_DOFS > CRMD_MAX_IMPACT_JOINT_ROWS) {
            island->joints_left_out = true;
            return;
        }
        if (other < index && problem->bodies[other].dynamic) continue;
        const int before = problem->joint_row_count;
        crmd_add_joint_rows(world, problem, edge / 2, edge % 2 ? other : index, edge % 2 ? index : other);
        if (problem->joint_row_count == before) continue;
        problem->body_count = crm_max_int(problem->body_count, other + 1);
        island->ground_joints += !problem->bodies[other].dynamic;
    }
}

void crmd_add_neighbors(const crmd_world *world, crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    const float max_inverse_mass =
        crm_max(crmd_body_inverse_mass(world, problem->bodies[0].body),
                crmd_body_inverse_mass(world, problem->bodies[problem->body_count - 1].body));
    for (int i = 0; i < problem->body_count; i++) {
        const int body = problem->bodies[i].body;
        if (!problem->bodies[i].dynamic) continue;
        crmd_add_joints(world, island, i);
        const bool heavy = CRMD_HEAVY_MASS_RATIO * crmd_body_inverse_mass(world, body) < max_inverse_mass;
        for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            const unsigned flags = world->pairs.flags[edge / 2];
            const crmd_toi_pair *toi = crmd_toi_pair_of(world, edge / 2);
            if ((flags & CRMD_PAIR_SENSOR) || (toi && toi->ignored)) continue;
            // A second set of jointed bodies might fit only in part, and would be pulled apart.
            const bool fits =
                !world->bodies.record[crmd_edge_other(world, edge)].joint_count || !problem->joint_row_count;
            const bool persistent = !heavy && fits && crmd_pair_is_persistent(world, edge / 2) && !toi->core_sweep &&
                                    !crmd_is_frozen(world, crmd_edge_other(world, edge));
            if ((flags & CRMD_PAIR_FIXED) || persistent) crmd_add_impact_contact(world, island, edge / 2);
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
            if (seam == CRMD_SEAM_HIDES_BASE)
                crmd_collide_above_floor(world, pair, &floor->manifold, CRMD_TOUCHING_SLOPS * pair->slop,
                                         &contact->manifold);
        }
    }
}

void crmd_begin_impact_island(const crmd_world *world, crmd_impact_island *island, int body, double time) {
    island->time = time;
    island->has_energy_source = island->joints_left_out = false;
    island->ground_joints = 0;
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

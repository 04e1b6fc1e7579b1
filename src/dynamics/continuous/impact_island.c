// An island has a fixed capacity, and allocates nothing: room for its sub-pairs has been reserved. A contact that does
// not fit gets an impact of its own later, and a joint that does not fit is left to the next step.
#include "dynamics/continuous/impact_island.h"

#include "collision/contact.h"
#include "collision/merge_manifolds.h"
#include "collision/pairs.h"
#include "collision/seams.h"
#include "dynamics/continuous/impact_joints.h"
#include "dynamics/continuous/impact_rules.h"
#include "dynamics/continuous/impact_terrain.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/work.h"

// A body this many times heavier than the one that it hits is moved too little for its other impacts to matter.
#define CRMD_HEAVY_MASS_RATIO 16.0f

// In slops. A pair that is due to hit does so at the same instant as the first if its gap is wider by less than this.
#define CRMD_SIMULTANEOUS_SLOPS 0.0005f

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
    // What a jointed body no longer gains over the rest of the step it gets at once, since others have its opposite.
    if (impact_body->dynamic && world->bodies.record[body].joint_count) {
        impact_body->acceleration = crmd_steady_acceleration(world, body, path.acceleration);
        impact_body->velocity.linear =
            crmd_add_scaled(impact_body->velocity.linear, crmd_sub(path.acceleration, impact_body->acceleration),
                            (float)((double)world->seconds - island->time));
    }
    impact_body->inverse_mass = world->bodies.inverse_mass[body];
    if (impact_body->dynamic &&
        (crmd_inertia_is_anisotropic(&world->bodies.inertia[body]) || crmd_body_is(world, body, CRMD_HAS_LOCKS)))
        impact_body->inverse_mass.angular = crmd_world_inverse_inertia(
            &world->bodies.inertia[body], impact_body->frame.rot, world->bodies.record[body].locks);
    return problem->body_count;
}

// The next contact of the island, for a pair, with its bodies and their frames; or null if there is no room.
static crmd_impact_contact *crmd_begin_impact_contact(const crmd_world *world, crmd_impact_island *island, int index) {
    island->contacts_left_out |= island->contact_count == CRMD_MAX_IMPACT_CONTACTS;
    if (island->contacts_left_out) return NULL;
    crmd_impact_contact *contact = &island->contacts[island->contact_count];
    for (int side = 0; side < 2; side++) {
        contact->body[side] = crmd_impact_body_index(world, island, world->pairs.bodies[index].body[side]);
        if (contact->body[side] < 0) return NULL;
        contact->manifold.body[side] = island->problem.bodies[contact->body[side]].frame;
    }
    contact->pair = index;
    contact->seam_corrected = false;
    return contact;
}

CRM_INLINE void crmd_keep_impact_contact(crmd_impact_island *island) {
    const crmd_impact_contact *contact = &island->contacts[island->contact_count++];
    island->problem.body_count =
        crm_max_int(island->problem.body_count, crm_max_int(contact->body[0], contact->body[1]) + 1);
}

// Adds the manifolds of a terrain pair. If `hit` is one of its sub-pairs, they are added only if that touches, and its
// manifold comes first.
static void crmd_add_terrain_contacts(crmd_world *world, crmd_impact_island *island, int index, int hit) {
    crmd_impact_contact *contact = crmd_begin_impact_contact(world, island, index);
    if (!contact) return;
    const crmd_impact_contact blank = *contact;
    crmd_manifold_set set;
    crmd_find_touching_parts(world, index, hit, contact->manifold.body, &set);
    for (int i = 0; i < set.count; i++) {
        island->contacts_left_out |= island->contact_count == CRMD_MAX_IMPACT_CONTACTS;
        if (island->contacts_left_out) return;
        contact = &island->contacts[island->contact_count];
        *contact = blank;
        contact->manifold = set.at[i].manifold;
        contact->pair =
            hit && i == 0 ? hit : crmd_sub_pair_for_impact(world, island, index, set.at[i].part, &contact->manifold);
        if (!crmd_rules_admit(world, island, contact)) contact->manifold.count = 0;
        crmd_keep_impact_contact(island);
    }
}

// Adds a pair, one of whose bodies is in the island, if it is within so many slops of touching and there is room.
static void crmd_add_impact_contact(crmd_world *world, crmd_impact_island *island, int index, float slops) {
    const int parent = crmd_parent_pair(world, index);
    for (int i = 0; i < island->contact_count; i++)
        if (crmd_parent_pair(world, island->contacts[i].pair) == parent) return;
    if (world->pairs.role[parent] == CRMD_TERRAIN_PAIR) {
        crmd_add_terrain_contacts(world, island, parent, index == parent ? 0 : index);
        return;
    }
    crmd_impact_contact *contact = crmd_begin_impact_contact(world, island, index);
    if (!contact) return;
    const crmd_pair *pair = &world->pairs.pair[index];
    const float margin = crmd_impact_margin(world, contact->pair, slops, contact->manifold.body);
    crmd_axis_cache cache = pair->cache;
    crmd_count_work(world, CRMD_WORK_OF_MANIFOLD, 1);
    crmd_collide_pair(world, pair, margin, &cache, &contact->manifold);
    if (!contact->manifold.count || contact->manifold.separation > margin || !crmd_rules_admit(world, island, contact))
        return;
    if (!(pair->traits & CRMD_ON_TERRAIN) || !crmd_join_coplanar_part(world, island, contact))
        crmd_keep_impact_contact(island);
}

bool crmd_pair_is_persistent(const crmd_world *world, int pair) {
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (!toi) return false;
    if (!(world->pairs.flags[pair] & CRMD_PAIR_BOUNCY)) return toi->hits > 0;
    return toi->simultaneous_hits >= CRMD_MAX_SIMULTANEOUS_HITS || crmd_jointed_pair_keeps_hitting(world, pair);
}

// Adds the joints of the problem's body `index`, except those with earlier bodies, which have added them.
static void crmd_add_joints(const crmd_world *world, crmd_impact_island *island, int index) {
    crmd_impulse_problem *problem = &island->problem;
    for (int edge = world->bodies.record[problem->bodies[index].body].first_joint; edge;
         edge = crmd_next_joint(world, edge)) {
        const int body = crmd_joint_other(world, edge);
        if (crmd_edge_dynamic_sides(world, edge) == CRMD_JOINT_INACTIVE || world->joints.edge[edge / 2].broken ||
            crmd_is_frozen(world, body))
            continue;
        const int other = crmd_impact_body_index(world, island, body);
        if (other < 0 || problem->joint_row_count + CRMD_JOINT_ROWS > CRMD_MAX_IMPACT_JOINT_ROWS) {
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

bool crmd_pair_bears_weight(const crmd_world *world, int pair) {
    if (!world->pairs.point_count[pair]) return false;
    const int *body = world->pairs.bodies[pair].body;
    const float weight =
        crmd_length(crmd_free_acceleration(world, body[1])) /
        crm_max(crm_max(crmd_body_inverse_mass(world, body[0]), crmd_body_inverse_mass(world, body[1])), CRM_TINY);
    return weight > 0 && crmd_contact_normal_force(crmd_contact_of(world, pair)) > CRMD_BORNE_WEIGHT_FRACTION * weight;
}

bool crmd_pair_backs_bounce(const crmd_world *world, const crmd_impact_island *island, int index) {
    if (island->restitution == 0 || index == island->contacts[0].pair) return false;
    if (world->pairs.flags[index] & CRMD_PAIR_IN_CROWD) return crmd_pair_bears_weight(world, index);
    if (!(world->pairs.flags[index] & CRMD_PAIR_BOUNCY)) return world->pairs.point_count[index] != 0;
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    return crmd_pair_restitution(world, a, b) < island->restitution && crmd_pair_kick(a, b) == 0 &&
           crmd_pair_bears_weight(world, index);
}

// In slops: how near a pair of dynamic bodies must be to take part in the island's impact. Negative if it takes none.
static float crmd_joining_slops(const crmd_world *world, const crmd_impact_island *island, int pair) {
    if (crmd_pair_backs_bounce(world, island, pair)) return CRMD_TOUCHING_SLOPS;
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (!toi || toi->core_sweep) return -1;
    if (crmd_pair_is_persistent(world, pair)) return CRMD_TOUCHING_SLOPS;
    const bool in_wave = island->contact_count && toi->sequence && toi->sequence <= world->impacts->wave_end;
    if (!in_wave) return -1;
    return crm_max(island->contacts[0].manifold.separation, 0) / world->pairs.pair[pair].slop + CRMD_SIMULTANEOUS_SLOPS;
}

// Adds a body's fixed pairs from the list in its trajectory, which it brings up to date. False if they do not fit
// there.
static bool crmd_add_listed_pairs(crmd_world *world, crmd_impact_island *island, int body) {
    crmd_body_trajectory *trajectory = crmd_trajectory_of(world, body);
    if (!trajectory) return false;
    const int first_edge = world->bodies.record[body].first_edge;
    for (int edge = first_edge; edge != trajectory->listed_edge; edge = crmd_next_edge(world, edge)) {
        if (!(world->pairs.flags[edge / 2] & CRMD_PAIR_FIXED) || !crmd_pair_has_impacts(world, edge / 2)) continue;
        if (trajectory->fixed_pair_count < CRMD_LISTED_FIXED_PAIRS)
            trajectory->fixed_pairs[trajectory->fixed_pair_count] = edge / 2;
        trajectory->fixed_pair_count++;
    }
    trajectory->listed_edge = first_edge;
    if (trajectory->fixed_pair_count > CRMD_LISTED_FIXED_PAIRS) return false;
    for (int i = 0; i < trajectory->fixed_pair_count; i++) {
        const crmd_toi_pair *toi = crmd_toi_pair_of(world, trajectory->fixed_pairs[i]);
        if (!toi || !toi->ignored)
            crmd_add_impact_contact(world, island, trajectory->fixed_pairs[i], CRMD_TOUCHING_SLOPS);
    }
    return true;
}

void crmd_add_neighbors(crmd_world *world, crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    const float max_inverse_mass =
        crm_max(crmd_body_inverse_mass(world, problem->bodies[0].body),
                crmd_body_inverse_mass(world, problem->bodies[problem->body_count - 1].body));
    for (int i = 0; i < problem->body_count; i++) {
        const int body = problem->bodies[i].body;
        if (!problem->bodies[i].dynamic) continue;
        const bool heavy = CRMD_HEAVY_MASS_RATIO * crmd_body_inverse_mass(world, body) < max_inverse_mass;
        // Each of the joints that did not fit would bring all those that do into an impact of its own.
        if (heavy && island->restitution == 0 && crmd_has_many_joints(world, body))
            island->joints_left_out = true;
        else
            crmd_add_joints(world, island, i);
        if (heavy && crmd_add_listed_pairs(world, island, body)) continue;
        crmd_count_work(world, CRMD_WORK_OF_VISIT, world->bodies.record[body].pair_count);
        for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            const int pair = edge / 2, other = crmd_edge_other(world, edge);
            const unsigned flags = world->pairs.flags[pair];
            const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
            if (!crmd_pair_has_impacts(world, pair) || (toi && toi->ignored)) continue;
            if (flags & CRMD_PAIR_FIXED) {
                crmd_add_impact_contact(world, island, pair, CRMD_TOUCHING_SLOPS);
                continue;
            }
            const float slops = heavy ? -1 : crmd_joining_slops(world, island, pair);
            if (slops < 0 || crmd_is_frozen(world, other)) continue;
            // A second set of jointed bodies might fit only in part, and would be pulled apart.
            if (!world->bodies.record[other].joint_count || !problem->joint_row_count)
                crmd_add_impact_contact(world, island, pair, slops);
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
    island->has_energy_source = island->joints_left_out = island->contacts_left_out = false;
    island->ground_joints = island->problem.iterations = 0;
    island->restitution = 0;
    island->contact_count = island->problem.body_count = island->problem.point_count = island->problem.joint_row_count =
        0;
    crmd_impact_body_index(world, island, body);
    island->problem.body_count = 1;
}

bool crmd_gather_impact_island(crmd_world *world, crmd_impact_island *island, int pair, double time) {
    crmd_begin_impact_island(world, island, world->pairs.bodies[pair].body[0], time);
    crmd_add_impact_contact(world, island, pair, CRMD_TOUCHING_SLOPS);
    if (!island->contact_count || !island->contacts[0].manifold.count) return false;
    const crmd_pair *record = &world->pairs.pair[pair];
    if ((world->pairs.flags[pair] & CRMD_PAIR_BOUNCY) && !crmd_pair_is_persistent(world, pair))
        island->restitution =
            crmd_pair_restitution(world, crmd_pair_shape(world, record, 0), crmd_pair_shape(world, record, 1));
    if (world->pairs.ruled[pair] && (world->pairs.flags[pair] & CRMD_PAIR_BOUNCY) &&
        !crmd_pair_is_persistent(world, pair))
        island->restitution = crmd_ruled_pair_of(world, pair)->pairing.restitution;
    crmd_add_neighbors(world, island);
    crmd_correct_seams(world, island);
    return island->contacts[0].manifold.count > 0;
}

// The contact solver takes each manifold for a flat plane that lasts the whole step. These tell when that is wrong.
#include "collision/approach.h"

#include "collision/pairs.h"
#include "math/principal_inertia.h"
#include "world/terrain.h"

// A free body with less than this fraction of the mass of one in a pile barely moves it, so their impact can be
// resolved without the rest of the pile.
#define CRMD_NEGLIGIBLE_MASS_RATIO 0.25f

bool crmd_has_only_joints(const crmd_world *world, int body, int own) {
    const crmd_body_record *record = &world->bodies.record[body];
    int contacts = record->dynamic_constraints - own;
    if (contacts > record->joint_count) return false;
    float moment = 0;
    for (int edge = record->first_joint; edge; edge = crmd_next_joint(world, edge)) {
        contacts -= crmd_edge_dynamic_sides(world, edge) == CRMD_BOTH_DYNAMIC;
        moment += crmd_length(world->joints.forces[edge / 2].reaction.load_force) *
                  crmd_length(world->joints.frames[edge / 2].frame[edge % 2].position);
    }
    const float size = world->bodies.sweep[body].max_extent + world->bodies.sweep[body].convex_radius;
    return contacts <= 0 && moment * world->seconds * world->seconds <= record->mass.mass * size * size;
}

bool crmd_impact_would_propagate(const crmd_world *world, int index, unsigned flags) {
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    if ((world->bodies.sweep[a].flags | world->bodies.sweep[b].flags) & CRMD_IS_COUPLED) return true;
    if (flags & CRMD_PAIR_IN_CROWD) return true;
    if (flags & CRMD_PAIR_FIXED) return world->bodies.record[b].dynamic_constraints > 0;
    if (crmd_is_among_many(world, a) || crmd_is_among_many(world, b)) return true;
    const int own = (flags & CRMD_PAIR_LINKED) ? 1 : 0;
    const bool a_constrained =
                   crmd_body_is(world, a, CRMD_IN_PILE_UP) || world->bodies.record[a].dynamic_constraints > own,
               b_constrained =
                   crmd_body_is(world, b, CRMD_IN_PILE_UP) || world->bodies.record[b].dynamic_constraints > own;
    if (a_constrained == b_constrained) return a_constrained;
    const int constrained = a_constrained ? a : b;
    if (!crmd_body_is(world, constrained, CRMD_IN_PILE_UP) && crmd_has_only_joints(world, constrained, own))
        return false;
    return crmd_body_inverse_mass(world, constrained) >
           CRMD_NEGLIGIBLE_MASS_RATIO * crmd_body_inverse_mass(world, a_constrained ? b : a);
}

// Whether a blow along the normal goes on through the joint of a body's edge, which can neither slide nor fold away.
static bool crmd_passes_blow_on(const crmd_world *world, int edge, crmd_vec normal) {
    const crmd_joint_edge *joint = &world->joints.edge[edge / 2];
    if (!crmd_joint_has(joint->layout.type, CRMD_JOINT_POINT_CONSTRAINT)) return false;
    const int body = joint->body[edge % 2];
    const crmd_vec arm =
        crmd_rotate(world->bodies.transform[body].rot, world->joints.frames[edge / 2].frame[edge % 2].position);
    return joint->braced || crmd_spin_length(crmd_cross(arm, normal)) < world->bodies.sweep[body].min_extent;
}

// Returns `heaviest`, or a heavier body up to `depth` joints from this one that closes on `velocity` along the normal.
static int crmd_heaviest_closing(const crmd_world *world, int body, int depth, crmd_vec velocity, crmd_vec normal,
                                 int heaviest) {
    const crmd_body_table *bodies = &world->bodies;
    if (!depth || bodies->record[body].joint_count > CRMD_LIMB_JOINTS) return heaviest;
    for (int edge = bodies->record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const int other = crmd_joint_other(world, edge);
        if (crmd_edge_dynamic_sides(world, edge) != CRMD_BOTH_DYNAMIC) continue;
        const float closing = crmd_dot(crmd_sub(velocity, bodies->velocity[other].linear), normal);
        if (closing < CRMD_BRACED_IMPACT_SPEED * world->unit || !crmd_passes_blow_on(world, edge, normal)) continue;
        if (bodies->record[other].mass.mass > bodies->record[heaviest].mass.mass) heaviest = other;
        heaviest = crmd_heaviest_closing(world, other, depth - 1, velocity, normal, heaviest);
    }
    return heaviest;
}

int crmd_heavy_body_behind(const crmd_world *world, int index, crmd_vec normal) {
    const crmd_body_table *bodies = &world->bodies;
    const int fixed = world->pairs.bodies[index].body[0], body = world->pairs.bodies[index].body[1];
    const int heaviest = crmd_heaviest_closing(world, body, 2, bodies->velocity[fixed].linear, normal, body);
    return bodies->record[heaviest].mass.mass > CRMD_HIGH_MASS_RATIO * bodies->record[body].mass.mass ? heaviest : 0;
}

bool crmd_will_bounce(const crmd_world *world, int index, const crmd_world_manifold *manifold, float closing,
                      float closing_acceleration, float normal_force) {
    const crmd_pair *pair = &world->pairs.pair[index];
    return crmd_will_bounce_with(
        world, index, manifold, closing, closing_acceleration, normal_force,
        crmd_pair_restitution(world, crmd_pair_shape(world, pair, 0), crmd_pair_shape(world, pair, 1)));
}

bool crmd_will_bounce_with(const crmd_world *world, int index, const crmd_world_manifold *manifold, float closing,
                           float closing_acceleration, float normal_force, float restitution) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    const float gap = crm_max(manifold->separation, 0), soon = 2 * world->seconds;
    if (closing < 0 && gap - (closing + 0.5f * closing_acceleration * soon) * soon > 0) return false;
    // Continuous collision would take an overlapping pair this slow for resting, and let it sink further.
    if (manifold->separation < 0 && closing > 0 &&
        closing < 2 * CRMD_RESTING_SPEED * world->unit + crmd_rolling_closing_speed(world, pair, manifold))
        return false;
    const float speed = crm_sqrt(closing * closing + 2 * closing_acceleration * gap);
    const float load = normal_force * (crmd_body_inverse_mass(world, a->body) + crmd_body_inverse_mass(world, b->body));
    const float threshold = crmd_restitution_threshold(
        world, pair, crm_max(crmd_pair_closing_acceleration(world, index, manifold->normal), load));
    return restitution * speed + crmd_pair_kick(a, b) > threshold;
}

// The relative error, summed over the axes, that the solver's world inertia may have by the end of the step.
#define CRMD_MAX_INERTIA_ERROR 0.25f

bool crmd_inertia_changes_fast(const crmd_world *world, const crmd_shape_record *shape) {
    const int body = shape->body;
    const crmd_body_table *bodies = &world->bodies;
    if (!crmd_inertia_is_anisotropic(&bodies->inertia[body]) || crmd_solver_follows(world, shape)) return false;
    const crmd_rot ahead =
        crmd_rot_turn(bodies->transform[body].rot, crmd_spin_scale(bodies->velocity[body].angular, world->seconds));
    const crmd_inertia later = crmd_inertia_rotate(ahead, bodies->record[body].mass.inertia);
    float excess = 0;
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++) {
        const crmd_spin unit = crmd_spin_unit(axis);
        excess += crmd_spin_dot(crmd_inertia_apply(later, unit),
                                crmd_inertia_apply(bodies->inverse_mass[body].angular, unit)) -
                  1;
    }
    return excess > CRMD_MAX_INERTIA_ERROR;
}

void crmd_speculative_manifold(const crmd_world *world, int index, float margin, crmd_world_manifold *manifold) {
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_swept_shape shapes[2];
    for (int side = 0; side < 2; side++) {
        shapes[side].path = crmd_predicted_path(world, index, side);
        crmd_set_swept_shape(world, pair, side, &shapes[side]);
    }
    crmd_toi_query query = crmd_toi_query_make(world, pair, 0, (double)world->seconds);
    query.tolerance = CRMD_FLUSH_SLOPS * pair->slop;
    query.extra_depth = 0;
    const double time = crmd_time_of_impact(&shapes[0], &shapes[1], &query);
    manifold->count = 0;
    if (time > query.to) return;
    for (int side = 0; side < 2; side++) manifold->body[side] = crmd_path_frame(&shapes[side].path, time);
    crmd_collide_pair(world, pair, margin, &query.cache, manifold);
}

// Radians in a substep. A load that is carried round faster would sink into a soft contact by over a thousandth of its
// distance from the axis.
#define CRMD_MAX_CARRIED_TURN 0.03f

// Whether the bodies move alike enough for the solver to turn their contact (dynamics/turning.h), and bear the load.
static bool crmd_bodies_turn_as_one(const crmd_world *world, int index, const crmd_world_manifold *manifold) {
    const int *body = world->pairs.bodies[index].body;
    const crmd_velocity *a = &world->bodies.velocity[body[0]], *b = &world->bodies.velocity[body[1]];
    const crmd_vec between = crmd_manifold_between(manifold);
    const float rate = crmd_spin_length(a->angular), most = 0.5f * CRMD_MAX_RELATIVE_TURN * rate;
    return rate < CRMD_MAX_CARRIED_TURN * world->substep_rate &&
           crmd_spin_length(crmd_spin_sub(b->angular, a->angular)) < most &&
           crmd_distance(b->linear, crmd_point_velocity(a, between)) < most * crmd_length(between);
}

bool crmd_points_curve_away(const crmd_world *world, int index, const crmd_world_manifold *manifold) {
    const crmd_pair *pair = &world->pairs.pair[index];
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[index].body[side];
        if (crmd_body_is(world, body, CRMD_MOTOR_CHANGED)) return true;
        if (world->bodies.sweep[body].predicted_arc < 2 * pair->slop) continue;
        const crmd_spin turn =
            crmd_unfollowed_turn(world, crmd_pair_shape(world, pair, side), manifold->shape_rot[side],
                                 crmd_spin_scale(world->bodies.velocity[body].angular, world->seconds));
        const float tilt = crmd_length(crmd_spin_cross(turn, manifold->normal));
        for (int i = 0; i < manifold->count; i++)
            if (0.5f * tilt * crmd_length(crmd_spin_cross(turn, manifold->points[i].arm[side])) > pair->slop)
                return !crmd_bodies_turn_as_one(world, index, manifold);
    }
    return false;
}

bool crmd_slides_off_contact(const crmd_world *world, int index, unsigned flags, const crmd_world_manifold *manifold) {
    if (!(flags & CRMD_PAIR_FIXED)) return false;
    const crmd_pair *pair = &world->pairs.pair[index];
    const int *body = world->pairs.bodies[index].body;
    // A contact that touches already holds the body against its acceleration.
    const crmd_vec delta =
        manifold->separation < CRMD_FLUSH_SLOPS * pair->slop
            ? crmd_scale(crmd_sub(world->bodies.velocity[body[1]].linear, world->bodies.velocity[body[0]].linear),
                         world->seconds)
            : crmd_sub(world->bodies.sweep[body[1]].predicted_delta, world->bodies.sweep[body[0]].predicted_delta);
    const float closing = -crmd_dot(delta, manifold->normal), margin = CRMD_SPECULATIVE_SLOPS * pair->slop;
    const crmd_vec slide = crmd_add_scaled(delta, manifold->normal, closing);
    if (closing < margin || crmd_length(slide) < CRMD_CORE_FRACTION * pair->core_depth ||
        !crmd_has_only_joints(world, body[1], 0))
        return false;
    crmd_world_manifold later;
    crmd_axis_cache cache = pair->cache;
    later.body[0] = manifold->body[0];
    later.body[1] = crmd_dframe_moved(manifold->body[1], slide);
    crmd_collide_pair(world, pair, crm_max(manifold->separation, 0) + margin, &cache, &later);
    return later.separation > manifold->separation + margin;
}

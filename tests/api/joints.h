// Short ways to join bodies, and to see how well the joints hold.
#pragma once

#include "stage.h"

static const crmd_body the_world = {0};

// A hinge's pin, which 2D has no use for.
static inline crmd_vec z_axis(void) { return xyz(0, 0, 1); }

static inline crmd_joint_def joint_of(crm_joint_type type, crmd_body a, crmd_body b, crmd_vec anchor) {
    return (crmd_joint_def){type, a, b, anchor, .axis = type == CRM_HINGE_JOINT ? z_axis() : crmd_zero()};
}

static inline crmd_joint join(crmd_world *world, crm_joint_type type, crmd_body a, crmd_body b, crmd_vec anchor) {
    const crmd_joint_def def = joint_of(type, a, b, anchor);
    return crmd_joint_create(world, &def);
}

static inline crm_drive limits(double low, double high) {
    return (crm_drive){.limited = true, .low = (float)low, .high = (float)high};
}

// At rest, and meeting no other such body.
static inline crmd_body add_part(crmd_world *world, crmd_geometry geometry, crmd_vec position, double mass) {
    return crmd_body_create(
        world, &(crmd_body_def){.position = position, .shape = {geometry, .filter.group = -1}, .mass = (float)mass});
}

static inline double gap_of(const crmd_world *world, crmd_joint joint) {
    const crmd_joint_state now = crmd_joint_read(world, joint);
    return crmd_distance(now.anchor_a, now.anchor_b);
}

// Of all of them; not a number if any is not.
static inline double widest_gap(const crmd_world *world, const crmd_joint *joints, int count) {
    double widest = 0;
    for (int i = 0; i < count; i++) {
        const double gap = gap_of(world, joints[i]);
        if (gap > widest || isnan(gap)) widest = gap;
    }
    return widest;
}

static inline double potential_energy(const crmd_world *world, const crmd_body *bodies, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += crmd_body_mass(world, bodies[i]).mass * GRAVITY * crmd_body_center(world, bodies[i]).y;
    return sum;
}

CRM_MAYBE_UNUSED static const double frame_rates[] = {30, 60, 144};

// A bar in the plane z = 0, which meets no other such body.
static inline crmd_body add_beam(crmd_world *world, crmd_vec from, crmd_vec to, double mass) {
    const crmd_vec span = crmd_sub(to, from);
    return crmd_body_create(world, &(crmd_body_def){.position = crmd_lerp(from, to, 0.5f),
                                                    .rotation = turned_z(atan2(span.y, span.x)),
                                                    .shape = {box(crmd_length(span), 0.1, 0.1), .filter.group = -1},
                                                    .mass = (float)mass});
}

// About z, through its centre of mass.
static inline double moment_of(const crmd_world *world, crmd_body body) {
    return moment_about_z(crmd_body_mass(world, body).inertia);
}

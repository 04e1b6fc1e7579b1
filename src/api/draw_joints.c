// Limits are drawn in the joint's frames, which have its axis as their x, and in 3D a wheel's axle as their y. The
// descriptor of its kind says which are drawn.
#include "api/draw_joints.h"

#include "api/pen.h"
#include "base/slots.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/records.h"

// Metres: the radius of a limit's arc. It clears a person's limb, and not the next joint.
#define CRMD_LIMIT_ARC_RADIUS 0.12f

static const crm_color crmd_joint_arm_color = {90, 200, 210, 128}, crmd_anchor_color = {255, 255, 255, 255},
                       crmd_limit_color = {120, 230, 120, 255};

static crmd_frame crmd_joint_world_frame(const crmd_world *world, int joint, int side) {
    return crmd_frame_mul(world->bodies.transform[world->joints.edge[joint].body[side]].frame,
                          world->joints.frames[joint].frame[side]);
}

bool crmd_joint_is_shown(const crmd_world *world, int joint) {
    const int *body = world->joints.edge[joint].body;
    return crm_slots_in_use(&world->joints.slots, joint) && !crmd_body_is(world, body[0], CRMD_IS_DISABLED) &&
           !crmd_body_is(world, body[1], CRMD_IS_DISABLED);
}

crmd_bounds crmd_joint_bounds(const crmd_world *world, int joint) {
    const crmd_vec a = crmd_joint_world_frame(world, joint, 0).position,
                   b = crmd_joint_world_frame(world, joint, 1).position;
    return crmd_bounds_grow(crmd_bounds_make(crmd_min(a, b), crmd_max(a, b)), CRMD_LIMIT_ARC_RADIUS * world->unit);
}

// The arc of `radial` as it turns from one angle to another, and the radii at its ends.
static void crmd_draw_sector(const crmd_pen *pen, crmd_vec radial, crmd_spin axis, float low, float high) {
    const float range = crm_min(high - low, 2 * CRM_PI);
    const int steps = crmd_arc_steps(range);
    crmd_vec from = crmd_zero();
    for (int i = 0; i <= steps; i++) {
        const float angle = low + range * (float)i / (float)steps;
        const crmd_vec to = crmd_rotate(crmd_rot_exp(crmd_spin_scale(axis, angle)), radial);
        crmd_pen_line(pen, from, to);
        from = to;
    }
    crmd_pen_line(pen, from, crmd_zero());
}

// `pens` are in the joint's two frames. The pointer turns with b, and points at `center` unless that is on the axis.
static void crmd_draw_angle_limits(const crmd_pen pens[2], const crm_drive *drive, crmd_spin axis, crmd_vec center,
                                   float radius) {
    if (!drive->limited) return;
    crmd_vec across = crmd_spin_cross(axis, crmd_spin_cross(axis, crmd_neg(center)));
    if (crmd_length(across) < 0.1f * radius) across = crmd_spin_cross(axis, crmd_unit(CRMD_DIMENSIONS - 1));
    const crmd_vec radial = crmd_scale(crmd_direction(across, crmd_unit(0)), radius);
    crmd_draw_sector(&pens[0], radial, axis, drive->low, drive->high);
    crmd_pen_line(&pens[1], crmd_zero(), crmd_scale(radial, 1.25f));
}

static void crmd_draw_cone(const crmd_pen pens[2], const crm_drive *drive, float radius) {
    if (!drive->limited) return;
    const crm_sincos half = crm_sin_cos(crm_min(drive->high, CRM_PI));
    const crmd_vec edge = crmd_add_scaled(crmd_scale(crmd_unit(0), radius * half.cos), crmd_unit(1), radius * half.sin);
    for (int quarter = 0; quarter < 4; quarter += 2)
        crmd_draw_sector(&pens[0], edge, crmd_spin_unit(0), 0.5f * CRM_PI * (float)quarter,
                         0.5f * CRM_PI * (float)(quarter + 2));
    crmd_pen_line(&pens[1], crmd_zero(), crmd_scale(crmd_unit(0), 1.25f * radius));
}

// A line along the axis, with a tick across each limit.
static void crmd_draw_slide_range(const crmd_pen *pen, const crm_drive *drive, float radius) {
    const crmd_vec ends[2] = {crmd_scale(crmd_unit(0), drive->limited ? drive->low : -radius),
                              crmd_scale(crmd_unit(0), drive->limited ? drive->high : radius)};
    crmd_pen_line(pen, ends[0], ends[1]);
    for (int i = 0; drive->limited && i < 2; i++)
        crmd_pen_line(pen, crmd_add_scaled(ends[i], crmd_unit(1), -radius / 3),
                      crmd_add_scaled(ends[i], crmd_unit(1), radius / 3));
}

void crmd_draw_joint(const crmd_world *world, int joint, const crmd_draw *draw) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crm_drive *drives = world->joints.setting[joint].drive;
    const float radius = CRMD_LIMIT_ARC_RADIUS * world->unit;
    const int drawing = crmd_joint_kind_of(joint_edge->layout.type)->drawing;
    crmd_pen pens[2];
    crmd_vec center = crmd_zero(); // of mass, in the body's joint frame; b's after the loop
    for (int side = 0; side < 2; side++) {
        const crmd_pen arm = {draw, crmd_joint_world_frame(world, joint, side), crmd_joint_arm_color};
        center = crmd_frame_inverse(world->joints.frames[joint].frame[side]).position;
        if (crmd_body_is(world, joint_edge->body[side], CRMD_IS_DYNAMIC)) crmd_pen_line(&arm, crmd_zero(), center);
        pens[side] = arm;
        pens[side].color = crmd_anchor_color;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            crmd_pen_line(&pens[side], crmd_scale(crmd_unit(axis), -radius / 5),
                          crmd_scale(crmd_unit(axis), radius / 5));
    }
    crmd_pen_line(&pens[0], crmd_zero(), crmd_frame_local(pens[0].frame, pens[1].frame.position));

    pens[0].color = crmd_limit_color;
    if (drawing & CRMD_DRAW_SLIDE_RANGE) crmd_draw_slide_range(&pens[0], &drives[CRM_SLIDE], radius);
    if (drawing & CRMD_DRAW_TURN_ARC)
        crmd_draw_angle_limits(pens, &drives[CRM_TURN], crmd_spin_unit(0), center, radius);
    if (drawing & CRMD_DRAW_SWING_CONE) {
        crmd_draw_angle_limits(pens, &drives[CRM_TURN], crmd_spin_unit(0), crmd_zero(), radius / 2);
        crmd_draw_cone(pens, &drives[CRMD_FREEDOMS - 1], radius);
    }
    if (!(drawing & CRMD_DRAW_WHEEL_ARCS)) return;
    pens[0].frame.position = pens[1].frame.position;
    crmd_draw_angle_limits(pens, &drives[CRM_TURN], crmd_spin_unit(CRMD_DIMENSIONS - 2), center, radius);
    if (CRMD_DIMENSIONS == 3)
        crmd_draw_angle_limits(pens, &drives[CRMD_FREEDOMS - 1], crmd_spin_unit(0), crmd_unit(1), radius);
}

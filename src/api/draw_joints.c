// Limits are drawn in the joint's frames, which have its axis as their x, and in 3D a wheel's axle as their y. The
// descriptor of its kind says which are drawn.
#include "api/draw_joints.h"

#include "api/pen.h"
#include "base/slots.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_layout.h"
#include "world/joint_path.h"
#include "world/joint_records.h"
#include "world/records.h"

// Metres: the radius of a limit's arc. It clears a person's limb, and not the next joint.
#define CRMD_LIMIT_ARC_RADIUS 0.12f

// Chords for each segment of a path.
enum { CRMD_PATH_CHORDS = 8 };

static const crm_color crmd_joint_arm_color = {90, 200, 210, 128}, crmd_anchor_color = {255, 255, 255, 255},
                       crmd_limit_color = {120, 230, 120, 255};

bool crmd_joint_is_shown(const crmd_world *world, int joint) {
    const int *body = world->joints.edge[joint].body;
    return crm_slots_in_use(&world->joints.slots, joint) && !crmd_body_is(world, body[0], CRMD_IS_DISABLED) &&
           !crmd_body_is(world, body[1], CRMD_IS_DISABLED);
}

// The frame in which a path's knots are given, in the world.
static crmd_frame crmd_path_origin(const crmd_world *world, int joint) {
    return crmd_frame_from(
        world->origin, crmd_dframe_mul(crmd_present_joint_base(world, joint, 0), world->joints.frames[joint].frame[0]));
}

// Corner `index` of the chords along a path, in that frame.
static crmd_vec crmd_path_corner(crmd_spline spline, int index) {
    const crmd_path_knot *knot = &spline.knots[crm_min_int(index / CRMD_PATH_CHORDS, spline.count - 2)];
    const float share = (float)(index - CRMD_PATH_CHORDS * (int)(knot - spline.knots)) / (float)CRMD_PATH_CHORDS;
    return crmd_spline_at(spline, knot->parameter + share * (knot[1].parameter - knot->parameter)).position;
}

// The radius at which the teeth of a gear or a pinion would be, or zero if its place does not tell.
static float crmd_pitch_radius(const crmd_world *world, int joint, int side) {
    const crmd_joint_detail *detail = crmd_detail_of(world, joint);
    const float ratio = crm_abs(detail->ratio);
    if (world->joints.setting[joint].type == CRM_RACK_JOINT) return side ? 0 : 1 / ratio;
    if (detail->mount != CRMD_GEARS_SIDE_BY_SIDE) return 0;
    const float distance =
        crmd_length(crmd_offset_from(crmd_joint_anchor(world, joint, 0), crmd_joint_anchor(world, joint, 1)));
    return detail->ratio > 0 ? distance * (side ? ratio : 1) / (1 + ratio) : 0;
}

CRM_INLINE crmd_bounds crmd_bounds_with_point(crmd_bounds bounds, crmd_vec point) {
    return crmd_bounds_join(bounds, crmd_bounds_make(point, point));
}

crmd_bounds crmd_joint_bounds(const crmd_world *world, int joint) {
    const crmd_vec a = crmd_frame_from(world->origin, crmd_joint_world_frame(world, joint, 0)).position,
                   b = crmd_frame_from(world->origin, crmd_joint_world_frame(world, joint, 1)).position;
    const int type = world->joints.edge[joint].layout.type;
    crmd_bounds bounds = crmd_bounds_make(crmd_min(a, b), crmd_max(a, b));
    float margin = CRMD_LIMIT_ARC_RADIUS * world->unit;
    for (int side = 0; side < 2; side++) {
        if (crmd_joint_has(type, CRMD_JOINT_PULLS_TWO_WAYS))
            bounds =
                crmd_bounds_with_point(bounds, crmd_export_point(world, crmd_detail_of(world, joint)->pulley[side]));
        if (crmd_joint_has(type, CRMD_JOINT_HAS_TEETH)) margin = crm_max(margin, crmd_pitch_radius(world, joint, side));
    }
    if (crmd_joint_has(type, CRMD_JOINT_FOLLOWS_PATH)) {
        const crmd_spline spline = crmd_path_of(world, joint);
        const crmd_frame origin = crmd_path_origin(world, joint);
        for (int i = 0; i <= CRMD_PATH_CHORDS * (spline.count - 1); i++)
            bounds = crmd_bounds_with_point(bounds, crmd_frame_point(origin, crmd_path_corner(spline, i)));
    }
    return crmd_bounds_grow(bounds, margin);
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

// A line along an axis, with a tick across each limit.
static void crmd_draw_slide_range(const crmd_pen *pen, const crm_drive *drive, int axis, float radius) {
    const crmd_vec ends[2] = {crmd_scale(crmd_unit(axis), drive->limited ? drive->low : -radius),
                              crmd_scale(crmd_unit(axis), drive->limited ? drive->high : radius)};
    const crmd_vec across = crmd_unit(axis ? 0 : 1);
    crmd_pen_line(pen, ends[0], ends[1]);
    for (int i = 0; drive->limited && i < 2; i++)
        crmd_pen_line(pen, crmd_add_scaled(ends[i], across, -radius / 3), crmd_add_scaled(ends[i], across, radius / 3));
}

// A path is its own track.
static void crmd_draw_axis_ranges(const crmd_world *world, int joint, const crmd_pen pens[2], crmd_vec center,
                                  float radius) {
    const crmd_row_layout layout = world->joints.edge[joint].layout;
    const bool on_path = crmd_joint_has(layout.type, CRMD_JOINT_FOLLOWS_PATH);
    for (int axis = on_path ? CRMD_DIMENSIONS : 0; axis < CRMD_DOFS; axis++) {
        if (crmd_axis_is_locked(layout, axis)) continue;
        const crm_drive drive = crmd_axis_drive(world, joint, axis);
        if (axis < CRMD_DIMENSIONS)
            crmd_draw_slide_range(&pens[0], &drive, axis, radius);
        else
            crmd_draw_angle_limits(pens, &drive, crmd_spin_unit(axis - CRMD_DIMENSIONS), center, radius);
    }
    if (!on_path) return;
    const crmd_spline spline = crmd_path_of(world, joint);
    const crmd_pen pen = {pens[0].draw, crmd_path_origin(world, joint), pens[0].color};
    crmd_vec from = crmd_path_corner(spline, 0);
    for (int i = 1; i <= CRMD_PATH_CHORDS * (spline.count - 1); i++) {
        const crmd_vec to = crmd_path_corner(spline, i);
        crmd_pen_line(&pen, from, to);
        from = to;
    }
}

// Of both gears, or of a pinion. Each has a spoke that turns with it.
static void crmd_draw_pitch_circles(const crmd_world *world, int joint, const crmd_pen pens[2], float radius) {
    for (int side = 0; side < (world->joints.setting[joint].type == CRM_RACK_JOINT ? 1 : 2); side++) {
        const crmd_pen pen = {pens[side].draw, pens[side].frame, crmd_limit_color};
        const float pitch = crmd_pitch_radius(world, joint, side);
        crmd_draw_sector(&pen, crmd_scale(crmd_unit(1), pitch > 0 ? pitch : radius), crmd_spin_unit(0), 0, 2 * CRM_PI);
    }
}

// From a's anchor to b's, by way of any pulleys.
static void crmd_draw_joint_tie(const crmd_world *world, int joint, const crmd_pen pens[2]) {
    crmd_vec from = crmd_zero();
    for (int side = 0; side < 2 && world->joints.setting[joint].type == CRM_PULLEY_JOINT; side++) {
        const crmd_vec to =
            crmd_frame_local(pens[0].frame, crmd_export_point(world, crmd_detail_of(world, joint)->pulley[side]));
        crmd_pen_line(&pens[0], from, to);
        from = to;
    }
    crmd_pen_line(&pens[0], from, crmd_frame_local(pens[0].frame, pens[1].frame.position));
}

void crmd_draw_joint(const crmd_world *world, int joint, const crmd_draw *draw) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crm_drive *drives = world->joints.setting[joint].drive;
    const float radius = CRMD_LIMIT_ARC_RADIUS * world->unit;
    const int drawing = crmd_joint_kind_of(joint_edge->layout.type)->drawing;
    crmd_pen pens[2];
    crmd_vec center = crmd_zero(); // of mass, in the body's joint frame; b's after the loop
    for (int side = 0; side < 2; side++) {
        const crmd_pen arm = {draw, crmd_frame_from(world->origin, crmd_joint_world_frame(world, joint, side)),
                              crmd_joint_arm_color};
        center = crmd_frame_inverse(world->joints.frames[joint].frame[side]).position;
        const bool moves_on_path = !side && crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_FOLLOWS_PATH);
        if (crmd_body_is(world, joint_edge->body[side], CRMD_IS_DYNAMIC) && !moves_on_path)
            crmd_pen_line(&arm, crmd_zero(), center);
        pens[side] = arm;
        pens[side].color = crmd_anchor_color;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            crmd_pen_line(&pens[side], crmd_scale(crmd_unit(axis), -radius / 5),
                          crmd_scale(crmd_unit(axis), radius / 5));
    }
    crmd_draw_joint_tie(world, joint, pens);

    pens[0].color = crmd_limit_color;
    if (drawing & CRMD_DRAW_SLIDE_RANGE) crmd_draw_slide_range(&pens[0], &drives[CRM_SLIDE], 0, radius);
    if (drawing & CRMD_DRAW_AXIS_RANGES) crmd_draw_axis_ranges(world, joint, pens, center, radius);
    if (drawing & CRMD_DRAW_PITCH_CIRCLES) crmd_draw_pitch_circles(world, joint, pens, radius);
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

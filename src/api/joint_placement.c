// Unless the frames are given, the two have the same rotation in the world now, so every angle starts at zero. Gears
// have an axis each, and a path joint's frame on b starts as that of the path.
#include "api/joint_placement.h"

#include "base/memory.h"
#include "dynamics/joints/angular_rows.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/transmissions.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_path.h"
#include "world/joint_records.h"
#include "world/tuning.h"

// A gear's or pinion's centre: the one that is given, or else the anchor of its oldest hinge or wheel.
static crmd_dvec crmd_gear_center(const crmd_world *world, int body, crmd_vec given) {
    crmd_dvec center = crmd_import_point(world, given);
    if (!body || crmd_length_squared(given) > 0) return center;
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const crm_joint_type type = world->joints.setting[edge / 2].type;
        if (type == CRM_HINGE_JOINT || (type == CRM_BALL_JOINT && CRMD_DIMENSIONS == 2) ||
            (type == CRM_WHEEL_JOINT && edge % 2))
            center = crmd_joint_anchor(world, edge / 2, edge % 2);
    }
    return center;
}

static void crmd_frames_in_world(const crmd_world *world, const int body[2], const crmd_joint_def *def,
                                 crmd_dframe frames[2]) {
    const int type = (int)def->type;
    const crmd_vec axis = crmd_direction(def->axis, crmd_unit(0));
    frames[0] = frames[1] = crmd_dframe_make(crmd_import_point(world, def->anchor), crmd_rot_along(axis, def->axle));
    if (crmd_joint_has(type, CRMD_JOINT_SECOND_ANCHOR)) frames[1].position = crmd_import_point(world, def->anchor_b);
    if (crmd_joint_has(type, CRMD_JOINT_FOLLOWS_PATH)) frames[0].rot = crmd_rot_identity();
    if (!crmd_joint_has(type, CRMD_JOINT_HAS_TEETH)) return;
    const bool rack = type == CRM_RACK_JOINT;
    frames[0].position = crmd_gear_center(world, body[0], def->anchor);
    frames[1].position = rack ? frames[0].position : crmd_gear_center(world, body[1], def->anchor_b);
    if (CRMD_DIMENSIONS == 3) frames[rack ? 0 : 1].rot = crmd_rot_along(crmd_direction(def->axle, axis), axis);
}

static void crmd_lay_path(crmd_world *world, int joint, const crmd_joint_def *def) {
    const crmd_joint_path *path = &def->path;
    crmd_joint_detail *detail = crmd_detail_of(world, joint);
    detail->closed = path->closed;
    const crmd_spline spline = crmd_path_of(world, joint);
    const bool has_ups = CRMD_DIMENSIONS == 3 && path->ups;
    for (int i = 0; i < spline.count; i++) {
        crmd_path_knot *knot = &spline.knots[i];
        CRM_CLEAR(*knot);
        knot->value[0] = crmd_sub(path->points[i % path->count], def->use_frames ? crmd_zero() : def->anchor);
        if (has_ups) knot->value[1] = crmd_direction(path->ups[i % path->count], crmd_zero());
    }
    crmd_fit_spline(spline);
    if (CRMD_DIMENSIONS == 3 && !has_ups)
        crmd_carry_up_along_spline(spline, def->use_frames ? crmd_unit(1) : crmd_direction(def->axle, crmd_unit(1)));

    const int *body = world->joints.edge[joint].body;
    crmd_joint_frames *frames = &world->joints.frames[joint];
    const crmd_dframe origin = crmd_dframe_mul(crmd_present_joint_base(world, joint, 0), frames->frame[0]);
    const crmd_vec anchor = crmd_dframe_local(origin, crmd_joint_anchor(world, joint, 1));
    detail->progress = crmd_find_on_spline(spline, anchor);
    const crmd_spline_point start = crmd_follow_spline(spline, anchor, &detail->progress);
    // The first point of a closed path is the start of a lap, and not the end of one.
    const float to_end = crmd_path_length(spline) * (float)(detail->progress.count + 1) - start.distance;
    detail->progress.count = path->closed && to_end < CRMD_SLOP * world->unit ? -1 : 0;
    if (def->use_frames) return;
    frames->frame[1].rot =
        crmd_rot_mul(crmd_rot_inverse(world->bodies.transform[body[1]].rot), crmd_rot_along(start.tangent, start.up));
}

// Of a rod or a rope, as the bodies are now.
static float crmd_present_length(const crmd_world *world, int joint, const crmd_dvec anchor[2]) {
    if (world->joints.setting[joint].type != CRM_PULLEY_JOINT)
        return crmd_length(crmd_offset_from(anchor[0], anchor[1]));
    const int *body = world->joints.edge[joint].body;
    const crmd_transmission_pose pose =
        crmd_transmission_pose_at(world, joint, world->bodies.transform[body[0]], world->bodies.transform[body[1]]);
    crmd_jacobian_row rows[CRMD_PULLEY_ROWS];
    crmd_transmission_rows(world, joint, &pose, 0, &crmd_detail_of(world, joint)->progress, rows);
    return rows[0].position;
}

void crmd_place_joint(crmd_world *world, int joint, const crmd_joint_def *def) {
    const int type = (int)def->type, *body = world->joints.edge[joint].body;
    crmd_joint_frames *frames = &world->joints.frames[joint];
    crmd_dframe in_world[2];
    if (!def->use_frames) crmd_frames_in_world(world, body, def, in_world);
    CRM_CLEAR(*frames);
    frames->swing_target = crmd_unit(0);
    crmd_dvec anchor[2];
    for (int side = 0; side < 2; side++) {
        if (def->use_frames) {
            // The world's own frame is that of its origin.
            const crmd_dvec origin =
                body[side] ? crmd_dvec_of(crmd_neg(world->bodies.local_center[body[side]])) : world->origin;
            const crmd_dframe frame = crmd_dframe_at(origin, crmd_frame_import(side ? def->frame_b : def->frame_a));
            frames->frame[side].rot = frame.rot;
            crmd_set_local_anchor(world, joint, side, frame.position);
            anchor[side] = crmd_joint_anchor(world, joint, side);
        } else {
            frames->frame[side].rot =
                crmd_rot_mul(crmd_rot_inverse(world->bodies.transform[body[side]].rot), in_world[side].rot);
            anchor[side] = in_world[side].position;
            crmd_set_world_anchor(world, joint, side, anchor[side]);
        }
    }
    const float ratio = def->ratio != 0 ? def->ratio : 1;
    if (crmd_joint_has(type, CRMD_JOINT_FOLLOWS_PATH)) crmd_lay_path(world, joint, def);
    if (crmd_joint_has(type, CRMD_JOINT_HAS_TEETH)) crmd_mesh_teeth(world, joint, ratio, 0);
    if (crmd_joint_has(type, CRMD_JOINT_PULLS_TWO_WAYS)) {
        crmd_joint_detail *detail = crmd_detail_of(world, joint);
        detail->ratio = ratio;
        detail->pulley[0] = crmd_import_point(world, def->pulley_a);
        detail->pulley[1] = crmd_import_point(world, def->pulley_b);
    }
    if (crmd_joint_has(type, CRMD_JOINT_SLIDE_IS_LENGTH))
        frames->length = def->length > 0 ? def->length : crmd_present_length(world, joint, anchor);
}

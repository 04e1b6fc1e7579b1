// A wide record has a crm_lanes for each float of its scalar one, so a lane is copied float by float.
#include "dynamics/joints/lane_jacobians.h"

#include "dynamics/joints/angular_rows.h"
#include "dynamics/joints/transmissions.h"
#include "math/frame.h"
#include "world/joint_details.h"
#include "world/joint_path.h"
#include "world/joint_records.h"

#include <string.h>

CRM_INLINE void crmd_take_lane(void *record, const void *wide, size_t floats, int lane) {
    for (size_t i = 0; i < floats; i++)
        memcpy((float *)record + i, (const float *)wide + i * CRM_LANES + lane, sizeof(float));
}

CRM_INLINE void crmd_put_lane(const void *record, void *wide, size_t floats, int lane) {
    for (size_t i = 0; i < floats; i++)
        memcpy((float *)wide + i * CRM_LANES + lane, (const float *)record + i, sizeof(float));
}

#define CRMD_TAKE_LANE(record, wide, lane) crmd_take_lane(&(record), &(wide), CRM_FLOATS(wide), lane)
#define CRMD_PUT_LANE(record, wide, lane) crmd_put_lane(&(record), &(wide), CRM_FLOATS(wide), lane)

void crmd_compute_transmissions_x8(const crmd_world *world, const int joint[CRM_LANES],
                                   const crmd_transform_x8 transform[2], crmd_vec_x8 center_offset, crm_lanes *angle,
                                   crmd_joint_jacobian *out, crmd_vec_x8 *linear_a) {
    const int count = world->joints.edge[joint[0]].layout.rows;
    crmd_jacobian_row rows[CRMD_PULLEY_ROWS];
    crmd_vec arm[2];
    float previous[CRM_LANES];
    crm_lanes_store(previous, *angle);
    for (int lane = 0; lane < CRM_LANES; lane++) {
        if (lane == 0 || joint[lane] != joint[lane - 1]) {
            crmd_transmission_pose pose;
            CRMD_TAKE_LANE(pose.center_offset, center_offset, lane);
            for (int side = 0; side < 2; side++) {
                pose.body[side] = crmd_present_joint_base(world, joint[lane], side);
                CRMD_TAKE_LANE(pose.body[side].rot, transform[side].rot, lane);
                CRMD_TAKE_LANE(pose.displacement[side], transform[side].position, lane);
                arm[side] = crmd_rotate(pose.body[side].rot, world->joints.frames[joint[lane]].frame[side].position);
            }
            crmd_transmission_rows(world, joint[lane], &pose, previous[lane],
                                   &crmd_detail_of(world, joint[lane])->progress, rows);
        }
        for (int i = 0; i < count; i++) {
            CRMD_PUT_LANE(rows[i], out->row[i], lane);
            CRMD_PUT_LANE(rows[i].linear_a, linear_a[i], lane);
        }
        for (int side = 0; side < 2; side++) CRMD_PUT_LANE(arm[side], out->arm[side], lane);
    }
    *angle = out->row[0].position;
}

// Where a path is beside b's anchor, and its wide type.
typedef struct crmd_path_place {
    crmd_frame frame;  // from a's centre of mass
    crmd_spin turning; // see crmd_spline_point
    float distance;
} crmd_path_place;

typedef struct crmd_path_place_x8 {
    crmd_transform_x8 frame;
    crmd_spin_x8 turning;
    crm_lanes distance;
} crmd_path_place_x8;

// `anchor` is b's, from a's centre of mass and in a's axes.
static crmd_path_place crmd_find_path_place(const crmd_world *world, int joint, crmd_vec anchor,
                                            crmd_joint_progress *progress) {
    const crmd_frame origin = world->joints.frames[joint].frame[0];
    const crmd_spline_point point = crmd_follow_path(world, joint, crmd_frame_local(origin, anchor), progress);
    const crmd_path_place place = {
        crmd_frame_mul(origin, crmd_frame_make(point.position, crmd_rot_along(point.tangent, point.up))),
        crmd_spin_rotate(origin.rot, point.turning), point.distance};
    return place;
}

// A general joint from the path's frame, which moves with the slide s. So each turn about an axis n loses the rate
// (n . turning) ds/dt, and a body that must turn with the path is slowed by its inertia as it enters a bend.
static void crmd_path_rows(const crmd_world *world, const int joint[CRM_LANES], bool keeps_progress,
                           const crmd_joint_frames_x8 *frames, const crm_lanes arm_length[2], const crmd_rot_x8 rot[2],
                           crmd_vec_x8 center_offset, crm_lanes *angle, crmd_joint_jacobian *out) {
    const crmd_vec_x8 anchors =
        crmd_vec_x8_rotate(crmd_rot_x8_inverse(rot[0]),
                           crmd_vec_x8_add(center_offset, crmd_vec_x8_rotate(rot[1], frames->frame[1].position)));
    crmd_path_place place;
    crmd_path_place_x8 places;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        if (lane == 0 || joint[lane] != joint[lane - 1]) {
            crmd_joint_detail *detail = crmd_detail_of(world, joint[lane]);
            crmd_joint_progress progress = detail->progress;
            place = crmd_find_path_place(world, joint[lane], crmd_vec_x8_lane(&anchors, lane), &progress);
            if (keeps_progress) {
                detail->progress = progress;
                detail->lost = false;
            }
            crmd_rot body_rot;
            CRMD_TAKE_LANE(body_rot, rot[0], lane);
            place.turning = crmd_spin_rotate(body_rot, place.turning);
        }
        CRMD_PUT_LANE(place, places, lane);
    }
    const crmd_row_layout layout = world->joints.edge[joint[0]].layout;
    crmd_joint_frames_x8 moved = *frames;
    moved.frame[0] = places.frame;
    crmd_compute_jacobian_x8(layout, &moved, arm_length, rot, center_offset, angle, out);
    crmd_jacobian_row_x8 *slide = &out->row[crmd_axis_row(layout, 0)];
    slide->position = crm_lanes_add(slide->position, places.distance);
    for (int axis = CRMD_DIMENSIONS; axis < CRMD_DOFS; axis++) {
        crmd_jacobian_row_x8 *turn = &out->row[crmd_axis_row(layout, axis)];
        const crm_lanes rate = crmd_spin_x8_dot(turn->angular[1], places.turning);
        turn->linear = crmd_vec_x8_sub_scaled(turn->linear, slide->linear, rate);
        for (int side = 0; side < 2; side++)
            turn->angular[side] = crmd_spin_x8_sub_scaled(turn->angular[side], slide->angular[side], rate);
    }
}

void crmd_compute_path_joints_x8(const crmd_world *world, const int joint[CRM_LANES],
                                 const crmd_joint_frames_x8 *frames, const crm_lanes arm_length[2],
                                 const crmd_rot_x8 rot[2], crmd_vec_x8 center_offset, crm_lanes *angle,
                                 crmd_joint_jacobian *out) {
    crmd_path_rows(world, joint, true, frames, arm_length, rot, center_offset, angle, out);
}

void crmd_compute_path_joint(const crmd_world *world, int joint, const crmd_joint_frames_x8 *frames,
                             const crm_lanes arm_length[2], const crmd_rot_x8 rot[2], crmd_vec_x8 center_offset,
                             crm_lanes *angle, crmd_joint_jacobian *out) {
    int same[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) same[lane] = joint;
    crmd_path_rows(world, same, false, frames, arm_length, rot, center_offset, angle, out);
}

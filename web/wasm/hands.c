// What a visitor can ask of the world and do to it. A body is its place in the scene, and 2D ignores every z.
#include "session.h"

#include "../../tools/scene/build.h"
#include "../../tools/view/view.h"
#include "math/frame.h"

#include <string.h>

enum { AIM_POINTS = 256, JOINTS_OF_A_FLIPPER = 4 };

// From one step to the next. Without this friction, a body whirls about the point that it is held by.
static const float spin_kept_in_hand = 0.8f;

static crmd_vec vec(float x, float y, float z) {
    const float parts[3] = {x, y, z};
    crmd_vec vector;
    memcpy(&vector, parts, sizeof vector);
    return vector;
}

static crmd_body body_at(int index) { return (crmd_body){live.scene.bodies[index].id}; }

// The first dynamic body along a ray, or the nearest to the ray's start within `reach`. Gives null, or a section of the
// body and the point. In 2D the ray has no length.
EXPORTED const float *pick(float x, float y, float z, float dx, float dy, float dz, float reach) {
    static float found[2 + CRMD_DIMENSIONS] = {1 + CRMD_DIMENSIONS};
    const crmd_query_filter filter = {.skip_static = true, .skip_kinematic = true};
    const crmd_collider finger = {.geometry = crmd_ball(reach), .position = vec(x, y, z)};
    crmd_hit hit;
    const bool picked = CRMD_DIMENSIONS == 2
                            ? crmd_world_closest_point(live.world, finger.position, reach, &filter, &hit)
                            : crmd_world_cast_ray(live.world, finger.position, vec(dx, dy, dz), &filter, &hit) ||
                                  crmd_world_cast_shape(live.world, &finger, vec(dx, dy, dz), &filter, &hit);
    if (!picked) return NULL;
    found[1] = (float)crmd_view_index(live.world, &live.scene, hit.body);
    memcpy(found + 2, &hit.point, sizeof hit.point);
    return found;
}

EXPORTED void release(void) {
    if (crmd_joint_exists(live.world, live.state.grab)) crmd_joint_destroy(live.world, live.state.grab);
    if (live.state.held_rig.id) crmd_rig_release(live.world, live.state.held_rig, live.state.held_point);
    live.state.grab.id = live.state.held_rig.id = 0;
}

EXPORTED void grab_body(int body, float x, float y, float z) {
    release();
    const crmd_joint_def def = {.type = CRM_GRAB_JOINT, .body_b = body_at(body), .anchor = vec(x, y, z)};
    live.state.grab = crmd_joint_create(live.world, &def);
}

// Points are numbered through all the rigs.
EXPORTED void grab_point(int point) {
    release();
    for (int i = 0; i < live.scene.rig_count && !live.state.held_rig.id; i++) {
        const crmd_rig rig = {live.scene.rig_ids[i]};
        const int count = crmd_rig_points(live.world, rig, NULL, 0);
        live.state.held_point = point;
        if (point < count) live.state.held_rig = rig;
        point -= count;
    }
}

// Call it once a step. A grab is a spring, so a `leash` on its stretch bounds its force and the speed of a throw.
EXPORTED void drag(float x, float y, float z, float leash) {
    if (crmd_joint_exists(live.world, live.state.grab)) {
        const crmd_joint_state grab = crmd_joint_read(live.world, live.state.grab);
        const crmd_vec stretch = crmd_sub(vec(x, y, z), grab.anchor_b);
        const float share = leash / crm_max(crmd_length(stretch), leash);
        crmd_joint_set_target(live.world, live.state.grab, crmd_add(grab.anchor_b, crmd_scale(stretch, share)));
        const crmd_spin spin = crmd_body_angular_velocity(live.world, grab.body_b);
        crmd_body_set_angular_velocity(live.world, grab.body_b, crmd_spin_scale(spin, spin_kept_in_hand));
    }
    if (live.state.held_rig.id) crmd_rig_pin(live.world, live.state.held_rig, live.state.held_point, vec(x, y, z));
}

EXPORTED void steer(float x, float y, float z, float climb, bool jump, bool drop) {
    crmd_scene_steer(&live.scene, &(crmd_controls){.run = vec(x, y, z), .climb = climb, .jump = jump, .drop = drop});
}

// Sets the motor of each hinge that the body has.
EXPORTED void turn(int body, float speed) {
    crmd_joint joints[JOINTS_OF_A_FLIPPER];
    const int count = crmd_body_joints(live.world, body_at(body), joints, JOINTS_OF_A_FLIPPER);
    for (int i = 0; i < count && i < JOINTS_OF_A_FLIPPER; i++) {
        if (crmd_joint_read(live.world, joints[i]).type != CRM_HINGE_JOINT) continue;
        crm_drive drive = crmd_joint_drive(live.world, joints[i], CRM_TURN);
        drive.motor_speed = speed;
        crmd_joint_set_drive(live.world, joints[i], CRM_TURN, &drive);
    }
}

EXPORTED void launch(int body, float x, float y, float z) {
    crmd_body_set_velocity(live.world, body_at(body), vec(x, y, z));
}

EXPORTED void put_away(int body) { crmd_body_set_enabled(live.world, body_at(body), false); }

// Brings a body into play, at rest.
EXPORTED void place(int index, float x, float y, float z) {
    const crmd_body body = body_at(index);
    crmd_body_teleport(live.world, body, (crmd_pose){.position = vec(x, y, z)});
    crmd_body_set_enabled(live.world, body, true);
    crmd_body_set_velocity(live.world, body, crmd_zero());
    crmd_body_set_angular_velocity(live.world, body, (crmd_spin){0});
    if (crmd_body_effects(live.world, body).floor.footing == CRM_FLOOR_ROLLING)
        crmd_body_set_roll(live.world, body, crmd_zero());
}

// Gives a section of the positions that a ball would pass through if it were launched now.
EXPORTED const float *aim(int index, float x, float y, float z) {
    static crmd_aim_point points[AIM_POINTS];
    static float line[1 + AIM_POINTS * CRMD_DIMENSIONS];
    const crmd_body body = body_at(index);
    const crmd_aim shot = {.body = body,
                           .velocity = vec(x, y, z),
                           .angular_velocity = crmd_body_angular_velocity(live.world, body),
                           .roll = crmd_body_roll(live.world, body),
                           .bounces = 4,
                           .seconds = 4};
    const int count = crm_min_int(crmd_world_aim(live.world, &shot, points, AIM_POINTS), AIM_POINTS);
    line[0] = (float)(count * CRMD_DIMENSIONS);
    for (int i = 0; i < count; i++) memcpy(line + 1 + i * CRMD_DIMENSIONS, &points[i].position, sizeof(crmd_vec));
    return line;
}

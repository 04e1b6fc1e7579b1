// The public functions on joints, but for those on their freedoms, which are in joint_drives.c.
#include "api/joint_drives.h"
#include "api/joint_placement.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "dynamics/joints/breaking.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/transmissions.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/joint_checks.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_path.h"
#include "world/joint_records.h"
#include "world/world.h"

#include <string.h>

// Whether a definition can ask for a pose that its bodies do not have.
static bool crmd_may_start_displaced(const crmd_joint_def *def) {
    bool outside_limits = false;
    for (int freedom = 0; freedom < CRMD_ALL_FREEDOMS; freedom++) {
        const crm_drive *drive = crmd_def_drive(def, freedom);
        outside_limits |= drive->limited && (drive->low > 0 || drive->high < 0);
    }
    return outside_limits || def->use_frames || def->path.count ||
           crmd_joint_has((int)def->type, CRMD_JOINT_SLIDE_IS_LENGTH);
}

// Once its frames are set: a drive's default may depend on the length.
static void crmd_set_initial_drives(crmd_world *world, int joint, const crmd_joint_def *def) {
    for (int freedom = 0; freedom < CRMD_ALL_FREEDOMS; freedom++) {
        if (freedom >= CRMD_FREEDOMS && !crmd_has_freedom((int)def->type, freedom)) continue;
        crm_drive drive = *crmd_def_drive(def, freedom);
        const int axis = crmd_freedom_axis(freedom);
        if (axis >= 0 && (def->locks & crmd_axis_lock(axis))) {
            drive.limited = true;
            drive.low = drive.high = 0;
        }
        *crmd_drive_of(world, joint, freedom) = crmd_drive_with_defaults(world, joint, freedom, drive);
    }
}

crmd_joint crmd_joint_create(crmd_world *world, const crmd_joint_def *def) {
    const crmd_joint none = {0};
    if (!world) return none;
    const crm_call call = CRMD_CALL(world);
    crmd_joint_table *joints = &world->joints;
    int body[2];
    if (!crm_check_not_null(call, "def", def) || !crmd_check_joint_def(world, call, def, body)) return none;
    if (joints->slots.used == CRMD_MAX_JOINTS &&
        !crm_fail(call, CRM_OVER_LIMIT, "a world holds at most %d joints", CRMD_MAX_JOINTS))
        return none;
    const bool detailed = crmd_joint_is_detailed((int)def->type);
    const int knots = def->path.count ? def->path.count + def->path.closed : 0;
    if (!(crmd_reserve_joint(world) && crmd_reserve_end_events(world, crmd_body_with_fewer_pairs(world, body)) &&
          (!detailed || crmd_reserve_joint_detail(world, knots))) &&
        !crmd_out_of_memory(world, call))
        return none;

    const int joint = crm_slots_take(&joints->slots);
    crmd_joint_setting *setting = &joints->setting[joint];
    CRM_CLEAR(*setting);
    CRM_CLEAR(joints->edge[joint]);
    CRM_CLEAR(joints->forces[joint]);
    setting->type = def->type;
    setting->user_data = def->user_data;
    if (detailed) crmd_add_joint_detail(world, joint, knots);
    crmd_set_break_thresholds(world, joint, def->break_force, def->break_torque);
    // Body zero stands for the world.
    world->bodies.transform[0] = world->bodies.start_transform[0] = crmd_dframe_identity();
    memcpy(joints->edge[joint].body, body, sizeof body);
    joints->edge[joint].collide = def->collide;
    crmd_attach_joint(world, joint);
    crmd_place_joint(world, joint, def);
    crmd_set_initial_drives(world, joint, def);
    crmd_apply_joint_setting(world, joint);
    joints->edge[joint].displaced = crmd_may_start_displaced(def);
    return crmd_joint_handle(world, joint);
}

crm_status crmd_joint_destroy(crmd_world *world, crmd_joint joint) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    crmd_remove_joint(world, index);
    return CRM_OK;
}

bool crmd_joint_exists(const crmd_world *world, crmd_joint joint) {
    return world && crm_slots_find(&world->joints.slots, world->tag, joint.id);
}

int crmd_body_joints(const crmd_world *world, crmd_body body, crmd_joint *joints, int capacity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_output_array(CRMD_CALL(world), joints, capacity)) return 0;
    // The list has the newest first.
    const int count = world->bodies.record[index].joint_count;
    for (int at = count, edge = world->bodies.record[index].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (--at < capacity) joints[at] = crmd_joint_handle(world, edge / 2);
    return count;
}

crmd_joint_state crmd_joint_read(const crmd_world *world, crmd_joint joint) {
    const int index = CRMD_FIND_JOINT(world, joint);
    crmd_joint_state state;
    CRM_CLEAR(state);
    if (!index) return state;
    state.type = world->joints.setting[index].type;
    state.body_a = crmd_joint_body(world, index, 0);
    state.body_b = crmd_joint_body(world, index, 1);
    state.anchor_a = crmd_export_point(world, crmd_joint_anchor(world, index, 0));
    state.anchor_b = crmd_export_point(world, crmd_joint_anchor(world, index, 1));
    state.force = world->joints.forces[index].reaction.force;
    state.torque = world->joints.forces[index].reaction.torque;
    state.break_force = world->joints.setting[index].break_force;
    state.break_torque = world->joints.setting[index].break_torque;
    state.collide = world->joints.edge[index].collide;
    crmd_pose *const poses[] = {&state.frame_a, &state.frame_b};
    for (int side = 0; side < 2; side++) {
        crmd_frame frame = world->joints.frames[index].frame[side];
        const int body = world->joints.edge[index].body[side];
        const crmd_dvec anchor = crmd_point_at(crmd_local_anchor(world, index, side), world->bodies.local_center[body]);
        frame.position = body ? crmd_dvec_round(anchor) : crmd_export_point(world, anchor);
        *poses[side] = crmd_frame_export(frame);
    }
    state.length = world->joints.frames[index].length;
    if (!world->joints.setting[index].detail) return state;
    const crmd_joint_detail *detail = crmd_detail_of(world, index);
    state.ratio = detail->ratio;
    state.pulley_a = crmd_export_point(world, detail->pulley[0]);
    state.pulley_b = crmd_export_point(world, detail->pulley[1]);
    if (!detail->knot_count) return state;
    state.length = crmd_path_length(crmd_path_of(world, index));
    state.anchor_a = crmd_export_point(world, crmd_joint_world_frame(world, index, 0).position);
    return state;
}

crm_status crmd_joint_set_target(crmd_world *world, crmd_joint joint, crmd_vec point) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const crm_joint_type type = world->joints.setting[index].type;
    if (!crmd_check_point(world, call, "point", point) ||
        (!crmd_joint_has((int)type, CRMD_JOINT_PULLS_TO_TARGET) &&
         !crm_fail(call, CRM_BAD_ARGUMENT, "joint is a %s, not a grab", crmd_joint_name(type))))
        return crmd_failure(world);
    const crmd_dvec old = crmd_local_anchor(world, index, 0);
    crmd_set_world_anchor(world, index, 0, crmd_import_point(world, point));
    if (crmd_length(crmd_offset_from(old, crmd_local_anchor(world, index, 0))) == 0) return CRM_OK;
    crmd_apply_joint_setting(world, index);
    return CRM_OK;
}

crm_status crmd_joint_set_ratio(crmd_world *world, crmd_joint joint, float ratio) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const crm_joint_type type = world->joints.setting[index].type;
    if ((!crmd_joint_has((int)type, CRMD_JOINT_HAS_TEETH) &&
         !crm_fail(call, CRM_BAD_ARGUMENT, "joint is a %s, not gears or a rack", crmd_joint_name(type))) ||
        !crmd_check_ratio(call, type, ratio, world->unit))
        return crmd_failure(world);
    if (ratio == crmd_detail_of(world, index)->ratio) return CRM_OK;
    const bool locked = world->joints.edge[index].layout.locked != 0;
    crmd_mesh_teeth(world, index, ratio, locked ? 0 : world->joints.forces[index].reaction.angle);
    CRM_CLEAR(world->joints.forces[index].row);
    CRM_CLEAR(world->joints.forces[index].spring_mass);
    crmd_wake_joint(world, index);
    return CRM_OK;
}

crm_status crmd_joint_set_breaking(crmd_world *world, crmd_joint joint, float force, float torque) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index || !crm_check_not_negative(CRMD_CALL(world), "force", force) ||
        !crm_check_not_negative(CRMD_CALL(world), "torque", torque))
        return crmd_failure(world);
    crmd_set_break_thresholds(world, index, force, torque);
    const crmd_joint_reaction *reaction = &world->joints.forces[index].reaction;
    if (crmd_joint_overload(world, index, reaction->force, reaction->torque) > 1) crmd_wake_joint(world, index);
    return CRM_OK;
}

void *crmd_joint_user_data(const crmd_world *world, crmd_joint joint) {
    const int index = CRMD_FIND_JOINT(world, joint);
    return index ? world->joints.setting[index].user_data : NULL;
}

crm_status crmd_joint_set_user_data(crmd_world *world, crmd_joint joint, void *user_data) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    world->joints.setting[index].user_data = user_data;
    return CRM_OK;
}

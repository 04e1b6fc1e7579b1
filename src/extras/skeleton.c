// Builds the bodies and joints with the public functions, and destroys them again if any fails.
#include "extras/skeleton.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/slots.h"
#include "geometry/collide.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/tuning.h"

#include <float.h>
#include <string.h>

// The radius of a bone that has none, as a fraction of its length.
#define CRMD_BONE_RADIUS_FRACTION 0.2f

crm_log crmd_mute_log(crmd_world *world) {
    const crm_log log = world->report.log;
    world->report.log.write = NULL;
    return log;
}

void crmd_forward_failure(const crmd_world *world, crm_call call, const char *array, int index) {
    const crm_report inner = world->report;
    const char *cause = strchr(inner.message, ':'); // after the name of the inner function
    CRM_ASSERT(cause);
    if (array)
        crm_fail(call, inner.status, "%s[%d]%s", array, index, cause);
    else
        crm_fail(call, inner.status, "%s", cause + 2);
}

// That the bones form one tree.
static bool crmd_check_parents(crm_call call, const crmd_bone *bones, int count) {
    int root = -1;
    for (int i = 0; i < count; i++) {
        if (bones[i].parent < -1 || bones[i].parent >= count)
            return crm_fail(call, CRM_BAD_ARGUMENT, "bones[%d]: parent is %d, but must be between -1 and %d", i,
                            bones[i].parent, count - 1);
        if (bones[i].parent >= 0) continue;
        if (root >= 0) return crm_fail(call, CRM_BAD_ARGUMENT, "bones[%d] and bones[%d] are both roots", root, i);
        root = i;
    }
    for (int i = 0; i < count; i++) {
        int ancestor = i;
        for (int depth = 0; ancestor >= 0 && depth < count; depth++) ancestor = bones[ancestor].parent;
        if (ancestor >= 0)
            return crm_fail(call, CRM_BAD_ARGUMENT,
                            "bones[%d] is its own ancestor: the skeleton has a cycle, and a root's parent is -1",
                            ancestor);
    }
    return true;
}

// What the functions that make its body and joint would not see, or would call by another name.
static bool crmd_check_bone(const crmd_world *world, crm_call call, const crmd_bone *bone) {
    unsigned type = 0;
    memcpy(&type, &bone->joint, sizeof bone->joint);
    if (type != CRM_HINGE_JOINT && type != CRM_BALL_JOINT && type != CRM_WELD_JOINT)
        return crm_fail(call, CRM_BAD_ARGUMENT, "joint is %d, but must be a hinge, ball joint or weld", (int)type);
    return crmd_check_point(world, call, "head", bone->head) && crmd_check_point(world, call, "tail", bone->tail) &&
           crmd_check_rotation(call, "rotation", bone->rotation) && CRM_CHECK_FINITE(call, "axis", bone->axis) &&
           crm_check_not_negative(call, "extra_inertia", bone->extra_inertia) &&
           (bone->radius == 0 || crmd_check_size(world, call, "radius", bone->radius)) &&
           (bone->radius > 0 || bone->shape.geometry.type != CRM_NO_GEOMETRY ||
            crmd_check_size(world, call, "the length of a bone with no radius", crmd_distance(bone->head, bone->tail)));
}

static bool crmd_check_ragdoll_settings(const crmd_world *world, crm_call call, const crmd_ragdoll_settings *settings) {
    return crmd_check_point(world, call, "settings.position", settings->position) &&
           crmd_check_rotation(call, "settings.rotation", settings->rotation) &&
           crmd_check_velocity(world, call, "settings.velocity", settings->velocity) &&
           crmd_check_spin(call, "settings.angular_velocity", settings->angular_velocity) &&
           crm_check_not_negative(call, "settings.sleep_speed", settings->sleep_speed) &&
           crmd_check_material(call, settings->material);
}

// While a ragdoll is made, the origin is at its position.
static crmd_frame crmd_skeleton_frame(const crmd_ragdoll_def *def) {
    return crmd_frame_make(crmd_zero(), crmd_rot_import(def->settings.rotation));
}

static bool crmd_add_bone(crmd_world *world, crm_call call, const crmd_ragdoll_def *def, int index,
                          crmd_ragdoll *ragdoll) {
    const crmd_bone *bone = &def->bones[index];
    if (!crmd_check_bone(world, call, bone)) return false;
    const crmd_frame rest = crmd_frame_make(bone->head, crmd_rot_import(bone->rotation));
    const crmd_pose pose = crmd_frame_export(crmd_frame_mul(crmd_skeleton_frame(def), rest));
    const crmd_vec tail = crmd_frame_local(rest, bone->tail);
    crmd_body_def body;
    CRM_CLEAR(body);
    body.position = pose.position;
    body.rotation = pose.rotation;
    body.mass = bone->mass;
    body.user_data = def->settings.user_data;
    body.sleep_speed = def->settings.sleep_speed;
    body.shape = bone->shape;
    body.shape.filter = def->settings.filter;
    if (!body.shape.material) body.shape.material = def->settings.material;
    if (body.shape.geometry.type == CRM_NO_GEOMETRY)
        body.shape.geometry = crmd_capsule(
            crmd_zero(), tail, bone->radius > 0 ? bone->radius : CRMD_BONE_RADIUS_FRACTION * crmd_length(tail));
    ragdoll->tails[index] = tail;
    ragdoll->bodies[index] = crmd_body_create(world, &body);
    if (!ragdoll->bodies[index].id) return false;
    crmd_mass mass = crmd_body_mass(world, ragdoll->bodies[index]);
    mass.inertia = crmd_inertia_add(mass.inertia, crmd_inertia_uniform(bone->extra_inertia));
    return bone->extra_inertia == 0 || crmd_body_set_mass(world, ragdoll->bodies[index], &mass) == CRM_OK;
}

// The rotation vector of the shortest arc from one direction to another. Between opposites it is any half turn.
static crmd_spin crmd_shortest_rotation(crmd_vec from, crmd_vec to) {
    const crmd_spin normal = crmd_cross(from, to);
    const float sine = crmd_spin_length(normal), cosine = crmd_dot(from, to);
    if (sine > FLT_EPSILON) return crmd_spin_scale(normal, crm_atan2(sine, cosine) / sine);
    crmd_vec across[CRMD_DIMENSIONS - 1];
    crmd_tangents(from, across);
    return crmd_spin_scale(crmd_cross(from, across[0]), cosine < 0 ? CRM_PI : 0);
}

// A cone is centred on the pose in which its joint is made, so the bone is held there meanwhile.
static bool crmd_join_bone(crmd_world *world, const crmd_ragdoll_def *def, int index, crmd_ragdoll *ragdoll) {
    const crmd_bone *bone = &def->bones[index];
    if (bone->parent < 0) return true;
    const crmd_rot rot = crmd_skeleton_frame(def).rot;
    const crmd_body body = ragdoll->bodies[index];
    const crmd_pose rest = crmd_body_pose(world, body);
    crmd_joint_def joint;
    CRM_CLEAR(joint);
    joint.type = bone->joint;
    joint.body_a = ragdoll->bodies[bone->parent];
    joint.body_b = body;
    joint.anchor = rest.position;
    joint.axis = crmd_rotate(rot, bone->axis);
    joint.turn = bone->turn;
    joint.break_force = bone->break_force;
    joint.break_torque = bone->break_torque;
    const bool has_cone = CRMD_DIMENSIONS == 3 && bone->joint == CRM_BALL_JOINT;
    if (has_cone) {
        const crmd_vec along = crmd_direction(crmd_rotate(rot, crmd_sub(bone->tail, bone->head)),
                                              crmd_direction(joint.axis, crmd_rotate(rot, crmd_unit(1))));
        joint.axis = crmd_direction(joint.axis, along);
        joint.swing = bone->swing;
        const crmd_rot centered =
            crmd_rot_turn(crmd_rot_import(rest.rotation), crmd_shortest_rotation(along, joint.axis));
        crmd_body_teleport(world, body, crmd_frame_export(crmd_frame_make(rest.position, centered)));
    }
    ragdoll->joints[index] = crmd_joint_create(world, &joint);
    if (!ragdoll->joints[index].id) return false;
    if (!has_cone) return true;
    crmd_body_teleport(world, body, rest);
    const crmd_rot parent = crmd_rot_import(crmd_body_rotation(world, joint.body_a));
    const crmd_rot at_rest = crmd_rot_mul(crmd_rot_inverse(parent), crmd_rot_import(rest.rotation));
    if (bone->turn.target == 0) crmd_joint_set_target_rotation(world, ragdoll->joints[index], crmd_rot_export(at_rest));
    return true;
}

static int crmd_bone_shape(const crmd_world *world, crmd_body body) {
    return world->bodies.record[crm_slots_find(&world->bodies.slots, world->tag, body.id)].first_shape;
}

static bool crmd_shapes_overlap(const crmd_world *world, const crmd_shape_record *a, const crmd_shape_record *b) {
    const crmd_convex first = crmd_shape_convex(world, a), second = crmd_shape_convex(world, b);
    const crmd_frame between = crmd_dframe_between(crmd_shape_frame(world, a), crmd_shape_frame(world, b));
    crmd_axis_cache cache = {0};
    crmd_manifold manifold;
    crmd_collide(&first, &second, between, 0, CRMD_SLOP * world->unit, &cache, &manifold);
    return manifold.separation < 0;
}

static bool crmd_bones_overlap(const crmd_world *world, crmd_body one, crmd_body other) {
    const crmd_shape_record *shapes = world->shapes.record;
    for (int a = crmd_bone_shape(world, one); a; a = shapes[a].next)
        for (int b = crmd_bone_shape(world, other); b; b = shapes[b].next)
            if (crmd_shapes_overlap(world, &shapes[a], &shapes[b])) return true;
    return false;
}

// Bones that overlap at rest would fight their joints for ever, so they share a negative filter group. Its number
// is INT32_MIN plus the first body's index, which no other ragdoll has and a game is unlikely to choose.
static bool crmd_group_bones(crmd_world *world, const crmd_ragdoll_def *def, const crmd_ragdoll *ragdoll) {
    crm_filter filter = def->settings.filter;
    if (filter.group < 0) return true;
    filter.group = INT32_MIN + crm_slots_find(&world->bodies.slots, world->tag, ragdoll->bodies[0].id);
    for (int i = 0; i < def->bone_count; i++) {
        bool grouped = def->settings.no_self_collision;
        for (int k = 0; !grouped && k < def->bone_count; k++)
            grouped = k != i && def->bones[i].parent != k && def->bones[k].parent != i &&
                      crmd_bones_overlap(world, ragdoll->bodies[i], ragdoll->bodies[k]);
        for (int shape = crmd_bone_shape(world, ragdoll->bodies[i]); grouped && shape;
             shape = world->shapes.record[shape].next)
            if (crmd_shape_set_filter(world, crmd_shape_handle(world, shape), filter) != CRM_OK) return false;
    }
    return true;
}

// Moves the bones as one rigid body, which turns about their common centre of mass.
static bool crmd_set_ragdoll_velocity(crmd_world *world, const crmd_ragdoll_settings *settings,
                                      const crmd_ragdoll *ragdoll) {
    crmd_vec center = crmd_zero();
    float mass = 0;
    for (int i = 0; i < ragdoll->bone_count; i++) {
        const float bone_mass = crmd_body_mass(world, ragdoll->bodies[i]).mass;
        mass += bone_mass;
        center = crmd_lerp(center, crmd_body_center(world, ragdoll->bodies[i]), bone_mass / mass);
    }
    for (int i = 0; i < ragdoll->bone_count; i++) {
        const crmd_vec arm = crmd_sub(crmd_body_center(world, ragdoll->bodies[i]), center);
        const crmd_vec velocity = crmd_add(settings->velocity, crmd_spin_cross(settings->angular_velocity, arm));
        if (crmd_body_set_velocity(world, ragdoll->bodies[i], velocity) != CRM_OK) return false;
        crmd_body_set_angular_velocity(world, ragdoll->bodies[i], settings->angular_velocity);
    }
    return true;
}

// Makes the bodies and then the joints. Returns the index of the bone that failed, or bone_count if none did.
static int crmd_assemble_bones(crmd_world *world, crm_call call, const crmd_ragdoll_def *def, crmd_ragdoll *ragdoll) {
    for (int i = 0; i < def->bone_count; i++)
        if (!crmd_add_bone(world, call, def, i, ragdoll)) return i;
    for (int i = 0; i < def->bone_count; i++)
        if (!crmd_join_bone(world, def, i, ragdoll)) return i;
    return def->bone_count;
}

crmd_ragdoll crmd_add_ragdoll(crmd_world *world, crm_call call, const crmd_ragdoll_def *def) {
    crmd_ragdoll ragdoll;
    CRM_CLEAR(ragdoll);
    if (!crmd_check_count(call, "bone_count", def->bone_count, 1, CRM_MAX_BONES) ||
        !crm_check_not_null(call, "bones", def->bones) || !crmd_check_parents(call, def->bones, def->bone_count) ||
        !crmd_check_ragdoll_settings(world, call, &def->settings))
        return ragdoll;
    ragdoll.bone_count = def->bone_count;
    const crm_log log = crmd_mute_log(world);
    const crmd_dvec origin = world->origin;
    world->origin = crmd_import_point(world, def->settings.position);
    const int assembled = crmd_assemble_bones(world, call, def, &ragdoll);
    const bool made = assembled == def->bone_count && crmd_group_bones(world, def, &ragdoll) &&
                      crmd_set_ragdoll_velocity(world, &def->settings, &ragdoll);
    // A body with no pairs needs no memory to be destroyed. Last first, so that slots are reused in order.
    for (int i = def->bone_count - 1; !made && i >= 0; i--)
        if (ragdoll.bodies[i].id) crmd_body_destroy(world, ragdoll.bodies[i]);
    world->origin = origin;
    world->report.log = log;
    if (made) return ragdoll;
    crmd_forward_failure(world, call, assembled < def->bone_count ? "bones" : NULL, assembled);
    CRM_CLEAR(ragdoll);
    return ragdoll;
}

crmd_ragdoll crmd_ragdoll_create(crmd_world *world, const crmd_ragdoll_def *def) {
    if (world && crm_check_not_null(CRMD_CALL(world), "def", def))
        return crmd_add_ragdoll(world, CRMD_CALL(world), def);
    crmd_ragdoll none;
    CRM_CLEAR(none);
    return none;
}

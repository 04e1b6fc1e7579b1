// Reads the ragdolls, whose bones join the scene's bodies under names such as "doll.left_hand".
#include "parts.h"

#include <stdio.h>
#include <stdlib.h>

// A humanoid takes three bytes of a file, so the limit on its size does not bound the memory that they need.
enum { SCENE_MAX_BONES = 1 << 20 };

static const char *const humanoid_names[CRM_HUMANOID_BONES] = {
    "pelvis",     "belly",       "chest",      "head",      "left_upper_arm",  "left_forearm",
    "left_hand",  "left_thigh",  "left_shin",  "left_foot", "right_upper_arm", "right_forearm",
    "right_hand", "right_thigh", "right_shin", "right_foot"};

typedef struct bone_names {
    const char *at[CRM_MAX_BONES];
    int count;
} bone_names;

// Its index; -1 for no name.
static int find_bone(scene_node node, const char *name, const bone_names *names) {
    for (int i = 0; name && i < names->count; i++)
        if (strcmp(name, names->at[i]) == 0) return i;
    if (name) scene_refuse(node, "no bone is named \"%.60s\"", name);
    return -1;
}

static int read_bone_name(scene_node node, const bone_names *names) {
    return find_bone(node, scene_string(node, NULL), names);
}

static crmd_ragdoll_settings read_settings(scene_object *doll, crm_material *material) {
    crmd_ragdoll_settings settings = {.material = material};
    settings.position = crmd_scene_place(scene_get(doll, "position"));
    settings.rotation = crmd_scene_rotation(doll);
    settings.velocity = crmd_scene_vec(scene_get(doll, "velocity"));
    settings.angular_velocity = crmd_scene_spin(scene_get(doll, "angular_velocity"));
    material->friction = scene_float(scene_get(doll, "friction"), crm_default_material.friction, SCENE_NOT_NEGATIVE);
    material->restitution = scene_float(scene_get(doll, "restitution"), 0, SCENE_FRACTION);
    settings.filter = crmd_scene_filter(doll);
    settings.no_self_collision = !scene_bool(scene_get(doll, "self_collision"), true);
    settings.sleep_speed = scene_float(scene_get(doll, "sleep_speed"), 0, SCENE_POSITIVE);
    return settings;
}

static crmd_ragdoll add_humanoid(crmd_world *world, scene_object *doll, crmd_ragdoll_settings settings,
                                 bone_names *names) {
    crmd_humanoid_def def = {.settings = settings};
    def.height = scene_float(scene_get(doll, "height"), 0, SCENE_POSITIVE);
    def.mass = scene_float(scene_get(doll, "mass"), 0, SCENE_POSITIVE);
    if (CRMD_DIMENSIONS == 2) def.profile = scene_bool(scene_get(doll, "profile"), false);
    memcpy((void *)names->at, (const void *)humanoid_names, sizeof humanoid_names);
    names->count = CRM_HUMANOID_BONES;
    return scene_finish(doll) ? crmd_humanoid_create(world, &def) : (crmd_ragdoll){0};
}

static crmd_bone read_bone(scene_node node, const bone_names *names) {
    scene_object object = scene_as_object(node);
    scene_get(&object, "name");
    crmd_bone bone = {.parent = read_bone_name(scene_get(&object, "parent"), names)};
    bone.head = crmd_scene_vec(scene_need(&object, "head"));
    bone.tail = crmd_scene_vec(scene_need(&object, "tail"));
    bone.rotation = crmd_scene_rotation(&object);
    bone.radius = scene_float(scene_get(&object, "radius"), 0, SCENE_POSITIVE);
    bone.mass = scene_float(scene_get(&object, "mass"), 0, SCENE_POSITIVE);
    bone.extra_inertia = scene_float(scene_get(&object, "extra_inertia"), 0, SCENE_NOT_NEGATIVE);
    static const char *const joints[] = {"ball", "hinge", "weld", NULL};
    static const crm_joint_type types[] = {CRM_BALL_JOINT, CRM_HINGE_JOINT, CRM_WELD_JOINT};
    crmd_joint_def joint = {.type = types[scene_choice(scene_get(&object, "joint"), 0, joints)]};
    crmd_scene_joint_settings(&object, &joint);
    bone.joint = joint.type;
    bone.axis = joint.axis;
    bone.turn = joint.turn;
    bone.swing = joint.swing;
    bone.break_force = joint.break_force;
    bone.break_torque = joint.break_torque;
    scene_finish(&object);
    return bone;
}

static crmd_ragdoll add_skeleton(crmd_world *world, scene_object *doll, scene_node list, crmd_ragdoll_settings settings,
                                 bone_names *names) {
    const int count = scene_count(list);
    if (count < 1 || count > CRM_MAX_BONES) scene_refuse(list, "must have 1 to %d bones, not %d", CRM_MAX_BONES, count);
    if (!scene_finish(doll)) return (crmd_ragdoll){0};
    for (int i = 0; i < count; i++) {
        scene_object bone = scene_as_object(scene_item(&list, i));
        names->at[names->count++] = scene_string(scene_need(&bone, "name"), "");
    }
    if (list.scene->error[0]) return (crmd_ragdoll){0};
    crmd_bone bones[CRM_MAX_BONES];
    for (int i = 0; i < count; i++) bones[i] = read_bone(scene_item(&list, i), names);
    return list.scene->error[0] ? (crmd_ragdoll){0}
                                : crmd_ragdoll_create(world, &(crmd_ragdoll_def){bones, count, settings});
}

static bool list_bone(crmd_world *world, scene_node node, const char *doll, const char *bone, crmd_body body) {
    scene_file *scene = node.scene;
    const size_t size = strlen(doll) + strlen(bone) + 2;
    char *name = malloc(size);
    if (!name) return scene_refuse(node, "out of memory");
    snprintf(name, size, "%s.%s", doll, bone);
    scene_body *entry = &scene->bodies[scene->body_count];
    if (scene_names_find(&scene->index_by_name, name) >= 0)
        scene_refuse(node, "\"%.60s\" is already the name of a body", name);
    else if (!(entry->name = scene_names_add(&scene->index_by_name, name, scene->body_count++)))
        scene_refuse(node, "out of memory");
    entry->id = body.id;
    crmd_body_set_user_data(world, body, entry);
    free(name);
    return !scene->error[0];
}

// One strength for every bone, or an object that gives some bones theirs.
static bool hold_pose(crmd_world *world, scene_node node, const crmd_ragdoll *ragdoll, const bone_names *names) {
    if (!node.json) return true;
    float strengths[CRM_MAX_BONES] = {0};
    for (int i = 0; value_type_of(node.json) != VALUE_OBJECT && i < names->count; i++)
        strengths[i] = scene_float(node, 0, SCENE_NOT_NEGATIVE);
    for (size_t i = 0; i < value_key_count(node.json); i++) {
        const scene_node entry = scene_entry(&node, i);
        const int bone = find_bone(entry, entry.key, names);
        if (bone >= 0) strengths[bone] = scene_float(entry, 0, SCENE_NOT_NEGATIVE);
    }
    crmd_pose poses[CRM_MAX_BONES];
    const int count = crmd_ragdoll_poses(world, ragdoll, poses, CRM_MAX_BONES);
    if (crmd_ragdoll_drive(world, ragdoll, poses, strengths, count) != CRM_OK) crmd_scene_engine_refused(node);
    return !node.scene->error[0];
}

static bool pull(crmd_world *world, scene_node node, const crmd_ragdoll *ragdoll, const bone_names *names) {
    scene_object object = scene_as_object(node);
    const int bone = read_bone_name(scene_need(&object, "bone"), names);
    const crmd_vec target = crmd_scene_point(scene_need(&object, "target"));
    const float force = scene_float(scene_get(&object, "force"), 0, SCENE_POSITIVE);
    return scene_finish(&object) &&
           (crmd_ragdoll_pull(world, ragdoll, bone, target, force).id || crmd_scene_engine_refused(node));
}

static bool add_ragdoll(crmd_world *world, scene_node node) {
    scene_object object = scene_as_object(node);
    char place[32];
    snprintf(place, sizeof place, "ragdolls[%d]", node.index);
    const char *name = scene_string(scene_get(&object, "name"), place);
    const scene_node bones = scene_get(&object, "bones"), strength = scene_get(&object, "strength"),
                     pulls = scene_get(&object, "pulls");
    crm_material material = {0};
    const crmd_ragdoll_settings settings = read_settings(&object, &material);
    bone_names names = {0};
    const crmd_ragdoll ragdoll = bones.json ? add_skeleton(world, &object, bones, settings, &names)
                                            : add_humanoid(world, &object, settings, &names);
    if (!ragdoll.bone_count) return crmd_scene_engine_refused(node);
    for (int i = 0; i < names.count; i++)
        if (!list_bone(world, node, name, names.at[i], ragdoll.bodies[i])) return false;
    for (int i = 0, count = scene_count(pulls); i < count; i++)
        if (!pull(world, scene_item(&pulls, i), &ragdoll, &names)) return false;
    return hold_pose(world, strength, &ragdoll, &names) && !node.scene->error[0];
}

size_t crmd_scene_count_bones(scene_node ragdolls) {
    size_t total = 0;
    for (int i = 0, count = scene_count(ragdolls); i < count; i++) {
        const scene_value *bones = value_member(scene_item(&ragdolls, i).json, "bones");
        total += bones ? value_length(bones) : CRM_HUMANOID_BONES;
    }
    if (total <= SCENE_MAX_BONES) return total;
    scene_refuse(ragdolls, "have %zu bones in all, which is over the limit of %d", total, SCENE_MAX_BONES);
    return 0;
}

bool crmd_scene_add_ragdolls(crmd_world *world, scene_node ragdolls) {
    for (int i = 0, count = scene_count(ragdolls); i < count; i++)
        if (!add_ragdoll(world, scene_item(&ragdolls, i))) return false;
    return !ragdolls.scene->error[0];
}

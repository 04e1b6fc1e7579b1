// Ragdolls, and their edits.
#include "catalog.h"

static crmd_ragdoll_settings random_settings(scene *s, const crm_material *material) {
    crmd_ragdoll_settings settings = {.material = material, .no_self_collision = chance(&s->rng, 0.2)};
    if (chance(&s->rng, 0.7)) settings.velocity = to_vec(random_velocity(s, s->center));
    if (chance(&s->rng, 0.5)) settings.angular_velocity = to_spin(random_spin(&s->rng, s->scenario->speed / s->size));
    settings.rotation = random_rotation(&s->rng);
    return settings;
}

static void add_ragdoll(scene *s, crmd_ragdoll ragdoll, double bone_radius) {
    s->ragdolls[s->ragdoll_count++] = (scene_ragdoll){ragdoll, new_key(s)};
    for (int i = 0; i < ragdoll.bone_count; i++) {
        add_body(s, ragdoll.bodies[i], bone_radius);
        if (ragdoll.joints[i].id) add_joint(s, ragdoll.joints[i]);
    }
}

void humanoid(scene *s) {
    const crm_material material = random_material(s);
    crmd_humanoid_def def = {.height = (float)(s->size * uniform(&s->rng, 0.5, 0.75)), .mass = (float)typical_mass(s)};
    def.profile = chance(&s->rng, 0.5) && !IS_3D;
    def.settings = random_settings(s, &material);
    const crmd_pose turned = {to_vec(s->center), def.settings.rotation};
    def.settings.position = to_vec(to_world(turned, xy(0, -def.height / 2)));
    add_ragdoll(s, CREATE(s, ragdoll, crmd_humanoid_create, &def), 0.17 * def.height);
}

// A tail of bones along x.
void skeleton(scene *s) {
    enum { MOST_BONES = 8 };
    static const crm_joint_type types[] = {CRM_HINGE_JOINT, CRM_BALL_JOINT, CRM_BALL_JOINT, CRM_WELD_JOINT};
    const int count = s->entry->parts + 1;
    const double pitch = 0.7 * s->size / count;
    crmd_bone bones[MOST_BONES];
    for (int i = 0; i < count; i++) {
        crmd_bone *bone = &bones[i];
        *bone = (crmd_bone){.parent = i - 1, .joint = types[below(&s->rng, 4)]};
        bone->head = to_vec(xy((i - count / 2.0) * pitch, 0)),
        bone->tail = to_vec(xy((i + 1 - count / 2.0) * pitch, 0));
        bone->mass = (float)random_mass(s);
        if (bone->joint == CRM_HINGE_JOINT) bone->axis = to_vec(xyz(0, 0, 1));
        const double mass = bone->mass > 0 ? bone->mass : 100 * pow(pitch, CRMD_DIMENSIONS);
        if (has_freedom(bone->joint, CRM_TURN)) bone->turn = random_drive(s, bone->joint, CRM_TURN, 0, mass, pitch);
        if (has_freedom(bone->joint, CRM_SWING)) bone->swing = random_drive(s, bone->joint, CRM_SWING, 0, mass, pitch);
        if (permit_sometimes(s, 0.1, BREAKING)) bone->break_force = (float)(10 * random_force(s, mass));
    }
    crmd_ragdoll_def def = {bones, count, random_settings(s, NULL)};
    def.settings.position = to_vec(s->center);
    add_ragdoll(s, CREATE(s, ragdoll, crmd_ragdoll_create, &def), 0.7 * pitch);
}

// Edits.

// Its poses, all moved by `offset`. A destroyed bone gets the origin.
static pose_list moved_poses(const scene *s, const crmd_ragdoll *ragdoll, vec3 offset, crmd_pose *poses) {
    for (int i = 0; i < ragdoll->bone_count; i++) poses[i] = (crmd_pose){.rotation = to_rotation(xy(0, 0))};
    crmd_ragdoll_poses(s->world, ragdoll, poses, ragdoll->bone_count);
    for (int i = 0; i < ragdoll->bone_count; i++) poses[i].position = to_vec(add(from_vec(poses[i].position), offset));
    return (pose_list){poses, ragdoll->bone_count};
}

void drive_ragdoll(scene *s) {
    const crmd_ragdoll *ragdoll = choose_ragdoll(s);
    if (!ragdoll) return;
    crmd_pose poses[CRM_HUMANOID_BONES];
    float strengths[CRM_HUMANOID_BONES];
    const pose_list pose = moved_poses(s, ragdoll, xy(0, 0), poses);
    const double strength = 0.01 * s->size * random_force(s, typical_mass(s));
    for (int i = 0; i < pose.count; i++) {
        if (chance(&s->rng, 0.5)) poses[i].rotation = to_rotation(random_spin(&s->rng, 1));
        strengths[i] = chance(&s->rng, 0.1) ? 0 : (float)strength;
    }
    const float_list strength_list = {strengths, pose.count};
    CALL(s, crmd_ragdoll_drive, ragdoll, pose, strength_list, pose.count);
}

void pose_ragdoll(scene *s) {
    const crmd_ragdoll *ragdoll = choose_ragdoll(s);
    if (!ragdoll) return;
    crmd_pose earlier_poses[CRM_HUMANOID_BONES], poses[CRM_HUMANOID_BONES];
    const pose_list earlier = moved_poses(s, ragdoll, xy(0, 0), earlier_poses);
    const pose_list pose = moved_poses(s, ragdoll, random_vector(&s->rng, 0.3 * s->size), poses);
    if (chance(&s->rng, 0.5))
        CALL(s, crmd_ragdoll_set_poses, ragdoll, pose, pose.count);
    else
        CALL(s, crmd_ragdoll_take_over, ragdoll, earlier, pose, pose.count, 0.1);
}

void pull_ragdoll(scene *s) {
    const crmd_ragdoll *ragdoll = choose_ragdoll(s);
    if (!ragdoll) return;
    const int bone = below(&s->rng, ragdoll->bone_count);
    if (!crmd_body_exists(s->world, ragdoll->bodies[bone])) return;
    const crmd_vec point = to_vec(random_point(s));
    const double force = chance(&s->rng, 0.3) ? 0 : random_force(s, typical_mass(s));
    add_joint(s, CREATE(s, joint, crmd_ragdoll_pull, ragdoll, bone, point, force));
}

void destroy_ragdoll(scene *s) {
    const crmd_ragdoll *ragdoll = choose_ragdoll(s);
    if (ragdoll && crmd_body_exists(s->world, ragdoll->bodies[0])) CALL(s, crmd_ragdoll_destroy, ragdoll);
}

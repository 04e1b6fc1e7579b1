// Lays out a person as a table of bones.
//
// Segment masses are those of men in Plagenhoef, Evans and Abdelnour, "Anatomical Data for Analyzing Human Motion"
// (1983). Limb lengths follow Drillis and Contini, "Body Segment Parameters" (1966). Girths and ranges are chosen by
// eye.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "extras/skeleton.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/tuning.h"
#include "world/world.h"

// Metres and kilograms of a humanoid whose definition leaves them zero.
#define CRMD_HUMANOID_HEIGHT 1.75f
#define CRMD_HUMANOID_MASS 70.0f

// A joint's friction, as a fraction of the torque that would hold all beyond it level on Earth. It ends the swinging of
// a limb within seconds, and is too little to hold one up.
#define CRMD_JOINT_FRICTION 0.05f

// In heights: the radius of gyration, for the whole body's mass, of the inertia that every bone gains. That is about a
// forearm's own, and 1% of the body's in all. A hand with less is bent past its limit by whatever lies on it.
#define CRMD_EXTRA_GYRATION_RADIUS 0.007f

// In heights: outwards from the middle of the body, up, and forwards.
typedef struct crmd_person_offset {
    float out, up, forward;
} crmd_person_offset;

// A part of the trunk, or of the limbs on one side.
typedef struct crmd_segment_plan {
    int parent;
    float mass_percent; // of the whole body's
    crmd_person_offset head, tail;
    float radius;
    float side_low, side_high;    // radians counter-clockwise, seen from the right; 3D hinges have these too
    float front_low, front_high;  // radians that take a hanging limb outwards
    crmd_person_offset cone_axis; // in 3D
    float cone, twist;            // radians: the cone's half angle, and the twist either way. A 3D hinge has neither
} crmd_segment_plan;

enum { CRMD_SIDE_BONES = CRM_BONE_RIGHT_UPPER_ARM - CRM_BONE_LEFT_UPPER_ARM };

// clang-format off
static const crmd_segment_plan crmd_segment_plans[CRM_BONE_RIGHT_UPPER_ARM] = {
    {-1, 13.66f, {0, 0.545f, 0}, {0, 0.6f, 0}, 0.062f,
     0, 0, 0, 0, {0, 0, 0}, 0, 0},
    {CRM_BONE_PELVIS, 13.06f, {0, 0.6f, 0}, {0, 0.7f, 0}, 0.056f,
     -0.6f, 0.3f, -0.35f, 0.35f, {0, 1, 0.15f}, 0.45f, 0.3f},
    {CRM_BONE_BELLY, 20.1f, {0, 0.7f, 0}, {0, 0.83f, 0}, 0.068f,
     -0.45f, 0.25f, -0.3f, 0.3f, {0, 1, 0.1f}, 0.35f, 0.35f},
    {CRM_BONE_CHEST, 8.28f, {0, 0.84f, 0}, {0, 1, 0}, 0.053f,
     -0.8f, 0.8f, -0.7f, 0.7f, {0, 1, 0}, 0.8f, 1.1f},
    {CRM_BONE_CHEST, 3.25f, {0.125f, 0.805f, 0}, {0.162f, 0.623f, 0}, 0.027f,
     -1, 2.9f, -0.6f, 2.6f, {0.75f, -0.2f, 0.55f}, 1.8f, 1.2f},
    {CRM_BONE_LEFT_UPPER_ARM, 1.87f, {0.162f, 0.623f, 0}, {0.191f, 0.48f, 0}, 0.022f,
     0, 2.5f, -0.6f, 2.3f, {0, 0, 0}, 0, 0},
    {CRM_BONE_LEFT_FOREARM, 0.65f, {0.191f, 0.48f, 0}, {0.208f, 0.394f, 0}, 0.02f,
     -1, 1, -0.6f, 0.6f, {0, 0, 0}, 0.9f, 1.2f},
    {CRM_BONE_PELVIS, 10.5f, {0.052f, 0.53f, 0}, {0.052f, 0.285f, 0}, 0.042f,
     -0.35f, 2.1f, -0.4f, 1.1f, {0.25f, -0.7f, 0.67f}, 1.1f, 0.6f},
    {CRM_BONE_LEFT_THIGH, 4.75f, {0.052f, 0.285f, 0}, {0.052f, 0.039f, 0}, 0.03f,
     -2.4f, 0, -2, 0.1f, {0, 0, 0}, 0, 0},
    {CRM_BONE_LEFT_SHIN, 1.43f, {0.052f, 0.039f, 0}, {0.052f, 0.0195f, 0.114f}, 0.0195f,
     -0.8f, 0.35f, -0.5f, 0.5f, {0, 0, 0}, 0, 0}};
// clang-format on

// In heights: half the distance between the centres of a capsule, across the trunk and along the head; and a foot's
// length and width.
#define CRMD_TRUNK_HALF_SEGMENT 0.032f
#define CRMD_SKULL_HALF_SEGMENT 0.016f
#define CRMD_FOOT_LENGTH 0.152f
#define CRMD_FOOT_WIDTH 0.055f

// The directions of one side of a person in the skeleton's frame, each a height long. One that the view hides is zero.
typedef struct crmd_person_axes {
    crmd_vec out, up, forward;
    float side;   // -1 on the left
    bool frontal; // 2D, and not in profile
} crmd_person_axes;

static crmd_vec crmd_person_point(const crmd_person_axes *person, crmd_person_offset point) {
    return crmd_add_scaled(crmd_add_scaled(crmd_scale(person->out, point.out), person->up, point.up), person->forward,
                           point.forward);
}

// Limbs keep the plain capsule.
static void crmd_set_segment_shape(const crmd_person_axes *person, int segment, crmd_bone *bone) {
    const crmd_vec length = crmd_sub(bone->tail, bone->head);
    crmd_shape_def *shape = &bone->shape;
    if (segment == CRM_BONE_LEFT_FOOT) {
        const crmd_vec sole = crmd_scale(crmd_abs(person->forward), CRMD_FOOT_LENGTH),
                       width = crmd_scale(crmd_abs(person->out), person->frontal ? 0 : CRMD_FOOT_WIDTH);
        shape->geometry.type = CRM_BOX;
        shape->geometry.size = crmd_add_scaled(crmd_add(sole, width), crmd_unit(1), 2 * bone->radius);
        shape->position = crmd_add_scaled(length, person->forward, -0.5f * CRMD_FOOT_LENGTH);
    } else if (segment == CRM_BONE_HEAD) {
        const crmd_vec crown = crmd_add_scaled(length, crmd_unit(1), -bone->radius);
        shape->geometry =
            crmd_capsule(crmd_add_scaled(crown, person->up, -2 * CRMD_SKULL_HALF_SEGMENT), crown, bone->radius);
    } else if (segment < CRM_BONE_HEAD) {
        const crmd_vec spread = crmd_scale(person->out, CRMD_TRUNK_HALF_SEGMENT);
        shape->geometry = crmd_capsule(crmd_neg(spread), spread, bone->radius);
        shape->position = crmd_scale(length, segment == CRM_BONE_PELVIS ? 0 : 0.5f);
    }
}

static void crmd_set_segment_limits(const crmd_person_axes *person, const crmd_segment_plan *plan, crmd_bone *bone) {
    bone->turn.limited = true;
    bone->turn.low = plan->side_low;
    bone->turn.high = plan->side_high;
    if (person->frontal) {
        bone->turn.low = person->side > 0 ? plan->front_low : -plan->front_high;
        bone->turn.high = person->side > 0 ? plan->front_high : -plan->front_low;
    }
    if (CRMD_DIMENSIONS == 2) return;
    if (plan->cone == 0) {
        const crmd_vec along = crmd_direction(crmd_sub(bone->tail, bone->head), crmd_unit(1));
        bone->axis = crmd_add_scaled(crmd_unit(0), along, -along.x);
        return;
    }
    bone->joint = CRM_BALL_JOINT;
    bone->axis = crmd_person_point(person, plan->cone_axis);
    bone->turn.low = -plan->twist;
    bone->turn.high = plan->twist;
    bone->swing.limited = true;
    bone->swing.high = plan->cone;
}

static crmd_bone crmd_humanoid_bone(float height, float mass, bool profile, int index) {
    const bool right = index >= CRM_BONE_RIGHT_UPPER_ARM, frontal = CRMD_DIMENSIONS == 2 && !profile;
    const int segment = right ? index - CRMD_SIDE_BONES : index;
    const crmd_segment_plan *plan = &crmd_segment_plans[segment];
    const float side = right ? 1.0f : -1.0f;
    crmd_person_axes person = {crmd_scale(crmd_unit(0), side * height), crmd_scale(crmd_unit(1), height),
                               crmd_scale(crmd_unit(2), -height), side, frontal};
    // Seen from the front, feet are turned out by 30 degrees.
    if (frontal) person.forward = crmd_scale(person.out, 0.5f);
    if (profile) {
        person.forward = crmd_scale(crmd_unit(0), height);
        person.out = crmd_zero();
    }
    crmd_bone bone;
    CRM_CLEAR(bone);
    bone.parent = right && plan->parent > CRM_BONE_HEAD ? plan->parent + CRMD_SIDE_BONES : plan->parent;
    bone.head = crmd_person_point(&person, plan->head);
    bone.tail = crmd_person_point(&person, plan->tail);
    bone.radius = plan->radius * height;
    bone.mass = plan->mass_percent * mass / 100;
    bone.extra_inertia = mass * (CRMD_EXTRA_GYRATION_RADIUS * height) * (CRMD_EXTRA_GYRATION_RADIUS * height);
    crmd_set_segment_shape(&person, segment, &bone);
    if (bone.parent >= 0) crmd_set_segment_limits(&person, plan, &bone);
    return bone;
}

// Friction is a motor with a speed of zero.
static void crmd_add_joint_friction(crmd_bone *bones, float gravity) {
    for (int i = 0; i < CRM_HUMANOID_BONES; i++) {
        const crmd_vec middle = crmd_lerp(bones[i].head, bones[i].tail, 0.5f);
        for (crmd_bone *bone = &bones[i]; bone->parent >= 0; bone = &bones[bone->parent]) {
            bone->turn.motor_force += CRMD_JOINT_FRICTION * bones[i].mass * gravity * crmd_distance(bone->head, middle);
            if (bone->joint == CRM_BALL_JOINT) bone->swing.motor_force = bone->turn.motor_force;
        }
    }
}

static bool crmd_plan_humanoid(const crmd_world *world, crm_call call, const crmd_humanoid_def *def,
                               crmd_bone bones[CRM_HUMANOID_BONES]) {
    const float default_height = CRMD_HUMANOID_HEIGHT * world->unit,
                height = def && def->height != 0 ? def->height : default_height;
    const float scale = height / default_height,
                mass = def && def->mass != 0 ? def->mass : CRMD_HUMANOID_MASS * scale * scale * scale;
    if (!crmd_check_size(world, call, "height", height) || !crm_check_positive(call, "mass", mass)) return false;
    if (def && def->profile && CRMD_DIMENSIONS == 3)
        return crm_fail(call, CRM_BAD_ARGUMENT, "profile is set, but only a 2D humanoid has one");
    for (int i = 0; i < CRM_HUMANOID_BONES; i++) bones[i] = crmd_humanoid_bone(height, mass, def && def->profile, i);
    crmd_add_joint_friction(bones, CRMD_EARTH_GRAVITY * world->unit);
    return true;
}

int crmd_humanoid_bones(const crmd_world *world, const crmd_humanoid_def *def, crmd_bone *bones, int capacity) {
    crmd_bone all[CRM_HUMANOID_BONES];
    if (!world || !crm_check_output_array(CRMD_CALL(world), bones, capacity) ||
        !crmd_plan_humanoid(world, CRMD_CALL(world), def, all))
        return 0;
    for (int i = 0; i < crm_min_int(capacity, CRM_HUMANOID_BONES); i++) bones[i] = all[i];
    return CRM_HUMANOID_BONES;
}

crmd_ragdoll crmd_humanoid_create(crmd_world *world, const crmd_humanoid_def *def) {
    crmd_bone bones[CRM_HUMANOID_BONES];
    if (!world || !crmd_plan_humanoid(world, CRMD_CALL(world), def, bones)) return crmd_ragdoll_create(NULL, NULL);
    crmd_ragdoll_def ragdoll;
    CRM_CLEAR(ragdoll);
    ragdoll.bones = bones;
    ragdoll.bone_count = CRM_HUMANOID_BONES;
    if (def) ragdoll.settings = def->settings;
    if (def && def->profile) ragdoll.settings.no_self_collision = true;
    return crmd_add_ragdoll(world, CRMD_CALL(world), &ragdoll);
}

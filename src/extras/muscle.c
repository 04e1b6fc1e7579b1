// A spring's stiffness is k = strength / CRMD_MUSCLE_FULL_ANGLE, and its damping is CRMD_MUSCLE_LAG k. With I as the
// effective inertia about the joint's axis, a drive asks for those as
//
//     omega = sqrt(k / I),    damping_ratio = CRMD_MUSCLE_LAG omega / 2
#include "extras/muscle.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/slots.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_checks.h"
#include "world/joint_kinds.h"
#include "world/records.h"

// Radians off its target at which a driven joint gives its whole strength.
#define CRMD_MUSCLE_FULL_ANGLE 0.1f

// Seconds: a driven joint's damping over its stiffness, and so its lag behind a moving target. A strength that holds a
// limb up is then damped about critically.
#define CRMD_MUSCLE_LAG 0.08f

// A joint's two bodies, in its own frame and in the pose that it was made in. What follows from these stays the same
// from step to step, so that driving to the same pose again wakes nothing.
typedef struct crmd_bone_pair {
    float inverse_mass;
    crmd_inertia inverse_inertia[2];
    crmd_vec arm[2];
} crmd_bone_pair;

// A row of a Jacobian between the two.
typedef struct crmd_bone_row {
    crmd_vec linear;
    crmd_spin angular[2];
} crmd_bone_row;

static crmd_bone_pair crmd_bone_pair_of(const crmd_world *world, int joint) {
    crmd_bone_pair bones;
    CRM_CLEAR(bones);
    for (int side = 0; side < 2; side++) {
        const int body = world->joints.edge[joint].body[side];
        const crmd_frame to_joint = crmd_frame_inverse(world->joints.frames[joint].frame[side]);
        bones.arm[side] = crmd_neg(to_joint.position);
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) continue;
        const crmd_mass *mass = &world->bodies.record[body].mass;
        bones.inverse_mass += 1 / mass->mass;
        bones.inverse_inertia[side] = crmd_inertia_invert(crmd_inertia_rotate(to_joint.rot, mass->inertia));
    }
    return bones;
}

// J_a M^-1 J_b^T: the speed of one row from a unit impulse on another.
static float crmd_bone_rows_product(const crmd_bone_pair *bones, const crmd_bone_row *a, const crmd_bone_row *b) {
    float sum = bones->inverse_mass * crmd_dot(a->linear, b->linear);
    for (int side = 0; side < 2; side++)
        sum += crmd_spin_dot(a->angular[side], crmd_inertia_apply(bones->inverse_inertia[side], b->angular[side]));
    return sum;
}

// The inverse effective inertia about one of the joint's axes, while its anchors stay together. Gram-Schmidt in the
// metric M^-1 makes the angular row orthogonal to the rows of the point constraint.
static float crmd_angular_inverse_mass(const crmd_bone_pair *bones, int axis) {
    crmd_bone_row rows[CRMD_DIMENSIONS + 1];
    for (int i = 0; i <= CRMD_DIMENSIONS; i++) {
        crmd_bone_row *row = &rows[i];
        row->linear = i < CRMD_DIMENSIONS ? crmd_unit(i) : crmd_zero();
        for (int side = 0; side < 2; side++)
            row->angular[side] = i < CRMD_DIMENSIONS ? crmd_cross(bones->arm[side], row->linear) : crmd_spin_unit(axis);
        for (const crmd_bone_row *earlier = rows; earlier < row; earlier++) {
            const float factor = crmd_bone_rows_product(bones, row, earlier) *
                                 crm_inverse_or_zero(crmd_bone_rows_product(bones, earlier, earlier));
            row->linear = crmd_add_scaled(row->linear, earlier->linear, -factor);
            for (int side = 0; side < 2; side++)
                row->angular[side] = crmd_spin_add_scaled(row->angular[side], earlier->angular[side], -factor);
        }
    }
    return crmd_bone_rows_product(bones, &rows[CRMD_DIMENSIONS], &rows[CRMD_DIMENSIONS]);
}

static void crmd_set_freedom_strength(crmd_world *world, crmd_joint joint, crm_freedom freedom, float strength,
                                      float inverse_inertia) {
    crm_drive drive = crmd_joint_drive(world, joint, freedom);
    const float omega = crm_sqrt(strength / CRMD_MUSCLE_FULL_ANGLE * crm_max(inverse_inertia, 0));
    drive.frequency = crm_min(omega / (2 * CRM_PI), CRMD_MAX_FREQUENCY);
    drive.damping_ratio = CRMD_MUSCLE_LAG * CRM_PI * drive.frequency;
    drive.spring_force = strength;
    crmd_joint_set_drive(world, joint, freedom, &drive);
}

void crmd_set_joint_strength(crmd_world *world, crmd_joint joint, float strength) {
    const int index = crm_slots_find(&world->joints.slots, world->tag, joint.id);
    CRM_ASSERT(index && crmd_joint_has((int)world->joints.setting[index].type, CRMD_JOINT_TARGET_ROTATION));
    const crmd_bone_pair bones = crmd_bone_pair_of(world, index);
    crmd_set_freedom_strength(world, joint, CRM_TURN, strength, crmd_angular_inverse_mass(&bones, 0));
    if (CRMD_FREEDOMS > (int)CRM_SWING &&
        crmd_joint_has(world->joints.edge[index].layout.type, CRMD_JOINT_SWING_IS_CONE))
        crmd_set_freedom_strength(world, joint, CRM_SWING, strength,
                                  0.5f * (crmd_angular_inverse_mass(&bones, 1) + crmd_angular_inverse_mass(&bones, 2)));
}

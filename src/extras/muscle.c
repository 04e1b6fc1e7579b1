// Implements muscle.h.
#include "extras/muscle.h"

#include "base/memory.h"
#include "base/slots.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_checks.h"
#include "world/records.h"

// Radians off its target at which a driven joint gives its whole strength.
#define CRMD_MUSCLE_STRETCH 0.1f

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

// A way for the two to move against each other: a row of a Jacobian.
typedef struct crmd_way {
    crmd_vec along;
    crmd_spin lever[2];
} crmd_way;

static crmd_bone_pair crmd_bone_pair_of(const crmd_world *world, int joint) {
    crmd_bone_pair links;
    CRM_CLEAR(links);
    for (int side = 0; side < 2; side++) {
        const int body = world->joints.edge[joint].body[side];
        const crmd_frame back = crmd_frame_inverse(world->joints.frames[joint].frame[side]);
        links.arm[side] = crmd_neg(back.position);
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) continue;
        const crmd_mass *mass = &world->bodies.record[body].mass;
        links.inverse_mass += 1 / mass->mass;
        links.inverse_inertia[side] = crmd_inertia_invert(crmd_inertia_rotate(back.rot, mass->inertia));
    }
    return links;
}

// The speed along one way that a unit impulse along another gives.
static float crmd_ways_couple(const crmd_bone_pair *links, const crmd_way *a, const crmd_way *b) {
    float sum = links->inverse_mass * crmd_dot(a->along, b->along);
    for (int side = 0; side < 2; side++)
        sum += crmd_spin_dot(a->lever[side], crmd_inertia_apply(links->inverse_inertia[side], b->lever[side]));
    return sum;
}

// The inverse of the inertia about one of the joint's axes, while its anchors stay together: Gram and Schmidt's process
// takes from the turn whatever would part them.
static float crmd_angular_inverse_mass(const crmd_bone_pair *links, int axis) {
    crmd_way ways[CRMD_DIMENSIONS + 1];
    for (int i = 0; i <= CRMD_DIMENSIONS; i++) {
        crmd_way *way = &ways[i];
        way->along = i < CRMD_DIMENSIONS ? crmd_unit(i) : crmd_zero();
        for (int side = 0; side < 2; side++)
            way->lever[side] = i < CRMD_DIMENSIONS ? crmd_cross(links->arm[side], way->along) : crmd_spin_unit(axis);
        for (const crmd_way *done = ways; done < way; done++) {
            const float share =
                crmd_ways_couple(links, way, done) * crm_inverse_or_zero(crmd_ways_couple(links, done, done));
            way->along = crmd_add_scaled(way->along, done->along, -share);
            for (int side = 0; side < 2; side++)
                way->lever[side] = crmd_spin_add_scaled(way->lever[side], done->lever[side], -share);
        }
    }
    return crmd_ways_couple(links, &ways[CRMD_DIMENSIONS], &ways[CRMD_DIMENSIONS]);
}

static void crmd_tense_freedom(crmd_world *world, crmd_joint joint, crm_freedom freedom, float strength,
                               float articulated) {
    crm_drive drive = crmd_joint_drive(world, joint, freedom);
    const float rate = crm_sqrt(strength / CRMD_MUSCLE_STRETCH * crm_max(articulated, 0));
    drive.frequency = crm_min(rate / (2 * CRM_PI), CRMD_MAX_FREQUENCY);
    drive.damping_ratio = CRMD_MUSCLE_LAG * CRM_PI * drive.frequency;
    drive.spring_force = strength;
    crmd_joint_set_drive(world, joint, freedom, &drive);
}

void crmd_tense_joint(crmd_world *world, crmd_joint joint, float strength) {
    const int index = crm_slots_find(&world->joints.slots, world->tag, joint.id);
    const crmd_bone_pair links = crmd_bone_pair_of(world, index);
    crmd_tense_freedom(world, joint, CRM_TURN, strength, crmd_angular_inverse_mass(&links, 0));
    if (CRMD_DIMENSIONS == 3 && world->joints.edge[index].layout.type == CRM_BALL_JOINT)
        crmd_tense_freedom(world, joint, CRM_SWING, strength,
                           0.5f * (crmd_angular_inverse_mass(&links, 1) + crmd_angular_inverse_mass(&links, 2)));
}

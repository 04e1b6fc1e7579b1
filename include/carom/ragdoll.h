// Ragdolls: a body for each bone of a skeleton, and a joint to its parent.
#pragma once

#include "carom/joint.h"
#include "carom/shape.h"

// One bone, as it lies in the skeleton's frame at rest. Its body's origin is at its head.
typedef struct crmd_bone {
    int parent;             // its index, earlier or later in the table; -1 for the one root
    crmd_vec head, tail;    // m: where it is joined to its parent, and its far end
    crmd_rotation rotation; // of its body, so that poses can be those of the game's animation
    float radius;           // m, of a capsule from head to tail; zero means a fifth of that length
    crmd_shape_def shape;   // replaces the capsule, unless the geometry is left zero. It gets the ragdoll's filter
    float mass;             // kg; zero takes it from the density
    float extra_inertia;    // kg m^2 added about every axis, which steadies a small bone

    crm_joint_type joint; // to its parent: a hinge, ball joint or weld
    // Direction of a hinge's pin, or of the middle of a ball joint's cone, where zero means along the bone. 3D only.
    crmd_vec axis;
    crm_drive turn, swing;           // a turn counts from rest, and a swing from the middle of the cone
    float break_force, break_torque; // N and N m past which the joint breaks; zero means never
} crmd_bone;

// What all the bones of a ragdoll share.
typedef struct crmd_ragdoll_settings {
    crmd_vec position;            // m, of the skeleton's frame
    crmd_rotation rotation;       // about that position
    crmd_vec velocity;            // m/s, of the centre of mass
    crmd_spin angular_velocity;   // rad/s, of the whole about that
    const crm_material *material; // null means the default
    crm_filter filter;            // which other shapes it meets
    bool no_self_collision;       // otherwise bones meet, unless they are joined or overlap at rest
    void *user_data;              // of each body
    float sleep_speed;            // m/s, of each body; zero means 0.05 metres a second
} crmd_ragdoll_settings;

// Any skeleton.
typedef struct crmd_ragdoll_def {
    const crmd_bone *bones;         // read when the ragdoll is made, and not kept
    int bone_count;                 // up to CRM_MAX_BONES
    crmd_ragdoll_settings settings; // where it starts, and its surface
} crmd_ragdoll_def;

// A person who stands along y with the frame's origin between the soles, left towards -x, facing -z.
typedef struct crmd_humanoid_def {
    float height;                   // m; zero means 1.75 metres
    float mass;                     // kg; zero means 70 at that height, and goes with its cube
    bool profile;                   // 2D: it is seen from the side and faces +x, and its limbs pass each other
    crmd_ragdoll_settings settings; // where it starts, and its surface
} crmd_humanoid_def;

// A value that the game keeps; the world knows only its bodies and joints, on which every function works. A ragdoll
// may lose some of either, and the functions below pass over those.
typedef struct crmd_ragdoll {
    int bone_count;                   // how many of each array count
    crmd_body bodies[CRM_MAX_BONES];  // one for each bone
    crmd_joint joints[CRM_MAX_BONES]; // to each bone's parent; null for the root
    crmd_vec tails[CRM_MAX_BONES];    // m, in each body's frame
} crmd_ragdoll;

// Makes a ragdoll from a table of bones. Returns one with no bones on failure.
CRM_API crmd_ragdoll crmd_ragdoll_create(crmd_world *world, const crmd_ragdoll_def *def);
// Makes a ragdoll with the CRM_BONE_ bones. Returns one with no bones on failure. `def` may be null.
CRM_API crmd_ragdoll crmd_humanoid_create(crmd_world *world, const crmd_humanoid_def *def);
// A humanoid's table, to change and make a ragdoll of.
CRM_API int crmd_humanoid_bones(const crmd_world *world, const crmd_humanoid_def *def, crmd_bone *bones, int capacity);
// Destroys the bodies and joints that it has left.
CRM_API crm_status crmd_ragdoll_destroy(crmd_world *world, const crmd_ragdoll *ragdoll);

// Poses are those of the bones' bodies, in the world. `count` must be the number of bones.

// Each bone's pose. A destroyed bone's is left as it was.
CRM_API int crmd_ragdoll_poses(const crmd_world *world, const crmd_ragdoll *ragdoll, crmd_pose *poses, int capacity);
// Puts the bones there at once, and at rest.
CRM_API crm_status crmd_ragdoll_set_poses(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *poses,
                                          int count);
// Carries on from an animation: puts the bones at `poses`, moving as they did in the `seconds` since `earlier`.
CRM_API crm_status crmd_ragdoll_take_over(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *earlier,
                                          const crmd_pose *poses, int count, float seconds);

// From now on, each joint turns its bone towards the rotation that it has against its parent in `poses`. A strength is
// the most N m that the joint gives, which it does from 0.1 radians off; zero is limp. The root's is not used.
CRM_API crm_status crmd_ragdoll_drive(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *poses,
                                      const float *strengths, int count);

// Pulls a bone's tail to a world point with at most `force` N, or any if that is zero, and the rest follows. Returns
// the grab joint: set its target to move the point, and destroy it to let go.
CRM_API crmd_joint crmd_ragdoll_pull(crmd_world *world, const crmd_ragdoll *ragdoll, int bone, crmd_vec point,
                                     float force);

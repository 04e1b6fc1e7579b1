// Joints tie two bodies together. A joint has a frame in each, whose x is its axis, and its angles and distances are
// those of b's frame against a's. Unless the frames are given, they start from the pose in which the joint was made.
#pragma once

#include "carom/types.h"

// A smooth curve through points. It is copied.
typedef struct crmd_joint_path {
    const crmd_vec *points; // m, in the world, or with `use_frames` in frame_a
    int count;              // at least 2, or 3 if it is closed
    bool closed;            // the last point leads on to the first
    // Direction of the curve's y at each point, which banks it. If null, that starts nearest to `axle`, or else to y,
    // and twists as little as it can. 3D only.
    const crmd_vec *ups;
} crmd_joint_path;

// What a joint is made from, with its bodies where they are now.
typedef struct crmd_joint_def {
    crm_joint_type type;      // which freedoms it has
    crmd_body body_a, body_b; // either may be null, for the world itself
    crmd_vec anchor;          // m, in the world: the point that both bodies share, or a's if they have one each
    // m, in the world: b's end of a distance joint or pulley, or the centre of gear b. A gear or pinion whose anchor is
    // zero takes that of its oldest hinge or wheel.
    crmd_vec anchor_b;
    // Direction in the world: the travel of a slider or rack, a wheel's suspension, or a general joint's x; and in 3D a
    // hinge's pin, gear a's, or the middle of a ball joint's cone. A ball joint with neither turn nor swing set needs
    // none.
    crmd_vec axis;
    // Direction that a wheel, a pinion or gear b turns about, or a general joint's y. Zero gives gear b the axis of a.
    // 3D only.
    crmd_vec axle;
    crm_drive turn, slide, swing;    // the limit, motor and spring of each freedom
    float break_force, break_torque; // N and N m past which it breaks; zero means never
    bool collide;                    // the two bodies' shapes still meet
    void *user_data;                 // the game's own

    // The two frames take the place of the anchors, axis and axle. The bodies may then be anywhere, and are brought
    // together without gaining speed.
    bool use_frames;
    crmd_pose frame_a, frame_b; // from each body's origin. In 3D, y is a wheel's axle

    float length; // m of a distance joint or a pulley's rope; zero means as it is now
    // Ratio of gear b's teeth to a's, negative for a belt or a ring gear; radians of a pinion for each metre of its
    // rack; or how many times b's length counts in a pulley. Zero means 1, but a rack needs one.
    float ratio;
    crmd_vec pulley_a, pulley_b; // m, in the world: the fixed points that each body hangs from
    crmd_joint_path path;        // of a path joint, on which b's anchor runs

    crm_drive slide_y, slide_z, turn_y, turn_z; // of the further freedoms of a general or path joint
    // CRM_LOCK_ bits, in the joint's frame, for the freedoms of those two that are locked. Each is short for a drive
    // that is limited from zero to zero. In 2D the turn is CRM_LOCK_TURN_Z.
    uint32_t locks;
} crmd_joint_def;

// Makes a joint, which is destroyed with either body and idle while either is disabled. Returns a null handle on
// failure.
CRM_API crmd_joint crmd_joint_create(crmd_world *world, const crmd_joint_def *def);
// Destroys the joint, and wakes its bodies.
CRM_API crm_status crmd_joint_destroy(crmd_world *world, crmd_joint joint);
// Whether the handle names a joint of this world. Never an error.
CRM_API bool crmd_joint_exists(const crmd_world *world, crmd_joint joint);
// The joints of a body, oldest first.
CRM_API int crmd_body_joints(const crmd_world *world, crmd_body body, crmd_joint *joints, int capacity);

// What a joint is, and what it did in the latest step that it was awake in.
typedef struct crmd_joint_state {
    crm_joint_type type;             // as it was made
    crmd_body body_a, body_b;        // null for the world itself
    crmd_vec anchor_a, anchor_b;     // m, in the world, now; anchor_a is a grab's target, or is on a path
    crmd_vec force;                  // N on b; a takes the opposite
    crmd_spin torque;                // N m on b, about anchor_b
    float break_force, break_torque; // N and N m; zero means never
    bool collide;                    // the two bodies' shapes still meet
    crmd_pose frame_a, frame_b;      // from each body's origin
    float length;                    // m: of a path, or the `length` of a distance joint or pulley
    float ratio;                     // ratio of gears, a rack or a pulley
    crmd_vec pulley_a, pulley_b;     // m, in the world
} crmd_joint_state;

// The state of a joint.
CRM_API crmd_joint_state crmd_joint_read(const crmd_world *world, crmd_joint joint);

// Naming a freedom that the joint lacks is an error. The setters wake the bodies if they change anything.

// How far a freedom has gone, in radians or m. Hinges and wheels count whole turns, and a closed path its laps.
CRM_API float crmd_joint_position(const crmd_world *world, crmd_joint joint, crm_freedom freedom);
// How fast it is going, in rad/s or m/s.
CRM_API float crmd_joint_speed(const crmd_world *world, crmd_joint joint, crm_freedom freedom);
// Its limit, motor and spring.
CRM_API crm_drive crmd_joint_drive(const crmd_world *world, crmd_joint joint, crm_freedom freedom);
// Replaces a freedom's limit, motor and spring together.
CRM_API crm_status crmd_joint_set_drive(crmd_world *world, crmd_joint joint, crm_freedom freedom,
                                        const crm_drive *drive);

// Sets the rad/s or m/s of its motor, and keeps the rest of the drive, as do the next four.
CRM_API crm_status crmd_joint_set_motor_speed(crmd_world *world, crmd_joint joint, crm_freedom freedom, float speed);
// Sets the most N m or N that its motor gives; zero turns it off.
CRM_API crm_status crmd_joint_set_motor_force(crmd_world *world, crmd_joint joint, crm_freedom freedom, float force);
// Limits it to between these radians or m. From -INFINITY to INFINITY removes the limit.
CRM_API crm_status crmd_joint_set_limits(crmd_world *world, crmd_joint joint, crm_freedom freedom, float low,
                                         float high);
// Sets the Hz of its spring, where zero turns it off, and its ratio to critical damping.
CRM_API crm_status crmd_joint_set_spring(crmd_world *world, crmd_joint joint, crm_freedom freedom, float frequency,
                                         float damping_ratio);
// Sets the radians or m at which its spring rests.
CRM_API crm_status crmd_joint_set_spring_target(crmd_world *world, crmd_joint joint, crm_freedom freedom, float target);

// Changes the ratio of gears or a rack, which mesh again where they are.
CRM_API crm_status crmd_joint_set_ratio(crmd_world *world, crmd_joint joint, float ratio);
// Sets the world point that a grab pulls towards.
CRM_API crm_status crmd_joint_set_target(crmd_world *world, crmd_joint joint, crmd_vec point);
// Aims the springs of a hinge, ball joint or general joint at the pose in which b has this rotation in a's frame.
CRM_API crm_status crmd_joint_set_target_rotation(crmd_world *world, crmd_joint joint, crmd_rotation rotation);
// Sets the N and N m past which it breaks; zero means never.
CRM_API crm_status crmd_joint_set_breaking(crmd_world *world, crmd_joint joint, float force, float torque);

// The game's pointer.
CRM_API void *crmd_joint_user_data(const crmd_world *world, crmd_joint joint);
// Replaces the game's pointer.
CRM_API crm_status crmd_joint_set_user_data(crmd_world *world, crmd_joint joint, void *user_data);

// A world: making it, stepping it and reading what happened.
#pragma once

#include "carom/types.h"

// All zeros is a valid world with no gravity, on one thread.
typedef struct crmd_world_def {
    crmd_vec gravity;        // m/s^2
    float units_per_meter;   // ratio of the metre to the length unit, which sets every tolerance; zero means 1
    float substep_rate;      // Hz that the solver runs at, or a little above, for any step; zero means 240
    float impact_threshold;  // m/s of closing speed under which an impact sends no event; zero means 0.1 metres/s
    uint32_t ignore_events;  // bit (1 << type) for each crm_event_type that the game does not want
    bool never_sleep;        // nothing falls asleep by itself
    int threads;             // how many share a step, the caller's included; zero means 1. Results do not depend on it
    crm_jobs jobs;           // runs those threads' work; without it the world starts threads of its own
    crm_allocator allocator; // gives it all its memory
    crm_log log;             // hears of each call that fails
    uint32_t tag; // 1 to 2^20 - 1: marks this world's handles, making ids equal across machines; zero picks one
} crmd_world_def;

// Makes a world. Returns null, with the reason sent to def->log, for a bad definition or when memory runs out. `def`
// may be null.
CRM_API crmd_world *crmd_world_create(const crmd_world_def *def);
// Destroys the world and all that is in it. Null is allowed.
CRM_API void crmd_world_destroy(crmd_world *world);

// An allocator that hands out the game's own block, and never calls the C library. The block must outlive all that is
// made with it, and be used by one thread at a time. When it is full, calls fail with CRM_OUT_OF_MEMORY.
CRM_API crm_allocator crmd_block_allocator(void *block, size_t size);

// Advances by `seconds`. Zero does nothing. If memory runs out, no body moves and the step can be tried again.
// A step of over 0.055 s is taken in parts of about 1/30 s, and then keeps those that were finished.
CRM_API crm_status crmd_world_step(crmd_world *world, float seconds);

// The message of the latest call that failed, or "" if none has. It names the function, the field and the value.
CRM_API const char *crmd_world_error(const crmd_world *world);
// The status of that call, also if it returned a handle or a value. CRM_OK if none has failed.
CRM_API crm_status crmd_world_error_status(const crmd_world *world);

// The world's length units in a metre.
CRM_API float crmd_world_units_per_meter(const crmd_world *world);
// The gravity, in m/s^2.
CRM_API crmd_vec crmd_world_gravity(const crmd_world *world);
// Sets the gravity, and wakes every body if it differs from before.
CRM_API crm_status crmd_world_set_gravity(crmd_world *world, crmd_vec gravity);

// The point that all positions given to this world, and read from it, are measured from. It starts at zero.
CRM_API crmd_dvec crmd_world_origin(const crmd_world *world);
// Moves that point, in constant time, to keep floats precise near the player. Nothing moves or wakes, and no result
// changes. No coordinate may be over 1e9 metres.
CRM_API crm_status crmd_world_set_origin(crmd_world *world, crmd_dvec origin);

// Something that happened in a step. Fields that its type does not use are zero. A handle in it may be of an object
// that has since been destroyed.
typedef struct crmd_event {
    crm_event_type type;         // what happened
    float time;                  // s since the start of the step
    crmd_shape shape_a, shape_b; // that met or parted; a is the sensor, or the one that crushes, gives way or stops
    crmd_body body_a, body_b;    // of those shapes, or of the joint
    crmd_joint joint;            // the one that broke
    crmd_vec point;              // m: where it was, unless it is a begin, end, enter or exit
    crmd_vec normal;             // unit vector from a to b, of an impact, crush, giving way or stop
    float speed;                 // m/s of an impact's closing speed along the normal
    float impulse;               // N s of an impact, along the normal
    float energy;                // J of kinetic energy that an impact lost; negative when a bumper gave some
    float force;  // N that broke a joint; or an impact's mean over the materials' softness, a measure of damage
    crmd_rig rig; // the one that tore or blew up
    int stick;    // the index of the stick that did
    int part;     // of the shape that is terrain, if one is
} crmd_event;

// The latest step's events in time order, valid until the next step. Sets *count.
CRM_API const crmd_event *crmd_world_events(const crmd_world *world, int *count);

// A body and where it is.
typedef struct crmd_placement {
    crmd_body body;  // its handle
    void *user_data; // the body's
    crmd_pose pose;  // of its origin
} crmd_placement;

// The bodies that the latest step could have moved (those awake in it), with their poses.
CRM_API int crmd_world_moved_bodies(const crmd_world *world, crmd_placement *bodies, int capacity);
// Every body, with its pose.
CRM_API int crmd_world_bodies(const crmd_world *world, crmd_placement *bodies, int capacity);
// Every joint.
CRM_API int crmd_world_joints(const crmd_world *world, crmd_joint *joints, int capacity);
// Every rig.
CRM_API int crmd_world_rigs(const crmd_world *world, crmd_rig *rigs, int capacity);

// The momentum of the enabled dynamic bodies, in N s.
CRM_API crmd_vec crmd_world_momentum(const crmd_world *world);
// Their angular momentum about the world's origin, in N m s.
CRM_API crmd_spin crmd_world_angular_momentum(const crmd_world *world);
// Their kinetic energy, in J. Rigs and particles are left out.
CRM_API float crmd_world_kinetic_energy(const crmd_world *world);

// A hash of all that moves and of the edits to terrain, for checking that two simulations agree.
CRM_API uint64_t crmd_world_hash(const crmd_world *world);
// What the world holds, and what the latest step cost.
CRM_API crm_stats crmd_world_stats(const crmd_world *world);

// The SIMD back end that the solver uses on this machine: "AVX2", "SSE2", "NEON", "WASM SIMD" or "plain C".
CRM_API const char *crmd_simd_name(void);

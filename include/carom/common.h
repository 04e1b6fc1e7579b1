// What the 2D and 3D engines share: everything that has no dimension.
//
// Quantities are in kilograms, seconds, radians and the world's length unit, written "m" here. That unit is the metre
// unless the world sets units_per_meter; only what is written "metres" or kg/m^3 stays so at any scale.
//
// A zeroed definition is a sensible one. A call that fails changes nothing and leaves a message in the world; it
// returns a status, a null handle, or zeros. A function that fills an array writes at most `capacity` items and returns
// how many there are in all, so a null array with no capacity counts them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The release, as "MAJOR.MINOR.PATCH".
#define CAROM_VERSION "0.3.0"

#ifndef CRM_API
#ifdef __cplusplus
#define CRM_API extern "C"
#else
#define CRM_API extern
#endif
#endif

#if defined(__GNUC__) || defined(__clang__)
#define CRM_MAYBE_UNUSED __attribute__((unused))
#else
#define CRM_MAYBE_UNUSED
#endif

// The outcome of a call. One that fails changes nothing and leaves a message in the world.
typedef enum crm_status {
    CRM_OK,            // it was done
    CRM_BAD_ARGUMENT,  // a value is out of range or not finite, or does not suit the object
    CRM_BAD_HANDLE,    // null, destroyed, or made by another world
    CRM_OUT_OF_MEMORY, // the allocator returned null
    CRM_OVER_LIMIT     // a count or size is past a stated limit
} crm_status;

// What moves a body.
typedef enum crm_body_type {
    CRM_DYNAMIC,  // moved by forces and contacts
    CRM_STATIC,   // never moves
    CRM_KINEMATIC // moved by the game; pushes dynamic bodies and is never pushed back
} crm_body_type;

// The kinds of shape. Tile maps, chains, masks, meshes and height fields are terrain.
typedef enum crm_geometry_type {
    CRM_NO_GEOMETRY,
    CRM_BALL,
    CRM_CAPSULE,
    CRM_BOX,
    CRM_HULL,
    CRM_PLANE,
    CRM_SEGMENT,        // 2D only
    CRM_TILE_MAP,       // voxels in 3D
    CRM_CHAIN,          // 2D only
    CRM_MASK,           // 2D only
    CRM_MESH,           // 3D only
    CRM_HEIGHT_FIELD,   // 3D only
    CRM_CYLINDER,       // 3D only
    CRM_CONE,           // 3D only
    CRM_SIMPLE_POLYGON, // 2D only. No shape has this type or the next two, but that of what they hold
    CRM_COMPOUND,
    CRM_SHARED_GEOMETRY
} crm_geometry_type;

// Motions that a dynamic body may not make, along and about the world's axes. A 2D body turns about z.
enum {
    CRM_LOCK_X = 1,
    CRM_LOCK_Y = 2,
    CRM_LOCK_Z = 4,
    CRM_LOCK_TURN_X = 8,
    CRM_LOCK_TURN_Y = 16,
    CRM_LOCK_TURN_Z = 32,
    CRM_LOCK_ROTATION = 56
};

// How a body stands on a floor that is not drawn.
typedef enum crm_footing {
    CRM_NO_FLOOR,      // it feels none
    CRM_FLOOR_SLIDING, // on a flat face: a puck or a crate
    CRM_FLOOR_ROLLING, // a solid ball, which slides until it rolls
    CRM_FLOOR_DRIVING  // on tyres, which roll along its x axis and grip across that
} crm_footing;

// What a shape is made of. It is copied into the shape. A pair of shapes has the geometric mean of their frictions,
// the larger of their restitutions, rolling resistances, spin frictions and kicks, and the sum of their softnesses.
typedef struct crm_material {
    float density;            // kg/m^3; zero means 1000. A 2D shape is one metre thick
    float friction;           // coefficient of kinetic friction
    float static_friction;    // coefficient; raised to `friction` when lower
    float restitution;        // 0 to 1: the share of the closing speed that a bounce gives back
    float rolling_resistance; // ratio of the torque against rolling to normal force times radius
    float spin_friction;      // ratio, likewise, against spin on a round shape (3D); zero means friction / 50
    float softness;           // metres that the surface gives in an impact; zero means 0.001
    float kick;               // m/s added to the rebound of whatever hits it: a pinball bumper
    float surface_speed;      // m/s of a belt that runs clockwise around the shape's z axis: a conveyor
    uint32_t id;              // what the pair table knows it by; zero is no name. See CRM_FIRST_OWN_MATERIAL
} crm_material;

// A shape with no material has density 1000, friction 0.6 and does not bounce.
CRM_MAYBE_UNUSED static const crm_material crm_default_material = {1000, 0.6f, 0.6f, 0, 0, 0, 0.001f, 0, 0, 0};
// The first of the presets.
CRM_MAYBE_UNUSED static const crm_material crm_rubber = {1100, 0.8f, 1, 0.8f, 0.015f, 0.02f, 0.02f, 0, 0, 1};

// Which shapes meet. Two do unless either ignores a layer of the other. A shared group overrides the layers.
typedef struct crm_filter {
    uint32_t layers; // one bit for each layer the shape is on; zero means the first
    uint32_t ignore; // layers that it passes through
    int32_t group;   // shapes that share a negative group never meet, a positive one always
} crm_filter;

// The contact hooks that a shape may ask for.
enum {
    CRM_HOOK_FILTER = 1,   // `filter`, which says whether two shapes meet
    CRM_HOOK_PRE_SOLVE = 2 // `pre_solve`, which may change or cancel a contact
};

// The kinds of joint, each with the freedoms that it has.
typedef enum crm_joint_type {
    CRM_HINGE_JOINT,    // turn
    CRM_BALL_JOINT,     // turn, which is twist about the axis, and swing away from it. In 2D it is a hinge
    CRM_SLIDER_JOINT,   // slide
    CRM_DISTANCE_JOINT, // slide, which is its length. With no drive it is a rod; with a limit, a rope
    CRM_WELD_JOINT,     // none. A spring or brake in slide or turn acts every way, and makes it soft
    CRM_WHEEL_JOINT,    // slide, turn, and in 3D swing, which is steering and is locked until it has a drive
    CRM_GRAB_JOINT,     // pulls b's anchor to a target with the spring of `slide`: by default 5 Hz, critically damped
    CRM_GENERAL_JOINT,  // a slide along each axis of its frame, and a turn about each
    CRM_PATH_JOINT,     // slide, which is the distance along a curve on a, and the turns against that curve
    CRM_GEAR_JOINT,     // turn, which is a's angle + ratio b's, and is locked until it has a drive
    CRM_RACK_JOINT,     // slide, which is b's travel - a's angle / ratio, and is locked until it has a drive
    CRM_PULLEY_JOINT    // slide, which is a's length of rope + ratio b's. With no drive it is limited to `length`
} crm_joint_type;

// A way in which a joint lets its bodies move.
typedef enum crm_freedom {
    CRM_TURN,    // about the axis, or a wheel's axle
    CRM_SLIDE,   // along the axis, or a distance joint's length
    CRM_SWING,   // 3D: away from the axis, or a wheel's steering
    CRM_SLIDE_Y, // of a general joint, along the y of its frame, whose x is the axis
    CRM_SLIDE_Z, // 3D: and along its z
    CRM_TURN_Y,  // 3D: of a general or path joint, about that y
    CRM_TURN_Z   // 3D: and about that z
} crm_freedom;

// What acts on one freedom of a joint. A turn or swing takes the first unit, and a slide the second. All zeros leaves
// it free.
typedef struct crm_drive {
    bool limited;    // it keeps between `low` and `high`
    float low, high; // radians or m. A ball joint's swing has only `high`: the half angle of its cone

    float motor_speed; // rad/s or m/s
    float motor_force; // N m or N: the most that the motor gives; zero turns it off. At zero speed it is a brake

    // Hz at which the two bodies alone would oscillate about the anchor; zero turns the spring off. A grab's spring
    // goes by the mass of all that is joined to its body.
    float frequency;
    float damping_ratio; // ratio to critical damping
    float target;        // radians or m at which the spring rests; for a distance joint, zero means its first length
    float spring_force;  // N m or N: the most that the spring gives; zero means no limit
} crm_drive;

// The most bones in one ragdoll.
enum { CRM_MAX_BONES = 128 };

// The bones of a humanoid, and their number.
enum {
    CRM_BONE_PELVIS,
    CRM_BONE_BELLY,
    CRM_BONE_CHEST,
    CRM_BONE_HEAD,
    CRM_BONE_LEFT_UPPER_ARM,
    CRM_BONE_LEFT_FOREARM,
    CRM_BONE_LEFT_HAND,
    CRM_BONE_LEFT_THIGH,
    CRM_BONE_LEFT_SHIN,
    CRM_BONE_LEFT_FOOT,
    CRM_BONE_RIGHT_UPPER_ARM,
    CRM_BONE_RIGHT_FOREARM,
    CRM_BONE_RIGHT_HAND,
    CRM_BONE_RIGHT_THIGH,
    CRM_BONE_RIGHT_SHIN,
    CRM_BONE_RIGHT_FOOT,
    CRM_HUMANOID_BONES
};

// The points of a stick figure, and their number. Left is towards -x.
enum {
    CRM_FIGURE_HEAD,
    CRM_FIGURE_NECK,
    CRM_FIGURE_HIPS,
    CRM_FIGURE_LEFT_ELBOW,
    CRM_FIGURE_LEFT_HAND,
    CRM_FIGURE_RIGHT_ELBOW,
    CRM_FIGURE_RIGHT_HAND,
    CRM_FIGURE_LEFT_KNEE,
    CRM_FIGURE_LEFT_FOOT,
    CRM_FIGURE_RIGHT_KNEE,
    CRM_FIGURE_RIGHT_FOOT,
    CRM_FIGURE_POINTS
};

// Where a world gets its memory. All zeros means the C library's heap.
typedef struct crm_allocator {
    void *(*allocate)(void *user, size_t size);             // may return null, and needs no particular alignment
    void (*release)(void *user, void *memory, size_t size); // is told the size that was asked for
    void *user;                                             // passed to both
} crm_allocator;

// Receives the message of each call that fails.
typedef struct crm_log {
    void (*write)(void *user, const char *message); // null means that nobody listens
    void *user;                                     // passed to it
} crm_log;

// The game's own job system.
typedef struct crm_jobs {
    // Calls job(context, i) once for each i below `count`, on any threads and in any order (one after another is
    // correct, only slower), and returns when all have returned. It is called once a step, or a few times in a world
    // that has contact hooks.
    void (*run)(void *user, void (*job)(void *context, int index), void *context, int count);
    void *user; // passed to it
} crm_jobs;

// What can happen in a step.
typedef enum crm_event_type {
    CRM_IMPACT,        // two shapes met faster than the world's impact threshold
    CRM_CONTACT_BEGIN, // two shapes began to touch
    CRM_CONTACT_END,   // they parted, or one was destroyed or disabled
    CRM_SENSOR_ENTER,  // shape b entered the sensor a
    CRM_SENSOR_EXIT,   // it left, or one was destroyed or disabled
    CRM_JOINT_BREAK,   // a joint between the two bodies was overloaded, and has been destroyed
    CRM_CRUSH,         // the kinematic shape a is overrunning b, which has nowhere to go; sent each step it lasts
    CRM_TEAR,          // a stick of a rig tore
    CRM_BLOW_UP,       // body a went too far or too fast for floats, and has been disabled; or a rig did, and sleeps
    CRM_GIVE_WAY,      // shape b took shape a past its max_impulse
    CRM_STOP           // body a has stopped at its first hit, which was on shape b, and has been disabled
} crm_event_type;

// Counts and timings. Those marked "step" describe the latest one.
typedef struct crm_stats {
    int bodies, shapes, joints, rigs, particles; // how many exist now
    int awake_bodies;                            // dynamic and kinematic ones that are not asleep
    int awake_points;                            // step: points of the rigs that were awake
    int pairs;                                   // shapes near enough to be watched
    int contacts;                                // step: pairs in the contact solver
    int islands;                                 // step: sets of awake bodies that touch each other
    int impacts;                                 // step: impacts resolved in time order
    int lost_time;                               // step: bodies that used up their impact budget
    int blow_ups;                                // step: bodies and rigs that were set aside; see CRM_BLOW_UP
    size_t bytes;                                // memory held now
    size_t peak_bytes;                           // the most ever held
    float pairs_ms;                              // ms of the step spent finding pairs
    float contacts_ms;                           // ms updating contacts
    float solve_ms;                              // ms on islands and the solver
    float impacts_ms;                            // ms in the impact pass
    float rigs_ms;                               // ms on rigs, apart from the substeps that they share with bodies
    float particles_ms;                          // ms on particles
    float finish_ms;                             // ms on sleep and events
    float step_ms;                               // ms for the whole step
    int substeps; // step: the most that an island took; more where its loads need stiffer contacts
    int64_t work; // step: a count of the work on bodies, which follows its time but is the same on every machine
} crm_stats;

// What debug drawing shows.
enum {
    CRM_DRAW_SHAPES = 1,   // and rigs
    CRM_DRAW_CONTACTS = 2, // their points and normals
    CRM_DRAW_BOUNDS = 4,   // each shape's axis-aligned box
    CRM_DRAW_CENTERS = 8,  // each dynamic body's centre of mass and axes
    CRM_DRAW_JOINTS = 16   // their anchors and limits
};

// A colour, for debug drawing.
typedef struct crm_color {
    uint8_t r, g, b, a; // 0 to 255; an alpha of 255 is opaque
} crm_color;

// The mean force, in N, of an impact whose impulse is spread over a given time.
CRM_MAYBE_UNUSED static inline float crm_force_over_time(float impulse, float seconds) { return impulse / seconds; }
// The mean force, in N, of an impact whose energy is lost over a given distance.
CRM_MAYBE_UNUSED static inline float crm_force_over_distance(float energy, float distance) { return energy / distance; }

// A scene is a scenario being played: the world, the handles of what is in it, and what the checks need to know of it.
// It holds nothing but values, so a copy of it with a copy of the world goes on alike.
#pragma once

#include "scenario.h"

typedef struct transcript transcript;

// A run ends early once it has had this many impacts. The few worlds that get there would take most of the time.
enum { MOST_IMPACTS = 20000 };

enum { MAX_BODIES = 256, MAX_JOINTS = 192, MAX_OF_A_KIND = 12, MAX_PLANKS = 12 };

// Each object has a `key` from the seed of its entry, by which edits choose it.
typedef struct scene_body {
    crmd_body handle;
    uint64_t key;
    double radius;      // m of a ball about its centre that holds it
    bool is_ground;     // the floor or the room
    double rest_height; // m from its support's top to its own, if it is built standing; otherwise zero
} scene_body;

typedef struct scene_joint {
    crmd_joint handle;
    uint64_t key;
} scene_joint;

typedef struct scene_rig {
    crmd_rig handle;
    uint64_t key;
    double point_mass; // kg
    int points, sticks;
} scene_rig;

typedef struct scene_ragdoll {
    crmd_ragdoll handle;
    uint64_t key;
} scene_ragdoll;

// A character, with what its player does before every step.
typedef struct scene_character {
    crmd_body handle;
    uint64_t key;
    crmd_shape shape;
    double height;
    bool is_platformer;
    bool coasts; // it keeps its velocity while it is in the air

    crmd_platformer platformer;
    crmd_controls controls;
} scene_character;

typedef struct scene_region {
    crmd_region handle;
    uint64_t key;
} scene_region;

typedef struct scene_particles {
    crmd_particles handle;
    uint64_t key;
} scene_particles;

// Planks that are hinged end to end about z, between two points of the world.
typedef struct scene_bridge {
    int planks;
    crmd_body bodies[MAX_PLANKS];
    crmd_joint joints[MAX_PLANKS + 1];
    double half_depth; // m along z, about z = 0
} scene_bridge;

// The one joint to the world in a scene with the trait MEASURED_JOINT.
typedef struct measured_joint {
    crmd_joint handle;
    crmd_joint_def def;
    double lever; // m from the anchor to the far end of the body
} measured_joint;

struct scene {
    const scenario *scenario;
    crmd_world *world;
    transcript *transcript; // null unless the calls are being written down
    int step, next_entry;   // what comes next
    unsigned traits;        // those that it has had so far

    // The entry that is being applied.
    const entry *entry;
    rng rng;
    uint64_t keys_given;
    vec3 center; // of its cell
    double size; // m: the side of a cell

    bool has_floor, has_room;
    double wall_thickness; // m

    int body_count, joint_count, rig_count, ragdoll_count, character_count, region_count, particles_count, bridge_count;
    scene_body bodies[MAX_BODIES];
    scene_joint joints[MAX_JOINTS];
    scene_rig rigs[MAX_OF_A_KIND];
    scene_ragdoll ragdolls[MAX_OF_A_KIND];
    scene_character characters[MAX_OF_A_KIND];
    bool had_foothold; // one of those did, after its latest move
    scene_region regions[MAX_OF_A_KIND];
    scene_particles particles[MAX_OF_A_KIND];
    scene_bridge bridges[MAX_OF_A_KIND];
    measured_joint measured;
};

// Playing.

crmd_world_def scenario_world_def(const scenario *plan, crm_log log);
void scene_start(scene *s, const scenario *plan, crm_log log, transcript *written);
// Applies the next entry, and returns it. Null when none is left before this step.
const entry *scene_apply_next(scene *s);
// Whether a body is a character that stands on something fixed, however slippery.
bool has_foothold(const crmd_world *world, crmd_body body);
// Moves the characters, and steps the world.
void scene_step(scene *s, float seconds);

static inline float step_seconds(const scenario *plan) { return 1.0F / (float)plan->rate; }

// For features.

// Whether the scenario allows all these traits now. If it does, the scene has them from now on.
bool permit(scene *s, unsigned traits);
// The same, with a probability.
bool permit_sometimes(scene *s, double probability, unsigned traits);

uint64_t new_key(scene *s);
scene_body *add_body(scene *s, crmd_body body, double radius);
void add_joint(scene *s, crmd_joint joint);

// The inside of the room is the box of these half extents about room_center().
static inline vec3 room_half_size(const scenario *plan) {
    return scale(xyz(COLUMNS / 2.0, ROWS / 2.0, IS_3D ? 0.75 : 0), plan->cell_size);
}
static inline vec3 room_center(const scenario *plan) { return xy(0, room_half_size(plan).y); }

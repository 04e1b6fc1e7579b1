// Forces that last: a body's own, those of regions of space, and explosions.
#pragma once

#include "carom/types.h"

// Friction against a floor that is not drawn, for games seen from above. In 3D that floor is level, with y up.
typedef struct crmd_floor {
    crm_footing footing;      // how the body stands on it
    float friction;           // coefficient of sliding friction; for tyres, their sideways grip
    float rolling_resistance; // share of `gravity` at which a ball or tyre that rolls slows
    float spin_friction;      // ratio of the torque against a ball's spin to its weight times its radius
    float gravity;            // m/s^2 that press it to the floor; zero means 9.81 metres/s^2
    float wheelbase;          // m between two axles, each side of the centre of mass along x; zero is a single tyre
    float steering;           // radians that the front tyre, towards +x, is turned by
} crmd_floor;

// What acts on one dynamic body at every step. All zeros is nothing.
typedef struct crmd_effects {
    bool own_gravity;      // `gravity` replaces that of the world, and of any region that replaces the world's
    crmd_vec gravity;      // m/s^2
    float linear_drag;     // N for each m/s through the air
    float quadratic_drag;  // N for each (m/s)^2: half the air's density times drag coefficient times frontal area
    crmd_vec thrust;       // N, in the body's axes
    crmd_vec thrust_point; // m, from the centre of mass, in the body's axes
    float brake;           // N: the most with which it is brought to rest and held there
    float brake_torque;    // N m: the same for its turning
    crmd_floor floor;      // friction for a game that is seen from above
} crmd_effects;

// The effects that a body has.
CRM_API crmd_effects crmd_body_effects(const crmd_world *world, crmd_body body);
// Replaces all its effects, and wakes it if they differ from before. Null means none.
CRM_API crm_status crmd_body_set_effects(crmd_world *world, crmd_body body, const crmd_effects *effects);
// How a CRM_FLOOR_ROLLING ball turns over the floor, given as the velocity at which it would not slip. It starts at
// zero. Ahead of the ball's velocity it is top spin, and against it back spin.
CRM_API crmd_vec crmd_body_roll(const crmd_world *world, crmd_body body);
// Sets a ball's roll.
CRM_API crm_status crmd_body_set_roll(crmd_world *world, crmd_body body, crmd_vec roll);

// The handle of a region.
typedef struct crmd_region {
    uint64_t id; // for comparing and storing; zero is none
} crmd_region;

// A part of space that acts on the dynamic bodies, particles and points of rigs whose centres are in it. A fluid acts
// instead on the part of a body that is in it. Where regions overlap, their forces add up. Characters feel them too.
typedef struct crmd_region_def {
    crmd_geometry geometry; // a ball, a box, or all that is behind a plane; left zero, it is everywhere
    crmd_vec position;      // m
    crmd_rotation rotation; // about that position
    uint32_t ignore;        // layers that it leaves alone; a body is on those of its first shape

    crmd_vec gravity;      // m/s^2, in world axes
    bool replaces_gravity; // of the world, and of older regions that replace it; otherwise `gravity` is added
    // m/s^2 towards `position`, at `attraction_radius` from it. Farther out it falls with the square of the distance,
    // and farther in it fades to nothing, as in a planet. With no radius it is the same at any distance.
    float attraction;
    float attraction_radius; // m

    crmd_vec flow;          // m/s of wind or current, in world axes. Drag is against the motion through that
    float drag;             // 1/s at which anything in it takes up the flow, whatever its mass
    float density;          // kg/m^3 at any scale: makes it a fluid, with buoyancy and quadratic drag
    float drag_coefficient; // coefficient for bodies in the fluid; zero means 0.5
} crmd_region_def;

// Makes a region, and wakes the bodies in it. A world has room for 256. Returns a null handle on failure.
CRM_API crmd_region crmd_region_create(crmd_world *world, const crmd_region_def *def);
// Replaces its whole definition, and wakes the bodies that it held or holds.
CRM_API crm_status crmd_region_set(crmd_world *world, crmd_region region, const crmd_region_def *def);
// Destroys the region, and wakes the bodies that it held.
CRM_API crm_status crmd_region_destroy(crmd_world *world, crmd_region region);
// Whether the handle names a region of this world. Never an error.
CRM_API bool crmd_region_exists(const crmd_world *world, crmd_region region);
// A definition that would make the same region, but for rounding.
CRM_API crmd_region_def crmd_region_read(const crmd_world *world, crmd_region region);
// Whether a point of the world is in it.
CRM_API bool crmd_region_contains(const crmd_world *world, crmd_region region, crmd_vec point);
// Every region.
CRM_API int crmd_world_regions(const crmd_world *world, crmd_region *regions, int capacity);

// A blast. Both strengths fade evenly to nothing at `radius`, and pull inwards when negative. Nothing gives shelter.
typedef struct crmd_explosion {
    crmd_vec position; // m, of its centre
    float radius;      // m
    float impulse;     // N s for each m^2 (in 2D, each m) of a shape's cross-section, at its nearest point
    float speed;       // m/s given to each body and particle, whatever its mass
    uint32_t ignore;   // layers that it leaves alone
} crmd_explosion;

// Sets off an explosion, which acts at once on dynamic bodies and particles.
CRM_API crm_status crmd_world_explode(crmd_world *world, const crmd_explosion *explosion);

// Characters: bodies that the game steers, and that slide along what they meet.
//
// A character is a dynamic body that stays upright. The functions of bodies destroy, disable, teleport and push it, say
// where it is and how fast it goes, give it sensors and joints, and drop it through a one-way floor.
#pragma once

#include "carom/collider.h"

// What a character is made from. Only the geometry is needed.
typedef struct crmd_character_def {
    crmd_geometry geometry; // a box, capsule or ball, as it stands in the world at first
    crmd_vec position;      // m
    crmd_vec up;            // direction; zero means against the world's gravity, or along y if there is none
    bool top_down;          // it has no floor or ceiling: everything is a wall
    float max_slope;        // radians, under pi / 2: anything steeper is a wall. Zero means 50 degrees
    float step_height;      // m that it walks up without jumping
    float snap_distance; // m that it drops to stay on the floor, besides following slopes; zero means the step height
    float mass;          // kg; zero takes it from a density of 1000
    float push_force;    // N: the most that it pushes a dynamic body with; zero means its weight
    crm_filter filter;   // which shapes it meets
    void *user_data;     // the game's own, for both its body and its shape
    bool immovable;      // its body is kinematic: no dynamic body, region or explosion moves it
    float buoyancy;      // ratio of its lift under water to its weight; zero means 1.25, so a fifth floats clear
} crmd_character_def;

// How a character stands after its latest move, and after any step since.
typedef struct crmd_character_state {
    crmd_vec velocity;                // m/s, less what it ran into. On a floor it is level, and relative to that floor
    crmd_vec up;                      // unit vector
    bool on_floor;                    // it stands on something
    bool on_wall, on_ceiling;         // one stopped it or pushed it
    bool crushed;                     // a kinematic body is in it, and it has nowhere to go
    bool climbing;                    // a platformer is on a ladder
    crmd_hit floor, wall, ceiling;    // each where its flag is set, with no distance
    crmd_vec floor_velocity;          // m/s at which the floor carries it
    crmd_spin floor_angular_velocity; // rad/s of the floor, for turning a sprite or camera with it
    crmd_body carried;                // what it has picked up, or null
    crmd_vec drift;                   // m/s that knocks, wind and currents add to its velocity, and its feet brake
    float submerged;                  // share of it that was in a fluid in its latest move: from 0 to 1
} crmd_character_state;

// Makes a character. Returns a null handle on failure. One that is made or teleported inside a wall is put out by its
// next move or step.
CRM_API crmd_body crmd_character_create(crmd_world *world, const crmd_character_def *def);
// Whether the handle names a body of this world that is a character. Never an error.
CRM_API bool crmd_character_exists(const crmd_world *world, crmd_body character);

// Moves it at once, for `seconds` from `velocity` under `acceleration`, such as gravity, and slides along what it
// meets. Call it once before each step. `state` may be null.
CRM_API crm_status crmd_character_move(crmd_world *world, crmd_body character, crmd_vec velocity, crmd_vec acceleration,
                                       float seconds, crmd_character_state *state);
// How it stands now.
CRM_API crmd_character_state crmd_character_read(const crmd_world *world, crmd_body character);

// Turns it about its centre, by the least angle, to stand along a new direction.
CRM_API crm_status crmd_character_set_up_direction(crmd_world *world, crmd_body character, crmd_vec up);

// Gives it another box, capsule or ball with its feet where they are, as to crouch or to stand up. Its mass stays. Sets
// *fits, which may be null: if there is no room, that is false and nothing changes, which is no error.
CRM_API crm_status crmd_character_set_geometry(crmd_world *world, crmd_body character, crmd_geometry geometry,
                                               bool *fits);

// Holds a dynamic body's centre at `offset` from the character's position, in the world's axes. The body still meets
// everything else, and is dropped if it gets stuck. Call it again to hold the body elsewhere.
CRM_API crm_status crmd_character_pick_up(crmd_world *world, crmd_body character, crmd_body body, crmd_vec offset);
// Lets go of what it carries, which gets the character's velocity plus `velocity`. Does nothing with empty hands.
CRM_API crm_status crmd_character_throw(crmd_world *world, crmd_body character, crmd_vec velocity);

// The platformer layer: running, jumping, climbing and swimming on top of crmd_character_move.

// How it handles. This is read on every call, so it can change at any time.
typedef struct crmd_platformer {
    float run_speed;         // m/s
    float run_up_time;       // s from rest to that speed; zero means at once
    float stop_time;         // s from that speed to rest; zero means the run-up time
    float air_control;       // share of both accelerations that it has in the air; zero means all
    float jump_height;       // m
    float jump_time;         // s to the apex, which sets its gravity; zero means the world's gravity
    float least_jump_height; // m when the button is let go at once; zero means that every jump is full
    float fall_gravity;      // ratio to the gravity of the way up; zero means 1
    float max_fall_speed;    // m/s; zero means no limit
    float coyote_time;       // s after walking off a ledge in which it can still jump
    float jump_buffer;       // s for which a jump that was pressed too early is remembered
    float corner_correction; // m that it is nudged aside when its head clips a corner
    float climb_speed;       // m/s on a ladder, and up or down in water
    uint32_t ladder_layers;  // sensors on these layers are ladders
    int ladder_tile;         // and so is this kind of sensor tile. The top of a ladder is a one-way floor
} crmd_platformer;

// What the player is doing.
typedef struct crmd_controls {
    crmd_vec run; // share of full speed along each of the world's axes
    float climb;  // share of the climbing speed: from -1, down, to 1
    bool jump;    // the button is down
    bool drop;    // through a one-way floor
} crmd_controls;

// Moves it by the player's controls, in place of crmd_character_move. `state` may be null.
CRM_API crm_status crmd_character_drive(crmd_world *world, crmd_body character, const crmd_platformer *platformer,
                                        const crmd_controls *controls, float seconds, crmd_character_state *state);
// Sets the velocity that the next drive starts from: a spring, a knock or a second jump. It ends any drift.
CRM_API crm_status crmd_character_set_velocity(crmd_world *world, crmd_body character, crmd_vec velocity);

// Vehicles: dynamic bodies on sprung wheels, with tyres, an engine and brakes. In 2D they are seen from the side.
//
// A vehicle is named by its chassis, which stays an ordinary body and has all its mass. Destroying that destroys the
// vehicle. Wheels are not shapes: they meet the world, but queries, sensors and events do not see them.
#pragma once

#include "carom/draw.h"
#include "carom/driving.h"
#include "carom/types.h"

// One wheel. Only its position is needed.
typedef struct crmd_wheel_def {
    crmd_vec position; // m: its hub in the chassis's frame, as the vehicle stands at rest
    float radius;      // m; zero suits the chassis
    float width;       // m, at most the diameter; zero means 0.6 radii
    float inertia;     // kg m^2 about its axle; zero suits its load

    crmd_vec axis;       // direction in which the hub rises, in the chassis's frame; zero means up
    float travel;        // m that it can rise from rest to its bump stop; zero means 0.6 radii
    float frequency;     // Hz at which the chassis bounces on it; zero means 1.5 for a car's radius
    float damping_ratio; // ratio to critical damping; zero means 0.5, and negative none
    float anti_roll;     // ratio of its axle's anti-roll bar to its spring; zero means 0.6, and negative none

    float friction;           // coefficient, mixed with the ground's as a material's is; zero gives 1 on default ground
    float static_friction;    // coefficient at the peak of its grip; raised to `friction` when lower
    float rolling_resistance; // ratio, as in a material; zero means 0.012, and negative none
    uint32_t material_id;     // what the pair table knows its tyre by
    float side_grip;          // ratio of its friction across to that along; zero means 1, or 0.5 for a track
    float peak_slip;          // ratio of slip to speed at which it grips best along; zero means 0.1
    float peak_slip_angle;    // radians, likewise across; zero means 0.12 at the front and 0.07 at the rear

    bool steers; // if none does, a car's or a motorcycle's front wheels do
    float drive; // share of the engine's torque, against the other wheels'. If none has any, all or a motorcycle's rear
    float brake_torque;     // N m; zero means enough to lock it but not to tip the vehicle, and negative none
    float handbrake_torque; // N m. If none has any, the rear wheels have enough to lock them
} crmd_wheel_def;

// What makes a chassis a vehicle. All zeros is a car that suits the chassis's shapes, its mass and the world's gravity,
// as they are when it is made.
typedef struct crmd_vehicle_def {
    crm_vehicle_type type;        // how it is driven and steered
    const crmd_wheel_def *wheels; // read by the call, and not kept; null puts the usual ones under the chassis
    int wheel_count;              // how many there are
    crmd_wheel_def every_wheel;   // fills in what each wheel leaves zero, but for its position
    crmd_vec up;       // direction in the chassis's frame; zero means the axis that is most against the world's gravity
    crmd_vec forward;  // direction, likewise; zero means the axis across that along which the chassis is longest
    crm_engine engine; // and its gearbox and differentials

    float max_steer_angle; // radians at full lock, of a wheel in the middle of the steered axle; zero means 0.6
    float steer_time;      // s from straight ahead to full lock; zero means 0.25, or 0.5 on a motorcycle; negative none
    float turn_rate;       // rad/s at which tracks would turn it at full lock if they did not slip; zero suits its size
    float max_lean;        // radians that a motorcycle leans into a bend; zero means 0.8
    // Coefficient that no tyre's friction across exceeds. Zero means what makes it slide before it rolls over on level
    // ground, and negative no limit.
    float max_side_friction;

    bool no_abs;              // the brake can lock the wheels, as the handbrake always can
    bool no_traction_control; // the engine can spin them
    bool no_steering_assist;  // full lock is the same at any speed, and nothing steers it out of a slide
    bool no_auto_hold;        // an automatic gearbox does not brake it at a standstill with no throttle
    crm_filter filter;        // which shapes its wheels meet; all zeros means those that the chassis's first shape does
} crmd_vehicle_def;

// A wheel after the latest step, for drawing and sound.
typedef struct crmd_wheel_state {
    crmd_pose pose;       // of its hub in the world. It has the chassis's rotation until it is steered or rolls
    crmd_pose local_pose; // the same in the chassis's frame
    float compression;    // m that its hub is above where it rests; negative as it hangs
    float steer_angle;    // radians to the right
    float angle;          // radians that it has rolled forwards, between -pi and pi
    float spin;           // rad/s at which it rolls forwards
    bool on_ground;       // it touches something; otherwise all that follows is zero
    crmd_shape shape;     // what it stands on
    crmd_body body;       // which has that shape
    int part;             // of terrain, as crmd_shape_part_material takes it
    crmd_vec point;       // m: where it touches, in the world
    crmd_vec normal;      // unit vector out of the ground
    float load;           // N along that normal
    crmd_vec force;       // N on the vehicle: the load and the tyre's friction
    float slip;           // ratio to its speed at which the tread outruns the ground; -1 for a locked wheel
    float slip_angle;     // radians by which it moves to the right of where it points
    float skid;           // ratio of its slip to that at which it grips best: over 1 it squeals and leaves marks
} crmd_wheel_state;

// Makes a dynamic body a vehicle. `def` may be null.
CRM_API crm_status crmd_vehicle_create(crmd_world *world, crmd_body chassis, const crmd_vehicle_def *def);
// Takes the wheels away, and leaves the body.
CRM_API crm_status crmd_vehicle_destroy(crmd_world *world, crmd_body chassis);
// Whether the handle names a body of this world that is a vehicle. Never an error.
CRM_API bool crmd_vehicle_exists(const crmd_world *world, crmd_body chassis);

// Sets what the driver does, and wakes the vehicle if that differs from before.
CRM_API crm_status crmd_vehicle_set_controls(crmd_world *world, crmd_body chassis,
                                             const crm_vehicle_controls *controls);
// What the driver does.
CRM_API crm_vehicle_controls crmd_vehicle_controls(const crmd_world *world, crmd_body chassis);
// Drives, brakes or steers one wheel, on top of what the driver does. Wakes the vehicle if that differs from before.
CRM_API crm_status crmd_vehicle_set_wheel_controls(crmd_world *world, crmd_body chassis, int wheel,
                                                   const crm_wheel_controls *controls);

// Its speed, engine, gear and stored energy.
CRM_API crm_vehicle_state crmd_vehicle_read(const crmd_world *world, crmd_body chassis);
// Its wheels, in the order of its definition. The usual ones go from the front to the back, left before right.
CRM_API int crmd_vehicle_wheels(const crmd_world *world, crmd_body chassis, crmd_wheel_state *wheels, int capacity);

// Draws its wheels where they are. crmd_world_draw and crmd_body_draw draw them too.
CRM_API crm_status crmd_vehicle_draw(const crmd_world *world, crmd_body chassis, const crmd_draw *draw,
                                     crm_color color);

// Its definition with the defaults filled in, and null for its wheels.
CRM_API crmd_vehicle_def crmd_vehicle_definition(const crmd_world *world, crmd_body chassis);
// The definitions of its wheels, with the defaults filled in.
CRM_API int crmd_vehicle_wheel_definitions(const crmd_world *world, crmd_body chassis, crmd_wheel_def *wheels,
                                           int capacity);
// Defines it afresh while it drives, and fits its springs to the chassis's mass as that now is. `def` may be null.
CRM_API crm_status crmd_vehicle_set_definition(crmd_world *world, crmd_body chassis, const crmd_vehicle_def *def);

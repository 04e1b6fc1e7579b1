// What vehicles have that has no dimension: their kinds, engines and controls.
#pragma once

#include "carom/common.h"

// The most wheels on one vehicle, the most forward gears, and the samples in an engine's torque curve.
enum { CRM_MAX_WHEELS = 32, CRM_MAX_GEARS = 12, CRM_TORQUE_SAMPLES = 9 };

// How a vehicle is driven and steered.
typedef enum crm_vehicle_type {
    CRM_CAR,        // on any number of wheels, some of which steer
    CRM_MOTORCYCLE, // its rider holds it up, and leans it into bends
    CRM_TRACKED,    // the wheels of each side turn as one track, and it steers by the difference of their speeds
    CRM_TRAILER     // it has brakes, and no engine
} crm_vehicle_type;

// An engine with its gearbox and differentials. All zeros suits the vehicle's mass and size.
typedef struct crm_engine {
    float torque;     // N m at the peak of the curve; zero means enough for 0.6 g in first gear
    float idle_speed; // rad/s; zero means an eighth of the greatest
    float max_speed;  // rad/s at which the fuel is cut; zero means 680, which is 6,500 rpm
    // Share of the peak torque at even steps from rest to max_speed. All zeros means a petrol engine's.
    float curve[CRM_TORQUE_SAMPLES];
    float drag; // share of the peak torque that it brakes with at max_speed; zero means 0.15, and negative none
    // Ratio of each forward gear, from the first down, and then zeros. All zeros means five, from 3.4 to 0.85.
    float gears[CRM_MAX_GEARS];
    float reverse_gear; // ratio, positive; zero means that of first gear
    float final_drive;  // ratio that multiplies every gear's; zero means the one that gives top_speed
    float top_speed;    // m/s at max_speed in top gear, if final_drive is zero; zero means 50 for a car's size
    float shift_time;   // s without torque in a change of gear; zero means 0.2, and negative none
    bool manual;        // the controls choose the gear
    // Ratio to the slowest driven wheel's speed past which a wheel's torque goes to the others. Zero means 2, and
    // negative an open differential.
    float limited_slip;
} crm_engine;

// What the driver does. It lasts until it is set again.
typedef struct crm_vehicle_controls {
    // Share of full throttle, from -1 to 1. With an automatic gearbox a negative one reverses, and one that is against
    // the vehicle's motion brakes it first. With a manual one it is from 0 to 1.
    float throttle;
    float steering;  // share of full lock, from -1 to 1, which is to the right. It does nothing in 2D
    float brake;     // 0 to 1
    float handbrake; // 0 to 1
    float clutch;    // 0 to 1, at which the engine is free of the wheels
    int gear;        // of a manual gearbox: -1 is reverse, and 0 is neutral
} crm_vehicle_controls;

// What a game adds to one wheel, for a drivetrain or steering of its own. It lasts until it is set again.
typedef struct crm_wheel_controls {
    float torque;       // N m, which is positive forwards
    float brake_torque; // N m
    float steer_angle;  // radians to the right. It does nothing in 2D, or to a track
} crm_wheel_controls;

// What a vehicle is doing, after the latest step.
typedef struct crm_vehicle_state {
    float speed;          // m/s forwards, over what it stands on
    float engine_speed;   // rad/s
    float engine_load;    // share of its peak torque that the engine gives
    float stored_energy;  // J in its springs, its anti-roll bars and the spin of its wheels
    int gear;             // -1 is reverse, and 0 is neutral
    bool shifting;        // it is changing into that gear
    int wheel_count;      // how many it has
    int wheels_on_ground; // and how many of them touch something
} crm_vehicle_state;

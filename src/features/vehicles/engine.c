// The engine is a source of torque whose speed follows the wheels'. Its flywheel stores nothing that could reach them,
// so with no throttle it can only take energy away.
#include "features/vehicles/engine.h"

#include "features/vehicles/work.h"

// As fractions of the greatest engine speed: where an automatic gearbox changes up, with no throttle and with all of
// it; and up to where the clutch slips as the vehicle pulls away at full throttle.
#define CRMD_EARLY_SHIFT 0.5f
#define CRMD_LATE_SHIFT 0.9f
#define CRMD_LAUNCH_SPEED 0.45f

// It changes down when the lower gear would be under this fraction of the speed for changing up, so it does not hunt.
#define CRMD_SHIFT_HYSTERESIS 0.8f

// 1/s at which the engine's speed follows what the wheels or the throttle call for.
#define CRMD_ENGINE_RESPONSE 15.0f

float crmd_driven_radius(const crmd_wheel *wheels, int count) {
    float inverse = 0;
    for (int i = 0; i < count; i++) inverse += wheels[i].def.drive / wheels[wheels[i].rotor].def.radius;
    return inverse > 0 ? 1 / inverse : wheels[0].def.radius;
}

// From the engine to the wheels, and positive in reverse too.
static float crmd_gear_ratio(const crm_engine *engine, int gear) {
    if (gear == 0) return 0;
    return engine->final_drive * (gear < 0 ? engine->reverse_gear : engine->gears[gear - 1]);
}

static float crmd_torque_share_at(const crm_engine *engine, float speed) {
    const float place = crm_clamp(speed / engine->max_speed, 0, 1) * (float)(CRM_TORQUE_SAMPLES - 1);
    const int below = crm_min_int((int)place, CRM_TORQUE_SAMPLES - 2);
    return engine->curve[below] + (place - (float)below) * (engine->curve[below + 1] - engine->curve[below]);
}

// The forward gear for a speed of the wheels, starting from the present one.
static int crmd_automatic_gear(const crm_engine *engine, int gear, float spin, float throttle) {
    const float shift_speed = (CRMD_EARLY_SHIFT + (CRMD_LATE_SHIFT - CRMD_EARLY_SHIFT) * throttle) * engine->max_speed;
    while (gear < CRM_MAX_GEARS && engine->gears[gear] > 0 && spin * crmd_gear_ratio(engine, gear) > shift_speed)
        gear++;
    while (gear > 1 && spin * crmd_gear_ratio(engine, gear - 1) < CRMD_SHIFT_HYSTERESIS * shift_speed) gear--;
    return gear;
}

// Chooses an automatic's gear. Throttle against the motion of the gear that it is in goes to the brakes instead.
static int crmd_choose_gear(const crmd_vehicle *vehicle, const crmd_vehicle_motion *motion, float rolling_spin,
                            bool grounded, float *throttle, float *brake) {
    const float pedal = vehicle->controls.throttle;
    int gear = motion->gear ? motion->gear : 1;
    *throttle = crm_abs(pedal);
    if (pedal * (float)gear < 0) {
        const bool still_moving = motion->speed * (pedal < 0 ? 1.0f : -1.0f) > crmd_crawl_speed(vehicle);
        if (!still_moving) return pedal < 0 ? -1 : 1;
        *brake = crm_max(*brake, *throttle);
        *throttle = 0;
    }
    if (gear < 0) return pedal == 0 && motion->speed > crmd_crawl_speed(vehicle) ? 1 : gear;
    if (grounded && motion->shift_time == 0)
        gear = crmd_automatic_gear(&vehicle->def.engine, gear, rolling_spin, *throttle);
    return gear;
}

crmd_drive_demand crmd_run_engine(const crmd_vehicle *vehicle, crmd_vehicle_motion *motion, float spin,
                                  float rolling_spin, bool grounded, float h) {
    const crm_engine *engine = &vehicle->def.engine;
    crmd_drive_demand demand = {0, 0, 0, 0, vehicle->controls.brake};
    if (vehicle->def.type == CRM_TRAILER) return demand;
    float throttle = vehicle->controls.throttle;
    const int gear = engine->manual
                         ? vehicle->controls.gear
                         : crmd_choose_gear(vehicle, motion, rolling_spin, grounded, &throttle, &demand.brake);
    motion->shift_time = crm_max(motion->shift_time - h, 0);
    const bool between_forward_gears = gear != motion->gear && gear > 0 && motion->gear > 0;
    if (between_forward_gears) motion->shift_time = crm_max(engine->shift_time, 0);
    motion->gear = gear;

    const float ratio = crmd_gear_ratio(engine, gear);
    const float engaged = gear && motion->shift_time == 0 ? 1 - vehicle->controls.clutch : 0;
    demand.direction = (float)((gear > 0) - (gear < 0));
    const float shaft_speed = demand.direction * spin * ratio, range = engine->max_speed - engine->idle_speed;
    const float launch =
        engine->idle_speed + throttle * crm_max(CRMD_LAUNCH_SPEED * engine->max_speed - engine->idle_speed, 0);
    const float speed = crm_max(shaft_speed, launch);
    const float drag = crm_max(engine->drag, 0) * crm_max(shaft_speed - engine->idle_speed, 0) / range;
    const float share = throttle * crmd_torque_share_at(engine, speed) - (1 - throttle) * drag;
    const float torque = engaged * share * engine->torque * ratio;
    demand.torque = crm_max(torque, 0);
    demand.drag = crm_max(-torque, 0);
    demand.max_spin = engine->max_speed * crm_inverse_or_zero(ratio);

    const float freedom = gear ? vehicle->controls.clutch : 1;
    const float wanted = speed + freedom * (engine->idle_speed + throttle * range - speed);
    const float response = CRMD_ENGINE_RESPONSE * h;
    motion->engine_speed += (wanted - motion->engine_speed) * response / (1 + response);
    motion->engine_load = crm_max(engaged * share, 0);
    return demand;
}

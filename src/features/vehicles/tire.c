// With s the slip as a fraction of that at which grip peaks, the force is that of a brush tyre with an even pressure
// (after Pacejka, "Tyre and Vehicle Dynamics", chapter 3), as a parabola:
//
//   force = friction load s (2 - s),  for s up to 1;   s = slip speed / (peak_slip speed)
//
// and from there to CRMD_FULL_SKID the friction falls from static to kinetic. It is solved implicitly, as a constraint
// whose softness is in proportion to the speed. So it is stable at any step, and at a standstill it is rigid, which is
// static friction: nothing divides by the speed, and a parked car does not creep.
#include "features/vehicles/tire.h"

#include "world/pairings.h"

#define CRMD_FULL_SKID 3.0f

// Each iteration squares the error of the one before, and the result is then scaled onto the ellipse.
enum { CRMD_ELLIPSE_ITERATIONS = 2 };

crm_pairing crmd_tire_pairing(const crmd_world *world, const crmd_wheel_def *tire, const crm_material *ground) {
    crm_material material = crm_default_material;
    material.friction = tire->friction;
    material.static_friction = tire->static_friction;
    material.id = tire->material_id;
    return crmd_pairing_of(world, &material, ground);
}

// The factor 2 - s is from the latest substep. That iteration converges from one side, since its slope is within 0
// to 1.
void crmd_prepare_tire(const crmd_world *world, const crmd_vehicle_work *work, int index,
                       const crmd_velocity *chassis) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    const crmd_wheel_def *def = &work->wheels[index].def;
    const crmd_shape_record *surface = wheel->ground.candidate->surface;
    if (wheel->surface != surface) {
        wheel->surface = surface;
        wheel->pairing = crmd_tire_pairing(world, def, &surface->material);
        wheel->rolling_resistance = crm_max(def->rolling_resistance, surface->material.rolling_resistance);
    }
    const float skid = wheel->motion.skid, sliding = crm_clamp((skid - 1) / (CRMD_FULL_SKID - 1), 0, 1);
    const float peak = wheel->pairing.static_friction, friction = peak + sliding * (wheel->pairing.friction - peak);
    const float max_side = work->vehicle->def.max_side_friction > 0 ? work->vehicle->def.max_side_friction : CRM_HUGE;
    wheel->friction[0] = friction;
    wheel->friction[1] = crm_min(friction * def->side_grip, max_side);
    wheel->motion.friction = crm_min(peak * def->side_grip, max_side);
    wheel->ground_speed = crmd_vehicle_row_speed(&wheel->along, &wheel->on_ground, chassis);
    const float speed = crm_abs(wheel->ground_speed) / (2 - crm_min(skid, 1));
    wheel->slip_speed[0] = def->peak_slip * speed;
    wheel->slip_speed[1] = def->peak_slip_angle * speed;
    const crmd_rotor *rotor = crmd_rotor_of(work, index);
    wheel->torque_coupling =
        -crmd_spin_dot(wheel->along.angular, rotor->response) - rotor->radius * rotor->inverse_inertia;
}

// The impulses within the friction ellipse that leave the least slip. With K an inverse mass, `free` the slip without
// the impulse, N the normal impulse, and u the impulse as a fraction of its limit in that direction:
//
//   u = -friction free / (friction^2 K N + friction slip_speed + nu)
//
// where nu is zero if that leaves |u| within 1, and otherwise makes it 1. Then a sliding tyre is opposed along its
// slip, however the masses differ. Newton's method on 1 / |u| finds nu from below (More and Sorensen, "Computing a
// Trust Region Step", 1983).
CRM_INLINE void crmd_fit_to_ellipse(const crmd_wheel_work *wheel, const float free[2], const float inverse_mass[2],
                                    float impulse[2]) {
    const float load = wheel->normal.impulse;
    float pull[2], give[2], u[2], nu = 0;
    CRM_UNROLL for (int i = 0; i < 2; i++) {
        const float friction = wheel->friction[i];
        pull[i] = -friction * free[i];
        give[i] = friction * (friction * inverse_mass[i] * load + wheel->slip_speed[i]) + CRM_TINY;
        nu = crm_max(nu, crm_abs(pull[i]) - give[i]);
    }
    float size;
    for (int iteration = 0;; iteration++) {
        const float inverse[2] = {1 / (give[0] + nu), 1 / (give[1] + nu)};
        CRM_UNROLL for (int i = 0; i < 2; i++) u[i] = pull[i] * inverse[i];
        size = u[0] * u[0] + u[1] * u[1];
        if (size <= 1 || iteration == CRMD_ELLIPSE_ITERATIONS) break;
        nu += size * (crm_sqrt(size) - 1) / (u[0] * u[0] * inverse[0] + u[1] * u[1] * inverse[1]);
    }
    const float scale = size > 1 ? load / crm_sqrt(size) : load;
    CRM_UNROLL for (int i = 0; i < 2; i++) impulse[i] = u[i] * scale * wheel->friction[i];
}

// A wheel is far lighter than its vehicle, so a brake and a tyre that took turns would hardly converge. They are solved
// as a block. The rotor's torque either brings it to its target, which leaves the Schur complement for the tyre's
// inverse mass; or it is at a bound. If it was at one, that is tried first, as it mostly still is.
void crmd_solve_tire(crmd_wheel_work *wheel, crmd_rotor *rotor, crmd_velocity *chassis) {
    const float slip = crmd_vehicle_row_speed(&wheel->along, &wheel->on_ground, chassis) - rotor->radius * rotor->spin;
    const float stopping = (crmd_rotor_speed(rotor, chassis) - rotor->target) * rotor->inertia_with_chassis;
    const float coupling = wheel->torque_coupling, held = coupling * rotor->inertia_with_chassis;
    const float rolling = wheel->along.inverse_mass + rotor->radius * rotor->radius * rotor->inverse_inertia;
    float inverse_mass[2] = {0, 0}, free[2] = {0, 0}, impulse[2];
    if (CRMD_DIMENSIONS > 2) {
        inverse_mass[1] = wheel->across.inverse_mass;
        free[1] = crmd_vehicle_row_speed(&wheel->across, &wheel->on_ground, chassis) -
                  inverse_mass[1] * wheel->across.impulse;
    }
    float torque = rotor->bound < 0 ? rotor->low : rotor->high;
    for (bool tried_target = false;;) {
        inverse_mass[0] = rotor->bound ? rolling : crm_max(rolling - coupling * held, 0);
        free[0] = slip + coupling * (rotor->bound ? torque - rotor->impulse : -stopping) -
                  inverse_mass[0] * wheel->along.impulse;
        crmd_fit_to_ellipse(wheel, free, inverse_mass, impulse);
        const float wanted = rotor->impulse - stopping - held * (impulse[0] - wheel->along.impulse);
        const int bound = (wanted > rotor->high) - (wanted < rotor->low);
        if (rotor->bound && (bound == rotor->bound || tried_target)) break;
        tried_target = !rotor->bound;
        rotor->bound = tried_target ? bound : 0;
        torque = crm_clamp(wanted, rotor->low, rotor->high);
        if (tried_target && !bound) break;
    }
    crmd_turn_rotor(rotor, chassis, torque - rotor->impulse);
    rotor->impulse = torque;
    crmd_apply_tire(wheel, rotor, chassis, impulse[0], impulse[1]);
}

void crmd_solve_rotor(crmd_rotor *rotor, crmd_velocity *chassis) {
    const float excess = crmd_rotor_speed(rotor, chassis) - rotor->target;
    const float torque = crm_clamp(rotor->impulse - excess * rotor->inertia_with_chassis, rotor->low, rotor->high);
    crmd_turn_rotor(rotor, chassis, torque - rotor->impulse);
    rotor->impulse = torque;
}

void crmd_measure_slip(const crmd_vehicle_work *work, int index, const crmd_velocity *chassis) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    const crmd_wheel_def *def = &work->wheels[index].def;
    const crmd_rotor *rotor = crmd_rotor_of(work, index);
    const float speed = crmd_vehicle_row_speed(&wheel->along, &wheel->on_ground, chassis);
    const float inverse = 1 / crm_max(crm_abs(speed), crmd_crawl_speed(work->vehicle));
    crmd_wheel_motion *motion = &wheel->motion;
    motion->slip = (rotor->radius * rotor->spin - speed) * inverse;
    if (CRMD_DIMENSIONS > 2)
        motion->side_slip = crmd_vehicle_row_speed(&wheel->across, &wheel->on_ground, chassis) * inverse;
    const float along = motion->slip / def->peak_slip, across = motion->side_slip / def->peak_slip_angle;
    motion->skid = crm_sqrt(along * along + across * across);
}

// The friction of a tyre, solved together with the torque on its wheel.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/work.h"

// The friction between a tyre and a material, by the same rules as between two shapes.
CRM_INTERNAL crm_pairing crmd_tire_pairing(const crmd_world *world, const crmd_wheel_def *tire,
                                           const crm_material *ground);

// For a wheel with ground rows, once they have been warm started: sets its friction and slip speeds.
CRM_INTERNAL void crmd_prepare_tire(const crmd_world *world, const crmd_vehicle_work *work, int wheel,
                                    const crmd_velocity *chassis);

// One iteration of a tyre that has a load, with its rotor.
CRM_INTERNAL void crmd_solve_tire(crmd_wheel_work *wheel, crmd_rotor *rotor, crmd_velocity *chassis);

// One iteration of a rotor alone.
CRM_INTERNAL void crmd_solve_rotor(crmd_rotor *rotor, crmd_velocity *chassis);

// Brings a tyre's accumulated impulses to these.
CRM_INLINE void crmd_apply_tire(crmd_wheel_work *wheel, crmd_rotor *rotor, crmd_velocity *chassis, float along,
                                float across) {
    rotor->spin -= (along - wheel->along.impulse) * rotor->radius * rotor->inverse_inertia;
    crmd_vehicle_row_apply(&wheel->along, &wheel->on_ground, chassis, along);
    if (CRMD_DIMENSIONS > 2) crmd_vehicle_row_apply(&wheel->across, &wheel->on_ground, chassis, across);
}

// At the end of a substep: sets a touching wheel's slip and skid.
CRM_INTERNAL void crmd_measure_slip(const crmd_vehicle_work *work, int wheel, const crmd_velocity *chassis);

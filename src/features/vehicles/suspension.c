// A wheel has no mass of its own along its suspension, so it follows the ground, and the spring acts between that and
// the chassis. Ground that leans from the axis by a cosine c shortens the suspension at 1 / c of the closing speed, and
// by virtual work pushes with 1 / c of the spring's force: a wheel pays for the height that it climbs.
#include "features/vehicles/suspension.h"

// In the weights that a wheel carries at rest: the most that its damper pushes with, as one with a blow-off valve does.
// Without it a kerb at speed would be as hard as a wall.
#define CRMD_MAX_DAMPER_FORCE 3.0f

// From its full length.
CRM_INLINE float crmd_spring_compression(const crmd_vehicle_work *work, int wheel) {
    const float full_length = crmd_full_length(&work->wheels[wheel]);
    return crm_clamp(full_length - work->wheel_work[wheel].reach, 0, full_length);
}

// With k the stiffness, b that of the bar, d the damping and x the compression:
//
//   force = k x + b (x - x_partner) - max(d, h (k + b)) speed / c,   impulse = h force / c
//
// which is speed + spring_softness impulse = spring_speed. The damping is implicit, and no less than that of implicit
// Euler, so any stiffness is stable. A partner that hangs is lifted by the bar until its own spring balances that.
void crmd_prepare_spring(const crmd_vehicle_work *work, int index, float h) {
    const crmd_wheel *wheel = &work->wheels[index], *partner = &work->wheels[wheel->partner];
    crmd_wheel_work *own = &work->wheel_work[index];
    const float stiffness = crmd_spring_stiffness(wheel), compression = crmd_spring_compression(work, index);
    float force = stiffness * compression, bar = 0;
    if (partner != wheel) {
        const float other = crmd_spring_stiffness(partner);
        bar = crmd_bar_stiffness(wheel, partner);
        const float lifted = bar * compression / (other + bar);
        force += bar * (compression - crm_max(crmd_spring_compression(work, wheel->partner), lifted));
    }
    const float damping = 4 * CRM_PI * crm_max(wheel->def.damping_ratio, 0) * wheel->def.frequency * wheel->sprung_mass;
    const float compliance = own->cosine / crm_max(h * (stiffness + bar), damping);
    const float max_force = force + CRMD_MAX_DAMPER_FORCE * stiffness * wheel->sag;
    own->spring_speed = force * compliance;
    own->spring_softness = own->cosine * compliance / h;
    own->max_spring_impulse = compression > 0 ? h * crm_max(max_force, 0) / own->cosine : 0;
}

float crmd_suspension_energy(const crmd_wheel *wheels, int count) {
    float energy = 0;
    for (const crmd_wheel *wheel = wheels; wheel < wheels + count; wheel++) {
        const crmd_wheel *partner = &wheels[wheel->partner];
        const float stiffness = crmd_spring_stiffness(wheel), bar = crmd_bar_stiffness(wheel, partner);
        const float own = crmd_full_length(wheel) - wheel->motion.length,
                    other = crmd_full_length(partner) - partner->motion.length;
        const float compression = crm_max(own, bar * other / (stiffness + bar));
        const float twist = compression - crm_max(other, bar * own / (crmd_spring_stiffness(partner) + bar));
        energy += stiffness * compression * compression / 2 + bar * twist * twist / 4;
    }
    return energy;
}

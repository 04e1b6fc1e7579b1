// Mass scaling against high mass ratios.
//
// A contact is as stiff as its lighter body can bear, and passes a load on at that body's pace. A crate would sink into
// a light box and rock, and the limbs in a heap into each other. For the length of the solve such a body is given more
// inertia, but no more weight. It gets less the faster it moves, so the energy that comes with it stays small.
#include "dynamics/mass_scaling.h"

#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

#define CRMD_MOST_BALLAST 256.0f

// m/s. What is lent carries no more energy than the most that could be lent would have at this speed.
#define CRMD_BALLAST_SPEED 0.5f

// Ballast stays as it is until the load has changed by this factor. One that followed a rocking body would keep it so.
#define CRMD_BALLAST_BAND 2.0f

// The mass that a body's load calls for.
static float crmd_mass_for_load(crmd_world *world, int body, float load) {
    crmd_body_record *record = &world->bodies.record[body];
    const float wanted = load / (CRMD_UNEVEN * crmd_length(world->gravity));
    if (wanted > CRMD_BALLAST_BAND * record->scaled_mass) record->scaled_mass = wanted;
    return record->scaled_mass = crm_min(record->scaled_mass, 2 * CRMD_BALLAST_BAND * wanted);
}

void crmd_scale_mass(crmd_world *world, crmd_mass_scaling *scaling, float load) {
    crmd_body_table *bodies = &world->bodies;
    const int body = scaling->body;
    scaling->scaled = false;
    if (load == 0 && (bodies->record[body].scaled_mass == 0 || !bodies->record[body].pair_count)) return;
    const crmd_body_sweep *sweep = &bodies->sweep[body];
    const float speed = crmd_length(bodies->velocity[body].linear) +
                        crmd_spin_length(bodies->velocity[body].angular) * (sweep->max_extent + sweep->convex_radius);
    const float haste = crm_max(speed / (CRMD_BALLAST_SPEED * world->unit), 1),
                ease = crmd_body_inverse_mass(world, body);
    float factor = crm_min(scaling->max_mass * ease / (haste * haste), CRMD_MOST_BALLAST);
    if (factor > 1) factor = crm_min(factor, crmd_mass_for_load(world, body, load) * ease);
    scaling->scaled = factor > 1;
    if (!scaling->scaled) return;
    crmd_inverse_mass *inverse_mass = &bodies->inverse_mass[body];
    scaling->inverse_mass = inverse_mass->linear;
    scaling->force = bodies->load[body].force;
    scaling->inertia = bodies->inertia[body];
    bodies->load[body].force = crmd_add_scaled(scaling->force, world->gravity, (1 - factor) / ease);
    inverse_mass->linear = crmd_scale(inverse_mass->linear, 1 / factor);
    inverse_mass->angular = crmd_inertia_scale(inverse_mass->angular, 1 / factor);
    crmd_scale_inverse_inertia(&bodies->inertia[body], 1 / factor);
}

void crmd_restore_mass(crmd_world *world, const crmd_mass_scaling *scaling) {
    if (!scaling->scaled) return;
    world->bodies.inverse_mass[scaling->body].linear = scaling->inverse_mass;
    world->bodies.load[scaling->body].force = scaling->force;
    world->bodies.inertia[scaling->body] = scaling->inertia;
    crmd_update_inverse_inertia(world, scaling->body);
}

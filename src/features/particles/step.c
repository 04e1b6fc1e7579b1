// A set keeps its particles packed: the last takes the place of one that is removed. Each set has random numbers of its
// own.
#include "features/particles/step.h"

#include "base/assert.h"
#include "base/fnv.h"
#include "base/lanes.h"
#include "base/slots.h"
#include "base/thread_pool.h"
#include "dynamics/brakes.h"
#include "features/particles/integrate.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

#include <math.h>

// Runs that are worth a thread's while.
enum { CRMD_PARTICLE_RUN_GRAIN = 8 };

// From 0 up to 1: the top bits of Knuth's 64-bit linear congruential generator.
CRM_INLINE float crmd_particle_random(crmd_particle_set *set) {
    set->random_state = set->random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (float)(int32_t)(set->random_state >> 40) / 16777216.0f;
}

// From -1 to 1 along each axis.
static crmd_vec crmd_particle_random_in_cube(crmd_particle_set *set) {
    crmd_vec v = crmd_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        v = crmd_add_scaled(v, crmd_unit(axis), 2 * crmd_particle_random(set) - 1);
    return v;
}

void crmd_emit_particle(const crmd_world *world, crmd_particle_set *set, const crmd_emitter *emitter, crmd_dvec origin,
                        int body, float ago) {
    CRM_ASSERT(set->count < set->def.capacity);
    crmd_vec scatter = crmd_zero(), velocity = emitter->velocity, in_ball = crmd_zero();
    if (crmd_largest(emitter->size) > 0)
        scatter = crmd_scale(crmd_mul(crmd_particle_random_in_cube(set), emitter->size), 0.5f);
    if (emitter->spread > 0) {
        do in_ball = crmd_particle_random_in_cube(set);
        while (crmd_length_squared(in_ball) > 1);
    }
    velocity = crmd_add_scaled(velocity, in_ball, emitter->spread);
    crmd_dvec position = crmd_point_at(crmd_point_at(origin, emitter->position), scatter);
    if (body) {
        const crmd_dframe now = world->bodies.transform[body], before = world->bodies.start_transform[body];
        const crmd_rot rot =
            ago > 0 ? crmd_rot_turn(now.rot, crmd_spin_scale(crmd_rot_angle_to(now.rot, before.rot), ago)) : now.rot;
        const crmd_vec arm =
            crmd_rotate(rot, crmd_sub(crmd_add(emitter->position, scatter), world->bodies.local_center[body]));
        position = crmd_point_at(crmd_dvec_lerp(now.position, before.position, ago), arm);
        velocity = crmd_add(crmd_rotate(rot, velocity), crmd_point_velocity(&world->bodies.velocity[body], arm));
    }
    const float life =
        emitter->lifetime + (emitter->lifetime_spread > 0 ? emitter->lifetime_spread * crmd_particle_random(set) : 0);
    const bool has_lifetime = emitter->lifetime + emitter->lifetime_spread > 0;
    crmd_place_particle(set, set->count, position);
    crmd_particle_put(set, CRMD_PARTICLE_VELOCITY, set->count, velocity);
    crmd_particle_column(set, CRMD_PARTICLE_LIFE)[set->count++] = has_lifetime ? life : HUGE_VALF;
    set->has_lifetimes |= has_lifetime;
}

static void crmd_remove_expired_particles(crmd_particle_set *set, int first) {
    const float *lives = crmd_particle_column(set, CRMD_PARTICLE_LIFE);
    for (int i = first; set->has_lifetimes && i < set->count;) {
        const unsigned expired = ~crm_lanes_bits(crm_lanes_positive(crm_lanes_load(lives + i))) & 0xFF;
        i += expired ? crm_lowest_bit(expired) : CRM_LANES;
        if (expired && i < set->count) crmd_particle_copy(set, i, --set->count);
    }
}

// Moves the particles from `first` on.
static void crmd_advance_particles(crmd_world *world, crmd_particle_set *set, int first, float seconds,
                                   float birth_interval) {
    if (first == set->count) return;
    // The lanes past the last particle hold copies of it.
    CRM_ASSERT(first < set->count && set->count + CRM_LANES - 1 <= set->stride);
    for (int i = 0; i < CRM_LANES - 1; i++) crmd_particle_copy(set, set->count + i, set->count - 1);
    crmd_particle_run run = {world, set, first, set->count - first, seconds, birth_interval};
    crm_parallel_for(&world->pool, crmd_advance_particles_task, &run,
                     (run.count + CRMD_PARTICLE_RUN - 1) / CRMD_PARTICLE_RUN, CRMD_PARTICLE_RUN_GRAIN);
    crmd_remove_expired_particles(set, first);
}

// Each is born at its own time in the step and moves for the rest, so a stream has no clumps at any step length.
static void crmd_run_emitter(crmd_world *world, crmd_particle_set *set) {
    const crmd_emitter *emitter = &set->def.emitter;
    const int body = emitter->body.id ? crm_slots_find(&world->bodies.slots, world->tag, emitter->body.id) : 0;
    if (emitter->rate == 0 || (emitter->body.id && (!body || crmd_body_is(world, body, CRMD_IS_DISABLED)))) return;
    const double total = (double)set->emit_remainder + (double)emitter->rate * (double)world->seconds,
                 due = floor(total);
    const int first = set->count, free_count = set->def.capacity - first,
              count = due < free_count ? (int)due : free_count;
    set->emit_remainder = (float)(total - due);
    if (count == 0) return;
    // Where there is no room for all, those that are born still spread over the step.
    const float birth_interval = (float)(due / count) / emitter->rate;
    const float seconds = crm_min((float)((total - 1) / (double)emitter->rate), world->seconds);
    for (int i = 0; i < count; i++)
        crmd_emit_particle(world, set, emitter, set->emitter_origin, body,
                           crm_max(seconds - (float)i * birth_interval, 0) / world->seconds);
    crmd_advance_particles(world, set, first, seconds, birth_interval);
}

void crmd_step_particles(crmd_world *world) {
    for (int i = crmd_next_particle_set(world, 0); i; i = crmd_next_particle_set(world, i)) {
        crmd_advance_particles(world, &world->particle_sets->all.at[i], 0, world->seconds, 0);
        crmd_run_emitter(world, &world->particle_sets->all.at[i]);
    }
}

void crmd_apply_explosion_to_particles(const crmd_world *world, const crmd_explosion *explosion) {
    for (int index = crmd_next_particle_set(world, 0); index; index = crmd_next_particle_set(world, index)) {
        const crmd_particle_set *set = &world->particle_sets->all.at[index];
        for (int i = 0; !(set->def.filter.layers & explosion->ignore) && i < set->count; i++) {
            const crmd_vec away =
                crmd_offset_from(crmd_import_point(world, explosion->position), crmd_particle_point(set, i));
            const float speed = explosion->speed * crmd_remaining_fraction(explosion->radius, crmd_length(away));
            const crmd_vec velocity = crmd_particle_get(set, CRMD_PARTICLE_VELOCITY, i);
            crmd_particle_put(set, CRMD_PARTICLE_VELOCITY, i,
                              crmd_add_scaled(velocity, crmd_direction(away, crmd_zero()), speed));
        }
    }
}

uint64_t crmd_hash_particles(const crmd_world *world, uint64_t hash) {
    for (int index = crmd_next_particle_set(world, 0); index; index = crmd_next_particle_set(world, index)) {
        const crmd_particle_set *set = &world->particle_sets->all.at[index];
        hash = crm_fnv_floats(hash + (uint64_t)index + set->random_state, &set->emit_remainder,
                              sizeof set->emit_remainder);
        for (int column = 0; column < CRMD_PARTICLE_COLUMNS; column++)
            hash = crm_fnv_floats(hash, crmd_particle_column(set, column), (size_t)set->count * sizeof(float));
    }
    return hash;
}

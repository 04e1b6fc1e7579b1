// The public functions that create, step, measure, hash and destroy a world.
#include "api/world.h"

#include "api/lift.h"
#include "api/motion.h"
#include "base/assert.h"
#include "base/atomic.h"
#include "base/bits.h"
#include "base/block_allocator.h"
#include "base/fnv.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/slots.h"
#include "base/thread_pool.h"
#include "collision/broad_phase.h"
#include "dynamics/continuous/trajectories.h"
#include "dynamics/islands.h"
#include "dynamics/mass.h"
#include "dynamics/rule_stages.h"
#include "dynamics/solver_dispatch.h"
#include "dynamics/step.h"
#include "dynamics/validate.h"
#include "features/list.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/events.h"
#include "world/feature.h"
#include "world/records.h"
#include "world/rules.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/world.h"

#include <string.h>

// The defaults of a world's definition: Hz, and m/s of closing speed under which an impact sends no event.
#define CRMD_SUBSTEP_RATE 240.0f
#define CRMD_IMPACT_THRESHOLD 0.1f

bool crmd_check_world_def(crm_call call, const crmd_world_def *def) {
    if (!def->allocator.allocate != !def->allocator.release)
        return crm_fail(call, CRM_BAD_ARGUMENT, "allocator needs both allocate and release, or neither");
    if (def->threads < 0 || def->threads > CRM_MAX_THREADS)
        return crm_fail(call, CRM_BAD_ARGUMENT, "threads is %d, but must be between 0 and %d", def->threads,
                        CRM_MAX_THREADS);
    if (def->tag >= CRM_TAGS)
        return crm_fail(call, CRM_BAD_ARGUMENT, "tag is %lu, but must be below %d", (unsigned long)def->tag, CRM_TAGS);
    return CRM_CHECK_FINITE(call, "gravity", def->gravity) &&
           (def->units_per_meter == 0 || crm_check_range(call, "units_per_meter", def->units_per_meter, 1e-3f, 1e4f)) &&
           (def->substep_rate == 0 || crm_check_range(call, "substep_rate", def->substep_rate, 1, 1e5f)) &&
           crm_check_not_negative(call, "impact_threshold", def->impact_threshold);
}

// Mixes a word into a hash, with the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
CRM_INLINE uint64_t crmd_mix_hash(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) + UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94D049BB133111EB);
    return hash ^ hash >> 31;
}

crmd_world *crmd_world_create(const crmd_world_def *def) {
    crmd_world_def blank;
    CRM_CLEAR(blank);
    if (!def) def = &blank;
    crm_report report;
    CRM_CLEAR(report);
    report.log = def->log;
    const crm_call call = {&report, __func__};
    if (!crmd_check_world_def(call, def)) return NULL;
    crm_memory memory = {def->allocator, 0, 0, 0};
    crmd_world *world = (crmd_world *)crm_allocate_zeroed(&memory, sizeof *world);
    if (world) {
        world->memory = memory;
        world->report = report;
        crmd_list_features(&world->features);
        // Two worlds that exist at once differ in their address, which is all that is known without global state.
        world->tag = def->tag ? def->tag : 1 + (uint32_t)(crmd_mix_hash(0, (uintptr_t)world) % (CRM_TAGS - 1));
        world->gravity = def->gravity;
        world->unit = def->units_per_meter > 0 ? def->units_per_meter : 1;
        world->substep_rate = def->substep_rate > 0 ? def->substep_rate : CRMD_SUBSTEP_RATE;
        world->impact_threshold =
            def->impact_threshold > 0 ? def->impact_threshold : CRMD_IMPACT_THRESHOLD * world->unit;
        world->ignore_events = def->ignore_events;
        world->never_sleep = def->never_sleep;
        world->solver = (crmd_solver *)crm_allocate_zeroed(&world->memory, sizeof(crmd_solver));
        world->impacts = (crmd_impacts *)crm_allocate_zeroed(&world->memory, sizeof(crmd_impacts));
        if (world->solver && world->impacts &&
            crm_pool_start(&world->pool, &world->memory, crm_max_int(def->threads, 1), def->jobs))
            return world;
        memory.refused = world->memory.refused;
        crmd_world_destroy(world);
    }
    crm_fail_for_memory(call, &memory);
    return NULL;
}

void crmd_world_destroy(crmd_world *world) {
    if (!CRMD_OUTSIDE_HOOK(world)) return;
    crm_pool_stop(&world->pool, &world->memory);
    crmd_release_solver(&world->memory, world->solver);
    crmd_release_impacts(&world->memory, world->impacts);
    for (int i = 0; i < CRMD_FEATURES; i++) world->features.at[i].release(world);
    crmd_release_tables(world);
    crm_memory memory = world->memory; // which is in the block that it is about to free
    crm_release(&memory, world, sizeof *world);
}

#ifdef CAROM_ASSERTIONS
// The validator: asserts that all of a world is consistent.
static void crmd_validate_world(const crmd_world *world) {
    crmd_validate_tables(world);
    crmd_validate_rules(world);
    for (int i = 0; i < CRMD_FEATURES; i++)
        if (world->features.at[i].validate) world->features.at[i].validate(world);
}
#endif

crm_status crmd_world_step(crmd_world *world, float seconds) {
    if (!CRMD_OUTSIDE_HOOK(world) || !crm_check_range(CRMD_CALL(world), "seconds", seconds, 0, CRMD_MAX_STEP))
        return crmd_failure(world);
    CRM_VALIDATE(crmd_validate_world(world));
    if (seconds < CRMD_MIN_STEP) return CRM_OK;
    crmd_lift_reshaped_bodies(world);
    const float taken = crmd_step(world, seconds);
    CRM_VALIDATE(crmd_validate_world(world));
    if (taken == seconds) return CRM_OK;
    if (crmd_found_too_many(world))
        crm_fail(CRMD_CALL(world), CRM_OVER_LIMIT,
                 "over %d pairs of shapes have come to overlap; are thousands of bodies at one point?",
                 CRMD_MAX_NEW_PAIRS);
    else if (taken > 0)
        crm_fail(CRMD_CALL(world), CRM_OUT_OF_MEMORY, "out of memory after %g s of a long step", (double)taken);
    else
        crmd_out_of_memory(world, CRMD_CALL(world));
    crm_atomic_store(&world->new_pair_count, 0);
    return crmd_failure(world);
}

const char *crmd_world_error(const crmd_world *world) { return world ? world->report.message : "the world is null"; }

crm_status crmd_world_error_status(const crmd_world *world) { return crmd_failure(world); }

float crmd_world_units_per_meter(const crmd_world *world) { return world ? world->unit : 0; }

crmd_vec crmd_world_gravity(const crmd_world *world) { return world ? world->gravity : crmd_zero(); }

crm_status crmd_world_set_gravity(crmd_world *world, crmd_vec gravity) {
    if (!CRMD_OUTSIDE_HOOK(world) || !CRM_CHECK_FINITE(CRMD_CALL(world), "gravity", gravity))
        return crmd_failure(world);
    const bool changed = crmd_largest(crmd_abs(crmd_sub(gravity, world->gravity))) > 0;
    world->gravity = gravity;
    for (int body = 1; changed && body < world->bodies.slots.all.count; body++)
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) crmd_wake_body(world, body);
    return CRM_OK;
}

crmd_dvec crmd_world_origin(const crmd_world *world) { return world ? world->origin : crmd_dvec_zero(); }

crm_status crmd_world_set_origin(crmd_world *world, crmd_dvec origin) {
    const crmd_vec rounded = crmd_dvec_round(origin);
    if (!CRMD_OUTSIDE_HOOK(world) ||
        !crm_check_floats(CRMD_CALL(world), "origin", &rounded, sizeof rounded, CRMD_MAX_ORIGIN * world->unit))
        return crmd_failure(world);
    world->origin = origin;
    world->event_points_stale = true;
    return CRM_OK;
}

const crmd_event *crmd_world_events(const crmd_world *world, int *count) {
    if (count) *count = world ? world->events.count : 0;
    if (!world || !crm_check_not_null(CRMD_CALL(world), "count", count)) return NULL;
    crmd_refresh_event_points(world);
    return world->events.at;
}

static crmd_placement crmd_placement_of(const crmd_world *world, int body) {
    const crmd_placement placement = {crmd_body_handle(world, body), world->bodies.record[body].user_data,
                                      crmd_pose_of(world, body)};
    return placement;
}

int crmd_world_moved_bodies(const crmd_world *world, crmd_placement *moves, int capacity) {
    if (!world || !crm_check_output_array(CRMD_CALL(world), moves, capacity)) return 0;
    int count = 0;
    for (int i = 0; i < world->bodies.stepped_count; i++) {
        // Its slot may since have gone to a new body.
        if (!crmd_body_is(world, world->bodies.stepped[i], CRMD_HAS_MOVED)) continue;
        if (count < capacity) moves[count] = crmd_placement_of(world, world->bodies.stepped[i]);
        count++;
    }
    return count;
}

int crmd_world_bodies(const crmd_world *world, crmd_placement *bodies, int capacity) {
    if (!world || !crm_check_output_array(CRMD_CALL(world), bodies, capacity)) return 0;
    for (int body = 1, count = 0; body < world->bodies.slots.all.count && count < capacity; body++)
        if (crm_slots_in_use(&world->bodies.slots, body)) bodies[count++] = crmd_placement_of(world, body);
    return world->bodies.slots.used;
}

// The next awake body after `body`, or -1. Only those count towards momentum and energy.
CRM_INLINE int crmd_next_awake(const crmd_world *world, int body) {
    return world ? crm_bits_next(&world->bodies.awake, body + 1) : -1;
}

crmd_vec crmd_world_momentum(const crmd_world *world) {
    crmd_vec sum = crmd_zero();
    for (int body = crmd_next_awake(world, 0); body >= 0; body = crmd_next_awake(world, body))
        sum = crmd_add(sum, crmd_momentum_of(world, body));
    return sum;
}

crmd_spin crmd_world_angular_momentum(const crmd_world *world) {
    crmd_spin sum = crmd_spin_zero();
    for (int body = crmd_next_awake(world, 0); body >= 0; body = crmd_next_awake(world, body)) {
        const crmd_spin orbital =
            crmd_cross(crmd_export_point(world, world->bodies.transform[body].position), crmd_momentum_of(world, body));
        sum = crmd_spin_add(sum, crmd_spin_add(orbital, crmd_angular_momentum_of(world, body)));
    }
    return sum;
}

float crmd_world_kinetic_energy(const crmd_world *world) {
    double sum = 0;
    for (int body = crmd_next_awake(world, 0); body >= 0; body = crmd_next_awake(world, body))
        sum += (double)crmd_kinetic_energy_of(world, body);
    return (float)sum;
}

// The sign of a zero is left out, as nothing depends on it.
static uint64_t crmd_hash_floats(uint64_t hash, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        hash = crmd_mix_hash(hash, bits << 1 ? bits : 0);
    }
    return hash;
}

static uint64_t crmd_hash_bodies(const crmd_world *world, uint64_t hash) {
    for (int body = 1; body < world->bodies.slots.all.count; body++) {
        if (!crm_slots_in_use(&world->bodies.slots, body)) continue;
        const crmd_velocity *velocity = &world->bodies.velocity[body];
        hash = crmd_mix_hash(hash, 2 * (uint64_t)body + crmd_body_is(world, body, CRMD_IS_AWAKE));
        const crmd_dframe *frame = &world->bodies.transform[body];
        hash = crmd_hash_floats(hash, &frame->rot, sizeof frame->rot);
        hash = crm_fnv_doubles(hash, &frame->position, sizeof frame->position);
        hash = crmd_hash_floats(hash, &velocity->linear, sizeof velocity->linear);
        hash = crmd_hash_floats(hash, &velocity->angular, sizeof velocity->angular);
    }
    return hash;
}

uint64_t crmd_world_hash(const crmd_world *world) {
    if (!world) return 0;
    const crmd_features *features = &world->features;
    uint64_t hash = crmd_hash_bodies(world, crmd_hash_rules(world, crmd_hash_terrains(world, 0)));
    for (int i = 0; i < CRMD_FEATURES; i++) hash = features->at[features->hash_order[i]].hash(world, hash);
    return hash;
}

crm_stats crmd_world_stats(const crmd_world *world) {
    crm_stats stats;
    CRM_CLEAR(stats);
    if (!world) return stats;
    stats = world->stats;
    stats.bodies = world->bodies.slots.used;
    stats.shapes = world->shapes.slots.used;
    stats.joints = world->joints.slots.used;
    stats.pairs = world->pairs.used - world->pairs.sub_pairs;
    for (int body = crmd_next_awake(world, 0); body >= 0; body = crmd_next_awake(world, body)) stats.awake_bodies++;
    for (int i = 0; i < CRMD_FEATURES; i++)
        if (world->features.at[i].add_stats) world->features.at[i].add_stats(world, &stats);
    stats.bytes = world->memory.bytes;
    stats.peak_bytes = world->memory.peak_bytes;
    return stats;
}

crm_allocator crmd_block_allocator(void *block, size_t size) { return crm_block_allocator(block, size); }

const char *crmd_simd_name(void) { return crmd_solver_simd_name(); }

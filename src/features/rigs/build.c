// Builds a rig aside and gives it a slot only when nothing can fail any more, so a failure leaves the world as it was.
#include "features/rigs/build.h"

#include "base/assert.h"
#include "base/slots.h"
#include "features/rigs/sticks.h"
#include "math/frame.h"
#include "world/checks.h"

// The defaults of crmd_rig_settings, in metres and as a strain.
#define CRMD_POINT_RADIUS 0.02f
#define CRMD_RIG_TOLERANCE 0.05f

// The range of a rig's mass in kg, and of each point's share. Within it, no sum of inverse masses overflows a float.
#define CRMD_MIN_RIG_MASS 1e-6f
#define CRMD_MAX_RIG_MASS 1e6f

static bool crmd_check_rig_settings(const crmd_world *world, crm_call call, const crmd_rig_settings *settings) {
    return (settings->mass == 0 ||
            crm_check_range(call, "settings.mass", settings->mass, CRMD_MIN_RIG_MASS, CRMD_MAX_RIG_MASS)) &&
           (settings->radius == 0 || crmd_check_size(world, call, "settings.radius", settings->radius)) &&
           crmd_check_material(call, settings->material) &&
           crmd_check_velocity(world, call, "settings.velocity", settings->velocity) &&
           crm_check_not_negative(call, "settings.damping", settings->damping) &&
           crm_check_not_negative(call, "settings.tolerance", settings->tolerance);
}

bool crmd_check_stick(const crmd_world *world, crm_call call, const crmd_rig_def *def, const crmd_stick *stick) {
    if (!crmd_check_count(call, "a", stick->a, 0, def->point_count - 1) ||
        !crmd_check_count(call, "b", stick->b, 0, def->point_count - 1))
        return false;
    if (stick->a == stick->b) return crm_fail(call, CRM_BAD_ARGUMENT, "a and b are both %d", stick->a);
    const float length =
        stick->length == 0 ? crmd_distance(def->points[stick->a], def->points[stick->b]) : stick->length;
    return crmd_check_size(world, call, "length", length) &&
           crm_check_not_negative(call, "compliance", stick->compliance) &&
           crm_check_not_negative(call, "tear_strain", stick->tear_strain);
}

bool crmd_check_bend(crm_call call, const crmd_rig_def *def, const crmd_bend *bend) {
    if (!crmd_check_count(call, "a", bend->a, 0, def->point_count - 1) ||
        !crmd_check_count(call, "b", bend->b, 0, def->point_count - 1) ||
        !crmd_check_count(call, "c", bend->c, 0, def->point_count - 1))
        return false;
    if (bend->a == bend->b || bend->b == bend->c || bend->a == bend->c)
        return crm_fail(call, CRM_BAD_ARGUMENT, "a, b and c are %d, %d and %d, but must differ", bend->a, bend->b,
                        bend->c);
    return crm_check_not_negative(call, "compliance", bend->compliance) &&
           (!bend->limited || (crm_check_range(call, "min_angle", bend->min_angle, 0, CRM_PI) &&
                               crm_check_range(call, "max_angle", bend->max_angle, bend->min_angle, 2 * CRM_PI)));
}

// A definition's arrays.
enum { CRMD_RIG_POINTS, CRMD_RIG_STICKS, CRMD_RIG_BENDS };

// Checks one item of a definition's array. Its name is written out only if the check fails.
static bool crmd_check_rig_part(const crmd_world *world, crm_call call, const crmd_rig_def *def, int kind, int i) {
    if (kind == CRMD_RIG_STICKS) return crmd_check_stick(world, call, def, &def->sticks[i]);
    if (kind == CRMD_RIG_BENDS) return crmd_check_bend(call, def, &def->bends[i]);
    return crmd_check_point(world, call, "position", def->points[i]) &&
           (!def->shares || crm_check_range(call, "share", def->shares[i], CRMD_MIN_RIG_MASS, CRMD_MAX_RIG_MASS));
}

static bool crmd_check_rig_def(const crmd_world *world, crm_call call, const crmd_rig_def *def) {
    if (!crmd_check_count(call, "point_count", def->point_count, 1, CRMD_MAX_RIG_PARTS) ||
        !crmd_check_count(call, "stick_count", def->stick_count, 0, CRMD_MAX_RIG_PARTS) ||
        !crmd_check_count(call, "bend_count", def->bend_count, 0, CRMD_MAX_RIG_PARTS) ||
        !crm_check_not_null(call, "points", def->points) ||
        (def->stick_count && !crm_check_not_null(call, "sticks", def->sticks)) ||
        (def->bend_count && !crm_check_not_null(call, "bends", def->bends)))
        return false;
    const char *const names[] = {"points", "sticks", "bends"};
    const int counts[] = {def->point_count, def->stick_count, def->bend_count};
    crm_report quiet;
    CRM_CLEAR(quiet);
    for (int kind = CRMD_RIG_POINTS; kind <= CRMD_RIG_BENDS; kind++) {
        const crm_call trial = {&quiet, ""};
        for (int i = 0; i < counts[kind]; i++)
            if (!crmd_check_rig_part(world, trial, def, kind, i))
                return crm_fail(call, CRM_BAD_ARGUMENT, "%s[%d]%s", names[kind], i, quiet.message);
    }
    return crmd_check_rig_settings(world, call, &def->settings);
}

static void crmd_fill_rig(const crmd_world *world, crmd_rig_record *rig, const crmd_rig_def *def, crmd_dvec origin) {
    const crmd_rig_settings *settings = &def->settings;
    rig->radius = settings->radius > 0 ? settings->radius : CRMD_POINT_RADIUS * world->unit;
    rig->friction = (settings->material ? settings->material : &crm_default_material)->friction;
    rig->damping = settings->damping;
    rig->tolerance = settings->tolerance > 0 ? settings->tolerance : CRMD_RIG_TOLERANCE;
    rig->filter = settings->filter;
    if (!rig->filter.layers) rig->filter.layers = 1;
    rig->never_sleep = settings->never_sleep;
    rig->awake = rig->tethers_stale = true;
    rig->substep_multiplier = 1;
    const crmd_vec first = crmd_dvec_round(crmd_point_at(origin, def->points[0]));
    if (crmd_length(first) > CRMD_BASE_RANGE * world->unit) rig->base = first;
    double shares = 0;
    for (int i = 0; i < def->point_count; i++) shares += (double)(def->shares ? def->shares[i] : 1);
    const float per_share = (settings->mass > 0 ? settings->mass : 1) / (float)shares;
    for (int i = 0; i < def->point_count; i++) {
        rig->points[i].position = crmd_offset_in_rig(rig, crmd_point_at(origin, def->points[i]));
        rig->points[i].velocity = settings->velocity;
        rig->points[i].inverse_mass = rig->deltas[i].inverse_mass =
            1 / (per_share * (def->shares ? def->shares[i] : 1));
    }
    for (int i = 0; i < def->stick_count; i++) {
        crmd_stick *stick = &rig->sticks[i];
        *stick = def->sticks[i];
        if (stick->length == 0) stick->length = crmd_length(crmd_rig_span(rig, stick->a, stick->b));
    }
    for (int i = 0; i < def->bend_count; i++) {
        crmd_bend *bend = &rig->bends[i];
        *bend = def->bends[i];
        if (bend->limited) continue;
        bend->min_angle = bend->max_angle =
            crmd_bend_angle(crmd_rig_span(rig, bend->a, bend->b), crmd_rig_span(rig, bend->b, bend->c));
    }
}

bool crmd_reserve_rig_parts(crm_memory *memory, crmd_rig_record *rig) {
    CRM_ASSERT(!rig->points && rig->point_count > 0 && rig->point_count <= CRMD_MAX_RIG_PARTS);
    rig->group_count = (rig->point_count + CRMD_POINT_GROUP_POINTS - 1) / CRMD_POINT_GROUP_POINTS;
    return crmd_reserve_rig_table(memory, rig, CRMD_POINT_TABLE, rig->point_count + 1) &&
           crmd_reserve_rig_table(memory, rig, CRMD_STICK_TABLE, rig->stick_count) &&
           crmd_reserve_rig_table(memory, rig, CRMD_BEND_TABLE, rig->bend_count) &&
           crmd_reserve_rig_table(memory, rig, CRMD_GROUP_TABLE, rig->group_count);
}

bool crmd_batch_rig(crm_memory *memory, crmd_rig_record *rig) {
    CRM_ARRAY(uint64_t) colors = {NULL, 0, 0};
    if (!CRM_RESERVE(memory, colors, rig->point_count)) return false;
    crmd_color_sticks(rig, colors.at);
    CRM_RELEASE(memory, colors);
    if (!crmd_reserve_rig_table(memory, rig, CRMD_BATCH_TABLE, rig->batch_count)) return false;
    crmd_assign_stick_lanes(rig);
    return true;
}

// False when memory runs out.
static bool crmd_build_rig(crmd_world *world, crmd_rig_record *rig, const crmd_rig_def *def, crmd_dvec origin) {
    rig->point_count = def->point_count;
    rig->stick_count = def->stick_count;
    rig->bend_count = def->bend_count;
    if (!crmd_reserve_rig_parts(&world->memory, rig)) return false;
    crmd_fill_rig(world, rig, def, origin);
    crmd_bound_rig(world, rig);
    return crmd_batch_rig(&world->memory, rig);
}

bool crmd_reserve_rig(crmd_world *world) {
    if (!world->rigs) world->rigs = (crmd_rigs *)crm_allocate_zeroed(&world->memory, sizeof *world->rigs);
    return world->rigs && crm_slots_reserve(&world->memory, &world->rigs->slots) &&
           CRM_RESERVE(&world->memory, world->rigs->records, crm_slots_needed(&world->rigs->slots));
}

crmd_rig crmd_add_rig(crmd_world *world, crm_call call, const crmd_rig_def *def, crmd_dvec origin) {
    const crmd_rig none = {0};
    if (!crmd_check_rig_def(world, call, def)) return none;
    if (world->rigs && crm_slots_needed(&world->rigs->slots) > CRM_MAX_SLOTS) {
        crm_fail(call, CRM_OVER_LIMIT, "the world has as many rigs as it can hold");
        return none;
    }
    crmd_rig_record rig;
    CRM_CLEAR(rig);
    if (!crmd_reserve_rig(world) || !crmd_build_rig(world, &rig, def, origin)) {
        crmd_release_rig(&world->memory, &rig);
        crmd_out_of_memory(world, call);
        return none;
    }
    const int index = crm_slots_take(&world->rigs->slots);
    world->rigs->records.at[index] = rig;
    return crmd_rig_handle(world, index);
}

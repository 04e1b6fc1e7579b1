// The layouts of rigs in a saved world. The loader checks each rig as it would a definition, and builds its batches
// anew. What is marked as meaning is frozen: a change to it is a new version of the format (docs/save-format.md).
#include "features/rigs/save.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/slots.h"
#include "base/table.h"
#include "features/rigs/build.h"
#include "features/rigs/records.h"
#include "math/frame.h"
#include "world/checks.h"
#include "world/layouts.h"
#include "world/saved_slots.h"
#include "world/world.h"

#include <string.h>

static const crm_field crmd_point_layout[] = {CRM_KEPT(crmd_point, position, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_point, velocity, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_point, inverse_mass, CRM_AS_AMOUNT),
                                              CRM_END(crmd_point, "previous_delta tie tether_root tether_length")};

static const crm_field crmd_point_delta_layout[] = {CRM_CACHED(crmd_point_delta, delta, CRM_AS_NUMBER),
                                                    CRM_END(crmd_point_delta, "inverse_mass")};

static const crm_field crmd_stick_layout[] = {CRM_KEPT(crmd_stick, a, CRM_AS_INDEX),
                                              CRM_KEPT(crmd_stick, b, CRM_AS_INDEX),
                                              CRM_KEPT(crmd_stick, length, CRM_AS_AMOUNT),
                                              CRM_KEPT(crmd_stick, compliance, CRM_AS_AMOUNT),
                                              CRM_KEPT(crmd_stick, tear_strain, CRM_AS_AMOUNT),
                                              CRM_FLAG(crmd_stick, slack, CRM_MEANING),
                                              CRM_FLAG(crmd_stick, cut, CRM_MEANING),
                                              CRM_END(crmd_stick, "")};

static const crm_field crmd_bend_layout[] = {
    CRM_KEPT(crmd_bend, a, CRM_AS_INDEX),           CRM_KEPT(crmd_bend, b, CRM_AS_INDEX),
    CRM_KEPT(crmd_bend, c, CRM_AS_INDEX),           CRM_FLAG(crmd_bend, limited, CRM_MEANING),
    CRM_KEPT(crmd_bend, min_angle, CRM_AS_NUMBER),  CRM_KEPT(crmd_bend, max_angle, CRM_AS_NUMBER),
    CRM_KEPT(crmd_bend, compliance, CRM_AS_NUMBER), CRM_END(crmd_bend, "")};

static const crm_field crmd_tie_layout[] = {
    CRM_KEPT(crmd_tie, point, CRM_AS_INDEX), CRM_KEPT(crmd_tie, handle, CRM_AS_LONG),
    CRM_KEPT(crmd_tie, target, CRM_AS_DOUBLE), CRM_END(crmd_tie, "body dynamic")};

static const crm_field crmd_rig_record_layout[] = {
    CRM_KEPT(crmd_rig_record, point_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_rig_record, stick_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_rig_record, bend_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_rig_record, radius, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_rig_record, friction, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_rig_record, damping, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_rig_record, tolerance, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_rig_record, filter, CRM_MEANING, crmd_filter_layout),
    CRM_FLAG(crmd_rig_record, never_sleep, CRM_MEANING),
    CRM_FLAG(crmd_rig_record, awake, CRM_MEANING),
    CRM_ADDED(crmd_rig_record, base, CRM_AS_NUMBER, CRM_DOUBLES_VERSION),
    CRM_FLAG(crmd_rig_record, touched, CRM_CACHE),
    CRM_CACHED(crmd_rig_record, substep_multiplier, CRM_AS_INDEX),
    CRM_CACHED(crmd_rig_record, strain, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, low_strain_time, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, sleep_time, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, anchor_velocity, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, max_proxy_offset, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_rig_record, surroundings_hash, CRM_AS_LONG),
    CRM_END(crmd_rig_record,
            "tables batch_count group_count points deltas start_velocities first_end sticks links bends "
            "tolerated_angles batches groups ties mean_stick_length elastic tearable tethers_stale anchored grounded "
            "pushes "
            "body reach rate min_rate tears_left aabb")};

static const crm_field crmd_body_proxy_layout[] = {
    CRM_CACHED(crmd_body_proxy, handle, CRM_AS_LONG),
    CRM_CACHED(crmd_body_proxy, step_stamp, CRM_AS_LONG),
    CRM_FLAG(crmd_body_proxy, asleep, CRM_CACHE),
    CRM_NESTED(crmd_body_proxy, lag, CRM_CACHE, crmd_velocity_layout),
    CRM_NESTED(crmd_body_proxy, jump, CRM_CACHE, crmd_velocity_layout),
    CRM_NESTED(crmd_body_proxy, tolerated_lag, CRM_CACHE, crmd_velocity_layout),
    CRM_CACHED(crmd_body_proxy, lag_substep, CRM_AS_AMOUNT),
    CRM_END(crmd_body_proxy, "body_frame body_velocity before now offset push inverse_mass")};

// Checks the parts of a rig that has been read, and derives the rest from them.
static bool crmd_finish_loading_rig(crm_archive *archive, const crmd_world *world, crmd_rig_record *rig) {
    crmd_rig_def def;
    CRM_CLEAR(def);
    def.point_count = rig->point_count;
    for (int i = 0; i < rig->stick_count; i++)
        if (!crm_check_positive(archive->call, "a stick's length", rig->sticks[i].length) ||
            !crmd_check_stick(world, archive->call, &def, &rig->sticks[i]))
            return false;
    for (int i = 0; i < rig->bend_count; i++)
        if (!crmd_check_bend(archive->call, &def, &rig->bends[i])) return false;
    crmd_bound_rig(world, rig);
    for (int i = 0; i < rig->point_count; i++) {
        const crmd_point *point = &rig->points[i];
        if (!crm_expect(archive, point->inverse_mass > 0, "a point's inverse mass is zero")) return false;
        rig->deltas[i].inverse_mass = point->inverse_mass;
    }
    for (int i = 0; i < rig->ties.count; i++) {
        crmd_tie *tie = &rig->ties.at[i];
        tie->body = (int)(tie->handle % CRM_MAX_SLOTS);
        if (!crm_expect(archive, tie->point < rig->point_count && !rig->points[tie->point].tie,
                        "a tie's point is missing, or is tied twice") ||
            !crm_expect(archive, !tie->handle || (tie->body && tie->body < world->bodies.slots.all.count),
                        "a tie's handle never named a body"))
            return false;
        rig->points[tie->point].tie = i + 1;
    }
    rig->substep_multiplier = 1;
    rig->tethers_stale = true;
    return crmd_check_size(world, archive->call, "radius", rig->radius) &&
           crm_expect_memory(archive, crmd_batch_rig(archive->memory, rig));
}

static bool crmd_serialize_rig(crm_archive *archive, crmd_world *world, crmd_rig_record *rig) {
    if (!crm_serialize_items(archive, "RIGS", crmd_rig_record_layout, rig, 1)) return false;
    if (archive->in &&
        !(crmd_check_count(archive->call, "point_count", rig->point_count, 1, CRMD_MAX_RIG_PARTS) &&
          crmd_check_count(archive->call, "stick_count", rig->stick_count, 0, CRMD_MAX_RIG_PARTS) &&
          crmd_check_count(archive->call, "bend_count", rig->bend_count, 0, CRMD_MAX_RIG_PARTS) &&
          crm_expect_bytes(archive, rig->point_count + rig->stick_count + rig->bend_count, 5 * sizeof(float)) &&
          crm_expect_memory(archive, crmd_reserve_rig_parts(archive->memory, rig))))
        return false;
    return crm_serialize_items(archive, "PNTS", crmd_point_layout, rig->points, rig->point_count) &&
           crm_serialize_items(archive, "STIK", crmd_stick_layout, rig->sticks, rig->stick_count) &&
           crm_serialize_items(archive, "BEND", crmd_bend_layout, rig->bends, rig->bend_count) &&
           CRM_SERIALIZE_ARRAY(archive, "TIES", crmd_tie_layout, rig->ties) &&
           (!archive->in || crmd_finish_loading_rig(archive, world, rig));
}

bool crmd_serialize_rigs(crm_archive *archive, crmd_world *world) {
    if (!crm_expect_memory(archive, !archive->in || crmd_reserve_rig(world)) ||
        !crmd_serialize_table_slots(archive, world, "RIDS", &world->rigs->slots, crmd_reserve_rig))
        return false;
    for (int rig = crmd_next_rig(world, 0); rig; rig = crmd_next_rig(world, rig))
        if (!crmd_serialize_rig(archive, world, &world->rigs->records.at[rig])) return false;
    return true;
}

static bool crmd_serialize_rig_cache(crm_archive *archive, crmd_rig_record *rig) {
    if (!crm_serialize_items(archive, "rigs", crmd_rig_record_layout, rig, 1)) return false;
    const int multiplier = rig->substep_multiplier;
    const bool is_power_of_two = multiplier && !(multiplier & (multiplier - 1));
    float stretch = 0;
    const crm_record_part parts[] = {CRM_ONE(crm_number_layout, stretch)};
    if (!crm_expect(archive, is_power_of_two && multiplier <= CRMD_MAX_SUBSTEP_MULTIPLIER,
                    "substep_multiplier is no small power of two") ||
        !crm_serialize_items(archive, "bead", crmd_point_delta_layout, rig->deltas, rig->point_count) ||
        !crm_serialize_items(archive, "bend", crm_number_layout, rig->tolerated_angles, rig->bend_count) ||
        !CRM_KNOWN_SECTION(archive, "stik", rig->stick_count, parts))
        return false;
    // The stretch that each stick tolerates, which is kept in its lane of its batch.
    for (int i = 0; i < rig->stick_count; i++) {
        const int lane = rig->links[i].lane;
        char *stored =
            (char *)&rig->batches[lane / CRM_LANES].tolerated_stretch + (size_t)(lane % CRM_LANES) * sizeof stretch;
        memcpy(&stretch, stored, sizeof stretch);
        if (rig->sticks[i].cut) stretch = 0;
        if (!crm_serialize_record(archive, 0)) return false;
        if (archive->in) memcpy(stored, &stretch, sizeof stretch);
    }
    return true;
}

// The file has a proxy for every body. The array is only as long as the latest step needed, and the rest are blank.
static bool crmd_serialize_body_proxies(crm_archive *archive, crmd_world *world) {
    crmd_rigs *rigs = world->rigs;
    const int bodies = world->bodies.slots.all.count;
    crmd_body_proxy proxy;
    const crm_record_part parts[] = {CRM_ONE(crmd_body_proxy_layout, proxy)};
    if (!CRM_KNOWN_SECTION(archive, "gest", bodies, parts) ||
        !crm_expect_memory(archive, !archive->in || CRM_RESERVE(&world->memory, rigs->proxies, bodies)))
        return false;
    for (int body = 0; body < bodies; body++) {
        CRM_CLEAR(proxy);
        if (body < rigs->proxies.capacity) proxy = rigs->proxies.at[body];
        if (!crm_serialize_record(archive, 0) ||
            !crm_expect(archive, proxy.step_stamp <= rigs->step_count, "a proxy's step is in the future"))
            return false;
        if (archive->in) rigs->proxies.at[body] = proxy;
    }
    return true;
}

bool crmd_serialize_rig_caches(crm_archive *archive, crmd_world *world) {
    for (int rig = crmd_next_rig(world, 0); rig; rig = crmd_next_rig(world, rig))
        if (!crmd_serialize_rig_cache(archive, &world->rigs->records.at[rig])) return false;
    return crmd_serialize_body_proxies(archive, world);
}

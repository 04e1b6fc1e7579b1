// The public functions on contact rules: see collision/contact_rules.h.
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/rules.h"
#include "world/sleep.h"
#include "world/world.h"

float crmd_shape_max_impulse(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.setting[index].max_impulse : 0;
}

static crm_status crmd_shape_rules_changed(crmd_world *world, int shape) {
    crmd_update_shape_rules(world, shape);
    crmd_update_shape_pairs(world, shape);
    return CRM_OK;
}

crm_status crmd_shape_set_max_impulse(crmd_world *world, crmd_shape shape, float max_impulse) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index || !crmd_check_max_impulse(CRMD_CALL(world), max_impulse, world->shapes.record[index].terrain != 0))
        return crmd_failure(world);
    if (max_impulse == world->shapes.setting[index].max_impulse) return CRM_OK;
    world->shapes.setting[index].max_impulse = max_impulse;
    return crmd_shape_rules_changed(world, index);
}

crmd_vec crmd_shape_surface_velocity(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.setting[index].surface_velocity : crmd_zero();
}

crm_status crmd_shape_set_surface_velocity(crmd_world *world, crmd_shape shape, crmd_vec velocity) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index || !crmd_check_velocity(world, CRMD_CALL(world), "velocity", velocity)) return crmd_failure(world);
    crmd_vec *stored = &world->shapes.setting[index].surface_velocity;
    if (crm_same_bytes(stored, &velocity, sizeof velocity)) return CRM_OK;
    *stored = velocity;
    return crmd_shape_rules_changed(world, index);
}

uint32_t crmd_shape_hooks(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.record[index].rules & (uint32_t)CRMD_ALL_HOOKS : 0;
}

crm_status crmd_shape_set_hooks(crmd_world *world, crmd_shape shape, uint32_t hooks) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index || !crmd_check_hooks(CRMD_CALL(world), hooks)) return crmd_failure(world);
    world->shapes.record[index].rules = (uint8_t)hooks;
    // A contact that was cancelled links no bodies, but may be holding one up from now on.
    for (int edge = world->bodies.record[world->shapes.record[index].body].first_edge; edge;
         edge = crmd_next_edge(world, edge)) {
        const crmd_ruled_pair *ruled = crmd_ruled_pair_of(world, edge / 2);
        if (ruled && ruled->cancelled && world->pairs.pair[edge / 2].shape[edge % 2] == index)
            crmd_wake_body(world, world->pairs.bodies[edge / 2].body[1]);
    }
    return crmd_shape_rules_changed(world, index);
}

crm_status crmd_world_set_contact_hooks(crmd_world *world, const crmd_contact_hooks *hooks) {
    if (!CRMD_OUTSIDE_HOOK(world)) return crmd_failure(world);
    CRM_CLEAR(world->hooks.given);
    if (hooks) world->hooks.given = *hooks;
    return CRM_OK;
}

bool crmd_body_stops_at_hit(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index && crmd_body_has_rule(world, index, CRMD_STOPS_AT_HIT);
}

crm_status crmd_body_set_stop_at_hit(crmd_world *world, crmd_body body, bool stop_at_hit) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    if (stop_at_hit == crmd_body_has_rule(world, index, CRMD_STOPS_AT_HIT)) return CRM_OK;
    world->bodies.record[index].rules ^= CRMD_STOPS_AT_HIT;
    for (int edge = world->bodies.record[index].first_edge; edge; edge = crmd_next_edge(world, edge))
        crmd_update_pair_properties(world, edge / 2);
    if (crmd_body_is(world, index, CRMD_IS_DYNAMIC)) crmd_wake_and_invalidate(world, index);
    return CRM_OK;
}

bool crmd_body_is_ignoring(const crmd_world *world, crmd_body body, crmd_body other) {
    const int a = CRMD_FIND_BODY(world, body);
    const int b = a ? crmd_find_slot_to_read(world, __func__, &world->bodies.slots, "other", other.id) : 0;
    return b && crmd_is_ignored_pair(world, a, b);
}

crm_status crmd_body_set_ignoring(crmd_world *world, crmd_body body, crmd_body other, bool ignoring) {
    const int a = CRMD_FIND_BODY(world, body);
    const int b = a ? crmd_find_slot(world, __func__, &world->bodies.slots, "other", other.id) : 0;
    if (!b || (a == b && !crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "body and other are the same")))
        return crmd_failure(world);
    if (ignoring == crmd_is_ignored_pair(world, a, b)) return CRM_OK;
    const crmd_body_record *records = world->bodies.record;
    if (!ignoring) {
        crmd_store_ignored_pair(world, a, b, false);
        const int simpler = records[a].shape_count <= records[b].shape_count ? a : b;
        for (int shape = records[simpler].first_shape; shape; shape = world->shapes.record[shape].next)
            crmd_touch_proxy(world, shape);
        // If they are inside each other, the game has put them there.
        if (crmd_body_is(world, simpler, CRMD_IS_DYNAMIC)) world->bodies.sweep[simpler].flags |= CRMD_WAS_TELEPORTED;
        return CRM_OK;
    }
    const int fewer = records[a].pair_count <= records[b].pair_count ? a : b;
    if (!(crmd_reserve_end_events(world, fewer) &&
          CRM_RESERVE(&world->memory, world->ignored_pairs, world->ignored_pairs.count + 1)) &&
        !crmd_out_of_memory(world, CRMD_CALL(world)))
        return crmd_failure(world);
    crmd_store_ignored_pair(world, a, b, true);
    for (int edge = records[fewer].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (crmd_edge_other(world, edge) == a + b - fewer) crmd_break_pair(world, edge / 2);
    }
    return CRM_OK;
}

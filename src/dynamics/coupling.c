// Passes bodies from the solver's batches to a feature's objects, and their pushes back.
//
// An object sees a body without the warm start of its contacts and joints. With it, a stiff rope that holds a heavy
// load through a light body would answer late, and feed an oscillation. Without it a body of mass m acts as a damped
// spring of stiffness m / h^2, which is stable at any ratio of masses. The stretch of that spring is the body's lag.
#include "dynamics/coupling.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "dynamics/islands.h"
#include "dynamics/substeps.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/tuning.h"

// Lag raises an island's substep rate by sixteen at most, which makes it 256 times smaller.
enum { CRMD_MAX_LAG_LEVEL = 8 };

// In slops. Halving the rate makes a lag four times as large, so a level is held down to this, which leaves a factor of
// two.
#define CRMD_LOW_LAG 0.125f

void crmd_release_coupling(crm_memory *memory, crmd_coupling *coupling) {
    CRM_RELEASE(memory, coupling->edges);
    CRM_RELEASE(memory, coupling->constraints);
    CRM_RELEASE(memory, coupling->has_edge);
    CRM_RELEASE(memory, coupling->objects);
    CRM_RELEASE(memory, coupling->bodies);
}

void crmd_begin_coupling_edges(crmd_world *world) {
    crmd_coupling *coupling = &world->solver->coupling;
    coupling->previous_edge_count = coupling->edges.count;
    coupling->previous_constraint_count = coupling->constraints.count;
    coupling->edges.count = coupling->constraints.count = 0;
}

void crmd_end_coupling_edges(crmd_world *world) {
    const crmd_coupling *coupling = &world->solver->coupling;
    world->awake_graph_changed |= coupling->edges.count != coupling->previous_edge_count ||
                                  coupling->constraints.count != coupling->previous_constraint_count;
}

bool crmd_add_coupling_edge(crmd_world *world, int object, int body) {
    crmd_coupling *coupling = &world->solver->coupling;
    const int count = coupling->edges.count + 1;
    CRM_ASSERT(crmd_body_is(world, body, CRMD_IS_DYNAMIC) && crmd_body_is(world, body, CRMD_IS_AWAKE));
    if (!CRM_RESERVE(&world->memory, coupling->has_edge, world->bodies.slots.all.count) ||
        !CRM_RESERVE(&world->memory, coupling->objects, count) ||
        !CRM_RESERVE(&world->memory, coupling->bodies, count) || !CRM_RESERVE(&world->memory, coupling->edges, count))
        return false;
    crmd_coupling_edge *edge = &coupling->edges.at[coupling->edges.count++];
    world->awake_graph_changed |= edge->object != object || edge->body != body;
    edge->object = object;
    edge->body = body;
    return true;
}

bool crmd_add_constraint_edge(crmd_world *world, int object, int body) {
    crmd_coupling *coupling = &world->solver->coupling;
    CRM_ASSERT(crmd_body_is(world, body, CRMD_IS_DYNAMIC) && crmd_body_is(world, body, CRMD_IS_AWAKE));
    if (!CRM_RESERVE(&world->memory, coupling->constraints, coupling->constraints.count + 1)) return false;
    crmd_coupling_edge *edge = &coupling->constraints.at[coupling->constraints.count++];
    world->awake_graph_changed |= edge->object != object || edge->body != body;
    edge->object = object;
    edge->body = body;
    return true;
}

void crmd_link_constraint_edges(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    for (int i = 0; i < solver->groups.count; i++) solver->groups.at[i].first_constraint = 0;
    for (int i = solver->coupling.constraints.count - 1; i >= 0; i--) {
        crmd_coupling_edge *edge = &solver->coupling.constraints.at[i];
        if (i > 0 && edge[-1].object == edge->object) continue;
        crmd_group *group = &solver->groups.at[solver->islands.at[solver->island_of.at[edge->body]].group];
        edge->next = group->first_constraint;
        group->first_constraint = i + 1;
    }
}

void crmd_run_constraints(crmd_world *world, int first, const crmd_constraint_turn *turn) {
    const crmd_solver *solver = world->solver;
    const crmd_feature *feature = world->features.at;
    while (!feature->constrain) feature++;
    crm_lanes_leave();
    for (int i = first; i; i = solver->coupling.constraints.at[i - 1].next) {
        const crmd_coupling_edge *edge = &solver->coupling.constraints.at[i - 1];
        if (turn->substep == 0) solver->islands.at[solver->island_of.at[edge->body]].coupling_flags = 0;
        feature->constrain(world, turn, edge->object);
    }
}

void crmd_link_coupling_edges(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    for (int i = solver->coupling.edges.count - 1; i >= 0; i--) {
        crmd_coupling_edge *edge = &solver->coupling.edges.at[i];
        crmd_island *island = &solver->islands.at[solver->island_of.at[edge->body]];
        edge->next = island->first_coupling_edge;
        island->first_coupling_edge = i + 1;
    }
    for (int i = 0; i < solver->coupling.constraints.count; i++)
        solver->islands.at[solver->island_of.at[solver->coupling.constraints.at[i].body]].constraint_count++;
}

static crmd_velocity crmd_velocity_x8_lane(const crmd_velocity_x8 *wide, int lane) {
    crmd_velocity lanes[CRM_LANES];
    CRM_SCATTER(*wide, lanes, crmd_lanes_in_order);
    return lanes[lane];
}

static void crmd_velocity_x8_set_lane(crmd_velocity_x8 *wide, int lane, const crmd_velocity *velocity) {
    crmd_velocity lanes[CRM_LANES];
    CRM_SCATTER(*wide, lanes, crmd_lanes_in_order);
    lanes[lane] = *velocity;
    CRM_GATHER(*wide, lanes, crmd_lanes_in_order);
}

// Sets what a batch holds for a body, in its own lane and in those that repeat it.
static void crmd_set_body_lanes(const crmd_body_batch *batch, crmd_velocity_x8 *wide, const crmd_coupled_body *coupled,
                                const crmd_velocity *velocity) {
    for (int lane = coupled->slot % CRM_LANES; lane < CRM_LANES && batch->body[lane] == coupled->body; lane++)
        crmd_velocity_x8_set_lane(wide, lane, velocity);
}

static void crmd_list_coupled_island(crmd_solver *solver, crmd_island *island) {
    crmd_coupling *coupling = &solver->coupling;
    coupling->objects.count = coupling->bodies.count = island->coupling_flags = 0;
    for (int i = island->first_coupling_edge, object = 0; i; i = coupling->edges.at[i - 1].next) {
        const crmd_coupling_edge *edge = &coupling->edges.at[i - 1];
        if (edge->object != object) object = coupling->objects.at[coupling->objects.count++] = edge->object;
        coupling->has_edge.at[edge->body] = true;
    }
    for (int slot = 0; slot < island->body_count; slot++) {
        const int body = solver->bodies.at[island->first_body + slot];
        if (!coupling->has_edge.at[body]) continue;
        coupling->has_edge.at[body] = false;
        crmd_coupled_body *coupled = &coupling->bodies.at[coupling->bodies.count++];
        coupled->body = body;
        coupled->slot = slot;
    }
}

// The body table's velocity already has the contacts' warm start in it.
static void crmd_read_coupled_body(const crmd_body_batch *batch, crmd_coupled_body *coupled) {
    const int lane = coupled->slot % CRM_LANES;
    const crmd_transform_x8 wide = {crmd_orientation_x8_rotation(&batch->orientation), batch->delta.linear};
    crmd_transform transforms[CRM_LANES];
    float linear_decay[CRM_LANES], angular_decay[CRM_LANES];
    CRM_SCATTER(wide, transforms, crmd_lanes_in_order);
    crm_lanes_store(linear_decay, batch->linear_decay);
    crm_lanes_store(angular_decay, batch->angular_decay);
    coupled->frame = transforms[lane].frame;
    coupled->velocity = crmd_velocity_x8_lane(&batch->free_velocity, lane);
    coupled->saved_gain = crmd_velocity_x8_lane(&batch->velocity_gain, lane);
    coupled->free_change.linear =
        crmd_add_scaled(coupled->saved_gain.linear, coupled->velocity.linear, -linear_decay[lane]);
    coupled->free_change.angular =
        crmd_spin_add_scaled(coupled->saved_gain.angular, coupled->velocity.angular, -angular_decay[lane]);
    CRM_CLEAR(coupled->push);
}

void crmd_begin_coupled_substep(crmd_world *world, int island, const crmd_step_context *context,
                                crmd_body_batch *batches, int index) {
    crmd_coupling *coupling = &world->solver->coupling;
    if (index == 0) crmd_list_coupled_island(world->solver, &world->solver->islands.at[island]);
    const crmd_coupled_substep substep = {island,
                                          index,
                                          context->substeps,
                                          coupling->objects.at,
                                          coupling->objects.count,
                                          coupling->bodies.at,
                                          coupling->bodies.count};
    for (int i = 0; i < substep.body_count; i++)
        crmd_read_coupled_body(&batches[substep.bodies[i].slot / CRM_LANES], &substep.bodies[i]);
    for (int i = 0; i < CRMD_FEATURES; i++)
        if (world->features.at[i].substep) world->features.at[i].substep(world, &substep);
    for (int i = 0; i < substep.body_count; i++) {
        const crmd_coupled_body *coupled = &substep.bodies[i];
        if (crmd_velocity_is_zero(&coupled->push)) continue;
        crmd_body_batch *batch = &batches[coupled->slot / CRM_LANES];
        const crmd_velocity gain = {crmd_add(coupled->saved_gain.linear, coupled->push.linear),
                                    crmd_spin_add(coupled->saved_gain.angular, coupled->push.angular)};
        crmd_set_body_lanes(batch, &batch->velocity_gain, coupled, &gain);
    }
}

// A body that was pushed moves by semi-implicit Euler, like any that a constraint acts on.
void crmd_end_coupled_substep(crmd_world *world, crmd_body_batch *batches) {
    const crmd_coupling *coupling = &world->solver->coupling;
    const crmd_velocity zero = {crmd_zero(), crmd_spin_zero()};
    for (int i = 0; i < coupling->bodies.count; i++) {
        const crmd_coupled_body *coupled = &coupling->bodies.at[i];
        if (crmd_velocity_is_zero(&coupled->push)) continue;
        crmd_body_batch *batch = &batches[coupled->slot / CRM_LANES];
        crmd_set_body_lanes(batch, &batch->velocity_gain, coupled, &coupled->saved_gain);
        crmd_set_body_lanes(batch, &batch->verlet_term, coupled, &zero);
        world->bodies.sweep[coupled->body].flags |= CRMD_IS_COUPLED;
    }
}

void crmd_limit_coupling_lag(crmd_world *world, int body, float lag) {
    const crmd_island *island = &world->solver->islands.at[world->solver->island_of.at[body]];
    const float thickness = crm_max(2 * world->bodies.sweep[body].min_extent, CRMD_MIN_THICKNESS * world->unit);
    const float slop = crm_min(CRMD_SLOP * world->unit, CRMD_SLOP_PER_THICKNESS * thickness);
    if (!(lag > CRMD_LOW_LAG * slop)) return;
    int level = island->level;
    for (; lag > slop && level < CRMD_MAX_LAG_LEVEL; lag /= 4) level += 2; // two levels double the rate
    level = crmd_affordable_level(island, crm_min_int(level, CRMD_MAX_LAG_LEVEL));
    if (level >= island->level) world->bodies.substeps[world->solver->bodies.at[island->first_body]].spare_time = 0;
    crmd_substep_state *state = &world->bodies.substeps[body];
    world->awake_graph_changed |= level > state->level;
    state->level = crm_max_int(state->level, level);
}

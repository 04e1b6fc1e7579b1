// Grows and frees the world's tables, from the lists of their columns in world.h.
#include "world/world.h"

#include "base/thread.h"
#include "geometry/convex.h"
#include "world/shapes.h"
#include "world/terrain.h"

bool crmd_reserve_body_rows(crmd_world *world, int rows) {
    crmd_body_table *owner = &world->bodies;
    const crm_column columns[] = {CRM_DESCRIBE_COLUMNS(CRMD_BODY_COLUMNS)};
    return crm_bits_reserve(&world->memory, &owner->awake, rows) &&
           crm_table_reserve(&world->memory, &owner->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_shape_rows(crmd_world *world, int rows) {
    crmd_shape_table *owner = &world->shapes;
    const crm_column columns[] = {CRM_DESCRIBE_COLUMNS(CRMD_SHAPE_COLUMNS)};
    return crm_table_reserve(&world->memory, &owner->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_joint_rows(crmd_world *world, int rows) {
    crmd_joint_table *owner = &world->joints;
    const crm_column columns[] = {CRM_DESCRIBE_COLUMNS(CRMD_JOINT_COLUMNS)};
    return crm_table_reserve(&world->memory, &owner->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_body(crmd_world *world) {
    crm_slots *slots = &world->bodies.slots;
    return crm_slots_reserve(&world->memory, slots) && crmd_reserve_body_rows(world, crm_slots_needed(slots));
}

bool crmd_reserve_shape(crmd_world *world) {
    crm_slots *slots = &world->shapes.slots;
    return crm_slots_reserve(&world->memory, slots) && crmd_reserve_shape_rows(world, crm_slots_needed(slots));
}

bool crmd_reserve_joint(crmd_world *world) {
    crm_slots *slots = &world->joints.slots;
    return crm_slots_reserve(&world->memory, slots) && crmd_reserve_joint_rows(world, crm_slots_needed(slots));
}

bool crmd_reserve_pairs(crmd_world *world, int more) {
    crm_memory *memory = &world->memory;
    crmd_pair_table *owner = &world->pairs;
    const crm_column columns[] = {CRM_DESCRIBE_COLUMNS(CRMD_PAIR_COLUMNS)};
    const int rows = owner->used + more + 1;
    // In this order, no set is shorter than the one that it is filled from, even after a failure.
    return crm_bits_reserve(memory, &owner->serial, rows) && crm_bits_reserve(memory, &owner->pending, rows) &&
           crm_bits_reserve(memory, &owner->awake, rows) &&
           crm_table_reserve(memory, &owner->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_contacts(crmd_world *world, int count) {
    crmd_contact_table *owner = &world->contacts;
    const crm_column columns[] = {CRM_DESCRIBE_COLUMNS(CRMD_CONTACT_COLUMNS)};
    return crm_table_reserve(&world->memory, &owner->table, columns, CRM_COUNT(columns), count + 1);
}

static void crmd_release_shape_table(crm_memory *memory, crmd_shape_table *shapes) {
    crm_table_release(memory, &shapes->table);
    CRM_RELEASE(memory, shapes->slots.all);
    for (int i = 0; i < CRMD_TREES; i++) CRM_RELEASE(memory, shapes->trees[i].nodes);
    for (int i = 0; i < shapes->polytope_slots.all.count; i++) crmd_clear_polytope(memory, shapes, i);
    crmd_release_terrains(memory, shapes);
    CRM_RELEASE(memory, shapes->polytopes);
    CRM_RELEASE(memory, shapes->polytope_owners);
    CRM_RELEASE(memory, shapes->polytope_slots.all);
}

#define CRMD_RELEASE_WORLD_ARRAY(type, name) CRM_RELEASE(memory, world->name);

void crmd_release_tables(crmd_world *world) {
    crm_memory *memory = &world->memory;
    crm_table_release(memory, &world->bodies.table);
    CRM_RELEASE(memory, world->bodies.slots.all);
    CRM_RELEASE(memory, world->bodies.awake);
    crmd_release_shape_table(memory, &world->shapes);
    crm_table_release(memory, &world->pairs.table);
    CRM_RELEASE(memory, world->pairs.awake);
    CRM_RELEASE(memory, world->pairs.pending);
    CRM_RELEASE(memory, world->pairs.serial);
    crm_table_release(memory, &world->contacts.table);
    crm_table_release(memory, &world->joints.table);
    CRM_RELEASE(memory, world->joints.slots.all);
    CRM_RELEASE(memory, world->labels.records);
    CRM_RELEASE(memory, world->labels.text);
    CRMD_WORLD_ARRAYS(CRMD_RELEASE_WORLD_ARRAY, CRMD_RELEASE_WORLD_ARRAY)
}

bool crmd_joint_disables_collision(const crmd_world *world, int a, int b) {
    const crmd_body_record *record = world->bodies.record;
    const int fewer = record[a].joint_count < record[b].joint_count ? a : b;
    const int other = a + b - fewer;
    for (int edge = record[fewer].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (crmd_joint_other(world, edge) == other && !world->joints.edge[edge / 2].collide) return true;
    return false;
}

crmd_world *crmd_lock_world(const crmd_world *world) {
    union {
        const crmd_world *seen;
        crmd_world *written;
    } locked = {world};
    while (!crm_atomic_compare_exchange(&locked.written->reporting, 0, 1)) crm_thread_yield();
    return locked.written;
}

void crmd_update_inverse_inertia(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    bodies->inverse_mass[body].angular =
        crmd_world_inverse_inertia(&bodies->inertia[body], bodies->transform[body].rot, bodies->record[body].locks);
}

// Implements world.h.
#include "world/world.h"

bool crmd_reserve_body(crmd_world *world) {
    crmd_body_table *b = &world->bodies;
    const crm_column columns[] = {CRM_COLUMN(b->record),       CRM_COLUMN(b->sweep),
                                  CRM_COLUMN(b->transform),    CRM_COLUMN(b->start_transform),
                                  CRM_COLUMN(b->velocity),     CRM_COLUMN(b->start_velocity),
                                  CRM_COLUMN(b->delta),        CRM_COLUMN(b->inverse_mass),
                                  CRM_COLUMN(b->inertia),      CRM_COLUMN(b->load),
                                  CRM_COLUMN(b->local_center), CRM_COLUMN(b->trajectory),
                                  CRM_COLUMN(b->stepped),      CRM_COLUMN(b->queue)};
    const int rows = crm_slots_needed(&b->slots);
    return crm_slots_reserve(&world->memory, &b->slots) && crm_bits_reserve(&world->memory, &b->awake, rows) &&
           crm_table_reserve(&world->memory, &b->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_shape(crmd_world *world) {
    crmd_shape_table *s = &world->shapes;
    const crm_column columns[] = {CRM_COLUMN(s->record), CRM_COLUMN(s->leaf),  CRM_COLUMN(s->proxy),
                                  CRM_COLUMN(s->tree),   CRM_COLUMN(s->moved), CRM_COLUMN(s->move_buffer)};
    return crm_slots_reserve(&world->memory, &s->slots) &&
           crm_table_reserve(&world->memory, &s->table, columns, CRM_COUNT(columns), crm_slots_needed(&s->slots));
}

bool crmd_reserve_pairs(crmd_world *world, int more) {
    crmd_pair_table *p = &world->pairs;
    const crm_column columns[] = {CRM_COLUMN(p->flags), CRM_COLUMN(p->point_count), CRM_COLUMN(p->bodies),
                                  CRM_COLUMN(p->pair), CRM_COLUMN(p->contact_index)};
    const int rows = p->used + more + 1;
    // In this order, no set is shorter than the one that it is filled from, even after a failure.
    return crm_bits_reserve(&world->memory, &p->serial, rows) && crm_bits_reserve(&world->memory, &p->pending, rows) &&
           crm_bits_reserve(&world->memory, &p->awake, rows) &&
           crm_table_reserve(&world->memory, &p->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_contacts(crmd_world *world, int count) {
    crmd_contact_table *p = &world->contacts;
    const crm_column columns[] = {CRM_COLUMN(p->record), CRM_COLUMN(p->pair)};
    return crm_table_reserve(&world->memory, &p->table, columns, CRM_COUNT(columns), count + 1);
}

bool crmd_joint_disables_collision(const crmd_world *world, int a, int b) {
    const crmd_body_record *record = world->bodies.record;
    const int fewer = record[a].joint_count < record[b].joint_count ? a : b;
    for (int edge = record[fewer].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (crmd_joint_other(world, edge) == a + b - fewer && !world->joints.edge[edge / 2].collide) return true;
    return false;
}

void crmd_update_inverse_inertia(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    bodies->inverse_mass[body].angular = crmd_world_inverse_inertia(
        &bodies->inertia[body], bodies->transform[body].frame.rot, bodies->record[body].locks);
}

bool crmd_reserve_joint(crmd_world *world) {
    crmd_joint_table *j = &world->joints;
    const crm_column columns[] = {CRM_COLUMN(j->edge), CRM_COLUMN(j->frames), CRM_COLUMN(j->forces),
                                  CRM_COLUMN(j->setting)};
    return crm_slots_reserve(&world->memory, &j->slots) &&
           crm_table_reserve(&world->memory, &j->table, columns, CRM_COUNT(columns), crm_slots_needed(&j->slots));
}

void crmd_release_joints(crm_memory *memory, crmd_joint_table *joints) {
    crm_table_release(memory, &joints->table);
    CRM_RELEASE(memory, joints->slots.all);
}

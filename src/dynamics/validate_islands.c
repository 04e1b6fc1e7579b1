// Checks the islands, groups and colours against the constraint graph, with the body table's `queue` as scratch.
#include "dynamics/validate_islands.h"

#include "base/assert.h"
#include "base/bits.h"
#include "base/memory.h"
#include "base/slots.h"
#include "base/sort.h"
#include "dynamics/islands.h"
#include "dynamics/joints/ordering.h"
#include "world/joint_records.h"
#include "world/records.h"

#ifdef CAROM_ASSERTIONS
// Every awake dynamic body is in one island. Leaves that island's index in `island_of`.
static void crmd_validate_island_bodies(const crmd_world *world, int *island_of) {
    const crmd_solver *solver = world->solver;
    const crmd_body_table *bodies = &world->bodies;
    int awake = 0, dynamic = 0, listed = 0;
    for (int body = crm_bits_next(&bodies->awake, 0); body >= 0; body = crm_bits_next(&bodies->awake, body + 1)) {
        CRM_ASSERT(awake < bodies->stepped_count && bodies->stepped[awake] == body);
        awake++;
        dynamic += crmd_body_is(world, body, CRMD_IS_DYNAMIC);
        island_of[body] = -1;
    }
    for (int i = 0; i < solver->islands.count; i++) {
        const crmd_island *island = &solver->islands.at[i];
        CRM_ASSERT(island->body_count > 0);
        CRM_ASSERT(island->level == solver->groups.at[island->group].level);
        for (int j = 0; j < island->body_count; j++, listed++) {
            const int body = solver->bodies.at[island->first_body + j];
            CRM_ASSERT(crmd_body_is(world, body, CRMD_IS_AWAKE) && crmd_body_is(world, body, CRMD_IS_DYNAMIC));
            CRM_ASSERT(island_of[body] < 0);
            island_of[body] = i;
        }
    }
    CRM_ASSERT(awake == bodies->stepped_count && listed == dynamic);
}

// The dynamic bodies of a contact or a joint are awake, and in one island of its group.
static void crmd_validate_constraint(const crmd_world *world, const int *island_of, const int body[2], int group) {
    int island = -1;
    for (int side = 0; side < 2; side++) {
        if (!crmd_body_is(world, body[side], CRMD_IS_DYNAMIC)) continue;
        CRM_ASSERT(crmd_body_is(world, body[side], CRMD_IS_AWAKE));
        CRM_ASSERT(island < 0 || island == island_of[body[side]]);
        island = island_of[body[side]];
    }
    CRM_ASSERT(island >= 0 && world->solver->islands.at[island].group == group);
}

static void crmd_validate_group(const crmd_world *world, const int *island_of, int index) {
    const crmd_solver *solver = world->solver;
    const crmd_group *group = &solver->groups.at[index];
    for (int i = group->first_contact; i < group->first_contact + group->contact_count; i++) {
        const crmd_contact_ref *contact = &solver->contacts.at[i];
        CRM_ASSERT(world->pairs.point_count[contact->pair] && crm_bits_has(&world->pairs.awake, contact->pair));
        CRM_ASSERT(crm_same_bytes(contact->body, world->pairs.bodies[contact->pair].body, sizeof contact->body));
        crmd_validate_constraint(world, island_of, contact->body, index);
    }
    for (int i = group->joints.first; i < group->joints.first + group->joints.count; i++) {
        const int joint = solver->joints.at[i].index;
        CRM_ASSERT(crm_slots_in_use(&world->joints.slots, joint) &&
                   world->joints.edge[joint].dynamic_sides != CRMD_JOINT_INACTIVE);
        crmd_validate_constraint(world, island_of, world->joints.edge[joint].body, index);
    }
}

// Marks the dynamic bodies of a constraint, which must not have this mark yet.
static void crmd_mark_once(const crmd_world *world, int *marks, const int body[2], int mark) {
    for (int side = 0; side < 2; side++) {
        if (!crmd_body_is(world, body[side], CRMD_IS_DYNAMIC)) continue;
        CRM_ASSERT(marks[body[side]] != mark);
        marks[body[side]] = mark;
    }
}

// No two contacts of a colour, and no two joints of a level, share a dynamic body. No mark is negative at first.
static void crmd_validate_colors(const crmd_world *world, int *marks, const crmd_group *group) {
    const crmd_solver *solver = world->solver;
    for (int color = 0; group->contact_count && color < CRMD_COLORS; color++) {
        for (int i = group->color_contacts[color]; i < group->color_contacts[color + 1]; i++) {
            const crmd_contact_ref *contact = &solver->contacts.at[group->first_contact + i];
            CRM_ASSERT(crmd_color_is_fixed(color) == ((world->pairs.flags[contact->pair] & CRMD_PAIR_FIXED) != 0));
            if (!crmd_color_overflows(color)) crmd_mark_once(world, marks, contact->body, -1 - color);
        }
    }
    for (int i = 0; i < group->joints.count; i++) {
        const crm_sort_item *item = &solver->joints.at[group->joints.first + i];
        CRM_ASSERT(i == 0 || item[-1].key <= item->key);
        crmd_mark_once(world, marks, world->joints.edge[item->index].body,
                       -1 - CRMD_COLORS - (int)(item->key >> CRMD_LEVEL_SHIFT));
    }
}

void crmd_validate_islands(const crmd_world *world) {
    const crmd_solver *solver = world->solver;
    int *scratch = world->bodies.queue, contacts = 0, joints = 0;
    crmd_validate_island_bodies(world, scratch);
    for (int i = 0; i < solver->groups.count; i++) crmd_validate_group(world, scratch, i);
    for (int i = 0; i < solver->groups.count; i++) crmd_validate_colors(world, scratch, &solver->groups.at[i]);
    for (int i = 0; i < solver->bodies.count; i++) {
        const crmd_body_record *record = &world->bodies.record[solver->bodies.at[i]];
        for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge))
            contacts += edge % 2 && world->pairs.point_count[edge / 2];
        for (int edge = record->first_joint; edge; edge = crmd_next_joint(world, edge))
            joints += crmd_edge_dynamic_sides(world, edge) > CRMD_BOTH_DYNAMIC ||
                      (crmd_edge_dynamic_sides(world, edge) == CRMD_BOTH_DYNAMIC && edge % 2);
    }
    CRM_ASSERT(contacts == solver->contacts.count && joints == solver->joints.count);
}
#endif

// Union-find for the islands, and greedy graph colouring for the contacts.
//
// No two contacts of a colour share a dynamic body, but for the overflow colours, so any eight make a batch and any
// batches can run at once. A group is as many islands as fit in a core's cache, and unless it is large one thread takes
// it through the whole step. None of this depends on the hardware or the number of threads, and it is kept for as long
// as the same bodies and contacts are awake.
#include "dynamics/islands.h"

#include "base/assert.h"
#include "base/table.h"
#include "base/thread_pool.h"
#include "dynamics/joints/displacement.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/substeps.h"
#include "world/joint_records.h"
#include "world/records.h"

#include <string.h>

void crmd_release_solver(crm_memory *memory, crmd_solver *solver) {
    if (!solver) return;
    CRM_RELEASE(memory, solver->parent);
    CRM_RELEASE(memory, solver->island_of);
    CRM_RELEASE(memory, solver->colors);
    CRM_RELEASE(memory, solver->bodies);
    CRM_RELEASE(memory, solver->contacts);
    CRM_RELEASE(memory, solver->scratch_contacts);
    CRM_RELEASE(memory, solver->strains);
    CRM_RELEASE(memory, solver->turned);
    CRM_RELEASE(memory, solver->rebounds);
    CRM_RELEASE(memory, solver->latest_bounce);
    CRM_RELEASE(memory, solver->islands);
    CRM_RELEASE(memory, solver->groups);
    CRM_RELEASE(memory, solver->body_batches);
    CRM_RELEASE(memory, solver->contact_batches);
    crmd_release_coupling(memory, &solver->coupling);
    CRM_RELEASE(memory, solver->joints);
    CRM_RELEASE(memory, solver->scratch_joints);
    CRM_RELEASE(memory, solver->runs);
    CRM_RELEASE(memory, solver->elimination);
    crm_table_release(memory, &solver->links.table);
    crmd_release_loops(memory, &solver->loops);
    CRM_RELEASE(memory, solver->link_batches);
    CRM_RELEASE(memory, solver->joint_batches);
    CRM_RELEASE(memory, solver->rows);
    CRM_RELEASE(memory, solver->factors);
    CRM_RELEASE(memory, solver->drives);
    CRM_RELEASE(memory, solver->overlap_constraints);
    CRM_RELEASE(memory, solver->displacements);
    CRM_RELEASE(memory, solver->recovery_edges);
    CRM_RELEASE(memory, solver->first_recovery_edge);
    CRM_RELEASE(memory, solver->recovery_rank);
    crm_release(memory, solver, sizeof *solver);
}

// Union-find with path halving. A root is the lowest body of its island, so parents only ever point down.
CRM_INLINE int crmd_island_root(int *parent, int body) {
    while (parent[body] != body) body = parent[body] = parent[parent[body]];
    return body;
}

CRM_INLINE void crmd_join_islands(int *parent, int a, int b) {
    if (parent[a] == parent[b]) return;
    a = crmd_island_root(parent, a);
    b = crmd_island_root(parent, b);
    parent[crm_max_int(a, b)] = crm_min_int(a, b);
}

// Merges the islands of the bodies of each of a feature's objects.
static void crmd_join_objects(int *parent, const crmd_coupling_edge *edges, int count) {
    for (int i = 1; i < count; i++)
        if (edges[i].object == edges[i - 1].object) crmd_join_islands(parent, edges[i].body, edges[i - 1].body);
}

// Lists the awake contacts in scratch_contacts, and merges the islands of their bodies.
static bool crmd_list_contacts(crmd_world *world) {
    crmd_solver *solver = world->solver;
    const crmd_pair_table *pairs = &world->pairs;
    int count = 0;
    for (int word = 0; word < pairs->awake.count; word++) {
        if (pairs->awake.at[word] && !CRM_RESERVE(&world->memory, solver->scratch_contacts, count + 64)) return false;
        for (uint64_t remaining = pairs->awake.at[word]; remaining; remaining &= remaining - 1) {
            const int pair = word * 64 + crm_lowest_bit(remaining);
            const unsigned flags = pairs->flags[pair];
            const crmd_contact_ref contact = {pair,
                                              {pairs->bodies[pair].body[0], pairs->bodies[pair].body[1]},
                                              (flags & CRMD_PAIR_FIXED) != 0,
                                              (flags & CRMD_PAIR_HEAVY_IMPACT) != 0,
                                              pairs->point_count[pair],
                                              0};
            solver->scratch_contacts.at[count] = contact;
            count += pairs->point_count[pair] != 0;
        }
    }
    for (int i = 0; i < count; i++) {
        const crmd_contact_ref *contact = &solver->scratch_contacts.at[i];
        if (!contact->fixed) crmd_join_islands(solver->parent.at, contact->body[0], contact->body[1]);
    }
    solver->contacts.count = count;
    return CRM_RESERVE(&world->memory, solver->contacts, count);
}

// Lists the awake joints in scratch_joints, each with a dynamic body for its key, and merges their bodies' islands.
static bool crmd_list_joints(crmd_world *world) {
    crmd_solver *solver = world->solver;
    crmd_link_table *links = &solver->links;
    const int max_joints = world->joints.slots.used, slots = world->bodies.slots.all.count;
    solver->joints.count = 0;
    if (!max_joints) return true;
    const crm_column columns[] = {CRM_COLUMN(links->transform), CRM_COLUMN(links->articulated),
                                  CRM_COLUMN(links->impulse), CRM_COLUMN(links->warm_impulse)};
    if (!CRM_RESERVE(&world->memory, solver->joints, max_joints) ||
        !CRM_RESERVE(&world->memory, solver->scratch_joints, max_joints) ||
        !CRM_RESERVE(&world->memory, solver->runs, max_joints) ||
        !CRM_RESERVE(&world->memory, solver->elimination, slots) ||
        !crm_table_reserve(&world->memory, &links->table, columns, CRM_COUNT(columns), slots))
        return false;
    for (int i = 0; i < world->bodies.stepped_count; i++) {
        const int body = world->bodies.stepped[i];
        for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
            const bool listed_by_other = dynamic_sides == CRMD_BOTH_DYNAMIC && edge % 2;
            if (!crmd_side_is_dynamic((int)dynamic_sides, edge % 2) || listed_by_other) continue;
            if (dynamic_sides == CRMD_BOTH_DYNAMIC)
                crmd_join_islands(solver->parent.at, body, crmd_joint_other(world, edge));
            crm_sort_item *item = &solver->scratch_joints.at[solver->joints.count++];
            item->key = (uint32_t)body;
            item->index = edge / 2;
        }
    }
    return true;
}

// Fills `island_of`, and counts what is in each island. Bodies come in order, so each one's parent already has its
// number.
static bool crmd_number_islands(crmd_world *world) {
    crmd_solver *solver = world->solver;
    const int *parent = solver->parent.at;
    int *island_of = solver->island_of.at;
    solver->islands.count = 0;
    for (int i = 0; i < world->bodies.stepped_count; i++) {
        const int body = world->bodies.stepped[i];
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) continue;
        const crmd_island island = {0, 0, 0, 0, 0, 0, CRMD_NO_HEAVY_IMPACT, false, false, 0, CRM_HUGE, CRM_HUGE,
                                    0, 0, 0, 0, 0, 0};
        CRM_ASSERT(parent[body] <= body);
        const bool root = parent[body] == body;
        if (root && !CRM_PUSH(&world->memory, solver->islands, island)) return false;
        island_of[body] = root ? solver->islands.count - 1 : island_of[parent[body]];
        crmd_island *own = &solver->islands.at[island_of[body]];
        own->body_count++;
        if (world->any_teleported && !crmd_body_is(world, body, CRMD_HAS_MOVED)) {
            own->new_bodies++;
            own->min_new_extent = crm_min(own->min_new_extent, world->bodies.sweep[body].min_extent);
        }
        const float inverse_mass = crmd_body_inverse_mass(world, body);
        own->min_inverse_mass = crm_min(own->min_inverse_mass, inverse_mass);
        own->max_inverse_mass = crm_max(own->max_inverse_mass, inverse_mass);
        own->level = crm_max_int(own->level, world->bodies.substeps[body].level);
    }
    for (int i = 0; i < solver->joints.count; i++) {
        crmd_island *island = &solver->islands.at[island_of[solver->scratch_joints.at[i].key]];
        island->joint_count++;
        const int joint = solver->scratch_joints.at[i].index;
        island->displaced |= crmd_joint_is_still_displaced(world, joint) || world->joints.edge[joint].tightening;
    }
    crmd_link_coupling_edges(world);
    bool any_heavy_impact = false;
    for (int i = 0; i < solver->contacts.count; i++) {
        solver->islands.at[island_of[solver->scratch_contacts.at[i].body[1]]].contact_count++;
        any_heavy_impact |= solver->scratch_contacts.at[i].heavy_impact;
    }
    for (int i = 0; any_heavy_impact && i < solver->contacts.count; i++) {
        const crmd_contact_ref *contact = &solver->scratch_contacts.at[i];
        if (contact->heavy_impact)
            crmd_add_heavy_impact(world, &solver->islands.at[island_of[contact->body[1]]], contact->pair);
    }
    return true;
}

// How much has been packed into groups so far.
typedef struct crmd_packing {
    int bodies, contacts, joints;
} crmd_packing;

// Islands can share a group if they have the same key.
CRM_INLINE int crmd_island_key(const crmd_island *island) {
    return 64 * (int)island->heavy_impact + 2 * island->level + island->displaced;
}

// Packs the islands that have one key into new groups. False when memory runs out.
static bool crmd_pack_islands(crmd_world *world, int key, crmd_packing *packed) {
    crmd_solver *solver = world->solver;
    for (int i = 0, cost = CRMD_GROUP_COST; i < solver->islands.count; i++) {
        crmd_island *island = &solver->islands.at[i];
        if (crmd_island_key(island) != key) continue;
        const bool coupled = island->first_coupling_edge != 0;
        if (cost >= CRMD_GROUP_COST || coupled) {
            if (!CRM_RESERVE(&world->memory, solver->groups, solver->groups.count + 1)) return false;
            crmd_group *fresh = &solver->groups.at[solver->groups.count++];
            fresh->level = island->level;
            fresh->heavy_impact = island->heavy_impact;
            fresh->displaced = island->displaced;
            fresh->coupled_island = coupled ? i : -1;
            fresh->first_body = packed->bodies;
            fresh->first_contact = packed->contacts;
            fresh->body_count = fresh->contact_count = cost = 0;
            CRM_CLEAR(fresh->joints);
            fresh->joints.first = packed->joints;
        }
        island->group = solver->groups.count - 1;
        island->first_body = packed->bodies;
        solver->groups.at[island->group].body_count += island->body_count;
        solver->groups.at[island->group].joints.count += island->joint_count;
        packed->bodies += island->body_count;
        packed->contacts += island->contact_count;
        packed->joints += island->joint_count;
        cost +=
            coupled ? (int)CRMD_GROUP_COST : crmd_island_cost(island) + CRMD_CONSTRAINT_COST * island->constraint_count;
        island->body_count = 0;
    }
    return true;
}

// Most contacts are in the same group as the one before, so its count is kept at hand.
static void crmd_sort_contacts_by_group(crmd_solver *solver) {
    if (!solver->contacts.count) return;
    const crmd_contact_ref *contact = solver->scratch_contacts.at, *end = contact + solver->contacts.count;
    const int *group_of = solver->parent.at;
    while (contact < end) {
        const int index = group_of[contact->body[1]];
        crmd_group *group = &solver->groups.at[index];
        crmd_contact_ref *first = solver->contacts.at + group->first_contact, *to = first + group->contact_count;
        do memcpy(to++, contact++, sizeof *contact);
        while (contact < end && group_of[contact->body[1]] == index);
        group->contact_count = (int)(to - first);
    }
}

// Packs the islands into groups, and sorts `bodies` by island and `contacts` by group.
static bool crmd_group_islands(crmd_world *world) {
    crmd_solver *solver = world->solver;
    uint64_t keys[CRMD_HEAVY_IMPACT_KINDS] = {0};
    crmd_raise_levels_for_joints(world, solver->scratch_joints.at);
    for (int i = 0; i < solver->islands.count; i++) {
        // An island has the highest level of any that merged into it, if it can afford that.
        crmd_island *island = &solver->islands.at[i];
        const int first_level = island->new_bodies ? crmd_first_step_level(world, island) : 0;
        island->predicted |= first_level > island->level;
        island->level = crmd_affordable_level(island, crm_max_int(island->level, first_level));
        keys[island->heavy_impact] |= UINT64_C(1) << crmd_island_key(island) % 64;
    }
    crmd_packing packed = {0, 0, 0};
    solver->groups.count = 0;
    for (int word = 0; word < CRMD_HEAVY_IMPACT_KINDS; word++)
        for (; keys[word]; keys[word] &= keys[word] - 1)
            if (!crmd_pack_islands(world, 64 * word + crm_lowest_bit(keys[word]), &packed)) return false;
    solver->bodies.count = packed.bodies;
    for (int i = 0; i < world->bodies.stepped_count; i++) {
        const int body = world->bodies.stepped[i];
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) continue;
        crmd_island *island = &solver->islands.at[solver->island_of.at[body]];
        solver->bodies.at[island->first_body + island->body_count++] = body;
        solver->parent.at[body] = island->group;
    }
    crmd_sort_contacts_by_group(solver);
    return true;
}

// Within a colour, contacts are sorted by point count, so that the lanes of a batch have like work.
CRM_INLINE int crmd_contact_sort_key(const crmd_contact_ref *contact) {
    CRM_ASSERT(contact->color < CRMD_COLORS && contact->point_count >= 1 && contact->point_count <= CRMD_MAX_POINTS);
    return contact->color * CRMD_MAX_POINTS + contact->point_count - 1;
}

// Gives each contact the lowest colour that neither of its dynamic bodies uses, then does a counting sort.
static void crmd_color_group(crmd_solver *solver, crmd_group *group) {
    uint32_t *used = solver->colors.at;
    crmd_contact_ref *refs = solver->contacts.at + group->first_contact,
                     *colored = solver->scratch_contacts.at + group->first_contact;
    int starts[(int)CRMD_COLORS * CRMD_MAX_POINTS] = {0};
    for (int i = 0; i < group->body_count; i++)
        memset(used + 2 * (size_t)solver->bodies.at[group->first_body + i], 0, 2 * sizeof *used);
    for (int i = 0; i < group->contact_count; i++) {
        crmd_contact_ref contact = refs[i];
        const int set = contact.fixed;
        uint32_t *b = &used[2 * contact.body[1] + set], *a = set ? b : &used[2 * (size_t)contact.body[0]];
        const uint32_t taken = *a | *b, bit = ~taken & (taken + 1);
        *a |= bit;
        *b |= bit;
        contact.color = (uint8_t)(set * CRMD_FIRST_FIXED_COLOR + crm_lowest_bit(~(uint64_t)taken));
        starts[crmd_contact_sort_key(&contact)]++;
        colored[i] = contact;
    }
    int contacts = 0;
    group->color_batches[0] = group->color_contacts[0] = 0;
    for (int color = 0; color < CRMD_COLORS; color++) {
        for (int key = color * CRMD_MAX_POINTS; key < (color + 1) * CRMD_MAX_POINTS; key++) {
            contacts += starts[key];
            starts[key] = contacts - starts[key];
        }
        const int count = contacts - group->color_contacts[color];
        group->color_contacts[color + 1] = contacts;
        group->color_batches[color + 1] =
            group->color_batches[color] + (crmd_color_overflows(color) ? count : crmd_batches_for(count));
    }
    for (int i = 0; i < group->contact_count; i++) refs[starts[crmd_contact_sort_key(&colored[i])]++] = colored[i];
}

static void crmd_batch_joints(const crmd_world *world, crmd_joint_span *span) {
    const crmd_solver *solver = world->solver;
    crmd_sort_joints(world, solver->joints.at + span->first, solver->scratch_joints.at + span->first, span->count);
    crmd_split_into_runs(world, solver->elimination.at, solver->joints.at + span->first, span,
                         solver->runs.at + span->first);
}

// A group that has loops is left for crmd_order_loops to finish, since that needs memory.
static void crmd_order_joints(const crmd_world *world, crmd_group *group) {
    const crmd_solver *solver = world->solver;
    crmd_ordering ordering = {world, solver->elimination.at, solver->joints.at + group->joints.first, 0, 0};
    crmd_eliminate_trees(&ordering, solver->bodies.at + group->first_body, group->body_count,
                         world->bodies.queue + group->first_body);
    group->joints.in_trees = ordering.count;
    group->joints.tree_levels = ordering.levels;
    if (ordering.count == group->joints.count) crmd_batch_joints(world, &group->joints);
}

static bool crmd_order_loops(crmd_world *world, crmd_group *group) {
    crmd_solver *solver = world->solver;
    crmd_joint_span *span = &group->joints;
    const int *bodies = solver->bodies.at + group->first_body;
    crmd_ordering ordering = {world, solver->elimination.at, solver->joints.at + span->first, span->in_trees,
                              span->tree_levels};
    if (!crmd_plan_loops(world, &solver->loops, ordering.nodes, bodies, group->body_count, span)) return false;
    crmd_color_loops(&ordering, bodies, group->body_count);
    crmd_batch_joints(world, span);
    crmd_place_loop_joints(&solver->loops, ordering.order, span, solver->runs.at + span->first);
    return true;
}

static void crmd_color_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_world *world = (const crmd_world *)context;
    for (int i = begin; i < end; i++) {
        crmd_group *group = &world->solver->groups.at[i];
        if (world->solver->contacts.count)
            crmd_color_group(world->solver, group);
        else
            memset(group->color_batches, 0, sizeof group->color_batches);
        if (group->joints.count) crmd_order_joints(world, group);
    }
}

bool crmd_build_islands(crmd_world *world) {
    crmd_solver *solver = world->solver;
    const int slots = world->bodies.slots.all.count;
    if (!CRM_RESERVE(&world->memory, solver->parent, slots) || !CRM_RESERVE(&world->memory, solver->island_of, slots) ||
        !CRM_RESERVE(&world->memory, solver->colors, 2 * slots) ||
        !CRM_RESERVE(&world->memory, solver->strains, slots) ||
        !CRM_RESERVE(&world->memory, solver->bodies, world->bodies.stepped_count))
        return false;
    for (int i = 0; i < world->bodies.stepped_count; i++)
        solver->parent.at[world->bodies.stepped[i]] = world->bodies.stepped[i];
    crmd_join_objects(solver->parent.at, solver->coupling.edges.at, solver->coupling.edges.count);
    crmd_join_objects(solver->parent.at, solver->coupling.constraints.at, solver->coupling.constraints.count);
    if (!crmd_list_joints(world) || !crmd_list_contacts(world) || !crmd_number_islands(world) ||
        !crmd_group_islands(world))
        return false;
    crmd_link_constraint_edges(world);
    crm_parallel_for(&world->pool, crmd_color_task, world, solver->groups.count, 2);
    crmd_forget_loops(&solver->loops);
    for (int i = 0; i < solver->groups.count; i++) {
        crmd_group *group = &solver->groups.at[i];
        if (group->joints.in_trees < group->joints.count && !crmd_order_loops(world, group)) return false;
    }
    return true;
}

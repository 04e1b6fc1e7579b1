// Sorts the awake bodies, contacts and joints into islands, packs the islands into groups that fit a core's cache, and
// colours each group's constraint graph. Also holds the solver's working memory.
#pragma once

#include "base/atomic.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/coupling.h"
#include "dynamics/integrate.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "dynamics/joints/loop_plan.h"
#include "dynamics/joints/ordering.h"
#include "dynamics/overlap_recovery.h"
#include "dynamics/strain.h"
#include "dynamics/substeps.h"
#include "math/vector.h"
#include "world/world.h"

enum {
    // A body or a contact has a cost of one. A group is closed at this cost, which is about 200 kB of batches.
    CRMD_GROUP_COST = 6144 / ((int)CRMD_MAX_POINTS * CRMD_DIMENSIONS),
    CRMD_JOINT_COST = 2,
    CRMD_CONSTRAINT_COST = 16, // of a feature's, such as a vehicle. It counts only towards closing a group

    // There are two sets of colours. Contacts with a static or kinematic body have the second, so that they are solved
    // last and have the smallest error. Each set ends in an overflow colour, for contacts whose bodies have used all
    // the others, which is solved serially with one contact in a batch.
    CRMD_GRAPH_COLORS = 32,
    CRMD_FIRST_FIXED_COLOR = CRMD_GRAPH_COLORS + 1,
    CRMD_COLORS = 2 * CRMD_FIRST_FIXED_COLOR
};

// An awake contact, with what is needed to put it in an island and a batch.
typedef struct crmd_contact_ref {
    int pair;
    int body[2];
    bool fixed;          // side 0 is static or kinematic
    bool heavy_impact;   // see CRMD_PAIR_HEAVY_IMPACT
    uint8_t point_count; // when the islands were built
    uint8_t color;
} crmd_contact_ref;

// Dynamic bodies that are connected by contacts and joints.
struct crmd_island {
    int first_body, body_count;
    int contact_count, joint_count, group;
    int level;                                // of its substep rate: see dynamics/substeps.h
    crmd_heavy_impact heavy_impact;           // if one of its pairs is flagged as CRMD_PAIR_HEAVY_IMPACT
    bool displaced;                           // one of its joints is: see dynamics/joints/displacement.h
    bool predicted;                           // its level was not measured, and lasts for one step
    int new_bodies;                           // that have not been through a step
    float min_new_extent;                     // of those
    float min_inverse_mass, max_inverse_mass; // of its bodies
    float joint_gap;                          // the widest that its joints would open at level zero
    float overload;                           // of its worst joint, while that is being found
    int first_coupling_edge;                  // one more than its index, or zero: see dynamics/coupling.h
    int coupling_flags;                       // CRMD_COUPLING_ bits
    int constraint_count;                     // edges of features' constraints
};

// An estimate of the work and the memory that an island takes.
CRM_INLINE int crmd_island_cost(const crmd_island *island) {
    return island->body_count + island->contact_count + CRMD_JOINT_COST * island->joint_count;
}

// Islands that are solved together.
typedef struct crmd_group {
    int level; // these three are the same for all its islands
    crmd_heavy_impact heavy_impact;
    bool displaced;
    bool level_changed;   // for one of them, in this step; or the group must be made anew for another reason
    int coupled_island;   // its only island, if that is coupled; or else -1
    int first_constraint; // of a feature: one more than the index of its first edge, or zero
    int first_body, body_count;
    int first_contact, contact_count;
    int color_contacts[CRMD_COLORS + 1], color_batches[CRMD_COLORS + 1]; // where each colour starts
    crmd_joint_span joints;
} crmd_group;

// A unit of the memory for batches, whose types depend on the version of the solver that runs (base/avx2.h).
typedef struct crmd_batch_block {
    char bytes[CRM_ALIGNMENT];
} crmd_batch_block;

// How many batches of each kind a workspace holds.
typedef struct crmd_workspace_size {
    int bodies, contacts, links, joints, rows, factors, drives;
} crmd_workspace_size;

struct crmd_solver {
    crmd_step_context context;                    // at level zero
    crm_ints parent;                              // by body: the union-find forest, and then its group
    crm_ints island_of;                           // by awake dynamic body
    CRM_ARRAY(uint32_t) colors;                   // two words by body: a bit for each colour of each set that it uses
    crm_ints bodies;                              // sorted by island
    CRM_ARRAY(crmd_contact_ref) contacts;         // sorted by group, colour and point count
    CRM_ARRAY(crmd_contact_ref) scratch_contacts; // scratch for sorting
    CRM_ARRAY(crmd_transform) turned;             // by body: its rotation in this substep, if any can roll
    CRM_ARRAY(crmd_body_strain) strains;          // by body
    CRM_ARRAY(crmd_velocity)
    rebounds;                         // by body: what bounces add to its velocity in this substep, if any is in a crowd
    CRM_ARRAY(uint8_t) latest_bounce; // by body: one more than the iteration in which it last bounced, or zero
    crm_atomic any_bouncy_contact;    // between dynamic bodies, in this step
    CRM_ARRAY(crmd_island) islands;
    CRM_ARRAY(crmd_group) groups;
    CRM_ARRAY(crmd_batch_block) body_batches;
    CRM_ARRAY(crmd_batch_block) contact_batches;
    crmd_coupling coupling;
    int large_cost;                     // groups heavier than this are solved one after another
    crmd_workspace_size workspace_size; // in each worker's workspace

    CRM_ARRAY(crm_sort_item) joints, scratch_joints; // sorted by group and level; scratch for sorting
    CRM_ARRAY(crmd_joint_run) runs;
    CRM_ARRAY(crmd_elimination_node) elimination;
    crmd_link_table links;
    crmd_loop_table loops;
    crm_atomic any_joint_separated;
    crm_atomic any_joint_broken; // in this step
    CRM_ARRAY(crmd_batch_block) link_batches;
    CRM_ARRAY(crmd_batch_block) joint_batches;
    CRM_ARRAY(crmd_batch_block) rows;
    CRM_ARRAY(crmd_batch_block) factors;
    CRM_ARRAY(crmd_batch_block) drives;

    CRM_ARRAY(crmd_overlap_constraint) overlap_constraints; // of one cluster of overlapping bodies
    CRM_ARRAY(crmd_vec) displacements;                      // by body
    CRM_ARRAY(crmd_recovery_edge) recovery_edges;           // item zero is not used
    crm_ints first_recovery_edge;                           // by awake body
    crm_ints recovery_rank; // by awake body: one more than its index in its cluster, or zero
};

CRM_INTERNAL void crmd_release_solver(crm_memory *memory, crmd_solver *solver);

// For a joint that the solver has.
CRM_INLINE crmd_island *crmd_island_of_joint(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const int body = joint_edge->body[joint_edge->dynamic_sides == CRMD_ONLY_B_DYNAMIC];
    return &world->solver->islands.at[world->solver->island_of.at[body]];
}

CRM_INLINE int crmd_batches_for(int items) { return (items + CRM_LANES - 1) / CRM_LANES; }
CRM_INLINE bool crmd_color_overflows(int color) { return color % CRMD_FIRST_FIXED_COLOR == CRMD_GRAPH_COLORS; }
CRM_INLINE bool crmd_color_is_fixed(int color) { return color >= CRMD_FIRST_FIXED_COLOR; }

// Rebuilds islands, groups and colours from the bodies in `stepped` and the awake pairs. False when memory runs out.
CRM_INTERNAL bool crmd_build_islands(crmd_world *world);

// Sorts the awake bodies, contacts and joints into islands, the islands into groups, and each group's contacts into
// colours.
#pragma once

#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "base/system.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/integrate.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "dynamics/joints/ordering.h"
#include "dynamics/mass_scaling.h"
#include "math/vector.h"
#include "world/world.h"

enum {
    CRMD_GROUP_WEIGHT = 6144 / (CRMD_MAX_POINTS * CRMD_DIMENSIONS), // bodies and contacts: about 200 kB of batches
    CRMD_JOINT_WEIGHT = 2,                                          // against one of those

    // Anchored contacts come after the others, and so have the last word. In each kind, those of a body with too many
    // to colour go in one more colour, a contact to a batch.
    CRMD_GRAPH_COLORS = 32,
    CRMD_COLORS = 2 * (CRMD_GRAPH_COLORS + 1)
};

typedef struct crmd_contact_ref {
    int pair;
    int body[2];
    int sort_key; // whether it is anchored, later its colour, times CRMD_MAX_POINTS; plus its points less one
} crmd_contact_ref;

typedef struct crmd_island {
    int first_body, body_count;
    int contact_count, joint_count, group;
} crmd_island;

typedef struct crmd_group {
    int first_body, body_count;
    int first_contact, contact_count;
    int color_contacts[CRMD_COLORS + 1], color_batches[CRMD_COLORS + 1]; // where each colour starts
    crmd_joint_span joints;
} crmd_group;

typedef struct crmd_workspace {
    crmd_body_batch *bodies;
    crmd_contact_batch *contacts;
    crmd_link_batch *links;
    crmd_joint_batch *joints;
    crmd_constraint_row_x8 *rows;
    crm_lanes *factors;
    crmd_drive_x8 *drives;
} crmd_workspace;

// How many of each a workspace holds.
typedef struct crmd_workspace_size {
    int bodies, contacts, links, joints, rows, factors, drives;
} crmd_workspace_size;

struct crmd_solver {
    crmd_step_context context;
    crm_ints parent;            // by body: towards its island's root, then the island's number
    CRM_ARRAY(uint32_t) colors; // by body: those in use on it, two words each
    crm_ints bodies;            // by island
    CRM_ARRAY(crmd_contact_ref) contacts, spare_contacts; // by group and colour
    CRM_ARRAY(crmd_mass_scaling) mass_scalings;
    CRM_ARRAY(float) max_scaled_mass; // by body: the most that it may be lent; once the burdens are listed, its load
    bool uneven;                      // the awake bodies differ much in mass
    CRM_ARRAY(crmd_island) islands;
    CRM_ARRAY(crmd_group) groups;
    CRM_ARRAY(crmd_body_batch) body_batches;
    CRM_ARRAY(crmd_contact_batch) contact_batches;
    int large_weight;                   // groups heavier than this are solved one after another
    crmd_workspace_size workspace_size; // in each worker's workspace

    CRM_ARRAY(crm_sort_item) joints, spare_joints; // by group and rank
    CRM_ARRAY(crmd_joint_run) runs;
    CRM_ARRAY(crmd_elimination_node) elimination;
    crmd_link_table links;
    crm_atomic any_joint_separated;
    CRM_ARRAY(crmd_link_batch) link_batches;
    CRM_ARRAY(crmd_joint_batch) joint_batches;
    CRM_ARRAY(crmd_constraint_row_x8) rows;
    CRM_ARRAY(crm_lanes) factors;
    CRM_ARRAY(crmd_drive_x8) drives;
};

CRM_INTERNAL void crmd_release_solver(crm_memory *memory, crmd_solver *solver);

CRM_INLINE int crmd_batches_for(int items) { return (items + CRM_LANES - 1) / CRM_LANES; }
CRM_INLINE bool crmd_color_overflows(int color) { return color % (CRMD_GRAPH_COLORS + 1) == CRMD_GRAPH_COLORS; }
CRM_INLINE bool crmd_color_is_fixed(int color) { return color > CRMD_GRAPH_COLORS; }

// False when memory runs out.
CRM_INTERNAL bool crmd_build_islands(crmd_world *world);

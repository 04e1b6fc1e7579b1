// A limit is one more bound in the projected Gauss-Seidel iteration. In each substep of length h, with T for
// CRMD_IMPACT_DURATION and P for the sum of a contact's normal impulses:
//
//   load = (1 - h / T) load + P,  and P, with its friction, is scaled down so that load <= max_impulse
//
// A steady force F comes to a load of F T. A new load does not fade at first: see crmd_fading_time. A contact whose
// relax iteration meets the bound is overloaded, and has no impulse from the next substep on. The pairs that share a
// load also share a dynamic body, so no two threads have them at once.
#include "dynamics/impulse_limits.h"

#include "base/lanes.h"
#include "math/vector_x8.h"
#include "world/rules.h"
#include "world/tuning.h"

// The separation that a contact is given once it has given way, so that its overlap is not taken for strain.
#define CRMD_OPEN_SEPARATION 1e6f

// One iteration leaves most of an impulse on a contact's first point, which the next ones would even out. A contact
// that gives way has no next ones, and would turn a box that hits it squarely. So it gets this many before it is
// scaled.
enum { CRMD_LIMIT_ITERATIONS = 16 };

// A substep that is longer than T has that much more of a steady force.
CRM_INLINE float crmd_limit_scale(float h) { return crm_max(h / CRMD_IMPACT_DURATION, 1); }

static void crmd_begin_limited_substep(crmd_ruled_pair *ruled, crmd_ruled_pair *leader, float h) {
    const float faded = ruled->load * crm_min(crmd_fading_time(ruled, h, h) / CRMD_IMPACT_DURATION, 1);
    ruled->load -= faded;
    leader->shared_load -= faded;
    ruled->substep_impulse = 0;
    if (leader->shared_overload && !ruled->holds) ruled->cancelled = true;
}

// The impulse that a contact can take in this substep.
static float crmd_impulse_room(const crmd_ruled_pair *ruled, const crmd_ruled_pair *leader, float h) {
    const float room = ruled->max_impulse - (leader->shared_load - ruled->substep_impulse);
    return ruled->cancelled ? 0 : crm_max(room, 0) * crmd_limit_scale(h);
}

// After a relax iteration, in which a contact wanted an impulse.
static void crmd_add_to_load(crmd_ruled_pair *ruled, crmd_ruled_pair *leader, float wanted, float h, int substep) {
    const float room = crmd_impulse_room(ruled, leader, h);
    if (wanted > room && !leader->shared_overload) {
        leader->shared_overload = ruled->overloaded = true;
        ruled->time = h * (float)substep;
    }
    const float borne = (ruled->holds ? wanted : crm_min(wanted, room)) / crmd_limit_scale(h);
    ruled->load += borne - ruled->substep_impulse;
    leader->shared_load += borne - ruled->substep_impulse;
    ruled->substep_impulse = borne;
}

CRM_INLINE crm_lanes crmd_normal_impulse_sum(const crmd_contact_batch *batch) {
    crm_lanes sum = crm_lanes_zero();
    for (int i = 0; i < batch->points; i++) sum = crm_lanes_add(sum, batch->point[i].impulse);
    return sum;
}

// impulse = own impulse + other_factor other impulse, for each of a batch's impulses.
static void crmd_mix_contact_impulses(crmd_contact_batch *batch, crm_lanes own, const crmd_contact_batch *other,
                                      crm_lanes other_factor) {
    for (int i = 0; i < batch->points; i++)
        batch->point[i].impulse =
            crm_lanes_add_mul(crm_lanes_mul(batch->point[i].impulse, own), other->point[i].impulse, other_factor);
    batch->tangent_impulse =
        crmd_vec_x8_add_scaled(crmd_vec_x8_scale(batch->tangent_impulse, own), other->tangent_impulse, other_factor);
    batch->twist_impulse =
        crm_lanes_add_mul(crm_lanes_mul(batch->twist_impulse, own), other->twist_impulse, other_factor);
    if (batch->rolls)
        batch->rolling_impulse = crmd_spin_x8_add_scaled(crmd_spin_x8_scale(batch->rolling_impulse, own),
                                                         other->rolling_impulse, other_factor);
}

// Gives the lanes that are `over` their room their converged impulses, scaled down to fit. The other lanes keep what
// they have, which must not depend on what shares their batch. Returns the sums that they all wanted.
static crm_lanes crmd_fit_impulses(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch,
                                   crm_lanes room, crm_lanes over, int substep, bool relaxed) {
    const crm_lanes before = crmd_normal_impulse_sum(batch), one = crm_lanes_splat(1);
    crmd_velocity_x8 v[2];
    crmd_gather_velocities(world, batch, v);
    crmd_contact_batch change = *batch;
    const bool any_room = crm_lanes_bits(crm_lanes_keep(over, crm_lanes_positive(room))) != 0;
    for (int i = 0; i < CRMD_LIMIT_ITERATIONS && any_room; i++) {
        if (relaxed)
            crmd_relax_contacts(world, context, &change, context->h * (float)(substep + 1));
        else
            crmd_solve_contacts(world, context, &change);
    }
    const crm_lanes wanted =
        crm_lanes_select(crm_lanes_keep(over, crm_lanes_positive(room)), crmd_normal_impulse_sum(&change), before);
    crmd_mix_contact_impulses(&change, crm_lanes_keep(over, crmd_clamp_factor(wanted, room)), batch,
                              crm_lanes_keep(over, crm_lanes_neg(one)));
    crmd_mix_contact_impulses(batch, one, &change, one);
    crmd_apply_contact_impulses(&change, v);
    crmd_scatter_velocities(world, batch, v);
    if (relaxed)
        batch->total_normal_impulse = crm_lanes_add(batch->total_normal_impulse, crmd_normal_impulse_sum(&change));
    return wanted;
}

void crmd_limit_contact_impulses(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch,
                                 int substep, bool relaxed) {
    crmd_ruled_pair *limited[CRM_LANES], *all = world->ruled_pairs.at;
    float rooms[CRM_LANES], openings[CRM_LANES], impulses[CRM_LANES];
    bool any = false, opens = false;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const int pair = batch->pair[lane];
        crmd_ruled_pair *ruled = (world->pairs.flags[pair] & CRMD_PAIR_RULED) ? crmd_ruled_pair_of(world, pair) : NULL;
        if (ruled && ruled->max_impulse == 0) ruled = NULL;
        limited[lane] = lane > 0 && pair == batch->pair[lane - 1] ? NULL : ruled; // the last contact may be repeated
        if (limited[lane] && !relaxed) crmd_begin_limited_substep(ruled, &all[ruled->leader], context->h);
        rooms[lane] = ruled && !ruled->holds ? crmd_impulse_room(ruled, &all[ruled->leader], context->h) : CRM_HUGE;
        openings[lane] = ruled && ruled->cancelled ? CRMD_OPEN_SEPARATION : -CRM_HUGE;
        opens |= openings[lane] > 0;
        any |= ruled != NULL;
    }
    if (!any) return;
    crm_lanes wanted = crmd_normal_impulse_sum(batch);
    const crm_lanes room = crm_lanes_load(rooms), over = crm_lanes_less(room, wanted);
    if (crm_lanes_bits(over)) wanted = crmd_fit_impulses(world, context, batch, room, over, substep, relaxed);
    for (int i = 0; i < batch->points && opens; i++)
        batch->point[i].base_separation = crm_lanes_max(batch->point[i].base_separation, crm_lanes_load(openings));
    crm_lanes_store(impulses, wanted);
    for (int lane = 0; lane < CRM_LANES && relaxed; lane++)
        if (limited[lane])
            crmd_add_to_load(limited[lane], &all[limited[lane]->leader], impulses[lane], context->h, substep);
}

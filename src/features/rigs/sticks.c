// Sticks are solved eight at a time, in batches that share no point, and bends one at a time. With one pass in each
// substep the Lagrange multiplier starts at zero, and is not stored.
#include "features/rigs/sticks.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "math/frame.h"
#include "math/vector_x8.h"
#include "world/events.h"
#include "world/world.h"

// A stick whose points have used up the colours gets a batch to itself.
enum { CRMD_STICK_COLORS = 64 };

// Radians that a bend corrects in one substep at most: beyond that its linear model overshoots.
#define CRMD_MAX_BEND_CORRECTION 0.3f

// Eight of crmd_point_delta.
typedef struct crmd_point_delta_x8 {
    crmd_vec_x8 delta;
    crm_lanes inverse_mass;
} crmd_point_delta_x8;

// An empty lane joins the rig's spare point to itself.
static void crmd_vacate_lane(const crmd_rig_record *rig, crmd_stick_batch *batch, int lane) {
    batch->a[lane] = batch->b[lane] = rig->point_count;
    batch->inverse_length[lane] = 0;
    batch->tear_length[lane] = CRM_HUGE;
}

void crmd_color_sticks(crmd_rig_record *rig, uint64_t *used) {
    int next[CRMD_STICK_COLORS + 1] = {0};
    for (int i = 0; i < rig->stick_count; i++) {
        const crmd_stick *stick = &rig->sticks[i];
        const uint64_t free_colors = ~(used[stick->a] | used[stick->b]), bit = free_colors & (0 - free_colors);
        used[stick->a] |= bit;
        used[stick->b] |= bit;
        rig->links[i].lane = free_colors ? crm_lowest_bit(free_colors) : (int)CRMD_STICK_COLORS;
        next[rig->links[i].lane] += free_colors ? 1 : (int)CRM_LANES;
    }
    for (int color = 0; color <= CRMD_STICK_COLORS; color++) {
        const int count = next[color];
        next[color] = rig->batch_count * CRM_LANES;
        rig->batch_count += (count + CRM_LANES - 1) / CRM_LANES;
    }
    for (int i = 0; i < rig->stick_count; i++) {
        const int color = rig->links[i].lane;
        rig->links[i].lane = next[color];
        next[color] += color < CRMD_STICK_COLORS ? 1 : (int)CRM_LANES;
    }
}

void crmd_assign_stick_lanes(crmd_rig_record *rig) {
    for (int slot = 0; slot < rig->batch_count * CRM_LANES; slot++)
        crmd_vacate_lane(rig, &rig->batches[slot / CRM_LANES], slot % CRM_LANES);
    for (int point = 0; point < rig->point_count; point++) rig->first_end[point] = -1;
    for (int i = 0; i < rig->stick_count; i++) {
        const crmd_stick *stick = &rig->sticks[i];
        for (int side = 0; side < 2; side++) {
            int *first = &rig->first_end[side ? stick->b : stick->a];
            rig->links[i].next_end[side] = *first;
            *first = 2 * i + side;
        }
        rig->mean_stick_length += stick->length / (float)rig->stick_count;
        rig->elastic |= stick->compliance > 0;
        if (stick->cut) continue;
        crmd_stick_batch *batch = &rig->batches[rig->links[i].lane / CRM_LANES];
        const int lane = rig->links[i].lane % CRM_LANES;
        batch->a[lane] = stick->a;
        batch->b[lane] = stick->b;
        batch->stick[lane] = i;
        batch->length[lane] = stick->length;
        batch->inverse_length[lane] = 1 / stick->length;
        batch->compliance[lane] = stick->compliance;
        batch->min_error[lane] = stick->slack ? 0 : -CRM_HUGE;
        if (stick->tear_strain == 0) continue;
        batch->tear_length[lane] = stick->length * (1 + stick->tear_strain);
        rig->tearable++;
    }
}

void crmd_cut_stick(crmd_rig_record *rig, int index) {
    CRM_ASSERT(0 <= index && index < rig->stick_count);
    crmd_stick *stick = &rig->sticks[index];
    if (stick->cut) return;
    rig->tethers_stale |= crmd_stick_is_inextensible(stick);
    rig->tearable -= stick->tear_strain > 0;
    stick->cut = true;
    crmd_vacate_lane(rig, &rig->batches[rig->links[index].lane / CRM_LANES], rig->links[index].lane % CRM_LANES);
    int kept = 0;
    for (int i = 0; i < rig->bend_count; i++) {
        const crmd_bend bend = rig->bends[i];
        int far_end = -1;
        if (bend.b == stick->b) far_end = stick->a;
        if (bend.b == stick->a) far_end = stick->b;
        if (far_end == bend.a || far_end == bend.c) continue;
        rig->tolerated_angles[kept] = rig->tolerated_angles[i];
        rig->bends[kept++] = bend;
    }
    rig->bend_count = kept;
}

void crmd_measure_spans(crmd_rig_record *rig) {
    for (int i = 0; i < rig->batch_count; i++) {
        crmd_stick_batch *batch = &rig->batches[i];
        crmd_vec_x8 a, b;
        CRM_GATHER(a, rig->points, batch->a);
        CRM_GATHER(b, rig->points, batch->b);
        batch->span = crmd_vec_x8_sub(b, a);
    }
}

// The share of a tolerated error that fades in a substep.
CRM_INLINE float crmd_fade(const crmd_rig_substep *substep) {
    return crm_min(CRMD_TOLERATED_ERROR_DECAY * substep->h, 1);
}

// One pass leaves a chain of rigid sticks with a compliance of about h^2 (w_a + w_b) / 2 each. In substeps that are
// shorter than the rig asks for, this factor makes up the difference: so neither the frame rate nor the rate of its
// island changes how far it stretches.
CRM_INLINE float crmd_softening(const crmd_rig_substep *substep) { return 0.5f * (1 + substep->excess_rate_squared); }

// The XPBD update for the constraint |span| = wanted, with w a point's inverse mass and h the substep:
//
//     lambda = (|span| - wanted) / ((softening (w_a + w_b) + compliance / h^2) |span|)
//     delta_a += w_a lambda span,   delta_b -= w_b lambda span
void crmd_solve_sticks(const crmd_rig_substep *substep) {
    crmd_rig_record *rig = substep->rig;
    const float rate_squared = 1 / (substep->h * substep->h), softening = crmd_softening(substep);
    const float fade = crmd_fade(substep);
    crm_lanes worst = crm_lanes_zero();
    for (int i = 0; i < rig->batch_count; i++) {
        crmd_stick_batch *batch = &rig->batches[i];
        // Tolerated stretch too small to change the length is dropped, before it can become denormal.
        const crm_lanes rest = crm_lanes_load(batch->length);
        const crm_lanes wanted = crm_lanes_add(rest, batch->tolerated_stretch);
        batch->tolerated_stretch = crm_lanes_keep(crm_lanes_positive(crm_lanes_abs(crm_lanes_sub(wanted, rest))),
                                                  crm_lanes_scale(batch->tolerated_stretch, 1 - fade));
        crmd_point_delta_x8 a, b;
        CRM_GATHER(a, rig->deltas, batch->a);
        CRM_GATHER(b, rig->deltas, batch->b);
        const crmd_vec_x8 span = crmd_vec_x8_add(batch->span, crmd_vec_x8_sub(b.delta, a.delta));
        const crm_lanes length = crmd_vec_x8_length(span), inverse_mass = crm_lanes_add(a.inverse_mass, b.inverse_mass);
        const crm_lanes error = crm_lanes_max(crm_lanes_sub(length, wanted), crm_lanes_load(batch->min_error));
        const crm_lanes give = crm_lanes_scale(crm_lanes_load(batch->compliance), rate_squared);
        const crm_lanes denominator = crm_lanes_add(crm_lanes_scale(inverse_mass, softening), give);
        const crm_lanes lambda = crm_lanes_ratio(error, crm_lanes_mul(denominator, length));
        a.delta = crmd_vec_x8_add_scaled(a.delta, span, crm_lanes_mul(lambda, a.inverse_mass));
        b.delta = crmd_vec_x8_sub_scaled(b.delta, span, crm_lanes_mul(lambda, b.inverse_mass));
        CRM_SCATTER(a, rig->deltas, batch->a);
        CRM_SCATTER(b, rig->deltas, batch->b);
        if (rig->elastic) crm_lanes_store(batch->spring_stretch, crm_lanes_mul(crm_lanes_mul(lambda, length), give));
        batch->taut = 0;
        const crm_lanes correction = crm_lanes_mul(crm_lanes_mul(crm_lanes_abs(lambda), inverse_mass), length);
        worst = crm_lanes_max(worst, crm_lanes_mul(correction, crm_lanes_load(batch->inverse_length)));
    }
    float strains[CRM_LANES];
    crm_lanes_store(strains, crm_lanes_scale(worst, substep->excess_rate_squared));
    for (int lane = 0; lane < CRM_LANES; lane++) rig->strain = crm_max(rig->strain, strains[lane]);
}

CRM_INLINE crm_lanes crmd_stick_lengths(const crmd_rig_record *rig, const crmd_stick_batch *batch) {
    crmd_vec_x8 a, b;
    CRM_GATHER(a, rig->deltas, batch->a);
    CRM_GATHER(b, rig->deltas, batch->b);
    return crmd_vec_x8_length(crmd_vec_x8_add(batch->span, crmd_vec_x8_sub(b, a)));
}

// Halving the substep takes away three quarters of a rigid constraint's error, if the force stays the same. A spring is
// only coming nearer to the stiffness that it should have had, and must not grow longer for that. `softness` is the
// compliance that the rig's shortest substep would add, which says how far the constraint is the one or the other.
CRM_INLINE float crmd_share_to_tolerate(float softness, float compliance) {
    return softness > compliance ? 0.75f * (1 - compliance / softness) : 0;
}

static void crmd_tolerate_stretch(crmd_rig_record *rig, crmd_stick_batch *batch, float h) {
    float lengths[CRM_LANES], tolerated[CRM_LANES];
    crm_lanes_store(lengths, crmd_stick_lengths(rig, batch));
    crm_lanes_store(tolerated, batch->tolerated_stretch);
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const float error = crm_max(lengths[lane] - batch->length[lane] - tolerated[lane], batch->min_error[lane]);
        const float inverse_mass = rig->deltas[batch->a[lane]].inverse_mass + rig->deltas[batch->b[lane]].inverse_mass;
        tolerated[lane] += error * crmd_share_to_tolerate(0.5f * h * h * inverse_mass, batch->compliance[lane]);
    }
    batch->tolerated_stretch = crm_lanes_load(tolerated);
}

// How far a bend is beyond its limits, and the vectors along its arms.
CRM_INLINE float crmd_bend_error(const crmd_rig_record *rig, const crmd_bend *bend, crmd_vec *first, crmd_vec *second) {
    *first = crmd_rig_span(rig, bend->a, bend->b);
    *second = crmd_rig_span(rig, bend->b, bend->c);
    const float angle = crmd_bend_angle(*first, *second) - rig->tolerated_angles[bend - rig->bends];
    return angle - crm_clamp(angle, bend->min_angle, bend->max_angle);
}

void crmd_tolerate_errors(crmd_rig_record *rig) {
    const float h = (float)rig->substep_multiplier / ((float)CRMD_MAX_SUBSTEP_MULTIPLIER * rig->rate);
    for (int i = 0; i < rig->batch_count; i++) crmd_tolerate_stretch(rig, &rig->batches[i], h);
    for (int i = 0; i < rig->bend_count; i++) {
        const crmd_bend *bend = &rig->bends[i];
        crmd_vec first, second;
        const float error = crmd_bend_error(rig, bend, &first, &second);
        const float arms = crm_max(crmd_length(first) * crmd_length(second), CRM_TINY);
        const float inverse_mass = (rig->deltas[bend->a].inverse_mass + 4 * rig->deltas[bend->b].inverse_mass +
                                    rig->deltas[bend->c].inverse_mass) /
                                   arms;
        rig->tolerated_angles[i] += error * crmd_share_to_tolerate(0.5f * h * h * inverse_mass, bend->compliance);
    }
}

// The same update for the angle between the arms. With n the unit axis of the bend, the angle's gradients are
//
//     at_a = n x first / |first|^2,   at_c = n x second / |second|^2,   and -(at_a + at_c) at b
//     lambda = error / (softening sum of w |gradient|^2 + compliance / h^2)
void crmd_solve_bend(const crmd_rig_substep *substep, const crmd_bend *bend) {
    crmd_vec first, second;
    const float error = crmd_bend_error(substep->rig, bend, &first, &second);
    float *tolerated = &substep->rig->tolerated_angles[bend - substep->rig->bends];
    *tolerated = 1 + *tolerated != 1 ? *tolerated * (1 - crmd_fade(substep)) : 0;
    const float first_squared = crmd_length_squared(first), second_squared = crmd_length_squared(second);
    if (error == 0 || first_squared * second_squared < CRM_TINY) return;
    crmd_spin axis = crmd_cross(first, second);
    if (crmd_spin_dot(axis, axis) < CRM_TINY) {
        // Three points in a line may fold any way.
        crmd_vec across[CRMD_DIMENSIONS - 1];
        crmd_tangents(crmd_direction(first, crmd_unit(0)), across);
        axis = crmd_cross(first, across[0]);
    }
    axis = crmd_spin_scale(axis, 1 / crmd_spin_length(axis));
    const crmd_vec at_a = crmd_scale(crmd_spin_cross(axis, first), 1 / first_squared),
                   at_c = crmd_scale(crmd_spin_cross(axis, second), 1 / second_squared), at_b = crmd_add(at_a, at_c);
    crmd_point_delta *a = &substep->rig->deltas[bend->a], *b = &substep->rig->deltas[bend->b],
                     *c = &substep->rig->deltas[bend->c];
    const float inverse_mass = a->inverse_mass / first_squared + b->inverse_mass * crmd_length_squared(at_b) +
                               c->inverse_mass / second_squared;
    if (inverse_mass < CRM_TINY) return;
    const float turn =
        error * inverse_mass / (crmd_softening(substep) * inverse_mass + bend->compliance / (substep->h * substep->h));
    const float lambda = crm_clamp(turn, -CRMD_MAX_BEND_CORRECTION, CRMD_MAX_BEND_CORRECTION) / inverse_mass;
    a->delta = crmd_add_scaled(a->delta, at_a, -lambda * a->inverse_mass);
    b->delta = crmd_add_scaled(b->delta, at_b, lambda * b->inverse_mass);
    c->delta = crmd_add_scaled(c->delta, at_c, -lambda * c->inverse_mass);
}

// The step has made room for rig->tears_left events.
static void crmd_tear_stick(const crmd_rig_substep *substep, int index) {
    crmd_world *world = substep->world;
    crmd_rig_record *rig = substep->rig;
    CRM_ASSERT(rig->tears_left > 0);
    crmd_cut_stick(rig, index);
    rig->tears_left--;
    if (!crmd_wants_event(world, CRM_TEAR)) return;
    const int a = rig->sticks[index].a, b = rig->sticks[index].b;
    const crmd_vec middle =
        crmd_add_scaled(crmd_add(rig->points[a].position, rig->deltas[a].delta), crmd_rig_span(rig, a, b), 0.5f);
    crmd_event *event = crmd_append_event(world, CRM_TEAR, crmd_rig_point(rig, middle));
    event->time = crm_min(substep->time, world->seconds);
    event->rig = crmd_rig_handle(world, (int)(rig - world->rigs->records.at));
    event->stick = index;
}

// One pass leaves the error of a strand in every other stick. So those of a taut strand are judged by their tension.
CRM_INLINE unsigned crmd_overstretched_lanes(const crmd_rig_record *rig, const crmd_stick_batch *batch) {
    const crm_lanes limit = crm_lanes_load(batch->tear_length);
    const crm_lanes spring_length = crm_lanes_add(crm_lanes_load(batch->length), crm_lanes_load(batch->spring_stretch));
    return (crm_lanes_bits(crm_lanes_less(limit, crmd_stick_lengths(rig, batch))) & ~batch->taut) |
           (crm_lanes_bits(crm_lanes_less(limit, spring_length)) & batch->taut);
}

void crmd_tear_sticks(const crmd_rig_substep *substep) {
    const crmd_rig_record *rig = substep->rig;
    for (int i = 0; i < rig->batch_count && rig->tears_left > 0; i++) {
        const crmd_stick_batch *batch = &rig->batches[i];
        for (unsigned torn = crmd_overstretched_lanes(rig, batch); torn && rig->tears_left > 0; torn &= torn - 1)
            crmd_tear_stick(substep, batch->stick[crm_lowest_bit(torn)]);
    }
}

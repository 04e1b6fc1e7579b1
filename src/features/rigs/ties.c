// A tether's length is that of the shortest path along the sticks that can neither stretch nor tear.
#include "features/rigs/ties.h"

#include "base/assert.h"
#include "base/heap.h"
#include "base/slots.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/sticks.h"
#include "math/frame.h"
#include "math/vector.h"

void crmd_untie(crmd_rig_record *rig, int point) {
    const int tie = rig->points[point].tie;
    if (!tie) return;
    CRM_ASSERT(tie <= rig->ties.count && rig->ties.at[tie - 1].point == point);
    rig->ties.at[tie - 1] = rig->ties.at[--rig->ties.count];
    rig->points[rig->ties.at[tie - 1].point].tie = tie;
    rig->points[point].tie = 0;
    rig->deltas[point].inverse_mass = rig->points[point].inverse_mass;
    rig->tethers_stale = true;
}

void crmd_update_ties(const crmd_world *world, crmd_rig_record *rig) {
    rig->anchored = false;
    for (int i = rig->ties.count - 1; i >= 0; i--) {
        crmd_tie *tie = &rig->ties.at[i];
        if (tie->body && !crm_slots_find(&world->bodies.slots, world->tag, tie->handle)) {
            crmd_untie(rig, tie->point);
            continue;
        }
        const bool dynamic = tie->body && crmd_rigs_can_push(world, tie->body);
        rig->tethers_stale |= dynamic != tie->dynamic;
        rig->anchored |= !dynamic;
        tie->dynamic = dynamic;
        rig->deltas[tie->point].inverse_mass = dynamic ? rig->points[tie->point].inverse_mass : 0;
    }
}

// Gives a point a tether, if it has none as short. The queue has room for each point and each end of a stick, so this
// cannot fail.
static void crmd_relax_tether(crmd_world *world, crmd_rig_record *rig, int point, int root, float length) {
    if (rig->points[point].tether_root >= 0 && rig->points[point].tether_length <= length) return;
    rig->points[point].tether_root = root;
    rig->points[point].tether_length = length;
    const crm_heap_entry entry = {(double)length, (uint32_t)point, point};
    (void)crm_heap_push(&world->memory, &world->rigs->tether_queue, entry);
}

// Dijkstra's algorithm, from the points in the queue.
static void crmd_spread_tethers(crmd_world *world, crmd_rig_record *rig) {
    while (world->rigs->tether_queue.count) {
        const crm_heap_entry next = crm_heap_pop(&world->rigs->tether_queue);
        const crmd_point *point = &rig->points[next.index];
        if (next.time > (double)point->tether_length) continue;
        for (int end = rig->first_end[next.index]; end >= 0; end = rig->links[end / 2].next_end[end % 2]) {
            const crmd_stick *stick = &rig->sticks[end / 2];
            if (crmd_stick_is_inextensible(stick))
                crmd_relax_tether(world, rig, end % 2 ? stick->a : stick->b, point->tether_root,
                                  point->tether_length + stick->length);
        }
    }
}

void crmd_find_tethers(crmd_world *world, crmd_rig_record *rig) {
    for (int point = 0; point < rig->point_count; point++) rig->points[point].tether_root = -1;
    for (int i = 0; i < rig->ties.count; i++)
        if (!rig->ties.at[i].dynamic) crmd_relax_tether(world, rig, rig->ties.at[i].point, rig->ties.at[i].point, 0);
    crmd_spread_tethers(world, rig);
    for (int i = 0; i < rig->ties.count; i++) {
        if (rig->points[rig->ties.at[i].point].tether_root >= 0) continue;
        crmd_relax_tether(world, rig, rig->ties.at[i].point, rig->ties.at[i].point, 0);
        crmd_spread_tethers(world, rig);
    }
    for (int i = 0; i < rig->point_count; i++) {
        crmd_point *point = &rig->points[i];
        if (point->tether_root == i ||
            (point->tether_root >= 0 && !point->tie && crmd_tie_of(rig, point->tether_root)->dynamic))
            point->tether_root = -1;
    }
    rig->tethers_stale = false;
}

// The displacement at which a tie has its point at the end of the substep. Sets *arm from the centre of its body, if
// any.
static crmd_vec crmd_tie_delta(const crmd_rig_substep *substep, const crmd_tie *tie, crmd_vec *arm) {
    crmd_world *world = substep->world;
    const crmd_dvec position = crmd_rig_point(substep->rig, substep->rig->points[tie->point].position);
    *arm = crmd_zero();
    if (!tie->body)
        return crmd_scale(crmd_offset_from(position, tie->target),
                          substep->time / (world->seconds + world->later_seconds));
    const crmd_frame frame = crmd_body_frame_in_substep(substep, tie->body, true);
    const crmd_dvec exact_arm =
        crmd_dvec_rotate(frame.rot, crmd_dvec_sub(tie->target, crmd_dvec_of(world->bodies.local_center[tie->body])));
    *arm = crmd_dvec_round(exact_arm);
    return crmd_add(crmd_offset_from(position, crmd_dvec_add(crmd_body_start(world, tie->body).position, exact_arm)),
                    frame.position);
}

void crmd_follow_anchors(const crmd_rig_substep *substep) {
    crmd_rig_record *rig = substep->rig;
    crmd_vec arm, sum = crmd_zero();
    int count = 0;
    for (int i = 0; i < rig->ties.count; i++) {
        const crmd_tie *tie = &rig->ties.at[i];
        if (tie->dynamic) continue;
        rig->deltas[tie->point].delta = crmd_tie_delta(substep, tie, &arm);
        sum = crmd_add(sum, crmd_sub(rig->deltas[tie->point].delta, rig->points[tie->point].previous_delta));
        count++;
    }
    if (count) rig->anchor_velocity = crmd_scale(sum, 1 / ((float)count * substep->h));
}

void crmd_solve_tethers(crmd_rig_record *rig) {
    for (int i = 0; i < rig->point_count; i++) {
        const crmd_point *point = &rig->points[i];
        if (point->tether_root < 0 || point->tie) continue;
        const crmd_vec span = crmd_rig_span(rig, point->tether_root, i);
        const float squared = crmd_length_squared(span);
        if (squared > point->tether_length * point->tether_length)
            rig->deltas[i].delta =
                crmd_add_scaled(rig->deltas[i].delta, span, point->tether_length / crm_sqrt(squared) - 1);
    }
}

// Draws a point and its place on a dynamic body together.
static void crmd_solve_attachment(const crmd_rig_substep *substep, const crmd_tie *tie) {
    CRM_ASSERT(tie->body);
    crmd_point_delta *delta = &substep->rig->deltas[tie->point];
    // The body moves more easily in some directions than in others, so one pull leaves an error across it.
    for (int iteration = 0; iteration < CRMD_DIMENSIONS; iteration++) {
        crmd_vec arm;
        const crmd_vec error = crmd_sub(delta->delta, crmd_tie_delta(substep, tie, &arm));
        const float inverse_mass =
            crmd_inverse_effective_mass_at(substep, tie->body, arm, crmd_direction(error, crmd_unit(0)));
        const crmd_vec push = crmd_scale(error, 1 / (delta->inverse_mass + inverse_mass));
        delta->delta = crmd_add_scaled(delta->delta, push, -delta->inverse_mass);
        crmd_push_body_proxy(substep, tie->body, arm, push);
    }
}

// The line from the place of one tie, the root, to that of a tie to a dynamic body.
typedef struct crmd_tie_line {
    const crmd_tie *root, *tie;
    crmd_vec root_arm, arm, direction;
    float length, previous_length; // at the end and the start of the substep
} crmd_tie_line;

static crmd_tie_line crmd_line_between_ties(const crmd_rig_substep *substep, const crmd_tie *root,
                                            const crmd_tie *tie) {
    const crmd_point *point = &substep->rig->points[tie->point], *root_point = &substep->rig->points[root->point];
    crmd_tie_line line;
    line.root = root;
    line.tie = tie;
    const crmd_vec apart = crmd_sub(point->position, root_point->position);
    const crmd_vec span = crmd_add(
        apart, crmd_sub(crmd_tie_delta(substep, tie, &line.arm), crmd_tie_delta(substep, root, &line.root_arm)));
    line.direction = crmd_direction(span, crmd_unit(0));
    line.length = crmd_length(span);
    line.previous_length = crmd_length(crmd_add(apart, crmd_sub(point->previous_delta, root_point->previous_delta)));
    return line;
}

static float crmd_tie_line_inverse_mass(const crmd_rig_substep *substep, const crmd_tie_line *line) {
    const crmd_tie *root = line->root;
    return crmd_inverse_effective_mass_at(substep, line->tie->body, line->arm, line->direction) +
           (root->dynamic ? crmd_inverse_effective_mass_at(substep, root->body, line->root_arm, line->direction) : 0);
}

// `pull` is an impulse times the substep.
static void crmd_pull_tie_line(const crmd_rig_substep *substep, const crmd_tie_line *line, float pull) {
    crmd_push_body_proxy(substep, line->tie->body, line->arm, crmd_scale(line->direction, -pull));
    if (line->root->dynamic)
        crmd_push_body_proxy(substep, line->root->body, line->root_arm, crmd_scale(line->direction, pull));
}

// The tether of an attached point pulls on its body directly, so that no light point comes between the two.
static void crmd_solve_body_tether(const crmd_rig_substep *substep, const crmd_tie *tie) {
    const crmd_point *point = &substep->rig->points[tie->point];
    if (point->tether_root < 0) return;
    const crmd_tie *root = crmd_tie_of(substep->rig, point->tether_root);
    CRM_ASSERT(root);
    if (root->body == tie->body) return;
    const crmd_tie_line line = crmd_line_between_ties(substep, root, tie);
    const float push_out = CRMD_RIG_PUSH_OUT * substep->world->unit * substep->h;
    const float excess = line.length - crm_max(point->tether_length, line.previous_length - push_out);
    if (excess <= 0) return;
    const float inverse_mass = crmd_tie_line_inverse_mass(substep, &line);
    if (inverse_mass >= CRM_TINY) crmd_pull_tie_line(substep, &line, excess / inverse_mass);
}

// The point at an end of a stick. The stick's other end is `end ^ 1`.
CRM_INLINE int crmd_point_at_end(const crmd_rig_record *rig, int end) {
    return end % 2 ? rig->sticks[end / 2].b : rig->sticks[end / 2].a;
}

// A strand is a run of sticks through loose points that have no others. Given the end by which it enters one stick,
// this returns that by which it enters the next, or -1.
static int crmd_next_in_strand(const crmd_rig_record *rig, int entry) {
    const int point = crmd_point_at_end(rig, entry ^ 1);
    if (rig->points[point].tie) return -1;
    int next = -1;
    for (int end = rig->first_end[point]; end >= 0; end = rig->links[end / 2].next_end[end % 2]) {
        if (end == (entry ^ 1) || rig->sticks[end / 2].cut) continue;
        if (next >= 0) return -1;
        next = end;
    }
    return next;
}

// One pass over light points leaves a strand softer than its compliance. A tension that is added to all the sticks of a
// straight strand moves none of its loose points, so what the pass left out can pull on the ties directly. With C the
// sum of the sticks' compliances and w the inverse mass between the ties, XPBD gives
//
//     excess = distance between the ties - sum of (length + compliance tension)
//     pull = excess / (w + C / h^2)
//
// Like a tether, it adds no more than the push-out to the speed at which the ties close.
static void crmd_solve_strand(const crmd_rig_substep *substep, const crmd_tie *tie, int first) {
    crmd_rig_record *rig = substep->rig;
    float length = 0, compliance = 0;
    int last = first;
    for (int end = first; end >= 0; end = crmd_next_in_strand(rig, end)) {
        const int lane = rig->links[end / 2].lane;
        length += rig->sticks[end / 2].length + rig->batches[lane / CRM_LANES].spring_stretch[lane % CRM_LANES];
        compliance += rig->sticks[end / 2].compliance;
        last = end;
    }
    const crmd_tie *root = crmd_tie_of(rig, crmd_point_at_end(rig, last ^ 1));
    // A strand between two dynamic bodies is met from both ends, and solved from one.
    if (compliance == 0 || !root || root->body == tie->body || (root->dynamic && root->point > tie->point)) return;
    const crmd_tie_line line = crmd_line_between_ties(substep, root, tie);
    const float excess = line.length - length, inverse_mass = crmd_tie_line_inverse_mass(substep, &line);
    if (excess <= 0 || inverse_mass < CRM_TINY) return;
    const float max_closing =
        crm_max(line.length - line.previous_length, 0) + CRMD_RIG_PUSH_OUT * substep->world->unit * substep->h;
    const float pull =
        crm_min(excess / (inverse_mass + compliance / (substep->h * substep->h)), max_closing / inverse_mass);
    crmd_pull_tie_line(substep, &line, pull);
    for (int end = first; end >= 0; end = crmd_next_in_strand(rig, end)) {
        const float share = rig->sticks[end / 2].compliance / compliance;
        if (share > 0) crmd_tauten_stick(rig, end / 2, share * (excess - inverse_mass * pull));
    }
}

static void crmd_solve_strands(const crmd_rig_substep *substep, const crmd_tie *tie) {
    const crmd_rig_record *rig = substep->rig;
    for (int end = rig->first_end[tie->point]; end >= 0; end = rig->links[end / 2].next_end[end % 2])
        if (!rig->sticks[end / 2].cut) crmd_solve_strand(substep, tie, end);
}

void crmd_solve_attachments(const crmd_rig_substep *substep) {
    for (int i = 0; i < substep->rig->ties.count; i++) {
        const crmd_tie *tie = &substep->rig->ties.at[i];
        if (!tie->dynamic) continue;
        crmd_solve_attachment(substep, tie);
        crmd_solve_body_tether(substep, tie);
        if (substep->rig->elastic) crmd_solve_strands(substep, tie);
    }
    // Each pull has moved its body from the points that were already in place.
    for (int i = 0; i < substep->rig->ties.count; i++)
        if (substep->rig->ties.at[i].dynamic) crmd_solve_attachment(substep, &substep->rig->ties.at[i]);
}

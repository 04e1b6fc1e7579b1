// Decides, for each awake pair, who answers for it in this step: nobody, the solver or the impact pass.
#pragma once

#include "contact/seams.h"
#include "state/part_pairs.h"

// A loose body lighter than this share of one in a pile barely moves it, so their impact can be resolved alone.
#define CRMD_LIGHT 0.25f

enum { CRMD_PAIR_GRAIN = 4 }; // words of 64 pairs
enum { CRMD_HULL_LINES = CRMD_DIMENSIONS > 2 ? 16 : 4 };

// Whether an impact on this pair would be passed straight on to other bodies, which only the solver can do at once.
static bool crmd_pair_is_crowded(const crmd_world *world, int index, unsigned flags) {
    const int a = world->pairs.ends[index].body[0], b = world->pairs.ends[index].body[1];
    if (flags & CRMD_ANCHORED) return world->bodies.rigid[b].crowd > 0;
    const int own = (flags & CRMD_COUNTED) ? 1 : 0;
    const bool a_crowded = world->bodies.rigid[a].crowd > own, b_crowded = world->bodies.rigid[b].crowd > own;
    if (a_crowded == b_crowded) return a_crowded;
    return crmd_inverse_mass(world, a_crowded ? a : b) > CRMD_LIGHT * crmd_inverse_mass(world, a_crowded ? b : a);
}

// Whether a bouncy pair that closes at this speed will be seen to bounce. `push` is the force that it now carries.
static bool crmd_will_bounce(const crmd_world *world, int index, const crmd_meeting *meeting, float closing, float fall,
                             float push) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_solid *a = crmd_pair_solid(world, pair, 0), *b = crmd_pair_solid(world, pair, 1);
    const float gap = crm_max(meeting->gap, 0), soon = 2 * world->seconds;
    if (closing < 0 && gap - (closing + 0.5f * fall * soon) * soon > 0) return false;
    // A sweep would take one that is already in and this slow for resting, and let it creep on.
    if (meeting->gap < 0 && closing > 0 && closing < 2 * CRMD_RESTING_SPEED * world->unit) return false;
    const float speed = crm_sqrt(closing * closing + 2 * fall * gap);
    const float load = push * (crmd_inverse_mass(world, a->body) + crmd_inverse_mass(world, b->body));
    const float least =
        crmd_least_rebound(world, pair, crm_max(crmd_pair_pressure(world, index, meeting->normal), load));
    return crmd_pair_restitution(world, a, b) * speed + crmd_pair_kick(a, b) > least;
}

// How far the solver's picture of a body's inertia may be off by the end of the step, summed over the axes.
#define CRMD_STALE_INERTIA 0.25f

// Whether a slender body turns so far in the step that friction, going by its first inertia, could add energy.
static bool crmd_body_tumbles(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    if (!crmd_rotor_wobbles(&bodies->rotor[body])) return false;
    const crmd_rot ahead =
        crmd_rot_turn(bodies->place[body].frame.rot, crmd_spin_scale(bodies->velocity[body].angular, world->seconds));
    const crmd_inertia later = crmd_inertia_rotate(ahead, bodies->rigid[body].mass.inertia);
    float excess = 0;
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++) {
        const crmd_spin unit = crmd_spin_unit(axis);
        excess += crmd_spin_dot(crmd_inertia_apply(later, unit),
                                crmd_inertia_apply(bodies->response[body].inverse_inertia, unit)) -
                  1;
    }
    return excess > CRMD_STALE_INERTIA;
}

// Follows both bodies as if nothing were in their way. Gives the manifold of the moment when they touch, or no points
// if they never do: a contact for such a pair would be a ghost collision.
static void crmd_foresee_meeting(const crmd_world *world, int index, float margin, crmd_meeting *meeting) {
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_mover movers[2];
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.ends[index].body[side];
        const crmd_motion *velocity = &world->bodies.velocity[body];
        const bool held = world->bodies.rigid[body].anchors + world->bodies.rigid[body].crowd >
                          ((world->pairs.flags[index] & CRMD_COUNTED) ? 1 : 0);
        const crmd_vec acceleration = held ? crmd_zero() : crmd_free_acceleration(world, body);
        const crmd_path path = {0, meeting->body[side], crmd_zero(), velocity->linear, acceleration, velocity->angular};
        movers[side].path = path;
        crmd_mount_side(world, pair, side, &movers[side]);
    }
    crmd_sweep sweep = crmd_sweep_make(world, pair, 0, (double)world->seconds);
    sweep.tolerance = CRMD_FLUSH * pair->slop;
    sweep.sink = 0;
    const double time = crmd_sweep_movers(&movers[0], &movers[1], &sweep);
    meeting->count = 0;
    if (time > sweep.to) return;
    for (int side = 0; side < 2; side++) meeting->body[side] = crmd_path_frame(&movers[side].path, time);
    crmd_meet(world, pair, margin, &sweep.hint, meeting);
}

// Keeps what later stages need of a verdict. A drop is over once the body is too deep to be caught, or has left.
static void crmd_note_verdict(crmd_pair *pair, crmd_verdict verdict) {
    unsigned traits = pair->traits & ~(unsigned)(CRMD_PASSING | CRMD_EDGEWISE);
    if (verdict == CRMD_LET_THROUGH) traits |= CRMD_PASSING;
    if (verdict == CRMD_UNSURE) traits |= CRMD_EDGEWISE;
    if ((pair->traits & CRMD_PASSING) && crm_abs(pair->gap) > CRMD_MARGIN * pair->slop)
        traits &= ~(unsigned)CRMD_DROPPING;
    pair->traits = (uint8_t)traits;
}

enum { CRMD_THRONG_CONTACTS = 6 * CRMD_DIMENSIONS };

// Whether both bodies are in a throng (world/throngs.h). Only the solver keeps such a pair apart.
CRM_INLINE bool crmd_pair_is_thronged(const crmd_world *world, int index) {
    const int *body = world->pairs.ends[index].body;
    return world->any_thronged && !(world->pairs.flags[index] & CRMD_ANCHORED) &&
           (world->bodies.stride[body[0]].flags & world->bodies.stride[body[1]].flags & CRMD_IN_THRONG);
}

// Stirs the bits of a number, with Fibonacci hashing's multiplier.
CRM_INLINE uint32_t crmd_draw_lot(uint32_t lot) {
    for (int round = 0; round < 3; round++) lot = (lot ^ lot >> 15) * 0x9E3779B9u;
    return lot;
}

// A throng's contacts would be the square of its size, so each step gives each body only a few of its deep ones, four
// times as many of the others, and none in the step in which it scatters.
static bool crmd_pair_sits_out(const crmd_world *world, int index, bool deep) {
    const int *body = world->pairs.ends[index].body;
    const int pairs = crm_min_int(world->bodies.rigid[body[0]].pair_count, world->bodies.rigid[body[1]].pair_count);
    const uint32_t lot = crmd_draw_lot((uint32_t)index ^ (uint32_t)world->steps << 20);
    return crmd_body_is(world, body[0], CRMD_WAS_PLACED) || crmd_body_is(world, body[1], CRMD_WAS_PLACED) ||
           (lot >> 8) % (uint32_t)pairs >= (deep ? 1u : 4u) * CRMD_THRONG_CONTACTS;
}

// Finds the manifold of a solid pair that may move by `motion` in the step, and returns its new flags.
static unsigned crmd_assign_pair(crmd_world *world, int index, unsigned flags, float motion) {
    crmd_pair *pair = &world->pairs.pair[index];
    const int a = world->pairs.ends[index].body[0], b = world->pairs.ends[index].body[1];
    const float margin = CRMD_MARGIN * pair->slop, seconds = world->seconds;
    int old_count = (int)(flags & CRMD_POINTS);
    flags &= ~(unsigned)CRMD_POINTS;
    crmd_meeting meeting;
    crmd_meeting_place(world, index, &meeting);
    const crmd_verdict verdict = crmd_meet(world, pair, margin + motion, &pair->hint, &meeting);
    pair->gap = meeting.gap;
    if (pair->traits) crmd_note_verdict(pair, verdict);
    pair->idle_gap = meeting.gap - meeting.idle;
    if (meeting.gap > margin + motion) return flags;
    // Where it goes from here decides whether it touches at all.
    if (verdict == CRMD_CORNERED || (verdict == CRMD_LET_THROUGH && meeting.gap > 0)) return flags | CRMD_SWEPT;
    if (verdict == CRMD_LET_THROUGH) return flags;
    const bool thronged = crmd_pair_is_thronged(world, index);
    if (thronged && crmd_pair_sits_out(world, index, meeting.gap < -pair->slop)) return flags;
    if (!(flags & (CRMD_ANCHORED | CRMD_BOUNCY)) && crmd_blocks_graze(world, pair) &&
        (motion < pair->slop || crmd_pair_is_crowded(world, index, flags))) {
        pair->idle_gap -= pair->slop;
        return flags;
    }

    // Keep the points that are near, or will be.
    const crmd_motion *velocity_a = &world->bodies.velocity[a], *velocity_b = &world->bodies.velocity[b];
    const crmd_vec pull = crmd_sub(crmd_free_acceleration(world, a), crmd_free_acceleration(world, b));
    const float fall = crm_max(crmd_dot(pull, meeting.normal), 0), drop = 0.5f * fall * seconds * seconds;
    float closing =
        meeting.count ? -CRM_HUGE : crmd_dot(crmd_sub(velocity_a->linear, velocity_b->linear), meeting.normal);
    bool lands = !meeting.count && meeting.gap < closing * seconds, strikes = false;
    int kept = 0;
    for (int i = 0; i < meeting.count; i++) {
        const float speed = crmd_meeting_closing(&meeting, i, velocity_a, velocity_b),
                    separation = meeting.points[i].separation;
        const float left = separation - crm_max(speed * seconds + drop, 0);
        closing = crm_max(closing, speed);
        if (left > margin) continue;
        lands |= left < 2 * CRMD_TOUCH * pair->slop;
        strikes |= left < 0 && separation > pair->slop && speed > world->impact_threshold;
        meeting.points[kept++] = meeting.points[i];
    }
    meeting.count = kept;

    const float push = old_count ? crmd_patch_push(crmd_patch_of(world, index)) : 0;
    if ((flags & CRMD_BOUNCY) && !thronged && crmd_will_bounce(world, index, &meeting, closing, fall, push))
        return flags | CRMD_SWEPT;
    const float deep = CRMD_DEEP * pair->thickness;
    const bool blow = closing * seconds > (push > 0 ? deep : crm_min(deep, margin));
    const bool fast = blow || (motion > deep && meeting.gap > pair->slop) ||
                      ((flags & CRMD_BOUNCY) && meeting.gap > -pair->slop &&
                       (crmd_body_tumbles(world, a) || crmd_body_tumbles(world, b)));
    if (fast && !thronged && !crmd_pair_is_crowded(world, index, flags)) return flags | CRMD_SWEPT;

    // The manifold is a fair picture of the landing only if the pair will not have slid far by then.
    const bool glancing = motion > margin / 2 && closing * seconds + drop < 0.25f * motion;
    const bool foreseen = lands && push == 0 && meeting.gap > 0 &&
                          (glancing || motion * meeting.gap > margin * crm_max(closing * seconds + drop, meeting.gap));
    if (foreseen) crmd_foresee_meeting(world, index, margin + 0.5f * motion, &meeting);
    if (!meeting.count) return (flags & CRMD_BOUNCY) ? flags | CRMD_SWEPT : flags;

    if (closing < -CRMD_PARTING * world->unit) old_count = 0;
    crmd_write_patch(world, index, &meeting, old_count);
    const bool carried = (flags & CRMD_ANCHORED) && !crmd_motion_is_zero(velocity_a);
    if (carried || crmd_length_squared(crmd_patch_of(world, index)->surface.belt) > 0) flags |= CRMD_DRIVEN;
    if (foreseen || meeting.gap > margin) flags |= CRMD_STALE;
    return flags | (unsigned)meeting.count | (strikes ? (unsigned)CRMD_STRIKES : 0);
}

// A part or a block that is near, but whose neighbours do the touching, need not be looked at in each step.
CRM_INLINE bool crmd_pair_idles(const crmd_world *world, int index, unsigned flags, float motion) {
    const crmd_pair *pair = &world->pairs.pair[index];
    return !(pair->traits & ~CRMD_ON_TERRAIN) && !(flags & CRMD_TOUCHING) && pair->gap > pair->idle_gap + motion;
}

// Whether the leader must see a pair whose flags have been renewed.
CRM_INLINE bool crmd_pair_is_news(const crmd_world *world, int index) {
    const unsigned flags = world->pairs.flags[index];
    const uint32_t a = world->bodies.stride[world->pairs.ends[index].body[0]].flags,
                   b = world->bodies.stride[world->pairs.ends[index].body[1]].flags;
    if (!(flags & CRMD_POINTS))
        return (flags & (CRMD_COUNTED | CRMD_TOUCHING | CRMD_SWEPT)) || !((a | b) & CRMD_IS_AWAKE);
    return !(flags & CRMD_COUNTED) || (flags & CRMD_ANCHORED) || !(a & b & CRMD_IS_AWAKE);
}

CRM_INLINE void crmd_renew_flags(crmd_world *world, int index, unsigned flags) {
    if ((world->pairs.pair[index].traits & CRMD_ONE_WAY) && !(flags & CRMD_POINTS)) flags |= CRMD_SWEPT;
    world->pairs.flags[index] = (uint16_t)flags;
}

typedef enum crmd_review { CRMD_NO_NEWS, CRMD_NEWS, CRMD_NEEDS_MANIFOLD } crmd_review;

// Looks at one pair, touching no records but its own. `motion` is set if it needs a manifold.
CRM_INLINE crmd_review crmd_review_pair(crmd_world *world, int index, float *motion) {
    crmd_pair_table *pairs = &world->pairs;
    const unsigned before = pairs->flags[index];
    const bool kept = (before & CRMD_POINTS) && !(before & CRMD_STALE);
    if (kept && !world->boxes_changed && !world->islands_changed) return CRMD_NO_NEWS;

    crmd_pair *pair = &pairs->pair[index];
    const crmd_stride *a = &world->bodies.stride[pairs->ends[index].body[0]],
                      *b = &world->bodies.stride[pairs->ends[index].body[1]];
    if (((a->flags | b->flags) & CRMD_BOX_CHANGED) || (before & CRMD_STALE)) {
        if (!crmd_pair_boxes_overlap(world, pair)) {
            pairs->flags[index] = (uint16_t)((before & ~(unsigned)CRMD_POINTS) | CRMD_PARTED);
            return CRMD_NEWS;
        }
    }
    // The solver takes every awake pair that has points, so one with a sleeping dynamic body must wake it or sleep.
    const uint32_t of_dynamic = (before & CRMD_ANCHORED) ? b->flags : a->flags & b->flags;
    if (kept) return (of_dynamic & CRMD_IS_AWAKE) ? CRMD_NO_NEWS : CRMD_NEWS;
    const bool awake = ((a->flags | b->flags) & CRMD_IS_AWAKE) != 0;

    *motion = crmd_distance(a->next, b->next) + a->next_turn + b->next_turn;
    const unsigned flags = before & ~(unsigned)(CRMD_STALE | CRMD_SWEPT | CRMD_SUNK | CRMD_STRIKES | CRMD_DRIVEN |
                                                CRMD_PARTED | CRMD_NOTICED | CRMD_CRUSHING);
    pair->gap =
        (before & CRMD_STALE) ? -CRM_HUGE : pair->gap - crmd_distance(a->last, b->last) - a->last_turn - b->last_turn;
    if (!(flags & CRMD_SENSING) && pair->gap <= CRMD_MARGIN * pair->slop + *motion &&
        !crmd_pair_idles(world, index, flags, *motion)) {
        pairs->flags[index] = (uint16_t)flags;
        return CRMD_NEEDS_MANIFOLD;
    }
    crmd_renew_flags(world, index, flags);
    const bool news = (flags & CRMD_SENSING) ? !awake || (before & CRMD_STALE) : crmd_pair_is_news(world, index);
    return news ? CRMD_NEWS : CRMD_NO_NEWS;
}

// Asks for all that a pair's manifold will be made from, each of which may be a miss.
CRM_INLINE void crmd_prefetch_pair(const crmd_world *world, int index) {
    const crmd_body_table *bodies = &world->bodies;
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        const int body = world->pairs.ends[index].body[side];
        const crmd_solid *solid = &world->shapes.solid[world->pairs.pair[index].shape[side]];
        const void *const lines[] = {solid,
                                     &solid->reach,
                                     &solid->filter,
                                     &bodies->place[body],
                                     &bodies->center[body],
                                     &bodies->velocity[body],
                                     &bodies->load[body],
                                     &bodies->response[body]};
        CRM_UNROLL for (int i = 0; i < CRM_COUNT(lines); i++) CRM_PREFETCH(lines[i]);
    }
    crmd_prefetch_patch(world, index);
    if (world->pairs.pair[index].traits & CRMD_ON_TERRAIN) crmd_prefetch_part(world, &world->pairs.pair[index]);
}

// And for its hulls, once its shapes have come.
CRM_INLINE void crmd_prefetch_hulls(const crmd_world *world, int index) {
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        const int polytope = world->shapes.solid[world->pairs.pair[index].shape[side]].polytope;
        if (!polytope) continue;
        const char *hull = (const char *)world->shapes.polytopes.at[polytope];
        CRM_UNROLL for (int line = 0; line < CRMD_HULL_LINES; line++) CRM_PREFETCH(hull + line * CRM_ALIGNMENT);
    }
}

// Reviews some of 64 pairs, and returns those that the leader must see. Manifolds come last, once what they read is
// near.
static uint64_t crmd_review_word(crmd_world *world, int first, uint64_t pairs) {
    uint64_t noticed = 0, near = 0;
    float motions[64];
    for (; pairs; pairs &= pairs - 1) {
        const int bit = crm_lowest_bit(pairs);
        const crmd_review review = crmd_review_pair(world, first + bit, &motions[bit]);
        noticed |= (uint64_t)(review == CRMD_NEWS) << bit;
        if (review != CRMD_NEEDS_MANIFOLD) continue;
        near |= crm_bit(bit);
        crmd_prefetch_pair(world, first + bit);
    }
    for (; near; near &= near - 1) {
        const int bit = crm_lowest_bit(near), index = first + bit;
        if (near & (near - 1)) crmd_prefetch_hulls(world, first + crm_lowest_bit(near & (near - 1)));
        crmd_renew_flags(world, index, crmd_assign_pair(world, index, world->pairs.flags[index], motions[bit]));
        noticed |= (uint64_t)crmd_pair_is_news(world, index) << bit;
    }
    return noticed;
}

// Enough for every thread to finish a word of pairs.
CRM_INLINE int crmd_patches_wanted(const crmd_world *world) {
    return crmd_patch_count(&world->patches) + 64 * world->team.size;
}

// Leaves pairs waiting when patches run short.
static void crmd_review_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_world *world = (crmd_world *)context;
    for (int word = begin; word < end; word++) {
        if (!world->pairs.waiting.at[word]) continue;
        if (crmd_patches_wanted(world) >= world->patches.table.capacity) return;
        world->pairs.noticed.at[word] = crmd_review_word(world, word * 64, world->pairs.waiting.at[word]);
        world->pairs.waiting.at[word] = 0;
    }
}

// Whether a sensor pair overlaps with its bodies where they are.
static bool crmd_sensor_overlaps(crmd_world *world, int index) {
    crmd_pair *pair = &world->pairs.pair[index];
    crmd_meeting meeting;
    crmd_meeting_place(world, index, &meeting);
    crmd_meet(world, pair, 0, &pair->hint, &meeting);
    pair->gap = meeting.gap;
    return meeting.gap <= ((world->pairs.flags[index] & CRMD_TOUCHING) ? CRMD_TOUCH * pair->slop : 0);
}

// Does what a pair's review means for the records that pairs share. False when memory runs out.
static bool crmd_settle_pair(crmd_world *world, int index) {
    const int a = world->pairs.ends[index].body[0], b = world->pairs.ends[index].body[1];
    const crmd_pair *pair = &world->pairs.pair[index];
    unsigned flags = world->pairs.flags[index];
    if (flags & CRMD_PARTED) return crmd_destroy_pair(world, index);

    bool touching = (flags & CRMD_TOUCHING) != 0;
    if (flags & CRMD_SENSING) {
        touching = crmd_sensor_overlaps(world, index);
    } else {
        if ((flags & CRMD_ANCHORED) && (flags & CRMD_POINTS) && crmd_mend_seam(world, index))
            flags = world->pairs.flags[index];
        crmd_count_contact(world, index, (flags & CRMD_POINTS) != 0);
        if (!(flags & CRMD_POINTS)) crmd_drop_patch(world, index);
        if (!(flags & CRMD_POINTS) && (pair->gap > pair->slop || (pair->traits & CRMD_PASSING))) touching = false;
        world->any_swept |= (flags & CRMD_SWEPT) != 0;
    }
    const bool awake = crmd_body_is(world, a, CRMD_IS_AWAKE) || crmd_body_is(world, b, CRMD_IS_AWAKE);
    if ((flags & CRMD_POINTS) && (awake || pair->gap < -CRMD_MARGIN * pair->slop)) {
        if (!(flags & CRMD_ANCHORED)) crmd_wake(world, a);
        crmd_wake(world, b);
    } else if (!awake) {
        crm_bits_remove(&world->pairs.awake, index);
    }
    return crmd_set_touching(world, index, touching, 0);
}

// False when memory runs out.
static bool crmd_update_contacts(crmd_world *world) {
    crmd_pair_table *pairs = &world->pairs;
    world->any_swept = false;
    if (pairs->awake.count)
        memcpy(pairs->waiting.at, pairs->awake.at, (size_t)pairs->awake.count * sizeof *pairs->awake.at);

    // A new contact wakes an island, whose pairs then wait their turn.
    while (crm_bits_next(&pairs->waiting, 0) >= 0) {
        memset(pairs->noticed.at, 0, (size_t)pairs->noticed.count * sizeof *pairs->noticed.at);
        do {
            if (!crmd_reserve_patches(world, crmd_patches_wanted(world))) return false;
            crm_team_for(&world->team, crmd_review_task, world, pairs->waiting.count, CRMD_PAIR_GRAIN);
        } while (crm_bits_next(&pairs->waiting, 0) >= 0);
        for (int index = crm_bits_next(&pairs->noticed, 0); index >= 0;
             index = crm_bits_next(&pairs->noticed, index + 1))
            if (!crmd_settle_pair(world, index)) return false;
    }
    return true;
}

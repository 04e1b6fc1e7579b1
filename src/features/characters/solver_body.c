// Whatever part of its velocity a body lacks in the solver is set aside and added again afterwards. So every impulse
// that the solver gives a disturbed character is in its true velocity, and momentum is conserved.
#include "features/characters/solver_body.h"

#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/world_manifold.h"
#include "dynamics/body.h"
#include "dynamics/brakes.h"
#include "features/characters/footing.h"
#include "features/characters/move.h"
#include "features/characters/slide.h"
#include "features/characters/velocity.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/pairings.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/tuning.h"

// In slops. The solver's error in the place of a body at rest is under this, and can be undone with nothing woken.
#define CRMD_UNSEEN_SLOPS 0.2f

// In slops. A character that the solver has left this near its floor, above or below, stands on it as it is.
#define CRMD_STANDING_SLOPS 2.0f

// Its body, or zero unless that is dynamic, enabled and has its shape.
static int crmd_solver_body_of(const crmd_world *world, const crmd_character *self) {
    const int body = crmd_body_index(world, self->body);
    return self->loan.active && crmd_is_enabled_dynamic(world, body) ? body : 0;
}

typedef struct crmd_company_search {
    const crmd_mover *mover;
    crmd_bounds aabb; // of its moves
    bool found;
} crmd_company_search;

// Looks for a dynamic body to which the character's own velocity could matter. What is under its feet feels only its
// weight.
static void crmd_company_visit(void *context, int shape) {
    crmd_company_search *search = (crmd_company_search *)context;
    const crmd_mover *mover = search->mover;
    const crmd_world *world = mover->world;
    const crmd_character *self = mover->self;
    const crmd_shape_record *record = &world->shapes.record[shape];
    const int other = record->body, floor = crmd_body_index(world, self->state.floor.body);
    if (search->found || record->sensor || !crmd_body_is(world, other, CRMD_IS_DYNAMIC) ||
        !crmd_shapes_should_collide(world, record, &world->shapes.record[mover->shape]))
        return;
    const crmd_vec delta = crmd_scale(world->bodies.velocity[other].linear, world->seconds);
    if (!crmd_bounds_overlap(search->aabb, crmd_bounds_sweep(world->shapes.leaf[shape].aabb, delta))) return;
    const float depth =
        crmd_up_component(mover, crmd_arm_to(world, other, crmd_character_point(self, crmd_mover_center(mover))));
    const bool underfoot = floor && self->motion.on_foot && (other == floor || depth > mover->half_height);
    search->found = !underfoot && !crmd_stands_ground(world, self, other, crmd_zero());
}

// The search finds what comes from up to the character's own width away. To anything faster, its pace matters little.
static bool crmd_needs_replay(const crmd_mover *mover, float seconds) {
    const crmd_world *world = mover->world;
    const crmd_character_motion *motion = &mover->self->motion;
    if (motion->blocked) return true;
    if (crmd_length_squared(motion->travel) == 0 || 2 * motion->seconds < seconds) return false;
    if (world->bodies.record[mover->body].first_joint || crmd_body_is(world, mover->body, CRMD_IS_COUPLED)) return true;
    if (seconds > world->seconds) return true; // the step is so long that it is taken in parts
    crmd_company_search search = {
        mover, crmd_bounds_sweep(world->shapes.leaf[mover->shape].aabb, crmd_neg(motion->travel)), false};
    const crmd_tree *tree = &world->shapes.trees[CRMD_MOVING_TREE];
    crmd_tree_query(tree, tree->root, crmd_bounds_grow(search.aabb, 2 * mover->min_extent), crmd_company_visit,
                    &search);
    return search.found;
}

// On a floor it weighs what the world's gravity makes it, along its own down. Debris bears only part of that.
static crmd_vec crmd_standing_acceleration(const crmd_world *world, const crmd_character *self) {
    const int floor = crmd_body_index(world, self->state.floor.body);
    const float mass =
        self->motion.on_debris ? CRMD_MAX_FLOOR_MASS_RATIO * world->bodies.record[floor].mass.mass : self->mass;
    return crmd_scale(self->state.up, -crmd_length(world->gravity) * crm_min(mass / self->mass, 1));
}

// Makes `acceleration` take the place of the world's gravity. The game's forces come on top.
static void crmd_load_character(crmd_world *world, const crmd_character *self, int body, crmd_vec acceleration) {
    world->bodies.load[body].force =
        crmd_add_scaled(self->loan.force, crmd_sub(acceleration, world->gravity), self->mass);
    crmd_set_body_flag(world, body, CRMD_HAS_APPLIED_FORCE, true);
}

// `seconds` is the whole step, even if that is taken in parts.
static void crmd_lend_character(const crmd_mover *mover, float seconds) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_character_motion *motion = &self->motion;
    crmd_character_loan *loan = &self->loan;
    const int body = mover->body;
    loan->replayed = crmd_needs_replay(mover, seconds);
    loan->stands = self->state.on_floor && (motion->on_foot || !loan->replayed);
    loan->force = world->bodies.load[body].force;
    loan->acceleration = loan->stands ? crmd_standing_acceleration(world, self) : crmd_zero();
    loan->aside = motion->own;

    if (!crmd_body_is(world, body, CRMD_IS_AWAKE)) return;

    crmd_velocity *velocity = &world->bodies.velocity[body];
    if (loan->replayed) {
        // Of moves that were longer than the step, only the end is replayed.
        const float share = seconds / crm_max(motion->seconds, seconds);
        world->bodies.transform[body] =
            crmd_dframe_moved(world->bodies.transform[body], crmd_scale(motion->travel, -share));
        world->bodies.sweep[body].aabb_clearance = 0;
        velocity->linear = crmd_add(motion->velocity, motion->lead);
        loan->aside = motion->on_foot ? crmd_neg(motion->lead) : crmd_zero();
        if (!motion->on_foot) loan->acceleration = crmd_scale(motion->lead, -1 / seconds);
    } else {
        velocity->linear = crmd_sub(motion->velocity, motion->own);
    }
    // On firm ground its drift is level, but has to follow a slope for its feet to brake it.
    if (loan->stands && !crmd_has_loose_floor(world, self)) {
        const crmd_vec normal = self->state.floor.normal;
        const crmd_vec climb =
            crmd_scale(mover->up, -crmd_dot(normal, self->state.drift) / crmd_up_component(mover, normal));
        velocity->linear = crmd_add(velocity->linear, climb);
        loan->aside = crmd_sub(loan->aside, climb);
    }
    if (loan->replayed || (crmd_length_squared(self->state.drift) > 0 && !crmd_has_loose_floor(world, self)))
        crmd_invalidate_pairs(world, body);
}

void crmd_lend_characters_to_solver(crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        crmd_character *self = &world->characters->records.at[i];
        crmd_mover mover;
        CRM_CLEAR(self->loan);
        if (!crmd_mover_init(&mover, world, self)) continue;
        self->loan.active = true;
        if (crmd_character_is_dynamic(world, self))
            crmd_lend_character(&mover, world->seconds + world->later_seconds);
        else if (crmd_body_is(world, mover.body, CRMD_IS_AWAKE))
            world->bodies.velocity[mover.body].linear = self->state.floor_velocity;
    }
}

void crmd_load_characters(crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_solver_body_of(world, self);
        if (!body) continue;
        if (world->bodies.field_force) CRM_CLEAR(world->bodies.field_force[body]); // its moves have felt those
        if (crmd_body_is(world, body, CRMD_IS_AWAKE)) crmd_load_character(world, self, body, self->loan.acceleration);
    }
}

// A flat foot never turns, so friction at its corners would brake a floor that does. This leaves it one point to stand
// on: the mean of those within a slop of the deepest, weighted by their depth.
static void crmd_merge_foot_points(crmd_world *world, int pair) {
    crmd_contact_record *contact = crmd_contact_of(world, pair);
    crmd_world_manifold manifold;
    crmd_cached_manifold(world, pair, world->bodies.transform, &manifold);
    crmd_contact_anchors mean = contact->points[0];
    float weights = 0, force = 0;
    for (int i = 0; i < manifold.count; i++) {
        const float weight = 1 - (manifold.points[i].separation - manifold.separation) / world->pairs.pair[pair].slop;
        force += contact->forces.normal[i];
        contact->forces.normal[i] = 0;
        if (weight <= 0) continue;
        weights += weight;
        for (int side = 0; side < 2; side++)
            mean.on[side] = crmd_lerp(mean.on[side], contact->points[i].on[side], weight / weights);
    }
    contact->points[0] = mean;
    contact->forces.normal[0] = force;
    contact->surface.count = 1;
    world->pairs.point_count[pair] = 1;
    contact->cache.recycle_distance = 0;
}

// Friction drives the feet to the velocity that the character wants, as a conveyor would. With F its force, g the
// gravity and n the cosine of the contact with `up`, the coefficient leaves F over after holding it on the slope:
//
//     friction = (sqrt(1 - n^2) + F / (mass g)) / n
static void crmd_set_foot_contact(crmd_world *world, const crmd_character *self, int edge, float normal_up) {
    const crmd_character_motion *motion = &self->motion;
    crmd_contact_surface *surface = &crmd_contact_of(world, edge / 2)->surface;
    const crmd_vec wanted =
        self->loan.replayed ? crmd_sub(crmd_add(motion->own, motion->lead), motion->withheld) : crmd_zero();
    const float force = motion->blocked ? crmd_push_force(world, self) : crmd_grip_force(world, self);
    const float sine = crm_sqrt(crm_max(1 - normal_up * normal_up, 0));
    surface->friction = surface->static_friction =
        crm_min((sine + force / (self->mass * crmd_length(world->gravity))) / normal_up, CRMD_MAX_PAIRING_FRICTION);
    surface->spin_friction = 0;
    if (CRMD_SPIN_AXES > 1 && world->pairs.point_count[edge / 2] > 1 && crmd_has_loose_floor(world, self))
        crmd_merge_foot_points(world, edge / 2);
    surface->surface_velocity = crmd_scale(crmd_add(wanted, self->surface_velocity), edge % 2 ? -1.0f : 1.0f);
}

// Its sides are as slippery as its material. What lies on its head has that thing's own friction.
static void crmd_set_other_contact(crmd_world *world, const crmd_character *self, int edge, float normal_up) {
    const crmd_character *other = crmd_character_of(world, crmd_edge_other(world, edge));
    if (other && other->state.floor.body.id == self->body.id) return; // the contact is that one's feet
    const crmd_pair *pair = &world->pairs.pair[edge / 2];
    const crm_material *own = &crmd_pair_shape(world, pair, edge % 2)->material,
                       *theirs = &crmd_pair_shape(world, pair, 1 - edge % 2)->material;
    const bool on_head =
        !self->top_down && -normal_up >= self->floor_cosine && !(world->pairs.flags[edge / 2] & CRMD_PAIR_FIXED);
    const crm_pairing pairing = crmd_pairing_of(world, on_head ? theirs : own, theirs);
    crmd_contact_surface *surface = &crmd_contact_of(world, edge / 2)->surface;
    surface->friction = pairing.friction;
    surface->static_friction = pairing.static_friction;
    surface->surface_velocity = crmd_zero();
}

static void crmd_set_traction(crmd_world *world, crmd_character *self, int body) {
    crmd_character_loan *loan = &self->loan;
    const int first_edge = world->bodies.record[body].first_edge;
    float flattest = 0;
    for (int edge = first_edge; edge; edge = crmd_next_edge(world, edge))
        if (world->pairs.point_count[edge / 2])
            flattest = crm_max(flattest, crmd_dot(crmd_normal_into(world, edge), self->state.up));
    const float foot_cosine = flattest >= self->floor_cosine ? self->floor_cosine : CRMD_FOOTHOLD_COSINE;
    loan->has_traction = loan->stands && flattest >= foot_cosine && crmd_length(world->gravity) > CRM_TINY;
    for (int edge = first_edge; edge; edge = crmd_next_edge(world, edge)) {
        if (!world->pairs.point_count[edge / 2]) continue;
        const float normal_up = crmd_dot(crmd_normal_into(world, edge), self->state.up);
        if (loan->has_traction && normal_up >= foot_cosine)
            crmd_set_foot_contact(world, self, edge, normal_up);
        else
            crmd_set_other_contact(world, self, edge, normal_up);
    }
    // The solver knows of no floor on top of a ladder, or half way up a step.
    const bool hovers = loan->stands && !loan->has_traction && !crmd_has_loose_floor(world, self);
    crmd_load_character(world, self, body, hovers ? crmd_zero() : loan->acceleration);
}

void crmd_set_character_traction(crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_solver_body_of(world, self);
        if (body && crmd_body_is(world, body, CRMD_IS_AWAKE)) crmd_set_traction(world, self, body);
    }
}

// The step then puts each awake body back to its start state.
void crmd_undo_character_loans(crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_body_index(world, self->body);
        if (!self->loan.active || !crmd_body_is(world, body, CRMD_IS_AWAKE)) continue;
        world->bodies.start_transform[body] = self->frame;
        world->bodies.start_velocity[body].linear = self->motion.velocity;
        world->bodies.start_velocity[body].angular = crmd_spin_zero();
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) world->bodies.load[body].force = self->loan.force;
    }
}

// Whether the two bodies of a pair may have pushed each other in this step, in the solver or in an
// impact.
static bool crmd_pair_has_pushed(const crmd_world *world, int pair) {
    const unsigned flags = world->pairs.flags[pair];
    const crmd_pair *record = &world->pairs.pair[pair];
    if (flags & CRMD_PAIR_SENSOR) return false;
    if (record->initial_overlap > 0 || record->event_step == world->steps) return true;
    return (flags & CRMD_PAIR_TOUCHING) != 0;
}

// Characters that stand firm pass each other's weight and touch on to the ground, and disturb nothing.
static bool crmd_is_disturbed(const crmd_world *world, const crmd_character *self, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    if (self->motion.blocked || self->motion.on_debris || crmd_length_squared(self->state.drift) > 0 ||
        crmd_length_squared(self->loan.force) > 0 || crmd_has_loose_floor(world, self) || record->first_joint ||
        crmd_body_is(world, body, CRMD_IS_COUPLED | CRMD_HAS_INITIAL_OVERLAP))
        return true;
    for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int other = crmd_edge_other(world, edge);
        if (!crmd_body_is(world, other, CRMD_IS_DYNAMIC) || !crmd_pair_has_pushed(world, edge / 2)) continue;

        const crmd_character *neighbor = crmd_character_of(world, other);
        if (!neighbor || !(crmd_has_firm_footing(world, neighbor) || crmd_has_firm_footing(world, self))) return true;
    }
    return false;
}

// A breadth-first search from the `count` bodies in the queue, through the characters that have pushed each other.
static void crmd_spread_disturbance(crmd_world *world, int count) {
    int *queue = world->bodies.queue;
    for (int i = 0; i < count; i++) {
        for (int edge = world->bodies.record[queue[i]].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            crmd_character *other = crmd_character_of(world, crmd_edge_other(world, edge));
            if (!other || other->loan.disturbed || !crmd_solver_body_of(world, other) ||
                !crmd_pair_has_pushed(world, edge / 2))
                continue;
            other->loan.disturbed = true;
            queue[count++] = crmd_edge_other(world, edge);
        }
    }
}

void crmd_find_disturbed_characters(crmd_world *world) {
    const int count = crmd_character_count(world);
    int disturbed = 0;
    for (int i = 0; i < count; i++) {
        crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_solver_body_of(world, self);
        self->loan.disturbed = body && (self->loan.disturbed || crmd_is_disturbed(world, self, body));
        if (self->loan.disturbed) world->bodies.queue[disturbed++] = body;
    }
    crmd_spread_disturbance(world, disturbed);
}

void crmd_take_characters_from_solver(crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_solver_body_of(world, self);
        if (!body) continue;
        const crmd_dframe solved = world->bodies.transform[body];
        if (self->loan.disturbed) self->frame.position = solved.position;
        crmd_dframe frame = self->frame;
        if (!self->loan.disturbed)
            frame = crmd_dframe_moved(frame, crmd_scale(self->state.floor_velocity, world->seconds));

        if (crmd_length(crmd_offset_from(frame.position, solved.position)) >
            CRMD_UNSEEN_SLOPS * CRMD_SLOP * world->unit)
            crmd_place_character_body(world, body, frame);
        else
            world->bodies.transform[body] = frame;
    }
}

// Finds the floor of a mover that the solver has placed, unless it is leaving that with `velocity`: faster than
// `lift_off`.
static void crmd_regain_floor(crmd_mover *mover, crmd_vec velocity, float lift_off) {
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_vec solved = crmd_mover_center(mover);
    const float near =
        CRMD_STANDING_SLOPS * crm_min(CRMD_SLOP * world->unit, CRMD_SLOP_PER_THICKNESS * mover->min_extent);
    const bool stood = self->loan.stands;
    // The solver goes straight on, past a crest or the edge of a step.
    const crmd_vec pace = crmd_level_part(self, crmd_sub(velocity, self->state.floor_velocity));
    const float run = stood ? crmd_length(pace) * world->seconds : 0;
    const float drop = near + (run > near || (stood && self->motion.blocked) ? self->snap_distance : 0);
    const float grade = stood ? crmd_grade(mover, self->state.floor.normal) : 0;
    const crmd_vec normal = stood ? self->state.floor.normal : mover->up;

    // It starts from above, since a load may have pressed it too deep into a one-way floor for that to stop it.
    crmd_vec raised = solved;
    const float risen = crmd_mover_cast_and_advance(mover, &raised, crmd_scale(mover->up, near)).stop.distance;
    crmd_mover_set_center(mover, raised);
    bool stands = !self->state.climbing && crmd_snap_to_floor(mover, risen + drop, run, grade);
    if (stands) {
        const crmd_vec relative = crmd_sub(velocity, self->state.floor_velocity);
        const float leaving = crm_min(crmd_dot(relative, normal), crmd_dot(relative, self->state.floor.normal));
        const crmd_character *under = crmd_character_of(world, crmd_body_index(world, self->state.floor.body));
        const bool on_flier =
            under && !under->state.on_floor && !under->state.climbing && crmd_character_is_dynamic(world, under);
        stands = crm_min(leaving, crmd_up_component(mover, relative)) <= lift_off && !on_flier;
    }
    if (!stands) crmd_leave_floor(self);
    const float rise = crmd_up_component(mover, crmd_sub(crmd_mover_center(mover), solved));
    const bool stays = !stands || (rise >= -near && !(self->floor_is_one_way && rise > mover->tolerance));
    const crmd_vec center = stays ? solved : crmd_mover_center(mover);
    mover->path_count = 1;
    mover->placed.frame.position = solved;
    if (!stays) crmd_mover_set_center(mover, center);
}

// The solver has left the character with the velocity `wanted + change`, relative to its floor. What continues its old
// drift is drift still. Of the rest, it is resisted in as much as takes from the wanted velocity, up to all of that.
// Anything more is new drift. Returns the resistance.
static crmd_vec crmd_resistance_in(crmd_vec change, crmd_vec wanted, crmd_vec old_drift) {
    const float kept = crmd_dot(change, old_drift) * crm_inverse_or_zero(crmd_length_squared(old_drift));
    const crmd_vec rest = crmd_add_scaled(change, old_drift, -crm_clamp(kept, 0, 1));
    const crmd_vec direction = crmd_direction(rest, crmd_zero());
    return crmd_scale(direction, crm_clamp(-crmd_dot(wanted, direction), 0, crmd_length(rest)));
}

CRM_INLINE crmd_vec crmd_shorten(crmd_vec v, float loss) {
    return crmd_scale(v, crmd_remaining_fraction(crmd_length(v), loss));
}

void crmd_adopt_solver_result(crmd_mover *mover) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    crmd_character_motion *motion = &self->motion;
    const crmd_character_loan *loan = &self->loan;
    const crmd_vec solved = world->bodies.velocity[mover->body].linear;
    crmd_vec velocity = crmd_add(solved, loan->aside);
    // If it came through the air, its own velocity is relative to whatever firm floor it ends on.
    const crmd_vec carried = crmd_add(state->floor_velocity, state->drift);
    const crmd_vec taken_back = loan->stands ? crmd_zero() : crmd_velocity_left_to_floor(mover);
    // Going up a slope is not leaving it. Nor is its own pace turned into a leap by what it runs into: its legs give.
    const bool pushed_from_firm = loan->stands && motion->blocked && !crmd_has_loose_floor(world, self);
    crmd_regain_floor(mover, loan->stands ? solved : velocity,
                      CRMD_LIFT_OFF_SPEED * world->unit + (pushed_from_firm ? crmd_length(motion->own) : 0));
    if (pushed_from_firm && state->on_floor)
        velocity = crmd_add(crmd_level_part(self, crmd_sub(velocity, carried)), carried);

    const crmd_vec gain = loan->stands ? crmd_zero() : crmd_sub(taken_back, crmd_velocity_left_to_floor(mover));
    crmd_vec wanted = crmd_add(crmd_sub(motion->own, motion->withheld), gain);
    crmd_vec old_drift = crmd_sub(crmd_sub(carried, gain), state->floor_velocity);
    crmd_vec change = crmd_sub(crmd_sub(velocity, state->floor_velocity), wanted);
    if (state->on_floor) {
        wanted = crmd_level_part(self, wanted);
        change = crmd_level_part(self, change);
        old_drift = crmd_level_part(self, old_drift);
    }
    const crmd_vec resistance = crmd_resistance_in(change, wanted, old_drift);
    motion->own = crmd_add(wanted, resistance);
    if (motion->seconds > 0) state->velocity = motion->own;
    motion->obstructed = motion->blocked && 2 * crmd_length_squared(resistance) > -crmd_dot(wanted, resistance);

    // With no contact to do so in the solver, its strength acts here: in the air too, for what it wants.
    const float time_per_mass = loan->has_traction && !motion->on_debris ? 0 : world->seconds / self->mass;
    motion->resisted = crmd_shorten(crmd_level_part(self, resistance), crmd_push_force(world, self) * time_per_mass);
    crmd_keep_character_velocity(world, self, velocity);
    if (!crmd_has_firm_footing(world, self)) return;
    state->drift = crmd_shorten(state->drift, crmd_grip_force(world, self) * time_per_mass);
    if (crmd_length(state->drift) < CRMD_RESTING_SPEED * world->unit) state->drift = crmd_zero();
    crmd_sum_character_velocity(world, self);
}

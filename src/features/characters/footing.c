// A character changes its pace at once, where legs would take a moment. An impulse would tear a crate from the ground
// that the force of those legs leaves in place. So the share of it that the floor's supports could have held goes
// straight to them, and only the rest moves the floor.
#include "features/characters/footing.h"

#include "collision/pairs.h"
#include "dynamics/body.h"
#include "features/characters/velocity.h"
#include "features/queries/sub_shapes.h"
#include "geometry/shape_cast.h"
#include "math/frame.h"
#include "world/joint_records.h"
#include "world/pairings.h"

// The coefficient of friction that starting and stopping call for. A floor that lies on its support with this much
// stays put, and one with less is held in proportion.
#define CRMD_WALKING_FRICTION 0.3f

// The cosine with `up` above which a contact holds a body up.
#define CRMD_RAFT_SUPPORT_COSINE 0.5f

// Bodies that are found to recoil with a floor. Any more are left to the solver.
enum { CRMD_MAX_RAFT_BODIES = 64 };

const crmd_character *crmd_bottom_of_stack(const crmd_world *world, const crmd_character *self, int *below) {
    int count = 0;
    for (; count < CRMD_MAX_CHARACTER_STACK; count++) {
        const int floor = crmd_body_index(world, self->state.floor.body);
        if (!floor || !crmd_character_of(world, floor)) break;
        self = crmd_character_of(world, floor);
    }
    if (below) *below = count;
    return self;
}

bool crmd_has_firm_footing(const crmd_world *world, const crmd_character *self) {
    for (int i = 0; i < CRMD_MAX_CHARACTER_STACK; i++) {
        if (self->top_down || self->state.climbing) return true;
        const int floor = crmd_body_index(world, self->state.floor.body);
        if (!floor) return false;
        if (self->motion.on_debris || !crmd_body_is(world, floor, CRMD_IS_DYNAMIC)) return true;
        self = crmd_character_of(world, floor);
        if (!self) return false;
        if (self->teleported) return true; // it has yet to look for its own floor
    }
    return false;
}

bool crmd_stands_ground(const crmd_world *world, const crmd_character *self, int body, crmd_vec normal) {
    const crmd_character *other = crmd_character_of(world, body);
    if (!other || !crmd_has_firm_footing(world, other) || crmd_length_squared(other->state.drift) > 0) return false;
    const bool from_above = !self->top_down && crmd_dot(normal, self->state.up) >= self->floor_cosine;
    return from_above || crmd_grip_force(world, other) >= crmd_push_force(world, self);
}

crmd_vec crmd_carrying_velocity(const crmd_world *world, int body, crmd_dvec point) {
    const crmd_vec velocity = crmd_point_velocity(&world->bodies.velocity[body], crmd_arm_to(world, body, point));
    const crmd_character *other = crmd_character_of(world, body);
    return other ? crmd_add(other->state.floor_velocity, other->state.drift) : velocity;
}

CRM_INLINE bool crmd_is_far_lighter(const crmd_world *world, const crmd_character *self, int body) {
    return CRMD_MAX_FLOOR_MASS_RATIO * world->bodies.record[body].mass.mass <= self->mass;
}

// A floor, and the dynamic bodies that it is jointed to or lies on.
typedef struct crmd_raft {
    int count, bodies[CRMD_MAX_RAFT_BODIES];
    int rider; // the character, which is no part of it
    float mass;
    float held; // the share of an impulse that static and kinematic bodies take

    bool jointed;
} crmd_raft;

// Follows a tie that passes on this share of an impulse.
static void crmd_extend_raft(const crmd_world *world, crmd_raft *raft, int body, float share) {
    if (!crmd_is_enabled_dynamic(world, body)) {
        if (!crmd_body_is(world, body, CRMD_IS_DISABLED)) raft->held = crm_max(raft->held, share);
        return;
    }
    if (share < 0.5f || body == raft->rider || raft->count == CRMD_MAX_RAFT_BODIES) return;
    for (int i = 0; i < raft->count; i++)
        if (raft->bodies[i] == body) return;
    raft->bodies[raft->count++] = body;
    raft->mass += world->bodies.record[body].mass.mass;
}

// The share of a push along `direction` that a joint passes on: all of it, but for what goes along a slider whose motor
// cannot hold the character's weight.
static float crmd_share_through_joint(const crmd_world *world, const crmd_character *self, int edge,
                                      crmd_vec direction) {
    if (world->joints.setting[edge / 2].type != CRM_SLIDER_JOINT) return 1;
    const crmd_rot rot = crmd_rot_mul(world->bodies.transform[world->joints.edge[edge / 2].body[edge % 2]].rot,
                                      world->joints.frames[edge / 2].frame[edge % 2].rot);
    const float along = crmd_dot(crmd_rotate(rot, crmd_unit(0)), direction);
    const float motor_force = world->joints.setting[edge / 2].drive[CRM_SLIDE].motor_force;
    return 1 - along * along * crm_max(1 - motor_force / crmd_character_weight(world, self), 0);
}

// The same for a shape that touches another at `points`, with the normal into itself. Only what holds it up counts, and
// sideways only if it cannot roll on that, or is so light that a foot pins it down.
static float crmd_share_through_support(const crmd_world *world, const crmd_character *self,
                                        const crmd_shape_record *shape, crmd_vec normal, int points, float friction,
                                        bool vertical) {
    if (crmd_dot(normal, self->state.up) < CRMD_RAFT_SUPPORT_COSINE) return 0;
    if (vertical) return 1;
    const bool on_its_side = CRMD_DIMENSIONS > 2 && points <= 2 &&
                             (shape->type == CRM_CAPSULE || crmd_body_is(world, shape->body, CRMD_CAN_ROLL));
    if ((shape->type == CRM_BALL || on_its_side) && !crmd_is_far_lighter(world, self, shape->body)) return 0;
    return crm_min(friction / CRMD_WALKING_FRICTION, 1);
}

static float crmd_share_through_contact(const crmd_world *world, const crmd_character *self, int edge, bool vertical) {
    const int pair = edge / 2;
    if (!world->pairs.point_count[pair] || !(world->pairs.flags[pair] & CRMD_PAIR_TOUCHING)) return 0;
    return crmd_share_through_support(world, self, &world->shapes.record[world->pairs.pair[pair].shape[edge % 2]],
                                      crmd_normal_into(world, edge), world->pairs.point_count[pair],
                                      crmd_contact_of(world, pair)->surface.static_friction, vertical);
}

typedef struct crmd_support_scan {
    crmd_scan scan;
    const crmd_character *self;
    const crmd_shape_record *shape;
    crmd_placed_convex placed;
    bool vertical;
    crmd_raft *raft;
} crmd_support_scan;

static void crmd_support_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    const crmd_support_scan *search = (const crmd_support_scan *)scan;
    const crmd_world *world = scan->world;
    if (!crmd_shapes_should_collide(world, search->shape, &world->shapes.record[sub_shape->shape]) ||
        crmd_sub_shape_faces_away(sub_shape, search->placed.frame.position))
        return;
    crmd_manifold manifold;
    crmd_query_manifold(&sub_shape->placed.convex, &search->placed.convex,
                        crmd_frame_between(sub_shape->placed.frame, search->placed.frame), CRMD_SLOP * world->unit,
                        crmd_probe_tolerance(&search->placed), &manifold);
    const crmd_vec normal = crmd_rotate(sub_shape->placed.frame.rot, manifold.normal);
    if (!manifold.count || crmd_sub_shape_lets_through(sub_shape, normal, false)) return;
    const crm_pairing pairing = crmd_pairing_of(world, &search->shape->material, &sub_shape->record->material);
    crmd_extend_raft(world, search->raft, sub_shape->record->body,
                     crmd_share_through_support(world, search->self, search->shape, normal, manifold.count,
                                                pairing.static_friction, search->vertical));
}

// A body that has been made or teleported since the latest step has no contacts yet to say what it lies on.
static void crmd_scan_for_supports(const crmd_world *world, const crmd_character *self, int body, bool vertical,
                                   crmd_raft *raft) {
    for (int index = world->bodies.record[body].first_shape; index; index = world->shapes.record[index].next) {
        const crmd_shape_record *shape = &world->shapes.record[index];
        if (shape->sensor || shape->terrain) continue;
        const crmd_placed_convex placed = {crmd_shape_convex(world, shape),
                                           crmd_frame_from(self->base, crmd_shape_frame(world, shape))};
        crmd_support_scan search = {
            crmd_scan_at(world, self->base, NULL, crmd_support_visit, &placed), self, shape, placed, vertical, raft};
        search.scan.aabb = crmd_bounds_grow(search.scan.aabb, CRMD_SLOP * world->unit);
        crmd_scan_world(&search.scan);
    }
}

static void crmd_find_raft(const crmd_world *world, const crmd_character *self, int floor, crmd_vec direction,
                           bool vertical, crmd_raft *raft) {
    raft->count = 0;
    raft->rider = crmd_body_index(world, self->body);
    raft->mass = raft->held = 0;
    raft->jointed = false;
    crmd_extend_raft(world, raft, floor, 1);
    for (int i = 0; i < raft->count && raft->held < 1; i++) {
        const int body = raft->bodies[i];
        const crmd_body_record *record = &world->bodies.record[body];
        raft->jointed |= record->first_joint != 0;
        const crmd_vec unlocked = crmd_vec_unlocked(direction, record->locks);
        if (record->locks) raft->held = crm_max(raft->held, crmd_length_squared(crmd_sub(direction, unlocked)));
        for (int edge = record->first_joint; edge; edge = crmd_next_joint(world, edge))
            crmd_extend_raft(world, raft, crmd_joint_other(world, edge),
                             crmd_share_through_joint(world, self, edge, direction));
        if (crmd_body_is(world, body, CRMD_WAS_TELEPORTED)) {
            crmd_scan_for_supports(world, self, body, vertical, raft);
            continue;
        }
        for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge))
            crmd_extend_raft(world, raft, crmd_edge_other(world, edge),
                             crmd_share_through_contact(world, self, edge, vertical));
    }
}

bool crmd_is_settled_debris(const crmd_world *world, const crmd_character *self, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC) || record->character || record->first_joint ||
        !crmd_is_far_lighter(world, self, body) || !crmd_character_is_dynamic(world, self))
        return false;
    if (crmd_length(world->bodies.velocity[body].linear) > CRMD_LIFT_OFF_SPEED * world->unit) return false;
    crmd_raft raft;
    crmd_find_raft(world, self, body, crmd_zero(), false, &raft);
    return raft.held >= 1 && !raft.jointed;
}

// With m the character's mass, d the direction, and K the raft's inverse effective mass along that,
//
//     impulse = |change| / (1 / m + (1 - held) K)
//
// For a single body K = 1 / M + (r x d) . I^-1 (r x d), with r the level arm to the character: that leans, so that
// its steps do not pitch the floor. Several bodies recoil as one, with K = 1 / M.
static crmd_vec crmd_push_off_along(crmd_world *world, const crmd_character *self, const crmd_hit *hit, crmd_vec change,
                                    bool vertical) {
    const int floor = crmd_body_index(world, hit->body);
    const float speed = crmd_length(change);
    if (!floor || speed < CRM_TINY) return change;
    const crmd_vec direction = crmd_scale(change, 1 / speed);
    crmd_raft raft;
    crmd_find_raft(world, self, floor, direction, vertical, &raft);
    if (!raft.count || raft.held >= 1) return change;
    const int shape = crm_slots_find(&world->shapes.slots, world->tag, self->shape.id);
    const crmd_dvec center = crmd_dframe_point(self->frame, world->shapes.record[shape].local.position);
    const crmd_vec arm = raft.count == 1 ? crmd_level_part(self, crmd_arm_to(world, floor, center)) : crmd_zero();
    const crmd_spin lever = crmd_cross(arm, direction);
    const crmd_spin turn = crmd_inertia_apply(world->bodies.inverse_mass[floor].angular, lever);
    const float loose = 1 - raft.held;
    const float impulse = speed / (1 / self->mass + loose * (1 / raft.mass + crmd_spin_dot(lever, turn)));
    for (int i = 0; i < raft.count; i++) {
        const crmd_velocity *velocity = &world->bodies.velocity[raft.bodies[i]];
        crmd_set_velocity(world, raft.bodies[i],
                          crmd_add_scaled(velocity->linear, direction, -loose * impulse / raft.mass),
                          crmd_spin_add_scaled(velocity->angular, turn, -loose * impulse));
    }
    return crmd_scale(direction, impulse / self->mass);
}

crmd_vec crmd_push_off(crmd_world *world, const crmd_character *self, const crmd_hit *floor, crmd_vec change) {
    const crmd_vec level = crmd_level_part(self, change);
    const crmd_vec sideways = crmd_push_off_along(world, self, floor, level, false);
    return crmd_add(sideways, crmd_push_off_along(world, self, floor, crmd_sub(change, level), true));
}

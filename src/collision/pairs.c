// Pairs are kept in a table with a free list. Each is also in a doubly linked list of edges for each of its two bodies.
#include "collision/pairs.h"

#include "base/assert.h"
#include "base/atomic.h"
#include "base/bits.h"
#include "base/memory.h"
#include "collision/pair_thinning.h"
#include "collision/terrain_build.h"
#include "collision/tiles.h"
#include "geometry/convex_kinds.h"
#include "math/frame.h"
#include "world/events.h"
#include "world/rules.h"
#include "world/sleep.h"
#include "world/terrain.h"

bool crmd_filters_collide(crm_filter a, crm_filter b) {
    if (a.group != 0 && a.group == b.group) return a.group > 0;
    return !(a.ignore & b.layers) && !(b.ignore & a.layers);
}

CRM_INLINE bool crmd_body_ignores(const crmd_world *world, const crmd_shape_record *one,
                                  const crmd_shape_record *other) {
    const int *ignored = world->bodies.record[one->body].ignored_bodies;
    return ignored[0] == other->body || ignored[1] == other->body;
}

bool crmd_shapes_should_collide(const crmd_world *world, const crmd_shape_record *a, const crmd_shape_record *b) {
    if (a->body == b->body || (a->sensor && b->sensor) || !crmd_filters_collide(a->filter, b->filter)) return false;
    if (!crmd_may_be_dynamic(a->type) && !crmd_may_be_dynamic(b->type)) return false;
    if (!crmd_bodies_are_sampled(world, a->body, b->body)) return false;
    if (world->joints.slots.used && crmd_joint_disables_collision(world, a->body, b->body)) return false;
    if (crmd_is_ignored_pair(world, a->body, b->body)) return false;
    if (world->characters && !a->sensor && !b->sensor &&
        (crmd_body_ignores(world, a, b) || crmd_body_ignores(world, b, a)))
        return false;
    const int terrain = a->terrain | b->terrain;
    const bool has_sensor = a->sensor || b->sensor || (terrain && world->shapes.terrains.at[terrain].has_sensor);
    const uint32_t moving_types = has_sensor ? CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC : CRMD_IS_DYNAMIC;
    return crmd_body_is(world, a->body, moving_types) || crmd_body_is(world, b->body, moving_types);
}

// Whether shape a belongs on side 0. A recycled normal turns with that side, so it should be the one with the faces.
static bool crmd_shape_comes_first(const crmd_world *world, const crmd_shape_record *a, const crmd_shape_record *b) {
    if (a->sensor != b->sensor) return a->sensor;
    const bool a_dynamic = crmd_body_is(world, a->body, CRMD_IS_DYNAMIC),
               b_dynamic = crmd_body_is(world, b->body, CRMD_IS_DYNAMIC);
    if (a_dynamic != b_dynamic) return b_dynamic;
    const int priority = crmd_convex_kind(b->type)->normal_priority;
    if (priority * crmd_convex_kind(a->type)->normal_priority < 0) return priority < 0;
    return a->max_extent >= b->max_extent;
}

bool crmd_pair_is_reversed(const crmd_world *world, int index) {
    const int *shape = world->pairs.pair[index].shape;
    return !(world->pairs.flags[index] & (CRMD_PAIR_FIXED | CRMD_PAIR_SENSOR)) &&
           crmd_convex_kind(world->shapes.record[shape[0]].type)->normal_priority < 0 &&
           crmd_convex_kind(world->shapes.record[shape[1]].type)->normal_priority > 0;
}

int crmd_find_pair(const crmd_world *world, int shape_a, int shape_b, int role) {
    const crmd_body_record *a = &world->bodies.record[world->shapes.record[shape_a].body];
    const crmd_body_record *b = &world->bodies.record[world->shapes.record[shape_b].body];
    for (int edge = (a->pair_count < b->pair_count ? a : b)->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int *shape = world->pairs.pair[edge / 2].shape;
        const bool same = (shape[0] == shape_a && shape[1] == shape_b) || (shape[0] == shape_b && shape[1] == shape_a);
        if (same && world->pairs.role[edge / 2] == role) return edge / 2;
    }
    return 0;
}

crmd_vec crmd_pair_surface_velocity(const crmd_shape_record *a, crmd_rot rot_a, const crmd_shape_record *b,
                                    crmd_rot rot_b, crmd_vec normal) {
    if (a->material.surface_speed == 0 && b->material.surface_speed == 0) return crmd_zero();
    const crmd_spin surface_spin = crmd_spin_add(crmd_spin_rotate(rot_a, crmd_spin_z(a->material.surface_speed)),
                                                 crmd_spin_rotate(rot_b, crmd_spin_z(b->material.surface_speed)));
    return crmd_spin_cross(surface_spin, normal);
}

void crmd_update_pair_material(crmd_world *world, int index) {
    crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    const bool fixed = (world->pairs.flags[index] & CRMD_PAIR_FIXED) != 0;
    const bool in_crowd =
        crmd_body_is(world, b->body, CRMD_IN_CROWD) && (fixed || crmd_body_is(world, a->body, CRMD_IN_CROWD));
    crmd_pair_unset(world, index, CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD);
    pair->crowd_restitution = 0;
    pair->traits &= (uint8_t)~CRMD_SHARP_BOXES;
    if (a->sensor) return;
    if (in_crowd && crmd_can_bounce_in_crowd(world, a, b)) {
        crmd_pair_set(world, index, CRMD_PAIR_IN_CROWD);
        pair->crowd_restitution = crmd_pair_restitution(world, a, b);
    } else if (crmd_pair_restitution(world, a, b) > 0 || crmd_pair_kick(a, b) > 0) {
        crmd_pair_set(world, index, CRMD_PAIR_BOUNCY);
    }
    if (fixed && a->type == CRM_BOX && b->type == CRM_BOX && a->radius + b->radius == 0)
        pair->traits |= CRMD_SHARP_BOXES;
}

// Flags a pair whose shapes or bodies have contact rules. The flag stays if they lose them, and then changes nothing.
CRM_INLINE void crmd_flag_if_ruled(crmd_world *world, int index) {
    const int *shape = world->pairs.pair[index].shape, *body = world->pairs.bodies[index].body;
    const uint32_t of_bodies = world->bodies.record[body[0]].rules | world->bodies.record[body[1]].rules;
    if (!(world->shapes.record[shape[0]].rules | world->shapes.record[shape[1]].rules |
          (of_bodies & (CRMD_STOPS_AT_HIT | CRMD_IS_PASSING))))
        return;
    crmd_pair_set(world, index, CRMD_PAIR_RULED);
    if (!(of_bodies & CRMD_STOPS_AT_HIT) || (world->pairs.flags[index] & CRMD_PAIR_SENSOR)) return;
    crmd_pair_set(world, index, CRMD_PAIR_CONTINUOUS);
    world->any_continuous = true;
}

void crmd_update_pair_properties(crmd_world *world, int index) {
    crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    const bool fixed = !crmd_body_is(world, a->body, CRMD_IS_DYNAMIC);
    const float min_thickness = CRMD_MIN_THICKNESS * world->unit;
    const float thinnest = crm_max(fixed ? b->min_extent : crm_min(a->min_extent, b->min_extent), min_thickness);
    pair->slop = crm_min(CRMD_SLOP * world->unit, CRMD_SLOP_PER_THICKNESS * thinnest);
    pair->core_depth = fixed ? thinnest : crm_max(a->min_extent + b->min_extent, min_thickness);
    if (a->sensor) crmd_pair_set(world, index, CRMD_PAIR_SENSOR);
    crmd_pair_set(world, index, fixed ? CRMD_PAIR_STALE | CRMD_PAIR_FIXED : CRMD_PAIR_STALE);
    if (world->shapes.record[pair->shape[0]].terrain | world->shapes.record[pair->shape[1]].terrain)
        pair->traits |= CRMD_ON_TERRAIN;
    crmd_update_pair_material(world, index);
    crmd_flag_if_ruled(world, index);
    if (a->sensor || (!crmd_is_one_way(a) && !crmd_is_one_way(b))) return;
    // Only a sweep can tell from which side it is reached.
    pair->traits |= CRMD_ONE_WAY;
    crmd_pair_set(world, index, CRMD_PAIR_CONTINUOUS);
    world->any_continuous = true;
}

// Puts one side of a pair in its body's list, before an edge of that, or first if that is zero.
static void crmd_link_edge(crmd_world *world, int edge, int next) {
    crmd_pair_table *pairs = &world->pairs;
    crmd_pair *pair = &pairs->pair[edge / 2];
    const int side = edge % 2, body = pairs->bodies[edge / 2].body[side] = world->shapes.record[pair->shape[side]].body;
    crmd_body_record *record = &world->bodies.record[body];
    const int previous = pair->previous[side] = next ? pairs->pair[next / 2].previous[next % 2] : 0;
    if (!next) next = record->first_edge;
    pair->next[side] = next;
    if (next) pairs->pair[next / 2].previous[next % 2] = edge;
    if (previous)
        pairs->pair[previous / 2].next[previous % 2] = edge;
    else
        record->first_edge = edge;
    record->pair_count++;
}

// A sub-pair is given its `parent`, and any other pair zero.
static int crmd_add_pair(crmd_world *world, int shape_a, int shape_b, int part, int kind, int parent) {
    crmd_pair_table *pairs = &world->pairs;
    const int index = pairs->first_free ? pairs->first_free : ++pairs->count;
    CRM_ASSERT(index < pairs->table.capacity);
    crmd_pair *pair = &pairs->pair[index];
    if (pairs->first_free) pairs->first_free = pair->next_free;
    CRM_CLEAR(*pair);
    pairs->role[index] = part == CRMD_NO_PART ? CRMD_TERRAIN_PAIR : CRMD_PLAIN_PAIR;
    if (parent) pairs->role[index] = CRMD_SUB_PAIR;
    pairs->ruled[index] = 0;
    pair->part = part;
    pair->kind = (uint16_t)kind;
    pair->shape[0] = shape_a;
    pair->shape[1] = shape_b;
    const bool in_order =
        crmd_shape_comes_first(world, crmd_pair_shape(world, pair, 0), crmd_pair_shape(world, pair, 1));
    pair->shape[0] = in_order ? shape_a : shape_b;
    pair->shape[1] = in_order ? shape_b : shape_a;
    crmd_link_edge(world, 2 * index, 0);
    crmd_link_edge(world, 2 * index + 1, parent ? 2 * parent + 1 : 0);
    crmd_update_pair_properties(world, index);
    int *sole_shape = &world->bodies.record[pairs->bodies[index].body[1]].sole_fixed_shape;
    if (pairs->flags[index] & CRMD_PAIR_FIXED)
        *sole_shape = !*sole_shape || *sole_shape == pair->shape[0] ? pair->shape[0] : -1;
    crmd_wake_pair(world, index);
    pairs->used++;
    pairs->sub_pairs += parent != 0;
    pairs->sensors += (pairs->flags[index] & CRMD_PAIR_SENSOR) != 0;
    return index;
}

int crmd_create_pair(crmd_world *world, int shape_a, int shape_b, int part, int kind) {
    return crmd_add_pair(world, shape_a, shape_b, part, kind, 0);
}

int crmd_create_sub_pair(crmd_world *world, int parent) {
    CRM_ASSERT(world->pairs.role[parent] == CRMD_TERRAIN_PAIR);
    const int *shape = world->pairs.pair[parent].shape;
    return crmd_add_pair(world, shape[0], shape[1], CRMD_NO_PART, 0, parent);
}

crmd_contact_record *crmd_acquire_contact(crmd_world *world, int pair) {
    crmd_contact_table *contacts = &world->contacts;
    if (!world->pairs.contact_index[pair]) {
        const int at = world->pairs.contact_index[pair] = crm_atomic_add(&contacts->count, 1) + 1;
        CRM_ASSERT(at < contacts->table.capacity);
        contacts->pair[at] = pair;
        CRM_CLEAR(contacts->record[at]);
    }
    return crmd_contact_of(world, pair);
}

void crmd_release_contact(crmd_world *world, int pair) {
    crmd_contact_table *contacts = &world->contacts;
    const int at = world->pairs.contact_index[pair];
    if (!at) return;
    const int last = crm_atomic_add(&contacts->count, -1);
    CRM_ASSERT(at <= last && contacts->pair[at] == pair);
    if (at != last) contacts->record[at] = contacts->record[last];
    contacts->pair[at] = contacts->pair[last];
    world->pairs.contact_index[contacts->pair[at]] = at;
    world->pairs.contact_index[pair] = 0;
}

void crmd_link_contact(crmd_world *world, int pair, bool linked) {
    const unsigned flags = world->pairs.flags[pair];
    if (((flags & CRMD_PAIR_LINKED) != 0) == linked) return;
    world->pairs.flags[pair] ^= CRMD_PAIR_LINKED;
    for (int side = 0; side < 2; side++) {
        crmd_body_record *record = &world->bodies.record[world->pairs.bodies[pair].body[side]];
        if (flags & CRMD_PAIR_FIXED)
            record->fixed_constraints += linked ? 1 : -1;
        else
            record->dynamic_constraints += linked ? 1 : -1;
    }
    world->awake_graph_changed = true;
}

void crmd_remove_pair(crmd_world *world, int index) {
    crmd_link_contact(world, index, false);
    crmd_release_contact(world, index);
    crmd_pair_table *pairs = &world->pairs;
    crmd_pair *pair = &pairs->pair[index];
    if (pairs->ruled[index]) crmd_release_ruled_pair(world, index);
    for (int side = 0; side < 2; side++) {
        crmd_body_record *record = &world->bodies.record[pairs->bodies[index].body[side]];
        const int next = pair->next[side], previous = pair->previous[side];
        if (next) pairs->pair[next / 2].previous[next % 2] = previous;
        if (previous)
            pairs->pair[previous / 2].next[previous % 2] = next;
        else
            record->first_edge = next;
        record->pair_count--;
    }
    pairs->sensors -= (pairs->flags[index] & CRMD_PAIR_SENSOR) != 0;
    pairs->sub_pairs -= pairs->role[index] == CRMD_SUB_PAIR;
    pairs->flags[index] = pairs->point_count[index] = pairs->role[index] = 0;
    crm_bits_remove(&pairs->awake, index);
    crm_bits_remove(&pairs->pending, index);
    pair->next_free = pairs->first_free;
    pairs->first_free = index;
    pairs->used--;
}

bool crmd_destroy_pair(crmd_world *world, int index) {
    if (world->pairs.role[index] == CRMD_SUB_PAIR) {
        // The shape may well touch other parts, which its terrain pair will tell.
        const int parent = crmd_parent_pair(world, index);
        crmd_pair_set(world, parent, CRMD_PAIR_STALE);
        crmd_wake_pair(world, parent);
    } else if (!crmd_set_touching(world, index, false, 0)) {
        return false;
    }
    while (world->pairs.role[index] == CRMD_TERRAIN_PAIR && crmd_next_sub_pair(world, index))
        crmd_remove_pair(world, crmd_next_sub_pair(world, index));
    crmd_remove_pair(world, index);
    return true;
}

bool crmd_reserve_end_events(crmd_world *world, int body) {
    int touching = 0;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        touching += (world->pairs.flags[edge / 2] & CRMD_PAIR_TOUCHING) != 0;
    return CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + touching);
}

void crmd_break_pair(crmd_world *world, int pair) {
    const unsigned flags = world->pairs.flags[pair];
    // A kinematic body feels no contact, and waking it would wake all that it touches.
    for (int side = (flags & CRMD_PAIR_FIXED) ? 1 : 0; side < 2; side++)
        if (flags & CRMD_PAIR_LINKED) crmd_wake_body(world, world->pairs.bodies[pair].body[side]);
    (void)crmd_destroy_pair(world, pair);
}

void crmd_break_pairs(crmd_world *world, int body, int shape) {
    for (int edge = world->bodies.record[body].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (!shape || world->pairs.pair[edge / 2].shape[edge % 2] == shape) crmd_break_pair(world, edge / 2);
    }
}

float crmd_pair_closing_acceleration(const crmd_world *world, int pair, crmd_vec normal) {
    const int a = world->pairs.bodies[pair].body[0], b = world->pairs.bodies[pair].body[1];
    const float from_a = crmd_dot(crmd_free_acceleration(world, a), normal),
                from_b = -crmd_dot(crmd_free_acceleration(world, b), normal);
    const crmd_body_record *record = world->bodies.record;
    float acceleration = crm_max(from_a + from_b, 0);
    if (record[a].dynamic_constraints + record[a].fixed_constraints > 0) acceleration = crm_max(acceleration, from_b);
    if (record[b].dynamic_constraints + record[b].fixed_constraints > 0) acceleration = crm_max(acceleration, from_a);
    return acceleration;
}

void crmd_update_shape_pairs(crmd_world *world, int shape) {
    const crmd_shape_record *shape_record = &world->shapes.record[shape];
    crmd_update_kinds(world, shape_record);
    for (int edge = world->bodies.record[shape_record->body].first_edge, next; edge; edge = next) {
        const int pair = edge / 2;
        const crmd_pair *record = &world->pairs.pair[pair];
        next = crmd_next_edge(world, edge);
        if (record->shape[edge % 2] != shape) continue;
        if (!crmd_shapes_should_collide(world, crmd_pair_shape(world, record, 0), crmd_pair_shape(world, record, 1))) {
            crmd_break_pair(world, pair);
            continue;
        }
        crmd_update_pair_properties(world, pair);
        crmd_wake_pair(world, pair);
        if (world->pairs.flags[pair] & CRMD_PAIR_LINKED) crmd_wake_body(world, world->pairs.bodies[pair].body[1]);
    }
}

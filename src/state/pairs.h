// Makes and destroys pairs, and says which shapes may form one.
#pragma once

#include "state/events.h"
#include "state/pairings.h"
#include "state/parts.h"
#include "state/sleep.h"

// A pair's traits: what its manifold needs beyond that of two convex shapes.
enum {
    CRMD_ON_TERRAIN = 1 << 0, // one of its shapes is terrain
    CRMD_BLOCKS = 1 << 1,     // two sharp boxes, of which one is fixed
    CRMD_ONE_WAY = 1 << 2,
    CRMD_DROPPING = 1 << 3, // the game has let it through its one-way shape
    CRMD_PASSING = 1 << 4,  // at the latest look, it was on the open side of a one-way shape or one-sided plate
    CRMD_EDGEWISE = 1 << 5  // at the latest look, it touched a part where that may have an unjoined seam
};

static bool crmd_filters_meet(crm_filter a, crm_filter b) {
    if (a.group != 0 && a.group == b.group) return a.group > 0;
    return !(a.ignore & b.layers) && !(b.ignore & a.layers);
}

CRM_INLINE bool crmd_excuses(const crmd_world *world, const crmd_solid *one, const crmd_solid *other) {
    const int *excused = world->bodies.rigid[one->body].excused;
    return excused[0] == other->body || excused[1] == other->body;
}

static bool crmd_shapes_may_meet(const crmd_world *world, const crmd_solid *a, const crmd_solid *b) {
    if (a->body == b->body || (a->sensor && b->sensor) || !crmd_filters_meet(a->filter, b->filter)) return false;
    if ((a->type == CRM_PLANE || a->terrain) && (b->type == CRM_PLANE || b->terrain)) return false;
    if (world->joints.slots.used && crmd_joint_hides(world, a->body, b->body)) return false;
    if (world->characters && !a->sensor && !b->sensor && (crmd_excuses(world, a, b) || crmd_excuses(world, b, a)))
        return false;
    const int terrain = a->terrain | b->terrain;
    const bool senses = a->sensor || b->sensor || (terrain && world->shapes.terrains.at[terrain].senses);
    const uint32_t mover = senses ? CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC : CRMD_IS_DYNAMIC;
    return crmd_body_is(world, a->body, mover) || crmd_body_is(world, b->body, mover);
}

// Whether shape a belongs on side 0. A kept normal turns with that side, so it should be the one with the faces.
static bool crmd_shape_leads(const crmd_world *world, const crmd_solid *a, const crmd_solid *b) {
    if (a->sensor != b->sensor) return a->sensor;
    const bool a_yields = crmd_body_is(world, a->body, CRMD_IS_DYNAMIC),
               b_yields = crmd_body_is(world, b->body, CRMD_IS_DYNAMIC);
    if (a_yields != b_yields) return b_yields;
    if ((a->type == CRM_CAPSULE) != (b->type == CRM_CAPSULE) && a->type != CRM_BALL && b->type != CRM_BALL)
        return b->type == CRM_CAPSULE;
    return a->reach >= b->reach;
}

static int crmd_find_pair(const crmd_world *world, int shape_a, int shape_b) {
    const crmd_rigid *a = &world->bodies.rigid[world->shapes.solid[shape_a].body];
    const crmd_rigid *b = &world->bodies.rigid[world->shapes.solid[shape_b].body];
    for (int edge = (a->pair_count < b->pair_count ? a : b)->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int *shape = world->pairs.pair[edge / 2].shape;
        if ((shape[0] == shape_a && shape[1] == shape_b) || (shape[0] == shape_b && shape[1] == shape_a))
            return edge / 2;
    }
    return 0;
}

CRM_INLINE float crmd_pair_restitution(const crmd_world *world, const crmd_solid *a, const crmd_solid *b) {
    return crmd_pairing_of(world, &a->material, &b->material).restitution;
}
CRM_INLINE float crmd_pair_kick(const crmd_solid *a, const crmd_solid *b) {
    return crm_max(a->material.kick, b->material.kick);
}

// How fast conveyors make b's surface slip over a's, given each shape's rotation and the normal from a to b.
static crmd_vec crmd_pair_belt(const crmd_solid *a, crmd_rot rot_a, const crmd_solid *b, crmd_rot rot_b,
                               crmd_vec normal) {
    if (a->material.surface_speed == 0 && b->material.surface_speed == 0) return crmd_zero();
    const crmd_spin drums = crmd_spin_add(crmd_spin_rotate(rot_a, crmd_spin_z(a->material.surface_speed)),
                                          crmd_spin_rotate(rot_b, crmd_spin_z(b->material.surface_speed)));
    return crmd_spin_cross(drums, normal);
}

// Sets what follows from a pair's shapes and the types of its bodies.
static void crmd_describe_pair(crmd_world *world, int index) {
    crmd_pair *pair = &world->pairs.pair[index];
    const crmd_solid *a = crmd_pair_solid(world, pair, 0), *b = crmd_pair_solid(world, pair, 1);
    const bool anchored = !crmd_body_is(world, a->body, CRMD_IS_DYNAMIC);
    const float least = CRMD_LEAST_THICKNESS * world->unit;
    const float thinnest = crm_max(anchored ? b->thickness : crm_min(a->thickness, b->thickness), least);
    pair->slop = crm_min(CRMD_SLOP * world->unit, CRMD_SLOP_PER_THICKNESS * thinnest);
    pair->thickness = anchored ? thinnest : crm_max(a->thickness + b->thickness, least);
    const bool heaped =
        crmd_body_is(world, b->body, CRMD_IN_HEAP) && (anchored || crmd_body_is(world, a->body, CRMD_IN_HEAP));
    crmd_pair_unset(world, index, CRMD_BOUNCY);
    if (a->sensor)
        crmd_pair_set(world, index, CRMD_SENSING);
    else if ((crmd_pair_restitution(world, a, b) > 0 && !heaped) || crmd_pair_kick(a, b) > 0)
        crmd_pair_set(world, index, CRMD_BOUNCY);
    crmd_pair_set(world, index, anchored ? CRMD_STALE | CRMD_ANCHORED : CRMD_STALE);
    if (world->shapes.solid[pair->shape[0]].terrain | world->shapes.solid[pair->shape[1]].terrain)
        pair->traits |= CRMD_ON_TERRAIN;
    if (a->sensor) return;
    if (anchored && a->type == CRM_BOX && b->type == CRM_BOX && a->radius + b->radius == 0) pair->traits |= CRMD_BLOCKS;
    if (!crmd_is_one_way(a) && !crmd_is_one_way(b)) return;
    // Only a sweep can tell from which side it is reached.
    pair->traits |= CRMD_ONE_WAY;
    crmd_pair_set(world, index, CRMD_SWEPT);
    world->any_swept = true;
}

// The caller has reserved the room. The part and its kind are zero unless one of the shapes is terrain.
static int crmd_create_pair(crmd_world *world, int shape_a, int shape_b, int part, int kind) {
    crmd_pair_table *pairs = &world->pairs;
    const int index = pairs->first_free ? pairs->first_free : ++pairs->count;
    crmd_pair *pair = &pairs->pair[index];
    if (pairs->first_free) pairs->first_free = pair->next[0];
    CRM_CLEAR(*pair);
    pair->part = part;
    pair->kind = (uint16_t)kind;
    pair->shape[0] = shape_a;
    pair->shape[1] = shape_b;
    const bool in_order = crmd_shape_leads(world, crmd_pair_solid(world, pair, 0), crmd_pair_solid(world, pair, 1));
    pair->shape[0] = in_order ? shape_a : shape_b;
    pair->shape[1] = in_order ? shape_b : shape_a;
    for (int side = 0; side < 2; side++) {
        const int body = pairs->ends[index].body[side] = world->shapes.solid[pair->shape[side]].body;
        crmd_rigid *rigid = &world->bodies.rigid[body];
        const int next = pair->next[side] = rigid->first_edge;
        rigid->first_edge = 2 * index + side;
        if (next) pairs->pair[next / 2].previous[next % 2] = rigid->first_edge;
        rigid->pair_count++;
    }
    crmd_describe_pair(world, index);
    int *ground = &world->bodies.rigid[pairs->ends[index].body[1]].ground;
    if (pairs->flags[index] & CRMD_ANCHORED) *ground = !*ground || *ground == pair->shape[0] ? pair->shape[0] : -1;
    crmd_wake_pair(world, index);
    pairs->used++;
    pairs->sensors += (pairs->flags[index] & CRMD_SENSING) != 0;
    return index;
}

// A pair's patch, which is blank if it had none. The caller has reserved the room. Safe beside other such calls.
static crmd_patch *crmd_claim_patch(crmd_world *world, int pair) {
    crmd_patch_table *patches = &world->patches;
    if (!world->pairs.patch_at[pair]) {
        const int at = world->pairs.patch_at[pair] = crm_atomic_add(&patches->count, 1) + 1;
        patches->owner[at] = pair;
        CRM_CLEAR(patches->patch[at]);
    }
    return crmd_patch_of(world, pair);
}

// The last patch fills the gap.
static void crmd_drop_patch(crmd_world *world, int pair) {
    crmd_patch_table *patches = &world->patches;
    const int at = world->pairs.patch_at[pair];
    if (!at) return;
    const int last = crm_atomic_add(&patches->count, -1);
    if (at != last) patches->patch[at] = patches->patch[last];
    patches->owner[at] = patches->owner[last];
    world->pairs.patch_at[patches->owner[at]] = at;
    world->pairs.patch_at[pair] = 0;
}

// Enters a pair among its bodies' contacts, or takes it out.
static void crmd_count_contact(crmd_world *world, int pair, bool counted) {
    const unsigned flags = world->pairs.flags[pair];
    if (((flags & CRMD_COUNTED) != 0) == counted) return;
    world->pairs.flags[pair] ^= CRMD_COUNTED;
    for (int side = 0; side < 2; side++) {
        crmd_rigid *rigid = &world->bodies.rigid[world->pairs.ends[pair].body[side]];
        *((flags & CRMD_ANCHORED) ? &rigid->anchors : &rigid->crowd) += counted ? 1 : -1;
    }
    world->islands_changed = true;
}

// False, with the pair kept, when there is no memory for its last event.
static bool crmd_destroy_pair(crmd_world *world, int index) {
    if (!crmd_set_touching(world, index, false, 0)) return false;
    crmd_count_contact(world, index, false);
    crmd_drop_patch(world, index);
    crmd_pair_table *pairs = &world->pairs;
    crmd_pair *pair = &pairs->pair[index];
    for (int side = 0; side < 2; side++) {
        crmd_rigid *rigid = &world->bodies.rigid[pairs->ends[index].body[side]];
        const int next = pair->next[side], previous = pair->previous[side];
        if (next) pairs->pair[next / 2].previous[next % 2] = previous;
        *(previous ? &pairs->pair[previous / 2].next[previous % 2] : &rigid->first_edge) = next;
        rigid->pair_count--;
    }
    pairs->sensors -= (pairs->flags[index] & CRMD_SENSING) != 0;
    pairs->flags[index] = 0;
    crm_bits_remove(&pairs->awake, index);
    crm_bits_remove(&pairs->waiting, index);
    pair->next[0] = pairs->first_free;
    pairs->first_free = index;
    pairs->used--;
    return true;
}

// Makes sure that destroying any of a body's pairs will not fail.
static bool crmd_reserve_farewells(crmd_world *world, int body) {
    int touching = 0;
    for (int edge = world->bodies.rigid[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        touching += (world->pairs.flags[edge / 2] & CRMD_TOUCHING) != 0;
    return CRM_RESERVE(&world->memory, world->news, world->news.count + touching);
}

// Destroys a pair between steps, waking what leant on it. Needs crmd_reserve_farewells first.
static void crmd_break_pair(crmd_world *world, int pair) {
    const unsigned flags = world->pairs.flags[pair];
    // A kinematic body feels no contact, and waking it would wake all that it touches.
    for (int side = (flags & CRMD_ANCHORED) ? 1 : 0; side < 2; side++)
        if (flags & CRMD_COUNTED) crmd_rouse(world, world->pairs.ends[pair].body[side]);
    (void)crmd_destroy_pair(world, pair);
}

// Breaks the pairs of one shape of a body, or of all when `shape` is zero.
static void crmd_break_pairs(crmd_world *world, int body, int shape) {
    for (int edge = world->bodies.rigid[body].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (!shape || world->pairs.pair[edge / 2].shape[edge % 2] == shape) crmd_break_pair(world, edge / 2);
    }
}

// The acceleration that presses a pair together along `normal`: the one with which side 1 would fall onto side 0 if
// both were free, or if either were held up by something else.
static float crmd_pair_pressure(const crmd_world *world, int pair, crmd_vec normal) {
    const int a = world->pairs.ends[pair].body[0], b = world->pairs.ends[pair].body[1];
    const float from_a = crmd_dot(crmd_free_acceleration(world, a), normal),
                from_b = -crmd_dot(crmd_free_acceleration(world, b), normal);
    const crmd_rigid *rigid = world->bodies.rigid;
    float pressure = crm_max(from_a + from_b, 0);
    if (rigid[a].crowd + rigid[a].anchors > 0) pressure = crm_max(pressure, from_b);
    if (rigid[b].crowd + rigid[b].anchors > 0) pressure = crm_max(pressure, from_a);
    return pressure;
}

// The speed under which a pair's rebound would not be seen, against an acceleration that brings it back.
CRM_INLINE float crmd_least_rebound(const crmd_world *world, const crmd_pair *pair, float pressure) {
    return crm_max(crm_sqrt(2 * pressure * CRMD_LEAST_BOUNCE * pair->slop), CRMD_LEAST_REBOUND * world->unit);
}

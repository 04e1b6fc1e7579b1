// A dynamic shape has one pair with the whole of a terrain. That terrain pair finds the manifolds and the times of
// impact, and begins and ends one contact. It has no points itself: each of its manifolds is held by a sub-pair, and so
// is each part that is hit, so that the solver and continuous collision see pairs of two convex shapes.
//
// Sensors and one-way parts have a state of their own, which is whether the shape is in them or which side it is on. So
// they have ordinary pairs: see part_pairs.h.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "collision/tiles.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

// Whether a shape, or a kind of part, meets terrain through a terrain pair.
CRM_INLINE bool crmd_is_plain_solid(const crmd_shape_record *shape) {
    return !shape->sensor && !crmd_is_one_way(shape);
}

// For two shapes that may collide.
CRM_INLINE bool crmd_needs_terrain_pair(const crmd_world *world, const crmd_shape_record *terrain,
                                        const crmd_shape_record *shape) {
    return crmd_is_plain_solid(terrain) && crmd_is_plain_solid(shape) &&
           crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC);
}

// Has a terrain pair or a sub-pair stand for one part, with that part's material. False if the part is not a plain
// solid.
CRM_INLINE bool crmd_select_part(crmd_world *world, int index, int part) {
    crmd_pair *pair = &world->pairs.pair[index];
    const crmd_terrain *terrain = crmd_terrain_of(world, &world->shapes.record[pair->shape[0]]);
    const int kind = part == CRMD_NO_PART ? 0 : crmd_part_kind(terrain, part);
    if (kind != pair->kind) {
        if (!crmd_is_plain_solid(&terrain->kinds.at[kind].shape)) return false;
        pair->kind = (uint16_t)kind;
        crmd_update_pair_material(world, index);
    }
    pair->part = part;
    return true;
}

// Whether a fat AABB has moved over terrain that the game edits. An edit invalidates only the pairs of the shapes whose
// fat AABBs it touches, so the separation of such a pair says nothing of the parts that it now reaches.
CRM_INLINE bool crmd_may_reach_edits(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return ((world->bodies.sweep[body[0]].flags | world->bodies.sweep[body[1]].flags) & CRMD_AABB_CHANGED) &&
           crmd_terrain_of(world, &world->shapes.record[world->pairs.pair[index].shape[0]])->parts->edit_hash;
}

// How far a shape's core moves when its body is displaced and turned, given a bound for the whole body in `arc`. A
// shape of a compound may move far less than that: a long log that rolls barely moves its ends.
CRM_INLINE float crmd_shape_travel(const crmd_world *world, const crmd_shape_record *shape, crmd_vec delta,
                                   crmd_spin turn, float arc) {
    const float whole = crmd_length(delta) + arc;
    if (arc == 0 || !(shape->next | shape->previous)) return whole;
    const crmd_vec arm =
        crmd_rotate(world->bodies.transform[shape->body].rot, crmd_shape_local_frame(world, shape).position);
    const crmd_vec swing = crmd_spin_cross(turn, arm);
    const float angle = crmd_spin_length(turn);
    return crm_min(whole,
                   crmd_length(crmd_add(delta, swing)) + angle * (shape->max_extent + 0.5f * crmd_length(swing)));
}

// How far the shapes of a terrain pair moved against each other in the latest solve.
CRM_INLINE float crmd_terrain_pair_travel(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    const crmd_body_sweep *a = &world->bodies.sweep[body[0]], *b = &world->bodies.sweep[body[1]];
    return a->last_arc + crmd_shape_travel(world, &world->shapes.record[world->pairs.pair[index].shape[1]],
                                           crmd_sub(b->last_delta, a->last_delta), world->bodies.delta[body[1]].angular,
                                           b->last_arc);
}

// The sub-pair that stands for a part, or zero.
CRM_INLINE int crmd_find_sub_pair(const crmd_world *world, int index, int part) {
    int sub = crmd_next_sub_pair(world, index);
    while (sub && world->pairs.pair[sub].part != part) sub = crmd_next_sub_pair(world, sub);
    return sub;
}

// The normal of a sub-pair's contact, with the terrain's body at a rotation.
CRM_INLINE crmd_vec crmd_sub_pair_normal(const crmd_world *world, int sub, crmd_rot rot) {
    return crmd_rotate(rot, crmd_contact_of(world, sub)->surface.normal);
}

// The cosine, of two and a half degrees, above which a part that is touched with some normal is held off by a contact.
#define CRMD_SAME_CONTACT_COSINE 0.999f

// The sub-pair whose contact has all but this normal, or zero.
CRM_INLINE int crmd_find_sub_contact(const crmd_world *world, int index, crmd_rot rot, crmd_vec normal) {
    int sub = crmd_next_sub_pair(world, index);
    while (sub && (!world->pairs.point_count[sub] ||
                   crmd_dot(crmd_sub_pair_normal(world, sub, rot), normal) < CRMD_SAME_CONTACT_COSINE))
        sub = crmd_next_sub_pair(world, sub);
    return sub;
}

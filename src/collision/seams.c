// A shape that rests on one of two flush shapes is slightly inside it, and so meets the hidden side or corner of the
// next. But the first contact keeps it above a plane. If the second shape touches only in that plane and has nothing
// above it, it cannot really be reached; if it does rise above, as a ramp does, only that part counts.
#include "collision/seams.h"

#include "base/assert.h"
#include "collision/contact.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "collision/special_manifolds.h"
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/terrain.h"
#include "world/tuning.h"

// The cosine above which two normals are the same. The angle, 0.0005, turns a ball aside by too little to see.
#define CRMD_SAME_NORMAL 0.9999999f

// The cosine under which a shape that rises above the floor faces it, and squeezes the body.
#define CRMD_OPPOSED_NORMALS (-0.5f)

// The cosine above which two contacts are alike enough that each could hide the other.
#define CRMD_SIMILAR_NORMALS 0.9f

// The cosine under which a contact is with a wall. A cached axis may make that the deeper of the two.
#define CRMD_WALL_NORMALS 0.5f

// The sine by which a floor's normal may be off, since it may be that of the face of a body that is not quite level.
#define CRMD_FLOOR_NORMAL_ERROR 0.01f

// Where parts of one terrain are joined, their normals have been corrected. But the face of one may still lie under
// another, as a wall that ends at a seam of the floor above does.
CRM_INLINE float crmd_max_seam_cosine(bool joined) { return joined ? CRMD_SIMILAR_NORMALS : CRMD_SAME_NORMAL; }

// The dot product of two normals that are the same can be rounded to under CRMD_SAME_NORMAL. This cannot.
CRM_INLINE float crmd_cosine_between(crmd_vec a, crmd_vec b) { return 1 - 0.5f * crmd_length_squared(crmd_sub(a, b)); }

crmd_seam crmd_classify_seam(const crmd_world *world, const crmd_pair *pair, const crmd_world_manifold *manifold,
                             const crmd_pair *support, const crmd_world_manifold *floor) {
    const crmd_vec up = floor->normal;
    const float flush = CRMD_FLUSH_SLOPS * pair->slop, depth = crm_max(-floor->separation, 0);
    const float cosine = crmd_cosine_between(up, manifold->normal);
    const bool joined = manifold->edges_checked && pair->shape[0] == support->shape[0];
    if (!floor->count || cosine > crmd_max_seam_cosine(joined) ||
        floor->separation > crm_max(manifold->separation, 0) + flush)
        return CRMD_NO_SEAM;
    // A shape that the body's centre is inside, as when it is crushed, supports nothing. One that the body is sinking
    // through is no ghost.
    if (depth > support->core_depth || manifold->separation < -depth - CRMD_CORE_FRACTION * pair->core_depth)
        return CRMD_NO_SEAM;
    const crmd_dvec on_floor =
        crmd_point_at(crmd_manifold_origin(floor), crmd_manifold_arm(world, support, floor, 0, 0));
    const crmd_vec center = crmd_offset_from(on_floor, crmd_manifold_origin(manifold));
    float height = -CRM_HUGE;
    for (int i = 0; i < manifold->count; i++)
        height = crm_max(height, crmd_dot(crmd_add(center, crmd_manifold_arm(world, pair, manifold, i, 0)), up));
    if (height > flush || height < -depth - flush) return CRMD_NO_SEAM;
    // Nor does the floor keep up a part of the body that hangs over its edge.
    const crmd_vec body = crmd_offset_from(on_floor, manifold->body[1].position);
    for (int i = 0; i < manifold->count; i++)
        if (crmd_dot(crmd_add(body, crmd_manifold_arm(world, pair, manifold, i, 1)), up) <
            -depth - flush + crm_min(manifold->separation, 0))
            return CRMD_NO_SEAM;
    const crmd_shape_record *shape = crmd_pair_shape(world, pair, 0);
    if (crmd_is_unbounded(shape->type)) return CRMD_NO_SEAM;
    crmd_part part;
    crmd_convex convex;
    const crmd_frame frame =
        crmd_frame_from(on_floor, crmd_dframe_mul(manifold->body[0], crmd_pair_convex(world, pair, 0, &part, &convex)));
    const crmd_vec highest = crmd_frame_point(frame, crmd_convex_support(&convex, crmd_unrotate(frame.rot, up)));
    const float top = crmd_dot(highest, up) + shape->radius - CRMD_FLOOR_NORMAL_ERROR * crmd_length(highest);
    if (top > flush) return joined || cosine < CRMD_OPPOSED_NORMALS ? CRMD_NO_SEAM : CRMD_SEAM_HIDES_BASE;

    // Where two contacts could each hide the other, as a ball's do on both sides of a seam, the nearer one stays. But
    // one that the body runs into fast yields to one that it runs along, or a step of a few microns would launch it.
    const int *sides = world->pairs.bodies[pair - world->pairs.pair].body;
    const crmd_vec velocity =
        crmd_sub(world->bodies.velocity[sides[1]].linear, world->bodies.velocity[sides[0]].linear);
    const float closing =
        (crm_min(crmd_dot(velocity, up), 0) - crm_min(crmd_dot(velocity, manifold->normal), 0)) * world->seconds;
    const float head_start = crm_clamp(closing - crm_clamp(closing, -flush, flush), -flush, flush);
    const bool floor_is_nearer =
        floor->separation <= manifold->separation + (cosine > CRMD_SIMILAR_NORMALS ? head_start : flush);
    return floor_is_nearer || cosine < CRMD_WALL_NORMALS ? CRMD_SEAM_HIDES_ALL : CRMD_NO_SEAM;
}

void crmd_collide_above_floor(const crmd_world *world, const crmd_pair *pair, const crmd_world_manifold *floor,
                              float margin, crmd_world_manifold *manifold) {
    const float offset = crm_max(-floor->separation, 0) + CRMD_FLUSH_SLOPS * pair->slop;
    const crmd_dvec position = manifold->body[1].position;
    crmd_axis_cache cache = {0};
    manifold->body[1].position = crmd_point_at(position, crmd_scale(floor->normal, offset));
    crmd_collide_pair(world, pair, margin + offset, &cache, manifold);
    manifold->body[1].position = position;
    const float error = offset * crmd_dot(floor->normal, manifold->normal);
    manifold->separation -= error;
    for (int i = 0; i < manifold->count; i++) manifold->points[i].separation -= error;
}

// Of their normals, which are kept in the axes of side 0.
CRM_INLINE float crmd_cosine_between_contacts(const crmd_world *world, int a, int b) {
    const int body_a = world->pairs.bodies[a].body[0], body_b = world->pairs.bodies[b].body[0];
    const crmd_vec of_a = crmd_contact_of(world, a)->surface.normal, of_b = crmd_contact_of(world, b)->surface.normal;
    if (body_a == body_b) return crmd_cosine_between(of_a, of_b);
    return crmd_cosine_between(crmd_rotate(world->bodies.transform[body_a].rot, of_a),
                               crmd_rotate(world->bodies.transform[body_b].rot, of_b));
}

bool crmd_correct_seam(crmd_world *world, int index) {
    CRM_ASSERT((world->pairs.flags[index] & CRMD_PAIR_FIXED) && world->pairs.point_count[index]);
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_body_record *record = &world->bodies.record[world->pairs.bodies[index].body[1]];
    const bool is_sub_pair = world->pairs.role[index] == CRMD_SUB_PAIR;
    int first = record->first_edge, end = 0;
    if (record->sole_fixed_shape == pair->shape[0] && !(pair->traits & CRMD_AT_OPEN_EDGE)) {
        if (!is_sub_pair) return false;
        // Only the other manifolds of its terrain pair can hide it.
        first = 2 * index + 1;
        end = 2 * crmd_parent_pair(world, index) + 1;
        while (crmd_next_sub_pair(world, first / 2)) first = 2 * crmd_next_sub_pair(world, first / 2) + 1;
    }
    crmd_world_manifold manifold, floor;
    manifold.count = 0;
    bool sole_fixed_shape = true;
    for (int edge = first; edge != end; edge = crmd_next_edge(world, edge)) {
        const unsigned flags = world->pairs.flags[edge / 2];
        const crmd_pair *support = &world->pairs.pair[edge / 2];
        sole_fixed_shape &= !(flags & CRMD_PAIR_FIXED) || support->shape[0] == pair->shape[0];
        if (!(flags & CRMD_PAIR_FIXED) || !world->pairs.point_count[edge / 2] || edge / 2 == index ||
            support->shape[1] != pair->shape[1])
            continue;
        const bool joined = support->shape[0] == pair->shape[0] && !(pair->traits & CRMD_AT_OPEN_EDGE);
        if (crmd_cosine_between_contacts(world, index, edge / 2) > crmd_max_seam_cosine(joined)) continue;
        if (!manifold.count) crmd_cached_manifold(world, index, world->bodies.transform, &manifold);
        crmd_cached_manifold(world, edge / 2, world->bodies.transform, &floor);
        const crmd_seam seam = crmd_classify_seam(world, pair, &manifold, support, &floor);
        if (seam == CRMD_NO_SEAM) continue;
        const int old_count = manifold.count;
        if (seam == CRMD_SEAM_HIDES_BASE)
            crmd_collide_above_floor(world, pair, &floor,
                                     crm_max(manifold.separation, 0) + CRMD_SPECULATIVE_SLOPS * pair->slop, &manifold);
        else
            manifold.count = 0;
        world->pairs.point_count[index] = (uint8_t)manifold.count;
        crmd_pair_set(world, index, CRMD_PAIR_STALE);
        if (!manifold.count) return true;
        crmd_write_contact(world, index, &manifold, old_count);
    }
    if (sole_fixed_shape) record->sole_fixed_shape = pair->shape[0];
    return false;
}

// Points are chosen greedily, starting from the deepest. Each next one is that which the shape would meet first if it
// tipped off the polygon of those chosen so far: the one with the largest
//
//   distance outside the polygon / (separation above the deepest + tolerance)
//
// Where the separations lie in a plane, as those of a flat face do, such a ratio is largest at a corner of the patch.
#include "collision/merge_manifolds.h"

#include "base/assert.h"
#include "base/memory.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/pairings.h"
#include "world/terrain.h"
#include "world/tuning.h"

#include <string.h>

// Merging turns a normal by no more than this fraction of the friction angle, so what would stand still stands.
#define CRMD_MERGED_FRICTION_FRACTION 0.1f

// The cosine above which a manifold joins the most like it when there is no room for another.
#define CRMD_LAST_RESORT_COSINE 0.9f

// A point beyond one manifold's worth is kept if it widens the patch by this fraction of the patch's length.
#define CRMD_EXTRA_POINT_FRACTION (CRMD_DIMENSIONS > 2 ? 0.3f : 0.1f)

enum { CRMD_CHOSEN_POINTS = 2 * CRMD_MAX_POINTS };

// A point in the contact plane.
typedef struct crmd_plane_point {
    float x, y;
} crmd_plane_point;

// How far a point is outside a counter-clockwise polygon, which may be a point or a segment. *edge is the corner after
// which it belongs.
static float crmd_distance_outside(const crmd_plane_point *polygon, const float *inverse_lengths, int count,
                                   crmd_plane_point point, int *edge) {
    float farthest = 0;
    for (int i = 0; i < count; i++) {
        const crmd_plane_point from = polygon[i], to = polygon[i + 1 < count ? i + 1 : 0];
        const float x = point.x - from.x, y = point.y - from.y, span_x = to.x - from.x, span_y = to.y - from.y;
        float distance = count == 1 ? crm_sqrt(x * x + y * y) : (x * span_y - y * span_x) * inverse_lengths[i];
        // A segment also has an outside past each end.
        if (count == 2) distance = crm_max(distance, -(x * span_x + y * span_y) * inverse_lengths[i]);
        if (distance <= farthest) continue;
        farthest = distance;
        *edge = i;
    }
    return farthest;
}

// Among the equally deep points, the one that is farthest in a direction that no ordinary shape has an edge across.
static int crmd_first_point(const crmd_merged_manifold *merged, const crmd_plane_point *flat, float tolerance) {
    int first = 0;
    float farthest = -CRM_HUGE;
    for (int i = 0; i < merged->point_count; i++) {
        const float along = flat[i].x + 0.61f * flat[i].y;
        if (merged->points[i].separation > merged->manifold.separation + tolerance || along <= farthest) continue;
        farthest = along;
        first = i;
    }
    return first;
}

// Leaves at most CRMD_CHOSEN_POINTS, the most needed first. Past one manifold's worth, a point must widen the patch by
// `extra_fraction` of its length.
static void crmd_choose_points(crmd_merged_manifold *merged, float slop, float extra_fraction) {
    crmd_vec tangents[CRMD_DIMENSIONS - 1];
    crmd_tangents(merged->manifold.normal, tangents);
    crmd_plane_point flat[CRMD_MAX_MERGED_POINTS], polygon[CRMD_CHOSEN_POINTS];
    float weights[CRMD_MAX_MERGED_POINTS], inverse_lengths[CRMD_CHOSEN_POINTS] = {0}, length = 0;
    for (int i = 0; i < merged->point_count; i++) {
        const crmd_merged_point *point = &merged->points[i];
        flat[i].x = crmd_dot(point->arm[1], tangents[0]);
        flat[i].y = CRMD_DIMENSIONS > 2 ? crmd_dot(point->arm[1], tangents[CRMD_DIMENSIONS - 2]) : 0;
        weights[i] = 1 / (crm_max(point->separation - merged->manifold.separation, 0) + CRMD_FLUSH_SLOPS * slop);
    }
    crmd_merged_point chosen[CRMD_CHOSEN_POINTS];
    int count = 0;
    for (int next = crmd_first_point(merged, flat, CRMD_TOUCHING_SLOPS * slop), after = -1; next >= 0;) {
        for (int i = count; i > after + 1; i--) polygon[i] = polygon[i - 1];
        polygon[after + 1] = flat[next];
        chosen[count++] = merged->points[next];
        for (int i = 0; i < count && count > 1; i++) {
            const crmd_plane_point to = polygon[i + 1 < count ? i + 1 : 0];
            const float x = to.x - polygon[i].x, y = to.y - polygon[i].y, side = crm_sqrt(x * x + y * y);
            inverse_lengths[i] = crm_inverse_or_zero(side);
            length = crm_max(length, side);
        }
        const float least = crm_max(count < CRMD_MAX_POINTS ? 0 : extra_fraction * length, CRMD_FLUSH_SLOPS * slop);
        float best = 0;
        next = -1;
        for (int i = 0; i < merged->point_count && count < CRMD_CHOSEN_POINTS; i++) {
            int edge = 0;
            const float distance = crmd_distance_outside(polygon, inverse_lengths, count, flat[i], &edge);
            if (distance <= least || distance * weights[i] <= best) continue;
            best = distance * weights[i];
            next = i;
            after = edge;
        }
    }
    memcpy(merged->points, chosen, (size_t)count * sizeof *chosen);
    merged->point_count = count;
}

// Only a shape that stands on corners is held by friction: a round one rolls down the least slope.
static float crmd_merging_cosine(const crmd_manifold_set *set, const crmd_shape_record *kind) {
    const crmd_shape_record *shape = &set->world->shapes.record[set->pair->shape[1]];
    if (set->max_sine == 0 || (shape->type != CRM_BOX && shape->type != CRM_HULL)) return CRMD_COPLANAR_COSINE;
    const float friction = crmd_pairing_of(set->world, &kind->material, &shape->material).friction;
    const float sine = crm_min(set->max_sine, CRMD_MERGED_FRICTION_FRACTION * friction);
    return crm_min(1 - 0.5f * sine * sine, CRMD_COPLANAR_COSINE);
}

// The manifold that is most like a new one and has its material, or null.
static crmd_merged_manifold *crmd_most_alike(crmd_manifold_set *set, const crmd_shape_record *kind, crmd_vec normal,
                                             float *cosine) {
    crmd_merged_manifold *best = NULL;
    *cosine = -1;
    for (crmd_merged_manifold *merged = set->at; merged < set->at + set->count; merged++) {
        const float alignment = crmd_dot(merged->manifold.normal, normal);
        if (alignment <= *cosine) continue;
        if (merged->kind != kind && (merged->kind->radius != kind->radius ||
                                     !crm_same_bytes(&merged->kind->material, &kind->material, sizeof kind->material)))
            continue;
        *cosine = alignment;
        best = merged;
    }
    return best;
}

// A place for a new manifold. In a full set it is that of the farthest, unless the new one is farther still.
static crmd_merged_manifold *crmd_make_room(crmd_manifold_set *set, float separation) {
    if (set->count < CRMD_MAX_MANIFOLDS) return &set->at[set->count++];
    crmd_merged_manifold *farthest = set->at;
    for (crmd_merged_manifold *merged = set->at; merged < set->at + set->count; merged++)
        if (merged->manifold.separation >= farthest->manifold.separation) farthest = merged;
    set->dropped = crm_min(set->dropped, crm_max(separation, farthest->manifold.separation));
    return separation < farthest->manifold.separation ? farthest : NULL;
}

// The manifold for the points of a part, or null. *nearest says that the part has become its nearest.
CRM_INLINE crmd_merged_manifold *crmd_manifold_for(crmd_manifold_set *set, const crmd_shape_record *kind, int part,
                                                   crmd_vec normal, float separation, bool *nearest) {
    float cosine;
    crmd_merged_manifold *merged = crmd_most_alike(set, kind, normal, &cosine);
    const bool full = set->count == CRMD_MAX_MANIFOLDS;
    const bool joins = merged && cosine >= (full ? CRMD_LAST_RESORT_COSINE : merged->min_cosine);
    *nearest = !joins || separation < merged->manifold.separation;
    if (!joins) {
        merged = crmd_make_room(set, separation);
        if (!merged) return NULL;
        merged->min_cosine = crmd_merging_cosine(set, kind);
        merged->point_count = 0;
        merged->swept = false;
    }
    if (merged->point_count + CRMD_MAX_POINTS > CRMD_MAX_MERGED_POINTS) crmd_choose_points(merged, set->pair->slop, 0);
    if (!*nearest) return merged;
    merged->manifold.normal = normal;
    merged->manifold.separation = separation;
    merged->kind = kind;
    merged->part = part;
    return merged;
}

// Neighbouring parts often give the same point, of which the deeper is kept.
CRM_INLINE void crmd_append_point(crmd_merged_manifold *merged, crmd_merged_point point, float slop) {
    const float tolerance = CRMD_FLUSH_SLOPS * slop;
    int at = 0;
    while (at < merged->point_count &&
           crmd_length_squared(crmd_sub(merged->points[at].arm[1], point.arm[1])) > tolerance * tolerance)
        at++;
    if (at == merged->point_count)
        merged->points[merged->point_count++] = point;
    else if (point.separation < merged->points[at].separation)
        merged->points[at] = point;
}

crmd_merged_manifold *crmd_merge_manifold(crmd_manifold_set *set, int part, const crmd_world_manifold *manifold) {
    CRM_ASSERT(manifold->count > 0);
    const crmd_terrain *terrain = crmd_terrain_of(set->world, &set->world->shapes.record[set->pair->shape[0]]);
    float separation = CRM_HUGE;
    for (int i = 0; i < manifold->count; i++) separation = crm_min(separation, manifold->points[i].separation);
    bool nearest;
    crmd_merged_manifold *merged = crmd_manifold_for(set, &terrain->kinds.at[crmd_part_kind(terrain, part)].shape, part,
                                                     manifold->normal, separation, &nearest);
    if (!merged) return NULL;
    if (nearest) {
        merged->manifold.edges_checked = manifold->edges_checked;
        for (int side = 0; side < 2; side++) merged->manifold.shape_rot[side] = manifold->shape_rot[side];
    }
    for (int i = 0; i < manifold->count; i++) {
        const crmd_merged_point point = {{manifold->points[i].arm[0], manifold->points[i].arm[1]},
                                         manifold->points[i].separation};
        crmd_append_point(merged, point, set->pair->slop);
    }
    return merged;
}

void crmd_merge_facet_points(crmd_manifold_set *set, const crmd_near_search *search, const crmd_facet_points *points,
                             unsigned left) {
    const crmd_vec between = crmd_offset_from(crmd_point_at(set->body[0].position, set->base), set->body[1].position);
    const bool turned = !crmd_rot_is_identity(search->world_frame[0].rot);
    for (const crmd_facet_point *point = points->at; point < points->at + points->count; point++) {
        if (left >> point->lane & 1) continue;
        const int part = search->batch.index[point->lane];
        const crmd_vec normal = turned ? crmd_rotate(search->world_frame[0].rot, point->normal) : point->normal,
                       on_core = turned ? crmd_rotate(search->world_frame[0].rot, point->on_core) : point->on_core;
        bool nearest;
        crmd_merged_manifold *merged =
            crmd_manifold_for(set, &search->terrain->kinds.at[crmd_part_kind(search->terrain, part)].shape, part,
                              normal, point->separation, &nearest);
        if (!merged) continue;
        if (nearest) {
            merged->manifold.edges_checked = true;
            for (int side = 0; side < 2; side++) merged->manifold.shape_rot[side] = search->world_frame[side].rot;
        }
        const crmd_vec arm = crmd_add(search->world_frame[1].position, on_core);
        const crmd_vec to_facet = crmd_add_scaled(arm, normal, -point->separation - search->convex.radius);
        const crmd_merged_point added = {{crmd_add(between, to_facet), arm}, point->separation};
        crmd_append_point(merged, added, set->pair->slop);
    }
}

// Each point keeps its own separation, which is now taken along the manifold's normal.
static void crmd_set_points(crmd_world_manifold *manifold, const crmd_merged_point *points, int count, float radii) {
    const crmd_vec between = crmd_manifold_between(manifold);
    manifold->count = count;
    for (int i = 0; i < count; i++) {
        manifold->points[i].separation = points[i].separation;
        manifold->points[i].arm[1] = points[i].arm[1];
        const float apart = crmd_dot(crmd_add(between, crmd_sub(points[i].arm[1], points[i].arm[0])), manifold->normal);
        manifold->points[i].arm[0] =
            crmd_add_scaled(points[i].arm[0], manifold->normal, apart - radii - points[i].separation);
    }
}

void crmd_finish_merging(crmd_manifold_set *set, bool may_split) {
    for (int i = 0, count = set->count; i < count; i++) {
        crmd_merged_manifold *merged = &set->at[i];
        const bool has_room = may_split && set->count < CRMD_MAX_MANIFOLDS;
        if (merged->point_count > 2)
            crmd_choose_points(merged, set->pair->slop, has_room ? CRMD_EXTRA_POINT_FRACTION : CRM_HUGE);
        const float radii = merged->kind->radius + set->world->shapes.record[set->pair->shape[1]].radius;
        for (int side = 0; side < 2; side++) merged->manifold.body[side] = set->body[side];
        merged->manifold.base = set->base;
        crmd_set_points(&merged->manifold, merged->points, crm_min_int(merged->point_count, CRMD_MAX_POINTS), radii);
        if (!has_room || merged->point_count <= CRMD_MAX_POINTS) continue;
        crmd_merged_manifold *second = &set->at[set->count++];
        *second = *merged;
        crmd_set_points(&second->manifold, merged->points + CRMD_MAX_POINTS, merged->point_count - CRMD_MAX_POINTS,
                        radii);
        second->manifold.separation = CRM_HUGE;
        for (int k = 0; k < second->manifold.count; k++)
            second->manifold.separation = crm_min(second->manifold.separation, second->manifold.points[k].separation);
    }
}

// The manifold of a cylinder or cone, B, against a capsule, a box, a hull or another of its kind.
//
// The pair's cached normal is made exact: it is snapped to a face or cap, or refined along the curved surfaces. Only if
// no contact point then confirms it is a new one sought, by GJK and EPA, and made exact in the same way.
#include "geometry/clip.h"
#include "geometry/convex_kinds.h"
#include "geometry/epa.h"
#include "geometry/nearest.h"
#include "geometry/polytope.h"
#include "geometry/revolved.h"
#include "geometry/revolved_pair.h"
#include "math/vector.h"

// The cache holds each component of the normal in this many bits, with a bias so that it is never zero.
enum { CRMD_NORMAL_BITS = 21, CRMD_NORMAL_SCALE = 1 << (CRMD_NORMAL_BITS - 2) };

static uint64_t crmd_normal_save(crmd_vec normal) {
    uint64_t bits = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const float biased = (crm_clamp(crmd_at(normal, axis), -1, 1) + 2) * (float)CRMD_NORMAL_SCALE;
        bits = bits << CRMD_NORMAL_BITS | (uint64_t)(int)biased;
    }
    return bits;
}

static crmd_vec crmd_normal_load(uint64_t bits) {
    float components[3];
    for (int axis = 0; axis < 3; axis++, bits >>= CRMD_NORMAL_BITS)
        components[axis] = (float)((int)(bits & ((1u << CRMD_NORMAL_BITS) - 1)) - 2 * CRMD_NORMAL_SCALE);
    return crmd_direction(crmd_make(components[0], components[1], components[2]), crmd_unit(1));
}

// The face, cap, edge or generator that a side turns to the other.
static void crmd_outline_of_side(const crmd_revolved_pair *pair, const crmd_revolved_axis *axis, int side,
                                 const crmd_tolerances *tolerances, crmd_outline *outline) {
    const crmd_extreme *extreme = &axis->extreme[side];
    if (crmd_side_is_revolved(pair, side)) {
        const crmd_vec outward = crmd_outward_of(axis->witness.normal, side);
        const bool meets_face = crmd_face_alignment(axis, 1 - side) > CRMD_FLAT_COSINE;
        const crmd_vec lowest = meets_face ? crmd_neg(axis->extreme[1 - side].face_normal) : outward;
        crmd_revolved_outline(&pair->revolved[side], outward, lowest, tolerances, outline);
    } else if (extreme->face < 0) {
        outline->count = 2;
        outline->corners[0] = extreme->point;
        outline->corners[1] = crmd_add(extreme->point, extreme->span);
    } else {
        const crmd_face *face = &pair->polyhedron->faces[extreme->face];
        outline->count = face->count;
        outline->normal = face->normal;
        outline->offset = face->offset;
        for (int i = 0; i < face->count; i++)
            outline->corners[i] = pair->polyhedron->corners[pair->polyhedron->loops[face->first + i]];
    }
}

// Clips the other side to the face or cap of one. Returns the minimum distance among the points, or CRM_HUGE.
static float crmd_clip_to_side(const crmd_revolved_pair *pair, const crmd_revolved_axis *axis, int side,
                               const crmd_tolerances *tolerances, crmd_clip_points *points) {
    crmd_outline reference, incident;
    crmd_tolerances any_tilt = *tolerances; // a reference cap is always a polygon
    any_tilt.slop = CRM_HUGE;
    crmd_outline_of_side(pair, axis, side, &any_tilt, &reference);
    crmd_outline_of_side(pair, axis, 1 - side, tolerances, &incident);
    for (int capped = 0; capped < 2; capped++)
        if (crmd_side_is_revolved(pair, capped))
            crmd_refine_cap_outline(&pair->revolved[capped], crmd_outward_of(axis->witness.normal, capped),
                                    capped == side ? &incident : &reference, tolerances->tolerance,
                                    capped == side ? &reference : &incident);
    return crmd_clip_outlines(&reference, &incident, side == 1, axis->witness.normal, tolerances->tolerance, points);
}

// The axis of a side's flattest face or cap, if that lies flat and separates the cores as well as `axis` does.
static bool crmd_face_axis(const crmd_revolved_pair *pair, const crmd_revolved_axis *axis, int side, float tolerance,
                           crmd_revolved_axis *face) {
    if (crmd_face_alignment(axis, side) <= CRMD_FLAT_COSINE) return false;
    const crmd_extreme *extreme = &axis->extreme[side];
    crmd_revolved_axis_along(pair, crmd_outward_of(extreme->face_normal, side), face);
    face->extreme[side].face = extreme->face;
    face->extreme[side].face_normal = extreme->face_normal;
    return face->witness.separation >= axis->witness.separation - tolerance;
}

// The points for an axis that is no face's: those of whatever lies flat across it, and its witness point if need be.
static void crmd_points_of_axis(const crmd_revolved_pair *pair, const crmd_revolved_axis *axis,
                                const crmd_tolerances *tolerances, crmd_clip_points *points) {
    const crmd_extreme *a = &axis->extreme[0], *b = &axis->extreme[1];
    const int flatter = crmd_face_alignment(axis, 1) > crmd_face_alignment(axis, 0);
    float min_distance = CRM_HUGE;
    points->count = 0;
    if (crmd_face_alignment(axis, flatter) > CRMD_FLAT_COSINE) {
        min_distance = crmd_clip_to_side(pair, axis, flatter, tolerances, points);
    } else if (crmd_edge_lies_flat(axis, 0) && crmd_edge_lies_flat(axis, 1)) {
        // A side curves away from its generator as a capsule does from its axis.
        crmd_tolerances rounded = *tolerances;
        for (int side = pair->polyhedron ? 1 : 0; side < 2; side++) {
            const float mean_radius = (pair->revolved[side].base_radius + pair->revolved[side].top_radius) / 2;
            rounded.radius += mean_radius;
            rounded.touching_distance += mean_radius;
        }
        min_distance = crmd_overlap_edges(a->point, a->span, b->point, b->span, axis->witness.normal, &rounded, points);
    }
    if (min_distance > axis->witness.separation + tolerances->tolerance)
        crmd_clip_points_add(points, axis->witness.on_b, axis->witness.separation);
}

// Replaces an axis with the exact one that is near it, and finds its points. False if none is confirmed.
static bool crmd_make_axis_exact(const crmd_revolved_pair *pair, const crmd_tolerances *tolerances,
                                 crmd_revolved_axis *axis, crmd_clip_points *points, crmd_face_owner *owner) {
    const float tolerance = tolerances->tolerance;
    for (int side = 0; side < 2; side++) {
        crmd_revolved_axis face;
        if (!crmd_face_axis(pair, axis, side, tolerance, &face) ||
            crmd_clip_to_side(pair, &face, side, tolerances, points) > face.witness.separation + tolerance)
            continue;
        *axis = face;
        int deepest = 0;
        for (int i = 1; i < points->count; i++)
            if (points->distance[i] < points->distance[deepest]) deepest = i;
        axis->witness.on_b = points->at[deepest];
        *owner = side ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;
        return true;
    }
    *owner = CRMD_NO_FACE;
    if (!crmd_refine_revolved_axis(pair, tolerance, axis)) return false;
    crmd_points_of_axis(pair, axis, tolerances, points);
    return true;
}

// An overlap's cached normal may be the best only among its neighbours, as when a cap slides over the edge of the next
// box, just under its top. Then a contact point has a shorter way out of one of the cores.
static bool crmd_has_shorter_way_out(const crmd_revolved_pair *pair, const crmd_convex *a, const crmd_convex *b,
                                     const crmd_frame *b_in_a, const crmd_witness *witness, float tolerance) {
    if (witness->separation > -tolerance) return false;
    const crmd_vec in_b =
        crmd_frame_local(*b_in_a, crmd_add_scaled(witness->on_b, witness->normal, -witness->separation));
    const crmd_vec normals[2] = {crmd_convex_nearest(a, witness->on_b).normal,
                                 crmd_neg(crmd_rotate(b_in_a->rot, crmd_convex_nearest(b, in_b).normal))};
    for (int side = 0; side < 2; side++) {
        const crmd_vec lowest = crmd_dvec_round(crmd_revolved_pair_support(pair, normals[side]).at);
        if (crmd_dot(normals[side], lowest) > witness->separation + tolerance) return true;
    }
    return false;
}

// Finds an axis and its points, given only a guess at the normal.
static crmd_face_owner crmd_search_revolved_pair(const crmd_revolved_pair *pair, crmd_vec guess,
                                                 const crmd_tolerances *tolerances, crmd_revolved_axis *axis,
                                                 crmd_clip_points *points) {
    const crmd_witness found = crmd_signed_distance(crmd_revolved_pair_support, pair, guess, tolerances);
    crmd_revolved_axis_along(pair, found.normal, axis);
    axis->witness.on_b = found.on_b;
    crmd_face_owner owner = CRMD_NO_FACE;
    if (found.separation <= tolerances->speculative_distance) {
        if (!crmd_make_axis_exact(pair, tolerances, axis, points, &owner))
            crmd_points_of_axis(pair, axis, tolerances, points);
        return owner;
    }
    // Along a face's normal, a time of impact is found in one step.
    points->count = 0;
    for (int side = 0; side < 2; side++) {
        crmd_revolved_axis face;
        if (!crmd_face_axis(pair, axis, side, 0, &face)) continue;
        *axis = face;
        return side ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;
    }
    return owner;
}

crmd_face_owner crmd_collide_with_revolved(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                           const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                           crmd_manifold *out) {
    crmd_polyhedron_buffer buffer;
    crmd_polyhedron polyhedron;
    crmd_revolved_pair pair;
    pair.polyhedron = NULL;
    pair.revolved[0] = pair.revolved[1] = crmd_revolved_at(b, b_in_a);
    if (crmd_is_revolved(a->type)) {
        pair.revolved[0] = crmd_revolved_make(a, crmd_zero(), crmd_unit(1));
    } else {
        polyhedron = crmd_polyhedron_of(a, &buffer);
        pair.polyhedron = &polyhedron;
    }

    const crmd_vec guess = cache->bits ? crmd_normal_load(cache->bits) : crmd_direction(b_in_a->position, crmd_unit(1));
    crmd_revolved_axis axis;
    crmd_clip_points points;
    crmd_face_owner owner = CRMD_NO_FACE;
    bool confirmed = false;
    if (cache->bits) {
        crmd_revolved_axis_along(&pair, guess, &axis);
        confirmed = axis.witness.separation <= tolerances->speculative_distance &&
                    crmd_make_axis_exact(&pair, tolerances, &axis, &points, &owner) &&
                    axis.witness.separation > -CRMD_CACHED_AXIS_SLOPS * tolerances->slop &&
                    !crmd_has_shorter_way_out(&pair, a, b, b_in_a, &axis.witness, tolerances->tolerance);
    }
    if (!confirmed) owner = crmd_search_revolved_pair(&pair, guess, tolerances, &axis, &points);
    cache->bits = crmd_normal_save(axis.witness.normal);
    crmd_manifold_begin(out, axis.witness.normal, axis.witness.separation, tolerances);
    crmd_reduce_cap_points(&points, out->normal, tolerances);
    crmd_clip_points_finish(&points, tolerances, out);
    return owner;
}

// GJK while the cores may be apart, and then the expanding polytope algorithm (van den Bergen, "Proximity Queries and
// Penetration Depth Computation on 3D Game Objects", 2001). On a curved surface neither ends by itself, so each keeps
// the best normal that it has tried, whose separation is always true, and stops once no other can be much better.
#include "geometry/epa.h"

#include "base/assert.h"
#include "geometry/gjk.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <math.h>

// An iteration halves the error in the normal about one axis, so this many are enough for a float about both.
enum { CRMD_MAX_SUPPORT_POINTS = 48, CRMD_MAX_EPA_FACES = 2 * CRMD_MAX_SUPPORT_POINTS - 4 };

// The search ends within this fraction of the tolerance. The error in the normal goes as its square root.
#define CRMD_DISTANCE_PRECISION 0.0625f

typedef struct crmd_distance_search {
    crmd_difference_support *support;
    const void *pair;
    double precision;
    crmd_witness best;
    int count;
    crmd_difference_point points[CRMD_MAX_SUPPORT_POINTS];
} crmd_distance_search;

// Adds the support point for a normal, and returns its index.
static int crmd_try_normal(crmd_distance_search *search, crmd_dvec normal) {
    CRM_ASSERT(search->count < CRMD_MAX_SUPPORT_POINTS);
    const crmd_vec rounded = crmd_dvec_round(normal);
    const crmd_difference_point point = search->points[search->count] = search->support(search->pair, rounded);
    const crmd_witness witness = {rounded, (float)crmd_dvec_dot(normal, point.at), point.on_b};
    if (witness.separation > search->best.separation) search->best = witness;
    return search->count++;
}

static crmd_vec crmd_blend_on_b(const crmd_distance_search *search, const int *corners, const double *weights,
                                int count) {
    const crmd_vec first = search->points[corners[0]].on_b;
    crmd_vec offset = crmd_zero();
    for (int i = 1; i < count; i++)
        offset = crmd_add_scaled(offset, crmd_sub(search->points[corners[i]].on_b, first), (float)weights[i]);
    return crmd_add(first, offset);
}

// False if the cores overlap or all but touch. A simplex's corner_b is an index among the search's points.
static bool crmd_find_distance(crmd_distance_search *search, const crmd_tolerances *tolerances, crmd_simplex *simplex) {
    crmd_barycentric_point nearest = {{0, 0, 0}, DBL_MAX, {0, 0, 0, 0}};
    simplex->count = 0;
    bool overlap = false;
    for (int newest = 0;;) {
        simplex->corner_a[simplex->count] = simplex->corner_b[simplex->count] = newest;
        simplex->at[simplex->count++] = search->points[newest].at;
        if (!crmd_simplex_reduce(simplex, &nearest)) break;
        const double distance = crm_sqrt_double(nearest.squared);
        overlap = distance <= search->precision || simplex->count == 4;
        if (overlap || search->count == CRMD_MAX_SUPPORT_POINTS) break;
        newest = crmd_try_normal(search, crmd_dvec_scale(nearest.point, 1 / distance));
        const float separation = search->best.separation;
        if (crmd_is_far_apart(separation, (float)distance, tolerances) ||
            distance - (double)separation <= search->precision)
            break;
    }
    search->best.on_b = crmd_blend_on_b(search, simplex->corner_b, simplex->weights, simplex->count);
    // Near the surface, rounding can stop the search while the normal is still poor.
    return !overlap && search->best.separation > 0;
}

// Keeps only the simplex's points, and adds to them until they span a tetrahedron.
static void crmd_grow_tetrahedron(crmd_distance_search *search, const crmd_simplex *simplex) {
    crmd_difference_point *points = search->points, kept[4];
    for (int i = 0; i < simplex->count; i++) kept[i] = points[simplex->corner_b[i]];
    for (search->count = 0; search->count < simplex->count; search->count++)
        points[search->count] = kept[search->count];
    while (search->count < 4) {
        crmd_dvec across = crmd_dvec_make(0, 1, 0);
        if (search->count > 1) {
            const crmd_dvec first = crmd_dvec_direction(crmd_dvec_sub(points[1].at, points[0].at));
            crmd_vec tangents[2];
            crmd_tangents(crmd_dvec_round(first), tangents);
            const crmd_dvec normal = search->count == 3
                                         ? crmd_dvec_cross(first, crmd_dvec_sub(points[2].at, points[0].at))
                                         : crmd_dvec_make(0, 0, 0);
            across = crmd_dvec_dot(normal, normal) > 0 ? crmd_dvec_direction(normal) : crmd_dvec_of(tangents[0]);
        }
        const int low = crmd_try_normal(search, across), high = crmd_try_normal(search, crmd_dvec_scale(across, -1));
        if (crmd_dvec_dot(across, crmd_dvec_sub(points[high].at, points[0].at)) >
            crmd_dvec_dot(across, crmd_dvec_sub(points[0].at, points[low].at)))
            points[low] = points[high];
        search->count--;
    }
}

typedef struct crmd_epa_face {
    int corners[3];   // counter-clockwise from outside
    crmd_dvec normal; // outward
    double offset;    // of its plane; DBL_MAX if it has no area
} crmd_epa_face;

typedef struct crmd_epa_polytope {
    int count;
    crmd_epa_face faces[CRMD_MAX_EPA_FACES];
} crmd_epa_polytope;

static void crmd_epa_add_face(crmd_epa_polytope *polytope, const crmd_difference_point *points, int a, int b, int c) {
    CRM_ASSERT(polytope->count < CRMD_MAX_EPA_FACES);
    const crmd_dvec area =
        crmd_dvec_cross(crmd_dvec_sub(points[b].at, points[a].at), crmd_dvec_sub(points[c].at, points[a].at));
    const double length = crmd_dvec_length(area);
    const crmd_dvec normal = crmd_dvec_scale(area, length > 0 ? 1 / length : 0);
    const crmd_epa_face face = {{a, b, c}, normal, length > 0 ? crmd_dvec_dot(normal, points[a].at) : DBL_MAX};
    polytope->faces[polytope->count++] = face;
}

// Replaces the faces that a point is above with a fan from it to their horizon. False if rounding has made that horizon
// too long to fit.
static bool crmd_epa_expand(crmd_epa_polytope *polytope, const crmd_difference_point *points, int point) {
    int horizon[3 * CRMD_MAX_EPA_FACES][2], edges = 0;
    for (int i = polytope->count - 1; i >= 0; i--) {
        const crmd_epa_face *face = &polytope->faces[i];
        if (crmd_dvec_dot(face->normal, points[point].at) <= face->offset) continue;
        for (int k = 0; k < 3; k++) {
            const int from = face->corners[k], to = face->corners[(k + 1) % 3];
            int twin = 0;
            while (twin < edges && (horizon[twin][0] != to || horizon[twin][1] != from)) twin++;
            const bool shared = twin < edges;
            edges += shared ? -1 : 1;
            horizon[twin][0] = shared ? horizon[edges][0] : from;
            horizon[twin][1] = shared ? horizon[edges][1] : to;
        }
        polytope->faces[i] = polytope->faces[--polytope->count];
    }
    if (edges == 0 || polytope->count + edges > CRMD_MAX_EPA_FACES) return false;
    for (int i = 0; i < edges; i++) crmd_epa_add_face(polytope, points, horizon[i][0], horizon[i][1], point);
    return true;
}

// Sets the best witness's point from the face through which its normal leaves the polytope: that in which the least of
// the barycentric coordinates is greatest.
static void crmd_epa_find_point(crmd_distance_search *search, const crmd_epa_polytope *polytope) {
    const crmd_dvec outward = crmd_dvec_of(crmd_neg(search->best.normal));
    double best = -DBL_MAX;
    for (const crmd_epa_face *face = polytope->faces; face < polytope->faces + polytope->count; face++) {
        double weights[3], least = DBL_MAX, total = 0, kept = 0;
        for (int i = 0; i < 3; i++) {
            const double weight =
                crmd_dvec_dot(outward, crmd_dvec_cross(search->points[face->corners[(i + 1) % 3]].at,
                                                       search->points[face->corners[(i + 2) % 3]].at));
            least = weight < least ? weight : least;
            total += weight;
            kept += weights[i] = weight > 0 ? weight : 0;
        }
        if (!(total > 0 && least / total > best)) continue;
        best = least / total;
        for (int i = 0; i < 3; i++) weights[i] /= kept;
        search->best.on_b = crmd_blend_on_b(search, face->corners, weights, 3);
    }
}

static void crmd_find_depth(crmd_distance_search *search) {
    const crmd_difference_point *points = search->points;
    crmd_epa_polytope polytope;
    polytope.count = 0;
    const crmd_dvec base =
        crmd_dvec_cross(crmd_dvec_sub(points[1].at, points[0].at), crmd_dvec_sub(points[2].at, points[0].at));
    const int b = crmd_dvec_dot(base, crmd_dvec_sub(points[3].at, points[0].at)) > 0 ? 2 : 1, c = 3 - b;
    crmd_epa_add_face(&polytope, points, 0, b, c);
    crmd_epa_add_face(&polytope, points, b, 0, 3);
    crmd_epa_add_face(&polytope, points, c, b, 3);
    crmd_epa_add_face(&polytope, points, 0, c, 3);
    crmd_epa_face nearest;
    int newest;
    do {
        int index = 0;
        for (int i = 1; i < polytope.count; i++)
            if (polytope.faces[i].offset < polytope.faces[index].offset) index = i;
        nearest = polytope.faces[index];
        if (nearest.offset == DBL_MAX) return;
        newest = crmd_try_normal(search, crmd_dvec_scale(nearest.normal, -1));
    } while (-(double)search->best.separation - nearest.offset > search->precision &&
             search->count < CRMD_MAX_SUPPORT_POINTS && crmd_epa_expand(&polytope, points, newest));
    crmd_epa_find_point(search, &polytope);
}

crmd_witness crmd_signed_distance(crmd_difference_support *support, const void *pair, crmd_vec guess,
                                  const crmd_tolerances *tolerances) {
    crmd_distance_search search;
    search.support = support;
    search.pair = pair;
    search.precision = (double)(CRMD_DISTANCE_PRECISION * tolerances->tolerance);
    const crmd_witness none = {guess, -CRM_HUGE, crmd_zero()};
    search.best = none;
    search.count = 0;
    crmd_try_normal(&search, crmd_dvec_of(guess));
    crmd_simplex simplex;
    if (!crmd_find_distance(&search, tolerances, &simplex)) {
        const crmd_vec in_both = search.best.on_b;
        crmd_grow_tetrahedron(&search, &simplex);
        crmd_find_depth(&search);
        // With the origin on the polytope's surface, rounding would decide which face the normal leaves through.
        if (search.best.separation > -tolerances->tolerance) search.best.on_b = in_both;
    }
    return search.best;
}

// The closest point of a simplex to the origin is found by barycentric coordinates. That is done in doubles, since a
// floor may be a million times wider than the distance to what is above it.
#include "geometry/gjk.h"

#include "base/assert.h"

#include <float.h>
#include <math.h>

// Every iteration comes closer, so this only bounds the work; shapes of 128 corners take about ten.
enum { CRMD_MAX_GJK_ITERATIONS = 40 };

// The next three replace `best` with the closest point of an edge, triangle or tetrahedron, if that is closer.
CRM_INLINE void crmd_closest_on_edge(const crmd_dvec *at, int i, int j, crmd_barycentric_point *best) {
    const crmd_dvec span = crmd_dvec_sub(at[j], at[i]);
    const double along = -crmd_dvec_dot(at[i], span), length_squared = crmd_dvec_dot(span, span);
    double fraction = 0;
    if (!(along <= 0)) fraction = along >= length_squared ? 1 : along / length_squared;
    const crmd_dvec point = crmd_dvec_add(at[i], crmd_dvec_scale(span, fraction));
    const double squared = crmd_dvec_dot(point, point);
    if (squared >= best->squared) return;
    const crmd_barycentric_point closest = {point, squared, {0, 0, 0, 0}};
    *best = closest;
    best->weights[j] = fraction;
    best->weights[i] = 1 - fraction;
}

// u, v and w are the barycentric coordinates of the origin's projection, times |normal|^2. If one is not positive, the
// closest point may be on the opposite edge.
static void crmd_closest_on_triangle(const crmd_dvec *at, int i, int j, int k, crmd_barycentric_point *best) {
    const crmd_dvec first = crmd_dvec_sub(at[j], at[i]), second = crmd_dvec_sub(at[k], at[i]);
    const crmd_dvec normal = crmd_dvec_cross(first, second), normal_cross_first = crmd_dvec_cross(normal, at[i]);
    const double total = crmd_dvec_dot(normal, normal);
    const double v = -crmd_dvec_dot(normal_cross_first, second), w = crmd_dvec_dot(normal_cross_first, first),
                 u = total - v - w;
    if (u <= 0) crmd_closest_on_edge(at, j, k, best);
    if (v <= 0) crmd_closest_on_edge(at, i, k, best);
    if (w <= 0) crmd_closest_on_edge(at, i, j, best);
    if (u <= 0 || v <= 0 || w <= 0) return;
    const double inverse = 1 / total, height = crmd_dvec_dot(normal, at[i]), squared = height * height * inverse;
    if (squared >= best->squared) return;
    const crmd_barycentric_point closest = {crmd_dvec_scale(normal, height * inverse), squared, {0, 0, 0, 0}};
    *best = closest;
    best->weights[i] = u * inverse;
    best->weights[j] = v * inverse;
    best->weights[k] = w * inverse;
}

// The fourth corner is the newest, and lies on the origin's side of the other three.
static void crmd_closest_on_tetrahedron(const crmd_dvec *at, crmd_barycentric_point *best) {
    const crmd_dvec front = crmd_dvec_cross(at[0], at[1]), back = crmd_dvec_cross(at[2], at[3]);
    const double volumes[4] = {crmd_dvec_dot(at[1], back), -crmd_dvec_dot(at[0], back), crmd_dvec_dot(at[3], front),
                               -crmd_dvec_dot(at[2], front)};
    const double total = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        if (volumes[i] * total > 0) continue;
        inside = false;
        crmd_closest_on_triangle(at, (i + 1) % 3, (i + 2) % 3, 3, best);
    }
    if (!inside) return;
    if (volumes[3] * total < 0) {
        crmd_closest_on_triangle(at, 0, 1, 2, best);
        return;
    }
    const crmd_barycentric_point origin = {
        {0, 0, 0}, 0, {volumes[0] / total, volumes[1] / total, volumes[2] / total, volumes[3] / total}};
    *best = origin;
}

bool crmd_simplex_reduce(crmd_simplex *simplex, crmd_barycentric_point *nearest) {
    crmd_barycentric_point best = *nearest;
    if (simplex->count <= 2) crmd_closest_on_edge(simplex->at, 0, simplex->count - 1, &best);
    if (simplex->count == 3) crmd_closest_on_triangle(simplex->at, 0, 1, 2, &best);
    if (simplex->count == 4) crmd_closest_on_tetrahedron(simplex->at, &best);
    if (!(best.squared < nearest->squared)) {
        simplex->count--;
        return false;
    }
    *nearest = best;
    int kept = 0;
    for (int i = 0; i < simplex->count; i++) {
        if (best.weights[i] <= 0) continue;
        simplex->corner_a[kept] = simplex->corner_a[i];
        simplex->corner_b[kept] = simplex->corner_b[i];
        simplex->at[kept] = simplex->at[i];
        simplex->weights[kept++] = best.weights[i];
    }
    simplex->count = kept;
    return true;
}

uint64_t crmd_simplex_save(const crmd_simplex *simplex) {
    const int count = crm_min_int(simplex->count, 3);
    uint64_t bits = 0;
    for (int i = count - 1; i >= 0; i--)
        bits = bits << 16 | (uint64_t)(simplex->corner_a[i] << 8 | simplex->corner_b[i]);
    return (bits << 2 | (uint64_t)count) << CRMD_CACHE_KIND_BITS | CRMD_SEPARATING_AXIS_SIMPLEX;
}

crmd_vec crmd_simplex_point(const crmd_simplex *simplex, const crmd_hull_pair *pair) {
    crmd_dvec sum = crmd_dvec_make(0, 0, 0);
    for (int i = 0; i < simplex->count; i++) {
        const crmd_dvec corner = crmd_dvec_add(simplex->at[i], crmd_dvec_of(pair->a.corners[simplex->corner_a[i]]));
        sum = crmd_dvec_add(sum, crmd_dvec_scale(corner, simplex->weights[i]));
    }
    return crmd_dvec_round(sum);
}

float crmd_hull_pair_distance(const crmd_hull_pair *pair, const crmd_tolerances *tolerances, crmd_simplex *simplex,
                              crmd_separating_axis *axis) {
    CRM_ASSERT(simplex->count > 0);
    crmd_barycentric_point nearest = {{0, 0, 0}, DBL_MAX, {0, 0, 0, 0}};
    float distance = 0;
    for (int iteration = 0; crmd_simplex_reduce(simplex, &nearest); iteration++) {
        const double length = crm_sqrt_double(nearest.squared);
        distance = (float)length;
        if (distance <= tolerances->tolerance / 4) return 0;
        const crmd_vec normal = crmd_dvec_round(crmd_dvec_scale(nearest.point, 1 / length));
        *axis = crmd_separating_axis_along(pair, normal, CRMD_SEPARATING_AXIS_SIMPLEX);
        if (crmd_is_far_apart(axis->separation, distance, tolerances) || iteration == CRMD_MAX_GJK_ITERATIONS ||
            distance - axis->separation <= CRMD_ROUNDING_ERROR * distance ||
            !crmd_simplex_add(simplex, pair, axis->corner_a, axis->corner_b))
            break;
    }
    return distance;
}

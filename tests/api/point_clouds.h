// The brute force for queries: a shape as a cloud of corners and a radius, measured by a method that the engine does
// not use.
#pragma once

#include "stage.h"

// m by which a query may differ from it.
#define ERROR 1e-3

enum { CORNERS = 12 };

typedef struct point_cloud {
    int count;
    crmd_vec corners[CORNERS];
    double radius;
} point_cloud;

static inline point_cloud point_cloud_of(crmd_geometry geometry, crmd_pose pose) {
    point_cloud made = {.count = 1, .radius = geometry.radius};
    if (geometry.type == CRM_CAPSULE || geometry.type == CRM_SEGMENT)
        made = (point_cloud){2, {geometry.a, geometry.b}, geometry.radius};
    if (geometry.type == CRM_BOX) made.count = 1 << CRMD_DIMENSIONS;
    if (geometry.type == CRM_HULL) made.count = geometry.point_count;
    for (int i = 0; i < made.count; i++) {
        if (geometry.type == CRM_BOX)
            made.corners[i] = crmd_mul(geometry.size, xyz((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5));
        made.corners[i] = crmd_to_world(pose, geometry.type == CRM_HULL ? geometry.points[i] : made.corners[i]);
    }
    return made;
}

// The distance from the origin to the hull of a - b, swept by `shift`, by the Mitchell-Demyanov-Malozemov method:
// weight moves from the worst corner in use to the best. Cores that overlap give zero.
static inline double gap_between(const point_cloud *a, crmd_vec shift, const point_cloud *b) {
    double points[2 * CORNERS * CORNERS][3] = {{0}}, weights[2 * CORNERS * CORNERS] = {1}, x[3];
    const int count = 2 * a->count * b->count;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < CRMD_DIMENSIONS; k++)
            points[i][k] = (double)crmd_at(a->corners[i / 2 % a->count], k) + (i % 2) * (double)crmd_at(shift, k) -
                           crmd_at(b->corners[i / 2 / a->count], k);
    memcpy(x, points[0], sizeof x);
    double length = 0;
    for (int round = 0; round < 200000; round++) {
        int best = 0, worst = 0;
        double low = INFINITY, high = -INFINITY, squared = 0;
        for (int i = 0; i < count; i++) {
            const double height = points[i][0] * x[0] + points[i][1] * x[1] + points[i][2] * x[2];
            if (height < low) low = height, best = i;
            if (weights[i] > 0 && height > high) high = height, worst = i;
        }
        length = sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
        if (length < 1e-5 || length - low / length < 1e-5) break;
        for (int k = 0; k < 3; k++) squared += pow(points[best][k] - points[worst][k], 2);
        const double moved = fmin(weights[worst], (high - low) / squared);
        weights[worst] -= moved;
        weights[best] += moved;
        for (int k = 0; k < 3; k++) x[k] += moved * (points[best][k] - points[worst][k]);
    }
    return length - a->radius - b->radius;
}

// A hull's points last until the call after next.
static inline crmd_geometry any_geometry(rng *random, double size) {
    static crmd_vec storage[2][7];
    static int turn;
    crmd_vec *points = storage[turn ^= 1];
    for (int i = 0; i < 7; i++) points[i] = on_sphere(random, size);
    const crmd_vec sides = crmd_add(crmd_abs(points[0]), crmd_splat(0.2f * (float)size));
    const float rounding = below(random, 3) ? 0 : 0.2f * (float)size;
    switch (below(random, IS_3D ? 4 : 5)) {
    case 0: return ball(size);
    case 1: return crmd_capsule(points[0], points[1], 0.3f * (float)size);
    case 2: return (crmd_geometry){.type = CRM_BOX, .size = sides, .radius = rounding};
    case 3: return crmd_hull(points, 7, rounding);
    default: return (crmd_geometry){.type = CRM_SEGMENT, .a = points[0], .b = crmd_neg(points[0])};
    }
}

static inline crmd_collider any_collider(rng *random, double spread) {
    crmd_collider collider = {.geometry = any_geometry(random, uniform(random, 0.2, 1))};
    collider.position = in_cube(random, spread);
    collider.rotation = any_rotation(random);
    return collider;
}

static inline point_cloud point_cloud_at(const crmd_collider *collider) {
    return point_cloud_of(collider->geometry, (crmd_pose){collider->position, collider->rotation});
}

// `struck` is the cloud that was hit, or -1. Sharp cores in overlap read as zero, so a hit is proved by coming near and
// a miss by a gap of more than that.
static inline void check_cast(const point_cloud *mover, crmd_vec translation, const crmd_hit *hit, int struck,
                              const point_cloud *clouds, int count) {
    const bool found = struck >= 0;
    for (int i = 0; i < count; i++) {
        const bool is_hit = i == struck;
        if (is_hit) assert_at_most(gap_between(mover, crmd_scale(translation, hit->fraction), &clouds[i]), ERROR);
        if (is_hit && !hit->started_inside) {
            const point_cloud spot = {1, {hit->point}, 0}, off = {1, {crmd_add(hit->point, hit->normal)}, 0};
            assert_at_most(fabs(gap_between(&spot, xy(0, 0), &clouds[i])), 2 * ERROR);
            assert_near(gap_between(&off, xy(0, 0), &clouds[i]), 1, 5 * ERROR);
        }
        if (found && hit->distance < 0.01) continue;
        const float clear = found ? hit->fraction * (1 - 0.01f / hit->distance) : 1;
        const double sharp = mover->radius + clouds[i].radius == 0 ? 1e-5 : -ERROR;
        assert_at_least(gap_between(mover, crmd_scale(translation, clear), &clouds[i]), sharp);
    }
}

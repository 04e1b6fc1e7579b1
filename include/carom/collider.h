// Geometry tests that need no world: distance, contact points, rays and time of impact.
#pragma once

#include "carom/types.h"

// A hull that is built once, for use in many tests. It never changes, so threads can share it.
typedef struct crmd_prepared_hull crmd_prepared_hull;

// Builds one. Returns null, with the reason sent to `log`, for bad points or when memory runs out. Both hooks may be
// null.
CRM_API crmd_prepared_hull *crmd_prepared_hull_create(const crmd_vec *points, int count, const crm_allocator *allocator,
                                                      const crm_log *log);
// Frees it. Null is allowed.
CRM_API void crmd_prepared_hull_destroy(crmd_prepared_hull *hull);

// Any shape but terrain, at some place, outside any world.
typedef struct crmd_collider {
    crmd_geometry geometry;         // a hull given here is built, and so allocates, in every call
    crmd_vec position;              // m
    crmd_rotation rotation;         // about that position
    const crmd_prepared_hull *hull; // if set it replaces the geometry, whose radius still rounds it
} crmd_collider;

// What a query found. The handles are null in a test with no world.
typedef struct crmd_hit {
    crmd_shape shape;    // what was hit
    crmd_body body;      // which has that shape
    int part;            // of terrain: the tile, triangle or segment; otherwise zero
    crmd_vec point;      // m, on the surface; or the ray's origin if it started inside
    crmd_vec normal;     // unit vector out of what was hit; from inside, the shortest way out
    float distance;      // m travelled, never negative; in an overlap, the depth
    float fraction;      // 0 to 1, of the whole translation
    bool started_inside; // the query began in overlap. A cast then has distance zero
} crmd_hit;

// A point of each of two surfaces.
typedef struct crmd_point_pair {
    crmd_vec on_a, on_b; // m
    float separation;    // m along the normal; negative where the shapes overlap
} crmd_point_pair;

// How near two colliders are.
typedef struct crmd_proximity {
    crmd_vec normal;           // unit vector from a to b
    int point_count;           // how many of the points count
    crmd_point_pair points[4]; // where they are nearest, or touch
} crmd_proximity;

// How a collider moves, at a steady rate: it turns about its position.
typedef struct crmd_displacement {
    crmd_vec translation; // m
    crmd_spin turn;       // radians
} crmd_displacement;

// These refuse bad input with a message to `log`, which may be null. At most one of two colliders may be a plane.

// Gives one pair of points: the nearest, or in an overlap the deepest, across the shortest way out.
CRM_API crm_status crmd_collider_distance(const crmd_collider *a, const crmd_collider *b, crmd_proximity *out,
                                          const crm_log *log);
// Gives the contact points that are within `margin` m of touching: up to two in 2D and four in 3D.
CRM_API crm_status crmd_collider_manifold(const crmd_collider *a, const crmd_collider *b, float margin,
                                          crmd_proximity *out, const crm_log *log);
// Whether a ray hits the collider. `hit` may be null.
CRM_API bool crmd_collider_cast_ray(const crmd_collider *collider, crmd_vec origin, crmd_vec translation, crmd_hit *hit,
                                    const crm_log *log);
// Whether a runs into b, with the fraction of their displacements at which it does. A null one stands still.
CRM_API bool crmd_collider_time_of_impact(const crmd_collider *a, const crmd_displacement *of_a, const crmd_collider *b,
                                          const crmd_displacement *of_b, crmd_hit *hit, const crm_log *log);

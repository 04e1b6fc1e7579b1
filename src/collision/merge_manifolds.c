// The merged manifold is reduced to the extreme points, in both directions, along two axes in the contact plane. So the
// order of merging does not matter.
#include "collision/merge_manifolds.h"

#include "base/memory.h"
#include "collision/pairs.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/terrain.h"
#include "world/tuning.h"

// The cosine above which two parts lie in one plane. It allows for each to be CRMD_COPLANAR_SINE off.
#define CRMD_COPLANAR 0.999999f

// The tangent of the angle by which the axes are turned, so that an aligned rectangle has a different corner at each
// extreme.
#define CRMD_REDUCTION_AXIS_SLOPE 0.61f

bool crmd_merge_manifolds(const crmd_world *world, const crmd_pair *pair, crmd_world_manifold *manifold,
                          const crmd_pair *other, const crmd_world_manifold *more) {
    if (!(pair->traits & CRMD_ON_TERRAIN) || pair->shape[0] != other->shape[0] || pair->shape[1] != other->shape[1] ||
        crmd_dot(manifold->normal, more->normal) < CRMD_COPLANAR)
        return false;
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, other, 0);
    if (a != b && (a->radius != b->radius || !crm_same_bytes(&a->material, &b->material, sizeof a->material)))
        return false;

    const crmd_world_manifold sources[2] = {*manifold, *more};
    crmd_vec tangents[CRMD_DIMENSIONS - 1];
    crmd_tangents(manifold->normal, tangents);
    const crmd_vec u = tangents[0], v = CRMD_DIMENSIONS > 2 ? tangents[CRMD_DIMENSIONS - 2] : crmd_zero();
    const crmd_vec axes[2] = {crmd_add_scaled(u, v, CRMD_REDUCTION_AXIS_SLOPE),
                              crmd_add_scaled(v, u, -CRMD_REDUCTION_AXIS_SLOPE)};
    const float weld_distance = CRMD_TOUCHING_SLOPS * pair->slop;
    manifold->separation = crm_min(manifold->separation, more->separation);
    manifold->count = 0;
    for (int direction = 0; direction < CRMD_MAX_POINTS; direction++) {
        float farthest = -CRM_HUGE;
        for (const crmd_world_manifold *source = sources; source < sources + 2; source++) {
            for (int i = 0; i < source->count; i++) {
                const float along =
                    crmd_dot(source->points[i].arm[1], axes[direction / 2]) * (direction % 2 ? -1.0f : 1.0f);
                if (along <= farthest) continue;
                farthest = along;
                manifold->points[manifold->count] = source->points[i];
            }
        }
        bool distinct = true;
        for (int i = 0; i < manifold->count; i++)
            distinct &=
                crmd_distance(manifold->points[i].arm[1], manifold->points[manifold->count].arm[1]) > weld_distance;
        manifold->count += distinct;
    }
    return true;
}

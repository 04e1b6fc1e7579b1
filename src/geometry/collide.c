// A ball needs only the other shape's nearest point to its centre. Any other pair goes to the routine of the kind that
// comes later in `pair_order`, and is worked out in that shape's frame.
#include "geometry/collide.h"

#include "base/assert.h"
#include "geometry/nearest.h"

// Gives a manifold the one point that a ball has. The centre's own coordinates are kept, so that they stay exact.
CRM_INLINE void crmd_set_ball_point(crmd_manifold *out, crmd_vec on_a, crmd_vec on_b, float margin, float slop) {
    out->count = out->separation <= crm_max(margin, CRMD_MIN_POINT_SLOPS * slop);
    out->points[0].on_a = on_a;
    out->points[0].on_b = on_b;
    out->points[0].separation = out->separation;
}

// Neither shape is a ball.
static void crmd_collide_in_order(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a, float margin,
                                  float slop, crmd_axis_cache *cache, crmd_manifold *out) {
    const crmd_tolerances tolerances =
        crmd_tolerances_make(a->radius + b->radius, crmd_convex_size(a) + crmd_convex_size(b), margin, slop);
    const crmd_convex_descriptor *kind_a = crmd_convex_kind(a->type), *kind_b = crmd_convex_kind(b->type);
    CRM_ASSERT(kind_a->collide && kind_b->collide && !(kind_a->unbounded && kind_b->unbounded));
    if (kind_a->pair_order >= kind_b->pair_order) {
        out->normal_on_b = kind_a->collide(a, b, b_in_a, &tolerances, cache, out) == CRMD_FACE_OF_B;
        return;
    }
    const crmd_frame a_in_b = crmd_frame_inverse(*b_in_a);
    out->normal_on_b = kind_b->collide(b, a, &a_in_b, &tolerances, cache, out) == CRMD_FACE_OF_A;
    out->normal = crmd_neg(crmd_rotate(b_in_a->rot, out->normal));
    for (int i = 0; i < out->count; i++) {
        // Subtracting before rotating keeps a small shape's points precise far from a large one's centre.
        const crmd_vec on_a = crmd_rotate(b_in_a->rot, crmd_sub(out->points[i].on_b, a_in_b.position));
        out->points[i].on_a = on_a;
        out->points[i].on_b = crmd_add_scaled(on_a, out->normal, out->points[i].separation + tolerances.radius);
    }
}

void crmd_collide_at(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a, float margin, float slop,
                     crmd_axis_cache *cache, crmd_manifold *out) {
    if (b->type == CRM_BALL) {
        const crmd_vec center = b_in_a->position;
        const crmd_nearest nearest = crmd_convex_nearest(a, center);
        out->normal = nearest.normal;
        out->separation = nearest.distance - a->radius - b->radius;
        out->normal_on_b = false;
        const crmd_vec on_a =
            a->type == CRM_BALL ? crmd_zero() : crmd_add_scaled(center, nearest.normal, -nearest.distance);
        crmd_set_ball_point(out, on_a, center, margin, slop);
    } else if (a->type == CRM_BALL) {
        const crmd_nearest nearest = crmd_convex_nearest(b, crmd_frame_local(*b_in_a, crmd_zero()));
        out->normal = crmd_neg(crmd_rotate(b_in_a->rot, nearest.normal));
        out->separation = nearest.distance - a->radius - b->radius;
        out->normal_on_b = nearest.on_face;
        crmd_set_ball_point(out, crmd_zero(), crmd_scale(out->normal, nearest.distance), margin, slop);
    } else {
        crmd_collide_in_order(a, b, b_in_a, margin, slop, cache, out);
    }
}

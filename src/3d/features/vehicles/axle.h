// What a wheel's axle is in 3D: both an angular vector and a direction. The 2D file of this name has the same
// functions.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/shape_cast.h"
#include "math/frame.h"

// An angular vector as a direction, and the reverse.
CRM_INLINE crmd_vec crmd_spin_as_vec(crmd_spin spin) { return spin; }
CRM_INLINE crmd_spin crmd_vec_as_spin(crmd_vec v) { return v; }

// As crmd_facet_side, given the facet's normal.
CRM_INLINE crmd_vec crmd_facet_outward(const crmd_vec *corners, crmd_vec normal, int corner) {
    return crmd_cross(crmd_sub(corners[(corner + 2) % 3], corners[(corner + 1) % 3]), normal);
}

// The radius by which a tyre is rounded. A round tread touches at one point, which moves smoothly as the wheel leans.
CRM_INLINE float crmd_tire_rounding(float radius, float width) { return crm_min(0.5f * width, 0.9f * radius); }

// As a fraction of its radius: the half height of a cylinder that stands for a disc.
#define CRMD_DISC_THICKNESS 0.002f

// A wheel as a convex shape: a disc, rounded.
CRM_INLINE crmd_placed_convex crmd_wheel_convex(crmd_vec hub, crmd_spin axle, float radius, float rounding) {
    const float core = radius - rounding;
    const crmd_vec axis = axle.y < 0 ? crmd_neg(axle) : axle;
    const crmd_rot from_y = crmd_rot_normalize(crmd_rot_make(crmd_cross(crmd_unit(1), axis), 1 + axis.y));
    const crmd_placed_convex wheel = {{CRM_CYLINDER, rounding, crmd_make(core, CRMD_DISC_THICKNESS * core, core), NULL},
                                      crmd_frame_make(hub, from_y)};
    return wheel;
}

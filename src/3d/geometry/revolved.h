// Cylinders and cones: solids of revolution about their own y axis, from a base at -half.y to a top at half.y. The
// base has the radius half.x, and the top has the same or none. A flat end is a cap, and its edge is a rim. A generator
// is a straight line of the side, from the base to the top.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/clip.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// The core of one, placed in some frame. Its spin about its axis makes no difference, and is not kept.
typedef struct crmd_revolved {
    crmd_vec center, axis;
    float half_height, base_radius, top_radius;
} crmd_revolved;

CRM_INLINE crmd_revolved crmd_revolved_make(const crmd_convex *c, crmd_vec center, crmd_vec axis) {
    CRM_ASSERT(crmd_is_revolved(c->type));
    const crmd_revolved core = {center, axis, c->half.y, crmd_rim_radius(c, 0), crmd_rim_radius(c, 1)};
    return core;
}

CRM_INLINE crmd_revolved crmd_revolved_at(const crmd_convex *c, const crmd_frame *frame) {
    return crmd_revolved_make(c, frame->position, crmd_rotate(frame->rot, crmd_unit(1)));
}

// The unit vector across the axis that is nearest to a direction. Two cross products keep it square to the axis even
// when the direction is all but along that.
CRM_INLINE crmd_vec crmd_spoke_toward(crmd_vec axis, crmd_vec direction) {
    const crmd_vec across = crmd_cross(crmd_cross(axis, direction), axis);
    const float squared = crmd_length_squared(across);
    if (squared > CRM_TINY) return crmd_scale(across, 1 / crm_sqrt(squared));
    crmd_vec tangents[2];
    crmd_tangents(axis, tangents);
    return tangents[0];
}

// The ends of the generator at a spoke, from the centre. Returns which of them is farther in a direction.
CRM_INLINE int crmd_revolved_generator(const crmd_revolved *core, crmd_vec spoke, crmd_vec direction,
                                       crmd_vec ends[2]) {
    ends[0] = crmd_add_scaled(crmd_scale(spoke, core->base_radius), core->axis, -core->half_height);
    ends[1] = crmd_add_scaled(crmd_scale(spoke, core->top_radius), core->axis, core->half_height);
    return crmd_dot(crmd_sub(ends[1], ends[0]), direction) > 0;
}

// From the centre to the point that is farthest in a direction.
CRM_INLINE crmd_vec crmd_revolved_support(const crmd_revolved *core, crmd_vec direction) {
    crmd_vec ends[2];
    const int end = crmd_revolved_generator(core, crmd_spoke_toward(core->axis, direction), direction, ends);
    return ends[end];
}

// The component along the axis of the side's unit normal.
CRM_INLINE float crmd_revolved_side_sine(const crmd_revolved *core) {
    const float taper = core->base_radius - core->top_radius, height = 2 * core->half_height;
    return taper > 0 ? taper / crm_sqrt(taper * taper + height * height) : 0;
}

// What the core turns most squarely in a unit direction: a generator, or a cap's diameter or inscribed polygon. One
// corner of those is the farthest towards `lowest`.
CRM_INTERNAL void crmd_revolved_outline(const crmd_revolved *core, crmd_vec direction, crmd_vec lowest,
                                        const crmd_tolerances *tolerances, crmd_outline *outline);

// If that outline is a cap's, and a much smaller one is near its rim, gathers its corners along that part of the rim. A
// regular polygon would leave a crate at the edge of a round platform with nothing under it.
CRM_INTERNAL void crmd_refine_cap_outline(const crmd_revolved *core, crmd_vec direction, const crmd_outline *other,
                                          float tolerance, crmd_outline *outline);

// As a fraction of the tolerance: the least difference in height across a cap that shows which way it leans.
#define CRMD_LEAN_FRACTION (1 / 64.0f)

// Reduces the points of a cap to four. They hold it out to its rim only in their own directions, so one must be where
// it leans, even by far less than the tolerance: a load that is off centre makes it lean that little.
CRM_INLINE void crmd_reduce_cap_points(crmd_clip_points *points, crmd_vec normal, const crmd_tolerances *tolerances) {
    if (points->count <= CRMD_MAX_POINTS) return;
    crmd_tolerances fine = *tolerances;
    fine.tolerance *= CRMD_LEAN_FRACTION;
    crmd_clip_points_reduce(points, normal, &fine);
}

// The corners of that outline towards a face with the normal -direction, with no distances yet.
CRM_INTERNAL void crmd_revolved_incident_points(const crmd_convex *c, const crmd_frame *frame, crmd_vec direction,
                                                const crmd_tolerances *tolerances, crmd_clip_points *points);

// The fraction of the core that is less than `level` along `up`. `center` is set to that part's centroid, from the
// centroid of the whole.
CRM_INTERNAL float crmd_revolved_fraction_below(const crmd_convex *c, crmd_vec up, float level, crmd_vec *center);

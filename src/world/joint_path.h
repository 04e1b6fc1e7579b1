// The curve of a path joint: a cubic spline through its knots, and the frame that moves along it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_records.h"

enum { CRMD_MAX_PATH_POINTS = 1 << 16 };

// An open one goes on straight past its ends.
typedef struct crmd_spline {
    crmd_path_knot *knots;
    int count; // a closed one ends with its first knot again
    bool closed;
} crmd_spline;

// A place on a spline.
typedef struct crmd_spline_point {
    crmd_vec position;
    crmd_vec tangent, up; // unit vectors: the x of the frame there, and in 3D its y
    crmd_spin turning;    // the angle through which that frame turns for each unit of distance
    float distance;       // from the first knot
} crmd_spline_point;

CRM_INLINE float crmd_path_length(crmd_spline spline) { return spline.knots[spline.count - 1].distance; }

// Derives the rest of the knots from their values.
CRM_INTERNAL void crmd_fit_spline(crmd_spline spline);

// Gives the knots of a fitted spline the up directions that start nearest to `up` and twist the least, and fits it
// again.
CRM_INTERNAL void crmd_carry_up_along_spline(crmd_spline spline, crmd_vec up);

CRM_INTERNAL crmd_spline_point crmd_spline_at(crmd_spline spline, float parameter);

// About the most curvature that it has within a distance of a parameter.
CRM_INTERNAL float crmd_spline_curvature_near(crmd_spline spline, float parameter, float distance);

// The place nearest to a point, over the whole spline.
CRM_INTERNAL crmd_joint_progress crmd_find_on_spline(crmd_spline spline, crmd_vec point);

// Moves `progress` along the spline for as long as that brings it nearer to a point. The distance includes the laps.
CRM_INTERNAL crmd_spline_point crmd_follow_spline(crmd_spline spline, crmd_vec point, crmd_joint_progress *progress);

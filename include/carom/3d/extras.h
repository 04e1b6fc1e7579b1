// The functions whose arguments are particular to 3D.
#pragma once

#include "carom/types.h"

// A box around the shape's origin, from its full extents.
CRM_API crmd_geometry crmd_box(float width, float height, float depth);
// A cylinder around the shape's origin, with its axis along y. The geometry's own `radius` rounds it, and starts at
// zero.
CRM_API crmd_geometry crmd_cylinder(float radius, float height);
// A cone with its base at y = -height / 2 and its apex at y = height / 2. Its centre of mass is at y = -height / 4.
CRM_API crmd_geometry crmd_cone(float radius, float height);
// A right-handed turn of `angle` radians about an axis of any length. A zero axis gives no rotation.
CRM_API crmd_rotation crmd_axis_angle(crmd_vec axis, float angle);

// Arithmetic on vectors, for a game that has no maths library. It gives the same bits on every machine.
#pragma once

#include "carom/types.h"

// The sum a + b.
CRM_API crmd_vec crmd_vec_add(crmd_vec a, crmd_vec b);
// The difference a - b.
CRM_API crmd_vec crmd_vec_sub(crmd_vec a, crmd_vec b);
// A vector times a number.
CRM_API crmd_vec crmd_vec_scale(crmd_vec v, float factor);
// The point that is `fraction` of the way from a to b.
CRM_API crmd_vec crmd_vec_lerp(crmd_vec a, crmd_vec b, float fraction);
// The dot product.
CRM_API float crmd_vec_dot(crmd_vec a, crmd_vec b);
// The cross product, which in 2D is the number a.x b.y - a.y b.x.
CRM_API crmd_spin crmd_vec_cross(crmd_vec a, crmd_vec b);
// Its length.
CRM_API float crmd_vec_length(crmd_vec v);
// The distance between two points.
CRM_API float crmd_vec_distance(crmd_vec a, crmd_vec b);
// The unit vector along it, or zero if it has no length.
CRM_API crmd_vec crmd_vec_normalize(crmd_vec v);
// A direction given in the axes of something that has a rotation, in the world's axes.
CRM_API crmd_vec crmd_vec_rotate(crmd_rotation rotation, crmd_vec v);
// A direction of the world, in those axes.
CRM_API crmd_vec crmd_vec_unrotate(crmd_rotation rotation, crmd_vec v);

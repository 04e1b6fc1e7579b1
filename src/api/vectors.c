// The public arithmetic on vectors. It is compiled with the engine, so that the game's flags cannot change its bits.
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

crmd_vec crmd_vec_add(crmd_vec a, crmd_vec b) { return crmd_add(a, b); }

crmd_vec crmd_vec_sub(crmd_vec a, crmd_vec b) { return crmd_sub(a, b); }

crmd_vec crmd_vec_scale(crmd_vec v, float factor) { return crmd_scale(v, factor); }

crmd_vec crmd_vec_lerp(crmd_vec a, crmd_vec b, float fraction) { return crmd_lerp(a, b, fraction); }

float crmd_vec_dot(crmd_vec a, crmd_vec b) { return crmd_dot(a, b); }

crmd_spin crmd_vec_cross(crmd_vec a, crmd_vec b) { return crmd_cross(a, b); }

float crmd_vec_length(crmd_vec v) { return crmd_length(v); }

float crmd_vec_distance(crmd_vec a, crmd_vec b) { return crmd_distance(a, b); }

crmd_vec crmd_vec_normalize(crmd_vec v) { return crmd_direction(v, crmd_zero()); }

crmd_vec crmd_vec_rotate(crmd_rotation rotation, crmd_vec v) { return crmd_rotate(crmd_rot_import(rotation), v); }

crmd_vec crmd_vec_unrotate(crmd_rotation rotation, crmd_vec v) { return crmd_unrotate(crmd_rot_import(rotation), v); }

// Vectors and affine maps in 3D, in double precision.
#pragma once

#include <carom3d.h>
#include <math.h>

typedef struct vec3 {
    double x, y, z;
} vec3;

// Where the axes point, and where the origin goes.
typedef struct affine {
    vec3 axes[3], origin;
} affine;

static const affine affine_identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};

static inline vec3 vec3_add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 vec3_sub(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 vec3_scale(vec3 v, double k) { return (vec3){k * v.x, k * v.y, k * v.z}; }
static inline double vec3_dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vec3_length(vec3 v) { return sqrt(vec3_dot(v, v)); }
static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline vec3 vec3_min(vec3 a, vec3 b) { return (vec3){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)}; }
static inline vec3 vec3_max(vec3 a, vec3 b) { return (vec3){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}; }
static inline vec3 vec3_from(crm3_vec v) { return (vec3){v.x, v.y, v.z}; }
// Adding zero turns a negative zero into a plain one.
static inline crm3_vec vec3_to(vec3 v) { return (crm3_vec){(float)v.x + 0.0f, (float)v.y + 0.0f, (float)v.z + 0.0f}; }

vec3 affine_direction(affine map, vec3 v);
vec3 affine_point(affine map, vec3 point);
// Applies `inner` first.
affine affine_compose(affine outer, affine inner);
double affine_determinant(affine map);
// Of a map whose determinant is not zero.
affine affine_inverse(affine map);
affine affine_stretch(vec3 scale);
affine affine_from_rotation(crm3_rotation rotation);

// The rotation and translation of a map, which may scale, shear, mirror or flatten. A mirror is taken to be along x.
affine affine_rigid_part(affine map);
// Of a map that is rigid.
crm3_rotation affine_rotation(affine rigid);
// Finds the scale that, before its rigid part, makes up a map. False if the map also shears.
bool affine_scale(affine map, vec3 *scale);

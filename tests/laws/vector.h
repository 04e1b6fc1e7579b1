// Vectors of three doubles, in which the generator and the checks work in either dimension. 2D drops the last part of a
// vector, and keeps only that part of a spin.
#pragma once

#include "carom/carom.h"

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846

enum { IS_3D = CRMD_DIMENSIONS == 3 };

typedef struct vec3 {
    double x, y, z;
} vec3;

static inline vec3 xyz(double x, double y, double z) { return (vec3){x, y, z}; }
static inline vec3 xy(double x, double y) { return xyz(x, y, 0); }
static inline vec3 add(vec3 a, vec3 b) { return xyz(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline vec3 sub(vec3 a, vec3 b) { return xyz(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline vec3 scale(vec3 a, double k) { return xyz(a.x * k, a.y * k, a.z * k); }
static inline vec3 add_scaled(vec3 a, vec3 b, double k) { return add(a, scale(b, k)); }
static inline double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(vec3 a) { return sqrt(dot(a, a)); }
static inline double distance(vec3 a, vec3 b) { return length(sub(a, b)); }
static inline vec3 unit(vec3 a) { return length(a) > 0 ? scale(a, 1 / length(a)) : xy(1, 0); }
static inline vec3 cross(vec3 a, vec3 b) {
    return xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline vec3 axis_vector(int axis) { return xyz(axis == 0, axis == 1, axis == 2); }
static inline double component(vec3 a, int axis) { return dot(a, axis_vector(axis)); }

static inline crmd_vec to_vec(vec3 a) {
    const float parts[3] = {(float)a.x, (float)a.y, (float)a.z};
    crmd_vec v;
    memcpy(&v, parts, sizeof v);
    return v;
}

static inline vec3 from_vec(crmd_vec v) {
    float parts[3] = {0};
    memcpy(parts, &v, sizeof v);
    return xyz(parts[0], parts[1], parts[2]);
}

static inline crmd_spin to_spin(vec3 a) {
    const float parts[3] = {(float)a.x, (float)a.y, (float)a.z};
    crmd_spin spin;
    memcpy(&spin, parts + (IS_3D ? 0 : 2), sizeof spin);
    return spin;
}

static inline vec3 from_spin(crmd_spin spin) {
    float parts[3] = {0};
    memcpy(parts + (IS_3D ? 0 : 2), &spin, sizeof spin);
    return xyz(parts[0], parts[1], parts[2]);
}

// The rotation about `turn` by its length.
static inline crmd_rotation to_rotation(vec3 turn) {
    const vec3 part = scale(unit(turn), sin(length(turn) / 2));
    const float parts[4] = {(float)(IS_3D ? part.x : turn.z), (float)part.y, (float)part.z,
                            (float)cos(length(turn) / 2)};
    crmd_rotation rotation;
    memcpy(&rotation, parts, sizeof rotation);
    return rotation;
}

static inline crmd_cell to_cell(int x, int y, int z) {
    const int parts[3] = {x, y, z};
    crmd_cell cell;
    memcpy(&cell, parts, sizeof cell);
    return cell;
}

static inline vec3 to_world(crmd_pose pose, vec3 point) { return from_vec(crmd_to_world(pose, to_vec(point))); }
static inline vec3 to_local(crmd_pose pose, vec3 point) { return from_vec(crmd_to_local(pose, to_vec(point))); }

static inline crmd_geometry box(vec3 size) { return (crmd_geometry){.type = CRM_BOX, .size = to_vec(size)}; }

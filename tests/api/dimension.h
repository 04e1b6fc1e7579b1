// All that differs between a test in 2D and the same test in 3D. Tests give three coordinates; 2D drops the last.
#pragma once

#include "check.h"

#define PI 3.14159265358979323846

enum { IS_3D = CRMD_DIMENSIONS == 3 };

// Each dimension has terrain of its own. A build rewrites the prefix in the condition too; the linter, which does not,
// has the dimension's sources on its path.
#define CRM3_HAS_MESHES
#if defined(CRMD_HAS_MESHES) || __has_include("geometry/quickhull.h")
#define HAS_MESHES
#endif

// A ball's moment of inertia over m r^2: it is a disc in 2D.
#define BALL_INERTIA (IS_3D ? 0.4 : 0.5)

static inline crmd_vec xyz(double x, double y, double z) {
    const float parts[3] = {(float)x, (float)y, (float)z};
    crmd_vec v;
    memcpy(&v, parts, sizeof v);
    return v;
}
static inline crmd_vec xy(double x, double y) { return xyz(x, y, 0); }

// A spin in 2D keeps only the part about z.
static inline crmd_spin spin_xyz(double x, double y, double z) {
    const float parts[3] = {(float)x, (float)y, (float)z};
    crmd_spin spin;
    memcpy(&spin, parts + 3 - CRMD_SPIN_AXES, sizeof spin);
    return spin;
}
static inline crmd_spin spin_z(double rate) { return spin_xyz(0, 0, rate); }
static inline double about_z(crmd_spin spin) { return crmd_spin_dot(spin, spin_z(1)); }

static inline crmd_rotation turned(crmd_spin angle) { return crmd_rot_export(crmd_rot_exp(angle)); }
static inline crmd_rotation turned_z(double angle) { return turned(spin_z(angle)); }
static inline double angle_between(crmd_rotation a, crmd_rotation b) {
    return crmd_spin_length(crmd_rot_angle_to(crmd_rot_import(a), crmd_rot_import(b)));
}

static inline double moment_about_z(crmd_inertia inertia) { return about_z(crmd_inertia_apply(inertia, spin_z(1))); }

static inline crmd_geometry ball(double radius) { return crmd_ball((float)radius); }
static inline crmd_geometry box(double width, double height, double depth) {
    return (crmd_geometry){.type = CRM_BOX, .size = xyz(width, height, depth)};
}
static inline crmd_geometry cube(double side) { return box(side, side, side); }

// Lying along x.
static inline crmd_geometry capsule(double half_length, double radius) {
    return crmd_capsule(xy(-half_length, 0), xy(half_length, 0), (float)radius);
}

// A polygon, extruded in 3D to `depth`. The hull's points go in `storage`, which needs room for twice the corners.
static inline crmd_geometry prism(const crmd_vec *corners, int count, double depth, crmd_vec *storage) {
    const int total = IS_3D ? 2 * count : count;
    for (int i = 0; i < total; i++)
        storage[i] = xyz(corners[i % count].x, corners[i % count].y, i < count ? depth / 2 : -depth / 2);
    return crmd_hull(storage, total, 0);
}

// With flat top and bottom, `half_height` from its centre. Its points last until the next call.
static inline crmd_geometry hexagon(double half_height, double depth) {
    static crmd_vec storage[12];
    const double radius = half_height / sin(PI / 3);
    crmd_vec corners[6];
    for (int i = 0; i < 6; i++) corners[i] = xy(radius * cos(i * PI / 3), radius * sin(i * PI / 3));
    return prism(corners, 6, depth, storage);
}

// A level velocity or offset: along x in 2D, and between the x and z axes in 3D.
static inline crmd_vec level(double length) { return IS_3D ? xyz(0.8 * length, 0, -0.6 * length) : xy(length, 0); }

// Handles, poses and geometry.
//
// Handles are values: copy them, and compare their ids. Using one after its object is destroyed, or with another world,
// is an error and never reaches another object.
#pragma once

#include "space.h"

// A simulation, with all that is in it.
typedef struct crmd_world crmd_world;

// The handle of a rigid body or a character.
typedef struct crmd_body {
    uint64_t id; // for comparing and storing; zero is none
} crmd_body;

// The handle of a shape.
typedef struct crmd_shape {
    uint64_t id; // for comparing and storing; zero is none
} crmd_shape;

// The handle of a joint.
typedef struct crmd_joint {
    uint64_t id; // for comparing and storing; zero is none
} crmd_joint;

// The handle of a rig: a rope, a cloth or any set of points and sticks.
typedef struct crmd_rig {
    uint64_t id; // for comparing and storing; zero is none
} crmd_rig;

// Where a frame is, and how it is turned.
typedef struct crmd_pose {
    crmd_vec position;      // m
    crmd_rotation rotation; // about that position
} crmd_pose;

// An axis-aligned box.
typedef struct crmd_bounds {
    crmd_vec min, max; // m: its least and greatest corners
} crmd_bounds;

// The form of a shape, in the shape's own frame. Make one with the functions below.
typedef struct crmd_geometry {
    crm_geometry_type type; // says which of the other fields count
    float radius;           // m: of a ball or capsule; the rounding added around any other solid
    crmd_vec size;          // m: the full extents of a box, cylinder or cone
    crmd_vec a, b;          // m: the ends of a capsule's axis or of a segment
    crmd_vec normal;        // direction out of a plane's solid side
    const crmd_vec *points; // m: of a hull or a simple polygon; read when the shape is made, and not kept
    int point_count;        // how many there are, or how many pieces a compound has
    const void *terrain;    // the definition of terrain, a compound's pieces, or shared geometry
} crmd_geometry;

// A disc in 2D and a sphere in 3D, around the shape's origin.
CRM_API crmd_geometry crmd_ball(float radius);
// All that is within `radius` of the line from a to b.
CRM_API crmd_geometry crmd_capsule(crmd_vec a, crmd_vec b, float radius);
// The convex hull of points given in any order, grown by `radius`, which may be zero. One that would have more than 64
// corners, or 128 in 3D, is approximated from inside.
CRM_API crmd_geometry crmd_hull(const crmd_vec *points, int count, float radius);
// Everything behind a plane through the shape's origin. Not for dynamic bodies.
CRM_API crmd_geometry crmd_plane(crmd_vec normal);

// A point given in a pose's frame, in the world.
CRM_API crmd_vec crmd_to_world(crmd_pose pose, crmd_vec local_point);
// A point of the world, in a pose's frame.
CRM_API crmd_vec crmd_to_local(crmd_pose pose, crmd_vec world_point);

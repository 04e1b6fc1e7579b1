// Shapes give a body its form, surface and mass.
#pragma once

#include "carom/types.h"

// What a shape is made from. Only the geometry is needed.
typedef struct crmd_shape_def {
    crmd_geometry geometry;       // its form
    crmd_vec position;            // m, in the body's frame
    crmd_rotation rotation;       // in the body's frame
    const crm_material *material; // null means crm_default_material
    crm_filter filter;            // which other shapes it meets
    bool sensor;                  // reports what enters and leaves it; has no mass and stops nothing
    crmd_vec one_way;  // direction in its own axes; unless zero, it stops only what lands on it from that side
    void *user_data;   // the game's own
    crmd_vec scale;    // ratio along each of its own axes. Zero means 1, and a negative one mirrors
    float max_impulse; // N s: the most that it takes from one body, which past that goes through. Zero means no limit
    crmd_vec surface_velocity; // m/s in its own axes, at which its surface moves as a conveyor's does
    uint32_t hooks;            // CRM_HOOK_ bits: which of the world's contact hooks it asks for
} crmd_shape_def;

// Adds a shape to a body, whose mass follows. Returns a null handle on failure. A compound or a simple polygon adds a
// shape for each piece: this returns the first, and the rest follow it in the body's list.
CRM_API crmd_shape crmd_shape_create(crmd_world *world, crmd_body body, const crmd_shape_def *def);
// Takes a shape off its body, whose mass follows.
CRM_API crm_status crmd_shape_destroy(crmd_world *world, crmd_shape shape);
// Whether the handle names a shape of this world. Never an error.
CRM_API bool crmd_shape_exists(const crmd_world *world, crmd_shape shape);

// The body that it is on.
CRM_API crmd_body crmd_shape_body(const crmd_world *world, crmd_shape shape);
// Its form, centred on its own frame. A hull's points are its corners, and belong to the shape. Of terrain it gives
// only the type.
CRM_API crmd_geometry crmd_shape_geometry(const crmd_world *world, crmd_shape shape);
// The frame of its geometry, in the world.
CRM_API crmd_pose crmd_shape_pose(const crmd_world *world, crmd_shape shape);
// The frame of its geometry, in its body's frame.
CRM_API crmd_pose crmd_shape_local_pose(const crmd_world *world, crmd_shape shape);
// Its axis-aligned box, in the world.
CRM_API crmd_bounds crmd_shape_bounds(const crmd_world *world, crmd_shape shape);
// Whether it only reports what enters it.
CRM_API bool crmd_shape_is_sensor(const crmd_world *world, crmd_shape shape);
// The side from which it is solid, as a unit vector in its own axes. Zero unless it is one-way.
CRM_API crmd_vec crmd_shape_one_way(const crmd_world *world, crmd_shape shape);

// Changing it in place. It keeps its handle, its settings and its contacts, and its body's mass follows. What it comes
// to overlap is pushed away, and gains no speed from that. Its body's velocity stays the same.

// Gives it the geometry as its definition would have: at that position and rotation, and with its scale. A convex shape
// can become any other, a plane another plane, and terrain other terrain.
CRM_API crm_status crmd_shape_set_geometry(crmd_world *world, crmd_shape shape, crmd_geometry geometry);
// The ratio by which its geometry is stretched along each of its own axes.
CRM_API crmd_vec crmd_shape_scale(const crmd_world *world, crmd_shape shape);
// Replaces its scale, about the position in its definition. Zero means 1.
CRM_API crm_status crmd_shape_set_scale(crmd_world *world, crmd_shape shape, crmd_vec scale);
// Moves it on its body, so that crmd_shape_local_pose gives `pose`. Nothing is hit on the way.
CRM_API crm_status crmd_shape_set_local_pose(crmd_world *world, crmd_shape shape, crmd_pose pose);

// Its surface.

// Its copy of its material, with the defaults filled in. For terrain that has materials of its own, see the next.
CRM_API crm_material crmd_shape_material(const crmd_world *world, crmd_shape shape);
// The material where a hit, contact or event met it: that of the triangle, segment or tile `part`, or else the shape's.
CRM_API crm_material crmd_shape_part_material(const crmd_world *world, crmd_shape shape, int part);
// Replaces its material, and wakes what touches it. Null means the default.
CRM_API crm_status crmd_shape_set_material(crmd_world *world, crmd_shape shape, const crm_material *material);
// Which shapes it meets.
CRM_API crm_filter crmd_shape_filter(const crmd_world *world, crmd_shape shape);
// Replaces its filter, and wakes what touches it.
CRM_API crm_status crmd_shape_set_filter(crmd_world *world, crmd_shape shape, crm_filter filter);

// The game's pointer.
CRM_API void *crmd_shape_user_data(const crmd_world *world, crmd_shape shape);
// Replaces the game's pointer.
CRM_API crm_status crmd_shape_set_user_data(crmd_world *world, crmd_shape shape, void *user_data);

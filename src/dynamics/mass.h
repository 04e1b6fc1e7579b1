// Computes a body's mass properties and extents from its shapes, its type and the mass that the game gave it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "world/records.h"
#include "world/world.h"

// Whether a body's angle about its own axis matters to nothing: not to its surface, its inertia or a joint.
CRM_INLINE bool crmd_spin_is_immaterial(const crmd_world *world, int body) {
    return (world->bodies.sweep[body].flags & (CRMD_IS_AXISYMMETRIC | CRMD_HAS_CUSTOM_MASS)) == CRMD_IS_AXISYMMETRIC &&
           !world->bodies.record[body].joint_count;
}

// For such a body: the least rotation vector that leaves it as the change from one rotation to another does.
CRM_INLINE crmd_spin crmd_body_swing(const crmd_world *world, int body, crmd_rot from, crmd_rot to) {
    return crmd_swing_between(from, to, world->shapes.record[world->bodies.record[body].first_shape].local.rot);
}

// Recomputes a body's max_extent, min_extent, convex_radius and flags of symmetry from its shapes.
CRM_INTERNAL void crmd_measure_extent(crmd_world *world, int body);

// The mass properties of a body's shapes, scaled to the mass that the game gave if it gave one. 1 kg if there is
// neither.
CRM_INTERNAL crmd_mass crmd_mass_in_use(const crmd_body_record *record);

// Derives a body's mass in use, its centre of mass, and its inverse mass and inertia. Its centre of mass keeps its
// velocity.
CRM_INTERNAL void crmd_apply_mass(crmd_world *world, int body);

// The mass properties that a body's shapes give.
CRM_INTERNAL crmd_mass crmd_mass_from_shapes(const crmd_world *world, int body);

// Recomputes a body's mass and extents from its shapes. A static body may hold all the shapes of a level, so they are
// summed only for a dynamic one.
CRM_INTERNAL void crmd_update_mass(crmd_world *world, int body);

// Adds a new shape to its body's mass and extents, at an amortised cost that does not grow with the number of shapes.
CRM_INTERNAL void crmd_add_shape_mass(crmd_world *world, const crmd_shape_record *shape);

// Takes a shape that is about to be removed out of its dynamic body's shape_mass. Once it is gone the caller calls
// crmd_apply_mass, which keeps the extents as bounds; or crmd_update_mass, if this returned false and changed nothing.
CRM_INTERNAL bool crmd_subtract_shape_mass(crmd_world *world, const crmd_shape_record *shape);

CRM_INTERNAL crmd_vec crmd_momentum_of(const crmd_world *world, int body);

// About the body's centre of mass.
CRM_INTERNAL crmd_spin crmd_angular_momentum_of(const crmd_world *world, int body);

CRM_INTERNAL float crmd_kinetic_energy_of(const crmd_world *world, int body);

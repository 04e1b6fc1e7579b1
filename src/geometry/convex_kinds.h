// The table of convex shapes: one row of properties and operations for each kind.
//
// To add a kind, give it a crm_geometry_type, write its operations in a file of geometry/kinds/, and add its row here.
// Its `collide` must handle every kind that comes no later in `pair_order`, and the manifold routines of later kinds
// must learn of it. Those, and the few others that work on a core's own structure, assert the kinds that they know.
#pragma once

#include "base/assert.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/grid_checks.h"
#include "geometry/manifold.h"
#include "geometry/revolved_kind.h"
#include "math/frame.h"

// One more than the last crm_geometry_type.
enum { CRMD_GEOMETRY_TYPES = CRM_CONE + 1 };

// Checks the members of a geometry that the kind reads, other than the radius.
typedef bool crmd_check_op(crm_call call, const crmd_geometry *geometry, crmd_length_range range);
// Makes the core from a checked geometry. `out` has the type and the radius, and is otherwise zero.
typedef bool crmd_build_op(crm_call call, crm_memory *memory, const crmd_geometry *geometry, crmd_built_convex *out);
// The reverse: fills in the members of a geometry that describe the core.
typedef void crmd_export_op(const crmd_convex *c, crmd_geometry *geometry);
// Why the build could not have made this core, or null if it could. For cores that come from a file.
typedef const char *crmd_fault_op(const crmd_convex *c);
// The corners of the core, in `buffer` or in a hull's own array. They run counter-clockwise in 2D. A cylinder or
// cone gives the centres of its two ends.
typedef const crmd_vec *crmd_corners_op(const crmd_convex *c, crmd_vec buffer[8], int *count);
// The point of the core that is farthest in a direction.
typedef crmd_vec crmd_support_op(const crmd_convex *c, crmd_vec direction);
// The AABB of the whole shape, radius included.
typedef crmd_bounds crmd_aabb_op(const crmd_convex *c, crmd_frame frame);
typedef float crmd_extent_op(const crmd_convex *c);
// The signed distance from the core to a point, and its direction.
typedef crmd_nearest crmd_nearest_op(const crmd_convex *c, crmd_vec point);
// Where a ray in the shape's frame enters it, which may be past the ray's end.
typedef crmd_ray_entry crmd_ray_op(const crmd_convex *c, const crmd_ray *ray);
typedef crmd_mass_properties crmd_mass_op(const crmd_convex *c);
// The manifold of A, which is of this kind, and B, which is no ball and comes no later in `pair_order`.
typedef crmd_face_owner crmd_collide_op(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                        const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out);

// What a kind does with a geometry's radius.
typedef enum crmd_radius_rule { CRMD_RADIUS_IGNORED, CRMD_RADIUS_OPTIONAL, CRMD_RADIUS_REQUIRED } crmd_radius_rule;

typedef struct crmd_convex_descriptor {
    crm_geometry_type type;
    bool available;    // it is a kind of convex shape in this dimension
    bool unbounded;    // and so can be neither on a dynamic body nor the collider of a query
    bool flat;         // it has no inside
    bool has_polytope; // which building it allocates
    crmd_radius_rule radius;
    int pair_order;      // a manifold is found in the frame of the later kind, which has more to transform
    int normal_priority; // a pair's cached normal should turn with a kind that has 1 and not with one that has -1

    crmd_check_op *check;
    crmd_build_op *build;
    crmd_export_op *to_geometry;
    crmd_fault_op *fault;

    crmd_corners_op *corners;
    crmd_support_op *support;
    crmd_aabb_op *aabb;
    crmd_extent_op *max_extent; // from the origin to the farthest point of the core
    crmd_extent_op *min_extent; // the radius of the largest ball about the origin that fits in the shape

    crmd_nearest_op *nearest;
    crmd_ray_op *cast_ray;
    crmd_mass_op *mass_properties;
    crmd_collide_op *collide; // null for a ball, whose manifolds need only `nearest` of the other shape
} crmd_convex_descriptor;

// Each is defined in its kind's file, but for those that differ by dimension: see mass_properties.c and
// collide_cores.c. A segment shares most of a capsule's.
CRM_INTERNAL crmd_check_op crmd_check_ball, crmd_check_capsule, crmd_check_box, crmd_check_hull, crmd_check_plane,
    crmd_check_segment;
CRM_INTERNAL crmd_build_op crmd_build_ball, crmd_build_capsule, crmd_build_box, crmd_build_hull, crmd_build_plane;
CRM_INTERNAL crmd_export_op crmd_export_ball, crmd_export_capsule, crmd_export_box, crmd_export_hull, crmd_export_plane;
CRM_INTERNAL crmd_fault_op crmd_no_fault, crmd_fault_of_capsule, crmd_fault_of_plane;
CRM_INTERNAL crmd_corners_op crmd_corners_of_ball, crmd_corners_of_capsule, crmd_corners_of_box, crmd_corners_of_hull,
    crmd_corners_of_plane;
CRM_INTERNAL crmd_support_op crmd_support_at_origin, crmd_support_of_capsule, crmd_support_of_box, crmd_support_of_hull;
CRM_INTERNAL crmd_aabb_op crmd_aabb_of_ball, crmd_aabb_of_capsule, crmd_aabb_of_box, crmd_aabb_of_hull,
    crmd_aabb_of_plane;
CRM_INTERNAL crmd_extent_op crmd_zero_extent, crmd_length_of_half, crmd_max_extent_of_hull;
CRM_INTERNAL crmd_extent_op crmd_radius_of_convex, crmd_min_extent_of_box, crmd_min_extent_of_hull,
    crmd_min_extent_of_plane;
CRM_INTERNAL crmd_nearest_op crmd_nearest_on_ball, crmd_nearest_on_capsule, crmd_nearest_on_box, crmd_nearest_on_hull,
    crmd_nearest_on_plane;
CRM_INTERNAL crmd_ray_op crmd_cast_ray_at_ball, crmd_cast_ray_at_capsule, crmd_cast_ray_at_box, crmd_cast_ray_at_hull,
    crmd_cast_ray_at_plane, crmd_cast_ray_at_segment;
CRM_INTERNAL crmd_mass_op crmd_no_mass, crmd_mass_of_ball, crmd_mass_of_capsule, crmd_mass_of_box, crmd_mass_of_hull;
CRM_INTERNAL crmd_collide_op crmd_collide_with_capsule, crmd_collide_with_box, crmd_collide_with_hull,
    crmd_collide_with_plane;
CRMD_DECLARE_REVOLVED_OPS

// clang-format off
// The row of a type that is not convex, so that the properties can be asked of any shape. Terrain has faces.
#define CRMD_NOT_CONVEX(type) \
    {type, false, false, false, false, CRMD_RADIUS_IGNORED, 0, 1, \
     NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL}

CRM_MAYBE_UNUSED static const crmd_convex_descriptor crmd_convex_kinds[CRMD_GEOMETRY_TYPES] = {
    CRMD_NOT_CONVEX(CRM_NO_GEOMETRY),
    // type       available             unbounded  flat   polytope  radius                order  priority
    {CRM_BALL,    true,                 false,     false, false,    CRMD_RADIUS_REQUIRED, 1,     0,
     crmd_check_ball, crmd_build_ball, crmd_export_ball, crmd_no_fault,
     crmd_corners_of_ball, crmd_support_at_origin, crmd_aabb_of_ball, crmd_zero_extent, crmd_radius_of_convex,
     crmd_nearest_on_ball, crmd_cast_ray_at_ball, crmd_mass_of_ball, NULL},
    {CRM_CAPSULE, true,                 false,     false, false,    CRMD_RADIUS_REQUIRED, 3,     -1,
     crmd_check_capsule, crmd_build_capsule, crmd_export_capsule, crmd_fault_of_capsule,
     crmd_corners_of_capsule, crmd_support_of_capsule, crmd_aabb_of_capsule, crmd_length_of_half, crmd_radius_of_convex,
     crmd_nearest_on_capsule, crmd_cast_ray_at_capsule, crmd_mass_of_capsule, crmd_collide_with_capsule},
    {CRM_BOX,     true,                 false,     false, false,    CRMD_RADIUS_OPTIONAL, 4,     1,
     crmd_check_box, crmd_build_box, crmd_export_box, crmd_no_fault,
     crmd_corners_of_box, crmd_support_of_box, crmd_aabb_of_box, crmd_length_of_half, crmd_min_extent_of_box,
     crmd_nearest_on_box, crmd_cast_ray_at_box, crmd_mass_of_box, crmd_collide_with_box},
    {CRM_HULL,    true,                 false,     false, true,     CRMD_RADIUS_OPTIONAL, 5,     1,
     crmd_check_hull, crmd_build_hull, crmd_export_hull, crmd_no_fault,
     crmd_corners_of_hull, crmd_support_of_hull, crmd_aabb_of_hull, crmd_max_extent_of_hull, crmd_min_extent_of_hull,
     crmd_nearest_on_hull, crmd_cast_ray_at_hull, crmd_mass_of_hull, crmd_collide_with_hull},
    {CRM_PLANE,   true,                 true,      false, false,    CRMD_RADIUS_IGNORED,  6,     1,
     crmd_check_plane, crmd_build_plane, crmd_export_plane, crmd_fault_of_plane,
     crmd_corners_of_plane, crmd_support_at_origin, crmd_aabb_of_plane, crmd_zero_extent, crmd_min_extent_of_plane,
     crmd_nearest_on_plane, crmd_cast_ray_at_plane, crmd_no_mass, crmd_collide_with_plane},
    {CRM_SEGMENT, CRMD_DIMENSIONS == 2, false,     true,  false,    CRMD_RADIUS_IGNORED,  3,     1,
     crmd_check_segment, crmd_build_capsule, crmd_export_capsule, crmd_no_fault,
     crmd_corners_of_capsule, crmd_support_of_capsule, crmd_aabb_of_capsule, crmd_length_of_half, crmd_radius_of_convex,
     crmd_nearest_on_capsule, crmd_cast_ray_at_segment, crmd_no_mass, crmd_collide_with_capsule},
    CRMD_NOT_CONVEX(CRM_TILE_MAP),
    CRMD_NOT_CONVEX(CRM_CHAIN),
    CRMD_NOT_CONVEX(CRM_MASK),
    CRMD_NOT_CONVEX(CRM_MESH),
    CRMD_NOT_CONVEX(CRM_HEIGHT_FIELD),
    CRMD_REVOLVED_KIND(CRM_CYLINDER),
    CRMD_REVOLVED_KIND(CRM_CONE)};
// clang-format on

// The row of a valid type, convex or not.
CRM_INLINE const crmd_convex_descriptor *crmd_convex_kind(crm_geometry_type type) {
    CRM_ASSERT((unsigned)type < CRMD_GEOMETRY_TYPES && crmd_convex_kinds[type].type == type);
    return &crmd_convex_kinds[type];
}

CRM_INLINE bool crmd_is_unbounded(crm_geometry_type type) { return crmd_convex_kind(type)->unbounded; }

// False for planes and terrain. Two such shapes never collide.
CRM_INLINE bool crmd_may_be_dynamic(crm_geometry_type type) {
    return crmd_convex_kind(type)->available && !crmd_is_unbounded(type);
}

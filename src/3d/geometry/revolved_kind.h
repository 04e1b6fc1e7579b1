// The row of a cylinder or cone in the table of geometry/convex_kinds.h, which expands these where its types are known.
#pragma once

// clang-format off
#define CRMD_DECLARE_REVOLVED_OPS \
    CRM_INTERNAL crmd_check_op crmd_check_revolved; \
    CRM_INTERNAL crmd_corners_op crmd_corners_of_revolved; \
    CRM_INTERNAL crmd_support_op crmd_support_of_revolved; \
    CRM_INTERNAL crmd_aabb_op crmd_aabb_of_revolved; \
    CRM_INTERNAL crmd_extent_op crmd_max_extent_of_revolved, crmd_min_extent_of_revolved; \
    CRM_INTERNAL crmd_nearest_op crmd_nearest_on_revolved; \
    CRM_INTERNAL crmd_ray_op crmd_cast_ray_at_revolved; \
    CRM_INTERNAL crmd_mass_op crmd_mass_of_revolved; \
    CRM_INTERNAL crmd_collide_op crmd_collide_with_revolved;

#define CRMD_REVOLVED_KIND(type) \
    {type, true, false, false, false, CRMD_RADIUS_OPTIONAL, 2, 1, \
     crmd_check_revolved, crmd_build_box, crmd_export_box, crmd_no_fault, \
     crmd_corners_of_revolved, crmd_support_of_revolved, crmd_aabb_of_revolved, crmd_max_extent_of_revolved, \
     crmd_min_extent_of_revolved, \
     crmd_nearest_on_revolved, crmd_cast_ray_at_revolved, crmd_mass_of_revolved, crmd_collide_with_revolved}
// clang-format on

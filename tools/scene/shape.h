// What the readers of shapes and of terrain share.
#pragma once

#include "parts.h"

// The memory that a shape's definition points into, which is freed once the shape is made.
typedef struct crmd_scraps {
    void *latest;
} crmd_scraps;

// A zeroed array. Null, with `node` refused, when memory runs out.
void *crmd_scene_scrap(crmd_scraps *scraps, scene_node node, size_t count, size_t size);
void crmd_scene_free_scraps(crmd_scraps *scraps);

crm_material crmd_scene_material(scene_object *shape, const crm_material *fallback);
crmd_vec *crmd_scene_points(crmd_scraps *scraps, scene_node list, const char *owner, int least, int *count);
crm_geometry_type crmd_scene_type(scene_node type);
// No type at all counts, since that has been refused already or means a whole tile.
static inline bool crmd_scene_is_convex(crm_geometry_type type) {
    return type < CRM_TILE_MAP || type == CRM_CYLINDER || type == CRM_CONE;
}
// Of any other type it reads nothing.
crmd_geometry crmd_scene_convex(crmd_scraps *scraps, scene_object *shape, crm_geometry_type type);

// From pieces.c. Reads the rest of a geometry whose type is not convex. The material is the shape's.
void crmd_scene_complete_geometry(crmd_scraps *scraps, scene_object *shape, const crm_material *material,
                                  crmd_geometry *geometry);
// From a number or a vector. Zero if absent.
crmd_vec crmd_scene_scale(scene_node node);

// From tiles.c. The material is the shape's.
const crmd_tile_map_def *crmd_scene_tile_map(crmd_scraps *scraps, scene_object *shape, const crm_material *material);
const crm_material *crmd_scene_materials(crmd_scraps *scraps, scene_object *shape, const crm_material *material,
                                         int *count);
// The index of each part's material, or null if the shape gives none.
const uint8_t *crmd_scene_part_materials(crmd_scraps *scraps, scene_object *shape, int parts, int materials);

// From 2d/ground.c or 3d/ground.c.
extern const char *const crmd_scene_shape_types[];
extern const crm_geometry_type crmd_scene_geometry_types[];
// The definition of terrain other than a tile map.
const void *crmd_scene_ground(crmd_scraps *scraps, scene_object *shape, crm_geometry_type type,
                              const crm_material *material);

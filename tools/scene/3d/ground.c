// Reads the terrain that is particular to a 3D scene: meshes and height fields.
#include "../shape.h"

const char *const crmd_scene_shape_types[] = {"ball",     "box",  "capsule",      "cylinder", "cone",   "hull", "plane",
                                              "tile_map", "mesh", "height_field", "compound", "shared", NULL};
const crm_geometry_type crmd_scene_geometry_types[] = {CRM_BALL, CRM_BOX,          CRM_CAPSULE,  CRM_CYLINDER,
                                                       CRM_CONE, CRM_HULL,         CRM_PLANE,    CRM_TILE_MAP,
                                                       CRM_MESH, CRM_HEIGHT_FIELD, CRM_COMPOUND, CRM_SHARED_GEOMETRY};

static const crmd_mesh_def *read_mesh(crmd_scraps *scraps, scene_object *shape, const crm_material *material) {
    crmd_mesh_def *def = crmd_scene_scrap(scraps, shape->node, 1, sizeof *def);
    if (!def) return NULL;
    def->vertices = crmd_scene_points(scraps, scene_need(shape, "vertices"), "mesh", 3, &def->vertex_count);
    const scene_node triangles = scene_need(shape, "triangles");
    def->triangle_count = scene_count(triangles);
    if (!def->triangle_count) scene_refuse(triangles, "is empty");
    int *indices = crmd_scene_scrap(scraps, triangles, (size_t)def->triangle_count, 3 * sizeof *indices);
    for (int i = 0; indices && i < def->triangle_count; i++) {
        const scene_node triangle = scene_item(&triangles, i);
        if (scene_count(triangle) != 3) scene_refuse(triangle, "must be an array of 3 indices");
        for (int k = 0; k < 3; k++)
            indices[3 * i + k] = (int)scene_integer(scene_item(&triangle, k), 0, 0, def->vertex_count - 1);
    }
    def->indices = indices;
    def->one_sided = scene_bool(scene_get(shape, "one_sided"), false);
    def->materials = crmd_scene_materials(scraps, shape, material, &def->material_count);
    def->part_materials = crmd_scene_part_materials(scraps, shape, def->triangle_count, def->material_count);
    return def;
}

static bool is_grid(scene_node grid, int columns, int rows) {
    if (scene_count(grid) != rows) return scene_refuse(grid, "must have %d rows, not %d", rows, scene_count(grid));
    for (int z = 0; z < rows; z++) {
        const scene_node row = scene_item(&grid, z);
        if (scene_count(row) != columns)
            return scene_refuse(row, "must have %d items, not %d", columns, scene_count(row));
    }
    return true;
}

static const uint8_t *read_cell_materials(crmd_scraps *scraps, scene_node grid, const crmd_height_field_def *def) {
    const int columns = def->columns - 1, rows = def->rows - 1;
    if (!grid.json || !is_grid(grid, columns, rows)) return NULL;
    uint8_t *cells = crmd_scene_scrap(scraps, grid, (size_t)rows, (size_t)columns);
    for (int z = 0; cells && z < rows; z++) {
        const scene_node row = scene_item(&grid, z);
        for (int x = 0; x < columns; x++) {
            const scene_node cell = scene_item(&row, x);
            cells[x + z * columns] =
                (uint8_t)(value_type_of(cell.json) == VALUE_NULL
                              ? CRM_HOLE
                              : scene_integer(cell, 0, 0, def->material_count ? def->material_count - 1 : 0));
        }
    }
    return cells;
}

static const crmd_height_field_def *read_height_field(crmd_scraps *scraps, scene_object *shape,
                                                      const crm_material *material) {
    crmd_height_field_def *def = crmd_scene_scrap(scraps, shape->node, 1, sizeof *def);
    if (!def) return NULL;
    const scene_node grid = scene_need(shape, "heights"), spacing = scene_get(shape, "spacing"),
                     cells = scene_get(shape, "cell_materials");
    float pitch[2] = {1, 1};
    scene_floats(spacing, pitch, 2);
    def->spacing_x = scene_float(scene_item(&spacing, 0), pitch[0], SCENE_POSITIVE);
    def->spacing_z = scene_float(scene_item(&spacing, 1), pitch[1], SCENE_POSITIVE);
    def->materials = crmd_scene_materials(scraps, shape, material, &def->material_count);
    def->rows = scene_count(grid);
    def->columns = scene_count(scene_item(&grid, 0));
    if ((def->rows < 2 || def->columns < 2) && !scene_refuse(grid, "needs at least 2 rows of 2 heights")) return NULL;
    if (!is_grid(grid, def->columns, def->rows)) return NULL;
    float *heights = crmd_scene_scrap(scraps, grid, (size_t)def->rows, (size_t)def->columns * sizeof *heights);
    for (int z = 0; heights && z < def->rows; z++)
        scene_floats(scene_item(&grid, z), heights + (ptrdiff_t)z * def->columns, def->columns);
    def->heights = heights;
    def->cell_materials = read_cell_materials(scraps, cells, def);
    return def;
}

const void *crmd_scene_ground(crmd_scraps *scraps, scene_object *shape, crm_geometry_type type,
                              const crm_material *material) {
    if (type == CRM_MESH) return read_mesh(scraps, shape, material);
    return read_height_field(scraps, shape, material);
}

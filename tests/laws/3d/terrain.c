// The terrain that is particular to 3D: meshes and height fields.
#include "../features/catalog.h"

enum { MOST_SIDE = 5 }; // samples along a patch

void write_own_terrain(writer w, const crmd_geometry *geometry) {
    if (geometry->type == CRM_MESH) {
        const crmd_mesh_def *v = geometry->terrain;
        text_add(w.out, "crmd_mesh(&(crmd_mesh_def){");
        ARRAY_FIELD(vertices, crmd_vec, v->vertex_count), FIELD(vertex_count);
        ARRAY_FIELD(indices, int, 3 * v->triangle_count), FIELD(triangle_count), FIELD(one_sided);
    } else {
        const crmd_height_field_def *v = geometry->terrain;
        text_add(w.out, "crmd_height_field(&(crmd_height_field_def){");
        ARRAY_FIELD(heights, float, v->columns * v->rows), FIELD(columns), FIELD(rows);
        FIELD(spacing_x), FIELD(spacing_z);
    }
    text_add(w.out, "})");
}

// Appends two triangles for corners that run counter-clockwise.
static int *add_quad(int *indices, int a, int b, int c, int d) {
    const int corners[] = {a, b, c, a, c, d};
    memcpy(indices, corners, sizeof corners);
    return indices + 6;
}

static double random_height(scene *s, double width, bool rough) {
    return rough ? -width * uniform(&s->rng, 0, 0.15) : 0;
}

void add_surface_patch(scene *s, crmd_body body, double width, bool rough) {
    const int side = 2 + below(&s->rng, MOST_SIDE - 1), cells = side - 1;
    crmd_vec vertices[MOST_SIDE * MOST_SIDE];
    int indices[6 * MOST_SIDE * MOST_SIDE], *next = indices;
    for (int i = 0; i < side * side; i++) {
        const int x = i % side, z = i / side;
        const double height = random_height(s, width, rough);
        vertices[i] = to_vec(xyz(width * x / cells - width / 2, height, width * z / cells - width / 2));
        if (x < cells && z < cells) next = add_quad(next, i, i + side, i + side + 1, i + 1);
    }
    const crmd_mesh_def mesh = {vertices, side * side, indices, 2 * cells * cells, .one_sided = chance(&s->rng, 0.3)};
    const crmd_shape_def def = {.geometry = crmd_mesh(&mesh), .scale = random_terrain_scale(s, 0.3)};
    create_use(s, body, def);
}

void add_raster_patch(scene *s, crmd_body body, double width, bool rough) {
    const int side = 2 + below(&s->rng, MOST_SIDE - 1);
    float heights[MOST_SIDE * MOST_SIDE];
    for (int i = 0; i < side * side; i++) heights[i] = (float)random_height(s, width, rough);
    const float spacing = (float)(width / (side - 1));
    const crmd_height_field_def field = {heights, side, side, .spacing_x = spacing, .spacing_z = spacing};
    crmd_shape_def def = {.geometry = crmd_height_field(&field), .scale = random_terrain_scale(s, 0.3)};
    def.position = to_vec(xyz(-width / 2 * def.scale.x, 0, -width / 2 * def.scale.z));
    create_use(s, body, def);
}

void add_surface_room(scene *s, crmd_body body, vec3 half_size) {
    // Bits 0, 1 and 2 of a corner's index are its sides along x, y and z. The faces look inwards.
    static const int faces[6][4] = {{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}};
    crmd_vec corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = to_vec(xyz(i & 1 ? half_size.x : -half_size.x, i & 2 ? half_size.y : -half_size.y,
                                i & 4 ? half_size.z : -half_size.z));
    int indices[36], *next = indices;
    for (int i = 0; i < 6; i++) next = add_quad(next, faces[i][0], faces[i][1], faces[i][2], faces[i][3]);
    const crmd_mesh_def mesh = {corners, 8, indices, 12, .one_sided = chance(&s->rng, 0.3)};
    const crmd_shape_def def = {.geometry = crmd_mesh(&mesh), .scale = random_terrain_scale(s, 1)};
    create_use(s, body, def);
}

void paint_mask(scene *s, crmd_shape mask, vec3 point, double radius) {
    (void)s, (void)mask, (void)point, (void)radius;
}

DEFINE_PASS(patch, crmd_field_patch, crmd_field_patch, value,
            text_add(w.out, "(crmd_field_patch){%d, %d, %d, %d}", value.x, value.z, value.columns, value.rows))
#undef OWN_CASES
#define OWN_CASES                                                                                                      \
    crmd_field_patch:                                                                                                  \
    pass_patch,

// Raises or lowers up to four samples of a height field, or makes or fills a hole.
void edit_surface(scene *s) {
    const crmd_shape field = choose_shape_of_type(s, CRM_HEIGHT_FIELD);
    if (!field.id) return;
    const crmd_field_patch all = crmd_shape_samples(s->world, field);
    crmd_field_patch patch = {below(&s->rng, all.columns - 1), 0, 1, 1};
    patch.z = below(&s->rng, all.rows - 1);
    if (chance(&s->rng, 0.3)) {
        const uint8_t material = crmd_shape_cell_material(s->world, field, patch.x, patch.z) ? 0 : CRM_HOLE;
        CALL(s, crmd_shape_set_cell_materials, field, patch, ((byte_list){&material, 1}));
        return;
    }
    patch.columns = patch.rows = 1 + below(&s->rng, 2);
    const double rise = random_sign(&s->rng) * s->size * log_uniform(&s->rng, 0.001, 0.3);
    float heights[4];
    for (int i = 0; i < patch.columns * patch.rows; i++)
        heights[i] = crmd_shape_height(s->world, field, patch.x + i % 2, patch.z + i / 2) + (float)rise;
    CALL(s, crmd_shape_set_heights, field, patch, ((float_list){heights, patch.columns * patch.rows}));
}

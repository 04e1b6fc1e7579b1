// The terrain that is particular to 2D: chains and masks.
#include "../features/catalog.h"

void write_own_terrain(writer w, const crmd_geometry *geometry) {
    if (geometry->type == CRM_CHAIN) {
        const crmd_chain_def *v = geometry->terrain;
        text_add(w.out, "crmd_chain(&(crmd_chain_def){");
        ARRAY_FIELD(points, crmd_vec, v->point_count), FIELD(point_count), FIELD(loop), FIELD(one_sided);
    } else {
        const crmd_mask_def *v = geometry->terrain;
        text_add(w.out, "crmd_mask(&(crmd_mask_def){");
        FIELD(width), FIELD(height), FIELD(pixel_size), FIELD(packed);
        ARRAY_FIELD(pixels, uint8_t, v->width / 8 * v->height);
    }
    text_add(w.out, "})");
}

void add_surface_patch(scene *s, crmd_body body, double width, bool rough) {
    enum { MOST_SEGMENTS = 12 };
    const int segments = 1 + below(&s->rng, MOST_SEGMENTS);
    crmd_vec points[MOST_SEGMENTS + 1];
    for (int i = 0; i <= segments; i++) // from right to left, so that a one-sided chain faces up
        points[i] = to_vec(scale(xy(0.5 - (double)i / segments, rough ? -uniform(&s->rng, 0, 0.15) : 0), width));
    const crmd_chain_def chain = {.points = points, .point_count = segments + 1, .one_sided = chance(&s->rng, 0.3)};
    const crmd_shape_def def = {.geometry = segments == 1 ? crmd_segment(points[0], points[1]) : crmd_chain(&chain),
                                .scale = random_terrain_scale(s, 0.3)};
    create_use(s, body, def);
}

void add_raster_patch(scene *s, crmd_body body, double width, bool rough) {
    enum { NX = 40, NY = NX / 4 }; // wider than one chunk of the outline
    uint8_t pixels[NX / 8 * NY] = {0};
    for (int x = 0, height = NY; x < NX; x++) {
        if (rough) height = (int)fmax(2, fmin(NY, height + below(&s->rng, 3) - 1));
        for (int y = 0; y < height; y++) pixels[(y * NX + x) / 8] |= (uint8_t)(0x80 >> x % 8);
    }
    const crmd_mask_def mask = {NX, NY, (float)(width / NX), pixels, .packed = true};
    const crmd_shape_def def = {.geometry = crmd_mask(&mask), .position = to_vec(xy(-width / 2, -width / 4))};
    CALL(s, crmd_shape_create, body, &def);
}

void add_surface_room(scene *s, crmd_body body, vec3 half_size) {
    const float x = (float)half_size.x, y = (float)half_size.y;
    const crmd_vec clockwise[] = {{-x, -y}, {-x, y}, {x, y}, {x, -y}, {0, -y}};
    const crmd_chain_def chain = {
        .points = clockwise, .point_count = 5, .loop = true, .one_sided = chance(&s->rng, 0.3)};
    const crmd_shape_def def = {.geometry = crmd_chain(&chain), .scale = random_terrain_scale(s, 1)};
    create_use(s, body, def);
}

void paint_mask(scene *s, crmd_shape mask, vec3 point, double radius) {
    crmd_vec points[MAX_HULL_POINTS];
    const crmd_geometry brush = random_convex(s, radius, points);
    const crmd_pose pose = {to_vec(point), random_rotation(&s->rng)};
    CALL(s, crmd_shape_paint, mask, brush, pose, chance(&s->rng, 0.4));
}

// Raises or lowers one or two points of a chain. The room keeps its walls, which the checks know.
void edit_surface(scene *s) {
    const crmd_shape chain = choose_shape_of_type(s, CRM_CHAIN);
    if (!chain.id || (s->has_room && crmd_shape_body(s->world, chain).id == s->bodies[0].handle.id)) return;
    const int count = 1 + below(&s->rng, 2);
    const int first = below(&s->rng, crmd_shape_chain_point_count(s->world, chain) - 1);
    const double rise = random_sign(&s->rng) * s->size * log_uniform(&s->rng, 0.001, 0.3);
    crmd_vec points[2];
    for (int i = 0; i < count; i++)
        points[i] = to_vec(add(from_vec(crmd_shape_chain_point(s->world, chain, first + i)), xy(0, rise)));
    CALL(s, crmd_shape_set_chain_points, chain, first, ((vec_list){points, count}), count);
}

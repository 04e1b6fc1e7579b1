// Reads definitions from the fuzzer's input. The arrays that one points to last until the next of its kind is read.
#pragma once

#include "input.h"

enum { ROOM = 64 };

static inline const crm_material *material(fuzz_input *in) {
    static crm_material own;
    const int which = byte_of(in);
    if (which % 4 < 3) return which % 4 ? crm_presets[which / 4 % CRM_PRESETS].material : NULL;
    own = (crm_material){maybe(in, 9000), maybe(in, 2),    maybe(in, 2), maybe(in, 1), maybe(in, 0.1f),
                         maybe(in, 0.1f), maybe(in, 0.1f), maybe(in, 3), maybe(in, 3), (uint32_t)which * 2};
    return &own;
}

static inline crm_filter filter(fuzz_input *in) {
    const int bits = seldom(in) ? byte_of(in) : 16;
    return (crm_filter){(uint32_t)bits & 3, (uint32_t)bits >> 2 & 3, (bits >> 4) % 3 - 1};
}

static inline crmd_geometry convex(fuzz_input *in) {
    static crmd_vec points[12];
    const int choice = below(in, 16);
    crmd_geometry geometry = {.type = (crm_geometry_type)(CRM_BALL + choice % 6)};
    const bool round = geometry.type <= CRM_CAPSULE;
    geometry.radius = round ? between(in, 0.1f, 1) : maybe(in, 0.2f);
    if (geometry.type == CRM_BOX) geometry.size = vec_between(in, 0.1f, 3);
    if (CRMD_DIMENSIONS == 3 && choice == 14) {
        // One in three of the boxes gives its sizes to a cylinder or cone.
        geometry.type = crmd_at(geometry.size, 2) < 2 ? CRM_CYLINDER : CRM_CONE;
        geometry.size = crmd_add_scaled(crmd_splat(geometry.size.x), crmd_unit(1), geometry.size.y - geometry.size.x);
    }
    if (geometry.type == CRM_PLANE) geometry.normal = crmd_add(crmd_unit(1), maybe_vec(in, 2));
    if (geometry.type == CRM_CAPSULE || geometry.type == CRM_SEGMENT) geometry.a = crmd_neg(geometry.b = vec(in, 1));
    if (geometry.type != CRM_HULL) return geometry;
    geometry.points = points;
    geometry.point_count = 3 + below(in, 6);
    for (int i = 0; i < geometry.point_count; i++) points[i] = vec(in, 1);
    return geometry;
}

// Small numbers for cells, pixels or materials, from a few bytes.
static inline const uint8_t *pattern(fuzz_input *in, int count) {
    static uint8_t values[ROOM];
    unsigned state = (unsigned)byte_of(in);
    for (int i = 0; i < ROOM; i++, state = state * 77 % 65521) values[i] = (uint8_t)((state + 1) % (unsigned)count);
    return values;
}

static const crm_material two_materials[] = {{.friction = 1}, {.restitution = 0.9f, .surface_speed = 1}};

// Each dimension has terrain of its own. A build rewrites the prefix in the condition too; the linter, which does not,
// has the dimension's sources on its path.
#define CRM3_HAS_MESHES
#if defined(CRMD_HAS_MESHES) || __has_include("geometry/quickhull.h")
static inline crmd_geometry ground(fuzz_input *in) {
    static crmd_vec vertices[6];
    static int indices[18];
    static float heights[16];
    static crmd_mesh_def mesh;
    static crmd_height_field_def field;
    if (flag(in)) {
        mesh = (crmd_mesh_def){vertices, 6, indices, 1 + below(in, 6), flag(in), two_materials, 2, pattern(in, 2)};
        for (int i = 0; i < 6; i++) vertices[i] = vec(in, 4);
        for (int i = 0; i < 3 * mesh.triangle_count; i++) indices[i] = whole(in, 6);
        return crmd_mesh(&mesh);
    }
    field = (crmd_height_field_def){
        heights, 2 + below(in, 3), 2 + below(in, 3), maybe(in, 2), maybe(in, 2), two_materials, 2, pattern(in, 2)};
    for (int i = 0; i < field.columns * field.rows; i++) heights[i] = number(in, 1);
    return crmd_height_field(&field);
}
static inline void reshape(crmd_world *world, crmd_shape shape, fuzz_input *in) {
    crmd_shape_cell_at(world, shape, spot(in));
}
static inline void edit_surface(crmd_world *world, crmd_shape shape, fuzz_input *in) {
    crmd_field_patch patch = {.columns = 1 + below(in, 2)};
    patch.rows = 1 + below(in, 2);
    patch.x = whole(in, 2);
    patch.z = whole(in, 2);
    float heights[4];
    uint8_t materials[4];
    for (int i = 0; i < 4; i++) {
        heights[i] = number(in, 4);
        materials[i] = (uint8_t)((unsigned)whole(in, 3) - 1);
    }
    switch (below(in, 4)) {
    case 0: crmd_shape_set_cell_materials(world, shape, patch, materials); break;
    case 1:
        crmd_shape_samples(world, shape), crmd_shape_height(world, shape, patch.x, patch.z);
        crmd_shape_cell_material(world, shape, patch.x, patch.z);
        break;
    default: crmd_shape_set_heights(world, shape, patch, heights); break;
    }
}
// There are no polygons in space.
static inline crmd_geometry outline(fuzz_input *in) { return convex(in); }
#else
static inline crmd_mask_def image(fuzz_input *in) {
    return (crmd_mask_def){1 + below(in, 8), 1 + below(in, 8), between(in, 0.2f, 1), pattern(in, 3),
                           .packed = seldom(in)};
}
static inline crmd_geometry ground(fuzz_input *in) {
    static crmd_vec points[8];
    static crmd_chain_def chain;
    static crmd_mask_def mask;
    if (flag(in)) {
        mask = image(in);
        return crmd_mask(&mask);
    }
    chain = (crmd_chain_def){points, 2 + below(in, 6), flag(in), flag(in), two_materials, 2, pattern(in, 2)};
    for (int i = 0; i < chain.point_count; i++) points[i] = vec(in, 4);
    return crmd_chain(&chain);
}
static inline void reshape(crmd_world *world, crmd_shape shape, fuzz_input *in) {
    const crmd_mask_def stamp = image(in);
    const crmd_pose at = pose(in);
    const crmd_cell corner = cell(in, -3, 12);
    switch (below(in, 4)) {
    case 0: crmd_shape_pixel(world, shape, crmd_shape_cell_at(world, shape, at.position)); break;
    case 1: crmd_shape_stamp(world, shape, &stamp, corner, flag(in)); break;
    default: crmd_shape_paint(world, shape, convex(in), at, stamp.width % 2); break;
    }
}
static inline void edit_surface(crmd_world *world, crmd_shape shape, fuzz_input *in) {
    const int first = whole(in, 3), count = 1 + below(in, 3);
    crmd_vec points[3];
    for (int i = 0; i < count; i++) points[i] = vec(in, 4);
    switch (below(in, 4)) {
    case 0: crmd_shape_set_chain_materials(world, shape, first, pattern(in, 2), count); break;
    case 1: crmd_shape_chain_point_count(world, shape), crmd_shape_chain_point(world, shape, first); break;
    default: crmd_shape_set_chain_points(world, shape, first, points, count); break;
    }
}
// Points at random, which seldom make a simple polygon, or else around the origin in order.
static inline crmd_geometry outline(fuzz_input *in) {
    static const crmd_vec spokes[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    static crmd_vec points[8];
    const bool is_star = flag(in);
    const int count = 3 + below(in, 6);
    for (int i = 0; i < count; i++) points[i] = is_star ? crmd_scale(spokes[i], between(in, 0, 1)) : vec(in, 1);
    return crmd_simple_polygon(points, count);
}
#endif

static inline crmd_geometry compound(fuzz_input *in) {
    static crmd_piece pieces[3];
    const int count = 1 + below(in, 3);
    for (int i = 0; i < count; i++) {
        pieces[i] = (crmd_piece){.geometry = convex(in)};
        pieces[i].position = vec(in, 1);
        pieces[i].rotation = rotation(in);
        if (seldom(in)) pieces[i].material = &two_materials[1];
    }
    return crmd_compound(pieces, count);
}

// None, a uniform one that may mirror, or any.
static inline crmd_vec scale(fuzz_input *in) {
    const int kind = below(in, 4);
    if (kind < 2) return crmd_zero();
    if (kind == 3) return vec(in, 2);
    const float size = between(in, 0.3f, 2);
    return crmd_add_scaled(crmd_splat(size), crmd_unit(0), flag(in) ? -2 * size : 0);
}

static inline crmd_geometry tile_map(fuzz_input *in) {
    static uint16_t cells[ROOM];
    static crmd_tile tiles[3];
    static crmd_tile_map_def map;
    const uint8_t *values = pattern(in, 4);
    for (int i = 0; i < ROOM; i++) cells[i] = values[i];
    tiles[1] = (crmd_tile){.one_way = maybe_vec(in, 1), .sensor = seldom(in), .decorative = seldom(in)};
    tiles[2] = (crmd_tile){flag(in)     ? crmd_plane(vec(in, 1))
                           : seldom(in) ? convex(in)
                                        : crmd_ball(0.2f),
                           .material = &two_materials[1]};
    map = (crmd_tile_map_def){cell(in, 1, 4), vec_between(in, 0.5f, 2), cells, tiles, 3};
    int size[CRMD_DIMENSIONS];
    memcpy(size, &map.size, sizeof size);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (size[axis] > 4) map.cells = NULL;
    return crmd_tile_map(&map);
}

static inline crmd_shape_def shape_def(fuzz_input *in, bool fixed) {
    const int kind = fixed ? below(in, 4) : 0;
    crmd_shape_def def = {.geometry = kind < 2 ? convex(in) : kind == 2 ? tile_map(in) : ground(in)};
    def.material = material(in);
    if (kind >= 2) def.position = crmd_splat(-2);
    if (below(in, 4) < 3) return def;
    return (crmd_shape_def){def.geometry, maybe_vec(in, 1),           rotation(in), def.material, filter(in),
                            seldom(in),   .one_way = maybe_vec(in, 1)};
}

static inline crmd_effects effects(fuzz_input *in) {
    return (crmd_effects){seldom(in),
                          maybe_vec(in, 20),
                          maybe(in, 99),
                          maybe(in, 99),
                          maybe_vec(in, 9000),
                          maybe_vec(in, 1),
                          maybe(in, 9000),
                          maybe(in, 999),
                          {(crm_footing)whole(in, 4), maybe(in, 1), maybe(in, 0.1f), maybe(in, 0.1f), maybe(in, 20),
                           maybe(in, 2), maybe(in, 1)}};
}

static inline crmd_body_def body_def(fuzz_input *in) {
    const int type = whole(in, 5);
    crmd_body_def def = {(crm_body_type)(type == 3 || type == 4 ? 0 : type), spot(in), rotation(in), maybe_vec(in, 30),
                         .angular_velocity = spin(in, 9)};
    def.shape = shape_def(in, def.type != CRM_DYNAMIC);
    if (below(in, 4) < 3) return def;
    def.mass = maybe(in, 500);
    def.constant_force = maybe_vec(in, 9000);
    def.linear_damping = def.angular_damping = def.sleep_speed = maybe(in, 5);
    def.locks = flag(in) ? (uint32_t)whole(in, 64) : 0;
    def.asleep = seldom(in);
    def.never_sleep = seldom(in);
    def.disabled = seldom(in);
    if (seldom(in)) def.effects = effects(in);
    return def;
}

static inline crm_drive drive(fuzz_input *in) {
    if (below(in, 4) < 3) return (crm_drive){0};
    const bool limited = flag(in);
    return (crm_drive){limited,
                       limited ? -maybe(in, 1) : 0,
                       limited ? maybe(in, 1) : 0,
                       maybe(in, 9),
                       maybe(in, 9000),
                       maybe(in, 9),
                       maybe(in, 2),
                       maybe(in, 1),
                       maybe(in, 9000)};
}

static inline crmd_region_def region_def(fuzz_input *in) {
    crmd_region_def def = {.geometry = flag(in) ? convex(in) : (crmd_geometry){0}};
    return (crmd_region_def){def.geometry,      spot(in),     rotation(in),    filter(in).ignore,
                             maybe_vec(in, 20), seldom(in),   maybe(in, 20),   maybe(in, 2),
                             maybe_vec(in, 9),  maybe(in, 9), maybe(in, 2000), maybe(in, 2)};
}

static inline crmd_rig_settings rig_settings(fuzz_input *in) {
    if (!flag(in)) return (crmd_rig_settings){0};
    return (crmd_rig_settings){maybe(in, 99),     maybe(in, 0.3f), material(in),    filter(in),
                               maybe_vec(in, 30), maybe(in, 5),    maybe(in, 0.2f), seldom(in)};
}

static inline crmd_ragdoll_settings ragdoll_settings(fuzz_input *in) {
    crmd_ragdoll_settings settings = {
        spot(in), rotation(in), maybe_vec(in, 30), spin(in, 9), material(in), filter(in), flag(in), NULL, 0};
    settings.sleep_speed = crm_abs(settings.velocity.y) / 30;
    return settings;
}

static inline crmd_collider collider(fuzz_input *in) {
    return (crmd_collider){convex(in), spot(in), rotation(in), NULL};
}

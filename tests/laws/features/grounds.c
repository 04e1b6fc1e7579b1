// Floors and closed rooms. The top of each floor is the plane y = 0.
#include "catalog.h"

// In cells: far enough that what is thrown seldom falls off.
static const double FLOOR_WIDTH = 8;

static crmd_body create_ground(scene *s, vec3 position, crmd_shape_def shape) {
    const crmd_body_def def = {.type = CRM_STATIC, .position = to_vec(position), .shape = shape};
    scene_body *ground = create_body(s, &def, FLOOR_WIDTH * s->size);
    ground->is_ground = true;
    s->has_floor = true;
    return ground->handle;
}

static crmd_body create_room(scene *s, double wall_thickness) {
    s->has_room = true;
    s->wall_thickness = wall_thickness;
    return create_ground(s, room_center(s->scenario), (crmd_shape_def){0});
}

void frictionless_floor(scene *s) {
    const crm_material ice = {0};
    create_ground(s, xy(0, 0), (crmd_shape_def){.geometry = crmd_plane(to_vec(xy(0, 1))), .material = &ice});
}

void plane_floor(scene *s) {
    const crm_material material = rough_material(s);
    create_ground(s, xy(0, 0), (crmd_shape_def){.geometry = crmd_plane(to_vec(xy(0, 1))), .material = &material});
}

void box_floor(scene *s) {
    const vec3 size = scale(xyz(FLOOR_WIDTH, log_uniform(&s->rng, 0.1, 1), FLOOR_WIDTH), s->size);
    create_ground(s, xy(0, -size.y / 2), (crmd_shape_def){.geometry = box(size)});
}

void terrain_floor(scene *s) {
    add_terrain_patch(s, create_ground(s, xy(0, 0), (crmd_shape_def){0}), FLOOR_WIDTH * s->size / 2, false);
}

void box_room(scene *s) {
    const double thickness = fmax(LEAST_SIZE, s->size * log_uniform(&s->rng, 0.003, 0.2));
    const crmd_body room = create_room(s, thickness);
    const crm_material material = rough_material(s);
    const vec3 half = room_half_size(s->scenario), outside = scale(add(half, xyz(thickness, thickness, thickness)), 2);
    for (int wall = 0; wall < 2 * CRMD_DIMENSIONS; wall++) {
        const vec3 axis = axis_vector(wall / 2);
        const double offset = (dot(half, axis) + thickness / 2) * (wall % 2 ? 1 : -1);
        const crmd_shape_def def = {.geometry = box(add_scaled(outside, axis, thickness - dot(outside, axis))),
                                    .position = to_vec(scale(axis, offset)),
                                    .material = &material};
        CALL(s, crmd_shape_create, room, &def);
    }
}

void plane_room(scene *s) {
    const crmd_body room = create_room(s, 0.5 * s->size); // a plane has no far side: this deep counts as through
    for (int wall = 0; wall < 2 * CRMD_DIMENSIONS; wall++) {
        const vec3 axis = axis_vector(wall / 2), inwards = scale(axis, wall % 2 ? 1 : -1);
        const crmd_shape_def def = {.geometry = crmd_plane(to_vec(inwards)),
                                    .position = to_vec(scale(inwards, -dot(room_half_size(s->scenario), axis)))};
        CALL(s, crmd_shape_create, room, &def);
    }
}

void surface_room(scene *s) { add_surface_room(s, create_room(s, 0), room_half_size(s->scenario)); }

static bool is_outermost(int index, int count) { return index == 0 || index == count - 1; }

void tile_room(scene *s) {
    enum { NX = 2 * COLUMNS + 2, NY = 2 * ROWS + 2, NZ = IS_3D ? 5 : 1 };
    const double side = s->size / 2;
    uint16_t cells[NX * NY * NZ];
    for (int i = 0; i < NX * NY * NZ; i++) {
        const int x = i % NX, y = i / NX % NY, z = i / (NX * NY);
        cells[i] = is_outermost(x, NX) || is_outermost(y, NY) || (IS_3D && is_outermost(z, NZ));
    }
    const crmd_tile_map_def map = {
        .size = to_cell(NX, NY, NZ), .cell_size = to_vec(xyz(side, side, side)), .cells = cells};
    const crmd_shape_def def = {.geometry = crmd_tile_map(&map), .position = to_vec(scale(xyz(NX, NY, NZ), -side / 2))};
    const crmd_body room = create_room(s, side);
    CALL(s, crmd_shape_create, room, &def);
}

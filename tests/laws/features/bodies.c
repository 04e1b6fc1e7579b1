// Items of loose, static and kinematic bodies.
#include "catalog.h"

// Each in its own ninth of the cell.
void thrown_bodies(scene *s) {
    rng *r = &s->rng;
    const double pitch = s->size / 3;
    const int first = below(r, 9);
    for (int i = 0; i < s->entry->parts; i++) {
        const int slot = (first + 4 * i) % 9, column = slot % 3 - 1, row = slot / 3 - 1;
        const vec3 position = add_scaled(s->center, xyz(column, row, IS_3D ? uniform(r, -0.5, 0.5) : 0), pitch);
        double radius = fmax(LEAST_SIZE / 2, 0.48 * pitch * log_uniform(r, 0.2, 1));
        if (chance(r, 0.08) && s->scenario->mass_ratio > 1) radius = fmin(radius, log_uniform(r, LEAST_SIZE / 2, 0.02));
        create_random_body(s, position, radius, chance(r, 0.8) ? random_velocity(s, position) : xy(0, 0));
    }
}

void large_body(scene *s) {
    const double radius = s->size * uniform(&s->rng, 0.25, 0.48);
    create_random_body(s, s->center, radius, chance(&s->rng, 0.5) ? random_velocity(s, s->center) : xy(0, 0));
}

void overlapping_bodies(scene *s) {
    const double radius = fmax(LEAST_SIZE, s->size * uniform(&s->rng, 0.05, 0.2));
    const double spread = radius * log_uniform(&s->rng, 0.1, 2);
    for (int i = 0; i <= s->entry->parts; i++)
        create_random_body(s, add(s->center, random_vector(&s->rng, spread)), radius, xy(0, 0));
}

static crmd_body create_fixed_body(scene *s, crm_body_type type, vec3 position, crmd_shape_def shape) {
    const crmd_body_def def = {.type = type, .position = to_vec(position), .shape = shape};
    return create_body(s, &def, 0.65 * s->size)->handle;
}

// A convex or a thin wall, which may be a sensor or one-way.
void obstacle(scene *s) {
    rng *r = &s->rng;
    shape_storage storage = {.material = random_material(s)};
    crmd_shape_def shape = {.material = &storage.material};
    const double thickness = fmax(LEAST_SIZE, s->size * log_uniform(r, 0.002, 0.05));
    const crmd_geometry wall = box(xyz(0.68 * s->size, thickness, 0.68 * s->size));
    shape.geometry = chance(r, 0.5) ? wall : random_convex(s, s->size * uniform(r, 0.15, 0.45), storage.points);
    if (chance(r, 0.7)) shape.rotation = random_rotation(r);
    shape.sensor = chance(r, 0.2);
    if (chance(r, 0.2)) shape.one_way = to_vec(xy(0, 1));
    create_fixed_body(s, CRM_STATIC, s->center, shape);
}

static void start_moving(scene *s, crmd_body body) {
    rng *r = &s->rng;
    const double speed = s->size * log_uniform(r, 0.05, 3);
    if (chance(r, 0.5)) {
        crmd_pose target = crmd_body_pose(s->world, body);
        const vec3 offset = random_vector(r, 0.7 * s->size);
        target.position = to_vec(add(from_vec(target.position), offset));
        if (chance(r, 0.3)) target.rotation = to_rotation(random_spin(r, 1));
        CALL(s, crmd_body_move_to, body, target, 0.05 + length(offset) / speed);
        return;
    }
    if (chance(r, 0.7)) CALL(s, crmd_body_set_velocity, body, to_vec(random_vector(r, speed)));
    if (chance(r, 0.5)) CALL(s, crmd_body_set_angular_velocity, body, to_spin(random_spin(r, 3 * speed / s->size)));
}

// Uneven terrain, with bodies above it.
void rough_terrain(scene *s) {
    const bool is_kinematic = permit_sometimes(s, 0.4, KINEMATICS);
    const vec3 top = add(s->center, xy(0, -0.2 * s->size));
    const crmd_body body = create_fixed_body(s, is_kinematic ? CRM_KINEMATIC : CRM_STATIC, top, (crmd_shape_def){0});
    add_terrain_patch(s, body, 0.9 * s->size, true);
    if (is_kinematic && permit_sometimes(s, 0.5, KINEMATIC_MOTION)) start_moving(s, body);
    for (int i = 0; i < s->entry->parts; i++) {
        const vec3 position = add_scaled(top, xy(0.22 * (i - 1.5), 0.15), s->size);
        const double radius = s->size * uniform(&s->rng, 0.05, 0.1);
        create_random_body(s, position, radius, random_vector(&s->rng, 0.2 * s->scenario->speed));
    }
}

// A kinematic box or level terrain, with riders.
void platform(scene *s) {
    const double width = 0.9 * s->size;
    const vec3 top = add(s->center, xy(0, -0.2 * s->size));
    const crmd_body body = create_fixed_body(s, CRM_KINEMATIC, top, (crmd_shape_def){0});
    if (permit_sometimes(s, 0.4, TERRAIN)) {
        add_terrain_patch(s, body, width, false);
    } else {
        const double thickness = fmax(LEAST_SIZE, width * log_uniform(&s->rng, 0.02, 0.2));
        crmd_shape_def def = {.geometry = box(xyz(width, thickness, width)), .position = to_vec(xy(0, -thickness / 2))};
        if (chance(&s->rng, 0.15)) def.one_way = to_vec(xy(0, 1));
        CALL(s, crmd_shape_create, body, &def);
    }
    create_resting_row(s, top, 0.85 * width, s->entry->parts);
    if (permit_sometimes(s, 0.5, KINEMATIC_MOTION)) start_moving(s, body);
}

// An upright kinematic slab, with a crate against each side.
void door(scene *s) {
    const vec3 base = add(s->center, xy(0, -s->size / 2)), size = scale(xyz(0.1, 0.8, 0.8), s->size);
    const crmd_body body =
        create_fixed_body(s, CRM_KINEMATIC, add(base, xy(0, size.y / 2)), (crmd_shape_def){.geometry = box(size)});
    if (!s->has_floor || s->entry->cell >= COLUMNS) s->traits |= MOTION;
    for (int i = 0; i < s->entry->parts; i++) {
        const double side = s->size * uniform(&s->rng, 0.1, 0.35);
        const vec3 position = add(base, xy((i ? 1 : -1) * (size.x + side) / 2, side / 2));
        create_box(s, position, xyz(side, side, side), NULL, random_mass(s))->rest_height = side;
    }
    if (permit_sometimes(s, 0.5, KINEMATIC_MOTION)) start_moving(s, body);
}

// A kinematic slab that drives bodies towards a side of the layout, and stops short of it or goes through.
void pusher(scene *s) {
    rng *r = &s->rng;
    const int axis = chance(r, 0.6) ? 0 : below(r, CRMD_DIMENSIONS);
    const vec3 ahead = scale(axis_vector(axis), random_sign(r)), across = axis_vector(axis == 0);
    const double thickness = s->size * uniform(r, 0.05, 0.3), side = 0.99 * s->size;
    const vec3 start = add_scaled(s->center, ahead, (thickness - side) / 2);
    crmd_shape_def shape = {.geometry = box(add_scaled(xyz(side, side, side), axis_vector(axis), thickness - side))};
    const crmd_body body = create_fixed_body(s, CRM_KINEMATIC, start, shape);
    for (int i = 0; i < s->entry->parts; i++) {
        const vec3 position =
            add_scaled(add_scaled(s->center, ahead, 0.25 * s->size), across, 0.32 * (i - 1) * s->size);
        create_random_body(s, position, s->size * uniform(r, 0.06, 0.155), xy(0, 0));
    }
    const double to_side =
        component(room_half_size(s->scenario), axis) - dot(sub(start, room_center(s->scenario)), ahead);
    const double travel = to_side - thickness / 2 - s->size * uniform(r, -0.05, 0.12);
    crmd_pose target = {to_vec(add_scaled(start, ahead, travel)), to_rotation(xy(0, 0))};
    if (chance(r, 0.2)) target.rotation = to_rotation(random_spin(r, 0.4));
    CALL(s, crmd_body_move_to, body, target, log_uniform(r, 0.15, 1.5));
}

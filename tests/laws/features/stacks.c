// Items that are built in static equilibrium, with a wide margin: whatever the masses are, the load on each body falls
// well inside what supports it.
#include "catalog.h"

// The middle of the bottom of the entry's cell. What is built there stands only if that is on the floor.
static vec3 cell_base(scene *s) {
    if (!s->has_floor || s->entry->cell >= COLUMNS) s->traits |= MOTION;
    return xy(s->center.x, s->center.y - s->size / 2);
}

// A box whose bottom is `height` above `base`.
static crmd_body create_standing_box(scene *s, vec3 base, double height, vec3 size, const crm_material *material) {
    scene_body *body = create_box(s, add(base, xy(0, height + size.y / 2)), size, material, random_mass(s));
    body->rest_height = height + size.y;
    return body->handle;
}

// Where motion is allowed, a body may be pushed sideways: once, or all the time.
static void push_sometimes(scene *s, crmd_body body) {
    const double mass = crmd_body_mass(s->world, body).mass;
    vec3 level = random_direction(&s->rng);
    level.y = 0;
    if (permit_sometimes(s, 0.4, MOTION))
        CALL(s, crmd_body_set_velocity, body, to_vec(scale(level, 0.3 * s->scenario->speed)));
    else if (permit_sometimes(s, 0.3, MOTION | ENERGY_SOURCE))
        CALL(s, crmd_body_set_constant_force, body, to_vec(scale(level, mass * log_uniform(&s->rng, 0.1, 10))));
}

// Bricks, slabs or blocks, each a little off the line. No two are more than a sixth of a width apart.
void column(scene *s) {
    rng *r = &s->rng;
    const int count = s->entry->parts + 1;
    const crm_material material = rough_material(s);
    const double width = fmax(2 * LEAST_SIZE, s->size * log_uniform(r, 0.1, 0.8));
    // At most eight widths tall, and within the cell.
    const double tallest = fmin(8 * width, 0.95 * s->size) / count;
    const double thickness = fmax(LEAST_SIZE, fmin(tallest, width * log_uniform(r, 0.03, 1.2)));
    const double most_offset = chance(r, 0.3) ? 0 : width * uniform(r, 0, 0.06);
    const vec3 base = cell_base(s), size = xyz(width, thickness, width * uniform(r, 0.6, 1));
    for (int i = 0; i < count && (i + 1) * thickness <= s->size; i++) {
        const vec3 offset = xy(uniform(r, -most_offset, most_offset), 0);
        const crmd_body body = create_standing_box(s, add(base, offset), i * thickness, size, &material);
        if (i == 0) push_sometimes(s, body);
    }
}

// Each brick is held at both ends, and loaded only over its supports.
void pyramid(scene *s) {
    const int rows = s->entry->parts + 1;
    const crm_material material = rough_material(s);
    const double pitch = fmax(1.1 * LEAST_SIZE, s->size * uniform(&s->rng, 0.4, 0.9) / rows);
    const vec3 base = cell_base(s), size = xyz(0.95 * pitch, fmax(LEAST_SIZE, pitch * uniform(&s->rng, 0.3, 1)), pitch);
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++)
            create_standing_box(s, add(base, xy((i - (rows - row - 1) / 2.0) * pitch, 0)), row * size.y, size,
                                &material);
}

// A plank with bodies on it. It lies on the floor, or across two legs.
void loaded_plank(scene *s) {
    rng *r = &s->rng;
    const crm_material material = rough_material(s);
    const double width = s->size * uniform(r, 0.5, 0.9), leg = chance(r, 0.5) ? width * uniform(r, 0.15, 0.4) : 0;
    const double thickness = fmax(LEAST_SIZE, width * log_uniform(r, 0.01, 0.15));
    const vec3 base = cell_base(s), leg_size = xyz(0.2 * width, leg, width / 2);
    for (int side = -1; side <= 1 && leg > 0; side += 2)
        create_standing_box(s, add(base, xy(0.4 * side * width, 0)), 0, leg_size, &material);
    push_sometimes(s, create_standing_box(s, base, leg, xyz(width, thickness, width / 2), &material));
    const int first = s->body_count;
    create_resting_row(s, add(base, xy(0, leg + thickness)), 0.6 * width, s->entry->parts);
    for (int i = first; i < s->body_count; i++) {
        s->bodies[i].rest_height += leg + thickness;
        // Something round is in neutral equilibrium, and rolls off a plank that tilts by however little.
        const crm_geometry_type type = crmd_shape_geometry(s->world, choose_shape(s, s->bodies[i].handle)).type;
        if (type == CRM_BALL || type == CRM_CAPSULE) s->traits |= MOTION;
    }
}

// A prism with an even number of sides, lying on one.
static crmd_geometry prism(int sides, double half_height, crmd_vec *points) {
    const double radius = half_height / cos(PI / sides);
    const int count = IS_3D ? 2 * sides : sides;
    for (int i = 0; i < count; i++) {
        const double angle = (2 * i + 1) * PI / sides;
        points[i] = to_vec(xyz(radius * sin(angle), radius * cos(angle), i < sides ? half_height : -half_height));
    }
    return crmd_hull(points, count, 0);
}

void create_resting_row(scene *s, vec3 base, double width, int count) {
    rng *r = &s->rng;
    const double pitch = width / count;
    for (int i = 0; i < count; i++) {
        shape_storage storage = {.material = rough_material(s)};
        const double widest = fmin(0.3 * pitch, 0.12 * s->size);
        const double half = fmin(widest, fmax(LEAST_SIZE / 2, widest * log_uniform(r, 0.15, 1.3)));
        const crmd_vec end = to_vec(xy(0.5 * half, 0)), other_end = to_vec(xy(-0.5 * half, 0));
        crmd_body_def def = {.position = to_vec(add(base, xy((i + 0.5) * pitch - width / 2, half)))};
        switch (below(r, 8)) {
        case 0: def.shape.geometry = crmd_ball((float)half); break;
        case 1: def.shape.geometry = crmd_capsule(other_end, end, (float)half); break;
        case 2:
        case 3: def.shape.geometry = prism(4 + 2 * below(r, 3), half, storage.points); break;
        default: def.shape.geometry = box(xyz(half * uniform(r, 1.5, 3), 2 * half, 2 * half));
        }
        if (IS_3D && def.shape.geometry.type == CRM_BOX && chance(r, 0.4)) {
            def.shape.geometry = box(xyz(2 * half, 2 * half, 2 * half));
            def.shape.geometry.type = chance(r, 0.3) ? CRM_CONE : CRM_CYLINDER;
        }
        def.shape.material = &storage.material;
        def.mass = (float)random_mass(s);
        def.asleep = chance(r, 0.05);
        create_body(s, &def, 2.1 * half)->rest_height = 2 * half;
    }
}

void resting_bodies(scene *s) { create_resting_row(s, cell_base(s), 0.9 * s->size, s->entry->parts); }

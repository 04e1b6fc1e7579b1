// Shared and scaled geometry, and the concave bodies that one call makes.
#include "catalog.h"

#include <math.h>

void create_use(scene *s, crmd_body body, crmd_shape_def def) {
    const crmd_geometry source = def.geometry;
    crmd_shared_geometry *shared =
        chance(&s->rng, 0.5) ? crmd_shared_geometry_create(&(crmd_shared_geometry_def){.geometry = source}) : NULL;
    if (shared) def.geometry = crmd_shared(shared);
    source_of_shared = &source;
    CALL(s, crmd_shape_create, body, &def);
    source_of_shared = NULL;
    crmd_shared_geometry_release(shared);
}

static crmd_vec random_scale(scene *s, double least_width, double least_height) {
    if (chance(&s->rng, 0.5)) return to_vec(xyz(1, 1, 1));
    const double x = random_sign(&s->rng), y = uniform(&s->rng, least_height, 1), z = random_sign(&s->rng);
    return to_vec(xyz(x * uniform(&s->rng, least_width, 1), y, z));
}

crmd_vec random_terrain_scale(scene *s, double least_height) { return random_scale(s, 1, least_height); }

enum { MOST_CORNERS = 9, MOST_PIECES = 4 };

// A star about the origin, within `radius` of it.
static crmd_geometry random_star(scene *s, double radius, crmd_vec *points) {
    const int count = 5 + below(&s->rng, MOST_CORNERS - 4);
    const double turn = random_sign(&s->rng) * 2 * M_PI / count;
    for (int i = 0; i < count; i++)
        points[i] = to_vec(scale(xy(cos(turn * i), sin(turn * i)), radius * uniform(&s->rng, 0.4, 1)));
    return (crmd_geometry){.type = CRM_SIMPLE_POLYGON, .points = points, .point_count = count};
}

// A block with others against it, all within `radius` of the origin.
static crmd_geometry random_blocks(scene *s, double radius, crmd_piece *pieces) {
    const int count = 2 + below(&s->rng, MOST_PIECES - 1);
    for (int i = 0; i < count; i++) {
        pieces[i] = (crmd_piece){.geometry = box(scale(xyz(1, uniform(&s->rng, 0.5, 1), 1), 0.5 * radius))};
        if (!i) continue;
        pieces[i].position = to_vec(random_vector(&s->rng, 0.5 * radius));
        if (chance(&s->rng, 0.5)) pieces[i].rotation = random_rotation(&s->rng);
    }
    return crmd_compound(pieces, count);
}

void concave_bodies(scene *s) {
    const double pitch = s->size / 3;
    for (int i = 0; i < s->entry->parts; i++) {
        const vec3 position = add_scaled(s->center, xy(i - 1, i - 1), pitch);
        const double radius = pitch * uniform(&s->rng, 0.3, 0.48);
        const crm_material material = random_material(s);
        crmd_vec points[MOST_CORNERS];
        crmd_piece pieces[MOST_PIECES];
        crmd_shape_def shape = {.material = &material, .scale = random_scale(s, 0.5, 0.5)};
        shape.geometry =
            !IS_3D && chance(&s->rng, 0.7) ? random_star(s, radius, points) : random_blocks(s, radius, pieces);
        crmd_body_def def = {.position = to_vec(position), .rotation = random_rotation(&s->rng)};
        def.velocity = to_vec(random_velocity(s, position));
        def.mass = (float)random_mass(s);
        // Its centre of mass is not at its origin.
        create_use(s, create_body(s, &def, 1.5 * radius)->handle, shape);
    }
}

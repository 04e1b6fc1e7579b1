// Items and edits of contact rules, and of shapes that change.
#include "catalog.h"

// From a small share of what stops a body at the world's speed, to more than all of it.
static float random_max_impulse(scene *s, crmd_body body) {
    return (float)(crmd_body_mass(s->world, body).mass * s->scenario->speed * log_uniform(&s->rng, 0.003, 3));
}

// In the middle of the cell and around it.
static crmd_body throw_body(scene *s, int index) {
    const vec3 position = add_scaled(s->center, xy(index % 3 - 1, index < 3 ? 0 : 1), s->size / 3);
    const double radius = fmax(LEAST_SIZE / 2, 0.15 * s->size * log_uniform(&s->rng, 0.2, 1));
    return create_random_body(s, position, radius, random_velocity(s, position))->handle;
}

void brittle_bodies(scene *s) {
    for (int i = 0; i < s->entry->parts; i++) {
        const crmd_body body = throw_body(s, i);
        const crmd_shape shape = choose_shape(s, body);
        CALL(s, crmd_shape_set_max_impulse, shape, random_max_impulse(s, body));
    }
}

void bullets(scene *s) {
    for (int i = 0; i < s->entry->parts; i++) {
        const crmd_body body = throw_body(s, i);
        CALL(s, crmd_body_set_stop_at_hit, body, true);
    }
}

// A convex shape of a body that is not the ground, which must go on holding the rest; or none.
static crmd_shape choose_loose_shape(scene *s, const scene_body *body) {
    const crmd_shape none = {0}, shape = body && !body->is_ground ? choose_shape(s, body->handle) : none;
    const crm_geometry_type type = shape.id ? crmd_shape_geometry(s->world, shape).type : CRM_PLANE;
    return type == CRM_PLANE || (type >= CRM_TILE_MAP && type <= CRM_HEIGHT_FIELD) ? none : shape;
}

void change_shape(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    const crmd_shape shape = choose_loose_shape(s, body);
    if (!shape.id || crmd_character_exists(s->world, body->handle)) return;
    const crmd_vec own = crmd_shape_scale(s->world, shape);
    if (crmd_vec_distance(own, to_vec(xyz(own.x, own.x, own.x))) > 0) return; // which round geometry would not take
    const double radius = fmax(2 * LEAST_SIZE, fmin(body->radius, 0.5 * s->size));
    crmd_vec points[MAX_HULL_POINTS];
    crmd_pose pose = crmd_shape_local_pose(s->world, shape);
    const double factor = log_uniform(&s->rng, 0.7, 1.4);
    switch (below(&s->rng, 3)) {
    case 0: CALL(s, crmd_shape_set_scale, shape, to_vec(xyz(factor, factor, factor))); break;
    case 1: CALL(s, crmd_shape_set_geometry, shape, random_convex(s, radius, points)); break;
    default:
        pose.position = to_vec(add(from_vec(pose.position), random_vector(&s->rng, 0.1 * radius)));
        if (chance(&s->rng, 0.3)) pose.rotation = random_rotation(&s->rng);
        CALL(s, crmd_shape_set_local_pose, shape, pose);
    }
}

void set_max_impulse(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    const crmd_shape shape = choose_loose_shape(s, body);
    if (shape.id) CALL(s, crmd_shape_set_max_impulse, shape, random_max_impulse(s, body->handle));
}

void set_conveyor(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    const crmd_shape shape = body ? choose_shape(s, body->handle) : (crmd_shape){0};
    if (shape.id) CALL(s, crmd_shape_set_surface_velocity, shape, to_vec(random_vector(&s->rng, s->size)));
}

void set_stop_at_hit(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (body) CALL(s, crmd_body_set_stop_at_hit, body->handle, !crmd_body_stops_at_hit(s->world, body->handle));
}

// As often as it can, with a body that the first one touches.
void set_ignoring(scene *s) {
    const scene_body *body = choose_body(s, DYNAMIC), *other = choose_body(s, ANY_TYPE);
    if (!body || !other) return;
    crmd_contact contact = {0};
    crmd_body_contacts(s->world, body->handle, &contact, 1);
    for (int i = 0; i < s->body_count; i++)
        if (s->bodies[i].handle.id == contact.other_body.id && !s->bodies[i].is_ground) other = &s->bodies[i];
    if (other == body || other->is_ground) return;
    CALL(s, crmd_body_set_ignoring, body->handle, other->handle, true);
    if (chance(&s->rng, 0.3)) CALL(s, crmd_body_set_ignoring, other->handle, body->handle, false);
}

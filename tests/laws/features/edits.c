// Edits of bodies, shapes and terrain.
#include "catalog.h"

static double mass_of(const scene *s, const scene_body *body) { return crmd_body_mass(s->world, body->handle).mass; }

static vec3 point_on(scene *s, const scene_body *body) {
    return add(from_vec(crmd_body_center(s->world, body->handle)), random_vector(&s->rng, 0.1 * body->radius));
}

// Whether the edit may set this body moving.
static bool may_move(scene *s, const scene_body *body) {
    return body && (crmd_body_type(s->world, body->handle) == CRM_DYNAMIC || permit(s, KINEMATIC_MOTION));
}

void destroy_body(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    // The point of a rig that is tied to a body may be inside something when it comes free.
    if (body && (s->rig_count == 0 || permit(s, OVERLAP))) CALL(s, crmd_body_destroy, body->handle);
}

void set_awake(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (body) CALL(s, crmd_body_set_awake, body->handle, chance(&s->rng, 0.65));
}

void set_never_sleep(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (body) CALL(s, crmd_body_set_never_sleep, body->handle, !crmd_body_never_sleeps(s->world, body->handle));
}

void set_type(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    crm_body_type type = (crm_body_type)below(&s->rng, 3);
    if (type == CRM_DYNAMIC && has_plane_or_terrain(s, body->handle)) type = CRM_KINEMATIC;
    if (type != CRM_KINEMATIC || permit(s, KINEMATICS)) CALL(s, crmd_body_set_type, body->handle, type);
}

// Enables a body that is disabled, or disables one: for good, or only to enable it again at once.
void set_enabled(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    const bool prefers_disabled = chance(&s->rng, 0.6), toggles = chance(&s->rng, 0.3);
    for (int i = 0; i < s->body_count && prefers_disabled; i++)
        if (crmd_body_exists(s->world, s->bodies[i].handle) && !crmd_body_is_enabled(s->world, s->bodies[i].handle))
            body = &s->bodies[i];
    if (!body) return;
    const bool was_enabled = crmd_body_is_enabled(s->world, body->handle);
    CALL(s, crmd_body_set_enabled, body->handle, !was_enabled);
    if (toggles) CALL(s, crmd_body_set_enabled, body->handle, was_enabled);
}

// Where the body is, or a little or a long way from there.
static crmd_pose nearby_pose(scene *s, crmd_body body) {
    crmd_pose pose = crmd_body_pose(s->world, body);
    if (chance(&s->rng, 0.2)) return pose;
    const double most = s->size * log_uniform(&s->rng, 0.001, 1);
    pose.position = to_vec(add(from_vec(pose.position), random_vector(&s->rng, most)));
    if (chance(&s->rng, 0.3)) pose.rotation = random_rotation(&s->rng);
    return pose;
}

void teleport(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (body) CALL(s, crmd_body_teleport, body->handle, nearby_pose(s, body->handle));
}

void move_to(scene *s) {
    const scene_body *body = choose_body(s, KINEMATIC);
    if (!body) return;
    const crmd_pose target = nearby_pose(s, body->handle);
    const double seconds = chance(&s->rng, 0.2) ? step_seconds(s->scenario) : log_uniform(&s->rng, 0.05, 1);
    CALL(s, crmd_body_move_to, body->handle, target, seconds);
}

// From zero to the world's speed, and often so slow that it is near that of sleep.
static double random_speed(scene *s) {
    return chance(&s->rng, 0.25) ? 0 : s->scenario->speed * log_uniform(&s->rng, 0.003, 1);
}

void set_velocity(scene *s) {
    const scene_body *body = choose_body(s, MOVABLE);
    const double speed = random_speed(s);
    if (may_move(s, body)) CALL(s, crmd_body_set_velocity, body->handle, to_vec(random_vector(&s->rng, speed)));
}

void set_angular_velocity(scene *s) {
    const scene_body *body = choose_body(s, MOVABLE);
    const double speed = random_speed(s);
    if (!may_move(s, body)) return;
    CALL(s, crmd_body_set_angular_velocity, body->handle,
         to_spin(random_spin(&s->rng, fmin(100, speed / body->radius))));
}

void apply_impulse(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    const double size = mass_of(s, body) * random_speed(s);
    const crmd_vec impulse = to_vec(random_vector(&s->rng, size));
    switch (below(&s->rng, 3)) {
    case 0: CALL(s, crmd_body_apply_impulse, body->handle, impulse); break;
    case 1: CALL(s, crmd_body_apply_impulse_at, body->handle, impulse, to_vec(point_on(s, body))); break;
    default:
        CALL(s, crmd_body_apply_angular_impulse, body->handle,
             to_spin(random_spin(&s->rng, 0.05 * size * body->radius)));
    }
}

void apply_force(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    const double size = 0.1 * random_force(s, mass_of(s, body));
    const crmd_vec force = to_vec(random_vector(&s->rng, size));
    switch (below(&s->rng, 3)) {
    case 0: CALL(s, crmd_body_apply_force, body->handle, force); break;
    case 1: CALL(s, crmd_body_apply_force_at, body->handle, force, to_vec(point_on(s, body))); break;
    default: CALL(s, crmd_body_apply_torque, body->handle, to_spin(random_spin(&s->rng, 0.05 * size * body->radius)));
    }
}

void set_constant_force(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (body)
        CALL(s, crmd_body_set_constant_force, body->handle, to_vec(random_vector(&s->rng, 20 * mass_of(s, body))));
}

void set_effects(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    const crmd_effects effects = random_effects(s, mass_of(s, body));
    if (chance(&s->rng, 0.8))
        CALL(s, crmd_body_set_effects, body->handle, &effects);
    else
        CALL(s, crmd_body_set_effects, body->handle, NULL);
}

void set_mass(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    if (chance(&s->rng, 0.2)) {
        CALL(s, crmd_body_set_mass, body->handle, NULL);
        return;
    }
    crmd_mass mass = crmd_body_mass(s->world, body->handle);
    const float factor = (float)log_uniform(&s->rng, 0.1, 10);
    float moments[sizeof mass.inertia / sizeof(float)];
    memcpy(moments, &mass.inertia, sizeof moments);
    const float inertia_factor = permit_sometimes(s, 0.15, OUTSIDE_FORCE) ? 0 : factor; // zero stops it turning
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++) moments[i] *= inertia_factor;
    memcpy(&mass.inertia, moments, sizeof moments);
    mass.mass *= factor;
    if (permit_sometimes(s, 0.3, OVERLAP)) mass.center = to_vec(random_vector(&s->rng, 0.2 * body->radius));
    CALL(s, crmd_body_set_mass, body->handle, &mass);
}

void set_locks(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (body) CALL(s, crmd_body_set_locks, body->handle, chance(&s->rng, 0.4) ? CRM_LOCK_ROTATION : below(&s->rng, 64));
}

void set_damping(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    CALL(s, crmd_body_set_linear_damping, body->handle, log_uniform(&s->rng, 0.1, 30));
    CALL(s, crmd_body_set_angular_damping, body->handle, log_uniform(&s->rng, 0.1, 30));
}

void drop_through(scene *s) {
    const scene_body *body = choose_body(s, DYNAMIC);
    if (body && !crmd_character_exists(s->world, body->handle)) CALL(s, crmd_body_drop_through, body->handle);
}

// Shapes.

static crmd_shape choose_any_shape(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    return body ? choose_shape(s, body->handle) : (crmd_shape){0};
}

void add_shape(scene *s) {
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (!body) return;
    const double radius = fmax(LEAST_SIZE, 0.5 * fmin(body->radius, s->size));
    shape_storage storage = {.material = random_material(s)};
    crmd_shape_def def = {.geometry = random_convex(s, radius, storage.points), .material = &storage.material};
    def.position = to_vec(random_vector(&s->rng, radius));
    def.sensor = chance(&s->rng, 0.3);
    CALL(s, crmd_shape_create, body->handle, &def);
}

void destroy_shape(scene *s) {
    const crmd_shape shape = choose_any_shape(s);
    if (shape.id) CALL(s, crmd_shape_destroy, shape);
}

void set_filter(scene *s) {
    const crmd_shape shape = choose_any_shape(s);
    if (shape.id) CALL(s, crmd_shape_set_filter, shape, random_filter(s));
}

void set_material(scene *s) {
    const crmd_shape shape = choose_any_shape(s);
    const crm_material material = random_material(s);
    if (shape.id) CALL(s, crmd_shape_set_material, shape, &material);
}

// Terrain.

// A point of the shape: under a body that touches it, as often as there is one.
static vec3 point_of_terrain(scene *s, crmd_shape terrain) {
    enum { MOST_CONTACTS = 8 };
    const crmd_bounds bounds = crmd_shape_bounds(s->world, terrain);
    const vec3 low = from_vec(bounds.min), high = from_vec(bounds.max), half = scale(sub(high, low), 0.5);
    const vec3 share = random_in_ball(&s->rng);
    crmd_contact contacts[MOST_CONTACTS];
    const int count = crmd_body_contacts(s->world, crmd_shape_body(s->world, terrain), contacts, MOST_CONTACTS);
    const int chosen = below(&s->rng, 3);
    if (chosen < count)
        return add_scaled(from_vec(contacts[chosen].point), from_vec(contacts[chosen].normal), 0.02 * s->size);
    return add(add(low, half), xyz(share.x * half.x, share.y * half.y, share.z * half.z));
}

void set_tile(scene *s) {
    const crmd_shape map = choose_shape_of_type(s, CRM_TILE_MAP);
    if (!map.id) return;
    const crmd_cell size = crmd_shape_grid_size(s->world, map);
    crmd_cell cell = crmd_shape_cell_at(s->world, map, to_vec(point_of_terrain(s, map)));
    int sides[3] = {1, 1, 1}, at[3] = {0};
    memcpy(sides, &size, sizeof size), memcpy(at, &cell, sizeof cell);
    for (int i = 0; i < 3; i++) at[i] = (int)fmax(0, fmin(sides[i] - 1, at[i]));
    cell = to_cell(at[0], at[1], at[2]);
    const int now = crmd_shape_tile(s->world, map, cell);
    CALL(s, crmd_shape_set_tile, map, cell, chance(&s->rng, 0.15) ? now : now != 1);
}

void paint(scene *s) {
    const crmd_shape mask = choose_shape_of_type(s, CRM_MASK);
    if (!mask.id) return;
    const vec3 point = point_of_terrain(s, mask);
    paint_mask(s, mask, point, s->size * uniform(&s->rng, 0.05, 0.3));
}

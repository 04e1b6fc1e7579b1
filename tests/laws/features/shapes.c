// Random materials, shapes and bodies.
#include "parts.h"

// Of a body a fifth of a cell across, at the default density.
double typical_mass(const scene *s) { return 1000 * pow(0.2 * s->size, CRMD_DIMENSIONS); }

double random_mass(scene *s) {
    const double ratio = s->scenario->mass_ratio;
    // The ends of the range are the hard cases, so two masses in three are at one of them.
    const double exponent = fmax(-0.5, fmin(0.5, uniform(&s->rng, -1.5, 1.5)));
    return ratio > 1 ? typical_mass(s) * pow(ratio, exponent) : 0;
}

double random_force(scene *s, double mass) { return mass * 9.81 * log_uniform(&s->rng, 0.1, 1000); }

crm_material rough_material(scene *s) {
    rng *r = &s->rng;
    crm_material material = {.friction = (float)uniform(r, 0.4, 1)};
    if (chance(r, 0.3)) material.static_friction = material.friction * (float)uniform(r, 1, 1.5);
    if (chance(r, 0.6)) material.restitution = (float)(s->scenario->restitution * fmin(1, uniform(r, 0, 1.2)));
    if (chance(r, 0.4)) material.rolling_resistance = (float)log_uniform(r, 0.005, 0.3);
    if (chance(r, 0.3)) material.spin_friction = (float)log_uniform(r, 0.005, 0.3);
    if (chance(r, 0.2)) material.id = CRM_FIRST_OWN_MATERIAL + (uint32_t)below(r, 2);
    return material;
}

crm_material random_material(scene *s) {
    rng *r = &s->rng;
    crm_material material = rough_material(s);
    if (chance(r, 0.25)) material.friction = material.static_friction = chance(r, 0.5) ? 0 : (float)uniform(r, 0, 0.4);
    if (chance(r, 0.2)) material.density = (float)log_uniform(r, 300, 3000);
    if (permit_sometimes(s, 0.02, ENERGY_SOURCE | MOTION)) material.kick = (float)(0.3 * s->scenario->speed);
    if (permit_sometimes(s, 0.03, ENERGY_SOURCE | MOTION))
        material.surface_speed = (float)(uniform(r, -1, 1) * s->size);
    return material;
}

crm_filter random_filter(scene *s) {
    crm_filter filter = {.layers = (uint32_t)below(&s->rng, 4)};
    if (chance(&s->rng, 0.5)) filter.ignore = (uint32_t)below(&s->rng, 4);
    if (chance(&s->rng, 0.3)) filter.group = below(&s->rng, 3) - 1;
    return filter;
}

crmd_effects random_effects(scene *s, double mass) {
    rng *r = &s->rng;
    crmd_effects effects = {.own_gravity = chance(r, 0.3)};
    if (effects.own_gravity) effects.gravity = to_vec(random_vector(r, 15));
    if (chance(r, 0.3)) effects.linear_drag = (float)(mass * log_uniform(r, 0.1, 20));
    if (chance(r, 0.3)) effects.quadratic_drag = (float)(mass * log_uniform(r, 0.01, 2));
    if (chance(r, 0.3)) effects.thrust = to_vec(random_vector(r, 20 * mass));
    if (chance(r, 0.2)) effects.thrust_point = to_vec(random_vector(r, 0.01 * s->size));
    if (chance(r, 0.2)) effects.brake = (float)random_force(s, mass);
    if (chance(r, 0.2)) effects.brake_torque = (float)(random_force(s, mass) * 0.1 * s->size);
    if (chance(r, 0.2)) {
        effects.floor.footing = chance(r, 0.5) ? CRM_FLOOR_SLIDING : CRM_FLOOR_DRIVING;
        effects.floor.friction = (float)uniform(r, 0, 1);
        effects.floor.wheelbase = (float)(0.1 * s->size * below(r, 2));
        effects.floor.steering = (float)uniform(r, -0.5, 0.5);
    }
    return effects;
}

// Half extents within `radius`, for a block, a plate or a rod.
static vec3 random_half_size(scene *s, double radius) {
    const double thinnest = chance(&s->rng, 0.3) ? 0.04 : 0.4;
    vec3 half = {0};
    half.x = log_uniform(&s->rng, thinnest, 1);
    half.y = log_uniform(&s->rng, thinnest, 1);
    if (IS_3D) half.z = log_uniform(&s->rng, thinnest, 1);
    const double least = fmin(LEAST_SIZE / 2, radius / 4);
    half = scale(unit(half), radius - least * sqrt(3));
    return xyz(fmax(half.x, least), fmax(half.y, least), fmax(half.z, least));
}

// The ends of the three axes keep the origin well inside, and the other points are on the ellipsoid through those.
static crmd_geometry random_hull(scene *s, double radius, double rounding, crmd_vec *points) {
    const vec3 half = random_half_size(s, radius - rounding);
    const int extra = below(&s->rng, chance(&s->rng, 0.2) ? MAX_HULL_POINTS - 6 : 5);
    int count = 0;
    for (; count < 2 * CRMD_DIMENSIONS + extra; count++) {
        const vec3 along_axis = scale(axis_vector(count / 2), count % 2 ? 1 : -1);
        const vec3 direction = count < 2 * CRMD_DIMENSIONS ? along_axis : random_direction(&s->rng);
        points[count] = to_vec(xyz(direction.x * half.x, direction.y * half.y, direction.z * half.z));
    }
    return crmd_hull(points, count, (float)rounding);
}

// A drum, a coin or a rod, or a cone of the same sizes.
static crmd_geometry random_revolved(scene *s, double radius, double rounding) {
    const vec3 half = random_half_size(s, radius - rounding);
    crmd_geometry geometry = box(xyz(2 * half.x, 2 * half.y, 2 * half.x));
    geometry.type = chance(&s->rng, 0.35) ? CRM_CONE : CRM_CYLINDER;
    geometry.radius = (float)rounding;
    return geometry;
}

crmd_geometry random_convex(scene *s, double radius, crmd_vec *points) {
    const double rounding = chance(&s->rng, 0.15) ? radius * uniform(&s->rng, 0.02, 0.3) : 0;
    switch (below(&s->rng, IS_3D ? 7 : 5)) {
    case 0: return crmd_ball((float)radius);
    case 1: {
        const double thickness = fmax(radius * log_uniform(&s->rng, 0.08, 0.7), fmin(LEAST_SIZE, radius) / 2);
        return crmd_capsule(to_vec(xy(thickness - radius, 0)), to_vec(xy(radius - thickness, 0)), (float)thickness);
    }
    case 2: return random_hull(s, radius, rounding, points);
    case 5:
    case 6: return random_revolved(s, radius, rounding);
    default: {
        crmd_geometry geometry = box(scale(random_half_size(s, radius - rounding), 2));
        geometry.radius = (float)rounding;
        return geometry;
    }
    }
}

vec3 random_velocity(scene *s, vec3 from) {
    const vec3 target = add(room_center(s->scenario), random_vector(&s->rng, 0.4 * s->size));
    const vec3 direction = chance(&s->rng, 0.7) ? unit(sub(target, from)) : random_direction(&s->rng);
    return scale(direction, s->scenario->speed * log_uniform(&s->rng, 0.2, 1.5));
}

scene_body *create_body(scene *s, const crmd_body_def *def, double radius) {
    return add_body(s, CREATE(s, body, crmd_body_create, def), radius);
}

scene_body *create_box(scene *s, vec3 position, vec3 size, const crm_material *material, double mass) {
    const crmd_body_def def = {
        .position = to_vec(position), .shape = {.geometry = box(size), .material = material}, .mass = (float)mass};
    return create_body(s, &def, length(from_vec(def.shape.geometry.size)) / 2);
}

static void choose_body_settings(scene *s, crmd_body_def *def, double radius) {
    rng *r = &s->rng;
    const double mass = def->mass > 0 ? def->mass : 100 * pow(radius, CRMD_DIMENSIONS);
    if (permit_sometimes(s, 0.08, OUTSIDE_FORCE)) def->linear_damping = (float)log_uniform(r, 0.1, 10);
    if (permit_sometimes(s, 0.08, OUTSIDE_FORCE)) def->angular_damping = (float)log_uniform(r, 0.1, 10);
    if (permit_sometimes(s, 0.03, OUTSIDE_FORCE | ENERGY_SOURCE)) def->effects = random_effects(s, mass);
    if (permit_sometimes(s, 0.02, ENERGY_SOURCE)) def->constant_force = to_vec(random_vector(r, 10 * mass));
    // A lock is as unyielding as a kinematic body.
    if (permit_sometimes(s, 0.03, OUTSIDE_FORCE | CRUSHING)) def->locks = (uint32_t)below(r, 64);
    def->never_sleep = permit_sometimes(s, 0.01, NEVER_SLEEP);
    def->disabled = permit_sometimes(s, 0.02, OVERLAP);
}

static void add_compound_parts(scene *s, crmd_body body, double radius) {
    for (int count = 1 + below(&s->rng, 3); count > 0; count--) {
        shape_storage storage = {.material = random_material(s)};
        crmd_shape_def def = {.material = &storage.material};
        def.geometry = random_convex(s, 0.5 * radius, storage.points);
        def.position = to_vec(scale(random_direction(&s->rng), 0.5 * radius));
        def.rotation = random_rotation(&s->rng);
        def.sensor = chance(&s->rng, 0.2);
        CALL(s, crmd_shape_create, body, &def);
    }
}

scene_body *create_random_body(scene *s, vec3 position, double radius, vec3 velocity) {
    rng *r = &s->rng;
    const bool is_compound = chance(r, 0.15) && radius > 2 * LEAST_SIZE;
    shape_storage storage = {.material = random_material(s)};
    crmd_body_def def = {.position = to_vec(position), .velocity = to_vec(velocity)};
    def.shape.geometry = random_convex(s, is_compound ? 0.6 * radius : radius, storage.points);
    if (chance(r, 0.8)) def.shape.material = &storage.material;
    if (chance(r, 0.7)) def.rotation = random_rotation(r);
    if (chance(r, 0.5)) def.angular_velocity = to_spin(random_spin(r, fmin(100, length(velocity) / radius)));
    if (permit_sometimes(s, 0.05, OVERLAP)) def.shape.filter = random_filter(s);
    if (permit_sometimes(s, 0.02, OVERLAP)) def.shape.one_way = to_vec(xy(0, 1));
    def.mass = (float)random_mass(s);
    choose_body_settings(s, &def, radius);
    scene_body *body = create_body(s, &def, is_compound ? 1.5 * radius : radius);
    if (is_compound) add_compound_parts(s, body->handle, radius);
    return body;
}

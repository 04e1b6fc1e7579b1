// Vehicles, and their edits.
#include "catalog.h"

// Its wheels fit under a chassis of this length, and need no engine to stand.
static crmd_vehicle_def random_vehicle_def(scene *s, double length, crmd_wheel_def wheels[CRM_MAX_WHEELS]) {
    rng *r = &s->rng;
    crmd_vehicle_def def = {.up = to_vec(xy(0, 1)), .forward = to_vec(xy(1, 0))};
    def.type = chance(r, 0.6) ? CRM_CAR : chance(r, 0.5) ? CRM_TRACKED : CRM_TRAILER;
    if (permit_sometimes(s, 0.2, ENERGY_SOURCE | MOTION)) def.type = CRM_MOTORCYCLE;
    def.every_wheel.radius = (float)(0.1 * length);
    if (chance(r, 0.3)) def.every_wheel.damping_ratio = (float)uniform(r, 0.3, 1.5);
    if (chance(r, 0.3)) def.every_wheel.anti_roll = (float)uniform(r, -1, 3);
    if (chance(r, 0.3)) def.every_wheel.travel = (float)(length * uniform(r, 0.01, 0.06));
    def.no_abs = chance(r, 0.3);
    def.no_traction_control = chance(r, 0.3);
    def.no_steering_assist = chance(r, 0.3);
    def.engine.limited_slip = chance(r, 0.3) ? -1 : 0;
    const int axles = 2 + below(r, 3), sides = IS_3D && def.type != CRM_MOTORCYCLE ? 2 : 1;
    for (int i = 0; i < axles * sides; i++) {
        const int axle = i / sides;
        const vec3 hub = xyz(0.4 - 0.8 * axle / (axles - 1), -0.09, sides > 1 ? 0.5 * (i % 2) - 0.25 : 0);
        wheels[i] = (crmd_wheel_def){.position = to_vec(scale(hub, length))};
    }
    def.wheels = wheels;
    def.wheel_count = axles * sides;
    return def;
}

static void set_random_controls(scene *s, crmd_body vehicle) {
    rng *r = &s->rng;
    crm_vehicle_controls controls = {.brake = chance(r, 0.2)};
    controls.handbrake = chance(r, 0.2);
    if (permit_sometimes(s, 0.7, ENERGY_SOURCE | MOTION)) controls.throttle = (float)uniform(r, -0.5, 1);
    const bool steers_by_motor = crmd_vehicle_definition(s->world, vehicle).type == CRM_TRACKED;
    if (permit_sometimes(s, 0.6, MOTION | (steers_by_motor ? ENERGY_SOURCE : 0)))
        controls.steering = (float)uniform(r, -1, 1);
    CALL(s, crmd_vehicle_set_controls, vehicle, &controls);
}

// It stands on the bottom of its cell, or on a raft there, and may carry a load. Its springs are fitted to the world's
// gravity, so with none they throw it up.
void car(scene *s) {
    rng *r = &s->rng;
    const double length = s->size * uniform(r, 0.3, 0.75);
    if (!s->has_floor || s->entry->cell >= COLUMNS || s->scenario->gravity == 0) s->traits |= MOTION;
    vec3 base = xy(s->center.x, s->center.y - s->size / 2);
    const crm_material material = rough_material(s);
    const double mass = random_mass(s);
    if (chance(r, 0.3)) {
        const vec3 size = scale(xyz(0.95, 0.06, 0.6), s->size);
        create_box(s, add(base, xy(0, size.y / 2)), size, &material, mass * log_uniform(r, 0.1, 3));
        base.y += size.y;
    }
    crmd_body_def chassis = {.position = to_vec(add(base, xy(0, 0.19 * length))), .mass = (float)mass};
    chassis.shape = (crmd_shape_def){.geometry = box(scale(xyz(1, 0.18, 0.45), length)), .material = &material};
    if (permit_sometimes(s, 0.7, MOTION)) chassis.velocity = to_vec(random_velocity(s, from_vec(chassis.position)));
    scene_body *body = create_body(s, &chassis, 0.6 * length);
    body->rest_height = base.y - (s->center.y - s->size / 2) + 0.28 * length;
    crmd_wheel_def wheels[CRM_MAX_WHEELS];
    const crmd_vehicle_def def = random_vehicle_def(s, length, wheels);
    CALL(s, crmd_vehicle_create, body->handle, &def);
    set_random_controls(s, body->handle);
    if (permit_sometimes(s, 0.3, MOTION))
        create_box(s, add(base, xy(0, 0.36 * length)), scale(xyz(0.3, 0.15, 0.3), length), &material, random_mass(s));
}

// Edits.

// Null if there is none. The choice stays when any other object is dropped.
static const scene_body *choose_vehicle(scene *s) {
    const uint64_t salt = random_bits(&s->rng);
    const scene_body *chosen = NULL;
    for (const scene_body *body = s->bodies; body < s->bodies + s->body_count; body++)
        if (crmd_vehicle_exists(s->world, body->handle) &&
            (!chosen || hash_pair(body->key, salt) > hash_pair(chosen->key, salt)))
            chosen = body;
    return chosen;
}

void drive_vehicle(scene *s) {
    const scene_body *body = choose_vehicle(s);
    if (!body) return;
    set_random_controls(s, body->handle);
    if (!permit_sometimes(s, 0.3, ENERGY_SOURCE)) return;
    const double torque = crmd_body_mass(s->world, body->handle).mass * body->radius;
    crm_wheel_controls own = {.torque = (float)(torque * uniform(&s->rng, -1, 1))};
    own.steer_angle = (float)uniform(&s->rng, -1, 1);
    CALL(s, crmd_vehicle_set_wheel_controls, body->handle, 0, &own);
}

void refit_vehicle(scene *s) {
    const scene_body *body = choose_vehicle(s);
    if (!body || crmd_body_type(s->world, body->handle) != CRM_DYNAMIC) return;
    crmd_wheel_def wheels[CRM_MAX_WHEELS];
    const crmd_vehicle_def def = random_vehicle_def(s, body->radius / 0.6, wheels);
    CALL(s, crmd_vehicle_set_definition, body->handle, &def);
}

void remove_wheels(scene *s) {
    const scene_body *body = choose_vehicle(s);
    if (body) CALL(s, crmd_vehicle_destroy, body->handle);
}

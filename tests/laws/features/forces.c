// Force regions and particles, with their edits, and the edits of a whole world.
#include "catalog.h"

static crmd_region_def random_region(scene *s) {
    rng *r = &s->rng;
    const double size = s->size * uniform(r, 0.5, 2);
    const crmd_geometry forms[] = {
        {0}, crmd_ball((float)size), box(xyz(size, size, size)), crmd_plane(to_vec(xy(0, 1)))};
    crmd_region_def def = {.geometry = forms[below(r, 4)], .position = to_vec(s->center)};
    if (chance(r, 0.3)) def.rotation = random_rotation(r);
    if (chance(r, 0.3)) def.gravity = to_vec(random_vector(r, 20));
    def.replaces_gravity = chance(r, 0.2);
    if (chance(r, 0.25)) def.attraction = (float)uniform(r, -10, 20), def.attraction_radius = (float)(size / 2);
    if (chance(r, 0.4)) def.flow = to_vec(random_vector(r, s->scenario->speed));
    if (chance(r, 0.4)) def.drag = (float)log_uniform(r, 0.1, 20);
    if (chance(r, 0.4)) def.density = (float)log_uniform(r, 1, 2000);
    return def;
}

void region(scene *s) {
    const crmd_region_def def = random_region(s);
    s->regions[s->region_count++] = (scene_region){CREATE(s, region, crmd_region_create, &def), new_key(s)};
}

static crmd_emitter random_emitter(scene *s) {
    rng *r = &s->rng;
    crmd_emitter emitter = {.position = to_vec(s->center), .size = to_vec(scale(xyz(1, 1, 1), 0.2 * s->size))};
    emitter.velocity = to_vec(random_velocity(s, s->center));
    emitter.spread = (float)(s->scenario->speed * uniform(r, 0, 0.5));
    if (chance(r, 0.7)) emitter.lifetime = emitter.lifetime_spread = (float)uniform(r, 0.1, 1);
    emitter.rate = (float)log_uniform(r, 5, 100);
    const scene_body *carrier = chance(r, 0.3) && s->step > 0 ? choose_body(s, MOVABLE) : NULL;
    if (carrier) emitter.body = carrier->handle, emitter.position = to_vec(xy(0, 0));
    return emitter;
}

void particle_set(scene *s) {
    rng *r = &s->rng;
    crmd_particles_def def = {.capacity = 4 * s->entry->parts, .emitter = random_emitter(s)};
    def.seed = (uint32_t)below(r, 1000);
    def.collide = chance(r, 0.8);
    if (chance(r, 0.5)) def.radius = (float)(0.01 * s->size);
    def.restitution = (float)uniform(r, 0, 1);
    def.friction = (float)uniform(r, 0, 1);
    if (chance(r, 0.3)) def.linear_drag = def.quadratic_drag = (float)log_uniform(r, 0.1, 3);
    if (chance(r, 0.3)) def.density = (float)log_uniform(r, 100, 3000);
    s->particles[s->particles_count++] =
        (scene_particles){CREATE(s, particles, crmd_particles_create, &def), new_key(s)};
}

// Edits.

void change_region(scene *s) {
    const crmd_region chosen = choose_region(s);
    const crmd_region_def def = random_region(s);
    if (!chosen.id)
        region(s);
    else if (chance(&s->rng, 0.6))
        CALL(s, crmd_region_set, chosen, &def);
    else
        CALL(s, crmd_region_destroy, chosen);
}

void change_particles(scene *s) {
    const crmd_particles set = choose_particles(s);
    if (!set.id) return;
    const crmd_emitter emitter = random_emitter(s);
    switch (below(&s->rng, 4)) {
    case 0: CALL(s, crmd_particles_destroy, set); break;
    case 1: CALL(s, crmd_particles_set_emitter, set, NULL); break;
    case 2: CALL(s, crmd_particles_set_emitter, set, &emitter); break;
    default: CALL(s, crmd_particles_emit, set, &emitter, 10);
    }
}

void explode(scene *s) {
    crmd_explosion explosion = {.position = to_vec(random_point(s))};
    explosion.radius = (float)(s->size * uniform(&s->rng, 0.3, 2));
    const double speed = s->scenario->speed * uniform(&s->rng, -0.3, 1);
    // An impulse goes by area, so it gives that speed to the lightest body that a world can have.
    if (chance(&s->rng, 0.4))
        explosion.impulse = (float)(speed * 20 * s->size / sqrt(s->scenario->mass_ratio));
    else
        explosion.speed = (float)speed;
    CALL(s, crmd_world_explode, &explosion);
}

void set_gravity(scene *s) {
    const vec3 gravity = chance(&s->rng, 0.2) ? xy(0, 0) : random_vector(&s->rng, 20);
    CALL(s, crmd_world_set_gravity, to_vec(gravity));
}

void set_pairing(scene *s) {
    const crm_material a = {.id = CRM_FIRST_OWN_MATERIAL}, b = {.id = a.id + (uint32_t)below(&s->rng, 2)};
    crm_pairing pairing = {.friction = (float)uniform(&s->rng, 0, 1)};
    pairing.restitution = (float)uniform(&s->rng, 0, 1);
    if (chance(&s->rng, 0.8))
        CALL(s, crmd_world_set_pairing, &a, &b, &pairing);
    else
        CALL(s, crmd_world_set_pairing, &a, &b, NULL);
}

void add_label(scene *s) {
    const crmd_label label = {.name = "place", .pose.position = to_vec(s->center)};
    CALL(s, crmd_world_add_label, &label);
}

// Brings a lively world to sleep at once, so that the edits after it meet sleepers.
void sleep_everything(scene *s) {
    for (int i = 0; i < s->body_count; i++) {
        const crmd_body body = s->bodies[i].handle;
        if (crmd_body_exists(s->world, body) && crmd_body_is_awake(s->world, body))
            CALL(s, crmd_body_set_awake, body, false);
    }
}

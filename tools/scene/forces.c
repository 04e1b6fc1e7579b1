// Reads a body's effects, the regions, the explosions and the sets of particles.
#include "forces.h"

#include "parts.h"

#include <stdlib.h>

static float read_amount(scene_object *object, const char *key) {
    return scene_float(scene_get(object, key), 0, SCENE_NOT_NEGATIVE);
}

static float read_signed(scene_object *object, const char *key) {
    return scene_float(scene_get(object, key), 0, SCENE_ANY);
}

enum { MOST_REGIONS = 256 }; // that a world holds

static crmd_vec read_vec(scene_object *object, const char *key) { return crmd_scene_vec(scene_get(object, key)); }

static crmd_floor read_floor(scene_node node, crmd_vec *roll) {
    static const char *const footings[] = {"sliding", "rolling", "driving", NULL};
    crmd_floor floor = {0};
    if (!node.json) return floor;
    scene_object object = scene_as_object(node);
    floor.footing = (crm_footing)(CRM_FLOOR_SLIDING + scene_choice(scene_need(&object, "footing"), 0, footings));
    floor.friction = read_amount(&object, "friction");
    floor.gravity = scene_float(scene_get(&object, "gravity"), 0, SCENE_POSITIVE);
    if (floor.footing != CRM_FLOOR_SLIDING) floor.rolling_resistance = read_amount(&object, "rolling_resistance");
    if (floor.footing == CRM_FLOOR_ROLLING) {
        floor.spin_friction = read_amount(&object, "spin_friction");
        *roll = read_vec(&object, "roll");
    }
    if (floor.footing == CRM_FLOOR_DRIVING) {
        floor.wheelbase = read_amount(&object, "wheelbase");
        floor.steering = read_signed(&object, "steering");
    }
    scene_finish(&object);
    return floor;
}

crmd_effects crmd_scene_effects(scene_object *body, crmd_vec *roll) {
    const scene_node gravity = scene_get(body, "gravity");
    crmd_effects effects = {.own_gravity = gravity.json != NULL, .gravity = crmd_scene_vec(gravity)};
    effects.linear_drag = read_amount(body, "linear_drag");
    effects.quadratic_drag = read_amount(body, "quadratic_drag");
    effects.thrust = read_vec(body, "thrust");
    effects.thrust_point = read_vec(body, "thrust_point");
    effects.brake = read_amount(body, "brake");
    effects.brake_torque = read_amount(body, "brake_torque");
    effects.floor = read_floor(scene_get(body, "floor"), roll);
    return effects;
}

static crmd_region_def read_region(scene_object *region) {
    static const char *const names[] = {"everywhere", "ball", "box", "plane", NULL};
    static const crm_geometry_type types[] = {CRM_NO_GEOMETRY, CRM_BALL, CRM_BOX, CRM_PLANE};
    crmd_region_def def = {.geometry.type = types[scene_choice(scene_get(region, "type"), 0, names)]};
    if (def.geometry.type == CRM_BALL)
        def.geometry.radius = scene_float(scene_need(region, "radius"), 1, SCENE_POSITIVE);
    if (def.geometry.type == CRM_BOX) def.geometry.size = crmd_scene_vec(scene_need(region, "size"));
    if (def.geometry.type == CRM_PLANE) def.geometry.normal = crmd_scene_vec(scene_need(region, "normal"));
    def.position = crmd_scene_place(scene_get(region, "position"));
    def.rotation = crmd_scene_rotation(region);
    def.ignore = crmd_scene_layers(scene_get(region, "ignore"));
    def.gravity = read_vec(region, "gravity");
    def.replaces_gravity = scene_bool(scene_get(region, "replaces_gravity"), false);
    def.attraction = read_signed(region, "attraction");
    def.attraction_radius = read_amount(region, "attraction_radius");
    def.flow = read_vec(region, "flow");
    def.drag = read_amount(region, "drag");
    def.density = read_amount(region, "density");
    def.drag_coefficient = scene_float(scene_get(region, "drag_coefficient"), 0, SCENE_POSITIVE);
    return def;
}

bool crmd_scene_add_regions(crmd_world *world, scene_node list) {
    scene_file *scene = list.scene;
    const int count = scene_count(list);
    crmd_region_def *defs = scene->regions = calloc((size_t)count + 1, sizeof *defs);
    if (!defs) return scene_refuse(list, "out of memory");
    for (int i = 0; i < count; i++) {
        scene_object object = scene_as_object(scene_item(&list, i));
        defs[i] = read_region(&object);
        if (!scene_finish(&object)) return false;
        if (!crmd_region_create(world, &defs[i]).id) return crmd_scene_engine_refused(object.node);
    }
    scene->region_count = count;
    return !scene->error[0];
}

void crmd_scene_refresh_regions(const crmd_world *world, scene_file *scene) {
    crmd_region handles[MOST_REGIONS];
    crmd_region_def *defs = scene->regions;
    const int count = crmd_world_regions(world, handles, MOST_REGIONS);
    for (int i = 0; i < count && i < MOST_REGIONS; i++) defs[i].position = crmd_region_read(world, handles[i]).position;
}

static int compare_times(const void *a, const void *b) {
    const crmd_scene_explosion *first = a, *second = b;
    return first->time != second->time ? (first->time > second->time) - (first->time < second->time)
                                       : first->index - second->index;
}

bool crmd_scene_add_explosions(crmd_world *world, scene_node list) {
    scene_file *scene = list.scene;
    const int count = scene_count(list);
    crmd_scene_explosion *all = scene->explosions = calloc((size_t)count + 1, sizeof *all);
    if (!all) return scene_refuse(list, "out of memory");
    for (int i = 0; i < count; i++) {
        scene_object object = scene_as_object(scene_item(&list, i));
        crmd_explosion *explosion = &all[i].explosion;
        all[i].index = i;
        all[i].time = read_amount(&object, "time");
        explosion->position = crmd_scene_place(scene_get(&object, "position"));
        all[i].origin = crmd_world_origin(world);
        explosion->radius = scene_float(scene_need(&object, "radius"), 1, SCENE_POSITIVE);
        explosion->impulse = read_signed(&object, "impulse");
        explosion->speed = read_signed(&object, "speed");
        explosion->ignore = crmd_scene_layers(scene_get(&object, "ignore"));
        if (!scene_finish(&object)) return false;
        // The world is still empty, so this only has the engine check it.
        if (crmd_world_explode(world, explosion) != CRM_OK) return crmd_scene_engine_refused(object.node);
    }
    qsort(all, (size_t)count, sizeof *all, compare_times);
    scene->explosion_count = count;
    return !scene->error[0];
}

void crmd_scene_explode(scene_file *scene, crmd_world *world, double time, double step) {
    const crmd_scene_explosion *all = scene->explosions;
    const crmd_dvec origin = crmd_world_origin(world);
    for (; scene->exploded < scene->explosion_count && all[scene->exploded].time < time + step / 2; scene->exploded++) {
        crmd_world_set_origin(world, all[scene->exploded].origin);
        crmd_world_explode(world, &all[scene->exploded].explosion);
        crmd_world_set_origin(world, origin);
    }
}

static crmd_emitter read_emitter(scene_object *set) {
    const scene_node position = scene_get(set, "position"), body = scene_get(set, "body");
    crmd_emitter emitter = {.position = body.json ? crmd_scene_vec(position) : crmd_scene_place(position)};
    emitter.size = read_vec(set, "size");
    emitter.velocity = read_vec(set, "velocity");
    emitter.spread = read_amount(set, "spread");
    emitter.lifetime = scene_float(scene_get(set, "lifetime"), 0, SCENE_POSITIVE);
    emitter.lifetime_spread = read_amount(set, "lifetime_spread");
    emitter.rate = read_amount(set, "rate");
    emitter.body = crmd_scene_named_body(body);
    return emitter;
}

static crmd_particles_def read_set(scene_object *set) {
    crmd_particles_def def = {.emitter = read_emitter(set)};
    def.capacity = (int)scene_integer(scene_get(set, "capacity"), 0, 1, SCENE_MAX_PARTICLES);
    def.seed = (uint32_t)scene_integer(scene_get(set, "seed"), 0, 0, UINT32_MAX);
    const scene_node gravity = scene_get(set, "gravity");
    def.own_gravity = gravity.json != NULL;
    def.gravity = crmd_scene_vec(gravity);
    def.linear_drag = read_amount(set, "linear_drag");
    def.quadratic_drag = read_amount(set, "quadratic_drag");
    def.density = scene_float(scene_get(set, "density"), 0, SCENE_POSITIVE);
    def.filter = crmd_scene_filter(set);
    def.collide = scene_bool(scene_get(set, "collide"), false);
    def.radius = read_amount(set, "radius");
    def.restitution = scene_float(scene_get(set, "restitution"), 0, SCENE_FRACTION);
    def.friction = read_amount(set, "friction");
    return def;
}

// Room for the burst, and for all that the stream keeps alive; ten seconds of it if they live for ever.
static int fitting_capacity(const crmd_emitter *emitter, int burst) {
    const double life = (double)emitter->lifetime + emitter->lifetime_spread;
    const double needed = burst + emitter->rate * (life > 0 ? life : 10) + 2;
    return needed < SCENE_MAX_PARTICLES ? (int)needed : SCENE_MAX_PARTICLES;
}

bool crmd_scene_add_particles(crmd_world *world, scene_node list) {
    scene_file *scene = list.scene;
    const int count = scene_count(list);
    scene->particle_ids = calloc((size_t)count + 1, sizeof *scene->particle_ids);
    if (!scene->particle_ids) return scene_refuse(list, "out of memory");
    for (int i = 0, room = 0; i < count; i++) {
        scene_object object = scene_as_object(scene_item(&list, i));
        crmd_particles_def def = read_set(&object);
        const int burst =
            (int)scene_integer(scene_get(&object, "count"), 0, 0, def.capacity ? def.capacity : SCENE_MAX_PARTICLES);
        if (!scene_finish(&object)) return false;
        if (!def.capacity) def.capacity = fitting_capacity(&def.emitter, burst);
        room += def.capacity;
        if (room > SCENE_MAX_PARTICLES)
            return scene_refuse(object.node, "a scene holds at most %d particles", SCENE_MAX_PARTICLES);
        const crmd_particles set = crmd_particles_create(world, &def);
        if (!set.id) return crmd_scene_engine_refused(object.node);
        crmd_particles_emit(world, set, &def.emitter, burst);
        scene->particle_ids[scene->particle_set_count++] = set.id;
    }
    return !scene->error[0];
}

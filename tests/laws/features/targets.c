// Chooses what an edit acts on. It takes the candidate with the greatest hash of its key and a random number
// (rendezvous hashing; Thaler and Ravishankar, 1998), so the choice stays when any other object is dropped.
#include "parts.h"

enum { MAX_CONTACTS = 16 };

typedef struct choice {
    uint64_t salt, best;
    int index; // -1 while there is no candidate
} choice;

static choice begin_choice(scene *s) { return (choice){.salt = random_bits(&s->rng), .index = -1}; }

// A preferred candidate wins over any that is not.
static void consider(choice *c, int index, uint64_t key, bool preferred) {
    const uint64_t score = hash_pair(key, c->salt) >> 1 | (uint64_t)preferred << 63;
    if (c->index < 0 || score > c->best) c->best = score, c->index = index;
}

static bool is_sleeper(const crmd_world *world, crmd_body body) {
    return crmd_body_type(world, body) == CRM_DYNAMIC && !crmd_body_is_awake(world, body);
}

static bool is_kinematic(const crmd_world *world, crmd_body body) {
    return crmd_body_type(world, body) == CRM_KINEMATIC;
}

static bool touches(const crmd_world *world, crmd_body body, bool (*test)(const crmd_world *, crmd_body)) {
    crmd_contact contacts[MAX_CONTACTS];
    const int count = crmd_body_contacts(world, body, contacts, MAX_CONTACTS);
    for (int i = 0; i < count && i < MAX_CONTACTS; i++)
        if (test(world, contacts[i].other_body)) return true;
    return false;
}

// Half of the choices prefer a kinematic body that sleepers touch, or one of those sleepers.
const scene_body *choose_body(scene *s, unsigned types) {
    enum { GROUND_TRAITS = OUTSIDE_FORCE | ENERGY_SOURCE | OVERLAP };
    const double aim = uniform(&s->rng, 0, 1);
    const bool with_ground = chance(&s->rng, 0.3) && !(GROUND_TRAITS & ~s->scenario->edit_traits);
    choice c = begin_choice(s);
    for (int i = 0; i < s->body_count; i++) {
        const crmd_body body = s->bodies[i].handle;
        if (!crmd_body_exists(s->world, body) || !(types & 1U << crmd_body_type(s->world, body))) continue;
        if (s->bodies[i].is_ground && !with_ground) continue;
        const bool is_carrier = aim < 0.35 && is_kinematic(s->world, body) && touches(s->world, body, is_sleeper);
        const bool is_rider = aim > 0.85 && is_sleeper(s->world, body) && touches(s->world, body, is_kinematic);
        consider(&c, i, s->bodies[i].key, is_carrier || is_rider);
    }
    if (c.index < 0) return NULL;
    if (s->bodies[c.index].is_ground) s->traits |= GROUND_TRAITS;
    return &s->bodies[c.index];
}

static int list_shapes(const scene *s, crmd_body body, crmd_shape *shapes) {
    const int count = crmd_body_exists(s->world, body) ? crmd_body_shapes(s->world, body, shapes, MAX_SHAPES) : 0;
    return count < MAX_SHAPES ? count : MAX_SHAPES;
}

crmd_shape choose_shape(scene *s, crmd_body body) {
    crmd_shape shapes[MAX_SHAPES] = {{0}};
    const int count = list_shapes(s, body, shapes);
    return shapes[below(&s->rng, count > 0 ? count : 1)];
}

static crmd_shape shape_of_type(const scene *s, crmd_body body, crm_geometry_type type) {
    crmd_shape shapes[MAX_SHAPES];
    for (int i = list_shapes(s, body, shapes) - 1; i >= 0; i--)
        if (crmd_shape_geometry(s->world, shapes[i]).type == type) return shapes[i];
    return (crmd_shape){0};
}

crmd_shape choose_shape_of_type(scene *s, crm_geometry_type type) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->body_count; i++)
        if (shape_of_type(s, s->bodies[i].handle, type).id) consider(&c, i, s->bodies[i].key, false);
    return c.index < 0 ? (crmd_shape){0} : shape_of_type(s, s->bodies[c.index].handle, type);
}

bool has_plane_or_terrain(const scene *s, crmd_body body) {
    for (int type = CRM_PLANE; type <= CRM_HEIGHT_FIELD; type++)
        if (type != CRM_SEGMENT && shape_of_type(s, body, (crm_geometry_type)type).id) return true;
    return false;
}

crmd_joint choose_joint(scene *s) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->joint_count; i++)
        if (crmd_joint_exists(s->world, s->joints[i].handle)) consider(&c, i, s->joints[i].key, false);
    return c.index < 0 ? (crmd_joint){0} : s->joints[c.index].handle;
}

const scene_rig *choose_rig(scene *s) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->rig_count; i++)
        if (crmd_rig_exists(s->world, s->rigs[i].handle)) consider(&c, i, s->rigs[i].key, false);
    return c.index < 0 ? NULL : &s->rigs[c.index];
}

const crmd_ragdoll *choose_ragdoll(scene *s) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->ragdoll_count; i++) consider(&c, i, s->ragdolls[i].key, false);
    return c.index < 0 ? NULL : &s->ragdolls[c.index].handle;
}

scene_character *choose_character(scene *s) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->character_count; i++) {
        const scene_character *character = &s->characters[i];
        if (!crmd_shape_exists(s->world, character->shape)) continue;
        if (crmd_body_is_enabled(s->world, character->handle) &&
            crmd_body_type(s->world, character->handle) != CRM_STATIC)
            consider(&c, i, character->key, false);
    }
    return c.index < 0 ? NULL : &s->characters[c.index];
}

crmd_region choose_region(scene *s) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->region_count; i++)
        if (crmd_region_exists(s->world, s->regions[i].handle)) consider(&c, i, s->regions[i].key, false);
    return c.index < 0 ? (crmd_region){0} : s->regions[c.index].handle;
}

crmd_particles choose_particles(scene *s) {
    choice c = begin_choice(s);
    for (int i = 0; i < s->particles_count; i++)
        if (crmd_particles_exists(s->world, s->particles[i].handle)) consider(&c, i, s->particles[i].key, false);
    return c.index < 0 ? (crmd_particles){0} : s->particles[c.index].handle;
}

vec3 random_point(scene *s) {
    const vec3 offset = random_vector(&s->rng, 0.5 * s->size);
    const scene_body *body = chance(&s->rng, 0.5) ? choose_body(s, DYNAMIC) : NULL;
    if (!body) return add(s->center, offset);
    return add_scaled(from_vec(crmd_body_center(s->world, body->handle)), offset, 0.3);
}

// A game whose every move is read from the fuzzer's input: the calls that change a world.
#pragma once

#include "defs.h"

enum { KEPT = 16, MAX_BODIES = 48 };

// The latest handles of one kind. Some are stale, or of a world that has been rolled back.
typedef struct handle_list {
    uint64_t ids[KEPT];
    int count;
} handle_list;

typedef struct game {
    fuzz_input in;
    limited_allocator memory;
    int failures; // calls that have been refused
    crmd_world_def def;
    crmd_world *world;
    handle_list bodies, joints, rigs, regions, particle_sets, characters;
    crmd_ragdoll doll;
    bool at_rest;       // it began with sleeping crates, and no allocation is made to fail
    bool reloads;       // the world is saved and loaded before each step
    bool out_of_memory; // it has run out of memory, which a copy need not do at the same call
    uint64_t history;   // a hash of the world and its events after each step
} game;

static inline void keep(handle_list *on, uint64_t id) {
    if (id) on->ids[on->count++ % KEPT] = id;
}

static inline uint64_t take(game *g, const handle_list *from) {
    const int byte = byte_of(&g->in), count = from->count < KEPT ? from->count : KEPT;
    const uint64_t id = count && byte < 240 ? from->ids[byte % count] : 0;
    return byte == 255 ? from->ids[0] ^ UINT64_C(1) << below(&g->in, 64) : id;
}

static inline crmd_body any_body(game *g) { return (crmd_body){take(g, &g->bodies)}; }

static inline crmd_shape any_shape(game *g) {
    crmd_shape shapes[4] = {{0}};
    const crmd_body body = any_body(g);
    const int count = crmd_body_exists(g->world, body) ? crmd_body_shapes(g->world, body, shapes, 4) : 0;
    return shapes[count ? below(&g->in, count) % 4 : 0];
}

static inline void add_body(game *g) {
    const crmd_body_def def = body_def(&g->in);
    if (crmd_world_bodies(g->world, NULL, 0) < MAX_BODIES) keep(&g->bodies, crmd_body_create(g->world, &def).id);
}

static inline void change_body(game *g) {
    crmd_world *world = g->world;
    fuzz_input *in = &g->in;
    const crmd_body body = any_body(g);
    const crmd_vec v = spot(in);
    switch (below(in, 23)) {
    case 0: crmd_body_set_velocity(world, body, crmd_scale(v, 50)); break;
    case 1: crmd_body_set_angular_velocity(world, body, spin(in, 50)); break;
    case 2: crmd_body_teleport(world, body, (crmd_pose){v, rotation(in)}); break;
    case 3: crmd_body_move_to(world, body, (crmd_pose){.position = v}, between(in, 0.01f, 1)); break;
    case 4: crmd_body_apply_force(world, body, vec(in, 1e5f)); break;
    case 5: crmd_body_apply_force_at(world, body, vec(in, 1e5f), v); break;
    case 6: crmd_body_apply_torque(world, body, spin(in, 1e4f)); break;
    case 7: crmd_body_apply_impulse(world, body, vec(in, 1e4f)); break;
    case 8: crmd_body_apply_impulse_at(world, body, vec(in, 1e4f), v); break;
    case 9: crmd_body_apply_angular_impulse(world, body, spin(in, 999)); break;
    case 10: crmd_body_set_constant_force(world, body, vec(in, 1e4f)); break;
    case 11: {
        const crmd_mass mass = {between(in, 1, 999), maybe_vec(in, 1), crmd_inertia_uniform(between(in, 0, 99))};
        crmd_body_set_mass(world, body, seldom(in) ? NULL : &mass);
        break;
    }
    case 12: crmd_body_set_type(world, body, (crm_body_type)whole(in, 3)); break;
    case 13: crmd_body_set_enabled(world, body, flag(in)); break;
    case 14: crmd_body_set_awake(world, body, flag(in)); break;
    case 15: crmd_body_set_never_sleep(world, body, flag(in)); break;
    case 16: crmd_body_set_locks(world, body, (uint32_t)whole(in, 64)); break;
    case 17: (flag(in) ? crmd_body_set_linear_damping : crmd_body_set_angular_damping)(world, body, v.x); break;
    case 18: {
        const crmd_effects own = effects(in);
        crmd_body_set_effects(world, body, &own);
        break;
    }
    case 19: crmd_body_set_roll(world, body, v); break;
    case 20: crmd_body_drop_through(world, body); break;
    case 21: crmd_body_set_user_data(world, body, g), crmd_body_set_sleep_speed(world, body, v.x); break;
    default: crmd_body_destroy(world, body); break;
    }
}

// Adds scaled uses of any geometry, which may be shared. The shapes outlive the game's hold on it.
static inline void add_uses(game *g) {
    fuzz_input *in = &g->in;
    const int kind = below(in, 4);
    crmd_body_def def = {.type = kind ? CRM_DYNAMIC : flag(in) ? CRM_KINEMATIC : CRM_STATIC};
    def.shape.geometry = kind == 0 ? ground(in) : kind == 1 ? compound(in) : kind == 2 ? outline(in) : convex(in);
    const crmd_shared_geometry_def shared_def = {def.shape.geometry, g->def.units_per_meter, g->def.allocator,
                                                 g->def.log};
    const bool shares = flag(in);
    crmd_shared_geometry *shared = shares ? crmd_shared_geometry_create(&shared_def) : NULL;
    if (shared) def.shape.geometry = crmd_shared(shared);
    // A use that is refused changes nothing, though one before it may have.
    for (int uses = 1 + below(in, 2); uses && shares == (shared != NULL); uses--) {
        def.position = spot(in);
        def.shape.scale = scale(in);
        const uint64_t hash = crmd_world_hash(g->world);
        if (crmd_world_bodies(g->world, NULL, 0) < MAX_BODIES) keep(&g->bodies, crmd_body_create(g->world, &def).id);
        if (g->failures) REQUIRE(crmd_world_hash(g->world) == hash);
        g->failures = 0;
    }
    crmd_shared_geometry_release(shared);
}

static inline void change_surface(game *g) { edit_surface(g->world, any_shape(g), &g->in); }

static inline void change_rules(game *g) {
    crmd_world *world = g->world;
    fuzz_input *in = &g->in;
    const crmd_shape shape = any_shape(g);
    const crmd_body body = any_body(g), other = any_body(g);
    switch (below(in, 9)) {
    case 0: crmd_shape_set_geometry(world, shape, shape_def(in, seldom(in)).geometry); break;
    case 1: crmd_shape_set_scale(world, shape, flag(in) ? crmd_splat(number(in, 3)) : maybe_vec(in, 3)); break;
    case 2: crmd_shape_set_local_pose(world, shape, pose(in)); break;
    case 3: crmd_shape_set_surface_velocity(world, shape, maybe_vec(in, 9)); break;
    case 4: crmd_body_set_stop_at_hit(world, body, !seldom(in)); break;
    case 5: crmd_body_set_ignoring(world, body, other, !crmd_body_is_ignoring(world, body, other)); break;
    case 6: crmd_shape_set_hooks(world, shape, (uint32_t)whole(in, 4)); break;
    default: crmd_shape_set_max_impulse(world, shape, between(in, 0, 999)); break;
    }
}

static inline void change_shape(game *g) {
    crmd_world *world = g->world;
    fuzz_input *in = &g->in;
    const crmd_shape shape = any_shape(g);
    switch (below(in, 9)) {
    case 0: crmd_shape_destroy(world, shape); break;
    case 1: crmd_shape_set_material(world, shape, material(in)); break;
    case 2: crmd_shape_set_filter(world, shape, filter(in)); break;
    case 3: crmd_shape_set_user_data(world, shape, g); break;
    case 4: reshape(world, shape, in); break;
    case 5: {
        const crmd_cell at = cell(in, 0, 4);
        crmd_shape_set_tile(world, shape, at, whole(in, 4));
        break;
    }
    default: {
        const crmd_shape_def def = shape_def(in, seldom(in));
        crmd_shape_create(world, any_body(g), &def);
    }
    }
}

// The fields that only some kinds of joint have. The others seldom get them, and must refuse them.
static inline void add_joint_details(fuzz_input *in, crmd_joint_def *def, crmd_vec points[4], crmd_vec ups[4]) {
    const crm_joint_type type = seldom(in) ? (crm_joint_type)below(in, CRM_PULLEY_JOINT + 1) : def->type;
    if (type == CRM_DISTANCE_JOINT || type == CRM_PULLEY_JOINT) def->length = maybe(in, 9);
    if (type >= CRM_GEAR_JOINT) def->ratio = between(in, -2, 6);
    if (type == CRM_PULLEY_JOINT) def->pulley_a = spot(in), def->pulley_b = spot(in);
    if (type == CRM_GENERAL_JOINT) def->slide_y = drive(in), def->slide_z = drive(in);
    if (type != CRM_GENERAL_JOINT && type != CRM_PATH_JOINT) return;
    def->turn_y = drive(in), def->turn_z = drive(in);
    def->locks = flag(in) ? (uint32_t)whole(in, 64) : 0;
    if (type != CRM_PATH_JOINT) return;
    for (int i = 0; i < 4; i++) points[i] = spot(in), ups[i] = spot(in);
    def->path.points = points;
    def->path.count = below(in, 5);
    def->path.closed = flag(in);
    def->path.ups = flag(in) ? ups : NULL;
}

static inline void add_joint(game *g) {
    fuzz_input *in = &g->in;
    crmd_joint_def def = {.type = (crm_joint_type)whole(in, CRM_PULLEY_JOINT + 1)};
    def.body_a = any_body(g), def.body_b = any_body(g);
    def.anchor = spot(in), def.anchor_b = spot(in), def.axis = spot(in), def.axle = spot(in);
    def.turn = drive(in), def.slide = drive(in), def.swing = drive(in);
    def.break_force = maybe(in, 1e5f), def.break_torque = maybe(in, 1e5f);
    def.collide = seldom(in);
    def.use_frames = below(in, 4) == 3;
    if (def.use_frames) def.frame_a = pose(in), def.frame_b = pose(in);
    crmd_vec points[4], ups[4];
    add_joint_details(in, &def, points, ups);
    keep(&g->joints, crmd_joint_create(g->world, &def).id);
}

static inline void change_joint(game *g) {
    fuzz_input *in = &g->in;
    const crmd_joint joint = {take(g, &g->joints)};
    const crm_drive given = drive(in);
    const crm_freedom freedom = (crm_freedom)whole(in, flag(in) ? CRM_TURN_Z + 1 : 2);
    switch (below(in, 13)) {
    case 0: crmd_joint_destroy(g->world, joint); break;
    case 1: crmd_joint_set_target(g->world, joint, spot(in)); break;
    case 2: crmd_joint_set_target_rotation(g->world, joint, rotation(in)); break;
    case 3: crmd_joint_set_breaking(g->world, joint, maybe(in, 1e4f), given.motor_force); break;
    case 4: crmd_joint_set_user_data(g->world, joint, g); break;
    case 5: crmd_joint_set_ratio(g->world, joint, between(in, -2, 6)); break;
    case 6: crmd_joint_set_motor_speed(g->world, joint, freedom, number(in, 9)); break;
    case 7: crmd_joint_set_motor_force(g->world, joint, freedom, between(in, 0, 9000)); break;
    case 8: crmd_joint_set_limits(g->world, joint, freedom, given.low, maybe(in, 2)); break;
    case 9: crmd_joint_set_spring(g->world, joint, freedom, between(in, 0, 9), given.damping_ratio); break;
    case 10: crmd_joint_set_spring_target(g->world, joint, freedom, number(in, 2)); break;
    default: crmd_joint_set_drive(g->world, joint, freedom, &given); break;
    }
}

static inline crmd_rig make_loose_rig(game *g, crmd_rig_settings settings) {
    fuzz_input *in = &g->in;
    crmd_vec points[4];
    crmd_stick sticks[4];
    float shares[4];
    for (int i = 0; i < 4; i++) {
        points[i] = spot(in);
        shares[i] = between(in, 1, 9);
        sticks[i] = (crmd_stick){i, whole(in, 4), maybe(in, 2), maybe(in, 0.01f), maybe(in, 1), seldom(in), seldom(in)};
    }
    const crmd_bend bend = {0, 1, whole(in, 4), flag(in), maybe(in, 1), between(in, 1, 3), maybe(in, 1)};
    return crmd_rig_create(g->world,
                           &(crmd_rig_def){points, 4, shares, sticks, below(in, 5), &bend, flag(in), settings});
}

static inline void add_rig(game *g) {
    fuzz_input *in = &g->in;
    crmd_world *world = g->world;
    if (crmd_world_stats(world).rigs > 2) return;
    const crmd_rig_settings settings = rig_settings(in);
    const crmd_vec a = spot(in), b = spot(in);
    const float give = maybe(in, 0.01f), tear = maybe(in, 1), length = maybe(in, 6);
    const int kind = below(in, 4), count = whole(in, 5) | 2;
    const crmd_rig rig =
        kind == 0 ? crmd_rope_create(world, &(crmd_rope_def){a, b, count, length, give, tear, maybe(in, 9), settings})
        : kind == 1
            ? crmd_cloth_create(world, &(crmd_cloth_def){a, b, spot(in), count, 2, give, tear, flag(in), settings})
        : kind == 2 ? crmd_stick_figure_create(world, &(crmd_stick_figure_def){a, rotation(in), length, tear, settings})
                    : make_loose_rig(g, settings);
    keep(&g->rigs, rig.id);
}

static inline void change_rig(game *g) {
    fuzz_input *in = &g->in;
    const crmd_rig rig = {take(g, &g->rigs)};
    const int index = whole(in, 6);
    switch (below(in, 8)) {
    case 0: crmd_rig_pin(g->world, rig, index, spot(in)); break;
    case 1: crmd_rig_set_point_velocity(g->world, rig, index, vec(in, 50)); break;
    case 2: crmd_rig_release(g->world, rig, index); break;
    case 3: crmd_rig_cut(g->world, rig, index); break;
    case 4: crmd_rig_destroy(g->world, rig); break;
    default: crmd_rig_attach(g->world, rig, index, any_body(g)); break;
    }
}

static inline void add_ragdoll(game *g) {
    fuzz_input *in = &g->in;
    if (crmd_world_bodies(g->world, NULL, 0) > MAX_BODIES / 2) return;
    const crmd_ragdoll_settings settings = ragdoll_settings(in);
    crmd_bone bones[3];
    for (int i = 0; i < 3; i++)
        bones[i] = (crmd_bone){seldom(in) ? whole(in, 3) : i - 1,
                               vec(in, 1),
                               vec(in, 1),
                               .radius = maybe(in, 0.3f),
                               .mass = maybe(in, 9),
                               .extra_inertia = maybe(in, 1),
                               .joint = (crm_joint_type)whole(in, 2),
                               .axis = vec(in, 1),
                               .turn = drive(in),
                               .break_force = maybe(in, 1e4f)};
    g->doll = seldom(in) ? crmd_humanoid_create(g->world,
                                                &(crmd_humanoid_def){maybe(in, 3), maybe(in, 99), flag(in), settings})
                         : crmd_ragdoll_create(g->world, &(crmd_ragdoll_def){bones, 3, settings});
    keep(&g->bodies, g->doll.bodies[1].id);
    keep(&g->joints, g->doll.joints[1].id);
}

static inline void change_ragdoll(game *g) {
    fuzz_input *in = &g->in;
    crmd_pose before[CRM_HUMANOID_BONES] = {0}, after[CRM_HUMANOID_BONES];
    float strengths[CRM_HUMANOID_BONES] = {0, between(in, 0, 99), between(in, 0, 99)};
    const int count = g->doll.bone_count;
    crmd_ragdoll_poses(g->world, &g->doll, before, CRM_HUMANOID_BONES);
    memcpy(after, before, sizeof after);
    after[1] = pose(in);
    g->failures = 0;
    switch (below(in, 5)) {
    case 0: crmd_ragdoll_drive(g->world, &g->doll, after, strengths, count); break;
    case 1: crmd_ragdoll_set_poses(g->world, &g->doll, after, count); break;
    case 2: crmd_ragdoll_take_over(g->world, &g->doll, before, after, count, between(in, 0.01f, 1)); break;
    case 3:
        keep(&g->joints, crmd_ragdoll_pull(g->world, &g->doll, whole(in, 3), after[1].position, strengths[1]).id);
        break;
    default: crmd_ragdoll_destroy(g->world, &g->doll); break;
    }
}

static inline void add_character(game *g) {
    fuzz_input *in = &g->in;
    const crmd_character_def def = {convex(in),   spot(in),     maybe_vec(in, 1), seldom(in),      maybe(in, 1.5f),
                                    maybe(in, 1), maybe(in, 1), maybe(in, 999),   maybe(in, 9000), filter(in),
                                    NULL,         seldom(in),   maybe(in, 3)};
    const crmd_body body = g->characters.count < 4 ? crmd_character_create(g->world, &def) : (crmd_body){0};
    keep(&g->characters, body.id);
    keep(&g->bodies, body.id);
}

static inline void steer_character(game *g) {
    fuzz_input *in = &g->in;
    crmd_world *world = g->world;
    const crmd_body character = {take(g, &g->characters)};
    const crmd_vec v = vec(in, 9);
    const float seconds = between(in, 1 / 60.0f, 0.5f);
    switch (below(in, 10)) {
    case 0: crmd_character_set_up_direction(world, character, v); break;
    case 1: crmd_body_drop_through(world, character); break;
    case 2: crmd_character_pick_up(world, character, any_body(g), crmd_scale(v, 0.1f)); break;
    case 3: crmd_character_throw(world, character, v); break;
    case 4: crmd_character_set_velocity(world, character, v); break;
    case 7: crmd_character_set_geometry(world, character, convex(in), NULL); break;
    case 5:
    case 6: crmd_character_move(world, character, v, vec(in, 20), seconds, NULL); break;
    default: {
        const crmd_platformer feel = {between(in, 1, 9),
                                      maybe(in, 1),
                                      maybe(in, 1),
                                      maybe(in, 1),
                                      between(in, 1, 3),
                                      maybe(in, 1),
                                      maybe(in, 1),
                                      maybe(in, 3),
                                      maybe(in, 9),
                                      maybe(in, 1),
                                      maybe(in, 1),
                                      maybe(in, 1),
                                      maybe(in, 3),
                                      1,
                                      2};
        const crmd_controls controls = {crmd_scale(v, 0.1f), number(in, 1), flag(in), seldom(in)};
        crmd_character_drive(world, character, &feel, &controls, seconds, NULL);
    }
    }
}

static inline void change_particles(game *g) {
    fuzz_input *in = &g->in;
    const crmd_particles particles = {take(g, &g->particle_sets)};
    const crmd_emitter emitter = {spot(in),     vec_between(in, 0, 2), vec(in, 20),    maybe(in, 9),
                                  maybe(in, 1), maybe(in, 1),          maybe(in, 999), {flag(in) ? any_body(g).id : 0}};
    switch (below(in, 5)) {
    case 0: crmd_particles_emit(g->world, particles, &emitter, whole(in, 20)); break;
    case 1: crmd_particles_set_emitter(g->world, particles, seldom(in) ? NULL : &emitter); break;
    case 2: crmd_particles_destroy(g->world, particles); break;
    default: {
        const crmd_particles_def def = {
            whole(in, 20) | 1, emitter,    1,           seldom(in),      maybe_vec(in, 20), maybe(in, 9), maybe(in, 9),
            maybe(in, 2000),   filter(in), !seldom(in), maybe(in, 0.3f), maybe(in, 1),      maybe(in, 1)};
        if (g->particle_sets.count < 4 && (def.capacity < 999 || def.capacity > 1 << 20))
            keep(&g->particle_sets, crmd_particles_create(g->world, &def).id);
    }
    }
}

static inline void change_world(game *g) {
    fuzz_input *in = &g->in;
    crmd_world *world = g->world;
    const int what = below(in, 8);
    const crmd_region_def region = what < 3 ? region_def(in) : (crmd_region_def){0};
    switch (what) {
    case 0:
    case 1: keep(&g->regions, crmd_region_create(world, &region).id); break;
    case 2: crmd_region_set(world, (crmd_region){take(g, &g->regions)}, &region); break;
    case 3: crmd_region_destroy(world, (crmd_region){take(g, &g->regions)}); break;
    case 4: crmd_world_set_gravity(world, vec(in, 20)); break;
    case 5:
        crmd_world_explode(world, &(crmd_explosion){spot(in), between(in, 1, 5), number(in, 9000), number(in, 30), 0});
        break;
    case 6: {
        const crm_pairing pairing = {maybe(in, 2), maybe(in, 2), maybe(in, 1)};
        crmd_world_set_pairing(world, material(in), &crm_rubber, seldom(in) ? NULL : &pairing);
        break;
    }
    default: crmd_world_add_label(world, &(crmd_label){"a", flag(in) ? "b" : NULL, any_body(g).id, pose(in), spot(in)});
    }
}

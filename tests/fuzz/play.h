// Plays an input's game. A refused call changes nothing, the engine's validator passes at each step, and a copy of a
// world goes on as the world does.
#pragma once

#include "reads.h"
#include "vehicles.h"

enum { BUDGET = 2 << 20, MAX_STEPS = 24 };

static inline void count_failure(void *user, const char *message) {
    REQUIRE(strstr(message, ": "));
    ((game *)user)->failures++;
    ((game *)user)->out_of_memory |= strstr(message, "out of memory") != NULL;
    if (getenv("CAROM_FUZZ_LOG")) puts(message);
}

// The hooks go by the shapes' handles, so that every copy of a world gets the same answers.
static inline bool filter_by_handle(void *user, const crmd_world *world, crmd_shape a, crmd_shape b) {
    REQUIRE(!user && crmd_shape_exists(world, a) && crmd_shape_exists(world, b));
    return (a.id + b.id) % 3 != 0;
}

static inline bool change_by_handle(void *user, const crmd_world *world, crmd_collision *collision) {
    REQUIRE(!user && crmd_shape_body(world, collision->shape_a).id == collision->body_a.id);
    const uint64_t choice = (collision->shape_a.id + 3 * collision->shape_b.id) % 7;
    if (choice == 0) collision->restitution = 0.9f;
    if (choice == 1) collision->friction = 0;
    if (choice == 2) collision->max_impulse = 50;
    if (choice == 3) collision->surface_velocity = crmd_unit(0);
    collision->until_apart = choice == 4;
    return choice < 4 || (choice == 5 && collision->normal.y > 0);
}

static const crmd_contact_hooks game_hooks = {filter_by_handle, change_by_handle, NULL};

// Returns whether there was the memory for it.
static inline bool try_step(crmd_world *world, float seconds) {
    crmd_world_set_contact_hooks(world, &game_hooks);
    return crmd_world_step(world, seconds) != CRM_OUT_OF_MEMORY;
}

static inline crmd_world *reload(game *g) {
    const size_t size = crmd_world_save(g->world, NULL, 0);
    void *bytes = malloc(size + 1);
    REQUIRE(bytes);
    // A world with shared or scaled geometry needs memory to be saved.
    const bool saved = size && crmd_world_save(g->world, bytes, size) == size;
    REQUIRE(saved || strstr(crmd_world_error(g->world), "world_save: out of memory"));
    crmd_world *copy = saved ? crmd_world_load(bytes, size, &g->def) : NULL;
    free(bytes);
    return copy;
}

static inline void take_step(game *g, float seconds) {
    if (g->reloads) {
        crmd_world *copy = reload(g);
        if (copy) crmd_world_destroy(g->world), g->world = copy;
    }
    try_step(g->world, seconds);
    int count = 0;
    const crmd_event *events = crmd_world_events(g->world, &count);
    g->history = 31 * g->history + crmd_world_hash(g->world);
    for (int i = 0; i < count; i++) g->history = 31 * g->history + events[i].type + events[i].body_b.id;
}

// The game goes on in the copy.
static inline void compare_with_copy(game *g) {
    g->memory.countdown = 0;
    g->memory.budget *= 4;
    crmd_world *copy = flag(&g->in) ? reload(g) : crmd_world_clone(g->world, &g->def);
    g->memory.budget /= 4;
    REQUIRE(copy && crmd_world_hash(copy) == crmd_world_hash(g->world));
    g->memory.budget += g->memory.held;
    for (int i = 0; i < 2 && try_step(g->world, 1 / 60.0f) && try_step(copy, 1 / 60.0f); i++)
        REQUIRE(crmd_world_hash(copy) == crmd_world_hash(g->world));
    crmd_world_destroy(g->world);
    g->world = copy;
    g->memory.budget = g->memory.held > BUDGET ? g->memory.held : BUDGET;
}

// In the games of some modes, the bytes from FIRST_GEOMETRY_CALL on choose a call on shared geometry or on a surface.
enum { GEOMETRY_MODE = 32, GEOMETRY_AT_REST_MODE = 104, FIRST_GEOMETRY_CALL = 185 };

// In those of others, they choose a contact rule or a change to a shape.
enum { RULES_MODE = 48, RULES_AT_REST_MODE = 112 };

static inline void make_a_special_call(game *g, void (*call)(game *)) {
    const uint64_t hash = crmd_world_hash(g->world);
    g->failures = 0;
    call(g);
    if (g->failures) REQUIRE(crmd_world_hash(g->world) == hash);
}

// And in those of others, the same bytes choose a call on a vehicle.
enum { VEHICLE_MODE = 240, VEHICLE_AT_REST_MODE = 136 };

static inline void make_a_call(game *g, int which) {
    void (*const changes[])(game *) = {
        add_body,     add_body,       add_body,      add_body,        change_body,     change_body,      change_body,
        change_shape, change_shape,   add_joint,     add_joint,       change_joint,    add_rig,          change_rig,
        add_ragdoll,  change_ragdoll, add_character, steer_character, steer_character, change_particles, change_world};
    void (*const looks[])(game *) = {query, query, read_body, read_shape, read_the_rest, collide, solve};
    const int count = (int)(sizeof changes / sizeof *changes);
    const uint64_t hash = crmd_world_hash(g->world);
    g->failures = 0;
    (which < count ? changes[which] : looks[which - count])(g);
    if (g->failures || which >= count) REQUIRE(crmd_world_hash(g->world) == hash);
}

// A few short steps put nothing to sleep, and bodies made at random seldom lie on anything. So some games start with
// crates asleep on a floor and on a kinematic platform, which may be a tile map.
static inline void start_at_rest(game *g) {
    fuzz_input *in = &g->in;
    static const uint16_t solid_cells[] = {1, 1, 1, 1};
    const int size[3] = {4, 1, 1};
    crmd_tile_map_def map = {.cell_size = crmd_splat(1), .cells = solid_cells};
    memcpy(&map.size, size, sizeof map.size);
    const crmd_vec along = crmd_unit(0), up = crmd_unit(1);
    const crmd_geometry slab = {.type = CRM_BOX, .size = crmd_add_scaled(crmd_splat(1), along, 3)};
    crmd_body_def def = {CRM_STATIC, crmd_scale(up, -2), .shape.geometry = crmd_plane(up)};
    keep(&g->bodies, crmd_body_create(g->world, &def).id);
    def = (crmd_body_def){CRM_KINEMATIC, crmd_scale(up, -1.5f), .shape.geometry = slab};
    if (flag(in))
        def.shape = (crmd_shape_def){.geometry = crmd_tile_map(&map), .position = crmd_scale(slab.size, -0.5f)};
    keep(&g->bodies, crmd_body_create(g->world, &def).id);
    // Three lie on the platform, one on another of them, and one on the floor against its side.
    const float places[][2] = {{-1.5f, -0.75f}, {0, -0.75f}, {1.5f, -0.75f}, {0, -0.25f}, {2.25f, -1.75f}};
    for (int i = 0, count = 1 + below(in, 5); i < count; i++) {
        def = (crmd_body_def){.position = crmd_add_scaled(crmd_scale(along, places[i][0]), up, places[i][1]),
                              .shape.geometry = {.type = CRM_BOX, .size = crmd_splat(0.5f)}};
        keep(&g->bodies, crmd_body_create(g->world, &def).id);
    }
    for (int i = 0; i < 4; i++) try_step(g->world, 0.2f);
}

// Leaves the world to the caller.
static inline void play(game *g, const uint8_t *data, size_t size, bool reloads) {
    *g = (game){.in = {data, data + size, false}, .memory.budget = BUDGET, .reloads = reloads};
    fuzz_input *in = &g->in;
    const int mode = byte_of(in);
    in->extreme = mode & 1;
    g->def = (crmd_world_def){crmd_scale(crmd_unit(1), mode & 2 ? 0 : -10), .never_sleep = mode % 16 > 13, .tag = 1,
                              .allocator = {limited_allocate, limited_release, &g->memory}, .log = {count_failure, g}};
    if (mode >= 224) {
        g->def.units_per_meter = maybe(in, 4);
        g->def.substep_rate = maybe(in, 400);
        g->def.impact_threshold = maybe(in, 1);
        g->def.ignore_events = (uint32_t)byte_of(in);
    }
    g->world = crmd_world_create(&g->def);
    g->at_rest = g->world && mode >= 100 && mode < 160;
    if (g->at_rest) start_at_rest(g);
    crmd_snapshot *snapshot = crmd_snapshot_create(g->world);
    uint64_t kept_hash = 0;
    const bool uses_geometry = mode / 16 == GEOMETRY_MODE / 16 || mode / 8 == GEOMETRY_AT_REST_MODE / 8;
    const bool uses_rules = mode / 16 == RULES_MODE / 16 || mode / 16 == RULES_AT_REST_MODE / 16;
    const bool uses_vehicles = mode / 16 == VEHICLE_MODE / 16 || mode / 8 == VEHICLE_AT_REST_MODE / 8;
    for (int steps = 0; g->world && in->at < in->end && steps < MAX_STEPS;) {
        const int byte = byte_of(in), which = byte % 37;
        if (uses_geometry && byte >= FIRST_GEOMETRY_CALL) {
            make_a_special_call(g, byte % 2 ? add_uses : change_surface);
        } else if (uses_rules && byte >= FIRST_GEOMETRY_CALL) {
            make_a_special_call(g, change_rules);
        } else if (uses_vehicles && byte >= FIRST_GEOMETRY_CALL) {
            make_a_special_call(g, change_vehicle);
        } else if (which < 28) {
            make_a_call(g, which);
        } else if (which < 33) {
            take_step(g, which == 32 ? between(in, 0, 0.6f) : 1 / 60.0f);
            steps++;
        } else if (which == 33) {
            compare_with_copy(g);
            steps += 4;
        } else if (which == 34) {
            g->memory.countdown = below(in, 12) * !g->at_rest;
        } else if (which == 35) {
            if (crmd_world_snapshot(g->world, snapshot) == CRM_OK) kept_hash = crmd_world_hash(g->world);
        } else if (crmd_world_restore(g->world, snapshot) == CRM_OK) {
            REQUIRE(crmd_world_hash(g->world) == kept_hash);
        }
    }
    crmd_snapshot_destroy(snapshot);
}

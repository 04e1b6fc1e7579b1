// Builds the yard: hilly ground, a pond, a buggy, a tower, a crane with its ball, dummies, and things to throw.
#include "yard.h"

static const crm_material timber = {.density = 300, .friction = 0.6f, .restitution = 0.05f};

// Level in the middle, and a bowl of hills around that, with a hollow for the pond.
float ground_height(float x, float z) {
    const float out = fmaxf(hypotf(x, z) - 9, 0), hilly = fminf(out / 5, 1);
    const float hills = 0.011f * out * out + hilly * hilly * (0.45f + 0.45f * sinf(0.45f * x + 1) * cosf(0.4f * z));
    const float hollow =
        0.5f + 0.5f * cosf(PI * clamp((hypotf(x - POND.x, z - POND.z) - 1.5f) / (POND_RADIUS - 1.5f), 0, 1));
    return hills + (-2.6f - hills) * hollow;
}

static crm3_vec on_ground(float x, float z, float above) { return (crm3_vec){x, ground_height(x, z) + above, z}; }

static void add_ground(yard *game) {
    static float heights[SAMPLES * SAMPLES];
    const float half = (SAMPLES - 1) / 2.0f;
    for (int z = 0; z < SAMPLES; z++)
        for (int x = 0; x < SAMPLES; x++) heights[x + z * SAMPLES] = ground_height((float)x - half, (float)z - half);
    const crm3_height_field_def field = {.heights = heights, .columns = SAMPLES, .rows = SAMPLES};
    const crm_material turf = {.friction = 0.8f, .rolling_resistance = 0.2f, .spin_friction = 0.1f};
    game->ground = crm3_body_create(
        game->world, &(crm3_body_def){.type = CRM_STATIC,
                                      .position = {-half, 0, -half},
                                      .shape = {.geometry = crm3_height_field(&field), .material = &turf}});
    // Unseen walls keep everything on it.
    const crm3_body walls = crm3_body_create(game->world, &(crm3_body_def){.type = CRM_STATIC});
    const crm3_vec inwards[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < 4; i++)
        crm3_shape_create(game->world, walls,
                          &(crm3_shape_def){.geometry = crm3_plane(inwards[i]),
                                            .position = along3((crm3_vec){0, 0, 0}, inwards[i], 2 - half)});
}

// The water is a region. The way to it leads under a pipe.
static void add_pond(yard *game) {
    crm3_region_create(game->world, &(crm3_region_def){.geometry = crm3_box(2 * POND_RADIUS, 4, 2 * POND_RADIUS),
                                                       .position = {POND.x, POND.y - 2, POND.z},
                                                       .density = 1000});
    const crm3_vec bends[] = {on_ground(-2.5f, 13, -0.3f), on_ground(-2.5f, 13, 1.6f), on_ground(-2.5f, 18, 1.6f),
                              on_ground(-2.5f, 18, -0.3f)};
    game->pipe = crm3_body_create(game->world, &(crm3_body_def){.type = CRM_STATIC});
    for (int i = 0; i < 3; i++)
        crm3_shape_create(game->world, game->pipe,
                          &(crm3_shape_def){.geometry = crm3_capsule(bends[i], bends[i + 1], 0.35f)});
}

static target as_target(const crm3_world *world, crm3_body body) {
    return (target){.body = body, .height = crm3_body_center(world, body).y};
}

// Each storey is a slab on four posts. It starts asleep, so as not to wake the dummy on it. Returns the height of the
// top.
static float add_tower(yard *game) {
    const float post = 0.85f, slab = 0.2f;
    for (int i = 0; i < BLOCKS; i++) {
        const int storey = i / 5, part = i % 5;
        const float floor = (float)storey * (post + slab), width = 2.6f - 0.12f * (float)storey, out = width / 2 - 0.3f;
        crm3_body_def def = {.position = {part & 1 ? out : -out, floor + post / 2, part & 2 ? out : -out},
                             .shape = {.geometry = crm3_box(0.4f, post, 0.4f), .material = &timber},
                             .asleep = true};
        if (part == 4) {
            def.position = (crm3_vec){0, floor + post + slab / 2, 0};
            def.shape.geometry = crm3_box(width, slab, width);
        }
        game->blocks[i] = as_target(game->world, crm3_body_create(game->world, &def));
    }
    return STOREYS * (post + slab);
}

static void add_girder(yard *game, crm3_vec from, crm3_vec to, float radius) {
    crm3_shape_create(game->world, game->crane, &(crm3_shape_def){.geometry = crm3_capsule(from, to, radius)});
}

// Two tonnes hang on links of eight kilograms.
static void add_crane(yard *game) {
    crm3_world *world = game->world;
    const float link = 0.72f, radius = 0.85f;
    const crm3_vec down = {0, -1, 0}, top = {WINCH.x, HOOK.y + 0.2f, 0}, peak = along3(top, down, -2);
    game->crane = crm3_body_create(world, &(crm3_body_def){.type = CRM_STATIC});
    add_girder(game, on_ground(WINCH.x, 0, 0), peak, 0.3f);
    add_girder(game, along3(top, (crm3_vec){-1, 0, 0}, 2), along3(HOOK, down, -0.2f), 0.22f);
    add_girder(game, peak, along3(HOOK, down, -0.3f), 0.06f);
    for (int side = -1; side <= 1; side += 2)
        add_girder(game, on_ground(WINCH.x - 1.5f, 2.5f * (float)side, 0), along3(top, down, 4), 0.15f);

    crm3_body above = game->crane;
    for (int i = 0; i <= LINKS; i++) {
        const crm3_vec anchor = along3(HOOK, down, link * (float)i);
        crm3_body_def def = {.position = along3(anchor, down, link / 2),
                             .shape.geometry = crm3_capsule((crm3_vec){0, -0.28f, 0}, (crm3_vec){0, 0.28f, 0}, 0.08f),
                             .mass = 8,
                             .angular_damping = 0.5f};
        if (i == LINKS)
            def = (crm3_body_def){.position = along3(anchor, down, radius),
                                  .shape.geometry = crm3_ball(radius),
                                  .mass = 2000,
                                  .linear_damping = 0.05f};
        const crm3_body body = *(i < LINKS ? &game->links[i] : &game->ball) = crm3_body_create(world, &def);
        game->chain[i] = crm3_joint_create(
            world, &(crm3_joint_def){.type = CRM_BALL_JOINT, .body_a = above, .body_b = body, .anchor = anchor});
        above = body;
    }
}

// A limp dummy cannot stand, so each sleeps on its feet until something disturbs it.
static void add_dummies(yard *game, float tower_top) {
    crm3_world *world = game->world;
    const crm3_vec feet[DUMMIES] = {{5, 1.2f, 3}, {6.5f, 2, -3}, {0, tower_top, 0}};
    for (int i = 0; i < DUMMIES; i++) {
        if (i < DUMMIES - 1)
            game->pedestals[i] =
                crm3_body_create(world, &(crm3_body_def){.type = CRM_STATIC,
                                                         .position = {feet[i].x, feet[i].y / 2, feet[i].z},
                                                         .shape.geometry = crm3_box(0.7f, feet[i].y, 0.7f)});
        game->dummies[i] = crm3_humanoid_create(
            world, &(crm3_humanoid_def){
                       .height = 1.9f,
                       .mass = 50,
                       .settings = {.position = feet[i], .rotation = crm3_axis_angle((crm3_vec){0, 1, 0}, PI)}});
        game->heads[i] = as_target(world, game->dummies[i].bodies[CRM_BONE_HEAD]);
        crm3_body_set_awake(world, game->dummies[i].bodies[0], false);
    }
}

static float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525 + 1013904223;
    return low + (high - low) * (float)(*seed >> 8) / (1 << 24);
}

// Rocks, balls and logs in turn, dropped on the slopes.
static void add_props(yard *game) {
    uint32_t seed = 7;
    for (int i = 0; i < PROPS; i++) {
        crm3_vec corners[14];
        for (int k = 0; k < 14; k++) {
            const float size = random_between(&seed, 0.3f, 0.42f);
            corners[k] = crm3_from_polar((crm3_polar){size, asinf(((float)k - 6.5f) / 7), 2.4f * (float)k});
        }
        const crm3_geometry forms[] = {crm3_hull(corners, 14, 0), crm3_ball(0.28f),
                                       crm3_capsule((crm3_vec){-0.4f, 0, 0}, (crm3_vec){0.4f, 0, 0}, 0.17f)};
        const crm_material *materials[] = {&crm_stone, &crm_rubber, &timber};
        const float angle = 2.4f * (float)i, out = random_between(&seed, 8.5f, 13);
        const crm3_vec place = i < 9 ? on_ground(-3 + 1.3f * (float)i, 9 + (float)(i % 2) * 1.5f, 0.6f)
                                     : on_ground(out * cosf(angle), -1 - out * fabsf(sinf(angle)), 0.6f);
        game->props[i] = crm3_body_create(
            game->world, &(crm3_body_def){.position = place,
                                          .rotation = crm3_axis_angle((crm3_vec){0, 1, 0}, angle),
                                          .shape = {.geometry = forms[i % 3], .material = materials[i % 3]},
                                          .mass = 40});
    }
}

// A chassis is all that a car needs. It faces +x, along which it is longest.
static void add_buggy(yard *game) {
    game->buggy = crm3_body_create(game->world, &(crm3_body_def){.position = on_ground(-6.5f, 5, 0.75f),
                                                                 .shape.geometry = crm3_box(2.8f, 0.5f, 1.5f),
                                                                 .mass = 600});
    crm3_vehicle_create(game->world, game->buggy, &(crm3_vehicle_def){.every_wheel.radius = WHEEL_RADIUS});
}

// The hero collides as a capsule, and is drawn as these. It faces +x, and limbs hang from their origin. The
// buggy's wheels are no shapes either.
static void add_costume(yard *game) {
    const crm3_shape_def parts[COSTUME] = {
        [VEST] = {.geometry = crm3_capsule((crm3_vec){0, -0.1f, 0}, (crm3_vec){0, 0.18f, 0}, 0.24f)},
        [FACE] = {.geometry = crm3_ball(0.18f), .position = {0.02f, 0.57f, 0}},
        [HELMET] = {.geometry = crm3_ball(0.2f), .position = {-0.01f, 0.65f, 0}},
        [ARM] = {.geometry = crm3_capsule((crm3_vec){0, 0, 0}, (crm3_vec){0, -0.55f, 0}, 0.075f)},
        [LEG] = {.geometry = crm3_capsule((crm3_vec){0, 0, 0}, (crm3_vec){0, -0.5f, 0}, 0.11f)},
        [WHEEL] = {.geometry = crm3_cylinder(WHEEL_RADIUS, 0.3f),
                   .rotation = crm3_axis_angle((crm3_vec){1, 0, 0}, PI / 2)}};
    for (int i = 0; i < COSTUME; i++)
        game->costume[i] =
            crm3_body_create(game->world, &(crm3_body_def){.type = CRM_STATIC, .shape = parts[i], .disabled = true});
}

crm3_geometry hero_outline(float height) {
    const float radius = 0.35f, half = height / 2 - radius;
    return crm3_capsule((crm3_vec){0, -half, 0}, (crm3_vec){0, half, 0}, radius);
}

void build_yard(yard *game) {
    crm3_world *world = crm3_world_create(&(crm3_world_def){.gravity = GRAVITY, .log.write = arcade_log});
    *game = (yard){.world = world, .heading = PI / 2, .pitch = 0.25f};
    add_ground(game);
    add_dummies(game, add_tower(game));
    add_crane(game);
    add_pond(game);
    add_props(game);
    add_buggy(game);
    add_costume(game);
    game->hero = crm3_character_create(world, &(crm3_character_def){.geometry = hero_outline(HERO_HEIGHT),
                                                                    .position = on_ground(1, 16, 0.9f),
                                                                    .step_height = 0.3f,
                                                                    .mass = 80});
}

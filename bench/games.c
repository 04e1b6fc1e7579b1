// Generates scenes from different kinds of game, and plays the part of each game's own code.
#include "workloads.h"

#include <math.h>

// A place on a map, which is seen from above in 2D and lies level in 3D.
static vector on_map(const scene *s, float east, float north, float height) {
    return s->dimensions == 2 ? (vector){east, north, 0} : (vector){east, height, north};
}

static scene_shape character_shape(const scene *s) {
    scene_shape shape = with_mass(s, capsule_shape((vector){0, 0.5f, 0}, 0.3f), 70);
    shape.friction = 0;
    return shape;
}

static void add_character(scene *s, vector position, scene_shape shape) {
    scene_body *body = add_solid(s, BODY_DYNAMIC, position, shape);
    body->upright = body->judged = true;
}

// A horde among pillars, one of which stands in every 23rd place.
static void build_crowd(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 50 : 28;
    scene_shape walker = character_shape(s);
    s->steps = 400;
    if (flat) {
        s->gravity = 0;
        walker.kind = SHAPE_BALL;
    } else {
        add_floor(s, 100);
    }
    for (int i = 0; i < side * side; i++) {
        const int column = i % side - side / 2, row = i / side - side / 2;
        const vector jitter = uniform_vector(random, 0.1f);
        const vector at = on_map(s, (float)column + jitter.x, (float)row + jitter.y, 0.8f);
        if (i % 23 == 0)
            add_solid(s, BODY_STATIC, at, box_shape((vector){0.8f, flat ? 0.8f : 3, 0.8f}));
        else
            add_character(s, at, walker);
    }
}

// Each turns towards the player, who runs in a circle.
static void play_crowd(const scene *s, const engine *runner, void *simulation, int step) {
    const float speed = 3, agility = 0.1f, angle = 0.5f * STEP_SECONDS * (float)step;
    const vector player = on_map(s, 10 * cosf(angle), 10 * sinf(angle), 0.8f);
    for (int i = 0; i < s->body_count; i++) {
        if (!s->bodies[i].judged) continue;
        const vector at = runner->point(simulation, i, cube(0));
        const float rate = speed / fmaxf(1, (float)distance_between(at, player));
        vector v = runner->velocity(simulation, i);
        v.x += agility * (rate * (player.x - at.x) - v.x);
        if (s->dimensions == 2)
            v.y += agility * (rate * (player.y - at.y) - v.y);
        else
            v.z += agility * (rate * (player.z - at.z) - v.z);
        runner->set_velocity(simulation, i, v);
    }
}

// Shots ricochet in an arena, off its walls and off drifting drones, but pass through each other. All is elastic.
static void build_bullets(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 45 : 12, count = side * side * (flat ? 1 : side);
    const float pitch = flat ? 1.5f : 2.5f, half_width = pitch * (float)side / 2;
    const scene_shape drone = with_mass(s, elastic(ball_shape(0.6f)), 50);
    scene_shape shot = with_mass(s, elastic(ball_shape(0.08f)), 0.05f);
    shot.group = -1;
    s->gravity = 0;
    s->steps = 300;
    scene_add_body(s, BODY_STATIC, cube(0));
    add_walls(s, half_width, 1, elastic(box_shape(cube(0))));
    for (int i = 0; i < count; i++) {
        const bool is_shot = i % 19 != 0;
        const vector at = cell_position(s, random, i, side, pitch, pitch / 2 - half_width);
        scene_body *body = add_solid(s, BODY_DYNAMIC, at, is_shot ? shot : drone);
        body->velocity = uniform_vector(random, is_shot ? 30 : 1);
        body->bullet = is_shot;
    }
}

// Light, bouncy balls pour into a pit, and five heavy ones dive in after them.
static void build_ballpit(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 80 : 10, count = flat ? 2000 : 800;
    scene_shape ball = with_mass(s, ball_shape(0.15f), 0.2f), diver = with_mass(s, ball_shape(0.4f), 10);
    ball.restitution = 0.75f;
    ball.friction = 0.3f;
    s->steps = 300;
    add_bin(s, 0.2f * (float)side + 0.2f, 60);
    for (int i = 0; i < count; i++) {
        scene_body *body = add_solid(s, BODY_DYNAMIC, cell_position(s, random, i, side, 0.4f, 1), ball);
        body->velocity = uniform_vector(random, 2);
        body->judged = true;
    }
    for (int i = 0; i < 5; i++) {
        const float x = uniform(random, -0.15f, 0.15f) * (float)side;
        add_solid(s, BODY_DYNAMIC, (vector){x, 15 + 5 * (float)i, 0}, diver);
    }
}

// Bricks of 0.8 by 0.4 by 0.4 m in a running bond, with half bricks at the ends of every other course.
static void add_brick_wall(scene *s, vector corner, int length, int courses) {
    for (int course = 0; course < courses; course++)
        for (int start = -(course % 2); start < 2 * length; start += 2) {
            const float left = 0.4f * fmaxf(0, (float)start),
                        right = 0.4f * fminf((float)(2 * length), (float)(start + 2));
            const vector at = shifted(corner, (left + right) / 2, 0.4f * (float)course + 0.2f);
            add_solid(s, BODY_DYNAMIC, at, box_shape((vector){right - left - 0.01f, 0.4f, 0.4f}))->judged = true;
        }
}

// Each wall is hit by two cannonballs, at times of their own.
static void build_siege(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int walls = flat ? 8 : 4, length = flat ? 8 : 12, courses = flat ? 24 : 12;
    const scene_shape cannonball = with_mass(s, ball_shape(0.5f), flat ? 4000 : 1000);
    s->steps = 300;
    add_floor(s, 1000);
    for (int i = 0; i < walls; i++) {
        const vector corner = {(flat ? 80.0f : 12.0f) * ((float)i - (float)walls / 2), 0, 0};
        add_brick_wall(s, corner, length, courses);
        for (int shot = 0; shot < 2; shot++) {
            const float seconds = uniform(random, 0.5f, 1.3f) + (float)shot, speed = 25;
            const float along = flat ? 0 : uniform(random, 0.2f, 0.6f) * (float)length;
            const float rise = uniform(random, 0.1f, 0.3f) * (float)courses;
            const vector from =
                flat ? shifted(corner, -speed * seconds, 1) : (vector){corner.x + along, 1, -speed * seconds};
            const float upward = rise / seconds - s->gravity * seconds / 2;
            add_solid(s, BODY_DYNAMIC, from, cannonball)->velocity =
                on_map(s, flat ? speed : 0, flat ? upward : speed, upward);
        }
    }
}

// Parcels, two high, ride on driven rollers at 1 m/s for 5 s.
static void build_factory(scene *s, rng *random) {
    const int lanes = s->dimensions == 2 ? 20 : 8;
    const float radius = 0.1f;
    const scene_shape roller = s->dimensions == 2 ? ball_shape(radius) : capsule_shape((vector){0, 0, 0.6f}, radius);
    s->steps = 300;
    for (int lane = 0; lane < lanes; lane++) {
        const vector origin = lane_origin(s, lane, lanes, 2);
        for (int i = 0; i < 120; i++)
            add_solid(s, BODY_KINEMATIC, shifted(origin, 0.25f * (float)i, -radius), roller)->spin = -1 / radius;
        for (int i = 0; i < 20; i++) {
            const float x = 1.15f * (float)i + 1, height = uniform(random, 0.3f, 0.5f);
            const scene_shape lower = with_mass(s, box_shape((vector){uniform(random, 0.8f, 1), height, 0.7f}), 20);
            add_solid(s, BODY_DYNAMIC, shifted(origin, x, height / 2), lower)->judged = true;
            add_solid(s, BODY_DYNAMIC, shifted(origin, x, height + 0.15f),
                      with_mass(s, box_shape((vector){0.5f, 0.3f, 0.5f}), 5))
                ->judged = true;
        }
    }
}

// Lanes of tiles, each its own static body, with steps, stacks of crates, and characters who run into them.
static void build_platformer(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int lanes = 16, tiles = flat ? 144 : 48;
    const scene_shape tile = box_shape((vector){1, 1, 3}), crate = with_mass(s, box_shape(cube(0.7f)), 15);
    s->steps = 600;
    add_bin(s, (float)tiles / 2, 8 * (float)lanes);
    for (int lane = 0; lane < lanes; lane++)
        for (int i = 0; i < tiles; i++) {
            const vector top = shifted(lane_origin(s, lane, lanes, flat ? 8 : 3), (float)i + (float)(1 - tiles) / 2, 1);
            add_solid(s, BODY_STATIC, shifted(top, 0, -0.5f), tile);
            if (i % 24 == 23) add_solid(s, BODY_STATIC, shifted(top, 0, 0.5f), tile);
            if (i % 12 == 2) add_character(s, shifted(top, 0, 0.8f), character_shape(s));
            for (int level = 0; level < 3 && i % 8 == 5; level++)
                add_solid(s, BODY_DYNAMIC, shifted(top, uniform(random, -0.05f, 0.05f), 0.7f * (float)level + 0.35f),
                          crate);
        }
}

// They run right for 7 s and then left. Each jumps every 1.5 s, unless it is rising or falling.
static void play_platformer(const scene *s, const engine *runner, void *simulation, int step) {
    for (int i = 0; i < s->body_count; i++) {
        if (!s->bodies[i].judged) continue;
        vector v = runner->velocity(simulation, i);
        v.x += 0.2f * ((step < 420 ? 4.0f : -4.0f) - v.x);
        v.z = 0;
        if ((step + i) % 90 == 0 && fabsf(v.y) < 0.1f) v.y = 6;
        runner->set_velocity(simulation, i, v);
    }
}

// Cars cross bridges of hinged planks at 4 m/s for 6 s. Every twelfth plank is a pier.
static void build_bridge(scene *s, rng *random) {
    const int lanes = s->dimensions == 2 ? 20 : 6, planks = 85;
    const scene_shape plank = with_mass(s, box_shape((vector){1, 0.2f, 4}), 60);
    s->steps = 360;
    for (int lane = 0; lane < lanes; lane++) {
        const vector origin = lane_origin(s, lane, lanes, 6);
        for (int i = 0; i < planks; i++) {
            const vector at = shifted(origin, (float)i, -0.1f);
            add_solid(s, i % 12 ? BODY_DYNAMIC : BODY_STATIC, at, plank);
            if (i)
                scene_add_joint(s, (scene_joint){.a = s->body_count - 2,
                                                 .b = s->body_count - 1,
                                                 .anchor = shifted(at, -0.5f, 0),
                                                 .hinge = true});
        }
        for (int i = 0; i < 8; i++) add_car(s, shifted(origin, 7 * (float)i + uniform(random, 2, 4), 0), 4);
    }
}

enum { BOULDERS = 12 };

// Thousands of sleeping stacks, each under a static roof. The first bodies are boulders, which roll through a few.
static void build_village(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int columns = flat ? 120 : 60, rows = flat ? 2 * BOULDERS : 4 * BOULDERS;
    const float pitch = 6, length = pitch * (float)columns;
    const scene_shape crate = with_mass(s, box_shape(cube(0.6f)), 10);
    s->warm_up = 2; // the level has been loaded
    s->steps = 900;
    for (int i = 0; i < BOULDERS; i++) {
        const vector at = shifted(lane_origin(s, i * rows / BOULDERS, rows, pitch), 3 + pitch * (float)i, 1);
        add_solid(s, BODY_DYNAMIC, at, with_mass(s, ball_shape(1), 500));
    }
    for (int row = 0; row < rows; row++) {
        const vector origin = lane_origin(s, row, rows, pitch);
        add_solid(s, BODY_STATIC, shifted(origin, length / 2, -0.5f), box_shape((vector){length + pitch, 1, pitch}));
        for (int column = 0; column < columns; column++) {
            const vector site = shifted(origin, pitch * (float)column + uniform(random, -1, 1), 0);
            add_solid(s, BODY_STATIC, shifted(site, 0, 4), box_shape((vector){3, 0.2f, 3}));
            for (int level = 0; level < 3; level++) {
                scene_body *body = add_solid(s, BODY_DYNAMIC, shifted(site, 0, 0.6f * (float)level + 0.3f), crate);
                body->asleep = body->judged = true;
            }
        }
    }
}

static void play_village(const scene *s, const engine *runner, void *simulation, int step) {
    (void)s, (void)step;
    for (int i = 0; i < BOULDERS; i++) {
        const vector v = runner->velocity(simulation, i);
        runner->set_velocity(simulation, i, (vector){v.x + 0.1f * (6 - v.x), v.y, 0});
    }
}

const workload games[GAMES] = {
    {"crowd", build_crowd, "mean overlap mm", mean_overlap_mm, .play = play_crowd},
    {"bullets", build_bullets, "energy kept %", percent_energy_kept, .play = NULL},
    {"ballpit", build_ballpit, "mean overlap mm", mean_overlap_mm, .play = NULL},
    {"siege", build_siege, "bricks moved %", percent_moved, .play = NULL},
    {"factory", build_factory, "parcels' travel", mean_travel, .play = NULL},
    {"platformer", build_platformer, "runners' travel", mean_travel, .play = play_platformer},
    {"bridge", build_bridge, "cars' travel", mean_travel, .play = NULL},
    {"village", build_village, "crates moved %", percent_moved, .play = play_village},
};

// What holds in any world, tried on seeded random ones. An argument sets how many of each.
#include "stage.h"

static int worlds = 120;
static uint64_t rng;

static int64_t roll(int64_t low, int64_t high) {
    rng = rng * 6364136223846793005U + 1442695040888963407U;
    return low + (int64_t)((rng >> 24) % (uint64_t)(high - low + 1));
}

// Mostly playable, sometimes anything that the format holds.
static crmt_speed any_speed(void) {
    const int64_t kind = roll(0, 19), most = kind == 0 ? CRMT_MAX_SPEED : kind < 4 ? 30000 : 1200;
    return (crmt_speed)(kind == 19 ? roll(-4, 4) * 256 : kind == 18 ? -CRMT_MAX_SPEED - 1 : roll(-most - 1, most));
}

static void build_terrain(int seed) {
    rng = (uint64_t)seed;
    begin((crmt_speed)roll(1, 130));
    const int sloped = seed & 1, density = (int)roll(0, 25);
    if (sloped) use_masks();
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        if (roll(0, 99) < density) cells[cell] = (uint8_t)roll(WALL, sloped ? MOSS : THORNS);
    if (seed & 2) {
        use_screen(seed & 4);
        for (int i = 0; i < 100; i++) plot((int)roll(0, 249), (int)roll(0, 242));
    }
}

// Tries to add a box, crowded into one corner, and checks the verdict.
static crmt_box *try_to_add(int flags) {
    const crmt_length grain = roll(0, 1) ? 256 : 1, from = rng & 1 << 30 ? 0 : PX(180);
    crmt_box trial = {.flags = (uint8_t)flags};
    for (int axis = 0; axis < 2; axis++) {
        trial.position[axis] = (crmt_length)(from + roll(0, 70 * 256) / grain * grain);
        trial.size[axis] = (uint8_t)roll(1, roll(0, 4) ? 9 : 30);
    }
    const int fits = is_clear(&trial, NULL);
    crmt_box *box = crmt_add(&world, trial.position[0], trial.position[1], trial.size[0], trial.size[1], trial.flags);
    if (box || world.error != CRMT_POOL_FULL) assert_equal(box != NULL, fits);
    return box;
}

static crmt_box *any_box(void) {
    crmt_box *box = boxes + roll(0, world.used - 1);
    return box->size[0] ? box : crmt_next(&world, NULL);
}

static void meddle(crmt_player *player) {
    crmt_box *box = any_box();
    switch (roll(0, 15)) {
    case 0: crmt_set_gravity(&world, roll(0, 3) ? box : NULL, (uint8_t)roll(0, 3)); break;
    case 1: crmt_force(box, any_speed(), any_speed()); break;
    case 2: crmt_move(&world, box, any_speed(), any_speed()); break;
    case 3: try_to_add((int)roll(0, 255)); break;
    case 4:
        if (box != player->box) crmt_remove(&world, box);
        break;
    case 5:
        if (!roll(0, 3)) crmt_throw(&world, any_speed(), any_speed());
        break;
    case 6:
    case 7: crmt_hold(&world, box, crmt_neighbor(&world, box, (uint8_t)roll(0, 3), PX(4))); break;
    default: crmt_impulse(box, any_speed(), any_speed());
    }
    crmt_control(&world, player, (uint8_t)roll(0, 15));
}

static void no_box_ends_a_step_inside_anything(void **state) {
    int held_steps = 0;
    for (int seed = 0; seed < worlds; seed++) {
        build_terrain(seed);
        for (int i = 0; i < 8; i++)
            world.materials[i] = (crmt_material){(crmt_speed)roll(0, 60), (crmt_speed)(roll(0, 1) * 1000),
                                                 (uint8_t)(i < 4   ? 0
                                                           : i < 6 ? 255
                                                                   : roll(0, 255)),
                                                 (uint8_t)roll(0, 3)};
        crmt_player player = {.run_speed = 500, .acceleration = 90, .jump_speed = 900, .coyote_steps = 3};
        while (!player.box) player.box = try_to_add(CRMT_STRONG);
        for (int i = 0; i < 60; i++) try_to_add((int)roll(0, 255) & (roll(0, 2) ? ~CRMT_PLATFORM & ~3 : 255));
        for (int step = 0; step < 200; step++) {
            meddle(&player);
            crmt_step(&world);
            held_steps += world.held != NULL;
            if (!all_clear()) fail_msg("overlap in world %d after step %d", seed, step);
        }
    }
    assert_true(held_steps > worlds * 10);
}

static void boxes_settle_and_then_stay_exactly_still(void **state) {
    for (int seed = 0; seed < worlds; seed++) {
        build_terrain(seed);
        world.gravity += 16;
        for (int i = 0; i < 8; i++)
            world.materials[i] =
                (crmt_material){(crmt_speed)roll(8, 60), 0, (uint8_t)(i < 4 ? 0 : roll(0, 200)), i & 1};
        for (int i = 0; i < 60; i++) {
            crmt_box *box = try_to_add(CRMT_MATERIAL((int)roll(0, 7)) | (seed >> 3 & 3));
            if (box) crmt_impulse(box, (crmt_speed)roll(-900, 900), (crmt_speed)roll(-900, 900));
        }
        run(700);
        crmt_box before[SLOTS];
        memcpy(before, boxes, sizeof boxes);
        for (int step = 0; step < 20; step++) {
            crmt_step(&world);
            if (memcmp(before, boxes, sizeof boxes) != 0) fail_msg("world %d still moves", seed);
        }
        for (crmt_box *box = NULL; (box = crmt_next(&world, box));) {
            assert_true(!box->velocity[0] && !box->velocity[1]);
            assert_equal(box->touch & CRMT_TOUCH_SIDES, 1 << (box->flags & CRMT_GRAVITY));
        }
    }
}

// Creeping one unit at a time cannot skip anything, so a move of any length must end where that does.
static void a_straight_move_ends_where_creeping_would(void **state) {
    for (int seed = 0; seed < worlds; seed++) {
        build_terrain(seed);
        for (int i = 0; i < 30; i++) try_to_add(CRMT_WEIGHTLESS);
        for (int trial = 0; trial < 4 && world.used; trial++) {
            crmt_box *box = any_box(), creeper = *box;
            const int axis = (int)roll(0, 1), distance = (int)roll(-32767, 32767), unit = distance < 0 ? -1 : 1;
            for (int left = distance; left; left -= unit) {
                crmt_box next = creeper;
                next.position[axis] += unit;
                if ((unit < 0 && !creeper.position[axis]) || !is_clear(&next, box)) break;
                creeper = next;
            }
            crmt_move(&world, box, axis ? 0 : distance, axis ? distance : 0);
            assert_memory_equal(box->position, creeper.position, sizeof box->position);
        }
    }
}

static void a_diagonal_cannot_go_round_a_single_pixel(void **state) {
    for (int trial = 0; trial < worlds * 5; trial++) {
        begin(0);
        use_screen(trial & 1);
        crmt_box *box = add(120, 120, 6, 6, CRMT_WEIGHTLESS);
        const int x = (int)roll(20, 110) * (trial & 2 ? 1 : -1), y = (int)roll(20, 110) * (trial & 4 ? 1 : -1);
        plot(123 + x / 2, 123 + y / 2);
        assert_true(crmt_move(&world, box, x * 256, y * 256) & CRMT_TOUCH_SIDES);
    }
}

static void flight_stays_within_a_unit_of_the_parabola(void **state) {
    for (int trial = 0; trial < worlds * 5; trial++) {
        const int gravity = (int)roll(0, 9), fall = (int)roll(0, 3), axis = fall < CRMT_RIGHT;
        const int64_t force[2] = {roll(-3, 3), roll(-3, 3)};
        int64_t acceleration[2] = {force[0], force[1]}, speed[2];
        acceleration[axis] += fall & 1 ? -gravity : gravity;
        begin(gravity);
        crmt_box *box = add(120, 120, 4, 4, fall);
        for (int i = 0; i < 2; i++) box->velocity[i] = speed[i] = roll(-40, 40) - 60 * acceleration[i];
        for (int64_t t = 1; t <= 120; t++) {
            crmt_force(box, force[0], force[1]);
            crmt_step(&world);
            for (int i = 0; i < 2; i++) {
                const int64_t twice = 2 * (PX(120) + speed[i] * t) + acceleration[i] * t * t;
                assert_true(llabs(2 * (int64_t)box->position[i] - twice) <= 2 - !(speed[i] & 1));
            }
        }
    }
}

int main(int count, char **arguments) {
    if (count > 1) worlds = atoi(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_box_ends_a_step_inside_anything),
        cmocka_unit_test(boxes_settle_and_then_stay_exactly_still),
        cmocka_unit_test(a_straight_move_ends_where_creeping_would),
        cmocka_unit_test(a_diagonal_cannot_go_round_a_single_pixel),
        cmocka_unit_test(flight_stays_within_a_unit_of_the_parabola),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

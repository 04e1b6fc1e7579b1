// The character controller among convex shapes: sliding, slopes, steps, platforms, and dynamic bodies.
#include "characters.h"
#include "event_log.h"
#include "refusal.h"

// It rises from the origin along x.
static void add_ramp(crmd_world *world, double degrees, double run) {
    const double rise = run * tan(degrees * PI / 180);
    crmd_vec corners[] = {xy(0, 0), xy(run, 0), xy(run, rise)}, storage[6];
    add_static(world, prism(corners, 3, 40, storage), xy(0, 0), NULL);
}

TEST(it_reports_floor_wall_and_ceiling_and_stops_at_their_surfaces) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = earth();
        const crmd_body floor = add_floor(world, NULL), wall = add_block(world, 3, 0, 4, 9);
        const crmd_body roof = add_block(world, -9, 3, 9, 4);
        character who = add_character(world, kind, 0, 1, 0.3);
        walk(&who, xyz(5, 0, 1), 1);
        assert_vec_near(feet_of(&who), xyz(3 - HALF_WIDTH, 0, 1), FIT);
        assert_true(who.state.on_floor && who.state.on_wall && !who.state.on_ceiling);
        assert_same(who.state.floor.body, floor);
        assert_same(who.state.wall.body, wall);
        assert_vec_near(who.state.wall.normal, xy(-1, 0), 1e-5);
        assert_vec_near(who.state.velocity, xyz(0, 0, 1), 1e-5);
        move(&who, xy(0, 200));
        assert_true(!who.state.on_floor && !who.state.on_wall && who.state.on_ceiling);
        assert_same(who.state.ceiling.body, roof);
        assert_near(feet_of(&who).y, 3 - 2 * HALF_HEIGHT, FIT);
        assert_near(who.state.velocity.y, 0, 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(no_speed_takes_it_through_a_thin_wall_or_past_a_sensor_unseen) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (double speed = 3; speed < 1e6; speed *= 7) {
            crmd_world *world = ground();
            add_block(world, 5, 0, 5.001, 9);
            const crmd_body sensor = add_sensor(world, box(0.01, 1, 1), xy(2, 1));
            character who = add_character(world, kind, 0, 0, 0);
            event_log logged = {0};
            for (int i = 0; i < 120; i++) {
                assert_ok(crmd_character_move(world, who.body, xy(speed, 0), xy(0, -GRAVITY), STEP, NULL));
                record_step(world, STEP, &logged);
            }
            assert_vec_near(feet_of(&who), xy(5 - HALF_WIDTH, 0), 2 * FIT);
            assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 1);
            assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 1);
            assert_same(nth_event(&logged, CRM_SENSOR_ENTER, 0).body_a, sensor);
            assert_same(nth_event(&logged, CRM_SENSOR_EXIT, 0).body_b, who.body);
            crmd_world_destroy(world);
        }
}

TEST(it_crosses_seams_and_slides_down_them_at_full_speed) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = earth();
        for (int i = 0; i < 40; i++) add_block(world, 0.3 * i, -1, 0.3 * (i + 1), 0);
        for (int i = 0; i < 20; i++) add_block(world, 12, 0.3 * i, 13, 0.3 * (i + 1));
        character who = add_character(world, kind, 0.3, 0, 0),
                  other = add_character(world, kind, 12 - HALF_WIDTH, 4, 0);
        for (int i = 0; i < 60; i++) {
            assert_int_equal(walk(&who, xy(9, 0), STEP), 0);
            assert_false(who.state.on_wall);
        }
        assert_vec_near(feet_of(&who), xy(9.3, 0), FIT);
        assert_int_equal(walk(&other, xy(9, 0), 0.8), 48);
        assert_near(feet_of(&other).y, 4 - GRAVITY * 0.32, FIT);
        crmd_world_destroy(world);
    }
}

TEST(it_walks_on_slopes_up_to_its_limit_and_slides_off_steeper_ones) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (double degrees = 10; degrees < 85; degrees += 10) {
            crmd_world *world = ground();
            add_ramp(world, degrees, 8);
            add_block(world, 8, 0, 20, 8 * tan(degrees * PI / 180));
            character who = add_character(world, kind, -1, 0, 0.3);
            assert_int_equal(walk(&who, xyz(6, 0, 0.5), 1), 0);
            if (degrees <= 50) {
                // A slope neither slows it, turns it aside nor lets it creep down.
                assert_vec_near(crmd_mul(feet_of(&who), xyz(1, 0, 1)), xyz(5, 0, 0.5), FIT);
                const crmd_vec there = feet_of(&who);
                assert_int_equal(walk(&who, xy(0, 0), 1), 0);
                assert_vec_near(feet_of(&who), there, 1e-5);
                assert_int_equal(walk(&who, xy(9, 0), 1) + walk(&who, xy(-18, 0), 1), 0);
                assert_vec_near(feet_of(&who), xyz(-4, 0, 0.5), FIT);
            } else {
                assert_near(feet_of(&who).y, 0, FIT);
                assert_true(who.state.on_wall);
                crmd_body_teleport(world, who.body, (crmd_pose){.position = xy(0.5, tan(degrees * PI / 180) + 1)});
                assert_at_least(walk(&who, xy(1, 0), 3), 10);
                assert_near(feet_of(&who).y, 0, FIT);
            }
            crmd_world_destroy(world);
        }
}

TEST(it_can_jump_out_of_a_cleft_between_steep_slopes) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = earth();
        for (int side = -1; side <= 1; side += 2) add_static(world, crmd_plane(xy(side, 0.4)), xy(0, 0), NULL);
        character who = add_character(world, kind, 0.2, 3, 0);
        walk(&who, xy(0, 0), 2);
        assert_int_equal(walk(&who, xy(0, 0), 0.5) + walk(&who, xy(0, 0), 0.5), 0);
        assert_near(feet_of(&who).x, 0, FIT);
        crmd_world_destroy(world);
    }
}

TEST(it_takes_stairs_up_to_its_step_height_at_any_pace) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (double speed = 0.25; speed < 20; speed *= 4)
            for (int tall = 0; tall < 2; tall++) {
                crmd_world *world = ground();
                const double riser = tall ? 0.27 : 0.25;
                for (int i = 0; i < 4; i++) add_block(world, 1 + 0.4 * i, 0, 9, riser * (i + 1));
                character who = add_character(world, kind, 0, 0, 0.25);
                assert_int_equal(walk(&who, xy(speed, 0), 4 / speed), 0);
                if (tall) {
                    assert_near(feet_of(&who).y, 0, FIT);
                } else {
                    assert_vec_near(feet_of(&who), xy(4, 1), 0.01);
                    assert_int_equal(walk(&who, xy(-fmin(speed, 4), 0), 4 / fmin(speed, 4)), 0);
                    assert_vec_near(feet_of(&who), xy(0, 0), 0.01);
                }
                crmd_world_destroy(world);
            }
}

TEST(it_falls_from_a_ledge_that_is_higher_than_its_snap) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = ground();
        add_block(world, -9, 0, 0, 1);
        character who = add_character(world, kind, -1, 1, 0.25);
        assert_between(walk(&who, xy(6, 0), 1) / 60.0, sqrt(2 * 0.7 / GRAVITY), sqrt(2 / GRAVITY) + STEP);
        assert_vec_near(feet_of(&who), xy(5, 0), FIT);
        crmd_world_destroy(world);
    }
}

TEST(lift_keeps_it_grounded_with_no_drift) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (int one_way = 0; one_way < 2; one_way++) {
            crmd_world *world = earth();
            crmd_body_def def = body_of(box(4, 0.5, 4), xy(0, 0), NULL);
            def.type = CRM_KINEMATIC;
            def.shape.one_way = xy(0, one_way);
            const crmd_body lift = crmd_body_create(world, &def);
            character who = add_character(world, kind, 0.7, 0.25, 0);
            for (int i = 1; i <= 3600; i++) {
                crmd_body_move_to(world, lift, (crmd_pose){.position = xy(0, 2 * sin(i / 60.0))}, STEP);
                move(&who, who.state.velocity);
                assert_true(who.state.on_floor);
                assert_vec_near(crmd_sub(feet_of(&who), crmd_body_position(world, lift)), xy(0.7, 0.25), 0.0005);
            }
            assert_near(feet_of(&who).x, 0.7f, 0);
            crmd_world_destroy(world);
        }
}

TEST(it_rides_a_floor_that_turns_tilts_runs_or_is_teleported) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (int way = 0; way < 4; way++) {
            crmd_world *world = earth();
            const crm_material belt = {.surface_speed = way == 2 ? 1.5f : 0};
            const crmd_body deck = add_typed(world, CRM_KINEMATIC, box(20, 1, 20), xy(0, -0.5), &belt);
            character who = add_character(world, kind, 2, 0, 0);
            move(&who, xy(0, 0));
            if (way < 2) crmd_body_set_angular_velocity(world, deck, way ? spin_z(0.25) : spin_xyz(0, 3, 0));
            for (int i = 1; i <= 120; i++) {
                if (way == 3) crmd_body_teleport(world, deck, (crmd_pose){.position = xy(0.025 * i, 0.05 * i - 0.5)});
                assert_int_equal(walk(&who, xy(0, 0), STEP), 0);
            }
            const crmd_vec aboard = crmd_to_local(crmd_body_pose(world, deck), feet_of(&who));
            if (way == 1) assert_near(aboard.x, 2, 0.1);
            if (way == 2) assert_vec_near(aboard, xy(2 + 1.5 * 121 / 60, 0.5), FIT);
            if (way == 0 || way == 3) assert_vec_near(aboard, xy(2, 0.5), FIT);
            assert_spin_near(who.state.floor_angular_velocity, crmd_body_angular_velocity(world, deck), 0);
            crmd_world_destroy(world);
        }
}

TEST(stack_of_characters_rides_a_lift_as_one) {
    crmd_world *world = earth();
    const crmd_body lift = add_typed(world, CRM_KINEMATIC, box(9, 1, 9), xy(0, -0.5), NULL);
    const crmd_vec places[] = {xy(0, 3.6), xy(0, 1.8), xy(0, 0), xy(0.6, 0), xy(0.6, 1.8)};
    character all[COUNT(places)];
    for (int k = 0; k < COUNT(all); k++) all[k] = add_character(world, BOX_CHARACTER, places[k].x, places[k].y, 0);
    for (int i = 1; i < 300; i++) {
        const crmd_vec top = xy(3 * sin(i / 20.0), 3 * sin(i / 30.0));
        crmd_body_move_to(world, lift, (crmd_pose){.position = crmd_sub(top, xy(0, 0.5))}, STEP);
        for (int k = 0; k < COUNT(all); k++) crmd_character_move(world, all[k].body, xy(0, 0), xy(0, -9), STEP, NULL);
        step(world);
        for (int k = 0; k < COUNT(all); k++) {
            assert_false(crmd_character_read(world, all[k].body).crushed);
            assert_vec_near(feet_of(&all[k]), crmd_add(top, places[k]), FIT);
        }
    }
    crmd_world_destroy(world);
}

TEST(jump_on_a_train_lands_where_it_left) {
    crmd_world *world = earth();
    const crmd_body train = add_typed(world, CRM_KINEMATIC, box(4, 1, 4), xy(0, -0.5), NULL);
    crmd_body_set_velocity(world, train, xy(20, 1));
    character who = add_character(world, CAPSULE_CHARACTER, 0, 0, 0);
    walk(&who, xy(0, 0), 0.2);
    move(&who, xy(0, 4));
    assert_false(who.state.on_floor);
    for (int i = 0; i < 90; i++) move(&who, who.state.velocity);
    assert_true(who.state.on_floor);
    assert_vec_near(crmd_sub(feet_of(&who), crmd_body_position(world, train)), xy(0, 0.5), 0.01);
    crmd_world_destroy(world);
}

TEST(clinging_to_a_moving_wall_does_not_slow_a_fall) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (double speed = 2; speed < 300; speed *= 10) {
            crmd_world *world = earth();
            const crmd_body wall = add_typed(world, CRM_KINEMATIC, box(0.02, 40, 4), xy(-HALF_WIDTH - 0.01, 0), NULL);
            crmd_body_set_velocity(world, wall, xy(speed, 0));
            character who = add_character(world, kind, 0, 0, 0.3);
            for (int i = 0; i < 60; i++) {
                move(&who, who.state.velocity);
                assert_true(!who.state.on_floor && !who.state.crushed && who.state.on_wall);
            }
            assert_vec_near(feet_of(&who), xy(speed, -GRAVITY / 2), FIT);
            crmd_world_destroy(world);
        }
}

TEST(crushed_it_says_so_and_keeps_its_side_of_what_is_static) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (int sideways = 0; sideways < 2; sideways++) {
            crmd_world *world = earth();
            add_block(world, -9, -0.01, 9, 0);
            add_block(world, 1, 0, 1.01, 9);
            const crmd_body press = add_typed(world, CRM_KINEMATIC, cube(6), sideways ? xy(-4, 3) : xy(0, 5.8), NULL);
            crmd_body_set_velocity(world, press, sideways ? xy(2, 0) : xy(0, -2));
            character who = add_character(world, kind, 0, 0, 0);
            const int pinched = sideways ? 42 : 30;
            for (int i = 1; i < pinched + 12; i++) {
                walk(&who, xy(0, 0), STEP);
                int count, crushes = 0;
                const crmd_event *events = crmd_world_events(world, &count);
                for (int k = 0; k < count; k++)
                    crushes += events[k].type == CRM_CRUSH && is_between(events[k], press, who.body);
                assert_int_equal(who.state.crushed, i > pinched);
                assert_int_equal(crushes, i > pinched);
            }
            assert_vec_near(feet_of(&who), xy(sideways ? 1 - HALF_WIDTH : 0, 0), FIT);
            crmd_world_destroy(world);
        }
}

TEST(inside_a_wall_it_is_moved_out_by_the_shortest_way) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = outer_space();
        for (int i = 0; i < 100; i++) add_block(world, i % 10, floor(i / 10.0), i % 10 + 1, floor(i / 10.0) + 1);
        const crmd_vec starts[] = {xy(2, 5), xy(6.5, 8.5), xy(5, 0.1), xy(10.2, 3)};
        const crmd_vec ends[] = {xy(-HALF_WIDTH, 5), xy(6.5, 10 + HALF_HEIGHT), xy(5, -HALF_HEIGHT), xy(10.3, 3)};
        for (int i = 0; i < COUNT(starts); i++) {
            character who =
                character_from(world, (crmd_character_def){.geometry = character_shape(kind), .position = starts[i]});
            step(world);
            assert_vec_near(center_of(&who), ends[i], FIT);
            crmd_body_destroy(world, who.body);
        }
        crmd_world_destroy(world);
    }
}

TEST(it_pushes_what_its_strength_allows) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (int heavy = 0; heavy < 2; heavy++) {
            crmd_world *world = ground();
            const crmd_body crate = launch(world, box(2, 1, 2), xy(2, 0.5), NULL, xy(0, 0), heavy ? 400 : 20);
            character who = add_character(world, kind, 0, 0, 0.3);
            assert_int_equal(walk(&who, xy(1.5, 0), 3), 0);
            const crmd_vec center = crmd_body_position(world, crate);
            assert_between(center.x - 1 - HALF_WIDTH - feet_of(&who).x, -0.01, 0.05);
            assert_near(feet_of(&who).x, heavy ? 0.7 : 4.5, heavy ? 0.05 : 0.25);
            assert_near(center.y, 0.5, 0.01);
            crmd_world_destroy(world);
        }
}

TEST(it_weighs_on_a_dynamic_floor_and_lets_that_move_and_sleep) {
    crmd_world *world = ground();
    crmd_body_def def = body_of(box(2, 0.2, 2), xy(0, 1), NULL);
    def.mass = 120;
    def.constant_force = xy(0, 200 * (GRAVITY + 1));
    def.locks = CRM_LOCK_ROTATION;
    const crmd_body balloon = crmd_body_create(world, &def);
    character who = add_character(world, BOX_CHARACTER, 0, 1.1, 0);
    assert_int_equal(walk(&who, xy(0, 0), 1), 0);
    const double speed = crmd_body_velocity(world, balloon).y;
    assert_int_equal(walk(&who, xy(0, 0), 1), 0);
    assert_near(crmd_body_velocity(world, balloon).y - speed, 200.0 / (120 + 80), 0.01);
    crmd_body_set_constant_force(world, balloon, xy(0, 0));
    walk(&who, xy(0, 0), 5);
    assert_false(crmd_body_is_awake(world, balloon));
    assert_near(feet_of(&who).y, 0.2, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(it_stops_bodies_and_other_characters) {
    crmd_world *world = ground();
    character who = add_character(world, BOX_CHARACTER, 0, 0, 0),
              other = add_character(world, CAPSULE_CHARACTER, 3, 0, 0);
    const crmd_body hat = add_dynamic(world, cube(0.2), xy(0, 3), NULL);
    walk(&other, xy(-3, 0), 2);
    assert_near(feet_of(&other).x, 2 * HALF_WIDTH, FIT);
    assert_near(crmd_body_position(world, hat).y, 2 * HALF_HEIGHT + 0.1, RESTING_ERROR);
    walk(&who, xy(-3, 0), 2);
    assert_near(crmd_body_position(world, hat).y, 0.1, RESTING_ERROR);
    assert_near(crmd_body_blended_pose(world, who.body, 0.5f).position.x, -6 + 1.5 * STEP, FIT);
    crmd_world_destroy(world);
}

TEST(it_carries_and_throws_a_body_and_drops_one_that_is_stuck) {
    crmd_world *world = ground();
    add_block(world, 20, 2, 21, 9);
    const crmd_body pot = add_dynamic(world, cube(0.4), xy(0.6, 0.2), NULL);
    character who = add_character(world, CAPSULE_CHARACTER, 0, 0, 0);
    assert_ok(crmd_character_pick_up(world, who.body, pot, xy(0, 1.3)));
    walk(&who, xy(4, 0), 1);
    assert_same(who.state.carried, pot);
    assert_vec_near(crmd_body_position(world, pot), xy(4, 2.2), 0.002);
    assert_ok(crmd_character_throw(world, who.body, xy(3, 5)));
    walk(&who, xy(0, 0), 0.5);
    assert_int_equal(who.state.carried.id, 0);
    assert_vec_near(crmd_body_position(world, pot), xy(7.5, 2.2 + 2.5 - GRAVITY / 8), 0.01);
    assert_ok(crmd_character_pick_up(world, who.body, pot, xy(0, 1.3)));
    walk(&who, xy(10, 0), 1.5);
    assert_same(who.state.carried, pot);
    walk(&who, xy(4, 0), 2);
    assert_int_equal(who.state.carried.id, 0);
    assert_at_most(crmd_body_position(world, pot).x, 21);
    assert_near(feet_of(&who).x, 27, FIT);
    crmd_world_destroy(world);
}

TEST(up_can_change_as_it_walks_round_a_planet_or_gravity_flips) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = outer_space();
        add_static(world, ball(5), xy(0, 0), NULL);
        add_block(world, -9, 9, 9, 10);
        character who = add_character(world, kind, 0, 5, 0.1);
        for (int i = 0; i < 600; i++) {
            const crmd_vec up = crmd_direction(center_of(&who), xy(0, 1));
            assert_ok(crmd_character_set_up_direction(world, who.body, up));
            const crmd_vec ahead = crmd_spin_cross(spin_z(2 * PI * (5 + HALF_HEIGHT) / 10), up);
            assert_ok(crmd_character_move(world, who.body, ahead, crmd_scale(up, -10), STEP, &who.state));
            assert_true(who.state.on_floor);
            assert_near(crmd_length(center_of(&who)), 5 + HALF_HEIGHT, 0.002);
        }
        assert_vec_near(center_of(&who), xy(0, 5 + HALF_HEIGHT), 0.05);
        assert_ok(crmd_character_set_up_direction(world, who.body, xy(0, -1)));
        crmd_world_set_gravity(world, xy(0, GRAVITY));
        walk(&who, xy(0, 0), 2);
        assert_true(who.state.on_floor);
        assert_near(center_of(&who).y, 9 - HALF_HEIGHT, FIT);
        crmd_world_destroy(world);
    }
}

static void keep_line(void *user, crmd_vec from, crmd_vec to, CRM_MAYBE_UNUSED crm_color color) {
    ((crmd_vec *)user)[0] = from;
    ((crmd_vec *)user)[1] = to;
}

TEST(drawing_shows_the_normal_of_its_floor) {
    crmd_world *world = ground();
    character who = add_character(world, CAPSULE_CHARACTER, 2, 0, 0);
    move(&who, xy(0, 0));
    crmd_vec ends[2] = {0};
    assert_ok(crmd_world_draw(world, &(crmd_draw){.line = keep_line, .user = ends, .show = CRM_DRAW_CONTACTS}));
    assert_vec_near(ends[0], xy(2, 0), FIT);
    assert_vec_near(ends[1], xy(2, 2 * HALF_WIDTH), FIT);
    crmd_world_destroy(world);
}

static void bad_calls_are_refused_by_name(void **state) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_vec none = xy(0, 0);
    const crmd_body who = add_character(world, BOX_CHARACTER, 20, 0, 0).body;
    set_baseline(scene);
    assert_refused(scene, !crmd_character_create(world, NULL).id, "character_create def null");
    assert_refused(scene, !crmd_character_create(world, &(crmd_character_def){.geometry = hexagon(1, 1)}).id,
                   "capsule");
    assert_refused(scene, !crmd_character_create(world, &(crmd_character_def){ball(1), .max_slope = 45}).id,
                   "max_slope 45");
    assert_bad_argument(scene, crmd_character_move(world, scene->body, none, none, STEP, NULL), "not character");
    assert_bad_handle(scene, crmd_character_move(world, (crmd_body){0}, none, none, STEP, NULL), "character null");
    assert_bad_argument(scene, crmd_character_move(world, who, xy(NAN, 0), none, STEP, NULL), "velocity.x");
    assert_bad_argument(scene, crmd_character_move(world, who, xy(1e6, 0), none, 100, NULL), "move 1e+06");
    assert_bad_argument(scene, crmd_character_move(world, who, none, none, -1, NULL), "seconds");
    assert_bad_argument(scene, crmd_character_set_up_direction(world, who, none), "up zero");
    assert_bad_argument(scene, crmd_character_pick_up(world, who, scene->platform, none), "dynamic");
    assert_bad_argument(scene, crmd_character_pick_up(world, who, who, none), "character");
    assert_bad_argument(scene, crmd_character_set_geometry(world, who, hexagon(1, 1), NULL), "capsule");
    assert_refused(scene, !crmd_character_create(world, &(crmd_character_def){ball(1), .buoyancy = -1}).id, "buoyancy");
    assert_bad_argument(
        scene, crmd_character_drive(world, who, &(crmd_platformer){.jump_height = -1}, &(crmd_controls){0}, STEP, NULL),
        "jump_height");
    crmd_body_set_enabled(world, who, false);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_character_move(world, who, none, none, STEP, NULL), "disabled");
    step(world);
    crmd_body_destroy(world, who);
    step(world);
    set_baseline(scene);
    assert_bad_handle(scene, crmd_character_throw(world, who, none), "stale");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reports_floor_wall_and_ceiling_and_stops_at_their_surfaces),
        cmocka_unit_test(no_speed_takes_it_through_a_thin_wall_or_past_a_sensor_unseen),
        cmocka_unit_test(it_crosses_seams_and_slides_down_them_at_full_speed),
        cmocka_unit_test(it_walks_on_slopes_up_to_its_limit_and_slides_off_steeper_ones),
        cmocka_unit_test(it_can_jump_out_of_a_cleft_between_steep_slopes),
        cmocka_unit_test(it_takes_stairs_up_to_its_step_height_at_any_pace),
        cmocka_unit_test(it_falls_from_a_ledge_that_is_higher_than_its_snap),
        cmocka_unit_test(lift_keeps_it_grounded_with_no_drift),
        cmocka_unit_test(it_rides_a_floor_that_turns_tilts_runs_or_is_teleported),
        cmocka_unit_test(stack_of_characters_rides_a_lift_as_one),
        cmocka_unit_test(jump_on_a_train_lands_where_it_left),
        cmocka_unit_test(clinging_to_a_moving_wall_does_not_slow_a_fall),
        cmocka_unit_test(crushed_it_says_so_and_keeps_its_side_of_what_is_static),
        cmocka_unit_test(inside_a_wall_it_is_moved_out_by_the_shortest_way),
        cmocka_unit_test(it_pushes_what_its_strength_allows),
        cmocka_unit_test(it_weighs_on_a_dynamic_floor_and_lets_that_move_and_sleep),
        cmocka_unit_test(it_stops_bodies_and_other_characters),
        cmocka_unit_test(it_carries_and_throws_a_body_and_drops_one_that_is_stuck),
        cmocka_unit_test(up_can_change_as_it_walks_round_a_planet_or_gravity_flips),
        cmocka_unit_test(drawing_shows_the_normal_of_its_floor),
        SCENE_TEST(bad_calls_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Characters among things that move: what they push, ride and are hit by, at 30, 60 and 144 Hz.
#include "character_variants.h"
#include "event_log.h"

static crmd_vec momentum_with(const character *who, crmd_body other) {
    return crmd_add(crmd_body_momentum(who->world, who->body), crmd_body_momentum(who->world, other));
}

static crmd_world *rink(void) {
    crmd_world *world = earth();
    add_floor(world, &slick);
    return world;
}

// Its deck is at y = 0.5, and it has a wall from x = 1.8.
static crmd_body add_cart(crmd_world *world, double mass) {
    const crmd_body cart = launch(world, box(4, 0.5, 3), xy(0, 0.25), NULL, xy(0, 0), mass);
    crmd_shape_create(world, cart, &(crmd_shape_def){.geometry = box(0.2, 1.2, 3), .position = xy(1.9, 0.85)});
    return cart;
}

TEST(its_body_has_its_true_velocity) {
    for (int immovable = 0; immovable < 2; immovable++) {
        crmd_world *world = earth();
        const crmd_body train = add_typed(world, CRM_KINEMATIC, box(40, 1, 4), xy(0, -0.5), NULL);
        crmd_body_set_velocity(world, train, xy(7, 0));
        character who =
            character_from(world, (crmd_character_def){character_shape(0), xy(0, HALF_HEIGHT), .immovable = immovable});
        walk(&who, xy(-2, 0), 0.5);
        assert_vec_near(velocity_of(&who), xy(5, 0), 1e-5);
        move(&who, xy(-2, 4));
        assert_vec_near(velocity_of(&who), xy(5, 4 - GRAVITY / 60), 1e-5);
        crmd_world_destroy(world);
    }
}

TEST(truck_carries_it_off_unless_it_is_immovable) {
    FOR_EACH_VARIANT for (int immovable = 0; immovable < 2; immovable++) {
        crmd_world *world = rink();
        const crmd_body truck = launch(world, box(4, 1.5, 2), xy(-4, 0.75), NULL, xy(30, 0), 20000);
        character who = character_from(world, (crmd_character_def){character_shape(kind), xy(0, HALF_HEIGHT),
                                                                   .mass = MASS, .immovable = immovable});
        assert_int_equal(walk_at(&who, 0, 1, HERTZ), 0);
        // They share the momentum, less what its feet hold back with its weight.
        const double speed = (20000 * 30 - MASS * GRAVITY * (1 - 1.7 / 30)) / (20000 + MASS);
        if (immovable) {
            assert_near(feet_of(&who).x, 0, 0);
        } else {
            assert_near(crmd_body_velocity(world, truck).x, speed, 0.02);
            assert_near(velocity_of(&who).x, speed, 0.2);
            assert_near(feet_of(&who).x - crmd_body_position(world, truck).x, 2 + HALF_WIDTH, 0.02);
        }
        crmd_world_destroy(world);
    }
}

TEST(pinned_by_a_truck_it_stays_between_that_and_the_wall) {
    FOR_EACH_VARIANT for (double speed = 2; speed < 30; speed *= 10) {
        crmd_world *world = ground();
        add_block(world, 1, 0, 1.05, 5);
        const crmd_body truck = launch(world, box(4, 1.5, 2), xy(-3, 0.75), &slick, xy(speed, 0), 5000);
        crmd_body_set_locks(world, truck, CRM_LOCK_ROTATION);
        character who = add_character(world, kind, 0, 0, 0.3);
        for (long left = lround(1.5 * HERTZ); left > 0; left--) {
            assert_int_equal(walk_at(&who, 0, 1 / HERTZ, HERTZ), 0);
            assert_between(feet_of(&who).x, crmd_body_position(world, truck).x + 2, 1 - 0.9 * HALF_WIDTH);
        }
        assert_vec_near(feet_of(&who), xy(1 - HALF_WIDTH, 0), 0.02);
        assert_between(crmd_body_velocity(world, truck).x, -speed, 0);
        crmd_world_destroy(world);
    }
}

TEST(in_space_it_collides_as_a_body_of_its_mass) {
    FOR_EACH_VARIANT for (double mass = 0.5; mass < 6000; mass *= 100) {
        crmd_world *world = outer_space();
        const crmd_body rock = launch(world, cube(1), xy(3, HALF_HEIGHT), NULL, xy(-2, 0), mass);
        crmd_body_set_locks(world, rock, CRM_LOCK_ROTATION);
        character who = add_character(world, kind, 0, 0, 0);
        crmd_character_set_velocity(world, who.body, xy(4, 0));
        coast(&who, 1, HERTZ);
        const double momentum = 4 * MASS - 2 * mass;
        assert_vec_near(momentum_with(&who, rock), xy(momentum, 0), 1e-4 * (MASS + mass));
        assert_near(velocity_of(&who).x, momentum / (MASS + mass), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(elastic_ball_of_its_own_mass_swaps_velocities_with_it) {
    FOR_EACH_VARIANT for (double gap = 3; gap < 3.2; gap += 0.03) {
        crmd_world *world = outer_space();
        const crmd_body rock = launch(world, ball(0.5), xy(gap, HALF_HEIGHT), &elastic, xy(-6, 0), MASS);
        character who = add_character(world, kind, 0, 0, 0);
        crmd_character_set_velocity(world, who.body, xy(4, 0));
        coast(&who, 0.5, HERTZ);
        assert_vec_near(velocity_of(&who), xy(-6, 0), 0.01);
        assert_vec_near(crmd_body_velocity(world, rock), xy(4, 0), 0.01);
        crmd_world_destroy(world);
    }
}

TEST(steps_that_are_taken_in_parts_keep_its_pace_and_momentum) {
    crmd_world *world = ground();
    const crmd_body crate = launch(world, cube(1), xy(1.5, 0.5), NULL, xy(0, 0), 20);
    character who = add_character(world, CAPSULE_CHARACTER, 0, 0, 0.3);
    assert_int_equal(walk_at(&who, 2, 3, 5), 0);
    assert_near(feet_of(&who).x, 6, 0.1);
    assert_near(crmd_body_position(world, crate).x - feet_of(&who).x, 0.5 + HALF_WIDTH, 0.02);
    crmd_world_destroy(world);

    world = outer_space();
    const crmd_body rock = launch(world, ball(0.5), xy(3, HALF_HEIGHT), &elastic, xy(-2, 0), MASS);
    who = add_character(world, CAPSULE_CHARACTER, 0, 0, 0);
    crmd_character_set_velocity(world, who.body, xy(4, 0));
    coast(&who, 1, 5);
    assert_vec_near(velocity_of(&who), xy(-2, 0), 0.01);
    assert_vec_near(crmd_body_velocity(world, rock), xy(4, 0), 0.01);
    crmd_world_destroy(world);
}

TEST(knock_slides_it_as_far_as_its_grip_allows) {
    FOR_EACH_VARIANT for (int top_down = 0; top_down < 2; top_down++) {
        crmd_world *world = top_down ? outer_space() : ground();
        character who = character_from(
            world, (crmd_character_def){character_shape(kind), xy(0, HALF_HEIGHT), .mass = MASS, .top_down = top_down});
        walk_at(&who, 0, 0.1, HERTZ);
        assert_ok(crmd_body_apply_impulse(world, who.body, xy(6 * MASS, 0)));
        walk_at(&who, 0, 1, HERTZ);
        assert_vec_near(feet_of(&who), xy(36 / (2 * GRAVITY), 0), 0.02 + 3 / HERTZ);
        assert_vec_near(velocity_of(&who), xy(0, 0), 0);
        crmd_world_destroy(world);
    }
}

TEST(walking_in_a_cart_on_ice_leaves_their_centre_of_mass_in_place) {
    FOR_EACH_VARIANT for (double mass = 100; mass < 2000; mass *= 10) {
        crmd_world *world = rink();
        const crmd_body cart = add_cart(world, mass);
        character who = add_character(world, kind, 0, 0.5, 0.3);
        const double start = crmd_body_center(world, cart).x;
        walk_at(&who, 0, 0.5, HERTZ);
        assert_int_equal(walk_at(&who, 3, 1 / 3.0, HERTZ), 0);
        assert_near(feet_of(&who).x - crmd_body_position(world, cart).x, 1, 0.02);
        assert_near(crmd_body_velocity(world, cart).x, -3 * MASS / (MASS + mass), 0.02);
        assert_int_equal(walk_at(&who, 3, 3, HERTZ), 0);
        assert_near(momentum_with(&who, cart).x, 0, 0.05);
        assert_near(crmd_body_velocity(world, cart).x, 0, 0.005);
        assert_near(MASS * feet_of(&who).x + mass * (crmd_body_center(world, cart).x - start), 0, MASS * 3.1 / HERTZ);
        crmd_world_destroy(world);
    }
}

TEST(it_sends_a_sled_off_by_landing_on_it_and_back_by_leaping_off) {
    FOR_EACH_VARIANT {
        crmd_world *world = rink();
        const crmd_body sled = launch(world, box(8, 0.2, 3), xy(0, 0.1), NULL, xy(0, 0), 120);
        character who = add_character(world, kind, -2, 1, 0);
        crmd_character_set_velocity(world, who.body, xy(4, 0));
        while (!who.state.on_floor) coast(&who, 1 / HERTZ, HERTZ);
        walk_at(&who, 0, 1, HERTZ);
        assert_near(crmd_body_velocity(world, sled).x, 4 * MASS / 200, 0.01);
        assert_near(momentum_with(&who, sled).x, 4 * MASS, 0.05);
        crmd_character_set_velocity(world, who.body, xy(5, 4));
        coast(&who, 1 / 3.0, HERTZ);
        assert_near(velocity_of(&who).x - crmd_body_velocity(world, sled).x, 5, 0.05);
        assert_near(velocity_of(&who).y, 4 - GRAVITY / 3, 0.02);
        assert_near(momentum_with(&who, sled).x, 4 * MASS, 0.05);
        crmd_world_destroy(world);
    }
}

TEST(it_has_exact_control_on_crates_that_lie_on_the_ground) {
    FOR_EACH_VARIANT {
        crmd_world *world = ground();
        crmd_body crates[6];
        for (int i = 0; i < COUNT(crates); i++) crates[i] = launch(world, cube(1), xy(i, 0.5), NULL, xy(0, 0), 10);
        character who = add_character(world, kind, 0, 1, 0.3);
        walk_at(&who, 0, 0.5, HERTZ);
        assert_int_equal(walk_at(&who, 5, 1, HERTZ) + walk_at(&who, 0, 2, HERTZ), 0);
        assert_vec_near(feet_of(&who), xy(5, 1), 0.03);
        for (int i = 0; i < COUNT(crates); i++) assert_vec_near(crmd_body_position(world, crates[i]), xy(i, 0.5), 0.02);
        assert_false(crmd_body_is_awake(world, crates[5]));
        crmd_world_destroy(world);
    }
}

TEST(slabs_that_have_just_been_placed_recoil_only_on_ice) {
    FOR_EACH_VARIANT for (int layers = 1; layers <= 2; layers++) for (int way = 0; way < 3; way++) {
        const bool teleported = way == 1, icy = way == 2;
        crmd_world *world = icy ? rink() : ground();
        crmd_body slabs[2];
        for (int i = 0; i < layers; i++)
            slabs[i] = launch(world, box(10, 0.5, 4), xy(0, (teleported ? 5 : 0.25) + 0.5 * i), NULL, xy(0, 0), 20);
        if (teleported) {
            assert_ok(crmd_world_step(world, 1e-4f));
            for (int i = 0; i < layers; i++)
                assert_ok(crmd_body_teleport(world, slabs[i], (crmd_pose){.position = xy(0, 0.25 + 0.5 * i)}));
        }
        character who = add_character(world, kind, 0, 0.5 * layers, 0.3);
        assert_int_equal(walk_at(&who, 2, 0.5, HERTZ), 0);
        const double recoil = icy ? MASS / (MASS + 20 * layers) : 0;
        assert_near(feet_of(&who).x, 1 - recoil, 0.01);
        for (int i = 0; i < layers; i++) assert_near(crmd_body_position(world, slabs[i]).x, -recoil, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(it_stands_still_on_light_debris) {
    FOR_EACH_VARIANT for (double mass = 0.02; mass < 3; mass *= 10) {
        crmd_world *world = ground();
        const crmd_body debris = launch(world, box(0.4, 0.1, 0.4), xy(0, 0.05), NULL, xy(0, 0), mass);
        character who = add_character(world, kind, 0, 0.4, 0.3);
        walk_at(&who, 0, 2, HERTZ);
        assert_vec_near(feet_of(&who), xy(0, 0.1), 0.02);
        assert_false(crmd_body_is_awake(world, debris));
        assert_int_equal(walk_at(&who, 3, 1, HERTZ), 0);
        assert_vec_near(feet_of(&who), xy(3, 0), 0.05);
        assert_at_most(crmd_length(crmd_body_position(world, debris)), 0.5);
        crmd_world_destroy(world);
    }
}

TEST(litter_does_not_hold_it_up) {
    FOR_EACH_VARIANT for (int shape = 0; shape < 2; shape++) {
        crmd_world *world = ground();
        for (int i = 0; i < 12; i++)
            launch(world, convex_shape(shape, 0.1), xy(1 + 0.25 * i, 0.1), NULL, xy(0, 0), 0.01);
        character who = add_character(world, kind, 0, 0, 0);
        assert_int_equal(walk_at(&who, 5, 1.5, HERTZ), 0);
        assert_near(feet_of(&who).x, 7.5, 0.3);
        crmd_world_destroy(world);
    }
}

TEST(it_climbs_stairs_that_are_strewn_with_litter) {
    FOR_EACH_VARIANT {
        crmd_world *world = ground();
        for (int i = 0; i < 6; i++) {
            add_block(world, 1 + 0.4 * i, 0, 19, 0.2 * (i + 1));
            launch(world, convex_shape(i, 0.05), xy(1.2 + 0.4 * i, 0.2 * (i + 1) + 0.05), NULL, xy(0, 0), 0.05);
        }
        character who = add_character(world, kind, 0, 0, 0.3);
        walk_at(&who, 4, 2, HERTZ);
        // Each piece that jams against a riser stops it for a moment.
        assert_between(feet_of(&who).x, 8 * 0.75, 8.1);
        assert_near(feet_of(&who).y, 1.2, FIT);
        crmd_world_destroy(world);
    }
}

TEST(it_stops_on_a_slope_after_a_knock_downhill) {
    FOR_EACH_VARIANT {
        crmd_world *world = earth();
        add_static(world, crmd_plane(xy(0.4, 1)), xy(0, 0), NULL);
        character who = add_character(world, kind, 0, 0.2, 0.3);
        walk_at(&who, 0, 0.5, HERTZ);
        assert_ok(crmd_body_apply_impulse(world, who.body, xy(3 * MASS, 0)));
        assert_int_equal(walk_at(&who, 0, 1, HERTZ), 0);
        assert_vec_near(velocity_of(&who), xy(0, 0), 0);
        assert_between(feet_of(&who).x, 0.8 * 9 / (2 * GRAVITY), 1.3 * 9 / (2 * GRAVITY));
        crmd_world_destroy(world);
    }
}

TEST(it_jumps_on_a_truck_or_a_driven_lift_and_lands_where_it_left) {
    FOR_EACH_VARIANT for (int lift = 0; lift < 2; lift++) {
        crmd_world *world = rink();
        const crmd_body deck = launch(world, box(4, 0.5, 3), xy(0, 0.25), NULL, xy(0, 0), lift ? 50 : 3000);
        if (lift)
            crmd_joint_create(world, &(crmd_joint_def){.type = CRM_SLIDER_JOINT,
                                                       .body_b = deck,
                                                       .axis = xy(0, 1),
                                                       .slide = {.motor_speed = 2, .motor_force = 1e4f}});
        else
            crmd_body_set_constant_force(world, deck, xy(6 * (3000 + MASS), 0));
        character who = add_character(world, kind, 0, 0.5, 0.3);
        assert_int_equal(walk_at(&who, 0, 2, HERTZ), 0);
        crmd_body_set_constant_force(world, deck, xy(0, 0));
        crmd_character_set_velocity(world, who.body, xy(0, 4));
        assert_near(walk_at(&who, 0, 1.5, HERTZ) / HERTZ, 8 / GRAVITY, 2 / HERTZ + 0.01);
        assert_vec_near(crmd_sub(feet_of(&who), crmd_body_position(world, deck)), xy(0, 0.25), 0.01);
        crmd_world_destroy(world);
    }
}

TEST(it_steps_onto_a_light_thing_that_cannot_slide) {
    FOR_EACH_VARIANT for (int way = 0; way < 4; way++) {
        crmd_world *world = ground();
        const crmd_body block = launch(world, box(1, 0.25, 2), xy(1.5, 0.125), NULL, xy(0, 0), 2);
        if (way == 0) crmd_body_set_locks(world, block, CRM_LOCK_X | CRM_LOCK_Z | CRM_LOCK_ROTATION);
        if (way == 1)
            crmd_joint_create(world, &(crmd_joint_def){.type = CRM_WELD_JOINT,
                                                       .body_b = block,
                                                       .anchor = xy(1.5, 0.125),
                                                       .axis = xyz(!IS_3D, 0, 1)});
        if (way >= 2) add_block(world, 2, 0, 3, 0.25);
        character who =
            character_from(world, (crmd_character_def){character_shape(kind), xy(0, HALF_HEIGHT), .mass = MASS,
                                                       .step_height = 0.3f, .immovable = way == 3});
        walk_at(&who, 2, 2.5, HERTZ);
        assert_vec_near(feet_of(&who), xy(5, 0), way < 2 ? 0.03 : 0.25);
        crmd_world_destroy(world);
    }
}

// Against friction that is less than its strength it reaches its speed. Against more it stands.
TEST(it_pushes_with_its_push_force_and_no_more) {
    static const crmd_platformer feel = {.run_speed = 2, .run_up_time = 0.05f};
    FOR_EACH_VARIANT for (int way = 0; way < 4; way++) {
        crmd_world *world = ground();
        const double mass = (way % 2 ? 1.2 : 0.7) * 500 / (0.6 * GRAVITY);
        const crmd_body crate = launch(world, box(2, 1.2, 2), xy(1.6, 0.6), NULL, xy(0, 0), mass);
        // A light box between them changes nothing.
        const crmd_body spacer = launch(world, box(0.3, 1, 1), xy(0.45, 0.5), &slick, xy(0, 0), 5);
        crmd_body_set_locks(world, spacer, CRM_LOCK_Z | CRM_LOCK_ROTATION);
        character who = character_from(
            world, (crmd_character_def){character_shape(kind), xy(0, HALF_HEIGHT), .mass = MASS, .push_force = 500});
        for (long left = lround(3 * HERTZ); left > 0; left--) {
            if (way < 2)
                steer(&who, 2, HERTZ);
            else
                assert_ok(crmd_character_drive(world, who.body, &feel, &(crmd_controls){.run = xy(1, 0)},
                                               (float)(1 / HERTZ), NULL));
            finish_frame(&who, (float)(1 / HERTZ));
        }
        assert_near(crmd_body_velocity(world, crate).x, way % 2 ? 0 : 2, 0.03);
        const double stopped = feet_of(&who).x;
        walk_at(&who, 0, 0.5, HERTZ);
        assert_near(feet_of(&who).x, stopped, 0.02);
        crmd_world_destroy(world);
    }
}

TEST(stronger_character_pushes_a_weaker_and_equals_stand) {
    FOR_EACH_VARIANT for (int strong = 0; strong < 2; strong++) {
        crmd_world *world = ground();
        character who = character_from(
            world, (crmd_character_def){character_shape(kind), xy(0, HALF_HEIGHT), .mass = strong ? 400 : MASS});
        character crowd[3];
        for (int i = 0; i < COUNT(crowd); i++) crowd[i] = add_character(world, kind, 1 + 0.6 * i, 0, 0);
        for (long left = lround(2 * HERTZ); left > 0; left--) {
            for (int i = 0; i < COUNT(crowd); i++) steer(&crowd[i], 0, HERTZ);
            walk_at(&who, 2, 1 / HERTZ, HERTZ);
        }
        assert_near(feet_of(&who).x, strong ? 3.9 : 0.4, strong ? 0.2 : FIT);
        for (int i = 0; i < COUNT(crowd); i++)
            assert_vec_near(feet_of(&crowd[i]), xy(feet_of(&who).x + 0.6 * (i + 1), 0), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(crate_that_falls_on_its_head_comes_to_rest_there_and_loads_its_floor) {
    FOR_EACH_VARIANT for (double mass = 5; mass < 600; mass *= 100) {
        crmd_world *world = ground();
        const crmd_body crate = launch(world, cube(0.5), xy(0, 5), NULL, xy(0, 0), mass);
        character who = add_character(world, kind, 0, 0, 0.3);
        assert_int_equal(walk_at(&who, 0, 2.5, HERTZ), 0);
        assert_vec_near(feet_of(&who), xy(0, 0), RESTING_ERROR);
        assert_vec_near(crmd_body_position(world, crate), xy(0, 2 * HALF_HEIGHT + 0.25), 0.02);
        assert_false(crmd_body_is_awake(world, crate));
        crmd_contact contacts[2];
        assert_int_equal(crmd_body_contacts(world, who.body, contacts, 2), 2);
        assert_near(fmax(contacts[0].force.y, contacts[1].force.y), (MASS + mass) * GRAVITY,
                    0.02 * (MASS + mass) * GRAVITY);
        crmd_world_destroy(world);
    }
}

TEST(seesaw_balances_it_against_an_equal_moment) {
    FOR_EACH_VARIANT for (int side = -1; side <= 1; side += 2) {
        crmd_world *world = ground();
        const crmd_body plank = launch(world, box(6, 0.1, 1), xy(0, 0.5), NULL, xy(0, 0), 20);
        crmd_joint_create(
            world, &(crmd_joint_def){
                       .type = CRM_HINGE_JOINT, .body_b = plank, .anchor = xy(0, 0.5), .axis = xyz(!IS_3D, 0, 1)});
        launch(world, cube(0.4), xy(-1, 0.75), NULL, xy(0, 0), 2 * MASS);
        character who = add_character(world, kind, 2 + 0.5 * side, 0.55, 0.3);
        walk_at(&who, 0, 3, HERTZ);
        const crmd_vec end = crmd_to_world(crmd_body_pose(world, plank), xy(3 * side, -0.05));
        assert_near(end.y, 0, 0.01);
        assert_near(crmd_to_local(crmd_body_pose(world, plank), feet_of(&who)).x, 2 + 0.5 * side, 0.1);
        assert_false(crmd_body_is_awake(world, plank));
        crmd_world_destroy(world);
    }
}

TEST(it_crosses_a_bridge_of_light_planks_at_its_own_pace) {
    FOR_EACH_VARIANT {
        crmd_world *world = earth();
        add_block(world, -3, -1, 0, 0);
        add_block(world, 6, -1, 9, 0);
        crmd_body previous = {0};
        for (int i = 0; i <= 12; i++) {
            const crmd_body plank =
                i < 12 ? launch(world, box(0.5, 0.1, 2), xy(0.25 + 0.5 * i, -0.05), NULL, xy(0, 0), 5) : (crmd_body){0};
            const crmd_vec pin = xy(0.5 * i, -0.05);
            crmd_joint_create(world, &(crmd_joint_def){.type = CRM_HINGE_JOINT,
                                                       .body_a = i < 12 ? previous : plank,
                                                       .body_b = i < 12 ? plank : previous,
                                                       .anchor = pin,
                                                       .axis = xyz(!IS_3D, 0, 1)});
            previous = plank;
        }
        character who = add_character(world, kind, -1, 0, 0.3);
        const int airborne = walk_at(&who, 3, 3, HERTZ);
        // A flat foot treads on the raised edge of each plank, and in long steps can bounce.
        if (kind == CAPSULE_CHARACTER || HERTZ >= 60) assert_at_most(airborne, 0.1 * HERTZ);
        assert_vec_near(feet_of(&who), xy(8, 0), 0.3);
        crmd_world_destroy(world);
    }
}

TEST(it_rides_a_loose_turntable_without_braking_it) {
    if (!IS_3D) return;
    FOR_EACH_VARIANT {
        crmd_world *world = earth();
        const crmd_body table = launch(world, box(6, 0.2, 6), xy(0, -0.1), NULL, xy(0, 0), 200);
        crmd_joint_create(world, &(crmd_joint_def){.type = CRM_HINGE_JOINT, .body_b = table, .axis = xy(0, 1)});
        character who = add_character(world, kind, 2, 0, 0);
        walk_at(&who, 0, 0.2, HERTZ);
        crmd_body_set_angular_velocity(world, table, spin_xyz(0, 1, 0));
        assert_int_equal(walk_at(&who, 0, 4, HERTZ), 0);
        // The table's angular momentum is shared with the rider's mass at 2 m.
        const double inertia = 200 * (36 + 36) / 12.0;
        assert_relative(crmd_spin_length(crmd_body_angular_velocity(world, table)), inertia / (inertia + 4 * MASS),
                        0.03);
        assert_near(crmd_length(feet_of(&who)), 2, 3 / HERTZ);
        crmd_world_destroy(world);
    }
}

TEST(it_passes_a_body_that_it_ignores_and_pushes_from_a_conveyor) {
    FOR_EACH_VARIANT {
        crmd_world *world = earth();
        const crmd_body belt = add_floor(world, NULL), gate = add_block(world, 1, 0, 1.2, 3);
        assert_ok(crmd_shape_set_surface_velocity(world, first_shape(world, belt), xy(1, 0)));
        const crmd_body crate = launch(world, cube(1), xy(2, 0.5), NULL, xy(1, 0), 60);
        character who = add_character(world, kind, 0, 0, 0.3);
        assert_ok(crmd_body_set_ignoring(world, who.body, gate, true));
        assert_int_equal(walk_at(&who, 2, 3, HERTZ), 0);
        assert_near(velocity_of(&who).x, 3, 0.01);
        assert_near(crmd_body_velocity(world, crate).x, 3, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(it_has_events_for_landing_for_an_enemy_and_for_a_saw) {
    for (int variant = 0; variant < 3 * CHARACTER_KINDS; variant++) {
        const int kind = variant % CHARACTER_KINDS;
        const double lead[] = {0, 0.001, 0.02}; // the saw arrives between two steps, late in one, or early
        crmd_world *world = earth();
        const crmd_body floor = add_floor(world, NULL),
                        saw = add_typed(world, CRM_KINEMATIC, ball(0.5), xy(lead[variant / CHARACTER_KINDS] - 6, 1),
                                        NULL);
        character who = add_character(world, kind, 0, 2, 0), enemy = add_character(world, kind, 3, 0, 0);
        crmd_body_set_velocity(world, saw, xy(2, 0));
        event_log logged = {0};
        for (int i = 0; i < 160; i++) {
            steer(&who, 0, 60);
            steer(&enemy, i < 100 ? -2 : 2, 60);
            record_step(world, STEP, &logged);
            if (i == 90) assert_int_equal(crmd_body_contacts(world, who.body, NULL, 0), 2);
        }
        const crmd_body others[] = {floor, enemy.body, saw};
        const double speeds[] = {sqrt(4 * GRAVITY), 2, 2}, times[] = {sqrt(4 / GRAVITY), 1.2, 2.6};
        for (int k = 0; k < COUNT(others); k++) {
            int counts[CRM_BLOW_UP + 1] = {0};
            for (const crmd_event *event = logged.events; event < logged.events + logged.count; event++) {
                if (!is_between(*event, who.body, others[k])) continue;
                counts[event->type]++;
                if (event->type != CRM_CONTACT_END) assert_near(event->time, times[k], 1.1 * STEP);
                if (event->type == CRM_IMPACT) assert_near(event->speed, speeds[k], 0.01);
            }
            assert_int_equal(counts[CRM_CONTACT_BEGIN], 1);
            assert_int_equal(counts[CRM_IMPACT], 1);
            assert_int_equal(counts[CRM_CONTACT_END], k == 1);
        }
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_body_has_its_true_velocity),
        cmocka_unit_test(truck_carries_it_off_unless_it_is_immovable),
        cmocka_unit_test(pinned_by_a_truck_it_stays_between_that_and_the_wall),
        cmocka_unit_test(in_space_it_collides_as_a_body_of_its_mass),
        cmocka_unit_test(elastic_ball_of_its_own_mass_swaps_velocities_with_it),
        cmocka_unit_test(steps_that_are_taken_in_parts_keep_its_pace_and_momentum),
        cmocka_unit_test(knock_slides_it_as_far_as_its_grip_allows),
        cmocka_unit_test(walking_in_a_cart_on_ice_leaves_their_centre_of_mass_in_place),
        cmocka_unit_test(it_sends_a_sled_off_by_landing_on_it_and_back_by_leaping_off),
        cmocka_unit_test(it_has_exact_control_on_crates_that_lie_on_the_ground),
        cmocka_unit_test(slabs_that_have_just_been_placed_recoil_only_on_ice),
        cmocka_unit_test(it_stands_still_on_light_debris),
        cmocka_unit_test(litter_does_not_hold_it_up),
        cmocka_unit_test(it_climbs_stairs_that_are_strewn_with_litter),
        cmocka_unit_test(it_stops_on_a_slope_after_a_knock_downhill),
        cmocka_unit_test(it_jumps_on_a_truck_or_a_driven_lift_and_lands_where_it_left),
        cmocka_unit_test(it_steps_onto_a_light_thing_that_cannot_slide),
        cmocka_unit_test(it_pushes_with_its_push_force_and_no_more),
        cmocka_unit_test(stronger_character_pushes_a_weaker_and_equals_stand),
        cmocka_unit_test(crate_that_falls_on_its_head_comes_to_rest_there_and_loads_its_floor),
        cmocka_unit_test(seesaw_balances_it_against_an_equal_moment),
        cmocka_unit_test(it_crosses_a_bridge_of_light_planks_at_its_own_pace),
        cmocka_unit_test(it_rides_a_loose_turntable_without_braking_it),
        cmocka_unit_test(it_passes_a_body_that_it_ignores_and_pushes_from_a_conveyor),
        cmocka_unit_test(it_has_events_for_landing_for_an_enemy_and_for_a_saw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

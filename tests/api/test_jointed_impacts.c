// Motors, brakes and breaking thresholds hold in an impact as they do at rest, at any frame rate.
#include "event_log.h"
#include "joints.h"

// s of its force that a joint has for an impact.
#define IMPACT_DURATION (1.0 / 60)

static event_log logged;

static void record_at(crmd_world *world, double seconds, double hertz) {
    logged = (event_log){0};
    for (long left = lround(seconds * hertz); left > 0; left--) record_step(world, (float)(1 / hertz), &logged);
}

static crmd_joint weld(crmd_world *world, crmd_body a, crmd_body b, crmd_vec anchor, double break_force) {
    const crmd_joint joint = join(world, CRM_WELD_JOINT, a, b, anchor);
    crmd_joint_set_breaking(world, joint, (float)break_force, 0);
    return joint;
}

static crmd_joint add_slider(crmd_world *world, crmd_body body, crmd_vec axis, double speed, double force) {
    return crmd_joint_create(world,
                             &(crmd_joint_def){CRM_SLIDER_JOINT, the_world, body, .axis = axis,
                                               .slide = {.motor_speed = (float)speed, .motor_force = (float)force}});
}

// With a trailer, the car's impact is the contact solver's. Without, it is resolved at its own time.
TEST(weld_takes_only_what_it_can_bear) {
    for (int trial = 0; trial < 4 * COUNT(frame_rates); trial++) {
        const double trailer = trial % 2 * 200, strength = trial / 2 % 2 ? 3e5 : 100;
        crmd_world *world = outer_space();
        const crmd_body pane = add_part(world, box(0.05, 2, 2), xy(0, 0), 10);
        weld(world, the_world, pane, xy(0, 0), strength);
        const crmd_body car = launch(world, box(4, 1, 1), xy(-5.1, 0), NULL, xy(30, 0), 1200 - trailer);
        if (trailer > 0)
            join(world, CRM_HINGE_JOINT, car, launch(world, cube(1), xy(-8.1, 0), NULL, xy(30, 0), trailer),
                 xy(-7.3, 0));
        record_at(world, 0.5, frame_rates[trial / 4]);
        const double borne = 1200 * 30 - crmd_world_momentum(world).x;
        assert_between(borne, 0.8 * strength * IMPACT_DURATION, 1.5 * strength * IMPACT_DURATION);
        assert_relative(crmd_body_velocity(world, car).x, (1200 * 30 - borne) / 1210, 0.01);
        assert_int_equal(logged.totals[CRM_JOINT_BREAK], 1);
        assert_relative(nth_event(&logged, CRM_JOINT_BREAK, 0).force, strength, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(breaking_threshold_is_the_same_impulse_at_any_frame_rate) {
    for (int trial = 0; trial < 4 * COUNT(frame_rates); trial++) {
        const bool too_much = trial % 2, by_ball = trial / 2 % 2;
        const double impulse = 6000 * IMPACT_DURATION * (too_much ? 1.1 : 0.9);
        crmd_world *world = earth();
        crmd_world_set_gravity(world, crmd_zero());
        const crmd_body plank = add_dynamic(world, box(0.2, 1, 1), xy(0, 0), NULL);
        const crmd_joint joint = weld(world, the_world, plank, xy(0, 0), 6000);
        run(world, 1);
        assert_false(crmd_body_is_awake(world, plank));
        if (by_ball)
            launch(world, ball(0.1), xy(-1, 0), NULL, xy(10, 0), impulse / 10);
        else
            crmd_body_apply_impulse(world, plank, xy(impulse, 0));
        run_at(world, 0.5, frame_rates[trial / 4]);
        assert_int_equal(crmd_joint_exists(world, joint), !too_much);
        crmd_world_destroy(world);
    }
}

TEST(weakest_joint_of_a_series_breaks_and_spares_the_others) {
    for (int trial = 0; trial < 6; trial++) {
        crmd_world *world = outer_space();
        crmd_joint joints[3];
        crmd_body last = the_world;
        for (int i = 0; i < 3; i++) {
            const crmd_body link = add_part(world, cube(0.4), xy(0.5 * i, 0), 0.1);
            joints[i] = weld(world, last, link, xy(0.5 * i - 0.25, 0), i == trial / 2 ? 1000 : 5000);
            last = link;
        }
        if (trial % 2)
            launch(world, ball(0.1), xy(2, 0), NULL, xy(-10, 0), 100);
        else
            crmd_body_apply_impulse(world, last, xy(1000, 0));
        run(world, trial % 2 ? 0.1 : STEP);
        for (int i = 0; i < 3 && trial % 2; i++) assert_int_equal(crmd_joint_exists(world, joints[i]), i != trial / 2);
        assert_false(crmd_joint_exists(world, joints[trial / 2]));
        for (int i = 0; i < trial / 2; i++) assert_true(crmd_joint_exists(world, joints[i]));
        crmd_world_destroy(world);
    }
}

TEST(strong_motor_hits_as_an_endless_mass_does) {
    for (int trial = 0; trial < 3 * COUNT(frame_rates); trial++) {
        const crm_material lively = {.restitution = 0.5f};
        crmd_world *world = outer_space();
        const crmd_body bat = launch(world, box(0.2, 1, 1), xy(0, 0), &slick, xy(10, 0), 0.5);
        add_slider(world, bat, xy(1, 0), 10, 1e7);
        const crmd_body target = launch(world, ball(0.25), xy(2, 0), &lively, crmd_zero(), 0.5 * pow(20, trial % 3));
        run_at(world, 0.5, frame_rates[trial / 3]);
        assert_relative(crmd_body_velocity(world, target).x, 15.0, 0.01);
        crmd_world_destroy(world);
    }
}

// The ball meets the flipper's face squarely, 1.5 m from the pivot.
TEST(flipper_sends_a_ball_off_at_its_own_speed_and_the_rebound) {
    for (int trial = 0; trial < 6; trial++) {
        const crm_material steel = {.restitution = 0.2f * (float)(trial % 3 + 1)};
        crmd_world *world = outer_space();
        const crmd_body flipper = launch(world, box(2, 0.02, 0.5), xy(1, 0), &slick, crmd_zero(), 0.2);
        crmd_joint_def def = joint_of(CRM_HINGE_JOINT, the_world, flipper, xy(0, 0));
        def.turn = (crm_drive){true, 0, 0.9f, 20, 1e6f, 0, 0, 0, 0};
        crmd_joint_create(world, &def);
        const crmd_vec place = xy(1.5 * cos(0.7) - 0.06 * sin(0.7), 1.5 * sin(0.7) + 0.06 * cos(0.7));
        const crmd_body target = launch(world, ball(0.05), place, &steel, crmd_zero(), trial / 3 ? 20 : 0.2);
        run(world, 0.2);
        assert_relative(speed_of(world, target), 30 * (1 + steel.restitution), 0.02);
        crmd_world_destroy(world);
    }
}

// The crate's 5 kJ are lost in the brake, less what it loses in hitting the lift.
TEST(braked_lift_slips_only_as_far_as_its_force_allows) {
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        const double force = trial % 2 ? 1e6 : 5000;
        crmd_world *world = outer_space();
        const crmd_body lift = add_part(world, box(2, 0.2, 2), xy(0, 0), 20);
        add_slider(world, lift, xy(0, 1), 0, force);
        launch(world, cube(0.5), xy(0, 2), NULL, xy(0, -10), 100);
        run_at(world, 1, frame_rates[trial / 2]);
        assert_between(-crmd_body_position(world, lift).y, trial % 2 ? -0.001 : 0.6, 5000 / force);
        crmd_world_destroy(world);
    }
}

TEST(ball_and_ragdoll_keep_their_momentum) {
    for (int trial = 0; trial < 12; trial++) {
        crmd_world *world = outer_space();
        crmd_humanoid_create(world, NULL);
        launch(world, ball(0.15), xy(-3, 0.1 + 0.14 * trial), NULL, xy(45, 0), 10);
        const double energy = crmd_world_kinetic_energy(world);
        for (int i = 0; i < 60; i++) {
            step(world);
            assert_at_most(crmd_world_kinetic_energy(world), energy * 1.001);
        }
        assert_vec_near(crmd_world_momentum(world), xy(450, 0), 0.1);
        crmd_world_destroy(world);
    }
}

TEST(ragdoll_gains_no_energy_from_a_hard_landing) {
    for (int trial = 0; trial < 16; trial++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crmd_ragdoll doll = crmd_humanoid_create(
            world, &(crmd_humanoid_def){.settings = {.position = xy(0, 2.5 + 0.021 * trial),
                                                     .rotation = turned(spin_xyz(0.3 * trial, 0, 0.4 * trial)),
                                                     .velocity = xy(0, -20)}});
        double lowest = INFINITY;
        for (int i = 0; i < 90; i++) {
            step(world);
            const double energy =
                crmd_world_kinetic_energy(world) + potential_energy(world, doll.bodies, doll.bone_count);
            assert_at_most(energy - lowest, 70); // half of 1% of the energy of its fall
            lowest = fmin(lowest, energy);
        }
        crmd_world_destroy(world);
    }
}

// The floor meets only the light feet, but must stop the whole load. Each height ends the blow at another point of a
// step.
TEST(heavy_load_on_light_feet_lands_without_sinking_or_bouncing) {
    for (int trial = 0; trial < 16; trial++) {
        const bool on_wheels = trial % 2;
        const double height = 0.5 + 0.037 * trial, speed = trial < 8 ? 2 : 6;
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crmd_body load = launch(world, box(2, 0.4, 1), xy(0, height + 0.5), NULL, xy(0, -speed), 100);
        for (int side = -1; side <= 1; side += 2) {
            const crmd_body foot =
                launch(world, on_wheels ? ball(0.15) : box(0.3, 0.3, 1), xy(side, height), NULL, xy(0, -speed), 2);
            crmd_joint_create(world, &(crmd_joint_def){.type = on_wheels ? CRM_HINGE_JOINT : CRM_WELD_JOINT,
                                                       .body_a = load,
                                                       .body_b = foot,
                                                       .anchor = xy(side, height),
                                                       .axis = xyz(!IS_3D, 0, 1)});
        }
        const double drop = height - 0.15 + speed * speed / (2 * 9.81);
        for (int i = 0; i < 60; i++) {
            step(world);
            const double rise = fmax(crmd_body_velocity(world, load).y, 0);
            assert_at_least(crmd_body_position(world, load).y, 0.65 - 0.015);
            assert_at_most(rise * rise / (2 * 9.81), 0.03 * drop);
        }
        crmd_world_destroy(world);
    }
}

TEST(bridge_of_light_planks_stops_a_box_of_any_mass) {
    for (int trial = 0; trial < 12; trial++) {
        crmd_world *world = earth();
        crmd_body last = the_world;
        for (int i = 0; i <= 12; i++) {
            const double x = i - 6, y = x * x / 36 - 1, rise = (2 * x + 1) / 36;
            const crmd_body_def def = {.position = xy(x + 0.5, y + rise / 2),
                                       .rotation = turned_z(atan(rise)),
                                       .shape = {box(hypot(1, rise), 0.1, 4)},
                                       .mass = 10};
            const crmd_body plank = i < 12 ? crmd_body_create(world, &def) : the_world;
            crmd_joint_create(world, &(crmd_joint_def){.type = CRM_HINGE_JOINT,
                                                       .body_a = last,
                                                       .body_b = plank,
                                                       .anchor = xy(x, y),
                                                       .axis = xyz(!IS_3D, 0, 1)});
            last = plank;
        }
        const crmd_body load = crmd_body_create(world, &(crmd_body_def){.position = xy(-3 + 0.5 * trial, 1.2),
                                                                        .rotation = turned_z(0.37 * trial),
                                                                        .velocity = xy(0, -20),
                                                                        .shape = {cube(1)},
                                                                        .mass = trial % 2 ? 5000 : 20000});
        run(world, 0.6);
        assert_at_least(crmd_body_position(world, load).y, -1.5);
        crmd_world_destroy(world);
    }
}

TEST(slack_chain_opens_little_when_it_catches_a_heavy_fall) {
    for (int trial = 0; trial < 6; trial++) {
        enum { LINKS = 10 };
        crmd_world *world = earth();
        crmd_joint joints[LINKS + 1];
        crmd_body last = the_world;
        crmd_vec end = xy(0, 0);
        const double zigzag = 0.9 + 0.1 * (trial - trial % 2);
        for (int i = 0; i <= LINKS; i++) {
            const double angle = i == LINKS ? -PI / 2 : -PI / 2 + (i % 2 ? zigzag : -zigzag);
            const crmd_vec half = xy(0.15 * cos(angle), 0.15 * sin(angle));
            const crmd_body link = crmd_body_create(
                world, &(crmd_body_def){.position = crmd_add(end, half),
                                        .rotation = turned_z(angle),
                                        .shape = {i < LINKS ? capsule(0.13, 0.02) : cube(0.3), .filter.group = -1},
                                        .mass = i < LINKS   ? 1
                                                : trial % 2 ? 1000
                                                            : 100});
            joints[i] = join(world, CRM_BALL_JOINT, last, link, end);
            end = crmd_add_scaled(end, half, 2);
            last = link;
        }
        for (int i = 0; i < 120; i++) {
            step(world);
            double opening = 0;
            for (int j = 0; j <= LINKS; j++) opening += gap_of(world, joints[j]);
            assert_at_most(opening, 0.025 * 0.3 * LINKS);
        }
        crmd_world_destroy(world);
    }
}

// At 50 m/s, a wheel crosses the strip in a small part of a step.
TEST(car_crosses_a_strip_without_being_thrown) {
    for (int phase = 0; phase < 8; phase++) {
        const crm_material tyre = {.friction = 1};
        crmd_world *world = earth();
        add_static(world, box(400, 1, 40), xy(0, -0.5), &tyre);
        add_static(world, box(0.5, 0.04, 20), xy(30 + 0.11 * phase, 0), NULL);
        const crmd_body chassis = launch(world, box(3.6, 0.4, 1.4), xy(0, 0.65), NULL, xy(50, 0), IS_3D ? 1200 : 600);
        for (int i = 0; i < (IS_3D ? 4 : 2); i++) {
            const crmd_vec hub = xyz(i % 2 ? -1.3 : 1.3, 0.35, i < 2 ? 0.8 : -0.8);
            const crmd_body wheel = launch(world, ball(0.35), hub, &tyre, xy(50, 0), 20);
            crmd_body_set_angular_velocity(world, wheel, spin_z(-50 / 0.35));
            crmd_joint_create(
                world, &(crmd_joint_def){CRM_WHEEL_JOINT, chassis, wheel, hub, .axis = xy(0, 1), .axle = z_axis(),
                                         .slide = {true, -0.2f, 0.2f, .frequency = 8, .damping_ratio = 2}});
        }
        for (int i = 0; i < 120; i++) {
            step(world);
            assert_at_most(crmd_body_position(world, chassis).y, 0.65 + 0.15);
        }
        crmd_world_destroy(world);
    }
}

TEST(elastic_hit_on_a_free_paddle_keeps_the_energy) {
    for (int trial = 0; trial < 3 * COUNT(frame_rates); trial++) {
        crmd_world *world = outer_space();
        const crmd_body paddle = launch(world, box(1, 0.05, 0.3), xy(0.5, 0), &elastic, crmd_zero(), 1);
        join(world, CRM_HINGE_JOINT, the_world, paddle, xy(0, 0));
        launch(world, ball(0.05), xy(0.8, -0.4), &elastic, xy(0, 5 * pow(2.5, trial % 3)), 0.3);
        const double energy = crmd_world_kinetic_energy(world);
        run_at(world, 0.1, frame_rates[trial / 3]);
        assert_between(crmd_world_kinetic_energy(world) / energy, 0.97, 1.005);
        crmd_world_destroy(world);
    }
}

// Each brick is welded to the one below and the one beside it, so the joints make loops.
TEST(wall_of_welded_bricks_breaks_without_gaining_energy) {
    enum { ROWS = 8 };
    for (int trial = 0; trial < 6 * COUNT(frame_rates); trial++) {
        const double strength = 2e4 + 6e4 * (trial % 3), speed = trial % 2 ? 6 : 13;
        crmd_world *world = outer_space();
        crmd_body bricks[ROWS][2];
        for (int y = 0; y < ROWS; y++) {
            for (int x = 0; x < 2; x++) {
                bricks[y][x] = launch(world, box(0.4, 0.3, 0.6), xy(0.4 * x, 0.15 + 0.3 * y), NULL, crmd_zero(), 20);
                weld(world, y ? bricks[y - 1][x] : the_world, bricks[y][x], xy(0.4 * x, 0.3 * y), strength);
            }
            weld(world, bricks[y][0], bricks[y][1], xy(0.2, 0.15 + 0.3 * y), strength);
        }
        launch(world, ball(0.5), xy(-2.03, 1.2 + 0.05 * trial), NULL, xy(speed, 0), 500);
        const double energy = crmd_world_kinetic_energy(world), hertz = frame_rates[trial / 6];
        for (int i = 0; i < 0.7 * hertz; i++) {
            run_at(world, 1 / hertz, hertz);
            assert_at_most(crmd_world_kinetic_energy(world), 1.001 * energy);
        }
        crmd_world_destroy(world);
    }
}

TEST(chain_of_equal_links_breaks_in_few_places) {
    enum { LINKS = 12 };
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        crmd_body last = the_world;
        for (int i = 0; i < LINKS; i++) {
            const crmd_body link = add_part(world, cube(0.2), xy(0, -0.3 * i - 0.15), i < LINKS - 1 ? 0.5 : 100);
            crmd_joint_set_breaking(world, join(world, CRM_HINGE_JOINT, last, link, xy(0, -0.3 * i)), 3000, 0);
            last = link;
        }
        run(world, 0.2);
        if (trial % 2)
            crmd_body_apply_impulse(world, last, xy(0, -300));
        else
            crmd_body_set_constant_force(world, last, xy(0, -2500));
        run_at(world, 0.5, frame_rates[trial / 2]);
        assert_between(LINKS - crmd_world_stats(world).joints, 1, 2);
        crmd_world_destroy(world);
    }
}

TEST(heavy_ball_stops_dead_at_light_bodies_that_are_welded_to_the_world) {
    for (int trial = 0; trial < 3 * COUNT(frame_rates); trial++) {
        crmd_world *world = outer_space();
        crmd_body last = the_world;
        const int bricks = 2 << trial % 3;
        for (int i = 0; i < bricks; i++) {
            const crmd_body brick = add_part(world, box(0.4, 0.3, 0.6), xy(0, 0.15 + 0.3 * i), 20);
            join(world, CRM_WELD_JOINT, last, brick, xy(0, 0.3 * i));
            last = brick;
        }
        const crmd_body shot = launch(world, ball(0.5), xy(-2.03, 0.3 * bricks - 0.15), NULL, xy(8, 0), 500);
        run_at(world, 0.5, frame_rates[trial / 3]);
        assert_at_most(speed_of(world, shot), 0.2);
        crmd_world_destroy(world);
    }
}

// A flipper of real size, with a stroke of one radian and a ball that lies on it.
static crmd_vec flip(double place, double speed, double hertz) {
    const crm_material rubber = {.friction = 0.2f, .restitution = 0.5f}, steel = {.friction = 0.2f};
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -1.1)});
    const crmd_body flipper =
        launch(world, crmd_capsule(xy(0, 0), xy(0.075, 0), 0.008f), xy(0, 0), &rubber, crmd_zero(), 0.05);
    crmd_joint_def def = joint_of(CRM_HINGE_JOINT, the_world, flipper, xy(0, 0));
    def.turn = (crm_drive){.limited = true, .high = 1, .motor_speed = -15, .motor_force = 3};
    const crmd_joint hinge = crmd_joint_create(world, &def);
    const crmd_body pinball = launch(world, ball(0.0135), xy(place, 0.0215), &steel, crmd_zero(), 0.08);
    run_at(world, 1.0 / 6, hertz);
    def.turn.motor_speed = (float)speed;
    crmd_joint_set_drive(world, hinge, CRM_TURN, &def.turn);
    run_at(world, 1.0 / 6, hertz);
    const crmd_vec velocity = crmd_body_velocity(world, pinball);
    crmd_world_destroy(world);
    return velocity;
}

TEST(flipper_shoots_a_resting_ball_as_it_does_in_far_finer_steps) {
    for (int trial = 0; trial < 6; trial++) {
        const double place = trial % 2 ? 0.03 : 0.05, speed = 20 + 10 * (trial - trial % 2);
        const crmd_vec fine = flip(place, speed, 1920);
        for (int i = 0; i < COUNT(frame_rates); i++)
            assert_vec_near(flip(place, speed, frame_rates[i]), fine, 0.3 * crmd_length(fine));
    }
}

TEST(ragdoll_that_is_made_inside_a_ball_stays_together) {
    for (int trial = 0; trial < 8; trial++) {
        crmd_world *world = outer_space();
        const crmd_ragdoll doll = crmd_humanoid_create(world, NULL);
        launch(world, ball(0.2), xyz(0.05, 0.2 + 0.2 * trial, 0.02), NULL, crmd_zero(), 20);
        for (int i = 0; i < 30; i++) {
            step(world);
            assert_at_most(widest_gap(world, doll.joints + 1, doll.bone_count - 1), 0.01);
        }
        assert_vec_near(crmd_world_momentum(world), crmd_zero(), 0.01);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weld_takes_only_what_it_can_bear),
        cmocka_unit_test(breaking_threshold_is_the_same_impulse_at_any_frame_rate),
        cmocka_unit_test(weakest_joint_of_a_series_breaks_and_spares_the_others),
        cmocka_unit_test(strong_motor_hits_as_an_endless_mass_does),
        cmocka_unit_test(flipper_sends_a_ball_off_at_its_own_speed_and_the_rebound),
        cmocka_unit_test(braked_lift_slips_only_as_far_as_its_force_allows),
        cmocka_unit_test(ball_and_ragdoll_keep_their_momentum),
        cmocka_unit_test(ragdoll_gains_no_energy_from_a_hard_landing),
        cmocka_unit_test(heavy_load_on_light_feet_lands_without_sinking_or_bouncing),
        cmocka_unit_test(bridge_of_light_planks_stops_a_box_of_any_mass),
        cmocka_unit_test(slack_chain_opens_little_when_it_catches_a_heavy_fall),
        cmocka_unit_test(car_crosses_a_strip_without_being_thrown),
        cmocka_unit_test(elastic_hit_on_a_free_paddle_keeps_the_energy),
        cmocka_unit_test(wall_of_welded_bricks_breaks_without_gaining_energy),
        cmocka_unit_test(chain_of_equal_links_breaks_in_few_places),
        cmocka_unit_test(heavy_ball_stops_dead_at_light_bodies_that_are_welded_to_the_world),
        cmocka_unit_test(flipper_shoots_a_resting_ball_as_it_does_in_far_finer_steps),
        cmocka_unit_test(ragdoll_that_is_made_inside_a_ball_stays_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

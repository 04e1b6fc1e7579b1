// Things that are built of joints: pendulums, chains, loops, nets, limbs and a car.
#include "joints.h"

enum { LINKS = 20 };

typedef struct chain {
    crmd_body bodies[LINKS + 1];
    crmd_joint joints[LINKS + 1];
} chain;

// Links of 0.1 kg and 0.25 m run from the origin, with a weight on the end.
static chain add_chain(crmd_world *world, crmd_vec direction, double weight) {
    chain c;
    const crmd_geometry link = crmd_capsule(crmd_scale(direction, -0.11f), crmd_scale(direction, 0.11f), 0.015f);
    for (int i = 0; i <= LINKS; i++) {
        const crmd_vec top = crmd_scale(direction, 0.25f * (float)i);
        c.bodies[i] = i < LINKS ? add_part(world, link, crmd_add_scaled(top, direction, 0.125f), 0.1)
                                : add_part(world, ball(0.25), crmd_add_scaled(top, direction, 0.25f), weight);
        c.joints[i] = join(world, CRM_BALL_JOINT, i ? c.bodies[i - 1] : the_world, c.bodies[i], top);
    }
    return c;
}

static double stretch_of(const crmd_world *world, const chain *c) {
    double sum = 0;
    for (int i = 0; i <= LINKS; i++) sum += gap_of(world, c->joints[i]);
    return sum / (0.25 * LINKS);
}

static double energy_of(const crmd_world *world, const crmd_body *bodies, int count) {
    return crmd_world_kinetic_energy(world) + potential_energy(world, bodies, count);
}

TEST(each_joint_of_a_chain_reports_the_weight_below_it) {
    crmd_world *world = earth();
    const chain c = add_chain(world, xy(0, -1), 50);
    run(world, 3);
    assert_relative(crmd_joint_read(world, c.joints[0]).force.y, 510.1, 0.01);
    for (int i = 0; i <= LINKS; i++)
        assert_vec_near(crmd_joint_read(world, c.joints[i]).force, xy(0, (50 + 0.1 * (LINKS - i)) * GRAVITY), 4.9);
    assert_at_most(stretch_of(world, &c), 0.002);
    assert_false(crmd_body_is_awake(world, c.bodies[LINKS]));
    crmd_world_destroy(world);
}

TEST(swinging_chain_stays_tight_under_five_hundred_times_a_link) {
    crmd_world *world = sleepless_earth();
    const chain c = add_chain(world, level(1), 50);
    for (int i = 0; i < 360; i++) {
        step(world);
        assert_at_most(stretch_of(world, &c), 0.01);
        assert_at_most(energy_of(world, c.bodies, LINKS + 1), 0.005 * 50 * GRAVITY * 5);
    }
    crmd_world_destroy(world);
}

TEST(loaded_chain_holds_when_a_brick_falls_on_it) {
    rng random = {3};
    for (int trial = 0; trial < 12; trial++) {
        crmd_world *world = sleepless_earth();
        const chain c = add_chain(world, xy(0.9, -sqrt(0.19)), 100);
        run(world, 0.6 + 0.05 * trial);
        const crmd_vec link = crmd_body_center(world, c.bodies[LINKS - 1 - trial]);
        const crmd_vec ahead = crmd_body_velocity(world, c.bodies[LINKS - 1 - trial]);
        const crmd_vec way = crmd_direction(ahead, xy(1, 0));
        const crmd_body brick =
            add_dynamic(world, cube(0.2), crmd_add(crmd_add_scaled(link, way, 0.5f), in_cube(&random, 0.05)), NULL);
        crmd_body_set_velocity(world, brick, crmd_scale(way, -10));
        for (int i = 0; i < 60; i++) {
            step(world);
            assert_at_most(widest_gap(world, c.joints, LINKS + 1), 0.05);
        }
        crmd_world_destroy(world);
    }
}

TEST(loaded_chain_closes_after_a_wrench) {
    for (int trial = 0; trial < 6; trial++) {
        crmd_world *world = sleepless_earth();
        const chain c = add_chain(world, xy(0.9, -sqrt(0.19)), 100);
        run(world, 0.5);
        const crmd_vec load = crmd_body_center(world, c.bodies[LINKS]);
        const crmd_joint hand = join(world, CRM_GRAB_JOINT, the_world, c.bodies[LINKS], load);
        crmd_joint_set_target(world, hand, crmd_add(load, xyz(0.5 * cos(trial), 0.5 * sin(trial), 0.1)));
        for (int i = 0; i < 120; i++) {
            if (i == 30) crmd_joint_destroy(world, hand);
            step(world);
            assert_at_most(widest_gap(world, c.joints, LINKS + 1), i < 90 ? 0.25 : 0.01);
        }
        crmd_world_destroy(world);
    }
}

TEST(pendulum_keeps_its_period_and_gains_no_energy) {
    const crm_joint_type types[] = {CRM_HINGE_JOINT, CRM_BALL_JOINT, CRM_DISTANCE_JOINT};
    for (int i = 0; i < COUNT(types); i++) {
        crmd_world *world = sleepless_earth();
        const crmd_body bob = add_part(world, ball(0.02), xy(1, 0), 1);
        crmd_joint_def def = joint_of(types[i], the_world, bob, xy(0, 0));
        def.anchor_b = xy(1, 0);
        crmd_joint_create(world, &def);
        // From level, a quarter of the period is K(1/2) sqrt(l / g), and the speed at the bottom sqrt(2 g l).
        run(world, 0.6);
        assert_near(crmd_body_position(world, bob).x, (1.8540747 / sqrt(GRAVITY) - 0.6) * sqrt(2 * GRAVITY), 0.02);
        for (int k = 0; k < 3600; k++) {
            step(world);
            assert_between(energy_of(world, &bob, 1) / GRAVITY, -0.03, 0.015);
        }
        crmd_world_destroy(world);
    }
}

TEST(tumbling_chain_keeps_its_momentum_and_gains_no_energy) {
    crmd_world *world = outer_space();
    rng random = {5};
    const chain c = add_chain(world, level(1), 0.5);
    crmd_joint_destroy(world, c.joints[0]);
    for (int i = 0; i <= LINKS; i++) crmd_body_set_velocity(world, c.bodies[i], in_cube(&random, 2));
    crmd_body_set_velocity(world, c.bodies[LINKS], xy(0, 3));
    const crmd_vec momentum = crmd_world_momentum(world);
    const crmd_spin angular = crmd_world_angular_momentum(world);
    const double energy = crmd_world_kinetic_energy(world);
    for (int i = 0; i < 300; i++) {
        step(world);
        assert_at_most(crmd_world_kinetic_energy(world), energy);
        assert_at_most(widest_gap(world, c.joints + 1, LINKS), 0.005);
    }
    assert_vec_near(crmd_world_momentum(world), momentum, 1e-3);
    assert_spin_near(crmd_world_angular_momentum(world), angular, 0.02 * crmd_spin_length(angular));
    crmd_world_destroy(world);
}

// In 3D its hinges and slider say the same thing several times over.
TEST(crank_drives_a_piston_along_its_curve) {
    crmd_world *world = sleepless_earth();
    const crmd_body crank = add_part(world, ball(0.3), xy(0, 0), 5),
                    rod = add_part(world, capsule(0.5, 0.03), xy(0.8, 0), 1),
                    piston = add_part(world, cube(0.2), xy(1.3, 0), 3);
    const crmd_joint shaft = join(world, CRM_HINGE_JOINT, the_world, crank, xy(0, 0));
    join(world, CRM_HINGE_JOINT, crank, rod, xy(0.3, 0));
    join(world, CRM_HINGE_JOINT, rod, piston, xy(1.3, 0));
    crmd_joint_create(world, &(crmd_joint_def){CRM_SLIDER_JOINT, the_world, piston, xy(1.3, 0), .axis = xy(1, 0)});
    crmd_joint_set_drive(world, shaft, CRM_TURN, &(crm_drive){.motor_speed = 6, .motor_force = 200});
    for (int i = 0; i < 300; i++) {
        step(world);
        const double angle = crmd_joint_position(world, shaft, CRM_TURN);
        assert_vec_near(crmd_body_position(world, piston), xy(0.3 * cos(angle) + sqrt(1 - pow(0.3 * sin(angle), 2)), 0),
                        0.005);
    }
    assert_relative(crmd_joint_position(world, shaft, CRM_TURN), 30.0, 0.01);
    crmd_world_destroy(world);
}

// No pose satisfies its joints. It must open, and close again when it is let go.
TEST(chain_pulled_past_its_length_stays_calm_and_recovers) {
    crmd_world *world = sleepless_earth();
    crmd_body links[LINKS], previous = the_world;
    crmd_joint joints[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = add_part(world, capsule(0.11, 0.015), xy(0.25 * i + 0.125, 0), 0.1);
        joints[i] = join(world, CRM_BALL_JOINT, previous, links[i], xy(0.25 * i, 0));
        previous = links[i];
    }
    const crmd_body hand = add_typed(world, CRM_KINEMATIC, ball(0.01), xy(0.25 * LINKS + 0.1, 0), NULL);
    const crmd_joint hold = join(world, CRM_BALL_JOINT, previous, hand, xy(0.25 * LINKS, 0));
    crmd_body_set_velocity(world, hand, xyz(1, 1, 0.5));
    for (int i = 0; i < 90; i++) {
        step(world);
        for (int k = 0; k < LINKS; k++) assert_at_most(speed_of(world, links[k]), 20);
    }
    crmd_joint_destroy(world, hold);
    run(world, 2);
    assert_at_most(widest_gap(world, joints, LINKS), 0.005);
    crmd_world_destroy(world);
}

TEST(cracked_whip_gains_no_energy) {
    enum { WHIP = 18 };
    for (int speed = 0; speed <= 20; speed += 10) {
        crmd_world *world = sleepless_earth();
        crmd_body links[WHIP];
        for (int i = 0; i < WHIP; i++) {
            links[i] = add_part(world, capsule(0.11, 0.015), xy(0.25 * i + 0.125, 0), 0.1);
            crmd_body_set_velocity(world, links[i], xyz(0, speed * (i + 0.5) / WHIP, 0.3 * speed * sin(0.3 * i)));
            join(world, CRM_BALL_JOINT, i ? links[i - 1] : the_world, links[i], xy(0.25 * i, 0));
        }
        const double energy = energy_of(world, links, WHIP), fall = 0.1 * WHIP * GRAVITY * 0.125 * WHIP;
        for (int i = 0; i < 300; i++) {
            step(world);
            assert_at_most(energy_of(world, links, WHIP), energy + 0.02 * (energy + fall));
        }
        crmd_world_destroy(world);
    }
}

TEST(post_on_a_light_foot_does_not_rock_itself_over) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    const crmd_body foot = add_part(world, box(0.3, 0.07, 0.3), xy(0, 0.035), 2),
                    post = add_part(world, box(0.3, 1.7, 0.3), xy(0, 0.95), 68);
    join(world, CRM_WELD_JOINT, foot, post, xy(0, 0.07));
    crmd_body_apply_impulse(world, post, xy(3, 0));
    double sway[5] = {0};
    for (int i = 0; i < 600; i++) {
        step(world);
        sway[i / 120] = fmax(sway[i / 120], fabs(crmd_body_position(world, post).x));
    }
    assert_at_most(sway[4], sway[0]);
    assert_at_most(sway[4], 0.02);
    crmd_world_destroy(world);
}

TEST(bridge_between_two_posts_carries_a_crate_and_comes_to_rest) {
    crmd_world *world = earth();
    crmd_joint joints[LINKS + 1];
    crmd_body previous = the_world;
    for (int i = 0; i <= LINKS; i++) {
        const double from = 0.002 * i * (i - LINKS), to = 0.002 * (i + 1) * (i + 1 - LINKS);
        crmd_body_def def = {.position = xy(0.5 * i + 0.25, (from + to) / 2),
                             .rotation = turned_z(2 * (to - from)),
                             .shape.geometry = box(0.5, 0.08, 1),
                             .mass = 5,
                             .linear_damping = 1};
        const crmd_body plank = i < LINKS ? crmd_body_create(world, &def) : the_world;
        joints[i] = join(world, CRM_HINGE_JOINT, previous, plank, xy(0.5 * i, from));
        previous = plank;
    }
    const crmd_body crate = launch(world, cube(0.6), xy(5, 0.5), NULL, crmd_zero(), 80);
    for (int i = 0; i < 900; i++) {
        step(world);
        assert_at_most(widest_gap(world, joints, LINKS + 1), 0.02);
    }
    assert_false(crmd_body_is_awake(world, crate));
    assert_between(crmd_body_position(world, crate).y, -0.5, 0.2);
    const crmd_vec left = crmd_joint_read(world, joints[0]).force, right = crmd_joint_read(world, joints[LINKS]).force;
    assert_vec_near(crmd_sub(left, right), xy(0, 180 * GRAVITY), 0.03 * 180 * GRAVITY);
    crmd_world_destroy(world);
}

enum { SIDE = 16, KNOTS = SIDE * SIDE };

typedef struct net {
    crmd_body knots[KNOTS];
    crmd_joint joints[2 * KNOTS];
    int joint_count;
} net;

// It hangs by its two top corners, and is thrown sideways.
static void add_net(crmd_world *world, net *n, crmd_vec corner) {
    n->joint_count = 0;
    for (int i = 0; i < KNOTS; i++) {
        const int column = i % SIDE, row = i / SIDE;
        const crmd_vec at = crmd_add(corner, xy(0.5 * column, -0.5 * row));
        const crmd_body knot = n->knots[i] = add_part(world, ball(0.2), at, 1);
        crmd_body_set_velocity(world, knot, level(0.2 * row));
        if (column)
            n->joints[n->joint_count++] =
                join(world, CRM_BALL_JOINT, n->knots[i - 1], knot, crmd_add(at, xy(-0.25, 0)));
        if (row || column % (SIDE - 1) == 0)
            n->joints[n->joint_count++] =
                join(world, CRM_BALL_JOINT, row ? n->knots[i - SIDE] : the_world, knot, crmd_add(at, xy(0, 0.25)));
    }
}

TEST(net_holds_together_and_gains_no_energy) {
    static net n;
    crmd_world *world = sleepless_earth();
    add_net(world, &n, xy(0, 0));
    const double energy = energy_of(world, n.knots, KNOTS);
    for (int i = 0; i < 240; i++) {
        step(world);
        assert_at_most(widest_gap(world, n.joints, n.joint_count), 0.05);
        assert_at_most(energy_of(world, n.knots, KNOTS), energy);
    }
    crmd_world_destroy(world);
}

static uint64_t hash_of_busy_scene(int threads) {
    static net n;
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = threads});
    rng random = {9};
    add_static(world, box(200, 1, 200), xy(0, -3), NULL);
    for (int i = 0; i < 3; i++) add_net(world, &n, xy(10 + 9 * i, 6));
    for (int i = 0; i < n.joint_count; i += 3) crmd_joint_set_breaking(world, n.joints[i], 300, 0);
    for (int i = 0; i < 12; i++) add_chain(world, on_sphere(&random, 1), 5);
    for (int i = 0; i < 20; i++) launch(world, ball(0.2), xy(8 + 1.3 * i, 8), NULL, xy(0, -30), 3);
    run(world, 0.7);
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

TEST(results_do_not_depend_on_the_threads) { assert_int_equal(hash_of_busy_scene(1), hash_of_busy_scene(4)); }

// A heavy body passes a thin post at speed, and the light arm that it holds out does not.
TEST(fast_limb_neither_tunnels_nor_tears_off) {
    rng random = {2};
    for (int trial = 0; trial < 20; trial++) {
        crmd_world *world = outer_space();
        const double speed = uniform(&random, 20, 40), reach = uniform(&random, 0.3, 0.8);
        add_static(world, box(0.04, 0.04, 4), xy(reach, -uniform(&random, 1, 2)), NULL);
        const crmd_body bodies[] = {add_part(world, ball(0.15), xy(0, 0), 30),
                                    add_part(world, capsule(0.17, 0.04), xy(0.35, 0), 2),
                                    add_part(world, capsule(0.17, 0.04), xy(0.7, 0), 1.5)};
        const crmd_joint joints[] = {join(world, CRM_BALL_JOINT, bodies[0], bodies[1], xy(0.18, 0)),
                                     join(world, CRM_HINGE_JOINT, bodies[1], bodies[2], xy(0.52, 0))};
        crmd_joint_set_drive(world, joints[1], CRM_TURN, &(crm_drive){true, -1, .high = 1});
        for (int i = 0; i < 3; i++) crmd_body_set_velocity(world, bodies[i], xy(0, -speed));
        const double energy = crmd_world_kinetic_energy(world);
        for (int i = 0; i < 30; i++) {
            step(world);
            assert_at_most(widest_gap(world, joints, 2), 0.01);
            assert_at_most(crmd_world_kinetic_energy(world), energy * 1.001);
        }
        assert_at_least(crmd_world_momentum(world).y, -33.5 * speed + 0.2 * speed);
        crmd_world_destroy(world);
    }
}

TEST(whirled_arm_stops_at_a_thin_wall) {
    for (int speed = 30; speed <= 150; speed += 30) {
        crmd_world *world = outer_space();
        add_static(world, box(0.02, 1, 1), xy(0, 1.1), NULL);
        const crmd_body arm = add_part(world, capsule(0.5, 0.02), xy(0.5, 0), 1);
        const crmd_joint hinge = join(world, CRM_HINGE_JOINT, the_world, arm, xy(0, 0));
        crmd_body_set_velocity(world, arm, xy(0, 0.5 * speed));
        crmd_body_set_angular_velocity(world, arm, spin_z(speed));
        for (int i = 0; i < 6; i++) {
            step(world);
            assert_at_most(crmd_joint_position(world, hinge, CRM_TURN), PI / 2);
            assert_at_most(gap_of(world, hinge), 0.01);
        }
        assert_near(spin_of(world, arm), 0, 0.1 * speed);
        crmd_world_destroy(world);
    }
}

enum { WHEELS = IS_3D ? 4 : 2 };
#define WHEEL_RADIUS 0.35
#define WHEELBASE 2.6
#define GRIP 0.8

// It faces along x. The even wheels are the front ones.
typedef struct car {
    crmd_world *world;
    crmd_body chassis;
    crmd_joint wheels[WHEELS];
} car;

static car make_car(void) {
    static const crm_material tyre = {.friction = (float)GRIP};
    car c = {.world = earth()};
    add_static(c.world, crmd_plane(xy(0, 1)), xy(0, 0), &tyre);
    c.chassis = add_part(c.world, box(3.6, 0.4, 1.4), xy(0, 0.65), 1000);
    for (int i = 0; i < WHEELS; i++) {
        const crmd_vec hub = xyz(i % 2 ? -WHEELBASE / 2 : WHEELBASE / 2, WHEEL_RADIUS, i < 2 ? 0.8 : -0.8);
        const crmd_body wheel = launch(c.world, ball(WHEEL_RADIUS), hub, &tyre, crmd_zero(), 80.0 / WHEELS);
        c.wheels[i] = crmd_joint_create(
            c.world, &(crmd_joint_def){CRM_WHEEL_JOINT, c.chassis, wheel, hub, .axis = xy(0, 1), .axle = z_axis(),
                                       .slide = {true, -0.2f, 0.2f, .frequency = 8, .damping_ratio = 2}});
    }
    run(c.world, 2);
    return c;
}

// With `torque` shared among the wheels.
static void drive(const car *c, double speed, double torque, double seconds) {
    const crm_drive motor = {.motor_speed = (float)(-speed / WHEEL_RADIUS), .motor_force = (float)(torque / WHEELS)};
    for (int i = 0; i < WHEELS; i++) crmd_joint_set_drive(c->world, c->wheels[i], CRM_TURN, &motor);
    run(c->world, seconds);
}

TEST(car_drives_by_its_torque_and_brakes_by_its_friction) {
    const car c = make_car();
    double carried = 0;
    for (int i = 0; i < WHEELS; i++) carried -= crmd_joint_read(c.world, c.wheels[i]).force.y;
    assert_relative(carried, 1000 * GRAVITY, 0.01);
    drive(&c, 15, 1200, 3);
    assert_relative(speed_of(c.world, c.chassis), 3 * 1200 / WHEEL_RADIUS / (1080 + 80 * BALL_INERTIA), 0.02);
    drive(&c, 15, 1200, 3);
    assert_relative(speed_of(c.world, c.chassis), 15.0, 0.005);
    const crmd_vec start = crmd_body_position(c.world, c.chassis);
    drive(&c, 0, 40000, 5);
    const double distance = 15 * 15 / (2 * GRIP * GRAVITY);
    assert_vec_near(crmd_sub(crmd_body_position(c.world, c.chassis), start), xy(distance, 0), 0.03 * distance);
    assert_false(crmd_body_is_awake(c.world, c.chassis));
    crmd_world_destroy(c.world);
}

// Each front wheel points along its own circle about a centre in line with the rear axle. One rear wheel drives.
TEST(car_turns_about_the_centre_that_its_steering_sets) {
    if (!IS_3D) return;
    const car c = make_car();
    const double radius = 8;
    for (int i = 0; i < WHEELS; i += 2) {
        const float angle = (float)atan(WHEELBASE / (radius + (i < 2 ? 0.8 : -0.8)));
        crmd_joint_set_drive(c.world, c.wheels[i], CRM_SWING,
                             &(crm_drive){true, -0.6f, 0.6f, .frequency = 20, .damping_ratio = 1, .target = angle});
    }
    crmd_joint_set_drive(c.world, c.wheels[1], CRM_TURN,
                         &(crm_drive){.motor_speed = (float)(-4 / WHEEL_RADIUS), .motor_force = 500});
    for (int i = 0; i < 600; i++) {
        step(c.world);
        const crmd_vec centre = crmd_to_world(crmd_body_pose(c.world, c.chassis), xyz(-WHEELBASE / 2, 0, -radius));
        assert_near(hypot(centre.x + WHEELBASE / 2, crmd_at(centre, 2) + radius), 0, 0.03 * radius);
    }
    assert_relative(crmd_spin_dot(crmd_body_angular_velocity(c.world, c.chassis), spin_xyz(0, 1, 0)),
                    4 / (radius + 0.8), 0.03);
    crmd_world_destroy(c.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_joint_of_a_chain_reports_the_weight_below_it),
        cmocka_unit_test(swinging_chain_stays_tight_under_five_hundred_times_a_link),
        cmocka_unit_test(loaded_chain_holds_when_a_brick_falls_on_it),
        cmocka_unit_test(loaded_chain_closes_after_a_wrench),
        cmocka_unit_test(pendulum_keeps_its_period_and_gains_no_energy),
        cmocka_unit_test(tumbling_chain_keeps_its_momentum_and_gains_no_energy),
        cmocka_unit_test(crank_drives_a_piston_along_its_curve),
        cmocka_unit_test(chain_pulled_past_its_length_stays_calm_and_recovers),
        cmocka_unit_test(cracked_whip_gains_no_energy),
        cmocka_unit_test(post_on_a_light_foot_does_not_rock_itself_over),
        cmocka_unit_test(bridge_between_two_posts_carries_a_crate_and_comes_to_rest),
        cmocka_unit_test(net_holds_together_and_gains_no_energy),
        cmocka_unit_test(results_do_not_depend_on_the_threads),
        cmocka_unit_test(fast_limb_neither_tunnels_nor_tears_off),
        cmocka_unit_test(whirled_arm_stops_at_a_thin_wall),
        cmocka_unit_test(car_drives_by_its_torque_and_brakes_by_its_friction),
        cmocka_unit_test(car_turns_about_the_centre_that_its_steering_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

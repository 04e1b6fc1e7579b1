// Mechanisms neither gain energy nor lose angular momentum, however fast they turn or however strong their drives are.
#include "joints.h"

// A bar or a ball, whose centre circles the origin at `x`.
static crmd_body add_whirling(crmd_world *world, bool bar, double x, double spin) {
    const crmd_body body = add_part(world, bar ? box(0.9, 0.1, 0.1) : ball(0.1), xy(x, 0), 1);
    crmd_body_set_velocity(world, body, xy(0, spin * x));
    crmd_body_set_angular_velocity(world, body, spin_z(bar ? spin : 0));
    return body;
}

TEST(bars_and_rods_keep_whirling) {
    const double spins[] = {10, 30, 100};
    for (int trial = 0; trial < 4 * COUNT(spins); trial++) {
        const bool bar = trial % 2, free = trial / 2 % 2;
        crmd_world *world = outer_space();
        const crmd_body a = free ? add_whirling(world, bar, -0.5, spins[trial / 4]) : the_world;
        const crmd_body b = add_whirling(world, bar, 0.5, spins[trial / 4]);
        if (bar)
            join(world, CRM_HINGE_JOINT, a, b, xy(0, 0));
        else
            crmd_joint_create(
                world, &(crmd_joint_def){CRM_DISTANCE_JOINT, a, b, xy(free ? -0.5 : 0, 0), .anchor_b = xy(0.5, 0)});
        const double energy = crmd_world_kinetic_energy(world);
        for (int second = 0; second < 10; second++) {
            run(world, 1);
            assert_between(crmd_world_kinetic_energy(world) / energy, 0.985, 1.001);
        }
        crmd_world_destroy(world);
    }
}

TEST(limit_stops_a_fast_hinge_at_the_limit) {
    for (int trial = 0; trial < 8; trial++) {
        const double spin = trial % 2 ? 150 : -400, limit = PI * (1 + 3 * (trial - trial % 2));
        crmd_world *world = outer_space();
        crmd_joint_def def = joint_of(CRM_HINGE_JOINT, the_world, add_whirling(world, true, 0.2, spin), xy(0, 0));
        def.turn = limits(-limit, limit);
        const crmd_joint hinge = crmd_joint_create(world, &def);
        run(world, 1);
        assert_near(crmd_joint_position(world, hinge, CRM_TURN), copysign(limit, spin), 0.03);
        crmd_world_destroy(world);
    }
}

// Two of the six links are a thousand times as heavy as the rest.
TEST(chain_with_limits_or_brakes_gains_no_energy) {
    const crm_drive drives[] = {limits(-0.7, 0.7), {.motor_force = 300}, {.motor_force = 1e5f}};
    for (int trial = 0; trial < 8 * COUNT(drives); trial++) {
        crmd_world *world = outer_space();
        crmd_body last = add_part(world, box(0.4, 0.1, 0.1), xy(0, 0), 1);
        crmd_body_set_velocity(world, last, xyz(16, 15 + 2.5 * (trial % 8), 3));
        for (int i = 1; i < 6; i++) {
            const crmd_body link = add_part(world, box(0.4, 0.1, 0.1), xy(0.5 * i, 0), i % 3 == 2 ? 1000 : 1);
            crmd_joint_def def = joint_of(CRM_HINGE_JOINT, last, link, xy(0.5 * i - 0.25, 0));
            def.turn = drives[trial / 8];
            crmd_joint_create(world, &def);
            last = link;
        }
        const double start = crmd_world_kinetic_energy(world);
        double lowest = start;
        for (int i = 0; i < 120; i++) {
            step(world);
            assert_at_most(crmd_world_kinetic_energy(world) - lowest, 0.02 * start);
            lowest = fmin(lowest, crmd_world_kinetic_energy(world));
        }
        crmd_world_destroy(world);
    }
}

// The targets swing by half a radian at 1.4 Hz, which is 4.4 rad/s at most for each joint.
static double fastest_servo(float frequency, bool heavy, float substep_rate) {
    enum { LINKS = 5 };
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .substep_rate = substep_rate});
    crmd_joint joints[LINKS];
    crmd_body last = the_world;
    for (int i = 0; i < LINKS; i++) {
        const crmd_body link = add_part(world, box(0.3, 0.05, 0.05), xy(0.3 * i + 0.15, 0), heavy && i % 2 ? 20 : 0.5);
        joints[i] = join(world, CRM_HINGE_JOINT, last, link, xy(0.3 * i, 0));
        last = link;
    }
    double fastest = 0;
    for (int frame = 0; frame < 180; frame++) {
        const crm_drive servo = {
            .frequency = frequency, .damping_ratio = 20, .target = 0.5f * sinf(8.8f * STEP * (float)frame)};
        for (int i = 0; i < LINKS; i++) crmd_joint_set_drive(world, joints[i], CRM_TURN, &servo);
        step(world);
        for (int i = 0; i < LINKS && frame > 30; i++)
            fastest = fmax(fastest, fabs(crmd_joint_speed(world, joints[i], CRM_TURN)));
        assert_at_most(widest_gap(world, joints, LINKS), 0.005);
    }
    crmd_world_destroy(world);
    return fastest;
}

// The softest servos with heavy links truly resonate, so they must match a run with far shorter substeps instead.
TEST(stiff_servos_follow_their_targets_without_ringing) {
    for (int trial = 0; trial < 6; trial++) {
        const float frequency = 100 * powf(3, floorf((float)trial / 2));
        if (trial == 1)
            assert_relative(fastest_servo(frequency, true, 0), fastest_servo(frequency, true, 1920), 0.02);
        else
            assert_at_most(fastest_servo(frequency, trial % 2, 0), 7);
    }
}

// The bars' effective mass about each hinge changes as they swing, and a stiffness that followed it would pump them up.
TEST(chain_of_undamped_springs_gains_no_energy) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = outer_space();
        crmd_body last = add_beam(world, xy(0, 0), xy(1, 0), 1);
        crmd_body_set_velocity(world, last, xy(0.5, 3));
        for (int i = 1; i < 4; i++) {
            const crmd_body link = add_beam(world, xy(i, 0), xy(i + 1, 0), i);
            crmd_joint_set_spring(world, join(world, CRM_HINGE_JOINT, last, link, xy(i, 0)), CRM_TURN, 2, 0);
            last = link;
        }
        const double start = crmd_world_kinetic_energy(world);
        for (int i = 0; i < 360; i++) {
            run_at(world, 1.0 / 6, frame_rates[trial]);
            assert_at_most(crmd_world_kinetic_energy(world), start);
        }
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bars_and_rods_keep_whirling),
        cmocka_unit_test(limit_stops_a_fast_hinge_at_the_limit),
        cmocka_unit_test(chain_with_limits_or_brakes_gains_no_energy),
        cmocka_unit_test(stiff_servos_follow_their_targets_without_ringing),
        cmocka_unit_test(chain_of_undamped_springs_gains_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Rigs and the bodies that they are tied to or touch keep the laws of physics together.
#include "stage.h"

enum { SIDE = 17 }; // points along a sheet

static const double frame_rates[] = {30, 60, 144};

// A rig whose points have equal shares of its mass.
typedef struct weighed_rig {
    crmd_rig rig;
    double mass;
} weighed_rig;

static crmd_vec momentum_with(const crmd_world *world, weighed_rig rig) {
    const int count = crmd_rig_points(world, rig.rig, NULL, 0);
    crmd_vec sum = crmd_zero();
    for (int i = 0; i < count; i++) sum = crmd_add(sum, crmd_rig_point_velocity(world, rig.rig, i));
    return crmd_add_scaled(crmd_world_momentum(world), sum, (float)(rig.mass / count));
}

static double kinetic_energy_with(const crmd_world *world, weighed_rig rig) {
    const int count = crmd_rig_points(world, rig.rig, NULL, 0);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += crmd_length_squared(crmd_rig_point_velocity(world, rig.rig, i));
    return crmd_world_kinetic_energy(world) + sum * rig.mass / count / 2;
}

// A level cloth of 2 kg about the origin, or in 2D a rope. Its points have a radius of a twentieth of `half_width`.
static weighed_rig add_sheet(crmd_world *world, double half_width) {
    const crmd_rig_settings settings = {
        .mass = 2, .radius = (float)(half_width / 20), .damping = crmd_world_gravity(world).y < 0};
    const crmd_cloth_def cloth = {xyz(-half_width, 0, -half_width),
                                  xy(2 * half_width, 0),
                                  xyz(0, 0, 2 * half_width),
                                  SIDE,
                                  SIDE,
                                  .settings = settings};
    const crmd_rope_def rope = {xy(-half_width, 0), xy(half_width, 0), SIDE - 1, .settings = settings};
    return (weighed_rig){IS_3D ? crmd_cloth_create(world, &cloth) : crmd_rope_create(world, &rope), 2};
}

// A sheet whose edges are pinned and drawn in by a tenth. It has had a second to sag.
static crmd_rig add_hammock(crmd_world *world, double half_width) {
    const crmd_rig rig = add_sheet(world, half_width).rig;
    for (int i = 0; i < crmd_rig_points(world, rig, NULL, 0); i++)
        if (i % SIDE % (SIDE - 1) == 0 || (IS_3D && i / SIDE % (SIDE - 1) == 0))
            assert_ok(crmd_rig_pin(world, rig, i, crmd_scale(crmd_rig_point_position(world, rig, i), 0.9f)));
    run(world, 1);
    return rig;
}

// How far the middle of a hammock of half width 1 can sag, as a V that is stretched by its tolerance.
static double deepest_sag(void) { return sqrt(1.05 * 1.05 - 0.9 * 0.9); }

static crmd_rig hang_by_rope(crmd_world *world, crmd_body body, crmd_vec from, crmd_vec to) {
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){from, to, .settings.damping = 1});
    assert_ok(crmd_rig_pin(world, rope, 0, from));
    assert_ok(crmd_rig_attach(world, rope, 16, body));
    return rope;
}

static void assert_falls_asleep_for_good(crmd_world *world, crmd_rig rig, double seconds, double hertz) {
    for (int i = 0; crmd_rig_is_awake(world, rig); i++) {
        assert_at_most(i, seconds * hertz);
        run_at(world, 1 / hertz, hertz);
    }
    const uint64_t hash = crmd_world_hash(world);
    run_at(world, 1, hertz);
    assert_int_equal(crmd_world_hash(world), hash);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    assert_near(crmd_world_kinetic_energy(world), 0, 0);
}

static void assert_flies_freely(crmd_world *world, weighed_rig rig, double hertz) {
    const crmd_vec momentum = momentum_with(world, rig);
    const double energy = kinetic_energy_with(world, rig);
    for (int i = 0; i < 1.5 * hertz; i++) {
        run_at(world, 1 / hertz, hertz);
        assert_at_most(kinetic_energy_with(world, rig), 1.001 * energy);
        assert_vec_near(momentum_with(world, rig), momentum, 2e-4 * crmd_length(momentum));
    }
}

TEST(boxes_that_tumble_on_a_rope_keep_their_momentum_and_gain_no_energy) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        for (double mass = 0.01; mass < 200; mass *= 100) {
            crmd_world *world = outer_space();
            const weighed_rig rope = {crmd_rope_create(world, &(crmd_rope_def){xy(-1.5, 0), .to = xy(1.5, 0)}), 1};
            const crmd_body left = launch(world, cube(0.5), xy(-1.75, 0), NULL, xyz(-19, -11.4, -39), mass),
                            right = launch(world, cube(0.5), xy(1.75, 0), NULL, xyz(12, -19.8, -38.5), mass);
            assert_ok(crmd_rig_attach(world, rope.rig, 0, left));
            assert_ok(crmd_rig_attach(world, rope.rig, 16, right));
            assert_flies_freely(world, rope, frame_rates[rate]);
            crmd_world_destroy(world);
        }
    }
}

TEST(crate_that_flies_into_a_loose_sheet_shares_its_momentum_and_gains_no_energy) {
    for (double mass = 0.01; mass < 200; mass *= 100) {
        crmd_world *world = outer_space();
        const weighed_rig sheet = add_sheet(world, 1);
        const crmd_body crate = launch(world, cube(0.5), xy(0.1, 1), NULL, xy(0, -10), mass);
        assert_flies_freely(world, sheet, 60);
        assert_at_least(crmd_body_velocity(world, crate).y, -10 * mass / (mass + 1));
        crmd_world_destroy(world);
    }
}

TEST(rigid_ring_never_bounces_higher_than_it_fell) {
    enum { POINTS = 7 };
    crmd_vec points[POINTS];
    crmd_stick sticks[POINTS];
    crmd_bend bends[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = xy(0.3 * cos(2 * PI * i / POINTS), 1 + 0.3 * sin(2 * PI * i / POINTS));
        sticks[i] = (crmd_stick){.a = i, .b = (i + 1) % POINTS};
        bends[i] = (crmd_bend){.a = i, .b = (i + 1) % POINTS, .c = (i + 2) % POINTS};
    }
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_rig_def def = {points, POINTS, NULL, sticks, POINTS, bends, POINTS, .settings.tolerance = 0.01f};
    const weighed_rig ring = {crmd_rig_create(world, &def), 1};
    for (int i = 0; i < 120; i++) {
        step(world);
        double height = 0;
        for (int point = 0; point < POINTS; point++)
            height += crmd_rig_point_position(world, ring.rig, point).y / POINTS;
        assert_at_most(kinetic_energy_with(world, ring) + GRAVITY * height, 1.001 * GRAVITY);
    }
    crmd_world_destroy(world);
}

// Where a crate comes to rest in a hammock, in metres.
static double resting_height(double hertz, double unit) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY * unit), .units_per_meter = (float)unit});
    const crmd_rig hammock = add_hammock(world, unit);
    const crmd_body crate = launch(world, cube(0.5 * unit), xy(0, 0.3 * unit), NULL, xy(0, 0), 10);
    assert_falls_asleep_for_good(world, hammock, 15, hertz);
    const double height = crmd_body_position(world, crate).y / unit;
    crmd_world_destroy(world);
    return height;
}

TEST(crate_sleeps_at_one_height_in_a_hammock_at_any_frame_rate_and_in_any_units) {
    const double height = resting_height(60, 1);
    assert_between(height, 0.25 - deepest_sag(), 0.25);
    assert_near(resting_height(30, 1), height, RESTING_ERROR);
    assert_near(resting_height(144, 1), height, RESTING_ERROR);
    assert_near(resting_height(60, 100), height, RESTING_ERROR);
}

TEST(stack_sleeps_in_a_hammock_and_all_wake_together) {
    crmd_world *world = earth();
    const crmd_rig hammock = add_hammock(world, 1);
    const crmd_body plank = launch(world, box(0.8, 0.1, 0.8), xy(0, 0.1), NULL, xy(0, 0), 0.5),
                    crate = launch(world, cube(0.4), xy(0, 0.36), NULL, xy(0, 0), 5);
    assert_falls_asleep_for_good(world, hammock, 15, 60);
    const crmd_vec rest = crmd_body_position(world, crate);
    assert_near(rest.y - crmd_body_position(world, plank).y, 0.25, RESTING_ERROR);
    assert_ok(crmd_body_set_awake(world, crate, true));
    step(world);
    assert_true(crmd_rig_is_awake(world, hammock));
    assert_at_most(speed_of(world, crate), 0.1 * GRAVITY * STEP);
    assert_falls_asleep_for_good(world, hammock, 2, 60);
    assert_vec_near(crmd_body_position(world, crate), rest, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(ragdoll_that_falls_into_a_net_sleeps_in_it) {
    crmd_world *world = earth();
    const crmd_rig net = add_hammock(world, 1.3);
    const crmd_ragdoll doll = crmd_humanoid_create(
        world, &(crmd_humanoid_def){.settings = {.position = xy(0.901, 0.5), .rotation = turned_z(1.5)}});
    assert_falls_asleep_for_good(world, net, 25, 60);
    for (int i = 0; i < doll.bone_count; i++)
        assert_at_least(crmd_body_center(world, doll.bodies[i]).y, -1.3 * deepest_sag());
    crmd_world_destroy(world);
}

// The second time it is thrown away from the hammock, and a ceiling sends it back within a step.
TEST(fast_ball_does_not_pass_through_a_hammock) {
    for (int way = -1; way <= 1; way += 2) {
        for (int rate = 0; rate < COUNT(frame_rates); rate++) {
            crmd_world *world = earth();
            add_hammock(world, 1);
            add_static(world, box(4, 0.1, 4), xy(0, 0.7), &crm_rubber);
            const crmd_body shot = launch(world, ball(0.2), xyz(0.1, 0.4, 0.05), &crm_rubber, xy(0, 50 * way), 1);
            for (int i = 0; i < 0.2 * frame_rates[rate]; i++) run_at(world, 1 / frame_rates[rate], frame_rates[rate]);
            assert_at_least(crmd_body_position(world, shot).y, -deepest_sag());
            crmd_world_destroy(world);
        }
    }
}

TEST(crate_of_any_mass_sleeps_on_top_of_a_rug) {
    for (double mass = 0.1; mass < 2000; mass *= 100) {
        crmd_world *world = earth();
        add_static(world, box(9, 1, 9), xy(0, -0.55), NULL);
        const crmd_rig rug = add_sheet(world, 1).rig;
        const crmd_body crate = launch(world, cube(0.5), xy(0, 0.5), NULL, xy(0, 0), mass);
        assert_falls_asleep_for_good(world, rug, 5, 60);
        assert_near(crmd_body_position(world, crate).y, 0.25 + 0.05, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(rope_holds_a_heavy_load_by_a_light_hook) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        const crmd_body hook = launch(world, cube(0.2), xy(0, -2.1), NULL, xy(0, 0), 0.5),
                        load = launch(world, cube(0.5), xy(0, -2.45), NULL, xy(0, 0), 100);
        crmd_joint_create(
            world, &(crmd_joint_def){.type = CRM_WELD_JOINT, .body_a = hook, .body_b = load, .anchor = xy(0, -2.2)});
        assert_falls_asleep_for_good(world, hang_by_rope(world, hook, xy(0, 0), xy(0, -2)), 5, frame_rates[rate]);
        assert_vec_near(crmd_body_position(world, load), xy(0, -2.45), RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(kinematic_crane_wakes_and_lifts_the_load_on_its_rope) {
    crmd_world *world = earth();
    const crmd_body crane = add_typed(world, CRM_KINEMATIC, cube(0.2), xy(0, 0.1), NULL),
                    load = launch(world, cube(0.5), xy(0, -2.25), NULL, xy(0, 0), 1000);
    const crmd_rig rope = hang_by_rope(world, load, xy(0, 0), xy(0, -2));
    assert_ok(crmd_rig_attach(world, rope, 0, crane));
    assert_falls_asleep_for_good(world, rope, 2, 60);
    assert_ok(crmd_body_set_velocity(world, crane, xy(0, 0.01)));
    for (int i = 1; i <= 120; i++) {
        step(world);
        assert_vec_near(crmd_body_velocity(world, load), xy(0, 0.01), 0.005);
    }
    assert_near(crmd_body_position(world, load).y, -2.23, 0.002);
    crmd_world_destroy(world);
}

// Hangs a ball from the origin by 1 m of elastic rope, which starts at its rest length.
static crmd_body hang_by_elastic(crmd_world *world, crmd_rope_def def, double mass, crmd_rig *rope) {
    def.to = xy(0, -1);
    *rope = crmd_rope_create(world, &def);
    const crmd_body weight = launch(world, ball(0.2), xy(0, -1.2), NULL, xy(0, 0), mass);
    assert_ok(crmd_rig_pin(world, *rope, 0, xy(0, 0)));
    assert_ok(crmd_rig_attach(world, *rope, def.segments, weight));
    return weight;
}

static bool is_torn(const crmd_world *world, crmd_rig rig) {
    crmd_stick sticks[32];
    bool torn = false;
    for (int i = crmd_rig_sticks(world, rig, sticks, COUNT(sticks)) - 1; i >= 0; i--) torn |= sticks[i].cut;
    return torn;
}

static const double elastic_frame_rates[] = {30, 60, 144, 1920};

TEST(elastic_rope_at_rest_stretches_by_its_compliance_however_light_it_is) {
    const int segments[] = {1, 4, 20};
    for (int rate = 0; rate < COUNT(elastic_frame_rates); rate++) {
        for (int i = 0; i < 4 * COUNT(segments); i++) {
            const double mass = i & 1 ? 50 : 5;
            const crmd_rope_def def = {
                .segments = segments[i / 4], .compliance = i & 2 ? 1e-3f : 1e-4f, .settings.mass = 0.1f};
            crmd_world *world = sleepless_earth();
            crmd_rig rope;
            const crmd_body weight = hang_by_elastic(world, def, mass, &rope);
            crmd_body_set_linear_damping(world, weight, 8);
            run_at(world, 3, elastic_frame_rates[rate]);
            assert_relative(-1.2 - crmd_body_position(world, weight).y, def.compliance * GRAVITY * (mass + 0.05), 0.02);
            crmd_world_destroy(world);
        }
    }
}

// A weight that is let go at the rest length loads the rope with twice its weight.
TEST(elastic_rope_stretches_and_tears_under_a_dropped_weight_as_a_spring_does) {
    const double compliance = 1e-4, tear_strain = 0.2, tearing_mass = tear_strain / (2 * compliance * GRAVITY);
    const double masses[] = {50, 0.95 * tearing_mass, 1.05 * tearing_mass};
    for (int rate = 0; rate < COUNT(elastic_frame_rates); rate++) {
        for (int i = 0; i < 2 * COUNT(masses); i++) {
            const double hertz = elastic_frame_rates[rate], mass = masses[i / 2];
            const crmd_rope_def def = {
                .segments = i % 2 ? 20 : 10, .compliance = (float)compliance, .tear_strain = (float)tear_strain};
            crmd_world *world = earth();
            crmd_rig rope;
            const crmd_body weight = hang_by_elastic(world, def, mass, &rope);
            double stretch = 0;
            for (int frame = 0; frame < hertz; frame++) {
                run_at(world, 1 / hertz, hertz);
                stretch = fmax(stretch, -1.2 - crmd_body_position(world, weight).y);
            }
            assert_int_equal(is_torn(world, rope), mass > tearing_mass);
            if (mass < tearing_mass) assert_relative(stretch, 2 * compliance * GRAVITY * mass, 0.04);
            crmd_world_destroy(world);
        }
    }
}

TEST(each_part_of_an_elastic_rope_stretches_by_the_weight_below_it) {
    for (double upper_mass = 10; upper_mass < 200; upper_mass *= 10) {
        const double lower_mass = 101 - upper_mass;
        const crmd_rope_def def = {.segments = 20, .compliance = 1e-3f, .settings.mass = 0.1f};
        crmd_world *world = sleepless_earth();
        crmd_rig rope;
        const crmd_body lower = hang_by_elastic(world, def, lower_mass, &rope),
                        upper = launch(world, ball(0.01), xy(0, -0.5), NULL, xy(0, 0), upper_mass);
        assert_ok(crmd_rig_attach(world, rope, 10, upper));
        crmd_body_set_linear_damping(world, lower, 8);
        crmd_body_set_linear_damping(world, upper, 8);
        run(world, 5);
        const double sag = -0.5 - crmd_body_position(world, upper).y;
        assert_relative(sag, 0.5e-3 * GRAVITY * (101 + 0.075), 0.02);
        assert_relative(-1.2 - crmd_body_position(world, lower).y - sag, 0.5e-3 * GRAVITY * (lower_mass + 0.025), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(boxes_that_tumble_on_an_elastic_rope_keep_their_momentum_and_gain_no_energy) {
    for (float compliance = 1e-9f; compliance < 0.2f; compliance *= 100) {
        for (double mass = 0.01; mass < 200; mass *= 100) {
            crmd_world *world = outer_space();
            const crmd_rope_def def = {xy(-1.5, 0), xy(1.5, 0), .compliance = compliance};
            const weighed_rig rope = {crmd_rope_create(world, &def), 1};
            const crmd_body left = launch(world, cube(0.5), xy(-1.75, 0), NULL, xyz(-19, -11.4, -39), mass),
                            right = launch(world, cube(0.5), xy(1.75, 0), NULL, xyz(12, -19.8, -38.5), mass);
            assert_ok(crmd_rig_attach(world, rope.rig, 0, left));
            assert_ok(crmd_rig_attach(world, rope.rig, 16, right));
            assert_flies_freely(world, rope, 60);
            crmd_world_destroy(world);
        }
    }
}

// With no body on it, only the substep decides how near a rope comes to its compliance.
TEST(elastic_rope_with_a_heavy_point_keeps_within_its_tolerance_of_its_compliance) {
    enum { STICKS = 20 };
    crmd_vec points[STICKS + 1];
    float shares[STICKS + 1];
    crmd_stick sticks[STICKS];
    for (int i = 0; i <= STICKS; i++) {
        points[i] = xy(0, -(double)i / STICKS);
        shares[i] = i < STICKS ? 1.0f / STICKS : 50;
        if (i < STICKS) sticks[i] = (crmd_stick){.a = i, .b = i + 1, .compliance = 1e-4f / STICKS, .tear_strain = 0.2f};
    }
    for (int rate = 0; rate < COUNT(elastic_frame_rates); rate++) {
        const double hertz = elastic_frame_rates[rate];
        crmd_world *world = earth();
        const crmd_rig rope =
            crmd_rig_create(world, &(crmd_rig_def){points, STICKS + 1, shares, sticks, STICKS, .settings.mass = 51});
        assert_ok(crmd_rig_pin(world, rope, 0, xy(0, 0)));
        for (int frame = 0; frame < hertz; frame++) {
            run_at(world, 1 / hertz, hertz);
            // The default tolerance lets the substep add this much strain.
            assert_at_most(-1 - crmd_rig_point_position(world, rope, STICKS).y, 2e-4 * GRAVITY * 50 + 0.05);
        }
        assert_false(is_torn(world, rope));
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_that_tumble_on_a_rope_keep_their_momentum_and_gain_no_energy),
        cmocka_unit_test(crate_that_flies_into_a_loose_sheet_shares_its_momentum_and_gains_no_energy),
        cmocka_unit_test(rigid_ring_never_bounces_higher_than_it_fell),
        cmocka_unit_test(crate_sleeps_at_one_height_in_a_hammock_at_any_frame_rate_and_in_any_units),
        cmocka_unit_test(stack_sleeps_in_a_hammock_and_all_wake_together),
        cmocka_unit_test(ragdoll_that_falls_into_a_net_sleeps_in_it),
        cmocka_unit_test(fast_ball_does_not_pass_through_a_hammock),
        cmocka_unit_test(crate_of_any_mass_sleeps_on_top_of_a_rug),
        cmocka_unit_test(rope_holds_a_heavy_load_by_a_light_hook),
        cmocka_unit_test(kinematic_crane_wakes_and_lifts_the_load_on_its_rope),
        cmocka_unit_test(elastic_rope_at_rest_stretches_by_its_compliance_however_light_it_is),
        cmocka_unit_test(elastic_rope_stretches_and_tears_under_a_dropped_weight_as_a_spring_does),
        cmocka_unit_test(each_part_of_an_elastic_rope_stretches_by_the_weight_below_it),
        cmocka_unit_test(boxes_that_tumble_on_an_elastic_rope_keep_their_momentum_and_gain_no_energy),
        cmocka_unit_test(elastic_rope_with_a_heavy_point_keeps_within_its_tolerance_of_its_compliance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Closed loops of joints are as tight as trees, and their limits, motors and springs mean what they say.
#include "joints.h"

enum { PANELS = 20, BEAM_MASS = 10 };

typedef struct truss {
    crmd_body load;
    crmd_joint supports[2];
    int beams;
} truss;

// Square panels of a metre, on a pin and a roller, with a load under the middle. A second diagonal is redundant.
static truss add_truss(crmd_world *world, double load, bool cross_braced) {
    const int ends[][3] = {{0, 0, 1}, {0, 1, 0}, {1, 1, 1}, {0, 1, 1}, {1, 0, 1}}; // two heights, and the run
    crmd_body pins[2][PANELS + 1] = {{{0}}};
    truss made = {.beams = 0};
    for (int x = 0; x <= PANELS; x++) {
        for (int kind = 0; kind < 4 + cross_braced; kind++) {
            const int *end = ends[kind];
            if (x + end[2] > PANELS) continue;
            const crmd_body beam = add_beam(world, xy(x, end[0]), xy(x + end[2], end[1]), BEAM_MASS);
            made.beams++;
            for (int i = 0; i < 2; i++) {
                crmd_body *pin = &pins[end[i]][x + i * end[2]];
                if (pin->id) join(world, CRM_HINGE_JOINT, *pin, beam, xy(x + i * end[2], end[i]));
                if (!pin->id) *pin = beam;
            }
        }
    }
    made.supports[0] = join(world, CRM_HINGE_JOINT, the_world, pins[0][0], xy(0, 0));
    made.supports[1] = crmd_joint_create(world, &(crmd_joint_def){CRM_WHEEL_JOINT, the_world, pins[0][PANELS],
                                                                  xy(PANELS, 0), .axis = xy(1, 0), .axle = z_axis()});
    made.load = add_part(world, ball(0.3), xy(PANELS / 2.0, -1), load);
    join(world, CRM_HINGE_JOINT, pins[0][PANELS / 2], made.load, xy(PANELS / 2.0, 0));
    return made;
}

TEST(truss_sags_by_millimetres_under_a_tonne_and_sleeps) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        const truss bridge = add_truss(world, 1000, trial == 1);
        run_at(world, 1.5, frame_rates[trial]);
        assert_between(-1 - crmd_body_center(world, bridge.load).y, 0, 0.005);
        assert_false(crmd_body_is_awake(world, bridge.load));
        for (int i = 0; i < 2; i++)
            assert_relative(crmd_joint_read(world, bridge.supports[i]).force.y,
                            (1000 + BEAM_MASS * bridge.beams) * GRAVITY / 2, 0.01);
        crmd_world_destroy(world);
    }
}

typedef struct linkage {
    crmd_body bodies[4]; // the base, two cranks, and the bar that they carry
    crmd_joint joints[4];
} linkage;

// A parallelogram whose cranks are a metre long and level. The first crank's hinge has the drive.
static linkage add_parallelogram(crmd_world *world, double carried, crm_drive drive) {
    linkage made;
    made.bodies[0] = add_beam(world, xy(0, 0), xy(0, 1), 1);
    join(world, CRM_WELD_JOINT, the_world, made.bodies[0], xy(0, 0));
    made.bodies[3] = add_beam(world, xy(1, 0), xy(1, 1), carried);
    for (int i = 0; i < 2; i++) {
        made.bodies[1 + i] = add_beam(world, xy(0, i), xy(1, i), 1);
        crmd_joint_def def = joint_of(CRM_HINGE_JOINT, made.bodies[0], made.bodies[1 + i], xy(0, i));
        if (i == 0) def.turn = drive;
        made.joints[i] = crmd_joint_create(world, &def);
        made.joints[2 + i] = join(world, CRM_HINGE_JOINT, made.bodies[1 + i], made.bodies[3], xy(1, i));
    }
    return made;
}

// About the cranks' hinges: the weight's torque while they are level, and the inertia.
static double level_torque(double carried) { return (carried + 1) * GRAVITY; }
static double crank_inertia(const crmd_world *world, const linkage *made, double carried) {
    return carried + 2 * (0.25 + moment_of(world, made->bodies[1]));
}

TEST(brake_in_a_loop_holds_up_to_its_torque_and_then_slips_with_all_of_it) {
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        const double share = trial % 2 ? 0.95 : 1.05, torque = level_torque(200);
        crmd_world *world = earth();
        const linkage made = add_parallelogram(world, 200, (crm_drive){.motor_force = (float)(share * torque)});
        run_at(world, 0.5, frame_rates[trial / 2]);
        assert_near(crmd_joint_speed(world, made.joints[0], CRM_TURN),
                    -0.5 * fmax(1 - share, 0) * torque / crank_inertia(world, &made, 200), 0.008);
        crmd_world_destroy(world);
    }
}

TEST(limit_in_a_loop_stops_a_heavy_fall_and_bears_it) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        const linkage made = add_parallelogram(world, 500, limits(-0.5, 0.5));
        run_at(world, 2, frame_rates[trial]);
        assert_near(crmd_joint_position(world, made.joints[0], CRM_TURN), -0.5, 0.002);
        assert_relative(about_z(crmd_joint_read(world, made.joints[0]).torque), level_torque(500) * cos(0.5), 0.01);
        assert_at_most(widest_gap(world, made.joints, 4), 0.001);
        assert_false(crmd_body_is_awake(world, made.bodies[3]));
        crmd_world_destroy(world);
    }
}

TEST(motor_in_a_loop_lifts_at_its_speed) {
    crmd_world *world = earth();
    const linkage made = add_parallelogram(world, 500, (crm_drive){.motor_speed = 0.5f, .motor_force = 1e4f});
    run(world, 1);
    assert_near(crmd_joint_speed(world, made.joints[1], CRM_TURN), 0.5, 0.002);
    crmd_world_destroy(world);
}

// A crank that turns right round, and rocks an arm. It has no dead centre.
TEST(four_bar_linkage_keeps_its_energy) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = outer_space();
        const crmd_vec corners[] = {xy(0, 0), xy(0, 0.5), xy(2, 1.5), xy(2, 0)};
        crmd_body bars[4];
        crmd_joint joints[4];
        for (int i = 0; i < 4; i++) bars[i] = add_beam(world, corners[i], corners[(i + 1) % 4], i == 3 ? 20 : 2);
        for (int i = 0; i < 4; i++) joints[i] = join(world, CRM_HINGE_JOINT, bars[(i + 3) % 4], bars[i], corners[i]);
        crmd_body_set_angular_velocity(world, bars[0], spin_z(100));
        run_at(world, 0.1, frame_rates[trial]);
        const double energy = crmd_world_kinetic_energy(world), momentum = about_z(crmd_world_angular_momentum(world));
        for (int i = 0; i < 8; i++) {
            run_at(world, 0.5, frame_rates[trial]);
            assert_between(crmd_world_kinetic_energy(world) / energy, 0.985, 1.003);
            assert_at_most(widest_gap(world, joints, 4), 0.003);
        }
        assert_at_least(fabs(crmd_joint_position(world, joints[0], CRM_TURN)), 4 * PI);
        assert_relative(about_z(crmd_world_angular_momentum(world)), momentum, 0.01);
        assert_vec_near(crmd_world_momentum(world), xy(0, 0), 0.001);
        crmd_world_destroy(world);
    }
}

// A stay along the diagonal bears the weight, at 45 degrees.
TEST(joint_in_a_loop_breaks_at_its_force) {
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        const bool strong = trial % 2;
        crmd_world *world = earth();
        const linkage made = add_parallelogram(world, 100, (crm_drive){0});
        const crmd_joint stay = crmd_joint_create(
            world, &(crmd_joint_def){CRM_DISTANCE_JOINT, made.bodies[0], made.bodies[3], xy(0, 1), xy(1, 0),
                                     .break_force = (float)((strong ? 1.1 : 0.9) * sqrt(2) * level_torque(100))});
        run_at(world, 0.5, frame_rates[trial / 2]);
        assert_true(crmd_joint_exists(world, stay) == strong);
        assert_at_most(widest_gap(world, made.joints, 4), 0.002);
        crmd_world_destroy(world);
    }
}

TEST(grab_pulls_a_loop_with_no_more_than_its_force) {
    crmd_world *world = outer_space();
    const crmd_vec corners[] = {xy(0, 0), xy(1, 0), xy(0, 1)};
    crmd_body bars[3];
    for (int i = 0; i < 3; i++) bars[i] = add_beam(world, corners[i], corners[(i + 1) % 3], 5);
    for (int i = 0; i < 3; i++) join(world, CRM_HINGE_JOINT, bars[(i + 2) % 3], bars[i], corners[i]);
    const crmd_joint grab = crmd_joint_create(
        world, &(crmd_joint_def){CRM_GRAB_JOINT, the_world, bars[0], xy(0, 0), .slide.spring_force = 50});
    crmd_joint_set_target(world, grab, xy(-600, -800));
    run(world, 1);
    assert_vec_near(crmd_world_momentum(world), xy(-30, -40), 0.2);
    crmd_world_destroy(world);
}

// Each plank hangs on two ball joints at each end, which is a loop. Their tension raises the planks' inertia.
TEST(crate_that_lands_on_a_plank_bridge_gains_no_energy) {
    enum { PLANKS = 12 };
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .substep_rate = 1920});
    crmd_body bodies[PLANKS + 1];
    for (int i = 0; i <= PLANKS; i++) {
        const crmd_vec from = xy(0.5 * i, -0.3 * sin(i * PI / PLANKS)),
                       to = xy(0.5 * i + 0.5, -0.3 * sin((i + 1) * PI / PLANKS));
        crmd_body_def def = body_of(box(crmd_distance(from, to), 0.05, 2), crmd_lerp(from, to, 0.5f), NULL);
        def.rotation = turned_z(atan2(to.y - from.y, 0.5));
        def.mass = 5;
        bodies[i] = i < PLANKS ? crmd_body_create(world, &def) : the_world;
        for (int side = -1; side <= 1; side += 2)
            join(world, CRM_BALL_JOINT, i ? bodies[i - 1] : the_world, bodies[i], xyz(from.x, from.y, side));
    }
    bodies[PLANKS] = launch(world, cube(0.8), xy(3.1, 1), NULL, xy(0, -5), 300);
    const double start = crmd_world_kinetic_energy(world) + potential_energy(world, bodies, COUNT(bodies));
    for (int i = 0; i < 30; i++) {
        step(world);
        assert_at_most(crmd_world_kinetic_energy(world) + potential_energy(world, bodies, COUNT(bodies)), start + 1);
    }
    crmd_world_destroy(world);
}

TEST(loop_that_is_pulled_past_its_length_stays_calm_and_closes_again) {
    enum { LINKS = 6 };
    crmd_world *world = earth();
    const crmd_body hook = crmd_body_create(world, &(crmd_body_def){.type = CRM_KINEMATIC, .position = xy(3, 0)});
    crmd_body links[2 * LINKS];
    crmd_joint joints[2 * LINKS + 2];
    crmd_vec corners[2 * LINKS];
    for (int i = 0; i < 2 * LINKS; i++) corners[i] = xy(0.5 * (LINKS - abs(LINKS - i)), 0.3 * sin(i * PI / LINKS));
    for (int i = 0; i < 2 * LINKS; i++) links[i] = add_beam(world, corners[i], corners[(i + 1) % (2 * LINKS)], 1);
    for (int i = 0; i < 2 * LINKS; i++)
        joints[i] = join(world, CRM_HINGE_JOINT, links[(i + 2 * LINKS - 1) % (2 * LINKS)], links[i], corners[i]);
    joints[COUNT(links)] = join(world, CRM_HINGE_JOINT, the_world, links[0], corners[0]);
    joints[COUNT(links) + 1] = join(world, CRM_HINGE_JOINT, hook, links[LINKS], corners[LINKS]);
    const double speeds[] = {2, 0, 0, -2, 0};
    for (int i = 0; i < COUNT(speeds); i++) {
        crmd_body_set_velocity(world, hook, xy(speeds[i], 0));
        run(world, 0.5);
        for (int k = 0; k < COUNT(links); k++) assert_at_most(speed_of(world, links[k]), 5);
    }
    assert_at_most(widest_gap(world, joints, COUNT(joints)), 0.002);
    crmd_world_destroy(world);
}

// Two tonnes fall 10 cm on a level beam of 10 kg: the top of a frame, a shelf, or a lift at the end of its travel.
TEST(heavy_crate_stops_dead_on_a_light_beam_that_joints_hold) {
    for (int trial = 0; trial < 3 * COUNT(frame_rates); trial++) {
        const int kind = trial % 3, rate = (int)frame_rates[trial / 3];
        crmd_world *world = earth();
        crmd_body_def def = body_of(box(1, 0.1, 0.4), xy(10.5, 1.1), NULL);
        def.mass = BEAM_MASS;
        const crmd_body beam = crmd_body_create(world, &def);
        if (kind == 0) {
            const crmd_vec corners[] = {xy(10, 1.1), xy(11, 1.1), xy(10.5, 0)};
            const crmd_body bars[] = {beam, add_beam(world, corners[1], corners[2], BEAM_MASS),
                                      add_beam(world, corners[2], corners[0], BEAM_MASS)};
            for (int i = 0; i < 3; i++) join(world, CRM_HINGE_JOINT, bars[(i + 2) % 3], bars[i], corners[i]);
            for (int i = 1; i < 3; i++) join(world, CRM_HINGE_JOINT, the_world, bars[i], corners[i]);
        } else if (kind == 1) {
            join(world, CRM_WELD_JOINT, the_world, beam, xy(10, 1.1));
        } else {
            crmd_joint_create(world, &(crmd_joint_def){CRM_SLIDER_JOINT, the_world, beam, xy(10.5, 1.1),
                                                       .axis = xy(0, 1), .slide = limits(0, 1)});
        }
        const crmd_body crate = launch(world, cube(0.3), xy(10.5, 1.4), NULL, xy(0, 0), 2000);
        for (int i = 0; i < rate / 2; i++) {
            run_at(world, 1.0 / rate, rate);
            const double height = crmd_body_center(world, crate).y - 1.3;
            assert_at_least(height, -0.03);
            const double speed = speed_of(world, crate), could_rise_to = height + speed * speed / (2 * GRAVITY);
            if (i > rate / 5 || crmd_body_velocity(world, crate).y > 0) assert_at_most(could_rise_to, 0.005);
        }
        crmd_world_destroy(world);
    }
}

static double work_of_step(crmd_world *world) {
    step(world);
    return (double)crmd_world_stats(world).work;
}

TEST(loop_is_factored_only_while_it_bears_a_load_and_copies_agree) {
    crmd_world *world = world_from((crmd_world_def){.never_sleep = true});
    const truss bridge = add_truss(world, 10, false);
    run(world, 0.2);
    const double idle = work_of_step(world);
    for (int i = 0; i < 90; i++) {
        if (i < 30) crmd_body_apply_force(world, bridge.load, xy(0, -10000));
        crmd_world *copy = i < 45 ? crmd_world_clone(world, NULL) : NULL;
        const double work = work_of_step(world);
        if (i == 29) {
            assert_at_least(work, 3 * idle);
            assert_between(-1 - crmd_body_center(world, bridge.load).y, 0, 0.005);
        }
        if (i == 89) assert_at_most(work, 1.2 * idle);
        if (!copy) continue;
        step(copy);
        assert_true(crmd_world_hash(copy) == crmd_world_hash(world));
        crmd_world_destroy(copy);
    }
    crmd_world_destroy(world);
}

// The wheels just fill the track, whose way round them changes as each link rides on.
TEST(snug_track_drives_at_nearly_the_speed_of_its_rims) {
    enum { LINKS = 32 };
    crmd_world *world = earth();
    crmd_body_create(world,
                     &(crmd_body_def){.type = CRM_STATIC, .position = xy(0, -0.5), .shape.geometry = box(40, 1, 40)});
    crmd_body_def def = {
        .position = xy(0, 0.6), .mass = 200, .shape = {.geometry = box(2, 0.3, 0.5), .filter.group = -2}};
    def.locks = IS_3D ? CRM_LOCK_TURN_X : 0;
    const crmd_body hull = crmd_body_create(world, &def);
    def.shape.geometry = ball(0.46), def.mass = 20, def.locks = 0;
    for (int i = -1; i <= 1; i++) {
        def.position = xy(1.5 * i, 0.6);
        crmd_joint_def axle = joint_of(CRM_HINGE_JOINT, hull, crmd_body_create(world, &def), def.position);
        axle.turn = (crm_drive){.motor_speed = -5, .motor_force = 600};
        crmd_joint_create(world, &axle);
    }
    crmd_vec pins[LINKS];
    for (int i = 0; i < LINKS; i++) {
        const double k = i % 16 - 8, side = i < 16 ? 1 : -1, angle = fmax(k, 0) * PI / 8;
        pins[i] = xy(side * (1.5 + 0.375 * fmin(k, 0) + 0.52 * sin(angle)), 0.6 - side * 0.52 * cos(angle));
    }
    crmd_body links[LINKS];
    def.mass = 3, def.shape.filter.group = -1;
    for (int i = 0; i < LINKS; i++) {
        const crmd_vec from = pins[i], to = pins[(i + 1) % LINKS];
        def.position = crmd_lerp(from, to, 0.5f);
        def.rotation = turned_z(atan2(to.y - from.y, to.x - from.x));
        def.shape.geometry = box(crmd_distance(from, to), 0.08, 0.6);
        links[i] = crmd_body_create(world, &def);
    }
    for (int i = 0; i < LINKS; i++) join(world, CRM_HINGE_JOINT, links[(i + LINKS - 1) % LINKS], links[i], pins[i]);
    run(world, 1);
    const double start = crmd_body_center(world, hull).x;
    run(world, 1);
    assert_relative(crmd_body_center(world, hull).x - start, 5 * 0.46, 0.1);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truss_sags_by_millimetres_under_a_tonne_and_sleeps),
        cmocka_unit_test(brake_in_a_loop_holds_up_to_its_torque_and_then_slips_with_all_of_it),
        cmocka_unit_test(limit_in_a_loop_stops_a_heavy_fall_and_bears_it),
        cmocka_unit_test(motor_in_a_loop_lifts_at_its_speed),
        cmocka_unit_test(four_bar_linkage_keeps_its_energy),
        cmocka_unit_test(joint_in_a_loop_breaks_at_its_force),
        cmocka_unit_test(grab_pulls_a_loop_with_no_more_than_its_force),
        cmocka_unit_test(crate_that_lands_on_a_plank_bridge_gains_no_energy),
        cmocka_unit_test(loop_that_is_pulled_past_its_length_stays_calm_and_closes_again),
        cmocka_unit_test(heavy_crate_stops_dead_on_a_light_beam_that_joints_hold),
        cmocka_unit_test(loop_is_factored_only_while_it_bears_a_load_and_copies_agree),
        cmocka_unit_test(snug_track_drives_at_nearly_the_speed_of_its_rims),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

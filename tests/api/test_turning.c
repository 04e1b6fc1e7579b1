// Bodies that turn as one keep their places on each other, and their angular momentum, at any frame rate.
#include "joints.h"

static const crm_material grippy = {.density = 500, .friction = 0.8f, .static_friction = 0.8f};

enum { KINEMATIC, DRIVEN, FREE, CARRIER_KINDS };

static void set_turning(crmd_world *world, crmd_body body, crmd_spin spin) {
    assert_ok(crmd_body_set_angular_velocity(world, body, spin));
    assert_ok(crmd_body_set_velocity(world, body, crmd_spin_cross(spin, crmd_body_center(world, body))));
}

// It turns about z through the origin, and has the shape at `position` and another opposite.
static crmd_body add_carrier(crmd_world *world, int kind, crmd_geometry geometry, crmd_vec position, double rate) {
    const crmd_body carrier =
        crmd_body_create(world, &(crmd_body_def){.type = kind == KINEMATIC ? CRM_KINEMATIC : CRM_DYNAMIC});
    for (int side = -1; side <= 1; side += 2)
        crmd_shape_create(world, carrier,
                          &(crmd_shape_def){.geometry = geometry,
                                            .position = crmd_scale(position, (float)side),
                                            .material = &grippy});
    set_turning(world, carrier, spin_z(rate));
    if (kind == KINEMATIC) return carrier;
    crmd_joint_def hinge = joint_of(CRM_HINGE_JOINT, the_world, carrier, crmd_zero());
    if (kind == DRIVEN) hinge.turn = (crm_drive){.motor_speed = (float)rate, .motor_force = 1e7f};
    crmd_joint_create(world, &hinge);
    return carrier;
}

static crmd_body add_load(crmd_world *world, crmd_geometry geometry, crmd_vec position, double rate) {
    crmd_body_def def = body_of(geometry, position, &grippy);
    def.never_sleep = true;
    const crmd_body load = crmd_body_create(world, &def);
    set_turning(world, load, spin_z(rate));
    return load;
}

static void assert_rides(crmd_world *world, crmd_body carrier, crmd_body load, double rate, double hertz) {
    const crmd_vec start = crmd_body_position(world, load);
    run_at(world, 5, hertz);
    const crmd_vec now = crmd_vec_rotate(crmd_body_rotation(world, carrier), start);
    assert_vec_near(crmd_body_position(world, load), now, 0.01);
    assert_near(about_z(crmd_body_angular_velocity(world, carrier)), rate, 0.005 * rate);
    crmd_world_destroy(world);
}

// Friction holds it both along the wall, where it needs 0.5, and in 3D against gravity along the axis.
TEST(a_crate_keeps_its_place_on_a_spinning_wall) {
    for (int kind = 0; kind < CARRIER_KINDS; kind++)
        for (int i = 0; i < 6; i++) {
            const double rate = i < 3 ? 3.5 : 5;
            crmd_world *world = outer_space();
            assert_ok(crmd_world_set_gravity(world, xyz(0, 0, -GRAVITY)));
            const crmd_body rotor = add_carrier(world, kind, box(0.2, 4, 4), xy(2.2, 0), rate);
            assert_rides(world, rotor, add_load(world, box(0.2, 0.6, 0.6), xy(2, 1), rate), rate, frame_rates[i % 3]);
        }
}

#ifdef HAS_MESHES
// The load is a crate, a die or a coin. The fastest needs three quarters of its grip.
TEST(a_load_keeps_its_place_on_a_turntable) {
    const crmd_geometry loads[] = {box(0.5, 0.5, 0.2), cube(0.02), {.type = CRM_CYLINDER, .size = xyz(0.4, 0.04, 0.4)}};
    const double heights[] = {0.1, 0.01, 0.02}, rates[] = {0.25, 1, 2};
    for (int kind = 0; kind < CARRIER_KINDS; kind++)
        for (int i = 0; i < 27; i++) {
            const double rate = rates[i / 9];
            crmd_world *world = outer_space();
            assert_ok(crmd_world_set_gravity(world, xyz(0, 0, -GRAVITY)));
            const crmd_body table = add_carrier(world, kind, box(3, 6, 0.2), xy(1.5, 0), rate);
            const crmd_body load = add_load(world, loads[i % 3], xyz(1.5, 0, 0.1 + heights[i % 3]), rate);
            if (i % 3 == 2)
                assert_ok(crmd_body_teleport(
                    world, load, (crmd_pose){crmd_body_position(world, load), turned(spin_xyz(PI / 2, 0, 0))}));
            assert_rides(world, table, load, rate, frame_rates[i / 3 % 3]);
        }
}

// It goes round a circle at 2/7 of the table's rate (Weltner, 1979), so its speed is steady.
TEST(a_ball_on_a_turntable_goes_round_at_two_sevenths_of_its_rate) {
    const double rate = 3.5;
    for (int i = 0; i < 3; i++) {
        crmd_world *world = outer_space();
        assert_ok(crmd_world_set_gravity(world, xyz(0, 0, -GRAVITY)));
        add_carrier(world, KINEMATIC, box(10, 10, 0.2), xy(2, 0), rate);
        const crmd_body marble = add_load(world, ball(0.1), xyz(1, 0, 0.2), 0);
        run_at(world, 2, frame_rates[i]);
        const crmd_vec before = crmd_body_velocity(world, marble);
        run_at(world, 10, frame_rates[i]);
        assert_vec_near(crmd_body_velocity(world, marble), crmd_vec_rotate(turned_z(10 * rate * 2 / 7), before),
                        0.02 * crmd_length(before));
        crmd_world_destroy(world);
    }
}
#endif

// The load starts on a wall and goes into a corner. The room is free or on a hinge.
TEST(a_load_does_not_spin_up_the_room_that_carries_it) {
    const double rates[] = {5, 10, 12, 20};
    for (int i = 0; i < 48; i++) {
        const double rate = rates[i / 12];
        crmd_world *world = outer_space();
        const crmd_body room = add_room(world, 1, 0.1, &grippy);
        assert_ok(crmd_body_set_type(world, room, CRM_DYNAMIC));
        set_turning(world, room, spin_z(rate));
        if (i % 2) join(world, CRM_HINGE_JOINT, the_world, room, crmd_zero());
        const crmd_body load = launch(world, i % 4 < 2 ? ball(0.2) : cube(0.4), xy(0.8, 0.2), &grippy, crmd_zero(),
                                      crmd_body_mass(world, room).mass);
        set_turning(world, load, spin_z(rate));
        const double start = crmd_world_kinetic_energy(world);
        for (int second = 0; second < 15; second++) {
            run_at(world, 1, frame_rates[i / 4 % 3]);
            assert_true(crmd_world_kinetic_energy(world) < 1.01 * start);
        }
        crmd_world_destroy(world);
    }
}

// A spring of 200 N presses a plank on to a box or a ball.
static void add_pressed_pair(crmd_world *world, bool is_ball, double mass, crmd_body pair[2]) {
    pair[0] = launch(world, is_ball ? ball(0.5) : cube(1), xy(0, -0.5), NULL, crmd_zero(), mass);
    pair[1] = launch(world, box(1.5, 0.04, 0.4), xy(0, 0.02), NULL, crmd_zero(), 24);
    crmd_joint_def spring = joint_of(CRM_DISTANCE_JOINT, pair[0], pair[1], xy(0, -0.5));
    spring.anchor_b = xy(0, 0.02);
    spring.collide = true;
    spring.slide = (crm_drive){.frequency = 5, .target = 0.05f, .spring_force = 200};
    crmd_joint_create(world, &spring);
}

TEST(a_pressed_pair_keeps_its_spin) {
    for (int i = 0; i < 12; i++) {
        crmd_world *world = outer_space();
        crmd_body pair[2];
        add_pressed_pair(world, i % 2, i % 4 < 2 ? 20 : 500, pair);
        for (int side = 0; side < 2; side++) set_turning(world, pair[side], spin_z(1));
        run_at(world, 10, frame_rates[i / 4]);
        for (int side = 0; side < 2; side++)
            assert_near(about_z(crmd_body_angular_velocity(world, pair[side])), 1, 0.02);
        crmd_world_destroy(world);
    }
}

TEST(a_plank_pressed_on_a_ball_never_rocks_harder) {
    for (int i = 0; i < 3; i++) {
        crmd_world *world = outer_space();
        crmd_body pair[2];
        add_pressed_pair(world, true, 20, pair);
        assert_ok(crmd_body_set_angular_velocity(world, pair[1], spin_z(0.5)));
        const double start = crmd_world_kinetic_energy(world);
        run_at(world, 10, frame_rates[i]);
        assert_true(crmd_world_kinetic_energy(world) < start);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_keeps_its_place_on_a_spinning_wall),
#ifdef HAS_MESHES
        cmocka_unit_test(a_load_keeps_its_place_on_a_turntable),
        cmocka_unit_test(a_ball_on_a_turntable_goes_round_at_two_sevenths_of_its_rate),
#endif
        cmocka_unit_test(a_load_does_not_spin_up_the_room_that_carries_it),
        cmocka_unit_test(a_pressed_pair_keeps_its_spin),
        cmocka_unit_test(a_plank_pressed_on_a_ball_never_rocks_harder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Joints that are made from a frame in each body, bodies that are put out of place, and the setters of a drive.
#include "joints.h"

static crmd_frame in_world(const crmd_world *world, crmd_body body, crmd_pose local) {
    return crmd_frame_mul(crmd_frame_import(crmd_body_pose(world, body)), crmd_frame_import(local));
}

// Its centre of mass is off its origin.
static crmd_body add_lopsided(crmd_world *world, crmd_vec position, crmd_spin angle) {
    return crmd_body_create(world, &(crmd_body_def){.position = position,
                                                    .rotation = turned(angle),
                                                    .shape = {box(1, 0.2, 0.4), xy(0.3, 0.1), .filter.group = -1}});
}

TEST(bodies_anywhere_come_together_at_their_frames_without_speed) {
    const crm_joint_type types[] = {CRM_WELD_JOINT, CRM_HINGE_JOINT, CRM_BALL_JOINT, CRM_SLIDER_JOINT,
                                    CRM_GENERAL_JOINT};
    for (int trial = 0; trial < 3 * COUNT(types); trial++) {
        const crm_joint_type type = types[trial / 3];
        crmd_world *world = outer_space();
        const crmd_joint_def def = {type,
                                    add_lopsided(world, xy(0, 0), spin_z(0.3)),
                                    add_lopsided(world, xyz(4, -3, 2), spin_xyz(1, -1, 2)),
                                    .use_frames = true,
                                    .frame_a = {xy(0.8, 0), turned_z(1)},
                                    .frame_b = {xy(-0.2, 0.1), turned(spin_xyz(0.5, 0, -0.4))},
                                    .locks = type == CRM_GENERAL_JOINT ? 63 : 0};
        const crmd_joint joint = crmd_joint_create(world, &def);
        run_at(world, 0.5, frame_rates[trial % 3]);
        const crmd_frame error =
            crmd_frame_between(in_world(world, def.body_a, def.frame_a), in_world(world, def.body_b, def.frame_b));
        const double slide = type == CRM_SLIDER_JOINT ? crmd_joint_position(world, joint, CRM_SLIDE) : 0;
        assert_vec_near(error.position, xy(slide, 0), 1e-4);
        if (type != CRM_HINGE_JOINT && type != CRM_BALL_JOINT)
            assert_at_most(crmd_spin_length(crmd_rot_log(error.rot)), 1e-3);
        if (type == CRM_HINGE_JOINT && IS_3D) assert_vec_near(crmd_rotate(error.rot, xy(1, 0)), xy(1, 0), 1e-3);
        for (int side = 0; side < 2; side++) assert_at_most(speed_of(world, side ? def.body_b : def.body_a), 0.02);
        assert_vec_near(crmd_joint_read(world, joint).frame_b.position, def.frame_b.position, 1e-6);
        assert_at_most(angle_between(crmd_joint_read(world, joint).frame_a.rotation, def.frame_a.rotation), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(angles_count_from_the_frames_and_not_from_the_pose) {
    crmd_world *world = outer_space();
    const crmd_body body = add_lopsided(world, xy(0, 0), IS_3D ? spin_xyz(0.7, 0, 0) : spin_z(0.7));
    const crmd_joint hinge =
        crmd_joint_create(world, &(crmd_joint_def){CRM_HINGE_JOINT, the_world, body, .use_frames = true});
    assert_near(crmd_joint_position(world, hinge, CRM_TURN), 0.7, 1e-5);
    crmd_world_destroy(world);
}

TEST(chain_that_is_made_in_a_heap_assembles_itself) {
    enum { LINKS = 8 };
    crmd_world *world = earth();
    crmd_joint joints[LINKS];
    crmd_body links[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = add_part(world, box(0.1, 0.5, 0.1), xy(0, 0), 1);
        joints[i] = crmd_joint_create(
            world, &(crmd_joint_def){CRM_BALL_JOINT, i ? links[i - 1] : the_world, links[i], .use_frames = true,
                                     .frame_a.position = xy(0, i ? -0.25 : 0), .frame_b.position = xy(0, 0.25),
                                     .break_force = 2 * LINKS * (float)GRAVITY});
    }
    run(world, 1.5);
    assert_at_most(widest_gap(world, joints, LINKS), 1e-4);
    assert_vec_near(crmd_body_center(world, links[LINKS - 1]), xy(0, 0.25 - 0.5 * LINKS), 0.001);
    assert_false(crmd_body_is_awake(world, links[0]));
    crmd_world_destroy(world);
}

TEST(rod_takes_the_length_that_it_is_given) {
    crmd_world *world = outer_space();
    const crmd_body bob = add_part(world, ball(0.1), xy(3, 4), 1);
    crmd_joint_create(world, &(crmd_joint_def){CRM_DISTANCE_JOINT, the_world, bob, .use_frames = true, .length = 1});
    run(world, 0.5);
    assert_vec_near(crmd_body_center(world, bob), xy(0.6, 0.8), 1e-4);
    assert_at_most(speed_of(world, bob), 0.005);
    crmd_world_destroy(world);
}

TEST(joint_that_a_teleport_violates_closes_without_spin) {
    for (int trial = 0; trial < 4 * COUNT(frame_rates); trial++) {
        const bool hinge = trial % 2, limited = trial / 2 % 2;
        crmd_world *world = outer_space();
        const crmd_body a = add_beam(world, xy(-1, 0), xy(0, 0), 2), b = add_beam(world, xy(0, 0), xy(1, 0), 1);
        crmd_joint_def def = joint_of(hinge ? CRM_HINGE_JOINT : CRM_BALL_JOINT, a, b, xy(0, 0));
        if (!hinge) def.axis = xy(1, 0);
        if (limited) def.turn = limits(-0.3, 0.3);
        if (limited && !hinge && IS_3D) def.swing = limits(0, 0.4);
        const crmd_joint joint = crmd_joint_create(world, &def);
        crmd_body_teleport(world, b, (crmd_pose){xyz(1, 2, 0.5), turned(spin_xyz(0.7, 1, 1.5))});
        run_at(world, 0.5, frame_rates[trial / 4]);
        assert_at_most(gap_of(world, joint), 1e-4);
        assert_at_most(crmd_world_kinetic_energy(world), 1e-3);
        if (limited) assert_near(crmd_joint_position(world, joint, CRM_TURN), 0, 0.301);
        crmd_world_destroy(world);
    }
}

TEST(each_setter_changes_only_its_part_of_a_drive) {
    crmd_world *world = earth();
    const crmd_body door = add_beam(world, xy(-1, 0), xy(1, 0), 1);
    const crmd_joint hinge = join(world, CRM_HINGE_JOINT, the_world, door, xy(0, 0));
    assert_ok(crmd_joint_set_drive(world, hinge, CRM_TURN, &(crm_drive){.spring_force = 8}));
    assert_ok(crmd_joint_set_limits(world, hinge, CRM_TURN, -1, 2));
    assert_ok(crmd_joint_set_motor_force(world, hinge, CRM_TURN, 400));
    assert_ok(crmd_joint_set_spring(world, hinge, CRM_TURN, 5, 6));
    assert_ok(crmd_joint_set_spring_target(world, hinge, CRM_TURN, 7));
    run(world, 1);
    assert_ok(crmd_joint_set_motor_speed(world, hinge, CRM_TURN, 0));
    assert_false(crmd_body_is_awake(world, door));
    assert_ok(crmd_joint_set_motor_speed(world, hinge, CRM_TURN, 3));
    const crm_drive drive = crmd_joint_drive(world, hinge, CRM_TURN);
    assert_true(drive.limited && drive.low == -1 && drive.high == 2 && drive.motor_speed == 3 &&
                drive.motor_force == 400);
    assert_true(drive.frequency == 5 && drive.damping_ratio == 6 && drive.target == 7 && drive.spring_force == 8);
    run(world, 1);
    assert_near(crmd_joint_position(world, hinge, CRM_TURN), 2, 0.002);
    assert_ok(crmd_joint_set_limits(world, hinge, CRM_TURN, -INFINITY, INFINITY));
    run(world, 1);
    assert_near(crmd_joint_position(world, hinge, CRM_TURN), 5, 0.02);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_anywhere_come_together_at_their_frames_without_speed),
        cmocka_unit_test(angles_count_from_the_frames_and_not_from_the_pose),
        cmocka_unit_test(chain_that_is_made_in_a_heap_assembles_itself),
        cmocka_unit_test(rod_takes_the_length_that_it_is_given),
        cmocka_unit_test(joint_that_a_teleport_violates_closes_without_spin),
        cmocka_unit_test(each_setter_changes_only_its_part_of_a_drive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Making, breaking and destroying joints, what they do to sleep and collisions, and the calls that are refused.
#include "event_log.h"
#include "joints.h"
#include "refusal.h"

static event_log logged;

TEST(joint_reads_back_what_it_was_given) {
    crmd_world *world = earth();
    const crmd_body a = add_part(world, ball(0.1), xy(0, 0), 1), b = add_part(world, ball(0.1), xy(1, 0), 1);
    const crm_drive drive = {true, -1, 2, 3, 4, 5, 0.5f, 0.25f, 6};
    const crmd_joint joint = crmd_joint_create(
        world, &(crmd_joint_def){CRM_SLIDER_JOINT, a, b, xyz(1, 2, 3), .axis = xy(1, 0), .slide = drive,
                                 .break_force = 7, .break_torque = 8, .user_data = &logged});
    const crmd_joint_state now = crmd_joint_read(world, joint);
    assert_int_equal(now.type, CRM_SLIDER_JOINT);
    assert_same(now.body_a, a);
    assert_same(now.body_b, b);
    assert_vec_near(now.anchor_a, xyz(1, 2, 3), 1e-6);
    assert_vec_near(now.anchor_b, xyz(1, 2, 3), 1e-6);
    assert_true(now.break_force == 7 && now.break_torque == 8);
    const crm_drive kept = crmd_joint_drive(world, joint, CRM_SLIDE);
    assert_true(kept.limited);
    assert_memory_equal(&kept.low, &drive.low, sizeof drive - offsetof(crm_drive, low));
    assert_ptr_equal(crmd_joint_user_data(world, joint), &logged);
    crmd_joint_set_user_data(world, joint, world);
    assert_ptr_equal(crmd_joint_user_data(world, joint), world);
    assert_int_equal(crmd_world_stats(world).joints, 1);
    crmd_world_destroy(world);
}

// The load grows by 1 N in each step.
TEST(joint_breaks_at_its_threshold_with_one_event) {
    for (int by_torque = 0; by_torque < 2; by_torque++) {
        crmd_world *world = outer_space();
        const crmd_body post = add_static(world, ball(0.1), xy(0, 0), NULL);
        const crmd_body arm = add_part(world, ball(0.5), xy(2, 0), 1);
        const crmd_joint joint = join(world, CRM_WELD_JOINT, post, arm, xy(0, 0));
        crmd_joint_set_breaking(world, joint, by_torque ? 0 : 100, by_torque ? 200 : 0);
        logged = (event_log){0};
        int load = 0;
        while (crmd_joint_exists(world, joint) && load < 200) {
            crmd_body_apply_force(world, arm, xy(0, ++load));
            record_step(world, STEP, &logged);
        }
        assert_between(load, 98, 102);
        record(world, 0.5, &logged);
        assert_int_equal(logged.totals[CRM_JOINT_BREAK], 1);
        const crmd_event event = nth_event(&logged, CRM_JOINT_BREAK, 0);
        assert_same(event.joint, joint);
        assert_same(event.body_a, post);
        assert_same(event.body_b, arm);
        assert_vec_near(event.point, xy(0, 0), 0.01);
        assert_relative(event.force, 100.0, 0.03);
        assert_int_equal(crmd_world_stats(world).joints, 0);
        crmd_body_apply_impulse(world, arm, xy(1, 0));
        run(world, 1);
        assert_near(crmd_body_position(world, arm).x, 3, 0.02);
        crmd_world_destroy(world);
    }
}

TEST(shot_breaks_a_weak_joint_and_not_a_strong_one) {
    for (int weak = 0; weak < 2; weak++) {
        crmd_world *world = outer_space();
        const crmd_body plate = add_part(world, box(0.1, 1, 1), xy(0, 0), 5);
        const crmd_joint joint = join(world, CRM_WELD_JOINT, the_world, plate, xy(0, 0));
        crmd_joint_set_breaking(world, joint, weak ? 500 : 1e7f, 0);
        const crmd_body shot = launch(world, ball(0.05), xy(-3, 0), NULL, xy(100, 0), 1);
        run(world, 0.5);
        assert_int_equal(crmd_joint_exists(world, joint), !weak);
        assert_at_most(crmd_body_position(world, shot).x, crmd_body_position(world, plate).x);
        if (!weak) assert_at_most(gap_of(world, joint), 0.002);
        crmd_world_destroy(world);
    }
}

TEST(destroying_a_body_destroys_its_joints_and_wakes_what_hung_from_it) {
    crmd_world *world = earth();
    crmd_body links[3];
    crmd_joint joints[3], listed[3];
    for (int i = 0; i < 3; i++) {
        links[i] = add_part(world, ball(0.2), xy(0, -1 - i), 1);
        joints[i] = join(world, CRM_BALL_JOINT, i ? links[i - 1] : the_world, links[i], xy(0, -0.5 - i));
    }
    assert_int_equal(crmd_body_joints(world, links[1], NULL, 0), 2);
    assert_int_equal(crmd_body_joints(world, links[1], listed, 3), 2);
    assert_int_equal(listed[0].id ^ listed[1].id, joints[1].id ^ joints[2].id);
    run(world, 2);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    crmd_body_destroy(world, links[1]);
    for (int i = 0; i < 3; i++) assert_int_equal(crmd_joint_exists(world, joints[i]), i == 0);
    assert_int_equal(crmd_body_joints(world, links[2], NULL, 0), 0);
    run(world, 1);
    assert_near(crmd_body_velocity(world, links[2]).y, -GRAVITY, 0.01);
    crmd_joint_destroy(world, joints[0]);
    run(world, 1);
    assert_near(crmd_body_velocity(world, links[0]).y, -GRAVITY, 0.01);
    crmd_world_destroy(world);
}

TEST(joint_idles_while_a_body_is_disabled) {
    crmd_world *world = earth();
    const crmd_body hook = add_static(world, ball(0.1), xy(0, 0), NULL), bob = add_part(world, ball(0.1), xy(0, -1), 1);
    const crmd_joint joint = join(world, CRM_HINGE_JOINT, hook, bob, xy(0, 0));
    run(world, 2);
    crmd_body_set_enabled(world, hook, false);
    run(world, 0.2);
    assert_near(crmd_body_velocity(world, bob).y, -0.2 * GRAVITY, 0.01);
    crmd_body_set_enabled(world, hook, true);
    run(world, 2);
    assert_at_most(gap_of(world, joint), 0.001);
    assert_near(crmd_body_position(world, bob).y, -1, 0.001);
    crmd_world_destroy(world);
}

TEST(joint_stays_put_when_a_body_changes_its_mass_or_type) {
    crmd_world *world = earth();
    const crmd_body body = add_part(world, ball(0.3), xy(1, 0), 0);
    const crmd_joint joint = join(world, CRM_WELD_JOINT, the_world, body, xy(0.5, 0));
    crmd_shape_create(world, body, &(crmd_shape_def){ball(0.3), .position = xy(1, 1)});
    const crm_body_type types[] = {CRM_DYNAMIC, CRM_STATIC, CRM_KINEMATIC, CRM_DYNAMIC};
    for (int i = 0; i < COUNT(types); i++) {
        crmd_body_set_type(world, body, types[i]);
        assert_vec_near(crmd_joint_read(world, joint).anchor_b, xy(0.5, 0), 0.002);
        run(world, 0.5);
        assert_vec_near(crmd_body_position(world, body), xy(1, 0), 0.005);
    }
    crmd_world_destroy(world);
}

TEST(joined_bodies_sleep_and_wake_together) {
    crmd_world *world = earth();
    const crmd_body top = add_part(world, ball(0.2), xy(0, -1), 1), end = add_part(world, ball(0.2), xy(0, -2), 1);
    const crmd_joint joint = join(world, CRM_HINGE_JOINT, the_world, top, xy(0, 0));
    join(world, CRM_HINGE_JOINT, top, end, xy(0, -1.5));
    run(world, 2);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    assert_relative(crmd_joint_read(world, joint).force.y, 2 * GRAVITY, 0.01);
    crmd_joint_set_drive(world, joint, CRM_TURN, &(crm_drive){0});
    assert_false(crmd_body_is_awake(world, top));
    crmd_body_set_awake(world, end, true);
    step(world);
    assert_true(crmd_body_is_awake(world, top));
    crmd_body_set_awake(world, end, false);
    assert_false(crmd_body_is_awake(world, top));
    crmd_joint_set_drive(world, joint, CRM_TURN, &(crm_drive){.motor_speed = 0.01f, .motor_force = 100});
    run(world, 3);
    assert_relative(crmd_joint_position(world, joint, CRM_TURN), 0.03, 0.02);
    crmd_world_destroy(world);
}

TEST(kinematic_body_wakes_and_carries_what_hangs_from_it) {
    crmd_world *world = earth();
    const crmd_body crane = add_typed(world, CRM_KINEMATIC, ball(0.1), xy(0, 0), NULL);
    const crmd_body load = add_part(world, ball(0.2), xy(0, -1), 1);
    const crmd_joint joint = join(world, CRM_BALL_JOINT, crane, load, xy(0, 0));
    run(world, 2);
    assert_false(crmd_body_is_awake(world, load));
    crmd_body_set_velocity(world, crane, xy(0, 2));
    run(world, 1);
    assert_vec_near(crmd_body_position(world, load), xy(0, 1), 0.002);
    assert_vec_near(crmd_body_velocity(world, crane), xy(0, 2), 0);
    assert_at_most(gap_of(world, joint), 0.002);
    crmd_world_destroy(world);
}

TEST(joined_bodies_meet_only_when_asked_or_once_parted) {
    enum { NEVER, ASKED, PARTED };
    for (int how = NEVER; how <= PARTED; how++) {
        crmd_world *world = earth();
        const crmd_body floor = add_floor(world, NULL), crate = add_dynamic(world, cube(1), xy(0, 0.5), NULL);
        run(world, 1);
        const crmd_joint joint =
            crmd_joint_create(world, &(crmd_joint_def){CRM_SLIDER_JOINT, floor, crate, .axis = xy(0, 1),
                                                       .slide = limits(-0.3, 1), .collide = how == ASKED});
        run(world, 1);
        if (how == PARTED) crmd_joint_destroy(world, joint);
        run(world, 1);
        assert_near(crmd_body_position(world, crate).y, how == NEVER ? 0.2 : 0.5, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

static void check_def_refused(refusal_scene *scene, crmd_joint_def def, const char *words, int line) {
    const bool nothing = crmd_joint_create(scene->world, &def).id == 0 && crmd_world_stats(scene->world).joints == 0;
    check_refusal(scene, nothing, words, __FILE__, line);
}

// A sound slider, but for the change.
#define assert_def_refused(change, words)                                                                              \
    do {                                                                                                               \
        crmd_joint_def def = {CRM_SLIDER_JOINT, scene->platform, scene->body, .axis = xy(1, 0)};                       \
        (change);                                                                                                      \
        check_def_refused(scene, def, "joint_create " words, __LINE__);                                                \
    } while (0)

TEST(bad_definitions_are_refused) {
    refusal_scene *scene = *state;
    const crmd_body dead = crmd_body_create(scene->world, NULL);
    crmd_body_destroy(scene->world, dead);
    set_baseline(scene);
    assert_refused(scene, crmd_joint_create(scene->world, NULL).id == 0, "joint_create def null");
    assert_def_refused(def.body_a = def.body_b, "body_a body_b");
    assert_def_refused(def.body_a = def.body_b = the_world, "body_a body_b");
    assert_def_refused(def.body_a = dead, "body_a stale");
    assert_def_refused(def.body_b = dead, "body_b stale");
    assert_def_refused(def.type = (crm_joint_type)99, "type 99");
    assert_def_refused(def.anchor.y = NAN, "anchor nan");
    assert_def_refused(def.axis = crmd_zero(), "axis zero");
    assert_def_refused(def.axis.x = INFINITY, "axis inf");
    assert_def_refused(def.slide = limits(2, 1), "low high");
    assert_def_refused(def.slide = limits(NAN, 1), "low nan");
    assert_def_refused(def.slide.motor_force = -3, "motor_force -3");
    assert_def_refused(def.slide.motor_speed = NAN, "motor_speed nan");
    assert_def_refused(def.slide.frequency = -3, "frequency -3");
    assert_def_refused(def.slide.damping_ratio = -3, "damping_ratio -3");
    assert_def_refused(def.slide.spring_force = -3, "spring_force -3");
    assert_def_refused(def.slide.target = INFINITY, "target inf");
    assert_def_refused(def.break_force = -3, "break_force -3");
    assert_def_refused(def.break_torque = NAN, "break_torque nan");
    assert_def_refused((def.type = CRM_DISTANCE_JOINT, def.anchor_b.x = NAN), "anchor_b nan");
    if (!IS_3D) return;
    assert_def_refused((def.type = CRM_HINGE_JOINT, def.axis = crmd_zero()), "axis zero");
    assert_def_refused((def.type = CRM_BALL_JOINT, def.axis = crmd_zero(), def.swing = limits(0, 1)), "axis zero");
    assert_def_refused(def.type = CRM_WHEEL_JOINT, "axle");
    assert_def_refused((def.type = CRM_WHEEL_JOINT, def.axle = def.axis), "axle");
}

TEST(bad_changes_and_stale_handles_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_joint stale = join(world, CRM_WELD_JOINT, the_world, scene->body, xy(0, 0));
    crmd_joint_destroy(world, stale);
    const crmd_joint hinge = join(world, CRM_HINGE_JOINT, the_world, scene->body, xy(0, 0));
    const crmd_joint grab = join(world, CRM_GRAB_JOINT, the_world, scene->body, xy(0, 0));
    const crm_drive reversed = limits(1, -1), sound = limits(-1, 1);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_joint_set_drive(world, hinge, CRM_TURN, &reversed), "set_drive low high");
    assert_bad_argument(scene, crmd_joint_set_drive(world, hinge, CRM_SLIDE, &sound), "set_drive freedom");
    assert_bad_argument(scene, crmd_joint_set_drive(world, hinge, (crm_freedom)7, &sound), "set_drive freedom");
    assert_refused(scene, crmd_joint_position(world, hinge, CRM_SWING) == 0, "joint_position freedom");
    assert_bad_argument(scene, crmd_joint_set_target(world, hinge, xy(1, 1)), "set_target grab");
    assert_bad_argument(scene, crmd_joint_set_target(world, grab, xy(NAN, 1)), "set_target nan");
    assert_bad_argument(scene, crmd_joint_set_target_rotation(world, grab, turned_z(1)), "set_target_rotation");
    assert_bad_argument(scene, crmd_joint_set_breaking(world, hinge, -1, 0), "set_breaking force -1");
    assert_bad_handle(scene, crmd_joint_destroy(world, stale), "joint_destroy stale");
    assert_bad_handle(scene, crmd_joint_set_drive(world, stale, CRM_TURN, &sound), "set_drive stale");
    assert_refused(scene, crmd_joint_read(world, stale).body_b.id == 0, "joint_read stale");
    assert_false(crmd_joint_exists(world, stale) || crmd_joint_drive(world, hinge, CRM_TURN).limited);
    assert_true(crmd_joint_exists(world, hinge));
    assert_int_equal(scene->messages, 0);
}

TEST(hinge_that_a_teleport_has_bent_comes_back_the_right_way_round) {
    for (int degrees = 10; degrees <= 180; degrees += 10)
        for (int variant = 0; variant < 4; variant++) {
            crmd_world *world = outer_space();
            const crmd_body door = add_part(world, box(1, 0.2, 0.4), xy(0, 0), 1);
            crmd_joint_def def = joint_of(CRM_HINGE_JOINT, the_world, door, xy(0, 0));
            const bool limited = variant & 1;
            if (limited) def.turn = limits(0, 0.3);
            crmd_joint_create(world, &def);
            const crmd_spin axis = variant & 2 ? spin_xyz(0.48, 0.8, -0.36) : spin_xyz(1, 0, 0);
            const crmd_rotation bent = turned(crmd_spin_scale(axis, (float)(degrees * PI / 180)));
            assert_ok(crmd_body_teleport(world, door, (crmd_pose){xy(0, 0), bent}));
            for (int i = 0; i < 60; i++) {
                step(world);
                assert_true(spin_of(world, door) < degrees * PI / 180 / STEP); // what would undo it in one step
            }
            const crmd_rotation now = crmd_body_pose(world, door).rotation;
            assert_vec_near(crmd_rotate(crmd_rot_import(now), z_axis()), z_axis(), 1e-3);
            if (limited) assert_true(angle_between(now, turned_z(0.15)) < 0.16);
            crmd_world_destroy(world);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joint_reads_back_what_it_was_given),
        cmocka_unit_test(joint_breaks_at_its_threshold_with_one_event),
        cmocka_unit_test(shot_breaks_a_weak_joint_and_not_a_strong_one),
        cmocka_unit_test(destroying_a_body_destroys_its_joints_and_wakes_what_hung_from_it),
        cmocka_unit_test(joint_idles_while_a_body_is_disabled),
        cmocka_unit_test(joint_stays_put_when_a_body_changes_its_mass_or_type),
        cmocka_unit_test(joined_bodies_sleep_and_wake_together),
        cmocka_unit_test(kinematic_body_wakes_and_carries_what_hangs_from_it),
        cmocka_unit_test(joined_bodies_meet_only_when_asked_or_once_parted),
        cmocka_unit_test(hinge_that_a_teleport_has_bent_comes_back_the_right_way_round),
        SCENE_TEST(bad_definitions_are_refused),
        SCENE_TEST(bad_changes_and_stale_handles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

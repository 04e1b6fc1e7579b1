// Ragdolls: what is built, how it is posed, driven and pulled, and that it falls and comes to rest.
//
//     api_ragdoll_3d [DOLLS]    throws that many down the stairs
#include "joints.h"
#include "refusal.h"

#include <stdlib.h>

enum { BONES = CRM_HUMANOID_BONES };

static int dolls_on_stairs = 4;

static double doll_gap(const crmd_world *world, const crmd_ragdoll *doll) {
    return widest_gap(world, doll->joints + 1, doll->bone_count - 1);
}

// Radians by which the worst joint is past a limit.
static double doll_overreach(const crmd_world *world, const crmd_ragdoll *doll) {
    double worst = 0;
    for (int i = 1; i < doll->bone_count; i++) {
        const bool swings = IS_3D && crmd_joint_read(world, doll->joints[i]).type == CRM_BALL_JOINT;
        for (int freedom = CRM_TURN; freedom <= (swings ? CRM_SWING : CRM_TURN); freedom += CRM_SWING) {
            const crm_drive drive = crmd_joint_drive(world, doll->joints[i], freedom);
            const double angle = crmd_joint_position(world, doll->joints[i], freedom);
            worst = fmax(worst, fmax(angle - drive.high, drive.low - angle));
        }
    }
    return worst;
}

static crmd_vec tail_of(const crmd_world *world, const crmd_ragdoll *doll, int bone) {
    return crmd_to_world(crmd_body_pose(world, doll->bodies[bone]), doll->tails[bone]);
}

// Turns the bones from `first` to `last` about the head of the first.
static void bend(crmd_pose *poses, int first, int last, crmd_spin angle) {
    const crmd_frame pivot = crmd_frame_make(poses[first].position, crmd_rot_exp(angle));
    for (int i = first; i <= last; i++) {
        poses[i].position = crmd_sub(poses[i].position, pivot.position);
        poses[i] = crmd_frame_export(crmd_frame_mul(pivot, crmd_frame_import(poses[i])));
    }
}

// The right arm is held out, with its elbow bent.
static void wave(crmd_pose *poses) {
    bend(poses, CRM_BONE_RIGHT_FOREARM, CRM_BONE_RIGHT_HAND, IS_3D ? spin_xyz(0.784, 0.159, 0) : spin_z(0.8));
    bend(poses, CRM_BONE_RIGHT_UPPER_ARM, CRM_BONE_RIGHT_HAND, spin_z(1.2));
}

static void drive_all(crmd_world *world, const crmd_ragdoll *doll, const crmd_pose *poses, float strength) {
    float strengths[BONES];
    for (int i = 0; i < BONES; i++) strengths[i] = strength;
    assert_ok(crmd_ragdoll_drive(world, doll, poses, strengths, doll->bone_count));
}

TEST(humanoid_has_its_height_and_mass_and_starts_at_ease) {
    for (int variant = 0; variant < (IS_3D ? 2 : 3); variant++) {
        const float unit = variant == 1 ? 50 : 1;
        crmd_world *world = world_from((crmd_world_def){.units_per_meter = unit, .never_sleep = true});
        const crmd_ragdoll doll =
            crmd_humanoid_create(world, &(crmd_humanoid_def){1.9f * unit, 90, .profile = variant == 2});
        assert_int_equal(doll.bone_count, BONES);
        crmd_bounds bounds = crmd_bounds_empty();
        double mass = 0;
        for (int i = 0; i < BONES; i++) {
            bounds = crmd_bounds_join(bounds, crmd_shape_bounds(world, first_shape(world, doll.bodies[i])));
            mass += crmd_body_mass(world, doll.bodies[i]).mass;
        }
        assert_near(bounds.min.y / unit, 0, 1e-4);
        assert_near(bounds.max.y / unit, 1.9, 1e-4);
        assert_near(mass, 90, 1e-3);
        assert_near(crmd_body_mass(world, doll.bodies[CRM_BONE_LEFT_THIGH]).mass, 0.105 * 90, 1e-3);
        // A standing person's centre of mass is at about 56% of their height.
        assert_near(potential_energy(world, doll.bodies, BONES) / (90 * GRAVITY * 1.9 * unit), 0.56, 0.02);
        assert_at_most(doll_overreach(world, &doll), 1e-4);
        for (int i = 0; variant < 2 && i < BONES; i++)
            assert_int_equal(crmd_shape_filter(world, first_shape(world, doll.bodies[i])).group, 0);
        run(world, 0.5);
        assert_at_most(crmd_world_kinetic_energy(world) / (unit * unit), 1e-6);
        assert_ok(crmd_ragdoll_destroy(world, &doll));
        assert_int_equal(crmd_world_stats(world).bodies + crmd_world_stats(world).joints, 0);
        crmd_world_destroy(world);
    }
}

TEST(thrown_humanoid_moves_as_one_body) {
    crmd_world *world = outer_space();
    const crmd_ragdoll_settings settings = {xyz(1, 2, 3), turned_z(PI / 2), xyz(4, 5, 6),
                                            .angular_velocity = spin_z(2)};
    const crmd_ragdoll doll = crmd_humanoid_create(world, &(crmd_humanoid_def){.settings = settings});
    assert_vec_near(tail_of(world, &doll, CRM_BONE_HEAD), xyz(1 - 1.75, 2, 3), 1e-4);
    assert_vec_near(crmd_world_momentum(world), crmd_scale(settings.velocity, 70), 0.01);
    const crmd_vec anywhere = xy(7, 8), velocity = crmd_body_velocity_at(world, doll.bodies[0], anywhere);
    for (int i = 1; i < BONES; i++)
        assert_vec_near(crmd_body_velocity_at(world, doll.bodies[i], anywhere), velocity, 1e-4);
    crmd_world_destroy(world);
}

// The two prongs of a fork are driven through each other. Its root comes last, and its prongs may start overlapping.
static double prongs_crossing(double spread, bool no_self_collision) {
    crmd_world *world = outer_space();
    crmd_bone bones[3] = {{2, xy(-spread, 0), .tail = xy(-spread, 1)},
                          {2, xy(spread, 0), .tail = xy(spread, 1)},
                          {-1, xy(0, -1), .tail = xy(0, 0)}};
    for (int i = 0; i < 2; i++) {
        bones[i].axis = z_axis();
        bones[i].radius = 0.05f;
        bones[i].mass = 1;
        bones[i].turn = (crm_drive){.motor_speed = i ? 1 : -1, .motor_force = 20};
    }
    const crmd_ragdoll fork =
        crmd_ragdoll_create(world, &(crmd_ragdoll_def){bones, 3, .settings.no_self_collision = no_self_collision});
    run(world, 1);
    const double crossing = tail_of(world, &fork, 0).x - tail_of(world, &fork, 1).x;
    crmd_world_destroy(world);
    return crossing;
}

TEST(bones_meet_unless_told_not_to_or_overlapping_at_rest) {
    assert_near(prongs_crossing(0.2, false), -0.1, 0.01);
    assert_at_least(prongs_crossing(0.2, true), 0.5);
    assert_at_least(prongs_crossing(0.03, false), 0.5);
}

TEST(dolls_that_do_not_meet_themselves_still_meet_each_other) {
    crmd_world *world = outer_space();
    crmd_humanoid_def def = {.settings.no_self_collision = true};
    const crmd_ragdoll still = crmd_humanoid_create(world, &def);
    def.settings.position.x = -2;
    def.settings.velocity.x = 4;
    crmd_humanoid_create(world, &def);
    run(world, 1);
    assert_at_least(crmd_body_velocity(world, still.bodies[CRM_BONE_BELLY]).x, 1);
    crmd_world_destroy(world);
}

TEST(cone_is_centred_on_its_axis_and_not_on_the_bone) {
    for (int side = -1; IS_3D && side <= 1; side += 2) {
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, 10 * side)});
        const crmd_bone bones[] = {{-1, xy(-1, 0), .tail = xy(0, 0)},
                                   {0, xy(0, 0), xy(1, 0), turned_z(2), .joint = CRM_BALL_JOINT,
                                    .axis = xy(cos(0.3), sin(0.3)), .swing = limits(0, 0.5)}};
        const crmd_ragdoll arm = crmd_ragdoll_create(world, &(crmd_ragdoll_def){bones, .bone_count = 2});
        assert_vec_near(tail_of(world, &arm, 1), xy(1, 0), 1e-5);
        crmd_body_set_type(world, arm.bodies[0], CRM_STATIC);
        run(world, 2);
        assert_vec_near(tail_of(world, &arm, 1), xy(cos(0.3 + 0.5 * side), sin(0.3 + 0.5 * side)), 0.005);
        crmd_world_destroy(world);
    }
}

TEST(pose_that_is_written_is_read_back_and_kept) {
    crmd_world *world = outer_space();
    const crmd_ragdoll doll = crmd_humanoid_create(world, &(crmd_humanoid_def){.settings.velocity = xy(3, 0)});
    crmd_pose poses[BONES], later[BONES];
    assert_int_equal(crmd_ragdoll_poses(world, &doll, poses, BONES), BONES);
    wave(poses);
    bend(poses, 0, BONES - 1, spin_xyz(1, 1, 2));
    assert_ok(crmd_ragdoll_set_poses(world, &doll, poses, BONES));
    run(world, 0.5);
    crmd_ragdoll_poses(world, &doll, later, BONES);
    for (int i = 0; i < BONES; i++) {
        assert_vec_near(later[i].position, poses[i].position, 0.002);
        assert_near(angle_between(later[i].rotation, poses[i].rotation), 0, 0.01);
    }
    crmd_world_destroy(world);
}

// From one end of a shoulder's range to the other is more than half a turn.
TEST(far_pose_is_not_mistaken_for_one_a_turn_away) {
    if (IS_3D) return;
    crmd_world *world = outer_space();
    const crmd_ragdoll doll = crmd_humanoid_create(world, &(crmd_humanoid_def){.profile = true});
    crmd_pose poses[BONES];
    crmd_ragdoll_poses(world, &doll, poses, BONES);
    const double turns[] = {-0.9, 3.7};
    for (int i = 0; i < 2; i++) {
        bend(poses, CRM_BONE_LEFT_UPPER_ARM, CRM_BONE_LEFT_HAND, spin_z(turns[i]));
        crmd_ragdoll_set_poses(world, &doll, poses, BONES);
        run(world, 0.2);
    }
    assert_near(crmd_joint_position(world, doll.joints[CRM_BONE_LEFT_UPPER_ARM], CRM_TURN), 2.8, 1e-3);
    crmd_world_destroy(world);
}

TEST(taking_over_keeps_the_velocity_of_the_animation) {
    crmd_world *world = outer_space();
    const crmd_ragdoll doll = crmd_humanoid_create(world, NULL);
    crmd_pose earlier[BONES], poses[BONES];
    crmd_ragdoll_poses(world, &doll, earlier, BONES);
    for (int i = 0; i < BONES; i++)
        poses[i] = (crmd_pose){crmd_add(earlier[i].position, level(0.05)), earlier[i].rotation};
    bend(poses, CRM_BONE_RIGHT_UPPER_ARM, CRM_BONE_RIGHT_HAND, spin_z(0.03));
    assert_ok(crmd_ragdoll_take_over(world, &doll, earlier, poses, BONES, 0.01f));
    assert_vec_near(crmd_body_velocity(world, doll.bodies[CRM_BONE_HEAD]), level(5), 1e-3);
    const crmd_vec hand = tail_of(world, &doll, CRM_BONE_RIGHT_HAND);
    const crmd_vec swing = crmd_spin_cross(spin_z(3), crmd_sub(hand, poses[CRM_BONE_RIGHT_UPPER_ARM].position));
    assert_vec_near(crmd_body_velocity_at(world, doll.bodies[CRM_BONE_RIGHT_HAND], hand), crmd_add(level(5), swing),
                    0.04);
    const crmd_vec momentum = crmd_world_momentum(world);
    run(world, 0.5);
    assert_vec_near(crmd_world_momentum(world), momentum, 0.05);
    crmd_world_destroy(world);
}

// A level bone of 2 kg has its centre 0.5 m out, and needs 9.81 N m.
TEST(driven_bone_sags_by_its_load_over_its_strength) {
    const float strengths[] = {20, 100, 9};
    for (int i = 0; i < 2 * COUNT(strengths); i++) {
        crmd_world *world = earth();
        const crmd_bone bones[] = {{-1, xy(-1, 0), .tail = xy(0, 0)},
                                   {0, xy(0, 0), xy(1, 0), .mass = 2, .joint = i % 2 ? CRM_HINGE_JOINT : CRM_BALL_JOINT,
                                    .axis = i % 2 ? z_axis() : crmd_zero()}};
        const crmd_ragdoll arm = crmd_ragdoll_create(world, &(crmd_ragdoll_def){bones, .bone_count = 2});
        crmd_body_set_type(world, arm.bodies[0], CRM_KINEMATIC);
        crmd_pose poses[2];
        crmd_ragdoll_poses(world, &arm, poses, 2);
        drive_all(world, &arm, poses, strengths[i / 2]);
        double lowest = 0;
        for (int k = 0; k < 180; k++) {
            step(world);
            lowest = fmin(lowest, tail_of(world, &arm, 1).y);
        }
        if (strengths[i / 2] > GRAVITY)
            assert_relative(tail_of(world, &arm, 1).y, -0.1 * GRAVITY / strengths[i / 2], 0.05);
        else
            assert_at_most(lowest, -sin(acos(9 / GRAVITY)));
        crmd_world_destroy(world);
    }
}

TEST(driven_humanoid_takes_up_a_pose_and_sleeps_in_it) {
    crmd_world *world = earth();
    const crmd_ragdoll doll = crmd_humanoid_create(world, NULL);
    crmd_body_set_type(world, doll.bodies[CRM_BONE_PELVIS], CRM_KINEMATIC);
    crmd_pose poses[BONES];
    crmd_ragdoll_poses(world, &doll, poses, BONES);
    wave(poses);
    bend(poses, CRM_BONE_LEFT_THIGH, CRM_BONE_LEFT_FOOT, spin_xyz(0.8, 0, -0.5));
    for (int i = 0; i < 240; i++) {
        drive_all(world, &doll, poses, 200);
        step(world);
    }
    for (int i = 0; i < BONES; i++) {
        assert_vec_near(crmd_body_position(world, doll.bodies[i]), poses[i].position, 0.03);
        assert_near(angle_between(crmd_body_rotation(world, doll.bodies[i]), poses[i].rotation), 0, 0.05);
    }
    assert_false(crmd_body_is_awake(world, doll.bodies[CRM_BONE_HEAD]));
    crmd_world_destroy(world);
}

TEST(driven_humanoid_stands_waves_sleeps_and_collapses_when_limp) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_ragdoll doll = crmd_humanoid_create(world, NULL);
    crmd_pose poses[BONES];
    crmd_ragdoll_poses(world, &doll, poses, BONES);
    wave(poses);
    float strengths[BONES];
    for (int i = 0; i < BONES; i++) strengths[i] = i >= CRM_BONE_RIGHT_UPPER_ARM && i <= CRM_BONE_RIGHT_HAND ? 25 : 300;
    for (int i = 0; i < 360; i++) {
        crmd_ragdoll_drive(world, &doll, poses, strengths, BONES);
        step(world);
    }
    for (int i = 0; i < BONES; i++) assert_vec_near(crmd_body_position(world, doll.bodies[i]), poses[i].position, 0.06);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    drive_all(world, &doll, poses, 0);
    crmd_body_apply_impulse(world, doll.bodies[CRM_BONE_CHEST], level(60)); // less can leave it propped on a locked arm
    run(world, 4);
    assert_at_most(crmd_body_position(world, doll.bodies[CRM_BONE_PELVIS]).y, 0.5);
    assert_at_most(crmd_body_center(world, doll.bodies[CRM_BONE_HEAD]).y, 0.6 * poses[CRM_BONE_HEAD].position.y + 0.1);
    crmd_world_destroy(world);
}

TEST(pulled_hand_reaches_its_point_and_the_arm_follows) {
    crmd_world *world = earth();
    const crmd_ragdoll doll = crmd_humanoid_create(world, NULL);
    crmd_body_set_type(world, doll.bodies[CRM_BONE_CHEST], CRM_KINEMATIC);
    const crmd_vec points[] = {xyz(0.6, 1.6, -0.3), xyz(0.7, 1.2, -0.2)};
    const crmd_joint grab = crmd_ragdoll_pull(world, &doll, CRM_BONE_RIGHT_HAND, points[0], 300);
    for (int i = 0; i < COUNT(points); i++) {
        crmd_joint_set_target(world, grab, points[i]);
        run(world, 2);
        assert_vec_near(tail_of(world, &doll, CRM_BONE_RIGHT_HAND), points[i], 0.02);
        assert_at_most(doll_gap(world, &doll), 0.002);
    }
    crmd_world_destroy(world);
}

TEST(pulled_foot_lifts_the_whole_body_if_it_is_strong_enough) {
    for (int strong = 0; strong < 2; strong++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crmd_ragdoll doll = crmd_humanoid_create(world, NULL);
        // Or it would swing from the point for minutes.
        for (int i = 0; i < BONES; i++) crmd_body_set_linear_damping(world, doll.bodies[i], 2);
        const crmd_joint grab = crmd_ragdoll_pull(world, &doll, CRM_BONE_LEFT_FOOT, xy(0, 3), strong ? 1000 : 300);
        run(world, 8);
        if (strong) assert_vec_near(tail_of(world, &doll, CRM_BONE_LEFT_FOOT), xy(0, 3), 0.03);
        assert_relative(crmd_length(crmd_joint_read(world, grab).force), strong ? 70 * GRAVITY : 300, 0.02);
        assert_at_most(doll_gap(world, &doll), 0.003);
        crmd_world_destroy(world);
    }
}

TEST(ragdoll_carries_on_without_the_bones_that_it_has_lost) {
    crmd_world *world = outer_space();
    crmd_bone bones[BONES];
    assert_int_equal(crmd_humanoid_bones(world, NULL, bones, BONES), BONES);
    bones[CRM_BONE_HEAD].break_force = 100;
    const crmd_ragdoll doll = crmd_ragdoll_create(world, &(crmd_ragdoll_def){bones, .bone_count = BONES});
    crmd_pose poses[BONES];
    crmd_ragdoll_poses(world, &doll, poses, BONES);
    crmd_body_apply_impulse(world, doll.bodies[CRM_BONE_HEAD], xy(0, 50));
    run(world, 0.1);
    assert_false(crmd_joint_exists(world, doll.joints[CRM_BONE_HEAD]));
    crmd_body_destroy(world, doll.bodies[CRM_BONE_PELVIS]);
    drive_all(world, &doll, poses, 50);
    assert_ok(crmd_ragdoll_take_over(world, &doll, poses, poses, BONES, 1));
    assert_int_equal(crmd_ragdoll_poses(world, &doll, poses, BONES), BONES);
    assert_ok(crmd_ragdoll_destroy(world, &doll));
    assert_int_equal(crmd_world_stats(world).bodies, 0);
    crmd_world_destroy(world);
}

TEST(dolls_thrown_down_stairs_hold_together_and_fall_asleep) {
    crmd_world *world = earth();
    rng random = {4};
    add_static(world, crmd_plane(xy(0, 1)), xy(0, 0), NULL);
    // Ten go down each lane. The plane has no room for lanes side by side, so there each has a flight of its own.
    const double pitch = IS_3D ? 0 : 80;
    for (int lane = 0; lane < (IS_3D ? 1 : 10); lane++)
        for (int i = 0; i < 16; i++)
            add_static(world, box(20, 0.25, 40), xy(pitch * lane - 10 - 0.3 * i, 0.125 + 0.25 * i), NULL);
    crmd_ragdoll *dolls = calloc((size_t)dolls_on_stairs, sizeof *dolls);
    for (int i = 0; i < dolls_on_stairs; i++) {
        const int row = dolls_on_stairs < 10 ? i : i / 10, lane = dolls_on_stairs < 10 ? 0 : i % 10;
        crmd_humanoid_def def = {(float)uniform(&random, 1.5, 1.95), .profile = !IS_3D && row % 2};
        def.settings.position = xyz(pitch * lane - 4.5 - 1.2 * (row % 5), 4.2 + 2.2 * floor(row / 5.0), 1.5 * lane - 7);
        def.settings.velocity = crmd_add(xy(4 + row % 5, 0), in_cube(&random, 1));
        def.settings.angular_velocity = any_spin(&random, 3);
        dolls[i] = crmd_humanoid_create(world, &def);
    }
    for (int steps = 0; crmd_world_stats(world).awake_bodies > 0; steps++) {
        assert_at_most(steps, 30 * 60);
        step(world);
        for (int i = 0; i < dolls_on_stairs; i++) assert_at_most(doll_gap(world, &dolls[i]), 0.02);
    }
    for (int i = 0; i < dolls_on_stairs; i++) {
        assert_at_most(doll_overreach(world, &dolls[i]), 0.05);
        assert_at_most(doll_gap(world, &dolls[i]), 0.003);
        for (int k = 0; k < BONES; k++) assert_at_least(crmd_body_center(world, dolls[i].bodies[k]).y, 0);
    }
    free(dolls);
    crmd_world_destroy(world);
}

TEST(bouncy_dolls_hold_together_and_lose_no_time) {
    const crm_material bouncy = {.friction = 0.5f, .restitution = 0.3f};
    for (int i = 0; i < 6; i++) {
        crmd_world *world = earth();
        add_floor(world, i % 2 ? &bouncy : NULL);
        const crmd_ragdoll_settings settings = {xy(0, 3), turned_z(0.1 + i), .material = i % 2 ? NULL : &bouncy};
        const crmd_ragdoll doll = crmd_humanoid_create(world, &(crmd_humanoid_def){.settings = settings});
        for (int steps = 0; steps < 150; steps++) {
            step(world);
            assert_int_equal(crmd_world_stats(world).lost_time, 0);
            assert_at_most(doll_gap(world, &doll), 0.02);
        }
        for (int k = 0; k < BONES; k++) assert_at_least(crmd_body_center(world, doll.bodies[k]).y, 0);
        crmd_world_destroy(world);
    }
}

// A humanoid's table, but for the change.
#define assert_skeleton_refused(change, words)                                                                         \
    do {                                                                                                               \
        crmd_bone bones[BONES];                                                                                        \
        crmd_ragdoll_def def = {bones, .bone_count = crmd_humanoid_bones(scene->world, NULL, bones, BONES)};           \
        (change);                                                                                                      \
        const int made = crmd_ragdoll_create(scene->world, &def).bone_count;                                           \
        assert_refused(scene, made + crmd_world_stats(scene->world).joints == 0, "ragdoll_create " words);             \
    } while (0)

TEST(bad_skeletons_leave_nothing_half_made) {
    refusal_scene *scene = *state;
    assert_skeleton_refused(bones[0].parent = 3, "cycle");
    assert_skeleton_refused(bones[7].parent = 9, "cycle");
    assert_skeleton_refused(bones[5].parent = 5, "bones[5] cycle");
    assert_skeleton_refused(bones[5].parent = -1, "bones[0] bones[5] roots");
    assert_skeleton_refused(bones[5].parent = 16, "bones[5] parent 16");
    assert_skeleton_refused(bones[15].turn = limits(1, -1), "bones[15] reversed");
    assert_skeleton_refused(bones[14].mass = -2, "bones[14] mass -2");
    assert_skeleton_refused(bones[14].extra_inertia = -2, "bones[14] extra_inertia -2");
    assert_skeleton_refused(bones[14].radius = -2, "bones[14] radius -2");
    assert_skeleton_refused(bones[9].tail.x = NAN, "bones[9] tail nan");
    assert_skeleton_refused(bones[9].joint = CRM_WHEEL_JOINT, "bones[9] joint");
    assert_skeleton_refused((bones[5].radius = 0, bones[5].tail = bones[5].head), "bones[5] length");
    if (IS_3D) assert_skeleton_refused(bones[8].axis = crmd_zero(), "bones[8] axis zero");
    assert_skeleton_refused(def.bone_count = 0, "bone_count 0");
    assert_skeleton_refused(def.bone_count = CRM_MAX_BONES + 1, "bone_count 129");
    assert_skeleton_refused(def.bones = NULL, "bones null");
    assert_skeleton_refused(def.settings.velocity.x = INFINITY, "settings.velocity inf");
    assert_refused(scene, !crmd_ragdoll_create(scene->world, NULL).bone_count, "ragdoll_create def null");
    assert_refused(scene, !crmd_humanoid_create(scene->world, &(crmd_humanoid_def){.height = -1}).bone_count,
                   "humanoid_create height -1");
    assert_refused(scene, !crmd_humanoid_create(scene->world, &(crmd_humanoid_def){.mass = NAN}).bone_count,
                   "humanoid_create mass nan");
}

TEST(bad_poses_and_strengths_change_nothing) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_ragdoll gone = crmd_humanoid_create(world, NULL);
    crmd_ragdoll_destroy(world, &gone);
    const crmd_ragdoll doll = crmd_humanoid_create(world, &(crmd_humanoid_def){.settings.position = xy(20, 1)});
    crmd_pose poses[BONES] = {0}, bad[BONES] = {[15].position.x = NAN}, far[BONES] = {[15].position.x = 1000};
    const float strengths[BONES] = {[1] = 5, [15] = -1};
    set_baseline(scene);
    assert_bad_argument(scene, crmd_ragdoll_set_poses(world, &doll, bad, BONES), "set_poses poses[15] nan");
    assert_bad_argument(scene, crmd_ragdoll_set_poses(world, &doll, poses, 15), "set_poses count 15 16");
    assert_bad_argument(scene, crmd_ragdoll_set_poses(world, NULL, poses, BONES), "set_poses ragdoll null");
    assert_bad_argument(scene, crmd_ragdoll_take_over(world, &doll, NULL, poses, BONES, 1), "take_over earlier null");
    assert_bad_argument(scene, crmd_ragdoll_take_over(world, &doll, poses, poses, BONES, 0), "take_over seconds 0");
    assert_bad_argument(scene, crmd_ragdoll_take_over(world, &doll, far, poses, BONES, 1e-9f), "take_over velocity");
    assert_bad_argument(scene, crmd_ragdoll_drive(world, &doll, poses, strengths, BONES), "drive strengths[15] -1");
    assert_near(crmd_joint_drive(world, doll.joints[1], CRM_TURN).frequency, 0, 0);
    assert_refused(scene, !crmd_ragdoll_pull(world, &doll, BONES, xy(0, 0), 0).id, "pull bone 16");
    assert_refused(scene, !crmd_ragdoll_pull(world, &doll, 3, xy(0, 0), -1).id, "pull force -1");
    assert_bad_handle(scene, crmd_ragdoll_destroy(world, &gone), "ragdoll_destroy stale");
}

static void *allocate_or_fail(void *user, size_t size) { return --*(int *)user == 0 ? NULL : malloc(size); }
static void release(CRM_MAYBE_UNUSED void *user, void *memory, CRM_MAYBE_UNUSED size_t size) { free(memory); }

TEST(running_out_of_memory_leaves_nothing_half_made) {
    for (int failing = 1, made = 0; !made; failing++) {
        int countdown = -1;
        crmd_world *world = crmd_world_create(&(crmd_world_def){.allocator = {allocate_or_fail, release, &countdown}});
        countdown = failing;
        made = crmd_humanoid_create(world, &(crmd_humanoid_def){.settings.no_self_collision = true}).bone_count;
        const crm_stats stats = crmd_world_stats(world);
        assert_int_equal(stats.bodies + stats.shapes + stats.joints, made ? 3 * BONES - 1 : 0);
        assert_true(made ? failing > 3 : mentions(crmd_world_error(world), "humanoid_create memory"));
        crmd_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) dolls_on_stairs = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(humanoid_has_its_height_and_mass_and_starts_at_ease),
        cmocka_unit_test(thrown_humanoid_moves_as_one_body),
        cmocka_unit_test(bones_meet_unless_told_not_to_or_overlapping_at_rest),
        cmocka_unit_test(dolls_that_do_not_meet_themselves_still_meet_each_other),
        cmocka_unit_test(cone_is_centred_on_its_axis_and_not_on_the_bone),
        cmocka_unit_test(pose_that_is_written_is_read_back_and_kept),
        cmocka_unit_test(far_pose_is_not_mistaken_for_one_a_turn_away),
        cmocka_unit_test(taking_over_keeps_the_velocity_of_the_animation),
        cmocka_unit_test(driven_bone_sags_by_its_load_over_its_strength),
        cmocka_unit_test(driven_humanoid_takes_up_a_pose_and_sleeps_in_it),
        cmocka_unit_test(driven_humanoid_stands_waves_sleeps_and_collapses_when_limp),
        cmocka_unit_test(pulled_hand_reaches_its_point_and_the_arm_follows),
        cmocka_unit_test(pulled_foot_lifts_the_whole_body_if_it_is_strong_enough),
        cmocka_unit_test(ragdoll_carries_on_without_the_bones_that_it_has_lost),
        cmocka_unit_test(dolls_thrown_down_stairs_hold_together_and_fall_asleep),
        cmocka_unit_test(bouncy_dolls_hold_together_and_lose_no_time),
        SCENE_TEST(bad_skeletons_leave_nothing_half_made),
        SCENE_TEST(bad_poses_and_strengths_change_nothing),
        cmocka_unit_test(running_out_of_memory_leaves_nothing_half_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The limit, motor and spring of every freedom of every joint, and the loads that joints report, against closed forms.
#include "joints.h"

#include <stdio.h>

#define MASS 2.0
#define RADIUS 0.5
#define MOMENT (BALL_INERTIA * MASS * RADIUS * RADIUS)

typedef struct freedom_case {
    const char *name;
    crm_joint_type type;
    crm_freedom freedom;
    double arm; // m from the anchor to the ball's centre, across the freedom's axis
} freedom_case;

// The last is 3D's alone.
static const freedom_case cases[] = {
    {"hinge", CRM_HINGE_JOINT, CRM_TURN, 0},        {"hinge with an arm", CRM_HINGE_JOINT, CRM_TURN, 0.6},
    {"ball twist", CRM_BALL_JOINT, CRM_TURN, 0},    {"slider", CRM_SLIDER_JOINT, CRM_SLIDE, 0.6},
    {"distance", CRM_DISTANCE_JOINT, CRM_SLIDE, 0}, {"suspension", CRM_WHEEL_JOINT, CRM_SLIDE, 0},
    {"wheel", CRM_WHEEL_JOINT, CRM_TURN, 0},        {"steering", CRM_WHEEL_JOINT, CRM_SWING, 0}};

// A ball in empty space, joined to the world along no axis in particular.
typedef struct fixture {
    crmd_world *world;
    crmd_body body;
    crmd_joint joint;
    crm_freedom freedom;
    crmd_vec start, along; // `along` is zero if it turns
    crmd_spin about;       // and this is zero if it slides
    double inertia;        // kg or kg m^2
    double base;           // the joint's position at the start
} fixture;

// The drive's positions are counted from the start.
static void set_drive(const fixture *b, crm_drive drive) {
    if (b->base > 0 && !drive.limited) drive.limited = true, drive.low = -9, drive.high = 9;
    if (b->freedom == CRM_SWING && !drive.limited) drive.limited = true, drive.low = -3, drive.high = 3;
    drive.low += (float)b->base;
    drive.high += (float)b->base;
    drive.target += (float)b->base;
    assert_ok(crmd_joint_set_drive(b->world, b->joint, b->freedom, &drive));
}

static fixture set_up(void **state, crm_drive drive) {
    const freedom_case *c = *state;
    const crmd_rot tilt = crmd_rot_exp(spin_xyz(0.3, -0.5, 0.7));
    const crmd_vec anchor = xyz(1, 2, 3), x = crmd_rotate(tilt, xy(1, 0)), y = crmd_rotate(tilt, xy(0, 1)),
                   z = crmd_rotate(tilt, z_axis());
    fixture b = {outer_space(), .freedom = c->freedom, .start = crmd_add_scaled(anchor, x, (float)c->arm)};
    b.body = add_part(b.world, ball(RADIUS), b.start, MASS);
    b.inertia = c->freedom == CRM_SLIDE ? MASS : MOMENT + MASS * c->arm * c->arm;
    if (c->freedom == CRM_SLIDE) b.along = y;
    if (c->freedom != CRM_SLIDE) b.about = c->freedom == CRM_TURN ? crmd_cross(x, y) : crmd_cross(z, x);
    crmd_joint_def def = joint_of(c->type, the_world, b.body, anchor);
    def.axis = crmd_scale(c->type == CRM_HINGE_JOINT || c->type == CRM_BALL_JOINT ? z : y, 3);
    if (c->type == CRM_WHEEL_JOINT) def.axle = z;
    if (c->type == CRM_DISTANCE_JOINT) {
        b.base = 10;
        def.anchor_b = anchor;
        def.anchor = crmd_add_scaled(anchor, y, -10);
    }
    b.joint = crmd_joint_create(b.world, &def);
    set_drive(&b, drive);
    return b;
}

// From the body's pose. A turn is within half a circle.
static double position_of(const fixture *b) {
    const crmd_pose pose = crmd_body_pose(b->world, b->body);
    return crmd_dot(crmd_sub(pose.position, b->start), b->along) +
           crmd_spin_dot(crmd_rot_log(crmd_rot_import(pose.rotation)), b->about);
}

static double rate_of(const fixture *b) {
    return crmd_dot(crmd_body_velocity(b->world, b->body), b->along) +
           crmd_spin_dot(crmd_body_angular_velocity(b->world, b->body), b->about);
}

static double reported_load(const fixture *b) {
    const crmd_joint_state now = crmd_joint_read(b->world, b->joint);
    return crmd_dot(now.force, b->along) + crmd_spin_dot(now.torque, b->about);
}

static void push(const fixture *b, double load, double seconds) {
    for (long left = lround(seconds * 60); left > 0; left--) {
        crmd_body_apply_force(b->world, b->body, crmd_scale(b->along, (float)load));
        crmd_body_apply_torque(b->world, b->body, crmd_spin_scale(b->about, (float)load));
        step(b->world);
    }
}

TEST(free_motion_follows_newton) {
    const fixture b = set_up(state, (crm_drive){0});
    push(&b, 2 * b.inertia, 1);
    assert_relative(rate_of(&b), 2.0, 0.005);
    assert_relative(position_of(&b), 1.0, 0.01);
    assert_near(crmd_joint_position(b.world, b.joint, b.freedom) - b.base, position_of(&b), 1e-3);
    assert_near(crmd_joint_speed(b.world, b.joint, b.freedom), rate_of(&b), 5e-3);
    assert_near(reported_load(&b), 0, 0.01 * b.inertia);
    crmd_world_destroy(b.world);
}

TEST(limits_stop_it_and_bear_the_load) {
    const fixture b = set_up(state, limits(-0.3, 0.7));
    const double stops[] = {0.7, -0.3};
    for (int i = 0; i < 2; i++) {
        const double load = copysign(10 * b.inertia, stops[i]);
        for (int k = 0; k < 90; k++) {
            push(&b, load, STEP);
            assert_between(position_of(&b), -0.31, 0.71);
        }
        assert_near(position_of(&b), stops[i], 0.002);
        assert_near(rate_of(&b), 0, 1e-3);
        assert_relative(reported_load(&b), -load, 0.01);
    }
    crmd_world_destroy(b.world);
}

TEST(limits_that_are_moved_take_it_along_without_throwing_it) {
    const fixture b = set_up(state, limits(0, 0));
    push(&b, 5 * b.inertia, 0.5);
    assert_near(position_of(&b), 0, 0.002);
    set_drive(&b, limits(0.3, 2));
    run(b.world, 1);
    assert_between(position_of(&b), 0.298, 0.35);
    crmd_world_destroy(b.world);
}

TEST(motor_gives_its_force_until_it_reaches_its_speed) {
    const fixture b = set_up(state, (crm_drive){0});
    set_drive(&b, (crm_drive){.motor_speed = -1.5f, .motor_force = (float)(2 * b.inertia)});
    run(b.world, 0.5);
    assert_relative(rate_of(&b), -1.0, 0.01);
    assert_relative(reported_load(&b), -2 * b.inertia, 0.01);
    run(b.world, 0.5);
    assert_relative(rate_of(&b), -1.5, 0.002);
    push(&b, b.inertia, 0.5);
    assert_relative(rate_of(&b), -1.5, 0.002);
    assert_relative(reported_load(&b), -b.inertia, 0.01);
    crmd_world_destroy(b.world);
}

TEST(brake_holds_up_to_its_force_and_then_slips) {
    const fixture b = set_up(state, (crm_drive){0});
    set_drive(&b, (crm_drive){.motor_force = (float)(4 * b.inertia)});
    push(&b, 3.8 * b.inertia, 1);
    assert_near(position_of(&b), 0, 0.002);
    push(&b, 5 * b.inertia, 1);
    assert_relative(rate_of(&b), 1.0, 0.02);
    crmd_world_destroy(b.world);
}

TEST(motor_stalls_at_a_limit) {
    const fixture b = set_up(state, (crm_drive){0});
    set_drive(&b, (crm_drive){true, -1, 0.4f, .motor_speed = 2, .motor_force = (float)(20 * b.inertia)});
    run(b.world, 1);
    assert_near(position_of(&b), 0.4, 0.003);
    assert_near(rate_of(&b), 0, 1e-3);
    crmd_world_destroy(b.world);
}

TEST(spring_is_a_damped_oscillator) {
    const double omega = 2 * PI, ratio = 0.25, damped = omega * sqrt(1 - ratio * ratio), target = 0.4;
    const fixture b =
        set_up(state, (crm_drive){.frequency = 1, .damping_ratio = (float)ratio, .target = (float)target});
    for (int i = 1; i <= 180; i++) {
        step(b.world);
        const double t = i / 60.0;
        const double left = exp(-ratio * omega * t) * (cos(damped * t) + ratio * omega / damped * sin(damped * t));
        assert_near(position_of(&b), target * (1 - left), 0.03 * target);
    }
    crmd_world_destroy(b.world);
}

TEST(spring_yields_by_hookes_law_up_to_its_force) {
    crm_drive spring = {.frequency = 2, .damping_ratio = 1};
    const fixture b = set_up(state, spring);
    const double load = 0.2 * b.inertia * pow(4 * PI, 2);
    push(&b, load, 2);
    assert_relative(position_of(&b), 0.2, 0.01);
    assert_relative(reported_load(&b), -load, 0.01);
    spring.spring_force = (float)(load - 2 * b.inertia);
    set_drive(&b, spring);
    push(&b, load, 0.5);
    assert_relative(rate_of(&b), 1.0, 0.02);
    assert_relative(reported_load(&b), -spring.spring_force, 0.01);
    crmd_world_destroy(b.world);
}

TEST(spring_between_free_bodies_has_its_frequency_and_keeps_their_momentum) {
    crmd_world *world = outer_space();
    const crmd_body a = add_part(world, ball(0.1), xy(0, 0), 1), b = add_part(world, ball(0.1), xy(1, 0), 7);
    const crmd_joint joint = crmd_joint_create(
        world, &(crmd_joint_def){CRM_DISTANCE_JOINT, a, b, xy(0, 0), xy(1, 0), .slide.frequency = 0.5f});
    crmd_body_set_velocity(world, a, xy(-0.5, 0));
    run(world, 0.5);
    assert_relative(crmd_joint_position(world, joint, CRM_SLIDE) - 1, 0.5 / PI, 0.02);
    run(world, 0.5);
    assert_near(crmd_joint_position(world, joint, CRM_SLIDE), 1, 0.002);
    assert_vec_near(crmd_world_momentum(world), xy(-0.5, 0), 1e-4);
    crmd_world_destroy(world);
}

TEST(hinges_and_wheels_count_whole_turns) {
    for (int wheel = 0; wheel < 2; wheel++) {
        crmd_world *world = outer_space();
        crmd_joint_def def =
            joint_of(CRM_HINGE_JOINT, the_world, add_part(world, ball(RADIUS), xy(0, 0), MASS), xy(0, 0));
        if (wheel) def.type = CRM_WHEEL_JOINT, def.axis = xy(0, 1), def.axle = z_axis();
        def.turn = (crm_drive){true, -20, 20, .motor_speed = -12, .motor_force = 1000};
        const crmd_joint joint = crmd_joint_create(world, &def);
        run(world, 1);
        assert_near(crmd_joint_position(world, joint, CRM_TURN), -12, 0.06);
        run(world, 1);
        assert_near(crmd_joint_position(world, joint, CRM_TURN), -20, 0.03);
        crmd_world_destroy(world);
    }
}

// Whatever holds a weight still gives its weight, and the opposite of the weight's moment about the anchor.
TEST(joints_report_the_weight_that_they_hold) {
    const crm_joint_type types[] = {CRM_WELD_JOINT, CRM_HINGE_JOINT, CRM_SLIDER_JOINT, CRM_BALL_JOINT, CRM_WHEEL_JOINT};
    for (int i = 0; i < 2 * COUNT(types); i++) {
        crmd_world *world = sleepless_earth();
        const crmd_vec anchor = xyz(5, 6, 7), arm = xyz(0.8, 0.2, -0.5), lift = xy(0, MASS * GRAVITY);
        const crmd_body post = crmd_body_create(world, &(crmd_body_def){CRM_STATIC, xy(1, 1), .rotation = turned_z(1)});
        const crmd_body weight = add_part(world, ball(RADIUS), crmd_add(anchor, arm), MASS);
        const bool swapped = i % 2;
        crmd_joint_def def = joint_of(types[i / 2], swapped ? weight : post, swapped ? post : weight, anchor);
        if (def.type == CRM_SLIDER_JOINT || def.type == CRM_WHEEL_JOINT) def.axis = xy(1, 1), def.slide = limits(0, 0);
        if (def.type != CRM_SLIDER_JOINT && def.type != CRM_WELD_JOINT) def.turn = limits(0, 0);
        if (def.type == CRM_BALL_JOINT && IS_3D) def.axis = arm, def.swing = limits(0, 0);
        if (def.type == CRM_WHEEL_JOINT) def.axle = z_axis();
        const crmd_joint joint = crmd_joint_create(world, &def);
        run(world, 2);
        const crmd_joint_state now = crmd_joint_read(world, joint);
        const crmd_vec force = swapped ? crmd_neg(lift) : lift;
        assert_vec_near(crmd_body_position(world, weight), crmd_add(anchor, arm), 0.003);
        assert_vec_near(now.anchor_b, anchor, 0.001);
        assert_vec_near(now.force, force, 0.01 * MASS * GRAVITY);
        assert_spin_near(now.torque, crmd_cross(arm, force), 0.01 * MASS * GRAVITY);
        crmd_world_destroy(world);
    }
}

TEST(whirling_pulls_with_the_centripetal_force) {
    const crm_joint_type types[] = {CRM_HINGE_JOINT, CRM_BALL_JOINT, CRM_DISTANCE_JOINT};
    for (int i = 0; i < COUNT(types); i++) {
        crmd_world *world = outer_space();
        const crmd_body body = add_part(world, ball(0.1), xy(2, 0), MASS);
        crmd_body_set_velocity(world, body, xy(0, 6));
        crmd_body_set_angular_velocity(world, body, spin_z(3));
        crmd_joint_def def = joint_of(types[i], the_world, body, xy(0, 0));
        def.anchor_b = xy(2, 0);
        const crmd_joint joint = crmd_joint_create(world, &def);
        run(world, 2);
        const crmd_vec at = crmd_body_position(world, body);
        assert_near(crmd_length(at), 2, 0.002);
        assert_relative(speed_of(world, body), 6.0, 0.005);
        assert_relative(crmd_length(crmd_joint_read(world, joint).force), MASS * 18, 0.01);
        assert_vec_near(crmd_joint_read(world, joint).force, crmd_scale(at, -MASS * 9), 0.05 * MASS * 18);
        crmd_world_destroy(world);
    }
}

TEST(rope_is_slack_until_it_is_taut_and_a_rod_pushes) {
    for (int rope = 0; rope < 2; rope++) {
        crmd_world *world = sleepless_earth();
        const crmd_body body = add_part(world, ball(0.1), xy(0, 1), MASS);
        const crmd_joint joint =
            crmd_joint_create(world, &(crmd_joint_def){CRM_DISTANCE_JOINT, the_world, body, xy(0, 0), xy(0, 1),
                                                       .slide = rope ? limits(0, 2) : (crm_drive){0}});
        run(world, 0.6);
        assert_near(crmd_body_position(world, body).y, rope ? 1 - GRAVITY * 0.18 : 1, 0.015);
        assert_near(crmd_joint_read(world, joint).force.y, rope ? 0 : MASS * GRAVITY, 0.1);
        run(world, 1);
        assert_near(crmd_body_position(world, body).y, rope ? -2 : 1, 0.002);
        assert_relative(crmd_joint_read(world, joint).force.y, MASS * GRAVITY, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(grab_is_a_spring_for_all_that_hangs_from_it) {
    crmd_world *world = sleepless_earth();
    const crmd_body hand = add_part(world, ball(0.1), xy(0, 0), 1), load = add_part(world, ball(0.2), xy(0, 0), 19);
    join(world, CRM_WELD_JOINT, hand, load, xy(0, 0));
    const crmd_joint grab = join(world, CRM_GRAB_JOINT, the_world, hand, xy(0, 0));
    const crmd_vec target = xyz(1, 2, -1);
    assert_ok(crmd_joint_set_target(world, grab, target));
    run(world, 2);
    assert_vec_near(crmd_joint_read(world, grab).anchor_a, target, 1e-6);
    assert_vec_near(crmd_body_position(world, hand), crmd_sub(target, xy(0, GRAVITY / pow(10 * PI, 2))), 5e-4);
    assert_vec_near(crmd_joint_read(world, grab).force, xy(0, 20 * GRAVITY), 2);
    crmd_joint_set_drive(world, grab, CRM_SLIDE,
                         &(crm_drive){.frequency = 5, .damping_ratio = 1, .spring_force = 10 * GRAVITY});
    run(world, 1);
    assert_vec_near(crmd_body_velocity(world, load), xy(0, -GRAVITY / 2), 0.1);
    crmd_world_destroy(world);
}

TEST(weak_grab_pulls_straight_at_its_target) {
    crmd_world *world = outer_space();
    const crmd_body body = add_part(world, ball(0.1), xy(0, 0), MASS);
    const crmd_joint grab =
        crmd_joint_create(world, &(crmd_joint_def){CRM_GRAB_JOINT, the_world, body, .slide.spring_force = 4});
    const crmd_vec target = xyz(1, 9, -3);
    crmd_joint_set_target(world, grab, target);
    run(world, 0.5);
    assert_vec_near(crmd_body_velocity(world, body), crmd_direction(target, target), 0.01);
    crmd_world_destroy(world);
}

TEST(springs_turn_a_limb_to_its_target_rotation) {
    rng random = {3};
    for (int i = 0; i < 12; i++) {
        crmd_world *world = outer_space();
        const crmd_rotation parent_rotation = any_rotation(&random), rotation = any_rotation(&random);
        const crmd_body parent = crmd_body_create(world, &(crmd_body_def){CRM_STATIC, .rotation = parent_rotation});
        const crmd_body limb = crmd_body_create(
            world,
            &(crmd_body_def){.position = xy(0.3, 0), .rotation = rotation, .shape.geometry = box(0.5, 0.2, 0.3)});
        crmd_joint_def def = joint_of(i % 2 ? CRM_HINGE_JOINT : CRM_BALL_JOINT, parent, limb, xy(0, 0));
        def.turn = (crm_drive){.frequency = 3, .damping_ratio = 1};
        if (IS_3D && def.type == CRM_BALL_JOINT) def.axis = xy(1, 0), def.swing = def.turn;
        const crmd_joint joint = crmd_joint_create(world, &def);
        const crmd_rot wanted =
            crmd_rot_turn(crmd_rot_import(rotation), i % 2 ? spin_z(i - 6.5) : any_spin(&random, 2));
        const crmd_rot relative = crmd_rot_mul(crmd_rot_inverse(crmd_rot_import(parent_rotation)), wanted);
        assert_ok(crmd_joint_set_target_rotation(world, joint, crmd_rot_export(relative)));
        run(world, 3);
        assert_near(angle_between(crmd_body_rotation(world, limb), crmd_rot_export(wanted)), 0, 0.005);
        crmd_world_destroy(world);
    }
}

TEST(cone_stops_a_swing_in_any_direction) {
    for (int i = 0; IS_3D && i < 8; i++) {
        crmd_world *world = outer_space();
        const crmd_body limb = add_part(world, capsule(0.4, 0.1), xy(0.5, 0), MASS);
        const double cone = 0.3 + 0.3 * i;
        const crmd_joint joint =
            crmd_joint_create(world, &(crmd_joint_def){CRM_BALL_JOINT, the_world, limb, .axis = xy(2, 0),
                                                       .turn = limits(-0.2, 0.2), .swing = limits(0, cone)});
        const crmd_spin torque = spin_xyz(0, 5 * cos(i), 5 * sin(i));
        for (int k = 0; k < 120; k++) {
            crmd_body_apply_torque(world, limb, torque);
            step(world);
            assert_at_most(acos(fmin(crmd_body_position(world, limb).x / 0.5, 1)), cone + 0.02);
        }
        assert_near(acos(crmd_body_position(world, limb).x / 0.5), cone, 0.005);
        assert_near(crmd_joint_position(world, joint, CRM_SWING), cone, 0.005);
        assert_spin_near(crmd_joint_read(world, joint).torque, crmd_spin_scale(torque, -1), 0.05);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest each[] = {
        cmocka_unit_test(free_motion_follows_newton),
        cmocka_unit_test(limits_stop_it_and_bear_the_load),
        cmocka_unit_test(limits_that_are_moved_take_it_along_without_throwing_it),
        cmocka_unit_test(motor_gives_its_force_until_it_reaches_its_speed),
        cmocka_unit_test(brake_holds_up_to_its_force_and_then_slips),
        cmocka_unit_test(motor_stalls_at_a_limit),
        cmocka_unit_test(spring_is_a_damped_oscillator),
        cmocka_unit_test(spring_yields_by_hookes_law_up_to_its_force),
    };
    enum { CASES = COUNT(cases) - !IS_3D };
    static char names[CASES * COUNT(each)][128];
    struct CMUnitTest crossed[COUNT(names)];
    for (int i = 0; i < COUNT(names); i++) {
        crossed[i] = each[i / CASES];
        snprintf(names[i], sizeof names[i], "%s: %s", cases[i % CASES].name, crossed[i].name);
        crossed[i].name = names[i];
        crossed[i].initial_state = (void *)&cases[i % CASES];
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spring_between_free_bodies_has_its_frequency_and_keeps_their_momentum),
        cmocka_unit_test(hinges_and_wheels_count_whole_turns),
        cmocka_unit_test(joints_report_the_weight_that_they_hold),
        cmocka_unit_test(whirling_pulls_with_the_centripetal_force),
        cmocka_unit_test(rope_is_slack_until_it_is_taut_and_a_rod_pushes),
        cmocka_unit_test(grab_is_a_spring_for_all_that_hangs_from_it),
        cmocka_unit_test(weak_grab_pulls_straight_at_its_target),
        cmocka_unit_test(springs_turn_a_limb_to_its_target_rotation),
        cmocka_unit_test(cone_stops_a_swing_in_any_direction),
    };
    const int failed = cmocka_run_group_tests(crossed, NULL, NULL);
    return failed + cmocka_run_group_tests(tests, NULL, NULL);
}

// The rows of each kind of joint, against finite differences.
#include "dynamics/joints/transmissions.h"

#include "random_joints.h"

static void compute_rows(crmd_row_layout layout, crmd_frame a, crmd_frame b, crmd_jacobian_row *rows) {
    crmd_compute_jacobian(scene.world, 1, layout, crmd_dframe_at(crmd_dvec_zero(), a),
                          crmd_dframe_at(crmd_dvec_zero(), b), rows);
}

static crmd_frame moved(crmd_frame frame, crmd_velocity v, float seconds) {
    return crmd_frame_make(crmd_add_scaled(frame.position, v.linear, seconds),
                           crmd_rot_turn(frame.rot, crmd_spin_scale(v.angular, seconds)));
}

// Compares the rows of joint 1 with central differences, between bodies 1 and 2 at these frames.
static void assert_rows_are_derivatives(crmd_frame a, crmd_frame b) {
    const float dt = 2e-3f;
    const crmd_row_layout layout = scene.world->joints.edge[1].layout;
    const crmd_velocity *v = scene.world->bodies.velocity;
    crmd_jacobian_row now[CRMD_JOINT_ROWS], before[CRMD_JOINT_ROWS], after[CRMD_JOINT_ROWS];
    compute_rows(layout, a, b, now);
    compute_rows(layout, moved(a, v[1], -dt), moved(b, v[2], -dt), before);
    compute_rows(layout, moved(a, v[1], dt), moved(b, v[2], dt), after);
    for (int i = 0; i < layout.rows; i++)
        assert_close(crmd_jacobian_row_speed(&now[i], &v[1], &v[2]),
                     (after[i].position - before[i].position) / (2 * dt), 2e-3);
}

// A joint between two new bodies, with a spring on every freedom so that it has all its rows. A weld stays rigid.
static crmd_joint_def add_driven_joint(int type) {
    const int a = add_body(), b = add_body();
    crmd_joint_def def = random_joint_def(type, a, b);
    crm_drive *drives[] = {&def.turn, &def.slide, &def.swing, &def.slide_y, &def.slide_z, &def.turn_y, &def.turn_z};
    for (int freedom = 0; freedom < CRMD_ALL_FREEDOMS && type != CRM_WELD_JOINT; freedom++)
        if (crmd_has_freedom(type, freedom)) drives[freedom]->frequency = 1;
    add_joint_from(&def);
    return def;
}

// The rotation vector of an angle about a direction. The plane has only one axis.
static crmd_spin angle_about(crmd_vec direction, float angle) {
    crmd_spin axis = crmd_spin_zero();
    for (int i = 0; i < CRMD_SPIN_AXES; i++)
        axis = crmd_spin_add_scaled(axis, crmd_spin_unit(i), CRMD_SPIN_AXES == 1 ? 1 : crmd_at(direction, i));
    return crmd_spin_scale(axis, angle);
}

// A random rotation that keeps the joint's locked angles at zero, where the approximate rows are exact too.
static crmd_rot allowed_rotation(const crmd_joint_def *def, crmd_rot rot) {
    const float turn = random_float(&scene.random, -1.5f, 1.5f), swing = random_float(&scene.random, 0.3f, 1.2f);
    switch (def->type) {
    case CRM_SLIDER_JOINT:
    case CRM_WELD_JOINT: return rot;
    case CRM_GEAR_JOINT:
    case CRM_RACK_JOINT: return crmd_rot_turn(rot, random_spin(&scene.random, 0.1f));
    case CRM_HINGE_JOINT: return crmd_rot_turn(rot, angle_about(def->axis, turn));
    case CRM_WHEEL_JOINT:
        return crmd_rot_turn(crmd_rot_turn(rot, angle_about(def->axle, turn)), angle_about(def->axis, swing));
    default: return crmd_rot_turn(crmd_rot_turn(rot, angle_about(def->axis, turn)), angle_about(def->axle, swing));
    }
}

static void every_row_of_every_kind_is_the_derivative_of_its_position(void **state) {
    (void)state;
    for (int seed = 0; seed < 40 * CRMD_JOINT_KINDS; seed++) {
        begin_scene(seed);
        const crmd_joint_def def = add_driven_joint(seed % CRMD_JOINT_KINDS);
        const crmd_frame a = crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[1]),
                         made = crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[2]);
        crmd_joint_frames *frames = &scene.world->joints.frames[1];

        // B's anchor moves anywhere, unless it is to coincide with a's, and stays clear of a's in a distance joint.
        const float gap = crmd_joint_has((int)def.type, CRMD_JOINT_POINT_CONSTRAINT) ? 0 : 0.3f;
        crmd_vec anchor =
            crmd_add(crmd_dvec_round(crmd_joint_anchor(scene.world, 1, 1)), random_vec(&scene.random, -gap, gap));
        if (def.type == CRM_PATH_JOINT) anchor = crmd_dvec_round(crmd_joint_world_frame(scene.world, 1, 0).position);
        const crmd_rot rot = allowed_rotation(&def, made.rot);
        const crmd_frame b = crmd_frame_make(crmd_sub(anchor, crmd_rotate(rot, frames->frame[1].position)), rot);

        // The rows of a swing spring are exact at its target.
        frames->swing_target = crmd_unrotate(crmd_rot_mul(a.rot, frames->frame[0].rot),
                                             crmd_rotate(crmd_rot_mul(b.rot, frames->frame[1].rot), crmd_unit(0)));
        assert_rows_are_derivatives(a, b);
    }
}

// Any freedom is locked, limited or sprung, which between them choose each way of measuring the turns. The turns of a
// gimbal are exact only while its third is at zero, so b turns about one axis that is not locked.
static void a_general_joints_rows_are_exact_whichever_axes_are_locked(void **state) {
    (void)state;
    for (int seed = 0; seed < 300; seed++) {
        begin_scene(seed);
        const int a = add_body(), b = add_body();
        crmd_joint_def def = random_joint_def(CRM_GENERAL_JOINT, a, b);
        crm_drive *drives[] = {&def.turn, &def.slide, &def.swing, &def.slide_y, &def.slide_z, &def.turn_y, &def.turn_z};
        const crm_drive choices[] = {
            {.limited = true}, {.limited = true, .high = 1}, {.frequency = 1}, {.motor_force = 1}};
        for (int axis = 0; axis < CRMD_DOFS; axis++)
            *drives[crmd_axis_freedom(axis)] = choices[random_int(&scene.random, 4)];
        const int joint = add_joint_from(&def);
        const crmd_row_layout layout = scene.world->joints.edge[joint].layout;
        const int main_axis = layout.axes >> CRMD_MAIN_AXIS_SHIFT;
        crmd_spin turn = random_spin(&scene.random, 1);
        if (crmd_locked_turns(layout) == 1 && CRMD_SPIN_AXES == 3)
            turn = crmd_spin_unit((main_axis + 1 + seed % 2) % 3);
        crmd_frame pose = crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[b]);
        pose.rot = crmd_rot_turn(pose.rot, crmd_spin_rotate(crmd_joint_world_frame(scene.world, 1, 0).rot, turn));
        assert_rows_are_derivatives(crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[a]), pose);
    }
}

static void a_ratio_is_known_by_the_teeth_that_give_it(void **state) {
    (void)state;
    for (int a = 1; a < 200; a++) {
        for (int b = 1; b < 200; b++) {
            int teeth[2];
            crmd_count_teeth((float)b / (float)a, teeth);
            assert_true(teeth[0] <= a && teeth[1] * a == teeth[0] * b);
        }
    }
}

static void a_hinges_rows_are_exact_even_when_its_axes_are_out_of_line(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        begin_scene(seed);
        add_driven_joint(CRM_HINGE_JOINT);
        crmd_frame b = crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[2]);
        b.rot = crmd_rot_turn(b.rot, random_spin(&scene.random, 0.8f));
        b.position = crmd_sub(crmd_dvec_round(crmd_joint_anchor(scene.world, 1, 0)),
                              crmd_rotate(b.rot, scene.world->joints.frames[1].frame[1].position));
        assert_rows_are_derivatives(crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[1]), b);
    }
}

// An impulse on a row changes the angular momentum about a's centre by angular[1] + offset x linear - angular[0].
static void a_joint_with_a_small_gap_makes_no_net_torque(void **state) {
    (void)state;
    for (int seed = 0; seed < 40 * CRMD_JOINT_KINDS; seed++) {
        const int type = seed % CRMD_JOINT_KINDS;
        if (type == CRM_GRAB_JOINT || type == CRM_PULLEY_JOINT) continue;
        begin_scene(seed);
        add_driven_joint(type);
        const crmd_row_layout layout = scene.world->joints.edge[1].layout;
        crmd_frame a = crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[1]),
                   b = crmd_frame_from(crmd_dvec_zero(), scene.world->bodies.transform[2]);
        b.position = crmd_add(b.position, random_vec(&scene.random, -0.01f, 0.01f));
        crmd_jacobian_row rows[CRMD_JOINT_ROWS];
        compute_rows(layout, a, b, rows);
        for (int i = 0; i < layout.rows; i++) {
            const crmd_spin on_b =
                crmd_spin_add(rows[i].angular[1], crmd_cross(crmd_sub(b.position, a.position), rows[i].linear));
            assert_close(crmd_spin_length(crmd_spin_sub(on_b, rows[i].angular[0])), 0, 1e-5);
        }
    }
}

static void a_new_joint_has_no_error_and_one_locked_row_for_each_freedom_it_removes(void **state) {
    (void)state;
    const int removed[CRMD_JOINT_KINDS] = {[CRM_HINGE_JOINT] = CRMD_DOFS - 1,
                                           [CRM_BALL_JOINT] = CRMD_DIMENSIONS,
                                           [CRM_SLIDER_JOINT] = CRMD_DOFS - 1,
                                           [CRM_DISTANCE_JOINT] = 1,
                                           [CRM_WELD_JOINT] = CRMD_DOFS,
                                           [CRM_WHEEL_JOINT] = CRMD_DOFS - 2,
                                           [CRM_GRAB_JOINT] = 0};
    for (int type = 0; type <= CRM_GRAB_JOINT; type++) {
        begin_scene(type);
        const int a = add_body(), b = add_body(), joint = add_joint(type, a, b);
        const crmd_row_layout layout = scene.world->joints.edge[joint].layout;
        assert_int_equal(layout.locked, removed[type]);
        crmd_jacobian_row rows[CRMD_JOINT_ROWS];
        joint_rows(joint, rows);
        for (int i = 0; i < layout.locked; i++) {
            assert_close(rows[i].position, 0, 1e-5);
            assert_true(crmd_row_is_angular(layout, i) == (crmd_length(rows[i].linear) == 0));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_of_every_kind_is_the_derivative_of_its_position),
        cmocka_unit_test(a_general_joints_rows_are_exact_whichever_axes_are_locked),
        cmocka_unit_test(a_ratio_is_known_by_the_teeth_that_give_it),
        cmocka_unit_test(a_hinges_rows_are_exact_even_when_its_axes_are_out_of_line),
        cmocka_unit_test(a_joint_with_a_small_gap_makes_no_net_torque),
        cmocka_unit_test(a_new_joint_has_no_error_and_one_locked_row_for_each_freedom_it_removes),
    };
    return cmocka_run_group_tests(tests, NULL, end_scene);
}

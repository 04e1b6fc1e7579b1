// A flat or straight shape on a curved one rocks at its true period, never gains energy, and comes to rest.
#include "joints.h"

static const double rates[] = {30, 60, 144};

// In 3D the capsule, the cylinder and the box's rounded edge lie along z.
enum { BALL, CAPSULE, ROUNDED_EDGE, CYLINDER, CURVE_KINDS = IS_3D ? 4 : 3 };

// Its top is at the origin.
static crmd_body_def curve_of(int kind, double radius) {
    crmd_body_def def = body_of(ball(radius), xy(0, -radius), NULL);
    def.type = CRM_STATIC;
    if (kind == CAPSULE) {
        const crmd_vec end = IS_3D ? xyz(0, 0, 2) : xy(0, -1);
        def.shape.geometry = crmd_capsule(IS_3D ? crmd_neg(end) : crmd_zero(), end, (float)radius);
    } else if (kind == ROUNDED_EDGE) {
        def.shape.geometry = box(1, 1, 4);
        def.shape.geometry.radius = (float)radius;
        def.rotation = turned_z(PI / 4);
        def.position.y -= (float)sqrt(0.5);
    } else if (kind == CYLINDER) {
        def.shape.geometry = (crmd_geometry){.type = CRM_CYLINDER, .size = xyz(2 * radius, 4, 2 * radius)};
        def.rotation = turned(spin_xyz(PI / 2, 0, 0));
    }
    return def;
}

enum { CRATE, PLANK, POLE, SLAB, BARREL, ROCKER_KINDS = IS_3D ? 5 : 4 };

static const double half_heights[] = {0.25, 0.05, 0.1, 0.1, 0.25};

// It falls 10 cm, a little askew.
static crmd_body drop_rocker(crmd_world *world, int kind) {
    const crmd_geometry shapes[] = {cube(0.5),
                                    box(1.2, 0.1, 0.4),
                                    capsule(0.4, 0.1),
                                    box(0.8, 0.2, 0.7),
                                    {.type = CRM_CYLINDER, .size = xyz(0.6, 0.5, 0.6)}};
    crmd_body_def def = body_of(shapes[kind], xy(0, half_heights[kind] + 0.1), NULL);
    def.rotation = turned(spin_xyz(0, kind == SLAB ? 0.5 : 0, 0.03));
    return crmd_body_create(world, &def);
}

static void assert_comes_to_rest(crmd_world *world, int kind, double hertz) {
    const crmd_body rocker = drop_rocker(world, kind);
    for (int second = 0; second < 20 && crmd_body_is_awake(world, rocker); second++) run_at(world, 1, hertz);
    assert_false(crmd_body_is_awake(world, rocker));
    assert_near(crmd_body_position(world, rocker).y, half_heights[kind], RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(it_comes_to_rest_on_any_fixed_curve) {
    for (int curve = 0; curve < CURVE_KINDS; curve++)
        for (int kind = 0; kind < ROCKER_KINDS; kind++)
            for (int size = 0; size < 6; size++) {
                crmd_world *world = earth();
                const crmd_body_def def = curve_of(curve, pow(5, size));
                crmd_body_create(world, &def);
                assert_comes_to_rest(world, kind, rates[(curve + kind + size) % 3]);
            }
}

TEST(it_comes_to_rest_on_a_dynamic_curve) {
    for (int curve = 0; curve < CURVE_KINDS; curve++)
        for (int kind = 0; kind < ROCKER_KINDS; kind++)
            for (int radius = 1; radius < 20; radius *= 4) {
                crmd_world *world = earth();
                crmd_body_def def = curve_of(curve, radius);
                def.type = CRM_DYNAMIC;
                const crmd_body boulder = crmd_body_create(world, &def);
                join(world, CRM_WELD_JOINT, the_world, boulder, def.position);
                assert_comes_to_rest(world, kind, 60);
            }
}

TEST(a_seesaw_with_a_load_on_each_end_comes_to_rest_on_a_dynamic_curve) {
    for (int curve = 0; curve < CURVE_KINDS; curve++) {
        crmd_world *world = earth();
        crmd_body_def def = curve_of(curve, 4);
        def.type = CRM_DYNAMIC;
        join(world, CRM_WELD_JOINT, the_world, crmd_body_create(world, &def), def.position);
        const crmd_body plank = add_dynamic(world, box(1.6, 0.1, 0.6), xy(0, 0.05), NULL);
        add_dynamic(world, cube(0.3), xy(-0.5, 0.25), NULL);
        add_dynamic(world, cube(0.3), xy(0.5, 0.3), NULL);
        run(world, 20);
        assert_false(crmd_body_is_awake(world, plank));
        assert_near(crmd_body_position(world, plank).y, 0.05, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

// The contact does not move over it, so nothing should hold it back. Its centre keeps to a circle until it leaves.
TEST(a_crate_slides_off_a_frictionless_dome_at_the_speed_of_its_fall) {
    crmd_world *world = sleepless_earth();
    crmd_body_def dome = curve_of(IS_3D ? CYLINDER : BALL, 5);
    dome.shape.material = &slick;
    crmd_body_create(world, &dome);
    const crmd_body crate = launch(world, cube(0.5), xy(0, 0.25), &slick, xy(0.5, 0), 1);
    for (int i = 0; i < 600 && crmd_body_position(world, crate).y > -1; i++) step(world);
    const double fall = 0.25 - crmd_body_position(world, crate).y;
    assert_near(speed_of(world, crate), sqrt(0.25 + 2 * GRAVITY * fall), 0.02 * sqrt(2 * GRAVITY * fall));
    crmd_world_destroy(world);
}

// A plank of length l and thickness 2 h that rolls on the radius R has w^2 = g (R - h) / (l^2 / 12 + 4 h^2 / 3). At the
// angle t its centre is R t along it from the contact. What it loses in a swing is in proportion to the step.
TEST(a_plank_rocks_at_its_true_period_and_never_higher) {
    const double length = 2, h = 0.05, radius = 0.4, tilt = 0.15;
    const double period = 2 * PI * sqrt((length * length / 12 + 4 * h * h / 3) / (GRAVITY * (radius - h)));
    for (int curve = 0; curve < CURVE_KINDS; curve++)
        for (int rate = 0; rate < 3; rate++) {
            crmd_world *world = sleepless_earth();
            const crmd_body_def log = curve_of(curve, radius);
            crmd_body_create(world, &log);
            crmd_body_def def = body_of(box(length, 2 * h, 0.4),
                                        xy(radius * tilt * cos(tilt) - (radius + h) * sin(tilt),
                                           radius * tilt * sin(tilt) + (radius + h) * cos(tilt) - radius),
                                        NULL);
            def.rotation = turned_z(tilt);
            const crmd_body plank = crmd_body_create(world, &def);
            double last_spin = 0, last_peak = tilt;
            int swings = 0;
            for (int i = 1; swings < 3 && i < 4 * period * rates[rate]; i++) {
                run_at(world, 1 / rates[rate], rates[rate]);
                const double spin = about_z(crmd_body_angular_velocity(world, plank));
                if (last_spin > 0 && spin <= 0) {
                    const double peak = angle_between(crmd_body_rotation(world, plank), turned_z(0));
                    swings++;
                    assert_near(i / rates[rate] / swings, period, 0.03 * period);
                    assert_true(peak < last_peak && peak > (1 - 8 / rates[rate]) * last_peak);
                    last_peak = peak;
                }
                last_spin = spin;
            }
            assert_int_equal(swings, 3);
            crmd_world_destroy(world);
        }
}

// Its centre of mass is higher than the curve's radius.
TEST(a_tall_crate_topples_off_a_thin_log) {
    for (int curve = 0; curve < CURVE_KINDS; curve++) {
        crmd_world *world = earth();
        const crmd_body_def log = curve_of(curve, 0.2);
        crmd_body_create(world, &log);
        const crmd_body crate = add_dynamic(world, cube(0.5), xy(0.01, 0.25), NULL);
        run(world, 4);
        assert_true(crmd_body_position(world, crate).y < -0.5);
        crmd_world_destroy(world);
    }
}

// Rollers carry it at twice their own speed, and nothing takes any energy.
TEST(a_plank_runs_freely_on_loose_rollers) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    for (int side = -1; side <= 1; side += 2) {
        crmd_body_def def = curve_of(IS_3D ? CYLINDER : BALL, 0.3);
        def.type = CRM_DYNAMIC;
        def.position = xy(1.5 * side + 0.5, 0.3);
        def.velocity = xy(0.25, 0);
        def.angular_velocity = spin_z(-0.25 / 0.3);
        crmd_body_create(world, &def);
    }
    const crmd_body plank = launch(world, box(8, 0.1, 1), xy(0, 0.65), NULL, xy(0.5, 0), 5000);
    run(world, 4);
    assert_near(crmd_body_velocity(world, plank).x, 0.5, 0.005);
    crmd_world_destroy(world);
}

#ifdef HAS_MESHES
TEST(a_twig_rolls_along_a_vast_pipe_at_a_steady_speed) {
    const double radius = 0.002, speed = 0.01;
    for (int i = 0; i < 6; i++) {
        crmd_world *world = earth();
        crmd_body_def def = curve_of(i % 2 ? CAPSULE : CYLINDER, 20 * (1 << (i & 6)));
        crmd_body_create(world, &def);
        def = body_of((crmd_geometry){.type = CRM_CYLINDER, .size = xyz(2 * radius, 0.02, 2 * radius)}, xy(0, radius),
                      NULL);
        def.rotation = turned_z(PI / 2);
        def.velocity = xyz(0, 0, speed);
        def.angular_velocity = spin_xyz(speed / radius, 0, 0);
        def.never_sleep = true;
        const crmd_body twig = crmd_body_create(world, &def);
        run(world, 5);
        assert_vec_near(crmd_body_velocity(world, twig), def.velocity, 0.02 * speed);
        crmd_world_destroy(world);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_to_rest_on_any_fixed_curve),
        cmocka_unit_test(it_comes_to_rest_on_a_dynamic_curve),
        cmocka_unit_test(a_seesaw_with_a_load_on_each_end_comes_to_rest_on_a_dynamic_curve),
        cmocka_unit_test(a_crate_slides_off_a_frictionless_dome_at_the_speed_of_its_fall),
        cmocka_unit_test(a_plank_rocks_at_its_true_period_and_never_higher),
        cmocka_unit_test(a_tall_crate_topples_off_a_thin_log),
        cmocka_unit_test(a_plank_runs_freely_on_loose_rollers),
#ifdef HAS_MESHES
        cmocka_unit_test(a_twig_rolls_along_a_vast_pipe_at_a_steady_speed),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

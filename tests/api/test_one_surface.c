// A shape meets the many parts of a terrain as one surface: in its contacts, its events and its motion.
#include "event_log.h"
#include "fine_ground.h"

static const crm_material grippy = {.friction = 0.8f};

static double level_ground(CRM_MAYBE_UNUSED double x, CRM_MAYBE_UNUSED double z) { return 0; }
static double swell(double x, double z) { return 0.1 * cos(1.7 * x + 0.3) * cos(1.1 * z); }
static double bowl(double x, double z) { return 0.05 * (x * x + z * z); }
static double dome(double x, double z) { return -bowl(x, z); }
static double gravel(double x, double z) { return 0.004 * sin(91.7 * x + 57.3 * z + 40 * x * x); }

TEST(a_body_that_slides_over_many_parts_begins_one_contact_and_ends_it) {
    for (int kind = 0; kind < 2 * CONVEX_KINDS; kind++) {
        crmd_world *world = sleepless_earth();
        ground_height *height = kind < CONVEX_KINDS ? level_ground : bowl;
        add_fine_ground(world, height, &slick, 1);
        const crmd_body body = launch(world, convex_shape(kind, 0.3), xyz(-0.5, 0.33, 0.07), &slick, xy(1.5, 0), 0);
        event_log logged = {0};
        record(world, 3, &logged);
        assert_int_equal(logged.totals[CRM_CONTACT_BEGIN], 1);
        assert_int_equal(logged.totals[CRM_CONTACT_END], 0);
        assert_ok(crmd_body_set_velocity(world, body, xy(0, 5)));
        record(world, 0.2, &logged);
        assert_int_equal(logged.totals[CRM_CONTACT_END], 1);
        assert_int_equal(nth_event(&logged, CRM_CONTACT_END, 0).part, nth_event(&logged, CRM_CONTACT_BEGIN, 0).part);
        crmd_world_destroy(world);
    }
}

TEST(a_slab_on_a_flat_mesh_has_one_pair_and_one_contact_that_bears_its_weight) {
    crmd_world *world = earth();
    add_fine_ground(world, level_ground, &grippy, 1);
    const crmd_body slab = add_dynamic(world, box(4, 0.4, 3), xyz(0.3, 0.7, 0.2), &grippy);
    event_log logged = {0};
    record(world, 0.7, &logged);
    assert_int_equal(logged.totals[CRM_IMPACT], 1);
    assert_near(nth_event(&logged, CRM_IMPACT, 0).time, sqrt(2 * 0.5 / GRAVITY), 1e-4);
    assert_int_equal(crmd_world_stats(world).pairs, 1);
    assert_int_equal(crmd_world_stats(world).contacts, 1);
    crmd_contact contacts[2];
    assert_int_equal(crmd_body_contacts(world, slab, contacts, 2), 1);
    assert_relative(contacts[0].force.y, crmd_body_mass(world, slab).mass * GRAVITY, 0.001);
    assert_vec_near(contacts[0].point, xyz(0.3, 0, 0.2), 0.005);
    crmd_world_destroy(world);
}

TEST(a_slab_across_two_materials_has_a_contact_with_each) {
    const crm_material materials[] = {{.friction = 0.1f, .id = 70}, {.friction = 0.9f, .id = 71}};
    crmd_world *world = earth();
    const crmd_shape ground = first_shape(world, add_fine_ground(world, level_ground, materials, 2));
    const crmd_body slab = add_dynamic(world, box(2, 0.4, 2), xyz(0.03, 0.2, 0.03), &grippy);
    run(world, 1);
    crmd_contact contacts[3];
    assert_int_equal(crmd_body_contacts(world, slab, contacts, 3), 2);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(crmd_shape_part_material(world, ground, contacts[i].part).id,
                         contacts[i].point.x < 0 ? 70 : 71);
        assert_relative(contacts[i].force.y, crmd_body_mass(world, slab).mass * GRAVITY / 2, 0.02);
    }
    crmd_world_destroy(world);
}

// The depth of the deepest vertex of the ground in a box.
static double deepest_vertex(const crmd_world *world, crmd_body body, crmd_vec half, ground_height *height) {
    const crmd_pose pose = {crmd_body_position(world, body), crmd_body_rotation(world, body)};
    double deepest = -1;
    for (int i = 0; i < FINE_POINTS; i++)
        deepest = fmax(deepest, crmd_smallest(crmd_sub(half, crmd_abs(crmd_to_local(pose, fine_vertex(height, i))))));
    return deepest;
}

TEST(a_slab_on_uneven_ground_stays_out_of_it_and_sleeps) {
    ground_height *const grounds[] = {swell, bowl, dome, gravel};
    for (int i = 0; i < 2 * COUNT(grounds); i++) {
        crmd_world *world = earth();
        ground_height *height = grounds[i / 2];
        add_fine_ground(world, height, &grippy, 1);
        const crmd_vec half = i % 2 ? xyz(2, 0.15, 0.2) : xyz(1, 0.2, 0.8);
        const crmd_body slab =
            add_dynamic(world, box(2 * half.x, 2 * half.y, i % 2 ? 0.4 : 1.6), xyz(0.04, 0.6, 0.03), &grippy);
        for (int n = 0; n < 600 && crmd_body_is_awake(world, slab); n++) {
            step(world);
            if (n < 60 || n % 10 == 0) assert_at_most(deepest_vertex(world, slab, half, height), RESTING_ERROR);
        }
        // With nothing to slow it, a slab rocks on a dome.
        if (height == dome) assert_near(crmd_body_position(world, slab).y, half.y, 0.01);
        if (height != dome && height != swell) assert_false(crmd_body_is_awake(world, slab));
        crmd_world_destroy(world);
    }
}

TEST(a_slick_body_slides_over_swells_and_gains_no_energy) {
    for (int kind = 0; kind < CONVEX_KINDS; kind++) {
        crmd_world *world = sleepless_earth();
        add_fine_ground(world, swell, &slick, 1);
        const crmd_body body = launch(world, convex_shape(kind, 0.15), xy(-3.87, 0.252), &slick, xy(2.5, 0), 0);
        const double mass = crmd_body_mass(world, body).mass, kinetic = crmd_body_kinetic_energy(world, body);
        for (int n = 0; n < 150; n++) {
            step(world);
            const double potential = mass * GRAVITY * (crmd_body_position(world, body).y - 0.252);
            assert_at_most(crmd_body_kinetic_energy(world, body) + potential, 1.001 * kinetic);
        }
        assert_at_least(crmd_body_position(world, body).x, 1.5); // a whole swell and a half further on
        crmd_world_destroy(world);
    }
}

// Its far shapes move much further than its centre does, and its near ones less.
TEST(a_long_compound_that_topples_lands_on_the_surface) {
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        crmd_world *world = earth();
        if (on_mesh) add_fine_ground(world, level_ground, &grippy, 1);
        for (int i = 0; i < 20 && !on_mesh; i++) add_static(world, box(0.5, 1, 4), xy(0.5 * i - 4.75, -0.5), &grippy);
        const crmd_body pole = add_dynamic(world, cube(0.4), xy(-4, 0.21), &grippy);
        crmd_shape tip = {0};
        for (int i = 1; i < 20; i++)
            tip = crmd_shape_create(world, pole,
                                    &(crmd_shape_def){cube(0.4), .position = xy(0, 0.4 * i), .material = &grippy});
        assert_ok(crmd_body_set_angular_velocity(world, pole, spin_z(-0.5)));
        assert_ok(crmd_body_set_velocity(world, pole, xy(2, 0)));
        for (int n = 0; n < 240; n++) {
            step(world);
            assert_at_least(crmd_shape_bounds(world, tip).min.y, -RESTING_ERROR);
        }
        assert_near(crmd_body_center(world, pole).y, 0.2, RESTING_ERROR);
        assert_false(crmd_body_is_awake(world, pole));
        crmd_world_destroy(world);
    }
}

static double height_of_profile(const crmd_vec *points, int count, double x) {
    int i = 0;
    while (i + 2 < count && points[i + 1].x < x) i++;
    return points[i].y + (points[i + 1].y - points[i].y) * (x - points[i].x) / (points[i + 1].x - points[i].x);
}

// Drops and tumbles a box, whose corners must stay above the ground.
static void check_stays_above(const crmd_vec *points, int count, crmd_vec half, crmd_body_def def) {
    crmd_world *world = earth();
    add_profile(world, points, count);
    def.shape.geometry = box(2 * half.x, 2 * half.y, 0.4);
    const crmd_body body = crmd_body_create(world, &def);
    for (int n = 0; n < 90; n++) {
        step(world);
        for (int i = 0; i < 4; i++) {
            const crmd_vec corner =
                crmd_to_world(crmd_body_pose(world, body), crmd_mul(half, xy(i % 2 ? 1 : -1, i > 1 ? 1 : -1)));
            assert_at_least(corner.y, height_of_profile(points, count, corner.x) - 2 * RESTING_ERROR);
        }
    }
    crmd_world_destroy(world);
}

TEST(a_plank_that_tips_over_a_bump_stays_above_the_ground) {
    const crmd_vec points[] = {xy(-9, 0), xy(-0.5, 0), xy(0, 0.15), xy(0.5, 0), xy(9, 0)};
    for (int place = -2; place <= 2; place++)
        for (int turn = 0; turn < 6; turn++)
            check_stays_above(points, COUNT(points), xy(0.5, 0.025),
                              (crmd_body_def){.position = xy(0.15 * place, 2), .rotation = turned_z(0.5 * turn)});
}

// It stands on one facet, and its next corner comes down on another that has almost the same normal.
TEST(a_crate_that_tips_onto_a_nearly_parallel_facet_stops_at_it) {
    const crmd_vec points[] = {xy(-9, 0), xy(0, 0), xy(9, 0.2)};
    for (int i = 0; i < 6; i++)
        check_stays_above(points, COUNT(points), xy(0.2, 0.2),
                          (crmd_body_def){.position = xy(-0.1, 0.285),
                                          .rotation = turned_z(0.7),
                                          .velocity = xy(0.28 * (1 + i), 0),
                                          .angular_velocity = spin_z(-1 - i)});
}

TEST(a_thin_tile_keeps_its_friction_across_seams_at_a_low_frame_rate) {
    crmd_world *world = earth();
    add_fine_ground(world, level_ground, &grippy, 1);
    const crmd_body tile = launch(world, box(0.12, 0.012, 0.12), xyz(-3, 0.006, 0.2), &grippy, xy(7, 0), 0);
    run_at(world, 1.5, 30);
    assert_relative(crmd_body_position(world, tile).x + 3.0, 7 * 7 / (2 * 0.8 * GRAVITY), 0.01);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_that_slides_over_many_parts_begins_one_contact_and_ends_it),
        cmocka_unit_test(a_slab_on_a_flat_mesh_has_one_pair_and_one_contact_that_bears_its_weight),
        cmocka_unit_test(a_slab_across_two_materials_has_a_contact_with_each),
        cmocka_unit_test(a_slab_on_uneven_ground_stays_out_of_it_and_sleeps),
        cmocka_unit_test(a_slick_body_slides_over_swells_and_gains_no_energy),
        cmocka_unit_test(a_long_compound_that_topples_lands_on_the_surface),
        cmocka_unit_test(a_plank_that_tips_over_a_bump_stays_above_the_ground),
        cmocka_unit_test(a_crate_that_tips_onto_a_nearly_parallel_facet_stops_at_it),
        cmocka_unit_test(a_thin_tile_keeps_its_friction_across_seams_at_a_low_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Volume, centre and inertia of convex shapes, against formulas and against sums over a grid.
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/hull.h"
#include "geometry/mass_properties.h"
#include "geometry/nearest.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

#include "random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static crmd_convex hull_of(crm_memory *memory, const crmd_vec *points, int count, float radius, crmd_vec *centroid) {
    crmd_polytope *polytope;
    const char *why;
    assert_int_equal(crmd_polytope_build(memory, points, count, &polytope, centroid, &why), CRM_OK);
    const crmd_convex c = {CRM_HULL, radius, crmd_zero(), polytope};
    return c;
}

// `error` is relative: to the volume, to `size` and to the moment about each axis.
static void assert_same_mass(crmd_mass_properties found, crmd_mass_properties wanted, float size, float error) {
    assert_true(crm_abs(found.volume / wanted.volume - 1) <= error);
    assert_true(crmd_distance(found.center, wanted.center) <= error * size);
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++) {
        const crmd_spin unit = crmd_spin_unit(axis), moment = crmd_inertia_apply(wanted.inertia, unit);
        const crmd_spin difference = crmd_spin_sub(crmd_inertia_apply(found.inertia, unit), moment);
        assert_true(crmd_spin_length(crmd_spin_scale(difference, 1 / crmd_spin_dot(moment, unit))) <= error);
    }
}

static crmd_mass_properties ball_formula(float r) {
    const float volume = CRMD_DIMENSIONS == 2 ? CRM_PI * r * r : CRM_PI * r * r * r * 4 / 3;
    const crmd_mass_properties properties = {volume, crmd_zero(),
                                             crmd_inertia_uniform(volume * r * r * 2 / (CRMD_DIMENSIONS + 2))};
    return properties;
}

static crmd_mass_properties box_formula(crmd_vec half, crmd_rot rot) {
    crmd_mass_properties properties = {1, crmd_zero(), crmd_inertia_uniform(0)};
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_vec arm = crmd_rotate(rot, crmd_mul(half, crmd_unit(axis)));
        properties.volume *= 2 * crmd_at(half, axis);
        properties.inertia = crmd_inertia_add(properties.inertia, crmd_inertia_of_point(arm));
    }
    properties.inertia = crmd_inertia_scale(properties.inertia, properties.volume / 3);
    return properties;
}

// A cell that the surface crosses counts by how deep its middle is.
static crmd_mass_properties sum_over_grid(const crmd_convex *c) {
    const int side = CRMD_DIMENSIONS == 2 ? 300 : 64, layers = CRMD_DIMENSIONS == 2 ? 1 : side;
    const float extent = 1.05f * (crmd_convex_max_extent(c) + c->radius), cell = 2 * extent / (float)side;
    crmd_mass_properties total = {0, crmd_zero(), crmd_inertia_uniform(0)};
    for (int row = 0; row < side * layers; row++) {
        crmd_mass_properties sum = {0, crmd_zero(), crmd_inertia_uniform(0)};
        for (int i = 0; i < side; i++) {
            const int index[3] = {i, row % side, row / side};
            crmd_vec point = crmd_splat(cell / 2 - extent);
            for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
                point = crmd_add_scaled(point, crmd_unit(axis), cell * (float)index[axis]);
            const float share = crm_clamp(0.5f - (crmd_convex_nearest(c, point).distance - c->radius) / cell, 0, 1);
            sum.volume += share;
            sum.center = crmd_add_scaled(sum.center, point, share);
            sum.inertia = crmd_inertia_add(sum.inertia, crmd_inertia_scale(crmd_inertia_of_point(point), share));
        }
        total.volume += sum.volume;
        total.center = crmd_add(total.center, sum.center);
        total.inertia = crmd_inertia_add(total.inertia, sum.inertia);
    }
    const float cell_volume = CRMD_DIMENSIONS == 2 ? cell * cell : cell * cell * cell;
    total.center = crmd_scale(total.center, 1 / total.volume);
    total.inertia =
        crmd_inertia_add(total.inertia, crmd_inertia_scale(crmd_inertia_of_point(total.center), -total.volume));
    total.inertia = crmd_inertia_scale(total.inertia, cell_volume);
    total.volume *= cell_volume;
    return total;
}

static void balls_and_boxes_match_their_formulas_at_any_scale(void **state) {
    (void)state;
    random_source random = {1};
    for (float size = 1e-3f; size < 2e4f; size *= 10) {
        const crmd_convex ball = {CRM_BALL, size, crmd_zero(), NULL};
        const crmd_convex box = {CRM_BOX, 0, random_vec(&random, size / 10, size), NULL};
        assert_same_mass(crmd_convex_mass_properties(&ball), ball_formula(size), size, 1e-6f);
        assert_same_mass(crmd_convex_mass_properties(&box), box_formula(box.half, crmd_rot_identity()), size, 1e-6f);
    }
}

static void hull_of_a_turned_box_matches_the_box(void **state) {
    (void)state;
    random_source random = {2};
    for (int round = 0; round < 40; round++) {
        crm_memory memory = {{NULL, NULL, NULL}, 0, 0, 0};
        const crmd_convex box = {CRM_BOX, round % 2 ? 0.3f : 0, random_vec(&random, 0.2f, 1), NULL};
        const crmd_rot rot = random_rot(&random);
        const crmd_frame frame = crmd_frame_make(random_vec(&random, -2, 2), rot);
        crmd_vec corners[8], centroid;
        crmd_box_corners(box.half, corners);
        for (int i = 0; i < 1 << CRMD_DIMENSIONS; i++) corners[i] = crmd_frame_point(frame, corners[i]);
        const crmd_convex hull = hull_of(&memory, corners, 1 << CRMD_DIMENSIONS, box.radius, &centroid);
        crmd_mass_properties wanted = crmd_convex_mass_properties(&box);
        wanted.inertia = crmd_inertia_rotate(rot, wanted.inertia);
        assert_true(crmd_distance(centroid, frame.position) < 1e-5f);
        assert_same_mass(crmd_convex_mass_properties(&hull), wanted, 1, 2e-5f);
        crmd_polytope_release(&memory, (crmd_polytope *)hull.polytope);
    }
}

// The sectors at the corners of any core add up to one ball.
static void tiny_rounded_core_is_a_ball(void **state) {
    (void)state;
    random_source random = {3};
    for (int round = 0; round < 20; round++) {
        crm_memory memory = {{NULL, NULL, NULL}, 0, 0, 0};
        crmd_vec points[12], centroid;
        for (int i = 0; i < 12; i++) points[i] = random_vec(&random, -1e-6f, 1e-6f);
        const crmd_convex hull = hull_of(&memory, points, 4 + round % 9, 1, &centroid);
        assert_same_mass(crmd_convex_mass_properties(&hull), ball_formula(1), 1, 3e-5f);
        crmd_polytope_release(&memory, (crmd_polytope *)hull.polytope);
    }
}

static void rounded_shapes_match_a_sum_over_a_grid(void **state) {
    (void)state;
    random_source random = {4};
    for (int round = 0; round < 6; round++) {
        crm_memory memory = {{NULL, NULL, NULL}, 0, 0, 0};
        crmd_vec points[8], centroid;
        for (int i = 0; i < 8; i++) points[i] = random_direction(&random);
        crmd_convex c = hull_of(&memory, points, 3 + round + (round == 0), round % 2 ? 0.9f : 0.3f, &centroid);
        c.type = round == 0 ? CRM_CAPSULE : round == 1 ? CRM_BOX : CRM_HULL;
        c.half = random_vec(&random, 0.2f, 0.5f);
        assert_same_mass(crmd_convex_mass_properties(&c), sum_over_grid(&c), 0.1f,
                         CRMD_DIMENSIONS == 2 ? 1e-3f : 6e-3f);
        crmd_polytope_release(&memory, (crmd_polytope *)c.polytope);
    }
}

static void planes_and_segments_have_no_mass(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const crmd_convex c = {i ? CRM_PLANE : CRM_SEGMENT, 0, crmd_unit(1), NULL};
        const crmd_mass_properties properties = crmd_convex_mass_properties(&c);
        assert_true(properties.volume == 0 &&
                    crmd_spin_length(crmd_inertia_apply(properties.inertia, crmd_spin_z(1))) == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(balls_and_boxes_match_their_formulas_at_any_scale),
        cmocka_unit_test(hull_of_a_turned_box_matches_the_box),
        cmocka_unit_test(tiny_rounded_core_is_a_ball),
        cmocka_unit_test(rounded_shapes_match_a_sum_over_a_grid),
        cmocka_unit_test(planes_and_segments_have_no_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Hulls of ordinary, dense and degenerate clouds, and the bounds and support points of convex shapes.
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/hull.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

#include "brute_force.h"
#include "random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

// Multiplies the number of random cases, for a long run by hand.
#ifndef EFFORT
#define EFFORT 1
#endif

enum { DENSE = 5000, BOX_CORNERS = 1 << CRMD_DIMENSIONS };

static crmd_vec points[DENSE];

static float height_above(const crmd_polytope *hull, crmd_vec point) {
    const crmd_convex convex = {CRM_HULL, 0, crmd_zero(), hull};
    float height = -FLT_MAX;
    for (int face = 0; face < crmd_convex_face_count(&convex); face++) {
        crmd_vec loop[CRMD_MAX_CORNERS], normal = crmd_zero();
        if (crmd_convex_face(&convex, face, loop, &normal) > 0)
            height = crm_max(height, crmd_dot(normal, crmd_sub(point, loop[0])));
    }
    return height;
}

// Builds a hull and checks that it is a closed convex surface whose corners are points of the cloud, and that no point
// is more than `allowed` times the cloud's size outside. Returns its corner count, and its face count in `faces`.
static int check_hull(int count, float allowed, int *faces) {
    crm_memory memory = {{NULL, NULL, NULL}, 0, 0, 0};
    crmd_polytope *hull;
    crmd_vec centroid;
    const char *why;
    assert_int_equal(crmd_polytope_build(&memory, points, count, &hull, &centroid, &why), CRM_OK);
    if (!hull) abort(); // the analyser does not know that a failed assertion ends the test
    assert_int_equal(memory.bytes, hull->size + CRM_ALIGNMENT);
    const int corner_count = hull->corner_count;
    assert_in_range(corner_count, CRMD_DIMENSIONS + 1, CRMD_MAX_CORNERS);
    const crmd_vec *corners = crmd_polytope_corners(hull);
    const float rounding = 3e-5f * hull->max_extent + 2e-6f * crmd_length(centroid);
    for (int i = 0; i < count; i++)
        assert_true(height_above(hull, crmd_sub(points[i], centroid)) <= rounding + allowed * hull->max_extent);
    for (int i = 0; i < corner_count; i++) {
        int source = 0;
        while (source < count && crmd_distance(crmd_sub(points[source], centroid), corners[i]) > 0) source++;
        assert_true(source < count);
        assert_true(crm_abs(height_above(hull, corners[i])) <= rounding);
    }

    // In 3D each edge must be run once each way, and Euler's formula hold; in 2D the faces are the edges.
    static int runs[CRMD_MAX_CORNERS][CRMD_MAX_CORNERS];
    memset(runs, 0, sizeof runs);
    const crmd_convex convex = {CRM_HULL, 0, crmd_zero(), hull};
    int sides = 0;
    *faces = crmd_convex_face_count(&convex);
    for (int face = 0; face < *faces; face++) {
        crmd_vec loop[CRMD_MAX_CORNERS], normal = crmd_zero();
        int index[CRMD_MAX_CORNERS];
        const int length = crmd_convex_face(&convex, face, loop, &normal);
        assert_in_range(length, CRMD_DIMENSIONS, corner_count);
        assert_true(crm_abs(crmd_length(normal) - 1) < 1e-6f);
        const float offset = crmd_dot(normal, crmd_convex_support(&convex, normal));
        for (int i = 0; i < length; i++) {
            assert_true(crmd_dot(normal, loop[i]) >= offset - rounding);
            for (index[i] = 0; crmd_distance(corners[index[i]], loop[i]) > 0;) index[i]++;
        }
        for (int i = 0; i < length && CRMD_DIMENSIONS == 3; i++) {
            const int next = (i + 1) % length;
            const exact side = exact_cross(exact_of(crmd_sub(loop[next], loop[i])), exact_of(normal));
            const double bulge = exact_dot(side, exact_of(crmd_sub(loop[(i + 2) % length], loop[i])));
            assert_true(bulge <= rounding * hull->max_extent);
            runs[index[i]][index[next]]++;
            sides++;
        }
    }
    for (int i = 0; i < corner_count; i++)
        for (int j = 0; j < i; j++) assert_true(runs[i][j] == runs[j][i] && runs[i][j] <= 1);
    assert_int_equal(CRMD_DIMENSIONS == 3 ? corner_count - sides / 2 + *faces - 2 : corner_count - *faces, 0);
    crmd_polytope_release(&memory, hull);
    assert_int_equal(memory.bytes, 0);
    return corner_count;
}

static void move_cloud(int count, crmd_vec scale, crmd_frame frame) {
    for (int i = 0; i < count; i++) points[i] = crmd_frame_point(frame, crmd_mul(points[i], scale));
}

static void hull_holds_every_point_at_any_scale(void **state) {
    (void)state;
    random_source random = {1};
    const float scales[] = {1e-3f, 1, 1e4f};
    for (int round = 0, faces; round < 300 * EFFORT; round++) {
        const int count = 6 + random_int(&random, 55);
        const float scale = scales[round % 3];
        for (int i = 0; i < count; i++) points[i] = round % 2 ? random_direction(&random) : random_vec(&random, -1, 1);
        const crmd_vec position = crmd_scale(random_vec(&random, -1, 1), round % 5 ? scale : 100 * scale);
        move_cloud(count, crmd_scale(random_vec(&random, 0.02f, 1), scale),
                   crmd_frame_make(position, random_rot(&random)));
        check_hull(count, 0, &faces);
    }
}

static void repeated_and_coplanar_points_leave_a_plain_box(void **state) {
    (void)state;
    random_source random = {2};
    for (int round = 0, faces; round < 100 * EFFORT; round++) {
        const int count = 300;
        for (int i = 0; i < count; i++) {
            points[i] = crmd_zero();
            for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
                points[i] = crmd_add_scaled(points[i], crmd_unit(axis), (float)(random_int(&random, 5) - 2) / 2);
        }
        crmd_box_corners(crmd_splat(1), points + random_int(&random, count - BOX_CORNERS));
        const crmd_rot rot = round % 4 ? random_rot(&random) : crmd_rot_identity();
        move_cloud(count, random_vec(&random, 0.1f, 1), crmd_frame_make(random_vec(&random, -3, 3), rot));
        assert_int_equal(check_hull(count, 0, &faces), BOX_CORNERS);
        assert_int_equal(faces, 2 * CRMD_DIMENSIONS);
    }
}

// Noise about as large as the tolerance for merging faces is the hardest to decide.
static void nearly_degenerate_clouds_give_sound_hulls(void **state) {
    (void)state;
    random_source random = {3};
    const float noises[] = {1e-7f, 1e-6f, 3e-6f, 1e-5f, 3e-5f, 1e-4f};
    for (int round = 0, faces; round < 240 * EFFORT; round++) {
        const int count = 60;
        const float noise = noises[round % 6];
        for (int i = 0; i < count; i++) {
            points[i] = crmd_max(crmd_min(random_vec(&random, -3, 3), crmd_splat(1)), crmd_splat(-1));
            points[i] = crmd_add(points[i], random_vec(&random, -noise, noise));
        }
        crmd_vec scale = crmd_splat(1);
        if (round / 6 % 2) scale.y = 1e-3f;
        move_cloud(count, scale, crmd_frame_make(crmd_zero(), round % 7 ? random_rot(&random) : crmd_rot_identity()));

        // A thin sheet's rim is sharp, so a point that is within rounding of both sides may be well past it.
        check_hull(count, 1e-6f / scale.y, &faces);
    }
}

static void prism_keeps_its_caps_whole(void **state) {
    (void)state;
    random_source random = {4};
    for (int sides = 3, faces; sides <= 64; sides++) {
        for (int i = 0; i < 2 * sides; i++) {
            const int side = i / 2;
            const crm_sincos turn = crm_sin_cos(2 * CRM_PI * (float)side / (float)sides);
            points[i] = crmd_add(crmd_scale(crmd_unit(0), turn.cos), crmd_scale(crmd_unit(1), turn.sin));
            points[i] = crmd_add_scaled(points[i], crmd_unit(2), (float)(i % 2));
        }
        move_cloud(2 * sides, crmd_splat(1), crmd_frame_make(crmd_zero(), random_rot(&random)));
        assert_int_equal(check_hull(2 * sides, 0, &faces), sides * (CRMD_DIMENSIONS - 1));
        assert_int_equal(faces, sides + 2 * (CRMD_DIMENSIONS - 2));
    }
}

static void sheet_a_millimetre_thick_and_kilometres_wide_is_a_hull(void **state) {
    (void)state;
    crmd_vec half = crmd_splat(5000);
    half.y = 0.0005f;
    crmd_box_corners(half, points);
    int faces;
    assert_int_equal(check_hull(BOX_CORNERS, 0, &faces), BOX_CORNERS);
}

static void dense_cloud_is_approximated_from_inside(void **state) {
    (void)state;
    random_source random = {5};
    for (int i = 0; i < DENSE; i++) points[i] = random_direction(&random);
    int faces;
    assert_int_equal(check_hull(DENSE, CRMD_DIMENSIONS == 3 ? 0.05f : 0.002f, &faces), CRMD_MAX_CORNERS);
}

static void flat_clouds_are_refused_with_a_reason(void **state) {
    (void)state;
    random_source random = {6};
    for (int round = 0; round < 300 * EFFORT; round++) {
        const int rank = round % (CRMD_DIMENSIONS + 1);
        const int count = rank == CRMD_DIMENSIONS ? random_int(&random, CRMD_DIMENSIONS + 1) : 20;
        crmd_vec scale = crmd_zero(), centroid;
        for (int axis = 0; axis < rank; axis++) scale = crmd_add(scale, crmd_unit(axis));
        for (int i = 0; i < count; i++) points[i] = random_vec(&random, -1, 1);
        const crmd_rot rot = round % 5 ? random_rot(&random) : crmd_rot_identity();
        move_cloud(count, scale, crmd_frame_make(random_vec(&random, -10, 10), rot));
        crm_memory memory = {{NULL, NULL, NULL}, 0, 0, 0};
        crmd_polytope *hull;
        const char *why = NULL;
        assert_int_equal(crmd_polytope_build(&memory, points, count, &hull, &centroid, &why), CRM_BAD_ARGUMENT);
        assert_non_null(why);
        assert_int_equal(memory.bytes, 0);
    }
}

static void *allocate_until(void *user, size_t size) { return (*(int *)user)-- > 0 ? malloc(size) : NULL; }

static void failed_allocation_leaks_nothing(void **state) {
    (void)state;
    crmd_box_corners(crmd_splat(1), points);
    for (int allowed = 0;; allowed++) {
        int left = allowed;
        crm_memory memory = {{allocate_until, NULL, &left}, 0, 0, 0};
        crmd_polytope *hull;
        crmd_vec centroid;
        const char *why;
        const crm_status status = crmd_polytope_build(&memory, points, BOX_CORNERS, &hull, &centroid, &why);
        crmd_polytope_release(&memory, hull);
        assert_int_equal(memory.bytes, 0);
        assert_int_equal(status, left < 0 ? CRM_OUT_OF_MEMORY : CRM_OK);
        if (left >= 0) break;
    }
}

static void bounds_support_and_sizes_agree_with_the_corners(void **state) {
    (void)state;
    random_source random = {7};
    const crm_geometry_type types[] = {CRM_BALL, CRM_CAPSULE, CRM_BOX, CRM_HULL};
    for (int round = 0; round < 200; round++) {
        crm_memory memory = {{NULL, NULL, NULL}, 0, 0, 0};
        crmd_polytope *hull;
        crmd_vec centroid;
        const char *why;
        for (int i = 0; i < 20; i++) points[i] = random_direction(&random);
        assert_int_equal(crmd_polytope_build(&memory, points, 20, &hull, &centroid, &why), CRM_OK);
        const crmd_convex c = {types[round % 4], 0.1f, random_vec(&random, 0.1f, 1), hull};
        const crmd_rot rot = random_rot(&random);
        const crmd_frame frame = crmd_frame_make(random_vec(&random, -5, 5), rot);
        const crmd_bounds bounds = crmd_convex_aabb(&c, frame);
        cloud core;
        cloud_of_core(&core, &c, frame);
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            double low, high;
            cloud_span(&core, exact_of(crmd_unit(axis)), &low, &high);
            const crmd_vec top = crmd_frame_point(frame, crmd_convex_support(&c, crmd_unrotate(rot, crmd_unit(axis))));
            assert_true(fabs(crmd_at(bounds.min, axis) - (low - 0.1)) < 1e-5);
            assert_true(fabs(crmd_at(bounds.max, axis) - (high + 0.1)) < 1e-5);
            assert_true(fabs(crmd_at(top, axis) - high) < 1e-5);
        }
        double max_extent = 0;
        for (int i = 0; i < core.count; i++) {
            const exact arm = exact_sub(core.at[i], exact_of(frame.position));
            max_extent = fmax(max_extent, sqrt(exact_dot(arm, arm)));
        }
        cloud_of_core(&core, &c, crmd_frame_identity());
        assert_true(fabs(crmd_convex_max_extent(&c) - max_extent) < 1e-5);
        assert_true(fabs(crmd_convex_min_extent(&c) - (0.1 - distance_to_point(&core, crmd_zero()))) < 1e-5);
        crmd_polytope_release(&memory, hull);
    }
}

static void plane_is_bounded_only_along_an_axis(void **state) {
    (void)state;
    const crmd_convex level = {CRM_PLANE, 0, crmd_unit(1), NULL};
    const crmd_bounds bounds = crmd_convex_aabb(&level, crmd_frame_make(crmd_splat(3), crmd_rot_identity()));
    assert_true(bounds.max.y == 3 && bounds.max.x == CRM_HUGE && crmd_largest(bounds.min) == -CRM_HUGE);
    const crmd_bounds tilted = crmd_convex_aabb(&level, crmd_frame_make(crmd_zero(), crmd_rot_exp(crmd_spin_z(1e-6f))));
    assert_true(crmd_smallest(tilted.max) == CRM_HUGE && crmd_largest(tilted.min) == -CRM_HUGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hull_holds_every_point_at_any_scale),
        cmocka_unit_test(repeated_and_coplanar_points_leave_a_plain_box),
        cmocka_unit_test(nearly_degenerate_clouds_give_sound_hulls),
        cmocka_unit_test(prism_keeps_its_caps_whole),
        cmocka_unit_test(sheet_a_millimetre_thick_and_kilometres_wide_is_a_hull),
        cmocka_unit_test(dense_cloud_is_approximated_from_inside),
        cmocka_unit_test(flat_clouds_are_refused_with_a_reason),
        cmocka_unit_test(failed_allocation_leaks_nothing),
        cmocka_unit_test(bounds_support_and_sizes_agree_with_the_corners),
        cmocka_unit_test(plane_is_bounded_only_along_an_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

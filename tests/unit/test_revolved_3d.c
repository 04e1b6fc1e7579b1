// Manifolds and sweeps of cylinders and cones. The truth is bounded by the hull that is inscribed in each, and a
// manifold's own points must confirm it.
#include "base/memory.h"
#include "carom/carom.h"
#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/facet.h"
#include "geometry/hull.h"
#include "geometry/nearest.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"

#include "random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Multiplies the number of random cases, for a long run by hand.
#ifndef EFFORT
#define EFFORT 1
#endif

#define MARGIN 0.02f
#define SLOP 0.005f

typedef enum form { CYLINDER, CONE, BALL, CAPSULE, BOX, ROCK, TRIANGLE, SLAB, FORMS } form;

typedef struct scene {
    crm_memory memory;
    crmd_facet_buffer facet;
    crmd_polytope *rock;
    crmd_convex a, b;
    crmd_frame b_in_a;
    crmd_axis_cache cache;
    crmd_manifold manifold;
    int label;
} scene;

// A regular shape has sizes in quarters, so that caps come flush and sides parallel.
static crmd_convex random_convex(random_source *random, scene *s, form kind, bool regular) {
    crmd_vec half = random_vec(random, 0.03f, 0.8f), points[9], center;
    if (regular) half = crmd_make(0.25f * (float)(1 + random_int(random, 2)), 0.25f, 0.5f);
    const float rounding = !regular && random_int(random, 4) == 0 ? 0.05f : 0;
    for (int i = 0; i < 9; i++) points[i] = crmd_mul(random_direction(random), half);
    switch (kind) {
    case BALL: return (crmd_convex){CRM_BALL, half.x, crmd_zero(), NULL};
    case CAPSULE: return (crmd_convex){CRM_CAPSULE, half.y, crmd_make(half.x, 0, 0), NULL};
    case BOX: return (crmd_convex){CRM_BOX, rounding, half, NULL};
    case SLAB: return (crmd_convex){CRM_BOX, 0, crmd_make(30, 0.5f, 30), NULL};
    case ROCK: {
        const char *why;
        assert_int_equal(crmd_polytope_build(&s->memory, points, 9, &s->rock, &center, &why), CRM_OK);
        return (crmd_convex){CRM_HULL, rounding, crmd_zero(), s->rock};
    }
    case TRIANGLE: {
        const crmd_facet facet = {{crmd_make(half.x, 0, 0), crmd_make(0, 0, half.z), crmd_make(-half.y, 0, -0.25f)}};
        const crmd_convex triangle = crmd_facet_convex(&facet, &s->facet, &center);
        crmd_build_facet_hull(&s->facet, crmd_direction(crmd_facet_area(&facet), crmd_zero()));
        return triangle;
    }
    default: return (crmd_convex){kind == CONE ? CRM_CONE : CRM_CYLINDER, rounding, {half.x, half.y, half.x}, NULL};
    }
}

static const crmd_manifold *collide(scene *s) {
    crmd_collide(&s->a, &s->b, s->b_in_a, MARGIN, SLOP, &s->cache, &s->manifold);
    return &s->manifold;
}

static void expect_at_most(const scene *s, const char *what, double value, double limit) {
    if (value <= limit) return;
    fail_msg("case %d, types %d and %d: %s is %g, over %g (gap %g, %d points)", s->label, s->a.type, s->b.type, what,
             value, limit, s->manifold.separation, s->manifold.count);
}

static float gap_along(const scene *s, crmd_vec normal) {
    const crmd_vec on_b = crmd_convex_support(&s->b, crmd_unrotate(s->b_in_a.rot, crmd_neg(normal)));
    return crmd_dot(normal, crmd_sub(crmd_frame_point(s->b_in_a, on_b), crmd_convex_support(&s->a, normal))) -
           s->a.radius - s->b.radius;
}

// Replaces a cylinder or cone with a prism or pyramid, and returns that for the caller to release.
static crmd_polytope *inscribe_hull(crm_memory *memory, crmd_convex *c, crmd_vec *center) {
    enum { SIDES = 12 };
    crmd_vec points[2 * SIDES];
    crmd_polytope *hull = NULL;
    const char *why;
    *center = crmd_zero();
    if (!crmd_is_revolved(c->type)) return NULL;
    for (int i = 0; i < 2 * SIDES; i++) {
        const crm_sincos turn = crm_sin_cos(2 * CRM_PI * (float)i / (float)SIDES);
        const float radius = crmd_rim_radius(c, i / SIDES);
        points[i] = crmd_make(radius * turn.cos, i < SIDES ? -c->half.y : c->half.y, radius * turn.sin);
    }
    assert_int_equal(crmd_polytope_build(memory, points, 2 * SIDES, &hull, center, &why), CRM_OK);
    *c = (crmd_convex){CRM_HULL, c->radius, crmd_zero(), hull};
    return hull;
}

// The normal of the inscribed hulls is near the best, wherever that is.
static crmd_vec normal_of_hulls(scene *s) {
    crmd_convex a = s->a, b = s->b;
    crmd_vec center_a, center_b;
    crmd_polytope *hull_a = inscribe_hull(&s->memory, &a, &center_a),
                  *hull_b = inscribe_hull(&s->memory, &b, &center_b);
    crmd_axis_cache cache = {0};
    crmd_manifold manifold;
    crmd_collide(&a, &b, crmd_frame_make(crmd_sub(crmd_frame_point(s->b_in_a, center_b), center_a), s->b_in_a.rot),
                 MARGIN, SLOP, &cache, &manifold);
    crmd_polytope_release(&s->memory, hull_a);
    crmd_polytope_release(&s->memory, hull_b);
    return manifold.normal;
}

static void check(scene *s, random_source *random) {
    const bool cached = s->cache.bits != 0;
    const crmd_manifold *m = collide(s);
    const float radius = s->a.radius + s->b.radius, core_gap = m->separation + radius;
    const float rounding = 8 * FLT_EPSILON * (crmd_convex_max_extent(&s->a) + crmd_convex_max_extent(&s->b) + 1);
    const float tie = rounding + 0.05f * SLOP;
    expect_at_most(s, "the normal's error", fabsf(crmd_length(m->normal) - 1), 2e-6);
    expect_at_most(s, "the gap's error", fabsf(m->separation - gap_along(s, m->normal)), rounding);

    float best = gap_along(s, normal_of_hulls(s));
    for (int i = 0; i < 24; i++) {
        const crmd_vec nearby = crmd_add_scaled(m->normal, random_direction(random), 1 / (float)(1 << i / 3));
        best = crm_max(best, gap_along(s, crmd_direction(nearby, m->normal)));
    }
    // Deep in, many normals are about as good. A cached one is kept in a shallow overlap.
    const float leeway = cached && core_gap > -CRMD_CACHED_AXIS_SLOPS * SLOP ? 1 : 0.02f;
    expect_at_most(s, "a better gap", m->separation > MARGIN ? best / 2 : best,
                   m->separation + tie + leeway * crm_max(-core_gap, 0));
    if (m->separation > MARGIN - tie) return;

    assert_in_range(m->count, 1, CRMD_MAX_POINTS);
    float deepest = CRM_HUGE;
    for (int i = 0; i < m->count; i++) {
        // Sides that lie along each other may stray sideways by as much as changes their distance by slop / 10.
        const float stray =
            (m->count == 2 ? sqrtf(0.2f * SLOP * (radius + 1.6f)) : 0.4f * SLOP) + 0.05f * crm_max(-core_gap, 0);
        const crmd_vec in_b = crmd_frame_local(s->b_in_a, m->points[i].on_b);
        expect_at_most(s, "a point's distance from A", crmd_convex_nearest(&s->a, m->points[i].on_a).distance, stray);
        expect_at_most(s, "a point's distance from B", crmd_convex_nearest(&s->b, in_b).distance, stray);
        expect_at_most(s, "the gap", m->separation, m->points[i].separation + tie);
        deepest = crm_min(deepest, m->points[i].separation);
    }
    expect_at_most(s, "the deepest separation", deepest, m->separation + tie);
}

static void for_all_pairs(uint64_t seed, int rounds, bool regular, void (*test)(scene *, random_source *)) {
    random_source random = {seed};
    for (int i = 0; i < EFFORT * rounds * 4 * FORMS; i++) {
        scene s;
        CRM_CLEAR(s);
        s.label = i;
        const crmd_convex revolved = random_convex(&random, &s, (form)(i % 2), regular);
        const crmd_convex other = random_convex(&random, &s, (form)(i / 4 % FORMS), regular);
        s.a = i & 2 ? revolved : other;
        s.b = i & 2 ? other : revolved;
        s.b_in_a = crmd_frame_make(random_vec(&random, -1, 1), regular ? crmd_rot_identity() : random_rot(&random));
        for (int turns = regular ? random_int(&random, 4) : 0; turns > 0; turns--)
            s.b_in_a.rot = crmd_rot_turn(s.b_in_a.rot, crmd_scale(crmd_unit(random_int(&random, 3)), CRM_PI / 2));
        test(&s, &random);
        crmd_polytope_release(&s.memory, s.rock);
    }
}

// Slides B along the normal until the gap is about `gap`.
static void bring_to_gap(scene *s, float gap) {
    for (int i = 0; i < 4; i++) {
        const crmd_manifold *m = collide(s);
        s->b_in_a.position = crmd_add_scaled(s->b_in_a.position, m->normal, gap - m->separation);
        s->cache.bits = 0;
    }
}

static void near_touching(scene *s, random_source *random) {
    const float ranges[] = {0, 0.0005f, 0.005f, 0.03f};
    bring_to_gap(s, ranges[random_int(random, 4)] * random_float(random, -1, 1));
    check(s, random);
}

static void after_a_move(scene *s, random_source *random) {
    near_touching(s, random);
    const float size = random_int(random, 2) ? 0.01f : 0.2f;
    s->b_in_a.rot = crmd_rot_turn(s->b_in_a.rot, random_spin(random, size));
    s->b_in_a.position = crmd_add(s->b_in_a.position, random_vec(random, -size / 3, size / 3));
    check(s, random);
    s->cache.bits = (uint64_t)random_int(random, 1 << 30) << random_int(random, 35);
    check(s, random);
}

static void on_a_grid(scene *s, random_source *random) {
    const float sizes[] = {1e-7f, 1e-6f, 1e-5f, 1e-4f, 1e-3f, 1e-2f};
    s->b_in_a.position = crmd_zero();
    for (int axis = 0; axis < 3; axis++)
        s->b_in_a.position =
            crmd_add_scaled(s->b_in_a.position, crmd_unit(axis), 0.25f * (float)(random_int(random, 7) - 3));
    check(s, random);
    s->b_in_a.rot = crmd_rot_turn(s->b_in_a.rot, random_spin(random, sizes[random_int(random, 6)]));
    s->b_in_a.position = crmd_add_scaled(s->b_in_a.position, random_direction(random), sizes[random_int(random, 6)]);
    if (random_int(random, 2)) s->cache.bits = 0;
    check(s, random);
}

// Both shapes fly and turn, the cylinder or cone mostly about its own axis.
static void swept(scene *s, random_source *random) {
    bring_to_gap(s, random_float(random, 0.01f, 0.5f));
    const crmd_vec normal = collide(s)->normal;
    crmd_swept_shape shapes[2];
    for (int side = 0; side < 2; side++) {
        const crmd_convex convex = side ? s->b : s->a;
        const crmd_frame frame = side ? s->b_in_a : crmd_frame_identity();
        const float extent = crmd_convex_max_extent(&convex);
        const float spin = crmd_is_revolved(convex.type) ? random_float(random, -10, 10) : 0;
        const crmd_spin rate = crmd_add_scaled(random_spin(random, extent < 2 ? (float)random_int(random, 3) : 0),
                                               crmd_rotate(frame.rot, crmd_unit(1)), spin);
        const crmd_vec velocity = crmd_add_scaled(random_vec(random, -0.5f, 0.5f), normal, side ? -0.5f : 0);
        const crmd_vec center = crmd_scale(random_direction(random), random_int(random, 4) ? 0 : 0.05f);
        shapes[side].path =
            (crmd_path){0,
                        crmd_dframe_make(crmd_dvec_of(crmd_frame_point(frame, crmd_neg(center))), frame.rot),
                        center,
                        velocity,
                        random_vec(random, -0.2f, 0.2f),
                        rate};
        crmd_swept_shape_set(&shapes[side], convex, crmd_frame_identity(), extent);
    }
    crmd_toi_query query = {.to = 1, .tolerance = 0.02f * SLOP, .slop = SLOP};
    const double time = fmin(crmd_time_of_impact(&shapes[0], &shapes[1], &query), 1);
    for (int i = 1; i <= 16; i++) {
        s->b_in_a = crmd_dframe_between(crmd_path_frame(&shapes[0].path, time * i / 16),
                                        crmd_path_frame(&shapes[1].path, time * i / 16));
        expect_at_most(s, "the depth before the time of impact", -collide(s)->separation, 0.05f * SLOP);
    }
}

static void manifolds_are_true_anywhere(CRM_MAYBE_UNUSED void **state) { for_all_pairs(1, 10, false, check); }

static void manifolds_are_true_near_touching_and_from_any_cache(CRM_MAYBE_UNUSED void **state) {
    for_all_pairs(2, 10, false, after_a_move);
    for_all_pairs(3, 5, true, after_a_move);
}

static void manifolds_are_true_with_flush_caps_and_parallel_sides(CRM_MAYBE_UNUSED void **state) {
    for_all_pairs(4, 15, true, on_a_grid);
}

static void nothing_overlaps_before_its_time_of_impact(CRM_MAYBE_UNUSED void **state) {
    for_all_pairs(5, 10, false, swept);
    for_all_pairs(6, 5, true, swept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(manifolds_are_true_anywhere),
        cmocka_unit_test(manifolds_are_true_near_touching_and_from_any_cache),
        cmocka_unit_test(manifolds_are_true_with_flush_caps_and_parallel_sides),
        cmocka_unit_test(nothing_overlaps_before_its_time_of_impact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

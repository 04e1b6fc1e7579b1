// Manifolds of every pair of convex shapes, against brute force and in the poses that stacks and piles are made of.
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/hull.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"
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

#define MARGIN 0.02f
#define SLOP 0.005f

typedef enum form { BALL, CAPSULE, BOX, ROUND_BOX, ROCK, ROUND_ROCK, BRICK, WEDGE, SEGMENT, PLANE, FORMS } form;

typedef struct scene {
    crm_memory memory;
    crmd_convex a, b;
    crmd_frame b_in_a;
    float scale; // of the margin and the slop
    crmd_axis_cache cache;
    crmd_manifold manifold;
    int label;
} scene;

static crmd_convex plain(crm_geometry_type type, crmd_vec half, float radius) {
    const crmd_convex c = {type, radius, half, NULL};
    return c;
}

static crmd_convex hull_of(crm_memory *memory, const crmd_vec *points, int count, float radius) {
    crmd_polytope *polytope;
    crmd_vec centroid;
    const char *why;
    assert_int_equal(crmd_polytope_build(memory, points, count, &polytope, &centroid, &why), CRM_OK);
    const crmd_convex c = {CRM_HULL, radius, crmd_zero(), polytope};
    return c;
}

static crmd_convex brick(crm_memory *memory, crmd_vec half) {
    crmd_vec corners[8];
    crmd_box_corners(half, corners);
    return hull_of(memory, corners, 1 << CRMD_DIMENSIONS, 0);
}

// A regular shape has sizes in quarters, so that faces come flush and edges parallel.
static crmd_convex random_convex(random_source *random, crm_memory *memory, form kind, float size, bool regular) {
    crmd_vec half = crmd_zero(), points[9];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float side = regular ? 0.25f * (float)(1 + random_int(random, 2)) : random_float(random, 0.03f, 0.8f);
        half = crmd_add_scaled(half, crmd_unit(axis), size * side);
    }
    const float radius = size * (regular ? 0.25f : random_float(random, 0.01f, 0.3f));
    const crmd_vec way = regular ? crmd_unit(random_int(random, CRMD_DIMENSIONS)) : random_direction(random);
    switch (kind) {
    case BALL: return plain(CRM_BALL, crmd_zero(), radius);
    case CAPSULE: return plain(CRM_CAPSULE, crmd_scale(way, half.x), radius);
    case SEGMENT:
        return plain(CRMD_DIMENSIONS == 2 ? CRM_SEGMENT : CRM_CAPSULE, crmd_scale(way, half.x),
                     CRMD_DIMENSIONS == 2 ? 0 : radius / 10);
    case BOX: return plain(CRM_BOX, half, 0);
    case ROUND_BOX: return plain(CRM_BOX, half, radius);
    case BRICK: return brick(memory, half);
    case PLANE: return plain(CRM_PLANE, way, 0);
    case WEDGE: crmd_box_corners(half, points); return hull_of(memory, points, 3 << (CRMD_DIMENSIONS - 2), 0);
    default:
        for (int i = 0; i < 9; i++) points[i] = crmd_mul(random_direction(random), half);
        return hull_of(memory, points, 5 + random_int(random, 5), kind == ROUND_ROCK ? radius : 0);
    }
}

static void release_shapes(scene *s) {
    crmd_polytope_release(&s->memory, (crmd_polytope *)s->a.polytope);
    crmd_polytope_release(&s->memory, (crmd_polytope *)s->b.polytope);
    assert_int_equal(s->memory.bytes, 0);
}

static const crmd_manifold *collide(scene *s) {
    // The analyser does not know that a failed assertion ends the test, so a hull might seem to be missing.
    if ((s->a.type == CRM_HULL && !s->a.polytope) || (s->b.type == CRM_HULL && !s->b.polytope)) abort();
    crmd_collide(&s->a, &s->b, s->b_in_a, MARGIN * s->scale, SLOP * s->scale, &s->cache, &s->manifold);
    return &s->manifold;
}

static void expect_at_most(const scene *s, const char *what, double value, double limit) {
    if (value <= limit) return;
    fail_msg("case %d, types %d and %d: %s is %g, over %g (gap %g, %d points)", s->label, s->a.type, s->b.type, what,
             value, limit, s->manifold.separation, s->manifold.count);
}

// How far a point is outside a core.
static double outside_core(const crmd_convex *c, crmd_frame frame, const cloud *core, crmd_vec point) {
    if (c->type == CRM_PLANE) return crmd_dot(c->half, crmd_frame_local(frame, point));
    return distance_to_point(core, point);
}

// Between the cores along a direction, with a plane taken at its origin.
static double gap_along(const scene *s, const cloud *a, const cloud *b, crmd_vec direction) {
    double low, high, unused;
    cloud_span(a, exact_of(direction), &unused, &high);
    cloud_span(b, exact_of(direction), &low, &unused);
    if (s->a.type == CRM_PLANE) high = 0;
    if (s->b.type == CRM_PLANE) low = exact_dot(exact_of(direction), exact_of(s->b_in_a.position));
    return low - high;
}

// Checks everything that a manifold promises. With a cached axis, a shallow overlap may keep an axis that is not the
// best.
static void check(scene *s) {
    const bool cached = s->cache.bits != 0;
    const crmd_manifold *m = collide(s);
    cloud a, b;
    cloud_of_core(&a, &s->a, crmd_frame_identity());
    cloud_of_core(&b, &s->b, s->b_in_a);
    const double radius = s->a.radius + s->b.radius, slop = SLOP * s->scale;
    double distance;
    if (s->a.type == CRM_PLANE)
        distance = gap_along(s, &a, &b, s->a.half) - radius;
    else if (s->b.type == CRM_PLANE)
        distance = gap_along(s, &a, &b, crmd_neg(crmd_rotate(s->b_in_a.rot, s->b.half))) - radius;
    else
        distance = signed_distance(&a, &b) - radius;

    const double size =
        crmd_convex_max_extent(&s->a) + crmd_convex_max_extent(&s->b) + crmd_length(s->b_in_a.position) + radius;
    const double rounding = 8 * FLT_EPSILON * size;
    const double tie = rounding + (s->a.type == CRM_BALL || s->b.type == CRM_BALL ? 0 : 0.05 * slop);
    expect_at_most(s, "the normal's error", fabs(crmd_length(m->normal) - 1), 2e-6);
    expect_at_most(s, "the gap's error", fabs(m->separation + radius - gap_along(s, &a, &b, m->normal)), rounding);
    const double core_gap = m->separation + radius;
    if (cached && core_gap < 0 && core_gap > -CRMD_CACHED_AXIS_SLOPS * slop)
        expect_at_most(s, "the distance between the cores", distance + radius, tie - core_gap);
    else if (distance > 0 && (radius == 0 || distance > MARGIN * s->scale))
        expect_at_most(s, "half the distance", distance / 2, m->separation + tie);
    else
        expect_at_most(s, "the distance", distance, m->separation + tie);

    double deepest = DBL_MAX;
    assert_in_range(m->count, 0, CRMD_MAX_POINTS);
    for (int i = 0; i < m->count; i++) {
        const crmd_vec on_a = m->points[i].on_a, on_b = m->points[i].on_b;
        const float separation = m->points[i].separation;
        const crmd_vec reached = crmd_add_scaled(on_a, m->normal, separation + (float)radius);
        expect_at_most(s, "a point's drift", crmd_distance(reached, on_b), rounding);
        expect_at_most(s, "a separation", separation, MARGIN * s->scale + tie);
        expect_at_most(s, "the gap", m->separation, separation + tie);

        // Edges that lie along each other may stray sideways by as much as changes their distance by slop / 10, and
        // the tolerance of clipping reaches farther past a pointed face's tip.
        const double stray = sqrt(0.2 * slop * radius) + 0.1 * slop + 4 * tie;
        expect_at_most(s, "a point's distance from A", outside_core(&s->a, crmd_frame_identity(), &a, on_a), stray);
        expect_at_most(s, "a point's distance from B", outside_core(&s->b, s->b_in_a, &b, on_b), stray);
        deepest = separation < deepest ? separation : deepest;
    }
    if (m->separation <= 0 || distance < 0.1 * slop - tie || (radius > 0 && distance < MARGIN * s->scale - tie))
        expect_at_most(s, "the deepest separation", deepest,
                       (distance > m->separation ? distance : m->separation) + tie);
}

// Slides B along the normal until the gap is about `gap`.
static void bring_to_gap(scene *s, float gap) {
    for (int i = 0; i < 4; i++) {
        s->cache.bits = 0;
        const crmd_manifold *m = collide(s);
        s->b_in_a.position = crmd_add_scaled(s->b_in_a.position, m->normal, gap - m->separation);
    }
    s->cache.bits = 0;
}

static crmd_rot random_quarter_turns(random_source *random) {
    crmd_rot rot = crmd_rot_identity();
    for (int i = random_int(random, 4); i > 0; i--)
        rot = crmd_rot_turn(rot, crmd_spin_scale(crmd_spin_unit(random_int(random, CRMD_SPIN_AXES)), CRM_PI / 2));
    return rot;
}

// Runs `place` and checks the result for each ordered pair of forms, with A and B of the given sizes.
static void for_all_pairs(uint64_t seed, int rounds, float size_a, float size_b, bool regular,
                          void (*place)(scene *, random_source *)) {
    random_source random = {seed};
    for (int i = 0; i < EFFORT * rounds * FORMS * FORMS; i++) {
        const form form_a = (form)(i % FORMS), form_b = (form)(i / FORMS % FORMS);
        if (form_a == PLANE && form_b == PLANE) continue;
        scene s;
        CRM_CLEAR(s);
        s.label = i;
        s.scale = crm_min(size_a, size_b);
        s.a = random_convex(&random, &s.memory, form_a, size_a, regular);
        s.b = random_convex(&random, &s.memory, form_b, size_b, regular);
        const crmd_vec position = crmd_scale(random_vec(&random, -1, 1), crm_max(size_a, size_b));
        s.b_in_a = crmd_frame_make(position, regular ? random_quarter_turns(&random) : random_rot(&random));
        place(&s, &random);
        check(&s);
        release_shapes(&s);
    }
}

static void anywhere(scene *s, random_source *random) {
    s->b_in_a.position = crmd_scale(s->b_in_a.position, random_float(random, 0, 1.5f));
}

static void near_touching(scene *s, random_source *random) {
    const float ranges[] = {0, 0.0005f, 0.005f, 0.03f};
    bring_to_gap(s, s->scale * ranges[random_int(random, 4)] * random_float(random, -1, 1));
}

static void cores_near_touching(scene *s, random_source *random) {
    bring_to_gap(s, s->scale * random_float(random, -0.001f, 0.001f) - s->a.radius - s->b.radius);
}

static void on_a_grid(scene *s, random_source *random) {
    s->b_in_a.position = crmd_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        s->b_in_a.position =
            crmd_add_scaled(s->b_in_a.position, crmd_unit(axis), 0.25f * (float)(random_int(random, 9) - 4));
}

static void nearly_on_a_grid(scene *s, random_source *random) {
    const float sizes[] = {1e-7f, 1e-6f, 1e-5f, 1e-4f, 1e-3f, 1e-2f};
    on_a_grid(s, random);
    s->b_in_a.rot = crmd_rot_turn(s->b_in_a.rot, random_spin(random, sizes[random_int(random, 6)]));
    s->b_in_a.position = crmd_add_scaled(s->b_in_a.position, random_direction(random), sizes[random_int(random, 6)]);
}

static void after_a_small_move(scene *s, random_source *random) {
    near_touching(s, random);
    collide(s);
    s->b_in_a.rot = crmd_rot_turn(s->b_in_a.rot, random_spin(random, 0.03f));
    s->b_in_a.position = crmd_add(s->b_in_a.position, random_vec(random, -0.01f, 0.01f));
}

static void after_a_large_move(scene *s, random_source *random) {
    near_touching(s, random);
    collide(s);
    s->b_in_a.rot = crmd_rot_turn(s->b_in_a.rot, random_spin(random, 0.3f));
    s->b_in_a.position = crmd_add(s->b_in_a.position, random_vec(random, -0.1f, 0.1f));
}

static void with_a_stale_cache(scene *s, random_source *random) {
    near_touching(s, random);
    const crmd_frame kept = s->b_in_a;
    s->b_in_a = crmd_frame_make(random_vec(random, -1, 1), random_rot(random));
    collide(s);
    if (random_int(random, 4) == 0) s->cache.bits = random_bits(random) & (random_int(random, 2) ? ~0ull : 0x3800FFull);
    s->b_in_a = kept;
}

static void any_pose_matches_brute_force(void **state) {
    (void)state;
    for_all_pairs(1, 10, 1, 1, false, anywhere);
}

static void touching_poses_match_brute_force(void **state) {
    (void)state;
    for_all_pairs(2, 10, 1, 1, false, near_touching);
    for_all_pairs(3, 3, 1, 1, false, cores_near_touching);
}

static void flush_faces_and_parallel_edges_match_brute_force(void **state) {
    (void)state;
    for_all_pairs(4, 10, 1, 1, true, on_a_grid);
    for_all_pairs(5, 10, 1, 1, true, nearly_on_a_grid);
}

static void cached_axes_are_safe_however_stale(void **state) {
    (void)state;
    for_all_pairs(6, 5, 1, 1, false, after_a_small_move);
    for_all_pairs(17, 5, 1, 1, false, after_a_large_move);
    for_all_pairs(7, 5, 1, 1, false, with_a_stale_cache);
    for_all_pairs(8, 3, 1, 1, true, with_a_stale_cache);
}

static void scale_makes_no_difference(void **state) {
    (void)state;
    for_all_pairs(9, 3, 1e-3f, 1e-3f, false, near_touching);
    for_all_pairs(10, 3, 1e4f, 1e4f, false, near_touching);
}

static void small_shapes_meet_huge_ones(void **state) {
    (void)state;
    for_all_pairs(11, 3, 400, 1, false, near_touching);
    for_all_pairs(12, 3, 1, 400, false, near_touching);
}

static scene scene_of(crmd_vec position, crmd_spin angle) {
    scene s;
    CRM_CLEAR(s);
    s.scale = 1;
    s.b_in_a = crmd_frame_make(position, crmd_rot_exp(angle));
    return s;
}

static crmd_vec middle_of_points(const crmd_manifold *m) {
    crmd_vec sum = crmd_zero();
    for (int i = 0; i < m->count; i++) sum = crmd_add(sum, m->points[i].on_a);
    return crmd_scale(sum, 1 / (float)m->count);
}

static void equal_boxes_meet_at_all_their_corners(void **state) {
    (void)state;
    random_source random = {13};
    for (int i = 0; i < 400; i++) {
        const crmd_vec half = crmd_splat(0.5f), way = crmd_scale(crmd_unit(i % CRMD_DIMENSIONS), i % 5 ? 1.0f : -1.0f);
        const float jitter = i < 40 ? 0 : 2e-5f;
        scene s = scene_of(crmd_add(way, random_vec(&random, -jitter, jitter)), random_spin(&random, jitter));
        s.a = i & 4 ? brick(&s.memory, half) : plain(CRM_BOX, half, 0);
        s.b = i & 8 ? brick(&s.memory, half) : plain(CRM_BOX, half, 0);
        const crmd_manifold *m = collide(&s);
        assert_int_equal(m->count, CRMD_MAX_POINTS);
        assert_true(crmd_distance(m->normal, way) < 1e-4f);
        assert_true(crmd_distance(middle_of_points(m), crmd_scale(way, 0.5f)) < 2e-4f);
        for (int k = 0; k < m->count; k++) assert_true(crmd_distance(crmd_abs(m->points[k].on_a), half) < 2e-4f);
        if (s.a.type == s.b.type) assert_false(m->normal_on_b);
        release_shapes(&s);
    }
}

// In 3D the turn leaves an octagon, of which a symmetric four must be kept.
static void turned_box_is_held_evenly(void **state) {
    (void)state;
    for (int i = 1; i < 40; i++) {
        const crmd_spin turn = crmd_spin_scale(crmd_spin_unit(1), 0.04f * (float)i);
        scene s = scene_of(crmd_scale(crmd_unit(1), 0.999f), turn);
        s.a = i % 2 ? brick(&s.memory, crmd_splat(0.5f)) : plain(CRM_BOX, crmd_splat(0.5f), 0);
        s.b = plain(CRM_BOX, crmd_splat(0.5f), 0);
        assert_int_equal(collide(&s)->count, CRMD_MAX_POINTS);
        assert_true(crmd_distance(middle_of_points(&s.manifold), crmd_scale(crmd_unit(1), 0.5f)) < 1e-4f);
        release_shapes(&s);
    }
}

// Overhanging and tilted, the best axis is often across two edges; one point there would let the shape rock.
static void nearly_flat_shapes_get_a_full_manifold(void **state) {
    (void)state;
    random_source random = {14};
    const form forms[] = {BOX, ROUND_BOX, BRICK, CAPSULE, PLANE};
    for (int i = 0; i < 1000; i++) {
        const form below = forms[i % 5], above = forms[i / 5 % 4];
        const crmd_vec shift = crmd_scale(random_vec(&random, -1, 1), below == CAPSULE ? 0.001f : 0.15f);
        scene s = scene_of(crmd_add_scaled(shift, crmd_unit(1), 1.5f), random_spin(&random, 0.005f));
        s.a = random_convex(&random, &s.memory, below, 1, true);
        s.b = random_convex(&random, &s.memory, above, 1, true);
        if (below == PLANE) s.a.half = crmd_unit(1);
        if (below == CAPSULE) s.a.half = crmd_scale(crmd_unit(0), 0.5f);
        if (above == CAPSULE) s.b.half = crmd_scale(crmd_unit(0), 0.5f);
        bring_to_gap(&s, random_float(&random, -0.003f, 0.003f));
        assert_in_range(collide(&s)->count, below == CAPSULE || above == CAPSULE ? 2 : CRMD_MAX_POINTS, 4);
        release_shapes(&s);
    }
}

// A drum, which is a disc in 2D, or a ball with as many corners as a hull may have.
static crmd_convex many_cornered(random_source *random, crm_memory *memory, bool drum) {
    crmd_vec points[128];
    for (int i = 0; i < 128; i++) {
        const int side = i / 2;
        const crm_sincos turn = crm_sin_cos(CRM_PI / 32 * (float)side);
        const crmd_vec rim = crmd_add_scaled(crmd_scale(crmd_unit(0), turn.cos), crmd_unit(1), turn.sin);
        points[i] = drum ? crmd_add_scaled(rim, crmd_unit(2), (float)(i % 2)) : random_direction(random);
    }
    return hull_of(memory, points, 128, 0);
}

// Brute force is too slow for these, but a pair of points on the two surfaces that attains the gap proves it.
static void largest_hulls_touch_where_their_gap_says(void **state) {
    (void)state;
    random_source random = {18};
    for (int i = 0; i < 8 * EFFORT; i++) {
        scene s = scene_of(crmd_zero(), crmd_spin_zero());
        s.a = many_cornered(&random, &s.memory, i & 1);
        s.b = many_cornered(&random, &s.memory, i & 2);
        for (s.label = 0; s.label < 20; s.label++) {
            const bool stacked = s.label % 2;
            const crmd_rot rot = stacked ? crmd_rot_exp(crmd_spin_z(random_float(&random, 0, 1))) : random_rot(&random);
            s.b_in_a = crmd_frame_make(stacked ? crmd_unit(CRMD_DIMENSIONS - 1) : random_direction(&random), rot);
            for (int k = 0; k < 3; k++) bring_to_gap(&s, -0.002f);
            const crmd_manifold *m = collide(&s);
            float deepest = CRM_HUGE;
            for (int k = 0; k < m->count; k++) {
                const crmd_vec in_b = crmd_frame_local(s.b_in_a, m->points[k].on_b);
                expect_at_most(&s, "off A", fabs(crmd_convex_nearest(&s.a, m->points[k].on_a).distance), SLOP / 5);
                expect_at_most(&s, "off B", fabs(crmd_convex_nearest(&s.b, in_b).distance), SLOP / 5);
                deepest = crm_min(deepest, m->points[k].separation);
            }
            expect_at_most(&s, "the deepest separation", fabs(deepest - m->separation), SLOP / 20);
            if (stacked && i % 4 == 3 && CRMD_DIMENSIONS == 3) assert_int_equal(m->count, 4);
        }
        release_shapes(&s);
    }
}

static void sharp_corners_apart_have_no_point(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        scene s = scene_of(crmd_splat(1.005f), crmd_spin_zero());
        s.a = i ? brick(&s.memory, crmd_splat(0.5f)) : plain(CRM_BOX, crmd_splat(0.5f), 0);
        s.b = plain(CRM_BOX, crmd_splat(0.5f), 0);
        assert_int_equal(collide(&s)->count, 0);
        assert_true(s.manifold.separation > 0.004f);
        release_shapes(&s);
    }
}

static void ball_over_a_huge_floor_gets_its_exact_normal(void **state) {
    (void)state;
    random_source random = {15};
    const crmd_vec up = crmd_unit(1), half = crmd_add_scaled(crmd_splat(200), up, -199.5f);
    for (int i = 0; i < 100; i++) {
        crmd_vec center = random_vec(&random, -199, 199);
        center.y = 0.75f + random_float(&random, -0.01f, 0.01f);
        scene s = scene_of(center, random_spin(&random, 3));
        s.a = i % 2 ? brick(&s.memory, half) : plain(CRM_BOX, half, 0);
        s.b = plain(CRM_BALL, crmd_zero(), 0.25f);
        const crmd_manifold *m = collide(&s);
        assert_int_equal(m->count, 1);
        assert_true(crmd_distance(m->normal, up) == 0 && m->separation == center.y - 0.75f);
        release_shapes(&s);
    }
}

static void normal_belongs_to_the_flat_shape(void **state) {
    (void)state;
    random_source random = {16};
    for (int i = 0; i < 6 * 3 * 2; i++) {
        const form flats[] = {BOX, BRICK, PLANE}, flat = flats[i / 6 % 3], small = (form)(i % 6);
        const bool flat_is_b = i >= 18;
        scene s = scene_of(crmd_zero(), random_spin(&random, 3));
        crmd_convex *floor_shape = flat_is_b ? &s.b : &s.a;
        *floor_shape = random_convex(&random, &s.memory, flat, 20, true);
        if (flat == PLANE) floor_shape->half = crmd_unit(1);
        *(flat_is_b ? &s.a : &s.b) = random_convex(&random, &s.memory, small, 1, false);
        s.b_in_a.position.y = crmd_convex_support(floor_shape, crmd_unit(1)).y + 0.5f;
        if (flat_is_b) s.b_in_a = crmd_frame_inverse(s.b_in_a);
        bring_to_gap(&s, 0.001f);
        assert_int_equal(collide(&s)->normal_on_b, flat_is_b);
        release_shapes(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_pose_matches_brute_force),
        cmocka_unit_test(touching_poses_match_brute_force),
        cmocka_unit_test(flush_faces_and_parallel_edges_match_brute_force),
        cmocka_unit_test(cached_axes_are_safe_however_stale),
        cmocka_unit_test(scale_makes_no_difference),
        cmocka_unit_test(small_shapes_meet_huge_ones),
        cmocka_unit_test(equal_boxes_meet_at_all_their_corners),
        cmocka_unit_test(turned_box_is_held_evenly),
        cmocka_unit_test(nearly_flat_shapes_get_a_full_manifold),
        cmocka_unit_test(largest_hulls_touch_where_their_gap_says),
        cmocka_unit_test(sharp_corners_apart_have_no_point),
        cmocka_unit_test(ball_over_a_huge_floor_gets_its_exact_normal),
        cmocka_unit_test(normal_belongs_to_the_flat_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

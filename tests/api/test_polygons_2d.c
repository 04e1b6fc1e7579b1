// Simple polygons: their pieces tile them, and give their mass.
#include "hills.h"

enum { MOST_CORNERS = 4096 };

static crmd_vec outline[2 * MOST_CORNERS];

// By the crossings of a ray.
static bool is_inside(int count, crmd_vec point) {
    bool inside = false;
    for (int i = 0; i < count; i++) {
        const crmd_vec a = outline[i], b = outline[(i + 1) % count];
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= point.x < a.x + (double)(b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside;
}

// The mass against Green's theorem, and random points against the outline. Returns the number of pieces.
static int check_polygon(int count, rng *random) {
    double area = 0, x = 0, y = 0, moment = 0;
    for (int i = 0; i < count; i++) {
        const crmd_vec a = outline[i], b = outline[(i + 1) % count];
        const double cross = (double)a.x * b.y - (double)a.y * b.x;
        area += cross / 2;
        x += cross * (a.x + b.x) / 6;
        y += cross * (a.y + b.y) / 6;
        moment += cross * (crmd_dot(a, a) + crmd_dot(a, b) + crmd_dot(b, b)) / 12;
    }
    crmd_world *world = outer_space();
    const crmd_body body =
        add_dynamic(world, crmd_simple_polygon(outline, count), crmd_zero(), &(crm_material){.density = 1});
    const crmd_mass mass = crmd_body_mass(world, body);
    assert_relative(mass.mass, fabs(area), 1e-4);
    assert_vec_near(mass.center, xy(x / area, y / area), 1e-3);
    assert_relative(mass.inertia, fabs(moment - (x * x + y * y) / area), 1e-3);
    for (int i = 0; i < 50; i++) {
        const crmd_vec point = in_cube(random, 10);
        assert_int_equal(crmd_world_overlap_point(world, point, NULL, NULL, 0), is_inside(count, point));
    }
    const int pieces = crmd_body_shapes(world, body, NULL, 0);
    crmd_world_destroy(world);
    return pieces;
}

static void reverse(int first, int last) {
    for (; first < last; first++, last--) {
        const crmd_vec swapped = outline[first];
        outline[first] = outline[last];
        outline[last] = swapped;
    }
}

static bool separates(crmd_vec a, crmd_vec b, crmd_vec p, crmd_vec q) {
    return crmd_cross(crmd_sub(b, a), crmd_sub(p, a)) * crmd_cross(crmd_sub(b, a), crmd_sub(q, a)) < 0;
}

// Random points, joined in any order and then uncrossed, which shortens the outline each time (2-opt).
static void draw_tangle(int count, rng *random) {
    for (int i = 0; i < count; i++) outline[i] = in_cube(random, 10);
    for (bool crossed = true; crossed;) {
        crossed = false;
        for (int i = 0; i < count; i++) {
            for (int k = i + 2; k < count; k++) {
                const crmd_vec a = outline[i], b = outline[i + 1], p = outline[k], q = outline[(k + 1) % count];
                if (!separates(a, b, p, q) || !separates(p, q, a, b)) continue;
                reverse(i + 1, k);
                crossed = true;
            }
        }
    }
}

TEST(random_polygons_of_either_winding_are_tiled_by_few_pieces) {
    rng random = {1};
    for (int count = 3; count < 70; count++) {
        draw_tangle(count, &random);
        int left_turns = 0;
        for (int i = 0; i < count; i++)
            left_turns += crmd_cross(crmd_sub(outline[(i + 1) % count], outline[i]),
                                     crmd_sub(outline[(i + 2) % count], outline[i])) > 0;
        for (int winding = 0; winding < 2; winding++, reverse(0, count - 1))
            assert_at_most(check_polygon(count, &random), 2 * fmax(left_turns, count - left_turns) + 1);
    }
}

TEST(repeated_and_collinear_points_and_bare_spikes_add_no_piece) {
    rng random = {2};
    const crmd_vec ell[] = {{2, 0}, {4, 0}, {4, 0}, {6, 0}, {6, 2}, {9, 5}, {6, 2}, {4, 2},
                            {2, 2}, {2, 6}, {0, 6}, {0, 3}, {0, 0}, {1, 0}, {2, 0}};
    for (int turn = 0; turn < 2 * COUNT(ell); turn++) {
        const crmd_pose pose = {crmd_zero(), turn % 2 ? 0.37f * (float)turn : 0};
        for (int i = 0; i < COUNT(ell); i++) outline[i] = crmd_to_world(pose, ell[(i + turn / 2) % COUNT(ell)]);
        assert_int_equal(check_polygon(COUNT(ell), &random), 2);
    }
}

TEST(a_comb_a_spiral_and_a_circle_keep_all_their_area) {
    rng random = {3};
    enum { TEETH = 100, TURN = 400, ROUND = 300 };
    // Many corners of the comb are in line with others that are not their neighbours.
    for (int i = 0; i < 4 * TEETH; i++) outline[i] = xy((i + 1) / 2 % (2 * TEETH) / 16.0 - 6, i % 4 < 2 ? 5 : -5);
    outline[4 * TEETH - 2].y = outline[4 * TEETH - 1].y = -6;
    assert_between(check_polygon(4 * TEETH, &random), TEETH, 2 * TEETH + 1);
    for (int i = 0; i < 2 * TURN; i++) {
        const double angle = 0.1 * (i < TURN ? i : 2 * TURN - 1 - i), radius = 1 + 0.2 * angle + 0.6 * (i < TURN);
        outline[i] = xy(radius * cos(angle), radius * sin(angle));
    }
    assert_at_most(check_polygon(2 * TURN, &random), 2 * TURN);
    // It is convex, but has more corners than a hull can.
    for (int i = 0; i < ROUND; i++) outline[i] = xy(9 * cos(2 * PI * i / ROUND), 9 * sin(2 * PI * i / ROUND));
    assert_between(check_polygon(ROUND, &random), 5, 30);
}

static void draw_gear(int count) {
    for (int i = 0; i < count; i++) {
        const double radius = i % 2 ? 9 : 8.9, angle = 2 * PI * i / count;
        outline[i] = xy(radius * cos(angle), radius * sin(angle));
    }
}

TEST(a_bad_polygon_is_refused_with_the_cause) {
    refusal_scene *scene = *state;
    const crmd_vec bow[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}}, pinched[] = {{0, 0}, {4, 0}, {4, 2}, {2, 0}, {0, 2}},
                   line[] = {{0, 0}, {1, 1}, {3, 3}, {1, 1}}, broken[] = {{0, 0}, {1, NAN}, {0, 1}};
    draw_gear(MOST_CORNERS + 2);
    const struct {
        crmd_geometry geometry;
        const char *words;
    } faults[] = {{crmd_simple_polygon(bow, 4), "crosses points[0] points[1] points[2] points[3]"},
                  {crmd_simple_polygon(pinched, 5), "touches points[3]"},
                  {crmd_simple_polygon(line, 4), "no area"},
                  {crmd_simple_polygon(broken, 3), "points[1] finite"},
                  {crmd_simple_polygon(bow, 2), "point_count 2"},
                  {crmd_simple_polygon(NULL, 3), "points null"},
                  {crmd_simple_polygon(outline, MOST_CORNERS + 2), "corners 4098 limit 4096"}};
    for (int i = 0; i < COUNT(faults); i++) {
        const crmd_shape_def def = {.geometry = faults[i].geometry};
        assert_refused(scene, !crmd_shape_create(scene->world, scene->body, &def).id, faults[i].words);
    }
}

TEST(a_polygon_may_have_as_many_corners_as_the_limit) {
    rng random = {4};
    draw_gear(MOST_CORNERS);
    assert_at_most(check_polygon(MOST_CORNERS, &random), MOST_CORNERS + 1);
}

TEST(a_shared_cup_holds_a_ball_at_any_scale_whichever_allocation_fails) {
    const crmd_vec cup[] = {{-1, 0}, {1, 0}, {1, 2}, {0.8f, 2}, {0.8f, 0.2f}, {-0.8f, 0.2f}, {-0.8f, 2}, {-1, 2}};
    failing_allocator memory_use = {0};
    const crmd_shared_geometry_def def = {crmd_simple_polygon(cup, COUNT(cup)),
                                          .allocator = {allocate, release, &memory_use}};
    crmd_shared_geometry *shared = NULL;
    for (int call = 1; !shared; call++) {
        assert_int_equal(memory_use.bytes, 0);
        memory_use = (failing_allocator){.failing_call = call};
        shared = crmd_shared_geometry_create(&def);
    }
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body body =
        crmd_body_create(world, &(crmd_body_def){.shape = {crmd_shared(shared), .scale = {-0.5f, 2}}});
    crmd_shared_geometry_release(shared);
    assert_relative(crmd_body_mass(world, body).mass, 1000 * (4 - 1.6 * 1.8), 1e-5);
    const crmd_body inside = add_dynamic(world, ball(0.3), xy(0, 4.5), NULL);
    check_copies_go_on_alike(world, 2);
    assert_near(crmd_body_position(world, inside).y, 0.7, 2 * RESTING_ERROR);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_polygons_of_either_winding_are_tiled_by_few_pieces),
        cmocka_unit_test(repeated_and_collinear_points_and_bare_spikes_add_no_piece),
        cmocka_unit_test(a_comb_a_spiral_and_a_circle_keep_all_their_area),
        SCENE_TEST(a_bad_polygon_is_refused_with_the_cause),
        cmocka_unit_test(a_polygon_may_have_as_many_corners_as_the_limit),
        cmocka_unit_test(a_shared_cup_holds_a_ball_at_any_scale_whichever_allocation_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Debug drawing: what the callbacks receive is the shapes' real boundary, and the marks are where they belong.
#include "refusal.h"

enum { MAX_LINES = 4096 };

// Everything that one call drew. Integrals over the triangles stand in for the triangles themselves.
typedef struct drawing {
    crmd_vec lines[MAX_LINES][2];
    int line_count, triangle_count, inside_out;
    double content;            // area in 2D; in 3D the volume of the cones from `center`
    double surface;            // area
    crmd_vec center;           // a point inside the shape
    crmd_vec leak;             // the sum of the triangles' vector areas, which is zero for a closed surface
    crmd_bounds extend_bounds; // of all points
    crm_color line_color, fill_color;
} drawing;

static void extend_bounds(drawing *drawn, crmd_vec point) {
    drawn->extend_bounds = crmd_bounds_join(drawn->extend_bounds, crmd_bounds_make(point, point));
}

static void note_line(void *user, crmd_vec from, crmd_vec to, crm_color color) {
    drawing *drawn = user;
    assert_true(drawn->line_count < MAX_LINES);
    drawn->lines[drawn->line_count][0] = from;
    drawn->lines[drawn->line_count++][1] = to;
    drawn->line_color = color;
    extend_bounds(drawn, from);
    extend_bounds(drawn, to);
}

static void note_triangle(void *user, crmd_vec a, crmd_vec b, crmd_vec c, crm_color color) {
    drawing *drawn = user;
    const crmd_spin area = crmd_spin_scale(crmd_cross(crmd_sub(b, a), crmd_sub(c, a)), 0.5f);
    const crmd_vec arm = crmd_sub(a, drawn->center);
    const double content =
        IS_3D ? crmd_spin_dot(area, spin_xyz(arm.x, arm.y, crmd_at(arm, CRMD_DIMENSIONS - 1))) / 3 : about_z(area);
    drawn->triangle_count++;
    drawn->inside_out += content < -1e-7;
    drawn->content += content;
    drawn->surface += crmd_spin_length(area);
    if (IS_3D)
        drawn->leak = crmd_add(drawn->leak, xyz(crmd_spin_dot(area, spin_xyz(1, 0, 0)),
                                                crmd_spin_dot(area, spin_xyz(0, 1, 0)), about_z(area)));
    drawn->fill_color = color;
    extend_bounds(drawn, a);
    extend_bounds(drawn, b);
    extend_bounds(drawn, c);
}

// The result lasts until the next call.
static const drawing *draw(const crmd_world *world, uint32_t show, crmd_bounds view, crmd_vec center) {
    static drawing drawn;
    drawn = (drawing){.center = center, .extend_bounds = crmd_bounds_empty()};
    assert_ok(crmd_world_draw(world, &(crmd_draw){note_line, note_triangle, &drawn, show, view}));
    return &drawn;
}

static const drawing *draw_all(const crmd_world *world, uint32_t show) {
    return draw(world, show, (crmd_bounds){0}, crmd_zero());
}

static crmd_bounds around(crmd_vec center, double reach) {
    return crmd_bounds_grow(crmd_bounds_make(center, center), (float)reach);
}

static uint32_t packed(crm_color color) { return (uint32_t)color.r << 16 | (uint32_t)color.g << 8 | color.b; }

static bool has_line(const drawing *drawn, crmd_vec near, crmd_vec direction) {
    for (int i = 0; i < drawn->line_count; i++) {
        const crmd_vec from = drawn->lines[i][0], along = crmd_sub(drawn->lines[i][1], from);
        if (crmd_distance(from, near) < 0.02 && crmd_dot(crmd_direction(along, crmd_zero()), direction) > 0.999)
            return true;
    }
    return false;
}

TEST(triangles_enclose_each_convex_shape_and_face_outwards) {
    rng random = {4};
    for (int trial = 0; trial < 48; trial++) {
        crmd_vec cloud[12];
        for (int i = 0; i < COUNT(cloud); i++)
            cloud[i] = xyz(uniform(&random, 0, 1), uniform(&random, 0, 2), uniform(&random, 0, 1));
        crmd_geometry geometry = trial % 3 == 0 ? crmd_hull(cloud, COUNT(cloud), 0) : convex_shape(trial, 0.5);
        if (trial >= 24) geometry.radius += 0.2f;
        crmd_body_def def = body_of(geometry, xyz(3, -2, 1), NULL);
        def.rotation = turned(spin_xyz(trial, 1, 0.3 * trial));
        def.shape.position = xy(1, 0);
        crmd_world *world = outer_space();
        const crmd_body body = crmd_body_create(world, &def);

        const drawing *drawn = draw(world, 0, (crmd_bounds){0}, crmd_body_center(world, body));
        const double content = crmd_body_mass(world, body).mass / 1000, chord_loss = geometry.radius > 0 ? 0.04 : 1e-4;
        assert_between(drawn->content / content, 1 - chord_loss, 1 + chord_loss / 4);
        assert_int_equal(drawn->inside_out, 0);
        assert_vec_near(drawn->leak, crmd_zero(), 1e-4);
        const crmd_bounds bounds = crmd_shape_bounds(world, first_shape(world, body));
        assert_vec_near(drawn->extend_bounds.min, bounds.min, 1e-4 + 0.06 * geometry.radius);
        assert_vec_near(drawn->extend_bounds.max, bounds.max, 1e-4 + 0.06 * geometry.radius);
        crmd_world_destroy(world);
    }
}

TEST(box_has_each_edge_once_and_so_do_its_bounds) {
    crmd_world *world = outer_space();
    add_dynamic(world, box(1, 2, 3), xy(5, 0), NULL);
    const uint32_t shows[] = {CRM_DRAW_SHAPES, CRM_DRAW_BOUNDS};
    for (int show = 0; show < COUNT(shows); show++) {
        const drawing *drawn = draw_all(world, shows[show]);
        double length = 0;
        for (int i = 0; i < drawn->line_count; i++) length += crmd_distance(drawn->lines[i][0], drawn->lines[i][1]);
        assert_int_equal(drawn->line_count, IS_3D ? 12 : 4);
        assert_near(length, IS_3D ? 24 : 6, 1e-5);
        assert_vec_near(drawn->extend_bounds.max, xyz(5.5, 1, 1.5), 1e-5);
    }
    crmd_world_destroy(world);
}

TEST(plane_is_drawn_across_the_view) {
    crmd_world *world = outer_space();
    add_static(world, crmd_plane(xy(-1, 2)), xy(0, 1), NULL);
    // In this view the plane rises from y = 5 to 7: it fills half of the square in 2D.
    const drawing *drawn = draw(world, 0, around(xy(10, 6), 2), xy(10, 0));
    assert_near(drawn->surface, IS_3D ? 4 * sqrt(20) : 8, 1e-3);
    assert_int_equal(drawn->inside_out, 0);
    assert_vec_near(drawn->extend_bounds.max, xyz(12, 7, 2), 1e-4);
    assert_true(drawn->line_count > 0);

    drawn = draw(world, 0, around(xy(0, 10), 2), crmd_zero());
    assert_int_equal(drawn->line_count + drawn->triangle_count, 0);
    drawn = draw_all(world, 0);
    assert_between(crmd_distance(drawn->extend_bounds.min, drawn->extend_bounds.max), 10, 1000);
    crmd_world_destroy(world);
}

TEST(shapes_out_of_view_disabled_or_destroyed_are_skipped) {
    crmd_world *world = outer_space();
    crmd_body bodies[4];
    for (int i = 0; i < COUNT(bodies); i++) bodies[i] = add_dynamic(world, cube(1), xy(10 * i, 0), NULL);
    crmd_body_destroy(world, bodies[0]);
    crmd_body_set_enabled(world, bodies[1], false);
    const drawing *drawn = draw(world, CRM_DRAW_SHAPES | CRM_DRAW_CENTERS, around(crmd_zero(), 25), crmd_zero());
    assert_vec_near(drawn->extend_bounds.min, xyz(19.5, -0.5, -0.5), 1e-5);
    assert_vec_near(drawn->extend_bounds.max, xyz(20.5, 0.5, 0.5), 1e-5);
    crmd_world_destroy(world);
}

TEST(colours_tell_the_kinds_of_shape_apart) {
    crmd_world *world = earth();
    add_static(world, cube(1), xy(0, 0), NULL);
    add_typed(world, CRM_KINEMATIC, cube(1), xy(10, 0), NULL);
    add_dynamic(world, cube(1), xy(20, 0), NULL);
    crmd_body_set_awake(world, add_dynamic(world, cube(1), xy(30, 0), NULL), false);
    add_sensor(world, cube(1), xy(40, 0));
    uint32_t colors[5];
    for (int i = 0; i < COUNT(colors); i++) {
        colors[i] = packed(draw(world, 0, around(xy(10 * i, 0), 1), crmd_zero())->fill_color);
        for (int other = 0; other < i; other++) assert_int_not_equal(colors[i], colors[other]);
    }
    crmd_world_destroy(world);
}

TEST(contacts_and_centres_are_marked_where_they_are) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_body_def def = body_of(ball(0.5), xy(2, 0.5), NULL);
    def.shape.position = xy(1, 0);
    crmd_body_create(world, &def);
    add_dynamic(world, ball(0.5), xy(-20, 500), NULL);
    // Long enough for it to sleep, which does not end its contact.
    run(world, 2);

    const drawing *drawn = draw_all(world, CRM_DRAW_CONTACTS);
    assert_true(has_line(drawn, xy(3, 0), xy(0, 1)));
    assert_at_most(crmd_distance(drawn->extend_bounds.min, drawn->extend_bounds.max), 1);
    drawn = draw_all(world, CRM_DRAW_CENTERS);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) assert_true(has_line(drawn, xy(3, 0.5), crmd_unit(axis)));
    crmd_world_destroy(world);
}

TEST(one_shape_is_drawn_in_the_given_colour_by_either_callback_alone) {
    const refusal_scene *scene = *state;
    static drawing drawn;
    const crm_color color = {1, 2, 3, 4};
    assert_ok(crmd_shape_draw(scene->world, scene->shape, &(crmd_draw){.line = note_line, .user = &drawn}, color));
    assert_ok(
        crmd_shape_draw(scene->world, scene->shape, &(crmd_draw){.triangle = note_triangle, .user = &drawn}, color));
    assert_int_equal(drawn.line_count, IS_3D ? 12 : 4);
    assert_near(drawn.content, 1, 1e-4);
    assert_memory_equal(&drawn.line_color, &color, sizeof color);
    assert_memory_equal(&drawn.fill_color, &color, sizeof color);
}

TEST(bad_requests_are_refused) {
    refusal_scene *scene = *state;
    const crm_color color = {0};
    assert_bad_argument(scene, crmd_world_draw(scene->world, NULL), "world_draw null");
    assert_bad_argument(scene, crmd_world_draw(scene->world, &(crmd_draw){.view.max.x = NAN}), "view.max.x");
    assert_bad_handle(scene, crmd_shape_draw(scene->world, (crmd_shape){0}, &(crmd_draw){0}, color), "shape_draw null");
    assert_int_equal(crmd_world_draw(NULL, &(crmd_draw){0}), CRM_BAD_ARGUMENT);
}

// Whether some line has an end at the point.
static bool reaches(const drawing *drawn, crmd_vec point) {
    for (int i = 0; i < 2 * drawn->line_count; i++)
        if (crmd_distance(drawn->lines[i / 2][i % 2], point) < 1e-4f) return true;
    return false;
}

TEST(joints_show_their_anchors_and_limits) {
    crmd_world *world = outer_space();
    const crmd_vec anchor = xyz(5, 6, 7);
    const crmd_body arm = add_dynamic(world, ball(0.1), crmd_add(anchor, xy(1, 0)), NULL);
    const struct {
        crmd_joint_def def;
        crmd_vec marks[2]; // from the anchor
    } cases[] = {{{CRM_HINGE_JOINT, .axis = xyz(0, 0, 1), .turn = {true, -0.5f, .high = 1}},
                  {xy(0.12 * cos(0.5), -0.12 * sin(0.5)), xy(0.12 * cos(1), 0.12 * sin(1))}},
                 {{CRM_SLIDER_JOINT, .axis = xy(0, 2), .slide = {true, -3, .high = 4}}, {xy(0, -3), xy(0, 4)}},
                 {{CRM_WHEEL_JOINT, .axis = xy(0, 2), .axle = xyz(0, 0, 1), .turn = {true, -0.5f, .high = 1}},
                  {xy(0.12 * cos(0.5), -0.12 * sin(0.5)), xy(0, 0.12)}},
                 {{CRM_DISTANCE_JOINT, .anchor_b = crmd_add(anchor, xy(2, 2))}, {xy(0, 0), xy(2, 2)}},
                 {{CRM_BALL_JOINT, .axis = xy(1, 0), .swing = {true, .high = 0.7f}},
                  {xy(0.12 * cos(0.7), 0.12 * sin(0.7)), xyz(0.12 * cos(0.7), 0, -0.12 * sin(0.7))}}};
    for (int i = 0; i < COUNT(cases) - !IS_3D; i++) {
        crmd_joint_def def = cases[i].def;
        def.body_b = arm;
        def.anchor = anchor;
        const crmd_joint joint = crmd_joint_create(world, &def);
        const drawing *drawn = draw_all(world, CRM_DRAW_JOINTS);
        assert_true(reaches(drawn, crmd_body_center(world, arm)));
        for (int k = 0; k < 2; k++) assert_true(reaches(drawn, crmd_add(anchor, cases[i].marks[k])));
        assert_int_equal(draw(world, CRM_DRAW_JOINTS, (crmd_bounds){xy(-9, -9), xy(-8, -8)}, anchor)->line_count, 0);
        crmd_body_set_enabled(world, arm, false);
        assert_int_equal(draw_all(world, CRM_DRAW_JOINTS)->line_count, 0);
        crmd_body_set_enabled(world, arm, true);
        crmd_joint_destroy(world, joint);
        assert_int_equal(draw_all(world, CRM_DRAW_JOINTS)->line_count, 0);
    }
    crmd_world_destroy(world);
}

TEST(a_body_is_drawn_at_any_pose) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    crmd_shape_create(world, scene->body, &(crmd_shape_def){cube(1), .position = xy(3, 0)});
    set_baseline(scene);
    static drawing drawn;
    drawn = (drawing){.center = xy(10, 20), .extend_bounds = crmd_bounds_empty()};
    const crmd_draw into = {note_line, note_triangle, .user = &drawn};
    const crm_color color = {1, 2, 3, 4};
    assert_ok(crmd_body_draw(world, scene->body, (crmd_pose){xy(10, 20), turned_z(PI / 2)}, &into, color));
    assert_vec_near(drawn.extend_bounds.min, xyz(9.5, 19.5, -0.5), 1e-4);
    assert_vec_near(drawn.extend_bounds.max, xyz(10.5, 23.5, 0.5), 1e-4);
    assert_near(drawn.content, 2, 1e-3);
    assert_int_equal(drawn.fill_color.b, 3);
    assert_bad_argument(scene, crmd_body_draw(world, scene->body, (crmd_pose){.position = xy(NAN, 0)}, &into, color),
                        "body_draw position.x");
    assert_bad_handle(scene, crmd_body_draw(world, (crmd_body){0}, (crmd_pose){0}, &into, color), "body_draw");
}

TEST(contact_rules_are_shown) {
    crmd_world *world = outer_space();
    const crmd_body belt = add_static(world, box(10, 1, 1), crmd_zero(), NULL);
    const crmd_shape shape = crmd_body_shape(world, belt);
    const uint32_t plain = packed(draw_all(world, CRM_DRAW_SHAPES)->line_color);
    assert_ok(crmd_shape_set_max_impulse(world, shape, 1));
    assert_int_not_equal(packed(draw_all(world, CRM_DRAW_SHAPES)->line_color), plain);
    assert_ok(crmd_shape_set_surface_velocity(world, shape, xy(-3, 0)));
    assert_true(has_line(draw_all(world, CRM_DRAW_SHAPES), xy(0.5, 0), xy(-1, 0)));
    assert_ok(crmd_body_set_ignoring(world, belt, add_dynamic(world, ball(0.1), xy(0, 3), NULL), true));
    assert_true(has_line(draw_all(world, CRM_DRAW_JOINTS), crmd_zero(), xy(0, 1)));
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_enclose_each_convex_shape_and_face_outwards),
        cmocka_unit_test(box_has_each_edge_once_and_so_do_its_bounds),
        cmocka_unit_test(plane_is_drawn_across_the_view),
        cmocka_unit_test(shapes_out_of_view_disabled_or_destroyed_are_skipped),
        cmocka_unit_test(colours_tell_the_kinds_of_shape_apart),
        cmocka_unit_test(contacts_and_centres_are_marked_where_they_are),
        SCENE_TEST(one_shape_is_drawn_in_the_given_colour_by_either_callback_alone),
        SCENE_TEST(a_body_is_drawn_at_any_pose),
        SCENE_TEST(bad_requests_are_refused),
        cmocka_unit_test(joints_show_their_anchors_and_limits),
        cmocka_unit_test(contact_rules_are_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Chains and pixel masks, and all terrain in the plane.
#include "terrain_cases.h"

static crmd_body add_facets(crmd_world *world, height_function *height, const crm_material *materials, int count,
                            bool one_sided) {
    crmd_vec points[GROUND_SIDE];
    uint8_t indices[GROUND_SIDE];
    for (int i = 0; i < GROUND_SIDE; i++) {
        const double x = GROUND_REACH - (double)i / GROUND_SAMPLES;
        points[i] = xy(x, height(x, 0));
        indices[i] = count > 1 && x > 0;
    }
    const crmd_chain_def def = {points, GROUND_SIDE, false, one_sided, materials, count, indices};
    return add_static(world, crmd_chain(&def), xy(0, 0), NULL);
}

static crmd_body add_field(crmd_world *world, height_function *height, const crm_material *material) {
    enum { SCALE = 32, WIDTH = 2 * GROUND_REACH * SCALE, HEIGHT = 5 * SCALE };
    static uint8_t pixels[HEIGHT][WIDTH];
    for (int x = 0; x < WIDTH; x++) {
        const double top = height((x + 0.5) / SCALE - GROUND_REACH, 0);
        for (int y = 0; y < HEIGHT; y++) pixels[y][x] = (y + 0.5) / SCALE - 1 < top;
    }
    const crmd_mask_def def = {WIDTH, HEIGHT, 1.0f / SCALE, .pixels = pixels[0]};
    return add_static(world, crmd_mask(&def), ground_corner(-1), material);
}

static crmd_shape add_mask(crmd_world *world, crmd_mask_def def) {
    return first_shape(world, add_static(world, crmd_mask(&def), xy(0, 0), NULL));
}

// A disc that rolls without slipping has two thirds of the acceleration of one that slides.
TEST(ball_rolls_down_a_slope_of_bits_as_the_formula_says) {
    enum { WIDTH = 1000, HEIGHT = 600, SCALE = 50 };
    const double degrees[] = {10, 5, 17, 30}, radii[] = {4, 12, 30};
    static uint8_t bits[HEIGHT][WIDTH / 8];
    for (int trial = 0; trial < COUNT(degrees); trial++) {
        const double angle = degrees[trial] * PI / 180;
        memset(bits, 0, sizeof bits);
        for (int x = 0; x < WIDTH; x++)
            for (int y = 0; y + 0.5 < 590 - (x + 0.5) * tan(angle); y++) bits[y][x / 8] |= 0x80 >> x % 8;
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY * SCALE), .units_per_meter = SCALE});
        add_mask(world, (crmd_mask_def){WIDTH, HEIGHT, .pixels = bits[0], .packed = true});
        for (int i = 0; i < COUNT(radii); i++) {
            const crmd_vec start = xy(50 + radii[i] * sin(angle), 590 - 50 * tan(angle) + radii[i] * cos(angle));
            const crmd_body body = add_dynamic(world, ball(radii[i]), start, NULL);
            run(world, 3);
            assert_relative(crmd_distance(crmd_body_position(world, body), start), GRAVITY * SCALE * sin(angle) / 3 * 9,
                            0.05);
            crmd_body_destroy(world, body);
        }
        crmd_world_destroy(world);
    }
}

TEST(ring_one_pixel_thick_holds_a_fast_ball) {
    crmd_world *world = world_from((crmd_world_def){.units_per_meter = 32});
    const crmd_shape mask = add_mask(world, (crmd_mask_def){.width = 100, .height = 100});
    crmd_shape_paint(world, mask, ball(41), (crmd_pose){.position = {50, 50}}, true);
    crmd_shape_paint(world, mask, ball(40), (crmd_pose){.position = {50, 50}}, false);
    const crmd_body body = launch(world, ball(0.4), xy(45, 57), &elastic, xy(3000, 1100), 0);
    for (int i = 0; i < 600; i++) {
        step(world);
        assert_at_most(crmd_distance(crmd_body_position(world, body), xy(50, 50)), 40.5);
    }
    assert_relative(speed_of(world, body), hypot(3000, 1100), 0.005);
    crmd_world_destroy(world);
}

// Sums over the drawn outline. Its ends cancel only if it is closed.
typedef struct outline {
    double area, length, ends;
} outline;

static void add_to_outline(void *user, crmd_vec from, crmd_vec to, CRM_MAYBE_UNUSED crm_color color) {
    outline *sum = user;
    sum->area += ((double)from.x * to.y - (double)from.y * to.x) / 2;
    sum->length += crmd_distance(from, to);
    sum->ends += sin(from.x + 1000.0 * from.y) - sin(to.x + 1000.0 * to.y);
}

static outline outline_of(const crmd_world *world, crmd_shape mask) {
    outline sum = {0};
    crmd_shape_draw(world, mask, &(crmd_draw){.line = add_to_outline, .user = &sum}, (crm_color){0});
    return sum;
}

TEST(edited_mask_has_the_closed_outline_of_one_made_afresh) {
    enum { WIDTH = 150, HEIGHT = 110 };
    static uint8_t pixels[HEIGHT][WIDTH], speckle[20][20];
    rng random = {3};
    crmd_world *world = outer_space();
    const crmd_shape mask = add_mask(world, (crmd_mask_def){.width = WIDTH, .height = HEIGHT});
    for (int edit = 0; edit < 80; edit++) {
        const crmd_vec center = crmd_add(xy(75, 55), in_cube(&random, 80));
        const double radius = uniform(&random, 1, 30);
        const crmd_cell corner = {(int)center.x, (int)center.y};
        const bool fill = edit % 3, stamp = edit % 4 == 3;
        for (int i = 0; i < 400; i++) speckle[i / 20][i % 20] = (uint8_t)below(&random, 256);
        if (stamp)
            crmd_shape_stamp(world, mask, &(crmd_mask_def){20, 20, .pixels = speckle[0], .threshold = 128}, corner,
                             fill);
        if (!stamp) crmd_shape_paint(world, mask, ball(radius), (crmd_pose){.position = center}, fill);
        int area = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const int x = i % WIDTH, y = i / WIDTH, u = x - corner.x, v = y - corner.y;
            if (stamp ? u >= 0 && u < 20 && v >= 0 && v < 20 && speckle[v][u] >= 128
                      : crmd_distance(xy(x + 0.5, y + 0.5), center) <= radius)
                pixels[y][x] = fill;
            area += pixels[y][x];
            if (crmd_shape_pixel(world, mask, (crmd_cell){x, y}) != pixels[y][x]) fail_msg("pixel %d, %d", x, y);
        }
        const crmd_shape fresh = add_mask(world, (crmd_mask_def){WIDTH, HEIGHT, .pixels = pixels[0]});
        const crmd_cell size = crmd_shape_grid_size(world, mask);
        assert_true(size.x == WIDTH && size.y == HEIGHT);
        const outline edited = outline_of(world, mask), made = outline_of(world, fresh);
        assert_memory_equal(&edited, &made, sizeof made);
        assert_near(edited.ends, 0, 1e-9);
        assert_near(edited.area, area, 0.3 * edited.length);
        crmd_shape_destroy(world, fresh);
    }
    crmd_world_destroy(world);
}

TEST(rectangle_keeps_its_corners) {
    crmd_world *world = outer_space();
    const crmd_shape mask = add_mask(world, (crmd_mask_def){.width = 100, .height = 100});
    crmd_shape_paint(world, mask, box(60, 30, 0), (crmd_pose){.position = {50, 40}}, true);
    assert_near(outline_of(world, mask).area, 1800, 1e-6);
    assert_near(outline_of(world, mask).length, 180, 1e-6);
    crmd_world_destroy(world);
}

TEST(carving_drops_what_rested_there_and_nothing_else) {
    limited_allocator store;
    crmd_world *world = limited_earth(&store);
    const crmd_shape mask = first_shape(world, add_field(world, flat, NULL));
    const crmd_body crate = add_dynamic(world, cube(0.4), xy(0, 0.2), NULL),
                    other = add_dynamic(world, cube(0.4), xy(5, 0.2), NULL);
    run(world, 1);
    const uint64_t hash = crmd_world_hash(world);
    for (int blocks = 0; store.left = blocks, crmd_shape_paint(world, mask, box(1, 1, 0), (crmd_pose){0}, false);
         blocks++)
        assert_int_equal(crmd_world_hash(world), hash);
    store.left = INT32_MAX;
    assert_false(crmd_shape_pixel(world, mask, crmd_shape_cell_at(world, mask, xy(0, -0.4))));
    assert_false(crmd_body_is_awake(world, other));
    run(world, 1);
    assert_vec_near(crmd_body_position(world, crate), xy(0, -0.3), RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(mask_takes_about_a_bit_a_pixel) {
    crmd_world *world = outer_space();
    const crmd_shape mask = add_mask(world, (crmd_mask_def){.width = 2048, .height = 2048});
    for (int i = 0; i < 300; i++)
        crmd_shape_paint(world, mask, ball(40), (crmd_pose){.position = xy(i * 6.5, 1000 + 300 * sin(i / 20.0))}, true);
    assert_at_most(8.0 * (double)crmd_world_stats(world).bytes / (2048 * 2048), 1.2);
    crmd_world_destroy(world);
}

TEST(loop_with_repeated_points_is_a_room) {
    const crmd_vec points[] = {{-1, -1}, {-1, -1}, {-1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, -1}, {-1, -1}};
    crmd_world *world = outer_space();
    add_static(world, crmd_chain(&(crmd_chain_def){points, COUNT(points), .loop = true, .one_sided = true}), xy(0, 0),
               NULL);
    const crmd_body body = launch(world, ball(0.1), xy(0, 0), &elastic, xy(90, 90), 0);
    run(world, 1);
    assert_at_most(max_coordinate_of(world, body), 0.901);
    assert_relative(speed_of(world, body), hypot(90, 90), 1e-3);
    crmd_world_destroy(world);
}

TEST(bad_chains_and_masks_are_refused) {
    refusal_scene *scene = *state;
    const crmd_vec points[] = {{0, 0}, {1, 0}, {2, NAN}};
    assert_refused(scene, refuses(scene, crmd_chain(NULL)), "terrain null");
    assert_refused(scene, refuses(scene, crmd_chain(&(crmd_chain_def){.points = points, .point_count = 3})),
                   "points[2].y finite");
    assert_refused(scene, refuses(scene, crmd_chain(&(crmd_chain_def){.points = points, .point_count = 1})),
                   "point_count 1");
    assert_refused(scene, refuses(scene, crmd_chain(&(crmd_chain_def){.point_count = 2})), "points null");
    assert_refused(scene, refuses(scene, crmd_chain(&(crmd_chain_def){points, 2, .part_materials = (uint8_t[]){3}})),
                   "part_materials[0] 3");
    assert_refused(
        scene,
        refuses(scene, crmd_chain(&(crmd_chain_def){points, 2, .materials = &(crm_material){.friction = -1}, 1})),
        "materials[0] friction");
    assert_refused(scene, refuses(scene, crmd_mask(&(crmd_mask_def){.width = 16385, .height = 1})),
                   "width limit 16384");
    assert_refused(scene, refuses(scene, crmd_mask(&(crmd_mask_def){8, 8, .pixel_size = -1})), "pixel_size");
    assert_refused(scene, refuses(scene, crmd_mask(&(crmd_mask_def){8, 8, .stride = 7})), "stride 7");
    assert_refused(scene, refuses(scene, (crmd_geometry){.type = CRM_MESH}), "geometry.type 2d");
    assert_bad_argument(scene, crmd_shape_paint(scene->world, scene->shape, ball(1), (crmd_pose){0}, true), "no mask");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TERRAIN_CASES,
        cmocka_unit_test(ball_rolls_down_a_slope_of_bits_as_the_formula_says),
        cmocka_unit_test(ring_one_pixel_thick_holds_a_fast_ball),
        cmocka_unit_test(edited_mask_has_the_closed_outline_of_one_made_afresh),
        cmocka_unit_test(rectangle_keeps_its_corners),
        cmocka_unit_test(carving_drops_what_rested_there_and_nothing_else),
        cmocka_unit_test(mask_takes_about_a_bit_a_pixel),
        cmocka_unit_test(loop_with_repeated_points_is_a_room),
        SCENE_TEST(bad_chains_and_masks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

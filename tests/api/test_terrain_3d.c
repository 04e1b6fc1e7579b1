// Meshes and height fields, and all terrain in space.
#include "terrain_cases.h"

enum { VERTICES = GROUND_SIDE * GROUND_SIDE, TRIANGLES = 2 * (GROUND_SIDE - 1) * (GROUND_SIDE - 1) };

static crmd_vec sample(height_function *height, int index) {
    const int column = index % GROUND_SIDE, row = index / GROUND_SIDE;
    const double x = (double)column / GROUND_SAMPLES - GROUND_REACH, z = (double)row / GROUND_SAMPLES - GROUND_REACH;
    return xyz(x, height(x, z), z);
}

// Each triangle has vertices of its own, as many files have them.
static crmd_body add_facets(crmd_world *world, height_function *height, const crm_material *materials, int count,
                            bool one_sided) {
    static crmd_vec vertices[3 * TRIANGLES];
    static int indices[3 * TRIANGLES];
    static uint8_t kinds[TRIANGLES];
    const int steps[6] = {0, GROUND_SIDE, 1, GROUND_SIDE, GROUND_SIDE + 1, 1};
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        const int cell = i / 6, corner = cell + cell / (GROUND_SIDE - 1);
        vertices[i] = sample(height, corner + steps[i % 6]);
        indices[i] = i;
        kinds[i / 3] = count > 1 && sample(flat, corner).x >= 0;
    }
    const crmd_mesh_def def = {vertices, 3 * TRIANGLES, indices, TRIANGLES, one_sided, materials, count, kinds};
    return add_static(world, crmd_mesh(&def), xy(0, 0), NULL);
}

static crmd_body add_field(crmd_world *world, height_function *height, const crm_material *material) {
    static float heights[VERTICES];
    for (int i = 0; i < VERTICES; i++) heights[i] = sample(height, i).y;
    const crmd_height_field_def def = {heights, GROUND_SIDE, GROUND_SIDE, .spacing_x = 1.0f / GROUND_SAMPLES,
                                       1.0f / GROUND_SAMPLES};
    return add_static(world, crmd_height_field(&def), ground_corner(0), material);
}

// A floor with a flat triangle, a repeated one, one wound backwards, and a vertex in the middle of another's edge.
TEST(untidy_mesh_is_still_one_floor) {
    const crmd_vec vertices[] = {{-9, 0, -9}, {-9, 0, 9}, {0, 0, 9}, {0, 0, -9}, {0, 0, 0.5f}, {9, 0, 9}, {9, 0, -9}};
    const int indices[] = {0, 1, 2, 0, 2, 3, 2, 0, 1, 2, 4, 3, 4, 4, 4, 4, 2, 5, 4, 6, 5, 3, 4, 6};
    crmd_world *world = sleepless_earth();
    add_static(world, crmd_mesh(&(crmd_mesh_def){vertices, COUNT(vertices), .indices = indices, COUNT(indices) / 3}),
               xy(0, 0), &slick);
    for (int trial = 0; trial < 4 * CONVEX_KINDS; trial++) {
        const double way = trial / CONVEX_KINDS % 2 ? -1 : 1, z = trial / CONVEX_KINDS / 2 ? 0.5 : -2;
        const crmd_body body =
            launch(world, convex_shape(trial, 0.2), xyz(-3 * way, 0.2, z), &slick, xy(4 * way, 0), 0);
        run(world, 1.5);
        assert_vec_near(crmd_body_position(world, body), xyz(3 * way, 0.2, z), 0.005);
        crmd_body_destroy(world, body);
    }
    crmd_world_destroy(world);
}

// The same box as a hull is the independent answer, for bodies that land on its faces, edges and corners.
TEST(mesh_of_a_box_is_hit_like_the_box) {
    const int indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                           2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    crmd_vec vertices[8];
    for (int i = 0; i < 8; i++) vertices[i] = xyz(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
    rng random = {11};
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        crmd_world *worlds[2] = {outer_space(), outer_space()};
        add_static(worlds[0], crmd_mesh(&(crmd_mesh_def){vertices, 8, indices, 12, .one_sided = one_sided}), xy(0, 0),
                   &elastic);
        add_static(worlds[1], cube(2), xy(0, 0), &elastic);
        for (int shot = 0; shot < 200; shot++) {
            crmd_body_def def = body_of(convex_shape(shot, 0.3), on_sphere(&random, 2.6), &elastic);
            def.velocity = crmd_scale(crmd_sub(in_cube(&random, 1.2), def.position), 10);
            def.rotation = any_rotation(&random);
            def.locks = CRM_LOCK_ROTATION;
            crmd_vec ends[2];
            for (int i = 0; i < 2; i++) {
                const crmd_body body = crmd_body_create(worlds[i], &def);
                run(worlds[i], 0.2);
                ends[i] = crmd_body_position(worlds[i], body);
                crmd_body_destroy(worlds[i], body);
            }
            assert_vec_near(ends[0], ends[1], 0.03);
        }
        for (int i = 0; i < 2; i++) crmd_world_destroy(worlds[i]);
    }
}

TEST(height_field_has_holes_and_materials) {
    const float heights[8] = {0};
    const crm_material materials[] = {{.friction = 1}, {.restitution = 1}};
    const crmd_height_field_def def = {heights, 4, 2, .materials = materials, 2, (uint8_t[]){0, CRM_HOLE, 1}};
    crmd_world *world = outer_space();
    add_static(world, crmd_height_field(&def), xy(0, 0), NULL);
    for (int i = 0; i < 3; i++) {
        const crmd_body body = launch(world, ball(0.2), xyz(i + 0.5, 1, 0.5), NULL, xy(0, -5), 0);
        run(world, 0.5);
        assert_vec_near(crmd_body_velocity(world, body), xy(0, ((double[]){0, -5, 5})[i]), 1e-3);
    }
    crmd_world_destroy(world);
}

TEST(bad_meshes_and_height_fields_are_refused) {
    refusal_scene *scene = *state;
    const crmd_vec vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, INFINITY}};
    const int indices[] = {0, 1, 2, 0, 1, 3, 0, -1, 2};
    const float heights[] = {0, 0, 0, 0, NAN, 0};
    assert_refused(scene, refuses(scene, crmd_mesh(&(crmd_mesh_def){vertices, 3, .indices = indices, 2})),
                   "indices[5] 3 vertices");
    assert_refused(scene, refuses(scene, crmd_mesh(&(crmd_mesh_def){vertices, 4, .indices = indices, 3})),
                   "indices[7] -1");
    assert_refused(scene, refuses(scene, crmd_mesh(&(crmd_mesh_def){vertices, 4, .indices = indices, 2})),
                   "vertices[3].z finite");
    assert_refused(scene, refuses(scene, crmd_mesh(&(crmd_mesh_def){vertices, 3, .indices = indices, INT32_MAX})),
                   "triangle_count limit");
    assert_refused(scene, refuses(scene, crmd_mesh(&(crmd_mesh_def){vertices, 3, .triangle_count = 1})),
                   "indices null");
    assert_refused(scene, refuses(scene, crmd_height_field(&(crmd_height_field_def){heights, 2, .rows = 3})),
                   "heights[4] finite");
    assert_refused(scene, refuses(scene, crmd_height_field(&(crmd_height_field_def){heights, 2, .rows = 16385})),
                   "rows limit");
    assert_refused(
        scene,
        refuses(scene, crmd_height_field(&(crmd_height_field_def){heights, 2, 2, .cell_materials = (uint8_t[]){1}})),
        "cell_materials[0]");
    assert_refused(scene, refuses(scene, (crmd_geometry){.type = CRM_MASK}), "geometry.type 3d");
}

// A tapered pole, of twelve hexagonal prisms.
static crmd_body add_pole(crmd_world *world, crmd_vec position, float spin) {
    const crmd_body pole =
        crmd_body_create(world, &(crmd_body_def){.position = position, .angular_velocity = {spin, 0, 0}});
    float radius = 0.75f;
    for (int piece = 0; piece < 12; piece++) {
        crmd_vec corners[12];
        for (int i = 0; i < COUNT(corners); i++) {
            const float angle = (float)(i % 6) * 1.0472f;
            corners[i] = xyz(radius * cosf(angle), 1.5 * (piece + (i >= 6)), radius * sinf(angle));
        }
        crmd_shape_create(world, pole, &(crmd_shape_def){.geometry = crmd_hull(corners, COUNT(corners), 0)});
        radius *= 0.9f;
    }
    return pole;
}

// One of their impacts meets a triangle in two manifolds, and misses it at first. The step must still end.
TEST(poles_that_topple_on_a_wavy_mesh_stay_on_it) {
    enum { SIDE = 41, MIDDLE = SIDE / 2 };
    static crmd_vec vertices[SIDE * SIDE];
    static int indices[6 * SIDE * SIDE];
    int count = 0;
    for (int i = 0; i < COUNT(vertices); i++) {
        const int column = i % SIDE, row = i / SIDE, cell[] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
        const float x = (float)(column - MIDDLE), z = (float)(row - MIDDLE);
        vertices[i] = xyz(x, 0.4f * sinf(0.6f * x) * sinf(0.7f * z), z);
        for (int j = 0; j < COUNT(cell) && column < SIDE - 1 && row < SIDE - 1; j++) indices[count++] = cell[j];
    }
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -10)});
    const crmd_mesh_def def = {vertices, COUNT(vertices), indices, .triangle_count = count / 3};
    add_static(world, crmd_mesh(&def), xy(0, 0), NULL);
    crmd_body poles[4];
    for (int i = 0; i < COUNT(poles); i++)
        poles[i] = add_pole(world, xyz((float)(4 * i - 6) + 0.01f * 20, 1, -8), 1 + 0.3f * (float)i);
    for (int i = 0; i < 200; i++) {
        step(world);
        assert_int_equal(crmd_world_stats(world).lost_time, 0);
    }
    for (int i = 0; i < COUNT(poles); i++) assert_at_least(crmd_body_center(world, poles[i]).y, 0);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TERRAIN_CASES,
        cmocka_unit_test(untidy_mesh_is_still_one_floor),
        cmocka_unit_test(mesh_of_a_box_is_hit_like_the_box),
        cmocka_unit_test(height_field_has_holes_and_materials),
        cmocka_unit_test(poles_that_topple_on_a_wavy_mesh_stay_on_it),
        SCENE_TEST(bad_meshes_and_height_fields_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

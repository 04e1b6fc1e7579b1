// Edges and faces that lie in or under a floor are not felt from above, however the floor was put together.
#include "stage.h"

// Slides a body along a floor whose top is y = 0, from x = 0.5 to 8.5.
static void check_slides(crmd_world *world, int kind, double speed, double sideways) {
    const crmd_vec velocity = xyz(speed, 0, sideways * speed);
    const crmd_body body = launch(world, convex_shape(kind, 0.2), xyz(0.5, 0.2, 0.5), &slick, velocity, 0);
    while (crmd_body_position(world, body).x < 8) {
        step(world);
        assert_near(crmd_body_position(world, body).y, 0.2, 0.002);
        assert_vec_near(crmd_mul(crmd_body_velocity(world, body), xyz(1, 0, 1)), velocity, 0.005 * speed);
    }
    crmd_body_destroy(world, body);
}

static void check_floor(crmd_world *world, double sideways) {
    const double speeds[] = {1.5, 7, 40};
    for (int i = 0; i < CONVEX_KINDS * COUNT(speeds); i++) check_slides(world, i, speeds[i / CONVEX_KINDS], sideways);
    crmd_world_destroy(world);
}

TEST(the_sharp_corners_of_flush_wedges_catch_nothing) {
    const crmd_vec corners[] = {xy(-0.3, 0), xy(0.3, 0), xy(0.1, -0.2)};
    crmd_vec storage[6];
    crmd_world *world = sleepless_earth();
    for (int i = 0; i < 17; i++) add_static(world, prism(corners, 3, 8, storage), xy(0.6 * i, 0), &slick);
    check_floor(world, 0.1);
}

// Every block keeps all its faces, so that there are two walls under each seam.
static crmd_world *earth_with_merged_blocks(double width) {
    crmd_world *world = sleepless_earth();
#ifndef HAS_MESHES
    enum { BLOCKS = 10 };
    crmd_vec points[6 * BLOCKS];
    for (int i = 0; i < 6 * BLOCKS; i++) {
        const int block = i / 6, steps[6][2] = {{0, 0}, {0, -1}, {1, -1}, {1, 0}, {0, 0}, {1, 0}};
        points[i] = xy(block + width * steps[i % 6][0], steps[i % 6][1]);
    }
    add_static(world, crmd_chain(&(crmd_chain_def){points, .point_count = COUNT(points)}), xy(0, 0), &slick);
#else
    enum { SIDE = 10, BLOCKS = SIDE * SIDE };
    static const int faces[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                  2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    static crmd_vec vertices[8 * BLOCKS];
    static int indices[36 * BLOCKS];
    for (int i = 0; i < 8 * BLOCKS; i++) {
        const int column = i / 8 % SIDE, row = i / 8 / SIDE;
        vertices[i] = xyz(column + width * (i & 1), (i >> 1 & 1) - 1, row + (i >> 2 & 1));
    }
    for (int i = 0; i < 36 * BLOCKS; i++) indices[i] = i / 36 * 8 + faces[i % 36];
    add_static(world, crmd_mesh(&(crmd_mesh_def){vertices, COUNT(vertices), indices, .triangle_count = 12 * BLOCKS}),
               xy(0, 0), &slick);
#endif
    return world;
}

TEST(blocks_merged_into_one_mesh_are_one_floor) {
    check_floor(earth_with_merged_blocks(1), 0.7);
    check_floor(earth_with_merged_blocks(1), 0.4);
}

TEST(so_are_blocks_that_overlap_or_all_but_meet) {
    check_floor(earth_with_merged_blocks(1.25), 0.1);
    check_floor(earth_with_merged_blocks(0.999999), 0.1);
}

static crmd_world *space_with_platform(void) {
    crmd_world *world = outer_space();
    crmd_body_def def = body_of(box(4, 1, 4), xy(2, -0.5), &slick);
    def.type = CRM_STATIC;
    def.shape.one_way = xy(0, 1);
    crmd_body_create(world, &def);
    return world;
}

TEST(a_round_body_passes_the_end_of_a_one_way_platform_but_lands_on_its_top) {
    const double speeds[] = {1, 12, 80}, depths[] = {0.02, 0.15, -0.01};
    for (int i = 0; i < 2 * COUNT(speeds) * COUNT(depths); i++) {
        const double speed = speeds[i / 2 % 3], depth = depths[i / 6];
        crmd_world *world = space_with_platform();
        const crmd_vec velocity = xy(speed, -0.01 * speed);
        const crmd_body body =
            launch(world, i % 2 ? ball(0.4) : capsule(0.2, 0.4), xy(-0.7, 0.4 - depth), &slick, velocity, 0);
        run(world, 3 / speed + 0.02);
        assert_vec_near(crmd_body_velocity(world, body), depth > 0 ? velocity : xy(speed, 0), 0.002 * speed);
        crmd_world_destroy(world);
    }
}

TEST(a_tilted_capsule_that_lands_across_the_end_of_a_one_way_platform_is_stopped) {
    crmd_world *world = space_with_platform();
    crmd_body_def def = body_of(capsule(1, 0.3), xy(-0.15, 1), &slick);
    def.rotation = turned_z(0.5);
    def.velocity = xy(0, -3);
    const crmd_body body = crmd_body_create(world, &def);
    run(world, 0.3);
    assert_at_least(crmd_body_velocity(world, body).y, -1.5);
    crmd_world_destroy(world);
}

TEST(a_cast_that_comes_down_on_a_seam_hits_the_plane) {
    crmd_world *world = outer_space();
#ifndef HAS_MESHES
    const crmd_vec points[] = {xy(-300, 0), xy(0, 0), xy(300, 0)};
    add_static(world, crmd_chain(&(crmd_chain_def){points, .point_count = 3}), xy(0, 0), NULL);
#else
    const crmd_vec vertices[] = {xyz(0, 0, -300), xyz(-300, 0, 0), xyz(0, 0, 300), xyz(300, 0, 0)};
    add_static(world, crmd_mesh(&(crmd_mesh_def){vertices, 4, (const int[]){0, 1, 2, 0, 2, 3}, .triangle_count = 2}),
               xy(0, 0), NULL);
#endif
    for (int i = 0; i < 50 * CONVEX_KINDS; i++) {
        const int place = i / CONVEX_KINDS;
        const crmd_collider collider = {convex_shape(i, 0.5), .position = xy(-1.3 + 0.008 * place, 0.51)};
        crmd_hit hit;
        assert_true(crmd_world_cast_shape(world, &collider, xy(2, -0.02), NULL, &hit));
        assert_near(0.02 * hit.fraction, 0.01, 1e-4);
        assert_vec_near(hit.normal, xy(0, 1), 1e-3);
    }
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sharp_corners_of_flush_wedges_catch_nothing),
        cmocka_unit_test(blocks_merged_into_one_mesh_are_one_floor),
        cmocka_unit_test(so_are_blocks_that_overlap_or_all_but_meet),
        cmocka_unit_test(a_round_body_passes_the_end_of_a_one_way_platform_but_lands_on_its_top),
        cmocka_unit_test(a_tilted_capsule_that_lands_across_the_end_of_a_one_way_platform_is_stopped),
        cmocka_unit_test(a_cast_that_comes_down_on_a_seam_hits_the_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

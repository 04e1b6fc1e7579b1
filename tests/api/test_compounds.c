// Bodies that one call makes of many convex pieces.
#include "hills.h"

#include <stdlib.h>

// Unit cubes in a staircase, from the origin.
static crmd_geometry stairs(crmd_piece *pieces, int count) {
    for (int i = 0; i < count; i++) pieces[i] = (crmd_piece){cube(1), .position = xy(i, i)};
    return crmd_compound(pieces, count);
}

TEST(a_compound_has_the_mass_of_its_pieces_and_stays_where_it_is_put) {
    enum { PIECES = 1000 };
    static crmd_piece pieces[PIECES];
    crmd_world *world = outer_space();
    const crmd_vec position = xy(700.3, -900.1);
    const crmd_body body = add_dynamic(world, stairs(pieces, PIECES), position, &(crm_material){.density = 2});
    assert_int_equal(crmd_body_shapes(world, body, NULL, 0), PIECES);
    const crmd_mass mass = crmd_body_mass(world, body);
    assert_relative(mass.mass, 2.0 * PIECES, 1e-6);
    assert_vec_near(mass.center, xy((PIECES - 1) / 2.0, (PIECES - 1) / 2.0), 1e-3);
    // A cube's m / 6, and twice the variance (n^2 - 1) / 12 of its position along an axis.
    assert_relative(moment_about_z(mass.inertia), 2.0 * PIECES * (1 + (PIECES * PIECES - 1)) / 6, 1e-5);
    assert_vec_near(crmd_body_position(world, body), position, 2e-4);
    crmd_world_destroy(world);
}

enum { BRICKS = 600 };

// A wall of unit cubes. One far outweighs all the others, and one is so far away that it has most of the inertia.
static crmd_vec brick_position(int i) { return i == 200 ? xy(3000, -2000) : xy(i % 30, floor(i / 30.0)); }
static double brick_mass(int i) { return i == 100 ? 1e8 : 1 + i % 7; }

static crmd_body add_wall_of_bricks(crmd_world *world, crmd_shape bricks[BRICKS]) {
    const crmd_body body = crmd_body_create(world, NULL);
    for (int i = 0; i < BRICKS; i++) {
        const crm_material material = {.density = (float)brick_mass(i)};
        bricks[i] =
            crmd_shape_create(world, body, &(crmd_shape_def){cube(1), brick_position(i), .material = &material});
    }
    return body;
}

static void expect_mass_of_bricks_from(const crmd_world *world, crmd_body body, int first) {
    double mass = 0, x = 0, y = 0, moment = 0;
    for (int i = first; i < BRICKS; i++) {
        mass += brick_mass(i);
        x += brick_mass(i) * brick_position(i).x;
        y += brick_mass(i) * brick_position(i).y;
    }
    for (int i = first; i < BRICKS; i++) {
        const double dx = brick_position(i).x - x / mass, dy = brick_position(i).y - y / mass;
        moment += brick_mass(i) * (1 / 6.0 + dx * dx + dy * dy);
    }
    const crmd_mass found = crmd_body_mass(world, body);
    assert_relative(found.mass, mass, 5e-5);
    assert_vec_near(found.center, xy(x / mass, y / mass), 2e-4);
    assert_relative(moment_about_z(found.inertia), moment, 5e-5);
}

TEST(a_large_compound_has_the_mass_of_what_is_left_after_every_removal) {
    crmd_world *world = outer_space();
    crmd_shape bricks[BRICKS];
    const crmd_body body = add_wall_of_bricks(world, bricks);
    for (int i = 0; i < BRICKS - 1; i++) {
        assert_ok(crmd_shape_destroy(world, bricks[i]));
        expect_mass_of_bricks_from(world, body, i + 1);
    }
    assert_vec_near(crmd_body_position(world, body), xy(0, 0), 1e-3);
    crmd_world_destroy(world);
}

TEST(rounding_does_not_add_up_in_a_compound_whose_shapes_come_and_go) {
    crmd_world *world = outer_space();
    crmd_shape bricks[BRICKS];
    const crmd_body body = add_wall_of_bricks(world, bricks);
    for (int i = 0; i < 300; i++) assert_ok(crmd_shape_destroy(world, bricks[i]));
    for (int i = 0; i < 20000; i++) {
        const crmd_shape_def def = {cube(0.7), xy(i % 11, 3), .material = &(crm_material){.density = 9.3f}};
        assert_ok(crmd_shape_destroy(world, crmd_shape_create(world, body, &def)));
    }
    expect_mass_of_bricks_from(world, body, 300);
    crmd_world_destroy(world);
}

TEST(copies_of_a_compound_that_is_losing_its_shapes_go_on_with_the_same_bits) {
    crmd_world *worlds[3] = {earth()};
    add_static(worlds[0], box(100, 1, 100), xy(0, 9), NULL);
    crmd_shape bricks[BRICKS];
    const crmd_body body = add_wall_of_bricks(worlds[0], bricks);
    for (int i = 0; i < 300; i++) assert_ok(crmd_shape_destroy(worlds[0], bricks[i]));
    step(worlds[0]);
    for (int i = 300; i < 310; i++) assert_ok(crmd_shape_destroy(worlds[0], bricks[i]));
    const size_t size = crmd_world_save(worlds[0], NULL, 0);
    void *bytes = malloc(size);
    crmd_world_save(worlds[0], bytes, size);
    worlds[1] = crmd_world_load(bytes, size, NULL);
    worlds[2] = crmd_world_clone(worlds[0], NULL);
    free(bytes);
    for (int i = BRICKS - 1; i > 310; i--) {
        for (int w = 0; w < 3; w++) {
            assert_ok(crmd_shape_destroy(worlds[w], bricks[i]));
            if (i % 20 == 0) step(worlds[w]);
            const crmd_mass own = crmd_body_mass(worlds[w], body), original = crmd_body_mass(worlds[0], body);
            assert_memory_equal(&own, &original, sizeof own);
            assert_int_equal(crmd_world_hash(worlds[w]), crmd_world_hash(worlds[0]));
        }
    }
    for (int w = 0; w < 3; w++) crmd_world_destroy(worlds[w]);
}

enum { PLANKS = 120 };

// A row of unit cubes that rests on the floor, each with a contact.
static crmd_body add_resting_row(crmd_world *world, crmd_shape planks[PLANKS]) {
    add_static(world, box(400, 1, 10), xy(0, -1), NULL);
    const crmd_body body = crmd_body_create(world, NULL);
    for (int i = 0; i < PLANKS; i++)
        planks[i] = crmd_shape_create(world, body, &(crmd_shape_def){cube(1), .position = xy(i, 0)});
    run(world, 0.1);
    return body;
}

TEST(the_contacts_of_a_compound_stay_where_they_are_while_it_loses_shapes) {
    crmd_world *world = earth();
    crmd_shape planks[PLANKS];
    const crmd_body body = add_resting_row(world, planks);
    crmd_contact before[PLANKS], after[PLANKS];
    assert_int_equal(crmd_body_contacts(world, body, before, PLANKS), PLANKS);
    for (int left = PLANKS - 1; left > 0; left--) {
        assert_ok(crmd_shape_destroy(world, planks[left]));
        // This takes the slot of the shape that has just gone, and has no pairs.
        assert_ok(crmd_shape_destroy(world, crmd_shape_create(world, body, &(crmd_shape_def){.geometry = ball(0.1)})));
        assert_int_equal(crmd_body_contacts(world, body, after, PLANKS), left);
        for (int i = 0; i < left; i++) {
            assert_true(crmd_shape_exists(world, after[i].shape));
            for (int j = 0; j < PLANKS; j++)
                if (before[j].shape.id == after[i].shape.id) assert_vec_near(after[i].point, before[j].point, 1e-3);
        }
    }
    crmd_world_destroy(world);
}

TEST(a_resting_compound_and_its_copies_lose_shapes_alike_and_stay_at_rest) {
    crmd_world *world = earth();
    crmd_shape planks[PLANKS];
    const crmd_body body = add_resting_row(world, planks);
    for (int i = 0; i < PLANKS - 10; i += 10) {
        for (int k = 0; k < 5; k++) assert_ok(crmd_shape_destroy(world, planks[i + k]));
        const size_t size = crmd_world_save(world, NULL, 0);
        void *bytes = malloc(size);
        crmd_world_save(world, bytes, size);
        crmd_world *worlds[3] = {world, crmd_world_load(bytes, size, NULL), crmd_world_clone(world, NULL)};
        free(bytes);
        for (int w = 0; w < 3; w++) {
            for (int k = 5; k < 10; k++) assert_ok(crmd_shape_destroy(worlds[w], planks[i + k]));
            run(worlds[w], 0.05);
            assert_int_equal(crmd_world_hash(worlds[w]), crmd_world_hash(world));
            if (w) crmd_world_destroy(worlds[w]);
        }
        assert_vec_near(crmd_shape_pose(world, planks[PLANKS - 1]).position, xy(PLANKS - 1, 0), RESTING_ERROR);
        assert_int_equal(crmd_body_contacts(world, body, NULL, 0), PLANKS - 10 - i);
    }
    crmd_world_destroy(world);
}

TEST(each_piece_is_a_shape_with_the_definition_or_a_material_of_its_own) {
    crmd_world *world = outer_space();
    crmd_piece pieces[2];
    const crmd_shape_def def = {stairs(pieces, 2), xy(5, 0),           turned_z(PI / 2),
                                &two_materials[0], .filter.layers = 4, .user_data = world};
    pieces[1].material = &two_materials[1];
    const crmd_body body = add_dynamic(world, ball(1), crmd_zero(), NULL);
    for (int round = 0; round < 2; round++) {
        const crmd_shape first = crmd_shape_create(world, body, &def);
        crmd_shape shapes[5];
        assert_int_equal(crmd_body_shapes(world, body, shapes, 5), 3 + 2 * round);
        assert_same(first, shapes[1 + 2 * round]);
        for (int i = 0; i < 2; i++) {
            const crmd_shape shape = shapes[1 + 2 * round + i];
            assert_vec_near(crmd_shape_pose(world, shape).position, xy(5 - i, i), 1e-5);
            assert_int_equal(crmd_shape_part_material(world, shape, 0).id, two_materials[i].id);
            assert_int_equal(crmd_shape_filter(world, shape).layers, 4);
            assert_ptr_equal(crmd_shape_user_data(world, shape), world);
        }
        assert_relative(crmd_body_mass(world, body).mass, 1000 * ((IS_3D ? 4 * PI / 3 : PI) + 2 + 2 * round), 1e-5);
    }
    crmd_world_destroy(world);
}

TEST(an_arch_stands_over_a_ball_without_touching_it) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_piece pieces[] = {{hexagon(0.5, 2), .position = xy(-1.5, 0.5)},
                                 {hexagon(0.5, 2), .position = xy(1.5, 0.5)},
                                 {box(4, 0.4, 2), .position = xy(0, 1.2)}};
    const crmd_body under = add_dynamic(world, ball(0.4), xy(0, 0.4), NULL);
    const crmd_body arch = add_dynamic(world, crmd_compound(pieces, COUNT(pieces)), xy(0, 0.3), NULL);
    check_copies_go_on_alike(world, 1.5);
    assert_vec_near(crmd_body_position(world, arch), crmd_zero(), RESTING_ERROR);
    assert_vec_near(crmd_body_position(world, under), xy(0, 0.4), RESTING_ERROR);
    assert_false(crmd_body_is_awake(world, arch));
    crmd_world_destroy(world);
}

TEST(a_bad_piece_is_named_and_no_shape_is_made) {
    refusal_scene *scene = *state;
    crmd_piece pieces[3];
    const crmd_vec line[] = {xy(0, 0), xy(1, 0), xy(2, 0), xy(3, 0)};
    const struct {
        crmd_piece piece;
        const char *words;
    } faults[] = {{{.geometry = crmd_hull(line, 4, 0)}, "pieces[2] flat"},
                  {{.geometry = crmd_plane(xy(0, 1))}, "pieces[2] plane"},
                  {{.geometry = crmd_compound(pieces, 1)}, "pieces[2] compound convex"},
                  {{cube(1), .position = xy(NAN, 0)}, "pieces[2] position"},
                  {{cube(1), .material = &(crm_material){.friction = -1}}, "pieces[2] friction"}};
    crmd_shape_def def = {.geometry = stairs(pieces, 3)};
    pieces[0].geometry = hexagon(1, 1);
    for (int i = 0; i < COUNT(faults); i++) {
        pieces[2] = faults[i].piece;
        assert_refused(scene, !crmd_shape_create(scene->world, scene->body, &def).id, faults[i].words);
    }
    def.geometry = crmd_compound(pieces, 0);
    assert_refused(scene, !crmd_shape_create(scene->world, scene->body, &def).id, "count of pieces 0");
    def.geometry = crmd_compound(NULL, 1);
    assert_refused(scene, !crmd_shape_create(scene->world, scene->body, &def).id, "pieces null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compound_has_the_mass_of_its_pieces_and_stays_where_it_is_put),
        cmocka_unit_test(a_large_compound_has_the_mass_of_what_is_left_after_every_removal),
        cmocka_unit_test(rounding_does_not_add_up_in_a_compound_whose_shapes_come_and_go),
        cmocka_unit_test(copies_of_a_compound_that_is_losing_its_shapes_go_on_with_the_same_bits),
        cmocka_unit_test(the_contacts_of_a_compound_stay_where_they_are_while_it_loses_shapes),
        cmocka_unit_test(a_resting_compound_and_its_copies_lose_shapes_alike_and_stay_at_rest),
        cmocka_unit_test(each_piece_is_a_shape_with_the_definition_or_a_material_of_its_own),
        cmocka_unit_test(an_arch_stands_over_a_ball_without_touching_it),
        SCENE_TEST(a_bad_piece_is_named_and_no_shape_is_made)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Characters that crouch or change their shape, and those that meet sloped kerbs and cliffs.
#include "character_variants.h"

static crmd_geometry crouched_shape(int kind) { return kind == BOX_CHARACTER ? box(0.6, 0.9, 0.6) : ball(0.45); }

TEST(it_crouches_in_place_and_stands_only_where_there_is_room) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (int loose_roof = 0; loose_roof < 2; loose_roof++) {
            crmd_world *world = ground();
            const crmd_body roof = add_block(world, 1, 1, 3, 1.01);
            if (loose_roof) {
                crmd_body_set_type(world, roof, CRM_DYNAMIC);
                crmd_body_set_locks(world, roof, CRM_LOCK_Y | CRM_LOCK_ROTATION);
            }
            add_block(world, -2, 0, -HALF_WIDTH, 5);
            character who = add_character(world, kind, 0, 0, 0.3);
            bool fits = false;
            assert_ok(crmd_character_set_geometry(world, who.body, crouched_shape(kind), &fits));
            assert_true(fits && crmd_character_read(world, who.body).on_floor);
            // The ball is wider, so it steps away from the wall.
            const double start = kind == BOX_CHARACTER ? 0 : 0.15;
            assert_vec_near(center_of(&who), xy(start, 0.45), FIT);
            assert_int_equal(walk(&who, xy(2, 0), 1), 0);
            const uint64_t hash = crmd_world_hash(world);
            assert_ok(crmd_character_set_geometry(world, who.body, character_shape(kind), &fits));
            assert_true(!fits && crmd_world_hash(world) == hash);
            assert_int_equal(walk(&who, xy(2, 0), 1), 0);
            assert_ok(crmd_character_set_geometry(world, who.body, character_shape(kind), &fits));
            assert_true(fits);
            assert_int_equal(walk(&who, xy(0, 0), 0.1), 0);
            assert_vec_near(feet_of(&who), xy(start + 4, 0), FIT);
            assert_near(crmd_body_mass(world, who.body).mass, MASS, 0);
            crmd_world_destroy(world);
        }
}

TEST(new_shape_takes_the_place_of_one_that_is_destroyed) {
    crmd_world *world = ground();
    add_block(world, 1, 1, 3, 2);
    character who = add_character(world, BOX_CHARACTER, 0, 0, 0);
    assert_ok(crmd_shape_destroy(world, first_shape(world, who.body)));
    crmd_shape_create(world, who.body, &(crmd_shape_def){.geometry = box(0.6, 0.9, 0.6), .position = xy(0, -0.45)});
    assert_int_equal(walk(&who, xy(2, 0), 1), 0);
    assert_vec_near(feet_of(&who), xy(2, 0), FIT);
    crmd_world_destroy(world);
}

TEST(it_climbs_a_kerb_with_a_sloped_face_up_to_its_step_height) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (double degrees = 55; degrees < 90; degrees += 15)
            for (double speed = 0.5; speed < 10; speed *= 4)
                for (int tall = 0; tall < 2; tall++) {
                    crmd_world *world = ground();
                    const double height = tall ? 0.37 : 0.33, run = height / tan(degrees * PI / 180);
                    crmd_vec corners[] = {xy(1, 0), xy(9, 0), xy(9, height), xy(1 + run, height)}, storage[8];
                    add_static(world, prism(corners, 4, 10, storage), xy(0, 0), NULL);
                    character who = add_character(world, kind, 0, 0, 0.35);
                    assert_int_equal(walk(&who, xy(speed, 0), 2 / speed), 0);
                    if (tall) {
                        assert_near(feet_of(&who).y, 0, FIT);
                    } else {
                        assert_vec_near(feet_of(&who), xy(2, height), 0.01);
                        assert_int_equal(walk(&who, xy(-speed, 0), 2 / speed), 0);
                    }
                    crmd_world_destroy(world);
                }
}

// A cliff of this height, whose face rises from x = 1.
static crmd_world *below_a_cliff(double height, double degrees) {
    crmd_world *world = ground();
    crmd_vec corners[] = {xy(1, 0), xy(20, 0), xy(20, height), xy(1 + height / tan(degrees * PI / 180), height)},
             storage[8];
    add_static(world, prism(corners, 4, 10, storage), xy(0, 0), NULL);
    return world;
}

TEST(its_step_height_adds_nothing_to_a_jump_at_a_sloped_cliff) {
    static const crmd_platformer feel = {.run_speed = 4, .jump_height = 1};
    for (double degrees = 60; degrees < 90; degrees += 10)
        for (int tall = 0; tall < 2; tall++) {
            crmd_world *world = below_a_cliff(tall ? 1.05 : 0.95, degrees);
            character who = add_character(world, BOX_CHARACTER, 0, 0, 0.3);
            drive(&who, &feel, (crmd_controls){.run = xy(1, 0)}, 30);
            drive(&who, &feel, (crmd_controls){.run = xy(1, 0), .jump = true}, 90);
            assert_near(feet_of(&who).y, tall ? 0 : 0.95, FIT);
            crmd_world_destroy(world);
        }
}

TEST(top_of_a_sloped_cliff_is_no_kerb_to_stand_on) {
    for (double degrees = 60; degrees < 90; degrees += 10) {
        crmd_world *world = below_a_cliff(2, degrees);
        character who = add_character(world, BOX_CHARACTER, 1 + 2 / tan(degrees * PI / 180), 2, 0.3);
        for (int frame = 0; frame < 120; frame++) {
            walk(&who, xy(-0.7, 0), 1.0 / 60);
            if (who.state.on_floor) assert_near(fabs(feet_of(&who).y - 1), 1, FIT);
        }
        assert_near(feet_of(&who).y, 0, FIT);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_crouches_in_place_and_stands_only_where_there_is_room),
        cmocka_unit_test(new_shape_takes_the_place_of_one_that_is_destroyed),
        cmocka_unit_test(it_climbs_a_kerb_with_a_sloped_face_up_to_its_step_height),
        cmocka_unit_test(its_step_height_adds_nothing_to_a_jump_at_a_sloped_cliff),
        cmocka_unit_test(top_of_a_sloped_cliff_is_no_kerb_to_stand_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

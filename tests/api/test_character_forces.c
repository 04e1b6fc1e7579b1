// Characters under water, wind, explosions and ropes.
#include "character_variants.h"

TEST(explosion_throws_it_along_a_parabola) {
    FOR_EACH_VARIANT {
        crmd_world *world = ground();
        character who = add_character(world, kind, 0, 0, 0.3);
        walk_at(&who, 0, 0.1, HERTZ);
        crmd_world_explode(world, &(crmd_explosion){.position = xy(-3, HALF_HEIGHT - 4), .radius = 1e5f, .speed = 10});
        walk_at(&who, 0, 1, HERTZ);
        assert_vec_near(feet_of(&who), xy(6, 8 - GRAVITY / 2), 0.005);
        crmd_world_destroy(world);
    }
}

static void add_water(crmd_world *world, double current) {
    crmd_region_create(world,
                       &(crmd_region_def){.geometry = crmd_plane(xy(0, 1)), .density = 1000, .flow = xy(current, 0)});
}

TEST(it_sinks_a_raft_by_its_mass) {
    FOR_EACH_VARIANT {
        crmd_world *world = earth();
        add_water(world, 0);
        const double area = IS_3D ? 16 : 4;
        const crmd_body raft = launch(world, box(4, 0.5, 4), xy(0, 0.15), NULL, xy(0, 0), 100 * area);
        character who = add_character(world, kind, 0, 0.4, 0.3);
        assert_int_equal(walk_at(&who, 0, 6, HERTZ), 0);
        assert_near(crmd_body_position(world, raft).y, 0.15 - MASS / (1000 * area), 0.002);
        assert_near(feet_of(&who).x, 0, 0.02);
        crmd_world_destroy(world);
    }
}

TEST(it_floats_by_its_buoyancy_and_swims_through_a_current) {
    static const crmd_platformer feel = {
        .run_speed = 2, .jump_height = 1, .jump_time = 0.3f, .fall_gravity = 2, .climb_speed = 2};
    for (int variant = 0; variant < CHARACTER_KINDS * COUNT(rates); variant++) {
        crmd_world *world = earth();
        add_water(world, 1);
        const float buoyancy = variant % 2 ? 2 : 0;
        character who = character_from(
            world, (crmd_character_def){character_shape(BOX_CHARACTER), xy(0, 3), .mass = MASS, .buoyancy = buoyancy});
        const double share = variant % 2 ? 0.5 : 0.8;
        walk_at(&who, 0, 8, HERTZ);
        assert_near(who.state.submerged, share, 0.005);
        assert_near(feet_of(&who).y, -share * 2 * HALF_HEIGHT, 0.01);
        assert_near(velocity_of(&who).x, 1, 0.01);
        for (int stroke = -1; stroke <= 0 && !buoyancy; stroke++) {
            const crmd_vec start = feet_of(&who);
            for (long left = lround((stroke ? 1 : 8) * HERTZ); left > 0; left--) {
                assert_ok(crmd_character_drive(world, who.body, &feel,
                                               &(crmd_controls){.run = xy(-1, 0), .climb = (float)stroke},
                                               (float)(1 / HERTZ), NULL));
                finish_frame(&who, (float)(1 / HERTZ));
            }
            if (stroke)
                assert_vec_near(feet_of(&who), crmd_add(start, xy(-1, -2)), 0.2);
            else
                assert_near(feet_of(&who).y, -share * 2 * HALF_HEIGHT, 0.01);
        }
        crmd_world_destroy(world);
    }
}

TEST(wind_carries_it_in_the_air_but_only_a_gale_on_foot) {
    FOR_EACH_VARIANT for (int way = 0; way < 3; way++) {
        crmd_world *world = ground();
        const double wind = way == 1 ? 30 : 10, drag = 0.5;
        crmd_region_create(world, &(crmd_region_def){.flow = xy(wind, 0), .drag = (float)drag});
        character who = add_character(world, kind, -40, way == 2 ? 100 : 0, 0);
        walk_at(&who, 0, 2, HERTZ);
        const double share = 1 - exp(-2 * drag);
        if (way == 0) assert_near(feet_of(&who).x, -40, 0);
        if (way == 1) assert_near(velocity_of(&who).x, (wind - GRAVITY / drag) * share, 0.3);
        if (way == 2) assert_vec_near(velocity_of(&who), xy(wind * share, -GRAVITY / drag * share), 0.15);
        crmd_world_destroy(world);
    }
}

TEST(it_swings_on_a_rope_as_a_pendulum) {
    FOR_EACH_VARIANT {
        crmd_world *world = earth();
        const crmd_vec start = xy(4 * sin(0.2), -4 * cos(0.2));
        character who = character_from(world, (crmd_character_def){character_shape(kind), start, .mass = MASS});
        crmd_joint_create(world, &(crmd_joint_def){.type = CRM_DISTANCE_JOINT, .body_b = who.body, .anchor_b = start});
        coast(&who, PI * sqrt(4 / GRAVITY), HERTZ);
        assert_vec_near(center_of(&who), xy(-start.x, start.y), 0.03);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explosion_throws_it_along_a_parabola),
        cmocka_unit_test(it_sinks_a_raft_by_its_mass),
        cmocka_unit_test(it_floats_by_its_buoyancy_and_swims_through_a_current),
        cmocka_unit_test(wind_carries_it_in_the_air_but_only_a_gale_on_foot),
        cmocka_unit_test(it_swings_on_a_rope_as_a_pendulum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

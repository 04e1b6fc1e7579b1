// Cylinders and cones in everything but motion: mass, queries, fluids, the other features, drawing and copies.
#include "characters.h"
#include "refusal.h"

#include <stdlib.h>

#define RADIUS 0.5
#define HEIGHT 2.0

static crmd_geometry solid(bool is_cone) {
    return is_cone ? crmd_cone((float)RADIUS, (float)HEIGHT) : crmd_cylinder((float)RADIUS, (float)HEIGHT);
}

static double radius_at(bool is_cone, double y) { return is_cone ? RADIUS * (0.5 - y / HEIGHT) : RADIUS; }

static double volume_of(bool is_cone) { return PI * RADIUS * RADIUS * HEIGHT / (is_cone ? 3 : 1); }

// Steiner's formula, from the area and the integral of the mean curvature.
static double rounded_volume_of(bool is_cone, double r) {
    const double slant = hypot(RADIUS, HEIGHT), area = PI * RADIUS * (is_cone ? RADIUS + slant : 2 * (RADIUS + HEIGHT));
    const double curvature = PI * (HEIGHT + RADIUS * (is_cone ? PI - atan(HEIGHT / RADIUS) : PI));
    return volume_of(is_cone) + area * r + curvature * r * r + 4 * PI * r * r * r / 3;
}

static const crm_material unit_density = {.density = 1};

TEST(mass_centre_and_inertia_are_those_of_the_textbook) {
    for (int is_cone = 0; is_cone < 2; is_cone++) {
        crmd_world *world = outer_space();
        crmd_geometry geometry = solid(is_cone);
        const crmd_body body = add_dynamic(world, geometry, xy(0, 0), &unit_density);
        const crmd_mass mass = crmd_body_mass(world, body);
        const double m = volume_of(is_cone), r2 = RADIUS * RADIUS, h2 = HEIGHT * HEIGHT;
        assert_relative(mass.mass, m, 1e-5);
        assert_vec_near(mass.center, xy(0, is_cone ? -HEIGHT / 4 : 0), 1e-6);
        assert_relative(mass.inertia.yy, m * r2 * (is_cone ? 0.3 : 0.5), 1e-5);
        assert_relative(mass.inertia.xx, m * (is_cone ? 3 * r2 / 20 + 3 * h2 / 80 : r2 / 4 + h2 / 12), 1e-5);
        const crmd_geometry back = crmd_shape_geometry(world, first_shape(world, body));
        assert_int_equal(back.type, geometry.type);
        assert_vec_near(back.size, xyz(2 * RADIUS, HEIGHT, 2 * RADIUS), 0);

        geometry.radius = 0.3f;
        assert_relative(crmd_body_mass(world, add_dynamic(world, geometry, xy(9, 0), &unit_density)).mass,
                        rounded_volume_of(is_cone, 0.3), 1e-5);
        crmd_world_destroy(world);
    }
}

TEST(a_scale_stretches_a_cone_and_a_mirror_turns_it_over) {
    crmd_world *world = outer_space();
    crmd_body_def def = body_of(solid(true), xy(0, 0), &unit_density);
    def.shape.scale = xyz(2, -3, 2);
    const crmd_mass mass = crmd_body_mass(world, crmd_body_create(world, &def));
    assert_relative(mass.mass, 12 * volume_of(true), 1e-5);
    assert_vec_near(mass.center, xy(0, 3 * HEIGHT / 4), 1e-5);
    crmd_world_destroy(world);
}

// Each voxel holds a length of the same pillar.
TEST(a_ball_bounces_off_the_curve_of_cylinders_in_voxels) {
    crmd_world *world = outer_space();
    const crmd_tile pillar = {.geometry = crmd_cylinder(0.5f, 1)};
    const crmd_tile_map_def map = {{1, 3, 1}, .cells = (const uint16_t[]){1, 1, 1}, .tiles = &pillar, .tile_count = 1};
    add_static(world, crmd_tile_map(&map), xyz(-0.5, -1, -0.5), &elastic);
    const crmd_body shot = launch(world, ball(0.5), xyz(3, 0.02, sqrt(0.5)), &elastic, xy(-10, 0), 0);
    run(world, 0.5);
    assert_vec_near(crmd_body_velocity(world, shot), xyz(0, 0, 10), 0.02);
    crmd_world_destroy(world);
}

// A point of the side, and the normal there.
static crmd_vec on_side(bool is_cone, double y, double angle, crmd_vec *normal) {
    *normal = crmd_direction(xyz(cos(angle), is_cone ? RADIUS / HEIGHT : 0, sin(angle)), xy(0, 1));
    return xyz(radius_at(is_cone, y) * cos(angle), y, radius_at(is_cone, y) * sin(angle));
}

TEST(rays_casts_overlaps_and_nearest_points_find_the_curved_side_and_the_base) {
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        crmd_world *world = outer_space();
        const crmd_pose pose = {in_cube(&random, 3), any_rotation(&random)};
        crmd_body_def def = {CRM_STATIC, pose.position, pose.rotation, .shape.geometry = solid(i % 2)};
        def.shape.geometry.radius = i % 3 ? 0 : 0.1f;
        crmd_body_create(world, &def);
        crmd_vec normal = xy(0, -1), point = xyz(uniform(&random, -0.3, 0.3), -HEIGHT / 2, 0.3);
        if (i % 5) point = on_side(i % 2, uniform(&random, -0.95, 0.9), uniform(&random, 0, 2 * PI), &normal);
        point = crmd_to_world(pose, crmd_add_scaled(point, normal, def.shape.geometry.radius));
        normal = crmd_rotate(crmd_rot_import(pose.rotation), normal);

        crmd_hit hit;
        const crmd_vec away = crmd_scale(crmd_direction(crmd_add(normal, on_sphere(&random, 0.9)), normal), 4);
        assert_true(crmd_world_cast_ray(world, crmd_add(point, away), crmd_scale(away, -2), NULL, &hit));
        assert_vec_near(hit.point, point, 1e-4);
        assert_vec_near(hit.normal, normal, 1e-3);
        assert_true(crmd_world_closest_point(world, crmd_add(point, normal), 2, NULL, &hit));
        assert_vec_near(hit.point, point, 1e-5);
        assert_int_equal(crmd_world_overlap_point(world, crmd_add_scaled(point, normal, 1e-4f), NULL, NULL, 0), 0);
        assert_int_equal(crmd_world_overlap_point(world, crmd_add_scaled(point, normal, -1e-4f), NULL, NULL, 0), 1);

        // A cone whose apex points at the surface.
        const crmd_vec across = crmd_cross(normal, xy(0, 1));
        const double angle = atan2(crmd_length(across), -normal.y);
        crmd_collider probe = {crmd_cone(0.1f, 0.4f), crmd_add(crmd_add_scaled(point, normal, 0.2f), away),
                               crmd_axis_angle(across, (float)angle), NULL};
        assert_true(crmd_world_cast_shape(world, &probe, crmd_scale(away, -2), NULL, &hit));
        assert_near(hit.distance, 4, 1e-3);
        assert_vec_near(hit.point, point, 1e-3);
        assert_vec_near(hit.normal, normal, 0.02);
        probe.position = crmd_add_scaled(point, normal, 0.19f);
        assert_int_equal(crmd_world_overlap(world, &probe, NULL, &hit, 1), 1);
        assert_near(hit.distance, 0.01, 1e-4);

        crmd_proximity nearest;
        const crmd_collider own = {def.shape.geometry, pose.position, pose.rotation, NULL};
        probe.position = crmd_add_scaled(point, normal, 1.2f);
        assert_ok(crmd_collider_distance(&own, &probe, &nearest, NULL));
        assert_near(nearest.points[0].separation, 1, 1e-4);
        assert_vec_near(nearest.points[0].on_a, point, 1e-3);
        crmd_world_destroy(world);
    }
}

// A drum floats upright, a log with a circular segment under water, and a wide cone on its base.
TEST(they_float_at_the_depth_of_their_density) {
    const double angle = 2, segment = (angle - sin(angle)) / (2 * PI);
    const crmd_geometry shapes[] = {crmd_cylinder(1, 0.5f), crmd_cylinder(0.5f, 4), crmd_cone(2, 1)};
    const double shares[] = {0.3, segment, 1 - 0.8 * 0.8 * 0.8}, heights[] = {0.1, 0.5 * cos(angle / 2), 0.3};
    for (int i = 0; i < COUNT(shapes); i++) {
        crmd_world *world = sleepless_earth();
        crmd_region_create(world, &(crmd_region_def){crmd_plane(xy(0, 1)), .density = 1000, .drag = 3});
        const crm_material material = {.density = (float)(1000 * shares[i])};
        crmd_body_def def = body_of(shapes[i], xy(0, 0), &material);
        def.rotation = turned_z(i == 1 ? PI / 2 - 0.2 : 0.2);
        const crmd_body body = crmd_body_create(world, &def);
        run(world, 12);
        assert_near(crmd_body_position(world, body).y, heights[i], 0.002);
        assert_near(crmd_rotate(crmd_rot_import(crmd_body_rotation(world, body)), xy(0, 1)).y, i != 1, 0.001);
        crmd_world_destroy(world);
    }
}

static crmd_body add_log(crmd_world *world) {
    return crmd_body_create(
        world, &(crmd_body_def){CRM_STATIC, .rotation = turned(xy(PI / 2, 0)), .shape.geometry = solid(false)});
}

TEST(a_rope_wraps_around_a_cylinder) {
    crmd_world *world = earth();
    add_log(world);
    const crmd_rig rope = crmd_rope_create(
        world, &(crmd_rope_def){xy(-1.5, 0.55), xy(1.5, 0.55), 40, .settings = {.radius = 0.02f, .damping = 3}});
    run(world, 3);
    for (int i = 14; i <= 26; i++)
        assert_near(crmd_length(crmd_rig_point_position(world, rope, i)), RADIUS + 0.02, 0.003);
    crmd_world_destroy(world);
}

TEST(a_particle_is_reflected_by_the_side_of_a_cone) {
    crmd_world *world = outer_space();
    add_static(world, solid(true), xy(0, 0), NULL);
    crmd_vec normal, velocity;
    const crmd_vec point = on_side(true, -0.3, 0.7, &normal), incoming = xyz(-100, 0, 0);
    const crmd_particles set = crmd_particles_create(world, &(crmd_particles_def){.collide = true, .restitution = 1});
    assert_ok(crmd_particles_emit(world, set, &(crmd_emitter){crmd_add(point, xy(1, 0)), .velocity = incoming}, 1));
    step(world);
    assert_int_equal(crmd_particles_read(world, set, NULL, &velocity, NULL, 1), 1);
    assert_vec_near(velocity, crmd_add_scaled(incoming, normal, -2 * crmd_dot(incoming, normal)), 0.2);
    crmd_world_destroy(world);
}

TEST(a_character_stands_on_a_cap_walks_along_a_log_and_stops_at_a_pillar) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        add_dynamic(world, crmd_cylinder(1, 1), xy(10, 0.5), NULL);
        add_static(world, solid(false), xy(-10, 1), NULL);
        add_log(world);
        character who = add_character(world, kind, 10, 1.2, 0.3);
        walk(&who, xy(0, 0), 1);
        assert_vec_near(feet_of(&who), xy(10, 1), RESTING_ERROR);
        assert_true(who.state.on_floor);
        who = add_character(world, kind, 0, RADIUS, 0.3);
        assert_at_most(walk(&who, xyz(0, 0, 0.8), 1), 1);
        assert_vec_near(feet_of(&who), xyz(0, RADIUS, 0.8), FIT);
        who = add_character(world, kind, -8, 0, 0.3);
        walk(&who, xy(-3, 0), 0.6);
        assert_vec_near(feet_of(&who), xy(-10 + RADIUS + HALF_WIDTH, 0), FIT);
        crmd_world_destroy(world);
    }
}

TEST(a_sensor_sees_a_bullet_that_clips_it_and_not_one_that_passes) {
    for (int i = 0; i < 4; i++) {
        crmd_world *world = outer_space();
        add_sensor(world, solid(i / 2), xy(0, 0));
        const double aside = radius_at(i / 2, 0) + 0.05 + (i % 2 ? -0.01 : 0.02);
        launch(world, crmd_cylinder(0.05f, 0.02f), xyz(-3, 0, aside), NULL, xy(400, 0), 0);
        step(world);
        int count = 0, entries = 0;
        const crmd_event *events = crmd_world_events(world, &count);
        for (int k = 0; k < count; k++) entries += events[k].type == CRM_SENSOR_ENTER;
        assert_int_equal(entries, i % 2);
        crmd_world_destroy(world);
    }
}

static void add_volume(void *user, crmd_vec a, crmd_vec b, crmd_vec c, CRM_MAYBE_UNUSED crm_color color) {
    *(double *)user += crmd_dot(a, crmd_cross(b, c)) / 6;
}

// Away from the origin, a hole in the surface would change the sum. Chords leave out 1% of a circle.
TEST(drawn_triangles_face_out_and_enclose_the_volume) {
    for (int i = 0; i < 4; i++) {
        crmd_world *world = outer_space();
        crmd_geometry geometry = solid(i % 2);
        geometry.radius = i < 2 ? 0 : 0.3f;
        add_static(world, geometry, xyz(3, 4, 5), NULL);
        double volume = 0;
        assert_ok(crmd_world_draw(world, &(crmd_draw){.triangle = add_volume, .user = &volume}));
        assert_between(volume / rounded_volume_of(i % 2, geometry.radius), 0.98, 1);
        crmd_world_destroy(world);
    }
}

TEST(saved_worlds_and_clones_go_on_with_the_same_bits) {
    rng random = {2};
    crmd_world *world = earth();
    add_floor(world, NULL);
    for (int i = 0; i < 12; i++) {
        crmd_body_def def = body_of(solid(i % 2), crmd_add(xy(0, 1.2 + 2.3 * i), in_cube(&random, 0.1)), NULL);
        def.rotation = any_rotation(&random);
        def.angular_velocity = any_spin(&random, 10);
        crmd_body_create(world, &def);
    }
    run(world, 2);
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    crmd_world_save(world, bytes, size);
    crmd_world *copies[] = {crmd_world_load(bytes, size, NULL), crmd_world_clone(world, NULL)};
    free(bytes);
    run(world, 1);
    for (int i = 0; i < COUNT(copies); i++) {
        run(copies[i], 1);
        assert_int_equal(crmd_world_hash(copies[i]), crmd_world_hash(world));
        crmd_world_destroy(copies[i]);
    }
    crmd_world_destroy(world);
}

static void bad_sizes_are_refused(void **state) {
    refusal_scene *scene = *state;
    crmd_geometry bad[] = {crmd_cylinder(0, 1), crmd_cone(1, -1), crmd_cone(NAN, 1), crmd_cylinder(1, 1)};
    const char *words[] = {"diameter", "height", "diameter", "size.z diameter"};
    bad[3].size.z = 1;
    for (int i = 0; i < COUNT(bad); i++)
        assert_refused(scene, !crmd_body_create(scene->world, &(crmd_body_def){.shape.geometry = bad[i]}).id, words[i]);
    assert_refused(scene,
                   !crmd_body_create(scene->world, &(crmd_body_def){.shape = {solid(false), .scale = {1, 1, 2}}}).id,
                   "scale round");
    assert_refused(scene, !crmd_character_create(scene->world, &(crmd_character_def){.geometry = solid(false)}).id,
                   "geometry");
    assert_refused(scene, !crmd_region_create(scene->world, &(crmd_region_def){.geometry = solid(true)}).id,
                   "geometry");
}

// The edge is at z = 0, of a round platform's top or at the end of a log.
static void check_overhang(bool lying, double radius, crmd_geometry geometry, double past_edge) {
    crmd_world *world = earth();
    crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC,
                                             .position = lying ? xyz(0, -radius, -2) : xyz(0, -2, -radius),
                                             .rotation = turned(lying ? spin_xyz(PI / 2, 0, 0) : spin_xyz(0, 0.2, 0)),
                                             .shape.geometry = crmd_cylinder((float)radius, 4)});
    const crmd_vec start = xyz(0, geometry.size.y / 2, past_edge);
    const crmd_body body = add_dynamic(world, geometry, start, NULL);
    run(world, past_edge > 0 ? 1.5 : 3);
    if (past_edge > 0) {
        assert_true(crmd_body_position(world, body).y < -0.5);
    } else {
        assert_false(crmd_body_is_awake(world, body));
        assert_vec_near(crmd_body_position(world, body), start, 0.001);
    }
    crmd_world_destroy(world);
}

TEST(what_overhangs_a_cylinder_rests_or_falls_by_where_its_centre_is) {
    const crmd_geometry shapes[] = {cube(0.3), box(0.3, 0.04, 0.3), crmd_cylinder(0.15f, 0.06f)};
    for (int lying = 0; lying < 2; lying++)
        for (int radius = 1; radius <= 100; radius *= 10)
            for (int kind = 0; kind < COUNT(shapes); kind++) {
                check_overhang(lying, radius, shapes[kind], -0.25);
                check_overhang(lying, radius, shapes[kind], -0.04);
                check_overhang(lying, radius, shapes[kind], 0.08);
            }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mass_centre_and_inertia_are_those_of_the_textbook),
        cmocka_unit_test(a_scale_stretches_a_cone_and_a_mirror_turns_it_over),
        cmocka_unit_test(a_ball_bounces_off_the_curve_of_cylinders_in_voxels),
        cmocka_unit_test(rays_casts_overlaps_and_nearest_points_find_the_curved_side_and_the_base),
        cmocka_unit_test(they_float_at_the_depth_of_their_density),
        cmocka_unit_test(a_rope_wraps_around_a_cylinder),
        cmocka_unit_test(a_particle_is_reflected_by_the_side_of_a_cone),
        cmocka_unit_test(a_character_stands_on_a_cap_walks_along_a_log_and_stops_at_a_pillar),
        cmocka_unit_test(a_sensor_sees_a_bullet_that_clips_it_and_not_one_that_passes),
        cmocka_unit_test(drawn_triangles_face_out_and_enclose_the_volume),
        cmocka_unit_test(saved_worlds_and_clones_go_on_with_the_same_bits),
        SCENE_TEST(bad_sizes_are_refused),
        cmocka_unit_test(what_overhangs_a_cylinder_rests_or_falls_by_where_its_centre_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Far from zero everything is as precise as at zero, and moving the origin changes only the numbers that the game sees.
#include "characters.h"
#include "event_log.h"
#include "math/dframe.h"
#include "mixed_scene.h"
#include "refusal.h"
#include "vehicles.h"

#include <stdlib.h>

static const double distances[] = {0, 5e3, 1e6, 9e8};

// On the level of zero, at no round coordinates.
static crmd_dvec site(double distance) {
    return crmd_dvec_add(crmd_dvec_scale(crmd_dvec_of(xyz(1, 0, -0.75)), distance), crmd_dvec_of(xyz(0.37, 0, 0.11)));
}

static crmd_world *moved_to(crmd_world *world, crmd_dvec origin) {
    assert_ok(crmd_world_set_origin(world, origin));
    return world;
}

static crmd_vec particle_position(const crmd_world *world, crmd_particles set) {
    crmd_vec position;
    assert_int_equal(crmd_particles_read(world, set, &position, NULL, NULL, 1), 1);
    return position;
}

TEST(slow_things_keep_their_speed_at_any_distance) {
    for (int i = 0; i < COUNT(distances); i++) {
        crmd_world *world = moved_to(outer_space(), site(distances[i]));
        const crmd_vec velocity = level(0.002), moved = level(0.02);
        const crmd_body platform = add_typed(world, CRM_KINEMATIC, cube(1), xy(0, 0), NULL);
        assert_ok(crmd_body_set_velocity(world, platform, velocity));
        const crmd_body crate = launch(world, cube(1), xy(0, 2), NULL, velocity, 1);
        const crmd_body walker = crmd_character_create(
            world, &(crmd_character_def){.geometry = ball(0.3), .position = xy(0, 4), .top_down = true});
        const crmd_rig rope = crmd_rope_create(
            world, &(crmd_rope_def){xy(0, 6), xy(1, 6), .settings = {.velocity = velocity, .never_sleep = true}});
        const crmd_particles dust = crmd_particles_create(world, NULL);
        assert_ok(crmd_particles_emit(world, dust, &(crmd_emitter){.position = xy(0, 8), .velocity = velocity}, 1));
        for (int n = 0; n < 600; n++) {
            assert_ok(crmd_character_move(world, walker, velocity, crmd_zero(), STEP, NULL));
            step(world);
        }
        const crmd_vec ends[] = {crmd_body_position(world, platform), crmd_body_position(world, crate),
                                 crmd_body_position(world, walker), crmd_rig_point_position(world, rope, 0),
                                 particle_position(world, dust)};
        // At the last distance a double resolves 0.1 microns, of which a step is 300.
        for (int k = 0; k < COUNT(ends); k++) assert_vec_near(ends[k], crmd_add(moved, xy(0, 2 * k)), 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(a_game_that_never_moves_the_origin_loses_only_what_floats_cannot_show) {
    crmd_world *world = earth();
    add_static(world, crmd_plane(xy(0, 1)), crmd_zero(), NULL);
    const crmd_body platform = add_typed(world, CRM_KINEMATIC, box(4, 1, 4), xy(1e6 + 8, 0.5), NULL);
    const crmd_body crate = add_dynamic(world, cube(0.5), xy(1e6 + 8, 1.25), NULL);
    assert_ok(crmd_body_set_velocity(world, platform, xy(0.02, 0)));
    run(world, 10);
    assert_near(crmd_body_absolute_position(world, platform).x, 1e6 + 8.2, 1e-6);
    assert_near(crmd_body_absolute_position(world, crate).x, 1e6 + 8.2, 0.001);
    assert_vec_near(crmd_body_position(world, crate), xy(1e6 + 8.2, 1.25), RESTING_ERROR);
    crmd_world_destroy(world);
}

// Ground that belongs to a body at zero, and passes under the point `at`. Returns its normal.
typedef enum ground_kind { TILTED_PLANE, VAST_BOX, OFFSET_BOX, OFFSET_MESH, GROUND_KINDS } ground_kind;

static crmd_vec add_ground_from_zero(crmd_world *world, ground_kind kind, crmd_dvec *at) {
    crmd_vec normal = xy(0, 1);
    crmd_body_def def = {.type = CRM_STATIC};
    *at = site(4e5);
    const crmd_vec there = crmd_dvec_round(*at);
    if (kind == TILTED_PLANE) {
        def.shape.geometry = crmd_plane(xy(-0.6, 0.8));
        normal = crmd_shape_geometry(world, first_shape(world, crmd_body_create(world, &def))).normal;
        at->y = -at->x * normal.x / normal.y;
        return normal;
    }
    def.shape.geometry = kind == VAST_BOX ? box(1e6, 2, 1e6) : box(16, 2, 16);
    def.shape.position = crmd_add(kind == VAST_BOX ? crmd_zero() : there, xy(0, -1));
    crmd_vec corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = crmd_add(there, IS_3D ? xyz(i % 2 ? 8 : -8, 0, i < 2 ? -8 : 8) : xy(8 - 5.25 * i, 0));
#ifdef HAS_MESHES
    const crmd_mesh_def mesh = {corners, 4, (const int[]){0, 2, 1, 1, 2, 3}, .triangle_count = 2};
    if (kind == OFFSET_MESH) def.shape = (crmd_shape_def){.geometry = crmd_mesh(&mesh)};
#else
    const crmd_chain_def chain = {corners, .point_count = 4};
    if (kind == OFFSET_MESH) def.shape = (crmd_shape_def){.geometry = crmd_chain(&chain)};
#endif
    crmd_body_create(world, &def);
    return normal;
}

// A world whose origin is on such ground, with gravity into it. `tilt` turns the y axis to its normal.
static crmd_world *world_on_ground_from_zero(ground_kind kind, crmd_vec *normal, crmd_rotation *tilt) {
    crmd_world *world = earth();
    crmd_dvec at;
    *normal = add_ground_from_zero(world, kind, &at);
    *tilt = turned_z(atan2(-normal->x, normal->y));
    assert_ok(crmd_world_set_gravity(world, crmd_scale(*normal, -GRAVITY)));
    return moved_to(world, at);
}

TEST(a_stack_stands_on_ground_whose_centre_is_far_away) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_vec up;
        crmd_body_def def = {.shape.geometry = cube(0.1)};
        crmd_world *world = world_on_ground_from_zero((ground_kind)kind, &up, &def.rotation);
        crmd_body top = {0};
        for (int i = 0; i < 5; i++) {
            def.position = crmd_scale(up, 0.05f + 0.1f * (float)i);
            top = crmd_body_create(world, &def);
        }
        run(world, 2);
        assert_vec_near(crmd_body_position(world, top), crmd_scale(up, 0.45f), 0.002);
        assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
        crmd_world_destroy(world);
    }
}

TEST(a_ball_bounces_on_time_on_such_ground) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_vec up;
        crmd_rotation tilt;
        crmd_world *world = world_on_ground_from_zero((ground_kind)kind, &up, &tilt);
        const crm_material lively = {.density = 1000, .restitution = 0.8f};
        const crmd_body marble = add_dynamic(world, ball(0.01), crmd_scale(up, 1.01f), &lively);
        event_log logged = {0};
        record(world, 1.3, &logged);
        const double first = sqrt(2 / GRAVITY);
        assert_near(nth_event(&logged, CRM_IMPACT, 0).time, first, 1e-4);
        assert_near(nth_event(&logged, CRM_IMPACT, 1).time, 2.6 * first, 3e-4);
        assert_vec_near(nth_event(&logged, CRM_IMPACT, 1).point, crmd_zero(), 3e-4);
        assert_at_most(spin_of(world, marble), 0.01);
        crmd_world_destroy(world);
    }
}

TEST(queries_characters_rigs_and_particles_find_such_ground) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_vec up;
        crmd_rotation tilt;
        crmd_world *world = world_on_ground_from_zero((ground_kind)kind, &up, &tilt);
        const crmd_vec along = crmd_spin_cross(spin_z(-1), up), start = crmd_add_scaled(up, along, 0.013f);
        crmd_hit hit;
        assert_true(crmd_world_cast_ray(world, start, crmd_scale(crmd_sub(along, up), 2), NULL, &hit));
        assert_vec_near(hit.point, crmd_scale(along, 1.013f), 1e-4);
        assert_true(crmd_world_cast_shape(world, &(crmd_collider){.geometry = ball(0.25), .position = start},
                                          crmd_scale(up, -2), NULL, &hit));
        assert_near(hit.distance, 0.75, 5e-4);
        assert_true(crmd_world_closest_point(world, start, 2, NULL, &hit));
        assert_vec_near(hit.point, crmd_scale(along, 0.013f), 1e-4);

        const crmd_body walker = crmd_character_create(
            world, &(crmd_character_def){.geometry = ball(0.3), .position = crmd_scale(up, 0.3f)});
        const crmd_vec from = crmd_add_scaled(up, along, -3), to = crmd_add_scaled(up, along, -2);
        const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){from, to, .settings.radius = 0.02f});
        const crmd_particles sand = crmd_particles_create(world, &(crmd_particles_def){.collide = true});
        assert_ok(crmd_particles_emit(world, sand, &(crmd_emitter){.position = crmd_sub(up, along)}, 1));
        crmd_character_state walking;
        for (int n = 0; n < 120; n++) {
            assert_ok(crmd_character_move(world, walker, along, crmd_world_gravity(world), STEP, &walking));
            step(world);
        }
        assert_true(walking.on_floor);
        assert_vec_near(walking.floor.point, crmd_scale(along, 2), FIT);
        assert_near(crmd_dot(crmd_rig_point_position(world, rope, 8), up), 0.02, 0.001);
        assert_vec_near(particle_position(world, sand), crmd_neg(along), 0.001);
        crmd_world_destroy(world);
    }
}

TEST(a_car_drives_the_same_way_at_any_distance) {
    crmd_vec ends[COUNT(distances)];
    for (int i = 0; i < COUNT(distances); i++) {
        crmd_world *world = earth();
        add_static(world, crmd_plane(xy(0, 1)), crmd_zero(), NULL);
        const crmd_body car = add_car(moved_to(world, site(distances[i])), 0, NULL);
        DRIVE(world, car, .throttle = 0.5f, .steering = 0.2f);
        run(world, 3);
        ends[i] = crmd_body_position(world, car);
        assert_at_least(crmd_length(ends[i]), 3);
        assert_vec_near(ends[i], ends[0], 0.001);
        crmd_world_destroy(world);
    }
}

// The frame of the world itself, of a static body at zero that is turned, and of one that then becomes kinematic.
TEST(a_pendulum_keeps_its_period_on_a_pivot_whose_centre_is_far_away) {
    for (int way = 0; way < 4; way++) {
        crmd_world *world = sleepless_earth();
        const crmd_body_def frame = {CRM_STATIC, .rotation = turned_z(0.7)};
        const crmd_body ground_body = way == 2 ? crmd_body_create(world, &frame) : (crmd_body){0};
        moved_to(world, site(1e6));
        const crmd_body post = way == 3 ? crmd_body_create(world, &frame) : ground_body;
        const crmd_vec pivot = xy(0.01, 0.21), rest = xy(0.01, 0.01), start = xy(0.02, 0.21 - sqrt(0.0399));
        const crmd_body bob = add_dynamic(world, ball(0.005), start, NULL);
        crmd_joint_def def = {CRM_HINGE_JOINT, .body_a = post, .body_b = bob, .anchor = pivot,
                              .axis = xyz(!IS_3D, 0, 1)};
        if (way == 1)
            def = (crmd_joint_def){CRM_BALL_JOINT, .body_b = bob, .use_frames = true, .frame_a.position = pivot,
                                   .frame_b.position = crmd_sub(pivot, start)};
        const crmd_joint joint = crmd_joint_create(world, &def);
        if (way == 3) assert_ok(crmd_body_set_type(world, post, CRM_KINEMATIC));
        const double period = 2 * PI * sqrt(0.2 / GRAVITY);
        run_at(world, 2.25 * period, 200 / (2.25 * period));
        assert_vec_near(crmd_body_position(world, bob), rest, 2e-4);
        assert_vec_near(crmd_joint_read(world, joint).anchor_a, pivot, 1e-6);
        if (way < 2) assert_vec_near(crmd_joint_read(world, joint).frame_a.position, pivot, 1e-6);
        crmd_world_destroy(world);
    }
}

// The mixed scene makes some calls that are refused.
static crmd_world *forgiving_earth(void) { return crmd_world_create(&(crmd_world_def){.gravity = xy(0, -GRAVITY)}); }

TEST(moving_the_origin_changes_no_result_and_wakes_nothing) {
    uint64_t hashes[2];
    for (int wanders = 0; wanders < 2; wanders++) {
        crmd_world *world = forgiving_earth();
        rng random = {3};
        mixed_scene_build(world, &random, 12);
        for (int i = 0; i < 90; i++) {
            mixed_scene_play(world, &random);
            const uint64_t before = crmd_world_hash(world);
            if (wanders) moved_to(world, site(distances[i % COUNT(distances)]));
            assert_int_equal(crmd_world_hash(world), before);
            step(world);
            moved_to(world, crmd_dvec_zero());
        }
        hashes[wanders] = crmd_world_hash(world);
        crmd_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void add_to_bounds(void *user, crmd_vec from, crmd_vec to, CRM_MAYBE_UNUSED crm_color color) {
    crmd_bounds *bounds = user;
    *bounds = crmd_bounds_join(*bounds, crmd_bounds_make(crmd_min(from, to), crmd_max(from, to)));
}

typedef struct readings {
    int count;
    crmd_vec at[1024];
} readings;

static void note(readings *read, crmd_vec point) {
    assert_at_most(read->count, COUNT(read->at) - 1);
    read->at[read->count++] = point;
}

// Every kind of position that can be read from a world. `shift` is how far the origin has moved.
static void read_positions(const crmd_world *world, crmd_vec shift, readings *read) {
    read->count = 0;
    crmd_placement bodies[MIXED_SCENE_MAX_BODIES];
    const int count = crmd_world_bodies(world, bodies, COUNT(bodies));
    for (int i = 0; i < count; i++) {
        note(read, bodies[i].pose.position);
        note(read, crmd_body_center(world, bodies[i].body));
        note(read, crmd_body_blended_pose(world, bodies[i].body, 0.5f).position);
        crmd_contact contact;
        if (crmd_body_contacts(world, bodies[i].body, &contact, 1)) note(read, contact.point);
        if (crmd_body_type(world, bodies[i].body) != CRM_DYNAMIC) continue;
        note(read, crmd_body_bounds(world, bodies[i].body).min);
        note(read, crmd_shape_pose(world, first_shape(world, bodies[i].body)).position);
    }
    crmd_joint joints[64];
    for (int i = crmd_world_joints(world, joints, COUNT(joints)) - 1; i >= 0; i--)
        note(read, crmd_joint_read(world, joints[i]).anchor_b);
    crmd_rig rig;
    assert_at_least(crmd_world_rigs(world, &rig, 1), 1);
    note(read, crmd_rig_point_position(world, rig, 1));
    note(read, crmd_world_label(world, 0).pose.position);
    note(read, crmd_region_read(world, (crmd_region){mixed_scene_id(world, "pond")}).position);
    note(read, crmd_particles_emitter(world, (crmd_particles){mixed_scene_id(world, "fountain")}).position);
    note(read, crmd_character_read(world, (crmd_body){mixed_scene_id(world, "character")}).floor.point);
    crmd_hit hit;
    assert_true(crmd_world_cast_ray(world, crmd_sub(xy(1, 20), shift), xy(0, -40), NULL, &hit));
    note(read, hit.point);
    int event_count, impacts = 0;
    const crmd_event *events = crmd_world_events(world, &event_count);
    for (int i = 0; i < event_count; i++) {
        if (events[i].type == CRM_IMPACT) note(read, events[i].point), impacts++;
        if (events[i].type == CRM_CONTACT_BEGIN) assert_vec_near(events[i].point, crmd_zero(), 0);
    }
    assert_at_least(impacts, 1);
    crmd_bounds drawn = crmd_bounds_empty();
    const uint32_t show = CRM_DRAW_JOINTS | CRM_DRAW_CONTACTS | CRM_DRAW_CENTERS | CRM_DRAW_BOUNDS;
    assert_ok(crmd_world_draw(world, &(crmd_draw){.line = add_to_bounds, .user = &drawn, .show = show}));
    note(read, drawn.min);
    note(read, drawn.max);
}

static bool has_impact(const crmd_world *world) {
    int count;
    const crmd_event *events = crmd_world_events(world, &count);
    while (count && events[count - 1].type != CRM_IMPACT) count--;
    return count > 0;
}

TEST(every_position_counts_from_the_origin_and_copies_keep_that) {
    crmd_world *world = moved_to(forgiving_earth(), site(1e6));
    rng random = {5};
    mixed_scene_build(world, &random, 12);
    const crmd_region_def pond = {.geometry = ball(1), .position = xy(2, 1), .drag = 1};
    mixed_scene_name(world, "pond", crmd_region_create(world, &pond).id);
    const crmd_particles_def fountain = {.emitter = {.position = xy(1, 3), .rate = 10}};
    mixed_scene_name(world, "fountain", crmd_particles_create(world, &fountain).id);
    const crmd_body walker = {mixed_scene_id(world, "character")};
    while (!crmd_character_read(world, walker).on_floor || !has_impact(world)) {
        mixed_scene_play(world, &random);
        step(world);
        assert_at_most(crmd_world_stats(world).bodies, MIXED_SCENE_MAX_BODIES);
    }
    static readings before, after;
    read_positions(world, crmd_zero(), &before);
    const crmd_vec shift = xyz(100, -50, 25);
    const crmd_dvec origin = crmd_point_at(site(1e6), shift);
    moved_to(moved_to(world, crmd_dvec_zero()), origin);

    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    assert_int_equal(crmd_world_save(world, bytes, size), size);
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, snapshot));
    crmd_world *copies[] = {world, crmd_world_clone(world, NULL), crmd_world_load(bytes, size, NULL)};
    assert_ok(crmd_world_restore(moved_to(world, crmd_dvec_zero()), snapshot));
    for (int k = 0; k < COUNT(copies); k++) {
        assert_vec_near(crmd_offset_from(origin, crmd_world_origin(copies[k])), crmd_zero(), 0);
        read_positions(copies[k], shift, &after);
        assert_int_equal(after.count, before.count);
        for (int i = 0; i < before.count; i++) assert_vec_near(crmd_add(after.at[i], shift), before.at[i], 1e-4);
        crmd_world_destroy(copies[k]);
    }
    crmd_snapshot_destroy(snapshot);
    free(bytes);
}

// The pairs among a layer of marbles, which lie on a plane that was made at zero.
static int pairs_of_marbles(double distance, bool teleported) {
    crmd_world *world = sleepless_earth();
    add_static(world, crmd_plane(xy(0, 1)), crmd_zero(), NULL);
    crmd_body marbles[64];
    for (int pass = !teleported; pass < 2; pass++) {
        moved_to(world, site(pass ? distance : 0));
        for (int i = 0; i < COUNT(marbles); i++) {
            const crmd_pose pose = {.position =
                                        IS_3D ? xyz(0.03 * (i % 8), 0.005, 0.03 * (i >> 3)) : xy(0.03 * i, 0.005)};
            if (pass && teleported)
                assert_ok(crmd_body_teleport(world, marbles[i], pose));
            else
                marbles[i] = add_dynamic(world, ball(0.005), pose.position, NULL);
        }
        run(world, 1.1);
    }
    assert_near(crmd_body_position(world, marbles[0]).y, 0.005, 1e-4);
    const int pairs = crmd_world_stats(world).pairs;
    crmd_world_destroy(world);
    return pairs;
}

TEST(the_broad_phase_follows_the_bodies) {
    for (int teleported = 0; teleported < 2; teleported++)
        for (int i = 2; i < COUNT(distances); i++)
            assert_int_equal(pairs_of_marbles(distances[i], teleported), pairs_of_marbles(0, teleported));
}

TEST(things_that_travel_far_stay_precise) {
    crmd_world *world = outer_space();
    const crmd_vec velocity = xy(6000, 0);
    const crmd_body ship = launch(world, cube(1), crmd_zero(), NULL, velocity, 1000);
    const crmd_body probe = launch(world, ball(0.1), xy(0, 3), NULL, crmd_add(velocity, xy(0, -0.1)), 1);
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){xy(0, 5), xy(1, 5), .settings.velocity = velocity});
    const crmd_particles dust = crmd_particles_create(world, NULL);
    assert_ok(crmd_particles_emit(world, dust, &(crmd_emitter){.position = xy(0, 7), .velocity = velocity}, 1));
    run_at(world, 20, 64);
    assert_near(crmd_body_absolute_position(world, ship).x, 120000, 1e-3);
    moved_to(world, crmd_body_absolute_position(world, ship));
    assert_vec_near(crmd_body_position(world, probe), xy(0, 1), 1e-3);
    assert_vec_near(crmd_rig_point_position(world, rope, 16), xy(1, 5), 0.01);
    assert_vec_near(particle_position(world, dust), xy(0, 7), 1e-3);
    crmd_world_destroy(world);
}

static void an_origin_out_of_range_is_refused(void **state) {
    refusal_scene *scene = *state;
    assert_bad_argument(scene, crmd_world_set_origin(scene->world, (crmd_dvec){.y = -1.001e9}), "origin.y 1e+09");
    assert_bad_argument(scene, crmd_world_set_origin(scene->world, (crmd_dvec){.x = NAN}), "origin.x");
    assert_int_equal(crmd_world_set_origin(NULL, crmd_dvec_zero()), CRM_BAD_ARGUMENT);
    assert_near(crmd_world_origin(scene->world).y, 0, 0);
}

// It lands askew and rocks, so it may end a little to one side.
TEST(a_crate_rests_and_sleeps_on_a_boulder_a_hill_or_a_planet) {
    for (double radius = 1; radius < 2e4; radius *= 2) {
        crmd_world *world = earth();
        const crmd_vec up = xy(-sin(0.7), cos(0.7));
        const crmd_dvec center =
            crmd_dvec_scale(crmd_dvec_of(up), -radius / sqrt(crmd_dvec_dot(crmd_dvec_of(up), crmd_dvec_of(up))));
        assert_ok(crmd_world_set_gravity(world, crmd_scale(up, (float)-GRAVITY)));
        add_static(moved_to(world, center), ball(radius), crmd_zero(), NULL);
        const crmd_body crate = crmd_body_create(
            moved_to(world, crmd_dvec_zero()),
            &(crmd_body_def){.position = crmd_scale(up, 0.5f), .rotation = turned_z(0.73), .shape = {cube(0.5)}});
        run(world, 15);
        assert_near(crmd_dot(crmd_body_position(world, crate), up), 0.25, 0.003);
        assert_vec_near(crmd_body_position(world, crate), crmd_scale(up, 0.25f), 0.06);
        assert_false(crmd_body_is_awake(world, crate));
        crmd_world_destroy(world);
    }
}

TEST(a_long_slow_move_ends_at_its_target) {
    crmd_world *world = outer_space();
    const crmd_body train = add_typed(world, CRM_KINEMATIC, cube(1), xy(-1e4, 0), NULL);
    assert_ok(crmd_body_move_to(world, train, (crmd_pose){0}, 200));
    run(world, 201);
    assert_vec_near(crmd_body_position(world, train), crmd_zero(), 0.002);
    crmd_world_destroy(world);
}

TEST(a_rope_is_held_exactly_by_a_distant_body_and_after_a_long_jump) {
    crmd_world *world = earth();
    const crmd_body ground = crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC, .rotation = turned_z(0.5)});
    const crmd_rig rope =
        crmd_rope_create(moved_to(world, site(1e6)), &(crmd_rope_def){xy(0.12, 4), xy(0.12, 2), .segments = 8});
    assert_ok(crmd_rig_attach(world, rope, 0, ground));
    run(world, 0.1);
    assert_vec_near(crmd_rig_point_position(world, rope, 0), xy(0.12, 4), 1e-5);
    assert_ok(crmd_rig_pin(moved_to(world, site(2e6)), rope, 0, xy(0.02, 4)));
    run(world, 0.1);
    assert_vec_near(crmd_rig_point_position(world, rope, 0), xy(0.02, 4), 1e-5);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_things_keep_their_speed_at_any_distance),
        cmocka_unit_test(a_game_that_never_moves_the_origin_loses_only_what_floats_cannot_show),
        cmocka_unit_test(a_stack_stands_on_ground_whose_centre_is_far_away),
        cmocka_unit_test(a_ball_bounces_on_time_on_such_ground),
        cmocka_unit_test(queries_characters_rigs_and_particles_find_such_ground),
        cmocka_unit_test(a_car_drives_the_same_way_at_any_distance),
        cmocka_unit_test(a_pendulum_keeps_its_period_on_a_pivot_whose_centre_is_far_away),
        cmocka_unit_test(moving_the_origin_changes_no_result_and_wakes_nothing),
        cmocka_unit_test(every_position_counts_from_the_origin_and_copies_keep_that),
        cmocka_unit_test(the_broad_phase_follows_the_bodies),
        cmocka_unit_test(things_that_travel_far_stay_precise),
        cmocka_unit_test(a_crate_rests_and_sleeps_on_a_boulder_a_hill_or_a_planet),
        cmocka_unit_test(a_long_slow_move_ends_at_its_target),
        cmocka_unit_test(a_rope_is_held_exactly_by_a_distant_body_and_after_a_long_jump),
        SCENE_TEST(an_origin_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

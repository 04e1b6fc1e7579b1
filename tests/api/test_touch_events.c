// Contacts and sensors: each beginning has exactly one end, however fast the body and however it goes.
#include "event_log.h"

static void check_totals(const event_log *logged, int begun, int ended) {
    assert_int_equal(logged->totals[CRM_CONTACT_BEGIN], begun);
    assert_int_equal(logged->totals[CRM_CONTACT_END], ended);
    assert_int_equal(logged->totals[CRM_SENSOR_ENTER], begun);
    assert_int_equal(logged->totals[CRM_SENSOR_EXIT], ended);
}

// A crate that rests on the floor inside a sensor is taken away by `remove`, once awake and once asleep.
static void check_removal(void (*remove)(crmd_world *, crmd_body)) {
    for (int asleep = 0; asleep < 2; asleep++) {
        crmd_world *world = earth();
        const crmd_body floor = add_floor(world, NULL), zone = add_sensor(world, box(3, 1, 3), xy(0, 0.6));
        const crmd_body crate = add_dynamic(world, cube(1), xy(0, 0.5), NULL);
        const crmd_shape shape = first_shape(world, crate);
        event_log logged = {0};
        record(world, asleep ? 2 : 0.1, &logged);
        assert_int_equal(crmd_body_is_awake(world, crate), !asleep);
        check_totals(&logged, 1, 0);

        remove(world, crate);
        record_step(world, STEP, &logged);
        check_totals(&logged, 1, 1);
        assert_true(is_between(nth_event(&logged, CRM_CONTACT_END, 0), floor, crate));
        assert_same(nth_event(&logged, CRM_SENSOR_EXIT, 0).body_a, zone);
        assert_same(nth_event(&logged, CRM_SENSOR_EXIT, 0).shape_b, shape);
        record(world, 0.2, &logged);
        check_totals(&logged, 1, 1);
        crmd_world_destroy(world);
    }
}

static void destroy(crmd_world *world, crmd_body body) { crmd_body_destroy(world, body); }
static void strip(crmd_world *world, crmd_body body) { crmd_shape_destroy(world, first_shape(world, body)); }
static void disable(crmd_world *world, crmd_body body) { crmd_body_set_enabled(world, body, false); }
static void throw_up(crmd_world *world, crmd_body body) { crmd_body_set_velocity(world, body, xy(0, 300)); }
static void teleport(crmd_world *world, crmd_body body) {
    crmd_body_teleport(world, body, (crmd_pose){.position = xy(0, 30)});
}
static void filter_out(crmd_world *world, crmd_body body) {
    crmd_shape_set_filter(world, first_shape(world, body), (crm_filter){.ignore = 1});
}

TEST(destroying_a_body_ends_its_touches) { check_removal(destroy); }
TEST(destroying_a_shape_ends_its_touches) { check_removal(strip); }
TEST(disabling_a_body_ends_its_touches) { check_removal(disable); }
TEST(teleporting_a_body_ends_its_touches) { check_removal(teleport); }
TEST(filtering_a_shape_out_ends_its_touches) { check_removal(filter_out); }
TEST(leaving_fast_ends_a_bodys_touches) { check_removal(throw_up); }

TEST(bounce_within_one_step_begins_and_ends_a_contact) {
    crmd_world *world = outer_space();
    add_wall(world, 1.1, 0.1, &elastic);
    launch(world, ball(0.1), xy(0, 0), &elastic, xy(200, 0), 0);
    event_log logged = {0};
    record(world, 0.1, &logged);
    assert_int_equal(logged.totals[CRM_CONTACT_BEGIN], 1);
    assert_int_equal(logged.totals[CRM_CONTACT_END], 1);
    assert_near(nth_event(&logged, CRM_CONTACT_BEGIN, 0).time, 0.005, 1e-5);
    crmd_world_destroy(world);
}

TEST(sensor_times_every_convex_shape_at_any_speed_and_does_not_slow_it) {
    const double speeds[] = {3, 47, 900};
    for (int trial = 0; trial < CONVEX_KINDS * COUNT(speeds); trial++) {
        const double speed = speeds[trial / CONVEX_KINDS];
        crmd_world *world = outer_space();
        const crmd_body gate = add_sensor(world, box(2, 0.02, 2), xy(0, 2));
        const crmd_body body = launch(world, convex_shape(trial, 0.05), xy(0, 0), NULL, xy(0, speed), 0);
        event_log logged = {0};
        record(world, 1, &logged);
        assert_int_equal(logged.count, 2);
        const crmd_event enter = nth_event(&logged, CRM_SENSOR_ENTER, 0);
        assert_same(enter.body_a, gate);
        assert_same(enter.body_b, body);
        assert_near(enter.time * speed, 1.94, RESTING_ERROR);
        assert_near(nth_event(&logged, CRM_SENSOR_EXIT, 0).time * speed, 2.06, RESTING_ERROR);
        assert_vec_near(crmd_body_velocity(world, body), xy(0, speed), 0);
        crmd_world_destroy(world);
    }
}

TEST(sensor_follows_the_bent_path_of_a_bounce) {
    crmd_world *world = outer_space();
    add_wall(world, 2.1, 0.01, &elastic);
    const crmd_body before_wall = add_sensor(world, box(0.1, 1, 1), xy(1, 0));
    add_sensor(world, box(0.1, 1, 1), xy(3, 0));
    launch(world, ball(0.1), xy(0, 0), &elastic, xy(240, 0), 0);
    event_log logged = {0};
    record_step(world, STEP, &logged);
    assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 2);
    assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 2);
    assert_same(nth_event(&logged, CRM_SENSOR_ENTER, 1).body_a, before_wall);
    assert_near(nth_event(&logged, CRM_SENSOR_ENTER, 1).time, 2.85 / 240, 1e-4);
    crmd_world_destroy(world);
}

TEST(fast_sensor_notices_a_sleeping_body_without_waking_it) {
    crmd_world *world = world_from((crmd_world_def){0});
    const crmd_body sleeper = crmd_body_create(world, &(crmd_body_def){.shape.geometry = ball(0.1), .asleep = true});
    const crmd_body scanner = add_sensor(world, box(0.02, 1, 1), xy(-2, 0));
    crmd_body_set_type(world, scanner, CRM_KINEMATIC);
    crmd_body_set_velocity(world, scanner, xy(300, 0));
    event_log logged = {0};
    record(world, 0.1, &logged);
    assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 1);
    assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 1);
    assert_false(crmd_body_is_awake(world, sleeper));
    crmd_world_destroy(world);
}

TEST(sensor_made_and_destroyed_around_a_sleeper_reports_it) {
    crmd_world *world = earth();
    crmd_body_create(world, &(crmd_body_def){.shape.geometry = ball(0.1), .asleep = true});
    event_log logged = {0};
    record(world, 0.1, &logged);
    const crmd_body zone = add_sensor(world, ball(1), xy(0, 0));
    record_step(world, STEP, &logged);
    assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 1);
    crmd_body_destroy(world, zone);
    record_step(world, STEP, &logged);
    assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 1);
    crmd_world_destroy(world);
}

TEST(teleport_across_a_sensor_does_not_trip_it) {
    crmd_world *world = outer_space();
    add_sensor(world, cube(1), xy(0, 15));
    const crmd_body body = add_dynamic(world, ball(0.1), xy(0, 0), NULL);
    event_log logged = {0};
    record_step(world, STEP, &logged);
    teleport(world, body);
    record(world, 0.1, &logged);
    assert_int_equal(logged.count, 0);
    crmd_world_destroy(world);
}

// The pairs of shapes that have begun to touch and not yet ended.
typedef struct open_pairs {
    uint64_t ids[1024][2];
    int count, ever;
} open_pairs;

static void follow_events(const crmd_world *world, open_pairs *open) {
    int count;
    const crmd_event *events = crmd_world_events(world, &count);
    for (const crmd_event *event = events; count-- > 0; event++) {
        if (event->type == CRM_IMPACT || event->type == CRM_CRUSH) continue;
        const uint64_t a = event->shape_a.id, b = event->shape_b.id, pair[2] = {a < b ? a : b, a < b ? b : a};
        int place = 0;
        while (place < open->count && memcmp(open->ids[place], pair, sizeof pair) != 0) place++;
        if (event->type == CRM_CONTACT_BEGIN || event->type == CRM_SENSOR_ENTER) {
            assert_int_equal(place, open->count);
            assert_true(open->count < COUNT(open->ids));
            memcpy(open->ids[open->count++], pair, sizeof pair);
            open->ever++;
        } else {
            assert_true(place < open->count);
            memmove(open->ids[place], open->ids[--open->count], sizeof pair);
        }
    }
}

TEST(beginnings_and_ends_alternate_for_every_pair_through_any_edits) {
    enum { SIDE = IS_3D ? 3 : 5, BODIES = IS_3D ? 27 : 25 };
    rng random = {15};
    crmd_world *world = earth();
    const crmd_body room = add_room(world, 2, 0.5, NULL), zone = add_sensor(world, box(3, 0.1, 3), xy(0, -1));
    crmd_shape_create(world, zone, &(crmd_shape_def){ball(0.7), xy(1, -0.5), .sensor = true});
    crmd_body bodies[BODIES] = {0};
    open_pairs open = {0};
    for (int n = 0; n < 900; n++) {
        const int slot = below(&random, BODIES), action = below(&random, 8);
        const crmd_vec home = lattice_point(slot, SIDE, 2);
        const crmd_body body = bodies[slot];
        if (!crmd_body_exists(world, body))
            bodies[slot] = add_dynamic(world, convex_shape(n, 0.15), home, n % 3 ? NULL : &crm_rubber);
        else if (action == 0)
            destroy(world, body);
        else if (action == 1)
            crmd_body_set_enabled(world, body, !crmd_body_is_enabled(world, body));
        else if (action == 2)
            crmd_body_teleport(world, body, (crmd_pose){.position = home});
        else if (action == 3)
            crmd_body_set_velocity(world, body, on_sphere(&random, 80));
        step(world);
        follow_events(world, &open);
    }
    destroy(world, room);
    for (int i = 0; i < BODIES; i++)
        if (crmd_body_exists(world, bodies[i])) destroy(world, bodies[i]);
    step(world);
    follow_events(world, &open);
    assert_at_least(open.ever, 200);
    assert_int_equal(open.count, 0);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(destroying_a_body_ends_its_touches),
        cmocka_unit_test(destroying_a_shape_ends_its_touches),
        cmocka_unit_test(disabling_a_body_ends_its_touches),
        cmocka_unit_test(teleporting_a_body_ends_its_touches),
        cmocka_unit_test(filtering_a_shape_out_ends_its_touches),
        cmocka_unit_test(leaving_fast_ends_a_bodys_touches),
        cmocka_unit_test(bounce_within_one_step_begins_and_ends_a_contact),
        cmocka_unit_test(sensor_times_every_convex_shape_at_any_speed_and_does_not_slow_it),
        cmocka_unit_test(sensor_follows_the_bent_path_of_a_bounce),
        cmocka_unit_test(fast_sensor_notices_a_sleeping_body_without_waking_it),
        cmocka_unit_test(sensor_made_and_destroyed_around_a_sleeper_reports_it),
        cmocka_unit_test(teleport_across_a_sensor_does_not_trip_it),
        cmocka_unit_test(beginnings_and_ends_alternate_for_every_pair_through_any_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The filter and pre_solve: what they are told, what they can change, where they run and what they may not do.
#include "event_log.h"
#include "refusal.h"

#include <pthread.h>

// What a test's hooks do, and what they have seen.
typedef struct script {
    bool cancel, until_apart;
    float friction, restitution, max_impulse; // each is set unless it is negative
    crmd_vec surface_velocity;
    int calls, filter_calls;
    crmd_collision latest;
    uint32_t material_a;
    crmd_vec position_a;
} script;

static script plain_script(void) { return (script){.friction = -1, .restitution = -1, .max_impulse = -1}; }

static bool follow_script(void *user, const crmd_world *world, crmd_collision *collision) {
    script *s = user;
    s->calls++;
    s->latest = *collision;
    s->material_a = collision->material_a->id;
    s->position_a = crmd_body_position(world, collision->body_a);
    if (!(s->friction < 0)) collision->friction = s->friction;
    if (s->restitution >= 0) collision->restitution = s->restitution;
    if (s->max_impulse >= 0) collision->max_impulse = s->max_impulse;
    collision->surface_velocity = s->surface_velocity;
    collision->until_apart = s->until_apart;
    return !s->cancel;
}

static bool filter_by_script(void *user, const crmd_world *world, crmd_shape a, crmd_shape b) {
    script *s = user;
    s->filter_calls++;
    assert_true((crmd_shape_hooks(world, a) & CRM_HOOK_FILTER) && crmd_shape_exists(world, b));
    return !s->cancel;
}

static void hook(crmd_world *world, crmd_body body, uint32_t hooks, script *s) {
    assert_ok(crmd_world_set_contact_hooks(world, &(crmd_contact_hooks){filter_by_script, follow_script, s}));
    assert_ok(crmd_shape_set_hooks(world, crmd_body_shape(world, body), hooks));
}

// A floor whose top is y = 0: a slab, or one layer of tiles.
static crmd_body add_ground(crmd_world *world, bool tiled) {
    static uint16_t cells[40 * 40];
    if (!tiled) return add_floor(world, NULL);
    for (int i = 0; i < COUNT(cells); i++) cells[i] = 1;
    crmd_tile_map_def map = {.cells = cells};
    memcpy(&map.size, (const int[]){40, 1, 40}, sizeof map.size);
    return add_static(world, crmd_tile_map(&map), xyz(-20, -1, -20), NULL);
}

TEST(the_hook_is_told_of_an_impact_as_it_happens) {
    crmd_world *world = outer_space();
    script s = plain_script();
    const crmd_body wall = add_wall(world, 1, 1, &crm_stone);
    const crmd_body thrown = launch(world, ball(0.1), crmd_zero(), &crm_steel, xy(90, 30), 1);
    add_dynamic(world, cube(1), xy(0.5, -3), NULL); // touches the wall, and does not ask
    hook(world, thrown, CRM_HOOK_PRE_SOLVE, &s);
    step(world);
    assert_int_equal(s.calls, 1);
    assert_int_equal(s.filter_calls, 0);
    assert_true(s.latest.impact);
    assert_same(s.latest.body_a, thrown);
    assert_same(s.latest.body_b, wall);
    assert_int_equal(s.material_a, crm_steel.id);
    assert_near(s.latest.time, 0.01, 1e-5);
    assert_near(s.latest.speed, 90, 1e-3);
    assert_near(s.latest.restitution, 0.6, 1e-6);
    assert_vec_near(s.latest.normal, xy(1, 0), 1e-6);
    assert_vec_near(s.latest.point, xy(1, 0.3), 1e-3);
    assert_vec_near(s.position_a, xy(0.9, 0.3), 1e-3);
    crmd_world_destroy(world);
}

TEST(a_cancelled_or_filtered_contact_does_nothing_at_any_speed) {
    for (int way = 0; way < 8; way++) {
        for (double speed = 0.5; speed < 600; speed *= 10) {
            crmd_world *world = outer_space();
            script s = plain_script();
            s.cancel = true;
            const crmd_body floor =
                way & 4 && way & 2 ? add_dynamic(world, box(4, 1, 4), xy(0, -0.5), NULL) : add_ground(world, way & 2);
            const crmd_body crate = launch(world, cube(0.3), xy(0.1, 0.2), way & 4 ? &elastic : NULL, xy(0, -speed), 1);
            hook(world, floor, way & 1 ? CRM_HOOK_FILTER : CRM_HOOK_PRE_SOLVE, &s);
            event_log logged = {0};
            record(world, 0.1 + 1.5 / speed, &logged);
            assert_true(s.calls + s.filter_calls > 0);
            assert_vec_near(crmd_body_velocity(world, crate), xy(0, -speed), 0);
            assert_relative(crmd_body_position(world, crate).y, 0.2 - speed * logged.now, 1e-4);
            assert_int_equal(logged.count + logged.lost_time, 0);
            crmd_world_destroy(world);
        }
    }
}

TEST(bodies_that_are_filtered_sleep_inside_each_other) {
    crmd_world *world = earth();
    script s = plain_script();
    add_floor(world, NULL);
    const crmd_body a = add_dynamic(world, cube(1), xy(0, 0.5), NULL),
                    b = add_dynamic(world, cube(1), xy(0.2, 1), NULL);
    crmd_world_set_contact_hooks(world, &(crmd_contact_hooks){filter_by_script, NULL, &s});
    crmd_shape_set_hooks(world, crmd_body_shape(world, b), CRM_HOOK_FILTER);
    crmd_body_destroy(world, add_dynamic(world, cube(1), xy(9, 9), NULL));
    crmd_body_set_effects(world, b, &(crmd_effects){.own_gravity = true});
    s.cancel = true;
    run(world, 1);
    assert_false(crmd_body_is_awake(world, a) || crmd_body_is_awake(world, b));
    assert_vec_near(crmd_body_position(world, b), xy(0.2, 1), 0);
    const int calls = s.filter_calls;
    run(world, 1);
    assert_int_equal(s.filter_calls, calls);
    crmd_world_destroy(world);
}

TEST(the_filter_decides_what_a_sensor_sees) {
    crmd_world *world = outer_space();
    script s = plain_script();
    hook(world, add_sensor(world, cube(1), crmd_zero()), CRM_HOOK_FILTER, &s);
    launch(world, ball(0.1), xy(-1, 0), NULL, xy(1, 0), 1);
    event_log logged = {0};
    for (int phase = 0; phase < 3; phase++) {
        s.cancel = phase != 1;
        record(world, phase ? 0.1 : 0.8, &logged);
        assert_int_equal(logged.totals[CRM_SENSOR_ENTER], phase > 0);
        assert_int_equal(logged.totals[CRM_SENSOR_EXIT], phase > 1);
    }
    crmd_world_destroy(world);
}

TEST(a_contact_cancelled_until_apart_is_not_asked_about_again) {
    crmd_world *world = earth();
    script s = plain_script();
    const crmd_body shelf = add_static(world, box(4, 0.2, 4), xy(0, -0.1), NULL);
    const crmd_body thrown = launch(world, ball(0.1), xy(0, -0.5), NULL, xy(0, 5), 1);
    hook(world, shelf, CRM_HOOK_PRE_SOLVE, &s);
    s.cancel = s.until_apart = true;
    while (!s.calls) step(world);
    s.cancel = false;
    run(world, 0.3);
    assert_int_equal(s.calls, 1);
    run(world, 2);
    assert_near(crmd_body_position(world, thrown).y, 0.1, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(the_hook_sets_friction_and_surface_velocity) {
    for (int tiled = 0; tiled < 2; tiled++) {
        crmd_world *world = earth();
        script s = plain_script();
        hook(world, add_ground(world, tiled), CRM_HOOK_PRE_SOLVE, &s);
        const crmd_body crate = launch(world, box(1, 0.2, 1), xy(0, 0.1), NULL, level(3), 1);
        s.friction = 0.1f;
        run(world, 1);
        assert_vec_near(crmd_body_velocity(world, crate), level(3 - 0.1 * GRAVITY), 0.01);
        assert_false(s.latest.impact);
        assert_vec_near(s.latest.normal, xy(0, 1), 1e-4);
        s.friction = 1;
        s.surface_velocity = level(-1);
        run(world, 1);
        assert_vec_near(crmd_body_velocity(world, crate), level(-1), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(the_hook_gives_and_takes_restitution_at_any_speed) {
    for (int way = 0; way < 4; way++) {
        for (double speed = 0.2; speed < 300; speed *= 10) {
            crmd_world *world = outer_space();
            script s = plain_script();
            s.restitution = way % 2 ? 0 : 0.75f;
            add_ground(world, way / 2);
            const crmd_body thrown =
                launch(world, ball(0.1), xy(0.5, 0.15), way % 2 ? &elastic : NULL, xy(0, -speed), 1);
            hook(world, thrown, CRM_HOOK_PRE_SOLVE, &s);
            run(world, 0.5);
            assert_near(crmd_body_velocity(world, thrown).y, s.restitution * speed, 1e-4 * speed);
            crmd_world_destroy(world);
        }
    }
}

// The share of its energy that a row of balls keeps when they all close on its middle.
static double energy_kept_by_row_at(double start, float restitution, float by_hook) {
    crmd_world *world = outer_space();
    script s = plain_script();
    s.restitution = by_hook;
    crmd_body balls[31];
    double before = 0, after = 0;
    for (int i = 0; i < COUNT(balls); i++) {
        const crm_material material = {.restitution = restitution, .density = 1000};
        balls[i] = launch(world, ball(0.1), xy(start + 0.21 * i, 0), &material, xy(0.1 * (15 - i), 0), 1);
        if (by_hook >= 0) hook(world, balls[i], CRM_HOOK_PRE_SOLVE, &s);
        before += pow(speed_of(world, balls[i]), 2);
    }
    run(world, 0.5);
    for (int i = 0; i < COUNT(balls); i++) after += pow(speed_of(world, balls[i]), 2);
    crmd_world_destroy(world);
    return after / before;
}

// Rounding decides the order of the hits, so this is the mean of several rows.
static double energy_kept_by_row(float restitution, float by_hook) {
    double mean = 0;
    for (int i = 0; i < 8; i++) mean += energy_kept_by_row_at(0.1 * i, restitution, by_hook) / 8;
    return mean;
}

TEST(a_crowd_bounces_by_the_hooks_restitution) {
    assert_relative(energy_kept_by_row(0.1f, 0.99f), energy_kept_by_row(0.99f, -1), 0.07);
    assert_at_most(energy_kept_by_row(0.99f, 0), 1.1 * energy_kept_by_row(0, -1));
}

TEST(a_ball_that_the_hook_makes_bouncy_comes_to_rest) {
    crmd_world *world = earth();
    script s = plain_script();
    s.restitution = 0.5f;
    add_floor(world, NULL);
    const crmd_body dropped = add_dynamic(world, ball(0.1), xy(0, 1.1), NULL);
    hook(world, dropped, CRM_HOOK_PRE_SOLVE, &s);
    event_log logged = {0};
    record(world, 3, &logged);
    for (int i = 0; i < 5; i++)
        assert_relative(nth_event(&logged, CRM_IMPACT, i).speed, sqrt(2 * GRAVITY) / (1 << i), 0.01);
    assert_false(crmd_body_is_awake(world, dropped));
    crmd_world_destroy(world);
}

TEST(the_hook_can_have_a_wall_give_way) {
    for (double speed = 0.5; speed < 600; speed *= 10) {
        crmd_world *world = outer_space();
        script s = plain_script();
        s.max_impulse = (float)(0.25 * speed);
        const crmd_body wall = add_wall(world, 0.2, 0.1, NULL);
        const crmd_body shot = launch(world, ball(0.1), crmd_zero(), NULL, xy(speed, 0), 1);
        hook(world, shot, CRM_HOOK_PRE_SOLVE, &s);
        event_log logged = {0};
        record(world, 2, &logged);
        assert_relative(crmd_body_velocity(world, shot).x, 0.75 * speed, 1e-4);
        assert_same(nth_event(&logged, CRM_GIVE_WAY, 0).body_a, wall);
        crmd_world_destroy(world);
    }
}

TEST(a_value_out_of_range_is_reported_and_left_out) {
    refusal_scene *scene = *state;
    script s = plain_script();
    s.friction = NAN;
    hook(scene->world, scene->body, CRM_HOOK_PRE_SOLVE, &s);
    const double before = crmd_body_velocity(scene->world, scene->body).x;
    step(scene->world);
    assert_true(mentions(scene->message, "pre_solve friction finite"));
    assert_near(crmd_body_velocity(scene->world, scene->body).x, before - 0.6 * GRAVITY * STEP, 0.01);
}

#define assert_unsafe(scene, refused)                                                                                  \
    do {                                                                                                               \
        (scene)->message[0] = 0;                                                                                       \
        assert_true(refused);                                                                                          \
        assert_true(mentions((scene)->message, "contact hook"));                                                       \
    } while (0)

static bool try_unsafe_calls(void *user, const crmd_world *read_only, crmd_collision *collision) {
    refusal_scene *scene = user;
    crmd_world *world = scene->world;
    const crmd_body body = collision->body_a;
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_unsafe(scene, crmd_world_step(world, STEP) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, !crmd_body_create(world, NULL).id);
    assert_unsafe(scene, crmd_body_destroy(world, body) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, crmd_body_set_velocity(world, body, xy(1, 1)) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, crmd_shape_destroy(world, collision->shape_a) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, crmd_shape_set_scale(world, collision->shape_a, crmd_splat(2)) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, !crmd_joint_create(world, &(crmd_joint_def){.body_b = body}).id);
    assert_unsafe(scene, !crmd_rope_create(world, &(crmd_rope_def){.to = xy(1, 0)}).id);
    assert_unsafe(scene, !crmd_particles_create(world, NULL).id);
    assert_unsafe(scene, !crmd_humanoid_create(world, NULL).bone_count);
    assert_unsafe(scene, crmd_world_explode(world, &(crmd_explosion){.radius = 9, .speed = 1}) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, crmd_world_set_gravity(world, crmd_zero()) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, crmd_world_set_contact_hooks(world, NULL) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, crmd_world_snapshot(world, snapshot) == CRM_BAD_ARGUMENT);
    assert_unsafe(scene, !crmd_world_clone(world, NULL));
    assert_unsafe(scene, !crmd_world_save(world, NULL, 0));
    assert_unsafe(scene, (crmd_world_destroy(world), true));
    crmd_snapshot_destroy(snapshot);
    scene->messages = 0;
    assert_same(crmd_shape_body(read_only, collision->shape_a), body);
    assert_near(crmd_body_mass(world, body).mass, scene->mass, 0);
    assert_int_equal(scene->messages, 0);
    scene->messages = -1;
    return true;
}

TEST(a_call_that_is_unsafe_in_a_hook_is_refused_and_changes_nothing) {
    refusal_scene *scene = *state;
    crmd_shape_set_hooks(scene->world, scene->shape, CRM_HOOK_PRE_SOLVE);
    crmd_world *twin = crmd_world_clone(scene->world, NULL);
    crmd_world_set_contact_hooks(scene->world, &(crmd_contact_hooks){NULL, try_unsafe_calls, scene});
    step(scene->world);
    step(twin);
    assert_int_equal(scene->messages, -1);
    assert_int_equal(crmd_world_hash(scene->world), crmd_world_hash(twin));
    assert_ok(crmd_body_set_velocity(scene->world, scene->body, xy(1, 1)));
    crmd_world_destroy(twin);
}

typedef struct call_trace {
    pthread_t caller;
    uint64_t digest;
    int calls, elsewhere, job_runs;
} call_trace;

static bool trace_call(void *user, CRM_MAYBE_UNUSED const crmd_world *world, crmd_collision *collision) {
    call_trace *trace = user;
    trace->elsewhere += !pthread_equal(pthread_self(), trace->caller);
    trace->digest = (trace->digest * 31 + collision->shape_a.id) * 31 + collision->shape_b.id;
    return ++trace->calls % 7 != 0; // so that any change of order changes the world
}

typedef struct job_call {
    void (*job)(void *context, int index);
    void *context;
} job_call;

static void *run_job(void *argument) {
    const job_call *call = argument;
    call->job(call->context, 0);
    return NULL;
}

// A job system that runs nothing on the thread that calls it.
static void run_jobs_elsewhere(void *user, void (*job)(void *context, int index), void *context, int count) {
    ((call_trace *)user)->job_runs++;
    job_call call = {job, context};
    pthread_t threads[4];
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, run_job, &call);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

TEST(hooks_run_on_the_calling_thread_in_one_order) {
    call_trace traces[3];
    uint64_t hashes[3];
    for (int way = 0; way < 3; way++) {
        call_trace *trace = &traces[way];
        *trace = (call_trace){.caller = pthread_self()};
        crmd_world_def def = {.gravity = xy(0, -GRAVITY), .threads = way ? 3 : 1, .tag = 5};
        if (way == 2) def.jobs = (crm_jobs){run_jobs_elsewhere, trace};
        crmd_world *world = world_from(def);
        crmd_world_set_contact_hooks(world, &(crmd_contact_hooks){NULL, trace_call, trace});
        add_floor(world, NULL);
        for (int i = 0; i < 800; i++) {
            const int row = i / 100;
            crmd_body_def grain = body_of(ball(0.1), xy(0.21 * (i % 100), 0.1 + 0.2 * row), i % 5 ? NULL : &crm_rubber);
            grain.velocity = xy(i % 3, -(i % 4));
            grain.shape.hooks = i % 2 ? CRM_HOOK_PRE_SOLVE : 0;
            crmd_body_create(world, &grain);
        }
        for (int i = 0; i < 4; i++) step(world);
        hashes[way] = crmd_world_hash(world);
        assert_at_least(trace->calls, 1000);
        assert_int_equal(trace->elsewhere, 0);
        assert_int_equal(trace->digest, traces[0].digest);
        assert_int_equal(hashes[way], hashes[0]);
        crmd_world_destroy(world);
    }
    assert_at_least(traces[2].job_runs, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hook_is_told_of_an_impact_as_it_happens),
        cmocka_unit_test(a_cancelled_or_filtered_contact_does_nothing_at_any_speed),
        cmocka_unit_test(bodies_that_are_filtered_sleep_inside_each_other),
        cmocka_unit_test(the_filter_decides_what_a_sensor_sees),
        cmocka_unit_test(a_contact_cancelled_until_apart_is_not_asked_about_again),
        cmocka_unit_test(the_hook_sets_friction_and_surface_velocity),
        cmocka_unit_test(the_hook_gives_and_takes_restitution_at_any_speed),
        cmocka_unit_test(a_crowd_bounces_by_the_hooks_restitution),
        cmocka_unit_test(a_ball_that_the_hook_makes_bouncy_comes_to_rest),
        cmocka_unit_test(the_hook_can_have_a_wall_give_way),
        SCENE_TEST(a_value_out_of_range_is_reported_and_left_out),
        SCENE_TEST(a_call_that_is_unsafe_in_a_hook_is_refused_and_changes_nothing),
        cmocka_unit_test(hooks_run_on_the_calling_thread_in_one_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

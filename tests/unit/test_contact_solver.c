// The wide contact kernel, on batches of random contacts, against formulas and conservation laws.
#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_setup.h"
#include "dynamics/contact_solver.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

#include "random.h"
#include "random_bodies.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRIALS = 25, BODIES = 2 * CRM_LANES, CONVERGED = 200 };

#define SUBSTEP (1 / 240.0f)
#define FREQUENCY 30.0f
#define DAMPING_RATIO 10.0f
#define PUSH_OUT_SPEED 3.0f

// Contact i is between bodies 2 i and 2 i + 1. These are the only columns of a world that the kernel uses.
typedef struct contact_tables {
    crmd_dframe transform[BODIES];
    crmd_velocity velocity[BODIES], delta[BODIES];
    crmd_inverse_mass inverse_mass[BODIES];
    crmd_contact_record record[CRM_LANES];
    uint32_t flags[CRM_LANES];
    crmd_vec base[CRM_LANES];
    body_mass mass[BODIES];
} contact_tables;

static contact_tables tables;
static crmd_world world;
static crmd_step_context context;
static crmd_contact_batch batch;

static int set_up_world(void **state) {
    (void)state;
    world.unit = 1;
    world.seconds = SUBSTEP;
    world.bodies.transform = tables.transform;
    world.bodies.velocity = tables.velocity;
    world.bodies.delta = tables.delta;
    world.bodies.inverse_mass = tables.inverse_mass;
    world.contacts.record = tables.record;
    world.pairs.flags = tables.flags;
    world.pairs.base = tables.base;
    context.substeps = 1;
    context.h = SUBSTEP;
    context.inv_h = 1 / SUBSTEP;
    for (int i = 0; i < CRM_COUNT(context.contact_softness); i++)
        context.contact_softness[i] = crmd_softness_make(FREQUENCY, DAMPING_RATIO, SUBSTEP);
    context.max_push_out_speed = PUSH_OUT_SPEED;
    return 0;
}

static float lane_of(crm_lanes lanes, int lane) {
    float values[CRM_LANES];
    crm_lanes_store(values, lanes);
    return values[lane];
}

static crmd_vec vec_lane_of(crmd_vec_x8 v, int lane) {
    crmd_vec result = crmd_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        result = crmd_add_scaled(result, crmd_unit(axis), lane_of(v.at[axis], lane));
    return result;
}

// Two random bodies with a manifold whose points are all `separation` apart.
static void make_contact(random_source *source, int contact, int points, float separation, float friction) {
    for (int body = 2 * contact; body < 2 * contact + 2; body++) {
        tables.mass[body] = random_mass(source, 0.5f, 5);
        tables.inverse_mass[body] = inverse_of(tables.mass[body]);
        tables.transform[body].position = crmd_dvec_of(random_vec(source, -0.5f, 0.5f));
        tables.transform[body].rot = random_rot(source);
        tables.velocity[body] = random_velocity(source, 2);
        CRM_CLEAR(tables.delta[body]);
    }
    const crmd_frame a = crmd_frame_from(crmd_dvec_zero(), tables.transform[2 * contact]),
                     b = crmd_frame_from(crmd_dvec_zero(), tables.transform[2 * contact + 1]);
    const crmd_vec normal = random_direction(source);
    crmd_contact_record *record = &tables.record[contact];
    CRM_CLEAR(*record);
    record->surface.normal = crmd_unrotate(a.rot, normal);
    record->surface.count = (float)points;
    record->surface.friction = record->surface.static_friction = friction;
    record->surface.touching_distance = CRMD_TOUCHING_SLOPS * CRMD_SLOP;
    for (int i = 0; i < points; i++) {
        const crmd_vec at = tangential(random_vec(source, -1, 1), normal);
        record->points[i].on[0] = crmd_frame_local(a, at);
        record->points[i].on[1] = crmd_frame_local(b, crmd_add_scaled(at, normal, separation));
    }
}

// Each contact has from one to `max_points` points.
static void make_contacts(random_source *source, int max_points, float separation, float friction) {
    for (int i = 0; i < CRM_LANES; i++)
        make_contact(source, i, 1 + random_int(source, max_points), separation, friction);
}

// Prepares a batch of `count` contacts from `first` on.
static void prepare(int first, int count, bool fixed) {
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const int contact = batch.pair[lane] = batch.contact[lane] = first + crm_min_int(lane, count - 1);
        for (int side = 0; side < 2; side++) batch.body[side][lane] = 2 * contact + side;
    }
    batch.fixed = fixed;
    crmd_prepare_contacts(&world, &context, &batch);
}

static void relax(int iterations) {
    for (int i = 0; i < iterations; i++) crmd_relax_contacts(&world, &context, &batch, 0);
}

static int point_count(int contact) { return (int)tables.record[contact].surface.count; }

static crmd_vec normal_of(int contact) {
    return crmd_rotate(tables.transform[2 * contact].rot, tables.record[contact].surface.normal);
}

static crmd_vec arm_of(int contact, int point, int side) {
    return crmd_rotate(tables.transform[2 * contact + side].rot, tables.record[contact].points[point].on[side]);
}

static crmd_vec relative_velocity(int contact, int point) {
    return crmd_sub(crmd_point_velocity(&tables.velocity[2 * contact + 1], arm_of(contact, point, 1)),
                    crmd_point_velocity(&tables.velocity[2 * contact], arm_of(contact, point, 0)));
}

static float normal_speed(int contact, int point) {
    return crmd_dot(relative_velocity(contact, point), normal_of(contact));
}

static float effective_mass(int contact, int point, crmd_vec direction) {
    return 1 / (inverse_mass_at(tables.mass[2 * contact], arm_of(contact, point, 0), direction) +
                inverse_mass_at(tables.mass[2 * contact + 1], arm_of(contact, point, 1), direction));
}

static float normal_impulse(int lane) {
    float sum = 0;
    for (int i = 0; i < batch.points; i++) sum += lane_of(batch.point[i].impulse, lane);
    return sum;
}

static totals measure(int contact) {
    totals sum = {crmd_zero(), crmd_spin_zero(), 0};
    for (int body = 2 * contact; body < 2 * contact + 2; body++)
        add_to_totals(&sum, tables.mass[body], crmd_dvec_round(tables.transform[body].position), tables.velocity[body]);
    return sum;
}

static void separations_and_effective_masses_match_their_formulas(void **state) {
    (void)state;
    random_source source = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float separation = random_float(&source, -0.01f, 0.01f);
        make_contacts(&source, CRMD_MAX_POINTS, separation, 0);
        prepare(0, CRM_LANES, false);
        for (int lane = 0; lane < CRM_LANES; lane++) {
            for (int i = 0; i < point_count(lane); i++) {
                assert_float_equal(lane_of(batch.point[i].separation, lane), separation, 1e-5f);
                assert_float_equal(lane_of(batch.point[i].effective_mass, lane),
                                   effective_mass(lane, i, normal_of(lane)), 1e-4f);
            }
            for (int i = point_count(lane); i < batch.points; i++)
                assert_true(lane_of(batch.point[i].effective_mass, lane) == 0);
        }
    }
}

// A larger one would overshoot. Gershgorin's bound on a 2 by 2 matrix is within a factor of (1 + sqrt(2)) / 2.
static void tangent_mass_is_just_under_the_smallest_in_any_direction(void **state) {
    (void)state;
    random_source source = {2};
    for (int trial = 0; trial < TRIALS; trial++) {
        make_contacts(&source, 1, 0, 1);
        prepare(0, CRM_LANES, false);
        for (int lane = 0; lane < CRM_LANES; lane++) {
            float smallest = CRM_HUGE;
            for (int i = 0; i < 200; i++) {
                const crmd_vec tangent = tangential(random_direction(&source), normal_of(lane));
                if (crmd_length(tangent) > 0.1f)
                    smallest = crm_min(smallest, effective_mass(lane, 0, crmd_direction(tangent, tangent)));
            }
            assert_true(lane_of(batch.tangent_mass, lane) < 1.001f * smallest);
            assert_true(lane_of(batch.tangent_mass, lane) > smallest / 1.22f);
        }
    }
}

static void rigid_impulse_stops_closing_and_never_pulls(void **state) {
    (void)state;
    random_source source = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        make_contacts(&source, 1, -0.002f, 0);
        float before[CRM_LANES];
        for (int lane = 0; lane < CRM_LANES; lane++) before[lane] = normal_speed(lane, 0);
        prepare(0, CRM_LANES, false);
        relax(1);
        for (int lane = 0; lane < CRM_LANES; lane++) {
            assert_float_equal(normal_speed(lane, 0), crm_max(before[lane], 0), 1e-4f);
            assert_float_equal(normal_impulse(lane),
                               effective_mass(lane, 0, normal_of(lane)) * crm_max(-before[lane], 0), 1e-4f);
        }
    }
}

static void each_point_of_a_manifold_stops_or_separates_with_no_impulse(void **state) {
    (void)state;
    random_source source = {4};
    for (int trial = 0; trial < TRIALS / 5; trial++) {
        make_contacts(&source, CRMD_MAX_POINTS, -0.002f, 0);
        prepare(0, CRM_LANES, false);
        relax(CONVERGED);
        for (int lane = 0; lane < CRM_LANES; lane++) {
            for (int i = 0; i < point_count(lane); i++) {
                assert_true(normal_speed(lane, i) > -0.01f);
                assert_true(normal_speed(lane, i) < 0.01f || lane_of(batch.point[i].impulse, lane) == 0);
            }
        }
    }
}

static void speculative_point_closes_its_gap_and_no_more(void **state) {
    (void)state;
    random_source source = {5};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float gap = random_float(&source, 0.001f, 0.01f);
        make_contacts(&source, 1, gap, 0);
        float before[CRM_LANES];
        for (int lane = 0; lane < CRM_LANES; lane++) before[lane] = normal_speed(lane, 0);
        prepare(0, CRM_LANES, false);
        crmd_solve_contacts(&world, &context, &batch);
        for (int lane = 0; lane < CRM_LANES; lane++)
            assert_float_equal(normal_speed(lane, 0), crm_max(before[lane], -gap / SUBSTEP), 1e-3f);
    }
}

// One step of implicit Euler for x'' = -omega^2 x - 2 damping_ratio omega x'.
static float spring_speed(float frequency, float damping_ratio, float position, float speed) {
    const float omega = 2 * CRM_PI * frequency, h = SUBSTEP;
    return (speed - h * omega * omega * position) / (1 + 2 * damping_ratio * omega * h + omega * omega * h * h);
}

static void softness_coefficients_give_a_damped_spring(void **state) {
    (void)state;
    const float position = 0.01f, speed = 0.7f;
    for (float frequency = 1; frequency < 200; frequency *= 3) {
        for (float damping_ratio = 0; damping_ratio < 20; damping_ratio = 2 * damping_ratio + 0.5f) {
            const crmd_softness softness = crmd_softness_make(frequency, damping_ratio, SUBSTEP);
            assert_float_equal(speed - softness.mass_scale * (speed + softness.bias_rate * position),
                               spring_speed(frequency, damping_ratio, position, speed), 1e-5f);
        }
    }
}

// A second iteration must change nothing: that is what the scaling of the accumulated impulse is for.
static void overlap_acts_as_a_damped_spring_at_any_iteration_count(void **state) {
    (void)state;
    random_source source = {6};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float separation = random_float(&source, -0.05f, -0.001f);
        make_contacts(&source, 1, separation, 0);
        float expected[CRM_LANES];
        for (int lane = 0; lane < CRM_LANES; lane++) {
            const float speed = normal_speed(lane, 0);
            expected[lane] = crm_max(speed, spring_speed(FREQUENCY, DAMPING_RATIO, separation, speed));
        }
        prepare(0, CRM_LANES, false);
        for (int iteration = 0; iteration < 3; iteration++) {
            crmd_solve_contacts(&world, &context, &batch);
            for (int lane = 0; lane < CRM_LANES; lane++)
                assert_float_equal(normal_speed(lane, 0), expected[lane], 1e-4f);
        }
    }
}

static void deep_overlap_is_pushed_out_at_a_capped_speed_that_relaxing_removes(void **state) {
    (void)state;
    random_source source = {7};
    make_contacts(&source, 1, -1, 0);
    CRM_CLEAR(tables.velocity);
    prepare(0, CRM_LANES, false);
    crmd_solve_contacts(&world, &context, &batch);
    for (int lane = 0; lane < CRM_LANES; lane++)
        assert_float_equal(normal_speed(lane, 0), context.contact_softness[0].mass_scale * PUSH_OUT_SPEED, 1e-4f);
    relax(1);
    for (int lane = 0; lane < CRM_LANES; lane++) assert_true(measure(lane).energy < 1e-8f);
}

static void friction_stays_in_its_cone(void **state) {
    (void)state;
    random_source source = {8};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float friction = random_float(&source, 0, 1.5f);
        make_contacts(&source, CRMD_MAX_POINTS, -0.002f, friction);
        prepare(0, CRM_LANES, false);
        for (int iteration = 0; iteration < 4; iteration++) {
            relax(1);
            for (int lane = 0; lane < CRM_LANES; lane++) {
                const crmd_vec impulse = vec_lane_of(batch.tangent_impulse, lane);
                assert_true(crmd_length(impulse) < friction * normal_impulse(lane) + 1e-5f);
                assert_float_equal(crmd_dot(impulse, normal_of(lane)), 0, 1e-4f);
            }
        }
    }
}

static void contact_sticks_or_slides_against_full_friction(void **state) {
    (void)state;
    random_source source = {9};
    const float friction = 0.5f;
    int sticking = 0, sliding = 0;
    for (int trial = 0; trial < TRIALS / 2; trial++) {
        make_contacts(&source, 1, 0, friction);
        prepare(0, CRM_LANES, false);
        relax(CONVERGED);
        for (int lane = 0; lane < CRM_LANES; lane++) {
            const crmd_vec slip = tangential(relative_velocity(lane, 0), normal_of(lane));
            if (crmd_length(slip) < 1e-3f) {
                sticking++;
                continue;
            }
            const crmd_vec expected = crmd_scale(crmd_direction(slip, slip), -friction * normal_impulse(lane));
            assert_true(crmd_distance(vec_lane_of(batch.tangent_impulse, lane), expected) < 1e-3f);
            sliding += normal_impulse(lane) > 0;
        }
    }
    assert_true(sticking > 0 && sliding > 0);
}

// Gives about half of the contacts rolling resistance and spin friction.
static void add_rolling(random_source *source) {
    for (int i = 0; i < CRM_LANES; i++) {
        tables.record[i].surface.rolling_resistance = 0.1f * (float)random_int(source, 2);
        tables.record[i].surface.spin_friction = 0.1f * (float)random_int(source, 2);
    }
}

static void run_substeps(void) {
    for (int substep = 0; substep < 4; substep++) {
        crmd_solve_contacts(&world, &context, &batch);
        relax(1);
    }
}

static void contacts_keep_momentum_and_add_no_energy(void **state) {
    (void)state;
    random_source source = {10};
    for (int trial = 0; trial < TRIALS; trial++) {
        make_contacts(&source, CRMD_MAX_POINTS, 0, 0.6f);
        add_rolling(&source);
        totals before[CRM_LANES];
        for (int lane = 0; lane < CRM_LANES; lane++) before[lane] = measure(lane);
        prepare(0, CRM_LANES, false);
        run_substeps();
        for (int lane = 0; lane < CRM_LANES; lane++) {
            assert_true(same_momentum(before[lane], measure(lane), 1e-4f));
            assert_true(measure(lane).energy < 1.0001f * before[lane].energy);
        }
    }
}

static void kinematic_body_stops_the_closing_and_keeps_its_velocity(void **state) {
    (void)state;
    random_source source = {11};
    make_contacts(&source, 1, -0.002f, 0);
    for (int lane = 0; lane < CRM_LANES; lane++) CRM_CLEAR(tables.inverse_mass[2 * lane]);
    const contact_tables start = tables;
    float before[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) before[lane] = normal_speed(lane, 0);
    prepare(0, CRM_LANES, true);
    run_substeps();
    for (int lane = 0; lane < CRM_LANES; lane++) {
        assert_float_equal(normal_speed(lane, 0), crm_max(before[lane], 0), 1e-4f);
        assert_true(crmd_distance(tables.velocity[2 * lane].linear, start.velocity[2 * lane].linear) == 0);
    }
}

static void assert_same_velocity(crmd_velocity a, crmd_velocity b, float tolerance) {
    assert_true(crmd_distance(a.linear, b.linear) <= tolerance);
    assert_true(crmd_spin_length(crmd_spin_sub(a.angular, b.angular)) <= tolerance);
}

static void contact_gives_exactly_the_same_result_alone_and_in_a_batch(void **state) {
    (void)state;
    random_source source = {12};
    for (int trial = 0; trial < TRIALS; trial++) {
        make_contacts(&source, CRMD_MAX_POINTS, random_float(&source, -0.005f, 0.002f), 0.6f);
        add_rolling(&source);
        const contact_tables start = tables;
        prepare(0, CRM_LANES, false);
        run_substeps();
        const contact_tables together = tables;
        tables = start;
        for (int contact = 0; contact < CRM_LANES; contact++) {
            prepare(contact, 1, false);
            run_substeps();
        }
        for (int body = 0; body < BODIES; body++)
            assert_same_velocity(tables.velocity[body], together.velocity[body], 0);
    }
}

static void warm_start_repeats_the_stored_impulses(void **state) {
    (void)state;
    random_source source = {13};
    for (int trial = 0; trial < TRIALS; trial++) {
        make_contacts(&source, CRMD_MAX_POINTS, -0.002f, 0.6f);
        add_rolling(&source);
        const contact_tables start = tables;
        prepare(0, CRM_LANES, false);
        run_substeps();
        crmd_store_contacts(&world, &context, &batch);
        const contact_tables solved = tables;
        for (int body = 0; body < BODIES; body++) tables.velocity[body] = start.velocity[body];
        prepare(0, CRM_LANES, false);
        for (int body = 0; body < BODIES; body++)
            assert_same_velocity(tables.velocity[body], solved.velocity[body], 1e-4f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separations_and_effective_masses_match_their_formulas),
        cmocka_unit_test(tangent_mass_is_just_under_the_smallest_in_any_direction),
        cmocka_unit_test(rigid_impulse_stops_closing_and_never_pulls),
        cmocka_unit_test(each_point_of_a_manifold_stops_or_separates_with_no_impulse),
        cmocka_unit_test(speculative_point_closes_its_gap_and_no_more),
        cmocka_unit_test(softness_coefficients_give_a_damped_spring),
        cmocka_unit_test(overlap_acts_as_a_damped_spring_at_any_iteration_count),
        cmocka_unit_test(deep_overlap_is_pushed_out_at_a_capped_speed_that_relaxing_removes),
        cmocka_unit_test(friction_stays_in_its_cone),
        cmocka_unit_test(contact_sticks_or_slides_against_full_friction),
        cmocka_unit_test(contacts_keep_momentum_and_add_no_energy),
        cmocka_unit_test(kinematic_body_stops_the_closing_and_keeps_its_velocity),
        cmocka_unit_test(contact_gives_exactly_the_same_result_alone_and_in_a_batch),
        cmocka_unit_test(warm_start_repeats_the_stored_impulses),
    };
    return cmocka_run_group_tests(tests, set_up_world, NULL);
}

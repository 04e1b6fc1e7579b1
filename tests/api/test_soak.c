// Throws random shapes around closed, thin-walled rooms, looking for an escape, a NaN or energy from nowhere.
//
// With no arguments it is a short test. `IMPACTS [FIRST_SEED]` goes on from room to room until that many impacts have
// been resolved; each room follows from its seed alone, so `0 SEED` replays one.
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_BODIES = 24, MAX_HULL_POINTS = 14, SHORT_RUN_ROOMS = 100 };

#define ROOM_SECONDS 2
#define ENERGY_LIMIT 1.01

typedef struct room {
    uint64_t seed;
    crmd_world *world;
    crmd_body walls, bodies[MAX_BODIES];
    double radii[MAX_BODIES]; // of a ball around each body's origin that holds it
    int count, hertz;
    double half_width, gravity;
    double largest, top_speed, mass_ratio; // limits for this room, so that calm rooms are tried as well as wild ones
    bool spinning;
} room;

typedef struct totals {
    long long rooms, impacts, body_steps, lost_time, failures;
    double worst_energy_ratio;
} totals;

// The ends of each range are the hardest cases, so they come up far more often than by chance.
static float up_to(rng *random, double limit) {
    return (float)(limit * fmin(fmax(uniform(random, -0.25, 1.25), 0), 1));
}

static crm_material any_material(rng *random) {
    crm_material material = {0};
    material.friction = up_to(random, 1);
    material.restitution = up_to(random, 1);
    return material;
}

// Points within a box, the first few spread out so that the hull is never flat.
static crmd_geometry any_hull(rng *random, crmd_vec half_size, crmd_vec points[MAX_HULL_POINTS]) {
    const int count = 2 * CRMD_DIMENSIONS + below(random, MAX_HULL_POINTS - 2 * CRMD_DIMENSIONS + 1);
    for (int i = 0; i < count; i++) {
        const crmd_vec spread = crmd_scale(crmd_unit(i / 2), i % 2 ? 0.7f : -0.7f);
        points[i] = crmd_mul(half_size, i < 2 * CRMD_DIMENSIONS ? spread : in_cube(random, 1));
    }
    return crmd_hull(points, count, 0);
}

// A shape `length` long, and between that and a twentieth of it across, but at least a centimetre.
static crmd_geometry any_geometry(rng *random, double length, crmd_vec points[MAX_HULL_POINTS], double *radius) {
    const double thinnest = fmax(0.01, length / 20);
    const double height = log_uniform(random, thinnest, length), depth = log_uniform(random, thinnest, length);
    const crmd_vec half_size = xyz(length / 2, height / 2, depth / 2);
    const int kind = below(random, CONVEX_KINDS);
    *radius = kind < 2 ? length / 2 : crmd_length(half_size);
    switch (kind) {
    case 0: return ball(length / 2);
    case 1: return capsule((length - height) / 2, height / 2);
    case 2: return box(length, height, depth);
    default: return any_hull(random, half_size, points);
    }
}

static bool find_free_place(const room *r, rng *random, double radius, crmd_vec *place) {
    for (int attempt = 0; attempt < 20 && radius < r->half_width; attempt++) {
        *place = in_cube(random, r->half_width - radius);
        bool clear = true;
        for (int i = 0; i < r->count; i++)
            clear &= crmd_distance(*place, crmd_body_position(r->world, r->bodies[i])) > radius + r->radii[i];
        if (clear) return true;
    }
    return false;
}

// Adds nothing when the room is too full for the shape that it drew.
static void throw_in_body(room *r, rng *random) {
    crmd_vec points[MAX_HULL_POINTS];
    const crm_material material = any_material(random);
    const double length = log_uniform(random, 0.01, r->largest);
    crmd_body_def def = body_of(any_geometry(random, length, points, &r->radii[r->count]), xy(0, 0), &material);
    if (!find_free_place(r, random, r->radii[r->count], &def.position)) return;
    def.rotation = any_rotation(random);
    def.velocity = on_sphere(random, up_to(random, r->top_speed));
    def.angular_velocity = any_spin(random, 100);
    def.mass = (float)pow(r->mass_ratio, up_to(random, 1));
    r->bodies[r->count++] = crmd_body_create(r->world, &def);
}

static room make_room(uint64_t seed) {
    rng random = {seed};
    room r = {.seed = seed, .spinning = seed % 3 == 0};
    r.hertz = (int)lround(30 * pow(8, up_to(&random, 1)));
    r.gravity = below(&random, 2) * GRAVITY;
    r.largest = 0.05 * pow(40, up_to(&random, 1));
    r.half_width = fmax(0.5, r.largest) * uniform(&random, 1, 3);
    r.top_speed = 3 * pow(1000 / 3.0, up_to(&random, 1));
    r.mass_ratio = pow(1000, up_to(&random, 1));
    r.world = crmd_world_create(&(crmd_world_def){.gravity = xy(0, -r.gravity)});

    const crm_material material = any_material(&random);
    r.walls = add_room(r.world, r.half_width, log_uniform(&random, 0.005, 0.05), &material);
    if (r.spinning) {
        crmd_body_set_type(r.world, r.walls, CRM_KINEMATIC);
        crmd_body_set_angular_velocity(r.world, r.walls, any_spin(&random, 10));
    }
    for (int left = 2 + below(&random, MAX_BODIES - 1); left > 0; left--) throw_in_body(&r, &random);
    return r;
}

// Kinetic, plus potential above the floor.
static double total_energy(const room *r) {
    double energy = crmd_world_kinetic_energy(r->world);
    for (int i = 0; i < r->count; i++)
        energy += crmd_body_mass(r->world, r->bodies[i]).mass * r->gravity *
                  (crmd_body_center(r->world, r->bodies[i]).y + r->half_width);
    return energy;
}

static const char *fault_of_body(const room *r, crmd_body body) {
    const crmd_vec inside = crmd_to_local(crmd_body_pose(r->world, r->walls), crmd_body_center(r->world, body));
    if (!isfinite(crmd_length(inside) + crmd_body_kinetic_energy(r->world, body))) return "is not finite";
    return crmd_largest(crmd_abs(inside)) > r->half_width ? "left the room" : NULL;
}

static void print_place(const room *r, int step_number) {
    printf("seed %llu (%s room, %d bodies, %d Hz), step %d: ", (unsigned long long)r->seed,
           r->spinning ? "spinning" : "still", r->count, r->hertz, step_number);
}

// Prints what is wrong, if anything is.
static bool is_valid(const room *r, int step_number, double first_energy, totals *sum) {
    if (*crmd_world_error(r->world)) {
        print_place(r, step_number);
        puts(crmd_world_error(r->world));
        return false;
    }
    for (int i = 0; i < r->count; i++) {
        const char *fault = fault_of_body(r, r->bodies[i]);
        if (!fault) continue;
        print_place(r, step_number);
        printf("body %d %s\n", i, fault);
        return false;
    }
    if (r->spinning || first_energy == 0) return true;
    const double ratio = total_energy(r) / first_energy;
    sum->worst_energy_ratio = fmax(sum->worst_energy_ratio, ratio);
    if (ratio <= ENERGY_LIMIT) return true;
    print_place(r, step_number);
    printf("the energy is %.4f times its start\n", ratio);
    return false;
}

static void soak_room(uint64_t seed, totals *sum) {
    const room r = make_room(seed);
    const double first_energy = total_energy(&r);
    bool sound = true;
    for (int n = 1; sound && n <= ROOM_SECONDS * r.hertz; n++) {
        crmd_world_step(r.world, 1 / (float)r.hertz);
        const crm_stats stats = crmd_world_stats(r.world);
        sum->impacts += stats.impacts;
        sum->lost_time += stats.lost_time;
        sum->body_steps += r.count;
        sound = is_valid(&r, n, first_energy, sum);
    }
    sum->rooms++;
    sum->failures += !sound;
    crmd_world_destroy(r.world);
    fflush(stdout);
}

static void print_totals(const totals *sum) {
    printf("%dD: %lld rooms, %lld impacts, time lost in %.4f%% of body-steps, worst energy ratio %.5f, %lld failed\n",
           CRMD_DIMENSIONS, sum->rooms, sum->impacts, 100 * (double)sum->lost_time / (double)sum->body_steps,
           sum->worst_energy_ratio, sum->failures);
}

TEST(random_rooms_keep_their_bodies_and_gain_no_energy) {
    totals sum = {0};
    for (uint64_t seed = 1; seed <= SHORT_RUN_ROOMS; seed++) soak_room(seed, &sum);
    soak_room(2728, &sum); // in 3D, slender bodies meet in a crowd at hundreds of radians a step
    print_totals(&sum);
    assert_int_equal(sum.failures, 0);
    assert_true(sum.impacts > 100 * SHORT_RUN_ROOMS);
}

static bool parse_count(const char *text, long long *count) {
    char *end;
    *count = strtoll(text, &end, 10);
    return end != text && !*end && *count >= 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_rooms_keep_their_bodies_and_gain_no_energy)};
    if (argc < 2) return cmocka_run_group_tests(tests, NULL, NULL);

    long long impacts, seed = 1;
    if (argc > 3 || !parse_count(argv[1], &impacts) || (argc == 3 && !parse_count(argv[2], &seed))) {
        fprintf(stderr, "usage: %s [IMPACTS [FIRST_SEED]]\n", argv[0]);
        return 2;
    }
    totals sum = {0};
    do soak_room((uint64_t)seed++, &sum);
    while (sum.impacts < impacts);
    print_totals(&sum);
    return sum.failures > 0;
}

// Snapshots, clones and saved worlds: each goes on with the same bits and events as the world that it was made from.
#include "mixed_scene.h"
#include "refusal.h"

#include <stdlib.h>

// More seeds make it a soak.
static int seeds = 2;

typedef struct failing_allocator {
    int calls, failing_call; // counted from one, so that zero never fails
    size_t bytes;
} failing_allocator;

static void *allocate(void *user, size_t size) {
    failing_allocator *memory_use = user;
    if (++memory_use->calls == memory_use->failing_call) return NULL;
    memory_use->bytes += size;
    return memset(malloc(size), 0xA5, size);
}

static void release(void *user, void *memory, size_t size) {
    ((failing_allocator *)user)->bytes -= size;
    free(memory);
}

static crmd_world_def def_on(failing_allocator *memory_use) {
    return (crmd_world_def){.gravity = xy(0, -GRAVITY), .allocator = {allocate, release, memory_use}, .tag = 7};
}

static crmd_world *mixed_scene_on(failing_allocator *memory_use, rng *random, int bodies) {
    const crmd_world_def def = def_on(memory_use);
    crmd_world *world = crmd_world_create(&def);
    mixed_scene_build(world, random, bodies);
    assert_string_equal(crmd_world_error(world), "");
    return world;
}

typedef struct file {
    uint8_t *bytes;
    size_t size;
} file;

static file save(const crmd_world *world) {
    file saved = {NULL, crmd_world_save(world, NULL, 0)};
    if (!saved.size) fail_msg("%s", crmd_world_error(world));
    saved.bytes = malloc(saved.size + 1);
    assert_int_equal(crmd_world_save(world, saved.bytes, saved.size), saved.size);
    return saved;
}

// Frees the file. The world may log nothing while it is loaded, and anything after.
static crmd_world *load(file saved) {
    static refusal_scene heard;
    heard.message[0] = 0;
    crmd_world *world = crmd_world_load(saved.bytes, saved.size, &(crmd_world_def){.log = {record_message, &heard}});
    if (!world || heard.message[0]) fail_msg("%s", heard.message);
    free(saved.bytes);
    return world;
}

static uint64_t mix(uint64_t sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return sum;
}

// Of all that a game sees of the latest step.
static uint64_t outcome(const crmd_world *world) {
    int count;
    const crmd_event *events = crmd_world_events(world, &count);
    uint64_t sum = crmd_world_hash(world) + (uint64_t)crmd_world_label_count(world);
    for (int i = 0; i < count; i++)
        sum = mix(sum, &events[i], offsetof(crmd_event, point) + 2 * sizeof(crmd_vec) + 16) + (uint64_t)events[i].part;
    crmd_placement moves[MIXED_SCENE_MAX_BODIES];
    count = crmd_world_moved_bodies(world, moves, MIXED_SCENE_MAX_BODIES);
    for (int i = 0; i < count && i < MIXED_SCENE_MAX_BODIES; i++) {
        const crmd_pose blended = crmd_body_blended_pose(world, moves[i].body, 0.5f);
        sum = mix(sum + moves[i].body.id, &blended, sizeof blended);
    }
    return sum;
}

// Ends with the game's turn, so that what comes next finds edits and events pending.
static uint64_t play(crmd_world *world, rng *random, int steps) {
    uint64_t sum = outcome(world);
    for (int i = 0; i < steps; i++) {
        step(world);
        sum = 3 * sum + outcome(world);
        mixed_scene_play(world, random);
    }
    return sum;
}

TEST(every_copy_goes_on_with_the_same_bits) {
    enum { ROUNDS = 12, STEPS = 20 };
    for (int seed = 1; seed <= seeds; seed++) {
        failing_allocator memory_use = {0};
        rng random = {(uint64_t)seed}, twin_random = random;
        crmd_world *world = mixed_scene_on(&memory_use, &random, 25),
                   *untouched = mixed_scene_on(&memory_use, &twin_random, 25);
        crmd_snapshot *snapshot = crmd_snapshot_create(world);
        for (int round = 0; round < ROUNDS; round++) {
            const uint64_t expected = play(untouched, &twin_random, STEPS);
            crmd_world *copies[] = {crmd_world_clone(world, NULL), load(save(world))};
            const file first = save(world), second = save(copies[1]);
            assert_int_equal(first.size, second.size);
            for (size_t i = 0; i < first.size; i++)
                if (first.bytes[i] != second.bytes[i])
                    fail_msg("seed %d, round %d: saved again, byte %zu differs", seed, round, i);
            free(first.bytes);
            free(second.bytes);
            for (int i = 0; i < 2; i++) {
                rng same = random;
                if (play(copies[i], &same, STEPS) != expected)
                    fail_msg("seed %d, round %d: the %s differs", seed, round, i ? "loaded world" : "clone");
                crmd_world_destroy(copies[i]);
            }
            rng mispredicted = {(uint64_t)(1000 * seed + round)};
            assert_ok(crmd_world_snapshot(world, snapshot));
            play(world, &mispredicted, STEPS);
            assert_ok(crmd_world_restore(world, snapshot));
            if (play(world, &random, STEPS) != expected) fail_msg("seed %d, round %d: the replay differs", seed, round);
        }
        crmd_world_destroy(world);
        crmd_world_destroy(untouched);
        crmd_snapshot_destroy(snapshot);
        assert_int_equal(memory_use.bytes, 0);
    }
}

TEST(rollback_across_spawns_brings_back_old_handles_only) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_body old[6], fresh[2][3];
    for (int i = 0; i < 6; i++) old[i] = add_dynamic(world, convex_shape(i, 0.3), xy(0.1 * i, 0.4 + 0.7 * i), NULL);
    crmd_body_set_user_data(world, old[3], old);
    const crmd_joint joint = crmd_joint_create(world, &(crmd_joint_def){CRM_WELD_JOINT, old[3], .body_b = old[4]});
    const crmd_shape shape = first_shape(world, old[3]);
    run(world, 0.5);
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, snapshot));
    const uint64_t before = outcome(world);
    uint64_t after[2];
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(crmd_body_destroy(world, old[3]));
        for (int i = 0; i < 3; i++)
            fresh[pass][i] = add_dynamic(world, convex_shape(i + 1, 0.2), xy(0.3 * i, 5 + i), NULL);
        run(world, 1);
        after[pass] = outcome(world);
        assert_ok(crmd_world_restore(world, snapshot));
        assert_int_equal(outcome(world), before);
        assert_true(crmd_joint_exists(world, joint) && crmd_shape_exists(world, shape));
        assert_ptr_equal(crmd_body_user_data(world, old[3]), old);
        assert_int_equal(crmd_shape_geometry(world, shape).point_count, IS_3D ? 12 : 6);
        for (int i = 0; i < 3; i++) assert_false(crmd_body_exists(world, fresh[pass][i]));
    }
    assert_int_equal(after[0], after[1]);
    assert_memory_equal(fresh[0], fresh[1], sizeof fresh[0]);
    crmd_world_destroy(world);
    crmd_snapshot_destroy(snapshot);
}

TEST(a_world_goes_back_to_before_it_had_anything) {
    failing_allocator memory_use = {0};
    const crmd_world_def def = def_on(&memory_use);
    crmd_world *world = crmd_world_create(&def);
    crmd_snapshot *empty = crmd_snapshot_create(world), *full = crmd_snapshot_create(world);
    crmd_world_destroy(load(save(world)));
    assert_ok(crmd_world_snapshot(world, empty));
    uint64_t sums[2];
    for (int pass = 0; pass < 2; pass++) {
        rng random = {5};
        mixed_scene_build(world, &random, 10);
        sums[pass] = play(world, &random, 30);
        const uint64_t last = outcome(world);
        assert_ok(crmd_world_snapshot(world, full));
        assert_ok(crmd_world_restore(world, empty));
        assert_ok(crmd_world_restore(world, full));
        assert_int_equal(outcome(world), last);
        assert_ok(crmd_world_restore(world, empty));
        assert_int_equal(crmd_world_stats(world).bodies + crmd_world_label_count(world), 0);
    }
    assert_int_equal(sums[0], sums[1]);
    crmd_snapshot_destroy(empty);
    crmd_snapshot_destroy(full);
    crmd_world_destroy(world);
    assert_int_equal(memory_use.bytes, 0);
}

TEST(steady_rollback_allocates_nothing) {
    failing_allocator memory_use = {0};
    rng random = {3};
    crmd_world *world = mixed_scene_on(&memory_use, &random, 25);
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    play(world, &random, 30);
    for (int frame = 0; frame < 4; frame++) {
        if (frame == 1) memory_use.calls = 0;
        assert_ok(crmd_world_snapshot(world, snapshot));
        assert_ok(
            crmd_shape_set_tile(world, (crmd_shape){mixed_scene_id(world, "tiles")}, mixed_scene_cell(3, 0, 1), 0));
        run(world, 0.1);
        assert_ok(crmd_world_restore(world, snapshot));
    }
    assert_int_equal(memory_use.calls, 0);
    crmd_snapshot_destroy(snapshot);
    crmd_world_destroy(world);
}

TEST(any_allocation_may_fail_and_change_nothing) {
    failing_allocator memory_use = {0};
    rng random = {4}, other = {9};
    const crmd_world_def def = def_on(&memory_use);
    crmd_world *world = mixed_scene_on(&memory_use, &random, 8), *stranger = mixed_scene_on(&memory_use, &other, 3);
    play(world, &random, 60);
    const file saved = save(world);
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, snapshot));
    const uint64_t wanted = outcome(world), unchanged = outcome(stranger);
    const size_t held = memory_use.bytes;
    for (int way = 0; way < 3; way++) {
        bool done = false;
        int failing = 0;
        while (!done) {
            memory_use.failing_call = 0;
            crmd_world *copy = way == 2 ? crmd_world_clone(stranger, &def) : NULL;
            memory_use.failing_call = memory_use.calls + ++failing;
            if (way < 2) copy = way ? crmd_world_clone(world, &def) : crmd_world_load(saved.bytes, saved.size, &def);
            done = way < 2 ? copy != NULL : crmd_world_restore(copy, snapshot) == CRM_OK;
            memory_use.failing_call = 0;
            if (copy) assert_int_equal(outcome(copy), done ? wanted : unchanged);
            if (copy) step(copy);
            crmd_world_destroy(copy);
            assert_int_equal(memory_use.bytes, held);
        }
        assert_true(failing > 5);
    }
    free(saved.bytes);
    crmd_snapshot_destroy(snapshot);
    crmd_world_destroy(world);
    crmd_world_destroy(stranger);
}

static void a_wrong_snapshot_or_label_is_refused(void **state) {
    refusal_scene *scene = *state;
    crmd_world *other = world_from((crmd_world_def){.tag = scene->body.id >> 44 == 1 ? 2 : 1});
    crmd_snapshot *snapshot = crmd_snapshot_create(other);
    assert_bad_argument(scene, crmd_world_restore(scene->world, NULL), "snapshot null");
    assert_bad_argument(scene, crmd_world_snapshot(scene->world, NULL), "snapshot null");
    assert_bad_argument(scene, crmd_world_restore(scene->world, snapshot), "snapshot empty");
    assert_ok(crmd_world_snapshot(other, snapshot));
    assert_true(crmd_snapshot_size(snapshot) > 0);
    assert_bad_argument(scene, crmd_world_restore(scene->world, snapshot), "another world");
    assert_refused(scene, !crmd_world_save(scene->world, NULL, 9), "bytes null");
    assert_bad_argument(scene, crmd_world_add_label(scene->world, &(crmd_label){.size = xy(NAN, 0)}), "size finite");
    assert_refused(scene, !*crmd_world_label(scene->world, 0).name, "index 0 labels");
    static char text[65537];
    assert_refused(
        scene, crmd_world_add_label(scene->world, &(crmd_label){.text = memset(text, 'x', 65536)}) == CRM_OVER_LIMIT,
        "text 65535");
    crmd_world_destroy(other);
    crmd_snapshot_destroy(snapshot);
}

TEST(labels_survive_saving_and_user_data_does_not) {
    crmd_world *world = earth();
    const crmd_body door = add_static(world, cube(1), xy(3, 0), NULL);
    crmd_body_set_user_data(world, door, world);
    assert_ok(crmd_world_add_label(world, &(crmd_label){"T\xC3\xBCr", .id = door.id}));
    assert_ok(crmd_world_add_label(world, &(crmd_label){"spawn", "red", .pose.position = xy(1, 2)}));
    for (int i = 0; i < 40; i++) {
        const crmd_label again = crmd_world_label(world, 1);
        assert_ok(crmd_world_add_label(world, &again));
    }
    crmd_world *loaded = load(save(world));
    const crmd_body found = {crmd_world_label(loaded, crmd_world_find_label(loaded, "T\xC3\xBCr", 0)).id};
    assert_true(crmd_body_position(loaded, found).x == 3);
    assert_null(crmd_body_user_data(loaded, found));
    int spawns = 0;
    for (int i = -1; (i = crmd_world_find_label(loaded, "spawn", i + 1)) >= 0; spawns++) {
        assert_string_equal(crmd_world_label(loaded, i).text, "red");
        assert_true(crmd_world_label(loaded, i).pose.position.y == 2);
    }
    assert_int_equal(spawns, 41);
    assert_int_equal(crmd_world_label(loaded, crmd_world_find_label(loaded, "exit", 0)).id, 0);
    crmd_world_destroy(world);
    crmd_world_destroy(loaded);
}

// Dense, thin, tiny and far from their origin, at another scale, over a map whose cells take two bytes.
TEST(awkward_geometry_loads_as_it_was) {
    enum { KINDS = 300, POINTS = 200 };
    crmd_world *world = world_from((crmd_world_def){xy(0, -100 * GRAVITY), .units_per_meter = 100});
    static const crmd_tile tiles[KINDS];
    const crmd_tile_map_def map = {mixed_scene_cell(2, 1, 1), xyz(5e4, 100, 1e4), (const uint16_t[]){KINDS, 2}, tiles,
                                   KINDS};
    mixed_scene_terrain(world, CRM_STATIC, crmd_tile_map(&map), xyz(-1e3, -100, -5e3));
    rng random = {8};
    for (int hull = 0; hull < 15 * seeds; hull++) {
        crmd_vec points[POINTS];
        const double size = log_uniform(&random, 1, 100), thinness = log_uniform(&random, 0.01, 1);
        const crmd_vec offset = in_cube(&random, size * log_uniform(&random, 0.1, 300));
        const int count = (int)log_uniform(&random, 6, POINTS);
        for (int i = 0; i < count; i++)
            points[i] = crmd_add(offset, crmd_mul(on_sphere(&random, size), xyz(1, thinness, 1)));
        add_dynamic(world, crmd_hull(points, count, 0), crmd_sub(xy(300 * hull, size * thinness), offset), NULL);
    }
    crmd_world *loaded = load(save(world));
    run(world, 0.1);
    run(loaded, 0.1);
    assert_int_equal(outcome(loaded), outcome(world));
    crmd_world_destroy(world);
    crmd_world_destroy(loaded);
}

static uint32_t word_at(const file *saved, size_t at) {
    const uint8_t *b = saved->bytes + at;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}
static void put_word(const file *saved, size_t at, uint32_t word) {
    for (size_t i = 0; i < 4; i++) saved->bytes[at + i] = (uint8_t)(word >> 8 * i);
}

// Where the first section of a name starts, found as docs/save-format.md says.
static size_t section_at(const file *saved, const char *name) {
    size_t at = 24;
    while (memcmp(saved->bytes + at, name, 4) != 0) at += 12 + (size_t)word_at(saved, at + 4) * word_at(saved, at + 8);
    return at;
}

static file sealed(file saved) {
    put_word(&saved, 16, (uint32_t)saved.size);
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < 8 * (saved.size - 4); i++)
        crc = crc >> 1 ^ ((crc ^ saved.bytes[i / 8] >> i % 8) & 1 ? 0xEDB88320 : 0);
    put_word(&saved, saved.size - 4, ~crc);
    return saved;
}

static void check_load_refuses(file saved, const char *words) {
    refusal_scene heard = {0};
    assert_null(crmd_world_load(saved.bytes, saved.size, &(crmd_world_def){.log = {record_message, &heard}}));
    if (heard.messages != 1 || !mentions(heard.message, words))
        fail_msg("wanted \"%s\" in \"%s\"", words, heard.message);
}

TEST(a_bad_file_is_refused_with_the_cause) {
    failing_allocator memory_use = {0};
    rng random = {1};
    crmd_world *world = mixed_scene_on(&memory_use, &random, 4);
    play(world, &random, 40);
    const file saved = save(world);
    check_load_refuses((file){NULL, 0}, "empty");
    check_load_refuses((file){(uint8_t *)"{\"bodies\": []}", 14}, "not a saved world");
    for (size_t size = 1; size < saved.size; size += 1 + size / 3)
        check_load_refuses((file){saved.bytes, size}, "truncated");
    const size_t body = section_at(&saved, "BODY") + 12, nan = 0x7FC00000;
    const size_t sleep_speed = body + word_at(&saved, body - 4) - 4;
    const struct {
        size_t at, word;
        const char *words;
    } faults[] = {{8, 5, "version 5 newer"},
                  {8, 1, "wrld wrong size"},
                  {12, 5 - CRMD_DIMENSIONS, IS_3D ? "2d world" : "3d world"},
                  {body - 8, 1 << 30, "body past the end"},
                  {body, 9, "body type 9"},
                  {body + 5, nan, "body rot finite"},
                  {body + 5, 0x41000000, "body rot unit"},
                  {sleep_speed, nan, "body sleep_speed finite"},
                  {sleep_speed, 0xBF800000, "body sleep_speed negative"},
                  {sleep_speed, 0x7E000000, "body sleep_speed between"},
                  {section_at(&saved, "BIDS") + 16, 1, "bids free chain"},
                  {section_at(&saved, "STIK") + 12, 1000, "1000"},
                  {section_at(&saved, "tree") + 12, 1, "tree"},
                  {section_at(&saved, "warm"), 0x4D524157, "section"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const uint32_t was = word_at(&saved, faults[i].at);
        put_word(&saved, faults[i].at, (uint32_t)faults[i].word);
        check_load_refuses(saved, i ? "corrupt checksum" : "newer");
        check_load_refuses(sealed(saved), faults[i].words);
        put_word(&saved, faults[i].at, was);
        sealed(saved);
    }
    crmd_world_destroy(load(saved));
    crmd_world_destroy(world);
}

TEST(a_pile_stays_put_without_its_caches) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    crmd_body top = {0};
    for (int i = 0; i < 4; i++) top = add_dynamic(world, i % 2 ? cube(1) : hexagon(0.5, 1), xy(0, 0.5 + i), NULL);
    run(world, 1);
    for (int way = 0; way < 2; way++) {
        file saved = save(world);
        const size_t warm = section_at(&saved, "warm");
        if (way) saved.size = warm + 4;
        saved.bytes[warm + 12] = '9'; // as if another release had written it
        crmd_world *cold = load(sealed(saved));
        assert_int_equal(crmd_world_hash(cold), crmd_world_hash(world));
        assert_int_equal(crmd_world_stats(cold).pairs, 0);
        run(cold, 1);
        assert_true(crmd_distance(crmd_body_position(cold, top), crmd_body_position(world, top)) < RESTING_ERROR);
        crmd_world_destroy(cold);
    }
    crmd_world_destroy(world);
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = atoi(argv[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_copy_goes_on_with_the_same_bits),
                                       cmocka_unit_test(rollback_across_spawns_brings_back_old_handles_only),
                                       cmocka_unit_test(a_world_goes_back_to_before_it_had_anything),
                                       cmocka_unit_test(steady_rollback_allocates_nothing),
                                       cmocka_unit_test(any_allocation_may_fail_and_change_nothing),
                                       SCENE_TEST(a_wrong_snapshot_or_label_is_refused),
                                       cmocka_unit_test(labels_survive_saving_and_user_data_does_not),
                                       cmocka_unit_test(awkward_geometry_loads_as_it_was),
                                       cmocka_unit_test(a_bad_file_is_refused_with_the_cause),
                                       cmocka_unit_test(a_pile_stays_put_without_its_caches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Fuzzes the loader of saved worlds. It repairs each input's size and checksum, and steps, copies and saves what loads.
#include "play.h"

#include <zlib.h>

enum { HEAD = 24, SECTION_HEAD = 12 };

static uint32_t word_at(const uint8_t *b) {
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static void put_word(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

static void repair_header(uint8_t *bytes, size_t size) {
    if (size < HEAD + 4) return;
    put_word(bytes + 16, (uint32_t)size);
    put_word(bytes + size - 4, (uint32_t)crc32(0, bytes, (unsigned)size - 4));
}

static void exercise(crmd_world *world, const crmd_world_def *def) {
    crmd_world_step(world, 1.0f / 60);
    REQUIRE(crmd_world_save(world, NULL, 0) || strstr(crmd_world_error(world), "world_save: out of memory"));
    crmd_world *clone = crmd_world_clone(world, def);
    crmd_placement moves[4];
    for (int i = crmd_world_bodies(clone, moves, 4); i-- > 0;)
        if (i < 4 && i % 2 == 0) crmd_body_destroy(clone, moves[i].body);
    crmd_world_step(clone, 1.0f / 60);
    crmd_world_destroy(clone);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + !size);
    REQUIRE(bytes);
    repair_header(memcpy(bytes, data, size), size);
    static game g;
    g.failures = 0;
    g.memory = (limited_allocator){.budget = BUDGET};
    const crmd_world_def def = {.allocator = {limited_allocate, limited_release, &g.memory},
                                .log = {count_failure, &g}};
    crmd_world *world = crmd_world_load(bytes, size, &def);
    free(bytes);
    REQUIRE(g.failures == !world);
    if (world) exercise(world, &def);
    crmd_world_destroy(world);
    REQUIRE(g.memory.held == 0);
    return 0;
}

// A small world with a few features, which is many times quicker to try than one with all of them.
static size_t save_new_world(uint8_t *data, size_t size, size_t most) {
    static game g;
    uint8_t moves[400] = {rand() % 2 ? GEOMETRY_MODE : 0};
    const size_t length = 1 + (size_t)rand() % sizeof moves;
    for (size_t i = 1; i < length; i++) moves[i] = (uint8_t)rand();
    play(&g, moves, length, false);
    crmd_world_step(g.world, 1.0f / 60);
    const size_t saved = crmd_world_save(g.world, data, most);
    crmd_world_destroy(g.world);
    return saved && saved <= most ? saved : size;
}

// Most changes to the frame are refused at once, so this usually changes one record, of a section picked evenly.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    srand(seed);
    if (rand() % 64 == 0) return save_new_world(data, size, most);
    uint8_t *record = NULL;
    size_t length = 0;
    for (size_t at = HEAD, seen = 0; at + SECTION_HEAD <= size;) {
        const uint64_t count = word_at(data + at + 4), each = word_at(data + at + 8);
        at += SECTION_HEAD;
        if (count * each > size - at) break;
        if (count && each && (size_t)rand() % ++seen == 0) {
            record = data + at + (size_t)rand() % count * each;
            length = each;
        }
        at += count * each;
    }
    if (!record || rand() % 16 == 0) return LLVMFuzzerMutate(data, size, most);
    if (length < 4 || rand() % 3 == 0) {
        LLVMFuzzerMutate(record, length, length);
        return size;
    }
    // Records are words but for a few bytes, so a word's place is counted from either end.
    const size_t offset = 4 * ((size_t)rand() % (length / 4));
    uint8_t *word = record + (rand() % 2 ? offset : length - 4 - offset);
    const float floats[] = {0, 1, -1, 1e-30f, 1e-7f, 1e6f, -1e14f, 3e38f};
    uint32_t value = rand() % 2 ? word_at(word) + (uint32_t)(rand() % 5 - 2) : (uint32_t)(rand() % 24);
    if (rand() % 2) memcpy(&value, &floats[rand() % 8], sizeof value);
    put_word(word, value);
    return size;
}

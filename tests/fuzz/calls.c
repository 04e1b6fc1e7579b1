// Fuzzes sequences of calls to the whole interface. With CAROM_FUZZ_LOG set, it prints why each refused call was.
#include "play.h"

static void play_to_the_end(game *g, const uint8_t *data, size_t size, bool reloads) {
    play(g, data, size, reloads);
    if (g->world) take_step(g, 1 / 60.0f);
    crmd_world_destroy(g->world);
    REQUIRE(g->memory.held == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static game kept, reloaded;
    play_to_the_end(&kept, data, size, false);
    if (!kept.at_rest) return 0;
    play_to_the_end(&reloaded, data, size, true);
    REQUIRE(kept.history == reloaded.history || kept.out_of_memory || reloaded.out_of_memory);
    return 0;
}

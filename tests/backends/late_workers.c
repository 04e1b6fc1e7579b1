// Under Emscripten, a world with threads ends whether or not its workers have started, and gives the same result.
#define CAROM_IMPLEMENTATION
#include "carom2d.h"

static uint64_t hash_of_a_pile(int threads) {
    crm2_world *world = crm2_world_create(&(crm2_world_def){.gravity = {0, -9.81f}, .threads = threads});
    crm2_body_create(world, &(crm2_body_def){.type = CRM_STATIC, .shape.geometry = crm2_box(60, 1)});
    for (int row = 1; row <= 20; row++)
        for (int column = -15; column < 15; column++)
            crm2_body_create(
                world, &(crm2_body_def){.position = {(float)column, (float)row}, .shape.geometry = crm2_box(1, 1)});
    for (int step = 0; step < 10; step++) crm2_world_step(world, 1.0f / 60);
    const uint64_t hash = crm2_world_hash(world);
    crm2_world_destroy(world);
    return hash;
}

int main(void) { return hash_of_a_pile(4) != hash_of_a_pile(1); }

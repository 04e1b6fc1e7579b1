// Faults that are planted in the engine to test the law tests. The linker's --wrap puts each function here in front of
// the engine's, and the environment variable FAULT names the one that is on.
#include "carom/carom.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names
crm_status __real_crmd_world_step(crmd_world *world, float seconds);
void __real_crmd_world_destroy(crmd_world *world);
crm_status __real_crmd_world_restore(crmd_world *world, const crmd_snapshot *snapshot);
crmd_world *__real_crmd_world_clone(const crmd_world *world, const crmd_world_def *def);
crmd_world *__real_crmd_world_load(const void *bytes, size_t size, const crmd_world_def *def);

static bool is_on(const char *fault) {
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

// Adds to the velocity of the first dynamic body, and to its position.
static crmd_world *disturb(crmd_world *world, float speed, float distance) {
    enum { MOST = 64 };
    crmd_placement all[MOST];
    const int count = crmd_world_bodies(world, all, MOST);
    for (int i = 0; i < count && i < MOST; i++) {
        if (crmd_body_type(world, all[i].body) != CRM_DYNAMIC) continue;
        crmd_vec velocity = crmd_body_velocity(world, all[i].body);
        velocity.x += speed;
        all[i].pose.position.x += distance;
        crmd_body_set_velocity(world, all[i].body, velocity);
        if (distance != 0) crmd_body_teleport(world, all[i].body, all[i].pose);
        break;
    }
    return world;
}

crm_status __wrap_crmd_world_step(crmd_world *world, float seconds) {
    const bool has_joint = crmd_world_stats(world).joints > 0;
    if (is_on("crash") && has_joint) raise(SIGSEGV);
    if (is_on("refusal") && has_joint) seconds = -1;
    while (is_on("hang")) continue;
    const crm_status status = __real_crmd_world_step(world, seconds);
    if (is_on("push")) disturb(world, 0.2F, 0);
    if (is_on("drift")) disturb(world, 0, 0.5F);
    return status;
}

// A failure whose message tells everything that happened to the world.
void __wrap_crmd_world_destroy(crmd_world *world) {
    if (is_on("hash")) {
        fprintf(stderr, "hash %llu\n", (unsigned long long)crmd_world_hash(world));
        _Exit(1);
    }
    __real_crmd_world_destroy(world);
}

crm_status __wrap_crmd_world_restore(crmd_world *world, const crmd_snapshot *snapshot) {
    const crm_status status = __real_crmd_world_restore(world, snapshot);
    if (is_on("copies")) disturb(world, 0.001F, 0);
    return status;
}

crmd_world *__wrap_crmd_world_clone(const crmd_world *world, const crmd_world_def *def) {
    crmd_world *clone = __real_crmd_world_clone(world, def);
    return is_on("copies") ? disturb(clone, 0.001F, 0) : clone;
}

crmd_world *__wrap_crmd_world_load(const void *bytes, size_t size, const crmd_world_def *def) {
    crmd_world *loaded = __real_crmd_world_load(bytes, size, def);
    return is_on("copies") ? disturb(loaded, 0.001F, 0) : loaded;
}
// NOLINTEND(bugprone-reserved-identifier)

// Fuzzes the scene reader: a file is refused with a cause, or makes a world that can be stepped.
#include "fuzz.h"

#include "scene.h"

#include <carom2d.h>
#include <carom3d.h>

#include <jansson.h>
#include <unistd.h>

crm2_world *crm2_scene_build(scene_file *scene, int threads);
crm3_world *crm3_scene_build(scene_file *scene, int threads);
crm_status crm2_scene_play(crm2_world *world, scene_file *scene, double time, float seconds);
crm_status crm3_scene_play(crm3_world *world, scene_file *scene, double time, float seconds);
void crm2_scene_explode(scene_file *scene, crm2_world *world, double time, double step);
void crm3_scene_explode(scene_file *scene, crm3_world *world, double time, double step);

// A few bytes can ask for a cloth of a million points, whose step would teach nothing about the reader.
enum { LARGEST_STEPPED = 1 << 19 };

#define EXERCISE(crm, scene)                                                                                           \
    do {                                                                                                               \
        crm##_world *world = crm##_scene_build(scene, 1);                                                              \
        REQUIRE(!world == ((scene)->error[0] != 0));                                                                   \
        if (world && crm##_world_stats(world).bytes < LARGEST_STEPPED) {                                               \
            crm##_scene_play(world, scene, 0, 1.0f / 60);                                                              \
            crm##_scene_explode(scene, world, 1e9, 1.0 / 60);                                                          \
            crm##_world_step(world, 1.0f / 60);                                                                        \
        }                                                                                                              \
        crm##_world_destroy(world);                                                                                    \
    } while (0)

static char path[] = "/tmp/carom-scene-XXXXXX";
static void remove_file(void) { remove(path); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int file;
    if (!file) REQUIRE((file = mkstemp(path)) > 0 && atexit(remove_file) == 0);
    REQUIRE(pwrite(file, data, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    scene_file scene;
    if (!scene_open(&scene, path))
        REQUIRE(scene.error[0]);
    else if (!scene.saved && scene.dimensions == 2)
        EXERCISE(crm2, &scene);
    else if (!scene.saved)
        EXERCISE(crm3, &scene);
    scene_close(&scene);
    return 0;
}

// A member of an object, or an item of an array.
typedef struct place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} place;

static void pick_under(json_t *parent, place *picked, int *seen) {
    place at = {.parent = parent};
    json_object_foreach(parent, at.key, at.value) {
        if (rand() % ++*seen == 0) *picked = at;
        pick_under(at.value, picked, seen);
    }
    json_array_foreach(parent, at.index, at.value) {
        if (at.index < 4 && rand() % ++*seen == 0) *picked = at;
        pick_under(at.value, picked, seen);
    }
}

static place pick(json_t *root) {
    place picked = {0};
    int seen = 0;
    pick_under(root, &picked, &seen);
    return picked;
}

static void change_value(json_t *root) {
    static const double numbers[] = {0, 1, -1, 2, 3, 0.5, 255, 256, 65536, 1e-30, 1e-6, 1e6, -1e14, 4294967296, 1e300};
    const place to = pick(root), from = pick(root);
    if (!to.parent) return;
    const int how = rand() % 8;
    if (how < 2) {
        to.key ? json_object_del(to.parent, to.key) : json_array_remove(to.parent, to.index);
        return;
    }
    json_t *value = json_is_number(to.value) && how > 2 ? json_real(numbers[(size_t)rand() % (sizeof numbers / 8)])
                                                        : json_deep_copy(how == 3 ? to.value : from.value);
    if (to.key)
        json_object_set_new(to.parent, from.key && how > 5 && !json_is_number(to.value) ? from.key : to.key, value);
    else
        (how == 3 ? json_array_insert_new : json_array_set_new)(to.parent, to.index, value);
}

// Most changes to the bytes only reach the JSON parser, so this usually changes a value instead.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    srand(seed);
    json_t *root = rand() % 4 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!root) return LLVMFuzzerMutate(data, size, most);
    change_value(root);
    size = json_dumpb(root, (char *)data, most, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(root);
    return size < most ? size : most;
}

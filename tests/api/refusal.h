// A world in mid-motion, and the check that a refused call explains itself and leaves that world as it was.
#pragma once

#include "stage.h"

#include <ctype.h>
#include <stdio.h>

typedef struct refusal_scene {
    crmd_world *world;
    crmd_body body, platform; // dynamic and kinematic
    crmd_shape shape;         // the dynamic body's
    int messages;             // logged since the last check
    char message[512];
    uint64_t hash;
    crm_stats stats;
    float mass;
} refusal_scene;

static inline void record_message(void *user, const char *message) {
    refusal_scene *scene = user;
    scene->messages++;
    snprintf(scene->message, sizeof scene->message, "%s", message);
}

// Takes the world's present state as the one that later refusals must keep.
static inline void set_baseline(refusal_scene *scene) {
    scene->hash = crmd_world_hash(scene->world);
    scene->stats = crmd_world_stats(scene->world);
    scene->mass = crmd_body_mass(scene->world, scene->body).mass;
}

static inline int set_scene(void **state) {
    static refusal_scene scene;
    scene = (refusal_scene){0};
    scene.world = crmd_world_create(&(crmd_world_def){.gravity = xy(0, -GRAVITY), .log = {record_message, &scene}});
    add_floor(scene.world, NULL);
    scene.body = launch(scene.world, cube(1), xy(0, 0.5), NULL, xy(3, 0), 0);
    scene.platform = add_typed(scene.world, CRM_KINEMATIC, cube(1), xy(9, 9), NULL);
    scene.shape = first_shape(scene.world, scene.body);
    crmd_body_set_awake(scene.world, add_dynamic(scene.world, ball(0.5), xy(-5, 0.5), NULL), false);
    run(scene.world, 0.1);
    set_baseline(&scene);
    *state = &scene;
    return scene.messages;
}

static inline int clear_scene(void **state) {
    crmd_world_destroy(((refusal_scene *)*state)->world);
    return 0;
}

// Lists a test whose state is a fresh refusal_scene.
#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, set_scene, clear_scene)

// Whether each of the space-separated words is in the message, in either case.
static inline bool mentions(const char *message, const char *words) {
    char text[512] = "", word[64];
    for (size_t i = 0; message[i] && i + 1 < sizeof text; i++) text[i] = (char)tolower((unsigned char)message[i]);
    for (int used; sscanf(words, "%63s%n", word, &used) == 1; words += used)
        if (!strstr(text, word)) return false;
    return true;
}

static inline const char *fault_in_refusal(const refusal_scene *scene, bool result_is_right, const char *words) {
    const crm_stats stats = crmd_world_stats(scene->world);
    if (!result_is_right) return "the call returned the wrong result";
    if (scene->messages != 1) return "the call did not log exactly one message";
    if (strcmp(scene->message, crmd_world_error(scene->world)) != 0) return "the world keeps a different message";
    if (!mentions(scene->message, words)) return "the message lacks one of the words";
    if (crmd_world_hash(scene->world) != scene->hash) return "the hash changed";
    if (stats.bodies != scene->stats.bodies || stats.shapes != scene->stats.shapes) return "the counts changed";
    if (crmd_body_mass(scene->world, scene->body).mass != scene->mass) return "the mass changed";
    return NULL;
}

static inline void check_refusal(refusal_scene *scene, bool result_is_right, const char *words, const char *file,
                                 int line) {
    const char *fault = fault_in_refusal(scene, result_is_right, words);
    scene->messages = 0;
    if (!fault) return;
    print_error("%s; wanted \"%s\", and the latest message is \"%s\"\n", fault, words, scene->message);
    _fail(file, line);
}

#define assert_refused(scene, result_is_right, words) check_refusal(scene, result_is_right, words, __FILE__, __LINE__)
#define assert_bad_argument(scene, status, words) assert_refused(scene, (status) == CRM_BAD_ARGUMENT, words)
#define assert_bad_handle(scene, status, words) assert_refused(scene, (status) == CRM_BAD_HANDLE, words)

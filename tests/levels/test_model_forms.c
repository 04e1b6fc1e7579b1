// A model is the same world through the library, as C source, as a saved world and as a scene.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "carom_model.h"
#include "scene.h"
#include "yard.h"

crm3_world *crm3_scene_build(scene_file *scene, int threads);

static size_t read_whole(const char *path, void *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    assert_true(size < capacity);
    return size;
}

static crm3_world *from_library(const char *path, const crm_model_options *options) {
    crm_model *model = crm_model_open(path, options);
    assert_null(crm_model_error(model));
    assert_non_null(strstr(crm_model_report(model), "The material \"Ice\" is ice"));
    const crm3_world_def def = crm_model_world_def(model);
    crm3_world *world = crm3_world_create(&def);
    assert_true(crm_model_add(model, world));
    crm_model_close(model);
    return world;
}

static crm3_label label_called(const crm3_world *world, const char *name) {
    const int index = crm3_world_find_label(world, name, 0);
    assert_true(index >= 0);
    return crm3_world_label(world, index);
}

static crm_material ground_at(const crm3_world *world, float x) {
    crm3_hit hit;
    assert_true(crm3_world_cast_ray(world, (crm3_vec){x, 5, -3.5f}, (crm3_vec){0, -9, 0}, NULL, &hit));
    return crm3_shape_part_material(world, hit.shape, hit.part);
}

static void check_labels(const crm3_world *world) {
    const crm3_label start = label_called(world, "Start"), crate = label_called(world, "Crate");
    assert_true(start.pose.position.x == -5 && start.pose.position.y == 1 && start.pose.position.z == 3);
    assert_string_equal(start.text, "lives=3\n");
    assert_string_equal(crate.text, "material=wood\nloot=key\n");
    assert_float_equal(crm3_body_mass(world, (crm3_body){crate.id}).mass, crm_wood.density, 0.01);
    assert_true(label_called(world, "Wall.001").size.x == 3);
    assert_true(label_called(world, "Pin").id == label_called(world, "Gate").id);
    label_called(world, "*/ \"\303\251\\?\?/\n#end");
    char text[48];
    snprintf(text, sizeof text, "class=material\nid=%u\n", (unsigned)ground_at(world, 5).id);
    assert_string_equal(label_called(world, "Ice").text, text);
}

static uint64_t hash_after_a_while(crm3_world *world) {
    assert_true(ground_at(world, 5).friction == crm_ice.friction);
    assert_true(ground_at(world, 1.5f).friction == crm_default_material.friction);
    for (int step = 0; step < 180; step++) assert_int_equal(crm3_world_step(world, 1.0f / 60), CRM_OK);
    const uint64_t hash = crm3_world_hash(world);
    crm3_world_destroy(world);
    return hash;
}

static void every_form_is_the_same_world(void **state) {
    (void)state;
    static char bytes[1 << 18];
    const crm3_world_def def = yard_world_def();
    crm3_world *worlds[] = {from_library(LEVELS "yard.gltf", NULL), crm3_world_create(&def),
                            crm3_world_load(bytes, read_whole("yard.carom", bytes, sizeof bytes), NULL)};
    assert_true(yard_add(worlds[1]));
    scene_file scene;
    assert_true(scene_open(&scene, "yard.json"));
    crm3_world *built = crm3_scene_build(&scene, 1);
    assert_string_equal(scene.error, "");
    const uint64_t hash = hash_after_a_while(built);
    scene_close(&scene);
    for (int i = 0; i < 3; i++) {
        check_labels(worlds[i]);
        assert_int_equal(hash_after_a_while(worlds[i]), hash);
    }
}

static const void *read_packed(void *user, const char *path, size_t *size) {
    *size = strlen(user);
    return strcmp(path, "pack/yard.gltf") == 0 ? user : NULL;
}

static void a_game_can_supply_the_files_and_its_choices(void **state) {
    (void)state;
    static char text[1 << 14];
    read_whole(LEVELS "yard.gltf", text, sizeof text);
    const crm_model_options options = {&(crm_model_choice){"Crate", CRM_MODEL_SKIP}, 1, .read = read_packed,
                                       .user = text};
    crm3_world *world = from_library("pack/yard.gltf", &options);
    assert_int_equal(crm3_world_find_label(world, "Crate", 0), -1);
    crm_model *missing = crm_model_open("pack/den.glb", &options);
    assert_non_null(strstr(crm_model_error(missing), "pack/den.glb: cannot read it"));
    assert_false(crm_model_add(missing, world));
    crm_model_close(missing);
    crm3_world_destroy(world);
}

static void a_world_that_refuses_a_model_keeps_none_of_its_bodies(void **state) {
    (void)state;
    crm_model *model = crm_model_open(LEVELS "yard.gltf", NULL);
    crm3_world *world = crm3_world_create(&(crm3_world_def){.units_per_meter = 100});
    assert_false(crm_model_add(model, world));
    assert_non_null(strstr(crm_model_error(model), "units_per_meter"));
    assert_int_equal(crm3_world_bodies(world, NULL, 0), 0);
    crm3_world_destroy(world);
    crm_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_is_the_same_world),
                                       cmocka_unit_test(a_game_can_supply_the_files_and_its_choices),
                                       cmocka_unit_test(a_world_that_refuses_a_model_keeps_none_of_its_bodies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

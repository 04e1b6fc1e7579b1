// A level is the same world through the library, as C source and as a saved world; and carom_tiny.h can play it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "carom_level.h"
#include "cave.h"
#include "mask.h"

#define CAROM_IMPLEMENTATION
#define CAROM_TINY_TILE 16
#include "carom_tiny.h"
#include "tiny-cave.h"
#include "tiny-mask.h"

// The game's own stb_image, as one that loads textures has.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

static const char awkward_name[] = "*/ \"\303\251\\?\?/\n#end";

static crm2_world *from_library(const char *path, const crm_level_options *options) {
    crm_level *level = crm_level_open(path, options);
    assert_null(crm_level_error(level));
    const crm2_world_def def = crm_level_world_def(level);
    crm2_world *world = crm2_world_create(&def);
    assert_true(crm_level_add(level, world));
    crm_level_close(level);
    return world;
}

static crm2_world *from_source(crm2_world_def def, bool (*add)(crm2_world *world)) {
    crm2_world *world = crm2_world_create(&def);
    assert_true(add(world));
    return world;
}

static crm2_world *from_saved(const char *path) {
    static char bytes[1 << 18];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    crm2_world *world = crm2_world_load(bytes, size, NULL);
    assert_non_null(world);
    return world;
}

static crm2_label label_called(const crm2_world *world, const char *name, int from) {
    const int index = crm2_world_find_label(world, name, from);
    assert_true(index >= 0);
    return crm2_world_label(world, index);
}

static void check_labels(const crm2_world *world) {
    const crm2_label start = label_called(world, "Start", 0);
    assert_true(start.pose.position.x == 40 && start.pose.position.y == 72);
    assert_string_equal(start.text, "class=player\nlives=3\n");
    const crm2_label second = label_called(world, "crate", crm2_world_find_label(world, "crate", 0) + 1);
    assert_string_equal(second.text, "corner=0,-10\nbodyType=dynamic\ndensity=300\nloot=key\n");
    assert_float_equal(crm2_body_mass(world, (crm2_body){second.id}).mass, 300 * 10 * 10 / 256.0f, 0.01f);
    assert_string_equal(label_called(world, "marble", 0).text, "physics.bodyType=dynamic\nphysics.friction=0.3\n");
    assert_true(label_called(world, awkward_name, 0).pose.position.x == 20);
}

// Balls dropped all over it meet every kind of shape and material. Destroys the world.
static uint64_t hash_after_rain(crm2_world *world) {
    for (int i = 0; i < 60; i++) {
        const int column = i % 20, row = i / 20;
        crm2_body_create(world, &(crm2_body_def){.position = {(float)(21 + 10 * column), (float)(2 + 44 * row)},
                                                 .velocity = {20, 0},
                                                 .shape.geometry = crm2_ball(2)});
    }
    uint64_t events = 0;
    for (int step = 0; step < 120; step++) {
        int count;
        assert_int_equal(crm2_world_step(world, 1.0f / 60), CRM_OK);
        crm2_world_events(world, &count);
        events += (uint64_t)count;
    }
    assert_true(events > 60);
    const uint64_t hash = crm2_world_hash(world) + events;
    crm2_world_destroy(world);
    return hash;
}

static void every_form_is_the_same_world_with_the_same_labels(void **state) {
    (void)state;
    crm2_world *worlds[] = {from_library(LEVELS "cave.tmx", NULL), from_source(cave_world_def(), cave_add),
                            from_saved("cave.carom")};
    for (int i = 0; i < 3; i++) check_labels(worlds[i]);
    const uint64_t hash = hash_after_rain(worlds[0]);
    for (int i = 1; i < 3; i++) assert_int_equal(hash_after_rain(worlds[i]), hash);
}

static void a_mask_keeps_its_pixels_though_the_game_flips_its_images(void **state) {
    (void)state;
    stbi_set_flip_vertically_on_load(true);
    crm2_world *worlds[] = {from_library(LEVELS "../fuzz/levels/mask.png", NULL),
                            from_source(mask_world_def(), mask_add)};
    for (int i = 0; i < 2; i++) {
        crm2_shape mask;
        crm2_body_shapes(worlds[i], (crm2_body){label_called(worlds[i], "mask", 0).id}, &mask, 1);
        for (int k = 0; k < 6; k++)
            assert_int_equal(crm2_shape_pixel(worlds[i], mask, (crm2_cell){k % 3, k / 3}), k % 2 || k > 2);
        crm2_world_destroy(worlds[i]);
    }
    const crmt_screen screen = TINY_MASK_SCREEN;
    assert_true(screen.width == 3 && screen.height == 2 && screen.pixels[0] == 0x40 && screen.pixels[1] == 0xe0);
}

static const void *read_packed(void *user, const char *path, size_t *size) {
    *size = strlen(user);
    return strcmp(path, "pack/yard.csv") == 0 ? user : NULL;
}

static void a_game_can_supply_the_files(void **state) {
    (void)state;
    const crm_level_options options = {
        .choices = &(crm_level_choice){"2", CRM_LEVEL_SENSOR}, .choice_count = 1, .read = read_packed, .user = "1,2\n"};
    crm2_world *world = from_library("pack/yard.csv", &options);
    assert_true(label_called(world, "value 2", 0).size.x == 32);
    crm_level *found = crm_level_open("pack/yard.csv", &options);
    assert_non_null(strstr(crm_level_report(found), "1 solid (1 value 1), 1 sensor (1 value 2)"));
    crm_level_close(found);
    crm_level *missing = crm_level_open("pack/den.csv", &options);
    assert_non_null(strstr(crm_level_error(missing), "pack/den.csv: cannot read it"));
    assert_false(crm_level_add(missing, world));
    assert_int_equal(crm2_world_label_count(world), 2);
    crm_level_close(missing);
    crm2_world_destroy(world);
}

// The pixel under a box of 2 x 2 that is dropped from a place, and the flags of the tiles that it ends in.
static int landing(int x, int y, uint8_t *flags) {
    crmt_box pool[1];
    crmt_world world = {.boxes = pool, .capacity = 1, .gravity = 40, .map = TINY_CAVE_MAP};
    const crmt_box *box = crmt_add(&world, CRMT_PIXELS(x), CRMT_PIXELS(y), 2, 2, 0);
    assert_non_null(box);
    for (int step = 0; step < 100; step++) crmt_step(&world);
    *flags = crmt_tile_flags(&world, box);
    return (box->position[CRMT_Y] >> 8) + 2;
}

static void tiny_boxes_land_on_what_was_drawn(void **state) {
    (void)state;
    uint8_t flags;
    assert_int_equal(landing(40, 72, &flags), 80);   // one-way
    assert_int_equal(landing(26, 100, &flags), 124); // a concave tile
    assert_int_equal(landing(95, 100, &flags), 120); // the top of two slopes
    assert_int_equal(landing(158, 40, &flags), 60);  // a concave object
    assert_int_equal(landing(54, 70, &flags), 128);
    assert_int_equal(flags, TINY_CAVE_FLAG_LADDER);
    assert_int_equal(landing(150, 100, &flags), 128);
    assert_int_equal(flags, CRMT_HAZARD);

    int found = 0;
    for (const struct tiny_cave_thing *thing = tiny_cave_things; thing < tiny_cave_things + TINY_CAVE_THING_COUNT;
         thing++)
        found += strcmp(thing->name, awkward_name) == 0 ||
                 (strcmp(thing->name, "crate") == 0 && thing->x == 122 && thing->y == 78 && thing->width == 12);
    assert_int_equal(found, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_is_the_same_world_with_the_same_labels),
                                       cmocka_unit_test(a_mask_keeps_its_pixels_though_the_game_flips_its_images),
                                       cmocka_unit_test(a_game_can_supply_the_files),
                                       cmocka_unit_test(tiny_boxes_land_on_what_was_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

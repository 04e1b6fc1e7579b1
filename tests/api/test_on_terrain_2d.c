// Characters and queries on tile maps, masks and chains.
#include "on_terrain_cases.h"

static crmd_body add_facets(test_terrain *terrain) {
    crmd_vec points[SAMPLES];
    for (int x = 0; x < SAMPLES; x++) points[x] = crmd_scale(sample_at(terrain, x, 0), (float)terrain->scale);
    return add_static(terrain->world, crmd_chain(&(crmd_chain_def){.points = points, .point_count = SAMPLES}),
                      terrain->origin, NULL);
}

// Sets or clears a disc of the test's pixels, and returns the same as an image.
static crmd_mask_def paint_disc(test_terrain *terrain, rng *random, bool solid) {
    static uint8_t disc[PIXELS * PIXELS];
    const crmd_vec center = crmd_scale(anywhere(random), 8);
    const double radius = uniform(random, 3, 20);
    for (int i = 0; i < PIXELS * PIXELS; i++) {
        disc[i] = crmd_distance(xy(i % PIXELS, floor(i / (double)PIXELS)), center) < radius;
        if (disc[i]) terrain->pixels[i] = solid;
    }
    return (crmd_mask_def){.width = PIXELS, .height = PIXELS, .pixels = disc};
}

static crmd_body add_field(test_terrain *terrain, rng *random) {
    for (int i = 0; !random && i < PIXELS * PIXELS; i++)
        terrain->pixels[i] = (floor(i / (double)PIXELS) + 0.5) / 8 < gentle_slope((i % PIXELS + 0.5) / 8, 0);
    for (int i = 0; random && i < 60; i++) paint_disc(terrain, random, i < 45);
    const crmd_mask_def def = {PIXELS, PIXELS, (float)terrain->scale / 8, .pixels = terrain->pixels};
    return add_static(terrain->world, crmd_mask(&def), terrain->origin, NULL);
}

static void reshape_field(test_terrain *terrain, rng *random) {
    const bool solid = below(random, 2);
    const crmd_mask_def disc = paint_disc(terrain, random, solid);
    assert_ok(crmd_shape_stamp(terrain->world, terrain->shape, &disc, (crmd_cell){0, 0}, solid));
}

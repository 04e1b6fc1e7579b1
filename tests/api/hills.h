// Rolling ground as a chain in 2D, and as a mesh or a height field in 3D; and checks on the copies of a world.
#pragma once

#include "refusal.h"

#include <stdlib.h>

enum { MOST_SIDE = 38, MOST_POINTS = MOST_SIDE * MOST_SIDE };

// Samples one unit apart, from the origin along x, and in 3D along z too.
typedef struct hills {
    int side, point_count, part_count, material_count;
    crmd_vec points[MOST_POINTS];
    int indices[6 * MOST_POINTS];
    float heights[MOST_POINTS];
} hills;

static const crm_material two_materials[] = {{.friction = 0.6f, .id = 70}, {.friction = 0.2f, .id = 71}};

// It lasts until the next call.
static inline hills *make_hills(int side, double height) {
    static hills made;
    rng random = {5};
    made.side = side;
    made.point_count = IS_3D ? side * side : side;
    made.part_count = IS_3D ? 2 * (side - 1) * (side - 1) : side - 1;
    for (int i = 0; i < made.point_count; i++) {
        const int x = i % side, z = i / side;
        made.heights[i] = (float)uniform(&random, 0, height);
        made.points[i] = xyz(x, made.heights[i], z);
    }
    made.material_count = 2;
    return &made;
}

#ifdef HAS_MESHES
// Facets that face up, scaled by hand. They have the triangles and the numbers of a height field's.
static inline crmd_geometry facets_of(hills *ground, crmd_vec scale, bool one_sided) {
    static crmd_vec scaled[MOST_POINTS];
    static crmd_mesh_def def;
    const int side = ground->side, mirrored = scale.x * scale.y * scale.z < 0;
    for (int i = 0; i < ground->point_count; i++) scaled[i] = crmd_mul(ground->points[i], scale);
    for (int part = 0; part < ground->part_count; part++) {
        const int first = part / 2 % (side - 1) + part / 2 / (side - 1) * side;
        int *corners = ground->indices + 3 * part;
        corners[0] = part % 2 ? first + side : first;
        corners[1 + mirrored] = first + side + part % 2;
        corners[2 - mirrored] = first + 1;
    }
    def = (crmd_mesh_def){scaled,    ground->point_count, ground->indices,        ground->part_count,
                          one_sided, two_materials,       ground->material_count, NULL};
    return crmd_mesh(&def);
}

// What can be edited: a height field.
static inline crmd_geometry surface_of(hills *ground) {
    static crmd_height_field_def def;
    def = (crmd_height_field_def){ground->heights, ground->side,           ground->side, 1, 1,
                                  two_materials,   ground->material_count, NULL};
    return crmd_height_field(&def);
}

// Sets the samples from `first` to `last` along each axis to the heights that `ground` has for them.
static inline crm_status update_surface(crmd_world *world, crmd_shape shape, const hills *ground, int first, int last) {
    float heights[MOST_POINTS];
    const int count = last - first + 1;
    for (int i = 0; i < count * count; i++)
        heights[i] = ground->heights[first + i % count + (first + i / count) * ground->side];
    return crmd_shape_set_heights(world, shape, (crmd_field_patch){first, first, count, count}, heights);
}

static inline crm_status set_surface_material(crmd_world *world, crmd_shape shape, int cell, uint8_t material) {
    return crmd_shape_set_cell_materials(world, shape, (crmd_field_patch){cell, cell, 1, 1}, &material);
}
#else
// From right to left, so that it faces up, unless that is mirrored.
static inline crmd_geometry facets_of(hills *ground, crmd_vec scale, bool one_sided) {
    static crmd_vec scaled[MOST_POINTS];
    static crmd_chain_def def;
    for (int i = 0; i < ground->side; i++)
        scaled[scale.x * scale.y < 0 ? i : ground->side - 1 - i] = crmd_mul(ground->points[i], scale);
    def = (crmd_chain_def){scaled, ground->side, false, one_sided, two_materials, ground->material_count, NULL};
    return crmd_chain(&def);
}

static inline crmd_geometry surface_of(hills *ground) { return facets_of(ground, crmd_splat(1), true); }

static inline crm_status update_surface(crmd_world *world, crmd_shape shape, const hills *ground, int first, int last) {
    crmd_vec points[MOST_SIDE];
    for (int i = first; i <= last; i++) points[last - i] = ground->points[i];
    return crmd_shape_set_chain_points(world, shape, ground->side - 1 - last, points, last - first + 1);
}

static inline crm_status set_surface_material(crmd_world *world, crmd_shape shape, int cell, uint8_t material) {
    const int segment = crmd_shape_chain_point_count(world, shape) - 2 - cell;
    return crmd_shape_set_chain_materials(world, shape, segment, &material, 1);
}
#endif

// Levels the samples from `first` to `last` along each axis, in `ground` and in a shape that was made from it.
static inline crm_status level_surface(crmd_world *world, crmd_shape shape, hills *ground, int first, int last,
                                       double height) {
    for (int i = 0; i < ground->point_count; i++) {
        const int x = i % ground->side, z = IS_3D ? i / ground->side : first;
        if (x >= first && x <= last && z >= first && z <= last)
            ground->points[i].y = ground->heights[i] = (float)height;
    }
    return update_surface(world, shape, ground, first, last);
}

static inline crmd_shared_geometry *share(crmd_geometry geometry) {
    return crmd_shared_geometry_create(&(crmd_shared_geometry_def){geometry, .log.write = fail_on_message});
}

static inline crmd_shape add_scaled(crmd_world *world, crmd_geometry geometry, crmd_vec position, crmd_vec scale) {
    const crmd_body_def def = {CRM_STATIC, position, .shape = {geometry, .scale = scale}};
    return first_shape(world, crmd_body_create(world, &def));
}

// What a ray straight down meets.
static inline crmd_hit ground_under(const crmd_world *world, double x, double z) {
    crmd_hit hit;
    const crmd_query_filter fixed = {.skip_dynamic = true};
    crmd_world_cast_ray(world, xyz(x, 50, z), xy(0, -100), &fixed, &hit);
    return hit;
}

typedef struct failing_allocator {
    int calls, failing_call; // counted from one, so that zero never fails
    size_t bytes;
} failing_allocator;

static inline void *allocate(void *user, size_t size) {
    failing_allocator *memory_use = user;
    if (++memory_use->calls == memory_use->failing_call) return NULL;
    memory_use->bytes += size;
    return memset(malloc(size), 0xA5, size);
}

static inline void release(void *user, void *memory, size_t size) {
    ((failing_allocator *)user)->bytes -= size;
    free(memory);
}

// A world that is loaded from the saved bytes of another, and that saves as the same ones.
static inline crmd_world *reloaded(const crmd_world *world, crm_allocator allocator) {
    const size_t size = crmd_world_save(world, NULL, 0);
    uint8_t *bytes = malloc(2 * size);
    assert_int_equal(crmd_world_save(world, bytes, size), size);
    crmd_world *loaded =
        crmd_world_load(bytes, size, &(crmd_world_def){.allocator = allocator, .log.write = fail_on_message});
    assert_int_equal(crmd_world_save(loaded, bytes + size, size), size);
    assert_memory_equal(bytes, bytes + size, size);
    free(bytes);
    return loaded;
}

// A clone, a saved world and a restored snapshot each go on with the same bits as the world.
static inline void check_copies_go_on_alike(crmd_world *world, double seconds) {
    crmd_world *copies[] = {crmd_world_clone(world, NULL), reloaded(world, (crm_allocator){0})};
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, snapshot));
    run(world, seconds);
    const uint64_t hash = crmd_world_hash(world);
    assert_ok(crmd_world_restore(world, snapshot));
    run(world, seconds);
    assert_int_equal(crmd_world_hash(world), hash);
    for (int i = 0; i < COUNT(copies); i++) {
        run(copies[i], seconds);
        assert_int_equal(crmd_world_hash(copies[i]), hash);
        crmd_world_destroy(copies[i]);
    }
    crmd_snapshot_destroy(snapshot);
}

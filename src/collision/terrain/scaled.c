// A scale maps AABBs to AABBs, and keeps fractions of a path. So the probe is unscaled, with a margin for rounding, and
// each facet that it finds is tested again in the shape's frame.
#include "collision/terrain/scaled.h"

#include "geometry/manifold.h"

typedef struct crmd_scaled_search {
    const crmd_terrain *terrain;
    crmd_part_aabb_op *part_aabb;
    crmd_probe *probe;
} crmd_scaled_search;

static void crmd_visit_scaled_part(crmd_probe *unscaled, int part) {
    const crmd_scaled_search *search = (const crmd_scaled_search *)unscaled->context;
    crmd_probe_test_part(search->probe, part, search->part_aabb(search->terrain, part));
    unscaled->limit = search->probe->limit;
}

void crmd_probe_scaled(const crmd_terrain *terrain, crmd_probe *probe, crmd_probe_op *probe_stored) {
    crmd_scaled_search search = {terrain, crmd_terrain_kind(terrain->type)->part_aabb, probe};
    const crmd_vec a = crmd_unscale(probe->aabb.min, terrain->scale), b = crmd_unscale(probe->aabb.max, terrain->scale);
    const crmd_bounds all = terrain->parts->bounds;
    const crmd_vec margin = crmd_scale(crmd_max(crmd_abs(all.min), crmd_abs(all.max)), 4 * CRMD_ROUNDING_ERROR);
    const crmd_vec path = crmd_unscale(probe->path, terrain->scale),
                   reach = crmd_add_scaled(margin, crmd_abs(path), 4 * CRMD_ROUNDING_ERROR);
    crmd_probe unscaled = {crmd_bounds_make(crmd_sub(crmd_min(a, b), reach), crmd_add(crmd_max(a, b), reach)), path,
                           probe->limit, crmd_visit_scaled_part, &search};
    probe_stored(terrain, &unscaled);
}

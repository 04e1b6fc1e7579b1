// Facets are found with a probe of the view. A tile map's cells are walked directly, since a probe skips decorative
// tiles.
#include "api/draw_terrain.h"

#include "api/draw_ground.h"
#include "api/draw_outline.h"
#include "base/assert.h"
#include "collision/parts.h"
#include "collision/tiles.h"
#include "geometry/convex.h"
#include "geometry/crease.h"
#include "geometry/polytope.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/terrain.h"
#include "world/tuning.h"

// What the opacity of a decorative tile is divided by, and that of a one-way shape.
enum { CRMD_DECORATIVE_FADE = 4, CRMD_ONE_WAY_FADE = 2 };

void crmd_outline_part(const crmd_pen *given, const crmd_convex *convex, crmd_vec one_way) {
    crmd_pen pen = *given;
    const bool marked = crmd_length_squared(one_way) > 0;
    if (marked) pen.color.a /= CRMD_ONE_WAY_FADE;
    crmd_outline_convex(&pen, convex);
    if (!marked) return;
    crmd_vec across[CRMD_DIMENSIONS - 1];
    crmd_tangents(one_way, across);
    const float height = crmd_dot(crmd_convex_support(convex, one_way), one_way) + convex->radius;
    const float size = crm_max(crmd_convex_min_extent(convex), 0.1f * crmd_convex_max_extent(convex));
    const crmd_vec tip = crmd_scale(one_way, height), base = crmd_scale(one_way, height - size);
    for (int i = 0; i < 2 * (CRMD_DIMENSIONS - 1); i++)
        crmd_pen_line(given, tip, crmd_add_scaled(base, across[i / 2], i % 2 ? size : -size));
}

static void crmd_draw_tile(const crmd_world *world, const crmd_terrain *map, const int at[3], const crmd_pen *given) {
    const crmd_part_kind_record *kind = crmd_tile_at(map, at);
    if (kind == map->kinds.at) return;
    const crmd_shape_record *shape = &kind->shape;
    crmd_pen pen = *given;
    pen.frame = crmd_frame_mul(
        pen.frame, crmd_frame_make(crmd_add(crmd_cell_center(map, at), shape->local.position), shape->local.rot));
    if (shape->sensor) pen.color = crmd_sensor_color;
    if (kind->no_collision) pen.color.a /= CRMD_DECORATIVE_FADE;
    const crmd_convex convex = crmd_shape_convex(world, shape);
    if (!kind->fills_cell || kind->no_collision || crmd_is_one_way(shape)) {
        crmd_outline_part(&pen, &convex, shape->one_way);
        return;
    }
    // A tile that fills its cell shows only the faces that no such tile covers, unless that is of another kind and
    // does not join it.
    crmd_vec corners[CRMD_MAX_CORNERS], normal = crmd_zero();
    if (CRMD_DIMENSIONS == 2) {
        crmd_box_corners(convex.half, corners);
        crmd_pen_fill(&pen, corners, 4);
    }
    for (int face = 0, count; (count = crmd_convex_face(&convex, face, corners, &normal)) > 0; face++) {
        int beside[3] = {at[0], at[1], at[2]};
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) beside[axis] += (int)crmd_at(normal, axis);
        const crmd_part_kind_record *neighbor = crmd_tile_at(map, beside);
        if (neighbor == kind || (neighbor->fills_cell && crmd_tile_joins(kind, neighbor, normal))) continue;
        crmd_pen_fill(&pen, corners, count);
        crmd_pen_border(&pen, corners, count);
    }
}

typedef struct crmd_facet_drawing {
    const crmd_terrain *terrain;
    const crmd_pen *pen;
} crmd_facet_drawing;

static void crmd_draw_facet(crmd_probe *probe, int part) {
    const crmd_facet_drawing *drawing = (const crmd_facet_drawing *)probe->context;
    const crmd_facet facet = crmd_terrain_facet(drawing->terrain, part);
    crmd_pen_border(drawing->pen, facet.corners, CRMD_DIMENSIONS);
    crmd_outline_facet(drawing->pen, &facet, drawing->terrain->type, drawing->terrain->one_sided);
}

void crmd_draw_terrain(const crmd_world *world, const crmd_shape_record *shape, const crmd_pen *pen, crmd_bounds view) {
    const crmd_terrain *terrain = crmd_terrain_of(world, shape);
    crmd_facet_drawing drawing = {terrain, pen};
    crmd_probe probe = crmd_probe_make(pen->frame, crmd_bounds_grow(view, CRMD_SLOP * world->unit), crmd_zero(),
                                       crmd_draw_facet, &drawing);
    if (crmd_terrain_kind(terrain->type)->faceted) {
        if (terrain->type == CRM_MASK && pen->draw->triangle) crmd_fill_field(pen, &terrain->parts->field, &probe);
        crmd_probe_parts(world, shape, &probe);
        return;
    }
    CRM_ASSERT(terrain->type == CRM_TILE_MAP);
    crmd_cell_iterator slabs;
    for (bool more = crmd_first_cell(&slabs, &terrain->parts->lattice, &probe); more; more = crmd_next_cell(&slabs))
        crmd_draw_tile(world, terrain, slabs.at, pen);
}

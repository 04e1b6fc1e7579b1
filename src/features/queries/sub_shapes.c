// The broad phase's trees give a scan whole shapes. Terrain is then searched for its parts, in its own frame.
#include "features/queries/sub_shapes.h"

#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/tiles.h"
#include "geometry/crease.h"
#include "geometry/nearest.h"
#include "geometry/place_near.h"
#include "geometry/probe.h"
#include "world/terrain.h"
#include "world/tuning.h"

CRM_INLINE crmd_vec crmd_scan_center(const crmd_scan *scan) { return crmd_lerp(scan->aabb.min, scan->aabb.max, 0.5f); }

static bool crmd_filter_passes(const crmd_world *world, const crmd_query_filter *filter,
                               const crmd_shape_record *shape) {
    if ((shape->sensor && !filter->sensors) || (filter->layers && !(filter->layers & shape->filter.layers)))
        return false;
    if (filter->met_by) {
        crm_filter own = *filter->met_by;
        if (!own.layers) own.layers = 1;
        if (!crmd_filters_collide(own, shape->filter)) return false;
    }
    if (filter->skip_body.id && filter->skip_body.id == crmd_body_handle(world, shape->body).id) return false;
    if (crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC)) return !filter->skip_dynamic;
    return crmd_body_is(world, shape->body, CRMD_IS_KINEMATIC) ? !filter->skip_kinematic : !filter->skip_static;
}

CRM_INLINE bool crmd_scan_accepts(const crmd_scan *scan, const crmd_shape_record *record, int shape, int part) {
    const crmd_query_filter *filter = scan->filter;
    if (!filter) return !record->sensor;
    return (record->sensor ? filter->sensors : !scan->sensors_only) &&
           (!filter->accept || filter->accept(filter->user, crmd_shape_handle(scan->world, shape), part));
}

// A scan within one shape of terrain.
typedef struct crmd_terrain_scan {
    crmd_scan *scan;
    const crmd_terrain *terrain;
    int shape;
    crmd_dframe frame;
    crmd_ray line;          // from the centre of the scan's AABB, in that frame
    crmd_vec residual;      // what rounding has left out of that centre
    int nearest;            // facet to that centre, when that is under the surface
    crmd_nearest to_center; // from the facet to the centre
} crmd_terrain_scan;

CRM_INLINE crmd_sub_shape crmd_terrain_sub_shape(const crmd_terrain_scan *search, int part) {
    crmd_sub_shape sub_shape;
    CRM_CLEAR(sub_shape);
    sub_shape.shape = search->shape;
    sub_shape.part = part;
    sub_shape.record = &search->terrain->kinds.at[crmd_part_kind(search->terrain, part)].shape;
    return sub_shape;
}

// Facets and full tiles meet a ray in the terrain's own frame, where neighbours share their corners exactly. The
// distance is negative for a part that needs more than that.
CRM_INLINE crmd_ray_entry crmd_ray_at_part(const crmd_terrain_scan *search, int part) {
    const crmd_terrain *terrain = search->terrain;
    crmd_ray line = search->line;
    line.origin = search->residual;
    if (crmd_terrain_kind(terrain->type)->faceted) {
        crmd_facet facet = crmd_terrain_facet(terrain, part);
        CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) facet.corners[i] =
            crmd_sub(facet.corners[i], search->line.origin);
        return crmd_ray_facet(&facet, terrain->one_sided, &line);
    }
    const bool fills_cell =
        terrain->type == CRM_TILE_MAP && terrain->kinds.at[crmd_cell_kind(terrain, part)].fills_cell;
    if (!fills_cell) return crmd_ray_entry_make(-1, crmd_zero());
    int at[3];
    crmd_lattice_cell(&terrain->parts->lattice, part, at);
    const int next[3] = {at[0] + 1, at[1] + 1, at[2] + 1};
    return crmd_ray_aabb(
        crmd_bounds_make(crmd_sub(crmd_lattice_corner(&terrain->parts->lattice, at), search->line.origin),
                         crmd_sub(crmd_lattice_corner(&terrain->parts->lattice, next), search->line.origin)),
        &line);
}

// From the centre to a part's AABB.
CRM_INLINE float crmd_distance_to_part(const crmd_terrain_scan *search, int part) {
    const crmd_bounds bounds = crmd_part_aabb(search->terrain, part);
    const crmd_vec point = search->line.origin;
    return crmd_distance(point, crmd_min(crmd_max(point, bounds.min), bounds.max));
}

static void crmd_scan_part(crmd_probe *probe, int index) {
    const crmd_terrain_scan *search = (const crmd_terrain_scan *)probe->context;
    crmd_scan *scan = search->scan;
    crmd_ray_entry entry = crmd_ray_entry_make(-1, crmd_zero());
    if (scan->form == CRMD_SCAN_RAY) entry = crmd_ray_at_part(search, index);
    if (entry.distance > scan->limit) return;
    if (scan->form == CRMD_SCAN_AROUND && crmd_distance_to_part(search, index) > scan->limit) return;
    crmd_sub_shape sub_shape = crmd_terrain_sub_shape(search, index);
    if (!crmd_scan_accepts(scan, sub_shape.record, sub_shape.shape, index)) return;
    crmd_part part;
    if (entry.distance >= 0) {
        entry.normal = crmd_rotate(search->frame.rot, entry.normal);
        sub_shape.entry = &entry;
    }
    if (!sub_shape.entry || crmd_is_one_way(sub_shape.record)) {
        crmd_load_part(scan->world, &scan->world->shapes.record[sub_shape.shape], index, &part);
        sub_shape.world = scan->world;
        sub_shape.facet = crmd_terrain_kind(search->terrain->type)->faceted ? &part : NULL;
        sub_shape.placed.convex = part.convex;
        sub_shape.placed.frame = crmd_frame_from(scan->base, crmd_dframe_mul(search->frame, part.frame));
        sub_shape.one_way = crmd_rotate(search->frame.rot, part.one_way);
        if (part.one_sided) sub_shape.front = crmd_rotate(search->frame.rot, part.normal);
    }
    scan->visit(scan, &sub_shape);
    if (search->line.length > 0 || scan->limit < 0)
        probe->limit = scan->limit < 0 ? -1 : scan->limit / search->line.length;
}

// Probes ever larger boxes around the scan's centre, until one holds all that is within *limit.
static void crmd_scan_outwards(crmd_terrain_scan *search, void (*visit)(crmd_probe *, int), const float *limit) {
    const crmd_world *world = search->scan->world;
    const crmd_vec center = search->line.origin;
    const crmd_bounds point = crmd_bounds_make(center, center), all = search->terrain->bounds;
    const float outside = crm_max(-crmd_bounds_clearance(all, point), 0), whole = -crmd_bounds_clearance(point, all);
    for (float more = crm_max(CRMD_SLOP * world->unit, CRMD_ROUNDING_ERROR * whole);; more *= 2) {
        const float radius = crm_min(outside + more, *limit);
        crmd_probe probe = {crmd_bounds_grow(point, radius), crmd_zero(), 1, visit, search};
        crmd_probe_parts(world, &world->shapes.record[search->shape], &probe);
        if (radius >= *limit || radius > whole) return;
    }
}

// Keeps the facet that is nearest to the centre.
static void crmd_find_nearest_facet(crmd_probe *probe, int index) {
    crmd_terrain_scan *search = (crmd_terrain_scan *)probe->context;
    const crmd_world *world = search->scan->world;
    if (crmd_distance_to_part(search, index) > search->to_center.distance) return;
    crmd_part part;
    crmd_load_part(world, &world->shapes.record[search->shape], index, &part);
    crmd_nearest to_center = crmd_convex_nearest(&part.convex, crmd_frame_local(part.frame, search->line.origin));
    if (to_center.distance >= search->to_center.distance) return;
    if (to_center.on_face) to_center.normal = crmd_neg(part.normal);
    search->to_center = to_center;
    search->nearest = index;
}

// A mask or a height field has parts only at its surface. To a scan whose centre is under that, it is the half space
// behind the nearest point. Returns whether the centre is under it.
static bool crmd_scan_under_surface(crmd_terrain_scan *search) {
    crmd_scan *scan = search->scan;
    const crmd_shape_record *shape = &scan->world->shapes.record[search->shape];
    if (!crmd_terrain_contains(scan->world, shape, search->line.origin) ||
        !crmd_bounds_overlap(scan->aabb,
                             crmd_shape_aabb(scan->world, shape, crmd_frame_from(scan->base, search->frame))))
        return false;
    if (scan->buried) {
        *scan->buried |= !crmd_is_one_way(shape);
        return *scan->buried;
    }
    search->to_center = crmd_nearest_make(crmd_zero(), CRM_HUGE, false);
    crmd_scan_outwards(search, crmd_find_nearest_facet, &search->to_center.distance);
    if (search->to_center.distance == CRM_HUGE) return false;
    crmd_sub_shape sub_shape = crmd_terrain_sub_shape(search, search->nearest);
    sub_shape.placed.convex.type = CRM_PLANE;
    sub_shape.placed.convex.half = crmd_neg(crmd_rotate(search->frame.rot, search->to_center.normal));
    sub_shape.placed.frame = crmd_frame_make(
        crmd_add_scaled(crmd_scan_center(scan), sub_shape.placed.convex.half, search->to_center.distance),
        crmd_rot_identity());
    sub_shape.one_way = crmd_rotate(search->frame.rot, sub_shape.record->one_way);
    if (crmd_scan_accepts(scan, sub_shape.record, sub_shape.shape, sub_shape.part)) scan->visit(scan, &sub_shape);
    return true;
}

static void crmd_scan_terrain(crmd_scan *scan, int shape) {
    const crmd_shape_record *record = &scan->world->shapes.record[shape];
    const bool travels = scan->form == CRMD_SCAN_SWEEP || scan->form == CRMD_SCAN_RAY;
    const crmd_ray line = {crmd_scan_center(scan), scan->direction, travels ? scan->limit : 0};
    crmd_terrain_scan search;
    search.scan = scan;
    search.terrain = crmd_terrain_of(scan->world, record);
    search.shape = shape;
    search.frame = crmd_shape_frame(scan->world, record);
    const crmd_dvec start = crmd_dvec_unrotate(
        search.frame.rot, crmd_dvec_sub(crmd_point_at(scan->base, line.origin), search.frame.position));
    search.line.origin = crmd_dvec_round(start);
    search.line.direction = crmd_unrotate(search.frame.rot, line.direction);
    search.line.length = line.length;
    search.residual = crmd_dvec_residual(start);
    if ((crmd_scan_under_surface(&search) && scan->form == CRMD_SCAN_BOX) || scan->limit < 0) return;
    if (scan->form == CRMD_SCAN_AROUND) {
        crmd_scan_outwards(&search, crmd_scan_part, &scan->limit);
        return;
    }
    const float rounding =
        CRMD_ROUNDING_ERROR * (crmd_magnitude(search.line.origin) + crmd_magnitude(line.origin) + line.length);
    crmd_probe probe =
        crmd_probe_make(crmd_frame_from(scan->base, search.frame), crmd_bounds_grow(scan->aabb, rounding),
                        crmd_scale(line.direction, line.length), crmd_scan_part, &search);
    crmd_probe_parts(scan->world, record, &probe);
}

CRM_INLINE crmd_placed_convex crmd_place_shape(const crmd_world *world, const crmd_shape_record *shape, crmd_dvec base,
                                               float reach) {
    crmd_placed_convex placed;
    placed.convex = crmd_shape_convex(world, shape);
    placed.frame = crmd_place_near(&placed.convex, crmd_shape_frame(world, shape), base, reach);
    return placed;
}

void crmd_scan_leaf(void *context, int shape) {
    crmd_scan *scan = (crmd_scan *)context;
    const crmd_world *world = scan->world;
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (scan->filter ? !crmd_filter_passes(world, scan->filter, record) : record->sensor) return;
    if (record->terrain) {
        if (!scan->sensors_only || record->sensor || crmd_terrain_of(world, record)->has_sensor)
            crmd_scan_terrain(scan, shape);
    } else if (crmd_scan_accepts(scan, record, shape, 0)) {
        const float reach = CRMD_BASE_RANGE * world->unit + scan->limit +
                            crmd_length(crmd_max(crmd_abs(scan->aabb.min), crmd_abs(scan->aabb.max)));
        crmd_sub_shape sub_shape = {crmd_place_shape(world, record, scan->base, reach),
                                    shape,
                                    0,
                                    record,
                                    record->one_way,
                                    crmd_zero(),
                                    NULL,
                                    NULL,
                                    NULL};
        if (crmd_sub_shape_is_one_way(&sub_shape))
            sub_shape.one_way = crmd_rotate(sub_shape.placed.frame.rot, sub_shape.one_way);
        scan->visit(scan, &sub_shape);
    }
}

// Replaces a stop at an edge between two facets of one plane with a stop at that plane.
static void crmd_correct_cast(const crmd_placed_convex *moving, const crmd_ray *line, const crmd_sub_shape *sub_shape,
                              float tolerance, crmd_cast_result *stop) {
    const crmd_part *part = sub_shape->facet;
    const crmd_placed_convex touching = crmd_placed_moved(moving, line->direction, stop->distance);
    const crmd_frame frame = crmd_frame_between(sub_shape->placed.frame, touching.frame);
    const crmd_vec face = crmd_dot(part->normal, frame.position) < 0 ? crmd_neg(part->normal) : part->normal;
    const crmd_vec lowest =
        crmd_frame_point(frame, crmd_convex_support(&moving->convex, crmd_unrotate(frame.rot, crmd_neg(face))));
    int nearest_edge = 0;
    float outside = -CRM_HUGE;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_vec start = crmd_sub(part->facet.corners[(i + 1) % CRMD_DIMENSIONS], part->frame.position);
        const float past =
            crmd_dot(crmd_direction(crmd_facet_side(part->facet.corners, i), face), crmd_sub(lowest, start));
        nearest_edge = past > outside ? i : nearest_edge;
        outside = crm_max(outside, past);
    }
    tolerance = crmd_tolerance_against(&sub_shape->placed.convex, tolerance);
    const crmd_terrain *terrain = crmd_terrain_of(sub_shape->world, &sub_shape->world->shapes.record[sub_shape->shape]);
    if (outside > -tolerance &&
        crm_abs(crmd_facet_edge_rise(sub_shape->world, terrain, part, nearest_edge)) <= CRMD_COPLANAR_SINE)
        crmd_stop_at_plane(crmd_rotate(sub_shape->placed.frame.rot, face),
                           crmd_dot(face, lowest) - moving->convex.radius, line->direction, tolerance, stop);
}

bool crmd_cast_at_sub_shape(const crmd_placed_convex *moving, const crmd_ray *line, const crmd_sub_shape *sub_shape,
                            float tolerance, crmd_cast_result *stop, bool *inside) {
    const bool stopped = crmd_cast_convex(moving, line->direction, line->length, &sub_shape->placed, tolerance, stop);
    if (stopped && sub_shape->facet) crmd_correct_cast(moving, line, sub_shape, tolerance, stop);
    const float depth = -stop->initial_separation / crmd_tolerance_against(&sub_shape->placed.convex, tolerance);
    *inside = depth > 1 && !crmd_sub_shape_is_one_way(sub_shape) &&
              !crmd_sub_shape_faces_away(sub_shape, moving->frame.position);
    return stopped && !crmd_sub_shape_lets_through(sub_shape, stop->normal, depth > CRMD_ONE_WAY_DEPTH_TOLERANCES) &&
           !crmd_sub_shape_faces_away(sub_shape,
                                      crmd_add_scaled(moving->frame.position, line->direction, stop->distance));
}

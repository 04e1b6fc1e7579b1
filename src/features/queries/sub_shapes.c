// Implements sub_shapes.h.
#include "features/queries/sub_shapes.h"

#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/tiles.h"
#include "geometry/crease.h"
#include "geometry/nearest.h"
#include "geometry/probe.h"
#include "world/terrain.h"
#include "world/tuning.h"

CRM_INLINE crmd_vec crmd_scan_center(const crmd_scan *scan) { return crmd_lerp(scan->box.min, scan->box.max, 0.5f); }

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
typedef struct crmd_survey {
    crmd_scan *scan;
    const crmd_terrain *terrain;
    int shape;
    crmd_frame frame;
    crmd_ray line;       // from the centre of the scan's box, in that frame
    int nearest;         // plate to that centre, when it is buried
    crmd_nearest way_in; // from the plate to the centre
} crmd_survey;

CRM_INLINE crmd_sub_shape crmd_survey_sub_shape(const crmd_survey *survey, int part) {
    crmd_sub_shape sub_shape;
    CRM_CLEAR(sub_shape);
    sub_shape.shape = survey->shape;
    sub_shape.part = part;
    sub_shape.solid = &survey->terrain->kinds.at[crmd_part_kind(survey->terrain, part)].shape;
    return sub_shape;
}

// Plates and blocks meet a ray in the terrain's own frame, where neighbours share their corners exactly. The distance
// is negative for a part that needs more than that.
CRM_INLINE crmd_ray_entry crmd_survey_ray(const crmd_survey *survey, int part) {
    const crmd_terrain *terrain = survey->terrain;
    if (crmd_terrain_kind(terrain->type)->faceted) {
        const crmd_facet facet = crmd_terrain_facet(terrain, part);
        return crmd_ray_facet(&facet, terrain->one_sided, &survey->line);
    }
    const bool fills_cell = terrain->type == CRM_TILE_MAP && terrain->kinds.at[crmd_cell_kind(terrain, part)].block;
    if (!fills_cell) return crmd_ray_entry_make(-1, crmd_zero());
    int at[3];
    crmd_lattice_cell(&terrain->lattice, part, at);
    const int next[3] = {at[0] + 1, at[1] + 1, at[2] + 1};
    return crmd_ray_bounds(
        crmd_bounds_make(crmd_lattice_corner(&terrain->lattice, at), crmd_lattice_corner(&terrain->lattice, next)),
        &survey->line);
}

// From the centre to a part's box.
CRM_INLINE float crmd_survey_distance(const crmd_survey *survey, int part) {
    const crmd_bounds bounds = crmd_part_bounds(survey->terrain, part);
    const crmd_vec point = survey->line.origin;
    return crmd_distance(point, crmd_min(crmd_max(point, bounds.min), bounds.max));
}

static void crmd_survey_part(crmd_probe *probe, int index) {
    const crmd_survey *survey = (const crmd_survey *)probe->context;
    crmd_scan *scan = survey->scan;
    crmd_ray_entry entry = crmd_ray_entry_make(-1, crmd_zero());
    if (scan->form == CRMD_SCAN_RAY) entry = crmd_survey_ray(survey, index);
    if (entry.distance > scan->limit) return;
    if (scan->form == CRMD_SCAN_AROUND && crmd_survey_distance(survey, index) > scan->limit) return;
    crmd_sub_shape sub_shape = crmd_survey_sub_shape(survey, index);
    if (!crmd_scan_accepts(scan, sub_shape.solid, sub_shape.shape, index)) return;
    crmd_part part;
    if (entry.distance >= 0) {
        entry.normal = crmd_rotate(survey->frame.rot, entry.normal);
        sub_shape.entry = &entry;
    }
    if (!sub_shape.entry || crmd_is_one_way(sub_shape.solid)) {
        crmd_load_part(scan->world, &scan->world->shapes.record[sub_shape.shape], index, &part);
        sub_shape.placed.convex = part.convex;
        sub_shape.placed.frame = crmd_frame_mul(survey->frame, part.frame);
        sub_shape.one_way = crmd_rotate(survey->frame.rot, part.one_way);
        if (part.one_sided) sub_shape.front = crmd_rotate(survey->frame.rot, part.normal);
    }
    scan->visit(scan, &sub_shape);
    if (survey->line.length > 0 || scan->limit < 0)
        probe->limit = scan->limit < 0 ? -1 : scan->limit / survey->line.length;
}

// Probes ever larger boxes around the survey's centre, until one holds all that is within *limit.
static void crmd_survey_outwards(crmd_survey *survey, void (*visit)(crmd_probe *, int), const float *limit) {
    const crmd_world *world = survey->scan->world;
    const crmd_vec center = survey->line.origin;
    const crmd_bounds point = crmd_bounds_make(center, center), all = survey->terrain->bounds;
    const float outside = crm_max(-crmd_bounds_clearance(all, point), 0), whole = -crmd_bounds_clearance(point, all);
    for (float more = crm_max(CRMD_SLOP * world->unit, CRMD_ROUNDING * whole);; more *= 2) {
        const float radius = crm_min(outside + more, *limit);
        crmd_probe probe = {crmd_bounds_grow(point, radius), crmd_zero(), 1, visit, survey};
        crmd_probe_parts(world, &world->shapes.record[survey->shape], &probe);
        if (radius >= *limit || radius > whole) return;
    }
}

static void crmd_survey_surface(crmd_probe *probe, int index) {
    crmd_survey *survey = (crmd_survey *)probe->context;
    const crmd_world *world = survey->scan->world;
    if (crmd_survey_distance(survey, index) > survey->way_in.distance) return;
    crmd_part part;
    crmd_load_part(world, &world->shapes.record[survey->shape], index, &part);
    crmd_nearest way_in = crmd_convex_nearest(&part.convex, crmd_frame_local(part.frame, survey->line.origin));
    if (way_in.distance >= survey->way_in.distance) return;
    if (way_in.on_face) way_in.normal = crmd_neg(part.normal);
    survey->way_in = way_in;
    survey->nearest = index;
}

// A mask or a height field has parts only at its surface. To a scan whose centre is under that, it is the half space
// behind the nearest point.
static bool crmd_survey_burial(crmd_survey *survey) {
    crmd_scan *scan = survey->scan;
    const crmd_shape_record *shape = &scan->world->shapes.record[survey->shape];
    if (!crmd_terrain_contains(scan->world, shape, survey->line.origin) ||
        !crmd_bounds_overlap(scan->box, crmd_shape_aabb(scan->world, shape, survey->frame)))
        return false;
    if (scan->buried) return *scan->buried |= !crmd_is_one_way(shape);
    survey->way_in = crmd_nearest_make(crmd_zero(), CRM_HUGE, false);
    crmd_survey_outwards(survey, crmd_survey_surface, &survey->way_in.distance);
    if (survey->way_in.distance == CRM_HUGE) return false;
    crmd_sub_shape sub_shape = crmd_survey_sub_shape(survey, survey->nearest);
    sub_shape.placed.convex.type = CRM_PLANE;
    sub_shape.placed.convex.half = crmd_neg(crmd_rotate(survey->frame.rot, survey->way_in.normal));
    sub_shape.placed.frame =
        crmd_frame_make(crmd_add_scaled(crmd_scan_center(scan), sub_shape.placed.convex.half, survey->way_in.distance),
                        crmd_rot_identity());
    sub_shape.one_way = crmd_rotate(survey->frame.rot, sub_shape.solid->one_way);
    if (crmd_scan_accepts(scan, sub_shape.solid, sub_shape.shape, sub_shape.part)) scan->visit(scan, &sub_shape);
    return true;
}

static void crmd_scan_terrain(crmd_scan *scan, int shape) {
    const crmd_shape_record *record = &scan->world->shapes.record[shape];
    const bool travels = scan->form == CRMD_SCAN_SWEEP || scan->form == CRMD_SCAN_RAY;
    const crmd_ray line = {crmd_scan_center(scan), scan->direction, travels ? scan->limit : 0};
    crmd_survey survey;
    survey.scan = scan;
    survey.terrain = crmd_terrain_of(scan->world, record);
    survey.shape = shape;
    survey.frame = crmd_shape_frame(scan->world, record);
    survey.line = crmd_ray_into(survey.frame, &line);
    if ((crmd_survey_burial(&survey) && scan->form == CRMD_SCAN_BOX) || scan->limit < 0) return;
    if (scan->form == CRMD_SCAN_AROUND) {
        crmd_survey_outwards(&survey, crmd_survey_part, &scan->limit);
        return;
    }
    const float rounding =
        CRMD_ROUNDING * (crmd_magnitude(survey.line.origin) + crmd_magnitude(line.origin) + line.length);
    crmd_probe probe = crmd_probe_make(survey.frame, crmd_bounds_grow(scan->box, rounding),
                                       crmd_scale(line.direction, line.length), crmd_survey_part, &survey);
    crmd_probe_parts(scan->world, record, &probe);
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
        crmd_sub_shape sub_shape = {{crmd_shape_convex(world, record), crmd_shape_frame(world, record)},
                                    shape,
                                    0,
                                    record,
                                    record->one_way,
                                    crmd_zero(),
                                    NULL};
        if (crmd_sub_shape_is_one_way(&sub_shape))
            sub_shape.one_way = crmd_rotate(sub_shape.placed.frame.rot, sub_shape.one_way);
        scan->visit(scan, &sub_shape);
    }
}

bool crmd_cast_at_sub_shape(const crmd_placed *probe, const crmd_ray *line, const crmd_sub_shape *sub_shape,
                            float leniency, crmd_stop *stop, bool *inside) {
    const bool stopped = crmd_cast_probe(probe, line->direction, line->length, &sub_shape->placed, leniency, stop);
    const float depth = -stop->first_gap / crmd_leniency_against(&sub_shape->placed.convex, leniency);
    *inside = depth > 1 && !crmd_sub_shape_is_one_way(sub_shape) &&
              !crmd_sub_shape_faces_away(sub_shape, probe->frame.position);
    return stopped && !crmd_sub_shape_gives_way(sub_shape, stop->normal, depth > CRMD_ONE_WAY_GRIP) &&
           !crmd_sub_shape_faces_away(sub_shape,
                                      crmd_add_scaled(probe->frame.position, line->direction, stop->distance));
}

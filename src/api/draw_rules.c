// An arrow shows a direction and not a speed, and fits inside its shape.
#include "api/draw_rules.h"

#include "api/pen.h"
#include "base/slots.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/world.h"

// Metres: the most that an arrow reaches from its shape's centre.
#define CRMD_MAX_ARROW 0.5f

static const crm_color crmd_conveyor_color = {120, 235, 200, 255}, crmd_ignoring_color = {150, 150, 150, 255};

static bool crmd_line_is_shown(const crmd_bounds *view, crmd_vec a, crmd_vec b) {
    return !view || crmd_bounds_overlap(*view, crmd_bounds_make(crmd_min(a, b), crmd_max(a, b)));
}

static void crmd_draw_conveyor(const crmd_world *world, int shape, const crmd_draw *draw, const crmd_bounds *view) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    const crmd_pen pen = {draw, crmd_frame_from(world->origin, crmd_shape_frame(world, record)), crmd_conveyor_color};
    const crmd_vec direction = crmd_direction(world->shapes.setting[shape].surface_velocity, crmd_unit(0));
    const float size = record->type == CRM_PLANE ? CRM_HUGE : record->max_extent + record->radius;
    const float length = crm_min(0.5f * size, CRMD_MAX_ARROW * world->unit);
    const crmd_vec tip = crmd_scale(direction, length), neck = crmd_scale(tip, 0.6f);
    if (!crmd_line_is_shown(view, crmd_frame_point(pen.frame, tip), crmd_frame_point(pen.frame, crmd_neg(tip)))) return;
    crmd_vec across[CRMD_DIMENSIONS - 1];
    crmd_tangents(direction, across);
    crmd_pen_line(&pen, crmd_neg(tip), tip);
    for (int i = 0; i < 2 * (CRMD_DIMENSIONS - 1); i++)
        crmd_pen_line(&pen, tip, crmd_add_scaled(neck, across[i / 2], (i % 2 ? 0.2f : -0.2f) * length));
}

void crmd_draw_rules(const crmd_world *world, const crmd_draw *draw, uint32_t show, const crmd_bounds *view) {
    const crm_slots *slots = &world->shapes.slots;
    for (int shape = crm_slots_next(slots, 0); shape && (show & CRM_DRAW_SHAPES); shape = crm_slots_next(slots, shape))
        if ((world->shapes.record[shape].rules & CRMD_IS_CONVEYOR) && world->shapes.proxy[shape])
            crmd_draw_conveyor(world, shape, draw, view);
    const crmd_pen pen = {draw, crmd_frame_identity(), crmd_ignoring_color};
    for (int i = 0; (show & CRM_DRAW_JOINTS) && i < world->ignored_pairs.count; i++) {
        const int a = (int)(world->ignored_pairs.at[i].key >> 32), b = (int)(uint32_t)world->ignored_pairs.at[i].key;
        const crmd_vec from = crmd_export_point(world, world->bodies.transform[a].position),
                       to = crmd_export_point(world, world->bodies.transform[b].position);
        const bool enabled = !crmd_body_is(world, a, CRMD_IS_DISABLED) && !crmd_body_is(world, b, CRMD_IS_DISABLED);
        if (enabled && crmd_line_is_shown(view, from, to)) crmd_pen_line(&pen, from, to);
    }
}

// Debug drawing: walks the world, picks colours, and hands shapes to the outline of their dimension.
#include "api/draw_characters.h"
#include "api/draw_joints.h"
#include "api/draw_outline.h"
#include "api/draw_rules.h"
#include "api/draw_terrain.h"
#include "api/draw_vehicles.h"
#include "api/motion.h"
#include "api/pen.h"
#include "api/vehicle.h"
#include "base/report.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "collision/parts.h"
#include "features/rigs/records.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/anchors.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/world.h"

// Metres: the length of a contact's normal and of a centre's axes. Seen beside a crate, and not lost beside a car.
#define CRMD_MARK_LENGTH 0.2f

// Metres that a plane is drawn out to from its origin, when no view says where to stop.
#define CRMD_PLANE_EXTENT 100.0f

static const crm_color crmd_static_color = {128, 140, 160, 255}, crmd_kinematic_color = {160, 125, 235, 255},
                       crmd_awake_color = {255, 170, 65, 255}, crmd_asleep_color = {80, 140, 215, 255},
                       crmd_bounds_color = {235, 110, 220, 255}, crmd_point_color = {255, 70, 70, 255},
                       crmd_normal_color = {255, 245, 130, 255};
static const crm_color crmd_axis_colors[3] = {{255, 60, 60, 255}, {60, 230, 60, 255}, {70, 110, 255, 255}};

static bool crmd_check_draw(crm_call call, const crmd_draw *draw) {
    return crm_check_not_null(call, "draw", draw) && CRM_CHECK_FINITE(call, "view.min", draw->view.min) &&
           CRM_CHECK_FINITE(call, "view.max", draw->view.max);
}

static bool crmd_has_view(const crmd_draw *draw) {
    return crmd_largest(crmd_max(crmd_abs(draw->view.min), crmd_abs(draw->view.max))) > 0;
}

static bool crmd_is_in_view(const crmd_draw *draw, crmd_bounds bounds) {
    return !crmd_has_view(draw) || crmd_bounds_overlap(draw->view, bounds);
}

static crm_color crmd_shape_color(const crmd_world *world, const crmd_shape_record *shape) {
    if (shape->sensor) return crmd_sensor_color;
    if (world->bodies.record[shape->body].character) return crmd_character_color(world, shape->body);
    if (shape->rules & CRMD_GIVES_WAY) return crmd_brittle_color;
    if (crmd_body_is(world, shape->body, CRMD_IS_KINEMATIC)) return crmd_kinematic_color;
    if (!crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC)) return crmd_static_color;
    return crmd_body_is(world, shape->body, CRMD_IS_AWAKE) ? crmd_awake_color : crmd_asleep_color;
}

// Draws an AABB. Each edge runs up one axis from a corner that is low on it.
static void crmd_draw_bounds(const crmd_draw *draw, crmd_bounds bounds) {
    const crmd_pen pen = {draw, crmd_frame_identity(), crmd_bounds_color};
    const crmd_vec size = crmd_sub(bounds.max, bounds.min);
    for (int corner = 0; corner < 1 << CRMD_DIMENSIONS; corner++) {
        crmd_vec from = bounds.min;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            if (corner & 1 << axis) from = crmd_add(from, crmd_mul(size, crmd_unit(axis)));
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            if (!(corner & 1 << axis)) crmd_pen_line(&pen, from, crmd_add(from, crmd_mul(size, crmd_unit(axis))));
    }
}

static void crmd_draw_plane(const crmd_world *world, const crmd_pen *local, crmd_vec local_normal) {
    const crmd_pen pen = {local->draw, crmd_frame_identity(), local->color};
    const crmd_vec origin = local->frame.position, normal = crmd_rotate(local->frame.rot, local_normal);
    const crmd_bounds nearby = crmd_bounds_grow(crmd_bounds_make(origin, origin), CRMD_PLANE_EXTENT * world->unit);
    crmd_outline_plane(&pen, normal, crmd_dot(normal, origin), crmd_has_view(pen.draw) ? pen.draw->view : nearby);
}

static void crmd_draw_shape(const crmd_world *world, const crmd_shape_record *shape, crmd_frame frame,
                            const crmd_draw *draw, uint32_t show, crm_color color) {
    const crmd_convex convex = crmd_shape_convex(world, shape);
    const crmd_pen pen = {draw, frame, color};
    const crmd_bounds bounds = crmd_shape_aabb(world, shape, pen.frame);
    if (!crmd_is_in_view(draw, bounds)) return;
    if (convex.type == CRM_PLANE) {
        if (show & CRM_DRAW_SHAPES) crmd_draw_plane(world, &pen, convex.half);
        return;
    }
    if ((show & CRM_DRAW_SHAPES) && shape->terrain)
        crmd_draw_terrain(world, shape, &pen, crmd_has_view(draw) ? draw->view : bounds);
    else if (show & CRM_DRAW_SHAPES)
        crmd_outline_part(&pen, &convex, shape->one_way);
    if (show & CRM_DRAW_BOUNDS) crmd_draw_bounds(draw, bounds);
}

static void crmd_draw_center(const crmd_world *world, int body, const crmd_draw *draw) {
    const crmd_frame frame = crmd_frame_from(world->origin, world->bodies.transform[body]);
    if (!crmd_is_in_view(draw, crmd_bounds_make(frame.position, frame.position))) return;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_pen pen = {draw, frame, crmd_axis_colors[axis]};
        crmd_pen_line(&pen, crmd_zero(), crmd_scale(crmd_unit(axis), CRMD_MARK_LENGTH * world->unit));
    }
}

// A small cross on the surface at each point, and the normal from it.
static void crmd_draw_contact(const crmd_world *world, int pair, const crmd_draw *draw) {
    const int count = world->pairs.point_count[pair];
    if (!count) return;
    const crmd_contact_record *contact = crmd_contact_of(world, pair);
    const int *bodies = world->pairs.bodies[pair].body;
    const crmd_vec normal = crmd_rotate(world->bodies.transform[bodies[0]].rot, contact->surface.normal);
    const float length = CRMD_MARK_LENGTH * world->unit;
    crmd_vec across[CRMD_DIMENSIONS - 1];
    crmd_tangents(normal, across);
    for (int i = 0; i < count; i++) {
        const crmd_vec core = crmd_export_point(
            world, crmd_dframe_point(world->bodies.transform[bodies[1]], crmd_contact_anchor(world, pair, i, 1)));
        const crmd_vec point = crmd_add_scaled(core, normal, -contact->surface.radius[1]);
        if (!crmd_is_in_view(draw, crmd_bounds_make(point, point))) continue;
        crmd_pen pen = {draw, crmd_frame_make(point, crmd_rot_identity()), crmd_point_color};
        for (int k = 0; k < CRMD_DIMENSIONS - 1; k++)
            crmd_pen_line(&pen, crmd_scale(across[k], -length / 4), crmd_scale(across[k], length / 4));
        pen.color = crmd_normal_color;
        crmd_pen_line(&pen, crmd_zero(), crmd_scale(normal, length));
    }
}

// Each stick is a line. A point that is tied, or that never had a stick, is a ball.
static void crmd_draw_rig(const crmd_world *world, const crmd_rig_record *rig, const crmd_draw *draw) {
    crmd_pen pen = {draw, crmd_frame_identity(), rig->awake ? crmd_awake_color : crmd_asleep_color};
    for (int i = 0; i < rig->stick_count; i++) {
        const crmd_vec a = crmd_export_point(world, crmd_rig_point(rig, rig->points[rig->sticks[i].a].position)),
                       b = crmd_export_point(world, crmd_rig_point(rig, rig->points[rig->sticks[i].b].position));
        if (!rig->sticks[i].cut && crmd_is_in_view(draw, crmd_bounds_make(crmd_min(a, b), crmd_max(a, b))))
            crmd_pen_line(&pen, a, b);
    }
    const crmd_convex ball = {CRM_BALL, rig->radius, crmd_zero(), NULL};
    for (int i = 0; i < rig->point_count; i++) {
        if (!rig->points[i].tie && rig->first_end[i] >= 0) continue;
        pen.frame.position = crmd_export_point(world, crmd_rig_point(rig, rig->points[i].position));
        if (crmd_is_in_view(draw, crmd_convex_aabb(&ball, pen.frame))) crmd_outline_convex(&pen, &ball);
    }
}

crm_status crmd_world_draw(const crmd_world *world, const crmd_draw *draw) {
    if (!world || !crmd_check_draw(CRMD_CALL(world), draw)) return crmd_failure(world);
    const uint32_t show = draw->show ? draw->show : (uint32_t)CRM_DRAW_SHAPES;
    for (int shape = 1; (show & (CRM_DRAW_SHAPES | CRM_DRAW_BOUNDS)) && shape < world->shapes.slots.all.count;
         shape++) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        if (crm_slots_in_use(&world->shapes.slots, shape) && !crmd_body_is(world, record->body, CRMD_IS_DISABLED))
            crmd_draw_shape(world, record, crmd_frame_from(world->origin, crmd_shape_frame(world, record)), draw, show,
                            crmd_shape_color(world, record));
    }
    for (int rig = crmd_next_rig(world, 0); rig && (show & CRM_DRAW_SHAPES); rig = crmd_next_rig(world, rig))
        crmd_draw_rig(world, &world->rigs->records.at[rig], draw);
    crmd_draw_vehicles(world, draw, show, crmd_normal_color);
    // Marks come last, so that shapes do not cover them. A free body or pair has no flags.
    for (int body = 1; (show & CRM_DRAW_CENTERS) && body < world->bodies.slots.all.count; body++)
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_DISABLED))
            crmd_draw_center(world, body, draw);
    for (int pair = 1; (show & CRM_DRAW_CONTACTS) && pair <= world->pairs.count; pair++)
        crmd_draw_contact(world, pair, draw);
    for (int joint = 1; (show & CRM_DRAW_JOINTS) && joint < world->joints.slots.all.count; joint++)
        if (crmd_joint_is_shown(world, joint) && crmd_is_in_view(draw, crmd_joint_bounds(world, joint)))
            crmd_draw_joint(world, joint, draw);
    crmd_draw_rules(world, draw, show, crmd_has_view(draw) ? &draw->view : NULL);
    if (show & CRM_DRAW_CONTACTS) crmd_draw_character_normals(world, draw, crmd_normal_color);
    return CRM_OK;
}

crm_status crmd_body_draw(const crmd_world *world, crmd_body body, crmd_pose pose, const crmd_draw *draw,
                          crm_color color) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_pose(world, CRMD_CALL(world), pose) || !crmd_check_draw(CRMD_CALL(world), draw))
        return crmd_failure(world);
    for (int shape = world->bodies.record[index].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        crmd_draw_shape(world, record, crmd_frame_mul(crmd_frame_import(pose), record->local), draw, CRM_DRAW_SHAPES,
                        color);
    }
    const crmd_pen pen = {draw, crmd_frame_import(pose), color};
    crmd_draw_wheels(world, index, &pen);
    return CRM_OK;
}

crm_status crmd_vehicle_draw(const crmd_world *world, crmd_body chassis, const crmd_draw *draw, crm_color color) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    if (!vehicle || !crmd_check_draw(CRMD_CALL(world), draw)) return crmd_failure(world);
    const int body = crmd_chassis_slot(vehicle);
    const crmd_pen pen = {
        draw, crmd_frame_from(world->origin, crmd_origin_frame(world, body, world->bodies.transform[body])), color};
    crmd_draw_wheels(world, body, &pen);
    return CRM_OK;
}

crm_status crmd_shape_draw(const crmd_world *world, crmd_shape shape, const crmd_draw *draw, crm_color color) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index || !crmd_check_draw(CRMD_CALL(world), draw)) return crmd_failure(world);
    const crmd_shape_record *record = &world->shapes.record[index];
    crmd_draw_shape(world, record, crmd_frame_from(world->origin, crmd_shape_frame(world, record)), draw,
                    CRM_DRAW_SHAPES, color);
    return CRM_OK;
}

// A wheel is drawn as a plain cylinder or disc, which has far fewer lines than its rounded shape, with a spoke.
#include "api/draw_vehicles.h"

#include "api/draw_outline.h"
#include "api/vehicle.h"
#include "features/vehicles/records.h"
#include "geometry/convex.h"

static bool crmd_wheel_is_in_view(const crmd_draw *draw, crmd_vec hub, float radius) {
    const bool has_view = crmd_largest(crmd_max(crmd_abs(draw->view.min), crmd_abs(draw->view.max))) > 0;
    return !has_view || crmd_bounds_overlap(draw->view, crmd_bounds_grow(crmd_bounds_make(hub, hub), 2 * radius));
}

void crmd_draw_wheels(const crmd_world *world, int body, const crmd_pen *pen) {
    const crmd_vehicle *vehicle = crmd_vehicle_of(world, body);
    for (int i = 0; vehicle && i < vehicle->def.wheel_count; i++) {
        const crmd_wheel *wheel = &crmd_wheels_of(world, vehicle)[i];
        const crmd_frame frame = crmd_frame_mul(pen->frame, crmd_wheel_local_frame(vehicle, wheel));
        if (!crmd_wheel_is_in_view(pen->draw, frame.position, wheel->def.radius)) continue;
        crmd_placed_convex tire =
            crmd_wheel_convex(crmd_zero(), crmd_vehicle_axle(&vehicle->def), wheel->def.radius, 0);
        if (CRMD_DIMENSIONS > 2) tire.convex.half.y = wheel->def.width / 2;
        const crmd_pen outline = {pen->draw, crmd_frame_mul(frame, tire.frame), pen->color},
                       spokes = {pen->draw, frame, pen->color};
        crmd_outline_convex(&outline, &tire.convex);
        for (int side = -1; side <= 1 && CRMD_DIMENSIONS > 2; side += 2) { // a disc's outline has its own
            const crmd_vec cap = crmd_scale(crmd_vehicle_right(&vehicle->def), (float)side * wheel->def.width / 2);
            crmd_pen_line(&spokes, cap, crmd_add_scaled(cap, vehicle->def.forward, wheel->def.radius));
        }
    }
}

static void crmd_draw_wheel_forces(const crmd_world *world, const crmd_vehicle *vehicle, const crmd_pen *pen) {
    crmd_wheel_state states[CRM_MAX_WHEELS];
    const int count = crmd_vehicle_wheels(world, vehicle->chassis, states, CRM_MAX_WHEELS);
    for (int i = 0; i < count; i++) {
        const crmd_wheel *wheel = &crmd_wheels_of(world, vehicle)[i];
        const float scale = 2 * wheel->def.radius / (wheel->sprung_mass * vehicle->gravity);
        if (states[i].on_ground && crmd_wheel_is_in_view(pen->draw, states[i].point, wheel->def.radius))
            crmd_pen_line(pen, states[i].point, crmd_add_scaled(states[i].point, states[i].force, scale));
    }
}

void crmd_draw_vehicles(const crmd_world *world, const crmd_draw *draw, uint32_t show, crm_color force_color) {
    const crm_color tire_color = {205, 210, 220, 255};
    for (int i = 0; i < crmd_vehicle_count(world); i++) {
        const crmd_vehicle *vehicle = &world->vehicles->records.at[i];
        const int body = crmd_chassis_of(world, vehicle);
        if (!body || crmd_body_is(world, body, CRMD_IS_DISABLED)) continue;
        const crmd_pen wheels = {
            draw, crmd_frame_from(world->origin, crmd_origin_frame(world, body, world->bodies.transform[body])),
            tire_color};
        const crmd_pen forces = {draw, crmd_frame_identity(), force_color};
        if (show & CRM_DRAW_SHAPES) crmd_draw_wheels(world, body, &wheels);
        if (show & CRM_DRAW_CONTACTS) crmd_draw_wheel_forces(world, vehicle, &forces);
    }
}

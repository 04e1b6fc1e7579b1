// The defaults keep a vehicle dynamically similar to a family car: lengths go with the chassis, forces with its weight,
// and speeds with sqrt(gravity length), which keeps the Froude number.
#include "features/vehicles/build.h"

#include "collision/parts.h"
#include "features/vehicles/checks.h"
#include "features/vehicles/engine.h"
#include "world/checks.h"
#include "world/tuning.h"

#include <string.h>

// The least cosine between a suspension and up, and the least sine between forward and up.
#define CRMD_MIN_AXIS_COSINE 0.5f

// As a fraction of the radius: a spring's sag under its load. That is 1.5 Hz for a wheel of 0.33 m.
#define CRMD_DEFAULT_SAG (1 / 3.0f)

// As a fraction of an even share: the least that a spring is fitted to carry, where statics would give it none.
#define CRMD_MIN_SPRUNG_SHARE 0.1f

// As a fraction of its sprung mass: the mass that spinning a wheel adds to the vehicle's, or running a track.
#define CRMD_WHEEL_MASS_SHARE 0.025f
#define CRMD_TRACK_MASS_SHARE 0.15f

// The share of the force that would tip a vehicle over which its tyres and brakes get by default. The rest allows for
// the lean of its body, and for overshoot.
#define CRMD_TIPPING_MARGIN 0.75f

// In the weights that a wheel carries at rest: the force of a brake that can lock it with the load of a hard stop.
#define CRMD_LOCKING_FORCE 2.5f

// A vehicle that is being built. Coordinates are along its axes, from the chassis's origin.
typedef struct crmd_vehicle_plan {
    crmd_vehicle *vehicle;
    crmd_vehicle_def *def; // the vehicle's
    crmd_wheel *wheels;
    int count;
    const crmd_mass *mass;
    crmd_vec right;
    crmd_vec center;             // of the chassis's solid shapes
    float length, height, width; // of those; zero if it has none
    float front, rear;           // the coordinates of the end wheels
} crmd_vehicle_plan;

CRM_INLINE void crmd_default_to(float *field, float value) {
    if (*field == 0) *field = value;
}

// The extent along a direction of the chassis's solid shapes, and their middle along it.
static float crmd_chassis_extent(const crmd_world *world, int chassis, crmd_vec direction, float *middle) {
    float ends[2] = {-CRM_HUGE, -CRM_HUGE};
    for (int i = world->bodies.record[chassis].first_shape; i; i = world->shapes.record[i].next) {
        const crmd_shape_record *shape = &world->shapes.record[i];
        const crmd_convex convex = crmd_shape_convex(world, shape);
        for (int end = 0; end < 2 && !shape->sensor && !shape->terrain; end++) {
            const crmd_vec outwards = end ? direction : crmd_neg(direction);
            const crmd_vec corner = crmd_convex_support(&convex, crmd_unrotate(shape->local.rot, outwards));
            ends[end] = crm_max(ends[end], crmd_dot(outwards, crmd_frame_point(shape->local, corner)) + convex.radius);
        }
    }
    *middle = (ends[1] - ends[0]) / 2;
    return crm_max(ends[0] + ends[1], 0);
}

static crmd_vec crmd_default_up(const crmd_world *world, crmd_vec forward) {
    const crmd_vec against = crmd_direction(crmd_neg(world->gravity), crmd_unit(1));
    crmd_vec up = crmd_unit(1);
    float best = -1;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const int axis = (i + 1) % CRMD_DIMENSIONS;
        const float rise = crmd_at(against, axis);
        if (crm_abs(rise) <= best || crm_abs(crmd_at(forward, axis)) > 0.8f) continue;
        best = crm_abs(rise);
        up = rise < 0 ? crmd_neg(crmd_unit(axis)) : crmd_unit(axis);
    }
    return up;
}

static crmd_vec crmd_default_forward(const crmd_world *world, int chassis, crmd_vec up) {
    crmd_vec forward = crmd_unit(0);
    float longest = -1, middle;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float length = crmd_chassis_extent(world, chassis, crmd_unit(axis), &middle);
        if (length <= longest || crm_abs(crmd_at(up, axis)) > 0.8f) continue;
        longest = length;
        forward = crmd_unit(axis);
    }
    return forward;
}

static bool crmd_plan_axes(const crmd_world *world, crm_call call, int chassis, crmd_vehicle_plan *plan) {
    crmd_vehicle_def *def = plan->def;
    def->up = crmd_direction(def->up, crmd_default_up(world, crmd_direction(def->forward, crmd_zero())));
    const crmd_vec forward = crmd_direction(def->forward, crmd_default_forward(world, chassis, def->up));
    const crmd_vec level = crmd_add_scaled(forward, def->up, -crmd_dot(forward, def->up));
    if (crmd_length(level) < CRMD_MIN_AXIS_COSINE)
        return crm_fail(call, CRM_BAD_ARGUMENT, "forward is nearly along up, but must be across it");
    def->forward = crmd_direction(level, level);
    plan->right = crmd_vehicle_right(def);
    float middle[3] = {0, 0, 0};
    plan->length = crmd_chassis_extent(world, chassis, def->forward, &middle[0]);
    plan->height = crmd_chassis_extent(world, chassis, def->up, &middle[1]);
    plan->width = CRMD_DIMENSIONS > 2 ? crmd_chassis_extent(world, chassis, plan->right, &middle[2]) : 0;
    plan->center = crmd_add_scaled(crmd_add_scaled(crmd_scale(def->forward, middle[0]), def->up, middle[1]),
                                   plan->right, middle[2]);
    return true;
}

static float crmd_default_wheel_radius(const crmd_vehicle_plan *plan) {
    if (plan->def->type == CRM_MOTORCYCLE) return 0.15f * plan->length;
    if (plan->def->type == CRM_TRACKED) return 0.065f * plan->length;
    const float radius = crm_clamp(0.25f * plan->height, 0.08f * plan->length, 0.15f * plan->length);
    return CRMD_DIMENSIONS > 2 ? crm_clamp(0.22f * plan->width, 0.04f * plan->length, radius) : radius;
}

// The usual wheels: axles spread along the chassis, with their hubs just above its underside and flush with its sides.
static void crmd_lay_out_wheels(crmd_vehicle_plan *plan) {
    const crmd_vehicle_def *def = plan->def;
    const int axles = def->type == CRM_TRACKED ? 5 : 2,
              sides = CRMD_DIMENSIONS > 2 && def->type != CRM_MOTORCYCLE ? 2 : 1;
    const float radius = def->every_wheel.radius > 0 ? def->every_wheel.radius : crmd_default_wheel_radius(plan);
    const float span = plan->length * (def->type == CRM_TRACKED ? 0.84f : 0.68f);
    plan->count = axles * sides;
    for (int i = 0; i < plan->count; i++) {
        const int axle = i / sides;
        const float along = span * (0.5f - (float)axle / (float)(axles - 1));
        const float across = sides > 1 ? plan->width * (i % 2 ? 0.47f : -0.47f) : 0;
        CRM_CLEAR(plan->wheels[i]);
        plan->wheels[i].def.position =
            crmd_add_scaled(crmd_add_scaled(crmd_add_scaled(plan->center, def->forward, along), plan->right, across),
                            def->up, 0.1f * radius - plan->height / 2);
    }
}

static void crmd_fill_from_every_wheel(crmd_wheel_def *wheel, const crmd_wheel_def *every) {
    crmd_default_to(&wheel->radius, every->radius);
    crmd_default_to(&wheel->width, every->width);
    crmd_default_to(&wheel->inertia, every->inertia);
    wheel->axis = crmd_direction(wheel->axis, every->axis);
    crmd_default_to(&wheel->travel, every->travel);
    crmd_default_to(&wheel->frequency, every->frequency);
    crmd_default_to(&wheel->damping_ratio, every->damping_ratio);
    crmd_default_to(&wheel->anti_roll, every->anti_roll);
    crmd_default_to(&wheel->friction, every->friction);
    crmd_default_to(&wheel->static_friction, every->static_friction);
    crmd_default_to(&wheel->rolling_resistance, every->rolling_resistance);
    if (!wheel->material_id) wheel->material_id = every->material_id;
    crmd_default_to(&wheel->side_grip, every->side_grip);
    crmd_default_to(&wheel->peak_slip, every->peak_slip);
    crmd_default_to(&wheel->peak_slip_angle, every->peak_slip_angle);
    wheel->steers |= every->steers;
    crmd_default_to(&wheel->drive, every->drive);
    crmd_default_to(&wheel->brake_torque, every->brake_torque);
    crmd_default_to(&wheel->handbrake_torque, every->handbrake_torque);
}

// A wheel's coordinates, from the centre of mass.
CRM_INLINE float crmd_wheel_ahead(const crmd_vehicle_plan *plan, int i) {
    return crmd_dot(crmd_sub(plan->wheels[i].def.position, plan->mass->center), plan->def->forward);
}
CRM_INLINE float crmd_wheel_aside(const crmd_vehicle_plan *plan, int i) {
    return crmd_dot(crmd_sub(plan->wheels[i].def.position, plan->mass->center), plan->right);
}

static bool crmd_wheel_is_at_front(const crmd_vehicle_plan *plan, int i) {
    return crmd_wheel_ahead(plan, i) >
           plan->rear + 0.75f * (plan->front - plan->rear) + 0.1f * plan->wheels[i].def.radius;
}

static bool crmd_plan_wheel_shapes(crm_call call, crmd_vehicle_plan *plan) {
    plan->front = -CRM_HUGE;
    plan->rear = CRM_HUGE;
    for (int i = 0; i < plan->count; i++) {
        crmd_wheel_def *wheel = &plan->wheels[i].def;
        crmd_fill_from_every_wheel(wheel, &plan->def->every_wheel);
        crmd_default_to(&wheel->radius, crmd_default_wheel_radius(plan));
        crmd_default_to(&wheel->width, 0.6f * wheel->radius);
        crmd_default_to(&wheel->travel, 0.6f * wheel->radius);
        wheel->axis = crmd_direction(wheel->axis, plan->def->up);
        if (wheel->radius == 0)
            return crm_fail(call, CRM_BAD_ARGUMENT, "wheels[%d] has no radius, and the chassis no shape to fit one to",
                            i);
        if (wheel->width > 2 * wheel->radius)
            return crm_fail(call, CRM_BAD_ARGUMENT, "wheels[%d].width is %g, which is more than its diameter of %g", i,
                            (double)wheel->width, (double)(2 * wheel->radius));
        if (crmd_dot(wheel->axis, plan->def->up) < CRMD_MIN_AXIS_COSINE)
            return crm_fail(call, CRM_BAD_ARGUMENT, "wheels[%d].axis is more than 60 degrees from up", i);
        plan->front = crm_max(plan->front, crmd_wheel_ahead(plan, i));
        plan->rear = crm_min(plan->rear, crmd_wheel_ahead(plan, i));
    }
    return true;
}

// The shares of the mass that hold the chassis level and are as even as can be, by least squares. With (x, z) a wheel's
// offset from the mean of them all, and C the sum of the outer products of those offsets:
//
//   share = 1 / count + (x, z) . C^-1 (centre of mass - mean)
//
// C is padded, so that wheels in one line share evenly across it.
static void crmd_share_out_mass(crmd_vehicle_plan *plan) {
    const float even = 1 / (float)plan->count, padding = 0.01f * plan->wheels[0].def.radius;
    float mean_x = 0, mean_z = 0, xx = 0, zz = 0, xz = 0, total = 0;
    for (int i = 0; i < plan->count; i++) {
        mean_x += even * crmd_wheel_ahead(plan, i);
        mean_z += even * crmd_wheel_aside(plan, i);
    }
    for (int i = 0; i < plan->count; i++) {
        const float x = crmd_wheel_ahead(plan, i) - mean_x, z = crmd_wheel_aside(plan, i) - mean_z;
        xx += x * x, zz += z * z, xz += x * z;
    }
    const float scale = 1 / (xx + zz + padding * padding), pad = 1e-4f;
    xx = xx * scale + pad, zz = zz * scale + pad, xz *= scale;
    const float inverse = scale / (xx * zz - xz * xz);
    const float slope_x = (xz * mean_z - zz * mean_x) * inverse, slope_z = (xz * mean_x - xx * mean_z) * inverse;
    for (int i = 0; i < plan->count; i++) {
        const float share =
            even + slope_x * (crmd_wheel_ahead(plan, i) - mean_x) + slope_z * (crmd_wheel_aside(plan, i) - mean_z);
        total += plan->wheels[i].sprung_mass = crm_max(share, CRMD_MIN_SPRUNG_SHARE * even);
    }
    for (int i = 0; i < plan->count; i++) plan->wheels[i].sprung_mass *= plan->mass->mass / total;
}

// Finds the vehicle's proportions, and which wheels share an axle or a track.
static void crmd_plan_layout(crmd_vehicle_plan *plan) {
    crmd_vehicle *vehicle = plan->vehicle;
    float left = CRM_HUGE, right = -CRM_HUGE, size = plan->front - plan->rear;
    for (int i = 0; i < plan->count; i++) {
        const crmd_wheel_def *wheel = &plan->wheels[i].def;
        left = crm_min(left, crmd_wheel_aside(plan, i));
        right = crm_max(right, crmd_wheel_aside(plan, i));
        size = crm_max(size, 4 * wheel->radius);
        const float height = crmd_dot(crmd_sub(plan->mass->center, wheel->position), plan->def->up) + wheel->radius;
        vehicle->height = crm_max(vehicle->height, crm_max(height, 0.5f * wheel->radius));
        plan->wheels[i].partner = plan->wheels[i].rotor = i;
    }
    vehicle->speed_scale = crm_sqrt(vehicle->gravity * size);
    const float middle = (left + right) / 2, nearest_side = crm_min(-left, right);
    const bool stands_alone = nearest_side > 0.5f * plan->wheels[0].def.radius && plan->def->type != CRM_MOTORCYCLE;
    crmd_default_to(&plan->def->max_side_friction,
                    stands_alone ? CRMD_TIPPING_MARGIN * nearest_side / vehicle->height : -1);
    for (int i = 0; i < plan->count; i++) {
        crmd_wheel *wheel = &plan->wheels[i];
        const float aside = crmd_wheel_aside(plan, i) - middle, tolerance = 0.25f * plan->wheels[0].def.radius;
        for (int j = i - 1; j >= 0; j--) {
            const float other = crmd_wheel_aside(plan, j) - middle;
            if (plan->def->type == CRM_TRACKED && (aside > tolerance) == (other > tolerance)) wheel->rotor = j;
            const bool mirrored = crm_abs(aside) > tolerance && crm_abs(aside + other) < tolerance &&
                                  crm_abs(crmd_wheel_ahead(plan, i) - crmd_wheel_ahead(plan, j)) < tolerance;
            if (!mirrored || wheel->partner != i || plan->wheels[j].partner != j) continue;
            wheel->partner = j;
            plan->wheels[j].partner = i;
        }
    }
}

// A spring of frequency omega sags by gravity / omega^2.
static void crmd_plan_spring_and_tire(crmd_vehicle_plan *plan, int i) {
    crmd_wheel *wheel = &plan->wheels[i];
    crmd_wheel_def *def = &wheel->def;
    const bool tracked = plan->def->type == CRM_TRACKED;
    const float gravity = plan->vehicle->gravity * crmd_dot(def->axis, plan->def->up);
    crmd_default_to(&def->frequency, crm_sqrt(gravity / (CRMD_DEFAULT_SAG * def->radius)) / (2 * CRM_PI));
    const float omega = 2 * CRM_PI * def->frequency;
    wheel->sag = gravity / (omega * omega);
    crmd_default_to(&def->damping_ratio, 0.5f);
    crmd_default_to(&def->anti_roll, tracked ? -1 : 0.6f);
    crmd_default_to(&def->inertia, (tracked ? CRMD_TRACK_MASS_SHARE : CRMD_WHEEL_MASS_SHARE) * wheel->sprung_mass *
                                       def->radius * def->radius);
    crmd_default_to(&def->friction, 1 / crm_default_material.friction);
    def->static_friction = crm_max(def->static_friction, def->friction);
    crmd_default_to(&def->rolling_resistance, 0.012f);
    crmd_default_to(&def->side_grip, tracked ? 0.5f : 1);
    crmd_default_to(&def->peak_slip, 0.1f);
    // Softer tyres at the front make it understeer, and so hold its course at any speed.
    crmd_default_to(&def->peak_slip_angle, crmd_wheel_is_at_front(plan, i) ? 0.12f : 0.07f);
}

// The greatest force of the brakes at a wheel's end of the vehicle, over the weight that they carry at rest, with which
// the other end stays down. At that point they have all the load, and the deceleration is g ahead / height.
static float crmd_safe_brake_force(const crmd_vehicle_plan *plan, int i) {
    const bool ahead = crmd_wheel_ahead(plan, i) > 0;
    const float reach = ahead ? plan->front : -plan->rear;
    if (plan->front <= 0 || plan->rear >= 0) return CRMD_LOCKING_FORCE;
    float end_mass = 0;
    for (int j = 0; j < plan->count; j++)
        if ((crmd_wheel_ahead(plan, j) > 0) == ahead) end_mass += plan->wheels[j].sprung_mass;
    return crm_min(CRMD_LOCKING_FORCE,
                   CRMD_TIPPING_MARGIN * reach / plan->vehicle->height * plan->mass->mass / end_mass);
}

// Chooses the wheels that steer, drive and have the handbrake, if the definition has not.
static void crmd_plan_roles(crmd_vehicle_plan *plan) {
    const crm_vehicle_type type = plan->def->type;
    bool any_steers = false, any_drives = false, any_handbrake = false;
    for (int i = 0; i < plan->count; i++) {
        any_steers |= plan->wheels[i].def.steers;
        any_drives |= plan->wheels[i].def.drive > 0;
        any_handbrake |= plan->wheels[i].def.handbrake_torque > 0;
    }
    float drive = 0;
    for (int i = 0; i < plan->count; i++) {
        crmd_wheel_def *wheel = &plan->wheels[i].def;
        const bool front = crmd_wheel_is_at_front(plan, i), steered = type == CRM_CAR || type == CRM_MOTORCYCLE;
        const float weight_torque = plan->wheels[i].sprung_mass * plan->vehicle->gravity * wheel->radius;
        if (!any_steers) wheel->steers = front && steered;
        if (!any_drives) wheel->drive = front && type == CRM_MOTORCYCLE ? 0 : plan->wheels[i].sprung_mass;
        if (type == CRM_TRAILER) wheel->drive = 0;
        if (!any_handbrake && !(front && steered)) wheel->handbrake_torque = CRMD_LOCKING_FORCE * weight_torque;
        wheel->steers &= type != CRM_TRACKED && CRMD_DIMENSIONS > 2;
        crmd_default_to(&wheel->brake_torque, crmd_safe_brake_force(plan, i) * weight_torque);
        drive += wheel->drive;
    }
    for (int i = 0; i < plan->count && drive > 0; i++) plan->wheels[i].def.drive /= drive;
}

// The centre of a turn is level with the wheels that do not steer, or with the middle of them all if each does.
static void crmd_plan_steering(crmd_vehicle_plan *plan) {
    crmd_vehicle *vehicle = plan->vehicle;
    crmd_vehicle_def *def = plan->def;
    int fixed = 0;
    for (int i = 0; i < plan->count; i++) fixed += !plan->wheels[i].def.steers;
    for (int i = 0; i < plan->count; i++)
        if (!fixed || !plan->wheels[i].def.steers)
            vehicle->pivot =
                crmd_add_scaled(vehicle->pivot, plan->wheels[i].def.position, 1 / (float)(fixed ? fixed : plan->count));
    vehicle->wheelbase = plan->wheels[0].def.radius;
    for (int i = 0; i < plan->count; i++) {
        const float ahead = crmd_dot(crmd_sub(plan->wheels[i].def.position, vehicle->pivot), def->forward);
        if (plan->wheels[i].def.steers) vehicle->wheelbase = crm_max(vehicle->wheelbase, crm_abs(ahead));
    }
    crmd_default_to(&def->max_steer_angle, 0.6f);
    crmd_default_to(&def->steer_time, def->type == CRM_MOTORCYCLE ? 0.5f : 0.25f);
    crmd_default_to(&def->turn_rate, 0.8f * vehicle->gravity / vehicle->speed_scale);
    crmd_default_to(&def->max_lean, 0.8f);
}

static bool crmd_plan_engine(const crmd_world *world, crm_call call, crmd_vehicle_plan *plan) {
    static const float petrol[CRM_TORQUE_SAMPLES] = {0.5f, 0.65f, 0.8f, 0.92f, 0.98f, 1, 0.98f, 0.92f, 0.8f};
    static const float five_gears[] = {3.4f, 2.15f, 1.5f, 1.1f, 0.85f};
    const crmd_vehicle *vehicle = plan->vehicle;
    crm_engine *engine = &plan->def->engine;
    float curve = 0;
    for (int i = 0; i < CRM_TORQUE_SAMPLES; i++) curve += engine->curve[i];
    if (curve == 0) memcpy(engine->curve, petrol, sizeof petrol);
    if (!crmd_gear_count(engine)) memcpy(engine->gears, five_gears, sizeof five_gears);
    crmd_default_to(&engine->max_speed, 680);
    crmd_default_to(&engine->idle_speed, engine->max_speed / 8);
    if (engine->idle_speed >= engine->max_speed)
        return crm_fail(call, CRM_BAD_ARGUMENT, "engine.idle_speed is %g, but must be less than its max_speed of %g",
                        (double)engine->idle_speed, (double)engine->max_speed);
    crmd_default_to(&engine->drag, 0.15f);
    crmd_default_to(&engine->reverse_gear, engine->gears[0]);
    crmd_default_to(&engine->shift_time, 0.2f);
    crmd_default_to(&engine->limited_slip, 2);

    const float radius = crmd_driven_radius(plan->wheels, plan->count);
    const float usual_speed = crm_min(10 * vehicle->speed_scale, 50 * world->unit);
    crmd_default_to(&engine->top_speed, plan->def->type == CRM_TRACKED ? 0.4f * usual_speed : usual_speed);
    const float geared_speed = engine->max_speed * radius / engine->gears[crmd_gear_count(engine) - 1];
    crmd_default_to(&engine->final_drive, geared_speed / engine->top_speed);
    engine->top_speed = geared_speed / engine->final_drive;
    // It would lift its front wheels at g behind / height.
    const float acceleration = crm_clamp(-0.6f * plan->rear / vehicle->height, 0.2f, 0.6f) * vehicle->gravity;
    crmd_default_to(&engine->torque,
                    plan->mass->mass * acceleration * radius / (engine->gears[0] * engine->final_drive));
    return true;
}

static bool crmd_plan_wheels(const crmd_world *world, crm_call call, crmd_vehicle_plan *plan) {
    const crmd_vehicle_def *def = plan->def;
    if (def->wheel_count && !crm_check_not_null(call, "wheels", def->wheels)) return false;
    if (def->wheels && !def->wheel_count)
        return crm_fail(call, CRM_BAD_ARGUMENT, "wheels are given, but wheel_count is 0");
    if (!def->wheel_count && plan->length == 0)
        return crm_fail(call, CRM_BAD_ARGUMENT, "the chassis has no solid shape to put wheels under");
    plan->count = def->wheel_count;
    for (int i = 0; i < plan->count; i++) {
        crmd_item_call item;
        if (!crmd_check_wheel_def(world, crmd_call_for_item(&item, call, "wheels", i), &def->wheels[i])) return false;
        CRM_CLEAR(plan->wheels[i]);
        plan->wheels[i].def = def->wheels[i];
    }
    if (!plan->count) crmd_lay_out_wheels(plan);
    return crmd_plan_wheel_shapes(call, plan);
}

// What follows from extreme numbers must be within the same bounds as what is given, or it could not be loaded again.
static bool crmd_check_fitted_vehicle(const crmd_world *world, crm_call call, const crmd_vehicle_plan *plan) {
    crmd_item_call item;
    for (int i = 0; i < plan->count; i++) {
        const crm_call fitted = crmd_call_for_item(&item, call, "as fitted to the chassis, wheels", i);
        if (!crmd_check_wheel_def(world, fitted, &plan->wheels[i].def) ||
            !crmd_check_size(world, fitted, "the sag at its frequency", plan->wheels[i].sag))
            return false;
    }
    return crmd_check_vehicle_def(world, call, plan->def);
}

bool crmd_build_vehicle(const crmd_world *world, crm_call call, int chassis, const crmd_vehicle_def *def,
                        crmd_vehicle *vehicle, crmd_wheel wheels[CRM_MAX_WHEELS]) {
    CRM_CLEAR(*vehicle);
    if (def && !crmd_check_vehicle_def(world, call, def)) return false;
    if (!crmd_body_is(world, chassis, CRMD_IS_DYNAMIC))
        return crm_fail(call, CRM_BAD_ARGUMENT, "the chassis is not a dynamic body");
    if (def) vehicle->def = *def;
    vehicle->chassis = crmd_body_handle(world, chassis);
    vehicle->gravity = crmd_length(world->gravity);
    crmd_default_to(&vehicle->gravity, CRMD_EARTH_GRAVITY * world->unit);
    crmd_vehicle_plan plan;
    CRM_CLEAR(plan);
    plan.vehicle = vehicle;
    plan.def = &vehicle->def;
    plan.wheels = wheels;
    plan.mass = &world->bodies.record[chassis].mass;
    if (!crmd_plan_axes(world, call, chassis, &plan) || !crmd_plan_wheels(world, call, &plan)) return false;
    crmd_share_out_mass(&plan);
    crmd_plan_layout(&plan);
    for (int i = 0; i < plan.count; i++) crmd_plan_spring_and_tire(&plan, i);
    crmd_plan_roles(&plan);
    crmd_plan_steering(&plan);
    if (!crmd_plan_engine(world, call, &plan)) return false;
    vehicle->def.wheels = NULL;
    vehicle->def.wheel_count = plan.count;
    CRM_CLEAR(vehicle->def.every_wheel);
    return crmd_check_fitted_vehicle(world, call, &plan);
}

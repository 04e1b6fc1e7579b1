// Reads the vehicles, whose chassis are among the scene's bodies, and plays their drivers' inputs.
#include "build.h"
#include "parts.h"

#include <math.h>
#include <stdlib.h>

// What one vehicle's driver does from a time until the next of its inputs.
typedef struct driver_input {
    crmd_body chassis;
    float time, until;
    crm_vehicle_controls controls;
} driver_input;

// The engine checks the ranges, and zero is its default.
static float read_setting(scene_object *object, const char *key) {
    return scene_float(scene_get(object, key), 0, SCENE_ANY);
}

// In a scene an amount that may be none is zero for that, and left out for its default.
static float read_or_none(scene_object *object, const char *key) {
    const scene_node node = scene_get(object, key);
    const float value = scene_float(node, 0, SCENE_NOT_NEGATIVE);
    return node.json && value == 0 ? -1 : value;
}

static crmd_wheel_def read_wheel(scene_node node, bool has_position) {
    scene_object wheel = scene_as_object(node);
    crmd_wheel_def def = {.axis = crmd_scene_vec(scene_get(&wheel, "axis"))};
    if (has_position) def.position = crmd_scene_vec(scene_need(&wheel, "position"));
    def.radius = read_setting(&wheel, "radius");
    def.width = read_setting(&wheel, "width");
    def.inertia = read_setting(&wheel, "inertia");
    def.travel = read_setting(&wheel, "travel");
    def.frequency = read_setting(&wheel, "frequency");
    def.damping_ratio = read_or_none(&wheel, "damping_ratio");
    def.anti_roll = read_or_none(&wheel, "anti_roll");
    const crm_material unnamed = {0};
    const crm_material *tire = crmd_scene_named_material(scene_get(&wheel, "material"), &unnamed);
    def.material_id = tire->id;
    def.friction = scene_float(scene_get(&wheel, "friction"), tire->friction, SCENE_POSITIVE);
    def.static_friction = scene_float(scene_get(&wheel, "static_friction"), tire->static_friction, SCENE_POSITIVE);
    def.rolling_resistance = read_or_none(&wheel, "rolling_resistance");
    if (def.rolling_resistance == 0) def.rolling_resistance = tire->rolling_resistance;
    def.side_grip = read_setting(&wheel, "side_grip");
    def.peak_slip = read_setting(&wheel, "peak_slip");
    def.peak_slip_angle = read_setting(&wheel, "peak_slip_angle");
    def.steers = scene_bool(scene_get(&wheel, "steers"), false);
    def.drive = read_setting(&wheel, "drive");
    def.brake_torque = read_or_none(&wheel, "brake_torque");
    def.handbrake_torque = read_setting(&wheel, "handbrake_torque");
    scene_finish(&wheel);
    return def;
}

static crm_engine read_engine(scene_node node) {
    scene_object object = scene_as_object(node);
    crm_engine engine = {.torque = read_setting(&object, "torque")};
    engine.idle_speed = read_setting(&object, "idle_speed");
    engine.max_speed = read_setting(&object, "max_speed");
    scene_floats(scene_get(&object, "curve"), engine.curve, CRM_TORQUE_SAMPLES);
    engine.drag = read_or_none(&object, "drag");
    const scene_node gears = scene_get(&object, "gears");
    const int gear_count = scene_count(gears);
    if (gear_count > CRM_MAX_GEARS) scene_refuse(gears, "may have at most %d ratios", CRM_MAX_GEARS);
    for (int i = 0; i < gear_count && i < CRM_MAX_GEARS; i++)
        engine.gears[i] = scene_float(scene_item(&gears, i), 1, SCENE_POSITIVE);
    engine.reverse_gear = read_setting(&object, "reverse_gear");
    engine.final_drive = read_setting(&object, "final_drive");
    engine.top_speed = read_setting(&object, "top_speed");
    engine.shift_time = read_or_none(&object, "shift_time");
    engine.manual = scene_bool(scene_get(&object, "manual"), false);
    engine.limited_slip = read_or_none(&object, "limited_slip");
    scene_finish(&object);
    return engine;
}

static crmd_vehicle_def read_def(scene_object *vehicle, crmd_wheel_def wheels[CRM_MAX_WHEELS]) {
    static const char *const types[] = {
        [CRM_CAR] = "car", [CRM_MOTORCYCLE] = "motorcycle", [CRM_TRACKED] = "tracked", [CRM_TRAILER] = "trailer", NULL};
    crmd_vehicle_def def = {.type = (crm_vehicle_type)scene_choice(scene_get(vehicle, "type"), CRM_CAR, types)};
    const scene_node list = scene_get(vehicle, "wheels");
    const int count = scene_count(list);
    if (list.json && (count < 1 || count > CRM_MAX_WHEELS))
        scene_refuse(list, "must have from 1 to %d wheels", CRM_MAX_WHEELS);
    for (; def.wheel_count < count && def.wheel_count < CRM_MAX_WHEELS; def.wheel_count++)
        wheels[def.wheel_count] = read_wheel(scene_item(&list, def.wheel_count), true);
    def.wheels = count ? wheels : NULL;
    def.every_wheel = read_wheel(scene_get(vehicle, "every_wheel"), false);
    def.up = crmd_scene_vec(scene_get(vehicle, "up"));
    def.forward = crmd_scene_vec(scene_get(vehicle, "forward"));
    def.engine = read_engine(scene_get(vehicle, "engine"));
    def.max_steer_angle = read_setting(vehicle, "max_steer_angle");
    def.steer_time = read_or_none(vehicle, "steer_time");
    def.turn_rate = read_setting(vehicle, "turn_rate");
    def.max_lean = read_setting(vehicle, "max_lean");
    def.max_side_friction = read_or_none(vehicle, "max_side_friction");
    def.no_abs = !scene_bool(scene_get(vehicle, "abs"), true);
    def.no_traction_control = !scene_bool(scene_get(vehicle, "traction_control"), true);
    def.no_steering_assist = !scene_bool(scene_get(vehicle, "steering_assist"), true);
    def.no_auto_hold = !scene_bool(scene_get(vehicle, "auto_hold"), true);
    def.filter = crmd_scene_filter(vehicle);
    return def;
}

// The engine checks the controls as they are set. The caller clears them again.
static bool add_input(crmd_world *world, scene_node node, crmd_body chassis) {
    scene_file *scene = node.scene;
    driver_input *input = (driver_input *)scene->driver_inputs + scene->driver_input_count++;
    scene_object object = scene_as_object(node);
    const scene_node time = scene_get(&object, "time");
    *input = (driver_input){chassis, scene_float(time, 0, SCENE_NOT_NEGATIVE), .until = INFINITY};
    if (node.index > 0 && input->time < input[-1].time) scene_refuse(time, "is before the time of the input above it");
    if (node.index > 0) input[-1].until = input->time;
    input->controls.throttle = read_setting(&object, "throttle");
    input->controls.steering = read_setting(&object, "steering");
    input->controls.brake = read_setting(&object, "brake");
    input->controls.handbrake = read_setting(&object, "handbrake");
    input->controls.clutch = read_setting(&object, "clutch");
    input->controls.gear = (int)scene_integer(scene_get(&object, "gear"), 0, -1, CRM_MAX_GEARS);
    return scene_finish(&object) &&
           (crmd_vehicle_set_controls(world, chassis, &input->controls) == CRM_OK || crmd_scene_engine_refused(node));
}

static bool add_vehicle(crmd_world *world, scene_node node) {
    scene_object object = scene_as_object(node);
    const crmd_body chassis = crmd_scene_named_body(scene_need(&object, "chassis"));
    crmd_wheel_def wheels[CRM_MAX_WHEELS];
    const crmd_vehicle_def def = read_def(&object, wheels);
    const scene_node inputs = scene_get(&object, "inputs");
    const int count = scene_count(inputs);
    if (!scene_finish(&object)) return false;
    if (crmd_vehicle_create(world, chassis, &def) != CRM_OK) return crmd_scene_engine_refused(node);
    const bool asleep = !crmd_body_is_awake(world, chassis);
    for (int i = 0; i < count; i++)
        if (!add_input(world, scene_item(&inputs, i), chassis)) return false;
    crmd_vehicle_set_controls(world, chassis, &(crm_vehicle_controls){0});
    if (asleep) crmd_body_set_awake(world, chassis, false);
    return true;
}

bool crmd_scene_add_vehicles(crmd_world *world, scene_node vehicles) {
    scene_file *scene = vehicles.scene;
    const int count = scene_count(vehicles);
    size_t input_count = 0;
    for (int i = 0; i < count; i++)
        input_count += value_length(value_member(value_item(vehicles.json, (size_t)i), "inputs"));
    scene->driver_inputs = calloc(input_count + 1, sizeof(driver_input));
    if (!scene->driver_inputs) return scene_refuse(vehicles, "out of memory");
    for (int i = 0; i < count; i++)
        if (!add_vehicle(world, scene_item(&vehicles, i))) return false;
    return !scene->error[0];
}

// An input takes effect in the step that starts nearest to its time. The controls follow from the time alone, so a
// world may be restored to any moment.
crm_status crmd_scene_drive(crmd_world *world, const scene_file *scene, double time, float seconds) {
    const double middle = time + (double)seconds / 2;
    crm_status status = CRM_OK;
    for (int i = 0; status == CRM_OK && i < scene->driver_input_count; i++) {
        const driver_input *input = (const driver_input *)scene->driver_inputs + i;
        if (input->time < middle && middle <= input->until && crmd_vehicle_exists(world, input->chassis))
            status = crmd_vehicle_set_controls(world, input->chassis, &input->controls);
    }
    return status;
}

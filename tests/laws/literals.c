// The writers of the API's types that both dimensions have.
#include "literals.h"

#include <stdio.h>
#include <stdlib.h>

const char *float_literal(double value) {
    enum { KEPT = 16, EXACT_DIGITS = 9 };
    static char literals[KEPT][32];
    static unsigned next;
    char *literal = literals[next++ % KEPT], digits[24];
    for (int count = 6; count <= EXACT_DIGITS; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, (float)value);
        if (strtof(digits, NULL) == (float)value) break;
    }
    const char *suffix = strpbrk(digits, ".e") ? "f" : "";
    snprintf(literal, sizeof literals[0], "%s%s", digits, strcmp(digits, "-0") == 0 ? ".0f" : suffix);
    return literal;
}

void write_floats(writer w, const void *value, size_t size) {
    const float *parts = value;
    const size_t count = size / sizeof(float);
    if (count > 1) text_add(w.out, "{");
    for (size_t i = 0; i < count; i++) text_add(w.out, "%s%s", i ? ", " : "", float_literal(parts[i]));
    if (count > 1) text_add(w.out, "}");
}

void write_dvec(writer w, const void *value, size_t size) {
    const double *coordinates = value;
    for (size_t i = 0; i < size / sizeof *coordinates; i++) text_add(w.out, "%s%.17g", i ? ", " : "{", coordinates[i]);
    text_add(w.out, "}");
}

void write_integer(writer w, const void *value, size_t size) {
    (void)size;
    text_add(w.out, "%d", *(const int *)value);
}

void write_unsigned(writer w, const void *value, size_t size) {
    if (size == 1) text_add(w.out, "%d", *(const uint8_t *)value);
    if (size == 2) text_add(w.out, "%d", *(const uint16_t *)value);
    if (size == 4) text_add(w.out, "%u", *(const uint32_t *)value);
}

void write_cell(writer w, const void *value, size_t size) {
    for (size_t i = 0; i < size / sizeof(int); i++) text_add(w.out, "%s%d", i ? ", " : "{", ((const int *)value)[i]);
    text_add(w.out, "}");
}

void write_body(writer w, const void *value, size_t size) {
    (void)size;
    text_add(w.out, "%s", name_of(w.names, BODY_HANDLE, ((const crmd_body *)value)->id));
}

void write_material_pointer(writer w, const void *value, size_t size) {
    text_add(w.out, "&(crm_material)");
    write_material(w, *(const crm_material *const *)value, size);
}

static bool is_zero(const void *value, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const char *)value)[i]) return false;
    return true;
}

static bool just_opened(writer w) { return w.out->chars[w.out->length - 1] == '{'; }

void write_field_name(writer w, const char *name) { text_add(w.out, "%s.%s = ", just_opened(w) ? "" : ", ", name); }

void write_field(writer w, const char *name, write_function *write, const void *value, size_t size) {
    if (is_zero(value, size)) return;
    const int start = w.out->length;
    write_field_name(w, name);
    const int value_start = w.out->length;
    write(w, value, size);
    const bool only_padding_was_set = strcmp(w.out->chars + value_start, "{0}") == 0;
    if (only_padding_was_set) w.out->chars[w.out->length = start] = 0;
}

void write_array(writer w, const char *type, write_function *write, const void *items, size_t size, int count) {
    text_add(w.out, "(%s[]){", type);
    for (int i = 0; i < count; i++) {
        if (i) text_add(w.out, size > 2 ? ", " : ",");
        write(w, (const char *)items + (size_t)i * size, size);
    }
    text_add(w.out, "}");
}

void close_struct(writer w) { text_add(w.out, just_opened(w) ? "0}" : "}"); }

// Defines write_NAME from the statements that write its fields.
#define STRUCT_WRITER(name, type, ...)                                                                                 \
    void write_##name(writer w, const void *value, size_t size) {                                                      \
        const type *v = value;                                                                                         \
        (void)size;                                                                                                    \
        text_add(w.out, "{");                                                                                          \
        __VA_ARGS__;                                                                                                   \
        close_struct(w);                                                                                               \
    }

static void write_tile_map(writer w, const crmd_tile_map_def *v) {
    int sides[3] = {1, 1, 1};
    memcpy(sides, &v->size, sizeof v->size);
    text_add(w.out, "crmd_tile_map(&(crmd_tile_map_def){");
    FIELD(size), FIELD(cell_size), ARRAY_FIELD(cells, uint16_t, sides[0] * sides[1] * sides[2]);
    ARRAY_FIELD(tiles, crmd_tile, v->tile_count), FIELD(tile_count);
    text_add(w.out, "})");
}

static void write_convex(writer w, const crmd_geometry *v) {
    static const char *const names[] = {"0",        "CRM_BALL",  "CRM_CAPSULE", "CRM_BOX",
                                        "CRM_HULL", "CRM_PLANE", "CRM_SEGMENT", [CRM_CYLINDER] = "CRM_CYLINDER",
                                        "CRM_CONE"};
    text_add(w.out, "{");
    if (v->type) text_add(w.out, ".type = %s", names[v->type]);
    FIELD(radius), FIELD(size), FIELD(a), FIELD(b), FIELD(normal);
    ARRAY_FIELD(points, crmd_vec, v->point_count), FIELD(point_count);
    close_struct(w);
}

const crmd_geometry *source_of_shared;

// The geometry that stands for pieces, or for another. A reproducer never releases what it shares.
static void write_composite(writer w, const crmd_geometry *geometry) {
    if (geometry->type == CRM_SHARED_GEOMETRY) {
        text_add(w.out, "crmd_shared(crmd_shared_geometry_create(&(crmd_shared_geometry_def){.geometry = ");
        write_geometry(w, source_of_shared, sizeof *source_of_shared);
        text_add(w.out, "}))");
        return;
    }
    const bool is_compound = geometry->type == CRM_COMPOUND;
    text_add(w.out, is_compound ? "crmd_compound(" : "crmd_simple_polygon(");
    if (is_compound)
        write_array(w, "crmd_piece", write_piece, geometry->terrain, sizeof(crmd_piece), geometry->point_count);
    else
        write_array(w, "crmd_vec", write_floats, geometry->points, sizeof(crmd_vec), geometry->point_count);
    text_add(w.out, ", %d)", geometry->point_count);
}

void write_geometry(writer w, const void *value, size_t size) {
    const crmd_geometry *geometry = value;
    (void)size;
    if (geometry->type == CRM_TILE_MAP)
        write_tile_map(w, geometry->terrain);
    else if (geometry->type == CRM_SIMPLE_POLYGON || geometry->type == CRM_COMPOUND ||
             geometry->type == CRM_SHARED_GEOMETRY)
        write_composite(w, geometry);
    else if (geometry->terrain)
        write_own_terrain(w, geometry);
    else
        write_convex(w, geometry);
}

static void write_enum(writer w, const char *field, const char *value) {
    write_field_name(w, field);
    text_add(w.out, "CRM_%s", value);
}

static const char *const body_types[] = {"DYNAMIC", "STATIC", "KINEMATIC"};
static const char *const vehicle_types[] = {"CAR", "MOTORCYCLE", "TRACKED", "TRAILER"};
static const char *const joint_types[] = {"HINGE_JOINT", "BALL_JOINT",  "SLIDER_JOINT", "DISTANCE_JOINT",
                                          "WELD_JOINT",  "WHEEL_JOINT", "GRAB_JOINT",   "GENERAL_JOINT",
                                          "PATH_JOINT",  "GEAR_JOINT",  "RACK_JOINT",   "PULLEY_JOINT"};

STRUCT_WRITER(pose, crmd_pose, FIELD(position), FIELD(rotation))
STRUCT_WRITER(filter, crm_filter, FIELD(layers), FIELD(ignore), FIELD(group))
STRUCT_WRITER(material, crm_material, FIELD(density), FIELD(friction), FIELD(static_friction), FIELD(restitution),
              FIELD(rolling_resistance), FIELD(spin_friction), FIELD(softness), FIELD(kick), FIELD(surface_speed),
              FIELD(id))
STRUCT_WRITER(pairing, crm_pairing, FIELD(friction), FIELD(static_friction), FIELD(restitution))
STRUCT_WRITER(drive, crm_drive, FIELD(limited), FIELD(low), FIELD(high), FIELD(motor_speed), FIELD(motor_force),
              FIELD(frequency), FIELD(damping_ratio), FIELD(target), FIELD(spring_force))
STRUCT_WRITER(floor, crmd_floor, FIELD(footing), FIELD(friction), FIELD(rolling_resistance), FIELD(spin_friction),
              FIELD(gravity), FIELD(wheelbase), FIELD(steering))
STRUCT_WRITER(effects, crmd_effects, FIELD(own_gravity), FIELD(gravity), FIELD(linear_drag), FIELD(quadratic_drag),
              FIELD(thrust), FIELD(thrust_point), FIELD(brake), FIELD(brake_torque), FIELD(floor))
STRUCT_WRITER(mass, crmd_mass, FIELD(mass), FIELD(center), FIELD(inertia))
STRUCT_WRITER(tile, crmd_tile, FIELD(geometry), FIELD(position), FIELD(rotation), FIELD(material), FIELD(one_way),
              FIELD(sensor), FIELD(decorative))
STRUCT_WRITER(piece, crmd_piece, FIELD(geometry), FIELD(position), FIELD(rotation), FIELD(material))
STRUCT_WRITER(shape_def, crmd_shape_def, FIELD(geometry), FIELD(position), FIELD(rotation), FIELD(material),
              FIELD(filter), FIELD(sensor), FIELD(one_way), FIELD(scale), FIELD(max_impulse), FIELD(surface_velocity),
              FIELD(hooks))
STRUCT_WRITER(body_def, crmd_body_def, write_enum(w, "type", body_types[v->type]), FIELD(position), FIELD(rotation),
              FIELD(velocity), FIELD(angular_velocity), FIELD(shape), FIELD(mass), FIELD(constant_force),
              FIELD(linear_damping), FIELD(angular_damping), FIELD(effects), FIELD(locks), FIELD(asleep),
              FIELD(never_sleep), FIELD(disabled), FIELD(sleep_speed), FIELD(stop_at_hit))
STRUCT_WRITER(joint_path, crmd_joint_path, ARRAY_FIELD(points, crmd_vec, v->count), FIELD(count), FIELD(closed))
STRUCT_WRITER(joint_def, crmd_joint_def, write_enum(w, "type", joint_types[v->type]), FIELD(body_a), FIELD(body_b),
              FIELD(anchor), FIELD(anchor_b), FIELD(axis), FIELD(axle), FIELD(turn), FIELD(slide), FIELD(swing),
              FIELD(break_force), FIELD(break_torque), FIELD(collide), FIELD(use_frames), FIELD(frame_a),
              FIELD(frame_b), FIELD(length), FIELD(ratio), FIELD(pulley_a), FIELD(pulley_b), FIELD(path),
              FIELD(slide_y), FIELD(slide_z), FIELD(turn_y), FIELD(turn_z), FIELD(locks))
STRUCT_WRITER(bone, crmd_bone, FIELD(parent), FIELD(head), FIELD(tail), FIELD(rotation), FIELD(radius), FIELD(shape),
              FIELD(mass), FIELD(extra_inertia), write_enum(w, "joint", joint_types[v->joint]), FIELD(axis),
              FIELD(turn), FIELD(swing), FIELD(break_force), FIELD(break_torque))
STRUCT_WRITER(ragdoll_settings, crmd_ragdoll_settings, FIELD(position), FIELD(rotation), FIELD(velocity),
              FIELD(angular_velocity), FIELD(material), FIELD(filter), FIELD(no_self_collision), FIELD(sleep_speed))
STRUCT_WRITER(ragdoll_def, crmd_ragdoll_def, ARRAY_FIELD(bones, crmd_bone, v->bone_count), FIELD(bone_count),
              FIELD(settings))
STRUCT_WRITER(humanoid_def, crmd_humanoid_def, FIELD(height), FIELD(mass), FIELD(profile), FIELD(settings))
STRUCT_WRITER(rig_settings, crmd_rig_settings, FIELD(mass), FIELD(radius), FIELD(material), FIELD(filter),
              FIELD(velocity), FIELD(damping), FIELD(tolerance), FIELD(never_sleep))
STRUCT_WRITER(stick, crmd_stick, FIELD(a), FIELD(b), FIELD(length), FIELD(compliance), FIELD(tear_strain), FIELD(slack),
              FIELD(cut))
STRUCT_WRITER(bend, crmd_bend, FIELD(a), FIELD(b), FIELD(c), FIELD(limited), FIELD(min_angle), FIELD(max_angle),
              FIELD(compliance))
STRUCT_WRITER(rig_def, crmd_rig_def, ARRAY_FIELD(points, crmd_vec, v->point_count), FIELD(point_count),
              ARRAY_FIELD(shares, float, v->point_count), ARRAY_FIELD(sticks, crmd_stick, v->stick_count),
              FIELD(stick_count), ARRAY_FIELD(bends, crmd_bend, v->bend_count), FIELD(bend_count), FIELD(settings))
STRUCT_WRITER(rope_def, crmd_rope_def, FIELD(from), FIELD(to), FIELD(segments), FIELD(length), FIELD(compliance),
              FIELD(tear_strain), FIELD(bend_stiffness), FIELD(settings))
STRUCT_WRITER(cloth_def, crmd_cloth_def, FIELD(corner), FIELD(across), FIELD(down), FIELD(columns), FIELD(rows),
              FIELD(compliance), FIELD(tear_strain), FIELD(braced), FIELD(settings))
STRUCT_WRITER(stick_figure_def, crmd_stick_figure_def, FIELD(position), FIELD(rotation), FIELD(height),
              FIELD(tear_strain), FIELD(settings))
STRUCT_WRITER(character_def, crmd_character_def, FIELD(geometry), FIELD(position), FIELD(up), FIELD(top_down),
              FIELD(max_slope), FIELD(step_height), FIELD(snap_distance), FIELD(mass), FIELD(push_force), FIELD(filter),
              FIELD(immovable), FIELD(buoyancy))
STRUCT_WRITER(platformer, crmd_platformer, FIELD(run_speed), FIELD(run_up_time), FIELD(stop_time), FIELD(air_control),
              FIELD(jump_height), FIELD(jump_time), FIELD(least_jump_height), FIELD(fall_gravity),
              FIELD(max_fall_speed), FIELD(coyote_time), FIELD(jump_buffer), FIELD(corner_correction),
              FIELD(climb_speed), FIELD(ladder_layers), FIELD(ladder_tile))
STRUCT_WRITER(controls, crmd_controls, FIELD(run), FIELD(climb), FIELD(jump), FIELD(drop))
STRUCT_WRITER(wheel_def, crmd_wheel_def, FIELD(position), FIELD(radius), FIELD(width), FIELD(inertia), FIELD(axis),
              FIELD(travel), FIELD(frequency), FIELD(damping_ratio), FIELD(anti_roll), FIELD(friction),
              FIELD(static_friction), FIELD(rolling_resistance), FIELD(material_id), FIELD(side_grip), FIELD(peak_slip),
              FIELD(peak_slip_angle), FIELD(steers), FIELD(drive), FIELD(brake_torque), FIELD(handbrake_torque))
STRUCT_WRITER(engine, crm_engine, FIELD(torque), FIELD(idle_speed), FIELD(max_speed), FLOATS_FIELD(curve), FIELD(drag),
              FLOATS_FIELD(gears), FIELD(reverse_gear), FIELD(final_drive), FIELD(top_speed), FIELD(shift_time),
              FIELD(manual), FIELD(limited_slip))
STRUCT_WRITER(vehicle_def, crmd_vehicle_def, write_enum(w, "type", vehicle_types[v->type]),
              ARRAY_FIELD(wheels, crmd_wheel_def, v->wheel_count), FIELD(wheel_count), FIELD(every_wheel), FIELD(up),
              FIELD(forward), FIELD(engine), FIELD(max_steer_angle), FIELD(steer_time), FIELD(turn_rate),
              FIELD(max_lean), FIELD(max_side_friction), FIELD(no_abs), FIELD(no_traction_control),
              FIELD(no_steering_assist), FIELD(no_auto_hold), FIELD(filter))
STRUCT_WRITER(vehicle_controls, crm_vehicle_controls, FIELD(throttle), FIELD(steering), FIELD(brake), FIELD(handbrake),
              FIELD(clutch), FIELD(gear))
STRUCT_WRITER(wheel_controls, crm_wheel_controls, FIELD(torque), FIELD(brake_torque), FIELD(steer_angle))
STRUCT_WRITER(region_def, crmd_region_def, FIELD(geometry), FIELD(position), FIELD(rotation), FIELD(ignore),
              FIELD(gravity), FIELD(replaces_gravity), FIELD(attraction), FIELD(attraction_radius), FIELD(flow),
              FIELD(drag), FIELD(density), FIELD(drag_coefficient))
STRUCT_WRITER(explosion, crmd_explosion, FIELD(position), FIELD(radius), FIELD(impulse), FIELD(speed), FIELD(ignore))
STRUCT_WRITER(emitter, crmd_emitter, FIELD(position), FIELD(size), FIELD(velocity), FIELD(spread), FIELD(lifetime),
              FIELD(lifetime_spread), FIELD(rate), FIELD(body))
STRUCT_WRITER(particles_def, crmd_particles_def, FIELD(capacity), FIELD(emitter), FIELD(seed), FIELD(own_gravity),
              FIELD(gravity), FIELD(linear_drag), FIELD(quadratic_drag), FIELD(density), FIELD(filter), FIELD(collide),
              FIELD(radius), FIELD(restitution), FIELD(friction))
STRUCT_WRITER(label, crmd_label, text_add(w.out, ".name = \"%s\"", v->name), FIELD(pose), FIELD(size))

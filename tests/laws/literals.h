// Writes values of the API's types as C initialisers, with every float exact and every zero field left out.
#pragma once

#include "transcript.h"

// Where a value is written, and who knows the names of its handles.
typedef struct writer {
    text *out;
    const transcript *names;
} writer;

// X(name, type) for each struct that is written with its fields' names. A new one needs a line here, and write_NAME.
#define STRUCT_TYPES(X)                                                                                                \
    X(pose, crmd_pose)                                                                                                 \
    X(geometry, crmd_geometry)                                                                                         \
    X(filter, crm_filter)                                                                                              \
    X(material, crm_material)                                                                                          \
    X(pairing, crm_pairing)                                                                                            \
    X(drive, crm_drive)                                                                                                \
    X(floor, crmd_floor)                                                                                               \
    X(effects, crmd_effects)                                                                                           \
    X(mass, crmd_mass)                                                                                                 \
    X(tile, crmd_tile)                                                                                                 \
    X(piece, crmd_piece)                                                                                               \
    X(shape_def, crmd_shape_def)                                                                                       \
    X(body_def, crmd_body_def)                                                                                         \
    X(joint_path, crmd_joint_path)                                                                                     \
    X(joint_def, crmd_joint_def)                                                                                       \
    X(bone, crmd_bone)                                                                                                 \
    X(ragdoll_settings, crmd_ragdoll_settings)                                                                         \
    X(ragdoll_def, crmd_ragdoll_def)                                                                                   \
    X(humanoid_def, crmd_humanoid_def)                                                                                 \
    X(rig_settings, crmd_rig_settings)                                                                                 \
    X(stick, crmd_stick)                                                                                               \
    X(bend, crmd_bend)                                                                                                 \
    X(rig_def, crmd_rig_def)                                                                                           \
    X(rope_def, crmd_rope_def)                                                                                         \
    X(cloth_def, crmd_cloth_def)                                                                                       \
    X(stick_figure_def, crmd_stick_figure_def)                                                                         \
    X(character_def, crmd_character_def)                                                                               \
    X(platformer, crmd_platformer)                                                                                     \
    X(controls, crmd_controls)                                                                                         \
    X(wheel_def, crmd_wheel_def)                                                                                       \
    X(engine, crm_engine)                                                                                              \
    X(vehicle_def, crmd_vehicle_def)                                                                                   \
    X(vehicle_controls, crm_vehicle_controls)                                                                          \
    X(wheel_controls, crm_wheel_controls)                                                                              \
    X(region_def, crmd_region_def)                                                                                     \
    X(explosion, crmd_explosion)                                                                                       \
    X(emitter, crmd_emitter)                                                                                           \
    X(particles_def, crmd_particles_def)                                                                               \
    X(label, crmd_label)

// Each takes the address of the value, and its size.
#define DECLARE_WRITER(name, type) void write_##name(writer w, const void *value, size_t size);
STRUCT_TYPES(DECLARE_WRITER)
void write_floats(writer w, const void *value, size_t size); // a float, vector, rotation, spin or inertia
void write_dvec(writer w, const void *value, size_t size);
void write_integer(writer w, const void *value, size_t size);
void write_unsigned(writer w, const void *value, size_t size);
void write_cell(writer w, const void *value, size_t size);
void write_body(writer w, const void *value, size_t size);
void write_material_pointer(writer w, const void *value, size_t size);

// What the shared geometry of the call that is being written was made from.
extern const crmd_geometry *source_of_shared;

// The terrain that is particular to a dimension: a call that makes the geometry.
void write_own_terrain(writer w, const crmd_geometry *geometry);

typedef void write_function(writer w, const void *value, size_t size);

#define WRITER_CASE(name, type)                                                                                        \
    type:                                                                                                              \
    write_##name,
#define WRITER_OF(value)                                                                                               \
    _Generic((value), STRUCT_TYPES(WRITER_CASE) int: write_integer, unsigned: write_unsigned, bool: write_unsigned,    \
             uint8_t: write_unsigned, uint16_t: write_unsigned, crmd_cell: write_cell, crmd_dvec: write_dvec, crmd_body: write_body,          \
             const crm_material *: write_material_pointer, default: write_floats)

void write_field(writer w, const char *name, write_function *write, const void *value, size_t size);
void write_array(writer w, const char *type, write_function *write, const void *items, size_t size, int count);
void write_field_name(writer w, const char *name);
void close_struct(writer w);

// These write members of `*v` to `w`, between an opening brace and close_struct().
#define FIELD(name) write_field(w, #name, WRITER_OF(v->name), &v->name, sizeof v->name)
#define FLOATS_FIELD(name) write_field(w, #name, write_floats, v->name, sizeof v->name)
#define ARRAY_FIELD(name, type, count)                                                                                 \
    (v->name ? (write_field_name(w, #name), write_array(w, #type, WRITER_OF(*v->name), v->name, sizeof(type), count))  \
             : (void)0)

// A float as a C literal, which lasts until the sixteenth call after.
const char *float_literal(double value);

// Makes a call on a scene's world, and writes it in the scene's transcript if there is one. Every call that changes a
// world goes through here. Each argument is evaluated once.
//
//     CALL(s, crmd_body_set_velocity, body, velocity);
//     const crmd_joint hinge = CREATE(s, joint, crmd_joint_create, &def);
#pragma once

#include "literals.h"

#define CALL(s, function, ...) CALL_FOR(NO_HANDLE, s, function, __VA_ARGS__)
#define CREATE(s, kind, function, ...) named_##kind(s, CALL_FOR(KIND_OF_##kind, s, function, __VA_ARGS__))

// Arrays, as arguments.
typedef struct pose_list {
    const crmd_pose *items;
    int count;
} pose_list;

typedef struct float_list {
    const float *items;
    int count;
} float_list;

typedef struct vec_list {
    const crmd_vec *items;
    int count;
} vec_list;

typedef struct byte_list {
    const uint8_t *items;
    int count;
} byte_list;

// The rest is how it works: each argument passes through a function for its type, which writes it and returns it.

#define CALL_FOR(result, s, function, ...)                                                                             \
    (transcript_begin_call(s, (handle_kind)(result), #function, SIXTH(__VA_ARGS__, 5, 4, 3, 2, 1, 0)),                 \
     function((s)->world, SIXTH(__VA_ARGS__, PASS_5, PASS_4, PASS_3, PASS_2, PASS_1, 0)(s, __VA_ARGS__)))
#define SIXTH(a, b, c, d, e, f, ...) f
#define PASS_1(s, a) PASS(s, 0, a)
#define PASS_2(s, a, b) PASS_1(s, a), PASS(s, 1, b)
#define PASS_3(s, a, b, c) PASS_2(s, a, b), PASS(s, 2, c)
#define PASS_4(s, a, b, c, d) PASS_3(s, a, b, c), PASS(s, 3, d)
#define PASS_5(s, a, b, c, d, e) PASS_4(s, a, b, c, d), PASS(s, 4, e)

// A rotation is a float in 2D, so it cannot be in the same selection as one.
// clang-format off
#define POINTER_CASES(name, type) type *: pass_##name##_pointer, const type *: pass_##name##_pointer,
#define OWN_CASES // for the types of one dimension, whose file defines it again
#define PASS(s, slot, value) _Generic((value), STRUCT_TYPES(POINTER_CASES) OWN_CASES                                   \
    int: pass_int, unsigned: pass_int, bool: pass_int, float: pass_float, double: pass_float, void *: pass_null,       \
    crmd_vec: pass_vec, crmd_dvec: pass_dvec, crmd_cell: pass_cell, crmd_pose: pass_pose, crm_filter: pass_filter,     \
    crmd_geometry: pass_geometry, pose_list: pass_pose_list, float_list: pass_float_list,                              \
    vec_list: pass_vec_list, byte_list: pass_byte_list,                                                                \
    crmd_body: pass_body, crmd_shape: pass_shape, crmd_joint: pass_joint, crmd_rig: pass_rig,                          \
    crmd_region: pass_region, crmd_particles: pass_particles, const crmd_ragdoll *: pass_ragdoll,                      \
    default: pass_rotation)((s)->transcript, slot, value)
// clang-format on

// Defines pass_NAME, which runs the statements with `w` and `value`, and returns `result`.
#define DEFINE_PASS(name, type, result_type, result, ...)                                                              \
    static inline result_type pass_##name(transcript *t, int slot, type value) {                                       \
        if (t) {                                                                                                       \
            const writer w = {&t->arguments[slot], t};                                                                 \
            __VA_ARGS__;                                                                                               \
            transcript_argument_done(t);                                                                               \
        }                                                                                                              \
        return result;                                                                                                 \
    }
#define PASS_VALUE(name, type, cast)                                                                                   \
    DEFINE_PASS(name, type, type, value, text_add(w.out, "%s", cast), WRITER_OF(value)(w, &value, sizeof value))
#define PASS_POINTER(name, type)                                                                                       \
    DEFINE_PASS(name##_pointer, const type *, const type *, value, text_add(w.out, "&(" #type ")"),                    \
                write_##name(w, value, sizeof *value))
#define PASS_HANDLE(name, kind)                                                                                        \
    DEFINE_PASS(name, crmd_##name, crmd_##name, value, text_add(w.out, "%s", name_of(t, kind, value.id)))              \
    enum { KIND_OF_##name = (kind) };                                                                                  \
    static inline crmd_##name named_##name(const scene *s, crmd_##name handle) {                                       \
        transcript_name(s->transcript, kind, handle.id);                                                               \
        return handle;                                                                                                 \
    }

STRUCT_TYPES(PASS_POINTER)
PASS_VALUE(int, int, "")
PASS_VALUE(float, float, "")
PASS_VALUE(vec, crmd_vec, "(crmd_vec)")
PASS_VALUE(dvec, crmd_dvec, "(crmd_dvec)")
PASS_VALUE(rotation, crmd_rotation, "(crmd_rotation)")
PASS_VALUE(cell, crmd_cell, "(crmd_cell)")
PASS_VALUE(pose, crmd_pose, "(crmd_pose)")
PASS_VALUE(filter, crm_filter, "(crm_filter)")
PASS_VALUE(geometry, crmd_geometry, "(crmd_geometry)")
PASS_HANDLE(body, BODY_HANDLE)
PASS_HANDLE(joint, JOINT_HANDLE)
PASS_HANDLE(rig, RIG_HANDLE)
PASS_HANDLE(region, REGION_HANDLE)
PASS_HANDLE(particles, PARTICLES_HANDLE)
DEFINE_PASS(null, void *, void *, value, text_add(w.out, "NULL"))
DEFINE_PASS(shape, crmd_shape, crmd_shape, value, text_add(w.out, "%s", name_of_shape(t, value)))
DEFINE_PASS(ragdoll, const crmd_ragdoll *, const crmd_ragdoll *, value,
            text_add(w.out, "&%s", name_of(t, RAGDOLL_HANDLE, value->bodies[0].id)))
DEFINE_PASS(pose_list, pose_list, const crmd_pose *, value.items,
            write_array(w, "crmd_pose", write_pose, value.items, sizeof(crmd_pose), value.count))
DEFINE_PASS(float_list, float_list, const float *, value.items,
            write_array(w, "float", write_floats, value.items, sizeof(float), value.count))
DEFINE_PASS(vec_list, vec_list, const crmd_vec *, value.items,
            write_array(w, "crmd_vec", write_floats, value.items, sizeof(crmd_vec), value.count))
DEFINE_PASS(byte_list, byte_list, const uint8_t *, value.items,
            write_array(w, "uint8_t", write_unsigned, value.items, 1, value.count))

enum { KIND_OF_ragdoll = RAGDOLL_HANDLE };

static inline crmd_ragdoll named_ragdoll(const scene *s, crmd_ragdoll ragdoll) {
    transcript_name_ragdoll(s->transcript, &ragdoll);
    return ragdoll;
}

// Checks the arguments of public functions. A check that fails leaves a message and returns false or zero.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "geometry/grid_checks.h"
#include "world/tuning.h"
#include "world/world.h"

// A call that reports to a world. Only the message changes, even through a pointer to a constant world.
CRM_INLINE crm_call crmd_call_in(const crmd_world *world, const char *function) {
    union {
        const crm_report *seen;
        crm_report *written;
    } report = {&world->report};
    const crm_call call = {report.written, function};
    return call;
}

#define CRMD_CALL(world) crmd_call_in(world, __func__)

// Storage for the name of a call whose messages are about an item of an array, as in "function: tiles[3]: ...".
typedef struct crmd_item_call {
    char name[96];
} crmd_item_call;

CRM_INTERNAL crm_call crmd_call_for_item(crmd_item_call *item, crm_call call, const char *array, int index);

// The status of a call that has failed.
CRM_INLINE crm_status crmd_failure(const crmd_world *world) { return world ? world->report.status : CRM_BAD_ARGUMENT; }

// False inside a contact hook. A call that changes or copies the world asks this, unless it looks up a handle.
CRM_INTERNAL bool crmd_check_outside_hook(const crmd_world *world, const char *function);

#define CRMD_OUTSIDE_HOOK(world) ((world) && crmd_check_outside_hook(world, __func__))

// The index that a handle names among `slots`. `field` is the argument's name, for the message. It is refused inside a
// contact hook.
CRM_INTERNAL int crmd_find_slot(const crmd_world *world, const char *function, const crm_slots *slots,
                                const char *field, uint64_t handle);

// The same for a call that only reads, which a hook may make.
CRM_INTERNAL int crmd_find_slot_to_read(const crmd_world *world, const char *function, const crm_slots *slots,
                                        const char *field, uint64_t handle);

// Chooses between those two. A public function that only reads is one whose world is const.
// clang-format off
#ifdef __cplusplus
#define CRMD_IS_CONST(world) (sizeof(crmd_const_tag(world)) > 1)
extern "C++" {
char crmd_const_tag(crmd_world *world);
int crmd_const_tag(const crmd_world *world);
}
#else
#define CRMD_IS_CONST(world) _Generic((world), const crmd_world *: true, crmd_world *: false)
#endif
// clang-format on
#define CRMD_SLOT_FINDER(world) (CRMD_IS_CONST(world) ? crmd_find_slot_to_read : crmd_find_slot)

// The index that a handle names. The world may be null.
#define CRMD_FIND_BODY(world, body)                                                                                    \
    ((world) ? CRMD_SLOT_FINDER(world)(world, __func__, &(world)->bodies.slots, "body", (body).id) : 0)
#define CRMD_FIND_SHAPE(world, shape)                                                                                  \
    ((world) ? CRMD_SLOT_FINDER(world)(world, __func__, &(world)->shapes.slots, "shape", (shape).id) : 0)

// Fails the call for lack of memory.
CRM_INTERNAL bool crmd_out_of_memory(crmd_world *world, crm_call call);

// Metres: the smallest size that a shape may have.
#define CRMD_MIN_LENGTH 1e-6f

// The sizes that a world allows, where a metre is `unit`.
CRM_INLINE crmd_length_range crmd_lengths_for_unit(float unit) {
    const crmd_length_range range = {CRMD_MIN_LENGTH * unit, CRMD_MAX_LENGTH * unit};
    return range;
}

CRM_INLINE crmd_length_range crmd_allowed_lengths(const crmd_world *world) {
    return crmd_lengths_for_unit(world->unit);
}

CRM_INTERNAL bool crmd_check_point(const crmd_world *world, crm_call call, const char *field, crmd_vec point);

CRM_INTERNAL bool crmd_check_velocity(const crmd_world *world, crm_call call, const char *field, crmd_vec velocity);

CRM_INTERNAL bool crmd_check_spin(crm_call call, const char *field, crmd_spin spin);

CRM_INTERNAL bool crmd_check_rotation(crm_call call, const char *field, crmd_rotation rotation);

// A size that must be positive: from a micrometre to the largest length.
CRM_INTERNAL bool crmd_check_size(const crmd_world *world, crm_call call, const char *field, float size);

// Takes a pointer, since a game may have stored a number that is no crm_body_type.
CRM_INTERNAL bool crmd_check_type(crm_call call, const char *field, const crm_body_type *type);

CRM_INTERNAL bool crmd_check_locks(crm_call call, uint32_t locks);

// Null is allowed, and means the default.
CRM_INTERNAL bool crmd_check_material(crm_call call, const crm_material *material);

// `terrain` is whether it is for that.
CRM_INTERNAL bool crmd_check_max_impulse(crm_call call, float max_impulse, bool terrain);

CRM_INTERNAL bool crmd_check_hooks(crm_call call, uint32_t hooks);

// Accepts only convex shapes.
CRM_INTERNAL bool crmd_check_geometry(const crmd_world *world, crm_call call, const crmd_geometry *geometry);

CRM_INTERNAL bool crmd_check_single_convex(crm_call call, const crmd_geometry *geometry, crmd_length_range range);

// Whether a geometry that has not been checked is terrain, shared or not.
CRM_INTERNAL bool crmd_geometry_is_terrain(const crmd_geometry *geometry);

// Whether a definition is of neither terrain nor pieces, and has no scale.
CRM_INTERNAL bool crmd_is_plain_convex(const crmd_shape_def *def);

// Of a scale whose zeros have been replaced.
CRM_INTERNAL bool crmd_check_scale(crm_call call, crmd_vec scale);

// `dynamic` is whether the shape is for a dynamic body. Any geometry but a plain convex is checked later, as it is
// built.
CRM_INTERNAL bool crmd_check_shape_def(const crmd_world *world, crm_call call, const crmd_shape_def *def, bool dynamic);

// Both ends are allowed.
CRM_INTERNAL bool crmd_check_count(crm_call call, const char *field, int count, int low, int high);

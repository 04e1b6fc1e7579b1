// A dynamic body's transform is that of its centre of mass, and anchors are relative to that, so a change of mass
// rewrites both.
#include "dynamics/mass.h"

#include "base/memory.h"
#include "collision/parts.h"
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/mass_properties.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/anchors.h"
#include "world/tuning.h"

// With up to this many shapes, a body is measured from all of them at each change.
enum { CRMD_FEW_SHAPES = 16 };

// The shapes are summed again when removed_share reaches this: before the mass, a moment of inertia or the count has
// halved. So subtraction cancels at most one bit, and each sum is paid for by the removals before it.
#define CRMD_MAX_REMOVED_SHARE 0.69f

// A shape's mass properties in its body's frame. Its mass is zero if it does not count.
static crmd_mass crmd_shape_mass(const crmd_world *world, const crmd_shape_record *shape) {
    crmd_mass own;
    CRM_CLEAR(own);
    if (shape->sensor || shape->terrain) return own;
    const crmd_convex convex = crmd_shape_convex(world, shape);
    const crmd_mass_properties properties = crmd_convex_mass_properties(&convex);
    float density = shape->material.density;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) density /= world->unit;
    if (!(density * properties.volume > CRM_TINY)) return own;
    own.mass = density * properties.volume;
    own.center = crmd_frame_point(shape->local, properties.center);
    own.inertia = crmd_inertia_scale(crmd_inertia_rotate(shape->local.rot, properties.inertia), density);
    return own;
}

// The parallel axis theorem, for a part whose centre is at d from that of the total. A negative part is taken away.
//     I += I_part + M m / (M + m) (d.d - d d^T),  c += m / (M + m) d,  M += m
static void crmd_combine_mass(crmd_mass *total, const crmd_mass *part) {
    const float sum = total->mass + part->mass;
    const crmd_vec offset = crmd_sub(part->center, total->center);
    total->inertia =
        crmd_inertia_add(crmd_inertia_add(total->inertia, part->inertia),
                         crmd_inertia_scale(crmd_inertia_of_point(offset), total->mass / sum * part->mass));
    total->center = crmd_add_scaled(total->center, offset, part->mass / sum);
    total->mass = sum;
}

static void crmd_accumulate_mass(const crmd_world *world, const crmd_shape_record *shape, crmd_mass *total) {
    const crmd_mass own = crmd_shape_mass(world, shape);
    if (own.mass > 0) crmd_combine_mass(total, &own);
}

// Whether a shape's y axis is parallel to that of its body's first shape.
static bool crmd_is_parallel_to_first(const crmd_world *world, const crmd_shape_record *shape) {
    const crmd_rot first = world->shapes.record[world->bodies.record[shape->body].first_shape].local.rot;
    return crmd_sine_to_axis(first, crmd_rotate(shape->local.rot, crmd_unit(1))) <= CRMD_ON_AXIS_FRACTION;
}

static void crmd_include_extent(crmd_world *world, const crmd_shape_record *shape) {
    crmd_body_sweep *sweep = &world->bodies.sweep[shape->body];
    const float extent = crmd_is_unbounded(shape->type) ? CRMD_MAX_LENGTH * world->unit : shape->max_extent;
    sweep->max_extent = crm_max(sweep->max_extent, crmd_length(crmd_shape_local_frame(world, shape).position) + extent);
    sweep->convex_radius = crm_max(sweep->convex_radius, shape->radius);
    sweep->min_extent = crm_min(sweep->min_extent, shape->min_extent);
    const crmd_frame local = crmd_shape_local_frame(world, shape);
    const bool can_roll = crmd_axis_passes_through_origin(shape->type, &local, shape->max_extent);
    if (can_roll) sweep->flags |= CRMD_CAN_ROLL;
    if (shape->next | shape->previous) {
        crmd_vec *half = &world->bodies.record[shape->body].core_half;
        const crmd_bounds core = crmd_bounds_grow(crmd_shape_aabb(world, shape, local), -shape->radius);
        *half = crmd_max(*half, crmd_max(crmd_abs(core.min), crmd_abs(core.max)));
        sweep->flags |= CRMD_IS_COMPOUND;
    }
    if (!can_roll || !crmd_is_parallel_to_first(world, shape)) sweep->flags &= ~(uint32_t)CRMD_IS_AXISYMMETRIC;
}

void crmd_measure_extent(crmd_world *world, int body) {
    crmd_body_sweep *sweep = &world->bodies.sweep[body];
    sweep->max_extent = sweep->convex_radius = 0;
    sweep->min_extent = CRM_HUGE;
    sweep->flags &= ~(uint32_t)(CRMD_IS_AXISYMMETRIC | CRMD_CAN_ROLL | CRMD_IS_COMPOUND);
    world->bodies.record[body].core_half = crmd_zero();
    if (world->bodies.record[body].first_shape) sweep->flags |= CRMD_IS_AXISYMMETRIC;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        crmd_include_extent(world, &world->shapes.record[shape]);
}

crmd_mass crmd_mass_in_use(const crmd_body_record *record) {
    crmd_mass mass = record->shape_mass;
    if (record->given_mass > 0 && mass.mass > 0)
        mass.inertia = crmd_inertia_scale(mass.inertia, record->given_mass / mass.mass);
    if (record->given_mass > 0)
        mass.mass = record->given_mass;
    else if (!(mass.mass > 0))
        mass.mass = 1;
    return mass;
}

// Moves a body's centre of mass. Its origin, and the anchors of its contacts and joints, stay where they are.
static void crmd_move_center(crmd_world *world, int body, crmd_vec center) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_vec offset = crmd_sub(center, bodies->local_center[body]);
    bodies->transform[body].position = crmd_dframe_point(bodies->transform[body], offset);
    bodies->start_transform[body].position = crmd_dframe_point(bodies->start_transform[body], offset);
    bodies->local_center[body] = center;
    bodies->sweep[body].max_extent += crmd_length(offset);
    bodies->record[body].core_half = crmd_add(bodies->record[body].core_half, crmd_abs(offset));
    bodies->sweep[body].flags &= ~(uint32_t)CRMD_IS_AXISYMMETRIC;
    crmd_shift_anchors(world, body, offset);
    for (int edge = bodies->record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        crmd_vec *anchor = &world->joints.frames[edge / 2].frame[edge % 2].position;
        *anchor = crmd_sub(*anchor, offset);
    }
}

void crmd_apply_mass(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    crmd_body_record *record = &bodies->record[body];
    if (!crmd_body_is(world, body, CRMD_HAS_CUSTOM_MASS)) record->mass = crmd_mass_in_use(record);
    // A body that is being loaded has its first joint before it has any.
    for (int edge = record->first_joint; edge && record->joint_count; edge = crmd_next_joint(world, edge))
        CRM_CLEAR(world->joints.forces[edge / 2].spring_mass);
    const bool dynamic = crmd_body_is(world, body, CRMD_IS_DYNAMIC);
    const crmd_vec center = dynamic ? record->mass.center : crmd_zero();
    if (crmd_largest(crmd_abs(crmd_sub(center, bodies->local_center[body]))) > 0) crmd_move_center(world, body, center);
    bodies->inertia[body] =
        crmd_principal_inertia_make(dynamic ? record->mass.inertia : crmd_inertia_uniform(0), record->locks);
    bodies->inverse_mass[body].linear =
        crmd_vec_unlocked(crmd_splat(dynamic ? 1 / record->mass.mass : 0), record->locks);
    crmd_update_inverse_inertia(world, body);
    if (!dynamic) return;
    world->awake_graph_changed = true;
    bodies->velocity[body].linear = crmd_vec_unlocked(bodies->velocity[body].linear, record->locks);
    bodies->velocity[body].angular = crmd_spin_unlocked(bodies->velocity[body].angular, record->locks);
}

crmd_mass crmd_mass_from_shapes(const crmd_world *world, int body) {
    crmd_mass total;
    CRM_CLEAR(total);
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        crmd_accumulate_mass(world, &world->shapes.record[shape], &total);
    return total;
}

void crmd_update_mass(crmd_world *world, int body) {
    const bool moves = crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC);
    if (crmd_body_is(world, body, CRMD_IS_DYNAMIC))
        world->bodies.record[body].shape_mass = crmd_mass_from_shapes(world, body);
    world->bodies.record[body].removed_share = 0;
    crmd_apply_mass(world, body);
    if (moves) crmd_measure_extent(world, body);
}

void crmd_add_shape_mass(crmd_world *world, const crmd_shape_record *shape) {
    crmd_body_record *record = &world->bodies.record[shape->body];
    if (crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC)) {
        crmd_accumulate_mass(world, shape, &record->shape_mass);
        crmd_apply_mass(world, shape->body);
    }
    // Each move of the centre loosens the bound in max_extent, so it is measured again whenever the count has doubled.
    if (record->shape_count <= CRMD_FEW_SHAPES || (record->shape_count & (record->shape_count - 1)) == 0)
        crmd_measure_extent(world, shape->body);
    else
        crmd_include_extent(world, shape);
}

// What was lost of a quantity, as a share of what is left.
CRM_INLINE float crmd_share_lost(float before, float after) {
    return after > 0 ? crm_min((before - after) / after, 1) : 1;
}

bool crmd_subtract_shape_mass(crmd_world *world, const crmd_shape_record *shape) {
    crmd_body_record *record = &world->bodies.record[shape->body];
    if (record->shape_count - 1 <= CRMD_FEW_SHAPES) return false;
    crmd_mass part = crmd_shape_mass(world, shape), rest = record->shape_mass;
    float share = 1 / (float)(record->shape_count - 1);
    if (part.mass > 0) {
        if (!(2 * part.mass < rest.mass)) return false;
        part.mass = -part.mass;
        part.inertia = crmd_inertia_scale(part.inertia, -1);
        crmd_combine_mass(&rest, &part);
        share = crm_max(share, crmd_share_lost(record->shape_mass.mass, rest.mass));
        // An inertia tensor starts with its diagonal.
        float before[CRMD_SPIN_AXES], after[CRMD_SPIN_AXES];
        memcpy(before, &record->shape_mass.inertia, sizeof before);
        memcpy(after, &rest.inertia, sizeof after);
        for (int i = 0; i < CRMD_SPIN_AXES; i++) share = crm_max(share, crmd_share_lost(before[i], after[i]));
    }
    if (!(record->removed_share + share < CRMD_MAX_REMOVED_SHARE)) return false;
    record->removed_share += share;
    record->shape_mass = rest;
    return true;
}

crmd_vec crmd_momentum_of(const crmd_world *world, int body) {
    return crmd_scale(world->bodies.velocity[body].linear,
                      crmd_body_is(world, body, CRMD_IS_DYNAMIC) ? world->bodies.record[body].mass.mass : 0);
}

crmd_spin crmd_angular_momentum_of(const crmd_world *world, int body) {
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return crmd_spin_zero();
    return crmd_inertia_apply(
        crmd_inertia_rotate(world->bodies.transform[body].rot, world->bodies.record[body].mass.inertia),
        world->bodies.velocity[body].angular);
}

float crmd_kinetic_energy_of(const crmd_world *world, int body) {
    const crmd_velocity *velocity = &world->bodies.velocity[body];
    return 0.5f * (crmd_dot(crmd_momentum_of(world, body), velocity->linear) +
                   crmd_spin_dot(crmd_angular_momentum_of(world, body), velocity->angular));
}

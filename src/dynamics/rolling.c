// A side's anchors are carried by a rotation that differs from its body's only by a spin about the axis, and so leaves
// them on the same surface. On a curve, that spin keeps the same spoke turned to the other shape. On a cap that lies
// flat, it undoes the body's own.
#include "dynamics/rolling.h"

#include "base/lanes.h"
#include "collision/contact.h"
#include "collision/pairs.h"
#include "dynamics/contact_setup.h"
#include "dynamics/islands.h"
#include "dynamics/turning.h"
#include "geometry/convex.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/rotation_x8.h"
#include "math/vector_x8.h"

// Radians. A contact that goes less far around its shape in a step is left where it is.
#define CRMD_MIN_ROLL 0.05f

// As a tilted cap turns about the spoke to its lowest point, another point of its rim comes lower. With the rim's
// radius r, the angle t between axis and normal, and the angular velocity w about that spoke, it sinks in a substep by
//
//   r (sqrt(sin^2 t + (w h cos t)^2) - sin t)
//
// more than its velocity says. The biased iteration lifts it by as much, and the relax iteration takes that speed away
// again, as RATTLE does (Andersen, 1983). A wobbling coin would otherwise sink at 2 g h, whatever its size.
static void crmd_add_rim_speed(crmd_contact_batch *batch, int side, crmd_vec_x8 axis, crmd_spin_x8 spin, float h) {
    const crmd_spin_x8 about_axis = crmd_spin_x8_about(axis);
    const crmd_vec_x8 tangent = crmd_spin_x8_cross(about_axis, batch->normal),
                      axis_velocity = crmd_spin_x8_cross(spin, axis);
    const crm_lanes sine = crmd_vec_x8_length(tangent),
                    radius = crmd_spin_x8_length(crmd_vec_x8_cross(axis, batch->arm[side]));
    const crm_lanes turn =
        crm_lanes_mul(crm_lanes_scale(crm_lanes_ratio(crmd_vec_x8_dot(axis_velocity, tangent), sine), h),
                      crmd_vec_x8_dot(axis, batch->normal));
    const crm_lanes squared = crm_lanes_mul(turn, turn);
    const crm_lanes sink =
        crm_lanes_ratio(squared, crm_lanes_add(crm_lanes_sqrt(crm_lanes_add_mul(squared, sine, sine)), sine));
    batch->rim_speed =
        crm_lanes_add(batch->rim_speed, crm_lanes_keep(crmd_mask_of_bits(batch->on_curve[side]),
                                                       crm_lanes_scale(crm_lanes_mul(radius, sink), 1 / h)));
}

// A contact at the angle t from the axis goes around it at up to |w| / sin t, as that of a wobbling coin does.
void crmd_find_rolling_contacts(const crmd_world *world, float h, crmd_contact_batch *batch) {
    crmd_vec_x8 axes[2] = {crmd_vec_x8_zero(), crmd_vec_x8_zero()};
    for (int i = 0; i < 2 * CRM_LANES; i++) {
        const int side = i / CRM_LANES, lane = i % CRM_LANES, body = batch->body[side][lane];
        if (!crmd_body_is(world, body, CRMD_CAN_ROLL)) continue;
        const crmd_pair *pair = &world->pairs.pair[batch->pair[lane]];
        const crmd_shape_record *shape = crmd_pair_shape(world, pair, side);
        if (!crmd_solver_follows(world, shape)) continue;
        const crmd_rot rot = crmd_rot_mul(world->bodies.transform[body].rot, shape->local.rot);
        const float sine = crmd_sine_to_axis(rot, crmd_vec_x8_lane(&batch->normal, lane));
        const bool on_curve = crmd_is_on_curve(shape, sine, pair->slop);
        crmd_spin spin = world->bodies.start_velocity[body].angular;
        if (!on_curve && (batch->turns >> lane & 1))
            spin = crmd_spin_sub(spin, crmd_spin_x8_lane(&batch->turning.spin, lane));
        const float angle = crmd_spin_length(spin) * world->seconds;
        if (angle <= CRMD_MIN_ROLL * (on_curve ? sine : 1)) continue;
        batch->follows[side] |= (uint8_t)(1 << lane);
        if (on_curve) batch->on_curve[side] |= (uint8_t)(1 << lane);
        crmd_vec_x8_set_lane(&axes[side], lane, crmd_rotate(rot, crmd_unit(1)));
    }
    if (!crmd_batch_follows(batch)) return;
    batch->rim_speed = crm_lanes_zero();
    for (int side = 0; side < 2; side++) {
        crmd_velocity_x8 start;
        CRM_GATHER(start, world->bodies.start_velocity, batch->body[side]);
        if (batch->on_curve[side]) crmd_add_rim_speed(batch, side, axes[side], start.angular, h);
    }
}

void crmd_publish_rotations(crmd_world *world, const crmd_body_batch *batch) {
    const crmd_transform_x8 turned = {crmd_orientation_x8_rotation(&batch->orientation), batch->delta.linear};
    CRM_SCATTER(turned, world->solver->turned.at, batch->body);
}

// The rotations of one side, in the lanes that follow it.
typedef struct crmd_rolled_side {
    crmd_rot_x8 body, anchors;
    crmd_vec_x8 axis;
} crmd_rolled_side;

// A spoke is given by the tangent at its end, which is axis x normal on a curve.
static crmd_rolled_side crmd_roll_side(const crmd_world *world, const crmd_contact_batch *batch, int side,
                                       crmd_rot_x8 start) {
    int bodies[CRM_LANES];
    crmd_vec_x8 own_axis = crmd_vec_x8_zero(), tangents[CRMD_DIMENSIONS - 1];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const int from = (batch->follows[side] >> lane & 1) ? lane : crm_lowest_bit(batch->follows[side]);
        const crmd_shape_record *shape = crmd_pair_shape(world, &world->pairs.pair[batch->pair[from]], side);
        bodies[lane] = batch->body[side][from];
        crmd_vec_x8_set_lane(&own_axis, lane, crmd_rotate(shape->local.rot, crmd_unit(1)));
    }
    crmd_transform_x8 turned;
    CRM_GATHER(turned, world->solver->turned.at, bodies);
    const crmd_vec_x8 first_axis = crmd_vec_x8_rotate(start, own_axis), axis = crmd_vec_x8_rotate(turned.rot, own_axis);
    const crm_lanes on_curve = crmd_mask_of_bits(batch->on_curve[side]);
    crmd_vec_x8_tangents(first_axis, tangents);
    const crmd_vec_x8 first =
        crmd_vec_x8_select(on_curve, crmd_spin_x8_cross(crmd_spin_x8_about(first_axis), batch->normal), tangents[0]);
    const crmd_spin_x8 about_axis = crmd_spin_x8_about(axis);
    const crmd_vec_x8 wanted = crmd_vec_x8_select(on_curve, crmd_spin_x8_cross(about_axis, batch->normal), first),
                      carried = crmd_vec_x8_rotate(turned.rot, crmd_vec_x8_rotate(crmd_rot_x8_inverse(start), first));
    const crm_lanes spin = crm_lanes_atan2(crmd_spin_x8_dot(crmd_vec_x8_cross(carried, wanted), about_axis),
                                           crmd_vec_x8_dot(carried, wanted));
    const crmd_rolled_side rolled = {
        turned.rot, crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(about_axis, spin)), turned.rot), axis};
    return rolled;
}

// The bodies keep the impulses that they have had, which now act through the new arms and inertia. Lanes that neither
// follow nor turn are computed again to the same bits.
void crmd_follow_contacts(crmd_world *world, float h, float elapsed, crmd_contact_batch *batch) {
    const crmd_velocity_x8 still = {crmd_vec_x8_zero(), crmd_spin_x8_zero()};
    crmd_velocity_x8 before[2] = {still, still}, after[2] = {still, still}, v[2];
    crmd_apply_contact_impulses(batch, before);

    crmd_rot_x8 start[2];
    for (int side = 0; side < 2; side++)
        CRM_GATHER_MEMBER(start[side], world->bodies.transform, rot, batch->body[side]);
    crmd_rot_x8 rot[2] = {start[0], start[1]};
    crmd_spin_x8 turn = crmd_spin_x8_zero();
    if (batch->turns) {
        crmd_turn_contacts(batch, elapsed, rot);
        turn = crmd_spin_x8_select(batch->turning.mask,
                                   crmd_spin_x8_scale(batch->turning.spin, crm_lanes_splat(elapsed)), turn);
    }
    crm_lanes follows[2];
    crmd_vec_x8 axes[2] = {crmd_vec_x8_zero(), crmd_vec_x8_zero()};
    for (int side = 0; side < 2; side++) {
        follows[side] = crmd_mask_of_bits(batch->follows[side]);
        if (!batch->follows[side]) continue;
        const crmd_rolled_side rolled = crmd_roll_side(world, batch, side, start[side]);
        crmd_copy_lanes(follows[side], &rot[side], &rolled.anchors, sizeof rolled.anchors);
        axes[side] = rolled.axis;
        crmd_orientation_x8 orientation;
        crmd_inertia_x8 inverse_inertia = batch->inverse_inertia[side];
        crmd_orientation_x8_begin(&orientation, rolled.body, world->bodies.inertia, batch->body[side]);
        crmd_orientation_x8_inverse_inertia(&orientation, rolled.body, &inverse_inertia);
        crmd_copy_lanes(follows[side], &batch->inverse_inertia[side], &inverse_inertia, sizeof inverse_inertia);
    }
    crmd_prepare_points_again(world, batch, rot);
    if (batch->turns) crmd_lengthen_arm(batch, batch->turning.separation);

    // Those separations have the whole effect of the rotation, so the linear estimate of it must not be added to them.
    crmd_velocity_x8 delta[2];
    crmd_gather_deltas(world, batch, 0, delta);
    const crmd_spin_x8 angle[2] = {crmd_spin_x8_select(follows[0], delta[0].angular, turn),
                                   crmd_spin_x8_select(follows[1], delta[1].angular, turn)};
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[i];
        const crm_lanes estimate = crm_lanes_sub(crmd_spin_x8_dot(angle[1], point->arm_cross_normal[1]),
                                                 crmd_spin_x8_dot(angle[0], point->arm_cross_normal[0]));
        point->base_separation = crm_lanes_sub(point->base_separation, estimate);
    }

    crmd_apply_contact_impulses(batch, after);
    crmd_gather_velocities(world, batch, v);
    crmd_velocity_x8 excess[2] = {crmd_velocity_x8_difference(&before[0], &after[0]),
                                  crmd_velocity_x8_difference(&before[1], &after[1])};
    if (batch->turns) crmd_defer_turned_impulses(batch, excess);
    for (int side = 0; side < 2; side++) v[side] = crmd_velocity_x8_difference(&v[side], &excess[side]);
    crmd_scatter_velocities(world, batch, v);
    batch->rim_speed = crm_lanes_zero();
    for (int side = 0; side < 2; side++)
        if (batch->on_curve[side]) crmd_add_rim_speed(batch, side, axes[side], v[side].angular, h);
}

void crmd_store_rolling_contacts(crmd_world *world, const crmd_contact_batch *batch) {
    for (int side = 0; side < 2; side++) {
        if (!batch->follows[side]) continue;
        crmd_rot_x8 rot;
        CRM_GATHER_MEMBER(rot, world->bodies.transform, rot, batch->body[side]);
        const crmd_rolled_side rolled = crmd_roll_side(world, batch, side, rot);
        const crmd_rot_x8 to_body = crmd_rot_x8_inverse(rolled.body);
        const crmd_vec_x8 normal = crmd_vec_x8_rotate(to_body, batch->normal);
        for (int i = 0; i < batch->points; i++) {
            crmd_vec_x8 anchors[2];
            CRM_GATHER_MEMBER(anchors, world->contacts.record, points[i], batch->contact);
            const crmd_vec_x8 moved = crmd_vec_x8_rotate(to_body, crmd_vec_x8_rotate(rolled.anchors, anchors[side]));
            for (unsigned lanes = batch->follows[side]; lanes; lanes &= lanes - 1) {
                const int lane = crm_lowest_bit(lanes);
                crmd_contact_record *contact = &world->contacts.record[batch->contact[lane]];
                if ((float)i < contact->surface.count) contact->points[i].on[side] = crmd_vec_x8_lane(&moved, lane);
                if (side == 0) contact->surface.normal = crmd_vec_x8_lane(&normal, lane);
            }
        }
    }
}

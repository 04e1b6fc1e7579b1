// Each iteration of a slide clips what is left of the displacement to the planes hit so far, and casts the shape along
// it.
#include "features/characters/slide.h"

#include "base/assert.h"
#include "base/memory.h"
#include "dynamics/body.h"
#include "dynamics/joints/joint_graph.h"
#include "features/characters/footing.h"
#include "features/queries/hits.h"
#include "features/queries/ray_cast.h"
#include "geometry/manifold.h"
#include "geometry/shape_cast.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/rules.h"
#include "world/world.h"

// Surfaces that one slide may hit. What is left of the move after that is lost.
enum { CRMD_SLIDE_ITERATIONS = 12 };

CRM_INLINE crmd_vec crmd_hit_point_velocity(const crmd_mover *mover, const crmd_mover_hit *hit) {
    return crmd_carrying_velocity(mover->world, hit->record->body, crmd_character_point(mover->self, hit->point));
}

// Rays that look for the floor at each end of a sloped face.
enum { CRMD_KERB_PROBES = 3 };

// Whether a ray comes down on a floor at an `offset` from a point, between two heights above that point.
static bool crmd_probe_floor(const crmd_mover *mover, crmd_vec point, crmd_vec offset, float high, float low,
                             crmd_hit *floor) {
    *floor = crmd_no_hit();
    const crmd_dvec start =
        crmd_character_point(mover->self, crmd_add_scaled(crmd_add(point, offset), mover->up, high));
    return crmd_cast_ray_from(mover->world, start, crmd_scale(mover->up, low - high), mover->self->base, &mover->filter,
                              CRMD_FIRST_HIT, floor, 1) &&
           !floor->started_inside && crmd_is_floor(mover, floor->normal);
}

// Follows the steep face that has been hit for a `rise`, or down if that is negative, and finds a floor on the way.
static bool crmd_find_end_of_face(const crmd_mover *mover, const crmd_mover_hit *hit, float inset, float rise,
                                  crmd_hit *floor) {
    const crmd_vec inwards = crmd_direction(crmd_horizontal_part(mover, crmd_neg(hit->stop.normal)), crmd_zero());
    const float run = rise / crmd_grade(mover, hit->stop.normal);
    for (int i = 1; i <= CRMD_KERB_PROBES; i++) {
        const crmd_vec offset =
            crmd_scale(inwards, (rise < 0 ? -inset : inset) + run * (float)i / (float)CRMD_KERB_PROBES);
        if (crmd_probe_floor(mover, hit->point, offset, crm_max(rise, 0) + mover->tolerance, crm_min(rise, 0), floor) &&
            (rise < 0 || floor->body.id == crmd_body_handle(mover->world, hit->record->body).id))
            return true;
    }
    return false;
}

// Whether a mover at `center` can stand on what it has come down on. A round foot touches the edge of a low step at a
// steep angle, and any foot the sloped face of a kerb. There a ray finds the top of the step, which decides, and the
// hit is given its normal. A kerb has a floor at its foot too, within a step of its top, and holds only a character
// that has walked onto it: the top of a cliff is none.
static bool crmd_can_stand(const crmd_mover *mover, crmd_vec center, crmd_mover_hit *hit) {
    if (!hit->found || crmd_is_floor(mover, hit->stop.normal)) return hit->found;
    const crmd_character *self = mover->self;
    const float height = crmd_up_component(mover, crmd_sub(hit->point, center)) + mover->half_height;
    const float headroom = self->step_height + mover->tolerance - height;
    if (self->top_down || headroom < 0) return false;
    const float inset = CRMD_EDGE_PROBE_FRACTION * mover->min_extent + CRMD_FLOOR_TOLERANCES * mover->tolerance;
    const float lift = inset * crmd_steepest_grade(mover) + CRMD_FLOOR_TOLERANCES * mover->tolerance;
    const crmd_vec inwards = crmd_direction(crmd_horizontal_part(mover, crmd_neg(hit->stop.normal)), crmd_zero());
    crmd_hit top, foot;
    if (mover->placed.convex.radius == 0 ||
        !crmd_probe_floor(mover, hit->point, crmd_scale(inwards, inset), lift, -lift, &top)) {
        if (!self->state.on_floor || self->step_height == 0 ||
            crmd_up_component(mover, hit->stop.normal) <= CRMD_PARALLEL_SINE ||
            !crmd_find_end_of_face(mover, hit, inset, headroom, &top))
            return false;
        const float rise = crmd_up_component(mover, crmd_sub(top.point, hit->point));
        if (!crmd_find_end_of_face(mover, hit, inset, crm_min(rise - self->step_height, 0) - lift, &foot)) return false;
        hit->tread_rise = rise;
    }
    hit->stop.normal = top.normal;
    return true;
}

void crmd_leave_floor(crmd_character *self) {
    self->state.on_floor = self->floor_is_one_way = self->motion.on_debris = false;
    self->state.floor = crmd_no_hit();
    self->state.floor_velocity = self->surface_velocity = crmd_zero();
    self->state.floor_angular_velocity = crmd_spin_zero();
}

void crmd_stand_on(const crmd_mover *mover, const crmd_mover_hit *hit) {
    CRM_ASSERT(hit->found);
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const int body = hit->record->body;
    const crmd_rot rot = crmd_shape_frame(world, &world->shapes.record[hit->shape]).rot;
    self->state.on_floor = true;
    self->state.floor = crmd_mover_hit_export(world, hit);
    self->floor_is_one_way = hit->one_way;
    self->motion.on_debris = crmd_is_settled_debris(world, self, body);
    self->floor_frame = crmd_origin_frame(world, body, world->bodies.transform[body]);
    self->surface_velocity =
        crmd_spin_cross(crmd_spin_rotate(rot, crmd_spin_z(-hit->record->material.surface_speed)), hit->stop.normal);
    if (world->shapes.record[hit->shape].rules & CRMD_IS_CONVEYOR)
        self->surface_velocity =
            crmd_add(self->surface_velocity,
                     crmd_conveyor_velocity(world, hit->shape, world->bodies.transform[body].rot, hit->stop.normal));
    self->state.floor_velocity = crmd_add(crmd_hit_point_velocity(mover, hit), self->surface_velocity);
    self->state.floor_angular_velocity = world->bodies.velocity[body].angular;
}

// Casts down for a floor, past the dynamic surfaces that are steeper than the cosine.
static crmd_mover_hit crmd_cast_down(crmd_mover *mover, float length, float glancing_cosine, crmd_vec *center) {
    *center = crmd_mover_center(mover);
    mover->glancing_cosine = glancing_cosine;
    const crmd_mover_hit hit = crmd_mover_cast_and_advance(mover, center, crmd_scale(mover->up, -length));
    mover->glancing_cosine = 0;
    return hit;
}

bool crmd_snap_to_floor(crmd_mover *mover, float drop, float run, float grade) {
    if (mover->self->top_down) return false;
    drop += CRMD_FLOOR_TOLERANCES * mover->tolerance;
    const float length = drop + run * crmd_steepest_grade(mover);
    crmd_vec center;
    crmd_mover_hit hit = crmd_cast_down(mover, length, CRMD_FOOTHOLD_COSINE, &center);
    float normal_up = crmd_up_component(mover, hit.stop.normal);
    bool stands = crmd_can_stand(mover, center, &hit);
    // A dynamic body that presses on its foot is a little way into that, and hides the floor just below.
    if (!stands && hit.found && crmd_body_is(mover->world, hit.record->body, CRMD_IS_DYNAMIC)) {
        const float reach = crm_min(length, hit.stop.distance + CRMD_SLOP_PER_THICKNESS * mover->min_extent);
        hit = crmd_cast_down(mover, reach, mover->self->floor_cosine, &center);
        normal_up = crmd_up_component(mover, hit.stop.normal);
        stands = crmd_can_stand(mover, center, &hit);
    }
    if (!stands || hit.stop.distance > drop + run * crm_max(grade, crmd_grade(mover, hit.stop.normal))) return false;
    // Nothing else lifts it out of a floor that is one-way or dynamic.
    if (hit.stop.initial_separation < -mover->tolerance / 4 && normal_up >= mover->self->floor_cosine)
        crmd_mover_cast_and_advance(mover, &center, crmd_scale(mover->up, -hit.stop.initial_separation / normal_up));
    if (hit.stop.distance > mover->tolerance / 4 || hit.stop.initial_separation < 0)
        crmd_mover_set_center(mover, center);
    crmd_stand_on(mover, &hit);
    return true;
}

// Goes up, along `forward` and down again. Returns the fraction of `forward` that it covered, or zero with the mover
// unmoved.
static float crmd_step_up(crmd_mover *mover, crmd_vec forward) {
    const crmd_character *self = mover->self;
    const crmd_vec start = crmd_mover_center(mover);
    const float min_length = CRMD_FLOOR_TOLERANCES * mover->tolerance, length = crmd_length(forward);
    if (length < mover->tolerance / 4) return 0;
    if (length < min_length) forward = crmd_scale(forward, min_length / length);
    const float base = crm_max(crmd_up_component(mover, crmd_sub(self->state.floor.point, start)), -mover->half_height);
    for (float lift = self->step_height; lift > self->step_height / 8; lift /= 2) {
        crmd_vec raised = start;
        const float risen =
            crmd_mover_cast_and_advance(mover, &raised, crmd_scale(mover->up, lift + mover->tolerance)).stop.distance;
        crmd_vec ahead = raised;
        const crmd_mover_hit obstacle = crmd_mover_cast_and_advance(mover, &ahead, forward);
        if (obstacle.found && obstacle.stop.distance < min_length) {
            // Under a low ceiling, a lower step may still fit.
            if (crmd_up_component(mover, crmd_sub(obstacle.point, raised)) > mover->half_height / 2) continue;
            return 0;
        }
        crmd_vec landed = ahead;
        crmd_mover_hit tread = crmd_mover_cast_and_advance(mover, &landed, crmd_scale(mover->up, -risen));
        if (!crmd_can_stand(mover, landed, &tread)) return 0;
        const bool no_higher = risen - tread.stop.distance < mover->tolerance;
        const bool too_high = crmd_up_component(mover, crmd_sub(tread.point, start)) + tread.tread_rise - base >
                              self->step_height + min_length;
        if (no_higher || too_high) return 0;
        crmd_mover_set_center(mover, raised);
        crmd_mover_set_center(mover, ahead);
        crmd_mover_set_center(mover, landed);
        crmd_stand_on(mover, &tread);
        return crm_min(obstacle.stop.distance / length, 1);
    }
    return 0;
}

// Gives a dynamic body the impulse that would take it along at the mover's speed, as far as the strength
// of an immovable character allows. With n the direction and r the arm,
//
//     impulse = closing_speed / (n . M^-1 n + (r x n) . I^-1 (r x n))
//
// A push from the side is horizontal, or it would press a ball into the ground.
static void crmd_push_dynamic_body(crmd_mover *mover, const crmd_mover_hit *hit, bool walking) {
    crmd_world *world = mover->world;
    const int body = hit->record->body;
    crmd_vec direction = crmd_neg(hit->stop.normal);
    if (walking) direction = crmd_direction(crmd_horizontal_part(mover, direction), direction);
    const crmd_inverse_mass *inverse_mass = &world->bodies.inverse_mass[body];
    const crmd_spin arm_cross_direction =
        crmd_cross(crmd_arm_to(world, body, crmd_character_point(mover->self, hit->point)), direction);
    const float inverse_effective_mass =
        crmd_dot(crmd_mul(direction, inverse_mass->linear), direction) +
        crmd_spin_dot(arm_cross_direction, crmd_inertia_apply(inverse_mass->angular, arm_cross_direction));
    const float closing_speed =
        crmd_dot(crmd_sub(mover->push_velocity, crmd_hit_point_velocity(mover, hit)), direction);
    const float impulse = crm_min(closing_speed * crm_inverse_or_zero(inverse_effective_mass), mover->push_impulse);
    if (impulse <= 0) return;
    mover->push_impulse -= impulse;
    const crmd_velocity *velocity = &world->bodies.velocity[body];
    crmd_set_velocity(world, body,
                      crmd_add(velocity->linear, crmd_mul(crmd_scale(direction, impulse), inverse_mass->linear)),
                      crmd_spin_add_scaled(velocity->angular,
                                           crmd_inertia_apply(inverse_mass->angular, arm_cross_direction), impulse));
}

void crmd_record_wall_or_ceiling(const crmd_mover *mover, const crmd_mover_hit *hit) {
    crmd_character_state *state = &mover->self->state;
    if (crmd_is_floor(mover, hit->stop.normal)) return;
    if (crmd_is_floor(mover, crmd_neg(hit->stop.normal))) {
        state->on_ceiling = true;
        state->ceiling = crmd_mover_hit_export(mover->world, hit);
    } else {
        state->on_wall = true;
        state->wall = crmd_mover_hit_export(mover->world, hit);
    }
}

// It pushes what is loose and lighter than itself, and steps onto that only once it has found that it will not move.
static bool crmd_may_step_onto(const crmd_mover *mover, const crmd_mover_hit *hit) {
    const crmd_world *world = mover->world;
    const crmd_character *self = mover->self;
    const int body = hit->record->body;
    if (self->step_height == 0) return false;
    if (self->motion.obstructed || body == mover->walked_body || crmd_character_of(world, body)) return true;
    const crmd_vec along = crmd_direction(crmd_horizontal_part(mover, hit->stop.normal), crmd_zero());
    return crmd_dot(along, crmd_mul(along, world->bodies.inverse_mass[body].linear)) * self->mass < 1 ||
           crmd_has_ground_joint(world, body);
}

// Whether the mover's own move has met a body that it can push. A wall of the floor that it walks on moves with it.
static bool crmd_gives_way(const crmd_mover *mover, const crmd_mover_hit *hit, bool walking) {
    const int body = hit->record->body;
    if (!mover->is_own_move || !crmd_body_is(mover->world, body, CRMD_IS_DYNAMIC)) return false;
    if (walking && (body == mover->walked_body || crmd_is_floor(mover, hit->stop.normal))) return false;
    if (crmd_is_floor(mover, hit->stop.normal) && crmd_is_settled_debris(mover->world, mover->self, body)) return false;
    return !crmd_stands_ground(mover->world, mover->self, body, hit->stop.normal);
}

crmd_mover_hit crmd_collide_and_slide(crmd_mover *mover, crmd_vec delta, bool walking, crmd_collision_planes *planes,
                                      crmd_collision_planes *firm) {
    CRM_ASSERT(!walking || planes->count > 0);
    crmd_mover_hit last;
    CRM_CLEAR(last);
    const float negligible = CRMD_TOLERANCE_ROUNDINGS * CRMD_ROUNDING_ERROR * crmd_length(delta);
    for (int iteration = 0; iteration < CRMD_SLIDE_ITERATIONS; iteration++) {
        const crmd_vec allowed = planes->count ? crmd_clip_to_planes(mover, planes, delta, walking, false) : delta;
        const float length = crmd_length(allowed);
        if (length <= negligible) break;
        crmd_vec center = crmd_mover_center(mover);
        const crmd_mover_hit hit = crmd_mover_cast_and_advance(mover, &center, allowed);
        if (hit.stop.distance > 0) crmd_mover_set_center(mover, center);
        if (!hit.found) break;
        const float left = 1 - hit.stop.distance / length;
        const bool floor = crmd_is_floor(mover, hit.stop.normal);
        delta = crmd_scale(delta, left);
        if (walking && !floor && crmd_may_step_onto(mover, &hit)) {
            const float fraction = crmd_step_up(mover, crmd_scale(crmd_horizontal_part(mover, allowed), left));
            if (fraction > 0) {
                mover->self->motion.resisted = crmd_zero(); // it is over what held it back
                delta = crmd_scale(delta, 1 - fraction);
                planes->at[0].normal = mover->self->state.floor.normal;
                continue;
            }
        }
        last = hit;
        crmd_record_wall_or_ceiling(mover, &hit);
        const bool gives_way = crmd_gives_way(mover, &hit, walking);
        mover->met_dynamic |= gives_way;
        if (gives_way && !floor && mover->push_impulse > 0) crmd_push_dynamic_body(mover, &hit, walking);
        const crmd_vec relative = crmd_sub(crmd_hit_point_velocity(mover, &hit), mover->self->state.floor_velocity);
        const float receding = crm_min(crmd_dot(relative, hit.stop.normal), 0);
        crmd_add_collision_plane(planes, hit.stop.normal, receding);
        if (firm && !gives_way) crmd_add_collision_plane(firm, hit.stop.normal, receding);
    }
    return last;
}

void crmd_push_mover(crmd_mover *mover, crmd_vec delta) {
    crmd_collision_planes planes;
    planes.count = 0;
    CRM_ASSERT(!mover->is_own_move);
    crmd_collide_and_slide(mover, delta, false, &planes, NULL);
}

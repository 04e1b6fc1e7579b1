// Implements slide.h.
#include "features/characters/slide.h"

#include "base/memory.h"
#include "dynamics/body.h"
#include "features/queries/hits.h"
#include "features/queries/ray_cast.h"
#include "geometry/manifold.h"
#include "geometry/shape_cast.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// Surfaces that one slide may meet. What is left of the move after that is lost.
enum { CRMD_SLIDE_ROUNDS = 12 };

CRM_INLINE crmd_vec crmd_velocity_of_mover_hit(const crmd_world *world, const crmd_mover_hit *hit) {
    const int body = hit->solid->body;
    return crmd_point_velocity(&world->bodies.velocity[body], crmd_arm_to(world, body, hit->point));
}

// Whether a walker at `center` can stand on what it has come down on. A round foot meets the edge of a low step at a
// steep angle, so there the top of the step decides, and the bump is given its normal.
static bool crmd_can_stand(const crmd_mover *mover, crmd_vec center, crmd_mover_hit *hit) {
    if (!hit->found || crmd_is_floor(mover, hit->stop.normal)) return hit->found;
    const float height = crmd_height_of(mover, crmd_sub(hit->point, center)) + mover->half_height;
    if (mover->self->top_down || mover->placed.convex.radius == 0 ||
        height > mover->self->step_height + mover->leniency)
        return false;
    const float toe = CRMD_TOE * mover->thickness + CRMD_FOOTING * mover->leniency;
    const float lift = toe * crmd_steepest_grade(mover) + CRMD_FOOTING * mover->leniency;
    const crmd_vec inwards = crmd_direction(crmd_level_of(mover, crmd_neg(hit->stop.normal)), crmd_zero());
    crmd_hit top = crmd_no_hit();
    if (!crmd_cast_ray(mover->world, __func__,
                       crmd_add_scaled(crmd_add_scaled(hit->point, inwards, toe), mover->up, lift),
                       crmd_scale(mover->up, -2 * lift), &mover->filter, CRMD_FIRST_HIT, &top, 1) ||
        top.started_inside || !crmd_is_floor(mover, top.normal))
        return false;
    hit->stop.normal = top.normal;
    return true;
}

void crmd_leave_floor(crmd_character *self) {
    self->state.on_floor = self->floor_gives_way = false;
    self->state.floor = crmd_no_hit();
    self->state.floor_velocity = self->belt = crmd_zero();
    self->state.floor_angular_velocity = crmd_spin_zero();
}

void crmd_stand_on(const crmd_mover *mover, const crmd_mover_hit *hit) {
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const int body = hit->solid->body;
    const crmd_rot rot = crmd_shape_frame(world, &world->shapes.record[hit->shape]).rot;
    self->state.on_floor = true;
    self->state.floor = crmd_mover_hit_hit(world, hit);
    self->floor_gives_way = hit->gives_way;
    self->floor_frame = crmd_origin_frame(world, body, world->bodies.transform[body].frame);
    self->belt =
        crmd_spin_cross(crmd_spin_rotate(rot, crmd_spin_z(-hit->solid->material.surface_speed)), hit->stop.normal);
    self->state.floor_velocity = crmd_add(crmd_velocity_of_mover_hit(world, hit), self->belt);
    self->state.floor_angular_velocity = world->bodies.velocity[body].angular;
}

bool crmd_find_floor(crmd_mover *mover, float drop, float run, float grade) {
    if (mover->self->top_down) return false;
    drop += CRMD_FOOTING * mover->leniency;
    crmd_vec center = crmd_mover_center(mover);
    crmd_mover_hit hit =
        crmd_mover_try(mover, &center, crmd_scale(mover->up, -drop - run * crmd_steepest_grade(mover)));
    const float lean = crmd_height_of(mover, hit.stop.normal);
    if (!crmd_can_stand(mover, center, &hit) ||
        hit.stop.distance > drop + run * crm_max(grade, crmd_grade(mover, hit.stop.normal)))
        return false;
    // Nothing else lifts it out of a floor that is one-way or dynamic.
    if (hit.stop.first_gap < -mover->leniency / 4 && lean >= mover->self->floor_cosine)
        crmd_mover_try(mover, &center, crmd_scale(mover->up, -hit.stop.first_gap / lean));
    if (hit.stop.distance > mover->leniency / 4 || hit.stop.first_gap < 0) crmd_mover_go(mover, center);
    crmd_stand_on(mover, &hit);
    return true;
}

// Goes up, along `stride` and down again. Returns the share of the stride that it made, or zero with the walker
// unmoved.
static float crmd_step_up(crmd_mover *mover, crmd_vec stride) {
    const crmd_character *self = mover->self;
    const crmd_vec start = crmd_mover_center(mover);
    const float least = CRMD_FOOTING * mover->leniency, length = crmd_length(stride);
    if (length < mover->leniency / 4) return 0;
    if (length < least) stride = crmd_scale(stride, least / length);
    const float base = crm_max(crmd_height_of(mover, crmd_sub(self->state.floor.point, start)), -mover->half_height);
    for (float lift = self->step_height; lift > self->step_height / 8; lift /= 2) {
        crmd_vec raised = start;
        const float risen = crmd_mover_try(mover, &raised, crmd_scale(mover->up, lift + mover->leniency)).stop.distance;
        crmd_vec ahead = raised;
        const crmd_mover_hit bar = crmd_mover_try(mover, &ahead, stride);
        if (bar.found && bar.stop.distance < least) {
            // Under a lintel, a lower step may still fit.
            if (crmd_height_of(mover, crmd_sub(bar.point, raised)) > mover->half_height / 2) continue;
            return 0;
        }
        crmd_vec landed = ahead;
        crmd_mover_hit tread = crmd_mover_try(mover, &landed, crmd_scale(mover->up, -risen));
        if (!crmd_can_stand(mover, landed, &tread) || risen - tread.stop.distance < mover->leniency ||
            crmd_height_of(mover, crmd_sub(tread.point, start)) - base > self->step_height + least)
            return 0;
        crmd_mover_go(mover, raised);
        crmd_mover_go(mover, ahead);
        crmd_mover_go(mover, landed);
        crmd_stand_on(mover, &tread);
        return crm_min(bar.stop.distance / length, 1);
    }
    return 0;
}

// Gives a dynamic body the impulse that would take it along at the walker's speed, as far as its strength allows. A
// shove from the side is level, or it would press a ball into the ground.
static void crmd_shove(crmd_mover *mover, const crmd_mover_hit *hit, bool walking) {
    crmd_world *world = mover->world;
    const int body = hit->solid->body;
    crmd_vec way = crmd_neg(hit->stop.normal);
    if (walking) way = crmd_direction(crmd_level_of(mover, way), way);
    const crmd_inverse_mass *inverse_mass = &world->bodies.inverse_mass[body];
    const crmd_spin lever = crmd_cross(crmd_arm_to(world, body, hit->point), way);
    const float give = crmd_dot(crmd_mul(way, inverse_mass->linear), way) +
                       crmd_spin_dot(lever, crmd_inertia_apply(inverse_mass->angular, lever));
    const float closing = crmd_dot(crmd_sub(mover->wanted, crmd_velocity_of_mover_hit(world, hit)), way);
    const float impulse = crm_min(closing * crm_inverse_or_zero(give), mover->shove);
    if (impulse <= 0) return;
    mover->shove -= impulse;
    const crmd_velocity *velocity = &world->bodies.velocity[body];
    crmd_set_velocity(
        world, body, crmd_add(velocity->linear, crmd_mul(crmd_scale(way, impulse), inverse_mass->linear)),
        crmd_spin_add_scaled(velocity->angular, crmd_inertia_apply(inverse_mass->angular, lever), impulse));
}

void crmd_note_mover_hit(const crmd_mover *mover, const crmd_mover_hit *hit) {
    crmd_character_state *state = &mover->self->state;
    if (crmd_is_floor(mover, hit->stop.normal)) return;
    const bool ceiling = crmd_is_floor(mover, crmd_neg(hit->stop.normal));
    *(ceiling ? &state->on_ceiling : &state->on_wall) = true;
    *(ceiling ? &state->ceiling : &state->wall) = crmd_mover_hit_hit(mover->world, hit);
}

// It shoves what is lighter than itself, and does not climb onto it.
CRM_INLINE bool crmd_may_step_onto(const crmd_mover *mover, const crmd_mover_hit *hit) {
    return mover->self->step_height > 0 &&
           crmd_body_inverse_mass(mover->world, hit->solid->body) * mover->self->mass < 1;
}

crmd_mover_hit crmd_slide(crmd_mover *mover, crmd_vec shift, bool walking, crmd_collision_planes *planes) {
    crmd_mover_hit last;
    CRM_CLEAR(last);
    const float negligible = CRMD_LENIENT_ROUNDINGS * CRMD_ROUNDING * crmd_length(shift);
    for (int round = 0; round < CRMD_SLIDE_ROUNDS; round++) {
        const crmd_vec allowed = planes->count ? crmd_constrain(mover, planes, shift, walking, false) : shift;
        const float length = crmd_length(allowed);
        if (length <= negligible) break;
        crmd_vec center = crmd_mover_center(mover);
        const crmd_mover_hit hit = crmd_mover_try(mover, &center, allowed);
        if (hit.stop.distance > 0) crmd_mover_go(mover, center);
        if (!hit.found) break;
        const float left = 1 - hit.stop.distance / length;
        const bool floor = crmd_is_floor(mover, hit.stop.normal);
        shift = crmd_scale(shift, left);
        if (walking && !floor && crmd_may_step_onto(mover, &hit)) {
            const float made = crmd_step_up(mover, crmd_scale(crmd_level_of(mover, allowed), left));
            if (made > 0) {
                shift = crmd_scale(shift, 1 - made);
                planes->at[0].normal = mover->self->state.floor.normal;
                continue;
            }
        }
        last = hit;
        crmd_note_mover_hit(mover, &hit);
        if (!floor && crmd_body_is(mover->world, hit.solid->body, CRMD_IS_DYNAMIC)) crmd_shove(mover, &hit, walking);
        const crmd_vec relative =
            crmd_sub(crmd_velocity_of_mover_hit(mover->world, &hit), mover->self->state.floor_velocity);
        crmd_add_collision_plane(planes, hit.stop.normal, crm_min(crmd_dot(relative, hit.stop.normal), 0));
    }
    return last;
}

void crmd_push(crmd_mover *mover, crmd_vec shift) {
    crmd_collision_planes planes;
    planes.count = 0;
    const float shove = mover->shove;
    mover->shove = 0;
    crmd_slide(mover, shift, false, &planes);
    mover->shove = shove;
}

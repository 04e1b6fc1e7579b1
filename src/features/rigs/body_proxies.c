// At a time t into a solver's substep of length H, which ends a share s of the way through the step, a proxy is offset
// from where the body began that substep by
//
//     t (velocity + (t / H) free_change + push) + (1 - t / H) lag + (1 - s) jump + tolerated_lag
//
// At t = H the first term is the body's own semi-implicit Euler step, so a body with no other constraint has no lag.
#include "features/rigs/body_proxies.h"

#include "base/assert.h"
#include "base/memory.h"
#include "math/principal_inertia.h"
#include "world/divergence.h"
#include "world/tuning.h"

// In slops. A rope that is pulled on while its load is against a wall gives way at this lag. The load is then pressed
// into the wall by less than half as much.
#define CRMD_MAX_LAG_SLOPS 10.0f

// In slops. A tolerated lag that has faded to this is dropped, before it can become denormal.
#define CRMD_UNSEEN_LAG_SLOPS 1e-4f

// m/s. An anchored rig pushes a body harder as it sinks in than as it leaves, by its speed over this and by no more
// than the fraction below (after Hunt and Crossley, 1975). Without that loss a crate would bounce in a cloth for
// minutes.
#define CRMD_RIG_DAMPING_SPEED 1.0f
#define CRMD_RIG_MAX_DAMPING 0.5f

CRM_INLINE crmd_velocity crmd_velocity_add_scaled(crmd_velocity a, const crmd_velocity *b, float s) {
    a.linear = crmd_add_scaled(a.linear, b->linear, s);
    a.angular = crmd_spin_add_scaled(a.angular, b->angular, s);
    return a;
}

CRM_INLINE crmd_velocity crmd_velocity_scale(crmd_velocity a, float s) {
    a.linear = crmd_scale(a.linear, s);
    a.angular = crmd_spin_scale(a.angular, s);
    return a;
}

CRM_INLINE crmd_frame crmd_frame_displace(crmd_frame frame, const crmd_velocity *offset) {
    return crmd_frame_make(crmd_add(frame.position, offset->linear), crmd_rot_turn(frame.rot, offset->angular));
}

// The inverse of that, or zero if either frame has blown up.
static crmd_velocity crmd_frame_offset(const crmd_world *world, crmd_frame from, crmd_frame to) {
    crmd_velocity offset = {crmd_sub(to.position, from.position), crmd_rot_angle_to(from.rot, to.rot)};
    if (!crmd_velocity_is_in_range(world, &offset)) CRM_CLEAR(offset);
    return offset;
}

// The farthest that an offset carries any point of a body.
CRM_INLINE float crmd_offset_distance(const crmd_world *world, int body, const crmd_velocity *offset) {
    const crmd_body_sweep *sweep = &world->bodies.sweep[body];
    return crmd_length(offset->linear) + crmd_spin_length(offset->angular) * (sweep->max_extent + sweep->convex_radius);
}

crmd_frame crmd_body_frame_in_substep(const crmd_rig_substep *substep, int body, bool end) {
    const crmd_world *world = substep->world;
    if (crmd_rigs_can_push(world, body)) {
        CRM_ASSERT(crmd_body_is_coupled(substep, body));
        return end ? world->rigs->proxies.at[body].now : world->rigs->proxies.at[body].before;
    }
    const crmd_frame start = crmd_frame_make(crmd_zero(), crmd_body_start(world, body).rot);
    if (!crmd_body_is(world, body, CRMD_IS_AWAKE)) return start;
    const crmd_velocity offset =
        crmd_velocity_scale(world->bodies.velocity[body], end ? substep->time : substep->time - substep->h);
    return crmd_frame_displace(start, &offset);
}

// The change of a body's velocity from an impulse at an arm from its centre.
CRM_INLINE crmd_velocity crmd_proxy_response(const crmd_body_proxy *proxy, crmd_vec arm, crmd_vec impulse) {
    const crmd_velocity change = {crmd_mul(proxy->inverse_mass.linear, impulse),
                                  crmd_inertia_apply(proxy->inverse_mass.angular, crmd_cross(arm, impulse))};
    return change;
}

void crmd_push_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec push) {
    crmd_body_proxy *proxy = &substep->world->rigs->proxies.at[body];
    const crmd_velocity move = crmd_proxy_response(proxy, arm, push);
    const crmd_velocity total = crmd_velocity_add_scaled(proxy->push, &move, 1 / substep->h);
    if (!crmd_velocity_is_in_range(substep->world, &total)) return;
    proxy->push = total;
    proxy->offset = crmd_velocity_add_scaled(proxy->offset, &move, (float)substep->part);
    proxy->now = crmd_frame_displace(proxy->body_frame, &proxy->offset);
    substep->rig->pushes |= !crmd_velocity_is_zero(&move);
}

// The body's velocity counts the damping that it has had in this substep, so that many points together cannot
// overshoot.
void crmd_damp_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec normal, float push) {
    crmd_body_proxy *proxy = &substep->world->rigs->proxies.at[body];
    const float sinking =
        crmd_dot(crmd_sub(crmd_point_velocity(&proxy->body_velocity, arm), substep->rig->anchor_velocity), normal);
    const float share =
        crm_min(crm_abs(sinking) / (CRMD_RIG_DAMPING_SPEED * substep->world->unit), CRMD_RIG_MAX_DAMPING);
    const float to_stop =
        crm_abs(sinking) * substep->h / crm_max(crmd_inverse_effective_mass_at(substep, body, arm, normal), CRM_TINY);
    const crmd_vec loss = crmd_scale(normal, (sinking > 0 ? -1.0f : 1.0f) * crm_min(share * push, to_stop));
    const crmd_velocity change = crmd_proxy_response(proxy, arm, loss);
    proxy->body_velocity = crmd_velocity_add_scaled(proxy->body_velocity, &change, 1 / substep->h);
    crmd_push_body_proxy(substep, body, arm, loss);
}

void crmd_begin_body_proxy(crmd_world *world, int body) {
    const crmd_rigs *rigs = world->rigs;
    CRM_ASSERT(0 < body && body < rigs->proxies.capacity);
    crmd_body_proxy *proxy = &rigs->proxies.at[body];
    const uint64_t handle = crmd_body_handle(world, body).id;
    if (proxy->handle != handle || (proxy->step_stamp + 1 < rigs->step_count && !proxy->asleep)) CRM_CLEAR(*proxy);
    proxy->handle = handle;
    proxy->step_stamp = rigs->step_count;
    proxy->asleep = false;
}

// A proxy's offset without its lag, at a share of the way through the step.
CRM_INLINE crmd_velocity crmd_slow_offset(const crmd_body_proxy *proxy, float share) {
    return crmd_velocity_add_scaled(proxy->tolerated_lag, &proxy->jump, 1 - share);
}

// The same force takes less lag in a shorter substep. The rest is tolerated, as a stick's stretch is, and passes into
// the jump as it fades.
static void crmd_tolerate_lag(const crmd_world *world, int body, crmd_body_proxy *proxy, float seconds) {
    if (seconds < proxy->lag_substep) {
        const float kept = seconds * seconds / (proxy->lag_substep * proxy->lag_substep);
        proxy->tolerated_lag = crmd_velocity_add_scaled(proxy->tolerated_lag, &proxy->lag, 1 - kept);
        proxy->lag = crmd_velocity_scale(proxy->lag, kept);
    }
    proxy->lag_substep = seconds;
    const bool unseen =
        crmd_offset_distance(world, body, &proxy->tolerated_lag) < CRMD_UNSEEN_LAG_SLOPS * CRMD_SLOP * world->unit;
    const float fade = unseen ? 1 : crm_min(CRMD_TOLERATED_ERROR_DECAY * world->seconds, 1);
    proxy->jump = crmd_velocity_add_scaled(proxy->jump, &proxy->tolerated_lag, fade);
    proxy->tolerated_lag = crmd_velocity_scale(proxy->tolerated_lag, 1 - fade);
}

void crmd_sync_body_proxy(crmd_world *world, const crmd_coupled_substep *substep, const crmd_coupled_body *coupled) {
    const int body = coupled->body;
    crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    if (substep->index == 0) crmd_tolerate_lag(world, body, proxy, world->seconds / (float)substep->substeps);
    const crmd_velocity slow = crmd_slow_offset(proxy, (float)substep->index / (float)substep->substeps);
    if (substep->index > 0)
        proxy->lag = crmd_velocity_add_scaled(crmd_frame_offset(world, coupled->frame, proxy->now), &slow, -1);
    const float lag = crmd_offset_distance(world, body, &proxy->lag),
                max_lag = CRMD_MAX_LAG_SLOPS * CRMD_SLOP * world->unit;
    if (lag > max_lag) proxy->lag = crmd_velocity_scale(proxy->lag, max_lag / lag);
    if (substep->index == 0 || lag > max_lag) {
        const crmd_velocity offset = crmd_velocity_add_scaled(proxy->lag, &slow, 1);
        proxy->now = crmd_frame_displace(coupled->frame, &offset);
    }
    if (substep->index == substep->substeps) return;

    proxy->body_frame = coupled->frame;
    proxy->body_velocity = coupled->velocity;
    CRM_CLEAR(proxy->push);
    proxy->inverse_mass = world->bodies.inverse_mass[body];
    if (!crmd_inertia_is_anisotropic(&world->bodies.inertia[body])) return;
    const crmd_rot turn = crmd_rot_mul(coupled->frame.rot, crmd_rot_inverse(crmd_body_start(world, body).rot));
    proxy->inverse_mass.angular = crmd_inertia_rotate(turn, proxy->inverse_mass.angular);
}

void crmd_advance_body_proxy(const crmd_rig_substep *substep, const crmd_coupled_body *coupled) {
    crmd_body_proxy *proxy = &substep->world->rigs->proxies.at[coupled->body];
    const float share = (float)substep->part / (float)substep->parts;
    crmd_velocity velocity = crmd_velocity_add_scaled(coupled->velocity, &coupled->free_change, share);
    velocity = crmd_velocity_add_scaled(velocity, &proxy->push, 1);
    proxy->offset = crmd_velocity_scale(velocity, (float)substep->part * substep->h);
    proxy->offset = crmd_velocity_add_scaled(proxy->offset, &proxy->lag, 1 - share);
    const crmd_velocity slow = crmd_slow_offset(proxy, substep->time / substep->world->seconds);
    proxy->offset = crmd_velocity_add_scaled(proxy->offset, &slow, 1);
    proxy->before = proxy->now;
    proxy->now = crmd_frame_displace(proxy->body_frame, &proxy->offset);
}

float crmd_end_body_proxy(crmd_world *world, int body) {
    crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    const crmd_dframe start = crmd_body_start(world, body), end = world->bodies.transform[body];
    if (proxy->step_stamp != world->rigs->step_count) {
        CRM_CLEAR(*proxy);
        crmd_begin_body_proxy(world, body);
        proxy->now = crmd_frame_make(crmd_zero(), start.rot);
    }
    const crmd_velocity offset = crmd_frame_offset(world, crmd_frame_from(start.position, end), proxy->now);
    proxy->jump =
        crmd_velocity_add_scaled(crmd_velocity_add_scaled(offset, &proxy->lag, -1), &proxy->tolerated_lag, -1);
    return crmd_offset_distance(world, body, &offset);
}

float crmd_body_proxy_lag(const crmd_world *world, int body) {
    const crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    return crm_min(crmd_offset_distance(world, body, &proxy->lag),
                   crmd_offset_distance(world, body, &proxy->push) * proxy->lag_substep);
}

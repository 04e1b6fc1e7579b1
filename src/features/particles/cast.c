// A particle's path is a few straight casts, each by conservative advancement, with restitution and Coulomb friction at
// each hit. Particles push nothing.
#include "features/particles/cast.h"

#include "base/assert.h"
#include "base/report.h"
#include "collision/parts.h"
#include "dynamics/brakes.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"
#include "geometry/place_near.h"
#include "geometry/probe.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"

// A particle that hits more often in a step stays where it is for the rest of it. If it was sliding, it is wedged, and
// stops.
enum { CRMD_PARTICLE_BOUNCES = 6, CRMD_PARTICLE_CAST_ITERATIONS = 24 };

// The square of the sine of the angle under which two surfaces are too near parallel to make a groove.
#define CRMD_MIN_GROOVE_SINE_SQUARED 1e-6f

// A straight move to the end of the step, and the first thing that it hits.
typedef struct crmd_particle_cast {
    const crmd_world *world;
    const crmd_particles_def *def;
    crmd_dvec base; // what positions are measured from
    crmd_vec from, move;
    float step_fraction; // of the step, that the move takes
    float base_skin;     // that rounding near the base calls for
    bool static_only;

    // The hit.
    float fraction;         // of the move, before it; above 1 if there is none
    float skin;             // of the shape that it hits
    float push_out;         // along the normal, that puts the particle a skin clear then
    crmd_vec normal;        // out of the surface
    crmd_vec surface_delta; // how far the surface goes in the whole step

    // The shape that is being tried.
    const crmd_shape_record *record;
    crmd_frame frame;
    crmd_vec start, path; // the move, in that frame
    crmd_vec residual;    // what rounding has left out of that start
    crmd_vec shape_delta; // how far the shape goes in the whole step, at the particle
} crmd_particle_cast;

// Newton's method on the separation, which is convex along a line, so it never oversteps:
//
//     fraction += (separation - skin / 2) / -dot(normal, path)
//
// The move is in the convex's frame, which `rot` turns into the shape's. `one_way` is the direction that a one-way
// convex faces, in the shape's frame, or zero.
static void crmd_cast_particle_at_convex(crmd_particle_cast *cast, const crmd_convex *convex, crmd_vec start,
                                         crmd_vec path, crmd_rot rot, crmd_vec one_way) {
    const float clearance = convex->radius + cast->def->radius,
                skin =
                    crm_max(cast->base_skin, crmd_particle_skin(cast->world, crmd_dot(crmd_abs(start), crmd_splat(1))));
    float fraction = 0, initial_separation = 0, separation;
    crmd_nearest nearest;
    for (int iteration = 0;; iteration++) {
        nearest = crmd_convex_nearest(convex, crmd_add_scaled(start, path, fraction));
        separation = nearest.distance - clearance;
        if (iteration == 0) initial_separation = separation;
        const float closing = -crmd_dot(nearest.normal, path), to_target = separation - 0.5f * skin;
        if (to_target < 0.125f * skin && (iteration > 0 || to_target < 0)) break;
        if (closing * (crm_min(cast->fraction, 1) - fraction) <= to_target) return;
        // One that lies on the surface is held where it is, or it would creep down any slope.
        if ((iteration == 0 && separation < 1.25f * skin && nearest.on_face) ||
            iteration == CRMD_PARTICLE_CAST_ITERATIONS)
            break;
        fraction += to_target / closing;
    }
    const crmd_vec normal = crmd_rotate(rot, nearest.normal);
    if (crmd_length_squared(one_way) > 0 && (initial_separation < 0 || crmd_dot(one_way, normal) < CRMD_ONE_WAY_COSINE))
        return;
    if (fraction == cast->fraction && skin - separation <= cast->push_out) return;
    cast->fraction = fraction;
    cast->skin = skin;
    cast->push_out = skin - separation;
    cast->normal = crmd_rotate(cast->frame.rot, normal);
    cast->surface_delta = cast->shape_delta;
}

static void crmd_cast_particle_at_part(crmd_probe *probe, int index) {
    crmd_particle_cast *cast = (crmd_particle_cast *)probe->context;
    crmd_part part;
    crmd_load_part(cast->world, cast->record, index, &part);
    const crmd_vec start = crmd_add(crmd_sub(cast->start, part.frame.position), cast->residual);
    if (part.shape->sensor || (part.one_sided && crmd_dot(part.normal, start) < 0)) return;
    crmd_cast_particle_at_convex(cast, &part.convex, crmd_unrotate(part.frame.rot, start),
                                 crmd_unrotate(part.frame.rot, cast->path), part.frame.rot, part.one_way);
    probe->limit = crm_min(cast->fraction, 1);
}

// A shape that has moved is tested where it has ended up, by a particle that starts as far ahead as the shape had to
// go.
static void crmd_cast_particle_at_shape(void *context, int shape) {
    crmd_particle_cast *cast = (crmd_particle_cast *)context;
    const crmd_world *world = cast->world;
    const crmd_shape_record *record = cast->record = &world->shapes.record[shape];
    if (!crmd_stops_particles(record, cast->def) ||
        (cast->static_only && crmd_body_is(world, record->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)))
        return;
    crmd_convex convex = crmd_shape_convex(world, record);
    const float reach =
        CRMD_BASE_RANGE * world->unit + crmd_length(cast->from) + crmd_length(cast->move) + cast->def->radius;
    cast->frame = crmd_place_near(&convex, crmd_shape_frame(world, record), cast->base,
                                  crmd_body_is(world, record->body, CRMD_IS_AWAKE) ? CRM_HUGE : reach);
    cast->shape_delta = crmd_zero();
    if (crmd_body_is(world, record->body, CRMD_IS_AWAKE)) {
        const crmd_frame before = crmd_frame_from(cast->base, world->bodies.start_transform[record->body]),
                         now = crmd_frame_from(cast->base, world->bodies.transform[record->body]);
        const crmd_vec arm = crmd_sub(cast->from, crmd_lerp(now.position, before.position, cast->step_fraction));
        cast->shape_delta = crmd_add(crmd_sub(now.position, before.position),
                                     crmd_sub(crmd_rotate(now.rot, crmd_unrotate(before.rot, arm)), arm));
    }
    const crmd_vec start = crmd_add_scaled(cast->from, cast->shape_delta, cast->step_fraction);
    const crmd_vec path = crmd_add_scaled(cast->move, cast->shape_delta, -cast->step_fraction);

    cast->path = crmd_unrotate(cast->frame.rot, path);
    if (record->terrain) {
        const crmd_dframe frame = crmd_shape_frame(world, record);
        const crmd_dvec local =
            crmd_dvec_unrotate(frame.rot, crmd_dvec_sub(crmd_point_at(cast->base, start), frame.position));
        cast->start = crmd_dvec_round(local);
        cast->residual = crmd_dvec_residual(local);
        const crmd_bounds box = crmd_bounds_grow(crmd_bounds_make(cast->start, cast->start),
                                                 cast->def->radius + cast->base_skin +
                                                     CRMD_ROUNDING_ERROR * crmd_largest(crmd_abs(cast->start)));
        crmd_probe probe = {box, cast->path, crm_min(cast->fraction, 1), crmd_cast_particle_at_part, cast};
        crmd_probe_parts(world, record, &probe);
        return;
    }
    crmd_cast_particle_at_convex(cast, &convex, crmd_frame_local(cast->frame, start), cast->path, crmd_rot_identity(),
                                 record->one_way);
}

void crmd_visit_shapes_in(const crmd_world *world, crmd_bounds box, void (*visit)(void *, int), void *context) {
    for (int which = CRMD_TREES - 1; which >= 0; which--) {
        const crmd_tree *tree = &world->shapes.trees[which];
        if (tree->leaves) crmd_tree_query(tree, tree->root, box, visit, context);
    }
}

// Returns whether it hits.
static bool crmd_cast_particle(crmd_particle_cast *cast, crmd_vec from, crmd_vec move) {
    cast->from = from;
    cast->move = move;
    cast->fraction = 2;
    const crmd_bounds box = crmd_bounds_grow(crmd_bounds_make(from, from), cast->def->radius + cast->base_skin);
    crmd_visit_shapes_in(cast->world, crmd_aabb_in_trees(cast->world, cast->base, crmd_bounds_sweep(box, move)),
                         crmd_cast_particle_at_shape, cast);
    return cast->fraction <= 1;
}

// Where a particle is after it is put clear of what it hit. Nothing that moves may push it into what does not.
static crmd_vec crmd_push_particle_out(const crmd_particle_cast *hit, crmd_vec position) {
    CRM_ASSERT(!hit->static_only);
    crmd_vec push_out = crmd_scale(hit->normal, hit->push_out);
    crmd_particle_cast cast = *hit;
    cast.static_only = true;
    if (hit->push_out > hit->skin && crmd_cast_particle(&cast, position, push_out) && cast.push_out <= cast.skin)
        push_out = crmd_scale(push_out, cast.fraction);
    return crmd_add(position, push_out);
}

// Gives a particle its velocity after a hit. Friction takes up to `friction` times the change in normal speed from its
// slip. If the rebound is too little to leave the surface for a step, it slides instead, and its acceleration becomes
// that of the slide over the `seconds` that are left. Returns whether it slides.
static bool crmd_rebound_particle(const crmd_particle_cast *hit, float seconds, crmd_vec *velocity,
                                  crmd_vec *acceleration) {
    const crmd_particles_def *def = hit->def;
    const crmd_vec normal = hit->normal, surface = crmd_scale(hit->surface_delta, 1 / hit->world->seconds);
    const crmd_vec relative = crmd_sub(*velocity, surface);
    const float normal_speed = crmd_dot(relative, normal), closing = crm_max(-normal_speed, 0);
    const float pressing_acceleration = crm_max(-crmd_dot(*acceleration, normal), 0);
    float rebound = normal_speed > 0 ? normal_speed : def->restitution * closing;
    const bool slides = rebound < 0.5f * pressing_acceleration * hit->world->seconds;
    if (slides) rebound = 0;
    crmd_vec slip = crmd_add_scaled(relative, normal, -normal_speed);
    slip = crmd_scale(slip,
                      crmd_remaining_fraction(crmd_length(slip), def->friction * crm_max(rebound - normal_speed, 0)));
    *velocity = crmd_add_scaled(crmd_add(surface, slip), normal, rebound);
    if (!slides || seconds < CRMD_MIN_STEP) return slides;
    const crmd_vec frictionless =
        crmd_add_scaled(slip, crmd_add_scaled(*acceleration, normal, pressing_acceleration), seconds);
    const float kept =
        crmd_remaining_fraction(crmd_length(frictionless), def->friction * pressing_acceleration * seconds);
    *acceleration = crmd_scale(crmd_sub(crmd_scale(frictionless, kept), slip), 1 / seconds);
    return true;
}

// One that slides along a surface and into the last that it slid on can only follow the groove between them.
static void crmd_follow_groove(const crmd_particle_cast *hit, crmd_vec last_normal, float seconds, crmd_vec *velocity,
                               crmd_vec *acceleration) {
    const crmd_vec out = crmd_add_scaled(last_normal, hit->normal, -crmd_dot(last_normal, hit->normal));
    const crmd_vec slip = crmd_add_scaled(*velocity, hit->surface_delta, -1 / hit->world->seconds);
    const float squared = crmd_length_squared(out);
    if (squared < CRMD_MIN_GROOVE_SINE_SQUARED ||
        crmd_dot(crmd_add_scaled(slip, *acceleration, 0.5f * seconds), out) >= 0)
        return;
    *velocity = crmd_add_scaled(*velocity, out, -crmd_dot(slip, out) / squared);
    *acceleration = crmd_add_scaled(*acceleration, out, -crmd_dot(*acceleration, out) / squared);
}

bool crmd_bounce_particle(const crmd_world *world, const crmd_particles_def *def, float seconds, crmd_vec half_kick,
                          crmd_dvec base, crmd_vec *position, crmd_vec *velocity) {
    const float max_coordinate = crmd_dot(crmd_abs(*position), crmd_splat(1)) + crmd_length(*velocity) * seconds;
    if (!(max_coordinate < CRM_MAX_NUMBER)) return false;
    crmd_particle_cast cast;
    cast.world = world;
    cast.def = def;
    cast.base = base;
    cast.static_only = false;
    cast.push_out = 0;
    cast.skin = cast.base_skin = crmd_particle_skin(world, max_coordinate);
    crmd_vec at = *position, current_velocity = crmd_sub(*velocity, half_kick), move = crmd_scale(*velocity, seconds);
    crmd_vec acceleration = crmd_scale(half_kick, 2 / crm_max(seconds, CRMD_MIN_STEP));
    crmd_vec slid_on = crmd_zero();
    for (int bounce = 0; bounce < CRMD_PARTICLE_BOUNCES; bounce++) {
        cast.step_fraction = seconds / world->seconds;
        const bool stays = bounce > 0 && crmd_length_squared(move) == 0;
        if (stays || !crmd_cast_particle(&cast, at, move)) {
            if (bounce == 0) return false;
            at = crmd_add(at, move);
            current_velocity = crmd_add_scaled(current_velocity, acceleration, seconds);
            break;
        }
        at = crmd_push_particle_out(&cast, crmd_add_scaled(at, move, cast.fraction));
        current_velocity = crmd_add_scaled(current_velocity, acceleration, cast.fraction * seconds);
        seconds -= cast.fraction * seconds;
        const bool slides = crmd_rebound_particle(&cast, seconds, &current_velocity, &acceleration);
        if (slides) crmd_follow_groove(&cast, slid_on, seconds, &current_velocity, &acceleration);
        if (slides && bounce == CRMD_PARTICLE_BOUNCES - 1)
            current_velocity = crmd_scale(cast.surface_delta, 1 / world->seconds);
        slid_on = slides ? cast.normal : crmd_zero();
        move = crmd_scale(crmd_add_scaled(current_velocity, acceleration, 0.5f * seconds), seconds);
    }
    *position = at;
    *velocity = crmd_sub(current_velocity, half_kick);
    return true;
}

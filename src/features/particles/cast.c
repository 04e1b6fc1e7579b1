// Implements cast.h.
#include "features/particles/cast.h"

#include "base/report.h"
#include "collision/parts.h"
#include "dynamics/brakes.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"
#include "geometry/probe.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"

// A particle that hits more often in a step stays where it is for the rest of it. If it was sliding, it is wedged, and
// stops.
enum { CRMD_PARTICLE_BOUNCES = 6, CRMD_PARTICLE_ROUNDS = 24 };

// A straight move to the end of the step, and the first thing that it hits.
typedef struct crmd_particle_cast {
    const crmd_world *world;
    const crmd_particles_def *def;
    crmd_vec from, move;
    float left; // the share of the step that the move takes
    float skin;
    bool fixed;               // only static shapes count
    float share;              // of the move, before the hit; above 1 if there is none
    float lift;               // that puts the particle a skin clear then
    crmd_vec normal, carried; // the second is how far the surface goes in the whole step

    // The shape that is being tried, and the move as it sees it.
    const crmd_shape_record *solid;
    crmd_frame frame;
    crmd_vec start, path, drift;
} crmd_particle_cast;

// Newton's method on the distance, which is convex along a line, so it never oversteps. The move is in the convex's
// frame, which `rot` turns into the shape's. `one_way` is as in crmd_part.
static void crmd_dash_at_convex(crmd_particle_cast *dash, const crmd_convex *convex, crmd_vec start, crmd_vec path,
                                crmd_rot rot, crmd_vec one_way) {
    const float clearance = convex->radius + dash->def->radius, skin = dash->skin;
    float share = 0, first_gap = 0, gap;
    crmd_nearest nearest;
    for (int round = 0;; round++) {
        nearest = crmd_convex_nearest(convex, crmd_add_scaled(start, path, share));
        gap = nearest.distance - clearance;
        if (round == 0) first_gap = gap;
        const float closing = -crmd_dot(nearest.normal, path), spare = gap - 0.5f * skin;
        if (spare < 0.125f * skin && (round > 0 || spare < 0)) break;
        if (closing * (crm_min(dash->share, 1) - share) <= spare) return;
        // One that lies on the surface is held where it is, or it would creep down any slope.
        if ((round == 0 && gap < 1.25f * skin && nearest.on_face) || round == CRMD_PARTICLE_ROUNDS) break;
        share += spare / closing;
    }
    const crmd_vec normal = crmd_rotate(rot, nearest.normal);
    if (crmd_length_squared(one_way) > 0 && (first_gap < 0 || crmd_dot(one_way, normal) < CRMD_ONE_WAY_COSINE)) return;
    if (share == dash->share && skin - gap <= dash->lift) return;
    dash->share = share;
    dash->lift = skin - gap;
    dash->normal = crmd_rotate(dash->frame.rot, normal);
    dash->carried = dash->drift;
}

static void crmd_dash_at_part(crmd_probe *probe, int index) {
    crmd_particle_cast *dash = (crmd_particle_cast *)probe->context;
    crmd_part part;
    crmd_load_part(dash->world, dash->solid, index, &part);
    if (part.shape->sensor || (part.one_sided && crmd_dot(part.normal, crmd_sub(dash->start, part.frame.position)) < 0))
        return;
    crmd_dash_at_convex(dash, &part.convex, crmd_frame_local(part.frame, dash->start),
                        crmd_unrotate(part.frame.rot, dash->path), part.frame.rot, part.one_way);
    probe->limit = crm_min(dash->share, 1);
}

// A shape that has moved is met where it has ended up, by a particle that starts as far ahead as the shape had to go.
static void crmd_dash_at_shape(void *context, int shape) {
    crmd_particle_cast *dash = (crmd_particle_cast *)context;
    const crmd_world *world = dash->world;
    const crmd_shape_record *record = dash->solid = &world->shapes.record[shape];
    if (!crmd_stops_particles(record, dash->def) ||
        (dash->fixed && crmd_body_is(world, record->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)))
        return;
    dash->frame = crmd_shape_frame(world, record);
    dash->drift = crmd_zero();
    if (crmd_body_is(world, record->body, CRMD_IS_AWAKE)) {
        const crmd_frame before = world->bodies.start_transform[record->body].frame,
                         now = world->bodies.transform[record->body].frame;
        const crmd_vec arm = crmd_sub(dash->from, crmd_lerp(now.position, before.position, dash->left));
        dash->drift = crmd_add(crmd_sub(now.position, before.position),
                               crmd_sub(crmd_rotate(now.rot, crmd_unrotate(before.rot, arm)), arm));
    }
    const crmd_vec start = crmd_add_scaled(dash->from, dash->drift, dash->left);
    const crmd_vec path = crmd_add_scaled(dash->move, dash->drift, -dash->left);
    dash->start = crmd_frame_local(dash->frame, start);
    dash->path = crmd_unrotate(dash->frame.rot, path);
    if (record->terrain) {
        const crmd_bounds box =
            crmd_bounds_grow(crmd_bounds_make(dash->start, dash->start), dash->def->radius + dash->skin);
        crmd_probe probe = {box, dash->path, crm_min(dash->share, 1), crmd_dash_at_part, dash};
        crmd_probe_parts(world, record, &probe);
        return;
    }
    const crmd_convex convex = crmd_shape_convex(world, record);
    crmd_dash_at_convex(dash, &convex, dash->start, dash->path, crmd_rot_identity(), record->one_way);
}

void crmd_visit_shapes_in(const crmd_world *world, crmd_bounds box, void (*visit)(void *, int), void *context) {
    for (int which = CRMD_TREES - 1; which >= 0; which--) {
        const crmd_tree *tree = &world->shapes.trees[which];
        if (tree->leaves) crmd_tree_query(tree, tree->root, box, visit, context);
    }
}

// Returns whether it hits.
static bool crmd_make_dash(crmd_particle_cast *dash, crmd_vec from, crmd_vec move) {
    dash->from = from;
    dash->move = move;
    dash->share = 2;
    const crmd_bounds box = crmd_bounds_grow(crmd_bounds_make(from, from), dash->def->radius + dash->skin);
    crmd_visit_shapes_in(dash->world, crmd_bounds_sweep(box, move), crmd_dash_at_shape, dash);
    return dash->share <= 1;
}

// Where a particle is after it is put clear of what it hit. Nothing that moves may lift it into what does not.
static crmd_vec crmd_lift_particle(const crmd_particle_cast *hit, crmd_vec position) {
    crmd_vec lift = crmd_scale(hit->normal, hit->lift);
    crmd_particle_cast dash = *hit;
    dash.fixed = true;
    if (hit->lift > hit->skin && crmd_make_dash(&dash, position, lift) && dash.lift <= dash.skin)
        lift = crmd_scale(lift, dash.share);
    return crmd_add(position, lift);
}

// Gives a particle its velocity after a hit. If that is too little to leave the surface for the time that is left, it
// slides instead, and its acceleration becomes that of the slide. Returns whether it slides.
static bool crmd_rebound_particle(const crmd_particle_cast *hit, float seconds, crmd_vec *velocity,
                                  crmd_vec *acceleration) {
    const crmd_particles_def *def = hit->def;
    const crmd_vec normal = hit->normal, surface = crmd_scale(hit->carried, 1 / hit->world->seconds);
    const crmd_vec relative = crmd_sub(*velocity, surface);
    const float parting = crmd_dot(relative, normal), closing = crm_max(-parting, 0);
    const float press = crm_max(-crmd_dot(*acceleration, normal), 0);
    float rebound = parting > 0 ? parting : def->restitution * closing;
    const bool slides = rebound < 0.5f * press * hit->world->seconds;
    if (slides) rebound = 0;
    crmd_vec slip = crmd_add_scaled(relative, normal, -parting);
    slip = crmd_scale(slip, crmd_share_left(crmd_length(slip), def->friction * crm_max(rebound - parting, 0)));
    *velocity = crmd_add_scaled(crmd_add(surface, slip), normal, rebound);
    if (!slides || seconds < CRMD_MIN_STEP) return slides;
    const crmd_vec unchecked = crmd_add_scaled(slip, crmd_add_scaled(*acceleration, normal, press), seconds);
    const float kept = crmd_share_left(crmd_length(unchecked), def->friction * press * seconds);
    *acceleration = crmd_scale(crmd_sub(crmd_scale(unchecked, kept), slip), 1 / seconds);
    return true;
}

// One that slides along a surface and into the last that it slid on can only follow the groove between them.
static void crmd_follow_groove(const crmd_particle_cast *hit, crmd_vec last_normal, float seconds, crmd_vec *velocity,
                               crmd_vec *acceleration) {
    const crmd_vec out = crmd_add_scaled(last_normal, hit->normal, -crmd_dot(last_normal, hit->normal));
    const crmd_vec slip = crmd_add_scaled(*velocity, hit->carried, -1 / hit->world->seconds);
    const float squared = crmd_length_squared(out);
    if (squared < 1e-6f || crmd_dot(crmd_add_scaled(slip, *acceleration, 0.5f * seconds), out) >= 0) return;
    *velocity = crmd_add_scaled(*velocity, out, -crmd_dot(slip, out) / squared);
    *acceleration = crmd_add_scaled(*acceleration, out, -crmd_dot(*acceleration, out) / squared);
}

bool crmd_bounce_particle(const crmd_world *world, const crmd_particles_def *def, float seconds, crmd_vec gain,
                          crmd_vec *position, crmd_vec *velocity) {
    const float farthest = crmd_dot(crmd_abs(*position), crmd_splat(1)) + crmd_length(*velocity) * seconds;
    if (!(farthest < CRM_MAX_NUMBER)) return false;
    crmd_particle_cast dash;
    dash.world = world;
    dash.def = def;
    dash.fixed = false;
    dash.lift = 0;
    dash.skin = crmd_particle_skin(world, farthest);
    crmd_vec at = *position, now = crmd_sub(*velocity, gain), move = crmd_scale(*velocity, seconds);
    crmd_vec acceleration = crmd_scale(gain, 2 / crm_max(seconds, CRMD_MIN_STEP));
    crmd_vec slid_on = crmd_zero();
    for (int bounce = 0; bounce < CRMD_PARTICLE_BOUNCES; bounce++) {
        dash.left = seconds / world->seconds;
        const bool stays = bounce > 0 && crmd_length_squared(move) == 0;
        if (stays || !crmd_make_dash(&dash, at, move)) {
            if (bounce == 0) return false;
            at = crmd_add(at, move);
            now = crmd_add_scaled(now, acceleration, seconds);
            break;
        }
        at = crmd_lift_particle(&dash, crmd_add_scaled(at, move, dash.share));
        now = crmd_add_scaled(now, acceleration, dash.share * seconds);
        seconds -= dash.share * seconds;
        const bool slides = crmd_rebound_particle(&dash, seconds, &now, &acceleration);
        if (slides) crmd_follow_groove(&dash, slid_on, seconds, &now, &acceleration);
        if (slides && bounce == CRMD_PARTICLE_BOUNCES - 1) now = crmd_scale(dash.carried, 1 / world->seconds);
        slid_on = slides ? dash.normal : crmd_zero();
        move = crmd_scale(crmd_add_scaled(now, acceleration, 0.5f * seconds), seconds);
    }
    *position = at;
    *velocity = crmd_sub(now, gain);
    return true;
}

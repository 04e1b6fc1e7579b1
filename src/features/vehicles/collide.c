// Each candidate gives the plane that best separates it from the wheel. One that faces up the suspension is ground, and
// bounds its length by
//
//   reach = length + gap / cosine,   cosine = normal . axis
//
// which is one Newton step of a shape cast, from where the last substep left the wheel. The least reach wins. A convex
// shape is all behind its plane, so the edge of a neighbour that is flush with the ground never does: seams are not
// felt. A plane that is too steep for that is an obstacle, which pushes the chassis directly.
#include "features/vehicles/collide.h"

#include "collision/parts.h"
#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/facet.h"
#include "geometry/nearest.h"

// The least cosine of ground. At a steeper plane the spring would push back with over four times its own force. Past
// the same angle downwards, the tyre is in its arch and meets nothing.
#define CRMD_MIN_GROUND_COSINE 0.25f

// As a fraction of the radius: how far into a one-way shape a wheel may be, and still be on top of it.
#define CRMD_ONE_WAY_WHEEL_DEPTH 0.15f

// Debris under this cosine is pushed out of the way, and the rest is rolled over unfelt.
#define CRMD_MAX_DEBRIS_COSINE 0.9f

// As a fraction of the radius: how far a tyre gives where it meets two surfaces at once. And the cosine between two
// that are too alike for that to matter.
#define CRMD_TIRE_GIVE 0.03f
#define CRMD_ALIKE_COSINE 0.995f

// An edge is left to the general routines if it takes more iterations than this, or if the square of the sine between
// its normal and the axle is under this, where the nearest point jumps across the wheel's side.
enum { CRMD_EDGE_ITERATIONS = 6 };
#define CRMD_MIN_UPRIGHTNESS 0.05f

// Two normals with this cosine are those of one face.
#define CRMD_ONE_FACE_COSINE 0.99999f

// A wheel, as a candidate that had not moved since the start of the step would see it.
typedef struct crmd_wheel_view {
    crmd_vec hub, axis;
    crmd_spin axle;
    crmd_rot turn; // of the candidate since then
    bool moved;
} crmd_wheel_view;

typedef struct crmd_wheel_query {
    const crmd_world *world;
    crmd_wheel_work *wheel;
    int chassis;
    float elapsed;
    crmd_wheel_view view; // for those that do not move
    crmd_vec travel;
    float radius, rounding, tolerance;
    float margin;        // the greatest gap that could matter, but for the suspension's extension
    float drop;          // the extension at which it would meet the best ground so far, or else the most that matters
    float ground_offset; // of that ground's plane, along its normal
    crmd_wheel_plane second; // the best ground that is unlike that
    float second_drop;
    float face_lead; // by which a face may be farther than the best ground and still replace it, if that is an edge
} crmd_wheel_query;

static crmd_wheel_view crmd_view_from_moving(const crmd_wheel_query *query, const crmd_wheel_candidate *candidate) {
    const int body = candidate->surface->body;
    const crmd_velocity delta = crmd_displacement_at(query->world, body, query->elapsed);
    const crmd_vec center = crmd_offset_between(query->world, query->chassis, body);
    const crmd_rot turn = crmd_rot_exp(delta.angular);
    const crmd_wheel_view view = {
        crmd_add(center, crmd_unrotate(turn, crmd_sub(crmd_sub(query->view.hub, delta.linear), center))),
        crmd_unrotate(turn, query->view.axis), crmd_spin_rotate(crmd_rot_inverse(turn), query->view.axle), turn, true};
    return view;
}

// The point of the wheel that is deepest in a plane.
CRM_INLINE crmd_vec crmd_lowest_point_of_wheel(const crmd_wheel_query *query, const crmd_wheel_view *view,
                                               crmd_vec normal) {
    return crmd_add(view->hub, crmd_wheel_support(view->axle, query->radius, query->rounding, normal));
}

// From the hub to the far side of the wheel, against a normal.
CRM_INLINE float crmd_wheel_depth(const crmd_wheel_query *query, const crmd_wheel_view *view, crmd_vec normal) {
    const float lean = crmd_dot(normal, crmd_spin_as_vec(view->axle));
    return query->rounding + (query->radius - query->rounding) * crm_sqrt(crm_max(1 - lean * lean, 0));
}

static bool crmd_one_way_holds_wheel(const crmd_wheel_query *query, const crmd_wheel_candidate *candidate,
                                     crmd_vec normal, float gap) {
    if (crmd_dot(candidate->one_way, normal) < CRMD_ONE_WAY_COSINE) return false;
    const float closing = crm_max(-crmd_dot(query->travel, normal), 0);
    return gap > -CRMD_ONE_WAY_WHEEL_DEPTH * query->radius - closing ||
           query->wheel->motion.ground.id == crmd_shape_handle(query->world, candidate->shape).id;
}

CRM_INLINE bool crmd_is_unlike_ground(const crmd_wheel_query *query, crmd_vec normal) {
    return query->wheel->ground.candidate && crmd_dot(normal, query->wheel->ground.normal) < CRMD_ALIKE_COSINE;
}

// Keeps a plane if it is the best ground, the next best that is unlike that, or the nearest obstacle. That of an edge
// or a corner holds only near it.
static void crmd_offer_plane(crmd_wheel_query *query, const crmd_wheel_view *view,
                             const crmd_wheel_candidate *candidate, crmd_vec normal, float gap, bool on_face) {
    crmd_wheel_work *wheel = query->wheel;
    const float cosine = crmd_dot(normal, view->axis);
    if (crmd_length_squared(candidate->one_way) > 0 && !crmd_one_way_holds_wheel(query, candidate, normal, gap)) return;
    crmd_wheel_plane plane = {candidate, view->moved ? crmd_rotate(view->turn, normal) : normal, gap};
    if (cosine >= CRMD_MIN_GROUND_COSINE && !candidate->is_debris) {
        const bool best = gap + (on_face ? -query->face_lead : query->tolerance) < query->drop * cosine;
        const float other_drop = best ? query->drop : gap / cosine;
        if (crmd_is_unlike_ground(query, plane.normal) && (best || other_drop < query->second_drop)) {
            query->second = best ? wheel->ground : plane;
            query->second_drop = other_drop;
        }
        if (!best) return;
        wheel->ground = plane;
        wheel->cosine = cosine;
        query->drop = gap / cosine;
        query->face_lead = on_face ? 0 : query->tolerance;
        query->ground_offset = crmd_dot(plane.normal, query->view.hub) - crmd_wheel_depth(query, view, normal) - gap;
        return;
    }
    if (cosine < -CRMD_MIN_GROUND_COSINE || gap > (on_face ? query->margin : query->rounding)) return;
    if (candidate->is_debris) {
        if (cosine > CRMD_MAX_DEBRIS_COSINE) return;
        plane.normal = crmd_direction(crmd_add_scaled(plane.normal, query->view.axis, -cosine), plane.normal);
    }
    if (!wheel->obstacle.candidate || gap + (on_face ? 0 : query->tolerance) < wheel->obstacle.gap)
        wheel->obstacle = plane;
}

// The general case, by the same routines as any pair of shapes.
static void crmd_collide_wheel_with_convex(crmd_wheel_query *query, const crmd_wheel_view *view,
                                           const crmd_wheel_candidate *candidate, const crmd_placed_convex *placed) {
    const crmd_placed_convex wheel = crmd_wheel_convex(view->hub, view->axle, query->radius, query->rounding);
    crmd_manifold manifold;
    crmd_query_manifold(&placed->convex, &wheel.convex, crmd_frame_between(placed->frame, wheel.frame),
                        query->margin + crm_max(query->drop, 0), query->tolerance, &manifold);
    const crmd_vec normal = crmd_rotate(placed->frame.rot, manifold.normal);
    const crmd_vec top = crmd_frame_point(placed->frame, crmd_convex_support(&placed->convex, manifold.normal));
    const float gap =
        crmd_dot(normal, crmd_sub(crmd_lowest_point_of_wheel(query, view, normal), top)) - placed->convex.radius;
    if (candidate->one_sided && crmd_dot(normal, candidate->normal) < -CRMD_MIN_GROUND_COSINE) return;
    crmd_offer_plane(query, view, candidate, normal, gap, false);
}

// Whether what is behind a plane at this gap can be neither better ground nor an obstacle.
CRM_INLINE bool crmd_plane_is_clear(const crmd_wheel_query *query, const crmd_wheel_view *view, crmd_vec normal,
                                    float gap) {
    const float cosine = crmd_dot(normal, view->axis);
    if (cosine >= CRMD_MIN_GROUND_COSINE) {
        const float give = crmd_is_unlike_ground(query, normal) ? CRMD_TIRE_GIVE * query->radius : 0;
        return gap + query->tolerance >= (query->drop + give) * cosine && gap > -query->tolerance;
    }
    return gap > query->margin + crm_max(query->drop, 0) * crm_max(cosine, 0);
}

// The same for what may be a face. That wins a tie with an edge, whichever of them is found first.
CRM_INLINE bool crmd_face_is_clear(const crmd_wheel_query *query, const crmd_wheel_view *view, crmd_vec normal,
                                   float gap) {
    return crmd_plane_is_clear(query, view, normal, gap - 2 * query->face_lead);
}

// Whether a point is on or under the plane of the best ground so far.
CRM_INLINE bool crmd_is_under_ground(const crmd_wheel_query *query, crmd_vec point, float radius) {
    return crmd_dot(query->wheel->ground.normal, point) + radius <= query->ground_offset + query->tolerance;
}

CRM_INLINE bool crmd_candidate_is_under_ground(const crmd_wheel_query *query, const crmd_wheel_candidate *candidate) {
    if (!query->wheel->ground.candidate || candidate->moves) return false;
    if (candidate->is_facet) {
        bool under = true;
        CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) under &=
            crmd_is_under_ground(query, candidate->facet.corners[i], 0);
        return under;
    }
    const crmd_placed_convex *placed = &candidate->placed;
    if (crmd_is_unbounded(placed->convex.type)) return false;
    const crmd_vec top =
        crmd_convex_support(&placed->convex, crmd_unrotate(placed->frame.rot, query->wheel->ground.normal));
    return crmd_is_under_ground(query, crmd_frame_point(placed->frame, top), placed->convex.radius);
}

// A facet's normal on the wheel's side. False if that is the back of one that is one-sided.
CRM_INLINE bool crmd_facing_normal(const crmd_wheel_view *view, const crmd_wheel_candidate *candidate,
                                   crmd_vec *normal) {
    const bool behind = crmd_dot(candidate->normal, crmd_sub(view->hub, candidate->facet.corners[0])) < 0;
    *normal = behind ? crmd_neg(candidate->normal) : candidate->normal;
    return !(behind && candidate->one_sided);
}

// Offers a facet's own plane if the wheel would touch it within its edges. Returns zero if that settles the facet, and
// otherwise how far outside them it would.
CRM_INLINE float crmd_collide_wheel_with_face(crmd_wheel_query *query, const crmd_wheel_view *view,
                                              crmd_wheel_candidate *candidate) {
    const crmd_vec *corners = candidate->facet.corners;
    crmd_vec normal;
    if (!crmd_facing_normal(view, candidate, &normal)) return 0;
    const float gap = crmd_dot(normal, crmd_sub(view->hub, corners[0])) - crmd_wheel_depth(query, view, normal);
    if (crmd_face_is_clear(query, view, normal, gap)) return 0;
    const crmd_vec lowest = crmd_lowest_point_of_wheel(query, view, normal);
    for (int i = 0; i < CRMD_DIMENSIONS && !candidate->has_sides; i++)
        candidate->sides[i] = crmd_direction(crmd_facet_outward(corners, candidate->normal, i), crmd_zero());
    candidate->has_sides = true;
    float outside = 0;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const float past = crmd_dot(candidate->sides[i], crmd_sub(lowest, corners[(i + 1) % CRMD_DIMENSIONS]));
        if (past > outside) candidate->missed_side = i;
        outside = crm_max(outside, past);
    }
    if (outside > query->tolerance) return outside;
    crmd_offer_plane(query, view, candidate, normal, gap, true);
    return 0;
}

// Offers the plane that best separates the wheel from a corner of a facet, if all the facet is behind it. Returns
// whether that settles the facet.
static bool crmd_collide_wheel_with_corner(crmd_wheel_query *query, const crmd_wheel_view *view,
                                           const crmd_wheel_candidate *candidate, crmd_vec corner) {
    const crmd_vec side = crmd_spin_as_vec(view->axle), offset = crmd_sub(corner, view->hub);
    const crmd_vec radial = crmd_add_scaled(offset, side, -crmd_dot(offset, side));
    const float core = query->radius - query->rounding;
    const crmd_vec apart =
        crmd_sub(crmd_scale(radial, core / crm_max(crmd_length(radial), crm_max(core, CRM_TINY))), offset);
    const float distance = crmd_length(apart);
    if (distance < query->tolerance) return false;
    const crmd_vec normal = crmd_scale(apart, 1 / distance);
    float rise = 0;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) rise =
        crm_max(rise, crmd_dot(normal, crmd_sub(candidate->facet.corners[i], corner)));
    if (rise > query->tolerance) return crmd_plane_is_clear(query, view, normal, distance - query->rounding - rise);
    crmd_offer_plane(query, view, candidate, normal, distance - query->rounding, false);
    return true;
}

// The same for the edge that the wheel missed the face by. The plane is turned about that edge by Newton's method. With
// n its normal, m the direction in which that turns, a the axle, and q from the edge to the nearest point of the disc
// whose radius is r:
//
//   tan(turn) = m . q / (n . q + r (1 - (m . a)^2 / w^2) / w),   w^2 = 1 - (n . a)^2
//
// Every such plane has the facet behind it, so most facets are dismissed by the first.
static bool crmd_collide_wheel_with_edge(crmd_wheel_query *query, const crmd_wheel_view *view,
                                         const crmd_wheel_candidate *candidate) {
    const int index = candidate->missed_side;
    const crmd_vec from = candidate->facet.corners[(index + 1) % CRMD_DIMENSIONS];
    const crmd_vec to = candidate->facet.corners[(index + CRMD_DIMENSIONS - 1) % CRMD_DIMENSIONS];
    if (CRMD_DIMENSIONS == 2) return crmd_collide_wheel_with_corner(query, view, candidate, from);
    const crmd_vec axle = crmd_spin_as_vec(view->axle), offset = crmd_sub(view->hub, from), edge = crmd_sub(to, from);
    const float core = query->radius - query->rounding;
    crmd_vec normal, across = candidate->sides[index];
    crmd_facing_normal(view, candidate, &normal);
    for (int iteration = 0; iteration < CRMD_EDGE_ITERATIONS; iteration++) {
        const float lean = crmd_dot(normal, axle), upright = 1 - lean * lean, skew = crmd_dot(across, axle);
        if (upright < CRMD_MIN_UPRIGHTNESS || crmd_dot(normal, candidate->sides[index]) < -CRMD_TIRE_TOLERANCE)
            return false;
        const float spoke = core / crm_sqrt(upright);
        const crmd_vec nearest = crmd_add_scaled(offset, crmd_add_scaled(normal, axle, -lean), -spoke);
        const float distance = crmd_dot(normal, nearest), past = crmd_dot(across, nearest);
        if (crmd_plane_is_clear(query, view, normal, distance - query->rounding)) return true;
        if (crm_abs(past) < query->tolerance) {
            const float along = crmd_dot(nearest, edge);
            if (along < 0 || along > crmd_length_squared(edge))
                return crmd_collide_wheel_with_corner(query, view, candidate, along < 0 ? from : to);
            crmd_offer_plane(query, view, candidate, normal, distance - query->rounding, false);
            return true;
        }
        const float curvature_radius = distance + spoke * (1 - skew * skew / upright);
        if (curvature_radius <= 0) return false;
        const float scale = 1 / crm_sqrt(curvature_radius * curvature_radius + past * past);
        const crmd_vec turned = crmd_add_scaled(crmd_scale(normal, curvature_radius * scale), across, past * scale);
        across = crmd_add_scaled(crmd_scale(across, curvature_radius * scale), normal, -past * scale);
        normal = turned;
    }
    return false;
}

// As crmd_collide_wheel_with_face, for a convex shape. The plane that is nearest to the hub is also that nearest to the
// wheel if the wheel is a ball, or if its rim is nearest to the same face.
static float crmd_collide_wheel_with_side(crmd_wheel_query *query, const crmd_wheel_view *view,
                                          const crmd_wheel_candidate *candidate) {
    const crmd_placed_convex *placed = &candidate->placed;
    const crmd_nearest to_hub = crmd_convex_nearest(&placed->convex, crmd_frame_local(placed->frame, view->hub));
    const crmd_vec normal = crmd_rotate(placed->frame.rot, to_hub.normal);
    const crmd_vec spoke = crmd_wheel_support(view->axle, query->radius - query->rounding, 0, normal);
    const float gap = to_hub.distance + crmd_dot(spoke, normal) - query->rounding - placed->convex.radius;
    if (!candidate->is_debris && crmd_face_is_clear(query, view, normal, gap)) return 0;
    if (CRMD_DIMENSIONS > 2) {
        const crmd_nearest to_rim =
            crmd_convex_nearest(&placed->convex, crmd_frame_local(placed->frame, crmd_add(view->hub, spoke)));
        if (crmd_dot(to_rim.normal, to_hub.normal) < CRMD_ONE_FACE_COSINE) return crm_max(gap, query->tolerance);
    }
    crmd_offer_plane(query, view, candidate, normal, gap, to_hub.on_face || crmd_is_unbounded(placed->convex.type));
    return 0;
}

static float crmd_collide_wheel_quickly(crmd_wheel_query *query, const crmd_wheel_view *view,
                                        crmd_wheel_candidate *candidate) {
    return candidate->is_facet ? crmd_collide_wheel_with_face(query, view, candidate)
                               : crmd_collide_wheel_with_side(query, view, candidate);
}

static void crmd_collide_wheel_with_edges(crmd_wheel_query *query, const crmd_wheel_candidate *candidate) {
    if (crmd_candidate_is_under_ground(query, candidate)) return;
    const crmd_wheel_view view = candidate->moves ? crmd_view_from_moving(query, candidate) : query->view;

    if (!candidate->is_facet) {
        crmd_collide_wheel_with_convex(query, &view, candidate, &candidate->placed);
        return;
    }
    if (crmd_collide_wheel_with_edge(query, &view, candidate)) return;
    crmd_facet_buffer buffer;
    crmd_placed_convex placed;
    placed.frame.rot = crmd_rot_identity();
    placed.convex = crmd_facet_convex(&candidate->facet, &buffer, &placed.frame.position);
    crmd_build_facet_hull(&buffer, candidate->normal);
    crmd_collide_wheel_with_convex(query, &view, candidate, &placed);
}

// In a corner, such as at the foot of a kerb, a wheel would flicker between two planes and never come to rest. There
// the reach is a smooth minimum of the two, and the normal follows its gradient, so the spring still has a potential.
// With d the difference of their reaches, up to the tyre's give g:
//
//   reach = least - (g - d)^2 / (4 g),   normal / cosine = (1 - w) n1 / c1 + w n2 / c2,   w = (g - d) / (2 g)
static void crmd_blend_ground_planes(crmd_wheel_query *query) {
    crmd_wheel_work *wheel = query->wheel;
    const crmd_wheel_candidate *first = wheel->ground.candidate, *second = query->second.candidate;
    const float give = CRMD_TIRE_GIVE * query->radius, overlap = give - crm_max(query->second_drop - query->drop, 0);
    if (!second || overlap <= 0 || !crmd_is_unlike_ground(query, query->second.normal) ||
        crmd_candidate_is_under_ground(query, second))
        return;
    if (first->surface->body != second->surface->body && (first->moves || second->moves)) return; // a row has one body
    const float weight = overlap / (2 * give);
    const crmd_vec gradient =
        crmd_add_scaled(crmd_scale(wheel->ground.normal, (1 - weight) / wheel->cosine), query->second.normal,
                        weight / crmd_dot(query->second.normal, wheel->axis));
    wheel->cosine = 1 / crmd_length(gradient);
    wheel->ground.normal = crmd_scale(gradient, wheel->cosine);
    query->drop -= overlap * weight / 2;
}

// Faces come first, from that which the wheel last stood on, since its plane settles most of the rest. Then come edges,
// the likeliest first.
void crmd_collide_wheel(const crmd_world *world, const crmd_vehicle_work *work, int index, crmd_wheel_work *wheel,
                        float elapsed, float h, crmd_vec travel) {
    const crmd_wheel_def *def = &work->wheels[index].def;
    const float rounding = crmd_tire_rounding(def->radius, def->width), approach = h * wheel->candidate_speed;
    const float full_length = crmd_full_length(&work->wheels[index]),
                fall = 2 * crm_max(approach - crmd_dot(travel, wheel->axis), 0);
    crmd_wheel_query query = {world,
                              wheel,
                              work->chassis,
                              elapsed,
                              {wheel->hub, wheel->axis, wheel->axle, crmd_rot_identity(), false},
                              travel,
                              def->radius,
                              rounding,
                              CRMD_TIRE_TOLERANCE * def->radius,
                              rounding + 2 * (crmd_length(travel) + approach),
                              crm_max(full_length, fall) - wheel->motion.length,
                              0,
                              {NULL, crmd_zero(), 0},
                              CRM_HUGE,
                              0};
    wheel->ground.candidate = wheel->obstacle.candidate = NULL;
    crmd_wheel_candidate *candidates =
        wheel->candidate_count ? world->vehicles->step->candidates.at + wheel->first_candidate : NULL;
    int likeliest = -1;
    for (int n = 0, i = wheel->first_tried; n < wheel->candidate_count;
         n++, i = i + 1 < wheel->candidate_count ? i + 1 : 0) {
        crmd_wheel_candidate *candidate = &candidates[i];
        candidate->miss = 0;
        if (crmd_candidate_is_under_ground(&query, candidate)) continue;
        if (candidate->moves) {
            const crmd_wheel_view view = crmd_view_from_moving(&query, candidate);
            candidate->miss = crmd_collide_wheel_quickly(&query, &view, candidate);
        } else {
            candidate->miss = crmd_collide_wheel_quickly(&query, &query.view, candidate);
        }
        if (candidate->miss > 0 && (likeliest < 0 || candidate->miss < candidates[likeliest].miss)) likeliest = i;
    }
    if (likeliest >= 0) crmd_collide_wheel_with_edges(&query, &candidates[likeliest]);
    for (int i = 0; likeliest >= 0 && i < wheel->candidate_count; i++)
        if (i != likeliest && candidates[i].miss > 0) crmd_collide_wheel_with_edges(&query, &candidates[i]);
    if (wheel->ground.candidate) wheel->first_tried = (int)(wheel->ground.candidate - candidates);
    crmd_blend_ground_planes(&query);
    wheel->reach = wheel->ground.candidate ? wheel->motion.length + query.drop : full_length;
}

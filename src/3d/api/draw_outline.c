// A ball, capsule, cylinder or cone is drawn as a surface of revolution. A box or a hull is drawn as its faces, with
// strips along its edges and patches at its corners if it is rounded.
#include "api/draw_outline.h"

#include "base/assert.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

#include <string.h>

// From the middle of a rounded corner to its rim.
enum { CRMD_CORNER_RINGS = 4 };

static void crmd_outline_quad(const crmd_pen *pen, crmd_vec a, crmd_vec b, crmd_vec c, crmd_vec d) {
    crmd_pen_triangle(pen, a, b, c);
    crmd_pen_triangle(pen, a, c, d);
}

// A ball or capsule is a profile spun about its axis. It is drawn as four meridians and the rim of each cap.
static void crmd_outline_round(const crmd_pen *pen, const crmd_convex *convex) {
    enum { QUARTER = CRMD_CIRCLE_STEPS / 4, HALF = 2 * QUARTER };
    const crmd_vec half = convex->type == CRM_BALL ? crmd_zero() : convex->half;
    const crmd_vec axis = crmd_direction(half, crmd_unit(1));
    const bool has_cylinder = crmd_length_squared(half) > 0;
    crmd_vec across[2], spokes[CRMD_CIRCLE_STEPS];
    crm_sincos turns[CRMD_CIRCLE_STEPS];
    crmd_tangents(axis, across);
    across[1] = crmd_cross(axis, across[0]);
    for (int i = 0; i < CRMD_CIRCLE_STEPS; i++) {
        turns[i] = crm_sin_cos((float)i * (2 * CRM_PI / (float)CRMD_CIRCLE_STEPS));
        spokes[i] = crmd_add_scaled(crmd_scale(across[0], turns[i].cos), across[1], turns[i].sin);
    }

    // Rings run from pole to pole. The equator comes twice, once for each end.
    crmd_vec above[CRMD_CIRCLE_STEPS], ring[CRMD_CIRCLE_STEPS];
    for (int level = 0; level <= HALF + 1; level++) {
        const bool first_cap = level <= QUARTER, is_rim = level == QUARTER || level == QUARTER + 1;
        if (level == QUARTER + 1 && !has_cylinder) continue;
        const crm_sincos tilt = turns[first_cap ? level : level - 1];
        const crmd_vec center = crmd_add_scaled(first_cap ? half : crmd_neg(half), axis, convex->radius * tilt.cos);
        for (int i = 0; i < CRMD_CIRCLE_STEPS; i++)
            ring[i] = crmd_add_scaled(center, spokes[i], convex->radius * tilt.sin);
        for (int i = 0; level > 0 && i < CRMD_CIRCLE_STEPS; i++) {
            const int next = (i + 1) % CRMD_CIRCLE_STEPS;
            if (level <= HALF) crmd_pen_triangle(pen, above[i], ring[i], ring[next]);
            if (level > 1) crmd_pen_triangle(pen, above[i], ring[next], above[next]);
            if (i % QUARTER == 0) crmd_pen_line(pen, above[i], ring[i]);
            if (is_rim) crmd_pen_line(pen, ring[i], ring[next]);
        }
        memcpy(above, ring, sizeof ring);
    }
}

// A circle about the y axis, on the surface of a cylinder or cone.
typedef struct crmd_profile_point {
    float radius, y;
    bool is_rim;
} crmd_profile_point;

enum { CRMD_MAX_PROFILE_POINTS = CRMD_CIRCLE_STEPS + 4 };

// From the middle of the base, around the rounding of each rim, to the middle of the top. Returns the count.
static int crmd_revolved_profile(const crmd_convex *convex, crmd_profile_point *profile) {
    const float side = crm_atan2(crmd_rim_radius(convex, 0) - crmd_rim_radius(convex, 1), 2 * convex->half.y);
    const float latitudes[3] = {-CRM_PI / 2, side, CRM_PI / 2};
    const crmd_profile_point bottom = {0, -convex->half.y - convex->radius, false}, top = {0, -bottom.y, false};
    int count = 0;
    profile[count++] = bottom;
    for (int end = 0; end < 2; end++) {
        const float arc = latitudes[end + 1] - latitudes[end], radius = crmd_rim_radius(convex, end);
        const int steps = convex->radius > 0 ? crmd_arc_steps(arc) : 0;
        // A cone's last point is the top itself.
        for (int step = 0; step < steps + (radius > 0 ? 1 : 0); step++) {
            const crm_sincos normal = crm_sin_cos(latitudes[end] + arc * (float)step / (float)crm_max_int(steps, 1));
            const crmd_profile_point point = {radius + convex->radius * normal.cos,
                                              (end ? convex->half.y : -convex->half.y) + convex->radius * normal.sin,
                                              step == 0 || step == steps};
            profile[count++] = point;
        }
    }
    profile[count++] = top;
    CRM_ASSERT(count <= CRMD_MAX_PROFILE_POINTS);
    return count;
}

// Its lines are the rims, and four meridians that show it turn.
static void crmd_outline_revolved(const crmd_pen *pen, const crmd_convex *convex) {
    crmd_profile_point profile[CRMD_MAX_PROFILE_POINTS];
    const int count = crmd_revolved_profile(convex, profile);
    crmd_vec below[CRMD_CIRCLE_STEPS], ring[CRMD_CIRCLE_STEPS];
    for (int level = 0; level < count; level++) {
        const crmd_profile_point point = profile[level];
        for (int i = 0; i < CRMD_CIRCLE_STEPS; i++) {
            const crm_sincos turn = crm_sin_cos((float)i * (2 * CRM_PI / (float)CRMD_CIRCLE_STEPS));
            ring[i] = crmd_make(point.radius * turn.cos, point.y, point.radius * turn.sin);
        }
        for (int i = 0; level > 0 && i < CRMD_CIRCLE_STEPS; i++) {
            const int next = (i + 1) % CRMD_CIRCLE_STEPS;
            if (level < count - 1) crmd_pen_triangle(pen, below[i], ring[i], ring[next]);
            if (level > 1) crmd_pen_triangle(pen, below[i], ring[next], below[next]);
            if (i % (CRMD_CIRCLE_STEPS / 4) == 0) crmd_pen_line(pen, below[i], ring[i]);
            if (point.is_rim) crmd_pen_line(pen, ring[i], ring[next]);
        }
        memcpy(below, ring, sizeof ring);
    }
}

// Step `step` of `steps` along the arc between two unit vectors. From either end it gives the same bits.
static crmd_vec crmd_arc_point(crmd_vec from, crmd_vec to, int step, int steps) {
    if (step == 0 || step == steps) return step == 0 ? from : to;
    const float each = crmd_angle_between(from, to) / (float)steps;
    return crmd_direction(crmd_add(crmd_scale(from, crm_sin_cos(each * (float)(steps - step)).sin),
                                   crmd_scale(to, crm_sin_cos(each * (float)step).sin)),
                          from);
}

// A slice of a rounded corner, from the direction `middle` out to the chord between two others.
static void crmd_outline_corner_slice(const crmd_pen *pen, crmd_vec corner, float radius, crmd_vec middle, crmd_vec a,
                                      crmd_vec b) {
    crmd_vec inner_a = crmd_add_scaled(corner, middle, radius), inner_b = inner_a;
    for (int ring = 1; ring <= CRMD_CORNER_RINGS; ring++) {
        const crmd_vec outer_a = crmd_add_scaled(corner, crmd_arc_point(middle, a, ring, CRMD_CORNER_RINGS), radius);
        const crmd_vec outer_b = crmd_add_scaled(corner, crmd_arc_point(middle, b, ring, CRMD_CORNER_RINGS), radius);
        crmd_pen_triangle(pen, outer_b, outer_a, inner_a);
        if (ring > 1) crmd_pen_triangle(pen, outer_b, inner_a, inner_b);
        inner_a = outer_a;
        inner_b = outer_b;
    }
}

// The rounding at one corner, and along the edges that run from it to later ones.
static void crmd_outline_rounding(const crmd_pen *pen, const crmd_polyhedron *core, int corner, float radius) {
    const crmd_edge *first = core->edges + core->first_edge[corner], *end = core->edges + core->first_edge[corner + 1];
    crmd_vec middle = crmd_zero();
    for (const crmd_edge *edge = first; edge < end; edge++) middle = crmd_add(middle, core->faces[edge->left].normal);
    middle = crmd_direction(middle, crmd_unit(0));

    for (const crmd_edge *edge = first; edge < end; edge++) {
        const crmd_vec left = core->faces[edge->left].normal, right = core->faces[edge->right].normal;
        const crmd_vec from = core->corners[edge->from], to = core->corners[edge->to];
        const int steps = crmd_arc_steps(crmd_angle_between(left, right));
        for (int step = 0; step < steps; step++) {
            const crmd_vec a = crmd_arc_point(left, right, step, steps);
            const crmd_vec b = crmd_arc_point(left, right, step + 1, steps);
            const crmd_vec from_a = crmd_add_scaled(from, a, radius), from_b = crmd_add_scaled(from, b, radius);
            crmd_pen_line(pen, from_a, from_b);
            if (!pen->draw->triangle) continue;
            crmd_outline_corner_slice(pen, from, radius, middle, a, b);
            if (edge->from < edge->to)
                crmd_outline_quad(pen, crmd_add_scaled(to, a, radius), from_a, from_b, crmd_add_scaled(to, b, radius));
        }
    }
}

void crmd_outline_convex(const crmd_pen *pen, const crmd_convex *convex) {
    if (convex->type == CRM_BALL || convex->type == CRM_CAPSULE) {
        crmd_outline_round(pen, convex);
        return;
    }
    if (crmd_is_revolved(convex->type)) {
        crmd_outline_revolved(pen, convex);
        return;
    }
    CRM_ASSERT(convex->type == CRM_BOX || convex->type == CRM_HULL);
    crmd_polyhedron_buffer buffer;
    const crmd_polyhedron core = crmd_polyhedron_of(convex, &buffer);
    const bool rounded = convex->radius > 0;
    for (int index = 0; index < core.face_count; index++) {
        const crmd_face *face = &core.faces[index];
        const uint8_t *loop = core.loops + face->first;
        crmd_vec corners[CRMD_MAX_CORNERS];
        for (int i = 0; i < face->count; i++)
            corners[i] = crmd_add_scaled(core.corners[loop[i]], face->normal, convex->radius);
        crmd_pen_fill(pen, corners, face->count);
        for (int i = 0; i < face->count; i++) {
            // A sharp edge belongs to two faces, and one of them draws it.
            const int next = (i + 1) % face->count;
            if (rounded || loop[i] < loop[next]) crmd_pen_line(pen, corners[i], corners[next]);
        }
    }
    for (int corner = 0; rounded && corner < core.corner_count; corner++)
        crmd_outline_rounding(pen, &core, corner, convex->radius);
}

void crmd_outline_plane(const crmd_pen *pen, crmd_vec normal, float offset, crmd_bounds view) {
    const crmd_vec middle = crmd_lerp(view.min, view.max, 0.5f);
    const crmd_vec foot = crmd_add_scaled(middle, normal, offset - crmd_dot(normal, middle));
    crmd_vec across[2];
    crmd_tangents(normal, across);
    const crmd_vec u = crmd_scale(across[0], crmd_distance(view.min, view.max)), v = crmd_cross(normal, u);
    crmd_vec corners[CRMD_CLIPPED_CORNERS] = {crmd_add(foot, u), crmd_add(foot, v), crmd_sub(foot, u),
                                              crmd_sub(foot, v)};
    int count = 4;
    for (int axis = 0; axis < 3; axis++) {
        count = crmd_pen_clip(corners, count, crmd_unit(axis), crmd_at(view.max, axis));
        count = crmd_pen_clip(corners, count, crmd_neg(crmd_unit(axis)), -crmd_at(view.min, axis));
    }
    crmd_pen_fill(pen, corners, count);
    for (int i = 0; i < count; i++) crmd_pen_line(pen, corners[i], corners[(i + 1) % count]);
}

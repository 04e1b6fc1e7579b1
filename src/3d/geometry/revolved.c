// The operations of cylinders and cones. Most are worked out in the half plane through the axis, where the core is a
// rectangle or a triangle. Their mass is in mass_properties.c, and their manifolds in collide_revolved.c.
#include "geometry/revolved.h"

#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/ray.h"
#include "geometry/submerged.h"

CRM_INLINE crmd_revolved crmd_revolved_in_own_frame(const crmd_convex *c) {
    return crmd_revolved_make(c, crmd_zero(), crmd_unit(1));
}

bool crmd_check_revolved(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    return crmd_check_length(call, "geometry.size.x, the diameter,", geometry->size.x, range) &&
           crmd_check_length(call, "geometry.size.y, the height,", geometry->size.y, range) &&
           (geometry->size.z == geometry->size.x ||
            crm_fail(call, CRM_BAD_ARGUMENT, "geometry.size.z is %g, but must be the diameter, %g",
                     (double)geometry->size.z, (double)geometry->size.x));
}

// The centres of the base and of the top.
const crmd_vec *crmd_corners_of_revolved(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    *count = 2;
    buffer[0] = crmd_make(0, -c->half.y, 0);
    buffer[1] = crmd_make(0, c->half.y, 0);
    return buffer;
}

crmd_vec crmd_support_of_revolved(const crmd_convex *c, crmd_vec direction) {
    const crmd_revolved core = crmd_revolved_in_own_frame(c);
    return crmd_revolved_support(&core, direction);
}

// A unit circle about the axis a reaches |e x a| along a unit vector e.
crmd_bounds crmd_aabb_of_revolved(const crmd_convex *c, crmd_frame frame) {
    const crmd_revolved core = crmd_revolved_at(c, &frame);
    const crmd_vec squares = crmd_mul(core.axis, core.axis), to_top = crmd_scale(core.axis, core.half_height);
    const crmd_vec circle =
        crmd_make(crm_sqrt(squares.y + squares.z), crm_sqrt(squares.x + squares.z), crm_sqrt(squares.x + squares.y));
    const crmd_vec base = crmd_scale(circle, core.base_radius), top = crmd_scale(circle, core.top_radius);
    const crmd_vec high = crmd_max(crmd_sub(base, to_top), crmd_add(top, to_top)),
                   low = crmd_max(crmd_add(base, to_top), crmd_sub(top, to_top));
    return crmd_bounds_grow(crmd_bounds_make(crmd_sub(frame.position, low), crmd_add(frame.position, high)), c->radius);
}

float crmd_max_extent_of_revolved(const crmd_convex *c) { return crmd_length(crmd_make(c->half.x, c->half.y, 0)); }

float crmd_min_extent_of_revolved(const crmd_convex *c) {
    return c->radius - crmd_nearest_on_revolved(c, crmd_zero()).distance;
}

// The point is at `outward` from the axis and `above` the base. The side runs from the base's rim for `slant`, in the
// direction (-sine, cosine), and has the normal (cosine, sine).
crmd_nearest crmd_nearest_on_revolved(const crmd_convex *c, crmd_vec point) {
    const crmd_revolved core = crmd_revolved_in_own_frame(c);
    const crmd_vec spoke = crmd_direction(crmd_make(point.x, 0, point.z), crmd_unit(0));
    const float taper = core.base_radius - core.top_radius, height = 2 * core.half_height;
    const float slant = taper > 0 ? crm_sqrt(taper * taper + height * height) : height;
    const float sine = taper / slant, cosine = height / slant;
    const float outward = crmd_dot(point, spoke), above = point.y + core.half_height;
    const float past_side = (outward - core.base_radius) * cosine + above * sine,
                along_side = above * cosine - (outward - core.base_radius) * sine;
    const crmd_nearest side = crmd_nearest_make(crmd_make(spoke.x * cosine, sine, spoke.z * cosine), past_side, false);

    const bool has_top = core.top_radius > 0, near_top = has_top && point.y > 0;
    const crmd_nearest cap = crmd_nearest_make(crmd_make(0, near_top ? 1.0f : -1.0f, 0),
                                               near_top ? point.y - core.half_height : -above, true);
    if (past_side <= 0 && cap.distance <= 0) return past_side > cap.distance ? side : cap;
    if (cap.distance > 0 && outward <= core.base_radius) return cap;
    if (past_side > 0 && along_side >= 0 && along_side <= slant) return side;
    const bool at_top = along_side > 0.5f * slant;
    const float past_rim = outward - (at_top ? core.top_radius : core.base_radius);
    return crmd_nearest_to_corner(
        crmd_make(spoke.x * past_rim, at_top ? point.y - core.half_height : above, spoke.z * past_rim), side.normal);
}

crmd_ray_entry crmd_cast_ray_at_revolved(const crmd_convex *c, const crmd_ray *ray) {
    return crmd_ray_by_newton(c, ray, CRMD_NEWTON_ITERATIONS);
}

// The polygon that stands for a cap has this many corners, and so its sides are within 2% of the radius.
enum { CRMD_CAP_CORNERS = 16 };

// The cosines of their angles.
static const float crmd_cap_cosines[CRMD_CAP_CORNERS] = {
    1,  0.92387953f,  0.70710678f,  0.38268343f,  0, -0.38268343f, -0.70710678f, -0.92387953f,
    -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f,  0.70710678f,  0.92387953f};

// A cap is turned more squarely than the side up to the angle with this cosine, 45 degrees.
#define CRMD_CAP_COSINE 0.7071f

void crmd_revolved_outline(const crmd_revolved *core, crmd_vec direction, crmd_vec lowest,
                           const crmd_tolerances *tolerances, crmd_outline *outline) {
    const float along = crmd_dot(core->axis, direction), radius = along > 0 ? core->top_radius : core->base_radius;
    outline->normal = along > 0 ? core->axis : crmd_neg(core->axis);
    outline->offset = crmd_dot(outline->normal, core->center) + core->half_height;
    if (crm_abs(along) < CRMD_CAP_COSINE || radius == 0) {
        crmd_revolved_generator(core, crmd_spoke_toward(core->axis, direction), direction, outline->corners);
        outline->count = 2;
        for (int i = 0; i < 2; i++) outline->corners[i] = crmd_add(core->center, outline->corners[i]);
        return;
    }
    // On a level cap, rounding must not choose where the corners are.
    const crmd_vec tie_breaker =
        crmd_scale(crmd_make(0.8f, 0.36f, 0.48f), CRMD_LEAN_FRACTION * tolerances->tolerance / radius);
    const crmd_vec u = crmd_scale(crmd_spoke_toward(core->axis, crmd_add(lowest, tie_breaker)), radius),
                   v = crmd_cross(outline->normal, u);
    const crmd_vec middle = crmd_add_scaled(core->center, outline->normal, core->half_height);
    // A tilted cap gives only its diameter. As it rolls or spins, any other point of its rim would seem to be a corner
    // that is coming down.
    const bool tilted = radius * crmd_length(crmd_cross(core->axis, direction)) > tolerances->slop;
    outline->count = 0;
    for (int i = 0; i < CRMD_CAP_CORNERS; i += tilted ? CRMD_CAP_CORNERS / 2 : 1) {
        const float cosine = crmd_cap_cosines[i],
                    sine = crmd_cap_cosines[(i + 3 * CRMD_CAP_CORNERS / 4) % CRMD_CAP_CORNERS];
        outline->corners[outline->count++] = crmd_add(middle, crmd_add_scaled(crmd_scale(u, cosine), v, sine));
    }
}

// A refined outline has this many sides to each hand of the other's centre, over at most this angle in radians. Three
// more corners go round the rest.
enum { CRMD_ARC_SIDES = (CRMD_CAP_CORNERS - 4) / 2 };
#define CRMD_MAX_ARC 0.8f

// A circle of radius r at the distance d from the axis spans asin(r / d) each way, which is under 1.12 r / d for such
// an arc. Sides need be no shorter than keeps them within the tolerance.
void crmd_refine_cap_outline(const crmd_revolved *core, crmd_vec direction, const crmd_outline *other, float tolerance,
                             crmd_outline *outline) {
    const float along = crmd_dot(core->axis, direction), radius = along > 0 ? core->top_radius : core->base_radius;
    if (crm_abs(along) < CRMD_CAP_COSINE || radius == 0) return;
    crmd_vec center = crmd_zero();
    for (int i = 0; i < other->count; i++) center = crmd_add_scaled(center, other->corners[i], 1 / (float)other->count);
    float reach = 0;
    for (int i = 0; i < other->count; i++)
        reach = crm_max(reach, crmd_length_squared(crmd_sub(other->corners[i], center)));
    reach = crm_sqrt(reach);
    const crmd_vec offset = crmd_sub(center, core->center);
    const float distance = crmd_length(crmd_cross(core->axis, offset));
    if (distance + reach < crmd_cap_cosines[1] * radius || 1.12f * reach >= CRMD_MAX_ARC * distance) return;
    const float step = crm_max(1.12f * reach / (distance * (float)CRMD_ARC_SIDES), crm_sqrt(2 * tolerance / radius));
    if (step * (float)CRMD_ARC_SIDES > CRMD_MAX_ARC) return;

    const crmd_vec u = crmd_scale(crmd_spoke_toward(core->axis, offset), radius), v = crmd_cross(outline->normal, u);
    const crmd_vec middle = crmd_add_scaled(core->center, outline->normal, core->half_height);
    outline->count = 0;
    for (int i = -CRMD_ARC_SIDES; i <= CRMD_ARC_SIDES; i++) {
        const crm_sincos turn = crm_sin_cos(step * (float)i);
        outline->corners[outline->count++] = crmd_add(middle, crmd_add_scaled(crmd_scale(u, turn.cos), v, turn.sin));
    }
    outline->corners[outline->count++] = crmd_add(middle, v);
    outline->corners[outline->count++] = crmd_sub(middle, u);
    outline->corners[outline->count++] = crmd_sub(middle, v);
}

void crmd_revolved_incident_points(const crmd_convex *c, const crmd_frame *frame, crmd_vec direction,
                                   const crmd_tolerances *tolerances, crmd_clip_points *points) {
    const crmd_revolved core = crmd_revolved_at(c, frame);
    crmd_outline outline;
    crmd_revolved_outline(&core, direction, direction, tolerances, &outline);
    points->count = outline.count;
    for (int i = 0; i < outline.count; i++) points->at[i] = outline.corners[i];
}

// For buoyancy, the core is a prism or pyramid with this many sides. Its submerged fraction is within 0.2% of the
// truth.
enum { CRMD_SUBMERGED_SIDES = 32 };

// An edge of the prism faces `up`, so that the result is symmetric and does not change with spin about the axis.
float crmd_revolved_fraction_below(const crmd_convex *c, crmd_vec up, float level, crmd_vec *center) {
    const crmd_revolved core = crmd_revolved_in_own_frame(c);
    const crmd_vec u = crmd_spoke_toward(core.axis, up), v = crmd_cross(core.axis, u), apex = crmd_scale(up, level);
    const crm_sincos step = crm_sin_cos(2 * CRM_PI / (float)CRMD_SUBMERGED_SIDES);
    crmd_vec base[CRMD_SUBMERGED_SIDES], top[CRMD_SUBMERGED_SIDES], moment = crmd_zero();
    // Seen from outside, both run counter-clockwise.
    for (int i = 0; i < CRMD_SUBMERGED_SIDES; i++) {
        const crm_sincos turn = crm_sin_cos(2 * CRM_PI * (float)i / (float)CRMD_SUBMERGED_SIDES);
        crmd_vec ends[2];
        crmd_revolved_generator(&core, crmd_add_scaled(crmd_scale(u, turn.cos), v, turn.sin), up, ends);
        base[CRMD_SUBMERGED_SIDES - 1 - i] = crmd_sub(ends[0], apex);
        top[i] = crmd_sub(ends[1], apex);
    }
    float volume = 0;
    crmd_add_submerged_face(base, CRMD_SUBMERGED_SIDES, up, &volume, &moment);
    crmd_add_submerged_face(top, CRMD_SUBMERGED_SIDES, up, &volume, &moment);
    for (int i = 0, before = CRMD_SUBMERGED_SIDES - 1; i < CRMD_SUBMERGED_SIDES; before = i++) {
        const crmd_vec side[4] = {base[CRMD_SUBMERGED_SIDES - 1 - before], base[CRMD_SUBMERGED_SIDES - 1 - i], top[i],
                                  top[before]};
        crmd_add_submerged_face(side, 4, up, &volume, &moment);
    }
    const bool is_cone = core.top_radius == 0;
    const float area = 0.5f * (float)CRMD_SUBMERGED_SIDES * step.sin * core.base_radius * core.base_radius;
    const float whole = area * 2 * core.half_height / (is_cone ? 3.0f : 1.0f);
    *center = crmd_add_scaled(apex, moment, 1 / crm_max(volume, CRM_TINY));
    if (is_cone) center->y += core.half_height / 2;
    return crm_clamp(volume / crm_max(whole, CRM_TINY), 0, 1);
}

// The submerged volume and the centre of buoyancy. Every region is made of half spaces, and the part of a shape in one
// is found in closed form for a ball, by slices for a capsule, and from the faces for a box or a hull.
#include "features/forces/immersion.h"

#include "base/assert.h"
#include "geometry/convex.h"
#include "geometry/polytope.h"
#include "geometry/revolved.h"
#include "geometry/submerged.h"
#include "math/vector.h"

// A capsule is taken as a stack of flat outlines, each with this many corners at either end.
enum { CRMD_CAPSULE_CORNERS = 9, CRMD_CAPSULE_SLICES = CRMD_DIMENSIONS > 2 ? 4 : 1 };

// The squared sine under which a capsule's axis is vertical, so that any plane through it will do for the slices.
#define CRMD_VERTICAL_SINE_SQUARED 1e-8f

// A smaller submerged fraction is none, since its centre would be rounding error.
#define CRMD_MIN_IMMERSION 1e-6f

// The submerged part of a shape.
typedef struct crmd_immersion {
    float fraction;  // of the shape's volume
    crmd_vec moment; // that fraction times the offset of its centre from the whole shape's
} crmd_immersion;

static crmd_immersion crmd_immerse_ball(float radius, crmd_vec up, float level) {
    float center_depth;
    const float fraction = crmd_ball_submerged_fraction(level / radius, &center_depth);
    const crmd_immersion submerged = {fraction, crmd_scale(up, -center_depth * radius)};
    return submerged;
}

// The slices lie in the plane of the axis and of `up`, about which the submerged part is symmetric.
static crmd_immersion crmd_immerse_capsule(const crmd_convex *capsule, crmd_vec up, float level) {
    const crmd_vec along = crmd_direction(capsule->half, up), apex = crmd_scale(up, level);
    crmd_vec tangents[CRMD_DIMENSIONS - 1], arc[CRMD_CAPSULE_CORNERS];
    crmd_tangents(along, tangents);
    const crmd_vec up_across = crmd_add_scaled(up, along, -crmd_dot(up, along));
    const crmd_vec across =
        crmd_length_squared(up_across) > CRMD_VERTICAL_SINE_SQUARED ? crmd_direction(up_across, up) : tangents[0];
    for (int i = 0; i < CRMD_CAPSULE_CORNERS; i++) {
        const crm_sincos turn = crm_sin_cos(CRM_PI * (float)i / (float)(CRMD_CAPSULE_CORNERS - 1));
        arc[i] = crmd_add_scaled(crmd_scale(along, turn.sin), across, -turn.cos);
    }
    crmd_immersion submerged = {0, crmd_zero()};
    float whole = 0;
    for (int slice = 0; slice < CRMD_CAPSULE_SLICES; slice++) {
        // Evenly spaced in latitude, so a slice's radius and its weight are the same cosine.
        const float latitude = CRM_PI * ((float)slice + 0.5f) / (2 * (float)CRMD_CAPSULE_SLICES);
        const float weight = CRMD_CAPSULE_SLICES > 1 ? crm_sin_cos(latitude).cos : 1, radius = weight * capsule->radius;
        crmd_vec to = crmd_neg(crmd_add_scaled(capsule->half, arc[CRMD_CAPSULE_CORNERS - 1], radius));
        for (int i = 0; i < 2 * CRMD_CAPSULE_CORNERS; i++) {
            crmd_vec a = crmd_sub(to, apex);
            to = crmd_scale(crmd_add_scaled(capsule->half, arc[i % CRMD_CAPSULE_CORNERS], radius),
                            i < CRMD_CAPSULE_CORNERS ? 1.0f : -1.0f);
            crmd_vec b = crmd_sub(to, apex);
            const float start = crmd_dot(a, up), end = crmd_dot(b, up);
            float area = weight * crmd_spin_dot(crmd_cross(a, b), crmd_cross(along, across)) / 2;
            whole += area;
            if (start > 0 && end > 0) continue;
            if (start > 0 || end > 0) {
                const float cut = start / (start - end);
                area *= start > 0 ? 1 - cut : cut;
                if (start > 0)
                    a = crmd_lerp(a, b, cut);
                else
                    b = crmd_lerp(a, b, cut);
            }
            submerged.fraction += area;
            submerged.moment = crmd_add_scaled(submerged.moment, crmd_add_scaled(apex, crmd_add(a, b), 1 / 3.0f), area);
        }
    }
    submerged.fraction /= whole;
    submerged.moment = crmd_scale(submerged.moment, 1 / whole);
    return submerged;
}

// Cones from a point of the surface fill the core's submerged part, and the one on the cut itself has no volume.
static float crmd_core_volume_below(const crmd_convex *convex, crmd_vec up, float level, crmd_vec *center) {
    const crmd_vec apex = crmd_scale(up, level);
    crmd_vec corners[CRMD_MAX_CORNERS], normal, moment = crmd_zero();
    float volume = 0;
    for (int face = 0, count; (count = crmd_convex_face(convex, face, corners, &normal)) > 0; face++) {
        for (int i = 0; i < count; i++) corners[i] = crmd_sub(corners[i], apex);
        crmd_add_submerged_face(corners, count, up, &volume, &moment);
    }
    *center = crmd_add_scaled(apex, moment, crm_inverse_or_zero(crm_max(volume, CRM_TINY)));
    return volume;
}

// The part of a shape that is less than `level` along `up`, in its own frame. One that is rounded around a solid core
// counts as that core, stretched to the same height.
static crmd_immersion crmd_immerse_below(const crmd_convex *convex, const crmd_mass_properties *properties, crmd_vec up,
                                         float level) {
    const float top = crmd_dot(crmd_convex_support(convex, up), up), radius = convex->radius;
    const float bottom = crmd_dot(crmd_convex_support(convex, crmd_neg(up)), up);
    crmd_immersion submerged = {level >= top + radius ? 1.0f : 0, crmd_zero()};
    if (level >= top + radius || level <= bottom - radius) return submerged;
    if (convex->type == CRM_BALL) return crmd_immerse_ball(radius, up, level);
    if (convex->type == CRM_CAPSULE) return crmd_immerse_capsule(convex, up, level);
    level = bottom + (level - bottom + radius) * (top - bottom) / (top - bottom + 2 * radius);
    if (crmd_is_revolved(convex->type)) {
        submerged.fraction = crmd_revolved_fraction_below(convex, up, level, &submerged.moment);
        submerged.moment = crmd_scale(submerged.moment, submerged.fraction);
        return submerged;
    }
    CRM_ASSERT(crmd_convex_face_count(convex) > 0 || properties->volume == 0);
    crmd_vec center = properties->center, submerged_center;
    const float whole = radius > 0 ? crmd_core_volume_below(convex, crmd_zero(), 0, &center) : properties->volume;
    submerged.fraction =
        crm_clamp(crmd_core_volume_below(convex, up, level, &submerged_center) / crm_max(whole, CRM_TINY), 0, 1);
    submerged.moment = crmd_scale(crmd_sub(submerged_center, center), submerged.fraction);
    return submerged;
}

float crmd_immerse(const crmd_convex *convex, const crmd_mass_properties *properties, crmd_dframe frame,
                   const crmd_region_record *region, crmd_vec *center) {
    const crmd_vec offset = crmd_offset_from(region->position, frame.position);
    const int slabs = region->type == CRM_BOX ? (int)CRMD_DIMENSIONS : (int)(region->type != CRM_NO_GEOMETRY);
    float fraction = 1;
    *center = properties->center;
    for (int i = 0; i < slabs; i++) {
        const crmd_vec axis = region->type == CRM_BALL ? crmd_direction(offset, crmd_unit(1)) : region->axes[i];
        const crmd_vec up = crmd_unrotate(frame.rot, axis);
        const float height = crmd_dot(offset, axis), half = crmd_at(region->half, i);
        crmd_immersion submerged = crmd_immerse_below(convex, properties, up, half - height);
        if (region->type != CRM_PLANE) {
            const crmd_immersion beneath = crmd_immerse_below(convex, properties, up, -half - height);
            submerged.fraction -= beneath.fraction;
            submerged.moment = crmd_sub(submerged.moment, beneath.moment);
        }
        if (submerged.fraction < CRMD_MIN_IMMERSION) return 0;
        fraction *= submerged.fraction;
        *center = crmd_add_scaled(*center, submerged.moment, 1 / submerged.fraction);
    }
    return fraction;
}

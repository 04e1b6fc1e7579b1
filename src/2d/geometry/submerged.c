// A circular segment in closed form, and an edge by clipping it.
#include "geometry/submerged.h"

#include "math/frame.h"
#include "math/vector.h"

// With h the height and c = sqrt(1 - h^2): fraction = (acos(-h) + h c) / pi, and moment = 2 c^3 / (3 pi).
float crmd_ball_submerged_fraction(float height, float *moment) {
    const float half_chord = crm_sqrt((1 - height) * (1 + height));
    *moment = 2 / (3 * CRM_PI) * half_chord * half_chord * half_chord;
    return (crm_atan2(half_chord, -height) + height * half_chord) / CRM_PI;
}

void crmd_add_submerged_face(const crmd_vec *corners, int count, crmd_vec up, float *volume, crmd_vec *moment) {
    crmd_vec from = corners[0], to = corners[count - 1];
    const float start = crmd_dot(from, up), end = crmd_dot(to, up);
    if (start > 0 && end > 0) return;
    if (start > 0)
        from = crmd_lerp(from, to, start / (start - end));
    else if (end > 0)
        to = crmd_lerp(from, to, start / (start - end));
    const float area = crmd_cross(from, to) / 2;
    *volume += area;
    *moment = crmd_add_scaled(*moment, crmd_add(from, to), area / 3);
}

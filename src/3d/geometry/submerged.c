// A spherical cap in closed form, and a face by clipping it and summing tetrahedra.
#include "geometry/submerged.h"

#include "math/frame.h"
#include "math/vector.h"

// The radius is a cube root, which the C library does not give alike everywhere. Square roots give the first guess,
// cubed^(21/64), and Newton's method refines it.
float crmd_cross_section(float volume) {
    const float cubed = crm_max(volume * (3 / (4 * CRM_PI)), CRM_TINY), fourth = crm_sqrt(crm_sqrt(cubed));
    const float sixteenth = crm_sqrt(crm_sqrt(fourth));
    float radius = fourth * sixteenth * crm_sqrt(crm_sqrt(sixteenth));
    for (int iteration = 0; iteration < 4; iteration++) radius = (2 * radius + cubed / (radius * radius)) / 3;
    return CRM_PI * radius * radius;
}

// With h the height: fraction = (1 + h)^2 (2 - h) / 4, and moment = 3 (1 - h^2)^2 / 16.
float crmd_ball_submerged_fraction(float height, float *moment) {
    const float squared = (1 - height) * (1 + height);
    *moment = 3 / 16.0f * squared * squared;
    return (1 + height) * (1 + height) * (2 - height) / 4;
}

void crmd_add_submerged_face(const crmd_vec *corners, int count, crmd_vec up, float *volume, crmd_vec *moment) {
    crmd_vec first = crmd_zero(), last = crmd_zero();
    int kept = 0;
    for (int i = 0; i < 2 * count; i++) {
        // Each corner, and then the crossing on the edge that leaves it.
        const crmd_vec from = corners[i / 2], to = corners[(i / 2 + 1) % count];
        const float start = crmd_dot(from, up), end = crmd_dot(to, up);
        const bool is_crossing = i % 2 == 1;
        if (is_crossing ? (start > 0) == (end > 0) : start > 0) continue;
        const crmd_vec point = is_crossing ? crmd_lerp(from, to, start / (start - end)) : from;
        if (kept++ == 0) first = last = point;
        const float cone = crmd_dot(first, crmd_cross(crmd_sub(last, first), crmd_sub(point, first))) / 6;
        *volume += cone;
        *moment = crmd_add_scaled(*moment, crmd_add(first, crmd_add(last, point)), cone / 4);
        last = point;
    }
}

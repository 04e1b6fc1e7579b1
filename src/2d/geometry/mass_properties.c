// The area, centre and inertia of convex shapes in the plane. A rounded one is cut into its core, a rectangle on each
// edge and a sector at each corner (Steiner's decomposition), which is exact.
#include "geometry/mass_properties.h"

#include "carom/carom.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// The integrals of 1, of position and of squared distance, about the origin.
typedef struct crmd_moments {
    double area, x, y, squared;
} crmd_moments;

// Adds a region whose moments are given about `origin`.
static void crmd_moments_add(crmd_moments *sum, crmd_vec origin, double area, double x, double y, double squared) {
    const double ox = origin.x, oy = origin.y;
    sum->area += area;
    sum->x += x + area * ox;
    sum->y += y + area * oy;
    sum->squared += squared + 2 * (ox * x + oy * y) + area * (ox * ox + oy * oy);
}

// Each edge from p to q adds
//     the triangle to the origin: area A = (p x q) / 2, first moment A (p + q) / 3, squared A (p.p + p.q + q.q) / 6
//     the rectangle on it:        area A = length r, squared A (length^2 + r^2) / 12 about its centre
//     the sector at q:            area angle r^2 / 2, first moment chord r^3 / 3, squared angle r^4 / 4 about q
static crmd_moments crmd_polygon_moments(const crmd_polygon *polygon, float radius) {
    const double r = radius;
    crmd_moments sum = {0, 0, 0, 0};
    for (int i = 0; i < polygon->count; i++) {
        const int next = crmd_polygon_next(polygon, i);
        const crmd_vec p = polygon->corners[i], q = polygon->corners[next];
        const crmd_vec normal = polygon->normals[i], turned = polygon->normals[next];

        const double triangle = ((double)p.x * q.y - (double)p.y * q.x) / 2;
        crmd_moments_add(&sum, crmd_zero(), triangle, triangle * ((double)p.x + q.x) / 3,
                         triangle * ((double)p.y + q.y) / 3,
                         triangle * ((double)crmd_dot(p, p) + crmd_dot(p, q) + crmd_dot(q, q)) / 6);
        if (radius == 0) continue;

        const double length = crmd_distance(p, q), rectangle = length * r;
        crmd_moments_add(&sum, crmd_add_scaled(crmd_lerp(p, q, 0.5f), normal, radius / 2), rectangle, 0, 0,
                         rectangle * (length * length + r * r) / 12);

        const double angle = crm_atan2(crm_abs(crmd_cross(normal, turned)), crmd_dot(normal, turned));
        const crmd_vec chord = crmd_right_of(crmd_sub(turned, normal));
        crmd_moments_add(&sum, q, angle * r * r / 2, chord.x * r * r * r / 3, chord.y * r * r * r / 3,
                         angle * r * r * r * r / 4);
    }
    return sum;
}

crmd_mass_properties crmd_mass_of_ball(const crmd_convex *c) {
    const float area = CRM_PI * c->radius * c->radius;
    const crmd_mass_properties properties = {area, crmd_zero(), area * c->radius * c->radius / 2};
    return properties;
}

// The centre is first / area, and by the parallel axis theorem the inertia about it is squared - |first|^2 / area.
crmd_mass_properties crmd_mass_of_hull(const crmd_convex *c) {
    crmd_polygon_buffer buffer;
    const crmd_polygon polygon = crmd_polygon_of(c, &buffer);
    const crmd_moments sum = crmd_polygon_moments(&polygon, c->radius);
    if (sum.area <= 0) return crmd_no_mass(c);
    const crmd_mass_properties properties = {(float)sum.area,
                                             crmd_make((float)(sum.x / sum.area), (float)(sum.y / sum.area)),
                                             (float)(sum.squared - (sum.x * sum.x + sum.y * sum.y) / sum.area)};
    return properties;
}

// A box is a polygon whose centre is exactly the origin, by symmetry.
crmd_mass_properties crmd_mass_of_box(const crmd_convex *c) {
    crmd_mass_properties properties = crmd_mass_of_hull(c);
    properties.center = crmd_zero();
    return properties;
}

// So is a capsule, with two edges.
crmd_mass_properties crmd_mass_of_capsule(const crmd_convex *c) { return crmd_mass_of_box(c); }

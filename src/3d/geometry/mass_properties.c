// The volume, centre and inertia of convex shapes in space. A rounded one is cut into its core, a slab on each face, a
// wedge of a cylinder on each edge and a sector of a ball at each corner (Steiner's decomposition), which is exact.
#include "geometry/mass_properties.h"

#include "carom/carom.h"
#include "geometry/polytope.h"
#include "math/dvec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <string.h>

// The integrals of 1, of position and of the products of coordinates, about the origin.
typedef struct crmd_moments {
    double volume;
    crmd_dvec first;
    crmd_dvec squares, products; // xx, yy, zz and xy, xz, yz
} crmd_moments;

// Adds the symmetric part of weight * a b^T to the second moments.
static void crmd_moments_add_outer(crmd_moments *sum, crmd_dvec a, crmd_dvec b, double weight) {
    const crmd_dvec mixed = crmd_dvec_make(a.x * b.y + a.y * b.x, a.x * b.z + a.z * b.x, a.y * b.z + a.z * b.y);
    sum->squares = crmd_dvec_add(sum->squares, crmd_dvec_scale(crmd_dvec_mul(a, b), weight));
    sum->products = crmd_dvec_add(sum->products, crmd_dvec_scale(mixed, weight / 2));
}

// Adds a region from its volume and its first moment about `origin`. Its second moments about there are still to add.
static void crmd_moments_add(crmd_moments *sum, crmd_dvec origin, double volume, crmd_dvec first) {
    sum->volume += volume;
    sum->first = crmd_dvec_add(sum->first, crmd_dvec_add(first, crmd_dvec_scale(origin, volume)));
    crmd_moments_add_outer(sum, origin, origin, volume);
    crmd_moments_add_outer(sum, origin, first, 2);
}

// A triangle of a face: the tetrahedron from the origin to it, and the slab of thickness r on it. The tetrahedron has
//     volume V = dot(area, p0) / 3, first moment V total / 4, second moments V (total total^T + sum of p p^T) / 20
// where total = p0 + p1 + p2.
static void crmd_moments_add_triangle(crmd_moments *sum, const crmd_dvec p[3], crmd_dvec normal, double r) {
    const crmd_dvec total = crmd_dvec_add(crmd_dvec_add(p[0], p[1]), p[2]), middle = crmd_dvec_scale(total, 1.0 / 3);
    const crmd_dvec area = crmd_dvec_scale(crmd_dvec_cross(crmd_dvec_sub(p[1], p[0]), crmd_dvec_sub(p[2], p[0])), 0.5);
    const double tetrahedron = crmd_dvec_dot(area, p[0]) / 3, slab = crmd_dvec_dot(area, normal) * r;
    sum->volume += tetrahedron;
    sum->first = crmd_dvec_add(sum->first, crmd_dvec_scale(total, tetrahedron / 4));
    crmd_moments_add_outer(sum, total, total, tetrahedron / 20);
    for (int k = 0; k < 3; k++) crmd_moments_add_outer(sum, p[k], p[k], tetrahedron / 20);
    if (r == 0) return;
    crmd_moments_add(sum, middle, slab, crmd_dvec_scale(normal, slab * r / 2));
    crmd_moments_add_outer(sum, normal, normal, slab * r * r / 3);
    for (int k = 0; k < 3; k++) {
        const crmd_dvec arm = crmd_dvec_sub(p[k], middle);
        crmd_moments_add_outer(sum, arm, arm, slab / 12);
    }
}

static double crmd_dvec_angle(crmd_dvec unit_a, crmd_dvec unit_b) {
    return crm_atan2((float)crmd_dvec_length(crmd_dvec_cross(unit_a, unit_b)), (float)crmd_dvec_dot(unit_a, unit_b));
}

// The isotropic part of a sector of a ball with a given solid angle.
static void crmd_moments_add_sector(crmd_moments *sum, crmd_dvec corner, double solid_angle, double r) {
    const double volume = solid_angle * r * r * r / 3, square = volume * r * r / 5;
    crmd_moments_add(sum, corner, volume, crmd_dvec_make(0, 0, 0));
    sum->squares = crmd_dvec_add(sum->squares, crmd_dvec_make(square, square, square));
}

// The nearer half of an edge's wedge, and the edge's part of the sector at its start: by the divergence theorem, the
// moments of a polygon on the sphere are sums over its arcs.
static void crmd_moments_add_edge(crmd_moments *sum, const crmd_polyhedron *core, crmd_edge edge, double r) {
    const crmd_dvec start = crmd_dvec_of(core->corners[edge.from]);
    const crmd_dvec span = crmd_dvec_between(core->corners[edge.from], core->corners[edge.to]);
    const crmd_dvec left = crmd_dvec_of(core->faces[edge.left].normal);
    const crmd_dvec right = crmd_dvec_of(core->faces[edge.right].normal);
    const crmd_dvec along = crmd_dvec_direction(span), chord = crmd_dvec_sub(left, right);
    const crmd_dvec side = crmd_dvec_direction(chord), outward = crmd_dvec_cross(side, along);
    const crmd_dvec arc = crmd_dvec_scale(outward, -crmd_dvec_length(chord)); // the integral of the normal over it
    const double angle = crmd_dvec_angle(left, right), sine = crmd_dvec_length(crmd_dvec_cross(left, right));
    const double length = crmd_dvec_length(span) / 2, volume = angle * r * r * length / 2, r4 = r * r * r * r;

    crmd_moments_add(sum, crmd_dvec_add(start, crmd_dvec_scale(span, 0.25)), volume,
                     crmd_dvec_scale(arc, r * r * r * length / 3));
    crmd_moments_add_outer(sum, along, along, volume * length * length / 12);
    crmd_moments_add_outer(sum, outward, outward, r4 * length * (angle + sine) / 8);
    crmd_moments_add_outer(sum, side, side, r4 * length * (angle - sine) / 8);

    crmd_moments_add(sum, start, 0, crmd_dvec_scale(along, -angle * r4 / 8));
    crmd_moments_add_outer(sum, along, arc, -r4 * r / 15);
}

static crmd_moments crmd_polyhedron_moments(const crmd_polyhedron *core, double r) {
    crmd_moments sum;
    memset(&sum, 0, sizeof sum);
    for (int f = 0; f < core->face_count; f++) {
        const crmd_face *face = &core->faces[f];
        const uint8_t *loop = core->loops + face->first;
        for (int i = 1; i + 1 < face->count; i++) {
            const crmd_dvec p[3] = {crmd_dvec_of(core->corners[loop[0]]), crmd_dvec_of(core->corners[loop[i]]),
                                    crmd_dvec_of(core->corners[loop[i + 1]])};
            crmd_moments_add_triangle(&sum, p, crmd_dvec_of(face->normal), r);
        }

        // A corner's solid angle is a full turn less the angles of the faces that meet there (Descartes).
        for (int i = 0; i < face->count && r > 0; i++) {
            const crmd_vec corner = core->corners[loop[(i + 1) % face->count]];
            const crmd_dvec back = crmd_dvec_direction(crmd_dvec_between(corner, core->corners[loop[i]]));
            const crmd_dvec on = crmd_dvec_between(corner, core->corners[loop[(i + 2) % face->count]]);
            crmd_moments_add_sector(&sum, crmd_dvec_of(corner), -crmd_dvec_angle(back, crmd_dvec_direction(on)), r);
        }
    }
    for (int i = 0; i < core->corner_count && r > 0; i++) {
        crmd_moments_add_sector(&sum, crmd_dvec_of(core->corners[i]), 2 * (double)CRM_PI, r);
        for (int e = core->first_edge[i]; e < core->first_edge[i + 1]; e++)
            crmd_moments_add_edge(&sum, core, core->edges[e], r);
    }
    return sum;
}

// A cylinder and two half balls; `half` is zero for a ball.
static crmd_moments crmd_capsule_moments(crmd_dvec half, double r) {
    const double h = crmd_dvec_length(half), cylinder = CRM_PI * r * r * 2 * h, ball = CRM_PI * r * r * r * 4 / 3;
    const double across = cylinder * r * r / 4 + ball * r * r / 5;
    const double along = cylinder * h * h / 3 + ball * (h * h + h * r * 3 / 4 + r * r / 5);
    crmd_moments sum = {cylinder + ball, {0, 0, 0}, {across, across, across}, {0, 0, 0}};
    crmd_moments_add_outer(&sum, crmd_dvec_direction(half), crmd_dvec_direction(half), along - across);
    return sum;
}

// Moves the second moments S to the centre of mass. The inertia is then trace(S) 1 - S.
static crmd_mass_properties crmd_mass_from_moments(crmd_moments sum) {
    crmd_mass_properties properties = {0, crmd_zero(), crmd_inertia_uniform(0)};
    if (sum.volume <= 0) return properties;
    const crmd_dvec center = crmd_dvec_scale(sum.first, 1 / sum.volume);
    crmd_moments_add_outer(&sum, center, center, -sum.volume);
    const crmd_dvec s = sum.squares, p = sum.products;
    properties.volume = (float)sum.volume;
    properties.center = crmd_dvec_round(center);
    properties.inertia = crmd_inertia_make(crmd_dvec_round(crmd_dvec_make(s.y + s.z, s.x + s.z, s.x + s.y)),
                                           (float)(0 - p.x), (float)(0 - p.y), (float)(0 - p.z));
    return properties;
}

crmd_mass_properties crmd_mass_of_ball(const crmd_convex *c) {
    return crmd_mass_from_moments(crmd_capsule_moments(crmd_dvec_of(crmd_zero()), c->radius));
}

crmd_mass_properties crmd_mass_of_capsule(const crmd_convex *c) {
    return crmd_mass_from_moments(crmd_capsule_moments(crmd_dvec_of(c->half), c->radius));
}

crmd_mass_properties crmd_mass_of_box(const crmd_convex *c) {
    if (c->radius == 0) {
        const crmd_dvec half = crmd_dvec_of(c->half);
        const double volume = 8 * half.x * half.y * half.z;
        const crmd_moments box = {volume, {0, 0, 0}, crmd_dvec_scale(crmd_dvec_mul(half, half), volume / 3), {0, 0, 0}};
        return crmd_mass_from_moments(box);
    }
    crmd_polyhedron_buffer buffer;
    const crmd_polyhedron core = crmd_polyhedron_of(c, &buffer);
    crmd_moments sum = crmd_polyhedron_moments(&core, c->radius);
    sum.first = sum.products = crmd_dvec_make(0, 0, 0); // exactly, by symmetry
    return crmd_mass_from_moments(sum);
}

crmd_mass_properties crmd_mass_of_hull(const crmd_convex *c) {
    const crmd_polyhedron core = crmd_polytope_view(c->polytope);
    return crmd_mass_from_moments(crmd_polyhedron_moments(&core, c->radius));
}

// Gauss-Legendre quadrature on [0, 1], which is exact up to the fifth degree.
static const double crmd_gauss_nodes[3] = {0.1127016653792583, 0.5, 0.8872983346207417};
static const double crmd_gauss_weights[3] = {5 / 18.0, 8 / 18.0, 5 / 18.0};

// Adds a thin disc about the y axis.
static void crmd_moments_add_disc(crmd_moments *sum, double radius, double y, double thickness) {
    const double volume = (double)CRM_PI * radius * radius * thickness, across = volume * radius * radius / 4;
    sum->volume += volume;
    sum->first.y += volume * y;
    sum->squares = crmd_dvec_add(sum->squares, crmd_dvec_make(across, volume * y * y, across));
}

// A rounded rim is integrated in this many pieces, which leaves less error than a float's.
enum { CRMD_RIM_PIECES = 6 };

// Adds the discs out to the rounding of the rim at (radius, y), between two latitudes of its normal.
static void crmd_moments_add_rim(crmd_moments *sum, double radius, double y, double rounding, float from, float to) {
    const double step = (double)(to - from) / (double)CRMD_RIM_PIECES;
    for (int i = 0; i < 3 * CRMD_RIM_PIECES; i++) {
        const int piece = i / 3;
        const crm_sincos normal = crm_sin_cos(from + (float)(step * (piece + crmd_gauss_nodes[i % 3])));
        const double outward = rounding * (double)normal.cos;
        crmd_moments_add_disc(sum, radius + outward, y + rounding * (double)normal.sin,
                              outward * step * crmd_gauss_weights[i % 3]);
    }
}

// A solid of revolution is a stack of discs.
crmd_mass_properties crmd_mass_of_revolved(const crmd_convex *c) {
    const double base = (double)crmd_rim_radius(c, 0), top = (double)crmd_rim_radius(c, 1), half = (double)c->half.y;
    const double rounding = (double)c->radius;
    const crmd_dvec normal = crmd_dvec_direction(crmd_dvec_make(2 * half, base - top, 0));
    crmd_moments sum = {0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (int i = 0; i < 3; i++) {
        const double t = crmd_gauss_nodes[i];
        crmd_moments_add_disc(&sum, base + (top - base) * t + rounding * normal.x,
                              half * (2 * t - 1) + rounding * normal.y, 2 * half * crmd_gauss_weights[i]);
    }
    if (rounding > 0) {
        const float latitude = crm_atan2((float)normal.y, (float)normal.x);
        crmd_moments_add_rim(&sum, base, -half, rounding, -CRM_PI / 2, latitude);
        crmd_moments_add_rim(&sum, top, half, rounding, latitude, CRM_PI / 2);
    }
    if (c->type == CRM_CYLINDER) sum.first.y = 0; // exactly, by symmetry
    return crmd_mass_from_moments(sum);
}

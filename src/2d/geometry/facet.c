// Clips to an edge with the routine that two polygons use.
#include "geometry/facet.h"

#include "base/assert.h"
#include "geometry/collide_cores.h"

void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                       crmd_vec toward, float spread, const crmd_tolerances *tolerances, crmd_manifold *out) {
    CRM_ASSERT(count == 2);
    const crmd_vec normal = out->normal, along = crmd_left_of(normal);
    const bool forward = crmd_dot(crmd_sub(corners[count - 1], corners[0]), along) > 0;
    crmd_edge_pair edges = {normal, corners[!forward], corners[forward], crmd_zero(), crmd_zero(), 0, false};
    if (crmd_dot(toward, along) > 0)
        edges.end = crmd_add_scaled(edges.end, along, spread);
    else
        edges.start = crmd_add_scaled(edges.start, along, -spread);
    if (b->type != CRM_BALL) {
        crmd_polygon_buffer buffer;
        const crmd_polygon core = crmd_polygon_of(b, &buffer);
        crmd_support_edge(b, &core, crmd_unrotate(b_in_a->rot, crmd_neg(normal)), &edges.deepest, &edges.other);
    }
    edges.deepest = crmd_frame_point(*b_in_a, edges.deepest);
    edges.other = crmd_frame_point(*b_in_a, edges.other);
    edges.separation = crmd_dot(normal, crmd_sub(edges.deepest, corners[0]));
    crmd_clip_incident_edge(&edges, tolerances, out);
}

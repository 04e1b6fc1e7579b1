// A shape is drawn as its boundary, and filled with a fan of triangles from its centre.
#include "api/draw_outline.h"

#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// A piece of the boundary, and the slice of the shape between it and the centre.
static void crmd_outline_side(const crmd_pen *pen, crmd_vec from, crmd_vec to) {
    crmd_pen_triangle(pen, crmd_zero(), from, to);
    crmd_pen_line(pen, from, to);
}

// Counter-clockwise through `angle`, between two offsets from a corner.
static void crmd_outline_arc(const crmd_pen *pen, crmd_vec corner, crmd_vec from, crmd_vec to, float angle) {
    const int steps = crmd_arc_steps(angle);
    const crmd_rot turn = crmd_rot_exp(angle / (float)steps);
    for (int i = 1; i <= steps; i++) {
        const crmd_vec next = i < steps ? crmd_rotate(turn, from) : to;
        crmd_outline_side(pen, crmd_add(corner, from), crmd_add(corner, next));
        from = next;
    }
}

void crmd_outline_convex(const crmd_pen *pen, const crmd_convex *convex) {
    if (convex->type == CRM_SEGMENT) {
        crmd_pen_line(pen, crmd_neg(convex->half), convex->half);
        return;
    }
    if (convex->type == CRM_BALL) {
        const crmd_vec spoke = crmd_make(convex->radius, 0);
        crmd_outline_arc(pen, crmd_zero(), spoke, spoke, 2 * CRM_PI);
        // Shows how it has turned.
        crmd_pen_line(pen, crmd_zero(), spoke);
        return;
    }
    crmd_polygon_buffer buffer;
    const crmd_polygon core = crmd_polygon_of(convex, &buffer);
    for (int i = 0; i < core.count; i++) {
        const int next = crmd_polygon_next(&core, i);
        const crmd_vec out = crmd_scale(core.normals[i], convex->radius);
        crmd_outline_side(pen, crmd_add(core.corners[i], out), crmd_add(core.corners[next], out));
        if (convex->radius > 0)
            crmd_outline_arc(pen, core.corners[next], out, crmd_scale(core.normals[next], convex->radius),
                             crmd_angle_between(core.normals[i], core.normals[next]));
    }
}

void crmd_outline_plane(const crmd_pen *pen, crmd_vec normal, float offset, crmd_bounds view) {
    const crmd_vec box[4] = {view.min, crmd_make(view.max.x, view.min.y), view.max, crmd_make(view.min.x, view.max.y)};
    crmd_vec shape[CRMD_CLIPPED_CORNERS] = {box[0], box[1], box[2], box[3]};
    crmd_pen_fill(pen, shape, crmd_pen_clip(shape, 4, normal, offset));

    crmd_vec crossings[4];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        const float from = crmd_dot(normal, box[i]) - offset, to = crmd_dot(normal, box[(i + 1) % 4]) - offset;
        if ((from > 0) != (to > 0)) crossings[count++] = crmd_lerp(box[i], box[(i + 1) % 4], from / (from - to));
    }
    if (count >= 2) crmd_pen_line(pen, crossings[0], crossings[1]);
}

// Meshes and height fields are drawn as their triangles.
#include "api/draw_ground.h"

void crmd_pen_border(const crmd_pen *pen, const crmd_vec *corners, int count) {
    for (int i = 0; i < count; i++) crmd_pen_line(pen, corners[i], corners[(i + 1) % count]);
}

void crmd_outline_facet(const crmd_pen *pen, const crmd_facet *facet, crm_geometry_type type, bool one_sided) {
    (void)type;
    crmd_pen_triangle(pen, facet->corners[0], facet->corners[1], facet->corners[2]);
    if (!one_sided) crmd_pen_triangle(pen, facet->corners[0], facet->corners[2], facet->corners[1]);
}

void crmd_fill_field(const crmd_pen *pen, const crmd_field *field, const crmd_probe *view) {
    (void)pen;
    (void)field;
    (void)view;
}

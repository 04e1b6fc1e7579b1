// Hands lines and triangles to the game's callbacks, either of which may be null.
#include "api/pen.h"

#include "base/assert.h"
#include "math/vector.h"

void crmd_pen_line(const crmd_pen *pen, crmd_vec from, crmd_vec to) {
    if (!pen->draw->line) return;
    pen->draw->line(pen->draw->user, crmd_frame_point(pen->frame, from), crmd_frame_point(pen->frame, to), pen->color);
}

void crmd_pen_triangle(const crmd_pen *pen, crmd_vec a, crmd_vec b, crmd_vec c) {
    if (!pen->draw->triangle) return;
    pen->draw->triangle(pen->draw->user, crmd_frame_point(pen->frame, a), crmd_frame_point(pen->frame, b),
                        crmd_frame_point(pen->frame, c), pen->color);
}

void crmd_pen_fill(const crmd_pen *pen, const crmd_vec *corners, int count) {
    for (int i = 2; i < count; i++) crmd_pen_triangle(pen, corners[0], corners[i - 1], corners[i]);
}

float crmd_angle_between(crmd_vec a, crmd_vec b) {
    return crm_atan2(crmd_spin_length(crmd_cross(a, b)), crmd_dot(a, b));
}

int crmd_arc_steps(float angle) { return 1 + (int)(angle * (0.999f * (float)CRMD_CIRCLE_STEPS / (2 * CRM_PI))); }

int crmd_pen_clip(crmd_vec corners[CRMD_CLIPPED_CORNERS], int count, crmd_vec normal, float offset) {
    CRM_ASSERT(count <= CRMD_CLIPPED_CORNERS);
    crmd_vec kept[2 * CRMD_CLIPPED_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const crmd_vec a = corners[i], b = corners[(i + 1) % count];
        const float from = crmd_dot(normal, a) - offset, to = crmd_dot(normal, b) - offset;
        if (from <= 0) kept[kept_count++] = a;
        if ((from < 0 && to > 0) || (from > 0 && to < 0)) kept[kept_count++] = crmd_lerp(a, b, from / (from - to));
    }
    kept_count = crm_min_int(kept_count, CRMD_CLIPPED_CORNERS);
    for (int i = 0; i < kept_count; i++) corners[i] = kept[i];
    return kept_count;
}

// What debug drawing is made of in either dimension: lines and polygons in a shape's frame, arcs and clipping.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"

// A multiple of four, so that a circle has corners on its axes. Its chords stay within 1% of the radius.
enum { CRMD_CIRCLE_STEPS = 24 };

// Where drawing goes, the frame that its points are given in, and its colour.
typedef struct crmd_pen {
    const crmd_draw *draw;
    crmd_frame frame;
    crm_color color;
} crmd_pen;

CRM_INTERNAL void crmd_pen_line(const crmd_pen *pen, crmd_vec from, crmd_vec to);

CRM_INTERNAL void crmd_pen_triangle(const crmd_pen *pen, crmd_vec a, crmd_vec b, crmd_vec c);

// Fills a convex polygon.
CRM_INTERNAL void crmd_pen_fill(const crmd_pen *pen, const crmd_vec *corners, int count);

CRM_INTERNAL float crmd_angle_between(crmd_vec a, crmd_vec b);

// How many chords an arc needs; at least one. The allowance keeps rounding from adding one to a right angle.
CRM_INTERNAL int crmd_arc_steps(float angle);

// A quadrilateral that is clipped by the six sides of a view gains a corner from each at most.
enum { CRMD_CLIPPED_CORNERS = 10 };

// Clips a convex polygon to where dot(normal, point) <= offset, and returns its new number of corners.
CRM_INTERNAL int crmd_pen_clip(crmd_vec corners[CRMD_CLIPPED_CORNERS], int count, crmd_vec normal, float offset);

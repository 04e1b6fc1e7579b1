// Projects points, and places a camera so that a set of balls fills its frame.
#include "camera.h"

#include <stdlib.h>

static const double filled_share = 0.9;                                        // of the frame's width or height
static const double azimuth = 0.5, elevation = 0.42, half_field_of_view = 0.3; // radians

vector camera_project(const camera *view, vector point) {
    const vector offset = minus(point, view->eye);
    const double depth = dot(offset, view->forward), scale = view->perspective ? view->scale / depth : view->scale;
    return (vector){0.5 * view->width + scale * dot(offset, view->right),
                    0.5 * view->height - scale * dot(offset, view->up), view->perspective ? 1 / depth : -depth};
}

double camera_clearance(const camera *view, vector point) {
    return view->perspective ? dot(minus(point, view->eye), view->forward) - view->near : 1;
}

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(double *values, int count, double share) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[(int)(share * count)];
}

ball enclose_crowd(const ball *balls, int count) {
    double *values = count > 0 ? malloc((size_t)count * sizeof *values) : NULL;
    if (!values) return (ball){.radius = INFINITY};
    static const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vector middle = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++) values[i] = dot(balls[i].center, axes[axis]);
        middle = along(middle, axes[axis], quantile(values, count, 0.5));
    }
    for (int i = 0; i < count; i++) values[i] = distance(balls[i].center, middle) + balls[i].radius;
    const double reach = 3 * quantile(values, count, 0.85);
    free(values);
    return (ball){middle, reach};
}

// How far the balls reach along a direction.
static double support(const ball *balls, int count, vector direction) {
    double most = -INFINITY;
    for (int i = 0; i < count; i++)
        most = fmax(most, dot(balls[i].center, direction) + balls[i].radius * length(direction));
    return most;
}

static double middle_along(const ball *balls, int count, vector axis) {
    return (support(balls, count, axis) - support(balls, count, times(axis, -1))) / 2;
}

static double extent_along(const ball *balls, int count, vector axis) {
    return support(balls, count, axis) + support(balls, count, times(axis, -1));
}

ball enclose(const ball *balls, int count) {
    ball whole = {{middle_along(balls, count, (vector){1, 0, 0}), middle_along(balls, count, (vector){0, 1, 0}),
                   middle_along(balls, count, (vector){0, 0, 1})},
                  0};
    for (int i = 0; i < count; i++)
        whole.radius = fmax(whole.radius, distance(whole.center, balls[i].center) + balls[i].radius);
    return whole;
}

vector upward(vector gravity) { return length(gravity) > 0 ? unit(times(gravity, -1)) : (vector){0, 1, 0}; }

vector sideways(vector up) {
    const vector axis = fabs(up.x) < 0.9 ? (vector){1, 0, 0} : (vector){0, 1, 0};
    return unit(along(axis, up, -dot(axis, up)));
}

camera camera_for_2d(int width, int height, bool y_down, const ball *balls, int count) {
    camera view = {.eye = enclose(balls, count).center,
                   .right = {1, 0, 0},
                   .up = {0, y_down ? -1 : 1, 0},
                   .forward = {0, 0, -1},
                   .width = width,
                   .height = height};
    view.scale = filled_share *
                 fmin(width / extent_along(balls, count, view.right), height / extent_along(balls, count, view.up));
    return view;
}

// Two opposite sides of the frustum, pushed in until they touch the balls, meet on a line. Gives that line's place
// along `axis` in x, and along the camera's forward direction in y.
static vector wedge_apex(const camera *view, vector axis, int pixels, const ball *balls, int count) {
    const double slope = filled_share * 0.5 * pixels / view->scale;
    const double one = support(balls, count, along(axis, view->forward, -slope));
    const double other = support(balls, count, along(times(axis, -1), view->forward, -slope));
    return (vector){(one - other) / 2, -(one + other) / (2 * slope), 0};
}

camera camera_for_3d(int width, int height, vector gravity, const ball *balls, int count) {
    const vector up = upward(gravity), side = sideways(up), front = cross(side, up);
    const vector level = along(times(front, cos(azimuth)), side, sin(azimuth));
    camera view = {.width = width, .height = height, .perspective = true};
    view.scale = 0.5 * height / tan(half_field_of_view);
    view.forward = along(times(level, -cos(elevation)), up, -sin(elevation));
    view.right = unit(cross(view.forward, up));
    view.up = cross(view.right, view.forward);

    const vector across = wedge_apex(&view, view.right, width, balls, count);
    const vector above = wedge_apex(&view, view.up, height, balls, count);
    view.eye = along(along(times(view.right, across.x), view.up, above.x), view.forward, fmin(across.y, above.y));
    view.near = 0.01 * enclose(balls, count).radius;
    return view;
}

camera camera_along(int size, vector forward, ball subject) {
    const vector right = sideways(forward);
    return (camera){.eye = subject.center,
                    .right = right,
                    .up = cross(right, forward),
                    .forward = forward,
                    .width = size,
                    .height = size,
                    .scale = 0.5 * size / subject.radius};
}

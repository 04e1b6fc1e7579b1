// Where the picture is taken from, chosen to show the action.
#pragma once

#include "vector.h"

#include <stdbool.h>

typedef struct camera {
    vector eye, right, up, forward;
    int width, height; // pixels
    bool perspective;
    double scale; // pixels for a unit of length; in perspective, for one that is a unit away
    double near;  // in perspective, nothing closer is drawn
} camera;

// Pixels from the top left in x and y. Z grows towards the camera, and is linear across the screen.
vector camera_project(const camera *view, vector point);
// How far a point is on the visible side of the near plane.
double camera_clearance(const camera *view, vector point);

// A ball that holds all of them but the few, if any, that are far from the rest.
ball enclose_crowd(const ball *balls, int count);
ball enclose(const ball *balls, int count);

// Each frames the balls. In 3D, gravity points down the picture.
camera camera_for_2d(int width, int height, bool y_down, const ball *balls, int count);
camera camera_for_3d(int width, int height, vector gravity, const ball *balls, int count);
// A parallel view along `forward` that just takes in a ball.
camera camera_along(int size, vector forward, ball subject);

// The direction against gravity, or y if there is none.
vector upward(vector gravity);
// A unit vector at right angles to `up`: x, where that is possible.
vector sideways(vector up);

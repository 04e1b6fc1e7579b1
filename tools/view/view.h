// A world as a page sees it: a model of what never changes, and a frame for each moment. The playground and a replay
// both get theirs from here, and web/view/model.js reads them.
#pragma once

#include "../scene/scene.h"
#include "carom/carom.h"
#include "numbers.h"

// A page draws every shape and stick in every frame, and needs all the triangles at once.
enum { CRMD_VIEW_MAX_SHAPES = 50000, CRMD_VIEW_MAX_RIG_POINTS = 50000, CRMD_VIEW_MAX_PIECES = 300000 };

// The most of each that a frame shows.
typedef struct crmd_view_detail {
    int particles, impacts, contacts;
} crmd_view_detail;

// Writes the bodies, shapes, wheels, regions, sticks, tracks and named points as a JSON object. On failure the scene's
// `error` says why.
bool crmd_view_write_model(FILE *stream, const crmd_world *world, scene_file *scene);
// Appends the world's present state, and the impacts of its latest step.
void crmd_view_put_frame(view_numbers *frame, const crmd_world *world, const scene_file *scene,
                         crmd_view_detail detail);

// A body's place in the scene's list, or -1.
static inline int crmd_view_index(const crmd_world *world, const scene_file *scene, crmd_body body) {
    const scene_body *entry = crmd_body_exists(world, body) ? crmd_body_user_data(world, body) : NULL;
    return entry ? (int)(entry - scene->bodies) : -1;
}

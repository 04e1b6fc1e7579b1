// The shapes of a world, sorted by how a picture should treat them.
#pragma once

#include "carom/carom.h"
#include "scene.h"
#include "trails.h"

#include <string.h>

typedef struct crmd_figure {
    crmd_shape shape;
    int body; // its index in the scene
    crm_body_type type;
    bool see_through; // a sensor, or a wall that would hide the action
} crmd_figure;

typedef struct crmd_figures {
    const crmd_world *world;
    crmd_figure *at;
    int count;
} crmd_figures;

// Returns false when memory runs out. Destroy it either way.
bool crmd_figures_create(crmd_figures *figures, const crmd_world *world, const scene_file *scene);
void crmd_figures_destroy(crmd_figures *figures);

// Makes see-through whatever static or kinematic shape stands between the eye and much of the action.
void crmd_figures_open_walls(crmd_figures *figures, const motion_trails *trails, vector eye, crmd_bounds view);

static inline vector crmd_lift(crmd_vec point) {
    float xyz[3] = {0};
    memcpy(xyz, &point, sizeof point);
    return (vector){xyz[0], xyz[1], xyz[2]};
}

static inline crmd_vec crmd_lower(vector point) {
    const float xyz[3] = {(float)point.x, (float)point.y, (float)point.z};
    crmd_vec lowered;
    memcpy(&lowered, xyz, sizeof lowered);
    return lowered;
}

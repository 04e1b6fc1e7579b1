// What a scene keeps of its forces, for the run and for its picture.
#pragma once

#include "carom/carom.h"
#include "scene.h"

typedef struct crmd_scene_explosion {
    double time;
    int index;        // in the file
    crmd_dvec origin; // that its position is measured from
    crmd_explosion explosion;
} crmd_scene_explosion;

// Measures the regions that the scene keeps from the world's origin, which has moved since they were made.
void crmd_scene_refresh_regions(const crmd_world *world, scene_file *scene);

// Sets off the explosions that are due before the step that begins at `time`: each goes at the nearest such moment.
void crmd_scene_explode(scene_file *scene, crmd_world *world, double time, double step);

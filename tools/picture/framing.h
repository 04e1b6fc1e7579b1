// The part of a world that a picture shows. web/view/action.js follows the same rules for the pages.
#pragma once

#include "figures.h"

// Balls that the frame must hold; at least one.
typedef struct crmd_framing {
    ball *subjects;
    int count;
} crmd_framing;

// Free its `subjects`, which are null when memory runs out.
crmd_framing crmd_frame_action(const crmd_figures *figures, const scene_file *scene, const motion_trails *trails);

// The lines that path joints and sliders run along.
#pragma once

#include "view.h"

// Writes them as the model's "tracks". On failure the scene's `error` says why.
void crmd_view_write_tracks(FILE *stream, const crmd_world *world, scene_file *scene);

// The trace and the list of events.
#pragma once

#include "carom/carom.h"
#include "scene.h"

#include <stdio.h>

void crmd_write_trace_header(FILE *stream);
void crmd_write_trace(FILE *stream, const crmd_world *world, const scene_file *scene, int step, double time);

void crmd_write_events_header(FILE *stream);
// The events of the latest step, which ran from `start` to `end` seconds.
void crmd_write_events(FILE *stream, const crmd_world *world, const scene_file *scene, double start, double end);

// The header, and a row for each particle. If memory runs out, the scene's `error` says so.
void crmd_write_particles(FILE *stream, crmd_world *world, scene_file *scene);

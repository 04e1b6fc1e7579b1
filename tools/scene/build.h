// Makes the world that a scene describes.
#pragma once

#include "carom/carom.h"
#include "scene.h"

// Fills in the scene's bodies and steps. Returns null, with the reason in scene->error, if the scene cannot be run.
crmd_world *crmd_scene_build(scene_file *scene, int threads);
// Moves its characters, before the step that starts at `time`.
crm_status crmd_scene_play(crmd_world *world, scene_file *scene, double time, float seconds);
// Sets its vehicles' controls for that step.
crm_status crmd_scene_drive(crmd_world *world, const scene_file *scene, double time, float seconds);
// Gives its first character these controls in place of the inputs that it has left.
void crmd_scene_steer(scene_file *scene, const crmd_controls *controls);
// Puts the characters' inputs where they are after the step that starts at `time`, for a world restored to then.
void crmd_scene_seek_inputs(scene_file *scene, double time, float seconds);

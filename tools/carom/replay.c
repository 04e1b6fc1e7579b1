// Puts a world's model and frames on a reel.
#include "replay.h"

#include "../view/view.h"
#include "system.h"

static const crmd_view_detail detail = {.particles = 4000, .impacts = 128};

static void record_model(replay_reel *reel, const crmd_world *world, scene_file *scene) {
    system_text model;
    const bool opened = system_begin_text(&model);
    if (opened) crmd_view_write_model(model.stream, world, scene);
    reel->model = opened ? system_end_text(&model) : NULL;
    if (!reel->model) scene_fail(scene, "out of memory for the replay");
}

void crmd_replay_record(replay_reel *reel, const crmd_world *world, scene_file *scene, int step, bool last) {
    if (step == 0) record_model(reel, world, scene);
    if (scene->error[0] || !(last || reel_wants(reel, step))) return;
    reel_make_room(reel);
    if (!last && !reel_wants(reel, step)) return;
    const size_t section = view_open_section(&reel->numbers);
    crmd_view_put_frame(&reel->numbers, world, scene, detail);
    view_close_section(&reel->numbers, section);
    reel->frames++;
    if (reel->numbers.failed) scene_fail(scene, "out of memory for the replay");
}

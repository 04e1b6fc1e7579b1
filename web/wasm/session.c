// Builds a scene's world for the page, steps it, shows it and winds it back.
#include "session.h"

#include "../../tools/scene/build.h"
#include "../../tools/scene/forces.h"
#include "../../tools/scene/image.h"
#include "../../tools/view/view.h"

#include <stdlib.h>

static const float step_length = (float)(1 / SESSION_HZ);

session live;

bool scene_image_read(scene_image *image, scene_node name) {
    (void)image;
    return scene_refuse(name, "a page cannot open other files; give the mask as \"rows\"");
}

// After any call here that gives false or null.
EXPORTED const char *last_error(void) { return live.scene.error; }
EXPORTED const char *simd_name(void) { return crmd_simd_name(); }
EXPORTED uint64_t world_hash(void) { return crmd_world_hash(live.world); }

// Gives the model, as JSON.
EXPORTED const char *load(json_t *tree) {
    live.scene.json = tree;
    if (!scene_read_header(&live.scene)) return NULL;
    live.world = crmd_scene_build(&live.scene, 1);
    if (!live.world) return NULL;
    char *model = NULL;
    size_t size;
    FILE *text = open_memstream(&model, &size);
    const bool written = text && crmd_view_write_model(text, live.world, &live.scene) && !ferror(text);
    if (text && fclose(text) == 0 && written) return model;
    scene_fail(&live.scene, "out of memory");
    return NULL;
}

EXPORTED bool step(void) {
    const double time = live.state.steps / SESSION_HZ;
    crm_status status = crmd_scene_play(live.world, &live.scene, time, step_length);
    if (status == CRM_OK) status = crmd_scene_drive(live.world, &live.scene, time, step_length);
    crmd_scene_explode(&live.scene, live.world, time, step_length);
    if (status == CRM_OK) status = crmd_world_step(live.world, step_length);
    live.scene.error[0] = '\0';
    if (status != CRM_OK)
        return scene_fail(&live.scene, "step %d: %s", live.state.steps + 1, crmd_world_error(live.world));
    live.state.steps++;
    return true;
}

// Gives one section, valid until the next call.
EXPORTED const float *frame(bool with_contacts) {
    static view_numbers numbers;
    numbers.count = 0;
    numbers.failed = false;
    const size_t section = view_open_section(&numbers);
    crmd_view_put_frame(&numbers, live.world, &live.scene,
                        (crmd_view_detail){.particles = 20000, .impacts = 256, .contacts = with_contacts ? 10000 : 0});
    view_close_section(&numbers, section);
    if (numbers.failed) scene_fail(&live.scene, "out of memory");
    return numbers.failed ? NULL : numbers.at;
}

typedef struct keepsake {
    crmd_snapshot *snapshot;
    session_state state;
} keepsake;

EXPORTED void forget(keepsake *kept) {
    if (kept) crmd_snapshot_destroy(kept->snapshot);
    free(kept);
}

// Null when memory runs out.
EXPORTED keepsake *keep(void) {
    keepsake *kept = malloc(sizeof *kept);
    live.state.exploded = live.scene.exploded;
    if (kept) *kept = (keepsake){crmd_snapshot_create(live.world), live.state};
    if (kept && kept->snapshot && crmd_world_snapshot(live.world, kept->snapshot) == CRM_OK) return kept;
    forget(kept);
    return NULL;
}

EXPORTED size_t kept_bytes(const keepsake *kept) { return crmd_snapshot_size(kept->snapshot); }

EXPORTED bool restore(const keepsake *kept) {
    if (crmd_world_restore(live.world, kept->snapshot) != CRM_OK)
        return scene_fail(&live.scene, "%s", crmd_world_error(live.world));
    live.state = kept->state;
    live.scene.exploded = kept->state.exploded;
    crmd_scene_seek_inputs(&live.scene, (live.state.steps - 1) / SESSION_HZ, step_length);
    return true;
}

// Scenes for js/runtime/scene.js: reads one as the command line does, steps it, and describes it for Carom's pages.
#include "host.h"

#include "../../tools/scene/build.h"
#include "../../tools/scene/forces.h"
#include "../../tools/scene/image.h"
#include "../../tools/view/view.h"

#include <stdlib.h>
#include <string.h>

// As `carom run` has by default.
static const double hz = 60;
static const float step_length = (float)(1 / 60.0);

bool scene_image_read(scene_image *image, scene_node name) {
    (void)image;
    return scene_refuse(name, "JavaScript cannot open other files; give the mask as \"rows\"");
}

static void report(const char *message) { js_log.write(NULL, message); }

static void report_error(scene_file *scene) {
    if (scene->error[0]) report(scene->error);
    scene->error[0] = '\0';
}

// The rest take what this gives, which is null when memory runs out.
JS_EXPORT(scene_create) scene_file *js_scene_create(void) { return calloc(1, sizeof(scene_file)); }

// After its world has been destroyed.
JS_EXPORT(scene_destroy) void js_scene_destroy(scene_file *scene) {
    scene_close(scene);
    free(scene);
}

JS_EXPORT(scene_build) crmd_world *js_scene_build(scene_file *scene, const unsigned char *bytes, size_t size) {
    if (size > (size_t)SCENE_MAX_MEBIBYTES << 20)
        scene_fail(scene, "it is over the limit of %d MiB", SCENE_MAX_MEBIBYTES);
    else if (scene_is_saved_world(bytes, size))
        scene_fail(scene, "it is a saved world, which World.load opens");
    else if (scene_parse(scene, bytes, size) && scene->dimensions != CRMD_DIMENSIONS)
        scene_fail(scene, "it is a %dD scene, which carom/%dd/scenes opens", scene->dimensions, scene->dimensions);
    crmd_world *world = scene->error[0] ? NULL : crmd_scene_build(scene, 1);
    scene->overhear = report;
    report_error(scene);
    return world;
}

JS_EXPORT(scene_body_count) int js_scene_body_count(const scene_file *scene) { return scene->body_count; }
JS_EXPORT(scene_body_id) uint64_t js_scene_body_id(const scene_file *scene, int i) { return scene->bodies[i].id; }
JS_EXPORT(scene_body_name) const char *js_scene_body_name(const scene_file *scene, int i) {
    return scene->bodies[i].name;
}

// Takes the step that follows `steps` others. Returns whether it was taken.
JS_EXPORT(scene_step) bool js_scene_step(scene_file *scene, crmd_world *world, int steps) {
    const double time = steps / hz;
    crm_status status = crmd_scene_play(world, scene, time, step_length);
    if (status == CRM_OK) status = crmd_scene_drive(world, scene, time, step_length);
    crmd_scene_explode(scene, world, time, step_length);
    return status == CRM_OK && crmd_world_step(world, step_length) == CRM_OK;
}

JS_EXPORT(scene_steer) void js_scene_steer(scene_file *scene, const crmd_controls *controls) {
    crmd_scene_steer(scene, controls);
}

JS_EXPORT(scene_exploded) int js_scene_exploded(const scene_file *scene) { return scene->exploded; }

// For a world that has been restored to when it had taken these steps, and had these explosions.
JS_EXPORT(scene_seek) void js_scene_seek(scene_file *scene, int steps, int exploded) {
    scene->exploded = exploded;
    crmd_scene_seek_inputs(scene, (steps - 1) / hz, step_length);
}

// JSON from malloc.
JS_EXPORT(scene_model) char *js_scene_model(scene_file *scene, const crmd_world *world) {
    char *model = NULL;
    size_t size;
    FILE *text = open_memstream(&model, &size);
    const bool written = text && crmd_view_write_model(text, world, scene) && !ferror(text);
    if (text && fclose(text) == 0 && written) return model;
    free(model);
    scene_fail(scene, "out of memory");
    report_error(scene);
    return NULL;
}

// One section, valid until the next call.
JS_EXPORT(scene_frame) const float *js_scene_frame(const scene_file *scene, const crmd_world *world, bool contacts) {
    static view_numbers numbers;
    numbers.count = 0;
    numbers.failed = false;
    const size_t section = view_open_section(&numbers);
    crmd_view_put_frame(&numbers, world, scene,
                        (crmd_view_detail){.particles = 20000, .impacts = 256, .contacts = contacts ? 10000 : 0});
    view_close_section(&numbers, section);
    if (numbers.failed) report("out of memory");
    return numbers.failed ? NULL : numbers.at;
}

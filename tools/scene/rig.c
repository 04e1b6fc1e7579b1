// Reads the rigs: ropes, cloths, stick figures, and points and sticks given one by one.
#include "parts.h"

#include <stdlib.h>

static int read_index(scene_object *object, const char *key) {
    return (int)scene_integer(scene_need(object, key), 0, 0, INT32_MAX);
}

static int read_divisions(scene_object *rig, const char *key) {
    return (int)scene_integer(scene_get(rig, key), 0, 1, INT32_MAX);
}

static float read_amount(scene_object *object, const char *key) {
    return scene_float(scene_get(object, key), 0, SCENE_NOT_NEGATIVE);
}

// Zero, which the engine takes for its default, if absent.
static float read_positive(scene_object *object, const char *key) {
    return scene_float(scene_get(object, key), 0, SCENE_POSITIVE);
}

static crmd_rig_settings read_settings(scene_object *rig, crm_material *material) {
    crmd_rig_settings settings = {.material = material};
    material->friction = scene_float(scene_get(rig, "friction"), crm_default_material.friction, SCENE_NOT_NEGATIVE);
    settings.mass = read_positive(rig, "mass");
    settings.radius = read_positive(rig, "radius");
    settings.filter = crmd_scene_filter(rig);
    settings.velocity = crmd_scene_vec(scene_get(rig, "velocity"));
    settings.damping = read_amount(rig, "damping");
    settings.tolerance = read_positive(rig, "tolerance");
    settings.never_sleep = scene_bool(scene_get(rig, "never_sleep"), false);
    return settings;
}

static crmd_rig add_rope(crmd_world *world, scene_object *rig, crmd_rig_settings settings) {
    crmd_rope_def def = {.settings = settings};
    def.from = crmd_scene_place(scene_need(rig, "from"));
    def.to = crmd_scene_point(scene_need(rig, "to"));
    def.segments = read_divisions(rig, "segments");
    def.length = read_positive(rig, "length");
    def.compliance = read_amount(rig, "compliance");
    def.tear_strain = read_positive(rig, "tear_strain");
    def.bend_stiffness = read_amount(rig, "bend_stiffness");
    return scene_finish(rig) ? crmd_rope_create(world, &def) : (crmd_rig){0};
}

static crmd_rig add_cloth(crmd_world *world, scene_object *rig, crmd_rig_settings settings) {
    crmd_cloth_def def = {.settings = settings};
    def.corner = crmd_scene_place(scene_need(rig, "corner"));
    def.across = crmd_scene_vec(scene_need(rig, "across"));
    def.down = crmd_scene_vec(scene_need(rig, "down"));
    def.columns = read_divisions(rig, "columns");
    def.rows = read_divisions(rig, "rows");
    def.compliance = read_amount(rig, "compliance");
    def.tear_strain = read_positive(rig, "tear_strain");
    def.braced = scene_bool(scene_get(rig, "braced"), false);
    return scene_finish(rig) ? crmd_cloth_create(world, &def) : (crmd_rig){0};
}

static crmd_rig add_stick_figure(crmd_world *world, scene_object *rig, crmd_rig_settings settings) {
    crmd_stick_figure_def def = {.settings = settings};
    def.position = crmd_scene_place(scene_get(rig, "position"));
    def.rotation = crmd_scene_rotation(rig);
    def.height = read_positive(rig, "height");
    def.tear_strain = read_positive(rig, "tear_strain");
    return scene_finish(rig) ? crmd_stick_figure_create(world, &def) : (crmd_rig){0};
}

static crmd_stick read_stick(scene_node node) {
    scene_object object = scene_as_object(node);
    crmd_stick stick = {.a = read_index(&object, "a")};
    stick.b = read_index(&object, "b");
    stick.length = read_positive(&object, "length");
    stick.compliance = read_amount(&object, "compliance");
    stick.tear_strain = read_positive(&object, "tear_strain");
    stick.slack = scene_bool(scene_get(&object, "slack"), false);
    scene_finish(&object);
    return stick;
}

static crmd_bend read_bend(scene_node node) {
    scene_object object = scene_as_object(node);
    crmd_bend bend = {.a = read_index(&object, "a")};
    bend.b = read_index(&object, "b");
    bend.c = read_index(&object, "c");
    const scene_node limits = scene_get(&object, "limits");
    float angles[2] = {0};
    scene_floats(limits, angles, 2);
    bend.limited = limits.json != NULL;
    bend.min_angle = angles[0];
    bend.max_angle = angles[1];
    bend.compliance = read_amount(&object, "compliance");
    scene_finish(&object);
    return bend;
}

static crmd_rig add_points(crmd_world *world, scene_object *rig, crmd_rig_settings settings) {
    const scene_node point_list = scene_need(rig, "points"), share_list = scene_get(rig, "shares"),
                     stick_list = scene_get(rig, "sticks"), bend_list = scene_get(rig, "bends");
    const int point_count = scene_count(point_list), stick_count = scene_count(stick_list),
              bend_count = scene_count(bend_list);
    crmd_vec *points = calloc((size_t)point_count + 1, sizeof *points);
    float *shares = calloc((size_t)point_count + 1, sizeof *shares);
    crmd_stick *sticks = calloc((size_t)stick_count + 1, sizeof *sticks);
    crmd_bend *bends = calloc((size_t)bend_count + 1, sizeof *bends);
    crmd_rig made = {0};
    if (points && shares && sticks && bends) {
        for (int i = 0; i < point_count; i++)
            points[i] = (i ? crmd_scene_point : crmd_scene_place)(scene_item(&point_list, i));
        scene_floats(share_list, shares, point_count);
        for (int i = 0; i < stick_count; i++) sticks[i] = read_stick(scene_item(&stick_list, i));
        for (int i = 0; i < bend_count; i++) bends[i] = read_bend(scene_item(&bend_list, i));
        const crmd_rig_def def = {points,     point_count, share_list.json ? shares : NULL, sticks, stick_count, bends,
                                  bend_count, settings};
        if (scene_finish(rig)) made = crmd_rig_create(world, &def);
    } else {
        scene_refuse(rig->node, "out of memory");
    }
    free(points);
    free(shares);
    free(sticks);
    free(bends);
    return made;
}

static bool pin(crmd_world *world, crmd_rig rig, scene_node node) {
    const int last = crmd_rig_points(world, rig, NULL, 0) - 1, point = (int)scene_integer(node, 0, 0, last);
    return crmd_rig_pin(world, rig, point, crmd_rig_point_position(world, rig, point)) == CRM_OK ||
           crmd_scene_engine_refused(node);
}

static bool attach(crmd_world *world, crmd_rig rig, scene_node node) {
    scene_object object = scene_as_object(node);
    const int point = read_index(&object, "point");
    const crmd_body body = crmd_scene_named_body(scene_need(&object, "body"));
    return scene_finish(&object) &&
           (crmd_rig_attach(world, rig, point, body) == CRM_OK || crmd_scene_engine_refused(node));
}

static bool add_rig(crmd_world *world, scene_node node) {
    static const char *const types[] = {"rope", "cloth", "stick_figure", "points", NULL};
    static crmd_rig (*const makers[])(crmd_world *, scene_object *, crmd_rig_settings) = {add_rope, add_cloth,
                                                                                          add_stick_figure, add_points};
    scene_object object = scene_as_object(node);
    const int type = scene_choice(scene_need(&object, "type"), -1, types);
    if (type < 0) return false;
    const scene_node pins = scene_get(&object, "pins"), attachments = scene_get(&object, "attachments");
    crm_material material = {0};
    const crmd_rig rig = makers[type](world, &object, read_settings(&object, &material));
    if (!rig.id) return crmd_scene_engine_refused(node);
    node.scene->rig_ids[node.index] = rig.id;
    for (int i = 0, count = scene_count(pins); i < count; i++)
        if (!pin(world, rig, scene_item(&pins, i))) return false;
    for (int i = 0, count = scene_count(attachments); i < count; i++)
        if (!attach(world, rig, scene_item(&attachments, i))) return false;
    return !node.scene->error[0];
}

bool crmd_scene_add_rigs(crmd_world *world, scene_node rigs) {
    scene_file *scene = rigs.scene;
    scene->rig_count = scene_count(rigs);
    scene->rig_ids = calloc((size_t)scene->rig_count + 1, sizeof *scene->rig_ids);
    if (!scene->rig_ids) return scene_refuse(rigs, "out of memory");
    for (int i = 0; i < scene->rig_count; i++)
        if (!add_rig(world, scene_item(&rigs, i))) return false;
    return !scene->error[0];
}

// Writes a model as a scene, with a body, shape or geometry on each line.
#include "writers.h"

typedef struct writer {
    crm_model *model;
    FILE *stream;
    const char **material_names, **geometry_names; // which must differ in a scene
} writer;

static void say(const writer *out, const char *text) { fputs(text, out->stream); }

static void put_string(const writer *out, const char *text) {
    json_t *string = json_string_nocheck(text);
    char spelt[8 * IMPORT_MAX_NAME];
    const size_t length = string ? json_dumpb(string, spelt, sizeof spelt, JSON_ENCODE_ANY) : 0;
    json_decref(string);
    if (!length || length > sizeof spelt) import_fail(&out->model->level, "out of memory");
    fwrite(spelt, 1, length, out->stream);
}

// In as few digits as give the same float.
static void put_number(const writer *out, float number) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)number);
        if ((float)strtod(text, NULL) == number) break;
    }
    say(out, text);
}

static void put_numbers(const writer *out, const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        say(out, i ? ", " : "[");
        put_number(out, numbers[i]);
    }
    say(out, "]");
}

static void put_vec(const writer *out, crm3_vec v) { put_numbers(out, (const float[]){v.x, v.y, v.z}, 3); }

// These continue an object that has a member already.
static void key(const writer *out, const char *name) { fprintf(out->stream, ", \"%s\": ", name); }

static void string_key(const writer *out, const char *name, const char *text) {
    key(out, name);
    put_string(out, text);
}

static void number_key(const writer *out, const char *name, float number) {
    key(out, name);
    put_number(out, number);
}

static void vec_key(const writer *out, const char *name, crm3_vec v) {
    key(out, name);
    put_vec(out, v);
}

static void number_unless_zero(const writer *out, const char *name, float number) {
    if (number != 0) number_key(out, name, number);
}

static void vec_unless_zero(const writer *out, const char *name, crm3_vec v) {
    if (v.x != 0 || v.y != 0 || v.z != 0) vec_key(out, name, v);
}

static void put_pose(const writer *out, crm3_vec position, crm3_rotation q) {
    vec_unless_zero(out, "position", position);
    if (q.x == 0 && q.y == 0 && q.z == 0) return;
    key(out, "rotation");
    put_numbers(out, (const float[]){q.x, q.y, q.z, q.w}, 4);
}

// Starts an item of an array at the top level, with its first member.
static void open_item(const writer *out, int index, const char *name, const char *text) {
    fprintf(out->stream, "%s\n  {\"%s\": ", index ? "," : "", name);
    put_string(out, text);
}

static void put_material(const writer *out, int index) {
    const crm_material *m = &out->model->materials.at[index].values;
    open_item(out, index, "name", out->material_names[index]);
    number_key(out, "density", m->density);
    number_key(out, "friction", m->friction);
    number_key(out, "static_friction", m->static_friction);
    number_unless_zero(out, "restitution", m->restitution);
    number_unless_zero(out, "rolling_resistance", m->rolling_resistance);
    number_unless_zero(out, "spin_friction", m->spin_friction);
    number_key(out, "softness", m->softness);
}

static void put_pair(const writer *out, int index) {
    const plan_pair *pair = &out->model->pairs.at[index];
    open_item(out, index, "a", out->material_names[pair->a]);
    string_key(out, "b", out->material_names[pair->b]);
    number_key(out, "friction", pair->pairing.friction);
    number_key(out, "static_friction", pair->pairing.static_friction);
    number_key(out, "restitution", pair->pairing.restitution);
}

static void put_points(const writer *out, const char *name, const crm3_vec *points, int count) {
    key(out, name);
    for (int i = 0; i < count; i++) {
        say(out, i ? ", " : "[");
        put_vec(out, points[i]);
    }
    say(out, "]");
}

static void put_mesh(const writer *out, const plan_geometry *geometry) {
    const asset_mesh *mesh = geometry->mesh;
    if (geometry->is_one_sided) say(out, ", \"one_sided\": true");
    put_points(out, "vertices", mesh->vertices, mesh->vertex_count);
    key(out, "triangles");
    for (const int *corner = mesh->indices; corner < mesh->indices + 3 * mesh->triangle_count; corner += 3)
        fprintf(out->stream, "%s[%d, %d, %d]", corner > mesh->indices ? ", " : "[", corner[0], corner[1], corner[2]);
    say(out, "]");
    if (!geometry->materials.count) return;
    key(out, "materials");
    for (int i = 0; i < geometry->materials.count; i++) {
        say(out, i ? ", {\"material\": " : "[{\"material\": ");
        put_string(out, geometry->materials.at[i] < 0 ? "default" : out->material_names[geometry->materials.at[i]]);
        say(out, "}");
    }
    say(out, "], \"part_materials\": ");
    for (int i = 0; i < mesh->triangle_count; i++)
        fprintf(out->stream, "%s%d", i ? ", " : "[", geometry->part_materials[i]);
    say(out, "]");
}

static void put_geometry(const writer *out, int index) {
    const plan_geometry *geometry = &out->model->geometries.at[index];
    const plan_hull *hulls = geometry->hulls.at;
    open_item(out, index, "name", out->geometry_names[index]);
    string_key(out, "type", geometry->mesh ? "mesh" : geometry->hulls.count == 1 ? "hull" : "compound");
    if (geometry->mesh) put_mesh(out, geometry);
    if (geometry->hulls.count == 1) put_points(out, "points", hulls->points, hulls->count);
    if (geometry->hulls.count <= 1) return;
    key(out, "pieces");
    for (int i = 0; i < geometry->hulls.count; i++) {
        fprintf(out->stream, "%s\n    {\"type\": \"hull\"", i ? "," : "[");
        put_points(out, "points", hulls[i].points, hulls[i].count);
        say(out, "}");
    }
    say(out, "]");
}

static void put_layers(const writer *out, const char *name, uint32_t bits) {
    if (!bits) return;
    key(out, name);
    for (int i = 0, listed = 0; i < 32; i++)
        if (bits >> i & 1) fprintf(out->stream, "%s%d", listed++ ? ", " : "[", i);
    say(out, "]");
}

static void put_shape(const writer *out, const plan_shape *shape) {
    static const char *const types[] = {
        [CRM_NO_GEOMETRY] = "shared", [CRM_BALL] = "ball",         [CRM_BOX] = "box",  [CRM_CAPSULE] = "capsule",
        [CRM_PLANE] = "plane",        [CRM_CYLINDER] = "cylinder", [CRM_CONE] = "cone"};
    const crm3_shape_def *def = &shape->def;
    const crm3_geometry *own = &def->geometry;
    fprintf(out->stream, "\n    {\"type\": \"%s\"", types[own->type]);
    if (shape->geometry >= 0) string_key(out, "geometry", out->geometry_names[shape->geometry]);
    if (own->type == CRM_BOX) vec_key(out, "size", own->size);
    if (own->type == CRM_PLANE) vec_key(out, "normal", own->normal);
    if (own->type == CRM_CAPSULE) vec_key(out, "a", own->a), vec_key(out, "b", own->b);
    if (own->type == CRM_CYLINDER || own->type == CRM_CONE)
        number_key(out, "radius", own->size.x / 2), number_key(out, "height", own->size.y);
    number_unless_zero(out, "radius", own->radius);
    put_pose(out, def->position, def->rotation);
    vec_unless_zero(out, "scale", def->scale);
    vec_unless_zero(out, "one_way", def->one_way);
    if (shape->material >= 0) string_key(out, "material", out->material_names[shape->material]);
    put_layers(out, "layers", def->filter.layers);
    put_layers(out, "ignore", def->filter.ignore);
    say(out, def->sensor ? ", \"sensor\": true}" : "}");
}

static void put_body(const writer *out, int index) {
    static const char *const types[] = {
        [CRM_DYNAMIC] = "dynamic", [CRM_STATIC] = "static", [CRM_KINEMATIC] = "kinematic"};
    const plan_body *body = out->model->bodies.at[index];
    const crm3_body_def *def = &body->def;
    if (body->has_own_mass || (def->type != CRM_STATIC && !body->shapes.count))
        import_fail(&out->model->level, "\"%s\" %s, which a scene cannot hold; write a saved world or C source instead",
                    body->name,
                    body->has_own_mass ? "has its own centre of mass or inertia" : "moves and has no shapes");
    open_item(out, index, "name", body->unique_name);
    string_key(out, "type", types[def->type]);
    put_pose(out, def->position, def->rotation);
    vec_unless_zero(out, "velocity", def->velocity);
    vec_unless_zero(out, "angular_velocity", def->angular_velocity);
    number_unless_zero(out, "mass", def->mass);
    if (def->effects.own_gravity) vec_key(out, "gravity", def->effects.gravity);
    if (def->locks & CRM_LOCK_ROTATION) say(out, ", \"fixed_rotation\": true");
    if (def->locks & CRM_LOCK_X) say(out, ", \"locks\": [\"x\", \"y\", \"z\"]");
    for (int i = 0; i < body->shapes.count; i++) {
        say(out, i ? "," : ", \"shapes\": [");
        put_shape(out, &body->shapes.at[i]);
    }
    if (body->shapes.count) say(out, "]");
}

static void put_drive(const writer *out, const char *name, crm_drive drive) {
    if (!drive.limited && drive.motor_force == 0 && drive.frequency == 0) return;
    key(out, name);
    say(out, "{\"motor_force\": ");
    put_number(out, drive.motor_force);
    number_unless_zero(out, "motor_speed", drive.motor_speed);
    number_unless_zero(out, "frequency", drive.frequency);
    number_unless_zero(out, "damping_ratio", drive.damping_ratio);
    number_unless_zero(out, "target", drive.target);
    number_unless_zero(out, "spring_force", drive.spring_force);
    if (drive.limited) key(out, "limits"), put_numbers(out, (const float[]){drive.low, drive.high}, 2);
    say(out, "}");
}

static void put_joint(const writer *out, int index) {
    static const char *const types[] = {
        [CRM_HINGE_JOINT] = "hinge",       [CRM_BALL_JOINT] = "ball", [CRM_SLIDER_JOINT] = "slider",
        [CRM_DISTANCE_JOINT] = "distance", [CRM_WELD_JOINT] = "weld", [CRM_WHEEL_JOINT] = "wheel"};
    const plan_joint *joint = &out->model->joints.at[index];
    const crm3_joint_def *def = &joint->def;
    open_item(out, index, "type", types[def->type]);
    if (joint->a >= 0) string_key(out, "a", out->model->bodies.at[joint->a]->unique_name);
    string_key(out, "b", out->model->bodies.at[joint->b]->unique_name);
    vec_key(out, "anchor", def->anchor);
    if (def->type == CRM_DISTANCE_JOINT) vec_key(out, "anchor_b", def->anchor_b);
    vec_unless_zero(out, "axis", def->axis);
    vec_unless_zero(out, "axle", def->axle);
    put_drive(out, "turn", def->turn);
    put_drive(out, "slide", def->slide);
    if (def->swing.limited) number_key(out, "cone", def->swing.high);
    if (def->collide) say(out, ", \"collide\": true");
}

static void put_list(const writer *out, const char *name, int count, void (*put)(const writer *out, int index)) {
    if (!count) return;
    fprintf(out->stream, ",\n \"%s\": [", name);
    for (int i = 0; i < count; i++) {
        put(out, i);
        say(out, "}");
    }
    say(out, "]");
}

static void start_names(crm_level *level) {
    json_object_clear(level->names);
    json_object_clear(level->repeats);
}

static const char *claim(crm_level *level, const char *name) {
    const char *unique = import_unique_name(level, name);
    import_set(level, level->names, unique, json_null());
    return unique;
}

static void choose_names(writer *out) {
    crm_model *model = out->model;
    crm_level *level = &model->level;
    out->geometry_names = (const char **)import_allocate(level, (size_t)model->geometries.count, sizeof(char *));
    out->material_names = (const char **)import_allocate(level, (size_t)model->materials.count, sizeof(char *));
    start_names(level);
    for (int i = 0; i < model->geometries.count; i++)
        out->geometry_names[i] = claim(level, model->geometries.at[i].name);
    start_names(level);
    for (int i = 0; i < CRM_PRESETS; i++) claim(level, crm_presets[i].name);
    for (int i = 0; i < model->materials.count; i++) out->material_names[i] = claim(level, model->materials.at[i].name);
}

void model_write_scene(crm_level *level, FILE *stream, const char *name) {
    (void)name;
    crm_model *model = model_of(level);
    writer out = {model, stream, NULL, NULL};
    import_at(level, level->path, NULL, "%s", "");
    choose_names(&out);
    say(&out, "{\"format\": 1, \"dimensions\": 3");
    number_key(&out, "units_per_meter", model->unit);
    vec_key(&out, "gravity", crm_model_world_def(model).gravity);
    put_list(&out, "named_materials", model->materials.count, put_material);
    put_list(&out, "material_pairs", model->pairs.count, put_pair);
    put_list(&out, "bodies", model->bodies.count, put_body);
    put_list(&out, "joints", model->joints.count, put_joint);
    put_list(&out, "named_geometry", model->geometries.count, put_geometry);
    say(&out, "}\n");
    if (ftell(stream) > (long)SCENE_MAX_MEBIBYTES << 20)
        import_fail(level, "its scene would be over the limit of %d MiB; write a saved world instead",
                    SCENE_MAX_MEBIBYTES);
}

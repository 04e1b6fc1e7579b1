// Writes a model as tables for carom3d.h, with the function that adds them to a world. It compiles as C and as C++.
#include "writers.h"

static const char types[] = "#include \"carom3d.h\"\n"
                            "\n"
                            "#include <stdlib.h>\n"
                            "#include <string.h>\n"
                            "\n"
                            "// A mesh, or else one hull or several.\n"
                            "typedef struct $_geometry {\n"
                            "    crm3_mesh_def mesh;\n"
                            "    const int *hull_ends; // among the mesh's vertices\n"
                            "    int hull_count;\n"
                            "} $_geometry;\n"
                            "\n"
                            "typedef struct $_shape {\n"
                            "    int geometry, material; // or -1\n"
                            "    crm_geometry_type type; // if it has no such geometry\n"
                            "    float radius;\n"
                            "    crm3_vec size, a, b, normal, position;\n"
                            "    crm3_rotation rotation;\n"
                            "    crm3_vec scale, one_way;\n"
                            "    crm_filter filter;\n"
                            "    bool sensor;\n"
                            "} $_shape;\n"
                            "\n"
                            "typedef struct $_body {\n"
                            "    crm_body_type type;\n"
                            "    crm3_pose pose;\n"
                            "    crm3_vec velocity, angular_velocity, gravity;\n"
                            "    bool own_gravity;\n"
                            "    uint32_t locks;\n"
                            "    float mass;\n"
                            "    crm3_mass own_mass; // unless it is zero\n"
                            "    int shape_count;\n"
                            "} $_body;\n"
                            "\n"
                            "typedef struct $_joint {\n"
                            "    crm_joint_type type;\n"
                            "    int a, b; // bodies, or -1\n"
                            "    crm3_vec anchor, anchor_b, axis, axle;\n"
                            "    crm_drive turn, slide, swing;\n"
                            "    bool collide;\n"
                            "} $_joint;\n"
                            "\n"
                            "typedef struct $_pair {\n"
                            "    int a, b; // materials\n"
                            "    crm_pairing pairing;\n"
                            "} $_pair;\n"
                            "\n"
                            "typedef struct $_label {\n"
                            "    crm3_label label;\n"
                            "    int body; // or -1\n"
                            "} $_label;\n";

static const char part_functions[] =
    "\n"
    "static inline crm3_shared_geometry *$_share(const $_geometry *geometry) {\n"
    "    crm3_shared_geometry_def def;\n"
    "    memset(&def, 0, sizeof def);\n"
    "    def.units_per_meter = $_world_def().units_per_meter;\n"
    "    crm3_piece *pieces = (crm3_piece *)calloc((size_t)geometry->hull_count + 1, sizeof *pieces);\n"
    "    if (!pieces) return NULL;\n"
    "    for (int i = 0, first = 0; i < geometry->hull_count; first = geometry->hull_ends[i++])\n"
    "        pieces[i].geometry = crm3_hull(geometry->mesh.vertices + first, geometry->hull_ends[i] - first, 0);\n"
    "    def.geometry = geometry->hull_count > 1 ? crm3_compound(pieces, geometry->hull_count) : pieces->geometry;\n"
    "    if (!geometry->hull_count) def.geometry = crm3_mesh(&geometry->mesh);\n"
    "    crm3_shared_geometry *shared = crm3_shared_geometry_create(&def);\n"
    "    free(pieces);\n"
    "    return shared;\n"
    "}\n"
    "\n"
    "static inline bool $_add_shape(crm3_world *world, crm3_body body, const $_shape *shape,\n"
    "                               crm3_shared_geometry **shared) {\n"
    "    crm3_shape_def def;\n"
    "    memset(&def, 0, sizeof def);\n"
    "    def.geometry.type = shape->type;\n"
    "    def.geometry.radius = shape->radius;\n"
    "    def.geometry.size = shape->size;\n"
    "    def.geometry.a = shape->a;\n"
    "    def.geometry.b = shape->b;\n"
    "    def.geometry.normal = shape->normal;\n"
    "    if (shape->geometry >= 0) {\n"
    "        if (!shared[shape->geometry]) shared[shape->geometry] = $_share($_geometries + shape->geometry);\n"
    "        def.geometry = crm3_shared(shared[shape->geometry]);\n"
    "    }\n"
    "    def.position = shape->position;\n"
    "    def.rotation = shape->rotation;\n"
    "    def.scale = shape->scale;\n"
    "    def.one_way = shape->one_way;\n"
    "    def.material = shape->material < 0 ? NULL : $_materials + shape->material;\n"
    "    def.filter = shape->filter;\n"
    "    def.sensor = shape->sensor;\n"
    "    return crm3_shape_create(world, body, &def).id != 0;\n"
    "}\n"
    "\n"
    "static inline crm3_body $_add_body(crm3_world *world, const $_body *body) {\n"
    "    crm3_body_def def;\n"
    "    memset(&def, 0, sizeof def);\n"
    "    def.type = body->type;\n"
    "    def.position = body->pose.position;\n"
    "    def.rotation = body->pose.rotation;\n"
    "    def.velocity = body->velocity;\n"
    "    def.angular_velocity = body->angular_velocity;\n"
    "    def.effects.own_gravity = body->own_gravity;\n"
    "    def.effects.gravity = body->gravity;\n"
    "    def.locks = body->locks;\n"
    "    def.mass = body->mass;\n"
    "    return crm3_body_create(world, &def);\n"
    "}\n"
    "\n"
    "static inline bool $_add_joint(crm3_world *world, const $_joint *joint, const crm3_body *made) {\n"
    "    crm3_joint_def def;\n"
    "    memset(&def, 0, sizeof def);\n"
    "    def.type = joint->type;\n"
    "    if (joint->a >= 0) def.body_a = made[joint->a];\n"
    "    def.body_b = made[joint->b];\n"
    "    def.anchor = joint->anchor;\n"
    "    def.anchor_b = joint->anchor_b;\n"
    "    def.axis = joint->axis;\n"
    "    def.axle = joint->axle;\n"
    "    def.turn = joint->turn;\n"
    "    def.slide = joint->slide;\n"
    "    def.swing = joint->swing;\n"
    "    def.collide = joint->collide;\n"
    "    return crm3_joint_create(world, &def).id != 0;\n"
    "}\n";

static const char add_function[] =
    "\n"
    "// Makes the bodies and joints, and the labels: see crm3_world_find_label. On failure crm3_world_error says why.\n"
    "static inline bool $_add(crm3_world *world) {\n"
    "    crm3_body *made = (crm3_body *)calloc((size_t)$_body_count, sizeof *made);\n"
    "    crm3_shared_geometry **shared = (crm3_shared_geometry **)calloc((size_t)$_geometry_count + 1, sizeof "
    "*shared);\n"
    "    bool added = made && shared;\n"
    "    for (const $_pair *pair = $_pairs; added && pair != $_pairs + $_pair_count; pair++)\n"
    "        added = crm3_world_set_pairing(world, $_materials + pair->a, $_materials + pair->b, &pair->pairing) == "
    "CRM_OK;\n"
    "    const $_shape *shape = $_shapes;\n"
    "    for (int i = 0; added && i < $_body_count; i++) {\n"
    "        const $_body *body = $_bodies + i;\n"
    "        made[i] = $_add_body(world, body);\n"
    "        added = made[i].id != 0;\n"
    "        for (int k = 0; added && k < body->shape_count; k++) added = $_add_shape(world, made[i], shape++, "
    "shared);\n"
    "        if (added && body->own_mass.mass > 0) added = crm3_body_set_mass(world, made[i], &body->own_mass) == "
    "CRM_OK;\n"
    "    }\n"
    "    for (int i = 0; added && i < $_joint_count; i++) added = $_add_joint(world, $_joints + i, made);\n"
    "    for (int i = 0; added && i < $_label_count; i++) {\n"
    "        crm3_label label = $_labels[i].label;\n"
    "        if ($_labels[i].body >= 0) label.id = made[$_labels[i].body].id;\n"
    "        added = crm3_world_add_label(world, &label) == CRM_OK;\n"
    "    }\n"
    "    for (int i = 0; shared && i < $_geometry_count; i++) crm3_shared_geometry_release(shared[i]);\n"
    "    free(shared);\n"
    "    free(made);\n"
    "    return added;\n"
    "}\n"
    "\n"
    "#endif\n";

typedef struct writer {
    const crm_model *model;
    FILE *stream;
    const char *name;
} writer;

static void say(const writer *out, const char *text) { import_put_named(out->stream, text, out->name); }

static void put_float(const writer *out, float number) {
    fprintf(out->stream, "%s, ", import_spell_float(number).text);
}

static void put_floats(const writer *out, const float *numbers, int count) {
    for (int i = 0; i < count; i++) fprintf(out->stream, "%s%s", i ? ", " : "{", import_spell_float(numbers[i]).text);
    fputs("}, ", out->stream);
}

static void put_vec(const writer *out, crm3_vec v) { put_floats(out, (const float[]){v.x, v.y, v.z}, 3); }

static void put_rotation(const writer *out, crm3_rotation q) {
    put_floats(out, (const float[]){q.x, q.y, q.z, q.w}, 4);
}

static void put_pose(const writer *out, crm3_vec position, crm3_rotation rotation) {
    say(out, "{");
    put_vec(out, position);
    put_rotation(out, rotation);
    say(out, "}, ");
}

static void put_bool(const writer *out, bool flag) { say(out, flag ? "true, " : "false, "); }

static void put_material(const writer *out, int index) {
    const crm_material *material = index < 0 ? &crm_default_material : &out->model->materials.at[index].values;
    fprintf(out->stream, "\n    %s,", import_spell_material(material).text);
}

static void put_points(const writer *out, const crm3_vec *points, int count) {
    for (int i = 0; i < count; i++) {
        if (i % 3 == 0) say(out, "\n    ");
        put_vec(out, points[i]);
    }
}

static void open_array(const writer *out, const char *type, const char *what, int index) {
    fprintf(out->stream, "\nstatic const %s %s_%s_%d[] = {", type, out->name, what, index);
}

static void put_arrays(const writer *out, const plan_geometry *geometry, int index) {
    enum { ON_A_LINE = 18 };
    const asset_mesh *mesh = geometry->mesh;
    open_array(out, "crm3_vec", "vertices", index);
    if (mesh) put_points(out, mesh->vertices, mesh->vertex_count);
    for (int i = 0; i < geometry->hulls.count; i++)
        put_points(out, geometry->hulls.at[i].points, geometry->hulls.at[i].count);
    say(out, "\n};");
    open_array(out, "int", "indices", index);
    for (int i = 0; mesh && i < 3 * mesh->triangle_count; i++)
        import_put_item(out->stream, (unsigned)mesh->indices[i], (size_t)i, ON_A_LINE);
    for (int i = 0, end = 0; i < geometry->hulls.count; i++)
        import_put_item(out->stream, (unsigned)(end += geometry->hulls.at[i].count), (size_t)i, ON_A_LINE);
    say(out, "\n};\n");
    if (!mesh || !geometry->materials.count) return;
    open_array(out, "crm_material", "materials", index);
    for (int i = 0; i < geometry->materials.count; i++) put_material(out, geometry->materials.at[i]);
    say(out, "\n};");
    open_array(out, "uint8_t", "parts", index);
    for (int i = 0; i < mesh->triangle_count; i++)
        import_put_item(out->stream, geometry->part_materials[i], (size_t)i, 3 * ON_A_LINE);
    say(out, "\n};\n");
}

static void put_geometry(const writer *out, const plan_geometry *geometry, int index) {
    const char *name = out->name;
    const asset_mesh *mesh = geometry->mesh;
    fprintf(out->stream, "\n    {{%s_vertices_%d, ", name, index);
    if (!mesh) {
        fprintf(out->stream, "0, NULL, 0, false, NULL, 0, NULL}, %s_indices_%d, %d},", name, index,
                geometry->hulls.count);
        return;
    }
    fprintf(out->stream, "%d, %s_indices_%d, %d, ", mesh->vertex_count, name, index, mesh->triangle_count);
    put_bool(out, geometry->is_one_sided);
    if (geometry->materials.count)
        fprintf(out->stream, "%s_materials_%d, %d, %s_parts_%d}, NULL, 0},", name, index, geometry->materials.count,
                name, index);
    else
        say(out, "NULL, 0, NULL}, NULL, 0},");
}

static void put_shape(const writer *out, const plan_shape *shape) {
    static const char *const names[] = {[CRM_NO_GEOMETRY] = "NO_GEOMETRY",
                                        [CRM_BALL] = "BALL",
                                        [CRM_BOX] = "BOX",
                                        [CRM_CAPSULE] = "CAPSULE",
                                        [CRM_PLANE] = "PLANE",
                                        [CRM_CYLINDER] = "CYLINDER",
                                        [CRM_CONE] = "CONE"};
    const crm3_shape_def *def = &shape->def;
    fprintf(out->stream, "\n    {%d, %d, CRM_%s, ", shape->geometry, shape->material, names[def->geometry.type]);
    put_float(out, def->geometry.radius);
    const crm3_vec vectors[] = {def->geometry.size, def->geometry.a, def->geometry.b, def->geometry.normal,
                                def->position};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) put_vec(out, vectors[i]);
    put_rotation(out, def->rotation);
    put_vec(out, def->scale);
    put_vec(out, def->one_way);
    fprintf(out->stream, "{%luu, %luu, 0}, ", (unsigned long)def->filter.layers, (unsigned long)def->filter.ignore);
    put_bool(out, def->sensor);
    say(out, "},");
}

static void put_body(const writer *out, const plan_body *body) {
    static const char *const names[] = {
        [CRM_DYNAMIC] = "DYNAMIC", [CRM_STATIC] = "STATIC", [CRM_KINEMATIC] = "KINEMATIC"};
    const crm3_body_def *def = &body->def;
    const crm3_inertia inertia = body->mass.inertia;
    fprintf(out->stream, "\n    {CRM_%s, ", names[def->type]);
    put_pose(out, def->position, def->rotation);
    put_vec(out, def->velocity);
    put_vec(out, def->angular_velocity);
    put_vec(out, def->effects.gravity);
    put_bool(out, def->effects.own_gravity);
    fprintf(out->stream, "%luu, ", (unsigned long)def->locks);
    put_float(out, def->mass);
    say(out, "{");
    put_float(out, body->mass.mass);
    put_vec(out, body->mass.center);
    put_floats(out, (const float[]){inertia.xx, inertia.yy, inertia.zz, inertia.xy, inertia.xz, inertia.yz}, 6);
    fprintf(out->stream, "}, %d},", body->shapes.count);
}

static void put_drive(const writer *out, crm_drive drive) {
    const float numbers[] = {drive.low,       drive.high,          drive.motor_speed, drive.motor_force,
                             drive.frequency, drive.damping_ratio, drive.target,      drive.spring_force};
    say(out, "{");
    put_bool(out, drive.limited);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) put_float(out, numbers[i]);
    say(out, "}, ");
}

static void put_joint(const writer *out, const plan_joint *joint) {
    static const char *const names[] = {
        [CRM_HINGE_JOINT] = "HINGE",       [CRM_BALL_JOINT] = "BALL", [CRM_SLIDER_JOINT] = "SLIDER",
        [CRM_DISTANCE_JOINT] = "DISTANCE", [CRM_WELD_JOINT] = "WELD", [CRM_WHEEL_JOINT] = "WHEEL"};
    const crm3_joint_def *def = &joint->def;
    fprintf(out->stream, "\n    {CRM_%s_JOINT, %d, %d, ", names[def->type], joint->a, joint->b);
    put_vec(out, def->anchor);
    put_vec(out, def->anchor_b);
    put_vec(out, def->axis);
    put_vec(out, def->axle);
    put_drive(out, def->turn);
    put_drive(out, def->slide);
    put_drive(out, def->swing);
    put_bool(out, def->collide);
    say(out, "},");
}

static void put_pair(const writer *out, const plan_pair *pair) {
    fprintf(out->stream, "\n    {%d, %d, ", pair->a, pair->b);
    put_floats(out, (const float[]){pair->pairing.friction, pair->pairing.static_friction, pair->pairing.restitution},
               3);
    say(out, "},");
}

static void put_label(const writer *out, const plan_label *label) {
    say(out, "\n    {{");
    import_put_string(out->stream, label->label.name);
    say(out, ", ");
    import_put_string(out->stream, label->label.text);
    say(out, ", 0, ");
    put_pose(out, label->label.pose.position, label->label.pose.rotation);
    put_vec(out, label->label.size);
    fprintf(out->stream, "}, %d},", label->body);
}

static void put_tables(const writer *out) {
    const crm_model *model = out->model;
    for (int i = 0; i < model->geometries.count; i++) put_arrays(out, &model->geometries.at[i], i);
    say(out, "\n// C has no empty arrays, so those that could be end with a spare item.\n");
    say(out, "static const $_geometry $_geometries[] = {");
    for (int i = 0; i < model->geometries.count; i++) put_geometry(out, &model->geometries.at[i], i);
    say(out, "\n    {{NULL, 0, NULL, 0, false, NULL, 0, NULL}, NULL, 0},\n};\n\nstatic const crm_material "
             "$_materials[] = {");
    for (int i = 0; i < model->materials.count; i++) put_material(out, i);
    put_material(out, -1);
    say(out, "\n};\n\nstatic const $_pair $_pairs[] = {");
    for (int i = 0; i < model->pairs.count; i++) put_pair(out, &model->pairs.at[i]);
    put_pair(out, &(plan_pair){0});
    say(out, "\n};\n\nstatic const $_joint $_joints[] = {");
    for (int i = 0; i < model->joints.count; i++) put_joint(out, &model->joints.at[i]);
    put_joint(out, &(plan_joint){0});
    say(out, "\n};\n\n// Those of each body in turn.\nstatic const $_shape $_shapes[] = {");
    for (int i = 0; i < model->bodies.count; i++)
        for (int k = 0; k < model->bodies.at[i]->shapes.count; k++) put_shape(out, &model->bodies.at[i]->shapes.at[k]);
    say(out, "\n};\n\nstatic const $_body $_bodies[] = {");
    for (int i = 0; i < model->bodies.count; i++) put_body(out, model->bodies.at[i]);
    say(out, "\n};\n\nstatic const $_label $_labels[] = {");
    for (int i = 0; i < model->labels.count; i++) put_label(out, &model->labels.at[i]);
    say(out, "\n};\n\nenum {");
    static const char *const counted[] = {"geometry", "pair", "joint", "body", "label"};
    const int counts[] = {model->geometries.count, model->pairs.count, model->joints.count, model->bodies.count,
                          model->labels.count};
    for (int i = 0; i < 5; i++) fprintf(out->stream, "\n    %s_%s_count = %d,", out->name, counted[i], counts[i]);
    say(out, "\n};\n");
}

void model_write_source(crm_level *level, FILE *stream, const char *name) {
    const writer out = {model_of(level), stream, import_identifier(level, name, false)};
    const crm3_world_def def = crm_model_world_def(out.model);
    say(&out, "// A model for carom3d.h, written by `carom import`.\n//\n"
              "//     crm3_world_def def = $_world_def();\n"
              "//     crm3_world *world = crm3_world_create(&def);\n"
              "//     $_add(world);\n");
    import_put_named(stream, "#ifndef CAROM_MODEL_$_H\n#define CAROM_MODEL_$_H\n\n",
                     import_identifier(level, name, true));
    say(&out, types);
    put_tables(&out);
    say(&out, "\nstatic inline crm3_world_def $_world_def(void) {\n    crm3_world_def def;\n    memset(&def, 0, sizeof "
              "def);\n");
    fprintf(stream, "    def.gravity.y = %s;\n    def.units_per_meter = %s;\n    return def;\n}\n",
            import_spell_float(def.gravity.y).text, import_spell_float(def.units_per_meter).text);
    say(&out, part_functions);
    say(&out, add_function);
}

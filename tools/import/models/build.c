// Adds a model's plan to a world.
#include "plan.h"

static void keep_message(void *user, const char *message) {
    crm_model *model = user;
    snprintf(model->engine_message, sizeof model->engine_message, "%s", message);
}

crm_log plan_log(crm_model *model) { return (crm_log){keep_message, model}; }

static const crm_material *material_at(const crm_model *model, int index) {
    return index < 0 ? &crm_default_material : &model->materials.at[index].values;
}

static crm3_shared_geometry *share(crm_model *model, const plan_geometry *geometry) {
    crm_material materials[UINT8_MAX];
    for (int i = 0; i < geometry->materials.count; i++) materials[i] = *material_at(model, geometry->materials.at[i]);
    crm3_piece *pieces = calloc((size_t)geometry->hulls.count + 1, sizeof *pieces);
    if (!pieces) {
        keep_message(model, "out of memory");
        return NULL;
    }
    for (int i = 0; i < geometry->hulls.count; i++)
        pieces[i].geometry = crm3_hull(geometry->hulls.at[i].points, geometry->hulls.at[i].count, 0);
    crm3_shared_geometry_def def = {.units_per_meter = model->unit, .log = plan_log(model)};
    def.geometry = geometry->hulls.count > 1 ? crm3_compound(pieces, geometry->hulls.count) : pieces->geometry;
    crm3_mesh_def triangles;
    if (geometry->mesh) {
        const asset_mesh *mesh = geometry->mesh;
        triangles = (crm3_mesh_def){mesh->vertices,
                                    mesh->vertex_count,
                                    mesh->indices,
                                    mesh->triangle_count,
                                    geometry->is_one_sided,
                                    geometry->materials.count ? materials : NULL,
                                    geometry->materials.count,
                                    geometry->part_materials};
        def.geometry = crm3_mesh(&triangles);
    }
    crm3_shared_geometry *shared = crm3_shared_geometry_create(&def);
    free(pieces);
    return shared;
}

static bool refused(crm_model *model, const crm3_world *world) {
    keep_message(model, crm3_world_error(world));
    return false;
}

static bool add_body(crm_model *model, crm3_world *world, const plan_body *body, crm3_body *made) {
    *made = crm3_body_create(world, &body->def);
    if (!made->id) return refused(model, world);
    for (int i = 0; i < body->shapes.count; i++) {
        const plan_shape *shape = &body->shapes.at[i];
        crm3_shape_def def = shape->def;
        def.material = material_at(model, shape->material);
        if (shape->geometry >= 0) {
            crm3_shared_geometry **shared = &model->shared[shape->geometry];
            if (!*shared && !(*shared = share(model, &model->geometries.at[shape->geometry]))) return false;
            def.geometry = crm3_shared(*shared);
        }
        if (!crm3_shape_create(world, *made, &def).id) return refused(model, world);
    }
    return !body->has_own_mass || crm3_body_set_mass(world, *made, &body->mass) == CRM_OK || refused(model, world);
}

static void take_out(const crm_model *model, crm3_world *world, const crm3_body *made) {
    for (int i = 0; i < model->bodies.count && made[i].id; i++) crm3_body_destroy(world, made[i]);
}

int plan_add_bodies(crm_model *model, crm3_world *world, crm3_body *made) {
    for (int i = 0; i < model->bodies.count; i++)
        if (!add_body(model, world, model->bodies.at[i], &made[i])) {
            take_out(model, world, made);
            return i;
        }
    return -1;
}

int plan_add_joints(crm_model *model, crm3_world *world, const crm3_body *made) {
    for (int i = 0; i < model->joints.count; i++) {
        const plan_joint *joint = &model->joints.at[i];
        crm3_joint_def def = joint->def;
        if (joint->a >= 0) def.body_a = made[joint->a];
        def.body_b = made[joint->b];
        if (crm3_joint_create(world, &def).id) continue;
        refused(model, world);
        take_out(model, world, made);
        return joint->b;
    }
    return -1;
}

static bool add_pairs(crm_model *model, crm3_world *world) {
    for (int i = 0; i < model->pairs.count; i++) {
        const plan_pair *pair = &model->pairs.at[i];
        if (crm3_world_set_pairing(world, material_at(model, pair->a), material_at(model, pair->b), &pair->pairing) !=
            CRM_OK)
            return refused(model, world);
    }
    return true;
}

static bool add_labels(crm_model *model, crm3_world *world, const crm3_body *made) {
    for (int i = 0; i < model->labels.count; i++) {
        crm3_label label = model->labels.at[i].label;
        if (model->labels.at[i].body >= 0) label.id = made[model->labels.at[i].body].id;
        if (crm3_world_add_label(world, &label) == CRM_OK) continue;
        refused(model, world);
        take_out(model, world, made);
        return false;
    }
    return true;
}

bool plan_add(crm_model *model, crm3_world *world) {
    crm3_body *made = calloc((size_t)model->bodies.count + 1, sizeof *made);
    keep_message(model, world ? "out of memory" : "the world is null");
    const bool added = world && made && add_pairs(model, world) && plan_add_bodies(model, world, made) < 0 &&
                       plan_add_joints(model, world, made) < 0 && add_labels(model, world, made);
    free(made);
    crm_level *level = &model->level;
    level->error[0] = '\0';
    if (!added) snprintf(level->error, sizeof level->error, "%.600s: %s", level->path, model->engine_message);
    import_make_printable(level->error);
    return added;
}

void plan_release_geometry(crm_model *model) {
    for (int i = 0; model->shared && i < model->geometries.count; i++) crm3_shared_geometry_release(model->shared[i]);
}

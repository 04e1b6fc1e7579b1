// Decides what each node of a model is, by the user's choices, the physics extension, its suffix and its properties.
#include "plan.h"

#include "../document.h"
#include "../object.h"
#include "../traits.h"
#include "suffix.h"

#include <strings.h>

// What passes from a node to those under it.
typedef struct inherited {
    import_traits traits;
    unsigned chosen;     // a bit for each crm_model_role
    bool meshes_collide; // with nothing of their own to say so
    int moving_body;     // or -1
    int trigger_body;    // that the parts of a compound trigger go on, or -1
} inherited;

typedef struct visit {
    crm_model *model;
    asset_node *node;
    const char *name; // without its suffix
    node_suffix suffix;
    const json_t *physics;
    inherited state;
    int body; // that its shapes go on
} visit;

static bool is_chosen(const inherited *state, crm_model_role role) { return state->chosen >> role & 1; }

static node_suffix read_suffix(const asset_node *node, char bare[IMPORT_MAX_NAME + 1]) {
    char unused[IMPORT_MAX_NAME + 1];
    const node_suffix own = suffix_of(node->name, bare);
    return own == SUFFIX_NONE ? suffix_of(node->mesh_name, unused) : own;
}

// Whether a node says that it is collision, so that the meshes beside it are only for show.
static bool states_collision(const asset_node *node) {
    char bare[IMPORT_MAX_NAME + 1];
    const node_suffix suffix = read_suffix(node, bare);
    return json_object_get(gltf_extension(node->json, GLTF_PHYSICS), "collider") ||
           (node->mesh && (suffix == SUFFIX_TRIANGLES || suffix == SUFFIX_CONVEX));
}

// It looks into a -rigid node only if that is the first, since what is in there is the collision of that body alone.
static bool any_states_collision(const asset_node *node, bool is_first) {
    char bare[IMPORT_MAX_NAME + 1];
    const node_suffix suffix = read_suffix(node, bare);
    if (!is_first && (suffix == SUFFIX_SKIPPED || suffix == SUFFIX_RIGID)) return false;
    bool states = states_collision(node);
    for (int i = 0; !states && i < node->children.count; i++)
        states = any_states_collision(node->children.at[i], false);
    return states;
}

static bool is_called(const asset_node *node, const char *name) {
    char bare[IMPORT_MAX_NAME + 1];
    suffix_of(node->name, bare);
    return strcasecmp(name, bare) == 0 || strcasecmp(name, node->name) == 0;
}

static bool has_descendant_called(const asset_node *node, const char *name) {
    for (int i = 0; i < node->children.count; i++)
        if (is_called(node->children.at[i], name) || has_descendant_called(node->children.at[i], name)) return true;
    return false;
}

// The root goes by the file's name only if no other node does.
static unsigned read_choices(const visit *at) {
    const crm_model_options *options = &at->model->options;
    unsigned chosen = 0;
    for (int i = 0; i < options->choice_count; i++) {
        const char *name = options->choices[i].name;
        if (!is_called(at->node, name) ||
            (at->node == &at->model->source.root && has_descendant_called(at->node, name)))
            continue;
        at->model->level.choice_used[i] = true;
        chosen |= 1u << options->choices[i].role;
    }
    return chosen;
}

static int add_body(const visit *at, crm_body_type type) {
    crm_level *level = &at->model->level;
    plan_body *body = import_allocate(level, 1, sizeof *body);
    *body = (plan_body){.name = at->name, .pose = affine_rigid_part(at->node->world), .node = at->node};
    body->unique_name = import_unique_name(level, at->name);
    import_set(level, level->names, body->unique_name, json_null());
    body->def =
        (crm3_body_def){.type = type, .position = vec3_to(body->pose.origin), .rotation = affine_rotation(body->pose)};
    *IMPORT_PUSH(level, at->model->bodies) = body;
    return at->model->bodies.count - 1;
}

static void add_moving_body(visit *at, crm_body_type type, const json_t *motion) {
    at->body = at->state.moving_body = add_body(at, type);
    at->state.trigger_body = -1;
    plan_body *body = at->model->bodies.at[at->body];
    if (at->state.traits.fixed_rotation) body->def.locks = CRM_LOCK_ROTATION;
    double mass;
    if (import_to_number(json_object_get(json_object_get(at->node->json, "extras"), "mass"), &mass) && mass > 0)
        body->def.mass = (float)fmin(mass, 1e30);
    if (motion) plan_motion(at->model, body, motion);
    at->state.meshes_collide = !motion && !any_states_collision(at->node, true);
}

// The material that most of a mesh's triangles have, if any has over half (Boyer and Moore's vote).
static const asset_material *main_material(asset_mesh *mesh) {
    for (int i = 0, lead = 0; !mesh->is_surveyed && i < mesh->triangle_count; i++) {
        if (!lead) mesh->main_material = mesh->materials[i];
        lead += mesh->materials[i] == mesh->main_material ? 1 : -1;
        mesh->has_many_materials |= mesh->materials[i] != mesh->materials[0];
    }
    mesh->is_surveyed = true;
    return mesh->main_material;
}

static affine to_body(const visit *at) {
    return affine_compose(affine_inverse(at->model->bodies.at[at->body]->pose), at->node->world);
}

static void add_shape(const visit *at, plan_shape shape) {
    plan_body *body = at->model->bodies.at[at->body];
    if (at->state.traits.one_way && !shape.def.sensor) {
        const affine turn = affine_compose(body->pose, affine_from_rotation(shape.def.rotation));
        shape.def.one_way = vec3_to(affine_direction(affine_inverse(turn), (vec3){0, 1, 0}));
    }
    const plan_geometry *shared = shape.geometry < 0 ? NULL : &at->model->geometries.at[shape.geometry];
    if (body->def.type == CRM_DYNAMIC && (shared ? shared->mesh != NULL : shape.def.geometry.type == CRM_PLANE))
        import_fail(&at->model->level, "it is flat, so it cannot be on a dynamic body; leave it out with --skip \"%s\"",
                    at->name);
    import_spend(&at->model->level, IMPORT_OBJECTS, shared && !shared->mesh ? shared->hulls.count : 1);
    *IMPORT_PUSH(&at->model->level, body->shapes) = shape;
}

static void add_mesh(const visit *at, asset_mesh *mesh, plan_shape shape, bool is_convex) {
    const asset_material *look = main_material(mesh);
    const bool has_one_surface =
        shape.material >= 0 || !mesh->has_many_materials || import_states_surface(&at->state.traits);
    plan_form form = has_one_surface ? PLAN_TRIANGLES : PLAN_PAINTED_TRIANGLES;
    if (at->model->bodies.at[at->body]->def.type == CRM_DYNAMIC) form = PLAN_PIECES;
    // Triangles have no inside for a sensor to sense.
    if (is_convex || shape.def.sensor || is_chosen(&at->state, CRM_MODEL_CONVEX)) form = PLAN_HULL;
    if (shape.material < 0 && form != PLAN_PAINTED_TRIANGLES)
        shape.material = plan_look_material(at->model, look, &at->state.traits);
    plan_mesh_shape(at->model, &shape, at->name, mesh, to_body(at), form);
    add_shape(at, shape);
}

static void add_collider(const visit *at, const json_t *collider, bool is_sensor) {
    crm_model *model = at->model;
    crm_level *level = &model->level;
    const json_t *geometry = json_object_get(collider, "geometry"), *gltf = model->source.gltf;
    const json_t *implicit =
        gltf_item(level, geometry, "shape", json_object_get(gltf_extension(gltf, GLTF_SHAPES), "shapes"));
    const int index = gltf_index(level, geometry, "node", json_object_get(gltf, "nodes"));
    plan_shape shape = {
        {.filter = plan_filter(model, collider), .sensor = is_sensor}, -1, plan_physics_material(model, collider)};
    if (implicit) {
        if (shape.material < 0) shape.material = plan_look_material(model, NULL, &at->state.traits);
        plan_implicit_shape(model, &shape, at->name, implicit, to_body(at));
        add_shape(at, shape);
        return;
    }
    asset_mesh *mesh = index < 0 ? NULL : asset_merged_mesh(level, &model->source.nodes[index]);
    if (!mesh)
        import_fail(level, "its collider or trigger needs a geometry with a shape, or with a node that has triangles");
    add_mesh(at, mesh, shape, json_is_true(json_object_get(geometry, "convexHull")));
}

static bool mesh_collides(const visit *at) {
    const inherited *state = &at->state;
    if (!at->node->mesh || json_object_get(at->physics, "collider") || json_object_get(at->physics, "trigger"))
        return false;
    if (is_chosen(state, CRM_MODEL_SOLID) || is_chosen(state, CRM_MODEL_SENSOR)) return true;
    if (at->suffix == SUFFIX_NOT_SOLID || state->traits.verdict == IMPORT_NEVER) return false;
    return states_collision(at->node) || state->meshes_collide || state->traits.verdict == IMPORT_COLLIDES;
}

// Returns what came of it, for the report.
static int add_shapes(visit *at) {
    const json_t *collider = json_object_get(at->physics, "collider"),
                 *trigger = json_object_get(at->physics, "trigger");
    const vec3 *axes = at->node->world.axes;
    // A scale of zero is how a file hides a node.
    if (vec3_length(vec3_cross(axes[0], axes[1])) + vec3_length(vec3_cross(axes[1], axes[2])) +
            vec3_length(vec3_cross(axes[2], axes[0])) ==
        0)
        return IMPORT_MARK;
    const bool is_sensor =
        is_chosen(&at->state, CRM_MODEL_SENSOR) || (at->state.traits.sensor && !is_chosen(&at->state, CRM_MODEL_SOLID));
    const bool has_mesh = mesh_collides(at);
    if (has_mesh)
        add_mesh(at, at->node->mesh, (plan_shape){{.sensor = is_sensor}, -1, -1}, at->suffix == SUFFIX_CONVEX);
    if (collider) add_collider(at, collider, is_sensor);
    if (json_object_get(trigger, "nodes"))
        at->state.trigger_body = at->body;
    else if (trigger)
        add_collider(at, trigger, true);
    if (has_mesh || collider)
        return is_sensor ? CRM_LEVEL_SENSOR : at->state.traits.one_way ? CRM_LEVEL_ONE_WAY : CRM_LEVEL_SOLID;
    return trigger ? CRM_LEVEL_SENSOR : IMPORT_MARK;
}

static void add_label(const visit *at) {
    const affine world = at->node->world, pose = affine_rigid_part(world);
    const vec3 extent = at->node->mesh ? asset_mesh_size(at->node->mesh) : (vec3){1, 1, 1};
    const vec3 size = {extent.x * vec3_length(world.axes[0]), extent.y * vec3_length(world.axes[1]),
                       extent.z * vec3_length(world.axes[2])};
    json_t *extras = json_object_get(at->node->json, "extras");
    const import_object described = {
        .name = at->name, .class_name = "", .properties = json_is_object(extras) ? extras : NULL};
    const crm3_label label = {at->name,
                              import_describe(&at->model->level, &described),
                              0,
                              {vec3_to(pose.origin), affine_rotation(pose)},
                              vec3_to(size)};
    *IMPORT_PUSH(&at->model->level, at->model->labels) = (plan_label){label, at->body};
}

// Returns what its properties say that it is: they do not pass that on.
static crm_body_type take_properties(visit *at) {
    json_t *extras = json_object_get(at->node->json, "extras");
    import_traits *traits = &at->state.traits;
    const import_verdict before = traits->verdict;
    traits->type = CRM_STATIC;
    if (json_is_object(extras)) import_apply_properties(&at->model->level, traits, extras);
    // Which meshes of a moving body collide is settled with the body.
    if (traits->type != CRM_STATIC && !traits->sensor) traits->verdict = before;
    return traits->type;
}

static void choose_body(visit *at, crm_body_type stated, unsigned chosen) {
    const json_t *motion = json_object_get(at->physics, "motion");
    if (at->suffix == SUFFIX_RIGID) stated = CRM_DYNAMIC;
    if (motion) stated = json_is_true(json_object_get(motion, "isKinematic")) ? CRM_KINEMATIC : CRM_DYNAMIC;
    // Under a node that is chosen as dynamic, all is one body.
    if (is_chosen(&at->state, CRM_MODEL_DYNAMIC))
        stated = CRM_STATIC;
    else if (chosen >> CRM_MODEL_DYNAMIC & 1)
        stated = CRM_DYNAMIC;
    at->state.chosen |= chosen;
    if (stated != CRM_STATIC)
        add_moving_body(at, stated, motion);
    else if (at->state.trigger_body >= 0 && json_object_get(at->physics, "trigger"))
        at->body = at->state.trigger_body;
    else
        at->body = at->state.moving_body;
}

// A body that moves has to have a shape in a scene, and would only fall for ever.
static void check_has_shapes(const visit *at) {
    if (at->model->bodies.at[at->body]->shapes.count) return;
    import_at(&at->model->level, at->model->level.path, NULL, "node \"%.100s\"", at->node->name);
    import_warn(&at->model->level, "a body that moves has no shapes");
}

static void visit_node(crm_model *model, asset_node *node, inherited state) {
    crm_level *level = &model->level;
    import_at(level, level->path, NULL, "node \"%.100s\"", node->name);
    if (node->is_placed) import_fail(level, "it is in the scene twice");
    char bare[IMPORT_MAX_NAME + 1];
    visit at = {model, node, NULL, read_suffix(node, bare), gltf_extension(node->json, GLTF_PHYSICS), state, -1};
    at.name = import_copy(level, bare, IMPORT_MAX_NAME);
    const unsigned chosen = read_choices(&at);
    if (chosen >> CRM_MODEL_SKIP & 1 || (at.suffix == SUFFIX_SKIPPED && !chosen)) {
        import_tally(level, CRM_LEVEL_SKIP, at.name, 1);
        return;
    }
    import_set(level, level->layers, at.name, json_null());
    choose_body(&at, take_properties(&at), chosen);
    const bool moves = at.state.moving_body != state.moving_body, is_root = node == &model->source.root;
    if (chosen >> CRM_MODEL_CONVEX & 1 && at.state.moving_body < 0 && !any_states_collision(node, true))
        at.state.meshes_collide = true;
    node->is_placed = true;
    node->moving_body = at.state.moving_body;
    if (moves || (!is_root && (!node->is_bone || at.physics))) {
        if (at.body < 0) at.body = add_body(&at, CRM_STATIC);
        if (!node->mesh && (at.suffix == SUFFIX_TRIANGLES || at.suffix == SUFFIX_CONVEX) && !at.physics)
            import_warn(level, "a suffix such as -colonly needs a mesh on the same node");
        const int outcome = add_shapes(&at);
        if (moves || at.state.moving_body < 0) import_tally(level, moves ? IMPORT_MOVING : outcome, at.name, 1);
        add_label(&at);
    }
    for (int i = 0; i < node->children.count; i++) visit_node(model, node->children.at[i], at.state);
    if (moves) check_has_shapes(&at);
}

void plan_nodes(crm_model *model) {
    const bool is_stated = any_states_collision(&model->source.root, true);
    if (is_stated) import_say(&model->level, "Some nodes are marked as collision, so the other meshes are only named");
    visit_node(model, &model->source.root, (inherited){import_plain_traits(), 0, !is_stated, -1, -1});
}

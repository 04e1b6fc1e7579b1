// Makes shared geometry of meshes: their triangles, their hulls or their convex pieces.
#include "plan.h"

#include "../traits.h"

enum { MAX_MESH_MATERIALS = 255 };

// A mesh that nowhere sinks below its hull by more than this share of its diagonal is taken as convex.
static const double shallow = 0.02;
// Scales that differ by less are the same but for rounding, and those past the other are put into a copy of the mesh.
static const double same_scale = 1e-5, extreme_scale = 1e3;

// The engine's tolerances are lengths, so a mesh is stored at the size at which it is first used.
typedef struct plan_forms {
    double stored_scale;
    asset_mesh *stored;
    int geometries[PLAN_FORMS]; // each is one more than its index
} plan_forms;

// The caller destroys the body.
static crm3_shape try_hull(crm_model *model, const crm3_vec *points, int count, crm3_body *body) {
    *body = crm3_body_create(model->trial, &(crm3_body_def){.type = CRM_STATIC});
    return crm3_shape_create(model->trial, *body, &(crm3_shape_def){.geometry = crm3_hull(points, count, 0)});
}

plan_hull plan_find_hull(crm_model *model, const crm3_vec *points, int count) {
    enum { MOST_CORNERS = 128 };
    crm3_body body;
    const crm3_shape shape = try_hull(model, points, count, &body);
    const crm3_geometry made = shape.id ? crm3_shape_geometry(model->trial, shape) : (crm3_geometry){0};
    crm3_vec corners[MOST_CORNERS];
    const bool is_reduced = made.type == CRM_HULL && made.point_count < count && made.point_count <= MOST_CORNERS;
    const crm3_pose pose = shape.id ? crm3_shape_local_pose(model->trial, shape) : (crm3_pose){0};
    affine frame = affine_from_rotation(pose.rotation);
    frame.origin = vec3_from(pose.position);
    for (int i = 0; is_reduced && i < made.point_count; i++)
        corners[i] = vec3_to(affine_point(frame, vec3_from(made.points[i])));
    crm3_body_destroy(model->trial, body);
    const size_t kept = (size_t)(!shape.id ? 0 : is_reduced ? made.point_count : count);
    crm3_vec *copy = import_allocate(&model->level, kept, sizeof *copy);
    return (plan_hull){memcpy(copy, is_reduced ? corners : points, kept * sizeof *copy), (int)kept};
}

// How far a point is inside the trial world's only shape, along a direction.
static double depth_along(const crm3_world *world, vec3 point, vec3 direction, double reach) {
    crm3_hit hit;
    const vec3 outside = vec3_add(point, vec3_scale(direction, reach));
    return crm3_world_cast_ray(world, vec3_to(outside), vec3_to(vec3_scale(direction, -reach)), NULL, &hit)
               ? reach - hit.distance
               : 0;
}

// Either way along its normal, since a file's triangles may be wound either way.
static bool is_convex(crm_model *model, asset_mesh *mesh, plan_hull hull) {
    const double diagonal = vec3_length(asset_mesh_size(mesh));
    crm3_body body;
    try_hull(model, hull.points, hull.count, &body);
    bool is_sunken = false;
    for (const int *corner = mesh->indices; !is_sunken && corner < mesh->indices + 3 * mesh->triangle_count;
         corner += 3) {
        const vec3 a = vec3_from(mesh->vertices[corner[0]]), b = vec3_from(mesh->vertices[corner[1]]),
                   c = vec3_from(mesh->vertices[corner[2]]);
        const vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a)),
                   middle = vec3_scale(vec3_add(a, vec3_add(b, c)), 1 / 3.0);
        is_sunken = vec3_length(normal) > 0;
        for (int side = -1; is_sunken && side <= 1; side += 2)
            is_sunken = depth_along(model->trial, middle, vec3_scale(normal, side / vec3_length(normal)),
                                    2 * diagonal) > shallow * diagonal;
    }
    crm3_body_destroy(model->trial, body);
    return !is_sunken;
}

static void paint(crm_model *model, plan_geometry *geometry) {
    const asset_mesh *mesh = geometry->mesh;
    const import_traits plain = import_plain_traits();
    uint8_t *parts = import_allocate(&model->level, (size_t)mesh->triangle_count, 1);
    for (int i = 0, slot = 0; i < mesh->triangle_count; parts[i++] = (uint8_t)slot) {
        if (i && mesh->materials[i] == mesh->materials[i - 1]) continue;
        const int material = plan_look_material(model, mesh->materials[i], &plain);
        for (slot = 0; slot < geometry->materials.count && geometry->materials.at[slot] != material;) slot++;
        if (slot == MAX_MESH_MATERIALS)
            import_fail(&model->level, "its mesh has over %d materials", MAX_MESH_MATERIALS);
        if (slot == geometry->materials.count) *IMPORT_PUSH(&model->level, geometry->materials) = material;
    }
    geometry->part_materials = parts;
}

static int add_geometry(crm_model *model, plan_geometry geometry) {
    *IMPORT_PUSH(&model->level, model->geometries) = geometry;
    return model->geometries.count - 1;
}

static int make_geometry(crm_model *model, const char *name, asset_mesh *mesh, plan_form form) {
    plan_geometry geometry = {.name = name};
    const plan_hull hull =
        form >= PLAN_HULL ? plan_find_hull(model, mesh->vertices, mesh->vertex_count) : (plan_hull){0};
    if (!hull.count)
        geometry.mesh = mesh;
    else if (form == PLAN_HULL || is_convex(model, mesh, hull))
        *IMPORT_PUSH(&model->level, geometry.hulls) = hull;
    else
        plan_decompose(model, mesh, &geometry);
    if (form == PLAN_PAINTED_TRIANGLES) paint(model, &geometry);
    return add_geometry(model, geometry);
}

static void place(plan_shape *shape, affine rigid) {
    shape->def.position = vec3_to(rigid.origin);
    shape->def.rotation = affine_rotation(rigid);
}

static double snapped(double scale, double to) {
    return fabs(fabs(scale) - fabs(to)) <= same_scale * fabs(to) ? copysign(to, scale) : scale;
}

static bool is_moderate(double scale) { return fabs(scale) > 1 / extreme_scale && fabs(scale) < extreme_scale; }

void plan_mesh_shape(crm_model *model, plan_shape *shape, const char *name, asset_mesh *mesh, affine map,
                     plan_form form) {
    crm_level *level = &model->level;
    const affine rigid = affine_rigid_part(map);
    place(shape, rigid);
    vec3 scale;
    const bool is_scale = affine_scale(map, &scale) && affine_determinant(map) != 0;
    if (is_scale && !mesh->forms) {
        const double size = snapped(fabs(scale.y), 1);
        mesh->forms = import_allocate(level, 1, sizeof *mesh->forms);
        mesh->forms->stored_scale = size;
        mesh->forms->stored = asset_mapped_mesh(level, mesh, affine_stretch((vec3){size, size, size}));
    }
    if (is_scale) scale = vec3_scale(scale, 1 / mesh->forms->stored_scale);
    if (!is_scale || !is_moderate(scale.x) || !is_moderate(scale.y) || !is_moderate(scale.z)) {
        asset_mesh *own = asset_mapped_mesh(level, mesh, affine_compose(affine_inverse(rigid), map));
        shape->geometry = make_geometry(model, name, own, form);
        return;
    }
    int *known = &mesh->forms->geometries[form];
    if (!*known) *known = 1 + make_geometry(model, name, mesh->forms->stored, form);
    shape->geometry = *known - 1;
    const double y = snapped(scale.y, 1);
    scale = (vec3){snapped(snapped(scale.x, y), 1), y, snapped(snapped(scale.z, y), 1)};
    if (scale.x != 1 || scale.y != 1 || scale.z != 1) shape->def.scale = vec3_to(scale);
}

void plan_hull_shape(crm_model *model, plan_shape *shape, const char *name, const crm3_vec *points, int count,
                     affine map) {
    const affine rigid = affine_rigid_part(map), stretch = affine_compose(affine_inverse(rigid), map);
    place(shape, rigid);
    crm3_vec *mapped = import_scratch(&model->level, 0, (size_t)count * sizeof *mapped);
    for (int i = 0; i < count; i++) mapped[i] = vec3_to(affine_point(stretch, vec3_from(points[i])));
    plan_geometry geometry = {.name = name};
    *IMPORT_PUSH(&model->level, geometry.hulls) = plan_find_hull(model, mapped, count);
    if (!geometry.hulls.at->count) import_fail(&model->level, "its shape is flat or too large");
    shape->geometry = add_geometry(model, geometry);
}

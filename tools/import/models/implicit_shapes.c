// Reads the shapes of KHR_implicit_shapes. One that the engine lacks, or that is stretched or sheared, becomes a hull.
#include "plan.h"

#include "../document.h"

enum {
    CAPSULE_SIDES = 12,
    CAPSULE_RINGS = 5,
    CYLINDER_SIDES = 32,
    MOST_POINTS = 2 * CAPSULE_SIDES * CAPSULE_RINGS + 2
};

// Scales that differ by less than this share leave a circle round.
static const double round_enough = 1e-3;

// A cylinder, a capsule or a sphere, along y.
typedef struct lathe {
    double height, bottom, top; // the radii of its ends are at the height's ends
} lathe;

typedef struct request {
    crm_model *model;
    plan_shape *shape;
    const char *name;
    affine map;
    vec3 scale; // its sizes
    bool is_square;
} request;

static bool are_alike(double a, double b) { return fabs(a - b) <= round_enough * fmax(a, b); }

static void use(const request *job, crm3_geometry geometry, affine turn) {
    const affine rigid = affine_compose(affine_rigid_part(job->map), turn);
    job->shape->def.geometry = geometry;
    job->shape->def.position = vec3_to(rigid.origin);
    job->shape->def.rotation = affine_rotation(rigid);
}

static crm3_vec *add_ring(crm3_vec *points, int sides, double radius, double y) {
    for (int i = 0; i < sides; i++)
        *points++ = vec3_to((vec3){radius * cos(2 * M_PI * i / sides), y, radius * sin(2 * M_PI * i / sides)});
    return points;
}

static void make_box(const request *job, vec3 size) {
    if (job->is_square) {
        const crm3_vec scaled = vec3_to(affine_direction(affine_stretch(job->scale), size));
        use(job, crm3_box(scaled.x, scaled.y, scaled.z), affine_identity);
        return;
    }
    crm3_vec corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vec3_to((vec3){size.x * (i % 2 - 0.5), size.y * ((i >> 1) % 2 - 0.5), size.z * ((i >> 2) - 0.5)});
    plan_hull_shape(job->model, job->shape, job->name, corners, 8, job->map);
}

static void make_capsule(const request *job, lathe form) {
    const vec3 scale = job->scale;
    if (job->is_square && are_alike(scale.x, scale.y) && are_alike(scale.z, scale.y) && form.top == form.bottom) {
        const float half = (float)(scale.y * form.height / 2), radius = (float)(scale.y * form.top);
        use(job, half > 0 ? crm3_capsule((crm3_vec){0, -half, 0}, (crm3_vec){0, half, 0}, radius) : crm3_ball(radius),
            affine_identity);
        return;
    }
    // Each end has the cap of its sphere that lies outside the cone that touches both, from that latitude to the pole.
    const double touch = form.height > 0 ? asin(fmax(fmin((form.bottom - form.top) / form.height, 1), -1)) : 0;
    crm3_vec points[MOST_POINTS], *end = points;
    for (int side = -1; side <= 1; side += 2) {
        const double radius = side < 0 ? form.bottom : form.top;
        for (int ring = 0; ring <= CAPSULE_RINGS; ring++) {
            const double latitude = touch + (side * M_PI / 2 - touch) * ring / CAPSULE_RINGS;
            end = add_ring(end, ring < CAPSULE_RINGS ? CAPSULE_SIDES : 1, radius * cos(latitude),
                           side * form.height / 2 + radius * sin(latitude));
        }
    }
    plan_hull_shape(job->model, job->shape, job->name, points, (int)(end - points), job->map);
}

static void make_cylinder(const request *job, lathe form) {
    const bool is_round = job->is_square && are_alike(job->scale.x, job->scale.z);
    const float radius = (float)(job->scale.x * fmax(form.bottom, form.top)),
                height = (float)(job->scale.y * form.height);
    if (is_round && form.top == form.bottom) {
        use(job, crm3_cylinder(radius, height), affine_identity);
    } else if (is_round && (form.top == 0 || form.bottom == 0)) {
        use(job, crm3_cone(radius, height), form.top == 0 ? affine_identity : affine_stretch((vec3){1, -1, -1}));
    } else {
        crm3_vec points[2 * CYLINDER_SIDES];
        add_ring(add_ring(points, CYLINDER_SIDES, form.bottom, -form.height / 2), CYLINDER_SIDES, form.top,
                 form.height / 2);
        plan_hull_shape(job->model, job->shape, job->name, points, 2 * CYLINDER_SIDES, job->map);
    }
}

// One that has no edges and one side is the engine's plane. Any other is two triangles.
static void make_plane(const request *job, const json_t *json) {
    crm_level *level = &job->model->level;
    const double endless = 1e4 * job->model->unit;
    const bool is_double_sided = json_is_true(json_object_get(json, "doubleSided"));
    if (!json_object_get(json, "sizeX") && !json_object_get(json, "sizeZ") && !is_double_sided) {
        const vec3 normal = vec3_cross(job->map.axes[2], job->map.axes[0]);
        job->shape->def.geometry =
            crm3_plane(vec3_to(vec3_scale(normal, copysign(1, affine_determinant(job->map)) / vec3_length(normal))));
        job->shape->def.position = vec3_to(job->map.origin);
        return;
    }
    const double x = gltf_number(level, json, "sizeX", endless, 0) / 2,
                 z = gltf_number(level, json, "sizeZ", endless, 0) / 2;
    asset_mesh *mesh = asset_allocate_mesh(level, 4, 2);
    for (; mesh->vertex_count < 4; mesh->vertex_count++)
        mesh->vertices[mesh->vertex_count] =
            vec3_to((vec3){mesh->vertex_count % 2 ? x : -x, 0, mesh->vertex_count / 2 ? z : -z});
    memcpy(mesh->indices, (const int[]){0, 2, 1, 1, 2, 3}, 6 * sizeof *mesh->indices);
    mesh->triangle_count = 2;
    plan_mesh_shape(job->model, job->shape, job->name, mesh, job->map, PLAN_TRIANGLES);
    job->model->geometries.at[job->shape->geometry].is_one_sided = !is_double_sided;
}

void plan_implicit_shape(crm_model *model, plan_shape *shape, const char *name, const json_t *json, affine map) {
    crm_level *level = &model->level;
    request job = {model, shape, name, map, {1, 1, 1}, false};
    job.is_square = affine_scale(map, &job.scale);
    job.scale.x = fabs(job.scale.x);
    const char *type = import_text(level, json, "type");
    const json_t *keys = json_object_get(json, type);
    const lathe form = {gltf_number(level, keys, "height", 0.5, 0), gltf_number(level, keys, "radiusBottom", 0.25, 0),
                        gltf_number(level, keys, "radiusTop", 0.25, 0)};
    const double radius = gltf_number(level, keys, "radius", 0.5, 0);
    if (strcmp(type, "box") == 0)
        make_box(&job, gltf_vec(level, keys, "size", (vec3){1, 1, 1}));
    else if (strcmp(type, "sphere") == 0)
        make_capsule(&job, (lathe){0, radius, radius});
    else if (strcmp(type, "capsule") == 0)
        make_capsule(&job, form);
    else if (strcmp(type, "cylinder") == 0)
        make_cylinder(&job, form);
    else if (strcmp(type, "plane") == 0)
        make_plane(&job, keys);
    else
        import_fail(level, "its shape must be a box, sphere, capsule, cylinder or plane, not \"%.60s\"", type);
}

// Describes what never changes in a world. Simple shapes are given by their sizes, and the rest as the engine draws
// them.
#include "view.h"

#include "landmarks.h"
#include "tracks.h"

#include <stdlib.h>
#include <string.h>

// Any colour that the engine does not use itself: it shows a sensor tile by another, and a one-way one by less alpha.
static const crm_color plain = {1, 2, 3, 255};

enum { SOLID, FAINT, SENSOR, LINES, LAYERS };

// One shape's triangles and lines, in its own frame.
typedef struct tracing {
    view_numbers layers[LAYERS];
    crmd_pose pose;
    int pieces; // of all the shapes so far
} tracing;

static void trace(tracing *shape, int layer, const crmd_vec *corners, int count) {
    if (shape->pieces > CRMD_VIEW_MAX_PIECES) return;
    shape->pieces++;
    for (int i = 0; i < count; i++) {
        const crmd_vec local = crmd_to_local(shape->pose, corners[i]);
        view_append(&shape->layers[layer], &local, sizeof local);
    }
}

static void trace_triangle(void *user, crmd_vec a, crmd_vec b, crmd_vec c, crm_color color) {
    trace(user, color.r != plain.r ? SENSOR : color.a < plain.a ? FAINT : SOLID, (crmd_vec[]){a, b, c}, 3);
}

static void trace_line(void *user, crmd_vec from, crmd_vec to, crm_color color) {
    if (color.r == plain.r) trace(user, LINES, (crmd_vec[]){from, to}, 2);
}

static void write_field(FILE *stream, const char *key, const void *floats, size_t bytes) {
    fputc(',', stream);
    view_write_floats(stream, key, floats, bytes);
}

// Returns false for a geometry that needs a mesh.
static bool write_simple_form(FILE *stream, crmd_geometry geometry) {
    if (geometry.type == CRM_BALL || geometry.type == CRM_CAPSULE) {
        fprintf(stream, ",\"form\":\"%s\",\"radius\":%.7g", geometry.type == CRM_BALL ? "ball" : "capsule",
                (double)geometry.radius);
        if (geometry.type == CRM_CAPSULE)
            write_field(stream, "ends", (crmd_vec[]){geometry.a, geometry.b}, 2 * sizeof(crmd_vec));
    } else if (geometry.type == CRM_BOX && geometry.radius == 0) {
        fputs(",\"form\":\"box\"", stream);
        write_field(stream, "size", &geometry.size, sizeof geometry.size);
    } else if (geometry.type == CRM_PLANE) {
        fputs(",\"form\":\"plane\"", stream);
        write_field(stream, "normal", &geometry.normal, sizeof geometry.normal);
    } else {
        return false;
    }
    return true;
}

static void write_mesh(FILE *stream, const crmd_world *world, crmd_shape shape, tracing *mesh) {
    static const char *const keys[LAYERS] = {"solid", "faint", "sensing", "lines"};
    const crmd_draw draw = {.line = CRMD_DIMENSIONS == 2 ? trace_line : NULL, .triangle = trace_triangle, .user = mesh};
    crmd_shape_draw(world, shape, &draw, plain);
    fputs(",\"form\":\"mesh\"", stream);
    for (int layer = 0; layer < LAYERS; layer++) {
        write_field(stream, keys[layer], mesh->layers[layer].at, mesh->layers[layer].count * sizeof(float));
        mesh->layers[layer].count = 0;
    }
}

static void write_shape(FILE *stream, const crmd_world *world, crmd_shape shape, tracing *mesh) {
    const crmd_bounds bounds = crmd_shape_bounds(world, shape);
    mesh->pose = crmd_shape_pose(world, shape);
    fprintf(stream, "{\"role\":\"%s\"", crmd_shape_is_sensor(world, shape) ? "sensor" : "solid");
    write_field(stream, "pose", &mesh->pose, sizeof mesh->pose);
    write_field(stream, "bounds", &bounds, sizeof bounds);
    if (!write_simple_form(stream, crmd_shape_geometry(world, shape))) write_mesh(stream, world, shape, mesh);
    fputc('}', stream);
}

static void write_wheels(FILE *stream, const crmd_world *world, crmd_body chassis) {
    const crmd_vehicle_def vehicle = crmd_vehicle_definition(world, chassis);
    crmd_wheel_def wheels[CRM_MAX_WHEELS];
    write_field(stream, "up", &vehicle.up, sizeof vehicle.up);
    write_field(stream, "forward", &vehicle.forward, sizeof vehicle.forward);
    fputs(",\"wheels\":[", stream);
    for (int i = 0, count = crmd_vehicle_wheel_definitions(world, chassis, wheels, CRM_MAX_WHEELS); i < count; i++)
        fprintf(stream, "%s{\"radius\":%.7g,\"width\":%.7g}", i ? "," : "", (double)wheels[i].radius,
                (double)wheels[i].width);
    fputc(']', stream);
}

static const char *type_name(const crmd_world *world, const scene_body *entry) {
    if (entry->is_static) return "static";
    if (entry->is_character) return "character";
    return crmd_body_type(world, (crmd_body){entry->id}) == CRM_DYNAMIC ? "dynamic" : "kinematic";
}

static void write_bodies(FILE *stream, const crmd_world *world, scene_file *scene, int shape_count) {
    crmd_shape *shapes = malloc(((size_t)shape_count + 1) * sizeof *shapes);
    tracing mesh = {0};
    fputs(",\"bodies\":[", stream);
    for (int index = 0; shapes && index < scene->body_count && mesh.pieces <= CRMD_VIEW_MAX_PIECES; index++) {
        const crmd_body body = {scene->bodies[index].id};
        const crmd_pose pose = crmd_body_pose(world, body);
        const bool is_hidden = scene->bodies[index].is_static && !crmd_body_is_enabled(world, body);
        fputs(index ? ",\n{\"name\":" : "\n{\"name\":", stream);
        view_write_string(stream, scene->bodies[index].name);
        fprintf(stream, ",\"type\":\"%s\"", type_name(world, &scene->bodies[index]));
        write_field(stream, "pose", &pose, sizeof pose);
        if (crmd_body_type(world, body) == CRM_DYNAMIC)
            fprintf(stream, ",\"mass\":%.7g", (double)crmd_body_mass(world, body).mass);
        fputs(",\"shapes\":[", stream);
        for (int i = 0, count = is_hidden ? 0 : crmd_body_shapes(world, body, shapes, shape_count); i < count; i++) {
            if (i) fputc(',', stream);
            write_shape(stream, world, shapes[i], &mesh);
        }
        fputc(']', stream);
        if (!scene->bodies[index].is_static && crmd_vehicle_exists(world, body)) write_wheels(stream, world, body);
        fputc('}', stream);
    }
    fputc(']', stream);
    if (mesh.pieces > CRMD_VIEW_MAX_PIECES)
        scene_fail(scene, "its terrain and hulls take over %d triangles and lines, which is the most that a page draws",
                   CRMD_VIEW_MAX_PIECES);
    for (int layer = 0; layer < LAYERS; layer++) {
        if (!shapes || mesh.layers[layer].failed) scene_fail(scene, "out of memory");
        free(mesh.layers[layer].at);
    }
    free(shapes);
}

static void write_regions(FILE *stream, const scene_file *scene) {
    fputs(",\"regions\":[", stream);
    for (int i = 0, written = 0; i < scene->region_count; i++) {
        const crmd_region_def *region = (const crmd_region_def *)scene->regions + i;
        if (region->geometry.type == CRM_NO_GEOMETRY) continue;
        fprintf(stream, "%s{\"role\":\"%s\"", written++ ? "," : "", region->density > 0 ? "fluid" : "field");
        write_field(stream, "pose", &(crmd_pose){region->position, region->rotation}, sizeof(crmd_pose));
        write_field(stream, "flow", &region->flow, sizeof region->flow);
        fprintf(stream, ",\"name\":\"regions[%d]\"", i);
        write_simple_form(stream, region->geometry);
        fputc('}', stream);
    }
    fputc(']', stream);
}

typedef struct point_list {
    FILE *stream;
    int count;
} point_list;

static void write_point(void *user, const char *name, crmd_vec position) {
    point_list *list = user;
    fputs(list->count++ ? ",\n{\"name\":" : "\n{\"name\":", list->stream);
    view_write_string(list->stream, name);
    write_field(list->stream, "position", &position, sizeof position);
    fputc('}', list->stream);
}

static void write_rigs(FILE *stream, const crmd_world *world, scene_file *scene) {
    fputs(",\"rigs\":[", stream);
    for (int index = 0; index < scene->rig_count; index++) {
        const crmd_rig rig = {scene->rig_ids[index]};
        const int count = crmd_rig_sticks(world, rig, NULL, 0);
        crmd_stick *sticks = malloc(((size_t)count + 1) * sizeof *sticks);
        if (!sticks) {
            scene_fail(scene, "out of memory");
            return;
        }
        crmd_rig_sticks(world, rig, sticks, count);
        fprintf(stream, "%s\n{\"points\":%d,\"sticks\":[", index ? "," : "", crmd_rig_points(world, rig, NULL, 0));
        for (int i = 0; i < count; i++) fprintf(stream, i ? ",%d,%d" : "%d,%d", sticks[i].a, sticks[i].b);
        fputs("]}", stream);
        free(sticks);
    }
    fputc(']', stream);
}

static bool is_within(scene_file *scene, long long count, const char *things, int limit) {
    return count <= limit || scene_fail(scene, "it has %lld %s, and a page draws at most %d", count, things, limit);
}

bool crmd_view_write_model(FILE *stream, const crmd_world *world, scene_file *scene) {
    const int shape_count = crmd_world_stats(world).shapes;
    long long points = 0;
    for (int i = 0; i < scene->rig_count; i++) points += crmd_rig_points(world, (crmd_rig){scene->rig_ids[i]}, NULL, 0);
    if (!is_within(scene, shape_count, "shapes", CRMD_VIEW_MAX_SHAPES) ||
        !is_within(scene, scene->body_count, "bodies", CRMD_VIEW_MAX_SHAPES) ||
        !is_within(scene, points, "points in rigs", CRMD_VIEW_MAX_RIG_POINTS))
        return false;

    const crmd_vec gravity = crmd_world_gravity(world);
    fprintf(stream, "{\"dimensions\":%d,\"unit\":%.7g,\"isLevel\":%s,\"isYDown\":%s", CRMD_DIMENSIONS,
            (double)scene_unit(scene), scene->is_level ? "true" : "false",
            crmd_view_is_y_down(world, scene) ? "true" : "false");
    write_field(stream, "gravity", &gravity, sizeof gravity);
    write_bodies(stream, world, scene, shape_count);
    write_regions(stream, scene);
    write_rigs(stream, world, scene);
    crmd_view_write_tracks(stream, world, scene);
    fputs(",\"points\":[", stream);
    crmd_view_visit_points(world, scene, write_point, &(point_list){stream, 0});
    fputs("]}", stream);
    return !scene->error[0];
}

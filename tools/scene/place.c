// Reads points of the world. They are doubles, so the world's origin is moved near each thing while that is made.
#include "parts.h"

#include <math.h>

// Metres from zero within which floats are precise enough for making things, and for showing them.
#define MAKING_RANGE 32.0
#define SHOWING_RANGE 1e4

// Absent, it is zero.
static void read_coordinates(scene_node node, double *coordinates) {
    float checked[CRMD_DIMENSIONS];
    scene_floats(node, checked, CRMD_DIMENSIONS);
    for (int i = 0; i < CRMD_DIMENSIONS; i++)
        coordinates[i] = node.json && !node.scene->error[0] ? value_number(scene_item(&node, i).json) : 0;
}

// Zero if a point is within `range` of that. Otherwise a point of whole numbers that is close to it, but never the
// same: a zero may stand for a default.
static crmd_dvec origin_near(const double *point, double range) {
    double nearby[CRMD_DIMENSIONS];
    bool in_range = true;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) in_range &= fabs(point[i]) <= range;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) nearby[i] = in_range ? 0 : trunc(point[i]) - copysign(1, point[i]);
    crmd_dvec origin;
    memcpy(&origin, nearby, sizeof origin);
    return origin;
}

crmd_vec crmd_scene_point(scene_node node) {
    crmd_vec point = {0};
    if (!node.json) return point;
    const crmd_dvec origin = crmd_world_origin(node.scene->world);
    double coordinates[CRMD_DIMENSIONS], from[CRMD_DIMENSIONS];
    float offsets[CRMD_DIMENSIONS];
    read_coordinates(node, coordinates);
    memcpy(from, &origin, sizeof from);
    for (int i = 0; i < CRMD_DIMENSIONS; i++) offsets[i] = (float)(coordinates[i] - from[i]);
    memcpy(&point, offsets, sizeof point);
    return point;
}

crmd_vec crmd_scene_place(scene_node node) {
    if (!node.scene->world) return crmd_scene_vec(node);
    double coordinates[CRMD_DIMENSIONS];
    read_coordinates(node, coordinates);
    if (crmd_world_set_origin(node.scene->world, origin_near(coordinates, MAKING_RANGE * scene_unit(node.scene))) !=
        CRM_OK)
        scene_refuse(node, "is more than 1e9 metres from zero");
    return crmd_scene_point(node);
}

void crmd_scene_settle_origin(crmd_world *world, const scene_file *scene) {
    int shown = 0;
    while (shown < scene->body_count - 1 && scene->bodies[shown].is_static) shown++;
    double coordinates[CRMD_DIMENSIONS] = {0};
    if (scene->body_count) {
        const crmd_dvec position = crmd_body_absolute_position(world, (crmd_body){scene->bodies[shown].id});
        memcpy(coordinates, &position, sizeof coordinates);
    }
    crmd_world_set_origin(world, origin_near(coordinates, SHOWING_RANGE * scene_unit(scene)));
}

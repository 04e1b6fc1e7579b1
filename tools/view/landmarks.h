// What pictures and pages both go by, besides shapes: which way is up, and the named points.
#pragma once

#include "../scene/scene.h"
#include "carom/carom.h"

#include <string.h>

// Whether a 2D world is in screen coordinates: it says so, or else its gravity does.
static inline bool crmd_view_is_y_down(const crmd_world *world, const scene_file *scene) {
    return CRMD_DIMENSIONS == 2 && (scene->is_y_down || crmd_world_gravity(world).y > 0);
}

typedef void crmd_view_point_visitor(void *user, const char *name, crmd_vec position);

// Visits the static bodies that have no shapes, and the labels of places.
static inline void crmd_view_visit_points(const crmd_world *world, const scene_file *scene,
                                          crmd_view_point_visitor *visit, void *user) {
    for (int i = 0; i < scene->body_count; i++) {
        const crmd_body body = {scene->bodies[i].id};
        if (scene->bodies[i].is_static && !crmd_body_shapes(world, body, NULL, 0))
            visit(user, scene->bodies[i].name, crmd_body_position(world, body));
    }
    for (int i = 0; i < crmd_world_label_count(world); i++) {
        const crmd_label label = crmd_world_label(world, i);
        const bool is_material = strncmp(label.text, "class=material\n", strlen("class=material\n")) == 0;
        if (!label.id && label.name[0] && !is_material && strcmp(label.name, SCENE_Y_DOWN) != 0)
            visit(user, label.name, label.pose.position);
    }
}

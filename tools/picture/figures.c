// Lists the shapes that a picture draws, and finds those that are in the way of the action.
#include "figures.h"

#include <stdlib.h>

enum { SIGHT_LINES = 128 };

bool crmd_figures_create(crmd_figures *figures, const crmd_world *world, const scene_file *scene) {
    *figures = (crmd_figures){.world = world};
    const int total = crmd_world_stats(world).shapes;
    crmd_shape *shapes = malloc(((size_t)total + 1) * sizeof *shapes);
    figures->at = calloc((size_t)total + 1, sizeof *figures->at);
    for (int index = 0; shapes && figures->at && index < scene->body_count; index++) {
        const crmd_body body = {scene->bodies[index].id};
        const int count = crmd_body_is_enabled(world, body) ? crmd_body_shapes(world, body, shapes, total) : 0;
        for (int i = 0; i < count; i++)
            figures->at[figures->count++] =
                (crmd_figure){shapes[i], index, crmd_body_type(world, body), crmd_shape_is_sensor(world, shapes[i])};
    }
    const bool listed = shapes && figures->at;
    free(shapes);
    return listed;
}

void crmd_figures_destroy(crmd_figures *figures) { free(figures->at); }

typedef struct sight_lines {
    vector eye, targets[SIGHT_LINES];
    int count, blocked;
} sight_lines;

// A convex shape's front faces cross a line once at most, so counting crossings counts blocked lines.
static void block_sight(void *user, crmd_vec first, crmd_vec second, crmd_vec third, crm_color color) {
    (void)color;
    sight_lines *sight = user;
    const vector a = minus(crmd_lift(first), sight->eye), b = minus(crmd_lift(second), sight->eye),
                 c = minus(crmd_lift(third), sight->eye), front = cross(minus(b, a), minus(c, a));
    if (dot(front, a) >= 0) return;
    for (int i = 0; i < sight->count; i++) {
        const vector ray = minus(sight->targets[i], sight->eye);
        sight->blocked += dot(front, minus(ray, a)) < 0 && dot(cross(a, b), ray) <= 0 && dot(cross(b, c), ray) <= 0 &&
                          dot(cross(c, a), ray) <= 0;
    }
}

// Half of the lines go to where dynamic bodies are, and half to where they have been.
static void aim_at_action(sight_lines *sight, const crmd_figures *figures, const motion_trails *trails) {
    int dynamic = 0, seen = 0;
    for (int i = 0; i < figures->count; i++) dynamic += figures->at[i].type == CRM_DYNAMIC;
    for (int i = 0; i < figures->count; i++) {
        if (figures->at[i].type != CRM_DYNAMIC) continue;
        seen++;
        while ((int64_t)sight->count * dynamic < (int64_t)seen * (SIGHT_LINES / 2)) {
            const int earlier = trails->samples * (sight->count * 37 % 64) / 64;
            sight->targets[SIGHT_LINES / 2 + sight->count] = trails_position(trails, figures->at[i].body, earlier);
            sight->targets[sight->count++] = trails_position(trails, figures->at[i].body, trails->samples - 1);
        }
    }
    sight->count *= 2;
}

void crmd_figures_open_walls(crmd_figures *figures, const motion_trails *trails, vector eye, crmd_bounds view) {
    sight_lines sight = {.eye = eye};
    aim_at_action(&sight, figures, trails);
    const crmd_draw draw = {.triangle = block_sight, .user = &sight, .view = view};
    for (crmd_figure *figure = figures->at; figure < figures->at + figures->count; figure++) {
        if (figure->type == CRM_DYNAMIC) continue;
        sight.blocked = 0;
        crmd_shape_draw(figures->world, figure->shape, &draw, (crm_color){0});
        if (sight.blocked > SIGHT_LINES / 10) figure->see_through = true;
    }
}

// Finds an aim line in a scene, for `carom solve aim`.
#include "solve.h"

#include "build.h"

#include <stdlib.h>
#include <string.h>

// The command line is in SI and 3D, and the scene is in its own unit and dimension.
static crmd_vec into_scene(crm3_vec v, float unit) {
    const float parts[3] = {v.x * unit, v.y * unit, v.z * unit};
    crmd_vec scaled;
    memcpy(&scaled, parts, sizeof scaled);
    return scaled;
}

static crm3_vec out_of_scene(crmd_vec v, float unit) {
    float parts[3] = {0};
    memcpy(parts, &v, sizeof v);
    return (crm3_vec){parts[0] / unit, parts[1] / unit, parts[2] / unit};
}

static void put_line(problem_sheet *sheet, const crmd_world *world, const crmd_aim_point *points, int count,
                     float unit) {
    sheet_verdict(sheet, (crm_verdict){.count = count, .formula = ""});
    for (int i = 0; i < count; i++) {
        if (!points[i].shape.id && i < count - 1) continue;
        const scene_body *hit =
            points[i].shape.id ? crmd_body_user_data(world, crmd_shape_body(world, points[i].shape)) : NULL;
        sheet_answer(sheet, hit ? "bounce" : "end");
        sheet_put(sheet, "time", CRM_DURATION, points[i].time);
        sheet_put_vector(sheet, "position", CRM_LENGTH, out_of_scene(points[i].position, unit));
        if (hit) sheet_put_text(sheet, "body", hit->name);
    }
}

static void aim_in(problem_sheet *sheet, scene_file *scene, const crmd_world *world, const aim_question *question) {
    const int index = scene_names_find(&scene->index_by_name, question->body);
    if (index < 0) {
        scene_fail(scene, "no body is named \"%.60s\"", question->body);
        return;
    }
    const float unit = scene_unit(scene);
    const crmd_body body = {scene->bodies[index].id};
    const crmd_aim aim = {body,
                          question->has_velocity ? into_scene(question->velocity, unit)
                                                 : crmd_body_velocity(world, body),
                          crmd_body_angular_velocity(world, body),
                          crmd_body_roll(world, body),
                          question->bounces,
                          question->seconds,
                          question->step};
    const int count = crmd_world_aim(world, &aim, NULL, 0);
    crmd_aim_point *points = calloc((size_t)count + 1, sizeof *points);
    if (points && count && crmd_world_aim(world, &aim, points, count))
        put_line(sheet, world, points, count, unit);
    else
        scene_fail(scene, "%s", points ? crmd_world_error(world) : "out of memory");
    free(points);
}

void crmd_solve_aim_in(problem_sheet *sheet, scene_file *scene, const aim_question *question) {
    crmd_world *world = crmd_scene_build(scene, 1);
    if (world) crmd_world_set_origin(world, (crmd_dvec){0}); // the sheet has absolute positions
    sheet->dimensions = CRMD_DIMENSIONS;
    if (world) aim_in(sheet, scene, world, question);
    crmd_world_destroy(world);
}

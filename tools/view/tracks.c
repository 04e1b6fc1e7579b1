// Traces the tracks of path joints and sliders. Only the engine's drawing of all joints gives a path's curve, so this
// draws a copy of the world in which one joint at a time is in play.
#include "tracks.h"

#include <stdlib.h>
#include <string.h>

// The engine draws where a joint may go in green, and its anchors and arms in white and cyan.
static void trace_range(void *lines, crmd_vec from, crmd_vec to, crm_color color) {
    if (color.g > color.b) view_append(lines, (crmd_vec[]){from, to}, 2 * sizeof(crmd_vec));
}

static bool has_track(const crmd_world *world, crmd_joint joint) {
    const crm_joint_type type = crmd_joint_read(world, joint).type;
    return type == CRM_PATH_JOINT || (type == CRM_SLIDER_JOINT && crmd_joint_drive(world, joint, CRM_SLIDE).limited);
}

static void set_in_play(crmd_world *copy, crmd_joint joint, bool in_play) {
    const crmd_joint_state state = crmd_joint_read(copy, joint);
    const crmd_body ends[] = {state.body_a, state.body_b};
    for (int i = 0; i < 2; i++)
        if (ends[i].id && crmd_body_type(copy, ends[i]) != CRM_STATIC) crmd_body_set_enabled(copy, ends[i], in_play);
}

// The cars of a train each have the same track, which is written once.
static void write_each(FILE *stream, const crmd_world *world, crmd_world *copy, scene_file *scene,
                       const crmd_joint *joints, int count) {
    view_numbers lines = {0}, latest = {0};
    size_t pieces = 0;
    for (int i = 0; i < count && !lines.failed && pieces <= CRMD_VIEW_MAX_PIECES; i++) {
        if (!has_track(world, joints[i])) continue;
        lines.count = 0;
        set_in_play(copy, joints[i], true);
        crmd_world_draw(copy, &(crmd_draw){.line = trace_range, .user = &lines, .show = CRM_DRAW_JOINTS});
        set_in_play(copy, joints[i], false);
        const size_t bytes = lines.count * sizeof(float);
        if (!bytes || lines.failed || (lines.count == latest.count && memcmp(lines.at, latest.at, bytes) == 0))
            continue;
        const int carrier = crmd_view_index(world, scene, crmd_joint_read(world, joints[i]).body_a);
        fprintf(stream, "%s\n{\"body\":%d,", pieces ? "," : "", carrier);
        view_write_floats(stream, "lines", lines.at, bytes);
        fputc('}', stream);
        pieces += bytes / (2 * sizeof(crmd_vec));
        const view_numbers spare = latest;
        latest = lines;
        lines = spare;
    }
    if (lines.failed) scene_fail(scene, "out of memory");
    if (pieces > CRMD_VIEW_MAX_PIECES)
        scene_fail(scene, "its paths take over %d lines, which is the most that a page draws", CRMD_VIEW_MAX_PIECES);
    free(lines.at);
    free(latest.at);
}

void crmd_view_write_tracks(FILE *stream, const crmd_world *world, scene_file *scene) {
    const int count = crmd_world_joints(world, NULL, 0);
    crmd_joint *joints = malloc(((size_t)count + 1) * sizeof *joints);
    bool has_any = false;
    if (joints) crmd_world_joints(world, joints, count);
    for (int i = 0; joints && i < count; i++) has_any |= has_track(world, joints[i]);
    crmd_world *copy = has_any ? crmd_world_clone(world, NULL) : NULL;
    if (!joints || (has_any && !copy)) scene_fail(scene, "out of memory");
    fputs(",\"tracks\":[", stream);
    for (int i = 0; copy && i < count; i++) {
        if (has_track(world, joints[i]))
            set_in_play(copy, joints[i], false);
        else
            crmd_joint_destroy(copy, joints[i]);
    }
    if (copy) write_each(stream, world, copy, scene, joints, count);
    fputc(']', stream);
    crmd_world_destroy(copy);
    free(joints);
}

// Lays out ropes, cloth and stick figures as points, sticks and bends.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/build.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/world.h"

#include <float.h>

enum {
    CRMD_RIG_DIVISIONS = 16,   // what zero segments, columns or rows mean
    CRMD_MAX_CLOTH_SIDE = 1024 // keeps a braced cloth within CRMD_MAX_RIG_PARTS
};

// Metres that a figure of zero height has.
#define CRMD_FIGURE_HEIGHT 1.7f

// Zeroed arrays for a builder to fill.
typedef struct crmd_rig_draft {
    CRM_ARRAY(crmd_vec) points;
    CRM_ARRAY(crmd_stick) sticks;
    CRM_ARRAY(crmd_bend) bends;
    bool has_room;
} crmd_rig_draft;

static crmd_rig_draft crmd_open_draft(crmd_world *world, int points, int sticks, int bends) {
    crmd_rig_draft draft;
    CRM_CLEAR(draft);
    draft.has_room = CRM_RESERVE(&world->memory, draft.points, points) &&
                     CRM_RESERVE(&world->memory, draft.sticks, sticks) &&
                     CRM_RESERVE(&world->memory, draft.bends, bends);
    return draft;
}

static void crmd_draft_stick(crmd_rig_draft *draft, int a, int b, float length, float compliance, float tear_strain) {
    const crmd_stick stick = {a, b, length, compliance, tear_strain, false, false};
    draft->sticks.at[draft->sticks.count++] = stick;
}

static crmd_rig crmd_close_draft(crmd_world *world, crm_call call, crmd_rig_draft *draft, const float *shares,
                                 const crmd_rig_settings *settings) {
    const crmd_rig_def def = {draft->points.at, draft->points.count, shares,   draft->sticks.at, draft->sticks.count,
                              draft->bends.at,  draft->bends.count,  *settings};
    crmd_rig rig = {0};
    if (draft->has_room)
        rig = crmd_add_rig(world, call, &def);
    else
        crmd_out_of_memory(world, call);
    CRM_RELEASE(&world->memory, draft->points);
    CRM_RELEASE(&world->memory, draft->sticks);
    CRM_RELEASE(&world->memory, draft->bends);
    return rig;
}

// Lays a rope with length to spare along an arc of a circle, so that every stick starts at its length. Each turns from
// the one before by the angle t at which n of them span sin(n t / 2) / sin(t / 2) lengths.
static void crmd_lay_rope(const crmd_world *world, const crmd_rope_def *def, int segments, float length,
                          crmd_vec *points) {
    const crmd_vec chord = crmd_sub(def->to, def->from);
    const float span = crmd_length(chord), count = (float)segments;
    for (int i = 0; i < segments; i++) points[i] = crmd_add_scaled(def->from, chord, (float)i / count);
    points[segments] = def->to;
    if (length <= span) return;
    float low = 0, high = 2 * CRM_PI / count;
    for (int bit = 0; bit < FLT_MANT_DIG; bit++) {
        const float turn = 0.5f * (low + high);
        const bool too_wide =
            length * crm_sin_cos(0.5f * count * turn).sin > span * count * crm_sin_cos(0.5f * turn).sin;
        *(too_wide ? &low : &high) = turn;
    }
    const crmd_vec along = crmd_direction(chord, crmd_unit(0));
    crmd_vec across[CRMD_DIMENSIONS - 1];
    crmd_tangents(along, across);
    const crmd_vec sag =
        crmd_direction(crmd_spin_cross(crmd_cross(along, crmd_direction(world->gravity, across[0])), along), across[0]);
    for (int i = 1; i < segments; i++) {
        const crm_sincos slope = crm_sin_cos(high * (0.5f * (count + 1) - (float)i));
        points[i] = crmd_add_scaled(points[i - 1], crmd_add_scaled(crmd_scale(along, slope.cos), sag, slope.sin),
                                    length / count);
    }
}

crmd_rig crmd_rope_create(crmd_world *world, const crmd_rope_def *def) {
    const crmd_rig none = {0};
    if (!world || !crm_check_given(CRMD_CALL(world), "def", def)) return none;
    const crm_call call = CRMD_CALL(world);
    const int segments = def->segments ? def->segments : (int)CRMD_RIG_DIVISIONS;
    const float length = def->length == 0 ? crmd_distance(def->from, def->to) : def->length;
    if (!crmd_check_point(world, call, "from", def->from) || !crmd_check_point(world, call, "to", def->to) ||
        !crmd_check_count(call, "segments", segments, 1, CRMD_MAX_RIG_PARTS - 1) ||
        !crmd_check_size(world, call, "length", length) ||
        !crm_check_not_negative(call, "compliance", def->compliance) ||
        !crm_check_not_negative(call, "tear_strain", def->tear_strain) ||
        (def->bend_stiffness != 0 && !crm_check_positive(call, "bend_stiffness", def->bend_stiffness)))
        return none;
    crmd_rig_draft draft = crmd_open_draft(world, segments + 1, segments, def->bend_stiffness > 0 ? segments : 0);
    const float each = length / (float)segments;
    if (draft.has_room) {
        crmd_lay_rope(world, def, segments, length, draft.points.at);
        draft.points.count = segments + 1;
        for (int i = 0; i < segments; i++)
            crmd_draft_stick(&draft, i, i + 1, each, def->compliance / (float)segments, def->tear_strain);
        for (int i = 1; def->bend_stiffness > 0 && i < segments; i++) {
            const crmd_bend bend = {i - 1, i, i + 1, true, 0, 0, each / def->bend_stiffness};
            draft.bends.at[draft.bends.count++] = bend;
        }
    }
    return crmd_close_draft(world, call, &draft, NULL, &def->settings);
}

static void crmd_weave_cloth(const crmd_cloth_def *def, int columns, int rows, crmd_rig_draft *draft) {
    for (int row = 0; row < rows; row++) {
        const crmd_vec start = crmd_add_scaled(def->corner, def->down, (float)row / (float)(rows - 1));
        for (int column = 0; column < columns; column++) {
            const int point = draft->points.count++;
            draft->points.at[point] = crmd_add_scaled(start, def->across, (float)column / (float)(columns - 1));
            if (column) crmd_draft_stick(draft, point - 1, point, 0, def->compliance, def->tear_strain);
        }
    }
    // Each direction in turn, so that the sticks along it take only two colours.
    for (int point = columns; point < rows * columns; point++)
        crmd_draft_stick(draft, point - columns, point, 0, def->compliance, def->tear_strain);
    for (int point = columns; def->braced && point < rows * columns; point++) {
        // The diagonals alternate, or the cloth would fold more easily one way than the other.
        const int other_way = (point / columns + point % columns) % 2;
        if (point % columns)
            crmd_draft_stick(draft, point - columns - 1 + other_way, point - other_way, 0, def->compliance,
                             def->tear_strain);
    }
}

crmd_rig crmd_cloth_create(crmd_world *world, const crmd_cloth_def *def) {
    const crmd_rig none = {0};
    if (!world || !crm_check_given(CRMD_CALL(world), "def", def)) return none;
    const crm_call call = CRMD_CALL(world);
    const int columns = def->columns ? def->columns : (int)CRMD_RIG_DIVISIONS,
              rows = def->rows ? def->rows : (int)CRMD_RIG_DIVISIONS;
    if (!crmd_check_point(world, call, "corner", def->corner) ||
        !crmd_check_size(world, call, "the length of across", crmd_length(def->across)) ||
        !crmd_check_size(world, call, "the length of down", crmd_length(def->down)) ||
        !crmd_check_count(call, "columns", columns, 2, CRMD_MAX_CLOTH_SIDE) ||
        !crmd_check_count(call, "rows", rows, 2, CRMD_MAX_CLOTH_SIDE) ||
        !crm_check_not_negative(call, "compliance", def->compliance) ||
        !crm_check_not_negative(call, "tear_strain", def->tear_strain))
        return none;
    crmd_rig_draft draft = crmd_open_draft(world, columns * rows, (def->braced ? 3 : 2) * columns * rows, 0);
    if (draft.has_room) crmd_weave_cloth(def, columns, rows, &draft);
    return crmd_close_draft(world, call, &draft, NULL, &def->settings);
}

// A point of a figure, in the order of CRM_FIGURE_: where it is, in heights, the point that it hangs from, and how far
// its stick may turn from that point's own, in radians.
typedef struct crmd_figure_part {
    float x, y;
    int parent;
    float limit;
} crmd_figure_part;

static const crmd_figure_part crmd_figure_parts[CRM_FIGURE_POINTS] = {{0, 1, 0, 0},
                                                                      {0, 0.86f, CRM_FIGURE_HEAD, 0},
                                                                      {0, 0.53f, CRM_FIGURE_NECK, 0.7f},
                                                                      {-0.16f, 0.72f, CRM_FIGURE_NECK, 2.7f},
                                                                      {-0.25f, 0.54f, CRM_FIGURE_LEFT_ELBOW, 2.5f},
                                                                      {0.16f, 0.72f, CRM_FIGURE_NECK, 2.7f},
                                                                      {0.25f, 0.54f, CRM_FIGURE_RIGHT_ELBOW, 2.5f},
                                                                      {-0.08f, 0.27f, CRM_FIGURE_HIPS, 2},
                                                                      {-0.1f, 0, CRM_FIGURE_LEFT_KNEE, 2.4f},
                                                                      {0.08f, 0.27f, CRM_FIGURE_HIPS, 2},
                                                                      {0.1f, 0, CRM_FIGURE_RIGHT_KNEE, 2.4f}};

// Per cent of a person's mass, roughly, with each limb's divided between its ends.
static const float crmd_figure_shares[CRM_FIGURE_POINTS] = {8, 24, 30, 3, 2, 3, 2, 9, 5, 9, 5};

crmd_rig crmd_stick_figure_create(crmd_world *world, const crmd_stick_figure_def *def) {
    const crmd_rig none = {0};
    if (!world || !crm_check_given(CRMD_CALL(world), "def", def)) return none;
    const crm_call call = CRMD_CALL(world);
    const float height = def->height == 0 ? CRMD_FIGURE_HEIGHT * world->unit : def->height;
    if (!crmd_check_point(world, call, "position", def->position) ||
        !crmd_check_rotation(call, "rotation", def->rotation) || !crmd_check_size(world, call, "height", height) ||
        !crm_check_not_negative(call, "tear_strain", def->tear_strain))
        return none;
    const crmd_frame frame = crmd_frame_make(def->position, crmd_rot_import(def->rotation));
    crmd_rig_draft draft = crmd_open_draft(world, CRM_FIGURE_POINTS, CRM_FIGURE_POINTS, CRM_FIGURE_POINTS);
    for (int i = 0; draft.has_room && i < CRM_FIGURE_POINTS; i++) {
        const crmd_figure_part *part = &crmd_figure_parts[i];
        const crmd_vec local = crmd_add_scaled(crmd_scale(crmd_unit(0), part->x), crmd_unit(1), part->y);
        draft.points.at[draft.points.count++] = crmd_frame_point(frame, crmd_scale(local, height));
        if (part->parent != i) crmd_draft_stick(&draft, part->parent, i, 0, 0, def->tear_strain);
        const crmd_bend bend = {crmd_figure_parts[part->parent].parent, part->parent, i, true, 0, part->limit, 0};
        if (part->limit > 0) draft.bends.at[draft.bends.count++] = bend;
    }
    return crmd_close_draft(world, call, &draft, crmd_figure_shares, &def->settings);
}

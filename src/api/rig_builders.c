// Lays out ropes, cloth and stick figures as points, sticks and bends.
#include "base/assert.h"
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
typedef struct crmd_rig_builder {
    CRM_ARRAY(crmd_vec) points;
    CRM_ARRAY(crmd_stick) sticks;
    CRM_ARRAY(crmd_bend) bends;
    bool allocated;
} crmd_rig_builder;

static crmd_rig_builder crmd_begin_rig_builder(crmd_world *world, int points, int sticks, int bends) {
    crmd_rig_builder builder;
    CRM_CLEAR(builder);
    builder.allocated = CRM_RESERVE(&world->memory, builder.points, points) &&
                        CRM_RESERVE(&world->memory, builder.sticks, sticks) &&
                        CRM_RESERVE(&world->memory, builder.bends, bends);
    return builder;
}

static void crmd_rig_builder_add_stick(crmd_rig_builder *builder, int a, int b, float length, float compliance,
                                       float tear_strain) {
    const crmd_stick stick = {a, b, length, compliance, tear_strain, false, false};
    CRM_ASSERT(builder->sticks.count < builder->sticks.capacity);
    builder->sticks.at[builder->sticks.count++] = stick;
}

// Makes the rig, or reports that memory ran out, and frees the arrays. Its points are measured from `start`.
static crmd_rig crmd_finish_rig_builder(crmd_world *world, crm_call call, crmd_rig_builder *builder, crmd_vec start,
                                        const float *shares, const crmd_rig_settings *settings) {
    const crmd_rig_def def = {
        builder->points.at, builder->points.count, shares,   builder->sticks.at, builder->sticks.count,
        builder->bends.at,  builder->bends.count,  *settings};
    crmd_rig rig = {0};
    if (builder->allocated)
        rig = crmd_add_rig(world, call, &def, crmd_import_point(world, start));
    else
        crmd_out_of_memory(world, call);
    CRM_RELEASE(&world->memory, builder->points);
    CRM_RELEASE(&world->memory, builder->sticks);
    CRM_RELEASE(&world->memory, builder->bends);
    return rig;
}

// Lays a rope with length to spare along an arc of a circle, so that every stick starts at its length. Each turns from
// the one before by the angle t at which n of them span sin(n t / 2) / sin(t / 2) lengths. Bisection finds t.
static void crmd_lay_rope(const crmd_world *world, const crmd_rope_def *def, int segments, float length,
                          crmd_vec *points) {
    const crmd_vec chord = crmd_sub(def->to, def->from);
    const float span = crmd_length(chord), count = (float)segments;
    for (int i = 0; i < segments; i++) points[i] = crmd_scale(chord, (float)i / count);
    points[segments] = chord;
    if (length <= span) return;
    float low = 0, high = 2 * CRM_PI / count;
    for (int bit = 0; bit < FLT_MANT_DIG; bit++) {
        const float turn = 0.5f * (low + high);
        const bool too_wide =
            length * crm_sin_cos(0.5f * count * turn).sin > span * count * crm_sin_cos(0.5f * turn).sin;
        if (too_wide)
            low = turn;
        else
            high = turn;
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
    if (!CRMD_OUTSIDE_HOOK(world) || !crm_check_not_null(CRMD_CALL(world), "def", def)) return none;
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
    crmd_rig_builder builder =
        crmd_begin_rig_builder(world, segments + 1, segments, def->bend_stiffness > 0 ? segments : 0);
    const float segment_length = length / (float)segments;
    if (builder.allocated) {
        crmd_lay_rope(world, def, segments, length, builder.points.at);
        builder.points.count = segments + 1;
        for (int i = 0; i < segments; i++)
            crmd_rig_builder_add_stick(&builder, i, i + 1, segment_length, def->compliance / (float)segments,
                                       def->tear_strain);
        for (int i = 1; def->bend_stiffness > 0 && i < segments; i++) {
            const crmd_bend bend = {i - 1, i, i + 1, true, 0, 0, segment_length / def->bend_stiffness};
            builder.bends.at[builder.bends.count++] = bend;
        }
    }
    return crmd_finish_rig_builder(world, call, &builder, def->from, NULL, &def->settings);
}

static void crmd_lay_cloth(const crmd_cloth_def *def, int columns, int rows, crmd_rig_builder *builder) {
    for (int row = 0; row < rows; row++) {
        const crmd_vec start = crmd_scale(def->down, (float)row / (float)(rows - 1));
        for (int column = 0; column < columns; column++) {
            const int point = builder->points.count++;
            builder->points.at[point] = crmd_add_scaled(start, def->across, (float)column / (float)(columns - 1));
            if (column) crmd_rig_builder_add_stick(builder, point - 1, point, 0, def->compliance, def->tear_strain);
        }
    }
    // Each direction in turn, so that the sticks along it take only two colours.
    for (int point = columns; point < rows * columns; point++)
        crmd_rig_builder_add_stick(builder, point - columns, point, 0, def->compliance, def->tear_strain);
    for (int point = columns; def->braced && point < rows * columns; point++) {
        // The diagonals alternate, or the cloth would fold more easily one way than the other.
        const int other_way = (point / columns + point % columns) % 2;
        if (point % columns)
            crmd_rig_builder_add_stick(builder, point - columns - 1 + other_way, point - other_way, 0, def->compliance,
                                       def->tear_strain);
    }
}

crmd_rig crmd_cloth_create(crmd_world *world, const crmd_cloth_def *def) {
    const crmd_rig none = {0};
    if (!CRMD_OUTSIDE_HOOK(world) || !crm_check_not_null(CRMD_CALL(world), "def", def)) return none;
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
    crmd_rig_builder builder = crmd_begin_rig_builder(world, columns * rows, (def->braced ? 3 : 2) * columns * rows, 0);
    if (builder.allocated) crmd_lay_cloth(def, columns, rows, &builder);
    return crmd_finish_rig_builder(world, call, &builder, def->corner, NULL, &def->settings);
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
    if (!CRMD_OUTSIDE_HOOK(world) || !crm_check_not_null(CRMD_CALL(world), "def", def)) return none;
    const crm_call call = CRMD_CALL(world);
    const float height = def->height == 0 ? CRMD_FIGURE_HEIGHT * world->unit : def->height;
    if (!crmd_check_point(world, call, "position", def->position) ||
        !crmd_check_rotation(call, "rotation", def->rotation) || !crmd_check_size(world, call, "height", height) ||
        !crm_check_not_negative(call, "tear_strain", def->tear_strain))
        return none;
    const crmd_frame frame = crmd_frame_make(crmd_zero(), crmd_rot_import(def->rotation));
    crmd_rig_builder builder = crmd_begin_rig_builder(world, CRM_FIGURE_POINTS, CRM_FIGURE_POINTS, CRM_FIGURE_POINTS);
    for (int i = 0; builder.allocated && i < CRM_FIGURE_POINTS; i++) {
        const crmd_figure_part *part = &crmd_figure_parts[i];
        const crmd_vec local = crmd_add_scaled(crmd_scale(crmd_unit(0), part->x), crmd_unit(1), part->y);
        builder.points.at[builder.points.count++] = crmd_frame_point(frame, crmd_scale(local, height));
        if (part->parent != i) crmd_rig_builder_add_stick(&builder, part->parent, i, 0, 0, def->tear_strain);
        const crmd_bend bend = {crmd_figure_parts[part->parent].parent, part->parent, i, true, 0, part->limit, 0};
        if (part->limit > 0) builder.bends.at[builder.bends.count++] = bend;
    }
    return crmd_finish_rig_builder(world, call, &builder, def->position, crmd_figure_shares, &def->settings);
}

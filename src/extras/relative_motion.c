// Implements relative_motion.h.
#include "extras/relative_motion.h"

#include "math/vector.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

crmd_arc crmd_arc_of(const crmd_trajectory *trajectory, double start) {
    crmd_arc arc;
    const double t = start - trajectory->time;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const double v = crmd_at(trajectory->velocity, axis), a = crmd_at(trajectory->acceleration, axis);
        arc.of[0][axis] = crmd_at(trajectory->position, axis) + t * (v + t * a / 2);
        arc.of[1][axis] = v + t * a;
        arc.of[2][axis] = a / 2;
    }
    for (int i = 0; i < 3; i++) arc.grain[i] = FLT_EPSILON * sqrt(crmd_long_dot(arc.of[i], arc.of[i]));
    return arc;
}

crmd_arc crmd_arc_between(const crmd_trajectory *a, const crmd_trajectory *b, double start) {
    const crmd_arc origin = crmd_arc_of(a, start);
    crmd_arc arc = crmd_arc_of(b, start);
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) arc.of[i][axis] -= origin.of[i][axis];
        // What the two have exactly in common, such as gravity, leaves no doubt.
        arc.grain[i] = crmd_long_dot(arc.of[i], arc.of[i]) > 0 ? arc.grain[i] + origin.grain[i] : 0;
    }
    return arc;
}

double crmd_arc_at(const crmd_arc *arc, double t, double offset[CRMD_DIMENSIONS]) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        offset[axis] = arc->of[0][axis] + t * (arc->of[1][axis] + t * arc->of[2][axis]);
    return sqrt(crmd_long_dot(offset, offset));
}

int crmd_arc_turns(const crmd_arc *arc, double growth, double turns[CRM_MAX_DEGREE]) {
    crm_polynomial squared = {{0}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) squared.of[i + j] += crmd_long_dot(arc->of[i], arc->of[j]);
    squared.of[2] -= growth * growth;
    return crm_polynomial_turns(&squared, turns);
}

// An arc against a sphere about its origin, whose radius is reach + growth t. One of those two is zero.
typedef struct crmd_chase {
    const crmd_arc *arc;
    double reach, growth;
} crmd_chase;

// From the offset itself: the expanded quartic would lose half the digits of a near miss.
static double crmd_chase_gap(const void *context, double t) {
    const crmd_chase *chase = (const crmd_chase *)context;
    double offset[CRMD_DIMENSIONS];
    return crmd_arc_at(chase->arc, t, offset) - chase->reach - chase->growth * t;
}

static double crmd_chase_doubt(const void *context, double t) {
    const crmd_chase *chase = (const crmd_chase *)context;
    const double *grain = chase->arc->grain;
    return grain[0] + t * (grain[1] + t * grain[2]) + FLT_EPSILON * (chase->reach + chase->growth * t);
}

int crmd_arc_crossings(const crmd_arc *arc, double reach, double growth, double times[CRM_MAX_DEGREE]) {
    const crmd_chase chase = {arc, reach, growth};
    double turns[CRM_MAX_DEGREE];
    const int count = crmd_arc_turns(arc, growth, turns);
    return crm_find_zeros(crmd_chase_gap, crmd_chase_doubt, &chase, turns, count, times);
}

bool crmd_check_trajectory(crm_call call, const char *name, const crmd_trajectory *trajectory) {
    const char *const parts[] = {"position", "velocity", "acceleration", "time"};
    const crmd_vec vectors[4] = {trajectory->position, trajectory->velocity, trajectory->acceleration,
                                 crmd_splat((float)trajectory->time)};
    for (int i = 0; i < 4; i++) {
        if (crmd_dot(crmd_abs(vectors[i]), crmd_splat(1)) <= CRM_MAX_NUMBER) continue;
        char field[48];
        (void)snprintf(field, sizeof field, "%s.%s", name, parts[i]);
        if (!crm_check_floats(call, field, &vectors[i], i < 3 ? sizeof(crmd_vec) : sizeof(float), CRM_MAX_NUMBER))
            return false;
    }
    return true;
}

// The squared distance is a quartic in time. Its critical points bracket the roots, which are then found by bisection.
#include "extras/relative_motion.h"

#include "base/assert.h"
#include "math/vector.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

crmd_parabola crmd_parabola_of(const crmd_trajectory *trajectory, double start) {
    crmd_parabola parabola;
    const double t = start - trajectory->time;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const double v = crmd_at(trajectory->velocity, axis), a = crmd_at(trajectory->acceleration, axis);
        parabola.of[0][axis] = crmd_at(trajectory->position, axis) + t * (v + t * a / 2);
        parabola.of[1][axis] = v + t * a;
        parabola.of[2][axis] = a / 2;
    }
    for (int i = 0; i < 3; i++)
        parabola.error[i] = FLT_EPSILON * crm_sqrt_double(crmd_double_dot(parabola.of[i], parabola.of[i]));
    return parabola;
}

crmd_parabola crmd_parabola_between(const crmd_trajectory *a, const crmd_trajectory *b, double start) {
    const crmd_parabola origin = crmd_parabola_of(a, start);
    crmd_parabola parabola = crmd_parabola_of(b, start);
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) parabola.of[i][axis] -= origin.of[i][axis];
        // What the two have exactly in common, such as gravity, adds no error.
        parabola.error[i] =
            crmd_double_dot(parabola.of[i], parabola.of[i]) > 0 ? parabola.error[i] + origin.error[i] : 0;
    }
    return parabola;
}

double crmd_parabola_at(const crmd_parabola *parabola, double t, double offset[CRMD_DIMENSIONS]) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        offset[axis] = parabola->of[0][axis] + t * (parabola->of[1][axis] + t * parabola->of[2][axis]);
    return crm_sqrt_double(crmd_double_dot(offset, offset));
}

int crmd_parabola_critical_points(const crmd_parabola *parabola, double growth, double critical[CRM_MAX_DEGREE]) {
    crm_polynomial squared = {{0}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) squared.of[i + j] += crmd_double_dot(parabola->of[i], parabola->of[j]);
    squared.of[2] -= growth * growth;
    return crm_polynomial_critical_points(&squared, critical);
}

// A parabola against a sphere about its origin, whose radius is reach + growth t. One of those two is zero.
typedef struct crmd_growing_sphere {
    const crmd_parabola *parabola;
    double reach, growth;
} crmd_growing_sphere;

// From the offset itself: the expanded quartic would lose half the digits of a near miss.
static double crmd_growing_sphere_distance(const void *context, double t) {
    const crmd_growing_sphere *sphere = (const crmd_growing_sphere *)context;
    double offset[CRMD_DIMENSIONS];
    return crmd_parabola_at(sphere->parabola, t, offset) - sphere->reach - sphere->growth * t;
}

static double crmd_growing_sphere_error(const void *context, double t) {
    const crmd_growing_sphere *sphere = (const crmd_growing_sphere *)context;
    const double *error = sphere->parabola->error;
    return error[0] + t * (error[1] + t * error[2]) + FLT_EPSILON * (sphere->reach + sphere->growth * t);
}

int crmd_parabola_crossings(const crmd_parabola *parabola, double reach, double growth, double times[CRM_MAX_DEGREE]) {
    CRM_ASSERT(reach == 0 || growth == 0);
    const crmd_growing_sphere sphere = {parabola, reach, growth};
    double critical[CRM_MAX_DEGREE];
    const int count = crmd_parabola_critical_points(parabola, growth, critical);
    return crm_find_zeros(crmd_growing_sphere_distance, crmd_growing_sphere_error, &sphere, critical, count, times);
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

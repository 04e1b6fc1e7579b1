// Solves for points that move at constant acceleration: where one is, when two meet or are closest, and how to hit one
// with a projectile.
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "extras/relative_motion.h"
#include "extras/verdict.h"
#include "math/frame.h"
#include "math/roots.h"
#include "math/vector.h"

#include <math.h>

crmd_trajectory crmd_trajectory_at(crmd_trajectory trajectory, double time) {
    const crmd_parabola parabola = crmd_parabola_of(&trajectory, time);
    trajectory.position = crmd_double_round(parabola.of[0]);
    trajectory.velocity = crmd_double_round(parabola.of[1]);
    trajectory.time = time;
    return trajectory;
}

crmd_trajectory crmd_trajectory_step(crmd_trajectory trajectory, float seconds) {
    const crmd_vec mean = crmd_add_scaled(trajectory.velocity, trajectory.acceleration, 0.5f * seconds);
    trajectory.position = crmd_add_scaled(trajectory.position, mean, seconds);
    trajectory.velocity = crmd_add_scaled(trajectory.velocity, trajectory.acceleration, seconds);
    trajectory.time += (double)seconds;
    return trajectory;
}

crm_verdict crmd_solve_meeting(crmd_trajectory a, crmd_trajectory b, float reach, double times[4]) {
    CRMD_BEGIN_PROBLEM();
    if (!crmd_check_trajectory(call, "a", &a) || !crmd_check_trajectory(call, "b", &b) ||
        !crm_check_not_negative(call, "reach", reach) || !crm_check_not_null(call, "times", times))
        return crmd_verdict_refused(call);
    const char *formula = "|dp + dv t + da t^2 / 2| = reach";
    const double start = a.time > b.time ? a.time : b.time;
    const crmd_parabola parabola = crmd_parabola_between(&a, &b, start);
    const int count = crmd_parabola_crossings(&parabola, reach, 0, times);
    if (crmd_parabola_is_constant(&parabola) &&
        (count || crm_sqrt_double(crmd_double_dot(parabola.of[0], parabola.of[0])) < reach))
        return crmd_verdict_endless(formula, "they move together, and are within reach all the time");
    for (int i = 0; i < count; i++) times[i] += start;
    return crmd_verdict_make(count, formula, "they never come within reach");
}

// As a fraction of the error of floats: a later time must be closer by more than this, the doubles' own rounding.
#define CRMD_APPROACH_TIE 1e-6

crm_verdict crmd_solve_approach(crmd_trajectory a, crmd_trajectory b, crmd_flyby *answer) {
    CRMD_BEGIN_PROBLEM();
    if (!crmd_check_trajectory(call, "a", &a) || !crmd_check_trajectory(call, "b", &b) ||
        !crm_check_not_null(call, "answer", answer))
        return crmd_verdict_refused(call);
    const double start = a.time > b.time ? a.time : b.time;
    const crmd_parabola parabola = crmd_parabola_between(&a, &b, start);
    double critical[CRM_MAX_DEGREE], offset[CRMD_DIMENSIONS];
    answer->time = start;
    answer->distance = crmd_parabola_at(&parabola, 0, offset);
    for (int i = 0, count = crmd_parabola_critical_points(&parabola, 0, critical); i < count; i++) {
        const double t = critical[i], distance = crmd_parabola_at(&parabola, t, offset);
        const double error = parabola.error[0] + t * (parabola.error[1] + t * parabola.error[2]);
        if (distance + CRMD_APPROACH_TIE * error >= answer->distance) continue;
        answer->time = start + t;
        answer->distance = distance;
    }
    answer->a = crmd_trajectory_at(a, answer->time).position;
    answer->b = crmd_trajectory_at(b, answer->time).position;
    return crmd_verdict_make(1, "(dp + dv t + da t^2 / 2) . (dv + da t) = 0", "");
}

// Seen from a point that falls from the muzzle, all the shots that could be fired are a sphere that grows at their
// speed.
crm_verdict crmd_solve_shot(crmd_vec from, float speed, crmd_vec gravity, crmd_trajectory target, crmd_shot shots[4]) {
    CRMD_BEGIN_PROBLEM();
    if (!CRM_CHECK_FINITE(call, "from", from) || !crm_check_positive(call, "speed", speed) ||
        !CRM_CHECK_FINITE(call, "gravity", gravity) || !crmd_check_trajectory(call, "target", &target) ||
        !crm_check_not_null(call, "shots", shots))
        return crmd_verdict_refused(call);
    const crmd_trajectory falling = {from, crmd_zero(), gravity, target.time};
    const crmd_parabola parabola = crmd_parabola_between(&falling, &target, target.time);
    const crmd_vec up = crmd_direction(crmd_neg(gravity), crmd_unit(1));
    double times[CRM_MAX_DEGREE], offset[CRMD_DIMENSIONS];
    int count = 0;
    for (int i = 0, found = crmd_parabola_crossings(&parabola, 0, speed, times); i < found; i++) {
        const double length = crmd_parabola_at(&parabola, times[i], offset);
        if (times[i] == 0 || length == 0) continue;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) offset[axis] *= speed / length;
        crmd_shot *shot = &shots[count++];
        shot->velocity = crmd_double_round(offset);
        shot->point = crmd_trajectory_at(target, target.time + times[i]).position;
        shot->time = times[i];
        const float rise = crmd_dot(shot->velocity, up);
        shot->angle = crm_atan2(rise, crmd_length(crmd_add_scaled(shot->velocity, up, -rise)));
    }
    return crmd_verdict_make(count, "|p + v t + (a - g) t^2 / 2| = u t",
                             crmd_distance(from, target.position) > 0 ? "the target is out of reach at this speed"
                                                                      : "the target is where the shot starts");
}

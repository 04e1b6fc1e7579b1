// Law 6: a motor, brake or breaking force holds in an impact. The joint is the world's only tie to the outside, so the
// change of the total momentum is its impulse, whatever the engine reports.
#include "checks.h"

#include <stdio.h>

// Seconds for which a limit on force acts in an impact, which itself takes no time: a frame at 60 Hz.
static const double IMPACT_TIME = 1.0 / 60;

// The shares by which angular momentum and energy may be off under laws 2 and 3.
static const double TOLERANCE = 0.01;

// The impulse of the joint in the step: along or about its axis if it has a drive, and otherwise its size.
typedef struct joint_impulse {
    double value, error;
    double limit, speed; // of its drive, or its breaking force
    crm_freedom freedom;
    char expression[200]; // in C
} joint_impulse;

static joint_impulse measure_impulse(const step_record *step) {
    const crmd_joint_def *def = &step->scene->measured.def;
    const totals *before = &step->before->total, *after = &step->after->total;
    const vec3 change = sub(after->momentum, before->momentum), anchor = from_vec(def->anchor);
    const double rounding = momentum_rounding(step);
    if (def->type == CRM_SLIDER_JOINT)
        return (joint_impulse){change.y,
                               rounding,
                               def->slide.motor_force,
                               def->slide.motor_speed,
                               CRM_SLIDE,
                               "after.momentum[1] - before.momentum[1]"};
    if (def->type != CRM_HINGE_JOINT)
        return (joint_impulse){length(change), rounding, def->break_force,
                               .expression = "hypot(hypot(after.momentum[0] - before.momentum[0], after.momentum[1] - "
                                             "before.momentum[1]),\n        after.momentum[2] - before.momentum[2])"};
    joint_impulse j = {.limit = def->turn.motor_force, .speed = def->turn.motor_speed, .freedom = CRM_TURN};
    j.value = sub(sub(after->angular_momentum, before->angular_momentum), cross(anchor, change)).z;
    j.error = TOLERANCE * fmax(angular_scale(step->scene, step->before, anchor, xy(0, 0)),
                               angular_scale(step->scene, step->after, anchor, xy(0, 0)));
    snprintf(j.expression, sizeof j.expression,
             "after.angular_momentum[2] - before.angular_momentum[2] -\n        %.9g * (after.momentum[1] - "
             "before.momentum[1]) + %.9g * (after.momentum[0] - before.momentum[0])",
             anchor.x, anchor.y);
    return j;
}

// |J| <= F (dt + n IMPACT_TIME), for n impacts and at least one.
static void check_most_force(const joint_impulse *j, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    const double allowed = j->limit * (step->seconds + IMPACT_TIME * fmax(1, step->stats.impacts)) + j->error;
    if (!applies(out, CHECK_MOST_FORCE) || fabs(j->value) <= allowed) return;
    const char *what = s->measured.def.break_force > 0 ? "breakable joint" : "motor or brake";
    failure *f = fail(out, CHECK_MOST_FORCE, s, "a %s gave %.3g times the impulse that its limit allows", what,
                      fabs(j->value) / allowed);
    end_with_change(f, s);
    end_with_limit(f, "impulse of the joint", allowed, "fabs(%s)", j->expression);
}

// A motor of speed s gives its whole force F against any slip, and so does the work s J - F |dx - s dt| or less. The
// world cannot lose more energy than it has ever had, which bounds the slip: F |dx - s dt| <= K + s J.
static void check_full_force(limits_monitor *m, const joint_impulse *j, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    const double position = crmd_joint_position(s->world, s->measured.handle, j->freedom);
    const double slip = fabs(position - m->position - j->speed * step->seconds);
    const double slop = j->freedom == CRM_TURN ? SLOP / s->measured.lever : SLOP;
    const double work = (1 + TOLERANCE) * m->most_kinetic + fabs(j->speed) * (fabs(j->value) + j->error);
    const double allowed = work / j->limit + slop;
    m->position = position;
    if (step->fell_asleep || !applies(out, CHECK_FULL_FORCE) || slip <= allowed) return;
    failure *f =
        fail(out, CHECK_FULL_FORCE, s, "a motor or brake slipped by %.3g, where the energy allows %.3g", slip, allowed);
    const char *joint = name_of(s->transcript, JOINT_HANDLE, s->measured.handle.id);
    const char *freedom = j->freedom == CRM_TURN ? "CRM_TURN" : "CRM_SLIDE";
    end_with(f, "const double expected = crmd_joint_position(world, %s, %s) + %.9g * seconds;", joint, freedom,
             j->speed);
    end_with(f, "second_part(world);");
    end_with_limit(f, "slip", allowed, "fabs(crmd_joint_position(world, %s, %s) - expected)", joint, freedom);
}

void check_limits(limits_monitor *m, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    if (!(s->traits & MEASURED_JOINT) || s->traits & (OUTSIDE_FORCE | ENERGY_SOURCE | OVERLAP | EDITS) || m->broken)
        return;
    const joint_impulse j = measure_impulse(step);
    m->broken = !crmd_joint_exists(s->world, s->measured.handle);
    m->most_kinetic = fmax(m->most_kinetic, step->before->total.kinetic);
    if (!step->fell_asleep) check_most_force(&j, step, out);
    if (s->measured.def.break_force == 0) check_full_force(m, &j, step, out);
}

// Law 2: momentum changes only by outside forces. The totals are compared over each stretch of steps in which the
// outside forces are known: from an edit, or from a body's falling asleep, which takes its velocity away.
#include "checks.h"

#include <float.h>

// Each update of a velocity rounds it by at most half of FLT_EPSILON, and the bound has all of them round one way. It
// allows 32 updates in each of 240 substeps a second, and as many in each impact.
static const double UPDATES_PER_SECOND = 32 * 240, UPDATES_PER_IMPACT = 32;

// m/s at which overlap is pushed out. Such a speed is rounded like any other, and is gone by the end of the step.
static const double PUSH_OUT_SPEED = 3;

// The law's own bound, as a share of angular_scale().
static const double ANGULAR_TOLERANCE = 0.01;

static double relative_rounding(const step_record *step) {
    return FLT_EPSILON / 2 * (UPDATES_PER_SECOND * step->seconds + UPDATES_PER_IMPACT * step->stats.impacts);
}

// Forces that cancel still pass through the velocities, and are rounded there.
static double joint_forces(const scene *s) {
    double sum = 0;
    for (int i = 0; i < s->joint_count; i++)
        if (crmd_joint_exists(s->world, s->joints[i].handle))
            sum += length(from_vec(crmd_joint_read(s->world, s->joints[i].handle).force));
    return sum;
}

double momentum_rounding(const step_record *step) {
    const totals *before = &step->before->total, *after = &step->after->total;
    const double unseen_speed = step->scene->traits & OVERLAP ? PUSH_OUT_SPEED : SLEEP_SPEED;
    const double forces = length(before->force) + joint_forces(step->scene);
    return relative_rounding(step) *
           (fmax(before->motion, after->motion) + before->mass * unseen_speed + forces * step->seconds);
}

// In a head-on collision every angular momentum is zero, so each body also counts as if it passed by its own radius.
double angular_scale(const scene *s, const state *now, vec3 point, vec3 velocity) {
    double sum = 0;
    for (int i = 0; i < s->body_count; i++) {
        const body_state *b = &now->bodies[i];
        const vec3 relative = sub(b->velocity, velocity);
        sum += b->mass * (length(cross(sub(b->center, point), relative)) + s->bodies[i].radius * length(relative));
        sum += length(b->angular_momentum) + b->wheel_momentum;
    }
    for (const point_state *p = now->points; p < now->points + now->point_count; p++)
        sum += p->mass * distance(p->position, point) * distance(p->velocity, velocity);
    return sum;
}

// L = sum of m r x v about the centre of mass. Each v is rounded as above, and each position once a step.
static double angular_rounding(const step_record *step) {
    const state *now = step->after;
    const vec3 center = now->total.center, velocity = scale(now->total.momentum, 1 / now->total.mass);
    double of_velocities = 0, of_positions = 0;
    for (int i = 0; i < step->scene->body_count; i++) {
        const body_state *b = &now->bodies[i];
        const double lever = distance(b->center, center) + step->scene->bodies[i].radius;
        of_velocities += b->mass * (length(b->velocity) + SLEEP_SPEED) * lever;
        of_positions += b->mass * length(b->center) * distance(b->velocity, velocity);
    }
    for (const point_state *p = now->points; p < now->points + now->point_count; p++) {
        of_velocities += p->mass * (length(p->velocity) + SLEEP_SPEED) * distance(p->position, center);
        of_positions += p->mass * length(p->position) * distance(p->velocity, velocity);
    }
    return relative_rounding(step) * of_velocities + FLT_EPSILON * of_positions;
}

static double scale_about_center(const scene *s, const state *now) {
    return angular_scale(s, now, now->total.center, scale(now->total.momentum, 1 / now->total.mass));
}

static vec3 about_center(const totals *t) { return sub(t->angular_momentum, cross(t->center, t->momentum)); }

static int largest_axis(vec3 v) {
    const int axis = fabs(v.y) > fabs(v.x);
    return fabs(v.z) > fabs(component(v, axis)) ? 2 : axis;
}

static void check_linear(const momentum_monitor *m, const step_record *step, outcome *out) {
    const bool on_floor = step->scene->traits & FRICTIONLESS_FLOOR;
    const check c = on_floor ? CHECK_FLOOR_MOMENTUM : CHECK_LINEAR_MOMENTUM;
    vec3 error = sub(sub(step->after->total.momentum, m->first.momentum), m->impulse);
    if (on_floor) error.y = 0;
    const int axis = largest_axis(error);
    const double size = fabs(component(error, axis));
    if (!applies(out, c) || size <= m->rounding) return;
    failure *f =
        fail(out, c, step->scene, "momentum is off by %.3g N s, where rounding allows %.3g", size, m->rounding);
    f->split_step = m->first_step;
    end_with_change(f, step->scene);
    end_with(f, "const double outside_impulse = %.17g;", component(m->impulse, axis));
    end_with_limit(f, "error of momentum, N s", m->rounding,
                   "fabs(after.momentum[%d] - before.momentum[%d] - outside_impulse)", axis, axis);
}

static void check_angular(const momentum_monitor *m, const step_record *step, outcome *out) {
    const vec3 error = sub(about_center(&step->after->total), about_center(&m->first));
    const int i = largest_axis(error), j = (i + 1) % 3, k = (i + 2) % 3;
    const double size = fabs(component(error, i)), allowed = ANGULAR_TOLERANCE * m->angular_scale + m->angular_rounding;
    if (!applies(out, CHECK_ANGULAR_MOMENTUM) || size <= allowed) return;
    failure *f = fail(out, CHECK_ANGULAR_MOMENTUM, step->scene, "angular momentum is off by %.3g N m s, or %.2g%%",
                      size, 100 * size / m->angular_scale);
    f->split_step = m->first_step;
    end_with_change(f, step->scene);
    for (int n = 0; n < 2; n++) {
        const char *t = n ? "after" : "before";
        end_with(f, "const double about_center_%s = %s.angular_momentum[%d] -", t, t, i);
        end_with(f, "    (%s.moment[%d] * %s.momentum[%d] - %s.moment[%d] * %s.momentum[%d]) / %s.mass;", t, j, t, k, t,
                 k, t, j, t);
    }
    end_with_limit(f, "error of angular momentum, N m s", allowed, "fabs(about_center_after - about_center_before)");
}

// A sleeper feels no force. The weight of one on the floor does not matter, as only level momentum is compared there.
static bool forces_are_known(const step_record *step) {
    const state *before = step->before;
    const bool is_pulled = length(before->gravity) > 0 && !(step->scene->traits & FRICTIONLESS_FLOOR);
    if (before->has_foothold || step->scene->had_foothold || step->after->has_foothold) return false;
    return !step->fell_asleep && !(before->sleepers > 0 && (is_pulled || before->has_constant_force));
}

void check_momentum(momentum_monitor *m, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    if (s->traits & (OUTSIDE_FORCE | MEASURED_JOINT) || step->before->total.mass == 0) return;
    if (step->edited) *m = (momentum_monitor){.first_step = s->step - 1, .first = step->before->total};
    if (!forces_are_known(step)) {
        *m = (momentum_monitor){.first_step = s->step, .first = step->after->total};
        return;
    }
    m->impulse = add_scaled(m->impulse, step->before->total.force, step->seconds);
    m->rounding += momentum_rounding(step);
    check_linear(m, step, out);

    // Pushing overlap out moves bodies without a velocity, which changes r x v. A constant force has a torque, and
    // so has whatever keeps a character upright.
    if (s->traits & (FRICTIONLESS_FLOOR | OVERLAP) || s->character_count || step->before->has_constant_force) return;
    m->angular_rounding += angular_rounding(step);
    m->angular_scale =
        fmax(m->angular_scale, fmax(scale_about_center(s, step->before), scale_about_center(s, step->after)));
    check_angular(m, step, out);
}

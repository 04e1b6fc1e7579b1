// Law 3: kinetic plus gravitational energy does not rise without a source. It must stay under a ceiling, which starts
// at the world's energy, moves by what each edit adds or takes, and follows the energy down.
#include "checks.h"

#include <float.h>

// The share of the greatest kinetic energy so far by which the total may rise. An integrator's energy wanders by about
// the square of the angle turned in a substep: 1% at 24 rad/s and 240 Hz. It is also the bound of the soak.
static const double KINETIC_TOLERANCE = 0.01;

// A speed that is not seen, in m/s: that which crosses the slop in a second.
static const double UNSEEN_SPEED = SLOP;

// Seconds within which a joint that acts as a stiff spring, of 4 Hz or more, gives back what it has taken. This covers
// what stored_in_joints() cannot read: limits, and rows that hold an angle.
static const double JOINT_WINDOW = 0.25;

enum { MOST_CONTACTS = 64 };

static double energy_of(const state *now) { return now->total.kinetic + now->total.potential; }

// Every body may be lifted by its slop, and move at a speed that is not seen. A height is rounded once a step.
static double tolerance(const energy_monitor *m, const step_record *step) {
    const scene *s = step->scene;
    const state *now = step->after;
    double lift = 0;
    for (int i = 0; i < s->body_count; i++) {
        const double slop = fmin(SLOP, SLOP_PER_THICKNESS * 2 * s->bodies[i].radius);
        lift += now->bodies[i].mass * (slop + FLT_EPSILON * length(now->bodies[i].center) * s->step);
    }
    for (int i = 0; i < now->point_count; i++) lift += now->points[i].mass * SLOP;
    return KINETIC_TOLERANCE * m->most_kinetic + lift * length(now->gravity) +
           now->total.mass * UNSEEN_SPEED * UNSEEN_SPEED / 2;
}

// The most that contacts can give back, if they are springs: each one's force, or the weight of everything if that is
// more, over its depth. Each contact is read from both sides, which covers a depth that is not that of its centre.
static double stored_in_contacts(const step_record *step) {
    const scene *s = step->scene;
    const double weight = length(step->after->total.force);
    double stored = 0;
    for (int i = 0; i < s->body_count; i++) {
        if (!step->after->bodies[i].is_enabled) continue;
        crmd_contact contacts[MOST_CONTACTS];
        const int count = crmd_body_contacts(s->world, s->bodies[i].handle, contacts, MOST_CONTACTS);
        if (count > MOST_CONTACTS) return INFINITY;
        for (const crmd_contact *c = contacts; c < contacts + count; c++)
            stored += fmax(weight, length(from_vec(c->force))) * fmax(0, -c->separation);
    }
    return stored;
}

static void move_ceiling(energy_monitor *m, double ceiling, int step, double energy) {
    m->ceiling = ceiling;
    m->first_step = step;
    m->first_energy = energy;
}

// The same for the joints that hold two anchors together.
static double stored_in_joints(const scene *s) {
    double stored = 0;
    for (int i = 0; i < s->joint_count; i++) {
        if (!crmd_joint_exists(s->world, s->joints[i].handle)) continue;
        const crmd_joint_state joint = crmd_joint_read(s->world, s->joints[i].handle);
        if (joint.type == CRM_HINGE_JOINT || joint.type == CRM_BALL_JOINT || joint.type == CRM_WELD_JOINT)
            stored += length(from_vec(joint.force)) * distance(from_vec(joint.anchor_a), from_vec(joint.anchor_b));
    }
    return stored;
}

// Energy that has been lost is not to come back. The ceiling drops to the most that the world had, with what it stored,
// over a window of time. Sticks are springs whose energy cannot be read, so with rigs it does not drop.
static void lower_ceiling(energy_monitor *m, const step_record *step) {
    const scene *s = step->scene;
    if (s->traits & RIGS) return;
    const double available = m->latest + stored_in_contacts(step) + stored_in_joints(s);
    if (step->edited) m->window_steps = 0;
    m->window_most = m->window_steps++ ? fmax(m->window_most, available) : available;
    if (s->traits & JOINTS && m->window_steps * step->seconds < JOINT_WINDOW) return;
    m->window_steps = 0;
    if (m->window_most < m->ceiling) move_ceiling(m, m->window_most, s->step, m->latest);
}

void check_energy(energy_monitor *m, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    if (s->traits & (ENERGY_SOURCE | OVERLAP | MEASURED_JOINT) || step->after->total.mass == 0) return;
    if (!applies(out, CHECK_ENERGY)) return;
    const double before = energy_of(step->before), after = energy_of(step->after);
    if (step->edited) move_ceiling(m, m->ceiling + before - m->latest, s->step - 1, before);
    m->latest = after;
    m->most_kinetic = fmax(m->most_kinetic, fmax(step->before->total.kinetic, step->after->total.kinetic));

    const double allowed = tolerance(m, step);
    if (!(after <= m->ceiling + allowed)) {
        failure *f =
            fail(out, CHECK_ENERGY, s, "energy rose by %.3g J, where %.3g is allowed", after - m->ceiling, allowed);
        f->split_step = m->first_step;
        end_with_change(f, s);
        end_with_limit(f, "gain of energy, J", m->ceiling + allowed - m->first_energy, "after.energy - before.energy");
    }
    lower_ceiling(m, step);
}

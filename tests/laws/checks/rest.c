// Law 5: what is built in equilibrium stays where it is, what is at rest sleeps, and nothing wakes itself.
#include "checks.h"

// Each contact under a body may sink by the slop of a thin shape, which adds up to this share of the body's height
// above the floor. The slop of a thick shape is less. Moving further, in any direction, is sinking or falling.
static const double STANDING_TOLERANCE = SLOP_PER_THICKNESS;

// Seconds in which a world that is built in equilibrium must sleep. It needs only to settle into its contacts first,
// and is given five times the time to sleep for that.
static const double SETTLING_TIME = 6 * SLEEP_TIME;

// A world is still while no point has moved by more than this, in m: the height under which a bounce becomes rest.
static const double STILL_DISTANCE = SLOP / 10;
// Seconds for which it may be still and awake. Its mean speed is then under a hundredth of the speed of sleep.
static const double STILL_TIME = 3 * SLEEP_TIME;

static const char helpers[] =
    "static int count_awake(const crmd_world *world) {\n"
    "    crmd_rig rigs[16];\n"
    "    int count = crmd_world_stats(world).awake_bodies;\n"
    "    for (int n = crmd_world_rigs(world, rigs, 16); n--;) count += crmd_rig_is_awake(world, rigs[n]);\n"
    "    return count;\n"
    "}\n";

static void end_with_awake(failure *f) {
    f->helpers = helpers;
    end_with(f, "second_part(world);");
    end_with_limit(f, "bodies and rigs awake", 0, "count_awake(world)");
}

static void check_standing(const rest_monitor *m, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    for (int i = 0; i < s->body_count; i++) {
        if (s->bodies[i].rest_height == 0 || !applies(out, CHECK_STANDS)) continue;
        const vec3 start = m->built_at[i], moved = sub(step->after->bodies[i].center, start);
        const double allowed = STANDING_TOLERANCE * s->bodies[i].rest_height;
        if (length(moved) <= allowed) continue;
        const char *how = -moved.y > hypot(moved.x, moved.z) ? "sank" : "moved aside";
        failure *f =
            fail(out, CHECK_STANDS, s, "a body %s by %.3g m, where %.3g is allowed", how, length(moved), allowed);
        end_with(f, "second_part(world);");
        end_with(f, "const crmd_vec at = crmd_body_center(world, %s);",
                 name_of(s->transcript, BODY_HANDLE, s->bodies[i].handle.id));
        end_with_limit(f, "distance moved, m", allowed, "hypot(hypot(at.x - %.9g, at.y - %.9g), %s - %.9g)", start.x,
                       start.y, IS_3D ? "at.z" : "0", start.z);
    }
}

static bool has_moved(const scene *s, const state *then, const state *now) {
    for (int i = 0; i < s->body_count; i++) {
        if (!now->bodies[i].is_enabled) continue;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            const vec3 point = scale(axis_vector(axis), s->bodies[i].radius);
            if (distance(to_world(then->bodies[i].pose, point), to_world(now->bodies[i].pose, point)) > STILL_DISTANCE)
                return true;
        }
    }
    for (int i = 0; i < now->point_count; i++)
        if (distance(then->points[i].position, now->points[i].position) > STILL_DISTANCE) return true;
    return false;
}

static void check_sleeping(rest_monitor *m, const step_record *step, bool in_equilibrium, outcome *out) {
    const scene *s = step->scene;
    if (step->edited || has_moved(s, &m->still, step->after)) m->still = *step->after, m->still_since = s->step;
    const bool has_settled = in_equilibrium && s->step * step->seconds >= SETTLING_TIME;
    const bool is_still = (s->step - m->still_since) * step->seconds >= STILL_TIME;
    if (!(has_settled || is_still) || !applies(out, CHECK_SLEEPS) || step->after->awake == 0) return;
    const char *what = is_still ? "has been still" : "was built in equilibrium";
    end_with_awake(
        fail(out, CHECK_SLEEPS, s, "a world that %s is awake after %g s", what, is_still ? STILL_TIME : SETTLING_TIME));
}

void check_rest(rest_monitor *m, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    for (int i = 0; i < s->body_count && s->step == 1; i++) m->built_at[i] = step->before->bodies[i].center;
    const bool is_passive = !(s->traits & (ENERGY_SOURCE | OVERLAP));
    const bool in_equilibrium = is_passive && !(s->traits & MOTION);
    if (in_equilibrium) check_standing(m, step, out);
    // A world that has fallen over is no longer in equilibrium, and has failed once already.
    const bool stands = in_equilibrium && !out->failures[CHECK_STANDS].found;
    if (is_passive && !(s->traits & NEVER_SLEEP) && step->after->total.mass > 0) check_sleeping(m, step, stands, out);

    const bool is_left_asleep = !step->edited && step->before->awake == 0 && step->before->sleepers > 0;
    if (is_left_asleep && !(s->traits & CHARACTERS) && applies(out, CHECK_STAYS_ASLEEP) && step->after->awake > 0)
        end_with_awake(fail(out, CHECK_STAYS_ASLEEP, s, "a world that was all asleep woke itself"));
}

// Solves for motion along a line at constant acceleration: any two of five quantities from the other three, jumps and
// stops. s is the distance, u and v the start and end speeds, a the acceleration and t the time.
#include "base/assert.h"
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "extras/verdict.h"

#include <float.h>
#include <math.h>

// Of the largest term in an equation: how far redundant knowns may disagree, and what is put down to rounding alone.
#define CRMD_AGREEMENT_TOLERANCE 1e-6
#define CRMD_DOUBLE_ROUNDING_ERROR (8 * DBL_EPSILON)

enum { CRMD_TRAVEL_FIELDS = 5, CRMD_ALL_KNOWN = (1 << CRMD_TRAVEL_FIELDS) - 1 };

static const char *const crmd_travel_names[CRMD_TRAVEL_FIELDS] = {"distance", "start_speed", "end_speed",
                                                                  "acceleration", "time"};

static double crmd_travel_field(const crm_travel *travel, int field) {
    const double fields[] = {travel->distance, travel->start_speed, travel->end_speed, travel->acceleration,
                             travel->time};
    return fields[field];
}

static int crmd_count_known(uint32_t known) {
    int count = 0;
    for (; known; known &= known - 1) count++;
    return count;
}

static crm_travel crmd_travel_of(double s, double u, double v, double a, double t) {
    // Adding zero takes the sign off a negative one.
    const crm_travel travel = {s + 0.0, u + 0.0, v + 0.0, a + 0.0, t + 0.0};
    return travel;
}

// Given the distance, the acceleration and the start speed; or with `backwards`, the end speed.
static crm_verdict crmd_travel_by_quadratic(crm_travel given, bool backwards, crm_travel answers[2]) {
    const char *formula = backwards ? "u^2 = v^2 - 2 a s; t = 2 s / (u + v)" : "v^2 = u^2 + 2 a s; t = 2 s / (u + v)";
    const double s = given.distance, speed = backwards ? given.end_speed : given.start_speed;
    const double a = backwards ? -given.acceleration : given.acceleration;
    if (a == 0 && speed == 0)
        return s == 0 ? crmd_verdict_endless(formula, "it stands still, so any time will do")
                      : crmd_verdict_make(0, formula, "it stands still, so it never covers the distance");
    double squared = speed * speed + 2 * a * s;
    if (fabs(squared) <= CRMD_DOUBLE_ROUNDING_ERROR * speed * speed) squared = 0;
    if (squared < 0) return crmd_verdict_make(0, formula, "it turns back before it covers the distance");

    // The root with the speed's sign is added to it, so that neither time is a small difference of large numbers.
    const double root = speed < 0 ? -crm_sqrt_double(squared) : crm_sqrt_double(squared), sum = speed + root;
    const double times[2] = {sum != 0 ? 2 * s / sum : 0, a != 0 ? -sum / a : 0};
    const int count = a != 0 && squared > 0 ? 2 : 1;
    // A time that is not negative comes first, and otherwise the one closer to zero.
    const bool signs_differ = (times[0] < 0) != (times[1] < 0);
    const bool second_first = count == 2 && (signs_differ ? times[0] < 0 : fabs(times[1]) < fabs(times[0]));
    for (int i = 0; i < count; i++) {
        const double other = i ? -root : root;
        answers[second_first ? 1 - i : i] =
            crmd_travel_of(s, backwards ? other : speed, backwards ? speed : other, given.acceleration, times[i]);
    }
    return crmd_verdict_make(count, formula, "");
}

// Given both speeds, and the distance or else the acceleration.
static crm_verdict crmd_travel_by_speeds(crm_travel given, bool has_distance, crm_travel *answer) {
    const char *formula = has_distance ? "t = 2 s / (u + v); a = (v - u) / t" : "t = (v - u) / a; s = (u + v) t / 2";
    const double s = given.distance, u = given.start_speed, v = given.end_speed, a = given.acceleration;
    if (has_distance && u + v == 0)
        return s == 0 ? crmd_verdict_endless(formula, "it ends where it began, after any time")
                      : crmd_verdict_make(0, formula, "its mean speed is zero, so it covers no distance");
    if (has_distance && s == 0)
        return u == v ? crmd_verdict_endless(formula, "no time passes, so any acceleration will do")
                      : crmd_verdict_make(0, formula, "its speed cannot change over no distance");
    if (!has_distance && a == 0)
        return u == v ? crmd_verdict_endless(formula, "its speed never changes, so any time will do")
                      : crmd_verdict_make(0, formula, "with no acceleration its speed never changes");
    const double t = has_distance ? 2 * s / (u + v) : (v - u) / a;
    *answer = crmd_travel_of(has_distance ? s : (u + v) * t / 2, u, v, has_distance ? (v - u) / t : a, t);
    return crmd_verdict_make(1, formula, "");
}

// Given the time and two others.
static crm_verdict crmd_travel_by_time(crm_travel given, uint32_t known, crm_travel *answer) {
    double s = given.distance, u = given.start_speed, v = given.end_speed, a = given.acceleration;
    const double t = given.time;
    const char *formula;
    const bool has_u = (known & CRM_KNOWN_START_SPEED) != 0, has_a = (known & CRM_KNOWN_ACCELERATION) != 0;
    const bool has_s = (known & CRM_KNOWN_DISTANCE) != 0;
    if (t == 0 && (has_s || !has_a)) {
        const bool unchanged = has_s ? s == 0 : u == v;
        return unchanged ? crmd_verdict_endless("", "no time passes, so the rest could be anything")
                         : crmd_verdict_make(0, "", "nothing changes in no time");
    }
    if (has_s && has_a) {
        formula = "u = s / t - a t / 2; v = s / t + a t / 2";
        u = s / t - a * t / 2;
        v = s / t + a * t / 2;
    } else if (has_s && has_u) {
        formula = "v = 2 s / t - u; a = (v - u) / t";
        v = 2 * s / t - u;
    } else if (has_s) {
        formula = "u = 2 s / t - v; a = (v - u) / t";
        u = 2 * s / t - v;
    } else if (has_a && has_u) {
        formula = "v = u + a t; s = (u + v) t / 2";
        v = u + a * t;
    } else if (has_a) {
        formula = "u = v - a t; s = (u + v) t / 2";
        u = v - a * t;
    } else {
        formula = "a = (v - u) / t; s = (u + v) t / 2";
    }
    *answer = crmd_travel_of(has_s ? s : (u + v) * t / 2, u, v, has_a ? a : (v - u) / t, t);
    return crmd_verdict_make(1, formula, "");
}

static crm_verdict crmd_travel_from_three(crm_travel given, uint32_t known, crm_travel answers[2]) {
    CRM_ASSERT(crmd_count_known(known) == 3);
    if (known & CRM_KNOWN_TIME) return crmd_travel_by_time(given, known, answers);
    if ((known & CRM_KNOWN_START_SPEED) && (known & CRM_KNOWN_END_SPEED))
        return crmd_travel_by_speeds(given, (known & CRM_KNOWN_DISTANCE) != 0, answers);
    return crmd_travel_by_quadratic(given, !(known & CRM_KNOWN_START_SPEED), answers);
}

// The first known field in which an answer differs from what was given, or -1.
static int crmd_travel_find_mismatch(const crm_travel *given, uint32_t known, const crm_travel *answer) {
    const double speed = fabs(answer->start_speed) + fabs(answer->end_speed), time = fabs(answer->time);
    const double sizes[] = {speed * time, speed, speed, time > 0 ? speed / time : 0, time};
    for (int field = 0; field < CRMD_TRAVEL_FIELDS; field++)
        if ((known >> field & 1) && fabs(crmd_travel_field(answer, field) - crmd_travel_field(given, field)) >
                                        CRMD_AGREEMENT_TOLERANCE * sizes[field])
            return field;
    return -1;
}

// Given four or five. Some sets of three leave the answer open, so each is tried until one gives an answer that the
// other knowns agree with.
static crm_verdict crmd_travel_overdetermined(crm_call call, crm_travel given, uint32_t known, crm_travel *answer) {
    crm_verdict open = crmd_verdict_make(0, "", "");
    for (uint32_t three = 0; three <= known; three++) {
        if ((three & ~known) || crmd_count_known(three) != 3) continue;
        crm_travel found[2];
        CRM_CLEAR(found);
        const crm_verdict verdict = crmd_travel_from_three(given, three, found);
        if (verdict.endless) open = verdict;
        for (int i = 0; i < verdict.count; i++) {
            const int field = crmd_travel_find_mismatch(&given, known, &found[i]);
            if (field < 0) {
                *answer = found[i];
                return crmd_verdict_make(1, verdict.formula, "");
            }
            if (call.report->status == CRM_OK)
                crm_fail(call, CRM_BAD_ARGUMENT, "the knowns contradict each other: %s is %.7g, but the rest give %.7g",
                         crmd_travel_names[field], crmd_travel_field(&given, field),
                         crmd_travel_field(&found[i], field));
        }
        if (!verdict.count && !verdict.endless && call.report->status == CRM_OK)
            crm_fail(call, CRM_BAD_ARGUMENT, "the knowns contradict each other: %.100s", verdict.message);
    }
    return call.report->status == CRM_OK ? open : crmd_verdict_refused(call);
}

crm_verdict crmd_solve_travel(crm_travel given, uint32_t known, crm_travel answers[2]) {
    CRMD_BEGIN_PROBLEM();
    const int count = crmd_count_known(known);
    bool valid = crm_check_not_null(call, "answers", answers) &&
                 (known <= CRMD_ALL_KNOWN || crm_fail(call, CRM_BAD_ARGUMENT, "known has bits that are no CRM_KNOWN_"));
    if (valid && count < 3)
        valid = crm_fail(
            call, CRM_BAD_ARGUMENT,
            "too few knowns: %d of distance, start_speed, end_speed, acceleration and time, but it takes 3", count);
    for (int field = 0; valid && field < CRMD_TRAVEL_FIELDS; field++)
        valid = !(known >> field & 1) ||
                crmd_check_double(call, crmd_travel_names[field], crmd_travel_field(&given, field));
    if (!valid) return crmd_verdict_refused(call);
    return count == 3 ? crmd_travel_from_three(given, known, answers)
                      : crmd_travel_overdetermined(call, given, known, answers);
}

crm_verdict crmd_solve_jump(crm_jump given, crm_jump *answer) {
    CRMD_BEGIN_PROBLEM();
    const char *const names[] = {"height", "time", "speed", "gravity"};
    const double fields[] = {given.height, given.time, given.speed, given.gravity};
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (!crmd_check_double_not_negative(call, names[i], fields[i])) return crmd_verdict_refused(call);
        count += fields[i] > 0;
    }
    if (!crm_check_not_null(call, "answer", answer) ||
        (count < 2 && !crm_fail(call, CRM_BAD_ARGUMENT,
                                "too few knowns: %d of height, time, speed and gravity, but it takes 2", count)))
        return crmd_verdict_refused(call);
    const double h = given.height, u = given.speed, g = given.gravity;
    double t = given.time;
    if (t == 0 && h > 0)
        t = u > 0 ? 2 * h / u : crm_sqrt_double(2 * h / g);
    else if (t == 0)
        t = u / g;
    double speed = u > 0 ? u : g * t;
    if (h > 0) speed = 2 * h / t;
    const double found[] = {speed * t / 2, t, speed, speed / t};
    for (int i = 0; i < 4; i++)
        if (fields[i] > 0 && fabs(found[i] - fields[i]) > CRMD_AGREEMENT_TOLERANCE * found[i] &&
            !crm_fail(call, CRM_BAD_ARGUMENT, "the knowns contradict each other: %s is %.7g, but the rest give %.7g",
                      names[i], fields[i], found[i]))
            return crmd_verdict_refused(call);
    const crm_jump jump = {found[0], found[1], found[2], found[3]};
    *answer = jump;
    return crmd_verdict_make(1, "u = 2 h / t; g = 2 h / t^2", "");
}

crm_verdict crmd_solve_stop(double speed, double deceleration, double reaction_time, crm_stop *answer) {
    CRMD_BEGIN_PROBLEM();
    if (!crmd_check_double_not_negative(call, "speed", speed) ||
        !crmd_check_double_not_negative(call, "deceleration", deceleration) ||
        !crmd_check_double_not_negative(call, "reaction_time", reaction_time) ||
        !crm_check_not_null(call, "answer", answer))
        return crmd_verdict_refused(call);
    const char *formula = "s = u r + u^2 / (2 b); t = r + u / b";
    if (speed > 0 && deceleration == 0) return crmd_verdict_make(0, formula, "with no deceleration it never stops");
    const double braking = speed > 0 ? speed / deceleration : 0;
    answer->distance = speed * (reaction_time + braking / 2);
    answer->time = reaction_time + braking;
    return crmd_verdict_make(1, formula, "");
}

// Judges the state in which a scene ended.
#include "quality.h"

#include "ground.h"
#include "props.h"

#include <math.h>

double last_body_height(const scene *s, const outcome *end) { return end->positions[s->body_count - 1].y; }
double last_body_x(const scene *s, const outcome *end) { return end->positions[s->body_count - 1].x; }

double lowest_height(const scene *s, const outcome *end) {
    const vector *positions = end->positions;
    double lowest = INFINITY;
    for (int i = 0; i < s->body_count; i++) lowest = isnan(positions[i].y) ? -INFINITY : fmin(lowest, positions[i].y);
    return lowest;
}

double mean_height(const scene *s, const outcome *end) {
    const vector *positions = end->positions;
    double sum = 0, count = 0;
    for (int i = 0; i < s->body_count; i++) {
        if (s->bodies[i].kind != BODY_DYNAMIC) continue;
        sum += positions[i].y;
        count++;
    }
    return sum / count;
}

double distance_between(vector a, vector b) { return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z); }

static double travel(const scene *s, const outcome *end, int body) {
    vector start = s->bodies[body].position;
    if (s->dimensions == 2) start.z = 0;
    return distance_between(start, end->positions[body]);
}

static double percent_if_moved(const scene *s, const outcome *end, int body) {
    return travel(s, end, body) <= 0.1 ? 0 : 100;
}

static float radius_of(const scene *s, int body) { return s->shapes[s->bodies[body].first_shape].radius; }

static double deepest_overlap(const scene *s, const outcome *end, int body) {
    double deepest = 0;
    for (int other = 0; other < s->body_count; other++) {
        if (other == body || !s->bodies[other].judged) continue;
        const double apart = distance_between(end->positions[body], end->positions[other]);
        if (isnan(apart)) return INFINITY;
        deepest = fmax(deepest, radius_of(s, body) + radius_of(s, other) - apart);
    }
    return deepest;
}

static double mean_of_judged(const scene *s, const outcome *end, double (*of)(const scene *, const outcome *, int)) {
    double sum = 0, count = 0;
    for (int i = 0; i < s->body_count; i++) {
        if (!s->bodies[i].judged) continue;
        sum += of(s, end, i);
        count++;
    }
    return sum / count;
}

double mean_travel(const scene *s, const outcome *end) { return mean_of_judged(s, end, travel); }
double percent_moved(const scene *s, const outcome *end) { return mean_of_judged(s, end, percent_if_moved); }
double mean_overlap_mm(const scene *s, const outcome *end) { return 1e3 * mean_of_judged(s, end, deepest_overlap); }

static double squared_speed(const scene *s, vector v) {
    return v.x * v.x + v.y * v.y + (s->dimensions == 2 ? 0 : v.z * v.z);
}

double percent_energy_kept(const scene *s, const outcome *end) {
    double first = 0, last = 0;
    for (int i = 0; i < s->body_count; i++) {
        if (s->bodies[i].kind != BODY_DYNAMIC) continue;
        const scene_shape *shape = &s->shapes[s->bodies[i].first_shape];
        const double mass = shape->density * shape_volume(s->dimensions, shape);
        first += mass * squared_speed(s, s->bodies[i].velocity);
        last += mass * squared_speed(s, end->velocities[i]);
    }
    return 100 * last / first;
}

// Written so that a position that is not a number counts as outside.
static bool within(vector at, float half_width) { return fabsf(at.x) <= half_width && fabsf(at.z) <= half_width; }

// Counts from the middle of the walls and floor, since a rock's origin can lie outside the rock.
static int left_bin(const scene *s, const vector *positions) {
    int left = 0;
    for (int i = 0; i < s->body_count; i++)
        left += s->bodies[i].kind == BODY_DYNAMIC &&
                !(within(positions[i], s->half_width + 0.5f) && positions[i].y >= -0.5f);
    return left;
}

// The room is the first body, and may have turned.
static int left_room(const scene *s, const vector *positions) {
    const float angle = s->bodies[0].spin * STEP_SECONDS * (float)(s->warm_up + s->steps);
    const float cosine = cosf(angle), sine = sinf(angle);
    int left = 0;
    for (int i = 1; i < s->body_count; i++) {
        const vector at = positions[i], local = {cosine * at.x + sine * at.y, cosine * at.y - sine * at.x, at.z};
        left += !(within(local, s->half_width) && fabsf(local.y) <= s->half_width);
    }
    return left;
}

int bodies_that_left(const scene *s, const vector *final_positions) {
    if (s->ground_vertices) return bodies_under_ground(s, final_positions);
    if (s->half_width == 0) return 0;
    return s->closed ? left_room(s, final_positions) : left_bin(s, final_positions);
}

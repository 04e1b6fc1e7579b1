// Ropes, cloth and other rigs, and their edits. All but the stick figure have points of equal mass, which the checks of
// momentum and energy rely on.
#include "catalog.h"

static crmd_rig_settings random_settings(scene *s, double spacing) {
    rng *r = &s->rng;
    crmd_rig_settings settings = {.mass = (float)(typical_mass(s) * log_uniform(r, 0.03, 1))};
    settings.radius = (float)fmin(0.04 * s->size, spacing * uniform(r, 0.2, 0.5));
    if (chance(r, 0.5)) settings.velocity = to_vec(random_velocity(s, s->center));
    if (permit_sometimes(s, 0.4, OUTSIDE_FORCE)) settings.damping = (float)log_uniform(r, 0.2, 10);
    settings.never_sleep = permit_sometimes(s, 0.03, NEVER_SLEEP);
    return settings;
}

// A spring that starts slack stores only what it is given, so it is no source of energy.
static float random_compliance(scene *s) {
    if (!chance(&s->rng, 0.3)) return 0;
    return (float)(s->size / (typical_mass(s) * 9.81) * log_uniform(&s->rng, 1e-4, 0.1));
}

static float random_tear_strain(scene *s) {
    return permit_sometimes(s, 0.2, BREAKING) ? (float)log_uniform(&s->rng, 0.02, 0.5) : 0;
}

static crmd_rig add_rig(scene *s, crmd_rig rig, double mass) {
    const int points = crmd_rig_points(s->world, rig, NULL, 0), sticks = crmd_rig_sticks(s->world, rig, NULL, 0);
    s->rigs[s->rig_count++] = (scene_rig){rig, new_key(s), mass / points, points, sticks};
    return rig;
}

static void pin_in_place(scene *s, crmd_rig rig, int point) {
    CALL(s, crmd_rig_pin, rig, point, crmd_rig_point_position(s->world, rig, point));
}

// Each end is free, pinned, or tied to a body just beyond it.
void rope(scene *s) {
    rng *r = &s->rng;
    const vec3 along = chance(r, 0.5) ? xy(1, 0) : random_direction(r);
    const double half = s->size * uniform(r, 0.15, 0.25);
    crmd_rope_def def = {.from = to_vec(add_scaled(s->center, along, -half)),
                         .to = to_vec(add_scaled(s->center, along, half)),
                         .segments = s->entry->parts + 1};
    def.settings = random_settings(s, 2 * half / def.segments);
    def.compliance = random_compliance(s);
    def.tear_strain = random_tear_strain(s);
    if (chance(r, 0.2)) def.bend_stiffness = (float)(def.settings.mass * pow(s->size, 2) * log_uniform(r, 0.01, 10));
    if (permit_sometimes(s, 0.3, OVERLAP)) def.length = (float)(2 * half * uniform(r, 1, 1.5));
    const crmd_rig rig = add_rig(s, CREATE(s, rig, crmd_rope_create, &def), def.settings.mass);
    for (int end = 0; end < 2; end++) {
        const int point = end * def.segments;
        if (permit_sometimes(s, 0.3, OUTSIDE_FORCE)) {
            pin_in_place(s, rig, point);
        } else if (chance(r, 0.7)) {
            const double radius = s->size * uniform(r, 0.05, 0.1);
            const vec3 at = add_scaled(s->center, along, (end ? 1 : -1) * (half + def.settings.radius + radius));
            const crmd_body body = create_random_body(s, at, radius, random_velocity(s, at))->handle;
            CALL(s, crmd_rig_attach, rig, point, body);
        }
    }
}

// Level in 3D and upright in 2D, with a body above it. It is loose, or pinned at two or four corners.
void cloth(scene *s) {
    rng *r = &s->rng;
    const int side = s->entry->parts + 1;
    const double width = s->size * uniform(r, 0.4, 0.85);
    const vec3 across = xy(width, 0), down = IS_3D ? xyz(0, 0, width) : xy(0, -0.4 * width);
    const vec3 corner = add(s->center, xyz(-width / 2, 0, -width / 2));
    crmd_cloth_def def = {to_vec(corner), to_vec(across), to_vec(down), side, side, .braced = chance(r, 0.4)};
    def.settings = random_settings(s, width / (side - 1));
    def.compliance = random_compliance(s);
    def.tear_strain = random_tear_strain(s);
    const crmd_rig rig = add_rig(s, CREATE(s, rig, crmd_cloth_create, &def), def.settings.mass);
    const int corners[] = {0, side - 1, side * (side - 1), side * side - 1};
    const int pins = permit_sometimes(s, 0.7, OUTSIDE_FORCE) ? 2 + 2 * below(r, 2) : 0;
    for (int i = 0; i < pins; i++) pin_in_place(s, rig, corners[i]);
    if (!chance(r, 0.7)) return;
    const double radius = s->size * uniform(r, 0.1, 0.2);
    create_random_body(s, add(s->center, xy(0, 0.27 * s->size)), radius,
                       xy(0, -uniform(r, 0, 0.5) * s->scenario->speed));
}

// A closed ring of sticks and bends.
void ring(scene *s) {
    enum { MOST_POINTS = 12 };
    const int count = s->entry->parts + 3;
    const double radius = s->size * uniform(&s->rng, 0.15, 0.4);
    const float compliance = random_compliance(s);
    crmd_vec points[MOST_POINTS];
    crmd_stick sticks[MOST_POINTS];
    crmd_bend bends[MOST_POINTS];
    for (int i = 0; i < count; i++) {
        points[i] = to_vec(add_scaled(s->center, xy(cos(2 * PI * i / count), sin(2 * PI * i / count)), radius));
        sticks[i] = (crmd_stick){i, (i + 1) % count, .compliance = compliance, .slack = chance(&s->rng, 0.1)};
        bends[i] = (crmd_bend){i, (i + 1) % count, (i + 2) % count, .limited = chance(&s->rng, 0.5)};
        if (bends[i].limited) bends[i].max_angle = 2;
    }
    crmd_rig_def def = {points, count, NULL, sticks, count, bends, count, random_settings(s, 2 * PI * radius / count)};
    add_rig(s, CREATE(s, rig, crmd_rig_create, &def), def.settings.mass);
}

void stick_figure(scene *s) {
    crmd_stick_figure_def def = {.position = to_vec(add(s->center, xy(0, -0.4 * s->size)))};
    def.height = (float)(s->size * uniform(&s->rng, 0.4, 0.8));
    def.settings = random_settings(s, 0.1 * def.height);
    def.tear_strain = random_tear_strain(s);
    add_rig(s, CREATE(s, rig, crmd_stick_figure_create, &def), def.settings.mass);
}

// Edits.

void push_rig_point(scene *s) {
    const scene_rig *rig = choose_rig(s);
    if (!rig) return;
    const int point = below(&s->rng, rig->points);
    if (crmd_rig_point_is_held(s->world, rig->handle, point) && !permit(s, OUTSIDE_FORCE | ENERGY_SOURCE)) return;
    CALL(s, crmd_rig_set_point_velocity, rig->handle, point, to_vec(random_vector(&s->rng, s->scenario->speed)));
}

void pin_rig_point(scene *s) {
    const scene_rig *rig = choose_rig(s);
    if (!rig) return;
    const int point = chance(&s->rng, 0.5) ? 0 : below(&s->rng, rig->points);
    const vec3 now = from_vec(crmd_rig_point_position(s->world, rig->handle, point));
    CALL(s, crmd_rig_pin, rig->handle, point, to_vec(add(now, random_vector(&s->rng, 0.1 * s->size))));
}

void attach_rig_point(scene *s) {
    const scene_rig *rig = choose_rig(s);
    const scene_body *body = choose_body(s, ANY_TYPE);
    if (rig && body) CALL(s, crmd_rig_attach, rig->handle, below(&s->rng, rig->points), body->handle);
}

void release_rig_point(scene *s) {
    const scene_rig *rig = choose_rig(s);
    if (rig) CALL(s, crmd_rig_release, rig->handle, chance(&s->rng, 0.7) ? 0 : rig->points - 1);
}

void cut_rig(scene *s) {
    const scene_rig *rig = choose_rig(s);
    if (rig) CALL(s, crmd_rig_cut, rig->handle, below(&s->rng, rig->sticks));
}

void destroy_rig(scene *s) {
    const scene_rig *rig = choose_rig(s);
    if (rig) CALL(s, crmd_rig_destroy, rig->handle);
}

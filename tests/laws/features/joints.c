// Random joints, and the items that are made of them.
#include "catalog.h"

bool has_freedom(crm_joint_type type, crm_freedom freedom) {
    const bool is_ball_or_wheel = type == CRM_BALL_JOINT || type == CRM_WHEEL_JOINT;
    const bool per_axis = type == CRM_GENERAL_JOINT || type == CRM_PATH_JOINT;
    const bool only_turns = type == CRM_HINGE_JOINT || type == CRM_BALL_JOINT || type == CRM_GEAR_JOINT;
    switch (freedom) {
    case CRM_TURN: return only_turns || is_ball_or_wheel || per_axis;
    case CRM_SLIDE: return !only_turns && type != CRM_WELD_JOINT;
    case CRM_SWING: return IS_3D && is_ball_or_wheel;
    case CRM_SLIDE_Y: return type == CRM_GENERAL_JOINT;
    case CRM_SLIDE_Z: return IS_3D && type == CRM_GENERAL_JOINT;
    default: return IS_3D && per_axis;
    }
}

static bool is_slide(crm_freedom freedom) {
    return freedom == CRM_SLIDE || freedom == CRM_SLIDE_Y || freedom == CRM_SLIDE_Z;
}

crm_drive random_drive(scene *s, crm_joint_type type, crm_freedom freedom, double rest, double mass, double lever) {
    rng *r = &s->rng;
    const bool slides = is_slide(freedom), is_cone = type == CRM_BALL_JOINT && freedom == CRM_SWING;
    const double range = slides ? lever : 1.2, force = random_force(s, mass) * (slides ? 1 : lever);
    crm_drive drive = {0};
    if (chance(r, 0.5) && type != CRM_GRAB_JOINT) {
        drive.limited = true;
        drive.low = (float)(rest - range * fmax(0, uniform(r, -0.2, 1)));
        drive.high = (float)(rest + range * uniform(r, 0.05, 1));
        if (is_cone) drive.low = 0, drive.high = fminf(drive.high, 3);
        if (type == CRM_DISTANCE_JOINT || type == CRM_PULLEY_JOINT) drive.low = fmaxf(drive.low, 0);
    }
    if (type != CRM_GRAB_JOINT && permit_sometimes(s, 0.3, MOTORS)) {
        drive.motor_force = (float)force;
        if (!is_cone && permit_sometimes(s, 0.6, ENERGY_SOURCE))
            drive.motor_speed = (float)(range * uniform(r, -10, 10));
    }
    if (permit_sometimes(s, 0.25, MOTORS | ENERGY_SOURCE)) {
        drive.frequency = (float)log_uniform(r, 0.5, 30);
        drive.damping_ratio = (float)fmax(0, uniform(r, -0.3, 1.5));
        if (!is_cone && type != CRM_GRAB_JOINT && chance(r, 0.5))
            drive.target = (float)(rest + range * uniform(r, 0, 0.5));
        if (chance(r, 0.3)) drive.spring_force = (float)force;
    }
    return drive;
}

static double lighter_mass(const scene *s, crmd_body a, crmd_body b) {
    return fmin(a.id ? crmd_body_mass(s->world, a).mass : INFINITY, b.id ? crmd_body_mass(s->world, b).mass : INFINITY);
}

static vec3 random_axis(scene *s) {
    return chance(&s->rng, 0.5) ? axis_vector(below(&s->rng, CRMD_DIMENSIONS)) : random_direction(&s->rng);
}

static crmd_joint create_joint(scene *s, const crmd_joint_def *def) {
    const crmd_joint joint = CREATE(s, joint, crmd_joint_create, def);
    add_joint(s, joint);
    return joint;
}

// Each freedom of a general or path joint is locked or has a random drive, but for the slide along a path.
static void drive_each_axis(scene *s, crmd_joint_def *def, double mass, double lever) {
    crm_drive *const drives[] = {&def->turn,    &def->slide,  &def->swing, &def->slide_y,
                                 &def->slide_z, &def->turn_y, &def->turn_z};
    for (int i = 0; i <= CRM_TURN_Z; i++) {
        if (!has_freedom(def->type, (crm_freedom)i) || (def->type == CRM_PATH_JOINT && i == CRM_SLIDE)) continue;
        *drives[i] = chance(&s->rng, 0.5) ? (crm_drive){.limited = true}
                                          : random_drive(s, def->type, (crm_freedom)i, 0, mass, lever);
    }
}

static void soften_weld(scene *s, crmd_joint_def *def) {
    const crm_drive spring = {.frequency = (float)log_uniform(&s->rng, 1, 30),
                              .damping_ratio = (float)fmax(0, uniform(&s->rng, -0.3, 1.5))};
    def->turn = spring;
    if (chance(&s->rng, 0.5)) def->slide = spring;
}

void create_random_joint(scene *s, crmd_body a, crmd_body b, vec3 on_a, vec3 on_b) {
    rng *r = &s->rng;
    const double mass = lighter_mass(s, a, b), lever = fmax(LEAST_SIZE, distance(on_a, on_b));
    const vec3 axis = random_axis(s), middle = scale(add(on_a, on_b), 0.5);
    crmd_joint_def def = {.body_a = a, .body_b = b, .anchor = to_vec(middle), .axis = to_vec(axis)};
    def.type = chance(r, 0.25) ? CRM_HINGE_JOINT : (crm_joint_type)below(r, CRM_GRAB_JOINT);
    if (def.type == CRM_WHEEL_JOINT && IS_3D) def.axle = to_vec(unit(cross(axis, random_direction(r))));
    double rest = 0;
    if (def.type == CRM_DISTANCE_JOINT) {
        const vec3 half = scale(unit(sub(on_b, on_a)), lever * uniform(r, 0.2, 0.5));
        def.anchor = to_vec(sub(middle, half)), def.anchor_b = to_vec(add(middle, half));
        rest = distance(from_vec(def.anchor), from_vec(def.anchor_b));
    }
    if (has_freedom(def.type, CRM_TURN)) def.turn = random_drive(s, def.type, CRM_TURN, 0, mass, lever);
    if (has_freedom(def.type, CRM_SLIDE)) def.slide = random_drive(s, def.type, CRM_SLIDE, rest, mass, lever);
    if (has_freedom(def.type, CRM_SWING)) def.swing = random_drive(s, def.type, CRM_SWING, 0, mass, lever);
    if (def.type == CRM_WELD_JOINT && permit_sometimes(s, 0.3, MOTORS | ENERGY_SOURCE)) soften_weld(s, &def);
    if (def.type == CRM_SLIDER_JOINT && chance(r, 0.5)) {
        def.type = CRM_GENERAL_JOINT;
        drive_each_axis(s, &def, mass, lever);
    }
    if (permit_sometimes(s, 0.12, BREAKING)) def.break_force = (float)(10 * random_force(s, mass));
    if (permit_sometimes(s, 0.08, BREAKING)) def.break_torque = (float)(10 * random_force(s, mass) * lever);
    def.collide = chance(r, 0.25);
    create_joint(s, &def);
}

enum { MOST_LINKS = 12 };

// Sets the bodies turning as one about a point, which suits any joints between them.
static void whirl(scene *s, const crmd_body *bodies, int count, vec3 center) {
    const vec3 spin = random_spin(&s->rng, fmin(60, 6 * s->scenario->speed / s->size));
    for (int i = 0; i < count; i++) {
        const vec3 arm = sub(from_vec(crmd_body_center(s->world, bodies[i])), center);
        CALL(s, crmd_body_set_velocity, bodies[i], to_vec(cross(spin, arm)));
        CALL(s, crmd_body_set_angular_velocity, bodies[i], to_spin(spin));
    }
}

// Bodies on a grid, each joined to the one on its left or the one below it; to both, for loops.
static void create_linkage(scene *s, int count, int columns, bool loops) {
    rng *r = &s->rng;
    const double pitch = s->size * uniform(r, 0.5, 0.95) / columns;
    const vec3 shared_velocity = chance(r, 0.6) ? random_velocity(s, s->center) : xy(0, 0);
    const double own_speed = chance(r, 0.6) ? s->scenario->speed * log_uniform(r, 0.05, 1) : 0;
    const bool is_fixed = permit_sometimes(s, 0.4, OUTSIDE_FORCE);
    crmd_body links[MOST_LINKS];
    vec3 at[MOST_LINKS];
    for (int i = 0; i < count; i++) {
        const int column = i % columns, row = i / columns;
        at[i] = add_scaled(s->center, xy(column - (columns - 1) / 2.0, row - (count > columns) * (columns - 1) / 2.0),
                           pitch);
        const vec3 velocity = add(shared_velocity, random_vector(r, own_speed));
        links[i] = create_random_body(s, at[i], fmax(LEAST_SIZE / 2, pitch * uniform(r, 0.25, 0.48)), velocity)->handle;
        const bool to_left = column > 0 && (loops || row == 0 || chance(r, 0.5));
        if (to_left) create_random_joint(s, links[i - 1], links[i], at[i - 1], at[i]);
        if (row > 0 && (loops || !to_left))
            create_random_joint(s, links[i - columns], links[i], at[i - columns], at[i]);
        if (i == 0 && is_fixed) create_random_joint(s, (crmd_body){0}, links[0], sub(at[0], xy(pitch, 0)), at[0]);
    }
    if (chance(r, 0.3)) whirl(s, links, count, is_fixed ? sub(at[0], xy(pitch / 2, 0)) : s->center);
}

void jointed_chain(scene *s) { create_linkage(s, s->entry->parts, s->entry->parts, false); }
void jointed_tree(scene *s) { create_linkage(s, s->entry->parts + 2, 3, false); }
void jointed_loops(scene *s) { create_linkage(s, s->entry->parts + 3, s->entry->parts < 2 ? 2 : 3, true); }

void vehicle(scene *s) {
    rng *r = &s->rng;
    const double wheel_radius = s->size * uniform(r, 0.05, 0.1);
    const vec3 middle = add(s->center, xy(0, 1.2 * wheel_radius - s->size / 2));
    const vec3 size = scale(xyz(0.6, 0.08, 0.3), s->size), above = xy(0, wheel_radius + size.y);
    const crmd_body chassis = create_box(s, add(middle, above), size, NULL, random_mass(s))->handle;
    const double mass = crmd_body_mass(s->world, chassis).mass;
    crmd_joint_def def = {
        .type = CRM_WHEEL_JOINT, .body_a = chassis, .axis = to_vec(xy(0, 1)), .axle = to_vec(xyz(0, 0, 1))};
    def.slide = (crm_drive){.limited = true, .low = (float)(-wheel_radius / 2), .high = (float)(wheel_radius / 2)};
    if (permit(s, MOTORS | ENERGY_SOURCE)) {
        def.slide.frequency = (float)log_uniform(r, 2, 20), def.slide.damping_ratio = 1;
        def.turn.motor_speed = (float)(random_sign(r) * fmin(100, s->scenario->speed / wheel_radius));
        def.turn.motor_force = (float)(mass * wheel_radius * log_uniform(r, 0.5, 10));
    }
    crmd_body_def wheel = {.shape.geometry = crmd_ball((float)wheel_radius), .mass = (float)random_mass(s)};
    for (int i = 0; i < (IS_3D ? 4 : 2); i++) {
        wheel.position = def.anchor =
            to_vec(add_scaled(middle, xyz(i & 1 ? 1.2 : -1.2, 0, i & 2 ? 1 : -1), 0.2 * s->size));
        def.body_b = create_body(s, &wheel, wheel_radius)->handle;
        create_joint(s, &def);
    }
    if (chance(r, 0.5)) CALL(s, crmd_body_set_velocity, chassis, to_vec(xy(uniform(r, -1, 1) * s->scenario->speed, 0)));
}

// A row of meshed wheels on a bar, or on the world. The last may be a rack instead.
void gear_train(scene *s) {
    rng *r = &s->rng;
    const int count = s->entry->parts + 1;
    const double pitch = 0.8 * s->size / count, radius = fmax(LEAST_SIZE / 2, 0.3 * pitch);
    const vec3 size = scale(xyz(0.8, 0.08, 0.2), s->size), z = xyz(0, 0, 1);
    crmd_body frame = {0}, last = {0};
    if (!permit_sometimes(s, 0.5, OUTSIDE_FORCE))
        frame = create_box(s, add(s->center, xy(0, -0.4 * s->size)), size, NULL, random_mass(s))->handle;
    for (int i = 0; i < count; i++) {
        const vec3 at = add(s->center, xy(pitch * (i - (count - 1) / 2.0), 0));
        const crmd_body wheel = create_random_body(s, at, radius, random_velocity(s, at))->handle;
        const bool is_rack = i == count - 1 && chance(r, 0.4);
        const double mass = crmd_body_mass(s->world, wheel).mass;
        crmd_joint_def mount = {is_rack ? CRM_SLIDER_JOINT : CRM_HINGE_JOINT, frame, wheel, to_vec(at),
                                .axis = to_vec(is_rack ? xy(0, 1) : z)};
        if (is_rack)
            mount.slide = (crm_drive){.limited = true, .low = (float)-radius, .high = (float)radius};
        else if (chance(r, 0.4))
            mount.turn = random_drive(s, mount.type, CRM_TURN, 0, mass, radius);
        create_joint(s, &mount);
        crmd_joint_def teeth = {is_rack ? CRM_RACK_JOINT : CRM_GEAR_JOINT, last, wheel, .axis = mount.axis,
                                .axle = to_vec(z)};
        teeth.ratio = (float)(random_sign(r) * log_uniform(r, 0.3, 3) / (is_rack ? radius : 1));
        if (permit_sometimes(s, 0.15, BREAKING)) teeth.break_torque = (float)(10 * random_force(s, mass) * radius);
        if (i > 0) create_joint(s, &teeth);
        last = wheel;
    }
}

void hoist(scene *s) {
    rng *r = &s->rng;
    crmd_joint_def def = {.type = CRM_PULLEY_JOINT, .ratio = (float)log_uniform(r, 0.3, 3), .collide = true};
    for (int side = 0; side < 2; side++) {
        const vec3 at = add_scaled(s->center, xy(side ? 0.25 : -0.25, -0.2), s->size);
        const double radius = fmax(LEAST_SIZE / 2, s->size * uniform(r, 0.05, 0.2));
        *(side ? &def.body_b : &def.body_a) = create_random_body(s, at, radius, random_velocity(s, at))->handle;
        *(side ? &def.anchor_b : &def.anchor) = to_vec(add(at, random_vector(r, radius)));
        *(side ? &def.pulley_b : &def.pulley_a) = to_vec(add(at, xy(0, 0.65 * s->size)));
    }
    if (permit_sometimes(s, 0.15, BREAKING))
        def.break_force = (float)(10 * random_force(s, lighter_mass(s, def.body_a, def.body_b)));
    create_joint(s, &def);
}

// Bodies on an uneven ring or arc, which is fixed to a body in its middle or to the world.
void track(scene *s) {
    rng *r = &s->rng;
    crmd_vec points[8];
    for (int i = 0; i < 8; i++)
        points[i] = to_vec(add(add_scaled(s->center, xy(cos(i * M_PI / 4), sin(i * M_PI / 4)), 0.33 * s->size),
                               random_vector(r, 0.03 * s->size)));
    crmd_joint_def def = {.type = CRM_PATH_JOINT, .path = {.points = points, .count = 8, .closed = chance(r, 0.5)}};
    if (!permit_sometimes(s, 0.5, OUTSIDE_FORCE))
        def.body_a = create_random_body(s, s->center, 0.15 * s->size, xy(0, 0))->handle;
    for (int i = 0; i < s->entry->parts; i++) {
        def.anchor = points[1 + 2 * i];
        const vec3 at = from_vec(def.anchor);
        def.body_b = create_random_body(s, at, fmax(LEAST_SIZE / 2, 0.1 * s->size), random_velocity(s, at))->handle;
        drive_each_axis(s, &def, lighter_mass(s, def.body_a, def.body_b), 0.1 * s->size);
        create_joint(s, &def);
    }
}

// A sagging row of hinged planks across the cell, and a body that is thrown down on it.
void bridge(scene *s) {
    rng *r = &s->rng;
    scene_bridge *b = &s->bridges[s->bridge_count++];
    *b = (scene_bridge){.planks = s->entry->parts + 2, .half_depth = 0.45 * s->size};
    const double sag = uniform(r, 0.02, 0.2), thickness = fmax(LEAST_SIZE, s->size * log_uniform(r, 0.005, 0.03));
    const double lightest = typical_mass(s) / sqrt(s->scenario->mass_ratio);
    const double mass = chance(r, 0.5) && s->scenario->mass_ratio > 1 ? lightest : random_mass(s);
    vec3 ends[MAX_PLANKS + 1];
    for (int i = 0; i <= b->planks; i++) {
        const double along = 2.0 * i / b->planks - 1;
        ends[i] = add_scaled(s->center, xy(0.45 * along, sag * (along * along - 1)), s->size);
    }
    for (int i = 0; i < b->planks; i++) {
        const vec3 span = sub(ends[i + 1], ends[i]), size = xyz(length(span), thickness, 2 * b->half_depth);
        const crmd_body_def def = {.position = to_vec(add_scaled(ends[i], span, 0.5)),
                                   .rotation = to_rotation(xyz(0, 0, atan2(span.y, span.x))),
                                   .shape.geometry = box(size),
                                   .mass = (float)mass};
        b->bodies[i] = create_body(s, &def, length(from_vec(to_vec(size))) / 2)->handle;
    }
    for (int i = 0; i <= b->planks; i++) {
        crmd_joint_def def = {.anchor = to_vec(ends[i]), .axis = to_vec(xyz(0, 0, 1))};
        if (i > 0) def.body_a = b->bodies[i - 1];
        if (i < b->planks) def.body_b = b->bodies[i];
        b->joints[i] = create_joint(s, &def);
    }
    const vec3 above = add_scaled(s->center, xy(uniform(r, -0.2, 0.2), 0.28), s->size);
    create_random_body(s, above, s->size * uniform(r, 0.08, 0.2), xy(0, -s->scenario->speed));
}

// A slab on the only joint to the world, and bodies that are thrown at it. The joint has a brake, a motor or a
// breaking force, from far under what the impacts need to far over it.
void struck_joint(scene *s) {
    rng *r = &s->rng;
    const vec3 size = scale(xyz(0.9, uniform(r, 0.09, 0.15), 0.5), s->size), at = add(s->center, xy(0, -0.3 * s->size));
    const crmd_body slab = create_box(s, at, size, NULL, random_mass(s))->handle;
    const double speed = s->scenario->speed;
    const double force = crmd_body_mass(s->world, slab).mass * speed * 60 * log_uniform(r, 0.001, 100);
    crmd_joint_def def = {.body_b = slab, .anchor = to_vec(at)};
    crm_drive drive = {.motor_force = (float)force,
                       .motor_speed = (float)(chance(r, 0.5) ? 0 : uniform(r, -0.3, 0.3) * speed)};
    const double kind = uniform(r, 0, 1);
    if (kind < 0.33) {
        def.type = CRM_SLIDER_JOINT, def.axis = to_vec(xy(0, 1)), def.slide = drive;
    } else if (kind < 0.66) {
        drive.motor_force *= (float)size.x, drive.motor_speed /= (float)size.x;
        def.anchor = to_vec(sub(at, xy(size.x / 2, 0))), def.axis = to_vec(xyz(0, 0, 1)), def.turn = drive;
    } else {
        def.type = chance(r, 0.6) ? CRM_WELD_JOINT : CRM_BALL_JOINT, def.break_force = (float)force;
    }
    s->measured = (measured_joint){create_joint(s, &def), def, size.x};
    for (int i = 0; i < s->entry->parts; i++) {
        const vec3 position = add_scaled(s->center, xy(0.3 * (1 - i), uniform(r, 0, 0.3)), s->size);
        const vec3 velocity = add(xy(0, -speed), random_vector(r, 0.2 * speed));
        create_random_body(s, position, s->size * uniform(r, 0.06, 0.14), velocity);
    }
}

// Edits.

void join_bodies(scene *s) {
    const scene_body *b = choose_body(s, DYNAMIC), *a = choose_body(s, ANY_TYPE);
    if (!b) return;
    const vec3 on_b = from_vec(crmd_body_center(s->world, b->handle));
    const bool is_near = a && a != b && distance(from_vec(crmd_body_center(s->world, a->handle)), on_b) < 2 * s->size;
    if (is_near)
        create_random_joint(s, a->handle, b->handle, from_vec(crmd_body_center(s->world, a->handle)), on_b);
    else if (permit(s, OUTSIDE_FORCE))
        create_random_joint(s, (crmd_body){0}, b->handle, add(on_b, random_vector(&s->rng, 0.5 * s->size)), on_b);
}

// A joint from frames that do not meet yet.
void assemble_bodies(scene *s) {
    const scene_body *b = choose_body(s, DYNAMIC), *a = choose_body(s, DYNAMIC);
    if (!b || a == b ||
        distance(from_vec(crmd_body_center(s->world, a->handle)), from_vec(crmd_body_center(s->world, b->handle))) >
            s->size)
        return;
    crmd_joint_def def = {chance(&s->rng, 0.5) ? CRM_HINGE_JOINT : CRM_WELD_JOINT, a->handle, b->handle,
                          .use_frames = true};
    def.frame_a.position = to_vec(random_vector(&s->rng, a->radius));
    def.frame_b.position = to_vec(random_vector(&s->rng, b->radius));
    def.frame_b.rotation = random_rotation(&s->rng);
    create_joint(s, &def);
}

void grab_body(scene *s) {
    const scene_body *body = choose_body(s, DYNAMIC);
    if (!body) return;
    const vec3 anchor =
        add(from_vec(crmd_body_center(s->world, body->handle)), random_vector(&s->rng, body->radius / 2));
    crmd_joint_def def = {.type = CRM_GRAB_JOINT, .body_b = body->handle, .anchor = to_vec(anchor)};
    def.slide = random_drive(s, def.type, CRM_SLIDE, 0, crmd_body_mass(s->world, body->handle).mass, s->size);
    const crmd_joint grab = create_joint(s, &def);
    CALL(s, crmd_joint_set_target, grab, to_vec(add(anchor, random_vector(&s->rng, s->size))));
}

void destroy_joint(scene *s) {
    const crmd_joint joint = choose_joint(s);
    if (joint.id) CALL(s, crmd_joint_destroy, joint);
}

void set_joint_drive(scene *s) {
    const crmd_joint joint = choose_joint(s);
    if (!joint.id) return;
    const crmd_joint_state state = crmd_joint_read(s->world, joint);
    const int first = below(&s->rng, CRM_TURN_Z + 1);
    for (int i = 0; i <= CRM_TURN_Z; i++) {
        const crm_freedom freedom = (crm_freedom)((first + i) % (CRM_TURN_Z + 1));
        if (!has_freedom(state.type, freedom)) continue;
        const bool from_here = chance(&s->rng, 0.5) || state.length > 0;
        const double rest = from_here && is_slide(freedom) ? crmd_joint_position(s->world, joint, freedom) : 0;
        const double mass = lighter_mass(s, state.body_a, state.body_b);
        const crm_drive drive = random_drive(s, state.type, freedom, rest, mass, 0.2 * s->size);
        CALL(s, crmd_joint_set_drive, joint, freedom, &drive);
        return;
    }
}

void set_joint_target(scene *s) {
    const crmd_joint joint = choose_joint(s);
    if (!joint.id) return;
    const crm_joint_type type = crmd_joint_read(s->world, joint).type;
    if (type == CRM_GRAB_JOINT) CALL(s, crmd_joint_set_target, joint, to_vec(random_point(s)));
    if (type == CRM_GEAR_JOINT) CALL(s, crmd_joint_set_ratio, joint, log_uniform(&s->rng, 0.3, 3));
    if (type == CRM_HINGE_JOINT || type == CRM_BALL_JOINT || type == CRM_GENERAL_JOINT)
        CALL(s, crmd_joint_set_target_rotation, joint, random_rotation(&s->rng));
}

void set_joint_breaking(scene *s) {
    const crmd_joint joint = choose_joint(s);
    const double force = chance(&s->rng, 0.2) ? 0 : 0.1 * random_force(s, typical_mass(s));
    if (joint.id) CALL(s, crmd_joint_set_breaking, joint, force, force * s->size * below(&s->rng, 2));
}

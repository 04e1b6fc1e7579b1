// Law 4: nothing leaves a closed room, and no shape's centre goes through the middle of another shape. Overlap short of
// that is no breach of this law.
#include "checks.h"

#include <stdio.h>

// A centre is well within a face of a box when it is within this share of the way from the middle to each edge. One
// that is nearer the edge may only have sunk into the side of the box.
static const double INNER_FACE = 0.75;

// The middle of a ball or capsule is within this share of its radius from its centre or axis.
static const double INNER_RADIUS = 0.5;

enum { MOST_SHAPES = 32, MOST_JOINTS = 32 };

// Rooms.

// Fails if a point is past the far side of a wall by more than the slop. `position` is a C expression for it.
static bool left_room(const step_record *step, vec3 point, const char *what, const char *position, outcome *out) {
    const scene *s = step->scene;
    const vec3 center = room_center(s->scenario), half = room_half_size(s->scenario);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const double far_side = component(half, axis) + s->wall_thickness;
        const double beyond = fabs(component(sub(point, center), axis)) - far_side;
        if (beyond <= SLOP) continue;
        failure *f = fail(out, CHECK_WALLS, s, "%s is %.3g m outside the room", what, beyond);
        end_with(f, "second_part(world);");
        end_with_limit(f, "distance outside the room, m", SLOP, "fabs(%s.%c - %.9g) - %.9g", position, "xyz"[axis],
                       component(center, axis), far_side);
        return true;
    }
    return false;
}

static void check_room(const step_record *step, outcome *out) {
    const scene *s = step->scene;
    const state *now = step->after;
    if (!s->has_room || !applies(out, CHECK_WALLS)) return;
    char position[128] = "";
    for (int i = 0; i < s->body_count; i++) {
        const crmd_body body = s->bodies[i].handle;
        const bool is_character = now->bodies[i].is_enabled && crmd_character_exists(s->world, body);
        if (!now->bodies[i].is_dynamic && !is_character) continue;
        if (s->transcript)
            snprintf(position, sizeof position, "crmd_body_center(world, %s)",
                     name_of(s->transcript, BODY_HANDLE, body.id));
        if (left_room(step, now->bodies[i].center, is_character ? "a character" : "a body", position, out)) return;
    }
    for (const point_state *p = now->points; p < now->points + now->point_count; p++) {
        if (crmd_rig_point_is_held(s->world, s->rigs[p->rig].handle, p->index)) continue; // it collides with nothing
        if (s->transcript)
            snprintf(position, sizeof position, "crmd_rig_point_position(world, %s, %d)",
                     name_of(s->transcript, RIG_HANDLE, s->rigs[p->rig].handle.id), p->index);
        if (left_room(step, p->position, "a point of a rig", position, out)) return;
    }
}

// Pairs of shapes.

static void list_convexes(sides_monitor *m, const scene *s, int body) {
    crmd_shape shapes[MOST_SHAPES];
    const int count = crmd_body_shapes(s->world, s->bodies[body].handle, shapes, MOST_SHAPES);
    for (int i = 0; i < count && i < MOST_SHAPES && m->convex_count < MAX_CONVEXES; i++) {
        const crmd_shape shape = shapes[i];
        const crmd_geometry geometry = crmd_shape_geometry(s->world, shape);
        const bool is_one_way = length(from_vec(crmd_shape_one_way(s->world, shape))) > 0;
        const bool is_solid = geometry.type <= CRM_HULL || geometry.type == CRM_CYLINDER || geometry.type == CRM_CONE;
        if (!is_solid || is_one_way || crmd_shape_is_sensor(s->world, shape)) continue;
        m->convexes[m->convex_count++] = (convex){shape, body, geometry, crmd_shape_filter(s->world, shape),
                                                  .after = crmd_shape_pose(s->world, shape)};
    }
}

void prepare_sides(sides_monitor *m, const step_record *step) {
    const scene *s = step->scene;
    if (s->traits & OVERLAP) return;
    for (int i = 0; i < s->bridge_count; i++) m->bridges[i] = read_bridge(s, &s->bridges[i]);
    if (!step->edited) return;
    m->convex_count = 0;
    for (int i = 0; i < s->body_count; i++)
        if (step->before->bodies[i].is_enabled) list_convexes(m, s, i);
}

// The greatest speed of any point of each body: before the step, after it, or in an impact.
static void find_speeds(sides_monitor *m, const step_record *step) {
    const scene *s = step->scene;
    int count;
    const crmd_event *events = crmd_world_events(s->world, &count);
    for (int i = 0; i < s->body_count; i++) {
        const body_state *before = &step->before->bodies[i], *after = &step->after->bodies[i];
        const uint64_t id = s->bodies[i].handle.id;
        m->speeds[i] = fmax(length(before->velocity), length(after->velocity)) +
                       fmax(length(before->spin), length(after->spin)) * s->bodies[i].radius;
        m->speeds[i] = fmax(m->speeds[i], distance(before->center, after->center) / step->seconds);
        for (int n = 0; n < count && after->is_dynamic; n++)
            if (events[n].type == CRM_IMPACT && (events[n].body_a.id == id || events[n].body_b.id == id))
                m->speeds[i] = fmax(m->speeds[i], events[n].speed);
    }
}

static bool should_collide(const scene *s, const convex *a, const convex *b) {
    if (a->filter.group < 0 && a->filter.group == b->filter.group) return false;
    crmd_joint joints[MOST_JOINTS];
    const uint64_t other = s->bodies[b->body].handle.id;
    const int count = crmd_body_joints(s->world, s->bodies[a->body].handle, joints, MOST_JOINTS);
    for (int i = 0; i < count && i < MOST_JOINTS; i++) {
        const crmd_joint_state joint = crmd_joint_read(s->world, joints[i]);
        if (!joint.collide && (joint.body_a.id == other || joint.body_b.id == other)) return false;
    }
    return true;
}

static int thinnest_axis(vec3 size) {
    const int axis = size.y < size.x;
    return IS_3D && size.z < component(size, axis) ? 2 : axis;
}

// How far a point in a box's frame is from going around its rim. Zero unless it is well within the face.
static double distance_to_rim(vec3 point, vec3 size, int normal_axis) {
    double least = INFINITY;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const double offset = fabs(component(point, axis)), half = component(size, axis) / 2;
        if (axis != normal_axis) least = offset < INNER_FACE * half ? fmin(least, half - offset) : 0;
    }
    return least;
}

// Whether a point changed sides of a box's middle plane, on a path too short to go around the box.
static bool crossed_box(const crmd_geometry *geometry, vec3 from, vec3 to, double longest_path) {
    const vec3 size = from_vec(geometry->size);
    const int axis = thinnest_axis(size);
    if ((component(from, axis) < 0) == (component(to, axis) < 0)) return false;
    const double out = distance_to_rim(from, size, axis), back = distance_to_rim(to, size, axis);
    return out > 0 && back > 0 && out + back > longest_path;
}

static bool is_in_middle(const crmd_geometry *geometry, vec3 point) {
    const vec3 a = from_vec(geometry->a), axis = sub(from_vec(geometry->b), a);
    const double along = length(axis) > 0 ? fmax(0, fmin(1, dot(sub(point, a), axis) / dot(axis, axis))) : 0;
    return distance(point, add_scaled(a, axis, along)) < INNER_RADIUS * geometry->radius;
}

static void write_ending(failure *f, const scene *s, const convex *a, const convex *b, vec3 to) {
    f->helpers = "// Where the centre of a is, in the frame of b.\n"
                 "static crmd_vec center_in(const crmd_world *world, crmd_shape a, crmd_shape b) {\n"
                 "    return crmd_to_local(crmd_shape_pose(world, b), crmd_shape_pose(world, a).position);\n"
                 "}\n";
    end_with(f, "const crmd_shape a = %s, b = %s;", name_of_shape(s->transcript, a->shape),
             name_of_shape(s->transcript, b->shape));
    if (b->geometry.type == CRM_BOX) end_with(f, "const crmd_vec from = center_in(world, a, b);");
    end_with(f, "second_part(world);");
    end_with(f, "const crmd_vec to = center_in(world, a, b);");
    if (b->geometry.type == CRM_BOX) {
        const vec3 size = from_vec(b->geometry.size);
        const int normal = thinnest_axis(size);
        end_with(f, "bool through = (from.%c < 0) != (to.%c < 0);", "xyz"[normal], "xyz"[normal]);
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            if (axis != normal)
                end_with(f, "through &= fabs(to.%c) < %g;", "xyz"[axis], INNER_FACE * component(size, axis) / 2);
    } else {
        end_with(f, "bool through = true; // if it is still at this point in the middle of b");
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            end_with(f, "through &= fabs(to.%c - %g) < %g;", "xyz"[axis], component(to, axis),
                     b -> geometry.radius / 4);
    }
    end_with(f, "puts(through ? \"a has gone through the middle of b\" : \"a has kept its side\");");
    end_with(f, "return through;");
}

// Whether the centre of a, which is dynamic, went through b.
static void check_pair(const sides_monitor *m, const step_record *step, const convex *a, const convex *b,
                       outcome *out) {
    const scene *s = step->scene;
    const bool is_wall = crmd_body_type(s->world, s->bodies[b->body].handle) == CRM_STATIC;
    const check c = is_wall ? CHECK_WALLS : CHECK_BODIES;
    if ((!is_wall && s->traits & CRUSHING) || !applies(out, c)) return;

    const vec3 from = to_local(b->before, from_vec(a->before.position));
    const vec3 to = to_local(b->after, from_vec(a->after.position));
    const double spin = fmax(length(step->before->bodies[b->body].spin), length(step->after->bodies[b->body].spin));
    const double speed = m->speeds[a->body] + m->speeds[b->body] + spin * fmax(length(from), length(to));
    const bool through = b->geometry.type == CRM_BOX
                             ? crossed_box(&b->geometry, from, to, PATH_MARGIN * speed * step->seconds)
                             : is_in_middle(&b->geometry, to);
    if (!through || !should_collide(s, a, b)) return;
    const char *target = b->geometry.type == CRM_BOX ? "box" : "ball or capsule";
    write_ending(fail(out, c, s, "a shape's centre went through the middle of a %s", target), s, a, b, to);
}

static bool are_near(const sides_monitor *m, const step_record *step, int a, int b) {
    const double reach = step->scene->bodies[a].radius + step->scene->bodies[b].radius;
    const double travel = (m->speeds[a] + m->speeds[b]) * step->seconds;
    return distance(step->after->bodies[a].center, step->after->bodies[b].center) < reach + travel;
}

void check_sides(sides_monitor *m, const step_record *step, outcome *out) {
    if (step->scene->traits & OVERLAP) return;
    check_room(step, out);
    find_speeds(m, step);
    convex *const end = m->convexes + m->convex_count;
    for (convex *c = m->convexes; c < end; c++)
        c->before = c->after, c->after = crmd_shape_pose(step->scene->world, c->shape);
    for (const convex *a = m->convexes; a < end; a++) {
        if (!step->after->bodies[a->body].is_dynamic || m->speeds[a->body] == 0) continue;
        for (const convex *b = m->convexes; b < end; b++)
            if (a->body != b->body && b->geometry.type < CRM_HULL && are_near(m, step, a->body, b->body))
                check_pair(m, step, a, b, out);
    }
    if (!(step->scene->traits & CRUSHING)) check_bridges(m, step, out);
}

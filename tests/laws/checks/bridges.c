// Law 4: nothing crosses a bridge of hinged planks. The line through the joints' anchors subtends an angle at a point.
// The ends are fixed, so however the planks move, that angle jumps by a whole turn just when the point crosses the
// line.
#include "checks.h"

static const char helpers[] =
    "// The angle that the line through the joints' anchors subtends at a shape's centre, seen along z.\n"
    "static double angle_at(const crmd_world *world, crmd_shape shape, const crmd_joint *joints, int count) {\n"
    "    const crmd_vec center = crmd_shape_pose(world, shape).position;\n"
    "    double sum = 0, last = 0;\n"
    "    for (int i = 0; i < 2 * count; i++) {\n"
    "        const crmd_joint_state state = crmd_joint_read(world, joints[i / 2]);\n"
    "        const crmd_vec point = i % 2 ? state.anchor_b : state.anchor_a;\n"
    "        const double angle = atan2(point.y - center.y, point.x - center.x);\n"
    "        if (i) sum += remainder(angle - last, 2 * acos(-1));\n"
    "        last = angle;\n"
    "    }\n"
    "    return sum;\n"
    "}\n";

bridge_line read_bridge(const scene *s, const scene_bridge *bridge) {
    bridge_line line = {0};
    for (int i = 0; i <= bridge->planks; i++) {
        if (!crmd_joint_exists(s->world, bridge->joints[i])) return (bridge_line){0};
        const crmd_joint_state joint = crmd_joint_read(s->world, bridge->joints[i]);
        line.points[line.count++] = from_vec(joint.anchor_a);
        line.points[line.count++] = from_vec(joint.anchor_b);
    }
    return line;
}

static double angle_at(const bridge_line *line, vec3 point) {
    double sum = 0;
    for (int i = 1; i < line->count; i++) {
        const vec3 a = sub(line->points[i - 1], point), b = sub(line->points[i], point);
        sum += atan2(cross(a, b).z, a.x * b.x + a.y * b.y);
    }
    return sum;
}

// Whether a path of that length from the point could go around an end of the bridge, or past a side.
static bool could_go_around(const scene_bridge *bridge, const bridge_line *line, vec3 point, double path) {
    const vec3 seen = xy(point.x, point.y);
    for (int i = 0; i < line->count; i++)
        if (fabs(point.z - line->points[i].z) + path > bridge->half_depth && IS_3D) return true;
    return fmin(distance(seen, line->points[0]), distance(seen, line->points[line->count - 1])) < 2 * path;
}

static bool is_plank(const scene_bridge *bridge, crmd_body body) {
    for (int i = 0; i < bridge->planks; i++)
        if (bridge->bodies[i].id == body.id) return true;
    return false;
}

static void write_ending(failure *f, const scene *s, const scene_bridge *bridge, crmd_shape shape) {
    f->helpers = helpers;
    end_with(f, "const crmd_joint *hinges = &%s;", name_of(s->transcript, JOINT_HANDLE, bridge->joints[0].id));
    end_with(f, "const crmd_shape shape = %s;", name_of_shape(s->transcript, shape));
    end_with(f, "const double before = angle_at(world, shape, hinges, %d);", bridge->planks + 1);
    end_with(f, "second_part(world);");
    end_with_limit(f, "jump of the angle", PI, "fabs(angle_at(world, shape, hinges, %d) - before)", bridge->planks + 1);
}

void check_bridges(const sides_monitor *m, const step_record *step, outcome *out) {
    const scene *s = step->scene;
    for (int i = 0; i < s->bridge_count; i++) {
        const scene_bridge *bridge = &s->bridges[i];
        const bridge_line *before = &m->bridges[i], after = read_bridge(s, bridge);
        if (after.count == 0 || !applies(out, CHECK_BRIDGES)) continue;
        for (const convex *c = m->convexes; c < m->convexes + m->convex_count; c++) {
            if (!step->after->bodies[c->body].is_dynamic || is_plank(bridge, s->bodies[c->body].handle)) continue;
            const vec3 from = from_vec(c->before.position), to = from_vec(c->after.position);
            if (fabs(angle_at(&after, to) - angle_at(before, from)) <= PI) continue;
            const double path = PATH_MARGIN * m->speeds[c->body] * step->seconds;
            if (could_go_around(bridge, before, from, path / 2) || could_go_around(bridge, &after, to, path / 2))
                continue;
            write_ending(fail(out, CHECK_BRIDGES, s, "a shape's centre crossed a bridge"), s, bridge, c->shape);
            return;
        }
    }
}

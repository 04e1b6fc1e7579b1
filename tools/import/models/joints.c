// Finds the engine's joint that has the freedoms of one in KHR_physics_rigid_bodies, which lists limits on axes.
#include "plan.h"

#include "../document.h"

// Radians, or metres, by which two frames that are meant to agree may differ.
static const double aligned = 2e-3;

typedef struct range {
    double low, high;
} range;

// Along or about the three axes of the joint's frame.
typedef struct freedoms {
    range axes[3];
    range together; // on the distance or angle over two or three axes
    int joined;     // bits for those axes
    int open, first_open, last_locked;
} freedoms;

typedef struct joint_reader {
    crm_model *model;
    const json_t *json;
    affine a, b; // the frames
    plan_joint joint;
    freedoms linear, angular;
    int driven; // how many drives have been taken
} joint_reader;

static bool is_locked(range r) { return r.low == 0 && r.high == 0; }
static bool is_limited(range r) { return isfinite(r.low) || isfinite(r.high); }

static freedoms read_freedoms(crm_level *level, const json_t *json, const char *key) {
    const range free = {-INFINITY, INFINITY};
    freedoms found = {{free, free, free}, free, 0, 0, 0, 0};
    const json_t *limits = import_objects(level, json, "limits"), *limit;
    for (size_t i = 0; (limit = json_array_get(limits, i)); i++) {
        const json_t *axes = json_object_get(limit, key);
        range allowed = {gltf_number(level, limit, "min", -INFINITY, -INFINITY),
                         gltf_number(level, limit, "max", INFINITY, -INFINITY)};
        if (axes && json_object_get(limit, "stiffness")) import_warn(level, "a soft limit of a joint is made hard");
        if (json_array_size(axes) > 1 && allowed.high == 0) allowed.low = 0;
        for (size_t k = 0; k < json_array_size(axes); k++) {
            const int axis = gltf_listed_index(level, axes, k, 3);
            if (json_array_size(axes) == 1 || is_locked(allowed)) {
                found.axes[axis] = allowed;
            } else if (is_limited(allowed)) {
                found.together = allowed;
                found.joined |= 1 << axis;
            }
        }
    }
    for (int axis = 2; axis >= 0; axis--) {
        if (is_locked(found.axes[axis]))
            found.last_locked = axis;
        else
            found.open++, found.first_open = axis;
    }
    return found;
}

// The inverse of a body's mass, or of its moment of inertia about an axis through the anchor.
static double give_of(const joint_reader *in, int body, bool turns, vec3 axis) {
    if (body < 0 || in->model->bodies.at[body]->def.type != CRM_DYNAMIC) return 0;
    const crm3_mass mass = crm3_body_mass(in->model->trial, in->model->trial_bodies[body]);
    if (!turns) return 1 / mass.mass;
    const affine to_body = affine_inverse(in->model->bodies.at[body]->pose);
    const vec3 u = affine_direction(to_body, axis);
    const vec3 arm = vec3_cross(u, vec3_sub(affine_point(to_body, in->a.origin), vec3_from(mass.center)));
    const crm3_inertia i = mass.inertia;
    const double moment = i.xx * u.x * u.x + i.yy * u.y * u.y + i.zz * u.z * u.z +
                          2 * (i.xy * u.x * u.y + i.xz * u.x * u.z + i.yz * u.y * u.z) + mass.mass * vec3_dot(arm, arm);
    return moment > 0 ? 1 / moment : 0;
}

// The drive gives k (target - x) + c (speed - v). With a stiffness k it is a spring of omega = sqrt(k / m) and damping
// ratio c / (2 m omega). Without, it is a motor as strong as the drive is at rest, or at unit speed if it is a brake.
static void add_drive(joint_reader *in, const json_t *json, bool turns, int axis, double start, crm_drive *drive) {
    crm_level *level = &in->model->level;
    const double give =
        give_of(in, in->joint.a, turns, in->a.axes[axis]) + give_of(in, in->joint.b, turns, in->a.axes[axis]);
    if (give == 0) return;
    const double per_mass = strcmp(import_text(level, json, "mode"), "acceleration") == 0 ? 1 : give;
    const double omega = sqrt(per_mass * gltf_number(level, json, "stiffness", 0, 0));
    const double damping = per_mass * gltf_number(level, json, "damping", 0, 0);
    const double speed = gltf_number(level, json, "velocityTarget", 0, -INFINITY),
                 most = gltf_number(level, json, "maxForce", INFINITY, 0);
    if (omega > 0 && most > 0) {
        const double target =
            gltf_number(level, json, "positionTarget", 0, -INFINITY) + damping * speed / (omega * omega);
        drive->frequency = (float)(omega / (2 * M_PI));
        drive->damping_ratio = (float)(damping / (2 * omega));
        drive->target = (float)(target - start);
        drive->spring_force = isfinite(most) ? (float)most : 0;
    } else if (damping > 0) {
        drive->motor_speed = (float)speed;
        drive->motor_force = (float)fmin(most, damping / give * (speed == 0 ? 1 : fabs(speed)));
        import_warn(level,
                    "a drive with no stiffness is made a motor, whose force does not fall as it nears its speed");
    }
}

// The engine counts from the starting pose, and the file from where the two frames agree.
static crm_drive read_drive(joint_reader *in, bool turns, int axis) {
    crm_level *level = &in->model->level;
    const vec3 across = in->b.axes[(axis + 1) % 3];
    const double start =
        turns ? atan2(vec3_dot(across, in->a.axes[(axis + 2) % 3]), vec3_dot(across, in->a.axes[(axis + 1) % 3]))
              : vec3_dot(vec3_sub(in->b.origin, in->a.origin), in->a.axes[axis]);
    const range allowed = (turns ? &in->angular : &in->linear)->axes[axis];
    const double far = turns ? 1e3 : 1e5 * in->model->unit;
    crm_drive drive = {.limited = is_limited(allowed)};
    if (drive.limited)
        drive.low = (float)fmax(allowed.low - start, -far), drive.high = (float)fmin(allowed.high - start, far);
    const json_t *drives = import_objects(level, in->json, "drives"), *json;
    for (size_t i = 0; (json = json_array_get(drives, i)); i++) {
        if (strcmp(import_text(level, json, "type"), turns ? "angular" : "linear") != 0) continue;
        if (import_whole(level, json, "axis", -1, 0, 2) != axis) continue;
        add_drive(in, json, turns, axis, start, &drive);
        in->driven++;
    }
    in->joint.def.axis = vec3_to(in->a.axes[axis]);
    return drive;
}

static double reach_of(range r) { return fmax(fabs(r.low), fabs(r.high)); }

// It twists about the axis that the cone leaves out, or that is locked, or else about x.
static void make_ball(joint_reader *in) {
    const freedoms *angular = &in->angular;
    int twist = angular->open == 2 ? angular->last_locked : 0;
    for (int axis = 0; axis < 3; axis++)
        if (angular->joined == (7 ^ 1 << axis)) twist = axis;
    const double swings = fmax(reach_of(angular->axes[(twist + 1) % 3]), reach_of(angular->axes[(twist + 2) % 3]));
    const double cone = fmin(angular->together.high, swings);
    if (is_limited(angular->axes[(twist + 1) % 3]) || is_limited(angular->axes[(twist + 2) % 3]) ||
        angular->joined == 7)
        import_warn(&in->model->level, "the limits of a joint's swing are made one round cone, of the widest");
    in->joint.def.type = CRM_BALL_JOINT;
    in->joint.def.turn = read_drive(in, true, twist);
    if (cone < M_PI) in->joint.def.swing = (crm_drive){.limited = true, .high = (float)cone};
}

static void make_rope(joint_reader *in) {
    range length = in->linear.together;
    if (in->linear.joined != 7) {
        length = (range){0, 0};
        for (int axis = 0; axis < 3; axis++) length.high = fmax(length.high, reach_of(in->linear.axes[axis]));
        import_warn(&in->model->level, "the limits of a joint along three axes are made one rope, of the longest");
    }
    in->joint.def.type = CRM_DISTANCE_JOINT;
    in->joint.def.anchor_b = vec3_to(in->b.origin);
    in->joint.def.slide = (crm_drive){
        .limited = true, .low = (float)fmax(length.low, 0), .high = (float)fmin(length.high, 1e5 * in->model->unit)};
}

// Returns false if the engine has no such joint.
static bool choose_type(joint_reader *in) {
    const freedoms *linear = &in->linear, *angular = &in->angular;
    crm3_joint_def *def = &in->joint.def;
    const range *along = linear->axes, *about = angular->axes;
    const bool turns_freely =
        !angular->joined && !is_limited(about[0]) && !is_limited(about[1]) && !is_limited(about[2]);
    const bool is_boxed = isfinite(reach_of(along[0]) + reach_of(along[1]) + reach_of(along[2]));
    if (linear->open == 0 && angular->open == 0) {
        def->type = CRM_WELD_JOINT;
    } else if (linear->open == 0 && angular->open == 1) {
        def->type = CRM_HINGE_JOINT;
        def->turn = read_drive(in, true, angular->first_open);
    } else if (linear->open == 0) {
        make_ball(in);
    } else if (linear->open == 1 && angular->open == 0) {
        def->type = CRM_SLIDER_JOINT;
        def->slide = read_drive(in, false, linear->first_open);
    } else if (linear->open == 1 && angular->open == 1 && linear->first_open != angular->first_open) {
        def->type = CRM_WHEEL_JOINT;
        def->turn = read_drive(in, true, angular->first_open);
        def->axle = def->axis;
        def->slide = read_drive(in, false, linear->first_open);
    } else if (linear->open == 3 && turns_freely && (linear->joined == 7 || is_boxed)) {
        make_rope(in);
    } else {
        return false;
    }
    return true;
}

static bool starts_broken(const joint_reader *in) {
    bool is_broken = false;
    for (int axis = 0; axis < 3; axis++) {
        const double apart = vec3_dot(vec3_sub(in->b.origin, in->a.origin), in->a.axes[axis]);
        const bool is_held = is_locked(in->angular.axes[(axis + 1) % 3]) && is_locked(in->angular.axes[(axis + 2) % 3]);
        is_broken |= is_locked(in->linear.axes[axis]) && fabs(apart) > aligned * in->model->unit;
        is_broken |= is_held && vec3_length(vec3_sub(in->a.axes[axis], in->b.axes[axis])) > aligned;
    }
    return is_broken;
}

// A scene needs a body for `b`. Turning the axes round keeps the sense of turns and slides when the two are swapped.
static void put_world_first(plan_joint *joint) {
    if (joint->b >= 0) return;
    joint->b = joint->a;
    joint->a = -1;
    joint->def.axis = vec3_to(vec3_scale(vec3_from(joint->def.axis), -1));
    joint->def.axle = vec3_to(vec3_scale(vec3_from(joint->def.axle), -1));
    if (joint->def.type != CRM_DISTANCE_JOINT) return;
    const crm3_vec anchor = joint->def.anchor;
    joint->def.anchor = joint->def.anchor_b;
    joint->def.anchor_b = anchor;
}

static void add_joint(crm_model *model, const asset_node *node, const json_t *json) {
    crm_level *level = &model->level;
    const json_t *gltf = model->source.gltf;
    const json_t *descriptions = json_object_get(gltf_extension(gltf, GLTF_PHYSICS), "physicsJoints");
    const int index = gltf_index(level, json, "connectedNode", json_object_get(gltf, "nodes"));
    joint_reader in = {.model = model, .json = gltf_item(level, json, "joint", descriptions)};
    if (index < 0 || !in.json) import_fail(level, "its joint needs a connectedNode and a joint");
    const asset_node *other = &model->source.nodes[index];
    if (!other->is_placed) import_warn(level, "its joint is left out, as \"%.100s\" is", other->name);
    if (!other->is_placed || other->moving_body == node->moving_body) return;
    in.a = affine_rigid_part(node->world);
    in.b = affine_rigid_part(other->world);
    in.joint = (plan_joint){.a = node->moving_body, .b = other->moving_body};
    in.joint.def.anchor = vec3_to(in.a.origin);
    in.joint.def.collide = json_is_true(json_object_get(json, "enableCollision"));
    in.linear = read_freedoms(level, in.json, "linearAxes");
    in.angular = read_freedoms(level, in.json, "angularAxes");
    if (!choose_type(&in))
        import_fail(level, "its joint is no weld, hinge, ball, slider, wheel or rope; leave it out with --skip \"%s\"",
                    node->name);
    if (starts_broken(&in))
        import_warn(level, "a joint's two frames do not agree, and it holds its bodies as they start");
    if ((size_t)in.driven < json_array_size(json_object_get(in.json, "drives")))
        import_warn(level,
                    "a joint's drive is left out unless it is on the axis that the joint turns about or slides along");
    put_world_first(&in.joint);
    *IMPORT_PUSH(level, model->joints) = in.joint;
}

void plan_joints(crm_model *model) {
    for (int i = 0; i < model->source.node_count; i++) {
        const asset_node *node = &model->source.nodes[i];
        const json_t *json = json_object_get(gltf_extension(node->json, GLTF_PHYSICS), "joint");
        if (!json || !node->is_placed) continue;
        import_at(&model->level, model->level.path, NULL, "node \"%.100s\"", node->name);
        add_joint(model, node, json);
    }
}

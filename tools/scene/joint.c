// Reads the joints, each with only the keys that its type has a use for.
#include "parts.h"
#include "shape.h"

enum { SPATIAL = CRMD_DIMENSIONS == 3 };

static void read_limits(scene_node limits, crm_drive *drive) {
    if (!limits.json) return;
    float range[2] = {0};
    scene_floats(limits, range, 2);
    if (range[0] > range[1]) scene_refuse(limits, "is reversed: %g is above %g", range[0], range[1]);
    drive->limited = true;
    drive->low = range[0];
    drive->high = range[1];
}

static void read_spring(scene_object *object, crm_drive *drive) {
    drive->frequency = scene_float(scene_get(object, "frequency"), 0, SCENE_NOT_NEGATIVE);
    drive->damping_ratio = scene_float(scene_get(object, "damping_ratio"), 0, SCENE_NOT_NEGATIVE);
    drive->spring_force = scene_float(scene_get(object, "spring_force"), 0, SCENE_POSITIVE);
}

// `limits` is the joint's own key for this freedom's limits, if it has one.
static crm_drive read_drive(scene_node node, scene_node limits) {
    scene_object object = scene_as_object(node);
    crm_drive drive = {0};
    const scene_node inner_limits = scene_get(&object, "limits");
    if (limits.json && inner_limits.json) scene_refuse(limits, "is given again in %s", node.key);
    read_limits(limits.json ? limits : inner_limits, &drive);
    drive.motor_speed = scene_float(scene_get(&object, "motor_speed"), 0, SCENE_ANY);
    drive.motor_force = scene_float(scene_get(&object, "motor_force"), 0, SCENE_NOT_NEGATIVE);
    drive.target = scene_float(scene_get(&object, "target"), 0, SCENE_ANY);
    read_spring(&object, &drive);
    scene_finish(&object);
    return drive;
}

static crm_drive read_main_drive(scene_object *joint, const char *key) {
    const scene_node limits = scene_get(joint, "limits");
    return read_drive(scene_get(joint, key), limits);
}

// A drive that acts every way, and so has only a spring and a brake.
static crm_drive read_undirected_drive(scene_node node) {
    scene_object object = scene_as_object(node);
    crm_drive drive = {.motor_force = scene_float(scene_get(&object, "motor_force"), 0, SCENE_NOT_NEGATIVE)};
    read_spring(&object, &drive);
    scene_finish(&object);
    return drive;
}

static crm_drive read_cone(scene_object *joint) {
    const scene_node cone = scene_get(joint, "cone");
    const float half_angle = scene_float(cone, 0, SCENE_NOT_NEGATIVE);
    crm_drive drive = read_undirected_drive(scene_get(joint, "swing"));
    drive.limited = cone.json != NULL;
    drive.high = half_angle;
    return drive;
}

static crm_drive read_pull(scene_object *joint) {
    scene_object slide = scene_as_object(scene_get(joint, "slide"));
    crm_drive drive = {0};
    read_spring(&slide, &drive);
    scene_finish(&slide);
    return drive;
}

static crm_joint_type read_type(scene_node type) {
    static const char *const names[] = {[CRM_HINGE_JOINT] = "hinge",
                                        [CRM_BALL_JOINT] = "ball",
                                        [CRM_SLIDER_JOINT] = "slider",
                                        [CRM_DISTANCE_JOINT] = "distance",
                                        [CRM_WELD_JOINT] = "weld",
                                        [CRM_WHEEL_JOINT] = "wheel",
                                        [CRM_GRAB_JOINT] = "grab",
                                        [CRM_GENERAL_JOINT] = "general",
                                        [CRM_PATH_JOINT] = "path",
                                        [CRM_GEAR_JOINT] = "gear",
                                        [CRM_RACK_JOINT] = "rack",
                                        [CRM_PULLEY_JOINT] = "pulley",
                                        NULL};
    return (crm_joint_type)scene_choice(type, CRM_HINGE_JOINT, names);
}

static void read_axes(scene_object *joint, crmd_joint_def *def) {
    const crm_joint_type type = def->type;
    if (type == CRM_SLIDER_JOINT || type == CRM_WHEEL_JOINT || type == CRM_RACK_JOINT ||
        (SPATIAL && (type == CRM_HINGE_JOINT || type == CRM_GEAR_JOINT)))
        def->axis = crmd_scene_vec(scene_need(joint, "axis"));
    if (type == CRM_GENERAL_JOINT || (SPATIAL && type == CRM_BALL_JOINT))
        def->axis = crmd_scene_vec(scene_get(joint, "axis"));
    if (SPATIAL && (type == CRM_WHEEL_JOINT || type == CRM_RACK_JOINT))
        def->axle = crmd_scene_vec(scene_need(joint, "axle"));
    if (SPATIAL && (type == CRM_GENERAL_JOINT || type == CRM_PATH_JOINT || type == CRM_GEAR_JOINT))
        def->axle = crmd_scene_vec(scene_get(joint, "axle"));
}

static void read_each_axis(scene_object *joint, crmd_joint_def *def) {
    const scene_node none = {0}, locks = scene_get(joint, "locks");
    for (int i = 0, count = scene_count(locks); i < count; i++)
        def->locks |= crmd_scene_lock_bits[scene_choice(scene_item(&locks, i), 0, crmd_scene_lock_names)];
    def->turn = read_drive(scene_get(joint, "turn"), none);
    if (SPATIAL) def->turn_y = read_drive(scene_get(joint, "turn_y"), none);
    if (SPATIAL) def->turn_z = read_drive(scene_get(joint, "turn_z"), none);
    if (def->type == CRM_PATH_JOINT) return;
    def->slide_y = read_drive(scene_get(joint, "slide_y"), none);
    if (SPATIAL) def->slide_z = read_drive(scene_get(joint, "slide_z"), none);
}

static void read_drives(scene_object *joint, crmd_joint_def *def) {
    const crm_joint_type type = def->type;
    const bool only_turns = type == CRM_HINGE_JOINT || type == CRM_BALL_JOINT || type == CRM_GEAR_JOINT;
    if (only_turns) {
        def->turn = read_main_drive(joint, "turn");
    } else if (type == CRM_GRAB_JOINT) {
        def->slide = read_pull(joint);
    } else if (type == CRM_WELD_JOINT) {
        def->turn = read_undirected_drive(scene_get(joint, "turn"));
    } else {
        def->slide = read_main_drive(joint, "slide");
    }
    if (type == CRM_WHEEL_JOINT) def->turn = read_drive(scene_get(joint, "turn"), (scene_node){0});
    if (SPATIAL && type == CRM_WHEEL_JOINT) def->swing = read_drive(scene_get(joint, "swing"), (scene_node){0});
    if (SPATIAL && type == CRM_BALL_JOINT) def->swing = read_cone(joint);
    if (type == CRM_GENERAL_JOINT || type == CRM_PATH_JOINT) read_each_axis(joint, def);
}

void crmd_scene_joint_settings(scene_object *joint, crmd_joint_def *def) {
    if (!def->use_frames) read_axes(joint, def);
    read_drives(joint, def);
    def->break_force = scene_float(scene_get(joint, "break_force"), 0, SCENE_POSITIVE);
    def->break_torque = scene_float(scene_get(joint, "break_torque"), 0, SCENE_POSITIVE);
}

crmd_body crmd_scene_named_body(scene_node node) {
    const char *name = scene_string(node, NULL);
    const int index = name ? scene_names_find(&node.scene->index_by_name, name) : -1;
    if (name && index < 0) scene_refuse(node, "no body is named \"%.60s\"", name);
    return (crmd_body){index >= 0 ? node.scene->bodies[index].id : 0};
}

static crmd_pose read_frame(scene_node node, crmd_body body) {
    scene_object object = scene_as_object(node);
    crmd_pose frame = {.position = (body.id ? crmd_scene_vec : crmd_scene_place)(scene_get(&object, "position"))};
    frame.rotation = crmd_scene_rotation(&object);
    scene_finish(&object);
    return frame;
}

// Either the frames or the anchors. Gears and a pinion may leave theirs to their hinges.
static void read_place(scene_object *joint, crmd_joint_def *def) {
    const scene_node frame_a = scene_get(joint, "frame_a"), frame_b = scene_get(joint, "frame_b");
    const crm_joint_type type = def->type;
    def->use_frames = frame_a.json || frame_b.json;
    if (def->use_frames) {
        if (type == CRM_PULLEY_JOINT) crmd_scene_place(scene_get(joint, "pulley_a"));
        def->frame_a = read_frame(frame_a, def->body_a);
        def->frame_b = read_frame(frame_b, def->body_b);
        return;
    }
    const bool has_teeth = type == CRM_GEAR_JOINT || type == CRM_RACK_JOINT;
    const scene_node anchor = has_teeth ? scene_get(joint, "anchor") : scene_need(joint, "anchor");
    def->anchor = crmd_scene_place(anchor);
    if (type == CRM_GEAR_JOINT)
        def->anchor_b = (anchor.json ? crmd_scene_point : crmd_scene_place)(scene_get(joint, "anchor_b"));
    if (type == CRM_DISTANCE_JOINT || type == CRM_PULLEY_JOINT)
        def->anchor_b = crmd_scene_point(scene_need(joint, "anchor_b"));
}

static crmd_joint_path read_path(crmd_scraps *scraps, scene_object *joint, bool in_world) {
    crmd_joint_path path = {.closed = scene_bool(scene_get(joint, "closed"), false)};
    const scene_node list = scene_need(joint, "points");
    crmd_vec *points = crmd_scene_points(scraps, list, "path", path.closed ? 3 : 2, &path.count);
    for (int i = 0; in_world && points && i < path.count; i++) points[i] = crmd_scene_point(scene_item(&list, i));
    path.points = points;
    const scene_node ups = SPATIAL ? scene_get(joint, "ups") : (scene_node){0};
    if (!ups.json) return path;
    int count = 0;
    path.ups = crmd_scene_points(scraps, ups, "path", 0, &count);
    if (count != path.count) scene_refuse(ups, "has %d directions for %d points", count, path.count);
    return path;
}

static void read_details(crmd_scraps *scraps, scene_object *joint, crmd_joint_def *def) {
    const crm_joint_type type = def->type;
    if (type == CRM_WELD_JOINT) def->slide = read_undirected_drive(scene_get(joint, "slide"));
    if (type == CRM_DISTANCE_JOINT || type == CRM_PULLEY_JOINT)
        def->length = scene_float(scene_get(joint, "length"), 0, SCENE_POSITIVE);
    if (type == CRM_GEAR_JOINT || type == CRM_RACK_JOINT || type == CRM_PULLEY_JOINT) {
        const scene_node ratio = type == CRM_RACK_JOINT ? scene_need(joint, "ratio") : scene_get(joint, "ratio");
        def->ratio = scene_float(ratio, 1, type == CRM_PULLEY_JOINT ? SCENE_POSITIVE : SCENE_ANY);
        if (def->ratio == 0) scene_refuse(ratio, "is zero");
    }
    if (type == CRM_PULLEY_JOINT) {
        def->pulley_a = crmd_scene_point(scene_need(joint, "pulley_a"));
        def->pulley_b = crmd_scene_point(scene_need(joint, "pulley_b"));
    }
    if (type == CRM_PATH_JOINT) def->path = read_path(scraps, joint, !def->use_frames);
}

static bool add_joint(crmd_world *world, crmd_scraps *scraps, scene_node node) {
    scene_object object = scene_as_object(node);
    crmd_joint_def def = {.type = read_type(scene_need(&object, "type"))};
    // Without a type there is no telling which keys belong.
    if (node.scene->error[0]) return false;
    def.body_a = crmd_scene_named_body(scene_get(&object, "a"));
    const scene_node b = scene_need(&object, "b");
    def.body_b = crmd_scene_named_body(b);
    if (def.body_b.id && def.body_a.id == def.body_b.id) scene_refuse(b, "is the same body as a");
    read_place(&object, &def);
    def.collide = scene_bool(scene_get(&object, "collide"), false);
    crmd_scene_joint_settings(&object, &def);
    read_details(scraps, &object, &def);
    const scene_node target = def.type == CRM_GRAB_JOINT ? scene_get(&object, "target") : (scene_node){0};

    if (!scene_finish(&object)) return false;

    const crmd_joint joint = crmd_joint_create(world, &def);
    if (!joint.id) return crmd_scene_engine_refused(node);
    return !target.json || crmd_joint_set_target(world, joint, crmd_scene_place(target)) == CRM_OK ||
           crmd_scene_engine_refused(target);
}

bool crmd_scene_add_joints(crmd_world *world, scene_node joints) {
    for (int i = 0, count = scene_count(joints); i < count; i++) {
        crmd_scraps scraps = {NULL};
        const bool added = add_joint(world, &scraps, scene_item(&joints, i));
        crmd_scene_free_scraps(&scraps);
        if (!added) return false;
    }
    return !joints.scene->error[0];
}

// Lays out one moment of a world as floats: a section for each function below, in the order that the last calls them.
#include "view.h"

#include "math/frame.h"

#include <stdlib.h>

// More than these on one body go unseen.
enum { JOINTS_OF_A_BODY = 64, CONTACTS_OF_A_BODY = 32 };

enum { DISABLED, ASLEEP, AWAKE };

typedef struct moment {
    view_numbers *frame;
    const crmd_world *world;
    const scene_file *scene;
    crmd_view_detail detail;
} moment;

static void put_vec(const moment *now, crmd_vec vector) { view_append(now->frame, &vector, sizeof vector); }

static crmd_body body_at(const moment *now, int index) { return (crmd_body){now->scene->bodies[index].id}; }

static bool is_dynamic(const moment *now, crmd_body body) {
    return body.id && crmd_body_type(now->world, body) == CRM_DYNAMIC && crmd_body_is_enabled(now->world, body);
}

// Kinetic and potential energy in joules, awake bodies, and impacts.
static void put_totals(const moment *now) {
    const double unit = scene_unit(now->scene);
    double potential = 0;
    for (int i = 0; i < now->scene->body_count; i++) {
        const crmd_body body = body_at(now, i);
        if (!is_dynamic(now, body)) continue;
        const crmd_effects effects = crmd_body_effects(now->world, body);
        const crmd_vec gravity = effects.own_gravity ? effects.gravity : crmd_world_gravity(now->world);
        potential -=
            (double)crmd_body_mass(now->world, body).mass * crmd_dot(gravity, crmd_body_center(now->world, body));
    }
    const crm_stats stats = crmd_world_stats(now->world);
    view_put(now->frame, (float)(crmd_world_kinetic_energy(now->world) / (unit * unit)));
    view_put(now->frame, (float)(potential / (unit * unit)));
    view_put(now->frame, (float)stats.awake_bodies);
    view_put(now->frame, (float)stats.impacts);
}

static void put_pose(const moment *now, crmd_pose pose, crmd_body body) {
    const int state = crmd_body_is_awake(now->world, body) ? AWAKE : ASLEEP;
    view_append(now->frame, &pose, sizeof pose);
    view_put(now->frame, (float)(crmd_body_is_enabled(now->world, body) ? state : DISABLED));
}

// Of each body that is not static, and then of a character's shape or of each wheel: the pose and the body's state.
static void put_poses(const moment *now) {
    for (int i = 0; i < now->scene->body_count; i++) {
        if (now->scene->bodies[i].is_static) continue;
        const crmd_body body = body_at(now, i);
        put_pose(now, crmd_body_pose(now->world, body), body);
        crmd_shape shape;
        if (now->scene->bodies[i].is_character && crmd_body_shapes(now->world, body, &shape, 1))
            put_pose(now, crmd_shape_pose(now->world, shape), body);
        if (!crmd_vehicle_exists(now->world, body)) continue;
        crmd_wheel_state wheels[CRM_MAX_WHEELS];
        for (int k = 0, count = crmd_vehicle_wheels(now->world, body, wheels, CRM_MAX_WHEELS); k < count; k++)
            put_pose(now, wheels[k].pose, body);
    }
}

// A character's shape changes as it crouches. Of each: whether it is a box, its radius, its ends and its size.
static void put_character_forms(const moment *now) {
    for (int i = 0; i < now->scene->body_count; i++) {
        crmd_shape shape;
        if (!now->scene->bodies[i].is_character || !crmd_body_shapes(now->world, body_at(now, i), &shape, 1)) continue;
        const crmd_geometry geometry = crmd_shape_geometry(now->world, shape);
        view_put(now->frame, geometry.type == CRM_BOX);
        view_put(now->frame, geometry.radius);
        put_vec(now, geometry.a);
        put_vec(now, geometry.b);
        put_vec(now, geometry.size);
    }
}

static void put_rig_points(const moment *now) {
    for (int i = 0; i < now->scene->rig_count; i++) {
        const crmd_rig rig = {now->scene->rig_ids[i]};
        const int count = crmd_rig_points(now->world, rig, NULL, 0);
        float *room = view_extend(now->frame, (size_t)count * CRMD_DIMENSIONS);
        if (room) crmd_rig_points(now->world, rig, (crmd_vec *)room, count);
    }
}

// The sticks that are cut, numbered through all the rigs.
static void put_cuts(const moment *now) {
    for (int i = 0, first = 0; i < now->scene->rig_count; i++) {
        const crmd_rig rig = {now->scene->rig_ids[i]};
        const int count = crmd_rig_sticks(now->world, rig, NULL, 0);
        crmd_stick *sticks = malloc(((size_t)count + 1) * sizeof *sticks);
        now->frame->failed |= !sticks;
        if (!sticks) return;
        crmd_rig_sticks(now->world, rig, sticks, count);
        for (int k = 0; k < count; k++)
            if (sticks[k].cut) view_put(now->frame, (float)(first + k));
        first += count;
        free(sticks);
    }
}

// A section of positions for each set. The sets share the detail evenly.
static void put_particles(const moment *now) {
    for (int i = 0; i < now->scene->particle_set_count; i++) {
        const crmd_particles set = {now->scene->particle_ids[i]};
        const int count = crm_min_int(crmd_particles_read(now->world, set, NULL, NULL, NULL, 0),
                                      now->detail.particles / now->scene->particle_set_count);
        const size_t section = view_open_section(now->frame);
        float *room = view_extend(now->frame, (size_t)count * CRMD_DIMENSIONS);
        if (room) crmd_particles_read(now->world, set, (crmd_vec *)room, NULL, NULL, count);
        view_close_section(now->frame, section);
    }
}

static void put_line(const moment *now, crmd_vec from, crmd_vec to) {
    put_vec(now, from);
    put_vec(now, to);
}

// The two ends of each line that no shape shows: a rod or rope, a grab, or the arm of a pivot that is fixed.
static void put_ties(const moment *now) {
    for (int i = 0; i < now->scene->body_count; i++) {
        const crmd_body body = body_at(now, i);
        crmd_joint joints[JOINTS_OF_A_BODY];
        const int count = is_dynamic(now, body) ? crmd_body_joints(now->world, body, joints, JOINTS_OF_A_BODY) : 0;
        for (int k = 0; k < count && k < JOINTS_OF_A_BODY; k++) {
            const crmd_joint_state joint = crmd_joint_read(now->world, joints[k]);
            const bool is_b = joint.body_b.id == body.id,
                       is_fixed = !is_dynamic(now, is_b ? joint.body_a : joint.body_b);
            if ((joint.type == CRM_DISTANCE_JOINT || joint.type == CRM_GRAB_JOINT) && (is_b || is_fixed)) {
                put_line(now, joint.anchor_a, joint.anchor_b);
            } else if (joint.type == CRM_PULLEY_JOINT && (is_b || is_fixed)) {
                put_line(now, joint.anchor_a, joint.pulley_a);
                put_line(now, joint.pulley_a, joint.pulley_b);
                put_line(now, joint.pulley_b, joint.anchor_b);
            } else if ((joint.type == CRM_HINGE_JOINT || joint.type == CRM_BALL_JOINT) && is_fixed) {
                put_line(now, joint.anchor_a, crmd_body_center(now->world, body));
            }
        }
    }
}

// In time order: the point, the speed and the two bodies.
static void put_impacts(const moment *now) {
    int count;
    const crmd_event *events = crmd_world_events(now->world, &count);
    for (int i = 0, room = now->detail.impacts; i < count && room > 0; i++) {
        if (events[i].type != CRM_IMPACT) continue;
        put_vec(now, events[i].point);
        view_put(now->frame, events[i].speed);
        view_put(now->frame, (float)crmd_view_index(now->world, now->scene, events[i].body_a));
        view_put(now->frame, (float)crmd_view_index(now->world, now->scene, events[i].body_b));
        room--;
    }
}

// Of each pair that presses: the point and the normal.
static void put_contacts(const moment *now) {
    for (int i = 0, room = now->detail.contacts; i < now->scene->body_count && room > 0; i++) {
        const crmd_body body = body_at(now, i);
        crmd_contact contacts[CONTACTS_OF_A_BODY];
        const int count =
            is_dynamic(now, body) ? crmd_body_contacts(now->world, body, contacts, CONTACTS_OF_A_BODY) : 0;
        for (int k = 0; k < count && k < CONTACTS_OF_A_BODY && room > 0; k++) {
            const bool is_repeat = contacts[k].other_body.id < body.id && is_dynamic(now, contacts[k].other_body);
            if (is_repeat || crmd_length_squared(contacts[k].force) == 0) continue;
            put_vec(now, contacts[k].point);
            put_vec(now, contacts[k].normal);
            room--;
        }
    }
}

void crmd_view_put_frame(view_numbers *frame, const crmd_world *world, const scene_file *scene,
                         crmd_view_detail detail) {
    static void (*const sections[])(const moment *) = {put_totals,  put_poses,     put_rig_points,
                                                       put_cuts,    put_particles, put_ties,
                                                       put_impacts, put_contacts,  put_character_forms};
    const moment now = {frame, world, scene, detail};
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        const size_t section = view_open_section(frame);
        sections[i](&now);
        view_close_section(frame, section);
    }
}

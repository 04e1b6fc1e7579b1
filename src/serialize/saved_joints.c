// Saves and loads joints, and rebuilds each body's list of them.
#include "serialize/objects.h"

#include "base/bits.h"
#include "dynamics/body.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "serialize/layouts.h"
#include "serialize/saved_joint_details.h"
#include "world/joint_checks.h"
#include "world/joint_layout.h"
#include "world/joint_records.h"
#include "world/records.h"

// Checks a joint that has been read. Its `previous` links are -1 until crmd_link_joints reaches them.
static bool crmd_finish_loading_joint(crm_archive *archive, crmd_world *world, int joint) {
    crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_joint_setting *setting = &world->joints.setting[joint];
    for (int side = 0; side < 2; side++) {
        joint_edge->previous[side] = -1;
        if (!crm_expect(archive,
                        !joint_edge->body[side] || crm_slots_contain(&world->bodies.slots, joint_edge->body[side]),
                        "a joint's body is missing"))
            return false;
    }
    for (int freedom = 0; freedom < CRMD_FREEDOMS; freedom++)
        if (!crmd_check_given_drive(archive->call, setting->type, freedom, &setting->drive[freedom])) return false;
    world->joints.breakable += setting->break_force + setting->break_torque > 0;
    return crm_expect(archive, joint_edge->body[0] != joint_edge->body[1], "a joint has one body on both sides");
}

// Follows each body's list, and the world's own, which must between them reach both ends of every joint once.
static bool crmd_link_joints(crm_archive *archive, crmd_world *world) {
    int linked = 0;
    for (int body = 0; body < world->bodies.slots.all.count; body++) {
        crmd_body_record *record = &world->bodies.record[body];
        for (int edge = record->first_joint, before = 0; edge; before = edge, edge = crmd_next_joint(world, edge)) {
            crmd_joint_edge *at =
                crm_slots_contain(&world->joints.slots, edge / 2) ? &world->joints.edge[edge / 2] : NULL;
            if (!at || at->body[edge % 2] != body || at->previous[edge % 2] >= 0)
                return crm_expect(archive, false, "a body lists a joint that is missing, or is another's");
            at->previous[edge % 2] = before;
            record->joint_count++;
            linked++;
        }
    }
    return crm_expect(archive, linked == 2 * world->joints.slots.used, "a joint is not listed by its body");
}

bool crmd_serialize_joints(crm_archive *archive, crmd_world *world, int first_of_world) {
    crmd_joint_table *joints = &world->joints;
    crmd_body_table *bodies = &world->bodies;
    const crm_record_part parts[] = {
        CRM_EACH(crmd_joint_setting_layout, joints->setting), CRM_EACH(crmd_joint_edge_layout, joints->edge),
        CRM_EACH(crmd_joint_frames_layout, joints->frames), CRM_EACH(crmd_joint_forces_layout, joints->forces),
        CRM_EACH(crmd_joint_bases_layout, joints->bases)};
    if (!crmd_serialize_table_slots(archive, world, "JIDS", &joints->slots, crmd_reserve_joint) ||
        !crm_expect(archive, joints->slots.used <= CRMD_MAX_JOINTS, "it has more joints than a world can") ||
        !CRM_KNOWN_SECTION(archive, "JOIN", joints->slots.used, parts))
        return false;
    for (int joint = crm_slots_next(&joints->slots, 0); joint; joint = crm_slots_next(&joints->slots, joint))
        if (!crm_serialize_record(archive, joint) || (archive->in && !crmd_finish_loading_joint(archive, world, joint)))
            return false;
    if (!crmd_serialize_joint_details(archive, world)) return false;
    if (!archive->in || !bodies->slots.all.count) return true;
    bodies->record[0].first_joint = first_of_world;
    bodies->transform[0] = bodies->start_transform[0] = crmd_dframe_identity();
    if (!crmd_link_joints(archive, world)) return false;
    for (int joint = crm_slots_next(&joints->slots, 0); joint; joint = crm_slots_next(&joints->slots, joint)) {
        const int *body = joints->edge[joint].body;
        joints->edge[joint].layout = crmd_row_layout_for(world, joint);
        crmd_update_joint_sides(world, joint);
        if (!crm_expect(archive,
                        joints->edge[joint].dynamic_sides != CRMD_BOTH_DYNAMIC ||
                            crm_bits_has(&bodies->awake, body[0]) == crm_bits_has(&bodies->awake, body[1]),
                        "only one of two joined bodies is awake"))
            return false;
    }
    for (int body = 1; body < bodies->slots.all.count; body++)
        crmd_set_body_flag(world, body, CRMD_IS_AWAKE, crm_bits_has(&bodies->awake, body));
    return true;
}

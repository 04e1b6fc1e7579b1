// Both sections go in the order of the joints' slots, and the loader fits each path again.
#include "serialize/saved_joint_details.h"

#include "base/slots.h"
#include "dynamics/joints/transmissions.h"
#include "serialize/layouts.h"
#include "world/joint_checks.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_path.h"
#include "world/joint_records.h"

// The first version of the format that has them.
enum { CRMD_JOINT_DETAILS_VERSION = 4 };

static const crm_field crmd_joint_progress_layout[] = {CRM_KEPT(crmd_joint_progress, at, CRM_AS_NUMBER),
                                                       CRM_KEPT(crmd_joint_progress, count, CRM_AS_WORD),
                                                       CRM_END(crmd_joint_progress, "")};

static const crm_field crmd_joint_detail_layout[] = {
    CRM_NESTED(crmd_joint_detail, drive, CRM_MEANING, crmd_drive_layout),
    CRM_KEPT(crmd_joint_detail, ratio, CRM_AS_NUMBER),
    CRM_KEPT(crmd_joint_detail, phase, CRM_AS_NUMBER),
    CRM_CHOICE(crmd_joint_detail, mount, CRM_MEANING, CRMD_GEARS_IN_LINE),
    CRM_KEPT(crmd_joint_detail, reference, CRM_AS_NUMBER),
    CRM_KEPT(crmd_joint_detail, pulley, CRM_AS_DOUBLE),
    CRM_NESTED(crmd_joint_detail, progress, CRM_MEANING, crmd_joint_progress_layout),
    CRM_KEPT(crmd_joint_detail, knot_count, CRM_AS_INDEX),
    CRM_FLAG(crmd_joint_detail, closed, CRM_MEANING),
    CRM_FLAG(crmd_joint_detail, lost, CRM_MEANING),
    CRM_END(crmd_joint_detail, "joint teeth first_knot")};

static const crm_field crmd_path_knot_layout[] = {CRM_KEPT(crmd_path_knot, value, CRM_AS_NUMBER),
                                                  CRM_END(crmd_path_knot, "curvature parameter distance")};

static int crmd_next_detailed_joint(const crmd_world *world, int joint) {
    do joint = crm_slots_next(&world->joints.slots, joint);
    while (joint && !crmd_joint_is_detailed((int)world->joints.setting[joint].type));
    return joint;
}

// Checks a detail that has been read, and makes room for its knots.
static bool crmd_finish_loading_detail(crm_archive *archive, crmd_world *world, crmd_joint_detail *detail) {
    const crm_joint_type type = world->joints.setting[detail->joint].type;
    for (int freedom = CRM_SLIDE_Y; freedom < CRMD_ALL_FREEDOMS; freedom++)
        if (!crmd_check_given_drive(archive->call, type, freedom, crmd_drive_of(world, detail->joint, freedom)))
            return false;
    if (crmd_joint_has((int)type, CRMD_JOINT_TRANSMITS) &&
        !crmd_check_ratio(archive->call, type, detail->ratio, world->unit))
        return false;
    if (type == CRM_GEAR_JOINT) {
        crmd_count_teeth(detail->ratio, detail->teeth);
        const int teeth = crm_min_int(detail->teeth[0], detail->teeth[1]);
        if (!crm_expect(archive, detail->progress.count < teeth && detail->progress.count > -teeth,
                        "a gear is more teeth ahead than it has"))
            return false;
    }
    const int knots = detail->knot_count, fewest = detail->closed ? 4 : 2;
    if (!crmd_joint_has((int)type, CRMD_JOINT_FOLLOWS_PATH))
        return crm_expect(archive, knots == 0, "a joint has a path that its type does not");
    if (!crm_expect(archive, knots >= fewest && knots <= CRMD_MAX_PATH_POINTS + 1,
                    "a path has too few or too many points") ||
        !crm_expect_bytes(archive, (int64_t)world->path_knots.count + knots, 2 * sizeof(crmd_vec)) ||
        !crm_expect_memory(archive, CRM_RESERVE(&world->memory, world->path_knots, world->path_knots.count + knots)))
        return false;
    detail->first_knot = world->path_knots.count;
    world->path_knots.count += knots;
    return true;
}

static bool crmd_serialize_path_knots(crm_archive *archive, crmd_world *world) {
    const crm_record_part parts[] = {CRM_EACH(crmd_path_knot_layout, world->path_knots.at)};
    if (!CRM_KNOWN_SECTION(archive, "JPTH", world->path_knots.count, parts)) return false;
    for (int joint = crmd_next_detailed_joint(world, 0); joint; joint = crmd_next_detailed_joint(world, joint)) {
        const crmd_joint_detail *detail = crmd_detail_of(world, joint);
        for (int i = 0; i < detail->knot_count; i++)
            if (!crm_serialize_record(archive, detail->first_knot + i)) return false;
        if (archive->in && detail->knot_count) crmd_fit_spline(crmd_path_of(world, joint));
    }
    return true;
}

bool crmd_serialize_joint_details(crm_archive *archive, crmd_world *world) {
    int count = 0;
    for (int joint = crmd_next_detailed_joint(world, 0); joint; joint = crmd_next_detailed_joint(world, joint)) count++;
    if (!count) return true;
    const crm_record_part parts[] = {CRM_EACH(crmd_joint_detail_layout, world->joint_details.at)};
    if (!crm_expect(archive, archive->version >= CRMD_JOINT_DETAILS_VERSION, "a joint's type is of a later version") ||
        !CRM_KNOWN_SECTION(archive, "JDET", count, parts))
        return false;
    for (int joint = crmd_next_detailed_joint(world, 0); joint; joint = crmd_next_detailed_joint(world, joint)) {
        if (archive->in) {
            if (!crm_expect_memory(archive, crmd_reserve_joint_detail(world, 0))) return false;
            crmd_add_joint_detail(world, joint, 0);
        }
        if (!crm_serialize_record(archive, world->joints.setting[joint].detail - 1) ||
            (archive->in && !crmd_finish_loading_detail(archive, world, crmd_detail_of(world, joint))))
            return false;
    }
    return crmd_serialize_path_knots(archive, world);
}

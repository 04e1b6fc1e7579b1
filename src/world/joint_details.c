// Neither array has gaps, and nothing depends on their order.
#include "world/joint_details.h"

#include "base/memory.h"
#include "world/tuning.h"

#include <string.h>

crmd_spline_point crmd_follow_path(const crmd_world *world, int joint, crmd_vec point, crmd_joint_progress *progress) {
    const crmd_spline spline = crmd_path_of(world, joint);
    const crmd_spline_point found = crmd_follow_spline(spline, point, progress);
    const bool is_beside = crmd_distance(found.position, point) < CRMD_SLOP * world->unit;
    if (is_beside || !crmd_detail_of(world, joint)->lost) return found;
    progress->at = crmd_find_on_spline(spline, point).at;
    return crmd_follow_spline(spline, point, progress);
}

bool crmd_reserve_joint_detail(crmd_world *world, int knots) {
    return CRM_RESERVE(&world->memory, world->joint_details, world->joint_details.count + 1) &&
           CRM_RESERVE(&world->memory, world->path_knots, (int64_t)world->path_knots.count + knots);
}

crmd_joint_detail *crmd_add_joint_detail(crmd_world *world, int joint, int knots) {
    crmd_joint_detail *detail = &world->joint_details.at[world->joint_details.count++];
    CRM_CLEAR(*detail);
    detail->joint = joint;
    detail->first_knot = knots ? world->path_knots.count : 0;
    detail->knot_count = knots;
    world->path_knots.count += knots;
    world->joints.setting[joint].detail = world->joint_details.count;
    return detail;
}

static void crmd_remove_path_knots(crmd_world *world, int first, int count) {
    crmd_path_knot *knots = world->path_knots.at + first;
    world->path_knots.count -= count;
    memmove(knots, knots + count, (size_t)(world->path_knots.count - first) * sizeof *knots);
    for (int i = 0; i < world->joint_details.count; i++)
        if (world->joint_details.at[i].first_knot > first) world->joint_details.at[i].first_knot -= count;
}

void crmd_remove_joint_detail(crmd_world *world, int joint) {
    crmd_joint_setting *setting = world->joints.setting;
    if (!setting[joint].detail) return;
    crmd_joint_detail *detail = crmd_detail_of(world, joint);
    if (detail->knot_count) crmd_remove_path_knots(world, detail->first_knot, detail->knot_count);
    *detail = world->joint_details.at[--world->joint_details.count];
    setting[detail->joint].detail = setting[joint].detail;
    setting[joint].detail = 0;
}

bool crmd_joint_detail_is_sound(const crmd_world *world, int joint) {
    const crmd_joint_setting *setting = &world->joints.setting[joint];
    if (!crmd_joint_is_detailed((int)setting->type)) return setting->detail == 0;
    if (setting->detail < 1 || setting->detail > world->joint_details.count) return false;
    const crmd_joint_detail *detail = crmd_detail_of(world, joint);
    return detail->joint == joint && detail->first_knot + detail->knot_count <= world->path_knots.count &&
           (detail->knot_count > 0) == crmd_joint_has((int)setting->type, CRMD_JOINT_FOLLOWS_PATH);
}

// An iterated joint is a spring of angular frequency omega on its two bodies alone. So it gives by the acceleration
// that its force and torque would cause at its anchors, over omega^2.
#include "dynamics/joints/loop_stretch.h"

#include "dynamics/islands.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/substeps.h"
#include "math/vector.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/tuning.h"
#include "world/work.h"

// In slops: the stretch that is tolerated of all the joints of a loop together, since a frame sags by their sum or
// more.
#define CRMD_LOOP_STRETCH_SLOPS 1.0f

// And of each joint of a belt, on average. A belt has no shape to keep, and it must give a little: the way round its
// wheels changes as each link rides on to them, so a snug one that could not stretch would jam.
#define CRMD_BELT_STRETCH_SLOPS 6.0f

// A loop is iterated once it has stayed under this share of that for this many seconds.
#define CRMD_SLACK_SHARE 0.5f
#define CRMD_SLACK_TIME 0.1f

static float crmd_loop_slack_time(const crmd_world *world, const int *joints, int count) {
    float time = CRMD_SLACK_TIME;
    for (int i = 0; i < count; i++) time = crm_min(time, world->joints.edge[joints[i]].slack_time);
    return time;
}

// In the iteration gears would slip, a displaced joint would close with speed, a grab would pull askew, and a linkage
// would not keep its energy. A heavy impact is foreseen.
bool crmd_loop_needs_factoring(const crmd_world *world, const crmd_loop_table *table, const crmd_watched_loop *loop) {
    const int *joints = table->watched_joints.at + loop->first_joint;
    if (loop->is_linkage) return true;
    for (int i = 0; i < loop->joint_count; i++) {
        const crmd_joint_edge *joint_edge = &world->joints.edge[joints[i]];
        if (joint_edge->displaced || crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_TRANSMITS)) return true;
        if (!loop->is_belt && crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_PULLS_TO_TARGET)) return true;
    }
    return (!loop->is_belt && crmd_island_of_joint(world, joints[0])->heavy_impact >= CRMD_IMPACT_ON_JOINTS) ||
           crmd_loop_slack_time(world, joints, loop->joint_count) < CRMD_SLACK_TIME;
}

static float crmd_joint_acceleration(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
    const float force = crmd_length(reaction->force);
    float acceleration = 0;
    for (int side = 0; side < 2; side++) {
        if (!crmd_side_is_dynamic(joint_edge->dynamic_sides, side)) continue;
        const int body = joint_edge->body[side];
        const crmd_spin turning = crmd_inertia_apply(world->bodies.inverse_mass[body].angular, reaction->torque);
        const crmd_vec arm =
            crmd_rotate(world->bodies.transform[body].rot, world->joints.frames[joint].frame[side].position);
        acceleration += force * crmd_body_inverse_mass(world, body) + crmd_length(crmd_spin_cross(turning, arm));
    }
    return acceleration;
}

// As a share of what is tolerated. A frame is judged at level zero, so that it stays still as its island's level
// changes. A belt is judged at the level that it has, at which its wheels press on it.
static float crmd_loop_stretch(const crmd_world *world, const int *joints, const crmd_watched_loop *loop) {
    float acceleration = 0, slops = CRMD_LOOP_STRETCH_SLOPS;
    float omega = 2 * CRM_PI * CRMD_LOOP_STIFFNESS * world->substep_rate;
    for (int i = 0; i < loop->joint_count; i++) acceleration += crmd_joint_acceleration(world, joints[i]);
    if (loop->is_belt) {
        omega *= crmd_level_multiplier(crmd_island_of_joint(world, joints[0])->level);
        slops = CRMD_BELT_STRETCH_SLOPS * (float)loop->joint_count;
    }
    return acceleration / (omega * omega * slops * CRMD_SLOP * world->unit);
}

bool crmd_watch_loops(crmd_world *world, const crmd_loop_table *table) {
    bool changed = false;
    for (int index = 0; index < table->watched.count; index++) {
        const crmd_watched_loop *loop = &table->watched.at[index];
        const int *joints = table->watched_joints.at + loop->first_joint;
        const float before = crmd_loop_slack_time(world, joints, loop->joint_count);
        const bool was_slack = before >= CRMD_SLACK_TIME;
        const bool slack =
            !loop->is_linkage && crmd_loop_stretch(world, joints, loop) < (was_slack ? 1 : CRMD_SLACK_SHARE);
        const float time = slack ? crm_min(before + world->seconds, CRMD_SLACK_TIME) : 0;
        for (int i = 0; i < loop->joint_count; i++) {
            world->joints.edge[joints[i]].slack_time = time;
            world->joints.edge[joints[i]].tightening = was_slack && !slack;
            world->joints.edge[joints[i]].braced |= !loop->is_belt;
        }
        changed |= was_slack != (time >= CRMD_SLACK_TIME);
    }
    crmd_count_work(world, CRMD_WORK_OF_VISIT, table->watched_joints.count);
    return changed;
}

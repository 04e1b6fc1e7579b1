// It is v^2 times the curvature, of the path or of the circle about a pulley.
#include "dynamics/joints/curving.h"

#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_layout.h"
#include "world/joint_path.h"

static crmd_vec crmd_velocity_of_point(const crmd_world *world, int body, crmd_dvec point) {
    return crmd_point_velocity(&world->bodies.velocity[body],
                               crmd_offset_from(world->bodies.transform[body].position, point));
}

float crmd_joint_curving(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const int *body = joint_edge->body;
    if (crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_FOLLOWS_PATH)) {
        const crmd_dvec anchor = crmd_joint_anchor(world, joint, 1);
        const float speed = crmd_distance(crmd_velocity_of_point(world, body[0], anchor),
                                          crmd_velocity_of_point(world, body[1], anchor));
        return speed * speed *
               crmd_spline_curvature_near(crmd_path_of(world, joint), crmd_detail_of(world, joint)->progress.at,
                                          speed * world->seconds);
    }
    float most = 0;
    for (int side = 0; side < 2 && crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_PULLS_TWO_WAYS); side++) {
        const crmd_dvec anchor = crmd_joint_anchor(world, joint, side);
        const crmd_vec rope = crmd_offset_from(crmd_detail_of(world, joint)->pulley[side], anchor);
        const float length = crm_max(crmd_length(rope), crmd_pulley_stop(world).low);
        const crmd_spin moment = crmd_cross(rope, crmd_velocity_of_point(world, body[side], anchor));
        most = crm_max(most, crmd_spin_dot(moment, moment) / (length * length * length));
    }
    return most;
}

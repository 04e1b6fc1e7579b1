// Random bodies and joints, for the tests of the joint solver's parts.
#pragma once

#include "base/memory.h"
#include "base/slots.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/ordering.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/world.h"

#include "random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Indices of bodies and joints start at one. Body zero is the world.
enum { MAX_BODIES = 48, MAX_JOINTS = 96, MAX_ROWS = MAX_JOINTS * CRMD_JOINT_ROWS };

// A world with no gravity, and the order of its joints as one group.
static struct {
    crmd_world *world;
    random_source random;
    int body_count, joint_count;

    crm_sort_item order[MAX_JOINTS];
    crmd_joint_span span;
    crmd_joint_run runs[MAX_JOINTS];
} scene;

static inline int end_scene(void **state) {
    (void)state;
    crmd_world_destroy(scene.world);
    scene.world = NULL;
    return 0;
}

static inline void begin_scene(int seed) {
    end_scene(NULL);
    CRM_CLEAR(scene);
    scene.random.state = (uint64_t)seed;
    const crmd_world_def def = {0};
    scene.world = crmd_world_create(&def);
    assert_non_null(scene.world);
}

// A box of random size, mass, pose and velocity.
static inline int add_body(void) {
    crmd_body_def def = {0};
    def.position = random_vec(&scene.random, -1, 1);
    def.rotation = crmd_rot_export(random_rot(&scene.random));
    def.velocity = random_vec(&scene.random, -1, 1);
    def.angular_velocity = random_spin(&scene.random, 1);
    def.shape.geometry.type = CRM_BOX;
    def.shape.geometry.size = random_vec(&scene.random, 1, 3);
    def.mass = random_float(&scene.random, 0.5f, 5);
    const crmd_body body = crmd_body_create(scene.world, &def);
    assert_true(++scene.body_count < MAX_BODIES);
    assert_int_equal(crm_slots_find(&scene.world->bodies.slots, scene.world->tag, body.id), scene.body_count);
    return scene.body_count;
}

static inline crmd_joint_def random_joint_def(int type, int a, int b) {
    crmd_joint_def def = {0};
    def.type = (crm_joint_type)type;
    if (a) def.body_a = crmd_body_handle(scene.world, a);
    if (b) def.body_b = crmd_body_handle(scene.world, b);
    def.anchor = random_vec(&scene.random, -1, 1);
    def.anchor_b = crmd_add(def.anchor, random_direction(&scene.random));
    def.axis = random_direction(&scene.random);
    def.axle = crmd_spin_cross(crmd_cross(def.axis, random_direction(&scene.random)), def.axis);
    def.axle = crmd_direction(def.axle, def.axle);
    if (crmd_joint_has(type, CRMD_JOINT_TRANSMITS)) def.ratio = random_float(&scene.random, 0.5f, 3);
    if (type == CRM_PULLEY_JOINT) {
        def.pulley_a = crmd_add_scaled(def.anchor, random_direction(&scene.random), 2);
        def.pulley_b = crmd_add_scaled(def.anchor_b, random_direction(&scene.random), 2);
    }
    if (type == CRM_PATH_JOINT) {
        static crmd_vec points[6];
        points[0] = crmd_add_scaled(def.anchor, def.axis, -2.5f);
        for (int i = 1; i < 6; i++)
            points[i] = crmd_add(crmd_add(points[i - 1], def.axis), random_vec(&scene.random, -0.2f, 0.2f));
        def.path = (crmd_joint_path){.points = points, .count = 6};
    }
    return def;
}

static inline int add_joint_from(const crmd_joint_def *def) {
    const crmd_joint joint = crmd_joint_create(scene.world, def);
    assert_true(++scene.joint_count < MAX_JOINTS);
    assert_int_equal(crm_slots_find(&scene.world->joints.slots, scene.world->tag, joint.id), scene.joint_count);
    return scene.joint_count;
}

static inline int add_joint(int type, int a, int b) {
    const crmd_joint_def def = random_joint_def(type, a, b);
    return add_joint_from(&def);
}

// Any kind that has locked rows and needs no detail, with its bodies either way round.
static inline int add_random_joint(int a, int b) {
    int type;
    do type = random_int(&scene.random, CRMD_JOINT_KINDS);
    while (!crmd_joint_kind_of(type)->locked_rows || crmd_joint_is_detailed(type));
    return random_int(&scene.random, 2) ? add_joint(type, a, b) : add_joint(type, b, a);
}

// New bodies, each joined to one of the new bodies before it. Returns the first.
static inline int add_random_tree(int count) {
    const int first = add_body();
    for (int i = 1; i < count; i++) {
        const int parent = first + random_int(&scene.random, i);
        add_random_joint(parent, add_body());
    }
    return first;
}

static inline void joint_rows(int joint, crmd_jacobian_row *rows) {
    const crmd_joint_edge *edge = &scene.world->joints.edge[joint];
    const crmd_dframe *transform = scene.world->bodies.transform;
    crmd_compute_jacobian(scene.world, joint, edge->layout, transform[edge->body[0]], transform[edge->body[1]], rows);
}

static inline void assert_close(double found, double wanted, double error) {
    if (!(fabs(found - wanted) <= error)) fail_msg("%g is not within %g of %g", found, error, wanted);
}

static inline void order_joints(void) {
    static crmd_elimination_node nodes[MAX_BODIES];
    static crm_sort_item spare[MAX_JOINTS];
    int bodies[MAX_BODIES], queue[MAX_BODIES];
    for (int i = 0; i < scene.body_count; i++) bodies[i] = i + 1;
    crmd_ordering ordering = {.world = scene.world, .nodes = nodes, .order = scene.order};
    crmd_eliminate_trees(&ordering, bodies, scene.body_count, queue);
    crmd_color_loops(&ordering, bodies, scene.body_count);
    assert_int_equal(ordering.count, scene.joint_count);
    crmd_sort_joints(scene.world, scene.order, spare, ordering.count);
    scene.span.count = ordering.count;
    crmd_split_into_runs(scene.world, nodes, scene.order, &scene.span, scene.runs);
}

static inline const crmd_joint_edge *edge_at(int at) { return &scene.world->joints.edge[scene.order[at].index]; }

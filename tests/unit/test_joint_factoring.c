// The joint solver's parts: Jacobians against finite differences, factors and the tree solve against dense matrices in
// doubles, and the elimination order against its definition.
#include "base/lanes.h"
#include "base/memory.h"
#include "base/slots.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/joint_setup.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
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

#define SUBSTEP (1 / 240.0f)

// A world with no gravity, and the solver's memory for it as one group.
static struct {
    crmd_world *world;
    random_source random;
    int body_count, joint_count;

    crm_sort_item order[MAX_JOINTS];
    crmd_joint_span span;
    crmd_joint_run runs[MAX_JOINTS];

    crmd_transform transform[MAX_BODIES];
    crmd_articulated_inverse_inertia articulated[MAX_BODIES];
    crmd_velocity impulse[MAX_BODIES];
    crmd_warm_impulse warm_impulse[MAX_BODIES];
    crmd_link_table links;
    crmd_step_context context;
    crmd_joint_batch batches[MAX_JOINTS];
    crmd_constraint_row_x8 rows[MAX_ROWS];
    crm_lanes factors[MAX_ROWS * CRMD_JOINT_ROWS / 2];
    crmd_drive_x8 drives[MAX_ROWS];
} scene;

static int end_scene(void **state) {
    (void)state;
    crmd_world_destroy(scene.world);
    scene.world = NULL;
    return 0;
}

static void begin_scene(int seed) {
    end_scene(NULL);
    CRM_CLEAR(scene);
    scene.random.state = (uint64_t)seed;
    const crmd_world_def def = {0};
    scene.world = crmd_world_create(&def);
    assert_non_null(scene.world);
}

// A box of random size, mass, pose and velocity.
static int add_body(void) {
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

static crmd_joint_def random_joint_def(int type, int a, int b) {
    crmd_joint_def def = {0};
    def.type = (crm_joint_type)type;
    if (a) def.body_a = crmd_body_handle(scene.world, a);
    if (b) def.body_b = crmd_body_handle(scene.world, b);
    def.anchor = random_vec(&scene.random, -1, 1);
    def.anchor_b = crmd_add(def.anchor, random_direction(&scene.random));
    def.axis = random_direction(&scene.random);
    def.axle = crmd_spin_cross(crmd_cross(def.axis, random_direction(&scene.random)), def.axis);
    def.axle = crmd_direction(def.axle, def.axle);
    return def;
}

static int add_joint_from(const crmd_joint_def *def) {
    const crmd_joint joint = crmd_joint_create(scene.world, def);
    assert_true(++scene.joint_count < MAX_JOINTS);
    assert_int_equal(crm_slots_find(&scene.world->joints.slots, scene.world->tag, joint.id), scene.joint_count);
    return scene.joint_count;
}

static int add_joint(int type, int a, int b) {
    const crmd_joint_def def = random_joint_def(type, a, b);
    return add_joint_from(&def);
}

// Any kind that has locked rows, with its bodies either way round.
static int add_random_joint(int a, int b) {
    int type;
    do type = random_int(&scene.random, CRMD_JOINT_KINDS);
    while (!crmd_joint_kind_of(type)->locked_rows);
    return random_int(&scene.random, 2) ? add_joint(type, a, b) : add_joint(type, b, a);
}

// New bodies, each joined to one of the new bodies before it. Returns the first.
static int add_random_tree(int count) {
    const int first = add_body();
    for (int i = 1; i < count; i++) {
        const int parent = first + random_int(&scene.random, i);
        add_random_joint(parent, add_body());
    }
    return first;
}

static void joint_rows(int joint, crmd_jacobian_row *rows) {
    const crmd_joint_edge *edge = &scene.world->joints.edge[joint];
    const crmd_transform *transform = scene.world->bodies.transform;
    crmd_compute_jacobian(scene.world, joint, edge->layout, transform[edge->body[0]].frame,
                          transform[edge->body[1]].frame, rows);
}

static void assert_close(double found, double wanted, double error) {
    if (!(fabs(found - wanted) <= error)) fail_msg("%g is not within %g of %g", found, error, wanted);
}

// ---- Jacobians ----

static crmd_frame moved(crmd_frame frame, crmd_velocity v, float seconds) {
    return crmd_frame_make(crmd_add_scaled(frame.position, v.linear, seconds),
                           crmd_rot_turn(frame.rot, crmd_spin_scale(v.angular, seconds)));
}

// Compares the rows of joint 1 with central differences, between bodies 1 and 2 at these frames.
static void assert_rows_are_derivatives(crmd_frame a, crmd_frame b) {
    const float dt = 2e-3f;
    const crmd_row_layout layout = scene.world->joints.edge[1].layout;
    const crmd_velocity *v = scene.world->bodies.velocity;
    crmd_jacobian_row now[CRMD_JOINT_ROWS], before[CRMD_JOINT_ROWS], after[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(scene.world, 1, layout, a, b, now);
    crmd_compute_jacobian(scene.world, 1, layout, moved(a, v[1], -dt), moved(b, v[2], -dt), before);
    crmd_compute_jacobian(scene.world, 1, layout, moved(a, v[1], dt), moved(b, v[2], dt), after);
    for (int i = 0; i < layout.rows; i++)
        assert_close(crmd_jacobian_row_speed(&now[i], &v[1], &v[2]),
                     (after[i].position - before[i].position) / (2 * dt), 2e-3);
}

// A joint between two new bodies, with a spring on every freedom so that it has all its rows.
static crmd_joint_def add_driven_joint(int type) {
    const int a = add_body(), b = add_body();
    crmd_joint_def def = random_joint_def(type, a, b);
    crm_drive *drives[] = {&def.turn, &def.slide, &def.swing};
    for (int freedom = CRM_TURN; freedom <= CRM_SWING; freedom++)
        if (crmd_freedom_row(type, freedom) != CRMD_NO_ROW) drives[freedom]->frequency = 1;
    add_joint_from(&def);
    return def;
}

// The rotation vector of an angle about a direction. The plane has only one axis.
static crmd_spin angle_about(crmd_vec direction, float angle) {
    crmd_spin axis = crmd_spin_zero();
    for (int i = 0; i < CRMD_SPIN_AXES; i++)
        axis = crmd_spin_add_scaled(axis, crmd_spin_unit(i), CRMD_SPIN_AXES == 1 ? 1 : crmd_at(direction, i));
    return crmd_spin_scale(axis, angle);
}

// A random rotation that keeps the joint's locked angles at zero, where the approximate rows are exact too.
static crmd_rot allowed_rotation(const crmd_joint_def *def, crmd_rot rot) {
    const float turn = random_float(&scene.random, -1.5f, 1.5f), swing = random_float(&scene.random, 0.3f, 1.2f);
    switch (def->type) {
    case CRM_SLIDER_JOINT:
    case CRM_WELD_JOINT: return rot;
    case CRM_HINGE_JOINT: return crmd_rot_turn(rot, angle_about(def->axis, turn));
    case CRM_WHEEL_JOINT:
        return crmd_rot_turn(crmd_rot_turn(rot, angle_about(def->axle, turn)), angle_about(def->axis, swing));
    default: return crmd_rot_turn(crmd_rot_turn(rot, angle_about(def->axis, turn)), angle_about(def->axle, swing));
    }
}

static void every_row_of_every_kind_is_the_derivative_of_its_position(void **state) {
    (void)state;
    for (int seed = 0; seed < 40 * CRMD_JOINT_KINDS; seed++) {
        begin_scene(seed);
        const crmd_joint_def def = add_driven_joint(seed % CRMD_JOINT_KINDS);
        const crmd_frame a = scene.world->bodies.transform[1].frame, made = scene.world->bodies.transform[2].frame;
        crmd_joint_frames *frames = &scene.world->joints.frames[1];

        // B's anchor moves anywhere, unless it is to coincide with a's, and stays clear of a's in a distance joint.
        const float gap = crmd_joint_has((int)def.type, CRMD_JOINT_POINT_CONSTRAINT) ? 0 : 0.3f;
        const crmd_vec anchor = crmd_add(crmd_joint_anchor(scene.world, 1, 1), random_vec(&scene.random, -gap, gap));
        const crmd_rot rot = allowed_rotation(&def, made.rot);
        const crmd_frame b = crmd_frame_make(crmd_sub(anchor, crmd_rotate(rot, frames->frame[1].position)), rot);

        // The rows of a swing spring are exact at its target.
        frames->swing_target = crmd_unrotate(crmd_rot_mul(a.rot, frames->frame[0].rot),
                                             crmd_rotate(crmd_rot_mul(b.rot, frames->frame[1].rot), crmd_unit(0)));
        assert_rows_are_derivatives(a, b);
    }
}

static void a_hinges_rows_are_exact_even_when_its_axes_are_out_of_line(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        begin_scene(seed);
        add_driven_joint(CRM_HINGE_JOINT);
        crmd_frame b = scene.world->bodies.transform[2].frame;
        b.rot = crmd_rot_turn(b.rot, random_spin(&scene.random, 0.8f));
        b.position = crmd_sub(crmd_joint_anchor(scene.world, 1, 0),
                              crmd_rotate(b.rot, scene.world->joints.frames[1].frame[1].position));
        assert_rows_are_derivatives(scene.world->bodies.transform[1].frame, b);
    }
}

// An impulse on a row changes the angular momentum about a's centre by angular[1] + offset x linear - angular[0].
static void a_joint_with_a_small_gap_makes_no_net_torque(void **state) {
    (void)state;
    for (int seed = 0; seed < 40 * CRM_GRAB_JOINT; seed++) {
        begin_scene(seed);
        add_driven_joint(seed % CRM_GRAB_JOINT);
        const crmd_row_layout layout = scene.world->joints.edge[1].layout;
        crmd_frame a = scene.world->bodies.transform[1].frame, b = scene.world->bodies.transform[2].frame;
        b.position = crmd_add(b.position, random_vec(&scene.random, -0.01f, 0.01f));
        crmd_jacobian_row rows[CRMD_JOINT_ROWS];
        crmd_compute_jacobian(scene.world, 1, layout, a, b, rows);
        for (int i = 0; i < layout.rows; i++) {
            const crmd_spin on_b =
                crmd_spin_add(rows[i].angular[1], crmd_cross(crmd_sub(b.position, a.position), rows[i].linear));
            assert_close(crmd_spin_length(crmd_spin_sub(on_b, rows[i].angular[0])), 0, 1e-5);
        }
    }
}

static void a_new_joint_has_no_error_and_one_locked_row_for_each_freedom_it_removes(void **state) {
    (void)state;
    const int removed[CRMD_JOINT_KINDS] = {[CRM_HINGE_JOINT] = CRMD_DOFS - 1,
                                           [CRM_BALL_JOINT] = CRMD_DIMENSIONS,
                                           [CRM_SLIDER_JOINT] = CRMD_DOFS - 1,
                                           [CRM_DISTANCE_JOINT] = 1,
                                           [CRM_WELD_JOINT] = CRMD_DOFS,
                                           [CRM_WHEEL_JOINT] = CRMD_DOFS - 2,
                                           [CRM_GRAB_JOINT] = 0};
    for (int type = 0; type < CRMD_JOINT_KINDS; type++) {
        begin_scene(type);
        const int a = add_body(), b = add_body(), joint = add_joint(type, a, b);
        const crmd_row_layout layout = scene.world->joints.edge[joint].layout;
        assert_int_equal(layout.locked, removed[type]);
        crmd_jacobian_row rows[CRMD_JOINT_ROWS];
        joint_rows(joint, rows);
        for (int i = 0; i < layout.locked; i++) {
            assert_close(rows[i].position, 0, 1e-5);
            assert_true(crmd_row_is_angular(layout, i) == (crmd_length(rows[i].linear) == 0));
        }
    }
}

// ---- The elimination order ----

static void order_joints(void) {
    static crmd_elimination_node nodes[MAX_BODIES];
    static crm_sort_item spare[MAX_JOINTS];
    int bodies[MAX_BODIES], queue[MAX_BODIES];
    for (int i = 0; i < scene.body_count; i++) bodies[i] = i + 1;
    crmd_ordering ordering = {.world = scene.world, .nodes = nodes, .order = scene.order};
    crmd_eliminate_trees(&ordering, bodies, scene.body_count, queue);
    crmd_color_loops(&ordering, bodies, scene.body_count);
    assert_int_equal(ordering.count, scene.joint_count);
    crm_sort(scene.order, spare, ordering.count);
    scene.span.count = ordering.count;
    crmd_split_into_runs(scene.world, scene.order, &scene.span, scene.runs);
}

static const crmd_joint_edge *edge_at(int at) { return &scene.world->joints.edge[scene.order[at].index]; }
static uint32_t level_at(int at) { return scene.order[at].key >> CRMD_LEVEL_SHIFT; }
static bool in_loop_at(int at) { return (scene.order[at].key & CRMD_LOOP_BIT) != 0; }
static bool touches(const crmd_joint_edge *edge, int body) { return edge->body[0] == body || edge->body[1] == body; }

// Two trees, with up to five more joints between any bodies and up to three to the world.
static void order_random_graph(int seed) {
    begin_scene(seed);
    add_random_tree(2 + random_int(&scene.random, 24));
    add_random_tree(1 + random_int(&scene.random, 12));
    for (int extra = seed % 6; extra > 0; extra--) {
        const int a = random_int(&scene.random, scene.body_count);
        const int b = (a + 1 + random_int(&scene.random, scene.body_count - 1)) % scene.body_count;
        add_random_joint(1 + a, 1 + b);
    }
    for (int fixed = random_int(&scene.random, 4); fixed > 0; fixed--)
        add_random_joint(0, 1 + random_int(&scene.random, scene.body_count));
    order_joints();
}

static void assert_each_joint_once_and_levels_share_no_body(void) {
    for (int i = 0; i < scene.joint_count; i++) {
        assert_in_range(scene.order[i].index, 1, scene.joint_count);
        for (int k = 0; k < i; k++) {
            assert_int_not_equal(scene.order[i].index, scene.order[k].index);
            for (int side = 0; side < 2 && level_at(i) == level_at(k); side++)
                assert_false(edge_at(i)->body[side] && touches(edge_at(k), edge_at(i)->body[side]));
        }
    }
}

static void every_joint_is_ordered_once_and_a_level_shares_no_body(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        assert_each_joint_once_and_levels_share_no_body();
    }
}

static void a_hub_with_more_joints_in_loops_than_there_are_colours_is_still_ordered(void **state) {
    (void)state;
    begin_scene(1);
    const int hub = add_body();
    for (int spoke = 0; spoke < 40; spoke++) {
        const int rim = add_body();
        add_random_joint(hub, rim);
        if (spoke) add_random_joint(rim - 1, rim);
    }
    order_joints();
    assert_int_equal(scene.span.tree_runs, 0);
    assert_each_joint_once_and_levels_share_no_body();
}

// Elimination causes no fill-in if one of a joint's bodies is fixed, or has no later joint.
static void a_joint_in_a_tree_is_the_last_of_one_of_its_bodies(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        for (int i = 0; i < scene.joint_count && !in_loop_at(i); i++) {
            bool last[2] = {true, true};
            for (int side = 0; side < 2; side++)
                for (int k = i + 1; k < scene.joint_count && edge_at(i)->body[side]; k++)
                    last[side] &= !touches(edge_at(k), edge_at(i)->body[side]);
            assert_true(last[0] || last[1]);
        }
    }
}

// The 2-core is what is left of a graph when bodies with fewer than two joints to others are removed over and over.
static void the_joints_in_loops_are_those_of_the_two_core(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        bool removed[MAX_BODIES] = {false};
        for (int round = 0; round < scene.body_count; round++) {
            int degree[MAX_BODIES] = {0};
            for (int i = 0; i < scene.joint_count; i++) {
                const int a = edge_at(i)->body[0], b = edge_at(i)->body[1];
                if (!a || !b || removed[a] || removed[b]) continue;
                degree[a]++;
                degree[b]++;
            }
            for (int body = 1; body <= scene.body_count; body++) removed[body] = degree[body] < 2;
        }
        for (int i = 0; i < scene.joint_count; i++) {
            assert_true(in_loop_at(i) == (!removed[edge_at(i)->body[0]] && !removed[edge_at(i)->body[1]]));
            assert_true(i == 0 || in_loop_at(i) || !in_loop_at(i - 1));
        }
    }
}

static void each_joint_to_the_world_after_the_first_closes_a_loop_unless_it_is_a_grab(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        begin_scene(seed);
        add_random_tree(12);
        const int fixed = seed % 5;
        for (int i = 0; i < fixed; i++) add_random_joint(0, 1 + random_int(&scene.random, 12));
        add_joint(CRM_GRAB_JOINT, 0, 1 + random_int(&scene.random, 12));
        order_joints();
        int closures = 0;
        for (int i = 0; i < scene.joint_count; i++) closures += (scene.order[i].key & CRMD_LOOP_CLOSURE_BIT) != 0;
        assert_int_equal(closures, crm_max_int(fixed - 1, 0));
    }
}

static void a_tree_that_hangs_from_one_joint_has_that_joint_last(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        begin_scene(seed);
        add_random_tree(12);
        const int joint = add_random_joint(0, 1 + random_int(&scene.random, 12));
        order_joints();
        assert_int_equal(scene.order[scene.joint_count - 1].index, joint);
    }
}

static void runs_cover_the_order_with_joints_of_one_layout_and_level(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        int at = 0, rows = 0;
        for (int r = 0; r < scene.span.runs; r++) {
            const crmd_joint_run *run = &scene.runs[r];
            const crmd_joint_edge *first = edge_at(at);
            assert_true(run->first == at && run->first_row == rows && run->in_loop == (r >= scene.span.tree_runs));
            assert_in_range(run->count, 1, CRM_LANES);
            for (; at < run->first + run->count; at++) {
                assert_memory_equal(&edge_at(at)->layout, &first->layout, sizeof first->layout);
                assert_true(edge_at(at)->dynamic_sides == first->dynamic_sides && level_at(at) == level_at(run->first));
            }
            for (int k = 0; k < scene.span.runs; k++)
                assert_true((level_at(scene.runs[k].first) == level_at(run->first)) ==
                            (k >= run->level_begin && k < run->level_end));
            rows += first->layout.rows;
        }
        assert_true(at == scene.joint_count && rows == scene.span.rows);
    }
}

// ---- Factors and the tree solve ----

// Fills the link table and the batches, as the solver does at the start of a step.
static void prepare_batches(void) {
    order_joints();
    scene.context.h = SUBSTEP;
    scene.context.inv_h = 1 / SUBSTEP;
    scene.links.transform = scene.transform;
    scene.links.articulated = scene.articulated;
    scene.links.impulse = scene.impulse;
    scene.links.warm_impulse = scene.warm_impulse;
    for (int body = 1; body <= scene.body_count; body++) {
        int same[CRM_LANES];
        for (int lane = 0; lane < CRM_LANES; lane++) same[lane] = body;
        crmd_inverse_mass_x8 inverse_mass;
        crmd_articulated_inverse_inertia_x8 articulated;
        CRM_GATHER(inverse_mass, scene.world->bodies.inverse_mass, same);
        crmd_articulated_x8_make(&inverse_mass, &articulated);
        CRM_SCATTER(articulated, scene.links.articulated, same);
        scene.transform[body].frame = crmd_frame_make(crmd_zero(), scene.world->bodies.transform[body].frame.rot);
    }
    for (int r = 0; r < scene.span.runs; r++) {
        const crmd_joint_run *run = &scene.runs[r];
        crmd_joint_batch *batch = &scene.batches[r];
        for (int lane = 0; lane < CRM_LANES; lane++) {
            const int at = run->first + crm_min_int(lane, run->count - 1);
            batch->joint[lane] = scene.order[at].index;
            for (int side = 0; side < 2; side++) batch->body[side][lane] = edge_at(at)->body[side];
        }
        for (int side = 0; side < 2; side++) batch->dynamic[side] = batch->body[side][0] != 0;
        batch->layout = edge_at(run->first)->layout;
        batch->in_loop = run->in_loop;
        batch->closes_loop = run->closes_loop;
        batch->rows = scene.rows + run->first_row;
        batch->factors = scene.factors + run->first_factor;
        batch->drives = scene.drives + run->first_drive;
        crmd_prepare_joints(scene.world, &scene.links, &scene.context, batch);
    }
}

static double lane_of(crm_lanes lanes, int lane) {
    float floats[CRM_LANES];
    crm_lanes_store(floats, lanes);
    return floats[lane];
}

// Every row of the scene, with matrix = J M^-1 J^T + compliance and speed = J v.
static struct {
    int count;
    struct dense_row {
        crmd_jacobian_row jacobian;
        const int *body;
        const crmd_constraint_row_x8 *wide;
        int lane;
    } rows[MAX_ROWS];
    double matrix[MAX_ROWS][MAX_ROWS], speed[MAX_ROWS];
} dense;

// J_i M^-1 J_k^T.
static double dense_product(const struct dense_row *i, const struct dense_row *k) {
    double sum = 0;
    for (int side_i = 0; side_i < 2; side_i++) {
        for (int side_k = 0; side_k < 2; side_k++) {
            const int body = i->body[side_i];
            if (!body || body != k->body[side_k]) continue;
            const crmd_inverse_mass *inverse = &scene.world->bodies.inverse_mass[body];
            const double linear = crmd_dot(i->jacobian.linear, crmd_mul(inverse->linear, k->jacobian.linear));
            const double angular = crmd_spin_dot(i->jacobian.angular[side_i],
                                                 crmd_inertia_apply(inverse->angular, k->jacobian.angular[side_k]));
            sum += side_i == side_k ? linear + angular : -(linear + angular);
        }
    }
    return sum;
}

static void build_dense(void) {
    dense.count = 0;
    for (int r = 0; r < scene.span.runs; r++) {
        const crmd_joint_batch *batch = &scene.batches[r];
        for (int lane = 0; lane < scene.runs[r].count; lane++) {
            crmd_jacobian_row rows[CRMD_JOINT_ROWS];
            joint_rows(batch->joint[lane], rows);
            const int *body = scene.world->joints.edge[batch->joint[lane]].body;
            for (int i = 0; i < batch->layout.rows; i++)
                dense.rows[dense.count++] = (struct dense_row){rows[i], body, &batch->rows[i], lane};
        }
    }
    const crmd_velocity *v = scene.world->bodies.velocity;
    for (int i = 0; i < dense.count; i++) {
        const struct dense_row *row = &dense.rows[i];
        for (int k = 0; k < dense.count; k++) dense.matrix[i][k] = dense_product(row, &dense.rows[k]);
        dense.matrix[i][i] += lane_of(row->wide->compliance, row->lane);
        dense.speed[i] = crmd_jacobian_row_speed(&row->jacobian, &v[row->body[0]], &v[row->body[1]]);
    }
}

// Gaussian elimination for matrix impulse = -speed. The matrix is positive definite, so it needs no pivoting.
static void solve_dense(double *impulse) {
    for (int i = 0; i < dense.count; i++) {
        for (int k = i + 1; k < dense.count; k++) {
            const double factor = dense.matrix[k][i] / dense.matrix[i][i];
            for (int j = i; j < dense.count; j++) dense.matrix[k][j] -= factor * dense.matrix[i][j];
            dense.speed[k] -= factor * dense.speed[i];
        }
    }
    for (int i = dense.count - 1; i >= 0; i--) {
        double sum = -dense.speed[i];
        for (int j = i + 1; j < dense.count; j++) sum -= dense.matrix[i][j] * impulse[j];
        impulse[i] = sum / dense.matrix[i][i];
    }
}

static void the_factors_of_one_joint_multiply_back_to_its_matrix(void **state) {
    (void)state;
    for (int seed = 0; seed < 100; seed++) {
        begin_scene(seed);
        const int a = seed % 2 ? add_body() : 0;
        add_random_joint(a, add_body());
        prepare_batches();
        build_dense();
        const crmd_joint_batch *batch = &scene.batches[0];
        crmd_factor_joints(&scene.links, &scene.context, &scene.batches[0], true);
        double lower[CRMD_DOFS][CRMD_DOFS] = {{0}};
        for (int i = 0; i < dense.count; i++) {
            for (int j = 0; j < i; j++) lower[i][j] = -lane_of(batch->factors[crmd_factor_count(i) + j], 0);
            lower[i][i] = 1;
        }
        for (int i = 0; i < dense.count; i++) {
            for (int k = 0; k < dense.count; k++) {
                double sum = 0;
                for (int j = 0; j < dense.count; j++)
                    sum += lower[i][j] * lower[k][j] / lane_of(batch->rows[j].effective_mass, 0);
                assert_close(sum, dense.matrix[i][k], 1e-5 * sqrt(dense.matrix[i][i] * dense.matrix[k][k]));
            }
        }
    }
}

// One pass in and out, with no bias. `error` is relative to the largest impulse.
static void assert_one_pass_matches_dense(double error) {
    static double wanted[MAX_ROWS];
    prepare_batches();
    assert_int_equal(scene.span.tree_runs, scene.span.runs);
    build_dense();
    solve_dense(wanted);
    for (int r = 0; r < scene.span.runs; r++) {
        crmd_factor_joints(&scene.links, &scene.context, &scene.batches[r], true);
        crmd_solve_inwards(scene.world, &scene.context, &scene.batches[r], false);
    }
    for (int r = scene.span.runs - 1; r >= 0; r--) crmd_solve_outwards(&scene.links, &scene.batches[r]);
    double largest = 0;
    for (int i = 0; i < dense.count; i++) largest = fmax(largest, fabs(wanted[i]));
    assert_true(largest > 0);
    for (int i = 0; i < dense.count; i++)
        assert_close(lane_of(dense.rows[i].wide->delta_impulse, dense.rows[i].lane), wanted[i], error * largest);
}

static void one_pass_over_a_forest_gives_the_impulses_of_a_dense_solve(void **state) {
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        begin_scene(seed);
        for (int tree = 0; tree <= seed % 3; tree++) {
            const int count = 2 + random_int(&scene.random, 13), first = add_random_tree(count);
            if (random_int(&scene.random, 2)) add_random_joint(0, first + random_int(&scene.random, count));
        }
        assert_one_pass_matches_dense(1e-4);
    }
}

// Its rows can be redundant, so that only their compliance keeps the matrix from being singular.
static void a_tree_that_is_fixed_in_several_places_is_solved_in_one_pass_too(void **state) {
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        begin_scene(seed);
        add_random_tree(10);
        for (int i = 0; i < 3; i++) add_random_joint(0, 1 + random_int(&scene.random, 10));
        assert_one_pass_matches_dense(1e-3);
    }
}

static void limits_that_bear_a_load_are_solved_as_locked_rows(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        begin_scene(seed);
        for (int i = 0; i < 8; i++) {
            const int parent = i ? 1 + random_int(&scene.random, i) : 0, child = add_body();
            crmd_joint_def def = random_joint_def(CRM_HINGE_JOINT, parent, child);
            def.turn.limited = true;
            def.turn.high = 1;
            // A warm start at the lower limit, with more impulse than the pass takes back.
            const int joint = add_joint_from(&def);
            scene.world->joints.forces[joint].row[CRMD_DOFS - 1].limit = 100 / SUBSTEP;
        }
        assert_one_pass_matches_dense(1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_of_every_kind_is_the_derivative_of_its_position),
        cmocka_unit_test(a_hinges_rows_are_exact_even_when_its_axes_are_out_of_line),
        cmocka_unit_test(a_joint_with_a_small_gap_makes_no_net_torque),
        cmocka_unit_test(a_new_joint_has_no_error_and_one_locked_row_for_each_freedom_it_removes),
        cmocka_unit_test(every_joint_is_ordered_once_and_a_level_shares_no_body),
        cmocka_unit_test(a_hub_with_more_joints_in_loops_than_there_are_colours_is_still_ordered),
        cmocka_unit_test(a_joint_in_a_tree_is_the_last_of_one_of_its_bodies),
        cmocka_unit_test(the_joints_in_loops_are_those_of_the_two_core),
        cmocka_unit_test(each_joint_to_the_world_after_the_first_closes_a_loop_unless_it_is_a_grab),
        cmocka_unit_test(a_tree_that_hangs_from_one_joint_has_that_joint_last),
        cmocka_unit_test(runs_cover_the_order_with_joints_of_one_layout_and_level),
        cmocka_unit_test(the_factors_of_one_joint_multiply_back_to_its_matrix),
        cmocka_unit_test(one_pass_over_a_forest_gives_the_impulses_of_a_dense_solve),
        cmocka_unit_test(a_tree_that_is_fixed_in_several_places_is_solved_in_one_pass_too),
        cmocka_unit_test(limits_that_bear_a_load_are_solved_as_locked_rows),
    };
    return cmocka_run_group_tests(tests, NULL, end_scene);
}

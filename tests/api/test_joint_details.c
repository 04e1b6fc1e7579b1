// What general joints, paths, gears, racks and pulleys share: their copies, their drawing and their refusals.
#include "joints.h"
#include "refusal.h"

#include <stdlib.h>

enum { KINDS = 7 };

static crmd_joint add_path(crmd_world *world, crmd_body rider, int count) {
    crmd_vec points[12];
    for (int i = 0; i < count; i++)
        points[i] = xyz(sin(2 * PI * i / count), 5 - cos(2 * PI * i / count), 0.1 * (i % 2));
    return crmd_joint_create(world, &(crmd_joint_def){CRM_PATH_JOINT, the_world, rider, points[0],
                                                      .path = {points, count, true, NULL}, .locks = CRM_LOCK_ROTATION,
                                                      .slide = {.motor_speed = 9, .motor_force = 50}});
}

// One of each, all moving.
static crmd_world *workshop(crmd_joint joints[KINDS]) {
    crmd_world *world = earth();
    crmd_body parts[8];
    for (int i = 0; i < COUNT(parts); i++)
        parts[i] = add_part(world, box(0.5, 0.3, 0.2), i < 6 ? xy(i + 1, 0) : xy(0, 4), i + 1);
    const crmd_joint motor = join(world, CRM_HINGE_JOINT, the_world, parts[0], xy(1, 0));
    crmd_joint_set_drive(world, motor, CRM_TURN, &(crm_drive){.motor_speed = 30, .motor_force = 90});
    join(world, CRM_HINGE_JOINT, the_world, parts[1], xy(2, 0));
    crmd_joint_create(world, &(crmd_joint_def){CRM_SLIDER_JOINT, the_world, parts[2], xy(3, 0), .axis = xy(0, 1)});
    const crmd_joint_def defs[] = {
        {CRM_GEAR_JOINT, parts[0], parts[1], .axis = z_axis(), .ratio = 1.7f},
        {CRM_RACK_JOINT, parts[1], parts[2], .axis = xy(0, 1), .axle = z_axis(), .ratio = 20},
        {CRM_PULLEY_JOINT, parts[2], parts[3], xy(3, 0), xy(4, 0), .pulley_a = xy(3, 9), .pulley_b = xy(5, 9)},
        {CRM_GENERAL_JOINT, parts[3], parts[4], xy(4.5, 0), .locks = CRM_LOCK_X, .slide_y = {.frequency = 2}},
        {CRM_WELD_JOINT, parts[4], parts[5], xy(5.5, 0), .turn = {.frequency = 3}}};
    joints[0] = add_path(world, parts[6], 7);
    for (int i = 0; i < COUNT(defs); i++) joints[1 + i] = crmd_joint_create(world, &defs[i]);
    joints[KINDS - 1] = add_path(world, parts[7], 12);
    return world;
}

static crmd_world *saved_and_loaded(const crmd_world *world) {
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    crmd_world_save(world, bytes, size);
    crmd_world *loaded = crmd_world_load(bytes, size, &(crmd_world_def){.log.write = fail_on_message});
    free(bytes);
    return loaded;
}

// Each round destroys a joint, which moves the details and the knots of others.
TEST(snapshots_and_saved_worlds_go_on_alike) {
    crmd_joint joints[KINDS];
    crmd_world *world = workshop(joints);
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    for (int round = 0; round < KINDS; round++) {
        if (round == 1)
            crmd_body_teleport(world, crmd_joint_read(world, joints[KINDS - 1]).body_b,
                               (crmd_pose){.position = xy(2, 5)});
        assert_ok(crmd_world_snapshot(world, snapshot));
        crmd_world *loaded = saved_and_loaded(world);
        run(world, 0.5);
        run(loaded, 0.5);
        const uint64_t hash = crmd_world_hash(world);
        assert_int_equal(crmd_world_hash(loaded), hash);
        crmd_joint_destroy(world, joints[KINDS - 1]);
        assert_ok(crmd_world_restore(world, snapshot));
        run(world, 0.5);
        assert_int_equal(crmd_world_hash(world), hash);
        crmd_world_destroy(loaded);
        assert_at_most(gap_of(world, joints[KINDS - 1]), 0.005);
        crmd_joint_destroy(world, joints[round]);
    }
    crmd_snapshot_destroy(snapshot);
    crmd_world_destroy(world);
}

typedef struct ink {
    crmd_vec point;
    double nearest;
} ink;

static void note_line(void *user, crmd_vec from, crmd_vec to, CRM_MAYBE_UNUSED crm_color color) {
    ink *seen = user;
    seen->nearest = fmin(seen->nearest, fmin(crmd_distance(from, seen->point), crmd_distance(to, seen->point)));
}

// A pulley, the top of a path, and where the teeth of the gears and of the rack would be.
TEST(ropes_paths_and_pitch_circles_are_drawn) {
    crmd_joint joints[KINDS];
    crmd_world *world = workshop(joints);
    const crmd_vec points[] = {xy(5, 9), xy(0, 6), xy(1 + 1 / 2.7, 0), xy(2.05, 0)};
    for (int i = 0; i < COUNT(points); i++) {
        ink seen = {points[i], INFINITY};
        crmd_world_draw(world, &(crmd_draw){.line = note_line, .user = &seen, .show = CRM_DRAW_JOINTS});
        assert_at_most(seen.nearest, 1e-4);
    }
    crmd_world_destroy(world);
}

#define assert_joint_refused(words, kind, ...)                                                                         \
    assert_refused(scene,                                                                                              \
                   !crmd_joint_create(scene->world, &(crmd_joint_def){kind, the_world, scene->body, __VA_ARGS__}).id,  \
                   words)

TEST(unsound_definitions_are_refused) {
    refusal_scene *scene = *state;
    const crmd_vec twice[] = {xy(0, 0), xy(1, 0), xy(1, 0)}, back[] = {xy(0, 0), xy(2, 0), xy(1, 0)},
                   far[] = {xy(0, 0), xy(NAN, 0)};
    assert_joint_refused("frame_b use_frames", CRM_WELD_JOINT, .frame_b.position = xy(1, 0));
    assert_joint_refused("frame_a.position", CRM_WELD_JOINT, .use_frames = true, .frame_a.position = xy(NAN, 0));
    assert_joint_refused("ratio weld", CRM_WELD_JOINT, .ratio = 2);
    assert_joint_refused("length weld", CRM_WELD_JOINT, .length = 2);
    assert_joint_refused("locks weld", CRM_WELD_JOINT, .locks = CRM_LOCK_X);
    assert_joint_refused("turn.limited weld", CRM_WELD_JOINT, .turn = limits(0, 1));
    assert_joint_refused("slide_y weld", CRM_WELD_JOINT, .slide_y.frequency = 1);
    assert_joint_refused("slide_y locks", CRM_GENERAL_JOINT, .slide_y.frequency = 1, .locks = CRM_LOCK_Y);
    assert_joint_refused("ratio", CRM_RACK_JOINT, .axis = xy(1, 0), .axle = z_axis());
    assert_joint_refused("axis rack", CRM_RACK_JOINT, .ratio = 1);
    assert_joint_refused("ratio", CRM_GEAR_JOINT, .axis = z_axis(), .ratio = 1e9f);
    assert_joint_refused("ratio", CRM_PULLEY_JOINT, .ratio = -1);
    assert_joint_refused("pulley_b", CRM_PULLEY_JOINT, .pulley_b = xy(INFINITY, 0));
    assert_joint_refused("path.count", CRM_PATH_JOINT, .path = {twice, 2, true, NULL});
    assert_joint_refused("path.points null", CRM_PATH_JOINT, .path.count = 2);
    assert_joint_refused("path.points[1] [2] one place", CRM_PATH_JOINT, .path = {twice, 3, false, NULL});
    assert_joint_refused("doubles back path.points[1]", CRM_PATH_JOINT, .path = {back, 3, false, NULL});
    assert_joint_refused("path.points[1]", CRM_PATH_JOINT, .path = {far, 2, false, NULL});
    if (IS_3D) assert_joint_refused("path.ups[0]", CRM_PATH_JOINT, .path = {twice, 2, false, twice});
}

TEST(unsound_changes_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_joint hinge = join(world, CRM_HINGE_JOINT, the_world, scene->body, xy(0, 0));
    set_baseline(scene);
    assert_bad_argument(scene, crmd_joint_set_ratio(world, hinge, 2), "set_ratio hinge");
    assert_bad_argument(scene, crmd_joint_set_motor_speed(world, hinge, CRM_SLIDE_Y, 1), "set_motor_speed slide_y");
    assert_bad_argument(scene, crmd_joint_set_motor_force(world, hinge, CRM_TURN, -1), "set_motor_force");
    assert_bad_argument(scene, crmd_joint_set_limits(world, hinge, CRM_TURN, 1, 0), "set_limits reversed");
    assert_bad_argument(scene, crmd_joint_set_spring(world, hinge, CRM_TURN, NAN, 0), "set_spring frequency");
    assert_bad_handle(scene, crmd_joint_set_spring_target(world, (crmd_joint){0}, CRM_TURN, 0), "set_spring_target");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshots_and_saved_worlds_go_on_alike),
        cmocka_unit_test(ropes_paths_and_pitch_circles_are_drawn),
        SCENE_TEST(unsound_definitions_are_refused),
        SCENE_TEST(unsound_changes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

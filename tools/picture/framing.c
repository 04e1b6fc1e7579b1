// Frames the dynamic bodies, their trails and the scenery near them. It leaves out strays: bodies that fell off the
// world, or went far from the rest, and would shrink all else to a dot.
#include "framing.h"

#include <stdlib.h>

enum {
    TRAIL_SUBJECTS = 64, // points of each shown trail that count towards the frame
    RIG_SUBJECTS = 32    // and of each rig or set of particles
};

// A body is a dot in a frame that is so many times its size, and near what is within so many.
static const double dot_ratio = 100, near_ratio = 8;

typedef struct survey {
    const crmd_figures *figures;
    const crmd_world *world;
    const scene_file *scene;
    const motion_trails *trails;
    crmd_framing framing;
    vector up;      // zero with no gravity
    double bottom;  // the least height of the scenery and of where the bodies start
    double abyss;   // what falls below this height has fallen off the world
    double largest; // size of a dynamic shape
    bool *is_stray; // for each body
} survey;

static void add_subject(survey *all, vector center, double radius) {
    if (isfinite(length(center) + radius)) all->framing.subjects[all->framing.count++] = (ball){center, radius};
}

static ball enclose_subjects(const survey *all) {
    return all->framing.count ? enclose(all->framing.subjects, all->framing.count) : (ball){0};
}

static ball ball_around(const survey *all, const crmd_figure *figure) {
    const crmd_bounds bounds = crmd_shape_bounds(all->world, figure->shape);
    const vector low = crmd_lift(bounds.min), high = crmd_lift(bounds.max);
    return (ball){mix(low, high, 0.5), distance(low, high) / 2};
}

static vector corner_of(const survey *all, const crmd_figure *figure, int corner) {
    const crmd_bounds bounds = crmd_shape_bounds(all->world, figure->shape);
    const vector low = crmd_lift(bounds.min), high = crmd_lift(bounds.max);
    return (vector){corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z};
}

static bool is_plane(const survey *all, const crmd_figure *figure) {
    return crmd_shape_geometry(all->world, figure->shape).type == CRM_PLANE;
}

// Nothing can fall off it, even if it slopes.
static bool is_endless_ground(const survey *all, const crmd_figure *figure) {
    if (!is_plane(all, figure) || crmd_shape_is_sensor(all->world, figure->shape)) return false;
    const crmd_pose turn = {.rotation = crmd_shape_pose(all->world, figure->shape).rotation};
    return dot(crmd_lift(crmd_to_world(turn, crmd_shape_geometry(all->world, figure->shape).normal)), all->up) > 0;
}

static bool holds(ball region, vector point) { return distance(region.center, point) <= region.radius; }
static vector start_of(const survey *all, int body) { return trails_position(all->trails, body, 0); }
static vector end_of(const survey *all, int body) {
    return trails_position(all->trails, body, all->trails->samples - 1);
}

static bool is_sinking(const survey *all, int body) {
    return dot(end_of(all, body), all->up) < all->bottom &&
           dot(crmd_lift(crmd_body_velocity(all->world, (crmd_body){all->scene->bodies[body].id})), all->up) < 0;
}

// A character or a vehicle is the action wherever it goes.
static bool is_steered(const survey *all, int body) {
    const scene_body *entry = &all->scene->bodies[body];
    return entry->is_character || crmd_vehicle_exists(all->world, (crmd_body){entry->id});
}

static bool is_fixed(const survey *all, crmd_body body) {
    return !body.id || crmd_body_type(all->world, body) == CRM_STATIC;
}

// The fixed points that bodies hang from. Returns false when memory runs out.
static bool add_pivots(survey *all) {
    const int count = crmd_world_joints(all->world, NULL, 0);
    crmd_joint *joints = malloc(((size_t)count + 1) * sizeof *joints);
    if (!joints) return false;
    crmd_world_joints(all->world, joints, count);
    for (int i = 0; i < count; i++) {
        const crmd_joint_state joint = crmd_joint_read(all->world, joints[i]);
        if (joint.type == CRM_PULLEY_JOINT) {
            add_subject(all, crmd_lift(joint.pulley_a), 0);
            add_subject(all, crmd_lift(joint.pulley_b), 0);
        } else if (is_fixed(all, joint.body_a) || is_fixed(all, joint.body_b)) {
            add_subject(all, crmd_lift(is_fixed(all, joint.body_a) ? joint.anchor_a : joint.anchor_b), 0);
        }
    }
    free(joints);
    return true;
}

// The subjects are so far the pivots. A pendulum swings below the bottom, but by less than its distance from those.
static void find_abyss(survey *all) {
    const crmd_figure *const first = all->figures->at, *const end = first + all->figures->count;
    const int pivots = all->framing.count;
    bool has_ground = pivots > 0 || all->scene->rig_count > 0;
    all->bottom = INFINITY;
    for (const crmd_figure *figure = first; figure < end; figure++) {
        if (is_endless_ground(all, figure)) all->bottom = -INFINITY;
        has_ground |= figure->type != CRM_DYNAMIC;
        all->bottom = fmin(all->bottom, dot(start_of(all, figure->body), all->up));
        for (int i = 0; figure->type != CRM_DYNAMIC && !is_plane(all, figure) && i < 1 << CRMD_DIMENSIONS; i++)
            all->bottom = fmin(all->bottom, dot(corner_of(all, figure, i), all->up));
    }
    for (const crmd_figure *figure = first; figure < end; figure++) {
        if (figure->type != CRM_DYNAMIC) continue;
        add_subject(all, start_of(all, figure->body), ball_around(all, figure).radius);
        has_ground |= !is_sinking(all, figure->body);
    }
    all->abyss = has_ground ? all->bottom - 2 * enclose_subjects(all).radius : -INFINITY;
    all->framing.count = pivots;
}

static int nearer_first(const void *a, const void *b) {
    const double x = ((const ball *)a)->radius, y = ((const ball *)b)->radius;
    return (x > y) - (x < y);
}

// How far from `origin` the body in the middle of the ranking is, or the nearer of two. It spoils the balls.
static double median_travel(ball *balls, int count, vector origin) {
    for (int i = 0; i < count; i++) balls[i].radius = distance(balls[i].center, origin);
    qsort(balls, (size_t)count, sizeof *balls, nearer_first);
    return count ? balls[(count - 1) / 2].radius : 0;
}

static void find_strays(survey *all) {
    const crmd_figure *const first = all->figures->at, *const end = first + all->figures->count;
    const int pivots = all->framing.count;
    for (const crmd_figure *figure = first; figure < end; figure++)
        if (figure->type == CRM_DYNAMIC) add_subject(all, start_of(all, figure->body), 0);
    const ball start = enclose_subjects(all);
    all->framing.count = pivots;
    for (const crmd_figure *figure = first; figure < end; figure++) {
        if (figure->type != CRM_DYNAMIC) continue;
        const ball shape = ball_around(all, figure);
        all->is_stray[figure->body] = is_sinking(all, figure->body) && dot(shape.center, all->up) < all->abyss;
        if (!all->is_stray[figure->body]) add_subject(all, shape.center, shape.radius);
        all->largest = fmax(all->largest, 2 * shape.radius);
    }
    ball *const ends = all->framing.subjects + pivots;
    const ball crowd = enclose_crowd(ends, all->framing.count - pivots);
    const double travel = median_travel(ends, all->framing.count - pivots, start.center);
    const ball near_start = {start.center, fmax(dot_ratio * all->largest, fmax(6 * start.radius, 4 * travel))};
    all->framing.count = pivots;
    for (const crmd_figure *figure = first; figure < end; figure++) {
        if (figure->type != CRM_DYNAMIC || is_steered(all, figure->body)) continue;
        const vector center = ball_around(all, figure).center;
        all->is_stray[figure->body] |= !holds(crowd, center) || !holds(near_start, center);
    }
}

static void add_trail(survey *all, int body, ball region, double least_height) {
    for (int k = 0; k < TRAIL_SUBJECTS; k++) {
        const vector point = trails_position(all->trails, body, k * all->trails->samples / TRAIL_SUBJECTS);
        if (!k || (holds(region, point) && dot(point, all->up) >= least_height)) add_subject(all, point, 0);
    }
}

// Of a stray's trail, only the part that is near the others and above the bottom counts.
static void add_bodies(survey *all) {
    const motion_trails *trails = all->trails;
    const ball everywhere = {.radius = INFINITY};
    bool all_strayed = true;
    for (const crmd_figure *figure = all->figures->at; figure < all->figures->at + all->figures->count; figure++) {
        if (figure->type != CRM_DYNAMIC || all->is_stray[figure->body]) continue;
        const ball shape = ball_around(all, figure);
        add_subject(all, shape.center, shape.radius);
        all_strayed = false;
    }
    for (int i = 0; i < trails->shown_count; i++)
        if (!all->is_stray[trails->shown[i]]) add_trail(all, trails->shown[i], everywhere, -INFINITY);
    ball others = all_strayed ? everywhere : enclose_subjects(all);
    others.radius = fmax(others.radius, near_ratio * all->largest);
    for (int i = 0; i < trails->shown_count; i++)
        if (all->is_stray[trails->shown[i]])
            add_trail(all, trails->shown[i], others, all_strayed ? all->abyss : all->bottom);
}

// A rig has fallen off the world if even its highest point is falling through the abyss.
static void add_rig(survey *all, crmd_rig rig) {
    const int last = crmd_rig_points(all->world, rig, NULL, 0) - 1, before = all->framing.count;
    bool has_fallen = all->figures->count > 0;
    for (int k = 0; k < RIG_SUBJECTS; k++) {
        const int point = k * last / (RIG_SUBJECTS - 1);
        const vector position = crmd_lift(crmd_rig_point_position(all->world, rig, point));
        has_fallen &= dot(position, all->up) < all->abyss &&
                      dot(crmd_lift(crmd_rig_point_velocity(all->world, rig, point)), all->up) < 0;
        add_subject(all, position, 0);
    }
    if (has_fallen) all->framing.count = before;
}

static void add_particles(survey *all, crmd_particles set) {
    crmd_vec points[RIG_SUBJECTS];
    const int count = crmd_particles_read(all->world, set, points, NULL, NULL, RIG_SUBJECTS);
    for (int k = 0; k < count && k < RIG_SUBJECTS; k++)
        if (!all->figures->count || dot(crmd_lift(points[k]), all->up) >= all->abyss)
            add_subject(all, crmd_lift(points[k]), 0);
}

// Scenery is framed whole if it is near the action and of like size: a ramp or a room, but not a huge floor.
static void add_scenery(survey *all) {
    const ball action = all->scene->is_level ? (ball){0} : enclose_subjects(all);
    for (const crmd_figure *figure = all->figures->at; figure < all->figures->at + all->figures->count; figure++) {
        if (figure->type == CRM_DYNAMIC || is_plane(all, figure)) continue;
        const ball whole = ball_around(all, figure);
        if (action.radius > 0 && distance(whole.center, action.center) + whole.radius > 2.2 * action.radius) continue;
        for (int i = 0; i < 1 << CRMD_DIMENSIONS; i++) add_subject(all, corner_of(all, figure, i), 0);
    }
}

crmd_framing crmd_frame_action(const crmd_figures *figures, const scene_file *scene, const motion_trails *trails) {
    const crmd_world *world = figures->world;
    survey all = {figures, world, scene, trails, .up = unit(times(crmd_lift(crmd_world_gravity(world)), -1))};
    const size_t most = ((size_t)figures->count << CRMD_DIMENSIONS) + (size_t)TRAILS_SHOWN * TRAIL_SUBJECTS +
                        (size_t)(scene->rig_count + scene->particle_set_count) * RIG_SUBJECTS +
                        2 * (size_t)crmd_world_joints(world, NULL, 0) + 1;
    all.framing.subjects = malloc(most * sizeof(ball));
    all.is_stray = calloc((size_t)scene->body_count + 1, sizeof(bool));
    if (all.framing.subjects && all.is_stray && add_pivots(&all)) {
        find_abyss(&all);
        find_strays(&all);
        add_bodies(&all);
        for (int i = 0; i < scene->rig_count; i++) add_rig(&all, (crmd_rig){scene->rig_ids[i]});
        for (int i = 0; i < scene->particle_set_count; i++)
            add_particles(&all, (crmd_particles){scene->particle_ids[i]});
        add_scenery(&all);
        if (all.framing.count == 0) add_subject(&all, (vector){0}, 0);
        if (enclose_subjects(&all).radius == 0) all.framing.subjects[0].radius = 1;
    } else {
        free(all.framing.subjects);
        all.framing.subjects = NULL;
    }
    free(all.is_stray);
    return all.framing;
}

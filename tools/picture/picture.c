// Paints a world through the engine's debug drawing.
#include "picture.h"

#include "../view/landmarks.h"
#include "framing.h"
#include "weather.h"

#include <stdlib.h>

enum { WIDTH = 1280 * CANVAS_OVERSAMPLING, HEIGHT = 800 * CANVAS_OVERSAMPLING, FLAT = CRMD_DIMENSIONS == 2 };

// The marks of more than this many would hide the bodies.
enum { MOST_JOINTS_SHOWN = 200 };

// How the shape that is being drawn looks.
typedef struct shape_pen {
    canvas *image;
    paint fill, ink;
    bool round;    // a ball or capsule, shaded smoothly around the axis below
    bool revolved; // a cylinder or cone, whose faces keep their slope along that axis
    vector axis_start, axis_end;
} shape_pen;

void crmd_picture_record(motion_trails *trails, const crmd_world *world, const scene_file *scene, int step, bool last) {
    vector *positions = trails_sample(trails, step, last);
    for (int i = 0; positions && i < scene->body_count; i++)
        positions[i] = crmd_lift(crmd_body_center(world, (crmd_body){scene->bodies[i].id}));
}

// Colours run through the spectrum in the order of the file, so the picture shows how the bodies were mixed.
static vector body_color(const scene_file *scene, int body) {
    static const vector stops[] = {{0.25, 0.6, 1}, {0.2, 0.85, 0.75}, {1, 0.85, 0.3}, {1, 0.55, 0.25}, {1, 0.35, 0.5}};
    const double place = 4 * (body + 0.5) / scene->body_count;
    return mix(stops[(int)place], stops[(int)place + 1], place - floor(place));
}

static shape_pen choose_pen(canvas *image, const crmd_world *world, const scene_file *scene,
                            const crmd_figure *figure) {
    static const vector scenery = {0.3, 0.35, 0.46}, machinery = {0.6, 0.48, 0.9}, sensor = {0.4, 0.95, 0.55};
    vector color = figure->type == CRM_STATIC ? scenery : machinery;
    if (figure->type == CRM_DYNAMIC) color = body_color(scene, figure->body);
    if (crmd_shape_is_sensor(world, figure->shape)) color = sensor;

    shape_pen pen = {.image = image, .fill = {color, 1, figure->type == CRM_STATIC}};
    const paint highlight = {.color = mix(color, (vector){1, 1, 1}, 0.3), .opacity = FLAT ? 1 : 0.4};
    pen.ink = figure->type == CRM_DYNAMIC && !FLAT ? (paint){.color = times(color, 0.3), .opacity = 0.5} : highlight;
    if (FLAT) pen.fill.color = times(color, 0.72);
    if (figure->see_through) pen.fill.opacity = FLAT ? 0.2 : 0.08;

    const crmd_geometry geometry = crmd_shape_geometry(world, figure->shape);
    const crmd_pose pose = crmd_shape_pose(world, figure->shape);
    pen.round = geometry.type == CRM_BALL || geometry.type == CRM_CAPSULE;
    pen.revolved = geometry.type == CRM_CYLINDER || geometry.type == CRM_CONE;
    const crmd_vec up = {.y = 1};
    pen.axis_start = crmd_lift(crmd_to_world(pose, geometry.a));
    pen.axis_end = crmd_lift(crmd_to_world(pose, pen.revolved ? up : geometry.b));
    // With light on it, a curved or endless surface reads better without its wire frame.
    if (!FLAT && !figure->see_through && (geometry.radius > 0 || geometry.type == CRM_PLANE)) pen.ink.opacity = 0;
    return pen;
}

static void make_corners(const shape_pen *pen, const crmd_vec points[3], surface_point corners[3]) {
    for (int i = 0; i < 3; i++) corners[i].position = crmd_lift(points[i]);
    const vector first = corners[0].position, axis = minus(pen->axis_end, pen->axis_start);
    const vector front = cross(minus(corners[1].position, first), minus(corners[2].position, first));
    for (int i = 0; i < 3; i++) {
        const vector offset = minus(corners[i].position, pen->axis_start);
        const double share = length(axis) > 0 ? clamp(dot(offset, axis) / dot(axis, axis), 0, 1) : 0;
        corners[i].normal = pen->round ? along(offset, axis, -share) : front;
        if (!pen->revolved) continue;
        const vector spoke = along(offset, axis, -dot(offset, axis)), across = along(front, axis, -dot(front, axis));
        // An apex, and the middle of a cap, have no spoke.
        if (length(spoke) > 1e-3 * length(offset))
            corners[i].normal = along(minus(front, across), unit(spoke), length(across));
    }
}

static void cast_shadow(void *user, crmd_vec a, crmd_vec b, crmd_vec c, crm_color color) {
    (void)color;
    const shape_pen *pen = user;
    canvas_shadow(pen->image, (surface_point[3]){
                                  {.position = crmd_lift(a)}, {.position = crmd_lift(b)}, {.position = crmd_lift(c)}});
}

// Shapes are drawn in opaque black. The engine fades that for one-way and decorative parts, and colours sensor tiles.
static paint tint(paint base, crm_color color) {
    if (color.g) base.color = times((vector){color.r, color.g, color.b}, 1.0 / UINT8_MAX);
    base.opacity *= (double)color.a / UINT8_MAX;
    return base;
}

static void fill_triangle(void *user, crmd_vec a, crmd_vec b, crmd_vec c, crm_color color) {
    const shape_pen *pen = user;
    surface_point corners[3];
    make_corners(pen, (crmd_vec[]){a, b, c}, corners);
    canvas_triangle(pen->image, corners, tint(pen->fill, color));
}

static void ink_line(void *user, crmd_vec from, crmd_vec to, crm_color color) {
    const shape_pen *pen = user;
    if (pen->ink.opacity > 0)
        canvas_line(pen->image, crmd_lift(from), crmd_lift(to), FLAT ? 1.4 : 1, tint(pen->ink, color));
}

static void draw_figures(canvas *image, const crmd_figures *figures, const scene_file *scene, crmd_draw draw,
                         bool see_through) {
    for (const crmd_figure *figure = figures->at; figure < figures->at + figures->count; figure++) {
        if (figure->see_through != see_through) continue;
        // A plane has no edge for light to get around: as a wall or ceiling it would darken everything.
        if (draw.triangle == cast_shadow && crmd_shape_geometry(figures->world, figure->shape).type == CRM_PLANE)
            continue;
        shape_pen pen = choose_pen(image, figures->world, scene, figure);
        draw.user = &pen;
        crmd_shape_draw(figures->world, figure->shape, &draw, (crm_color){.a = UINT8_MAX});
    }
}

static void draw_wheels(canvas *image, const crmd_world *world, const scene_file *scene, crmd_draw draw) {
    shape_pen pen = {.image = image,
                     .fill = {{0.16, 0.17, 0.2}, 1, false},
                     .ink = {.color = {0.75, 0.78, 0.85}, .opacity = FLAT ? 1 : 0.35}};
    draw.user = &pen;
    for (int i = 0; i < scene->body_count; i++) {
        const crmd_body body = {scene->bodies[i].id};
        if (crmd_vehicle_exists(world, body) && crmd_body_is_enabled(world, body))
            crmd_vehicle_draw(world, body, &draw, (crm_color){.a = UINT8_MAX});
    }
}

static void draw_trails(canvas *image, const motion_trails *trails, const scene_file *scene) {
    for (int i = 0; i < trails->shown_count; i++)
        trails_paint(trails, trails->shown[i], image, body_color(scene, trails->shown[i]));
}

// Returns false when memory runs out.
static bool draw_rig(canvas *image, const crmd_world *world, crmd_rig rig) {
    const paint thread = {.color = {0.95, 0.92, 0.8}, .opacity = 0.9};
    const int count = crmd_rig_sticks(world, rig, NULL, 0);
    crmd_stick *sticks = malloc(((size_t)count + 1) * sizeof *sticks);
    if (!sticks) return false;
    crmd_rig_sticks(world, rig, sticks, count);
    // A weave has more sticks than points, and needs a finer line.
    const double width = count > crmd_rig_points(world, rig, NULL, 0) ? 1 : 2.5;
    for (int i = 0; i < count; i++)
        if (!sticks[i].cut)
            canvas_line(image, crmd_lift(crmd_rig_point_position(world, rig, sticks[i].a)),
                        crmd_lift(crmd_rig_point_position(world, rig, sticks[i].b)), width, thread);
    free(sticks);
    return true;
}

static void ink_joint(void *image, crmd_vec from, crmd_vec to, crm_color color) {
    const paint ink = {.color = times((vector){color.r, color.g, color.b}, 1 / 255.0), .opacity = color.a / 255.0};
    canvas_line(image, crmd_lift(from), crmd_lift(to), 1.2, ink);
}

static void mark_point(void *user, const char *name, crmd_vec position) {
    (void)name;
    canvas *image = user;
    const paint ink = {.color = {1, 0.85, 0.3}, .opacity = 1};
    const vector point = crmd_lift(position);
    const double arm = image->subject.radius / 150;
    for (int slope = -1; slope <= 1; slope += 2) {
        const vector stroke = along(image->screen.view.right, image->screen.view.up, slope);
        canvas_line(image, along(point, stroke, arm), along(point, stroke, -arm), 2, ink);
    }
}

static void compose(canvas *image, crmd_figures *figures, const motion_trails *trails, const scene_file *scene) {
    // Beyond this, everything is out of the frame or lost in the haze.
    const vector reach = times((vector){1, 1, 1}, 3 * image->subject.radius), center = image->subject.center;
    const crmd_bounds view = {crmd_lower(minus(center, reach)), crmd_lower(plus(center, reach))};
    const crmd_draw fills = {.triangle = fill_triangle, .view = view}, lines = {.line = ink_line, .view = view};
    if (FLAT) {
        draw_trails(image, trails, scene);
    } else {
        crmd_figures_open_walls(figures, trails, image->screen.view.eye, view);
        draw_figures(image, figures, scene, (crmd_draw){.triangle = cast_shadow, .view = view}, false);
        draw_wheels(image, figures->world, scene, (crmd_draw){.triangle = cast_shadow, .view = view});
    }
    draw_figures(image, figures, scene, fills, false);
    draw_figures(image, figures, scene, lines, false);
    draw_wheels(image, figures->world, scene, fills);
    draw_wheels(image, figures->world, scene, lines);
    if (!FLAT) draw_trails(image, trails, scene);
    draw_figures(image, figures, scene, fills, true);
    draw_figures(image, figures, scene, lines, true);
    if (crmd_world_stats(figures->world).joints <= MOST_JOINTS_SHOWN)
        crmd_world_draw(figures->world, &(crmd_draw){.line = ink_joint, .user = image, .show = CRM_DRAW_JOINTS});
}

bool crmd_picture_write(motion_trails *trails, const crmd_world *world, const scene_file *scene, FILE *stream) {
    trails_choose(trails);
    crmd_figures figures;
    canvas image = {0};
    const crmd_framing framing =
        crmd_figures_create(&figures, world, scene) ? crmd_frame_action(&figures, scene, trails) : (crmd_framing){0};
    bool done = framing.subjects != NULL;
    if (done) {
        const vector gravity = crmd_lift(crmd_world_gravity(world));
        const camera view =
            FLAT ? camera_for_2d(WIDTH, HEIGHT, crmd_view_is_y_down(world, scene), framing.subjects, framing.count)
                 : camera_for_3d(WIDTH, HEIGHT, gravity, framing.subjects, framing.count);
        done = canvas_create(&image, view, upward(gravity), enclose(framing.subjects, framing.count));
    }
    if (done) {
        compose(&image, &figures, trails, scene);
        crmd_view_visit_points(world, scene, mark_point, &image);
        for (int i = 0; done && i < scene->rig_count; i++)
            done = draw_rig(&image, world, (crmd_rig){scene->rig_ids[i]});
        done = done && crmd_paint_weather(&image, world, scene) && canvas_write_png(&image, stream);
    }
    canvas_destroy(&image);
    free(framing.subjects);
    crmd_figures_destroy(&figures);
    return done;
}

// Builds the parts that scenes share.
#include "props.h"

#include <math.h>

// Steele, Lea and Flood's SplitMix64.
float uniform(rng *random, float low, float high) {
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return low + (high - low) * (float)((bits ^ bits >> 31) >> 40) * 0x1p-24f;
}

vector uniform_vector(rng *random, float limit) {
    vector v;
    v.x = uniform(random, -limit, limit);
    v.y = uniform(random, -limit, limit);
    v.z = uniform(random, -limit, limit);
    return v;
}

vector cube(float side) { return (vector){side, side, side}; }

static vector with_axis(vector v, int axis, float value) {
    *(axis == 0 ? &v.x : axis == 1 ? &v.y : &v.z) = value;
    return v;
}

scene_body *add_solid(scene *s, body_kind kind, vector position, scene_shape shape) {
    scene_body *body = scene_add_body(s, kind, position);
    scene_add_shape(s, shape);
    return body;
}

void add_floor(scene *s, float width) {
    add_solid(s, BODY_STATIC, (vector){0, -0.5f, 0}, box_shape((vector){width, 1, width}));
}

void add_bin(scene *s, float half_width, float height) {
    const float outside = 2 * half_width + 2;
    s->half_width = half_width;
    add_floor(s, outside);
    for (int axis = 0; axis < s->dimensions; axis += 2)
        for (int side = -1; side <= 1; side += 2)
            add_solid(s, BODY_STATIC, with_axis((vector){0, height / 2, 0}, axis, (float)side * (half_width + 0.5f)),
                      box_shape(with_axis((vector){outside, height, outside}, axis, 1)));
}

void add_walls(scene *s, float half_width, float thickness, scene_shape wall) {
    s->closed = true;
    s->half_width = half_width;
    for (int axis = 0; axis < s->dimensions; axis++)
        for (int side = -1; side <= 1; side += 2) {
            wall.size = with_axis(cube(2 * (half_width + thickness)), axis, thickness);
            wall.offset = with_axis(cube(0), axis, (float)side * (half_width + thickness / 2));
            scene_add_shape(s, wall);
        }
}

// Corners on a circle, roughly evenly spaced, or anywhere on a sphere.
static scene_shape rock_shape(int dimensions, rng *random, float radius) {
    scene_shape rock = empty_hull_shape();
    rock.point_count = dimensions == 2 ? 6 : 12;
    for (int i = 0; i < rock.point_count; i++) {
        const float turns = dimensions == 2 ? ((float)i + uniform(random, -0.3f, 0.3f)) / 6 : uniform(random, 0, 1);
        const float z = dimensions == 2 ? 0 : uniform(random, -1, 1), ring = radius * sqrtf(1 - z * z);
        rock.points[i] = (vector){ring * cosf(TAU * turns), ring * sinf(TAU * turns), radius * z};
    }
    return rock;
}

scene_shape mixed_shape(int dimensions, rng *random, int index) {
    switch (index % 4) {
    case 0: return ball_shape(0.3f);
    case 1: return box_shape(cube(0.55f));
    case 2: return capsule_shape((vector){0.18f, 0, 0}, 0.18f);
    default: return rock_shape(dimensions, random, 0.35f);
    }
}

vector cell_position(const scene *s, rng *random, int index, int side, float pitch, float bottom) {
    const int per_layer = s->dimensions == 2 ? side : side * side;
    const int layer = index / per_layer, column = index % side, row = index % per_layer / side;
    const float middle = (float)(side - 1) / 2;
    const vector jitter = uniform_vector(random, 0.02f);
    return (vector){((float)column - middle) * pitch + jitter.x, bottom + (float)layer * pitch,
                    ((float)row - middle) * pitch + jitter.z};
}

// A capsule from (x0, y0), where it is joined to its parent, to (x1, y1).
typedef struct doll_bone {
    int parent;
    float x0, y0, x1, y1, radius, mass;
    bool hinge;
} doll_bone;

static const doll_bone doll_bones[] = {
    {-1, 0, 0.95f, 0, 1.15f, 0.13f, 12, false},          // hips
    {0, 0, 1.15f, 0, 1.45f, 0.14f, 22, false},           // chest
    {1, 0, 1.55f, 0, 1.7f, 0.1f, 5, false},              // head
    {0, -0.1f, 0.95f, -0.1f, 0.5f, 0.07f, 8, false},     // left thigh
    {3, -0.1f, 0.5f, -0.1f, 0.05f, 0.05f, 4, true},      // shin
    {1, -0.2f, 1.45f, -0.5f, 1.45f, 0.045f, 2, false},   // arm
    {5, -0.5f, 1.45f, -0.85f, 1.45f, 0.04f, 1.5f, true}, // forearm
    {0, 0.1f, 0.95f, 0.1f, 0.5f, 0.07f, 8, false},       // and the same on the right
    {7, 0.1f, 0.5f, 0.1f, 0.05f, 0.05f, 4, true},
    {1, 0.2f, 1.45f, 0.5f, 1.45f, 0.045f, 2, false},
    {9, 0.5f, 1.45f, 0.85f, 1.45f, 0.04f, 1.5f, true},
};

static float capsule_volume(int dimensions, float half_length, float radius) {
    const float disc = TAU / 2 * radius * radius;
    return dimensions == 2 ? disc + 4 * half_length * radius : disc * (2 * half_length + radius * 4 / 3);
}

void add_doll(scene *s, vector feet, vector velocity, int group) {
    const int first = s->body_count;
    for (size_t i = 0; i < sizeof doll_bones / sizeof *doll_bones; i++) {
        const doll_bone *bone = &doll_bones[i];
        const vector half = {(bone->x1 - bone->x0) / 2, (bone->y1 - bone->y0) / 2, 0};
        const vector head = {feet.x + bone->x0, feet.y + bone->y0, feet.z};
        const float reach = hypotf(half.x, half.y);
        scene_shape shape = capsule_shape(half, bone->radius);
        shape.density = bone->mass / capsule_volume(s->dimensions, reach, bone->radius);
        shape.group = group;
        add_solid(s, BODY_DYNAMIC, (vector){head.x + half.x, head.y + half.y, head.z}, shape)->velocity = velocity;
        if (bone->parent < 0) continue;
        const bool hinge = bone->hinge || s->dimensions == 2;
        scene_add_joint(s, (scene_joint){.a = first + bone->parent,
                                         .b = s->body_count - 1,
                                         .anchor = head,
                                         .hinge = hinge,
                                         .turn = hinge ? 1 : 0.4f,
                                         .cone = hinge ? 0 : 1,
                                         .axis = {half.x / reach, half.y / reach, 0}});
    }
}

scene_shape elastic(scene_shape shape) {
    shape.friction = 0;
    shape.restitution = 1;
    return shape;
}

float shape_volume(int dimensions, const scene_shape *shape) {
    const vector size = shape->size, half = shape->half_axis;
    if (shape->kind == SHAPE_BOX) return size.x * size.y * (dimensions == 2 ? 1 : size.z);
    return capsule_volume(dimensions, hypotf(hypotf(half.x, half.y), half.z), shape->radius);
}

scene_shape with_mass(const scene *s, scene_shape shape, float mass) {
    shape.density = mass / shape_volume(s->dimensions, &shape);
    return shape;
}

void add_car(scene *s, vector ground, float speed) {
    const float radius = 0.4f, mass = 400;
    const int chassis = s->body_count, wheels = s->dimensions == 2 ? 2 : 4;
    scene_shape hull = with_mass(s, box_shape((vector){2.6f, 0.4f, 1.4f}), mass);
    scene_shape tyre = with_mass(s, ball_shape(radius), mass / 10);
    hull.group = tyre.group = -1 - chassis;
    tyre.friction = 1;
    add_solid(s, BODY_DYNAMIC, (vector){ground.x, ground.y + 0.6f, ground.z}, hull)->judged = true;
    for (int i = 0; i < wheels; i++) {
        const vector hub = {ground.x + (i % 2 ? 1.0f : -1.0f), ground.y + radius, ground.z + (i / 2 ? 0.8f : -0.8f)};
        add_solid(s, BODY_DYNAMIC, hub, tyre);
        scene_add_joint(s, (scene_joint){.a = chassis,
                                         .b = s->body_count - 1,
                                         .anchor = hub,
                                         .hinge = true,
                                         .motor_speed = -speed / radius,
                                         .motor_torque = 1200 / (float)wheels});
    }
}

vector lane_origin(const scene *s, int lane, int lanes, float pitch) {
    if (s->dimensions == 2) return (vector){0, (float)lane * pitch, 0};
    return (vector){0, 0, ((float)lane - (float)(lanes - 1) / 2) * pitch};
}

vector shifted(vector v, float x, float y) { return (vector){v.x + x, v.y + y, v.z}; }

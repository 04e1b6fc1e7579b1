// A scene described for no engine in particular, so that each is given exactly the same work.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define STEPS_PER_SECOND 60
#define STEP_SECONDS (1.0f / STEPS_PER_SECOND)
#define EARTH_GRAVITY (-9.81f)

enum { MAX_HULL_POINTS = 12 };

// In 2D, z is ignored.
typedef struct vector {
    float x, y, z;
} vector;

typedef enum shape_kind { SHAPE_BALL, SHAPE_BOX, SHAPE_CAPSULE, SHAPE_HULL } shape_kind;

typedef struct scene_shape {
    shape_kind kind;
    float radius;
    vector size, offset; // of a box: its full extents, and its centre in the body's frame
    vector half_axis;    // of a capsule, whose ends are this and its opposite
    vector points[MAX_HULL_POINTS];
    int point_count;
    float density, friction, restitution;
    int group; // shapes that share a negative one never meet
} scene_shape;

typedef enum body_kind { BODY_DYNAMIC, BODY_STATIC, BODY_KINEMATIC } body_kind;

// Every body starts unrotated.
typedef struct scene_body {
    body_kind kind;
    vector position, velocity;
    float spin; // rad/s about z
    bool asleep;
    bool upright;   // it cannot rotate
    bool bullet;    // the peers are asked for their continuous collision against moving bodies
    bool judged;    // the scene's quality figure is about it
    bool car;       // it is a box that faces along x, on the four wheels below
    float steering; // of a car, as a share of full lock
    int first_shape, shape_count;
} scene_body;

// The cars of every engine: m, from the middle of the chassis to a hub at rest; m; and radians at full lock.
static const vector car_hub = {1.4f, -0.3f, 0.85f};
#define CAR_WHEEL_RADIUS 0.33f
#define CAR_WHEEL_WIDTH 0.2f
#define CAR_LOCK 0.6f

// A ball joint, or a hinge about z. In 2D both are hinges.
typedef struct scene_joint {
    int a, b;
    vector anchor;
    bool hinge;
    float turn;         // radians that it may turn or twist either way; zero means no limit
    float cone;         // radians that a ball joint may swing; zero means no limit
    vector axis;        // of the twist and cone; unit
    float motor_speed;  // rad/s of b relative to a, about a hinge
    float motor_torque; // N m; zero means no motor
} scene_joint;

typedef struct scene {
    int dimensions;
    float gravity; // m/s^2 along y
    bool never_sleep;
    bool ray_wheels; // a peer that has the choice casts rays for wheels, and not shapes
    int steps;
    int warm_up;      // steps taken before those that are timed
    float half_width; // of the bin or room, if there is one
    bool closed;      // it is a room, the first body, rather than a bin
    scene_body *bodies;
    scene_shape *shapes;
    scene_joint *joints;
    int body_count, shape_count, joint_count;
    vector *ground_vertices; // of a static chain or mesh, which is not among the bodies; or null
    int *ground_indices;
    int ground_vertex_count, ground_triangle_count;
} scene;

// Adds a body with no shapes. The pointer lasts until the next one is added.
scene_body *scene_add_body(scene *s, body_kind kind, vector position);
// Adds a shape to the newest body.
void scene_add_shape(scene *s, scene_shape shape);
void scene_add_joint(scene *s, scene_joint joint);
void scene_release(scene *s);

// A joint's anchor in the frame of one of its bodies.
vector scene_local_anchor(const scene *s, const scene_joint *joint, int body);

// Shapes of density 1000 and friction 0.6 that do not bounce.
scene_shape ball_shape(float radius);
scene_shape box_shape(vector size);
scene_shape capsule_shape(vector half_axis, float radius);
scene_shape empty_hull_shape(void);

// The parts that scenes are built from.
#pragma once

#include "scene.h"

#include <stdint.h>

#define TAU 6.28318530718f

// Seeded random numbers that are the same on every machine.
typedef struct rng {
    uint64_t state;
} rng;

float uniform(rng *random, float low, float high);
vector uniform_vector(rng *random, float limit);

vector cube(float side);
vector shifted(vector v, float x, float y);
// Slightly jittered places, `side` to a row, filled from the bottom up.
vector cell_position(const scene *s, rng *random, int index, int side, float pitch, float bottom);
// Lanes run along x. They are above each other in 2D, from y = 0, and side by side in 3D, about z = 0.
vector lane_origin(const scene *s, int lane, int lanes, float pitch);

// A ball, a box, a capsule or a rock, by turns. None is more than 0.8 m across.
scene_shape mixed_shape(int dimensions, rng *random, int index);
// The same without friction, and with a restitution of 1.
scene_shape elastic(scene_shape shape);
// These two take any shape but a hull. A 2D shape is one metre thick.
float shape_volume(int dimensions, const scene_shape *shape);
scene_shape with_mass(const scene *s, scene_shape shape, float mass);

// Adds a body of one shape. The pointer lasts until the next one is added.
scene_body *add_solid(scene *s, body_kind kind, vector position, scene_shape shape);
// The top of a floor, and of a bin's floor, is y = 0.
void add_floor(scene *s, float width);
void add_bin(scene *s, float half_width, float height);
// Gives the newest body the walls of a closed cube, made of the same stuff as the box `wall`.
void add_walls(scene *s, float half_width, float thickness, scene_shape wall);
// Eleven capsules, 1.8 m tall with arms spread. Its limbs do not hit each other.
void add_doll(scene *s, vector feet, vector velocity, int group);
// A judged chassis, 2.8 m long with its wheels, whose motors drive it along x at `speed`.
void add_car(scene *s, vector ground, float speed);

// Every feature of the generator. A new one is a line here, and a function of that name.
#pragma once

#include "parts.h"

enum { ANY_FORCE = OUTSIDE_FORCE | ENERGY_SOURCE, ANY_CHANGE = ANY_FORCE | OVERLAP };

// X(name, kind, weight, most parts, traits)
#define FEATURES(X)                                                                                                    \
    X(frictionless_floor, SLIDING_GROUND, 1, 1, FRICTIONLESS_FLOOR)                                                    \
    X(plane_floor, OPEN_GROUND, 2, 1, OUTSIDE_FORCE)                                                                   \
    X(box_floor, OPEN_GROUND, 3, 1, OUTSIDE_FORCE)                                                                     \
    X(terrain_floor, OPEN_GROUND, 3, 1, OUTSIDE_FORCE | TERRAIN)                                                       \
    X(box_room, CLOSED_GROUND, 5, 1, OUTSIDE_FORCE)                                                                    \
    X(plane_room, CLOSED_GROUND, 1, 1, OUTSIDE_FORCE)                                                                  \
    X(surface_room, CLOSED_GROUND, 2, 1, OUTSIDE_FORCE | TERRAIN)                                                      \
    X(tile_room, CLOSED_GROUND, 2, 1, OUTSIDE_FORCE | TERRAIN)                                                         \
    X(struck_joint, JOINT_GROUND, 1, 3, MEASURED_JOINT | JOINTS | MOTORS | BREAKING | MOTION)                          \
    X(column, ITEM, 8, 19, 0)                                                                                          \
    X(pyramid, ITEM, 3, 3, 0)                                                                                          \
    X(loaded_plank, ITEM, 6, 3, 0)                                                                                     \
    X(resting_bodies, ITEM, 4, 4, 0)                                                                                   \
    X(thrown_bodies, ITEM, 16, 6, MOTION)                                                                              \
    X(large_body, ITEM, 5, 1, MOTION)                                                                                  \
    X(concave_bodies, ITEM, 5, 3, MOTION)                                                                              \
    X(overlapping_bodies, ITEM, 4, 12, MOTION | OVERLAP)                                                               \
    X(obstacle, ITEM, 4, 1, OUTSIDE_FORCE)                                                                             \
    X(brittle_bodies, ITEM, 7, 5, MOTION | OVERLAP)                                                                    \
    X(bullets, ITEM, 3, 3, MOTION | ANY_CHANGE)                                                                        \
    X(rough_terrain, ITEM, 7, 4, OUTSIDE_FORCE | TERRAIN | MOTION)                                                     \
    X(platform, ITEM, 14, 5, OUTSIDE_FORCE | KINEMATICS)                                                               \
    X(door, ITEM, 4, 2, OUTSIDE_FORCE | KINEMATICS)                                                                    \
    X(pusher, ITEM, 12, 3, KINEMATICS | KINEMATIC_MOTION)                                                              \
    X(jointed_chain, ITEM, 12, 7, JOINTS | MOTION)                                                                     \
    X(jointed_tree, ITEM, 4, 6, JOINTS | MOTION)                                                                       \
    X(jointed_loops, ITEM, 4, 4, JOINTS | MOTION)                                                                      \
    X(vehicle, ITEM, 3, 1, JOINTS | MOTION)                                                                            \
    X(car, ITEM, 8, 1, 0)                                                                                              \
    X(bridge, ITEM, 9, 8, JOINTS | MOTION | OUTSIDE_FORCE)                                                             \
    X(gear_train, ITEM, 3, 4, JOINTS | MOTION)                                                                         \
    X(hoist, ITEM, 2, 1, JOINTS | MOTION | OUTSIDE_FORCE)                                                              \
    X(track, ITEM, 3, 3, JOINTS | MOTION)                                                                              \
    X(humanoid, ITEM, 3, 1, JOINTS | MOTION)                                                                           \
    X(skeleton, ITEM, 3, 5, JOINTS | MOTION)                                                                           \
    X(rope, ITEM, 6, 12, RIGS | MOTION)                                                                                \
    X(cloth, ITEM, 4, 5, RIGS | MOTION)                                                                                \
    X(ring, ITEM, 2, 6, RIGS | MOTION)                                                                                 \
    X(stick_figure, ITEM, 2, 1, RIGS | MOTION | ANY_FORCE)                                                             \
    X(character, ITEM, 8, 1, CHARACTERS | KINEMATIC_MOTION)                                                            \
    X(passenger, ITEM, 8, 1, CHARACTERS | ENERGY_SOURCE | MOTION)                                                      \
    X(region, ITEM, 4, 1, REGIONS | MOTION | ANY_FORCE)                                                                \
    X(particle_set, ITEM, 3, 8, PARTICLES | MOTION)                                                                    \
    X(destroy_body, EDIT, 8, 1, 0)                                                                                     \
    X(set_awake, EDIT, 10, 1, 0)                                                                                       \
    X(set_never_sleep, EDIT, 5, 1, NEVER_SLEEP)                                                                        \
    X(set_type, EDIT, 8, 1, ANY_CHANGE | CRUSHING)                                                                     \
    X(set_enabled, EDIT, 8, 1, OVERLAP)                                                                                \
    X(teleport, EDIT, 8, 1, OVERLAP)                                                                                   \
    X(move_to, EDIT, 6, 1, KINEMATIC_MOTION)                                                                           \
    X(set_velocity, EDIT, 8, 1, 0)                                                                                     \
    X(set_angular_velocity, EDIT, 4, 1, 0)                                                                             \
    X(apply_impulse, EDIT, 6, 1, 0)                                                                                    \
    X(apply_force, EDIT, 4, 1, ANY_FORCE)                                                                              \
    X(set_constant_force, EDIT, 2, 1, ENERGY_SOURCE)                                                                   \
    X(set_effects, EDIT, 3, 1, ANY_FORCE)                                                                              \
    X(set_mass, EDIT, 4, 1, ENERGY_SOURCE)                                                                             \
    X(set_locks, EDIT, 3, 1, ANY_FORCE | CRUSHING)                                                                     \
    X(set_damping, EDIT, 2, 1, OUTSIDE_FORCE)                                                                          \
    X(drop_through, EDIT, 2, 1, OVERLAP)                                                                               \
    X(add_shape, EDIT, 4, 1, OVERLAP)                                                                                  \
    X(destroy_shape, EDIT, 5, 1, ANY_CHANGE)                                                                           \
    X(set_filter, EDIT, 5, 1, OVERLAP)                                                                                 \
    X(set_material, EDIT, 4, 1, ENERGY_SOURCE)                                                                         \
    X(change_shape, EDIT, 9, 1, ANY_CHANGE | CRUSHING)                                                                 \
    X(set_max_impulse, EDIT, 4, 1, OVERLAP)                                                                            \
    X(set_conveyor, EDIT, 3, 1, ENERGY_SOURCE | MOTION)                                                                \
    X(set_stop_at_hit, EDIT, 2, 1, ANY_CHANGE)                                                                         \
    X(set_ignoring, EDIT, 4, 1, OVERLAP)                                                                               \
    X(set_tile, EDIT, 6, 1, TERRAIN | ANY_CHANGE)                                                                      \
    X(paint, EDIT, 2, 1, TERRAIN | ANY_CHANGE)                                                                         \
    X(edit_surface, EDIT, 5, 1, TERRAIN | ANY_CHANGE | CRUSHING)                                                       \
    X(join_bodies, EDIT, 6, 1, JOINTS | OVERLAP)                                                                       \
    X(assemble_bodies, EDIT, 2, 1, JOINTS | OVERLAP | ENERGY_SOURCE)                                                   \
    X(grab_body, EDIT, 2, 1, JOINTS | ANY_FORCE)                                                                       \
    X(destroy_joint, EDIT, 4, 1, JOINTS | OVERLAP)                                                                     \
    X(set_joint_drive, EDIT, 4, 1, JOINTS | ENERGY_SOURCE)                                                             \
    X(set_joint_target, EDIT, 2, 1, JOINTS | ENERGY_SOURCE)                                                            \
    X(set_joint_breaking, EDIT, 2, 1, JOINTS | BREAKING)                                                               \
    X(drive_ragdoll, EDIT, 2, 1, JOINTS | MOTORS | ENERGY_SOURCE)                                                      \
    X(pose_ragdoll, EDIT, 1, 1, JOINTS | OVERLAP)                                                                      \
    X(pull_ragdoll, EDIT, 1, 1, JOINTS | ANY_FORCE)                                                                    \
    X(destroy_ragdoll, EDIT, 1, 1, JOINTS)                                                                             \
    X(push_rig_point, EDIT, 2, 1, RIGS)                                                                                \
    X(pin_rig_point, EDIT, 2, 1, RIGS | ANY_CHANGE)                                                                    \
    X(attach_rig_point, EDIT, 2, 1, RIGS | ANY_CHANGE)                                                                 \
    X(release_rig_point, EDIT, 1, 1, RIGS | OVERLAP)                                                                   \
    X(cut_rig, EDIT, 2, 1, RIGS)                                                                                       \
    X(destroy_rig, EDIT, 1, 1, RIGS)                                                                                   \
    X(steer_character, EDIT, 4, 1, CHARACTERS)                                                                         \
    X(turn_character, EDIT, 1, 1, CHARACTERS | ANY_CHANGE)                                                             \
    X(reshape_character, EDIT, 3, 1, CHARACTERS | OVERLAP)                                                             \
    X(carry_or_throw, EDIT, 3, 1, CHARACTERS | ANY_FORCE)                                                              \
    X(drive_vehicle, EDIT, 4, 1, 0)                                                                                    \
    X(refit_vehicle, EDIT, 1, 1, ANY_CHANGE)                                                                           \
    X(remove_wheels, EDIT, 1, 1, 0)                                                                                    \
    X(change_region, EDIT, 2, 1, REGIONS | ANY_FORCE)                                                                  \
    X(change_particles, EDIT, 2, 1, PARTICLES)                                                                         \
    X(explode, EDIT, 3, 1, 0)                                                                                          \
    X(set_gravity, EDIT, 2, 1, ANY_FORCE)                                                                              \
    X(set_pairing, EDIT, 1, 1, 0)                                                                                      \
    X(add_label, EDIT, 1, 1, 0)                                                                                        \
    X(sleep_everything, EDIT, 4, 1, 0)

#define DECLARE_FEATURE(name, kind, weight, most_parts, traits) void name(scene *s);
FEATURES(DECLARE_FEATURE)

// The fields of the records of forces, rigs, particles, characters and labels in a saved world. See save/layouts.h.
#pragma once

#include "base/archive.h"
#include "carom/carom.h"
#include "features/characters/records.h"
#include "features/particles/records.h"
#include "features/rigs/records.h"
#include "serialize/layouts.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/world.h"

CRM_MAYBE_UNUSED static const crm_field crmd_floor_layout[] = {
    CRM_CHOICE(crmd_floor, footing, CRM_MEANING, CRM_FLOOR_DRIVING),
    CRM_KEPT(crmd_floor, friction, CRM_AS_NUMBER),
    CRM_KEPT(crmd_floor, rolling_resistance, CRM_AS_NUMBER),
    CRM_KEPT(crmd_floor, spin_friction, CRM_AS_NUMBER),
    CRM_KEPT(crmd_floor, gravity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_floor, wheelbase, CRM_AS_NUMBER),
    CRM_KEPT(crmd_floor, steering, CRM_AS_NUMBER),
    CRM_END(crmd_floor, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_effects_layout[] = {
    CRM_FLAG(crmd_effects, own_gravity, CRM_MEANING),
    CRM_KEPT(crmd_effects, gravity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_effects, linear_drag, CRM_AS_NUMBER),
    CRM_KEPT(crmd_effects, quadratic_drag, CRM_AS_NUMBER),
    CRM_KEPT(crmd_effects, thrust, CRM_AS_NUMBER),
    CRM_KEPT(crmd_effects, thrust_point, CRM_AS_NUMBER),
    CRM_KEPT(crmd_effects, brake, CRM_AS_NUMBER),
    CRM_KEPT(crmd_effects, brake_torque, CRM_AS_NUMBER),
    CRM_NESTED(crmd_effects, floor, CRM_MEANING, crmd_floor_layout),
    CRM_END(crmd_effects, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_field_force_layout[] = {
    CRM_CACHED(crmd_field_force, acceleration, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, torque, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, linear_damping, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, angular_damping, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, drive, CRM_AS_FLOAT),
    CRM_END(crmd_field_force, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_region_record_layout[] = {
    CRM_KEPT(crmd_region_record, slot, CRM_AS_INDEX),
    CRM_CHOICE(crmd_region_record, type, CRM_MEANING, CRM_PLANE),
    CRM_KEPT(crmd_region_record, ignore, CRM_AS_WORD),
    CRM_KEPT(crmd_region_record, replaces_gravity, CRM_AS_WORD),
    CRM_KEPT(crmd_region_record, position, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, axes, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, half, CRM_AS_NUMBER),
    CRM_NESTED(crmd_region_record, bounds, CRM_MEANING, crmd_bounds_layout),
    CRM_KEPT(crmd_region_record, gravity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, flow, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, attraction, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, attraction_radius, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_region_record, drag, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_region_record, density, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_region_record, drag_coefficient, CRM_AS_AMOUNT),
    CRM_END(crmd_region_record, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_point_layout[] = {
    CRM_KEPT(crmd_point, position, CRM_AS_NUMBER), CRM_KEPT(crmd_point, velocity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_point, inverse_mass, CRM_AS_AMOUNT), CRM_END(crmd_point, "before tie root leash")};

CRM_MAYBE_UNUSED static const crm_field crmd_point_delta_layout[] = {CRM_CACHED(crmd_point_delta, delta, CRM_AS_NUMBER),
                                                                     CRM_END(crmd_point_delta, "inverse_mass")};

CRM_MAYBE_UNUSED static const crm_field crmd_stick_layout[] = {CRM_KEPT(crmd_stick, a, CRM_AS_INDEX),
                                                               CRM_KEPT(crmd_stick, b, CRM_AS_INDEX),
                                                               CRM_KEPT(crmd_stick, length, CRM_AS_AMOUNT),
                                                               CRM_KEPT(crmd_stick, compliance, CRM_AS_AMOUNT),
                                                               CRM_KEPT(crmd_stick, tear_strain, CRM_AS_AMOUNT),
                                                               CRM_FLAG(crmd_stick, slack, CRM_MEANING),
                                                               CRM_FLAG(crmd_stick, cut, CRM_MEANING),
                                                               CRM_END(crmd_stick, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_bend_layout[] = {
    CRM_KEPT(crmd_bend, a, CRM_AS_INDEX),           CRM_KEPT(crmd_bend, b, CRM_AS_INDEX),
    CRM_KEPT(crmd_bend, c, CRM_AS_INDEX),           CRM_FLAG(crmd_bend, limited, CRM_MEANING),
    CRM_KEPT(crmd_bend, min_angle, CRM_AS_NUMBER),  CRM_KEPT(crmd_bend, max_angle, CRM_AS_NUMBER),
    CRM_KEPT(crmd_bend, compliance, CRM_AS_NUMBER), CRM_END(crmd_bend, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_tie_layout[] = {
    CRM_KEPT(crmd_tie, point, CRM_AS_INDEX), CRM_KEPT(crmd_tie, handle, CRM_AS_LONG),
    CRM_KEPT(crmd_tie, target, CRM_AS_NUMBER), CRM_END(crmd_tie, "body yields")};

CRM_MAYBE_UNUSED static const crm_field crmd_rig_record_layout[] = {
    CRM_KEPT(crmd_rig_record, point_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_rig_record, stick_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_rig_record, bend_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_rig_record, radius, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_rig_record, friction, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_rig_record, damping, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_rig_record, tolerance, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_rig_record, filter, CRM_MEANING, crmd_filter_layout),
    CRM_FLAG(crmd_rig_record, never_sleep, CRM_MEANING),
    CRM_FLAG(crmd_rig_record, awake, CRM_MEANING),
    CRM_FLAG(crmd_rig_record, touched, CRM_CACHE),
    CRM_CACHED(crmd_rig_record, substep_multiplier, CRM_AS_INDEX),
    CRM_CACHED(crmd_rig_record, strain, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, ease_time, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, rest_time, CRM_AS_FLOAT),
    CRM_CACHED(crmd_rig_record, mooring, CRM_AS_FLOAT),
    CRM_NESTED(crmd_rig_record, box, CRM_CACHE, crmd_bounds_layout),
    CRM_CACHED(crmd_rig_record, surround, CRM_AS_LONG),
    CRM_END(crmd_rig_record,
            "point_table stick_table bend_table batch_table group_table batch_count group_count points deltas "
            "first_end sticks links bends batches groups ties tearable tethers_stale moored tears_left")};

CRM_MAYBE_UNUSED static const crm_field crmd_body_proxy_layout[] = {
    CRM_CACHED(crmd_body_proxy, handle, CRM_AS_LONG),
    CRM_CACHED(crmd_body_proxy, visit, CRM_AS_LONG),
    CRM_NESTED(crmd_body_proxy, unapplied_offset, CRM_CACHE, crmd_velocity_layout),
    CRM_CACHED(crmd_body_proxy, hold, CRM_AS_AMOUNT),
    CRM_FLAG(crmd_body_proxy, carried, CRM_CACHE),
    CRM_END(crmd_body_proxy, "start travel acceleration offset gain lag room moves dynamic")};

CRM_MAYBE_UNUSED static const crm_field crmd_emitter_layout[] = {CRM_KEPT(crmd_emitter, position, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, size, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, velocity, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, spread, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, lifetime, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, lifetime_spread, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, rate, CRM_AS_NUMBER),
                                                                 CRM_KEPT(crmd_emitter, body, CRM_AS_LONG),
                                                                 CRM_END(crmd_emitter, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_particles_def_layout[] = {
    CRM_KEPT(crmd_particles_def, capacity, CRM_AS_INDEX),
    CRM_NESTED(crmd_particles_def, emitter, CRM_MEANING, crmd_emitter_layout),
    CRM_KEPT(crmd_particles_def, seed, CRM_AS_WORD),
    CRM_FLAG(crmd_particles_def, own_gravity, CRM_MEANING),
    CRM_KEPT(crmd_particles_def, gravity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, linear_drag, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, quadratic_drag, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, density, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_particles_def, filter, CRM_MEANING, crmd_filter_layout),
    CRM_FLAG(crmd_particles_def, collide, CRM_MEANING),
    CRM_KEPT(crmd_particles_def, radius, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, restitution, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, friction, CRM_AS_NUMBER),
    CRM_END(crmd_particles_def, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_particle_set_layout[] = {
    CRM_NESTED(crmd_particle_set, def, CRM_MEANING, crmd_particles_def_layout),
    CRM_KEPT(crmd_particle_set, count, CRM_AS_INDEX),
    CRM_FLAG(crmd_particle_set, mortal, CRM_MEANING),
    CRM_KEPT(crmd_particle_set, owed, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_particle_set, dice, CRM_AS_LONG),
    CRM_END(crmd_particle_set, "columns stride")};

CRM_MAYBE_UNUSED static const crm_field crmd_hit_layout[] = {CRM_KEPT(crmd_hit, shape, CRM_AS_LONG),
                                                             CRM_KEPT(crmd_hit, body, CRM_AS_LONG),
                                                             CRM_KEPT(crmd_hit, part, CRM_AS_WORD),
                                                             CRM_KEPT(crmd_hit, point, CRM_AS_NUMBER),
                                                             CRM_KEPT(crmd_hit, normal, CRM_AS_NUMBER),
                                                             CRM_KEPT(crmd_hit, distance, CRM_AS_NUMBER),
                                                             CRM_KEPT(crmd_hit, fraction, CRM_AS_NUMBER),
                                                             CRM_FLAG(crmd_hit, started_inside, CRM_MEANING),
                                                             CRM_END(crmd_hit, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_character_state_layout[] = {
    CRM_KEPT(crmd_character_state, velocity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_character_state, up, CRM_AS_UNIT),
    CRM_FLAG(crmd_character_state, on_floor, CRM_MEANING),
    CRM_FLAG(crmd_character_state, on_wall, CRM_MEANING),
    CRM_FLAG(crmd_character_state, on_ceiling, CRM_MEANING),
    CRM_FLAG(crmd_character_state, crushed, CRM_MEANING),
    CRM_FLAG(crmd_character_state, climbing, CRM_MEANING),
    CRM_NESTED(crmd_character_state, floor, CRM_MEANING, crmd_hit_layout),
    CRM_NESTED(crmd_character_state, wall, CRM_MEANING, crmd_hit_layout),
    CRM_NESTED(crmd_character_state, ceiling, CRM_MEANING, crmd_hit_layout),
    CRM_KEPT(crmd_character_state, floor_velocity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_character_state, floor_angular_velocity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_character_state, carried, CRM_AS_LONG),
    CRM_END(crmd_character_state, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_gait_layout[] = {CRM_KEPT(crmd_gait, drift, CRM_AS_NUMBER),
                                                              CRM_KEPT(crmd_gait, grace, CRM_AS_NUMBER),
                                                              CRM_KEPT(crmd_gait, eagerness, CRM_AS_NUMBER),
                                                              CRM_KEPT(crmd_gait, owed, CRM_AS_NUMBER),
                                                              CRM_FLAG(crmd_gait, held, CRM_MEANING),
                                                              CRM_FLAG(crmd_gait, leaping, CRM_MEANING),
                                                              CRM_KEPT(crmd_gait, ladder_layers, CRM_AS_WORD),
                                                              CRM_KEPT(crmd_gait, ladder_tile, CRM_AS_WORD),
                                                              CRM_END(crmd_gait, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_character_layout[] = {
    CRM_KEPT(crmd_character, body, CRM_AS_LONG),
    CRM_KEPT(crmd_character, shape, CRM_AS_LONG),
    CRM_FLAG(crmd_character, top_down, CRM_MEANING),
    CRM_KEPT(crmd_character, floor_cosine, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, step_height, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, snap_distance, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, mass, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, push_force, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_character, state, CRM_MEANING, crmd_character_state_layout),
    CRM_NESTED(crmd_character, frame, CRM_MEANING, crmd_frame_layout),
    CRM_NESTED(crmd_character, drawn, CRM_MEANING, crmd_frame_layout),
    CRM_KEPT(crmd_character, floor_frame, CRM_AS_NUMBER),
    CRM_KEPT(crmd_character, belt, CRM_AS_NUMBER),
    CRM_FLAG(crmd_character, floor_gives_way, CRM_MEANING),
    CRM_FLAG(crmd_character, misplaced, CRM_MEANING),
    CRM_KEPT(crmd_character, grip, CRM_AS_NUMBER),
    CRM_KEPT(crmd_character, leash, CRM_AS_NUMBER),
    CRM_NESTED(crmd_character, gait, CRM_MEANING, crmd_gait_layout),
    CRM_END(crmd_character, "below")};

CRM_MAYBE_UNUSED static const crm_field crmd_label_record_layout[] = {
    CRM_KEPT(crmd_label_record, id, CRM_AS_LONG), CRM_KEPT(crmd_label_record, pose, CRM_AS_NUMBER),
    CRM_KEPT(crmd_label_record, size, CRM_AS_NUMBER), CRM_END(crmd_label_record, "name text")};

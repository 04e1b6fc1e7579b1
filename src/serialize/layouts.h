// How the records of bodies, shapes, pairs, joints, events and labels are stored in a saved world (see base/archive.h).
// What is marked as meaning is frozen: a change to it is a new version of the format. Caches may change with any
// release.
#pragma once

#include "base/archive.h"
#include "carom/carom.h"
#include "dynamics/substeps.h"
#include "geometry/convex_kinds.h"
#include "geometry/probe.h"
#include "geometry/tree_build.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/layouts.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

CRM_MAYBE_UNUSED static const crm_field crmd_principal_inertia_layout[] = {
    CRM_WHOLE(crmd_principal_inertia, CRM_CACHE, CRM_AS_FLOAT), CRM_END(crmd_principal_inertia, "*")};

CRM_MAYBE_UNUSED static const crm_field crmd_mass_layout[] = {
    CRM_KEPT(crmd_mass, mass, CRM_AS_AMOUNT), CRM_KEPT(crmd_mass, center, CRM_AS_NUMBER),
    CRM_KEPT(crmd_mass, inertia, CRM_AS_FLOAT), CRM_END(crmd_mass, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_material_layout[] = {
    CRM_KEPT(crm_material, density, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, friction, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, static_friction, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, restitution, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, rolling_resistance, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, spin_friction, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, softness, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, kick, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, surface_speed, CRM_AS_NUMBER),
    CRM_KEPT(crm_material, id, CRM_AS_WORD),
    CRM_END(crm_material, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_pairing_layout[] = {
    CRM_KEPT(crm_pairing, friction, CRM_AS_AMOUNT), CRM_KEPT(crm_pairing, static_friction, CRM_AS_AMOUNT),
    CRM_KEPT(crm_pairing, restitution, CRM_AS_AMOUNT), CRM_END(crm_pairing, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_pairing_entry_layout[] = {
    CRM_KEPT(crmd_pairing_entry, key, CRM_AS_LONG),
    CRM_NESTED(crmd_pairing_entry, pairing, CRM_MEANING, crmd_pairing_layout), CRM_END(crmd_pairing_entry, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_event_layout[] = {CRM_CHOICE(crmd_event, type, CRM_MEANING, CRM_STOP),
                                                               CRM_KEPT(crmd_event, time, CRM_AS_FLOAT),
                                                               CRM_KEPT(crmd_event, shape_a, CRM_AS_LONG),
                                                               CRM_KEPT(crmd_event, shape_b, CRM_AS_LONG),
                                                               CRM_KEPT(crmd_event, body_a, CRM_AS_LONG),
                                                               CRM_KEPT(crmd_event, body_b, CRM_AS_LONG),
                                                               CRM_KEPT(crmd_event, joint, CRM_AS_LONG),
                                                               CRM_KEPT(crmd_event, rig, CRM_AS_LONG),
                                                               CRM_KEPT(crmd_event, point, CRM_AS_SPAN),
                                                               CRM_KEPT(crmd_event, normal, CRM_AS_SPAN),
                                                               CRM_KEPT(crmd_event, speed, CRM_AS_SPAN),
                                                               CRM_KEPT(crmd_event, impulse, CRM_AS_SPAN),
                                                               CRM_KEPT(crmd_event, energy, CRM_AS_SPAN),
                                                               CRM_KEPT(crmd_event, force, CRM_AS_SPAN),
                                                               CRM_KEPT(crmd_event, stick, CRM_AS_WORD),
                                                               CRM_KEPT(crmd_event, part, CRM_AS_WORD),
                                                               CRM_END(crmd_event, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_body_record_layout[] = {
    CRM_KEPT(crmd_body_record, first_shape, CRM_AS_INDEX),
    CRM_KEPT(crmd_body_record, first_joint, CRM_AS_INDEX),
    CRM_KEPT(crmd_body_record, locks, CRM_AS_INDEX),
    CRM_NESTED(crmd_body_record, mass, CRM_MEANING, crmd_mass_layout),
    CRM_KEPT(crmd_body_record, given_mass, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_body_record, target_time, CRM_AS_DOUBLE),
    CRM_KEPT(crmd_body_record, constant_force, CRM_AS_NUMBER),
    CRM_NESTED(crmd_body_record, shape_mass, CRM_CACHE, crmd_mass_layout),
    CRM_CACHED(crmd_body_record, removed_share, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_record, core_half, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_record, min_inertia, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_record, recovery_time, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_record, pair_halvings, CRM_AS_BYTE),
    CRM_CACHED(crmd_body_record, sole_fixed_shape, CRM_AS_WORD),
    CRM_CACHED(crmd_body_record, first_edge, CRM_AS_INDEX),
    CRM_CACHED(crmd_body_record, ignored_bodies, CRM_AS_INDEX),
    CRM_END(crmd_body_record,
            "pair_count joint_count dynamic_constraints fixed_constraints last_shape shape_count character user_data "
            "rules")};

CRM_MAYBE_UNUSED static const crm_field crmd_load_layout[] = {
    CRM_KEPT(crmd_load, force, CRM_AS_FLOAT), CRM_KEPT(crmd_load, torque, CRM_AS_FLOAT),
    CRM_KEPT(crmd_load, linear_damping, CRM_AS_AMOUNT), CRM_KEPT(crmd_load, angular_damping, CRM_AS_AMOUNT),
    CRM_END(crmd_load, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_field_force_layout[] = {
    CRM_CACHED(crmd_field_force, acceleration, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, torque, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, linear_damping, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, angular_damping, CRM_AS_FLOAT),
    CRM_CACHED(crmd_field_force, drive, CRM_AS_FLOAT),
    CRM_END(crmd_field_force, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_body_sweep_layout[] = {
    CRM_CACHED(crmd_body_sweep, last_delta, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, predicted_delta, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, last_arc, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, predicted_arc, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, sagitta, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, aabb_clearance, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, aabb_slack, CRM_AS_FLOAT),
    CRM_CACHED(crmd_body_sweep, max_extent, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_sweep, convex_radius, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_sweep, min_extent, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_sweep, crowd_time, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_sweep, sleep_time, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_body_sweep, flags, CRM_AS_WORD),
    CRM_END(crmd_body_sweep, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_substep_state_layout[] = {
    CRM_CHOICE(crmd_substep_state, level, CRM_CACHE, CRMD_SUBSTEP_LEVELS - 1),
    CRM_CACHED(crmd_substep_state, spare_time, CRM_AS_AMOUNT), CRM_END(crmd_substep_state, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_inverse_mass_layout[] = {
    CRM_CACHED(crmd_inverse_mass, linear, CRM_AS_AMOUNT), CRM_CACHED(crmd_inverse_mass, angular, CRM_AS_FLOAT),
    CRM_END(crmd_inverse_mass, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_shape_record_layout[] = {
    CRM_CHOICE(crmd_shape_record, type, CRM_MEANING, CRMD_GEOMETRY_TYPES - 1),
    CRM_NESTED(crmd_shape_record, local, CRM_MEANING, crmd_frame_layout),
    CRM_KEPT(crmd_shape_record, radius, CRM_AS_NUMBER),
    CRM_KEPT(crmd_shape_record, half, CRM_AS_NUMBER),
    CRM_KEPT(crmd_shape_record, one_way, CRM_AS_NUMBER),
    CRM_NESTED(crmd_shape_record, material, CRM_MEANING, crmd_material_layout),
    CRM_NESTED(crmd_shape_record, filter, CRM_MEANING, crmd_filter_layout),
    CRM_FLAG(crmd_shape_record, sensor, CRM_MEANING),
    CRM_KEPT(crmd_shape_record, terrain, CRM_AS_INDEX),
    CRM_KEPT(crmd_shape_record, next, CRM_AS_INDEX),
    CRM_FLAG(crmd_shape_record, may_have_pairs, CRM_CACHE),
    CRM_END(crmd_shape_record, "body polytope max_extent min_extent previous user_data rules")};

CRM_MAYBE_UNUSED static const crm_field crmd_leaf_layout[] = {
    CRM_NESTED(crmd_leaf, aabb, CRM_CACHE, crmd_bounds_layout),
    CRM_NESTED(crmd_leaf, previous_aabb, CRM_CACHE, crmd_bounds_layout), CRM_END(crmd_leaf, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_part_kind_record_layout[] = {
    CRM_NESTED(crmd_part_kind_record, shape, CRM_MEANING, crmd_shape_record_layout),
    CRM_FLAG(crmd_part_kind_record, own_material, CRM_MEANING),
    CRM_FLAG(crmd_part_kind_record, no_collision, CRM_MEANING),
    CRM_FLAG(crmd_part_kind_record, fills_cell, CRM_MEANING), CRM_END(crmd_part_kind_record, "bounds")};

CRM_MAYBE_UNUSED static const crm_field crmd_lattice_layout[] = {
    CRM_KEPT(crmd_lattice, origin, CRM_AS_NUMBER), CRM_KEPT(crmd_lattice, size, CRM_AS_NUMBER),
    CRM_KEPT(crmd_lattice, count, CRM_AS_INDEX), CRM_END(crmd_lattice, "")};

// These two make one record. The arrays follow in sections of their own, and the scale is saved with the uses.
CRM_MAYBE_UNUSED static const crm_field crmd_terrain_layout[] = {
    CRM_FLAG(crmd_terrain, one_sided, CRM_MEANING),
    CRM_END(crmd_terrain, "type has_sensor scaled flipped has_stored_rises scale bounds kinds parts shared")};

CRM_MAYBE_UNUSED static const crm_field crmd_terrain_parts_layout[] = {
    CRM_KEPT(crmd_terrain_parts, edit_hash, CRM_AS_LONG),
    CRM_NESTED(crmd_terrain_parts, lattice, CRM_MEANING, crmd_lattice_layout),
    CRM_END(crmd_terrain_parts, "bounds build_hash cells mesh field")};

CRM_MAYBE_UNUSED static const crm_field crmd_pair_layout[] = {
    CRM_CACHED(crmd_pair, shape, CRM_AS_INDEX),
    CRM_CACHED(crmd_pair, next, CRM_AS_INDEX),
    CRM_CACHED(crmd_pair, part, CRM_AS_WORD),
    CRM_CACHED(crmd_pair, event_part, CRM_AS_INDEX),
    CRM_CACHED(crmd_pair, initial_overlap, CRM_AS_AMOUNT),

    CRM_CACHED(crmd_pair, separation, CRM_AS_FLOAT),
    CRM_CACHED(crmd_pair, skip_separation, CRM_AS_FLOAT),
    CRM_CACHED(crmd_pair, event_time, CRM_AS_FLOAT),
    CRM_CACHED(crmd_pair, event_step, CRM_AS_WORD),
    CRM_CACHED(crmd_pair, cache, CRM_AS_LONG),
    CRM_CACHED(crmd_pair, traits, CRM_AS_BYTE),
    CRM_END(crmd_pair, "slop core_depth crowd_restitution next_free previous toi_pair kind missing_sub_pairs toi_part "
                       "core_sweep first_toi")};

CRM_MAYBE_UNUSED static const crm_field crmd_contact_surface_layout[] = {
    CRM_CACHED(crmd_contact_surface, normal, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, radius, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, friction, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, static_friction, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, rolling_resistance, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, spin_friction, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, count, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, touching_distance, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_surface, surface_velocity, CRM_AS_FLOAT),
    CRM_END(crmd_contact_surface, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_contact_forces_layout[] = {
    CRM_CACHED(crmd_contact_forces, friction, CRM_AS_FLOAT), CRM_CACHED(crmd_contact_forces, torque, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_forces, normal, CRM_AS_FLOAT),
    CRM_CACHED(crmd_contact_forces, total_normal_impulse, CRM_AS_FLOAT), CRM_END(crmd_contact_forces, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_manifold_cache_layout[] = {
    CRM_CACHED(crmd_manifold_cache, recycle_distance, CRM_AS_FLOAT),
    CRM_CACHED(crmd_manifold_cache, max_extent, CRM_AS_FLOAT), CRM_CACHED(crmd_manifold_cache, slop, CRM_AS_FLOAT),
    CRM_CACHED(crmd_manifold_cache, core_separation, CRM_AS_FLOAT), CRM_END(crmd_manifold_cache, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_contact_anchors_layout[] = {
    CRM_CACHED(crmd_contact_anchors, on, CRM_AS_FLOAT), CRM_END(crmd_contact_anchors, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_contact_layout[] = {
    CRM_NESTED(crmd_contact_record, surface, CRM_CACHE, crmd_contact_surface_layout),
    CRM_NESTED(crmd_contact_record, forces, CRM_CACHE, crmd_contact_forces_layout),
    CRM_NESTED(crmd_contact_record, cache, CRM_CACHE, crmd_manifold_cache_layout),
    CRM_NESTED(crmd_contact_record, points, CRM_CACHE, crmd_contact_anchors_layout), CRM_END(crmd_contact_record, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_drive_layout[] = {
    CRM_FLAG(crm_drive, limited, CRM_MEANING),         CRM_KEPT(crm_drive, low, CRM_AS_NUMBER),
    CRM_KEPT(crm_drive, high, CRM_AS_NUMBER),          CRM_KEPT(crm_drive, motor_speed, CRM_AS_NUMBER),
    CRM_KEPT(crm_drive, motor_force, CRM_AS_NUMBER),   CRM_KEPT(crm_drive, frequency, CRM_AS_NUMBER),
    CRM_KEPT(crm_drive, damping_ratio, CRM_AS_NUMBER), CRM_KEPT(crm_drive, target, CRM_AS_NUMBER),
    CRM_KEPT(crm_drive, spring_force, CRM_AS_NUMBER),  CRM_END(crm_drive, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_joint_setting_layout[] = {
    CRM_CHOICE(crmd_joint_setting, type, CRM_MEANING, CRMD_JOINT_KINDS - 1),
    CRM_NESTED(crmd_joint_setting, drive, CRM_MEANING, crmd_drive_layout),
    CRM_KEPT(crmd_joint_setting, grabbed_mass, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_joint_setting, break_force, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_joint_setting, break_torque, CRM_AS_AMOUNT),
    CRM_END(crmd_joint_setting, "detail user_data")};

CRM_MAYBE_UNUSED static const crm_field crmd_joint_edge_layout[] = {
    CRM_KEPT(crmd_joint_edge, body, CRM_AS_INDEX),
    CRM_KEPT(crmd_joint_edge, next, CRM_AS_INDEX),
    CRM_FLAG(crmd_joint_edge, collide, CRM_MEANING),
    CRM_FLAG(crmd_joint_edge, separated, CRM_CACHE),
    CRM_FLAG(crmd_joint_edge, motor_running, CRM_CACHE),
    CRM_FLAG(crmd_joint_edge, displaced, CRM_CACHE),
    CRM_FLAG(crmd_joint_edge, braced, CRM_CACHE),
    CRM_FLAG(crmd_joint_edge, tightening, CRM_CACHE),
    CRM_CACHED(crmd_joint_edge, slack_time, CRM_AS_AMOUNT),
    CRM_END(crmd_joint_edge, "previous layout dynamic_sides broken")};

CRM_MAYBE_UNUSED static const crm_field crmd_joint_bases_layout[] = {
    CRM_ADDED(crmd_joint_bases, on, CRM_AS_NUMBER, CRM_DOUBLES_VERSION), CRM_END(crmd_joint_bases, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_joint_frames_layout[] = {
    CRM_NESTED(crmd_joint_frames, frame, CRM_MEANING, crmd_frame_layout),
    CRM_KEPT(crmd_joint_frames, swing_target, CRM_AS_UNIT), CRM_KEPT(crmd_joint_frames, length, CRM_AS_AMOUNT),
    CRM_END(crmd_joint_frames, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_joint_reaction_layout[] = {
    CRM_KEPT(crmd_joint_reaction, angle, CRM_AS_NUMBER),
    CRM_CACHED(crmd_joint_reaction, force, CRM_AS_FLOAT),
    CRM_CACHED(crmd_joint_reaction, torque, CRM_AS_FLOAT),
    CRM_CACHED(crmd_joint_reaction, load_force, CRM_AS_FLOAT),
    CRM_CACHED(crmd_joint_reaction, load_torque, CRM_AS_FLOAT),
    CRM_END(crmd_joint_reaction, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_row_force_layout[] = {
    CRM_CACHED(crmd_row_force, total, CRM_AS_FLOAT), CRM_CACHED(crmd_row_force, spring, CRM_AS_FLOAT),
    CRM_CACHED(crmd_row_force, motor, CRM_AS_FLOAT), CRM_CACHED(crmd_row_force, limit, CRM_AS_FLOAT),
    CRM_END(crmd_row_force, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_joint_forces_layout[] = {
    CRM_NESTED(crmd_joint_forces, reaction, CRM_BOTH, crmd_joint_reaction_layout),
    CRM_NESTED(crmd_joint_forces, row, CRM_CACHE, crmd_row_force_layout),
    CRM_CACHED(crmd_joint_forces, spring_mass, CRM_AS_AMOUNT), CRM_END(crmd_joint_forces, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_label_record_layout[] = {
    CRM_KEPT(crmd_label_record, id, CRM_AS_LONG), CRM_KEPT(crmd_label_record, pose, CRM_AS_NUMBER),
    CRM_KEPT(crmd_label_record, size, CRM_AS_NUMBER),
    CRM_ADDED(crmd_label_record, origin, CRM_AS_DOUBLE, CRM_DOUBLES_VERSION), CRM_END(crmd_label_record, "name text")};

// The one setting that is a choice is a bool.
#define CRMD_SETTING_FIELD(type, name, storage) CRM_FIELD(crmd_world, name, CRM_MEANING, storage, 1, NULL),

// Its tables, arrays and features have sections of their own.
CRM_MAYBE_UNUSED static const crm_field crmd_world_layout[] = {
    CRMD_WORLD_SETTINGS(CRMD_SETTING_FIELD) CRM_ADDED(crmd_world, origin, CRM_AS_DOUBLE, CRM_DOUBLES_VERSION),
    CRM_CACHED(crmd_world, steps, CRM_AS_WORD), CRM_CACHED(crmd_world, seconds, CRM_AS_NUMBER),
    CRM_END(crmd_world, "pool memory report reporting bodies shapes pairs contacts joints pairings events "
                        "event_points event_points_stale pending_events labels stats loaded awake_graph_changed "
                        "aabbs_changed any_continuous "
                        "any_initial_overlap any_teleported any_can_roll any_large_body_bounces any_thinned "
                        "any_in_crowd new_pair_count body_summary any_contact_event "
                        "later_seconds parallel_work step_starts reaction_sums diverged solver impacts "
                        "hooks ignored_pairs passages ruled_pairs any_impulse_limit rules_lack_memory "
                        "joint_details path_knots forces rigs particle_sets characters vehicles features")};

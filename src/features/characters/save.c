// The layouts of characters in a saved world. The loader checks each, and links its body back to it.
// What is marked as meaning is frozen: a change to it is a new version of the format (docs/save-format.md).
#include "features/characters/save.h"

#include "base/memory.h"
#include "base/report.h"
#include "base/slots.h"
#include "features/characters/records.h"
#include "world/layouts.h"
#include "world/records.h"
#include "world/world.h"

static const crm_field crmd_hit_layout[] = {CRM_KEPT(crmd_hit, shape, CRM_AS_LONG),
                                            CRM_KEPT(crmd_hit, body, CRM_AS_LONG),
                                            CRM_KEPT(crmd_hit, part, CRM_AS_WORD),
                                            CRM_KEPT(crmd_hit, point, CRM_AS_NUMBER),
                                            CRM_KEPT(crmd_hit, normal, CRM_AS_NUMBER),
                                            CRM_KEPT(crmd_hit, distance, CRM_AS_NUMBER),
                                            CRM_KEPT(crmd_hit, fraction, CRM_AS_NUMBER),
                                            CRM_FLAG(crmd_hit, started_inside, CRM_MEANING),
                                            CRM_END(crmd_hit, "")};

static const crm_field crmd_character_state_layout[] = {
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

static const crm_field crmd_platformer_state_layout[] = {
    CRM_KEPT(crmd_platformer_state, inherited_velocity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_platformer_state, coyote_time, CRM_AS_NUMBER),
    CRM_KEPT(crmd_platformer_state, jump_buffer, CRM_AS_NUMBER),
    CRM_KEPT(crmd_platformer_state, deferred_fall, CRM_AS_NUMBER),
    CRM_FLAG(crmd_platformer_state, jump_held, CRM_MEANING),
    CRM_FLAG(crmd_platformer_state, jumping, CRM_MEANING),
    CRM_KEPT(crmd_platformer_state, ladder_layers, CRM_AS_WORD),
    CRM_KEPT(crmd_platformer_state, ladder_tile, CRM_AS_WORD),
    CRM_END(crmd_platformer_state, "")};

// All zeros until the character has had a floor.
static const crm_field crmd_floor_frame_layout[] = {CRM_KEPT(crmd_dframe, rot, CRM_AS_NUMBER),
                                                    CRM_KEPT(crmd_dframe, position, CRM_AS_DOUBLE),
                                                    CRM_END(crmd_dframe, "")};

static const crm_field crmd_character_layout[] = {
    CRM_KEPT(crmd_character, body, CRM_AS_LONG),
    CRM_KEPT(crmd_character, shape, CRM_AS_LONG),
    CRM_FLAG(crmd_character, top_down, CRM_MEANING),
    CRM_KEPT(crmd_character, floor_cosine, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, step_height, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, snap_distance, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, mass, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_character, push_force, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_character, state, CRM_MEANING, crmd_character_state_layout),
    CRM_NESTED(crmd_character, frame, CRM_MEANING, crmd_dframe_layout),
    CRM_NESTED(crmd_character, step_frame, CRM_MEANING, crmd_dframe_layout),
    CRM_NESTED(crmd_character, floor_frame, CRM_MEANING, crmd_floor_frame_layout),
    CRM_KEPT(crmd_character, surface_velocity, CRM_AS_NUMBER),
    CRM_FLAG(crmd_character, floor_is_one_way, CRM_MEANING),
    CRM_FLAG(crmd_character, teleported, CRM_MEANING),
    CRM_KEPT(crmd_character, carry_offset, CRM_AS_NUMBER),
    CRM_KEPT(crmd_character, drop_distance, CRM_AS_NUMBER),
    CRM_NESTED(crmd_character, platformer, CRM_MEANING, crmd_platformer_state_layout),
    CRM_ADDED(crmd_character, base, CRM_AS_DOUBLE, CRM_DOUBLES_VERSION),
    CRM_END(crmd_character, "stack_level loan")};

// What version 4 adds, in a section of its own.
static const crm_field crmd_character_drift_layout[] = {CRM_KEPT(crmd_character_state, drift, CRM_AS_NUMBER),
                                                        CRM_KEPT(crmd_character_state, submerged, CRM_AS_AMOUNT),
                                                        CRM_END(crmd_character_state, "")};

static const crm_field crmd_character_motion_layout[] = {CRM_KEPT(crmd_character_motion, velocity, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, own, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, shove, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, resisted, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, withheld, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, travel, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, lead, CRM_AS_NUMBER),
                                                         CRM_KEPT(crmd_character_motion, seconds, CRM_AS_AMOUNT),
                                                         CRM_FLAG(crmd_character_motion, on_foot, CRM_MEANING),
                                                         CRM_FLAG(crmd_character_motion, blocked, CRM_MEANING),
                                                         CRM_FLAG(crmd_character_motion, obstructed, CRM_MEANING),
                                                         CRM_FLAG(crmd_character_motion, on_debris, CRM_MEANING),
                                                         CRM_FLAG(crmd_character_motion, was_loose, CRM_MEANING),
                                                         CRM_FLAG(crmd_character_motion, pressed, CRM_MEANING),
                                                         CRM_END(crmd_character_motion, "")};

static const crm_field crmd_character_dynamics_layout[] = {
    CRM_KEPT(crmd_character, buoyancy, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_character, state, CRM_MEANING, crmd_character_drift_layout),
    CRM_NESTED(crmd_character, motion, CRM_MEANING, crmd_character_motion_layout), CRM_END(crmd_character, "")};

// Whether that section would hold anything but zeros.
static bool crmd_has_character_dynamics(const crmd_characters *all) {
    for (int i = 0; i < all->records.count; i++) {
        const crmd_character *self = &all->records.at[i];
        const crmd_character_motion *motion = &self->motion;
        const crmd_vec vectors[8] = {self->state.drift, motion->velocity, motion->own,    motion->shove,
                                     motion->resisted,  motion->withheld, motion->travel, motion->lead};
        const crmd_vec zero = crmd_zero();
        for (int k = 0; k < CRM_COUNT(vectors); k++)
            if (!crm_same_bytes(&vectors[k], &zero, sizeof zero)) return true;
        if (self->buoyancy > 0 || self->state.submerged > 0 || motion->seconds > 0 || motion->on_foot ||
            motion->blocked || motion->obstructed || motion->on_debris || motion->was_loose || motion->pressed)
            return true;
    }
    return false;
}

static bool crmd_serialize_character_dynamics(crm_archive *archive, crmd_characters *all) {
    for (int i = 0; archive->in && i < all->records.count; i++) {
        crmd_character *self = &all->records.at[i];
        self->buoyancy = self->state.submerged = 0;
        self->state.drift = crmd_zero();
        CRM_CLEAR(self->motion);
        CRM_CLEAR(self->loan);
    }
    if (!crm_has_optional_section(archive, "CDYN", 4, crmd_has_character_dynamics(all))) return true;
    const crm_record_part parts[] = {CRM_EACH(crmd_character_dynamics_layout, all->records.at)};
    return CRM_KNOWN_SECTION(archive, "CDYN", all->records.count, parts) && crm_serialize_records(archive);
}

bool crmd_serialize_characters(crm_archive *archive, crmd_world *world) {
    if (archive->in)
        world->characters = (crmd_characters *)crm_allocate_zeroed(&world->memory, sizeof(crmd_characters));
    if (!crm_expect_memory(archive, world->characters != NULL) || !world->characters ||
        !CRM_SERIALIZE_ARRAY(archive, "CHAR", crmd_character_layout, world->characters->records) ||
        !crmd_serialize_character_dynamics(archive, world->characters))
        return false;
    for (int i = 0; archive->in && i < world->characters->records.count; i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_body_index(world, self->body);
        const int shape = crm_slots_find(&world->shapes.slots, world->tag, self->shape.id);
        if (!body) continue;
        const crmd_shape_record *record = shape ? &world->shapes.record[shape] : NULL;
        if (!crm_expect(archive, !world->bodies.record[body].character, "a body is two characters") ||
            !crm_expect(archive, !record || record->body == body, "a character's shape is not on its body") ||
            !crm_check_positive(archive->call, "mass", self->mass) ||
            !crm_check_range(archive->call, "floor_cosine", self->floor_cosine, CRM_TINY, 1))
            return false;
        world->bodies.record[body].character = i + 1;
    }
    return true;
}

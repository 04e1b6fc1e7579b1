// A game's state, its random numbers, and the digest of all that it sees.
//
// The scenes are compiled with the flags under test, so they do no arithmetic on floats that a compiler could fuse.
// They work in whole hundredths. C leaves the order of arguments and initialisers open, so an expression draws once.
#pragma once

#include "carom/carom.h"

#include <stdio.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { IS_3D = CRMD_DIMENSIONS == 3, LOOSE_BODIES = 28 };

// Handles are the same in any world with the same tag, so those made in building a scene also serve a loaded one.
typedef struct game {
    crmd_world *world;
    uint64_t rng, digest;
    uint32_t event_types; // a bit for each that has been seen
    const char *fault;    // how a part of the scene has failed to act, or null
    crmd_body loose[LOOSE_BODIES], lift, press, player, other_character, vehicles[CRM_TRACKED + 1];
    crmd_shape tiles, ground;
    crmd_joint joints[CRM_PULLEY_JOINT + 1];
    crmd_ragdoll dummy, puppet;
    crmd_rig rope, cloth;
    crmd_region wind;
    crmd_particles sparks;
} game;

// Steele, Lea and Flood's SplitMix64.
static inline uint64_t split_mix(uint64_t bits) {
    bits += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static inline int random_int(game *g, int low, int high) {
    g->rng = split_mix(g->rng);
    return low + (int)(g->rng % (uint64_t)(high - low + 1));
}

static inline float hundredths(int count) { return (float)count / 100; }

// 2D drops z.
static inline crmd_vec at(int x, int y, int z) {
    const float parts[3] = {hundredths(x), hundredths(y), hundredths(z)};
    crmd_vec vector;
    memcpy(&vector, parts, sizeof vector);
    return vector;
}

static inline crmd_cell cell(int x, int y, int z) {
    const int parts[3] = {x, y, z};
    crmd_cell place;
    memcpy(&place, parts, sizeof place);
    return place;
}

// Within `across` of (x, y) in the plane, and within `deep` of it along z.
static inline crmd_vec near_to(game *g, int x, int y, int across, int deep) {
    x += random_int(g, -across, across);
    y += random_int(g, -across, across);
    return at(x, y, random_int(g, -deep, deep));
}

static inline crmd_vec any_vector(game *g, int most) { return near_to(g, 0, 0, most, most); }

static inline crmd_spin any_spin(game *g, int most) {
    const crmd_vec parts = any_vector(g, most);
    crmd_spin spin;
    memcpy(&spin, &parts, sizeof spin);
    return spin;
}

// An angle, or a quaternion of any length.
static inline crmd_rotation any_rotation(game *g) {
    float parts[4];
    for (int i = 0; i < 4; i++) parts[i] = hundredths(random_int(g, -314, 314));
    crmd_rotation rotation;
    memcpy(&rotation, parts, sizeof rotation);
    return rotation;
}

static inline crmd_geometry box(int x, int y, int z) { return (crmd_geometry){.type = CRM_BOX, .size = at(x, y, z)}; }

// About half a metre across. A hull's points last until the next call.
static inline crmd_geometry any_convex(game *g, int kind) {
    static crmd_vec points[12];
    crmd_geometry rounded = box(30, 40, 20);
    rounded.radius = 0.05f;
    for (int i = 0; i < COUNT(points); i++) points[i] = any_vector(g, 25);
    switch (kind % 6) {
    case 0: return crmd_ball(0.25f);
    case 1: return box(50, 40, 45);
    case 2: return crmd_capsule(at(-20, 0, 0), at(20, 0, 0), 0.15f);
    case 3: return crmd_hull(points, COUNT(points), 0);
    case 4: return rounded;
    default: return crmd_hull(points, 7, 0.04f);
    }
}

static inline crmd_shape add_static(game *g, crmd_shape_def def) {
    return crmd_shape_create(g->world, crmd_body_create(g->world, &(crmd_body_def){.type = CRM_STATIC}), &def);
}

// A part that has stopped acting would still give the same digest in every build.
static inline void require(game *g, bool acts, const char *fault) {
    if (!acts) g->fault = fault;
}

static inline void note(game *g, uint64_t value) { g->digest = split_mix(g->digest ^ value); }
static inline void note_int(game *g, int value) { note(g, (uint64_t)value); }

// Every bit of what has only floats or doubles in it, and so no padding.
static inline void note_bits(game *g, const void *numbers, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)numbers + offset, sizeof bits);
        note(g, bits);
    }
}
#define NOTE(g, variable) note_bits(g, &(variable), sizeof(variable))

static inline void note_float(game *g, float value) { NOTE(g, value); }
static inline void note_vec(game *g, crmd_vec value) { NOTE(g, value); }
static inline void note_spin(game *g, crmd_spin value) { NOTE(g, value); }
static inline void note_pose(game *g, crmd_pose value) { NOTE(g, value); }

static inline void note_hit(game *g, const crmd_hit *hit) {
    note(g, hit->shape.id);
    note_int(g, 2 * hit->part + hit->started_inside);
    NOTE(g, hit->point);
    NOTE(g, hit->normal);
    NOTE(g, hit->distance);
    NOTE(g, hit->fraction);
}

static inline void note_character(game *g, const crmd_character_state *state) {
    NOTE(g, state->velocity);
    NOTE(g, state->floor_velocity);
    note_int(g, state->on_floor + 2 * state->on_wall + 4 * state->on_ceiling + 8 * state->climbing);
    if (state->on_floor) note_hit(g, &state->floor);
    if (state->on_wall) note_hit(g, &state->wall);
}

static inline void note_step(game *g) {
    note(g, crmd_world_hash(g->world));
    int count;
    const crmd_event *events = crmd_world_events(g->world, &count);
    for (const crmd_event *event = events; count-- > 0; event++) {
        g->event_types |= 1u << event->type;
        note_int(g, (int)event->type);
        note(g, event->shape_a.id);
        note(g, event->shape_b.id);
        note(g, event->joint.id);
        note_int(g, event->stick + event->part);
        const float numbers[] = {event->time, event->speed, event->impulse, event->energy, event->force};
        NOTE(g, numbers);
        NOTE(g, event->point);
        NOTE(g, event->normal);
    }
}

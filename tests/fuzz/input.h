// Reads a fuzzer's bytes as the arguments of calls. Most are ordinary, so that worlds fill up and things meet; zeros
// give zeros, which is every default.
#pragma once

#include "fuzz.h"

#include "carom/carom.h"
#include "math/frame.h"

typedef struct fuzz_input {
    const uint8_t *at, *end;
    bool extreme; // some numbers are huge, tiny or no numbers at all
} fuzz_input;

static inline int byte_of(fuzz_input *in) { return in->at < in->end ? *in->at++ : 0; }
static inline int below(fuzz_input *in, int count) { return byte_of(in) % count; }
static inline bool flag(fuzz_input *in) { return byte_of(in) % 2; }
static inline bool seldom(fuzz_input *in) { return byte_of(in) % 8 == 7; }

// Usually from zero up to `count`.
static inline int whole(fuzz_input *in, int count) {
    static const int odd[] = {-1, INT32_MIN, INT32_MAX, 1 << 24, 65537, 256};
    const int byte = byte_of(in);
    return in->extreme && byte >= 250 ? odd[byte - 250] : byte % count;
}

// Usually from `low` to `high`.
static inline float between(fuzz_input *in, float low, float high) {
    static const float odd[] = {NAN,  INFINITY, 3e38f, 1e15f, -1e14f, 1e10f,  9e6f,   -9e5f,
                                1e4f, -300,     0,     1e-3f, 2e-6f,  1e-14f, 1e-40f, -1};
    const int byte = byte_of(in);
    return in->extreme && byte >= 240 ? odd[byte - 240] : low + (high - low) * (float)(byte % 240) / 240;
}

static inline float number(fuzz_input *in, float limit) {
    const float x = between(in, 0, 2 * limit);
    return x > limit && x < 2 * limit ? x - 2 * limit : x;
}

// Most settings are left at zero.
static inline float maybe(fuzz_input *in, float limit) { return byte_of(in) % 4 == 3 ? between(in, 0, limit) : 0; }

static inline crmd_vec vec_between(fuzz_input *in, float low, float high) {
    float parts[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) parts[axis] = between(in, low, high);
    crmd_vec v;
    memcpy(&v, parts, sizeof v);
    return v;
}

static inline crmd_vec vec(fuzz_input *in, float limit) {
    float parts[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) parts[axis] = number(in, axis < 2 ? limit : limit / 2);
    crmd_vec v;
    memcpy(&v, parts, sizeof v);
    return v;
}

static inline crmd_vec maybe_vec(fuzz_input *in, float limit) {
    return byte_of(in) % 4 == 3 ? vec(in, limit) : crmd_zero();
}
static inline crmd_vec spot(fuzz_input *in) { return vec(in, 2); }

static inline void fill_floats(fuzz_input *in, void *floats, size_t size, float limit) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        const float x = number(in, limit);
        memcpy((char *)floats + at, &x, sizeof x);
    }
}

static inline crmd_spin spin(fuzz_input *in, float limit) {
    crmd_spin value = crmd_spin_zero();
    if (flag(in)) fill_floats(in, &value, sizeof value, limit);
    return value;
}

static inline crmd_rotation rotation(fuzz_input *in) {
    crmd_rotation value = {0};
    if (flag(in)) fill_floats(in, &value, sizeof value, 3);
    return value;
}

static inline crmd_pose pose(fuzz_input *in) {
    const crmd_vec position = spot(in);
    return (crmd_pose){position, rotation(in)};
}

static inline crmd_cell cell(fuzz_input *in, int first, int count) {
    int parts[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        parts[axis] = whole(in, count);
        if (parts[axis] >= 0 && parts[axis] < count) parts[axis] += first;
    }
    crmd_cell value;
    memcpy(&value, parts, sizeof value);
    return value;
}

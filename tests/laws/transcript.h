// The calls that a scene makes, written down as C. Each is written before it is made, so the transcript is whole even
// if the call crashes. Every function here does nothing with a null transcript.
#pragma once

#include "scene.h"

enum { TEXT_CAPACITY = 1 << 19, MAX_ARGUMENTS = 5, MAX_NAMES = 1024, NAME_CAPACITY = 40 };

typedef struct text {
    int length;
    char chars[TEXT_CAPACITY];
} text;

void text_add(text *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_clear(text *out);

// What a call returns. Each kind but the first is kept in an array of the same name.
typedef enum handle_kind {
    NO_HANDLE,
    BODY_HANDLE,
    JOINT_HANDLE,
    RIG_HANDLE,
    REGION_HANDLE,
    PARTICLES_HANDLE,
    RAGDOLL_HANDLE,
    HANDLE_KINDS
} handle_kind;

extern const char *const handle_kind_names[HANDLE_KINDS];

typedef struct handle_name {
    handle_kind kind;
    uint64_t id;
    char name[NAME_CAPACITY];
} handle_name;

struct transcript {
    text code;
    int split; // where in `code` the first part ends, and the part that is measured begins

    // Equal steps in a row become one loop.
    bool in_step;
    text step, loop;
    int repeats;

    // The call whose arguments are being evaluated.
    const char *function;
    handle_kind result;
    int argument_count, arguments_left;
    text arguments[MAX_ARGUMENTS];

    const crmd_world *world;
    int handle_counts[HANDLE_KINDS];
    int name_count;
    handle_name names[MAX_NAMES];
};

void transcript_comment(transcript *t, const char *comment);
void transcript_begin_step(transcript *t);
void transcript_end_step(transcript *t);
// Moves all that is pending into `code`.
void transcript_flush(transcript *t);
void transcript_split(transcript *t);

// A call is written when the last of its arguments is done.
void transcript_begin_call(const scene *s, handle_kind result, const char *function, int argument_count);
void transcript_argument_done(transcript *t);

// Names the handle that the latest call of that kind returned.
void transcript_name(transcript *t, handle_kind kind, uint64_t id);
void transcript_name_ragdoll(transcript *t, const crmd_ragdoll *ragdoll);

// A C expression for a handle. That of a shape lasts until the fourth call after.
const char *name_of(const transcript *t, handle_kind kind, uint64_t id);
const char *name_of_shape(const transcript *t, crmd_shape shape);

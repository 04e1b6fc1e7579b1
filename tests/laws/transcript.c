// Collects calls and steps as lines of C, and keeps the names of handles.
#include "transcript.h"

#include <stdarg.h>
#include <stdio.h>

const char *const handle_kind_names[HANDLE_KINDS] = {"", "body", "joint", "rig", "region", "particles", "ragdoll"};

void text_add(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int room = TEXT_CAPACITY - out->length;
    const int added = vsnprintf(out->chars + out->length, (size_t)room, format, arguments);
    va_end(arguments);
    out->length += added < room ? added : room - 1;
}

void text_clear(text *out) { out->length = 0, out->chars[0] = 0; }

static void flush_loop(transcript *t) {
    if (t->repeats == 1) text_add(&t->code, "%s", t->loop.chars);
    if (t->repeats > 1) {
        const bool is_one_line = strchr(t->loop.chars, '\n') == t->loop.chars + t->loop.length - 1;
        const char *body = t->loop.chars + strspn(t->loop.chars, " ");
        if (is_one_line)
            text_add(&t->code, "    for (int i = 0; i < %d; i++) %s", t->repeats, body);
        else
            text_add(&t->code, "    for (int i = 0; i < %d; i++) {\n%s    }\n", t->repeats, t->loop.chars);
    }
    t->repeats = 0;
}

void transcript_flush(transcript *t) {
    if (!t) return;
    flush_loop(t);
    text_add(&t->code, "%s", t->step.chars);
    text_clear(&t->step);
}

void transcript_split(transcript *t) {
    transcript_flush(t);
    if (t) t->split = t->code.length;
}

void transcript_comment(transcript *t, const char *comment) {
    transcript_flush(t);
    if (t) text_add(&t->code, "    // %s\n", comment);
}

void transcript_begin_step(transcript *t) {
    if (t) t->in_step = true;
}

void transcript_end_step(transcript *t) {
    if (!t) return;
    text_add(&t->step, "    step(world);\n");
    if (strcmp(t->step.chars, t->loop.chars) != 0) {
        flush_loop(t);
        text_clear(&t->loop);
        text_add(&t->loop, "%s", t->step.chars);
    }
    t->repeats++;
    text_clear(&t->step);
    t->in_step = false;
}

void transcript_begin_call(const scene *s, handle_kind result, const char *function, int argument_count) {
    transcript *t = s->transcript;
    if (!t) return;
    t->world = s->world;
    t->function = function;
    t->result = result;
    t->argument_count = t->arguments_left = argument_count;
    for (int i = 0; i < argument_count; i++) text_clear(&t->arguments[i]);
}

void transcript_argument_done(transcript *t) {
    if (--t->arguments_left > 0) return;
    if (!t->in_step) transcript_flush(t);
    text *out = t->in_step ? &t->step : &t->code;
    text_add(out, "    ");
    if (t->result) text_add(out, "%s[%d] = ", handle_kind_names[t->result], t->handle_counts[t->result]++);
    text_add(out, "%s(world", t->function);
    for (int i = 0; i < t->argument_count; i++) text_add(out, ", %s", t->arguments[i].chars);
    text_add(out, ");\n");
}

static char *add_name(transcript *t, handle_kind kind, uint64_t id) {
    handle_name *added = &t->names[t->name_count++];
    *added = (handle_name){.kind = kind, .id = id};
    return added->name;
}

void transcript_name(transcript *t, handle_kind kind, uint64_t id) {
    if (!t) return;
    snprintf(add_name(t, kind, id), NAME_CAPACITY, "%s[%d]", handle_kind_names[kind], t->handle_counts[kind] - 1);
}

void transcript_name_ragdoll(transcript *t, const crmd_ragdoll *ragdoll) {
    if (!t) return;
    const int index = t->handle_counts[RAGDOLL_HANDLE] - 1;
    transcript_name(t, RAGDOLL_HANDLE, ragdoll->bodies[0].id);
    for (int i = 0; i < ragdoll->bone_count; i++) {
        snprintf(add_name(t, BODY_HANDLE, ragdoll->bodies[i].id), NAME_CAPACITY, "ragdoll[%d].bodies[%d]", index, i);
        snprintf(add_name(t, JOINT_HANDLE, ragdoll->joints[i].id), NAME_CAPACITY, "ragdoll[%d].joints[%d]", index, i);
    }
}

const char *name_of(const transcript *t, handle_kind kind, uint64_t id) {
    for (int i = 0; t && i < t->name_count; i++)
        if (t->names[i].kind == kind && t->names[i].id == id) return t->names[i].name;
    return "";
}

const char *name_of_shape(const transcript *t, crmd_shape shape) {
    enum { KEPT = 4, MOST_SHAPES = 32 };
    static char names[KEPT][2 * NAME_CAPACITY];
    static unsigned next;
    if (!t) return "";
    const crmd_body body = crmd_shape_body(t->world, shape);
    crmd_shape shapes[MOST_SHAPES] = {{0}};
    crmd_body_shapes(t->world, body, shapes, MOST_SHAPES);
    int index = 0;
    while (index < MOST_SHAPES - 1 && shapes[index].id != shape.id) index++;
    char *name = names[next++ % KEPT];
    snprintf(name, sizeof names[0], "shape_of(world, %s, %d)", name_of(t, BODY_HANDLE, body.id), index);
    return name;
}

// Writes a failing scenario as a standalone C program: the transcript of its calls, and the check that failed.
#include "literals.h"
#include "process.h"
#include "shrink.h"

enum { LINE_WIDTH = 120 };

static const char shape_helper[] = "static crmd_shape shape_of(const crmd_world *world, crmd_body owner, int index) {\n"
                                   "    crmd_shape shapes[32];\n"
                                   "    crmd_body_shapes(world, owner, shapes, 32);\n"
                                   "    return shapes[index];\n"
                                   "}\n";

static const char refusal_helper[] = "static void refused(void *user, const char *message) {\n"
                                     "    (void)user;\n"
                                     "    printf(\"refused: %s\\n\", message);\n"
                                     "    exit(1);\n"
                                     "}\n";

// Writes code, and breaks its long lines after commas.
static void write_wrapped(FILE *file, const char *code, int length) {
    int column = 0;
    for (int i = 0; i < length; i++) {
        fputc(code[i], file);
        column = code[i] == '\n' ? 0 : column + 1;
        if (code[i] != ',' || column + (int)strcspn(code + i + 1, ",\n") + 1 <= LINE_WIDTH) continue;
        column = fprintf(file, "\n        ") - 1;
        i += code[i + 1] == ' ';
    }
}

static void write_heading(FILE *file, const scenario *plan, check c, const failure *f, const char *path) {
    const char *slash = strrchr(path, '/');
    fprintf(file, "// %s: broken in step %d of a world shrunk from seed %llu (%s).\n", check_table[c].description,
            f->step, (unsigned long long)plan->seed, plan->profile);
    fprintf(file, "// %s\n//\n", f->message);
    fprintf(file, "//     cc -Idist -DCAROM_IMPLEMENTATION -DCAROM_ASSERTIONS=1 %s -lm -pthread && ./a.out\n",
            slash ? slash + 1 : path);
    fprintf(file, "#include \"carom%dd.h\"\n\n", CRMD_DIMENSIONS);
    fputs("#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n\n",
          file);
}

static void write_declarations(FILE *file, const scenario *plan, const failure *f, const transcript *t) {
    for (int kind = BODY_HANDLE; kind < HANDLE_KINDS; kind++) {
        const char *name = handle_kind_names[kind];
        if (t->handle_counts[kind]) fprintf(file, "static crmd_%s %s[%d];\n", name, name, t->handle_counts[kind]);
    }
    fprintf(file, "static const float seconds = 1.0f / %d;\n\n%s\n", plan->rate, refusal_helper);
    if (strstr(t->code.chars, "shape_of(") || strstr(f->ending, "shape_of(")) fprintf(file, "%s\n", shape_helper);
    if (f->helpers) fprintf(file, "%s\n", f->helpers);
    if (!strstr(t->code.chars, "step(world)")) return;
    const bool has_hook = f->helpers && strstr(f->helpers, "AFTER_STEP");
    fprintf(file, "static void step(crmd_world *world) { crmd_world_step(world, seconds)%s; }\n\n",
            has_hook ? ", AFTER_STEP(world)" : "");
}

static void write_part(FILE *file, const char *name, const char *code, int length) {
    fprintf(file, "static void %s(crmd_world *world) {\n%s", name, length ? "" : "    (void)world;\n");
    write_wrapped(file, code, length);
    fputs("}\n\n", file);
}

static void write_main(FILE *file, const scenario *plan, const failure *f) {
    const crmd_world_def def = scenario_world_def(plan, (crm_log){0});
    fprintf(file, "int main(void) {\n    alarm(%d); // ends a step that hangs\n", 6 * cpu_limit);
    fprintf(file, "    const crmd_world_def def = {.gravity.y = %s, %s.log.write = refused, .tag = %u};\n",
            float_literal(def.gravity.y), def.never_sleep ? ".never_sleep = true, " : "", def.tag);
    fprintf(file, "    crmd_world *world = crmd_world_create(&def);\n    first_part(world);\n%s}\n", f->ending);
}

static void write_program(FILE *file, const scenario *plan, const failure *f, transcript *t) {
    transcript_flush(t);
    const bool has_second_part = strstr(f->ending, "second_part") != NULL;
    const int split = has_second_part || f->split_step >= 0 ? t->split : t->code.length;
    if (!has_second_part) t->code.chars[split] = 0;
    write_declarations(file, plan, f, t);
    write_part(file, "first_part", t->code.chars, split);
    if (has_second_part) write_part(file, "second_part", t->code.chars + split, t->code.length - split);
    write_main(file, plan, f);
}

bool write_reproducer(const scenario *plan, check c, const failure *f, const char *path) {
    transcript *t = allocate_shared(sizeof *t);
    const trial recorded = {.plan = plan, .laws = 1U << check_table[c].law, .transcript = t, .expected = f};
    const failure *again = &run_in_child(&recorded)->failures[c];
    // A crash from corrupt memory need not come twice, and its calls are worth having all the same.
    FILE *file = again->found || c == CHECK_VALID_CALLS ? fopen(path, "w") : NULL;
    if (file) {
        write_heading(file, plan, c, f, path);
        write_program(file, plan, again, t);
    }
    free_shared(t, sizeof *t);
    return file && fclose(file) == 0;
}

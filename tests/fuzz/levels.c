// Feeds the level importer, and every writer, from libFuzzer. See docs/levels.md.
//
// An input is a level, followed by any files that it names, each after a line such as "--- tiles.tsx".
#include "../../tools/import/writers.h"

typedef struct input_files {
    const char *start, *end;
} input_files;

static const char *find(const char *at, const char *end, const char *text) {
    for (const size_t length = strlen(text); (size_t)(end - at) >= length; at++)
        if (*at == *text && memcmp(at, text, length) == 0) return at;
    return end;
}

static const void *read_member(void *user, const char *path, size_t *size) {
    const input_files *input = user;
    const char *start = input->start;
    if (strcmp(path, "level") != 0) {
        char heading[80];
        snprintf(heading, sizeof heading, "\n--- %.64s\n", path);
        start = find(start, input->end, heading);
        if (start == input->end) return NULL;
        start += strlen(heading);
    }
    *size = (size_t)(find(start, input->end, "\n--- ") - start);
    return start;
}

static void write_and_discard(crm_level *level, import_writer *writer) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return;
    import_write(level, writer, stream, "level");
    fclose(stream);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_files input = {(const char *)data, (const char *)data + size};
    const crm_level_options options = {.read = read_member, .user = &input};
    crm_level *level = crm_level_open("level", &options);
    import_writer *const writers[] = {import_write_scene, import_write_source, import_write_saved, import_write_tiny};
    for (size_t i = 0; i < sizeof writers / sizeof *writers && !crm_level_error(level); i++)
        write_and_discard(level, writers[i]);
    // A failure is one line.
    if (crm_level_error(level) && strchr(crm_level_error(level), '\n')) abort();
    crm_level_close(level);
    return 0;
}

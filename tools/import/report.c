// Words the account of what was taken as solid and what was skipped.
#include "model.h"

#include <stdarg.h>

enum { MOST_WARNINGS = 20, MOST_NAMES = 8, LINE = 2048, LIST = 900 };

void import_make_printable(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f) *text = '?';
}

void import_say(crm_level *level, const char *format, ...) {
    char line[LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    import_make_printable(line);
    // Each line replaces the terminator that the last one left.
    if (!level->report.count) *IMPORT_PUSH(level, level->report) = '\0';
    for (size_t i = 0, length = strlen(line); i <= length; i++) {
        *IMPORT_PUSH(level, level->report) = '\0';
        level->report.at[level->report.count - 2] = (char)(i < length ? line[i] : '\n');
    }
}

void import_warn(crm_level *level, const char *format, ...) {
    if (level->is_quiet) return;
    char cause[LIST];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (json_object_get(level->warnings, cause) || json_object_size(level->warnings) >= MOST_WARNINGS) return;
    import_set(level, level->warnings, cause, json_null());
    import_say(level, "warning: %s%s%s", level->place, level->place[0] ? ": " : "", cause);
}

void import_tally(crm_level *level, int outcome, const char *name, int64_t count) {
    level->tallies[outcome] += count;
    json_t *names = level->tallied_names[outcome];
    const json_t *before = json_object_get(names, name);
    if (name[0] && count && (before || json_object_size(names) <= MOST_NAMES))
        import_set(level, names, name, json_integer(json_integer_value(before) + count));
}

SCENE_PRINTS(3) static void extend(char *text, size_t size, const char *format, ...) {
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

void import_end_layer(crm_level *level, const char *name, const char *description) {
    static const char *const words[IMPORT_OUTCOMES] = {"solid", "one-way", "sensor", "skipped", "moving", "named"};
    import_set(level, level->layers, name, json_null());
    char counts[LINE] = "";
    for (int outcome = 0; outcome < IMPORT_OUTCOMES; outcome++) {
        if (!level->tallies[outcome]) continue;
        extend(counts, sizeof counts, "%s%lld %s", counts[0] ? ", " : "", (long long)level->tallies[outcome],
               words[outcome]);
        json_t *names = level->tallied_names[outcome], *count;
        const char *key;
        int shown = 0;
        json_object_foreach(names, key, count) {
            if (++shown > MOST_NAMES)
                extend(counts, sizeof counts, ", ...");
            else
                extend(counts, sizeof counts, "%s%lld %.40s", shown == 1 ? " (" : ", ",
                       (long long)json_integer_value(count), key);
        }
        if (shown) extend(counts, sizeof counts, ")");
        json_object_clear(names);
        level->tallies[outcome] = 0;
    }
    import_say(level, "%.100s, %s: %s", name, description, counts[0] ? counts : "empty");
}

const char *import_list_keys(crm_level *level, json_t *object) {
    char *list = import_allocate(level, LIST + 200, 1);
    size_t left = json_object_size(object);
    for (void *at = json_object_iter(object); at && strlen(list) < LIST; at = json_object_iter_next(object, at), left--)
        extend(list, LIST + 200, "%s\"%.100s\"", list[0] ? ", " : "", json_object_iter_key(at));
    if (left) extend(list, LIST + 200, " and %zu more", left);
    return list[0] ? list : "none";
}

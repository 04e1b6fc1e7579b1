// Finds and reads a level's files, parses those that are JSON, and gets typed values out of them.
#include "document.h"

#include "system.h"

#include <errno.h>

#define BLANKS " \t\r\n"

// Works on the text alone, as the editors do, so that one file has one name wherever its bytes come from.
const char *import_path_from(crm_level *level, const char *file, const char *name) {
    const bool absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    size_t length = absolute ? name[0] == '/' || name[0] == '\\' : (size_t)(system_file_name(file) - file);
    if (length + strnlen(name, SYSTEM_MAX_PATH) >= SYSTEM_MAX_PATH)
        import_fail(level, "the path \"%.60s...\" is too long", name);
    import_spend(level, IMPORT_BYTES, (int64_t)(length + strlen(name)));
    char *path = import_allocate(level, length + strlen(name) + 2, 1);
    memcpy(path, absolute ? "/" : file, length);
    for (size_t i = 0; i < length; i++)
        if (path[i] == '\\' && system_is_absolute("\\")) path[i] = '/';
    for (size_t part; *name; name += part + (name[part] != '\0')) {
        part = strcspn(name, "/\\");
        if (part == 0 || (part == 1 && name[0] == '.')) continue;
        size_t last = length ? length - 1 : 0;
        while (last && path[last - 1] != '/') last--;
        if (part == 2 && strncmp(name, "..", 2) == 0 && length > last + 1 && path[last] != '.') {
            length = last;
            continue;
        }
        memcpy(path + length, name, part);
        length += part;
        if (name[part]) path[length++] = '/';
    }
    path[length] = '\0';
    return path;
}

// These return the reason for a failure.
static const char *make_room(crm_level *level, size_t size) {
    if (size > (size_t)level->max_mebibytes << 20)
        return json_string_value(
            import_own(level, json_sprintf("it is over the limit of %d MiB", level->max_mebibytes)));
    import_spend(level, IMPORT_BYTES, (int64_t)size);
    free(level->text.at);
    level->text = (scene_bytes){malloc(size + 1), size};
    return level->text.at ? NULL : "out of memory";
}

static const char *read_from_game(crm_level *level, const char *path) {
    size_t size = 0;
    const void *bytes = level->options.read(level->options.user, path, &size);
    const char *trouble = bytes ? make_room(level, size) : strerror(ENOENT);
    if (bytes && !trouble) memcpy(level->text.at, bytes, size);
    return trouble;
}

static const char *read_from_disk(crm_level *level, const char *path) {
    int64_t size;
    if (!system_file_size(path, &size)) return strerror(errno);
    // Opening a pipe could wait for ever.
    if (size < 0) return "it is not an ordinary file";
    const char *trouble = make_room(level, (size_t)size);
    if (trouble) return trouble;
    FILE *stream = system_open(path, "rb");
    if (!stream) return strerror(errno);
    level->text.count = fread(level->text.at, 1, level->text.count, stream);
    trouble = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    return trouble;
}

void import_read_file(crm_level *level, const char *path, const char *what) {
    const char *trouble = level->options.read ? read_from_game(level, path) : read_from_disk(level, path);
    if (trouble && what) import_fail(level, "cannot read the %s \"%.600s\": %s", what, path, trouble);
    if (trouble) import_fail(level, "cannot read it: %s", trouble);
    import_set(level, level->documents, path, json_null());
    import_at(level, path, NULL, "%s", "");
    static const char pointer[] = "version https://git-lfs.github.com/spec/";
    if (level->text.count >= sizeof pointer && memcmp(level->text.at, pointer, sizeof pointer - 1) == 0)
        import_fail(level, "it is only a Git LFS pointer; fetch the file with git lfs pull");
}

void import_clean_text(crm_level *level) {
    text_error error;
    char *text = text_decode(level->text.at, level->text.count, &error);
    if (!text) import_fail(level, "%s", error.cause);
    free(level->text.at);
    level->text = (scene_bytes){(unsigned char *)text, strlen(text)};
    if (!text[strspn(text, BLANKS)]) import_fail(level, "it is empty");
}

char import_first_character(const crm_level *level) {
    for (size_t i = 0; i < level->text.count; i++)
        if (level->text.at[i] > ' ' && level->text.at[i] < 0x7f) return (char)level->text.at[i];
    return '\0';
}

json_t *import_parse_json(crm_level *level, const text_json_rules *rules) {
    import_clean_text(level);
    text_error error;
    long long values;
    json_t *root = text_parse_json((const char *)level->text.at, rules, &values, &error);
    if (!root) import_fail(level, "%s", error.cause);
    import_own(level, root);
    import_spend(level, IMPORT_VALUES, values);
    return root;
}

json_t *import_parse_any(crm_level *level) {
    static const char *const cell_keys[] = {"data", "intGridCsv", NULL};
    static const text_json_rules rules = {IMPORT_MAX_NESTING, IMPORT_MAX_VALUES, cell_keys, false};
    json_t *root = import_first_character(level) == '<' ? import_parse_xml(level) : import_parse_json(level, &rules);
    free(level->text.at);
    level->text = (scene_bytes){NULL, 0};
    import_set(level, level->documents, level->file, json_incref(root));
    return root;
}

json_t *import_parse(crm_level *level) {
    json_t *root = import_parse_any(level);
    if (!json_is_object(root)) import_fail(level, "its top level must be an object");
    return root;
}

json_t *import_document(crm_level *level, const char *path, const char *what) {
    json_t *known = json_object_get(level->documents, path);
    if (json_is_object(known)) return known;
    import_read_file(level, path, what);
    return import_parse(level);
}

// JSON's parser reads the string because strtod would follow the game's locale.
bool import_to_number(const json_t *value, double *number) {
    enum { LONGEST = 64 };
    json_t *parsed = json_is_string(value) && json_string_length(value) <= LONGEST
                         ? json_loads(json_string_value(value), JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL)
                         : NULL;
    const bool is_number = json_is_number(value) || json_is_number(parsed);
    *number = json_number_value(parsed ? parsed : value);
    json_decref(parsed);
    return is_number;
}

bool import_to_bool(const json_t *value, bool *truth) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    double number;
    const bool is_number = import_to_number(value, &number);
    *truth = json_is_true(value) || strcmp(text, "true") == 0 || (is_number && number != 0);
    return *truth || is_number || json_is_false(value) || strcmp(text, "false") == 0;
}

static _Noreturn void refuse(crm_level *level, const char *key, const json_t *value, const char *wanted) {
    if (json_is_string(value))
        import_fail(level, "%s must be %s, not \"%.60s\"", key, wanted, json_string_value(value));
    if (json_is_number(value)) import_fail(level, "%s must be %s, not %.12g", key, wanted, json_number_value(value));
    import_fail(level, value ? "%s must be %s" : "%s is missing; it must be %s", key, wanted);
}

static json_t *member(const json_t *node, const char *key) {
    json_t *value = json_object_get(node, key);
    return json_is_null(value) ? NULL : value;
}

double import_real(crm_level *level, const json_t *node, const char *key, double fallback) {
    const json_t *value = member(node, key);
    double number = fallback;
    if (value && !(import_to_number(value, &number) && fabs(number) <= IMPORT_MAX_PIXELS))
        refuse(level, key, value, "a number from -16777216 to 16777216");
    return number;
}

int64_t import_whole(crm_level *level, const json_t *node, const char *key, int64_t fallback, int64_t low,
                     int64_t high) {
    const json_t *value = member(node, key);
    double number = (double)fallback;
    if ((!value || import_to_number(value, &number)) && number == floor(number) && number >= (double)low &&
        number <= (double)high)
        return (int64_t)number;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %lld to %lld", (long long)low, (long long)high);
    refuse(level, key, value, wanted);
}

const char *import_text(crm_level *level, const json_t *node, const char *key) {
    const json_t *value = member(node, key);
    if (value && !json_is_string(value)) refuse(level, key, value, "a string");
    return value ? json_string_value(value) : "";
}

json_t *import_objects(crm_level *level, const json_t *node, const char *key) {
    json_t *array = member(node, key);
    if (array && !json_is_array(array)) refuse(level, key, array, "an array");
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!json_is_object(json_array_get(array, i))) import_fail(level, "%s[%zu] must be an object", key, i);
    return array;
}

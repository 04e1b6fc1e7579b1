// Finds a suffix as Godot does: in any case, after "-" or "_" and before a copy's number, or anywhere after "$".
#include "suffix.h"

#include <strings.h>

// Where the mark before the word is, or null.
static const char *find_word(const char *name, const char *word) {
    const size_t length = strlen(word);
    size_t end = strlen(name);
    while (end && strchr("0123456789._ ", name[end - 1])) end--;
    const char *last = end > length ? name + end - length - 1 : NULL;
    if (last && strchr("-_", *last) && strncasecmp(last + 1, word, length) == 0) return last;
    for (const char *mark = strchr(name, '$'); mark; mark = strchr(mark + 1, '$'))
        if (strncasecmp(mark + 1, word, length) == 0) return mark;
    return NULL;
}

node_suffix suffix_of(const char *name, char bare[IMPORT_MAX_NAME + 1]) {
    static const struct {
        const char *word;
        node_suffix suffix;
    } suffixes[] = {{"noimp", SUFFIX_SKIPPED},     {"convcolonly", SUFFIX_CONVEX}, {"colonly", SUFFIX_TRIANGLES},
                    {"rigid", SUFFIX_RIGID},       {"convcol", SUFFIX_CONVEX},     {"col", SUFFIX_TRIANGLES},
                    {"navmesh", SUFFIX_NOT_SOLID}, {"occonly", SUFFIX_NOT_SOLID}};
    snprintf(bare, IMPORT_MAX_NAME + 1, "%s", name);
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        const char *mark = find_word(name, suffixes[i].word);
        if (!mark) continue;
        if (mark > name)
            snprintf(bare, IMPORT_MAX_NAME + 1, "%.*s%s", (int)(mark - name), name,
                     mark + 1 + strlen(suffixes[i].word));
        return suffixes[i].suffix;
    }
    return SUFFIX_NONE;
}

// Opens an OBJ file. Only the names of its materials matter, so its MTL files are not read.
#include "asset.h"

#include "../document.h"
#include "suffix.h"

static bool is_statement(const char *line, char letter) {
    return line[0] == letter && (line[1] == ' ' || line[1] == '\t');
}

// Assimp has no groups within objects, and cuts an object's name at a space. So where the objects matter they are made
// into groups, and the groups into comments.
static void choose_nodes(char *text) {
    int objects = 0;
    bool has_suffix = false, has_groups = false;
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        has_groups |= is_statement(line, 'g');
        if (!is_statement(line, 'o') || objects++) continue;
        char name[IMPORT_MAX_NAME + 1], bare[IMPORT_MAX_NAME + 1];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(line + 2, "\n"), line + 2);
        has_suffix = suffix_of(name, bare) != SUFFIX_NONE;
    }
    const bool objects_matter = objects > 1 || has_suffix || !has_groups;
    for (char *line = text; objects_matter && *line; line = strchr(line, '\n') + 1) {
        if (line[0] == 'g') line[0] = '#';
        if (is_statement(line, 'o')) line[0] = 'g';
    }
}

// Assimp passes over a line that is indented or that starts with a byte order mark, and so miscounts the vertices.
void asset_read_obj(asset *model) {
    crm_level *level = model->level;
    // Without a mark the text is left as it is, since exporters write their comments in the local code page.
    if (!level->text.count || level->text.at[0] >= 0xef) import_clean_text(level);
    const char *at = (const char *)level->text.at, *end = at + level->text.count;
    const char *zero = memchr(at, '\0', level->text.count);
    if (zero) import_fail(level, "byte %zu is zero, so this is not a text file", (size_t)(zero - at) + 1);
    char *text = import_allocate(level, level->text.count + 2, 1);
    size_t length = 0;
    for (; at < end; at++) {
        const bool starts_line = !length || text[length - 1] == '\n';
        if (starts_line && (*at == ' ' || *at == '\t')) continue;
        if (*at == '\r' && at + 1 < end && at[1] == '\n') continue;
        if (starts_line && at + 1 < end && (is_statement(at, 'v') || is_statement(at, 'f')))
            import_spend(level, *at == 'v' ? IMPORT_VERTICES : IMPORT_TRIANGLES, 1);
        text[length++] = (char)(*at == '\r' ? '\n' : *at);
    }
    text[length++] = '\n';
    if (!level->used[IMPORT_TRIANGLES]) import_fail(level, "it has no faces");
    choose_nodes(text);
    *IMPORT_PUSH(level, model->files) = (asset_file){"model.obj", text, length};
    asset_decode(model);
}

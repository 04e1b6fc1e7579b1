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

// Assimp passes over a vertex that is not in a form that it knows, which shifts every later index. So the file is
// checked here, and copied in the plainest form, with only what shapes and names the triangles.
typedef struct copier {
    crm_level *level;
    const char *at, *end;
    char *out;
    int line, highest_line;
    long vertices, highest; // the highest index that a face has, which may be of a later vertex
} copier;

typedef struct word {
    const char *at, *end;
} word;

static int shown(word w) { return w.end - w.at < 40 ? (int)(w.end - w.at) : 40; }
static bool is_line_end(const copier *c, const char *at) { return at == c->end || *at == '\n' || *at == '\r'; }
static bool is_continued(const copier *c) { return c->at < c->end && *c->at == '\\' && is_line_end(c, c->at + 1); }
static bool is_blank(const copier *c) { return c->at < c->end && (*c->at == ' ' || *c->at == '\t'); }
static bool has(word w, const char *letters) { return w.at < w.end && strchr(letters, *w.at); }

static bool is_word(word w, const char *text) {
    return (size_t)(w.end - w.at) == strlen(text) && memcmp(w.at, text, strlen(text)) == 0;
}

static void put(copier *c, const char *from, const char *to) {
    while (from < to) *c->out++ = *from++;
}

static void next_line(copier *c) {
    while (!is_line_end(c, c->at)) c->at++;
    if (c->at < c->end && *c->at == '\r') c->at++;
    if (c->at < c->end && *c->at == '\n') c->at++;
    c->line++;
}

// Empty at a comment or the end of the statement.
static word next_word(copier *c) {
    while (is_blank(c) || is_continued(c)) {
        if (is_blank(c))
            c->at++;
        else
            next_line(c);
    }
    const char *start = c->at;
    while (!is_line_end(c, c->at) && *start != '#' && !is_blank(c) && !is_continued(c)) c->at++;
    return (word){start, c->at};
}

static bool take_one(word *w, const char *letters) {
    const bool found = has(*w, letters);
    w->at += found;
    return found;
}

static bool take_digits(word *w) {
    const char *start = w->at;
    while (w->at < w->end && *w->at >= '0' && *w->at <= '9') w->at++;
    return w->at > start;
}

static void copy_coordinate(copier *c) {
    const word whole = next_word(c);
    if (whole.at == whole.end) import_fail(c->level, "line %d: a vertex needs x, y and z", c->line);
    word rest = whole;
    take_one(&rest, "+-");
    const char *digits = rest.at;
    const bool has_units = take_digits(&rest), has_fraction = take_one(&rest, ".,") && take_digits(&rest);
    bool is_number = has_units || has_fraction;
    if (take_one(&rest, "eE")) {
        take_one(&rest, "+-");
        is_number &= take_digits(&rest);
    }
    if (!is_number || rest.at < rest.end)
        import_fail(c->level, "line %d: \"%.*s\" is not a number", c->line, shown(whole), whole.at);
    *c->out++ = ' ';
    put(c, whole.at, digits);
    if (!has_units) *c->out++ = '0';
    put(c, digits, whole.end);
}

// What follows x, y and z is a colour, or a weight for curves.
static void copy_vertex(copier *c) {
    import_spend(c->level, IMPORT_VERTICES, 1);
    c->vertices++;
    for (int i = 0; i < 3; i++) copy_coordinate(c);
}

static void copy_corner(copier *c, word whole) {
    word rest = whole;
    take_one(&rest, "+-");
    const bool is_whole = take_digits(&rest) && (rest.at == rest.end || has(rest, "/#"));
    char number[12] = "";
    if (is_whole && rest.at - whole.at < (int)sizeof number) memcpy(number, whole.at, (size_t)(rest.at - whole.at));
    const long index = strtol(number, NULL, 10);
    if (index == 0 || index < -c->vertices)
        import_fail(c->level, "line %d: \"%.*s\" is not a vertex; they count from 1, or back from -1", c->line,
                    shown(whole), whole.at);
    if (index > c->highest) c->highest = index, c->highest_line = c->line;
    *c->out++ = ' ';
    put(c, whole.at + (*whole.at == '+'), rest.at);
    // A comment may touch the last corner.
    const char *comment = memchr(whole.at, '#', (size_t)(whole.end - whole.at));
    if (comment) c->at = comment;
}

static void copy_face(copier *c) {
    import_spend(c->level, IMPORT_TRIANGLES, 1);
    int corners = 0;
    for (word corner = next_word(c); corner.at < corner.end; corner = next_word(c), corners++) copy_corner(c, corner);
    if (corners < 3 && c->at == c->end) import_fail(c->level, "line %d: it is cut short", c->line);
}

// A name may have blanks and '#' in it, as in "Material #25".
static void copy_name(copier *c) {
    while (!is_line_end(c, c->at)) {
        if (is_continued(c))
            next_line(c);
        else
            *c->out++ = *c->at++;
    }
}

static void copy_statement(copier *c) {
    const word key = next_word(c);
    const bool is_name = is_word(key, "o") || is_word(key, "g") || is_word(key, "usemtl");
    if (!is_name && !is_word(key, "v") && !is_word(key, "f")) return;
    put(c, key.at, key.end);
    if (is_name)
        copy_name(c);
    else if (is_word(key, "v"))
        copy_vertex(c);
    else
        copy_face(c);
    *c->out++ = '\n';
}

void asset_read_obj(asset *model) {
    crm_level *level = model->level;
    // Without a mark the text is left as it is, since exporters write their comments in the local code page.
    if (!level->text.count || level->text.at[0] >= 0xef) import_clean_text(level);
    const char *start = (const char *)level->text.at;
    const char *zero = memchr(start, '\0', level->text.count);
    if (zero) import_fail(level, "byte %zu is zero, so this is not a text file", (size_t)(zero - start) + 1);
    // A coordinate of three characters, such as " .5", grows by one.
    char *text = import_allocate(level, level->text.count + level->text.count / 3 + 2, 1);
    copier c = {.level = level, .at = start, .end = start + level->text.count, .out = text, .line = 1};
    for (; c.at < c.end; next_line(&c)) copy_statement(&c);
    if (!level->used[IMPORT_TRIANGLES]) import_fail(level, "it has no faces");
    if (c.highest > c.vertices)
        import_fail(level, "line %d: a face has vertex %ld, but there are only %ld", c.highest_line, c.highest,
                    c.vertices);
    choose_nodes(text);
    *IMPORT_PUSH(level, model->files) = (asset_file){"model.obj", text, (size_t)(c.out - text)};
    asset_decode(model);
}

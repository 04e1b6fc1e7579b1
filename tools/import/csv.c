// Reads a grid of numbers as people type it, and as spreadsheets, Tiled, NumPy and pandas write it.
#include "formats.h"
#include "grid.h"
#include "traits.h"

enum { EMPTY = -1, BLANK = -2, FLIP_SHIFT = 28, NO_SEPARATOR = '\0' };

// The first line or the first column, and whether it counts up as headings do.
typedef struct edge {
    int64_t second; // the cell after the corner
    int64_t length; // without the corner
    bool counts_up; // from that cell on
} edge;

typedef struct table {
    const char *text;
    int first_line;
    char separator; // a space stands for any run of blanks, and with none each digit is a cell
    int64_t columns, rows;
    int widest_line;
    bool counts_from_zero; // it has a negative number, as only Tiled writes, so 0 is a tile
    int64_t corner;
    edge top, left;
    int headings; // 1 if the first line and column are not cells
} table;

static bool ends_line(char c) { return !c || c == '\n' || c == '\r'; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    return at + (*at != '\0') + (at[0] == '\r' && at[1] == '\n');
}

static const char *skip_padding(const table *csv, const char *at) {
    while ((*at == ' ' || *at == '\t' || *at == '"') && (*at != csv->separator || *at == ' ')) at++;
    return at;
}

static char find_separator(const char *text) {
    if (strchr(text, ';')) return ';';
    bool has_tab = false, has_space = false;
    for (const char *at = text; *at; at++) {
        const bool ends_number = is_digit(*at) || *at == '"' || *at == '.';
        if (ends_number && at[1] == '\t' && (is_digit(at[2]) || at[2] == '-' || at[2] == '"')) return '\t';
        has_tab |= *at == '\t';
        has_space |= ends_number && at[1] == ' ' && !ends_line(at[1 + strspn(at + 1, " ")]);
    }
    if (strchr(text, ',')) return ',';
    if (has_space) return ' ';
    return has_tab || text[strspn(text, "0123456789 \r\n")] ? '\t' : NO_SEPARATOR;
}

// Takes 2, 2.0, "2,0", NumPy's "2." and "2.000e+00". JSON's parser reads those, since strtod would follow the locale.
static bool to_number(const char *text, size_t length, double *number) {
    enum { LONGEST = 64 };
    size_t digits = 0;
    for (*number = 0; digits < length && is_digit(text[digits]); digits++)
        *number = 10 * *number + (text[digits] - '0');
    if (digits == length) return true;
    if (length > LONGEST) return false;
    char spelt[LONGEST];
    for (size_t i = 0; i < length; i++) spelt[i] = (char)(text[i] == ',' ? '.' : text[i]);
    // "1,000" may be a thousand.
    const bool may_be_grouped = digits && length == digits + 4 && spelt[digits] == '.' && text[digits] == ',';
    json_t *parsed =
        json_loadb(spelt, length - (spelt[length - 1] == '.'), JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    const bool is_number = json_is_number(parsed) && !may_be_grouped;
    *number = json_number_value(parsed);
    json_decref(parsed);
    return is_number;
}

// Tiled keeps a tile's flips in the top four of 32 bits, and writes them with a sign.
static int64_t read_cell(crm_level *level, table *csv, const char **text, int line, int64_t column) {
    const char *start = skip_padding(csv, *text), *end = start;
    if (csv->separator == NO_SEPARATOR)
        end += !ends_line(*end);
    else
        while (!ends_line(*end) && !strchr(" \t\"", *end) && *end != csv->separator) end++;
    *text = skip_padding(csv, end);
    double number = 0;
    const bool is_whole = end == start || (to_number(start, (size_t)(end - start), &number) && number == floor(number));
    const bool is_flipped = number >= INT32_MIN && number < -(1 << FLIP_SHIFT);
    const bool is_ended = ends_line(**text) || **text == csv->separator || strchr(" ", csv->separator);
    if (!is_whole || !is_ended || number > UINT32_MAX || (number < EMPTY && !is_flipped)) {
        const size_t length = is_ended ? (size_t)(end - start) : strcspn(start, ",;\t\r\n");
        import_fail(level, "line %d, cell %lld: must be a whole number from -1 up, not \"%.*s\"", line,
                    (long long)column + 1, (int)(length < 20 ? length : 20), start);
    }
    if (end == start) return BLANK;
    const int64_t value = number == EMPTY ? EMPTY : (int64_t)number & ((1 << FLIP_SHIFT) - 1);
    csv->counts_from_zero |= number < 0 || (number > 0 && value == 0);
    return value;
}

static void note_edge(edge *line, int64_t index, int64_t value) {
    if (value == BLANK) return;
    if (index == 1) *line = (edge){value, 0, true};
    line->counts_up &= value == line->second + index - 1 && index == line->length + 1;
    line->length = index;
}

// Returns how many cells it has, and sets how many of them come before the blanks at its end.
static int64_t read_line(crm_level *level, table *csv, const char **text, int line, int64_t row, uint32_t *cells,
                         int64_t *filled) {
    int64_t count = 0;
    for (*filled = 0;; *text += !strchr(" ", csv->separator)) {
        const int64_t value = read_cell(level, csv, text, line, count);
        if (!cells && !row && !count) csv->corner = value;
        if (!cells && !row != !count) note_edge(row ? &csv->left : &csv->top, row + count, value);
        if (cells && count < csv->columns) cells[count] = value < 0 ? 0 : (uint32_t)(value + csv->counts_from_zero);
        count++;
        if (value != BLANK) *filled = count;
        if (ends_line(**text)) break;
    }
    *text = next_line(*text);
    return count;
}

// With no grid it only measures. A line with nothing on it is no row, but one with only separators is.
static void read_lines(crm_level *level, table *csv, import_grid *grid) {
    uint32_t *cells = grid ? import_scratch(level, 0, 4 * (size_t)csv->columns) : NULL;
    const char *text = csv->text;
    for (int line = csv->first_line, row = 0; *text; line++) {
        int64_t filled;
        const int64_t count = read_line(level, csv, &text, line, row, cells, &filled);
        if (count == 1 && !filled) continue;
        row++;
        if (!grid) {
            if (filled > csv->columns) csv->widest_line = line;
            if (filled > csv->columns) csv->columns = filled;
            if (filled) csv->rows = row;
            import_check_grid_size(level, csv->columns, csv->rows);
        } else if (row <= csv->rows) {
            if (count < csv->columns)
                import_fail(level, "line %d has %lld cells, but line %d has %lld", line, (long long)count,
                            csv->widest_line, (long long)csv->columns);
            if (row > csv->headings)
                import_grid_put(level, grid, cells + csv->headings, 0, row - 1 - csv->headings, (int)grid->columns, 1);
        }
    }
}

// A blank corner between a line and a column that count up is a table with headings. One of them alone may be cells.
static void find_headings(crm_level *level, table *csv) {
    const edge top = csv->top, left = csv->left;
    const bool top_counts = top.counts_up && top.length == csv->columns - 1 && top.length >= 2 && csv->rows > 1;
    const bool left_counts = left.counts_up && left.length == csv->rows - 1 && csv->columns > 1;
    if (level->options.all_cells || csv->separator == NO_SEPARATOR) return;
    const bool numbers_columns = csv->corner == BLANK && top_counts && (top.second == 0 || top.length > 2);
    if (numbers_columns && left_counts && top.second <= 1 && left.second == top.second) {
        csv->headings = 1;
        import_say(level, "The first line and column are headings");
        return;
    }
    const bool top_may_be = numbers_columns || (csv->corner == 0 && top_counts && top.second == 1);
    const bool left_may_be = csv->corner == 0 && left_counts && left.second == 1 && left.length >= 2;
    if (top_may_be || left_may_be)
        import_fail(level,
                    "its first %s counts up, as headings do; save it without them (in pandas, header=False and "
                    "index=False), or give --all-cells",
                    top_may_be ? "line" : "column");
}

static void describe_number(crm_level *level, const import_grid *grid, uint32_t value, import_tile *tile) {
    const table *csv = grid->user;
    import_describe_block(level, grid, grid->traits, "", value - csv->counts_from_zero, tile);
}

void import_read_csv(crm_level *level, const char *name) {
    table csv = {.text = (const char *)level->text.at, .first_line = 1};
    // Excel's note of the separator, and NumPy's header.
    for (; strncmp(csv.text, "sep=", 4) == 0 || strncmp(csv.text, "# ", 2) == 0; csv.first_line++)
        csv.text = next_line(csv.text);
    if (!*csv.text) import_fail(level, "it has no numbers, only lines that start with \"# \" or \"sep=\"");
    csv.separator = find_separator(csv.text);
    read_lines(level, &csv, NULL);
    find_headings(level, &csv);

    import_grid grid = {.name = name, .cell = level->tile};
    grid.columns = csv.columns - csv.headings;
    grid.rows = csv.rows - csv.headings;
    grid.traits = import_plain_traits();
    // Once any number is chosen as solid, the others are not.
    grid.traits.verdict = IMPORT_COLLIDES;
    for (int i = 0; i < level->options.choice_count; i++)
        if (level->options.choices[i].role == CRM_LEVEL_SOLID) grid.traits.verdict = IMPORT_UNDECIDED;
    import_apply_choice(level, &grid.traits, NULL, name);
    grid.describe = describe_number;
    grid.user = &csv;
    import_grid_begin(level, &grid);
    read_lines(level, &csv, &grid);
    import_grid_end(level, &grid);
    level->size = (import_point){(double)grid.columns * grid.cell.x, (double)grid.rows * grid.cell.y};
}

// Spells names, strings and arrays as C, such that nothing in a level can become code.
#include "writers.h"

const char *import_identifier(crm_level *level, const char *name, bool upper_case) {
    char *text = import_allocate(level, strlen(name) + sizeof "level_", 1), *end = text;
    for (; *name; name++) {
        const bool digit = *name >= '0' && *name <= '9', letter = (*name | 0x20) >= 'a' && (*name | 0x20) <= 'z';
        if (digit && end == text) end += snprintf(text, sizeof "level_", "level_");
        if (digit || letter)
            *end++ = (char)(*name | 0x20);
        else if (end > text && end[-1] != '_')
            *end++ = '_';
    }
    if (end > text && end[-1] == '_') end[-1] = '\0';
    if (end == text) memcpy(text, "level", sizeof "level");
    for (char *c = text; upper_case && *c; c++)
        if (*c >= 'a') *c = (char)(*c - 'a' + 'A');
    return text;
}

// An octal escape ends after three digits, as a hex one does not. Question marks could make a trigraph.
void import_put_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\n')
            fputs("\\n", stream);
        else
            fprintf(stream, *c < ' ' || *c > '~' ? "\\%03o" : strchr("\"\\?", *c) ? "\\%c" : "%c", *c);
    }
    fputc('"', stream);
}

void import_put_item(FILE *stream, unsigned value, size_t index, int row_length) {
    enum { MOST_ON_A_LINE = 128 };
    if (index % (size_t)row_length % MOST_ON_A_LINE == 0) fputs("\n    ", stream);
    char text[12], *start = text + sizeof text;
    *--start = ',';
    do *--start = (char)('0' + value % 10);
    while (value /= 10);
    fwrite(start, 1, (size_t)(text + sizeof text - start), stream);
}

void import_put_named(FILE *stream, const char *text, const char *name) {
    for (; *text; text++)
        if (*text == '$')
            fputs(name, stream);
        else
            fputc(*text, stream);
}

void import_put_cells(FILE *stream, const import_sheet *sheet) {
    const int step = sheet->is_mask ? 8 : 1, length = (sheet->columns + step - 1) / step;
    for (size_t y = 0; y < (size_t)sheet->rows; y++)
        for (int x = 0; x < sheet->columns; x += step) {
            unsigned value = 0;
            for (int i = x; i < x + step; i++)
                value = value << 1 | (i < sheet->columns ? sheet->cells[y * (size_t)sheet->columns + (size_t)i] : 0u);
            import_put_item(stream, value, (size_t)(x / step), length);
        }
}

import_literal import_spell_float(double number) {
    import_literal spelt;
    const double value = (float)number;
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(spelt.text, sizeof spelt.text, value == floor(value) && fabs(value) < 1e6 ? "%.*g" : "%#.*gf", digits,
                 value);
        if (strtof(spelt.text, NULL) == value) break;
    }
    return spelt;
}

import_literal import_spell_material(const crm_material *m) {
    const float numbers[] = {m->density,       m->friction, m->static_friction, m->restitution, m->rolling_resistance,
                             m->spin_friction, m->softness};
    import_literal spelt = {"{"};
    size_t length = 1;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        length += (size_t)snprintf(spelt.text + length, sizeof spelt.text - length, "%.16s, ",
                                   import_spell_float(numbers[i]).text);
    snprintf(spelt.text + length, sizeof spelt.text - length, "0, 0, %lu}", (unsigned long)m->id);
    return spelt;
}

// Writes CSV cells.
#include "csv.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool reads_as_formula(const char *text) {
    if (text[0] == '\t' || text[0] == '\r') return true;
    text += strspn(text, " \t\r\n");
    if (!text[0] || !strchr("=+-@", text[0])) return false;
    char *end;
    (void)strtod(text, &end);
    const bool plain_number = !*end && !text[1 + strspn(text + 1, "0123456789.")];
    return !plain_number;
}

void csv_name(FILE *stream, const char *name) {
    // Semicolons and tabs separate cells in some locales' spreadsheets.
    const bool quoted = strpbrk(name, ",;\t\"\r\n") != NULL;
    fputs(quoted ? ",\"" : ",", stream);
    if (reads_as_formula(name)) fputc('\'', stream);
    for (; *name; name++) {
        if (*name == '"') fputc('"', stream);
        fputc(*name, stream);
    }
    if (quoted) fputc('"', stream);
}

void csv_floats(FILE *stream, const void *floats, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + offset, sizeof value);
        // Adding zero turns -0 into 0.
        fprintf(stream, ",%.9g", value + 0.0);
    }
}

void csv_coordinates(FILE *stream, const void *doubles, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(double)) {
        double value;
        memcpy(&value, (const char *)doubles + offset, sizeof value);
        int digits = 9;
        for (double power = 10; power <= fabs(value) && digits < DBL_DECIMAL_DIG; power *= 10) digits++;
        fprintf(stream, ",%.*g", digits, value + 0.0);
    }
}

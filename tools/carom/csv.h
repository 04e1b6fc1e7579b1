// Cells of the CSV outputs. Each is written with the comma that comes before it.
#pragma once

#include <stdio.h>

// Quoted where it has to be, and with an apostrophe in front if a spreadsheet would run it as a formula.
void csv_name(FILE *stream, const char *name);
// Each float of a value that holds nothing else, with the nine digits that give it back exactly.
void csv_floats(FILE *stream, const void *floats, size_t bytes);
// The same for doubles, each to eight decimal places or better.
void csv_coordinates(FILE *stream, const void *doubles, size_t bytes);

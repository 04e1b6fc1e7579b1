// The forms that a level is written in. Each fails as the readers do, so call it through import_write.
#pragma once

#include "model.h"

// `name` starts every identifier in C source.
typedef void import_writer(crm_level *level, FILE *stream, const char *name);

import_writer import_write_scene, import_write_saved, import_write_source, import_write_tiny;

// On failure crm_level_error says why. Whether the stream took it all is for the caller to ask.
bool import_write(crm_level *level, import_writer *writer, FILE *stream, const char *name);

// Makes level->scene, from which every world is built.
void import_make_scene(crm_level *level);
// A world that has only the level, or null with the reason in crm_level_error.
crm2_world *import_make_world(crm_level *level);
// Whether a file is a level and not a scene, by its extension and, if that is ".json", its keys.
bool import_is_level(const char *path);
bool import_has_extension(const char *path, const char *extension);

// From c_text.c: what the writers of C share.

typedef struct import_literal {
    char text[160];
} import_literal;

// In as few digits as give the same float.
import_literal import_spell_float(double number);
// As an initialiser, with no kick and no belt.
import_literal import_spell_material(const crm_material *material);
// A C identifier made of a name's ASCII letters and digits.
const char *import_identifier(crm_level *level, const char *name, bool upper_case);
// As a literal of plain ASCII.
void import_put_string(FILE *stream, const char *text);
// Puts a comma after the item that has this index in an array, and a line break where the line or the row is full.
void import_put_item(FILE *stream, unsigned value, size_t index, int row_length);
// The items of an array of its cells, or of a mask's pixels at eight to a byte.
void import_put_cells(FILE *stream, const import_sheet *sheet);
// Writes text in which "$" stands for a name.
void import_put_named(FILE *stream, const char *text, const char *name);

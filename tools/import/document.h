// Files as trees of JSON. Tiled's XML is put into the form of its JSON, so one reader serves both.
#pragma once

#include "json_tree.h"
#include "model.h"

// The path of a file that another names, with either kind of slash.
const char *import_path_from(crm_level *level, const char *file, const char *name);
// Reads a file into level->text, and moves the place of failures there. `what` says what it is wanted as, if another
// file names it.
void import_read_file(crm_level *level, const char *path, const char *what);
// Makes level->text UTF-8 with no byte order mark, and ends it with a null.
void import_clean_text(crm_level *level);
// The first character of level->text that is not blank, if it is ASCII, in whichever encoding that is.
char import_first_character(const crm_level *level);
// Parses level->text, as XML or JSON. The cells of a layer are left as one string.
json_t *import_parse(crm_level *level);
// The same, but its top level may be an array.
json_t *import_parse_any(crm_level *level);
// Parses level->text as JSON.
json_t *import_parse_json(crm_level *level, const text_json_rules *rules);
// Reads and parses a file, once.
json_t *import_document(crm_level *level, const char *path, const char *what);

// From xml.c.
json_t *import_parse_xml(crm_level *level);

// XML has only strings, so these take a value in either form. An absent or null one gives the fallback.
bool import_to_number(const json_t *value, double *number);
bool import_to_bool(const json_t *value, bool *truth);
// Up to IMPORT_MAX_PIXELS either way.
double import_real(crm_level *level, const json_t *node, const char *key, double fallback);
// A fallback outside the range makes it required.
int64_t import_whole(crm_level *level, const json_t *node, const char *key, int64_t fallback, int64_t low,
                     int64_t high);
// "" if absent.
const char *import_text(crm_level *level, const json_t *node, const char *key);
// Null if absent. Its items are objects.
json_t *import_objects(crm_level *level, const json_t *node, const char *key);

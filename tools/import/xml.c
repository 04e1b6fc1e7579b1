// Turns Tiled's XML into the tree that its JSON would give, except that every value is a string and nodes have "@line".
//
// Expat calls back into this file, so a failure is noted here and raised once the parser has returned.
#include "document.h"

#include <expat.h>
#include <iconv.h>

typedef enum treatment {
    LISTED,  // a node, added to the parent's array `key`
    SINGLE,  // a node, under `key`
    THROUGH, // its attributes and children are the parent's
    FLAG,    // sets `key` to true
    POINTS,  // its points go under `key`
    IMAGE,
    CELL
} treatment;

typedef struct rule {
    const char *element, *parent; // a null parent is any
    treatment how;
    const char *key;
    const char *type;     // of a layer
    const char *text_key; // where its text goes, if that matters
} rule;

// The first that fits applies. Other elements are ignored, with all that is in them.
static const rule rules[] = {
    {"tile", "data", CELL, NULL, NULL, NULL},
    {"tile", "chunk", CELL, NULL, NULL, NULL},
    {"tile", "tileset", LISTED, "tiles", NULL, NULL},
    {"object", "template", SINGLE, "object", NULL, NULL},
    {"object", "objectgroup", LISTED, "objects", NULL, NULL},
    {"properties", NULL, THROUGH, NULL, NULL, NULL},
    {"property", "properties", LISTED, "properties", NULL, "value"},
    {"item", "property", LISTED, "items", NULL, "value"},
    {"item", "item", LISTED, "items", NULL, "value"},
    {"objecttype", "objecttypes", LISTED, "objecttypes", NULL, NULL},
    {"property", "objecttype", LISTED, "properties", NULL, "value"},
    {"tileset", "template", SINGLE, "tileset", NULL, NULL},
    {"tileset", "map", LISTED, "tilesets", NULL, NULL},
    {"tileoffset", "tileset", SINGLE, "tileoffset", NULL, NULL},
    {"objectgroup", "tile", SINGLE, "objectgroup", NULL, NULL},
    {"objectgroup", NULL, LISTED, "layers", "objectgroup", NULL},
    {"layer", NULL, LISTED, "layers", "tilelayer", NULL},
    {"imagelayer", NULL, LISTED, "layers", "imagelayer", NULL},
    {"group", NULL, LISTED, "layers", "group", NULL},
    {"data", "layer", THROUGH, NULL, NULL, "data"},
    {"chunk", "data", LISTED, "chunks", NULL, "data"},
    {"image", NULL, IMAGE, NULL, NULL, NULL},
    {"ellipse", "object", FLAG, "ellipse", NULL, NULL},
    {"capsule", "object", FLAG, "capsule", NULL, NULL},
    {"point", "object", FLAG, "point", NULL, NULL},
    {"text", "object", FLAG, "text", NULL, NULL},
    {"polygon", "object", POINTS, "polygon", NULL, NULL},
    {"polyline", "object", POINTS, "polyline", NULL, NULL},
};

typedef struct open_element {
    json_t *node; // that its children go into; null if they are ignored
    const char *name, *text_key;
} open_element;

typedef struct xml_reader {
    XML_Parser parser;
    json_t *root;
    open_element open[IMPORT_MAX_NESTING];
    int depth;
    char *text;
    size_t length, capacity;
    int64_t values;
    const char *trouble;
} xml_reader;

static void stop(xml_reader *xml, const char *trouble) {
    if (!xml->trouble) XML_StopParser(xml->parser, XML_FALSE);
    if (!xml->trouble) xml->trouble = trouble;
}

// Returns the value, or null if it could not be kept.
static json_t *put(xml_reader *xml, json_t *node, const char *key, json_t *value) {
    if (++xml->values > IMPORT_MAX_VALUES) stop(xml, "it is over the limit of 16777216 values other than cells");
    if (json_object_set_new_nocheck(node, key, value) == 0) return value;
    stop(xml, "out of memory");
    return NULL;
}

static void add_text(xml_reader *xml, const char *text, size_t length) {
    if (xml->length + length >= xml->capacity) {
        char *larger = realloc(xml->text, 2 * (xml->length + length) + 1);
        if (!larger) {
            stop(xml, "out of memory");
            return;
        }
        xml->text = larger;
        xml->capacity = 2 * (xml->length + length) + 1;
    }
    memcpy(xml->text + xml->length, text, length);
    xml->length += length;
}

static const char *attribute(const char **attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0) return attributes[1];
    return fallback;
}

static json_t *fill(xml_reader *xml, json_t *node, const char **attributes) {
    for (; *attributes; attributes += 2) put(xml, node, attributes[0], json_string_nocheck(attributes[1]));
    if (!json_object_get(node, "@line"))
        put(xml, node, "@line", json_integer((json_int_t)XML_GetCurrentLineNumber(xml->parser)));
    return node;
}

static json_t *add_listed(xml_reader *xml, json_t *parent, const char *key) {
    json_t *list = json_object_get(parent, key), *node = json_object();
    if (!json_is_array(list)) list = put(xml, parent, key, json_array());
    if (json_array_append_new(list, node) == 0) return node;
    stop(xml, "out of memory");
    return NULL;
}

static json_t *apply(xml_reader *xml, const rule *found, json_t *parent, const char **attributes) {
    switch (found->how) {
    case LISTED: return fill(xml, add_listed(xml, parent, found->key), attributes);
    case SINGLE: return fill(xml, put(xml, parent, found->key, json_object()), attributes);
    case THROUGH: return fill(xml, parent, attributes);
    case FLAG: put(xml, parent, found->key, json_true()); break;
    case POINTS: put(xml, parent, found->key, json_string_nocheck(attribute(attributes, "points", ""))); break;
    case IMAGE:
        put(xml, parent, "image", json_string_nocheck(attribute(attributes, "source", "")));
        put(xml, parent, "imagewidth", json_string_nocheck(attribute(attributes, "width", "0")));
        put(xml, parent, "imageheight", json_string_nocheck(attribute(attributes, "height", "0")));
        put(xml, parent, "transparentcolor", json_string_nocheck(attribute(attributes, "trans", "")));
        if (attribute(attributes, "format", NULL)) put(xml, parent, "@embedded", json_true());
        break;
    case CELL: {
        const char *gid = attribute(attributes, "gid", "0");
        add_text(xml, gid, strlen(gid));
        add_text(xml, ",", 1);
    }
    }
    return NULL;
}

static void on_start(void *user, const char *name, const char **attributes) {
    xml_reader *xml = user;
    _Static_assert(IMPORT_MAX_NESTING == 128, "the message below");
    if (xml->depth == IMPORT_MAX_NESTING) stop(xml, "it is nested over the limit of 128 deep");
    if (xml->trouble) return;
    open_element *element = &xml->open[xml->depth++];
    *element = (open_element){NULL, "", NULL};
    if (xml->depth == 1) {
        element->node = fill(xml, xml->root, attributes);
        const char *type = json_string_value(put(xml, xml->root, "type", json_string_nocheck(name)));
        element->name = type ? type : "";
        return;
    }
    const open_element *parent = element - 1;
    for (const rule *r = rules; parent->node && r < rules + sizeof rules / sizeof *rules; r++) {
        if (strcmp(r->element, name) != 0 || (r->parent && strcmp(r->parent, parent->name) != 0)) continue;
        *element = (open_element){apply(xml, r, parent->node, attributes), r->element, r->text_key};
        if (r->type) put(xml, element->node, "type", json_string_nocheck(r->type));
        if (r->text_key) xml->length = 0;
        return;
    }
}

static void on_text(void *user, const char *text, int length) {
    xml_reader *xml = user;
    if (!xml->trouble && xml->open[xml->depth - 1].text_key) add_text(xml, text, (size_t)length);
}

static void on_end(void *user, const char *name) {
    (void)name;
    xml_reader *xml = user;
    if (xml->trouble) return;
    const open_element *element = &xml->open[--xml->depth];
    if (element->text_key && !json_object_get(element->node, element->text_key))
        put(xml, element->node, element->text_key, json_stringn_nocheck(xml->text ? xml->text : "", xml->length));
}

// Tiled writes none, and entities declared there could expand without end.
static void on_doctype(void *user, const char *name, const char *system, const char *public, int has_declarations) {
    (void)name, (void)system, (void)public;
    if (has_declarations) stop(user, "a DOCTYPE with declarations of its own is not supported");
}

// Expat knows UTF-8, UTF-16 and Latin-1, and takes a table for any other encoding that has a byte for each character.
static int on_other_encoding(void *user, const char *name, XML_Encoding *table) {
    (void)user;
    iconv_t converter = iconv_open("UTF-16BE", name);
    if ((intptr_t)converter == -1) return XML_STATUS_ERROR;
    for (int i = 0; i < 256; i++) {
        char byte = (char)i, unit[2], *in = &byte, *out = unit;
        size_t in_left = 1, out_left = sizeof unit;
        // The second call writes a letter that was held back in case an accent follows.
        iconv(converter, &in, &in_left, &out, &out_left);
        iconv(converter, NULL, NULL, &out, &out_left);
        table->map[i] = out_left ? -1 : (uint8_t)unit[0] << 8 | (uint8_t)unit[1];
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static bool is_wrong_encoding(XML_Parser parser, const scene_bytes *text) {
    const enum XML_Error code = XML_GetErrorCode(parser);
    const XML_Index at = XML_GetCurrentByteIndex(parser);
    return code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING ||
           (code == XML_ERROR_INVALID_TOKEN && at >= 0 && (size_t)at < text->count && text->at[at] >= 0x80);
}

json_t *import_parse_xml(crm_level *level) {
    const char *text = (const char *)level->text.at;
    xml_reader xml = {.root = import_own(level, json_object())};
    // UTF-16's byte order mark overrules the declaration (RFC 7303), which an editor that resaves a file leaves as is.
    xml.parser = XML_ParserCreate(level->text.at[0] >= 0xfe ? "UTF-16" : NULL);
    if (!xml.parser) import_fail(level, "out of memory");
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml.parser, on_text);
    XML_SetUnknownEncodingHandler(xml.parser, on_other_encoding, NULL);
    XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
    const bool parsed = XML_Parse(xml.parser, text, (int)level->text.count, XML_TRUE) == XML_STATUS_OK;
    const char *cause = XML_ErrorString(XML_GetErrorCode(xml.parser));
    const unsigned long line = XML_GetCurrentLineNumber(xml.parser), column = XML_GetCurrentColumnNumber(xml.parser);
    const char *advice = is_wrong_encoding(xml.parser, &level->text) ? "; save the file as UTF-8" : "";
    XML_ParserFree(xml.parser);
    free(xml.text);
    if (xml.trouble) import_fail(level, "line %lu: %s", line, xml.trouble);
    if (!parsed) import_fail(level, "line %lu, column %lu: broken XML: %s%s", line, column + 1, cause, advice);
    import_spend(level, IMPORT_VALUES, xml.values);
    return xml.root;
}

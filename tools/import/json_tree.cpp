// Makes Jansson's values from the parser's events, and the scene reader's from those. Jansson rounds the numbers, which
// it does right in any locale.
#include "json_tree.h"

#include "../scene/value_builder.h"

#include <math.h>

namespace {

struct builder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, builder> {
    const text_json_rules *rules = nullptr;
    json_t *root = nullptr, *key = nullptr, *open[deepest] = {};
    int depth = 0;
    long long values = 0;
    bool is_packing = false;
    buffer packed;
    char trouble[120] = "";

    bool refuse(const char *cause) {
        snprintf(trouble, sizeof trouble, "%s", cause);
        return false;
    }

    bool add(json_t *value) {
        if (!value) return refuse("out of memory");
        if (is_packing) {
            json_decref(value);
            return refuse("cells must be numbers");
        }
        json_t *parent = depth ? open[depth - 1] : nullptr;
        if (!parent) root = value;
        if (json_is_array(parent) && json_array_append_new(parent, value) != 0) return refuse("out of memory");
        if (json_is_object(parent) && json_object_set_new_nocheck(parent, json_string_value(key), value) != 0)
            return refuse("out of memory");
        if (++values <= rules->max_values || !rules->max_values) return true;
        snprintf(trouble, sizeof trouble, "it is over the limit of %lld values other than cells", rules->max_values);
        return false;
    }

    bool descend(json_t *container) {
        if (!add(container)) return false;
        if (depth < rules->max_depth && depth < deepest) return (open[depth++] = container) != nullptr;
        snprintf(trouble, sizeof trouble, "it is nested over the limit of %d in depth", depth);
        return false;
    }

    json_t *make_string(const char *text, SizeType length) {
        json_t *string = memchr(text, '\0', length) ? nullptr : json_stringn(text, length);
        if (!string) refuse("a string has a null character or half of a surrogate pair");
        return string;
    }

    // An array under a packed key that turns out to start with something else is an ordinary one.
    bool add_other(json_t *value, bool is_container) {
        if (!packed.length) is_packing = false;
        return is_container ? descend(value) : add(value);
    }

    bool Null() { return add_other(json_null(), false); }
    bool Bool(bool truth) { return add_other(json_boolean(truth), false); }
    bool RawNumber(const char *text, SizeType length, bool) {
        if (is_packing) {
            if (packed.length) packed.Put(',');
            for (SizeType i = 0; i < length; i++) packed.Put(text[i]);
            return !packed.failed || refuse("out of memory");
        }
        json_t *number = json_loadb(text, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, nullptr);
        const double value = json_number_value(number);
        if (number && rules->keeps_integers && fabs(value) < 1e15 && value == floor(value)) {
            json_decref(number);
            return add(json_integer(static_cast<json_int_t>(value)));
        }
        return number ? add(number) : refuse("the number is too large");
    }
    bool String(const char *text, SizeType length, bool) {
        json_t *string = make_string(text, length);
        return string && add_other(string, false);
    }
    bool Key(const char *text, SizeType length, bool) {
        json_decref(key);
        key = make_string(text, length);
        return key != nullptr;
    }
    bool StartObject() { return add_other(json_object(), true); }
    bool EndObject(SizeType) { return depth-- > 0; }
    bool StartArray() {
        const bool packs = depth && json_is_object(open[depth - 1]) &&
                           find_key(rules->packed_keys, json_string_value(key), SizeType(json_string_length(key))) >= 0;
        if (!add_other(json_array(), true)) return false;
        is_packing = packs;
        return true;
    }
    bool EndArray(SizeType) {
        depth--;
        if (!is_packing) return true;
        const size_t length = packed.length;
        is_packing = false;
        packed.length = 0;
        return add(json_stringn_nocheck(length ? packed.at : "", length));
    }
};

void measure(json_t *json, size_t *count, size_t *text_size) {
    *count += 1 + json_object_size(json);
    *text_size += json_is_string(json) ? json_string_length(json) + 1 : 0;
    for (size_t i = 0; i < json_array_size(json); i++) measure(json_array_get(json, i), count, text_size);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        *text_size += strlen(json_object_iter_key(at)) + 1;
        measure(json_object_iter_value(at), count, text_size);
    }
}

bool send_string(const char *string, value_document &tree, char *&text) {
    const size_t length = strlen(string);
    const char *copy = static_cast<char *>(memcpy(text, string, length + 1));
    text += length + 1;
    return tree.String(copy, SizeType(length), false);
}

bool send(json_t *json, value_document &tree, char *&text) {
    if (json_is_string(json)) return send_string(json_string_value(json), tree, text);
    if (json_is_number(json)) return tree.Double(json_number_value(json));
    if (json_is_array(json)) {
        tree.StartArray();
        for (size_t i = 0; i < json_array_size(json); i++) send(json_array_get(json, i), tree, text);
        return tree.EndArray(SizeType(json_array_size(json)));
    }
    if (!json_is_object(json)) return json_is_null(json) ? tree.Null() : tree.Bool(json_is_true(json));
    tree.StartObject();
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        send_string(json_object_iter_key(at), tree, text);
        send(json_object_iter_value(at), tree, text);
    }
    return tree.EndObject(SizeType(json_object_size(json)));
}

} // namespace

scene_value *json_tree_values(json_t *json) {
    size_t count = 0, text_size = 0;
    measure(json, &count, &text_size);
    return value_build(count, text_size, [&](value_document &tree, char *text) { return send(json, tree, text); });
}

json_t *text_parse_json(const char *text, const text_json_rules *rules, long long *values, text_error *error) {
    builder tree;
    tree.rules = rules;
    cursor stream(text);
    const rapidjson::ParseResult result = parse(stream, tree);
    json_decref(tree.key);
    free(tree.packed.at);
    if (values) *values = tree.values;
    if (!result.IsError()) return tree.root;
    json_decref(tree.root);
    text_explain(text, result, tree.trouble, error);
    return nullptr;
}

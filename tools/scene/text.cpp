// Decodes text and parses JSON with RapidJSON, into Jansson's values. It needs nothing from the C++ runtime library.
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// RapidJSON makes an allocator only where it is given none.
#define RAPIDJSON_NEW(object) nullptr
#define RAPIDJSON_DELETE(pointer) (void)(pointer)
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

namespace {

using rapidjson::SizeType;

// Numbers are left to Jansson, which rounds them correctly in any locale.
constexpr unsigned as_typed =
    rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag;
constexpr int deepest = 2048;

// An input stream of bytes that goes on with zeros past its end.
struct source {
    typedef char Ch;
    const unsigned char *bytes;
    size_t size, taken = 0;
    char start[4] = {' ', ' ', ' ', ' '};

    source(const unsigned char *first, size_t count) : bytes(first), size(count) {
        for (size_t i = 0; i < count && i < sizeof start; i++) start[i] = char(first[i]);
    }
    char Take() { return taken++ < size ? char(bytes[taken - 1]) : '\0'; }
    const char *Peek4() const { return start; }
};

// An output stream that drops what follows a failure to grow.
struct buffer {
    typedef char Ch;
    char *at = nullptr;
    size_t length = 0, capacity = 0;
    bool failed = false;

    void Put(char c) {
        if (length == capacity) {
            char *larger = failed ? nullptr : static_cast<char *>(realloc(at, 2 * capacity + 64));
            failed = !larger;
            if (failed) return;
            at = larger;
            capacity = 2 * capacity + 64;
        }
        at[length++] = c;
    }
};

int line_at(const char *text, size_t offset) {
    int line = 1;
    for (size_t i = 0; i < offset; i++) line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return line;
}

int column_at(const char *text, size_t offset) {
    int column = 1;
    while (offset-- && text[offset] != '\n' && text[offset] != '\r') column += (text[offset] & 0xc0) != 0x80;
    return column;
}

bool is_key(const char *wanted, const char *key, SizeType length) {
    return strlen(wanted) == length && memcmp(wanted, key, length) == 0;
}

int find_key(const char *const *keys, const char *key, SizeType length) {
    for (int i = 0; keys && keys[i]; i++)
        if (is_key(keys[i], key, length)) return i;
    return -1;
}

// A stream that always knows how far the parser is, as RapidJSON's own for strings does not.
struct cursor : rapidjson::StringStream {
    explicit cursor(const char *text) : rapidjson::StringStream(text) {}
};

template <typename handler> rapidjson::ParseResult parse(cursor &stream, handler &events) {
    rapidjson::CrtAllocator allocator;
    rapidjson::Reader reader(&allocator);
    return reader.Parse<as_typed>(stream, events);
}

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
        if (!key) return false;
        if (rules->allows_repeated_keys || !json_object_get(open[depth - 1], json_string_value(key))) return true;
        snprintf(trouble, sizeof trouble, "duplicate key \"%.60s\"", json_string_value(key));
        return false;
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

// Follows a path, and stops the parser at its end or where it breaks off.
struct follower : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, follower> {
    const cursor *stream = nullptr;
    const text_json_step *path = nullptr;
    int count = 0, reached = 0; // steps
    int depth = 0, index = 0;
    bool key_matches = false;
    size_t offset = 0;

    // Called as each value starts.
    bool Default() {
        if (depth == 0) offset = stream->Tell();
        if (depth == reached + 1 && (path[reached].key ? key_matches : index++ == path[reached].index)) {
            if (!path[reached].key) offset = stream->Tell();
            reached++;
            index = 0;
            key_matches = false;
        }
        return reached < count;
    }
    bool Key(const char *text, SizeType length, bool) {
        if (depth != reached + 1) return depth > reached;
        key_matches = path[reached].key && is_key(path[reached].key, text, length);
        if (key_matches) offset = stream->Tell();
        return true;
    }
    bool StartObject() { return Default() && ++depth; }
    bool StartArray() { return StartObject(); }
    bool EndObject(SizeType) { return --depth > reached; }
    bool EndArray(SizeType) { return EndObject(0); }
};

struct key_finder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, key_finder> {
    const char *const *keys = nullptr;
    int depth = 0, found = -1;

    bool Key(const char *text, SizeType length, bool) {
        return depth > 1 || (found = find_key(keys, text, length)) < 0;
    }
    bool StartObject() { return ++depth < deepest; }
    bool StartArray() { return StartObject(); }
    bool EndObject(SizeType) { return depth-- > 0; }
    bool EndArray(SizeType) { return EndObject(0); }
};

} // namespace

char *text_decode(const unsigned char *bytes, size_t size, text_error *error) {
    source raw(bytes, size);
    rapidjson::AutoUTFInputStream<unsigned, source> stream(raw);
    const int bits = stream.GetType() == rapidjson::kUTF8 ? 8 : stream.GetType() <= rapidjson::kUTF16BE ? 16 : 32;
    buffer text;
    bool is_valid = true;
    while (is_valid && stream.Peek())
        is_valid = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(stream, text);
    text.Put('\0');
    if (!text.failed && is_valid && raw.taken > size && size % size_t(bits / 8) == 0) return text.at;
    if (text.failed)
        snprintf(error->cause, sizeof error->cause, "out of memory");
    else if (is_valid && raw.taken <= size)
        snprintf(error->cause, sizeof error->cause, "byte %zu is zero, so this is not a text file", raw.taken);
    else
        snprintf(error->cause, sizeof error->cause, "line %d: it is not valid UTF-%d; save the file as UTF-8",
                 line_at(text.at, text.length - 1), bits);
    free(text.at);
    return nullptr;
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
    const size_t offset = result.Offset();
    const char *cause = tree.trouble[0] ? tree.trouble : rapidjson::GetParseError_En(result.Code());
    // RapidJSON has this code only for comments.
    if (!tree.trouble[0] && result.Code() == rapidjson::kParseErrorUnspecificSyntaxError)
        cause = "A comment must start with //, or be between /* and */.";
    const int length = int(strlen(cause)) - !tree.trouble[0]; // without RapidJSON's full stop
    int near = 0;
    while (!tree.trouble[0] && near < 20 && text[offset + size_t(near)] >= ' ' && text[offset + size_t(near)] <= '~')
        near++;
    snprintf(error->cause, sizeof error->cause, "line %d, column %d: %.*s%s%.*s%s", line_at(text, offset),
             column_at(text, offset), length, cause, near ? ", near '" : "", near, text + offset, near ? "'" : "");
    return nullptr;
}

int text_json_line(const char *text, const text_json_step *path, int count) {
    cursor stream(text);
    follower walk;
    walk.stream = &stream;
    walk.path = path;
    walk.count = count;
    parse(stream, walk);
    return line_at(text, walk.offset);
}

int text_json_first_key(const char *text, const char *const *keys) {
    cursor stream(text);
    key_finder search;
    search.keys = keys;
    parse(stream, search);
    return search.found;
}

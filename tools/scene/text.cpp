// Decodes text, and finds places and keys in JSON without building anything.
#include "text.h"

#include "parser.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>

namespace {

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

void text_place_fault(const char *text, size_t offset, const char *cause, text_error *error) {
    snprintf(error->cause, sizeof error->cause, "line %d, column %d: %s", line_at(text, offset),
             column_at(text, offset), cause);
}

void text_explain(const char *text, rapidjson::ParseResult result, const char *trouble, text_error *error) {
    const size_t offset = result.Offset();
    // RapidJSON has this code only for comments.
    const char *cause = result.Code() == rapidjson::kParseErrorUnspecificSyntaxError
                            ? "A comment must start with //, or be between /* and */."
                            : rapidjson::GetParseError_En(result.Code());
    const int length = int(strlen(cause)) - 1; // without its full stop
    int near = 0;
    while (near < 20 && text[offset + size_t(near)] >= ' ' && text[offset + size_t(near)] <= '~') near++;
    char words[160];
    snprintf(words, sizeof words, "%.*s%s%.*s%s", length, cause, near ? ", near '" : "", near, text + offset,
             near ? "'" : "");
    text_place_fault(text, offset, trouble[0] ? trouble : words, error);
}

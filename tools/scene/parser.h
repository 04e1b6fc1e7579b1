// RapidJSON's parser as the tools' C++ uses it. None of that needs anything from the C++ runtime library.
#pragma once

#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// RapidJSON makes an allocator only where it is given none.
#define RAPIDJSON_NEW(object) nullptr
#define RAPIDJSON_DELETE(pointer) (void)(pointer)
#include <rapidjson/reader.h>

using rapidjson::SizeType;

// Numbers are left to a library that rounds them correctly.
constexpr unsigned as_typed =
    rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag;
constexpr int deepest = 2048;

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

inline bool is_key(const char *wanted, const char *key, SizeType length) {
    return strlen(wanted) == length && memcmp(wanted, key, length) == 0;
}

inline int find_key(const char *const *keys, const char *key, SizeType length) {
    for (int i = 0; keys && keys[i]; i++)
        if (is_key(keys[i], key, length)) return i;
    return -1;
}

// A stream that always knows how far the parser is, as RapidJSON's own for strings does not.
struct cursor : rapidjson::StringStream {
    explicit cursor(const char *text) : rapidjson::StringStream(text) {}
};

template <unsigned flags = as_typed, typename input, typename handler>
rapidjson::ParseResult parse(input &stream, handler &events) {
    rapidjson::CrtAllocator allocator;
    rapidjson::Reader reader(&allocator);
    return reader.Parse<flags>(stream, events);
}

// Words a fault with its line and column.
void text_place_fault(const char *text, size_t offset, const char *cause, text_error *error);
// The same for a parse that failed. `trouble` is why the handler stopped it, or is empty.
void text_explain(const char *text, rapidjson::ParseResult result, const char *trouble, text_error *error);

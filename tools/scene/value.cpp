// Parses a scene twice: to check and count its values, and then to make them.
#include "value_builder.h"

#include <math.h>

namespace {

// Strings stay in a copy of the text.
constexpr unsigned in_place = as_typed | rapidjson::kParseInsituFlag;

struct checker : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, checker> {
    size_t values = 0; // keys included
    int depth = 0;
    char trouble[64] = "";

    bool refuse(const char *cause) {
        snprintf(trouble, sizeof trouble, "%s", cause);
        return false;
    }

    bool Default() { return ++values > 0; }
    bool RawNumber(const char *text, SizeType, bool) {
        return isfinite(strtod(text, nullptr)) ? Default() : refuse("the number is too large");
    }
    bool String(const char *text, SizeType length, bool) {
        for (SizeType i = 0; i < length; i++) {
            const bool is_surrogate = text[i] == '\xed' && (text[i + 1] & 0x20);
            if (!text[i] || is_surrogate) return refuse("a string has a null character or half of a surrogate pair");
        }
        return Default();
    }
    bool StartObject() {
        if (++depth <= deepest) return Default();
        snprintf(trouble, sizeof trouble, "it is nested over the limit of %d in depth", deepest);
        return false;
    }
    bool StartArray() { return StartObject(); }
    bool EndObject(SizeType) { return depth-- > 0; }
    bool EndArray(SizeType) { return EndObject(0); }
};

// Passes events on, with each number as the C library rounds it. The command line and the module keep the C locale.
struct builder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, builder> {
    value_document *tree = nullptr;

    bool Null() { return tree->Null(); }
    bool Bool(bool truth) { return tree->Bool(truth); }
    bool RawNumber(const char *text, SizeType, bool) { return tree->Double(strtod(text, nullptr)); }
    bool String(const char *text, SizeType length, bool) { return tree->String(text, length, false); }
    bool StartObject() { return tree->StartObject(); }
    bool StartArray() { return tree->StartArray(); }
    bool EndObject(SizeType count) { return tree->EndObject(count); }
    bool EndArray(SizeType count) { return tree->EndArray(count); }
};

int by_text_then_place(const void *first, const void *second) {
    const char *a = *static_cast<const char *const *>(first), *b = *static_cast<const char *const *>(second);
    const int order = strcmp(a, b);
    return order ? order : (a > b) - (a < b);
}

// `keys` has room for those of any object.
const char *find_repeated_key(const scene_value *value, const char **keys) {
    const size_t key_count = value_key_count(value);
    for (size_t i = 0; i < key_count; i++) keys[i] = value_key(value, i);
    qsort(keys, key_count, sizeof *keys, by_text_then_place);
    for (size_t i = 1; i < key_count; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0) return keys[i];
    const char *found = nullptr;
    for (size_t i = 0; !found && i < key_count + value_length(value); i++)
        found = find_repeated_key(key_count ? value_under_key(value, i) : value_item(value, i), keys);
    return found;
}

// Zero if the text is refused.
size_t count_values(const char *text, size_t size, text_error *error) {
    char *copy = static_cast<char *>(malloc(size));
    if (!copy) return 0;
    memcpy(copy, text, size);
    rapidjson::InsituStringStream stream(copy);
    checker check;
    const rapidjson::ParseResult result = parse<in_place>(stream, check);
    free(copy);
    if (result.IsError()) text_explain(text, result, check.trouble, error);
    return result.IsError() ? 0 : check.values;
}

const scene_value *as_value(const rapidjson::Value &value) { return static_cast<const scene_value *>(&value); }

} // namespace

scene_value *value_parse(const char *text, text_error *error) {
    snprintf(error->cause, sizeof error->cause, "out of memory");
    const size_t size = strlen(text) + 1, count = count_values(text, size, error);
    if (!count) return nullptr;
    const char *strings = nullptr;
    scene_value *top = value_build(count, size, [&](value_document &tree, char *copy) {
        strings = static_cast<char *>(memcpy(copy, text, size));
        rapidjson::InsituStringStream stream(copy);
        builder events;
        events.tree = &tree;
        return !parse<in_place>(stream, events).IsError();
    });
    const char **keys = static_cast<const char **>(malloc(count * sizeof *keys));
    const bool had_memory = top && keys;
    const char *repeated = had_memory ? find_repeated_key(top, keys) : nullptr;
    free(keys);
    if (had_memory && !repeated) return top;
    if (repeated) {
        char cause[80];
        snprintf(cause, sizeof cause, "duplicate key \"%.60s\"", repeated);
        text_place_fault(text, size_t(repeated - strings) - 1, cause, error);
    }
    free(top);
    return nullptr;
}

// After the first, the types are in RapidJSON's order.
value_type value_type_of(const scene_value *value) {
    static_assert(rapidjson::kNullType + 1 == int(VALUE_NULL) && rapidjson::kNumberType + 1 == int(VALUE_NUMBER), "");
    return value ? value_type(value->GetType() + 1) : VALUE_ABSENT;
}

double value_number(const scene_value *value) { return value && value->IsNumber() ? value->GetDouble() : 0; }
const char *value_string(const scene_value *value) { return value && value->IsString() ? value->GetString() : nullptr; }

size_t value_length(const scene_value *array) { return array && array->IsArray() ? array->Size() : 0; }

const scene_value *value_item(const scene_value *array, size_t index) {
    return index < value_length(array) ? as_value(array->Begin()[index]) : nullptr;
}

size_t value_key_count(const scene_value *object) { return object && object->IsObject() ? object->MemberCount() : 0; }

const char *value_key(const scene_value *object, size_t index) {
    return object->MemberBegin()[ptrdiff_t(index)].name.GetString();
}

const scene_value *value_under_key(const scene_value *object, size_t index) {
    return as_value(object->MemberBegin()[ptrdiff_t(index)].value);
}

const scene_value *value_member(const scene_value *object, const char *key) {
    for (size_t i = 0, count = value_key_count(object); i < count; i++)
        if (strcmp(value_key(object, i), key) == 0) return value_under_key(object, i);
    return nullptr;
}

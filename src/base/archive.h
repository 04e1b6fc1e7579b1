// The container of a saved world: sections of equal records, in little-endian bytes. The same code saves and loads,
// driven by layouts that describe each record's fields: to serialize is to write or to read, as the archive says.
//
// A section holds either meaning, which is frozen within a version of the format, or a cache, which only the release
// that wrote it reads. See docs/save-format.md.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/table.h"
#include "carom/common.h"

// How a field is stored, and what the loader accepts in it. A field may be an array of these.
typedef enum crm_storage {
    CRM_AS_NUMBER, // a float no larger than CRM_MAX_NUMBER
    CRM_AS_AMOUNT, // a finite float that is not negative
    CRM_AS_UNIT,   // floats whose squares sum to one
    CRM_AS_FLOAT,  // any finite one
    CRM_AS_SPAN,   // any but NaN, so infinity too
    CRM_AS_DOUBLE, // no larger than CRM_MAX_NUMBER; a float before CRM_DOUBLES_VERSION
    CRM_AS_WORD,   // 32 bits
    CRM_AS_INDEX,  // a word that is not negative
    CRM_AS_LONG,   // 64 bits
    CRM_AS_BYTE,
    CRM_AS_CHOICE, // a bool or an enumeration of any size, in a byte. Never an array
    CRM_AS_RECORD  // a struct with a layout of its own
} crm_storage;

// The first version of the format whose positions are doubles.
enum { CRM_DOUBLES_VERSION = 4 };

// How far from one the length of a stored unit vector, or its square, may be. Rounding never comes near it.
#define CRM_UNIT_TOLERANCE 0.01f

// A field's role: the kind of section that holds it. A nested record with both leaves the choice to its own fields.
enum { CRM_MEANING = 1, CRM_CACHE = 2, CRM_BOTH = 3 };

// A record's layout is a list of its fields, in their order in the file, and then CRM_END.
typedef struct crm_field crm_field;
struct crm_field {
    const char *name;       // for messages; null in CRM_END
    const crm_field *inner; // the layout of a CRM_AS_RECORD
    uint16_t offset, size;  // bytes, in memory
    uint8_t role, storage;
    uint8_t max_value; // of a CRM_AS_CHOICE
    uint8_t since;     // the first version of the format that has it, or zero. It is loaded from earlier ones as zeros
};

#define CRM_FIELD_SINCE(type, member, role, storage, max_value, inner, since)                                          \
    {                                                                                                                  \
#member, inner, (uint16_t)offsetof(type, member), (uint16_t)sizeof(((type *)0)->member), role, storage,        \
            max_value, since                                                                                           \
    }
#define CRM_FIELD(type, member, role, storage, max_value, inner)                                                       \
    CRM_FIELD_SINCE(type, member, role, storage, max_value, inner, 0)
// A field of meaning, one that a later version has added, and one of a cache.
#define CRM_KEPT(type, member, storage) CRM_FIELD(type, member, CRM_MEANING, storage, 0, NULL)
#define CRM_ADDED(type, member, storage, since) CRM_FIELD_SINCE(type, member, CRM_MEANING, storage, 0, NULL, since)
#define CRM_CACHED(type, member, storage) CRM_FIELD(type, member, CRM_CACHE, storage, 0, NULL)
#define CRM_CHOICE(type, member, role, max_value) CRM_FIELD(type, member, role, CRM_AS_CHOICE, max_value, NULL)
#define CRM_FLAG(type, member, role) CRM_CHOICE(type, member, role, 1)
#define CRM_NESTED(type, member, role, layout) CRM_FIELD(type, member, role, CRM_AS_RECORD, 0, layout)
// For a record that is one value, or one vector.
#define CRM_WHOLE(type, role, storage)                                                                                 \
    { "the value", NULL, 0, (uint16_t)sizeof(type), role, storage, 0, 0 }
// `unsaved` names the members that the loader derives or the step overwrites. tests/saved_fields.cmake checks that
// each member is a field or one of those.
#define CRM_END(type, unsaved)                                                                                         \
    { NULL, NULL, 0, (uint16_t)sizeof(type), 0, 0, 0, 0 }

// A section's record is made of parts: each an item of an array, which may move, or always the same variable.
typedef struct crm_record_part {
    const crm_field *layout;
    void *array, *variable; // the address of the array's pointer, or of the variable
} crm_record_part;

#define CRM_EACH(layout, pointer)                                                                                      \
    { layout, &(pointer), NULL }
#define CRM_ONE(layout, variable)                                                                                      \
    { layout, NULL, &(variable) }

enum { CRM_MAX_RECORD_PARTS = 12, CRM_SECTION_HEADER = 12 }; // the second in bytes: name, count and size

// After a failure, which the report holds, serializing does nothing and returns false or zero.
typedef struct crm_archive {
    const uint8_t *in; // when loading
    uint8_t *out;      // when saving, unless only the size is wanted
    uint64_t at, end;  // the current byte, and the end of the sections
    int version;       // of the format that the file is in
    crm_memory *memory;
    crm_report report;
    crm_call call;
    bool outdated; // a cache has another layout than this build's

    // The current section.
    const char *section;
    int role, count;
    int row; // records done so far
    crm_record_part parts[CRM_MAX_RECORD_PARTS];
    int part_count;
} crm_archive;

CRM_INLINE bool crm_archive_ok(const crm_archive *archive) { return archive->report.status == CRM_OK; }

// Fails unless `holds`. The first failure is the one that is reported.
CRM_INTERNAL bool crm_expect(crm_archive *archive, bool holds, const char *otherwise);

// The same for an allocation.
CRM_INTERNAL bool crm_expect_memory(crm_archive *archive, bool reserved);

// A little-endian integer of up to 8 bytes.
CRM_INTERNAL uint64_t crm_read_bytes(const uint8_t *bytes, size_t size);

// Writes `value` or reads one, and returns it. The caller has checked that the file is long enough.
CRM_INTERNAL uint64_t crm_serialize_bytes(crm_archive *archive, uint64_t value, size_t size);

// The CRC-32 of zlib and PNG.
CRM_INTERNAL uint32_t crm_crc(const uint8_t *bytes, size_t size);

// Whether the file goes on with a section that has this name.
CRM_INTERNAL bool crm_section_is_next(const crm_archive *archive, const char *name);

// For a section that files from version `since` on may have: whether this one has it next. When saving, that is
// `wanted`.
CRM_INLINE bool crm_has_optional_section(const crm_archive *archive, const char *name, int since, bool wanted) {
    return archive->in ? archive->version >= since && crm_section_is_next(archive, name) : wanted;
}

// Begins a section of `count` records, and returns that; when loading, the file's count, which has been checked against
// its size. A name in capitals is meaning, and one in small letters a cache.
CRM_INTERNAL int crm_serialize_section(crm_archive *archive, const char *name, int count, const crm_record_part *parts,
                                       int part_count);

#define CRM_SECTION(archive, name, count, parts) crm_serialize_section(archive, name, count, parts, CRM_COUNT(parts))

// The same for a section whose count follows from what came before.
CRM_INTERNAL bool crm_serialize_known_section(crm_archive *archive, const char *name, int count,
                                              const crm_record_part *parts, int part_count);

#define CRM_KNOWN_SECTION(archive, name, count, parts)                                                                 \
    crm_serialize_known_section(archive, name, count, parts, CRM_COUNT(parts))

// Serializes the section's next record, which is made of the arrays' items at `index`.
CRM_INTERNAL bool crm_serialize_record(crm_archive *archive, int index);

// And all the rest, each from the items at its own index.
CRM_INTERNAL bool crm_serialize_records(crm_archive *archive);

// A section that is `count` items, for which there is room.
CRM_INTERNAL bool crm_serialize_items(crm_archive *archive, const char *name, const crm_field *layout, void *items,
                                      int count);

// A section that is an array, which is empty before it is loaded.
CRM_INTERNAL bool crm_serialize_array(crm_archive *archive, const char *name, const crm_field *layout, void *pointer,
                                      int *count, int *capacity);

#define CRM_SERIALIZE_ARRAY(archive, name, layout, array)                                                              \
    crm_serialize_array(archive, name, layout, &(array).at, &(array).count, &(array).capacity)

// Whether the rest of the file could hold this many things of some bytes each. Asked before making room for them.
CRM_INTERNAL bool crm_expect_bytes(crm_archive *archive, int64_t count, size_t size);

// Records that are one value.
CRM_MAYBE_UNUSED static const crm_field crm_byte_layout[] = {CRM_WHOLE(uint8_t, CRM_BOTH, CRM_AS_BYTE),
                                                             CRM_END(uint8_t, "")};
CRM_MAYBE_UNUSED static const crm_field crm_word_layout[] = {CRM_WHOLE(uint32_t, CRM_BOTH, CRM_AS_WORD),
                                                             CRM_END(uint32_t, "")};
CRM_MAYBE_UNUSED static const crm_field crm_index_layout[] = {CRM_WHOLE(int, CRM_BOTH, CRM_AS_INDEX), CRM_END(int, "")};
CRM_MAYBE_UNUSED static const crm_field crm_number_layout[] = {CRM_WHOLE(float, CRM_BOTH, CRM_AS_NUMBER),
                                                               CRM_END(float, "")};
CRM_MAYBE_UNUSED static const crm_field crm_span_layout[] = {CRM_WHOLE(float, CRM_BOTH, CRM_AS_SPAN),
                                                             CRM_END(float, "")};

// Walks a record's layout a field at a time, so that neither padding nor byte order reaches the file, and checks the
// range of each value as it is read.
#include "base/archive.h"

#include "base/assert.h"

#include <float.h>
#include <string.h>

bool crm_expect(crm_archive *archive, bool holds, const char *otherwise) {
    return crm_archive_ok(archive) && (holds || crm_fail(archive->call, CRM_BAD_ARGUMENT, "%s", otherwise));
}

bool crm_expect_memory(crm_archive *archive, bool reserved) {
    return crm_archive_ok(archive) && (reserved || crm_fail_for_memory(archive->call, archive->memory));
}

uint64_t crm_read_bytes(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

uint64_t crm_serialize_bytes(crm_archive *archive, uint64_t value, size_t size) {
    CRM_ASSERT(size <= sizeof value && archive->at + size <= archive->end);
    if (archive->in) value = crm_read_bytes(archive->in + archive->at, size);
    for (size_t i = 0; archive->out && i < size; i++) archive->out[archive->at + i] = (uint8_t)(value >> 8 * i);
    archive->at += size;
    return value;
}

uint32_t crm_crc(const uint8_t *bytes, size_t size) {
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? UINT32_C(0xEDB88320) : 0);
    }
    for (size_t i = 0; i < size; i++) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 255];
    return ~crc;
}

static size_t crm_size_in_memory(const crm_field *layout) {
    while (layout->name) layout++;
    return layout->size;
}

// Of one item of a field, in memory.
CRM_INLINE size_t crm_item_size(const crm_field *field) {
    switch (field->storage) {
    case CRM_AS_RECORD: return crm_size_in_memory(field->inner);
    case CRM_AS_CHOICE: return field->size;
    case CRM_AS_DOUBLE:
    case CRM_AS_LONG: return 8;
    case CRM_AS_BYTE: return 1;
    default: return 4;
    }
}

// Which fields of a nested record a section with this role holds.
CRM_INLINE int crm_inner_role(const crm_field *field, int role) {
    return field->role == CRM_BOTH ? role : (int)CRM_BOTH;
}

// Of one item of a field that is no record.
CRM_INLINE size_t crm_stored_size(const crm_field *field, int version) {
    if (field->storage == CRM_AS_DOUBLE && version < CRM_DOUBLES_VERSION) return sizeof(float);
    return field->storage == CRM_AS_CHOICE ? 1 : crm_item_size(field);
}

static size_t crm_size_in_file(const crm_field *layout, int role, int version) {
    size_t size = 0;
    for (const crm_field *field = layout; field->name; field++) {
        if (!(field->role & role) || version < field->since) continue;
        size += field->size / crm_item_size(field) *
                (field->storage == CRM_AS_RECORD ? crm_size_in_file(field->inner, crm_inner_role(field, role), version)
                                                 : crm_stored_size(field, version));
    }
    return size;
}

// The bits of a double that has been read, which in an old version was a float.
static uint64_t crm_widen_double(uint64_t bits, int version) {
    if (version >= CRM_DOUBLES_VERSION) return bits;
    const uint32_t word = (uint32_t)bits;
    float narrow;
    memcpy(&narrow, &word, sizeof narrow);
    const double wide = narrow;
    memcpy(&bits, &wide, sizeof bits);
    return bits;
}

static bool crm_check_stored_integer(crm_archive *archive, const crm_field *field, uint64_t bits) {
    uint64_t limit = UINT64_MAX;
    if (field->storage == CRM_AS_CHOICE) limit = field->max_value;
    if (field->storage == CRM_AS_INDEX) limit = INT32_MAX;
    return bits <= limit || crm_fail(archive->call, CRM_BAD_ARGUMENT, "%s is %lu, but must be at most %lu", field->name,
                                     (unsigned long)bits, (unsigned long)limit);
}

// Checks an item that has been read. A float's square is added to *squares.
static bool crm_check_stored(crm_archive *archive, const crm_field *field, uint64_t bits, float *squares) {
    if (field->storage == CRM_AS_DOUBLE) {
        double wide;
        memcpy(&wide, &bits, sizeof wide);
        return crm_check_range(archive->call, field->name, (float)wide, -CRM_MAX_NUMBER, CRM_MAX_NUMBER);
    }
    const bool is_float = field->storage <= CRM_AS_SPAN;
    if (!is_float) return crm_check_stored_integer(archive, field, bits);
    const uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    *squares += value * value;
    if (field->storage == CRM_AS_SPAN && crm_abs(value) > FLT_MAX) return true;
    const float limit = field->storage == CRM_AS_NUMBER ? CRM_MAX_NUMBER : FLT_MAX;
    return crm_check_range(archive->call, field->name, value, field->storage == CRM_AS_AMOUNT ? 0 : -limit, limit);
}

static bool crm_serialize_fields(crm_archive *archive, const crm_field *layout, int role, uint8_t *record) {
    for (const crm_field *field = layout; field->name; field++) {
        if (!(field->role & role)) continue;
        if (archive->version < field->since) {
            memset(record + field->offset, 0, field->size);
            continue;
        }
        const size_t size = crm_item_size(field);
        float squares = 0;
        for (uint8_t *at = record + field->offset; at < record + field->offset + field->size; at += size) {
            if (field->storage == CRM_AS_RECORD) {
                if (!crm_serialize_fields(archive, field->inner, crm_inner_role(field, role), at)) return false;
                continue;
            }
            uint64_t bits = *at;
            uint32_t word = 0;
            if (size == sizeof word) bits = *(uint32_t *)memcpy(&word, at, sizeof word);
            if (size == sizeof bits) memcpy(&bits, at, sizeof bits);
            bits = crm_serialize_bytes(archive, bits, crm_stored_size(field, archive->version));
            if (!archive->in) continue;
            if (field->storage == CRM_AS_DOUBLE) bits = crm_widen_double(bits, archive->version);
            if (!crm_check_stored(archive, field, bits, &squares)) return false;
            word = (uint32_t)bits;
            *at = (uint8_t)bits;
            if (size == sizeof word) memcpy(at, &word, sizeof word);
            if (size == sizeof bits) memcpy(at, &bits, sizeof bits);
        }
        if (archive->in && field->storage == CRM_AS_UNIT && !(crm_abs(squares - 1) < CRM_UNIT_TOLERANCE))
            return crm_fail(archive->call, CRM_BAD_ARGUMENT, "%s is not of unit length", field->name);
    }
    return true;
}

bool crm_section_is_next(const crm_archive *archive, const char *name) {
    return archive->end - archive->at >= CRM_SECTION_HEADER && !memcmp(archive->in + archive->at, name, 4);
}

int crm_serialize_section(crm_archive *archive, const char *name, int count, const crm_record_part *parts,
                          int part_count) {
    if (!crm_expect(archive, archive->row == archive->count, "more records follow than belong there")) return 0;
    CRM_ASSERT(part_count <= CRM_MAX_RECORD_PARTS);
    archive->section = name;
    archive->role = name[0] < 'a' ? CRM_MEANING : CRM_CACHE;
    archive->count = archive->row = 0;
    archive->part_count = part_count;
    size_t size = 0;
    for (int i = 0; i < part_count; i++) {
        archive->parts[i] = parts[i];
        size += crm_size_in_file(parts[i].layout, archive->role, archive->version);
    }
    const bool found = !archive->in || crm_section_is_next(archive, name);
    if (found) crm_serialize_bytes(archive, crm_read_bytes((const uint8_t *)name, 4), 4);
    const uint64_t records = found ? crm_serialize_bytes(archive, (uint64_t)count, 4) : 0;
    const bool same_size = found && crm_serialize_bytes(archive, size, 4) == size;
    archive->outdated = !same_size && archive->role == CRM_CACHE;
    if (!crm_expect(archive, found, "it is missing") ||
        !crm_expect(archive, same_size, "its records have the wrong size") ||
        !crm_expect(archive, records <= INT32_MAX && records * size <= archive->end - archive->at,
                    "it runs past the end of the file"))
        return 0;
    return archive->count = (int)records;
}

bool crm_serialize_known_section(crm_archive *archive, const char *name, int count, const crm_record_part *parts,
                                 int part_count) {
    const int found = crm_serialize_section(archive, name, count, parts, part_count);
    return crm_archive_ok(archive) &&
           (found == count || crm_fail(archive->call, CRM_BAD_ARGUMENT, "it has %d records, not %d", found, count));
}

bool crm_serialize_record(crm_archive *archive, int index) {
    if (!crm_expect(archive, archive->row < archive->count, "it has too few records")) return false;
    archive->row++;
    for (int i = 0; i < archive->part_count; i++) {
        const crm_record_part *part = &archive->parts[i];
        uint8_t *record = (uint8_t *)part->variable;
        if (part->array) {
            memcpy(&record, part->array, sizeof record);
            record += (size_t)index * crm_size_in_memory(part->layout);
        }
        if (!crm_serialize_fields(archive, part->layout, archive->role, record)) return false;
    }
    return true;
}

bool crm_serialize_records(crm_archive *archive) {
    while (archive->row < archive->count)
        if (!crm_serialize_record(archive, archive->row)) return false;
    return crm_archive_ok(archive);
}

bool crm_serialize_items(crm_archive *archive, const char *name, const crm_field *layout, void *items, int count) {
    const crm_record_part part = CRM_EACH(layout, items);
    return crm_serialize_known_section(archive, name, count, &part, 1) && crm_serialize_records(archive);
}

bool crm_serialize_array(crm_archive *archive, const char *name, const crm_field *layout, void *pointer, int *count,
                         int *capacity) {
    const crm_record_part part = {layout, pointer, NULL};
    const int found = crm_serialize_section(archive, name, *count, &part, 1);
    if (archive->in && found) {
        if (!crm_expect_memory(archive,
                               crm_grow(archive->memory, pointer, capacity, found, crm_size_in_memory(layout))))
            return false;
        *count = found;
    }
    return crm_serialize_records(archive);
}

bool crm_expect_bytes(crm_archive *archive, int64_t count, size_t size) {
    return crm_expect(archive, (uint64_t)count * size <= archive->end - archive->at,
                      "it counts more than the file holds");
}

// Writes and checks a saved world's header and checksum, and orders its sections. See docs/save-format.md.
#include "api/save.h"

#include "api/label.h"
#include "api/world.h"
#include "base/archive.h"
#include "base/memory.h"
#include "base/report.h"
#include "serialize/caches.h"
#include "serialize/layouts.h"
#include "serialize/objects.h"
#include "serialize/saved_events.h"
#include "world/checks.h"
#include "world/feature.h"
#include "world/pairings.h"

#include <string.h>

// The version that is written. Every earlier one is read too.
enum { CRMD_FORMAT_VERSION = 4 };

// Bytes before and after the sections.
enum { CRMD_FILE_HEADER = 24, CRMD_FILE_CHECKSUM = 4 };

// As in PNG, the odd bytes catch a transfer that took the file for text.
static const uint8_t crmd_magic[8] = {0x89, 'C', 'A', 'R', 'O', 'M', '\r', '\n'};

// What the first record holds after the settings.
typedef struct crmd_saved_world {
    int first_joint;                             // the first edge of the joints that are fixed to the world itself
    uint8_t uses_feature[CRMD_FLAGGED_FEATURES]; // 1 if it does, and so has its sections; or else 0
} crmd_saved_world;

static const crm_field crmd_saved_world_layout[] = {CRM_KEPT(crmd_saved_world, first_joint, CRM_AS_INDEX),
                                                    CRM_KEPT(crmd_saved_world, uses_feature, CRM_AS_BYTE),
                                                    CRM_END(crmd_saved_world, "")};

static bool crmd_check_saved_settings(crm_archive *archive, const crmd_world *world, const crmd_saved_world *saved) {
    for (int i = 0; i < CRMD_FLAGGED_FEATURES; i++)
        if (!crm_expect(archive, saved->uses_feature[i] <= 1, "a feature's flag is neither 0 nor 1")) return false;
    crmd_world_def def;
    CRM_CLEAR(def);
    def.units_per_meter = world->unit;
    def.substep_rate = world->substep_rate;
    def.impact_threshold = world->impact_threshold;
    def.tag = world->tag;
    return crmd_check_world_def(archive->call, &def) &&
           crm_expect(archive, def.tag && def.units_per_meter > 0 && def.substep_rate > 0, "a setting is zero");
}

static bool crmd_serialize_pairings(crm_archive *archive, crmd_world *world) {
    if (!CRM_SERIALIZE_ARRAY(archive, "MATS", crmd_pairing_entry_layout, world->pairings)) return false;
    for (int i = 0; archive->in && i < world->pairings.count; i++) {
        const crmd_pairing_entry *entry = &world->pairings.at[i];
        if (!crm_expect(archive, !i || entry[-1].key < entry->key, "the entries are out of order") ||
            !crm_check_range(archive->call, "static_friction", entry->pairing.static_friction, entry->pairing.friction,
                             CRMD_MAX_PAIRING_FRICTION) ||
            !crm_check_range(archive->call, "restitution", entry->pairing.restitution, 0, 1))
            return false;
    }
    return true;
}

// Moves *at past the zero that ends a string of the labels' text.
static bool crmd_skip_label_string(crm_archive *archive, const crmd_labels *labels, int *at) {
    while (*at < labels->text.count && labels->text.at[*at]) ++*at;
    return crm_expect(archive, (*at)++ < labels->text.count, "a label's string is missing");
}

static bool crmd_serialize_labels(crm_archive *archive, crmd_labels *labels) {
    if (!CRM_SERIALIZE_ARRAY(archive, "LABL", crmd_label_record_layout, labels->records) ||
        !CRM_SERIALIZE_ARRAY(archive, "TEXT", crm_byte_layout, labels->text))
        return false;
    if (!archive->in) return true;
    int at = 0;
    for (int i = 0; i < labels->records.count; i++) {
        crmd_label_record *record = &labels->records.at[i];
        record->name = at;
        if (!crmd_skip_label_string(archive, labels, &at)) return false;
        record->text = at;
        if (!crmd_skip_label_string(archive, labels, &at)) return false;
        crmd_fingerprint_label(labels, record, at);
    }
    return crm_expect(archive, at == labels->text.count, "it has strings of no label");
}

static bool crmd_serialize_features(crm_archive *archive, crmd_world *world, const crmd_saved_world *saved) {
    for (int i = 0; i < CRMD_FEATURES; i++)
        if ((i >= CRMD_FLAGGED_FEATURES || saved->uses_feature[i]) && !world->features.at[i].serialize(archive, world))
            return false;
    return true;
}

// The sections that every release of this version reads, in their order in the file.
static bool crmd_serialize_meaning(crm_archive *archive, crmd_world *world) {
    crmd_saved_world saved;
    saved.first_joint = world->bodies.slots.all.count ? world->bodies.record[0].first_joint : 0;
    for (int i = 0; i < CRMD_FLAGGED_FEATURES; i++) saved.uses_feature[i] = world->features.at[i].is_used(world);
    const crm_record_part parts[] = {CRM_ONE(crmd_world_layout, *world), CRM_ONE(crmd_saved_world_layout, saved)};
    return CRM_KNOWN_SECTION(archive, "WRLD", 1, parts) && crm_serialize_records(archive) &&
           crmd_check_saved_settings(archive, world, &saved) && crmd_serialize_pairings(archive, world) &&
           crmd_serialize_bodies(archive, world) && crmd_serialize_shapes(archive, world) &&
           crmd_serialize_joints(archive, world, saved.first_joint) &&
           crmd_serialize_features(archive, world, &saved) && crmd_serialize_labels(archive, &world->labels) &&
           crmd_serialize_events(archive, world);
}

// The caches begin with the release that wrote them, and no other reads them.
static bool crmd_serialize_release(crm_archive *archive) {
    char release[] = CAROM_VERSION;
    const bool same = crm_serialize_items(archive, "warm", crm_byte_layout, release, (int)sizeof release - 1) &&
                      !strcmp(release, CAROM_VERSION);
    archive->outdated = !same;
    return same;
}

// What is left must be sections that a reader may skip.
static bool crmd_skip_caches(crm_archive *archive) {
    archive->section = NULL;
    while (archive->at < archive->end) {
        if (!crm_expect(archive, archive->end - archive->at >= CRM_SECTION_HEADER, "the last section is cut short"))
            return false;
        const uint64_t letter = crm_serialize_bytes(archive, 0, 4) & 255, count = crm_serialize_bytes(archive, 0, 4);
        const uint64_t size = count * crm_serialize_bytes(archive, 0, 4);
        if (!crm_expect(archive, letter >= 'a' && letter <= 'z', "it has a section that its version does not") ||
            !crm_expect(archive, size <= archive->end - archive->at, "the last section is cut short"))
            return false;
        archive->at += size;
    }
    return true;
}

static void crmd_open_archive(crm_archive *archive, crmd_world *world, const uint8_t *in, uint8_t *out, uint64_t end) {
    CRM_CLEAR(*archive);
    archive->in = in;
    archive->out = out;
    archive->at = CRMD_FILE_HEADER;
    archive->end = end;
    archive->version = in ? (int)crm_read_bytes(in + sizeof crmd_magic, 4) : (int)CRMD_FORMAT_VERSION;
    archive->memory = &world->memory;
    archive->call.report = &archive->report;
    archive->call.function = "";
}

// Reports an archive's failure, with the place in the file.
static void crmd_report_archive(crm_call call, const crm_archive *archive) {
    const crm_report *report = &archive->report;
    const char *cause = report->message + 2; // after the ": " that follows the empty name of its function
    if (report->status == CRM_OUT_OF_MEMORY)
        crm_fail(call, report->status, "%s", cause);
    else if (!archive->section)
        crm_fail(call, report->status, "the file is invalid: %s", cause);
    else
        crm_fail(call, report->status, "the file is invalid at byte %llu, after %d records of section %s: %s",
                 (unsigned long long)archive->at, archive->row, archive->section, cause);
}

// Returns the size, having written the file unless `bytes` is null. Saving changes nothing in the world.
static uint64_t crmd_write_world(crm_call call, crmd_world *world, uint8_t *bytes) {
    crm_archive archive;
    crmd_open_archive(&archive, world, NULL, bytes, UINT64_MAX);
    if (!crmd_serialize_meaning(&archive, world) || !crmd_serialize_release(&archive) ||
        !crmd_serialize_caches(&archive, world)) {
        crmd_report_archive(call, &archive);
        return 0;
    }
    const uint64_t end = archive.at;
    archive.at = 0;
    crm_serialize_bytes(&archive, crm_read_bytes(crmd_magic, sizeof crmd_magic), sizeof crmd_magic);
    crm_serialize_bytes(&archive, CRMD_FORMAT_VERSION, 4);
    crm_serialize_bytes(&archive, CRMD_DIMENSIONS, 4);
    crm_serialize_bytes(&archive, end + CRMD_FILE_CHECKSUM, 8);
    archive.at = end;
    crm_serialize_bytes(&archive, bytes ? crm_crc(bytes, (size_t)end) : 0, CRMD_FILE_CHECKSUM);
    return archive.at;
}

size_t crmd_world_save(const crmd_world *world, void *bytes, size_t capacity) {
    if (!CRMD_OUTSIDE_HOOK(world) || (capacity && !crm_check_not_null(CRMD_CALL(world), "bytes", bytes))) return 0;
    // The code that saves also loads, so it takes no const world.
    union {
        const crmd_world *given;
        crmd_world *writable;
    } same = {world};
    const uint64_t size = crmd_write_world(CRMD_CALL(world), same.writable, NULL);
    if (size != (size_t)size && !crm_fail(CRMD_CALL(world), CRM_OVER_LIMIT, "the file would not fit in memory"))
        return 0;
    if (size && size <= capacity) return (size_t)crmd_write_world(CRMD_CALL(world), same.writable, (uint8_t *)bytes);
    return (size_t)size;
}

static bool crmd_check_file(crm_call call, const uint8_t *bytes, size_t size) {
    if (!size) return crm_fail(call, CRM_BAD_ARGUMENT, "the file is empty");
    if (!crm_check_not_null(call, "bytes", bytes)) return false;
    if (memcmp(bytes, crmd_magic, size < sizeof crmd_magic ? size : sizeof crmd_magic) != 0)
        return crm_fail(call, CRM_BAD_ARGUMENT, "the file is not a saved world, or was copied as text");
    if (size < CRMD_FILE_HEADER + CRMD_FILE_CHECKSUM)
        return crm_fail(call, CRM_BAD_ARGUMENT, "the file is truncated: it has only %d bytes", (int)size);
    const unsigned long long version = crm_read_bytes(bytes + 8, 4), dimensions = crm_read_bytes(bytes + 12, 4),
                             stated = crm_read_bytes(bytes + 16, 8);
    if (version > CRMD_FORMAT_VERSION)
        return crm_fail(call, CRM_BAD_ARGUMENT, "the file is of version %llu, which is newer than this engine's %d",
                        version, CRMD_FORMAT_VERSION);
    if (stated != size)
        return crm_fail(call, CRM_BAD_ARGUMENT, "the file %s: it has %llu bytes, and should have %llu",
                        stated > size ? "is truncated" : "is too long", (unsigned long long)size, stated);
    if (!version || crm_crc(bytes, size - CRMD_FILE_CHECKSUM) !=
                        crm_read_bytes(bytes + size - CRMD_FILE_CHECKSUM, CRMD_FILE_CHECKSUM))
        return crm_fail(call, CRM_BAD_ARGUMENT, "the file is corrupt: its %s is wrong",
                        version ? "checksum" : "version");
    return dimensions == CRMD_DIMENSIONS ||
           crm_fail(call, CRM_BAD_ARGUMENT, "the file holds a %lluD world, not a %dD one", dimensions, CRMD_DIMENSIONS);
}

crmd_world *crmd_create_host(const crmd_world_def *def) {
    crmd_world_def host;
    CRM_CLEAR(host);
    if (!def) return crmd_world_create(&host);
    host.threads = def->threads;
    host.jobs = def->jobs;
    host.allocator = def->allocator;
    host.log = def->log;
    return crmd_world_create(&host);
}

crmd_world *crmd_world_load(const void *bytes, size_t size, const crmd_world_def *def) {
    crm_report report;
    CRM_CLEAR(report);
    if (def) report.log = def->log;
    const crm_call call = {&report, __func__};
    if (!crmd_check_file(call, (const uint8_t *)bytes, size)) return NULL;
    // If the caches turn out to be another release's, start again without them.
    for (bool cold = false;; cold = true) {
        crmd_world *world = crmd_create_host(def);
        if (!world) return NULL;
        crm_archive archive;
        crmd_open_archive(&archive, world, (const uint8_t *)bytes, NULL, size - CRMD_FILE_CHECKSUM);
        bool loaded = crmd_serialize_meaning(&archive, world);
        if (loaded && !cold && crm_section_is_next(&archive, "warm"))
            loaded = crmd_serialize_release(&archive) && crmd_serialize_caches(&archive, world);
        else
            loaded = loaded && crmd_start_cold(&archive, world);
        world->awake_graph_changed = world->loaded = true;
        if (loaded && crmd_skip_caches(&archive)) return world;
        crmd_world_destroy(world);
        if (archive.outdated) continue;
        crmd_report_archive(call, &archive);
        return NULL;
    }
}

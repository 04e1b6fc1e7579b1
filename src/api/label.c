// The public functions on labels. All their strings are kept end to end in one array.
#include "api/label.h"

#include "base/copier.h"
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "world/checks.h"

#include <string.h>

enum { CRMD_MAX_LABEL_BYTES = 65535 };

// Sets *size to the bytes of a string with its zero; null counts as empty. False if it is too long.
static bool crmd_measure_text(crm_call call, const char *field, const char *text, int *size) {
    for (*size = 1; text && text[*size - 1]; ++*size)
        if (*size > CRMD_MAX_LABEL_BYTES)
            return crm_fail(call, CRM_OVER_LIMIT, "%s is over the limit of %d bytes", field, CRMD_MAX_LABEL_BYTES);
    return true;
}

void crmd_fingerprint_label(crmd_labels *labels, const crmd_label_record *record, int end) {
    uint64_t hash = crm_fingerprint(labels->fingerprint + record->id, &record->pose, sizeof record->pose);
    hash = crm_fingerprint(hash, &record->origin, sizeof record->origin);
    hash = crm_fingerprint(hash, &record->size, sizeof record->size);
    labels->fingerprint = crm_fingerprint(hash, labels->text.at + record->name, (size_t)(end - record->name));
}

crm_status crmd_world_add_label(crmd_world *world, const crmd_label *label) {
    if (!CRMD_OUTSIDE_HOOK(world)) return CRM_BAD_ARGUMENT;
    const crm_call call = CRMD_CALL(world);
    crmd_labels *labels = &world->labels;
    int sizes[2];
    if (!crm_check_not_null(call, "label", label) || !crmd_measure_text(call, "name", label->name, &sizes[0]) ||
        !crmd_measure_text(call, "text", label->text, &sizes[1]) ||
        !crmd_check_point(world, call, "pose.position", label->pose.position) ||
        !crmd_check_rotation(call, "pose.rotation", label->pose.rotation) ||
        !crmd_check_point(world, call, "size", label->size))
        return crmd_failure(world);
    // The strings may be those of another label, and then move when the array grows.
    const char *const strings[2] = {label->name ? label->name : "", label->text ? label->text : ""};
    const uintptr_t old = (uintptr_t)labels->text.at, old_size = (uintptr_t)labels->text.count;
    const uintptr_t offsets[2] = {(uintptr_t)strings[0] - old, (uintptr_t)strings[1] - old};
    if (!CRM_RESERVE(&world->memory, labels->records, labels->records.count + 1) ||
        !CRM_RESERVE(&world->memory, labels->text, (int64_t)labels->text.count + sizes[0] + sizes[1])) {
        crmd_out_of_memory(world, call);
        return CRM_OUT_OF_MEMORY;
    }
    const crmd_label_record record = {label->id,   world->origin,      label->pose,
                                      label->size, labels->text.count, labels->text.count + sizes[0]};
    for (int i = 0; i < 2; i++) {
        memcpy(labels->text.at + labels->text.count, offsets[i] < old_size ? labels->text.at + offsets[i] : strings[i],
               (size_t)sizes[i]);
        labels->text.count += sizes[i];
    }
    labels->records.at[labels->records.count++] = record;
    crmd_fingerprint_label(labels, &record, labels->text.count);
    return CRM_OK;
}

int crmd_world_label_count(const crmd_world *world) { return world ? world->labels.records.count : 0; }

crmd_label crmd_world_label(const crmd_world *world, int index) {
    crmd_label label;
    CRM_CLEAR(label);
    label.name = label.text = "";
    if (!world || index == -1) return label;
    const crmd_labels *labels = &world->labels;
    if (index < 0 || index >= labels->records.count) {
        crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "index is %d, but there are %d labels", index,
                 labels->records.count);
        return label;
    }
    const crmd_label_record *record = &labels->records.at[index];
    crmd_label found = {labels->text.at + record->name, labels->text.at + record->text, record->id, record->pose,
                        record->size};
    found.pose.position = crmd_export_point(world, crmd_point_at(record->origin, record->pose.position));
    return found;
}

int crmd_world_find_label(const crmd_world *world, const char *name, int from) {
    if (!world || !crm_check_not_null(CRMD_CALL(world), "name", name)) return -1;
    for (int i = crm_max_int(from, 0); i < world->labels.records.count; i++)
        if (!strcmp(world->labels.text.at + world->labels.records.at[i].name, name)) return i;
    return -1;
}

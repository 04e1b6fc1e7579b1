// Formats the messages for a count or a cell size that is out of range.
#include "geometry/grid_checks.h"

#include "carom/carom.h"

bool crmd_check_count_range(crm_call call, const char *field, int count, int min, int max) {
    if (count < min) return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %d, but must be at least %d", field, count, min);
    return count <= max || crm_fail(call, CRM_OVER_LIMIT, "%s is %d, over the limit of %d", field, count, max);
}

// The smallest cell, in the world's shortest lengths, so that what is a small part of a cell is still a valid length.
#define CRMD_MIN_CELL_LENGTHS 100.0f

bool crmd_check_cell_size(crm_call call, const char *field, float given, int cells, crmd_length_range range,
                          float *spacing) {
    *spacing = given == 0 ? 1 : given;
    return crm_check_positive(call, field, *spacing) &&
           crm_check_range(call, field, *spacing, CRMD_MIN_CELL_LENGTHS * range.min, range.max / (float)cells);
}

// Implements grid_checks.h.
#include "geometry/grid_checks.h"

#include "carom/carom.h"

bool crmd_check_tally(crm_call call, const char *field, int count, int least, int most) {
    if (count < least)
        return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %d, but must be at least %d", field, count, least);
    return count <= most || crm_fail(call, CRM_OVER_LIMIT, "%s is %d, over the limit of %d", field, count, most);
}

bool crmd_check_pitch(crm_call call, const char *field, float given, int cells, crmd_length_range range, float *pitch) {
    *pitch = given == 0 ? 1 : given;
    return crm_check_positive(call, field, *pitch) &&
           crm_check_range(call, field, *pitch, 100 * range.least, range.most / (float)cells);
}

// Checks the counts and cell sizes in the definitions of terrain.
#pragma once

#include "base/report.h"
#include "base/scalar.h"

// Too few is CRM_BAD_ARGUMENT, and too many CRM_OVER_LIMIT.
CRM_INTERNAL bool crmd_check_count_range(crm_call call, const char *field, int count, int min, int max);

// The shortest and longest lengths that a world allows.
typedef struct crmd_length_range {
    float min, max;
} crmd_length_range;

// Sets *spacing to the size of a grid's cells, which is 1 if none is given. A row of `cells` must fit in the range.
CRM_INTERNAL bool crmd_check_cell_size(crm_call call, const char *field, float given, int cells,
                                       crmd_length_range range, float *spacing);

// Checks the sizes in the definitions of terrain.
#pragma once

#include "base/report.h"
#include "base/scalar.h"

CRM_INTERNAL bool crmd_check_tally(crm_call call, const char *field, int count, int least, int most);

// What a world allows of a length.
typedef struct crmd_length_range {
    float least, most;
} crmd_length_range;

// Sets *pitch to the distance between the cells of a grid, which is 1 if none is given.
CRM_INTERNAL bool crmd_check_pitch(crm_call call, const char *field, float given, int cells, crmd_length_range range,
                                   float *pitch);

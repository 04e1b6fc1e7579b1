// The public functions between vectors and angles.
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

crmd_vec crmd_from_polar(crmd_polar polar) {
    const crm_sincos rise = crm_sin_cos(polar.angle), heading = crm_sin_cos(polar.heading);
    return crmd_scale(crmd_make(rise.cos * heading.cos, rise.sin, -rise.cos * heading.sin), polar.size);
}

crmd_polar crmd_to_polar(crmd_vec vector) {
    const float level = crmd_length(crmd_make(vector.x, 0, vector.z));
    const crmd_polar polar = {crmd_length(vector), crm_atan2(vector.y, level), crm_atan2(-vector.z, vector.x)};
    return polar;
}

// The public functions between vectors and angles.
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

crmd_vec crmd_from_polar(crmd_polar polar) { return crmd_rotate(crmd_rot_exp(polar.angle), crmd_make(polar.size, 0)); }

crmd_polar crmd_to_polar(crmd_vec vector) {
    const crmd_polar polar = {crmd_length(vector), crm_atan2(vector.y, vector.x)};
    return polar;
}

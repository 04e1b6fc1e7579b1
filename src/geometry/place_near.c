// A box is cut in its own axes, in doubles, so its true faces stay where they are.
#include "geometry/place_near.h"

#include <math.h>
#include <string.h>

crmd_frame crmd_box_near(crmd_vec *half, crmd_dframe frame, crmd_dvec base, float reach) {
    crmd_dvec center = crmd_dvec_unrotate(frame.rot, crmd_dvec_sub(base, frame.position));
    const float depth = crmd_smallest(crmd_sub(*half, crmd_abs(crmd_dvec_round(center))));
    const double window = (double)(reach + crm_max(depth, 0));
    double at[CRMD_DIMENSIONS];
    float halves[CRMD_DIMENSIONS];
    memcpy(at, &center, sizeof at);
    memcpy(halves, half, sizeof halves);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const double whole = (double)halves[axis];
        if (whole > window) halves[axis] = (float)window;
        const double most = whole - (double)halves[axis];
        at[axis] = fabs(at[axis]) > most ? copysign(most, at[axis]) : at[axis];
    }
    memcpy(&center, at, sizeof at);
    memcpy(half, halves, sizeof halves);
    frame.position = crmd_dvec_add(frame.position, crmd_dvec_rotate(frame.rot, center));
    return crmd_frame_from(base, frame);
}

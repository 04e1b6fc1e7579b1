// Builds the event that reports a blow-up.
#include "world/divergence.h"

#include "base/memory.h"

crmd_event crmd_blow_up_event(crmd_vec point, float time) {
    crmd_event event;
    CRM_CLEAR(event);
    event.type = CRM_BLOW_UP;
    event.time = time;
    event.point = point;
    return event;
}

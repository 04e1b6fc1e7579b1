// Builds the event that reports a blow-up.
#include "world/divergence.h"

#include "base/memory.h"

crmd_pending_event crmd_blow_up_event(crmd_dvec point) {
    crmd_pending_event pending;
    CRM_CLEAR(pending);
    pending.event.type = CRM_BLOW_UP;
    pending.point = point;
    return pending;
}

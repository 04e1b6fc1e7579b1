// How much of a fluid a body displaces.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/effects.h"
#include "world/world.h"

typedef struct crmd_displaced_fluid {
    float total_volume;   // of the body's shapes
    float volume;         // of their submerged part
    crmd_vec center;      // of buoyancy, from the centre of mass
    float max_waterplane; // an upper bound on the area in which any surface could cut the shapes
    float waterplane;     // the same, for only the shapes that the fluid's surface does cut
} crmd_displaced_fluid;

// What a body displaces with its centre of mass at `frame`.
CRM_INTERNAL crmd_displaced_fluid crmd_displace_fluid(const crmd_world *world, int body, crmd_dframe frame,
                                                      const crmd_region_record *fluid);

// The same by a backward Euler step, for a light or thin body that would otherwise cross its whole waterline in a step,
// and hop. `halfway` is its frame in the middle of the step.
CRM_INTERNAL crmd_displaced_fluid crmd_displace_fluid_implicitly(const crmd_world *world, int body, crmd_dframe halfway,
                                                                 const crmd_region_record *fluid, crmd_vec gravity);

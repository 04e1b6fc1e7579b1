// How much of a fluid a body displaces.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/effects.h"
#include "world/world.h"

// The square of the radians by which a floating body bobs in a step, past which its buoyancy is found implicitly.
#define CRMD_STIFF_BUOYANCY 0.25f

typedef struct crmd_draft {
    float whole, wet;      // volumes
    crmd_vec center;       // of the wet one, from the centre of mass
    float plan, waterline; // the most area that the surface could cut: of all shapes, and of those that it does cut
} crmd_draft;

// `frame` is that of the body's centre of mass.
CRM_INTERNAL crmd_draft crmd_displace(const crmd_world *world, int body, crmd_frame frame,
                                      const crmd_region_record *fluid);

// A light or thin body would cross its whole waterline in a step, and hop. This finds the volume that it would displace
// where that very volume's lift would take it: a backward Euler step, solved by the Illinois form of false position.
CRM_INTERNAL crmd_draft crmd_displace_ahead(const crmd_world *world, int body, crmd_frame halfway,
                                            const crmd_region_record *fluid, crmd_vec gravity);

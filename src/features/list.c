// Lists the features. Both orders are fixed: one by the format of saved worlds, and the other by the hashes that games
// have recorded.
#include "features/list.h"

#include "base/assert.h"
#include "base/memory.h"
#include "features/characters/hooks.h"
#include "features/forces/hooks.h"
#include "features/particles/hooks.h"
#include "features/rigs/hooks.h"
#include "features/vehicles/hooks.h"

#include <string.h>

enum { CRMD_FORCES_FEATURE, CRMD_RIGS_FEATURE, CRMD_PARTICLES_FEATURE, CRMD_CHARACTERS_FEATURE, CRMD_VEHICLES_FEATURE };

void crmd_list_features(crmd_features *features) {
    CRM_CLEAR(*features);
    crmd_force_hooks(&features->at[CRMD_FORCES_FEATURE]);
    crmd_rig_hooks(&features->at[CRMD_RIGS_FEATURE]);
    crmd_particle_hooks(&features->at[CRMD_PARTICLES_FEATURE]);
    crmd_character_hooks(&features->at[CRMD_CHARACTERS_FEATURE]);
    crmd_vehicle_hooks(&features->at[CRMD_VEHICLES_FEATURE]);

    const uint8_t hash_order[CRMD_FEATURES] = {CRMD_PARTICLES_FEATURE, CRMD_CHARACTERS_FEATURE, CRMD_FORCES_FEATURE,
                                               CRMD_RIGS_FEATURE, CRMD_VEHICLES_FEATURE};
    memcpy(features->hash_order, hash_order, sizeof hash_order);

    for (int i = 0; i < CRMD_FEATURES; i++) {
        const crmd_feature *feature = &features->at[i];
        CRM_ASSERT(feature->is_used && feature->release && feature->copy && feature->serialize && feature->hash);
    }
}

// Looks two materials up by binary search in the game's table, and then among the measured pairs of presets.
#include "world/pairings.h"

#include "base/table.h"

// A pair of presets that the mixing rule would get wrong. A negative restitution is left to the rule.
typedef struct crmd_measured_pair {
    const crm_material *a, *b;
    crm_pairing pairing;
} crmd_measured_pair;

static const crmd_measured_pair crmd_measured_pairs[] = {
    {&crm_rubber, &crm_concrete, {0.8f, 1, -1}},
    {&crm_rubber, &crm_wood, {0.7f, 0.9f, -1}},
    {&crm_rubber, &crm_ice, {0.05f, 0.1f, -1}},
    {&crm_wood, &crm_concrete, {0.4f, 0.5f, -1}},
    {&crm_wood, &crm_ice, {0.1f, 0.2f, -1}},
    {&crm_wood, &crm_steel, {0.3f, 0.5f, -1}},
    {&crm_steel, &crm_ice, {0.03f, 0.03f, -1}},
    {&crm_steel, &crm_aluminum, {0.47f, 0.61f, -1}},
    {&crm_steel, &crm_copper, {0.36f, 0.53f, -1}},
    {&crm_steel, &crm_teflon, {0.04f, 0.04f, -1}},
    {&crm_glass, &crm_ice, {0.03f, 0.1f, -1}},
    {&crm_glass, &crm_copper, {0.53f, 0.68f, -1}},
    {&crm_billiard_ball, &crm_cloth, {0.2f, 0.2f, 0.5f}},
    {&crm_billiard_ball, &crm_rubber, {0.2f, 0.2f, 0.85f}},
};

int crmd_pairing_lower_bound(const crmd_world *world, uint64_t key) {
    int low = 0, high = world->pairings.count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (world->pairings.at[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

CRM_INLINE bool crmd_same_friction(const crm_material *a, const crm_material *b) {
    return a->friction == b->friction && a->static_friction == b->static_friction;
}

crm_pairing crmd_look_up_pairing(const crmd_world *world, const crm_material *a, const crm_material *b,
                                 crm_pairing mixed) {
    const uint64_t key = crmd_pairing_key(a->id, b->id);
    const int index = crmd_pairing_lower_bound(world, key);
    if (index < world->pairings.count && world->pairings.at[index].key == key) return world->pairings.at[index].pairing;
    for (int i = 0; a->id != b->id && i < CRM_COUNT(crmd_measured_pairs); i++) {
        const crmd_measured_pair *pair = &crmd_measured_pairs[i];
        if (crmd_pairing_key(pair->a->id, pair->b->id) != key) continue;
        const crm_material *first = a->id == pair->a->id ? a : b, *second = first == a ? b : a;
        if (crmd_same_friction(first, pair->a) && crmd_same_friction(second, pair->b)) {
            mixed.friction = pair->pairing.friction;
            mixed.static_friction = pair->pairing.static_friction;
        }
        if (pair->pairing.restitution >= 0 && first->restitution == pair->a->restitution &&
            second->restitution == pair->b->restitution)
            mixed.restitution = pair->pairing.restitution;
    }
    return mixed;
}

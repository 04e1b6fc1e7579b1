// Ready-made materials. Their frictions are for the material against itself; docs/materials.md gives the sources.
#pragma once

#include "carom/common.h"

#define CRM_PRESET CRM_MAYBE_UNUSED static const crm_material

// Density, friction, static friction, restitution, rolling resistance, spin friction, softness, kick, belt, id.
CRM_PRESET crm_ice = {917, 0.03f, 0.1f, 0.1f, 0.001f, 0.001f, 0.0005f, 0, 0, 2};
CRM_PRESET crm_concrete = {2300, 0.6f, 0.7f, 0.1f, 0.01f, 0.01f, 0.0003f, 0, 0, 3};
CRM_PRESET crm_stone = {2700, 0.5f, 0.6f, 0.2f, 0.005f, 0.005f, 0.0002f, 0, 0, 4};
CRM_PRESET crm_brick = {1900, 0.6f, 0.7f, 0.1f, 0.01f, 0.01f, 0.0004f, 0, 0, 5};
CRM_PRESET crm_wood = {600, 0.3f, 0.5f, 0.6f, 0.005f, 0.005f, 0.001f, 0, 0, 6};
CRM_PRESET crm_cork = {240, 0.5f, 0.6f, 0.5f, 0.02f, 0.02f, 0.01f, 0, 0, 7};
CRM_PRESET crm_steel = {7800, 0.57f, 0.74f, 0.6f, 0.001f, 0.002f, 0.0001f, 0, 0, 8};
CRM_PRESET crm_aluminum = {2700, 0.4f, 1.05f, 0.4f, 0.001f, 0.002f, 0.0002f, 0, 0, 9};
CRM_PRESET crm_copper = {8800, 0.8f, 1, 0.3f, 0.001f, 0.002f, 0.0002f, 0, 0, 10};
CRM_PRESET crm_lead = {11300, 0.8f, 0.9f, 0.15f, 0.005f, 0.005f, 0.001f, 0, 0, 11};
CRM_PRESET crm_glass = {2600, 0.4f, 0.95f, 0.66f, 0.001f, 0.002f, 0.0002f, 0, 0, 12};
CRM_PRESET crm_teflon = {2200, 0.04f, 0.04f, 0.3f, 0.002f, 0.001f, 0.002f, 0, 0, 13};
CRM_PRESET crm_cloth = {300, 0.3f, 0.3f, 0, 0.01f, 0.01f, 0.005f, 0, 0, 14};
CRM_PRESET crm_billiard_ball = {1740, 0.06f, 0.06f, 0.95f, 0, 0, 0.0002f, 0, 0, 15};

#undef CRM_PRESET

// The presets, with crm_default_material and crm_rubber, have the ids below CRM_PRESETS. A game numbers its own
// materials from CRM_FIRST_OWN_MATERIAL.
enum { CRM_PRESETS = 16, CRM_FIRST_OWN_MATERIAL = 256 };

// A ready-made material with the name that scene files know it by.
typedef struct crm_preset {
    const char *name;             // in lower case, without the prefix
    const crm_material *material; // lasts as long as the program
} crm_preset;

// Every preset, in the order of their ids.
CRM_MAYBE_UNUSED static const crm_preset crm_presets[CRM_PRESETS] = {
    {"default", &crm_default_material},
    {"rubber", &crm_rubber},
    {"ice", &crm_ice},
    {"concrete", &crm_concrete},
    {"stone", &crm_stone},
    {"brick", &crm_brick},
    {"wood", &crm_wood},
    {"cork", &crm_cork},
    {"steel", &crm_steel},
    {"aluminum", &crm_aluminum},
    {"copper", &crm_copper},
    {"lead", &crm_lead},
    {"glass", &crm_glass},
    {"teflon", &crm_teflon},
    {"cloth", &crm_cloth},
    {"billiard_ball", &crm_billiard_ball},
};

// In C, a pointer to the default material with some fields changed, as in CRM_MATERIAL(.restitution = 0.5f). It lasts
// until the end of the block. To change the friction too, write a plain literal: all other zeros are the defaults.
#define CRM_MATERIAL(...) (&(crm_material){.friction = 0.6f, __VA_ARGS__})

// A copy of a material with another friction, both kinetic and static.
CRM_MAYBE_UNUSED static inline crm_material crm_with_friction(crm_material material, float friction) {
    material.friction = material.static_friction = friction;
    return material;
}
// A copy with another restitution.
CRM_MAYBE_UNUSED static inline crm_material crm_with_restitution(crm_material material, float restitution) {
    material.restitution = restitution;
    return material;
}
// A copy with another density, in kg/m^3.
CRM_MAYBE_UNUSED static inline crm_material crm_with_density(crm_material material, float density) {
    material.density = density;
    return material;
}

// How two materials act on each other.
typedef struct crm_pairing {
    float friction;        // coefficient of kinetic friction
    float static_friction; // coefficient; raised to `friction` when lower
    float restitution;     // 0 to 1
} crm_pairing;

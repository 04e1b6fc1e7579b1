// Debug drawing of characters: a colour for how each stands, and the normals of what it touches.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// By whether it is crushed, supported or in the air. The body must be a character.
CRM_INTERNAL crm_color crmd_character_color(const crmd_world *world, int body);

// Draws the normals of each character's floor, wall and ceiling. Each is as long as the character is wide.
CRM_INTERNAL void crmd_draw_character_normals(const crmd_world *world, const crmd_draw *draw, crm_color color);

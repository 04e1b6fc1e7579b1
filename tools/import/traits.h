// Decides how something collides: by conventional names, then by its properties, then by the user's choices.
#pragma once

#include "model.h"

// Static, of the default material, and undecided.
import_traits import_plain_traits(void);

// Any word counts in the name of a layer or value. In an object's only the last does: a "wall torch" is no wall.
void import_apply_name(crm_level *level, import_traits *traits, const char *name, bool is_object);
// These two take an object of values by name, or LDtk's array of fields, or null.
typedef void import_visit(crm_level *level, void *user, const char *name, json_t *value);
void import_visit_properties(crm_level *level, json_t *properties, import_visit *visit, void *user);
void import_apply_properties(crm_level *level, import_traits *traits, json_t *properties);
// Looks for a choice of `name`, or of "LAYER:NAME" if there is a layer.
void import_apply_choice(crm_level *level, import_traits *traits, const char *layer, const char *name);
// Keeps the tiles or values of a layer that is only for show from making it collide.
void import_settle_layer(import_traits *traits);
// Notes a layer that is plainly the collision, after which those that are only likely to be are skipped.
void import_note_layer(crm_level *level, const import_traits *traits);

// Whether something with no more than these traits is plainly solid.
bool import_states_solid(const crm_level *level, const import_traits *traits);
crm_level_role import_role(const crm_level *level, const import_traits *traits);
// The traits that a piece keeps, whose flags agree with its role.
import_traits import_settled(const import_traits *traits, crm_level_role role);
bool import_same_surface(const import_traits *a, const import_traits *b);
// Whether they give a material or any of its numbers.
bool import_states_surface(const import_traits *traits);
// Reads as a scene's keys do: a friction that is given replaces both of the preset's.
crm_material import_material(const import_traits *traits);
// The index in crm_presets of the first word of a name that is one, or else 0.
int import_preset_in(const char *name);
bool import_names_hazard(const char *name);

// The keys that scenes and properties give the numbers.
extern const char *const import_number_keys[IMPORT_NUMBERS];

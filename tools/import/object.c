// Judges an object, and writes down its class and properties for the game.
#include "object.h"

#include "traits.h"

// C compilers need not take a longer string than 4,095 bytes.
enum { MAX_TEXT = 4000 };

void import_judge_object(crm_level *level, import_object *object) {
    import_apply_name(level, &object->traits, object->class_name, true);
    import_apply_name(level, &object->traits, object->name, true);
    import_apply_properties(level, &object->traits, object->properties);
    import_apply_choice(level, &object->traits, object->layer, object->class_name);
    import_apply_choice(level, &object->traits, object->layer, object->name);
}

typedef struct notes {
    json_t *values;    // by key
    const char *group; // the class property whose members these are
    char text[MAX_TEXT + 1];
    size_t length;
    bool is_in_text_item; // of a list, whose commas must not part it
} notes;

static void gather(crm_level *level, void *user, const char *name, json_t *value) {
    notes *all = user;
    const char *group = all->group;
    char key[IMPORT_MAX_NAME + 1];
    if (snprintf(key, sizeof key, "%s%s%.256s", group, group[0] ? "." : "", name) > IMPORT_MAX_NAME) return;
    if (json_is_object(value)) {
        all->group = key;
        import_visit_properties(level, value, gather, all);
        all->group = group;
    } else {
        import_set(level, all->values, key, json_incref(value));
    }
}

// These return whether it fitted. A value has to stay on its line.
static bool write_text(notes *all, const char *text) {
    for (; *text && all->length + 2 < MAX_TEXT; text++) {
        if (*text == '\n' || *text == '\\' || (*text == ',' && all->is_in_text_item)) all->text[all->length++] = '\\';
        if (*text != '\r') all->text[all->length++] = (char)(*text == '\n' ? 'n' : *text);
    }
    return !*text;
}

static bool write_value(notes *all, json_t *value) {
    if (json_is_string(value)) return write_text(all, json_string_value(value));
    char spelt[32] = "";
    if (json_is_number(value) || json_is_boolean(value) || json_is_null(value)) {
        const size_t length = json_dumpb(value, spelt, sizeof spelt - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        if (length > 2 && strcmp(spelt + length - 2, ".0") == 0) spelt[length - 2] = '\0';
        return write_text(all, spelt);
    }
    // An array's items go between commas, and the members of each, such as a point's, between spaces.
    size_t index;
    const char *key;
    json_t *item;
    json_array_foreach(value, index, item) {
        if (!write_text(all, index ? "," : "")) return false;
        all->is_in_text_item = json_is_string(item);
        const bool fits = write_value(all, item);
        all->is_in_text_item = false;
        if (!fits) return false;
    }
    index = 0;
    json_object_foreach(value, key, item) {
        if (!write_text(all, index++ ? " " : "") || !write_value(all, item)) return false;
    }
    return true;
}

const char *import_describe(crm_level *level, const import_object *object) {
    notes all = {.values = level->gathered, .group = ""};
    json_object_clear(all.values);
    if (object->class_name[0])
        import_set(level, all.values, "class", json_string(import_copy(level, object->class_name, IMPORT_MAX_NAME)));
    const import_point corner = {import_tidy(object->corner.x), import_tidy(object->corner.y)};
    if (corner.x != 0 || corner.y != 0) import_set(level, all.values, "corner", json_pack("[ff]", corner.x, corner.y));
    // Nothing else tells such objects apart.
    if (object->gid && !object->name[0] && !object->class_name[0] && !object->pieces.count)
        import_set(level, all.values, "gid", json_real(object->gid));
    import_visit_properties(level, object->properties, gather, &all);
    const char *key;
    json_t *value;
    json_object_foreach(all.values, key, value) {
        const size_t start = all.length;
        const bool fits = write_text(&all, key) && write_text(&all, "=") && write_value(&all, value);
        import_spend(level, IMPORT_BYTES, (int64_t)(all.length - start));
        all.text[all.length++] = '\n';
        if (fits) continue;
        all.length = start;
        import_warn(level, "the property \"%.60s\" is left out of a label, which holds %d bytes", key, MAX_TEXT);
    }
    all.text[all.length] = '\0';
    return import_copy(level, all.text, MAX_TEXT);
}

void import_add_object(crm_level *level, const import_object *object) {
    import_spend(level, IMPORT_OBJECTS, 1);
    const char *name = object->name[0] ? object->name : object->class_name;
    const bool unwanted = object->traits.choice && object->traits.choice->role == CRM_LEVEL_SKIP;
    if (!object->pieces.count && unwanted) {
        import_tally(level, CRM_LEVEL_SKIP, "", 1);
        return;
    }
    import_spend(level, IMPORT_SHAPES, object->pieces.count ? object->pieces.count : 1);
    import_thing *thing = import_add_thing(level, name[0] ? name : object->stand_in, object->position);
    thing->angle = round(remainder(object->angle, 2 * M_PI) * 1e9) / 1e9 + 0.0;
    thing->is_named = name[0];
    thing->corner = object->corner;
    thing->size = (import_point){fabs(object->size.x), fabs(object->size.y)};
    thing->text = import_describe(level, object);
    thing->pieces = object->pieces;
    int outcome = IMPORT_MARK;
    if (object->pieces.count) {
        thing->traits = object->traits;
        outcome = thing->traits.type != CRM_STATIC ? IMPORT_MOVING : (int)import_role(level, &thing->pieces.at->traits);
    }
    import_traits own = import_plain_traits();
    import_apply_name(level, &own, name, true);
    import_cover_object(level, own.verdict == IMPORT_LIKELY ? name : object->layer, thing);
    import_tally(level, outcome, name[0] ? thing->name : "", 1);
}

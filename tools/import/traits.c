// The conventional names and properties, and what they mean.
#include "traits.h"

#include "document.h"

#include <strings.h>

enum { MAX_WORD = 32 };

// Each list is words between spaces. Plurals match too.
static const char solid_words[] = " collision collider collide collidable solid wall obstacle physic blocking ";
static const char likely_words[] = " ground terrain platform floor land block bound dirt stone rock brick ";
static const char hazard_words[] = " hazard spike lava damage deadly ";
static const char sensor_words[] = " sensor trigger ladder water checkpoint ";
static const char one_way_words[] = " oneway jumpthrough jumpthru semisolid ";
static const char show_words[] = " background bg backdrop foreground fg deco decor decoration shadow shading parallax "
                                 "overlay air empty no non ";

const char *const import_number_keys[IMPORT_NUMBERS] = {"friction", "density", "restitution"};

import_traits import_plain_traits(void) { return (import_traits){.type = CRM_STATIC, .numbers = {-1, -1, -1}}; }

static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z') || (c & 0x80); }
static char lower(char c) { return (char)(is_upper(c) ? c - 'A' + 'a' : c); }

static bool listed(const char *list, const char *word) {
    const size_t length = strlen(word);
    for (const char *end; (end = strchr(++list, ' ')); list = end) {
        const size_t size = (size_t)(end - list);
        if ((length == size || (length == size + 1 && word[size] == 's')) && !strncmp(list, word, size)) return true;
    }
    return false;
}

// Takes the next word of "oneWay", "one_way" or "One way 2", in lower case. Returns false at the end.
static bool next_word(const char **name, char word[MAX_WORD]) {
    const char *at = *name;
    while (*at && !is_letter(*at)) at++;
    int length = 0;
    for (; is_letter(*at) && !(length && is_upper(*at) && !is_upper(at[-1])); at++)
        if (length < MAX_WORD - 1) word[length++] = lower(*at);
    word[length] = '\0';
    *name = at;
    return length > 0;
}

// The letters alone, in lower case.
static const char *squeeze(const char *name, char word[MAX_WORD]) {
    int length = 0;
    for (int i = 0; i < IMPORT_MAX_NAME && name[i] && length < MAX_WORD - 1; i++)
        if (is_letter(name[i])) word[length++] = lower(name[i]);
    word[length] = '\0';
    return word;
}

static int find_material(const char *word) {
    char name[MAX_WORD];
    for (int i = 0; i < CRM_PRESETS; i++)
        if (strcmp(squeeze(crm_presets[i].name, name), word) == 0) return i;
    return -1;
}

static void raise_verdict(import_traits *traits, import_verdict verdict) {
    if (verdict > traits->verdict) traits->verdict = verdict;
}

static void apply_word(import_traits *traits, const char *word) {
    const bool sensor = listed(sensor_words, word) || listed(hazard_words, word);
    traits->sensor |= sensor;
    if (sensor || listed(solid_words, word)) raise_verdict(traits, IMPORT_COLLIDES);
    if (listed(likely_words, word)) raise_verdict(traits, IMPORT_LIKELY);
    if (listed(" ice rubber ", word) && find_material(word) >= 0) {
        traits->material = find_material(word);
        raise_verdict(traits, IMPORT_LIKELY);
    }
}

void import_apply_name(crm_level *level, import_traits *traits, const char *name, bool is_object) {
    char start[IMPORT_MAX_NAME + 1], word[MAX_WORD], last[MAX_WORD] = "", pair[2 * MAX_WORD];
    snprintf(start, sizeof start, "%.*s", IMPORT_MAX_NAME, name);
    for (name = start; next_word(&name, word); memcpy(last, word, sizeof last)) {
        import_spend(level, IMPORT_PROPERTIES, 1);
        snprintf(pair, sizeof pair, "%s%s", last, word);
        if (listed(one_way_words, word) || listed(one_way_words, pair)) {
            traits->one_way = true;
            raise_verdict(traits, IMPORT_COLLIDES);
        }
        if (is_object) continue;
        apply_word(traits, word);
        if (listed(show_words, word) || listed(show_words, pair)) traits->verdict = IMPORT_NEVER;
    }
    if (is_object) apply_word(traits, last);
}

bool import_names_hazard(const char *name) {
    for (char word[MAX_WORD]; next_word(&name, word);)
        if (listed(hazard_words, word)) return true;
    return false;
}

// Those that apply a property return what its value should have been, or null if it was that.
static const char *apply_switch(import_traits *traits, const char *key, const json_t *value) {
    const bool collides = listed(" solid collide collision collidable collider blocked ", key);
    const bool sensor = listed(" sensor issensor trigger istrigger ", key), one_way = listed(one_way_words, key);
    const bool fixed = strcmp(key, "fixedrotation") == 0;
    bool truth;
    if (!collides && !sensor && !one_way && !fixed) return NULL;
    if (!import_to_bool(value, &truth)) return "true or false";
    if (sensor) traits->sensor = truth;
    if (one_way) traits->one_way = truth;
    if (fixed) traits->fixed_rotation = truth;
    if (truth && !fixed) traits->verdict = IMPORT_COLLIDES;
    if (!truth && collides && !traits->sensor) traits->verdict = IMPORT_NEVER;
    return NULL;
}

static const char *apply_number(import_traits *traits, import_number which, const json_t *value) {
    static const double least[] = {0, 1e-6, 0}, most[] = {1e6, 1e6, 1};
    static const char *const ranges[] = {"from 0 to a million", "above 0, up to a million", "from 0 to 1"};
    double number;
    if (!import_to_number(value, &number) || number < least[which] || number > most[which]) return ranges[which];
    traits->numbers[which] = round(number * 1e6) / 1e6;
    return NULL;
}

static const char *apply_value(import_traits *traits, const char *key, const json_t *value) {
    char word[MAX_WORD];
    squeeze(json_is_string(value) ? json_string_value(value) : "", word);
    if (listed(" bodytype body ", key)) {
        if (!listed(" static dynamic kinematic ", word)) return "static, dynamic or kinematic";
        traits->type = word[0] == 's' ? CRM_STATIC : word[0] == 'd' ? CRM_DYNAMIC : CRM_KINEMATIC;
        traits->verdict = IMPORT_COLLIDES;
    } else if (strcmp(key, "material") == 0) {
        if (find_material(word) < 0) return "one of the engine's materials";
        traits->material = find_material(word);
    }
    if (listed(" bounce bounciness ", key)) return apply_number(traits, IMPORT_RESTITUTION, value);
    for (int i = 0; i < IMPORT_NUMBERS; i++)
        if (strcmp(key, import_number_keys[i]) == 0) return apply_number(traits, (import_number)i, value);
    return apply_switch(traits, key, value);
}

// A game may use these names for its own ends, so a value that makes no sense here does not stop the import.
static void apply_property(crm_level *level, void *traits, const char *name, json_t *value) {
    char key[MAX_WORD];
    if (json_is_object(value) || json_is_array(value)) {
        // The members of a property that is a class count as properties.
        import_apply_properties(level, traits, value);
    } else {
        const char *wanted = apply_value(traits, squeeze(name, key), value);
        if (wanted) import_warn(level, "the property \"%.60s\" is ignored where it is not %s", name, wanted);
    }
}

void import_visit_properties(crm_level *level, json_t *properties, import_visit *visit, void *user) {
    import_spend(level, IMPORT_PROPERTIES, (int64_t)(json_object_size(properties) + json_array_size(properties)));
    const char *key;
    size_t index;
    json_t *item;
    json_object_foreach(properties, key, item) {
        if (!json_is_null(item)) visit(level, user, key, item);
    }
    json_array_foreach(properties, index, item) {
        json_t *value = json_object_get(item, "__value");
        key = json_string_value(json_object_get(item, "__identifier"));
        if (key && value && !json_is_null(value)) visit(level, user, key, value);
    }
}

void import_apply_properties(crm_level *level, import_traits *traits, json_t *properties) {
    import_visit_properties(level, properties, apply_property, traits);
}

void import_apply_choice(crm_level *level, import_traits *traits, const char *layer, const char *name) {
    for (int i = 0; name[0] && i < level->options.choice_count; i++) {
        const crm_level_choice *choice = &level->options.choices[i];
        const char *chosen = choice->name;
        const size_t prefix = layer ? strnlen(layer, IMPORT_MAX_NAME) : 0;
        const bool within = layer && strncasecmp(chosen, layer, prefix) == 0 && chosen[prefix] == ':';
        if (strcasecmp(chosen, name) != 0 && !(within && strcasecmp(chosen + prefix + 1, name) == 0)) continue;
        level->choice_used[i] = true;
        traits->choice = choice;
        traits->verdict = IMPORT_COLLIDES;
        traits->sensor = traits->one_way = false;
    }
}

void import_settle_layer(import_traits *traits) {
    static const crm_level_choice skip = {"", CRM_LEVEL_SKIP};
    if (traits->verdict == IMPORT_NEVER) traits->choice = &skip;
}

bool import_states_solid(const crm_level *level, const import_traits *traits) {
    return traits->verdict == IMPORT_COLLIDES && import_role(level, traits) == CRM_LEVEL_SOLID;
}

void import_note_layer(crm_level *level, const import_traits *traits) {
    level->has_collision_layer |= import_states_solid(level, traits);
}

// A layer that is chosen as solid may still hold a ladder; the other choices hold for all that is inside.
crm_level_role import_role(const crm_level *level, const import_traits *traits) {
    if (traits->choice && traits->choice->role != CRM_LEVEL_SOLID) return traits->choice->role;
    if (traits->verdict != IMPORT_COLLIDES && (traits->verdict != IMPORT_LIKELY || level->has_collision_layer))
        return CRM_LEVEL_SKIP;
    return traits->sensor ? CRM_LEVEL_SENSOR : traits->one_way ? CRM_LEVEL_ONE_WAY : CRM_LEVEL_SOLID;
}

bool import_same_surface(const import_traits *a, const import_traits *b) {
    for (int i = 0; i < IMPORT_NUMBERS; i++)
        if (a->numbers[i] != b->numbers[i]) return false;
    return a->sensor == b->sensor && a->one_way == b->one_way && a->material == b->material;
}

import_traits import_settled(const import_traits *traits, crm_level_role role) {
    import_traits settled = *traits;
    settled.sensor = role == CRM_LEVEL_SENSOR;
    settled.one_way = role == CRM_LEVEL_ONE_WAY;
    return settled;
}

bool import_states_surface(const import_traits *traits) {
    bool states = traits->material != 0;
    for (int i = 0; i < IMPORT_NUMBERS; i++) states |= traits->numbers[i] >= 0;
    return states;
}

crm_material import_material(const import_traits *traits) {
    crm_material m = *crm_presets[traits->material].material;
    const double *numbers = traits->numbers;
    if (numbers[IMPORT_FRICTION] >= 0) m.friction = m.static_friction = (float)numbers[IMPORT_FRICTION];
    if (numbers[IMPORT_DENSITY] >= 0) m.density = (float)numbers[IMPORT_DENSITY];
    if (numbers[IMPORT_RESTITUTION] >= 0) m.restitution = (float)numbers[IMPORT_RESTITUTION];
    return m;
}

int import_preset_in(const char *name) {
    for (char word[MAX_WORD]; next_word(&name, word);)
        if (find_material(word) > 0) return find_material(word);
    return 0;
}

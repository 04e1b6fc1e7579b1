// Reads the characters, which join the scene's bodies, and plays their inputs.
#include "build.h"
#include "shape.h"

#include <stdio.h>
#include <stdlib.h>

// What the player does from a time on, and once at that time.
typedef struct input {
    float time;
    crmd_controls controls;
    crmd_vec up, offset, launch;
    crmd_geometry shape; // that it takes as soon as there is room, or none
    crmd_body pick_up;
    bool turns, throws;
} input;

typedef struct player {
    crmd_body body;
    crmd_platformer feel;
    crmd_controls controls;
    crmd_geometry shape; // that it has yet to find room for, or none
    const input *first, *next, *end;
} player;

static crmd_geometry read_geometry(scene_node node) {
    static const char *const names[] = {"ball", "box", "capsule", NULL};
    static const crm_geometry_type types[] = {CRM_BALL, CRM_BOX, CRM_CAPSULE};
    scene_object shape = scene_as_object(node);
    crmd_scraps none = {0};
    const int choice = scene_choice(scene_need(&shape, "type"), -1, names);
    if (choice < 0) return (crmd_geometry){0};
    const crmd_geometry geometry = crmd_scene_convex(&none, &shape, types[choice]);
    scene_finish(&shape);
    return geometry;
}

static float read_amount(scene_object *object, const char *key) {
    return scene_float(scene_get(object, key), 0, SCENE_NOT_NEGATIVE);
}

static crmd_character_def read_def(scene_object *character) {
    crmd_character_def def = {.geometry = read_geometry(scene_need(character, "shape"))};
    def.position = crmd_scene_place(scene_get(character, "position"));
    def.up = crmd_scene_vec(scene_get(character, "up"));
    def.top_down = scene_bool(scene_get(character, "top_down"), false);
    def.max_slope = read_amount(character, "max_slope");
    def.step_height = read_amount(character, "step_height");
    def.snap_distance = read_amount(character, "snap_distance");
    def.mass = read_amount(character, "mass");
    def.push_force = read_amount(character, "push_force");
    def.immovable = scene_bool(scene_get(character, "immovable"), false);
    def.buoyancy = read_amount(character, "buoyancy");
    def.filter = crmd_scene_filter(character);
    return def;
}

static crmd_platformer read_feel(scene_node node) {
    scene_object object = scene_as_object(node);
    crmd_platformer feel = {.run_speed = scene_float(scene_get(&object, "run_speed"), 1, SCENE_NOT_NEGATIVE)};
    feel.run_up_time = read_amount(&object, "run_up_time");
    feel.stop_time = read_amount(&object, "stop_time");
    feel.air_control = read_amount(&object, "air_control");
    feel.jump_height = read_amount(&object, "jump_height");
    feel.jump_time = read_amount(&object, "jump_time");
    feel.least_jump_height = read_amount(&object, "least_jump_height");
    feel.fall_gravity = read_amount(&object, "fall_gravity");
    feel.max_fall_speed = read_amount(&object, "max_fall_speed");
    feel.coyote_time = read_amount(&object, "coyote_time");
    feel.jump_buffer = read_amount(&object, "jump_buffer");
    feel.corner_correction = read_amount(&object, "corner_correction");
    feel.climb_speed = read_amount(&object, "climb_speed");
    feel.ladder_tile = (int)scene_integer(scene_get(&object, "ladder_tile"), 0, 1, UINT16_MAX);
    const scene_node layer = scene_get(&object, "ladder_layer");
    if (layer.json) feel.ladder_layers = UINT32_C(1) << scene_integer(layer, 0, 0, 31);
    scene_finish(&object);
    return feel;
}

static input read_input(const crmd_world *world, scene_node node, float earliest) {
    scene_object object = scene_as_object(node);
    const scene_node time = scene_get(&object, "time");
    input read = {.time = scene_float(time, 0, SCENE_NOT_NEGATIVE)};
    if (read.time < earliest) scene_refuse(time, "is before the time of the input above it");
    read.controls.run = crmd_scene_vec(scene_get(&object, "run"));
    read.controls.climb = scene_float(scene_get(&object, "climb"), 0, SCENE_ANY);
    read.controls.jump = scene_bool(scene_get(&object, "jump"), false);
    read.controls.drop = scene_bool(scene_get(&object, "drop"), false);
    const scene_node shape = scene_get(&object, "shape");
    if (shape.json) read.shape = read_geometry(shape);
    const scene_node up = scene_get(&object, "up");
    read.turns = up.json != NULL;
    read.up = crmd_scene_vec(up);
    const scene_node pick_up = scene_get(&object, "pick_up"), launch = scene_get(&object, "throw");
    read.pick_up = crmd_scene_named_body(pick_up);
    if (read.pick_up.id &&
        (crmd_body_type(world, read.pick_up) != CRM_DYNAMIC || crmd_character_exists(world, read.pick_up)))
        scene_refuse(pick_up, "only a dynamic body can be picked up");
    read.offset = crmd_scene_vec(scene_get(&object, "offset"));
    read.throws = launch.json != NULL;
    read.launch = crmd_scene_vec(launch);
    scene_finish(&object);
    return read;
}

static scene_body *list_character(scene_node name, int index) {
    scene_file *scene = name.scene;
    char place[32];
    snprintf(place, sizeof place, "characters[%d]", index);
    const char *text = scene_string(name, place);
    scene_body *entry = &scene->bodies[scene->body_count];
    if (!text[0] || scene_names_find(&scene->index_by_name, text) >= 0)
        scene_refuse(name, "\"%.60s\" is empty or already the name of a body", text);
    else if (!(entry->name = scene_names_add(&scene->index_by_name, text, scene->body_count++)))
        scene_refuse(name, "out of memory");
    entry->is_character = true;
    return entry;
}

// Its inputs are written from `room` on.
static bool add_character(crmd_world *world, scene_node node, player *made, input *room) {
    scene_object object = scene_as_object(node);
    crmd_character_def def = read_def(&object);
    const scene_node name = scene_get(&object, "name"), feel = scene_get(&object, "platformer");
    const scene_node inputs = scene_get(&object, "inputs");
    const crmd_vec velocity = crmd_scene_vec(scene_get(&object, "velocity"));
    const int count = scene_count(inputs);
    for (int i = 0; i < count; i++) room[i] = read_input(world, scene_item(&inputs, i), i ? room[i - 1].time : 0);
    *made = (player){.feel = read_feel(feel), .first = room, .next = room, .end = room + count};
    scene_body *entry = def.user_data = list_character(name, node.index);
    if (!scene_finish(&object)) return false;
    made->body = crmd_character_create(world, &def);
    entry->id = made->body.id;
    if (!entry->id || crmd_character_set_velocity(world, made->body, velocity) != CRM_OK)
        return crmd_scene_engine_refused(node);
    // A drive of no length checks the settings.
    return crmd_character_drive(world, made->body, &made->feel, &made->controls, 0, NULL) == CRM_OK ||
           crmd_scene_engine_refused(feel.json ? feel : node);
}

bool crmd_scene_add_characters(crmd_world *world, scene_node characters) {
    scene_file *scene = characters.scene;
    const int count = scene_count(characters);
    size_t input_count = 0;
    for (int i = 0; i < count; i++)
        input_count += value_length(value_member(value_item(characters.json, (size_t)i), "inputs"));
    player *players = scene->players = calloc(1, (size_t)count * sizeof(player) + (input_count + 1) * sizeof(input));
    if (!players) return scene_refuse(characters, "out of memory");
    input *room = (input *)(players + count);
    for (; scene->player_count < count; scene->player_count++) {
        player *made = &players[scene->player_count];
        if (!add_character(world, scene_item(&characters, scene->player_count), made, room)) return false;
        room += made->end - made->next;
    }
    return !scene->error[0];
}

static crm_status take_input(crmd_world *world, player *who, const input *now) {
    crm_status status = CRM_OK;
    who->controls = now->controls;
    if (now->shape.type != CRM_NO_GEOMETRY) who->shape = now->shape;
    if (now->turns) status = crmd_character_set_up_direction(world, who->body, now->up);
    if (status == CRM_OK && now->throws) status = crmd_character_throw(world, who->body, now->launch);
    if (status == CRM_OK && now->pick_up.id)
        status = crmd_character_pick_up(world, who->body, now->pick_up, now->offset);
    return status;
}

// An input takes effect in the step that starts nearest to its time.
static bool has_input_due(const player *who, double time, float seconds) {
    return who->next < who->end && who->next->time < time + seconds / 2;
}

crm_status crmd_scene_play(crmd_world *world, scene_file *scene, double time, float seconds) {
    crm_status status = CRM_OK;
    for (int i = 0; status == CRM_OK && i < scene->player_count; i++) {
        player *who = (player *)scene->players + i;
        while (status == CRM_OK && has_input_due(who, time, seconds)) status = take_input(world, who, who->next++);
        bool fits = false;
        if (status == CRM_OK && who->shape.type != CRM_NO_GEOMETRY)
            status = crmd_character_set_geometry(world, who->body, who->shape, &fits);
        if (fits) who->shape.type = CRM_NO_GEOMETRY;
        if (status == CRM_OK)
            status = crmd_character_drive(world, who->body, &who->feel, &who->controls, seconds, NULL);
    }
    return status;
}

void crmd_scene_steer(scene_file *scene, const crmd_controls *controls) {
    player *who = scene->players;
    if (!scene->player_count) return;
    who->controls = *controls;
    who->next = who->end;
}

void crmd_scene_seek_inputs(scene_file *scene, double time, float seconds) {
    for (int i = 0; i < scene->player_count; i++) {
        player *who = (player *)scene->players + i;
        who->controls = (crmd_controls){0};
        who->shape.type = CRM_NO_GEOMETRY;
        for (who->next = who->first; has_input_due(who, time, seconds); who->next++) {
            who->controls = who->next->controls;
            if (who->next->shape.type != CRM_NO_GEOMETRY) who->shape = who->next->shape;
        }
    }
}

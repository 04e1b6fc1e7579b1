// Plays a scenario, entry by entry and step by step.
#include "scene.h"

#include "calls.h"
#include "process.h"

// The most that one entry adds.
enum { BODIES_PER_ENTRY = 40, JOINTS_PER_ENTRY = 24 };

crmd_world_def scenario_world_def(const scenario *plan, crm_log log) {
    return (crmd_world_def){
        .gravity = to_vec(xy(0, 0 - plan->gravity)), .never_sleep = plan->never_sleep, .log = log, .tag = 1};
}

void scene_start(scene *s, const scenario *plan, crm_log log, transcript *written) {
    memset(s, 0, sizeof *s);
    const crmd_world_def def = scenario_world_def(plan, log);
    s->scenario = plan;
    s->world = crmd_world_create(&def);
    s->transcript = written;
    s->size = plan->cell_size;
    CALL(s, crmd_world_set_origin, plan->origin);
    if (plan->never_sleep) s->traits = NEVER_SLEEP;
}

static bool has_room_for_an_entry(const scene *s) {
    const int counts[] = {s->rig_count,    s->ragdoll_count,   s->character_count,
                          s->region_count, s->particles_count, s->bridge_count};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (counts[i] == MAX_OF_A_KIND) return false;
    return s->body_count + BODIES_PER_ENTRY <= MAX_BODIES && s->joint_count + JOINTS_PER_ENTRY <= MAX_JOINTS;
}

const entry *scene_apply_next(scene *s) {
    if (s->next_entry == s->scenario->entry_count) return NULL;
    const entry *e = &s->scenario->entries[s->next_entry];
    if (e->step > s->step) return NULL;
    s->next_entry++;
    if (e->feature->kind == COPY || !has_room_for_an_entry(s)) return e;

    const int column = e->cell % COLUMNS, row = e->cell / COLUMNS;
    s->entry = e;
    s->rng = (rng){e->seed};
    s->keys_given = 0;
    s->center = scale(xy(column - (COLUMNS - 1) / 2.0, row + 0.5), s->size);
    s->traits |= e->feature->traits;
    if (e->feature->kind == EDIT) s->traits |= EDITS | MOTION;
    if (e->feature->kind == ITEM && e->step > 0) s->traits |= EDITS | MOTION | OVERLAP;
    transcript_comment(s->transcript, e->feature->name);
    e->feature->apply(s);
    return e;
}

static void move_character(scene *s, const scene_character *c, float seconds) {
    const crmd_world *world = s->world;
    if (!crmd_shape_exists(world, c->shape) || !crmd_body_is_enabled(world, c->handle)) return;
    if (crmd_body_type(world, c->handle) == CRM_STATIC) return;
    if (c->is_platformer) {
        CALL(s, crmd_character_drive, c->handle, &c->platformer, &c->controls, seconds, NULL);
    } else {
        // A move of no length finds whether an edit has taken its floor away.
        if (c->coasts)
            CALL(s, crmd_character_move, c->handle, crmd_character_read(world, c->handle).velocity,
                 crmd_world_gravity(world), 0.0F, NULL);
        const crmd_character_state state = crmd_character_read(world, c->handle);
        crmd_vec velocity = to_vec(scale(from_vec(c->controls.run), c->platformer.run_speed));
        if (c->coasts) velocity.y = c->controls.jump ? fabsf(velocity.y) : 0;
        if (c->coasts && !state.on_floor) velocity = state.velocity;
        CALL(s, crmd_character_move, c->handle, velocity, crmd_world_gravity(world), seconds, NULL);
    }
}

bool has_foothold(const crmd_world *world, crmd_body body) {
    if (!crmd_character_exists(world, body)) return false;
    const crmd_body floor = crmd_character_read(world, body).floor.body;
    return crmd_body_exists(world, floor) && crmd_body_type(world, floor) != CRM_DYNAMIC;
}

void scene_step(scene *s, float seconds) {
    restart_cpu_limit();
    transcript_begin_step(s->transcript);
    for (int i = 0; i < s->character_count; i++) move_character(s, &s->characters[i], seconds);
    transcript_end_step(s->transcript);
    s->had_foothold = false;
    for (int i = 0; i < s->character_count; i++) s->had_foothold |= has_foothold(s->world, s->characters[i].handle);
    crmd_world_step(s->world, seconds);
    s->step++;
}

bool permit(scene *s, unsigned traits) {
    const unsigned allowed = s->step == 0 ? s->scenario->item_traits : s->scenario->edit_traits;
    if (traits & ~allowed) return false;
    s->traits |= traits;
    return true;
}

bool permit_sometimes(scene *s, double probability, unsigned traits) {
    return chance(&s->rng, probability) && permit(s, traits);
}

uint64_t new_key(scene *s) { return hash_pair(s->entry->seed, s->keys_given++); }

scene_body *add_body(scene *s, crmd_body body, double radius) {
    scene_body *added = &s->bodies[s->body_count++];
    *added = (scene_body){.handle = body, .key = new_key(s), .radius = radius};
    return added;
}

void add_joint(scene *s, crmd_joint joint) { s->joints[s->joint_count++] = (scene_joint){joint, new_key(s)}; }

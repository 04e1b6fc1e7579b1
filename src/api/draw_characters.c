// Draws from each character's public state, as its latest move left it.
#include "api/draw_characters.h"

#include "api/pen.h"
#include "base/slots.h"
#include "base/table.h"
#include "features/characters/records.h"
#include "math/frame.h"

crm_color crmd_character_color(const crmd_world *world, int body) {
    const crm_color grounded = {70, 215, 205, 255}, airborne = {190, 240, 250, 255}, crushed = {255, 70, 70, 255};
    const crmd_character_state *state = &crmd_character_of(world, body)->state;
    if (state->crushed) return crushed;
    return state->on_floor || state->climbing ? grounded : airborne;
}

void crmd_draw_character_normals(const crmd_world *world, const crmd_draw *draw, crm_color color) {
    const crmd_pen pen = {draw, crmd_frame_identity(), color};
    for (int i = 0; i < crmd_character_count(world); i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int shape = crm_slots_find(&world->shapes.slots, world->tag, self->shape.id);
        if (!shape || !world->shapes.proxy[shape]) continue;
        const crmd_character_state state = crmd_character_state_from(self, world->origin);
        const crmd_hit *hits[] = {&state.floor, &state.wall, &state.ceiling};
        for (int k = 0; k < CRM_COUNT(hits); k++)
            if (hits[k]->shape.id)
                crmd_pen_line(
                    &pen, hits[k]->point,
                    crmd_add_scaled(hits[k]->point, hits[k]->normal, 2 * world->shapes.record[shape].min_extent));
    }
}

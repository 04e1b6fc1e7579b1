// The new form keeps the feet where they are. If it is wider, it may also step away from a wall by that much.
#include "features/characters/reshape.h"

#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/mass.h"
#include "features/characters/depenetrate.h"
#include "features/characters/move.h"
#include "features/characters/slide.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/sleep.h"

// How much farther to the side the new form reaches than the old.
static float crmd_widening(const crmd_mover *old_form, const crmd_mover *new_form) {
    const crmd_placed_convex boxes[2] = {crmd_mover_box(old_form, crmd_zero()), crmd_mover_box(new_form, crmd_zero())};
    const crmd_vec growth = crmd_max(crmd_sub(boxes[1].convex.half, boxes[0].convex.half), crmd_zero());
    return crmd_length(crmd_level_part(old_form->self, crmd_rotate(boxes[0].frame.rot, growth)));
}

static void crmd_refresh_reshaped_pairs(crmd_world *world, int body, int shape) {
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int pair = edge / 2;
        if (world->pairs.pair[pair].shape[edge % 2] != shape) continue;
        world->pairs.pair[pair].cache.bits = 0; // it names features of the old geometry
        crmd_update_pair_properties(world, pair);
        if (crmd_pair_is_reversed(world, pair)) crmd_pair_set(world, pair, CRMD_PAIR_RULED);
    }
}

bool crmd_reshape_character(crmd_mover *mover, const crmd_shape_record *form) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_vec center = crmd_mover_center(mover);
    crmd_mover trial = *mover;
    crmd_mover_set_form(&trial, form);
    const float growth = self->top_down ? 0 : trial.half_height - mover->half_height;
    const float leeway = crmd_widening(mover, &trial);
    // In the air it may instead keep its head where it is, and put its feet down.
    bool fits = false;
    for (int tries = 0; !fits && tries < (self->state.on_floor ? 1 : 2); tries++) {
        trial.path_count = 0;
        crmd_mover_set_center(&trial, crmd_add_scaled(center, mover->up, tries ? -growth : growth));
        fits = crmd_fit_new_form(&trial, mover, leeway);
    }
    if (!fits) return false;

    const crmd_dframe old_frame = self->frame;
    world->shapes.record[mover->shape] = *form;
    world->shapes.setting[mover->shape].center = form->local.position;
    world->shapes.setting[mover->shape].scale = crmd_splat(1);
    crmd_measure_extent(world, mover->body);
    crmd_create_proxy(world, mover->shape);
    crmd_refresh_reshaped_pairs(world, mover->body, mover->shape);
    crmd_wake_and_invalidate_neighbors(world, mover->body);
    trial.path_count = 0;
    crmd_mover_set_center(&trial, crmd_mover_center(&trial));
    if (self->state.on_floor && !crmd_snap_to_floor(&trial, 0, trial.min_extent + mover->min_extent, 0))
        crmd_leave_floor(self);
    crmd_mover_commit(&trial);
    // The new form is not to be drawn gliding from the centre of the old.
    const crmd_vec shift = crmd_offset_from(old_frame.position, self->frame.position);
    self->step_frame = crmd_dframe_moved(self->step_frame, shift);
    world->bodies.start_transform[mover->body] = crmd_dframe_moved(world->bodies.start_transform[mover->body], shift);
    return true;
}

// Updates the pairs, bodies and features near some parts of terrain that the game has changed, at a cost that depends
// only on how much is near. The order is: begin, reserve, change the parts, finish.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// A change to a range of parts of one shape.
typedef struct crmd_edit {
    crmd_world *world;
    int shape;
    crmd_bounds aabb;  // as the broad phase has it: all that the changed parts cover, before and after
    crmd_bounds local; // the same in the shape's frame
    int first, last;   // the parts that have changed, inclusive
    int stride, width; // of those, only the first `width` in each `stride`, which makes a rectangle of a grid
    bool counting;     // only count the end events, and change nothing
    int end_events;    // that breaking their pairs will send
} crmd_edit;

CRM_INLINE bool crmd_edit_has_part(const crmd_edit *edit, int part) {
    return part >= edit->first && part <= edit->last && (part - edit->first) % edit->stride < edit->width;
}

// An edit of all the parts from `first` to `last`. `local` bounds them, before and after, in the shape's frame.
CRM_INTERNAL crmd_edit crmd_begin_edit(crmd_world *world, int shape, crmd_bounds local, int first, int last);

// Makes sure that finishing this edit, or any within it, will not fail. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_edit(crmd_edit edit);

// Breaks the changed parts' pairs, wakes what is near, and has the next step find its pairs afresh.
CRM_INTERNAL void crmd_finish_edit(crmd_edit edit);

// After an edit has changed the AABB of a terrain's parts: updates all that follows from it.
CRM_INTERNAL void crmd_refit_terrain(crmd_world *world, int shape);

// The term that one cell, number or word of a mask adds to its terrain's edit_hash. Taking out the old term and putting
// in the new leaves a sum that depends only on what the terrain now holds.
CRM_INLINE uint64_t crmd_cell_hash(int index, uint32_t value) {
    uint64_t word = ((uint64_t)index << 32 | value) * UINT64_C(0x9E3779B97F4A7C15);
    return (word ^ word >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

// A character in the middle of a call: its shape, where that has got to, and what stops it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/records.h"
#include "features/queries/sub_shapes.h"
#include "geometry/convex_types.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

enum { CRMD_TRAIL_POINTS = 16 };

typedef struct crmd_mover {
    crmd_world *world;
    crmd_character *self;
    int body, shape;
    crmd_placed placed;
    crmd_vec up;
    float thickness, half_height, leniency;
    crmd_query_filter filter;
    int unseen[2]; // bodies that do not stop it: what it carries, and what is moving it
    bool passes;   // through one-way floors and the tops of ladders
    bool moves_itself;
    float shove;     // N s that it may still give to dynamic bodies
    crmd_vec wanted; // the velocity that it shoves with
    int trail_count;
    crmd_vec trail[CRMD_TRAIL_POINTS]; // where its centre has been; the last is where it is
} crmd_mover;

// What stopped a cast.
typedef struct crmd_mover_hit {
    bool found;
    crmd_stop stop; // its distance is the whole length if nothing was found
    int shape, part;
    const crmd_shape_record *solid;
    crmd_vec point;
    bool gives_way;
} crmd_mover_hit;

// False if the game has taken its shape away, disabled it or made it other than kinematic.
CRM_INTERNAL bool crmd_mover_open(crmd_mover *mover, crmd_world *world, crmd_character *self);

CRM_INLINE crmd_vec crmd_mover_center(const crmd_mover *mover) { return mover->placed.frame.position; }

// Far from the origin, rounding asks for more leniency.
CRM_INTERNAL void crmd_mover_go(crmd_mover *mover, crmd_vec center);

CRM_INLINE float crmd_height_of(const crmd_mover *mover, crmd_vec v) { return crmd_dot(v, mover->up); }

// The part of a vector that is square to `up`.
CRM_INLINE crmd_vec crmd_level_of(const crmd_mover *mover, crmd_vec v) {
    return crmd_add_scaled(v, mover->up, -crmd_height_of(mover, v));
}

CRM_INLINE bool crmd_is_floor(const crmd_mover *mover, crmd_vec normal) {
    return !mover->self->top_down && crmd_height_of(mover, normal) >= mover->self->floor_cosine;
}

// A character that stands on it is in the way only of its own moves: being carried, the two go together.
CRM_INTERNAL bool crmd_mover_sees(const crmd_mover *mover, const crmd_sub_shape *sub_shape);

// The gap between a convex and a piece, if that is near zero or below, and the normal out of the piece.
CRM_INTERNAL float crmd_gap_to_sub_shape(const crmd_placed *placed, const crmd_sub_shape *sub_shape, float leniency,
                                         crmd_vec *normal);

// The box around a round character. One-way floors and ladders meet this, so that no round foot is hauled over a
// corner.
CRM_INLINE crmd_placed crmd_flat_footed(const crmd_mover *mover, crmd_vec center) {
    const crmd_convex *own = &mover->placed.convex;
    const crmd_placed box = {{CRM_BOX, 0, crmd_add(crmd_abs(own->half), crmd_splat(own->radius)), NULL},
                             crmd_frame_make(center, mover->placed.frame.rot)};
    return box;
}

// Whether a walker at `center` is in a ladder, or if `or_one_way` in a one-way floor.
CRM_INTERNAL bool crmd_is_on_ladder(const crmd_mover *mover, crmd_vec center, bool or_one_way);

// What would stop the walker if it went along a line from that line's origin: any shape, or only the one given.
CRM_INTERNAL crmd_mover_hit crmd_mover_cast_at(const crmd_mover *mover, crmd_ray line, int shape);

// Takes a point as far along a shift as the walker could go from there.
CRM_INTERNAL crmd_mover_hit crmd_mover_try(const crmd_mover *mover, crmd_vec *center, crmd_vec shift);

CRM_INTERNAL crmd_hit crmd_mover_hit_hit(const crmd_world *world, const crmd_mover_hit *mover_hit);

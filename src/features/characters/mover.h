// The mover: a character's working state during one call. It holds the character's shape and where that has got to, and
// casts the shape against the world. Its positions are measured from the character's base.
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

// Corners of its path that a mover keeps, to find the sensors that it crossed. A longer path is cut short at the end.
enum { CRMD_MOVER_PATH_POINTS = 16 };

// The cosine with `up` above which a surface can hold a character that has no true floor: the edge of a step, or the
// sides of a cleft.
#define CRMD_FOOTHOLD_COSINE 0.1f

typedef struct crmd_mover {
    crmd_world *world;
    crmd_character *self;
    int body, shape;
    crmd_placed_convex placed; // the shape, where it is now
    crmd_vec up;
    float min_extent;  // of the shape
    float half_height; // from its centre to its top, along `up`
    float tolerance;   // an overlap that a cast takes for touching
    crmd_query_filter filter;
    int carried_body;       // what it carries, or zero; this does not stop it
    int pushing_body;       // what is moving it at the moment, or zero; nor does this
    bool ignores_one_way;   // it passes through one-way floors and the tops of ladders
    float glancing_cosine;  // with `up`, under which dynamic bodies do not stop it; or zero
    bool is_own_move;       // it is moving by the game's wish, and not being carried or pushed
    int walked_body;        // the floor on which its move began, if that is a walk; or zero
    bool met_dynamic;       // its move has been stopped by a body that gives way
    float push_impulse;     // N s that an immovable one may still give to such bodies
    crmd_vec push_velocity; // that it tries to give them
    int path_count;
    crmd_vec path[CRMD_MOVER_PATH_POINTS]; // where its centre has been; the last is where it is
} crmd_mover;

// What stopped a cast.
typedef struct crmd_mover_hit {
    bool found;
    crmd_cast_result stop; // its distance is the whole length if nothing was found
    int shape, part;
    const crmd_shape_record *record; // for the body and the material
    crmd_vec point;
    bool one_way;     // it is a one-way floor or the top of a ladder
    float tread_rise; // from a point on the sloped face of a step to the top of that
} crmd_mover_hit;

// False if the game has disabled the character, made it static, or left it no solid box, capsule or ball.
CRM_INTERNAL bool crmd_character_can_move(const crmd_world *world, const crmd_character *self);

// Fills in a mover, or is false if the character cannot move. If its shape is gone, the first of its body's that suits
// a character takes the place of that.
CRM_INTERNAL bool crmd_mover_init(crmd_mover *mover, crmd_world *world, crmd_character *self);

// Gives the mover the geometry of a shape record, placed as that would be on the character's body.
CRM_INTERNAL void crmd_mover_set_form(crmd_mover *mover, const crmd_shape_record *shape);

CRM_INLINE crmd_vec crmd_mover_center(const crmd_mover *mover) { return mover->placed.frame.position; }

// Puts the mover at `center` with no test, and adds that to its path. Far from the base, rounding raises its
// tolerance.
CRM_INTERNAL void crmd_mover_set_center(crmd_mover *mover, crmd_vec center);

// The component of a vector along `up`.
CRM_INLINE float crmd_up_component(const crmd_mover *mover, crmd_vec v) { return crmd_dot(v, mover->up); }

// The part of a vector that is perpendicular to `up`.
CRM_INLINE crmd_vec crmd_horizontal_part(const crmd_mover *mover, crmd_vec v) {
    return crmd_add_scaled(v, mover->up, -crmd_up_component(mover, v));
}

// Whether a surface with this normal is flat enough to stand on.
CRM_INLINE bool crmd_is_floor(const crmd_mover *mover, crmd_vec normal) {
    return !mover->self->top_down && crmd_up_component(mover, normal) >= mover->self->floor_cosine;
}

// Whether a sub-shape that passes the filter can stop the mover. A character that stands on it is in the way only of
// its own moves: being carried, the two go together.
CRM_INTERNAL bool crmd_mover_should_collide(const crmd_mover *mover, const crmd_sub_shape *sub_shape);

// The separation of a convex from a sub-shape, exact if it is near zero or below, and the normal out of the sub-shape.
CRM_INTERNAL float crmd_separation_from_sub_shape(const crmd_placed_convex *placed, const crmd_sub_shape *sub_shape,
                                                  float tolerance, crmd_vec *normal);

// The box around the character's shape. One-way floors and ladders are tested against this, so that a round foot is not
// pulled up over a corner.
CRM_INLINE crmd_placed_convex crmd_mover_box(const crmd_mover *mover, crmd_vec center) {
    const crmd_convex *own = &mover->placed.convex;
    const crmd_placed_convex box = {{CRM_BOX, 0, crmd_add(crmd_abs(own->half), crmd_splat(own->radius)), NULL},
                                    crmd_frame_make(center, mover->placed.frame.rot)};
    return box;
}

// Whether the mover at `center` would be in a ladder, or if `or_one_way` in a one-way floor.
CRM_INTERNAL bool crmd_is_on_ladder(const crmd_mover *mover, crmd_vec center, bool or_one_way);

// Casts the mover's shape along a line from that line's origin: against `shape`, or against the world if that is zero.
CRM_INTERNAL crmd_mover_hit crmd_mover_cast(const crmd_mover *mover, crmd_ray line, int shape);

// Advances *center as far along `delta` as the mover could go from there. The mover itself stays where it is.
CRM_INTERNAL crmd_mover_hit crmd_mover_cast_and_advance(const crmd_mover *mover, crmd_vec *center, crmd_vec delta);

// A hit in its public form, but with its point still measured from the base.
CRM_INTERNAL crmd_hit crmd_mover_hit_export(const crmd_world *world, const crmd_mover_hit *mover_hit);

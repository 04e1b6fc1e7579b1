// One move of a character from start to finish: catching up with its floor, going, and putting its body there.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "math/frame.h"
#include "world/world.h"

// Of a velocity: a smaller upward part is rounding, and no jump.
#define CRMD_LIFT_OFF 1e-4f

// Sensors that a move has room to report before it begins. More are reported if memory allows.
enum { CRMD_SENSOR_ROOM = 16 };

CRM_INLINE bool crmd_frames_differ(const crmd_frame *a, const crmd_frame *b) {
    return !crm_same_bytes(a, b, sizeof *a);
}

// Takes note if the game has teleported the body. Between steps only.
CRM_INTERNAL void crmd_notice_teleport(const crmd_world *world, crmd_character *self);

// Carries the walker as far as the floor has taken its feet since it last was, and a belt does in `seconds`. Returns
// how far it may now be from that floor, or -1 if that has not moved.
CRM_INTERNAL float crmd_follow_floor(crmd_mover *mover, float seconds);

// Puts the body where the walker has got to. Its old pose stays behind, for drawing between the two.
CRM_INTERNAL void crmd_mover_close(const crmd_mover *mover);

// Brings a walker up to date with what the game has done since the latest step.
CRM_INTERNAL void crmd_begin_move(crmd_mover *mover);

// What a move is meant to be.
typedef struct crmd_course {
    crmd_vec legs[2];  // shifts: up to the apex and on from there, or the whole and zero
    crmd_vec velocity; // at the end
    bool rises;        // it starts upwards
    float seconds;
} crmd_course;

// What a character keeps of its floor's velocity when it leaves. A lift that is going down does not spoil a jump.
CRM_INLINE crmd_vec crmd_send_off(const crmd_mover *mover) {
    const crmd_vec velocity = mover->self->state.floor_velocity;
    return crmd_height_of(mover, velocity) < 0 ? crmd_level_of(mover, velocity) : velocity;
}

// The course is relative to the floor if the walker is on one.
CRM_INTERNAL void crmd_run_course(crmd_mover *mover, crmd_course course);

// Sinks the walker into its one-way floor by so much that the floor no longer holds it.
CRM_INTERNAL void crmd_drop_through(crmd_mover *mover);

// The tolerances and limits that several modules share, or that are tuned against one that is. Any other is defined in
// the one module that uses it. Lengths are in metres, and are scaled by the world's unit where they are used.
#pragma once

#include "carom/carom.h"

// Collision

// The linear slop: the length below which nobody sees an error. A pair's own slop is at most the given fraction of its
// thinner shape's thickness.
#define CRMD_SLOP 0.005f
#define CRMD_SLOP_PER_THICKNESS 0.1f

// A shape counts as at least this thick, or a segment would never be slow enough to rest.
#define CRMD_MIN_THICKNESS 0.001f

// In slops. Shapes this near get a speculative contact, so that a body which the solver pushes is still caught.
#define CRMD_SPECULATIVE_SLOPS 4.0f

// In slops. A manifold is reused until the pair has moved this far. That is under the speculative distance, so no
// point that the manifold lacks can touch.
#define CRMD_RECYCLE_SLOPS 3.5f

// In slops. Surfaces this near are touching, and a time of impact has been found at half of that or less.
#define CRMD_TOUCHING_SLOPS 0.05f

// In slops. The time of impact of a pair that already touches is when it has sunk this much further.
#define CRMD_TOI_SINK_SLOPS 0.2f

// In slops. A bounce lower than this is not seen, and becomes rest.
#define CRMD_MIN_BOUNCE_SLOPS 0.1f

// m/s. Nothing rebounds slower, even with no force to bring it back: rounding alone gives speeds near this.
#define CRMD_MIN_REBOUND_SPEED 0.001f

// m/s. A pair that touches and closes slower than this is a resting contact, and not an impact.
#define CRMD_RESTING_SPEED 0.01f

// Of a pair's core_depth: the depth at which one shape is halfway to having its centre past the other's. A pair that
// moves more than this in a step is fast; one that the solver lets sink this far is stopped by continuous collision.
#define CRMD_CORE_FRACTION 0.5f

// A fat AABB has this margin, or this fraction of its shape's size if that is less, so that it seldom needs updating.
// With the speculative distance, it is also enough to keep the AABBs of a recycled manifold overlapping.
#define CRMD_AABB_MARGIN 0.04f
#define CRMD_AABB_MARGIN_PER_SIZE 0.35f

// More bodies than fit around one. A body that overlaps more has been made in a crowd at one place.
enum { CRMD_MAX_OVERLAPS = 12 * CRMD_DIMENSIONS };

// Large worlds

// What is measured in floats from a base point is given a nearer one at this distance, where floats resolve 4 microns.
#define CRMD_BASE_RANGE 32.0f

// The same for the broad phase, whose AABBs are then rounded by 2 mm.
#define CRMD_TREE_RANGE 1e4f

// The solver

// A contact bears weight from this fraction of it. Balls in a rack or in Newton's cradle touch with less.
#define CRMD_BORNE_WEIGHT_FRACTION 0.1f

// The mass ratio from which one body would crush another, at the world's substep rate.
#define CRMD_HIGH_MASS_RATIO 8.0f

// m/s from which such a body hits one that joints brace, and does not just rest on it.
#define CRMD_BRACED_IMPACT_SPEED 0.15f

// Joints are solved exactly and leak nothing, so a contact with a body that they brace is the only damper. It gives up
// this leak, a share of its impulse, in each biased iteration of a blow. Its damping ratio is about leak sqrt(M / 8 m),
// so that this is critical at a mass ratio of 200.
#define CRMD_BRACED_IMPACT_LEAK 0.2f

// A body with more joints than this is taken for the middle of a mechanism, and not for one of its limbs or wheels.
enum { CRMD_LIMB_JOINTS = 4 };

// The most substeps that a long step is cut into, before an island's multiplier (dynamics/substeps.h).
#define CRMD_MAX_SUBSTEPS 64

// A contact is a soft constraint whose frequency is this fraction of the substep rate, or twice that for a body without
// joints against a static or kinematic one. The damping ratio is so high that overlap fades without a bounce, and it
// never fades faster than the push-out speed in m/s.
#define CRMD_CONTACT_STIFFNESS 0.125f
#define CRMD_CONTACT_DAMPING 10.0f
#define CRMD_MAX_PUSH_OUT_SPEED 3.0f

// An iterated constraint converges at a rate set by the masses of its own two bodies. When much more mass depends on
// it, its force lags, and it feeds a slow oscillation with energy unless (omega h)^2 is less than the number of
// iterations in a substep: two, or more if the second is over-relaxed. These fractions of the substep rate keep to
// that. The first is for a jointed body against a static or kinematic one, which may rest on two such contacts and so
// has half the margin.
#define CRMD_JOINTED_CONTACT_STIFFNESS 0.14f
#define CRMD_LIMIT_STIFFNESS 0.2f
#define CRMD_LOOP_STIFFNESS 0.25f

// The damping ratios of joint limits, and of the joints in loops.
#define CRMD_LIMIT_DAMPING 2.0f
#define CRMD_LOOP_DAMPING 8.0f

// Of their spin: two bodies turn as one while each moves on the other by less than this.
#define CRMD_MAX_RELATIVE_TURN 0.25f

// m/s. Static friction holds until a contact slips this fast, which is more than the solver's own error.
#define CRMD_BREAKAWAY_SPEED 0.004f

// m/s. A contact that is separating faster than this is not warm started, or its old force would disturb a jump.
#define CRMD_WARM_START_MAX_SPEED 0.25f

// Joints

// A joint in a tree has a compliance of this fraction of the inverse effective mass of its two bodies alone, which
// decides how redundant joints share a load.
#define CRMD_TREE_COMPLIANCE 1e-4f

// A loop closure, which joins a tree to the world a second time, has this fraction instead. No pose may satisfy
// such a tree, as when a kinematic body pulls a chain past its length, and its force must then grow slowly enough to
// stay stable.
#define CRMD_LOOP_CLOSURE_COMPLIANCE 0.05f

// s. A limit on a force is a limit of this many seconds of it on an impulse, at any frame rate.
#define CRMD_IMPACT_DURATION (1.0f / 60)

// Radians, or metres, within which a joint is at its limit.
#define CRMD_AT_LIMIT 1e-3f

// A joint that has been pulled apart closes by at most this many radians, or this fraction of its arms, in a substep:
// more would be far from linear. It may always close by two slops.
#define CRMD_JOINT_CORRECTION 0.2f

// Sleep

// An island sleeps after this many seconds with each body under its sleep speed, which is by default this many m/s.
// One that nothing supports must also be all but still.
#define CRMD_SLEEP_TIME 0.5f
#define CRMD_SLEEP_SPEED 0.05f
#define CRMD_FREE_SLEEP_SPEED 0.001f

// Limits

// No size may be larger, nor a coordinate of a shape's own geometry: a float resolves only 6 cm there.
#define CRMD_MAX_LENGTH 1e6f

// No coordinate of a point that the game gives may be larger, nor of the origin that it counts from. At the second a
// double resolves what a float does at 1 m.
#define CRMD_MAX_COORDINATE 1e7f
#define CRMD_MAX_ORIGIN 1e9f

// m/s and rad/s that the game may give. The step itself caps nothing.
#define CRMD_MAX_SPEED 1e7f

// m from zero, and m/s or rad/s, at which a body has blown up. The speed is more than any that the game may give
// can come to in one bounce.
#define CRMD_BLOW_UP_DISTANCE 2e9f
#define CRMD_BLOW_UP_SPEED 1e8f

// s. A longer step is refused, and a shorter one counts as zero.
#define CRMD_MAX_STEP 1000.0f
#define CRMD_MIN_STEP 1e-9f

// m/s^2 at the surface of the Earth.
#define CRMD_EARTH_GRAVITY 9.81f

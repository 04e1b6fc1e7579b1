// Every tolerance and limit of the step. Lengths are in metres, and are scaled by the world's unit where they are used.
#pragma once

#include "carom/carom.h"

// The length below which nobody sees an error. A pair's own slop is less when one of its shapes is small.
#define CRMD_SLOP 0.005f
#define CRMD_SLOP_PER_THICKNESS 0.1f

// A shape counts as at least this thick, or a segment would never be slow enough to rest.
#define CRMD_MIN_THICKNESS 0.001f

// In slops. Shapes this near get a contact, so that a body which the solver moves unforeseen is still caught.
#define CRMD_SPECULATIVE_SLOPS 4.0f

// In slops. A manifold is kept until the pair has moved this far; under the margin, so no unseen point can touch.
#define CRMD_RECYCLE_SLOPS 3.5f

// In slops. Surfaces this near are touching, and a sweep has found its impact at half of that or less.
#define CRMD_TOUCHING_SLOPS 0.05f

// In slops. A sweep of a pair that already touches stops when it has sunk this much further.
#define CRMD_TOI_SINK_SLOPS 0.2f

// In slops. A bounce lower than this is not seen, and becomes rest.
#define CRMD_MIN_BOUNCE_SLOPS 0.1f

// m/s. Nothing rebounds slower, even with no force to bring it back: rounding alone gives speeds near this.
#define CRMD_MIN_REBOUND_SPEED 0.001f

// m/s. A pair that touches and closes slower than this is leaning, and not hitting.
#define CRMD_RESTING_SPEED 0.01f

// Of a pair's thickness: the depth at which one shape is halfway to having its centre past the other's. A pair that
// moves more than this in a step is fast; one that the solver lets sink this far is stopped by the impact pass.
#define CRMD_CORE_FRACTION 0.5f

// A shape's box is this much larger than it need be, or a share of its size if that is less, to be rarely renewed.
#define CRMD_AABB_MARGIN 0.04f
#define CRMD_AABB_MARGIN_PER_SIZE 0.2f

// Hz, and the most substeps that a long step is cut into.
#define CRMD_SUBSTEP_RATE 240.0f
#define CRMD_MAX_SUBSTEPS 64

// Contacts are springs of this share of the substep rate, twice that for a loose body against what cannot move, so
// overdamped that overlap fades without a bounce, and never faster than the push-out speed in m/s.
#define CRMD_CONTACT_STIFFNESS 0.125f
#define CRMD_CONTACT_DAMPING 10.0f
#define CRMD_MAX_PUSH_OUT_SPEED 3.0f

// A constraint that is iterated passes a load on at the pace of its own two bodies. When much more mass depends on it,
// its force lags, and it feeds a slow swing with energy unless (omega h)^2 is less than the number of rounds in a
// substep: two, or more if the second overshoots. These shares of the substep rate keep to that.
#define CRMD_JOINTED_CONTACT_STIFFNESS                                                                                 \
    0.14f // of a jointed body against what cannot move; its two ends halve the margin
#define CRMD_LIMIT_STIFFNESS 0.2f
#define CRMD_LOOP_STIFFNESS 0.25f
#define CRMD_LOOP_OVER_RELAXATION 1.5f // a net shakes itself apart at 1.8
#define CRMD_LIMIT_DAMPING 2.0f
#define CRMD_LOOP_DAMPING 8.0f

// Joints in trees give way by this share of what their bodies alone would, which settles how redundant ones share a
// load. Any joint gives way by at least the second share, which is above the rounding in its factors.
#define CRMD_TREE_COMPLIANCE 1e-4f
#define CRMD_MIN_COMPLIANCE 1e-6f

// A brace, which ties a tree to the world a second time, gives way by this share instead. No pose may satisfy such a
// tree, as when a kinematic body pulls a chain past its length, and its force must then grow no faster than it can
// bear.
#define CRMD_LOOP_CLOSURE_COMPLIANCE 0.05f

// A row that locks forbid gives way as if it had this share of its bodies' freedom.
#define CRMD_LOCKED_SHARE 0.01f

// The share of its error that a joint in a tree closes in a substep. All of it would make a loaded chain shake.
#define CRMD_TREE_CORRECTION 0.5f

// A joint whose load would stop its bodies' swing this many times over is not merely carrying that swing.
#define CRMD_OWN_SWING 8.0f

// Radians, or metres, within which a joint is at its limit.
#define CRMD_AT_LIMIT 1e-3f

// A link is still stable with this many times less inertia than its tension calls for.
#define CRMD_GEOMETRIC_STIFFNESS_MARGIN 3.0f

// A joint that has been pulled apart closes by at most this many radians, or this share of its arms, in a substep: more
// would be far from linear. It may always close by two slops.
#define CRMD_JOINT_CORRECTION 0.2f

// m/s. Static friction holds until a contact slips this fast, which is more than the solver's own error.
#define CRMD_BREAKAWAY_SPEED 0.004f

// m/s. A contact that is parting faster than this forgets its force, or a jump would be disturbed by it.
#define CRMD_WARM_START_MAX_SPEED 0.25f

// An island sleeps after this many seconds under this many m/s. One that nothing holds must be all but still.
#define CRMD_SLEEP_TIME 0.5f
#define CRMD_SLEEP_SPEED 0.05f
#define CRMD_FREE_SLEEP_SPEED 0.001f

// m/s of closing speed under which an impact sends no event.
#define CRMD_IMPACT_THRESHOLD 0.1f

// No coordinate or size may be larger: a float resolves only 6 cm there.
#define CRMD_MAX_LENGTH 1e6f

// m/s and rad/s that the game may give. The step itself caps nothing.
#define CRMD_MAX_SPEED 1e7f

// m from the origin, and m/s or rad/s, at which a body has blown up. The speed is more than any that the game may give
// can come to in one bounce.
#define CRMD_BLOW_UP_DISTANCE 1e8f
#define CRMD_BLOW_UP_SPEED 1e8f

// s. A longer step is refused, and a shorter one counts as zero.
#define CRMD_MAX_STEP 1000.0f
#define CRMD_MIN_STEP 1e-9f

// m/s^2 at the surface of the Earth.
#define CRMD_EARTH_GRAVITY 9.81f

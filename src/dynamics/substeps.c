// An island's level rises at once to what its strains call for (dynamics/strain.h), and falls slowly. Budgets bound the
// cost of a large island, and of one that is still tumbling, in which nobody would see the difference.
#include "dynamics/substeps.h"

#include "collision/approach.h"
#include "dynamics/islands.h"
#include "dynamics/joints/curving.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/strain.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/tuning.h"

// In substeps. A step that exceeds a whole number of substeps by less than this, through rounding, gets no extra one.
#define CRMD_SUBSTEP_ROUNDING 0.01f

// An island's multiplier times its cost (crmd_island_cost) is at most this budget, though any may have the multiplier
// that follows. The second two are for all but stacks, since a pile that is too soft only looks so, and does not fall.
#define CRMD_SUBSTEP_BUDGET 24576.0f
#define CRMD_STACKS_AFFORD 3.0f
#define CRMD_PILE_BUDGET 10000.0f
#define CRMD_PILES_AFFORD 1.5f

// No island with joints has more. A tree is solved one level after another, so its substeps cost the most.
#define CRMD_MAX_JOINTED_MULTIPLIER 16.0f

// In slops: the gap to which turning may open a joint, as long as the same product is within the budget that follows.
#define CRMD_JOINT_GAP_SLOPS 0.5f
#define CRMD_JOINT_BUDGET 2048.0f

// A level rises only while the same product is under this for the share of the island whose contacts are moving. It
// falls once that is over by the factor that follows, since the rise itself stirs a pile.
#define CRMD_MOVING_BUDGET 192.0f
#define CRMD_MOVING_HYSTERESIS 3.0f

// Friction locks in the overlaps with which a pile forms. So against the mean strain, a level may also rise in a moving
// island, within this budget.
#define CRMD_MOVING_PILE_BUDGET 5000.0f

// Neither budget for piles keeps a multiplier further than this factor under what the strains call for. Bodies
// would be pressed through each other, and stopping that costs more.
#define CRMD_MAX_SHORTFALL 1.8f

// A stack that sinks in its first step also slips sideways, for good. So a new island takes that step at the level
// at which its strain could be this at most, within the budget that follows.
#define CRMD_FIRST_STEP_STRAIN 0.01f
#define CRMD_FIRST_STEP_BUDGET 2048.0f

// A rising level aims this far above the multiplier that is needed, and one that is further above it than that for
// this many seconds falls by up to two levels. Without both, a level would flicker and shake its stack.
#define CRMD_SUBSTEP_MARGIN 1.15f
#define CRMD_LEVEL_HOLD_TIME 0.3f

// s between measurements of most islands, and the most steps. Measuring costs about as much as one substep.
#define CRMD_STRAIN_INTERVAL 0.1f
#define CRMD_MAX_STRAIN_PERIOD 64

// An island under this cost may be measured in every step.
enum { CRMD_SMALL_ISLAND_COST = 256 };

// In a heavy impact, a contact gives up at least this share of its impulse in each biased iteration. The iterations
// converge slowly at a high mass ratio, and without that their error rings: the heavy body would bounce off.
#define CRMD_HEAVY_IMPACT_LEAK 0.03f

// The fraction of the lighter body's thickness in which a heavy impact is to be stopped.
#define CRMD_HEAVY_IMPACT_STRAIN 0.05f

// The lowest level with at least this multiplier, or else the highest.
static int crmd_level_above(float multiplier) {
    int level = 0;
    while (level < CRMD_SUBSTEP_LEVELS - 1 && crmd_level_multiplier(level) < multiplier) level++;
    return level;
}

// The highest level with at most this multiplier, or else zero.
static int crmd_level_below(float multiplier) {
    int level = 0;
    while (level < CRMD_SUBSTEP_LEVELS - 1 && crmd_level_multiplier(level + 1) <= multiplier) level++;
    return level;
}

static float crmd_impact_leak(crmd_heavy_impact kind) {
    if (kind < CRMD_IMPACT_ON_JOINTS) return CRMD_HEAVY_IMPACT_LEAK;
    return CRMD_BRACED_IMPACT_LEAK / (float)(1 << ((int)kind - (int)CRMD_IMPACT_ON_JOINTS));
}

// More than critical damping would only let the heavy body sink through the light one.
static crmd_heavy_impact crmd_kind_of_impact_on_joints(float mass_ratio) {
    int kind = CRMD_IMPACT_ON_JOINTS;
    for (; kind + 1 < (int)CRMD_HEAVY_IMPACT_KINDS; kind++) {
        const float leak = crmd_impact_leak((crmd_heavy_impact)kind);
        if (leak * leak * mass_ratio <= 8) break;
    }
    return (crmd_heavy_impact)kind;
}

crmd_step_context crmd_step_context_at(const crmd_world *world, int level, crmd_heavy_impact heavy_impact) {
    const int substeps =
        1 + (int)crm_clamp(world->seconds * world->substep_rate - CRMD_SUBSTEP_ROUNDING, 0, CRMD_MAX_SUBSTEPS - 1);
    const float multiplier = crmd_level_multiplier(level);
    crmd_step_context context;
    context.substeps = (int)((float)substeps * multiplier + 0.5f);
    context.h = world->seconds / (float)context.substeps;
    context.inv_h = 1 / context.h;
    // The damping ratios rise with the frequencies, so that an overlap fades no faster and pushes nothing into the air.
    const float rate = crm_min(multiplier * world->substep_rate, context.inv_h);
    const float stiffness[CRMD_SOFTNESS_KINDS] = {CRMD_CONTACT_STIFFNESS, 2 * CRMD_CONTACT_STIFFNESS,
                                                  CRMD_JOINTED_CONTACT_STIFFNESS};
    for (int kind = 0; kind < CRMD_SOFTNESS_KINDS; kind++) {
        crmd_softness *softness = &context.contact_softness[kind];
        *softness = crmd_softness_make(stiffness[kind] * rate, multiplier * CRMD_CONTACT_DAMPING, context.h);
        if (heavy_impact) softness->mass_scale = crm_min(softness->mass_scale, 1 - crmd_impact_leak(heavy_impact));
    }
    context.driven_mass_scale = heavy_impact >= CRMD_IMPACT_ON_JOINTS ? 1 : 1 - CRMD_BRACED_IMPACT_LEAK;
    context.limit_softness =
        crmd_softness_make(CRMD_LIMIT_STIFFNESS * rate, multiplier * CRMD_LIMIT_DAMPING, context.h);
    context.loop_softness = crmd_softness_make(CRMD_LOOP_STIFFNESS * rate, multiplier * CRMD_LOOP_DAMPING, context.h);
    context.unit = world->unit;
    context.max_push_out_speed = CRMD_MAX_PUSH_OUT_SPEED * world->unit;
    context.breakaway_speed = CRMD_BREAKAWAY_SPEED * world->unit;
    return context;
}

// The highest multiplier that an island may have.
static float crmd_max_multiplier(const crmd_island *island) {
    const float affordable = crm_max(CRMD_SUBSTEP_BUDGET / (float)crmd_island_cost(island), CRMD_STACKS_AFFORD);
    return island->joint_count ? crm_min(affordable, CRMD_MAX_JOINTED_MULTIPLIER) : affordable;
}

int crmd_affordable_level(const crmd_island *island, int level) {
    return level ? crm_min_int(level, crmd_level_below(crmd_max_multiplier(island))) : 0;
}

// At worst they are one column, of the heaviest on the thinnest and lightest. A contact of frequency omega then sinks
// by about 2 g / omega^2 for each of that body's own weights.
int crmd_first_step_level(const crmd_world *world, const crmd_island *island) {
    const float omega = 2 * CRM_PI * CRMD_CONTACT_STIFFNESS * world->substep_rate;
    const float mass_ratio = island->max_inverse_mass / crm_max(island->min_inverse_mass, CRM_TINY);
    const float weights = (float)crm_min_int(island->new_bodies, island->contact_count) * mass_ratio;
    const float thickness = crm_max(2 * island->min_new_extent, CRMD_MIN_THICKNESS * world->unit);
    const float strain = 2 * weights * crmd_length(world->gravity) / (omega * omega * thickness);
    const float affordable = CRMD_FIRST_STEP_BUDGET / (float)crmd_island_cost(island);
    return crmd_level_below(crm_min(crm_sqrt(strain / CRMD_FIRST_STEP_STRAIN), affordable));
}

// Whether a body already bears on a braced one, as one that crosses a bridge does.
static bool crmd_is_borne_by_joints(const crmd_world *world, int body) {
    if (crmd_has_many_pairs(world, body)) return false;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if (world->pairs.point_count[edge / 2] && crmd_contact_normal_force(crmd_contact_of(world, edge / 2)) > 0 &&
            crmd_is_braced(world, crmd_edge_other(world, edge)))
            return true;
    return false;
}

// A contact that leaks is a damper. With m the light body's mass, it resists with about m / (leak h) for each unit of
// speed, so it stops a mass M in a distance of (M / m) speed leak h.
void crmd_add_heavy_impact(const crmd_world *world, crmd_island *island, int pair) {
    const crmd_body_table *bodies = &world->bodies;
    const int a = world->pairs.bodies[pair].body[0], b = world->pairs.bodies[pair].body[1];
    const crmd_vec normal = crmd_rotate(bodies->transform[a].rot, crmd_contact_of(world, pair)->surface.normal);
    const bool fixed = (world->pairs.flags[pair] & CRMD_PAIR_FIXED) != 0;
    const int behind = fixed ? crmd_heavy_body_behind(world, pair, normal) : 0;
    if (fixed && !behind) return; // its normal was that of a seam
    const float speed =
        crmd_dot(crmd_sub(bodies->velocity[a].linear, bodies->velocity[fixed ? behind : b].linear), normal);
    const float ratio = bodies->record[fixed ? behind : a].mass.mass / bodies->record[b].mass.mass;
    const float thickness = crm_max(bodies->sweep[ratio > 1 ? b : a].min_extent, CRMD_MIN_THICKNESS * world->unit);
    const float legs = fixed ? (float)bodies->record[behind].joint_count : 1; // that may share the load
    const crmd_heavy_impact kind = fixed || crmd_is_braced(world, ratio > 1 ? b : a)
                                       ? crmd_kind_of_impact_on_joints(crm_max(ratio, 1 / ratio) / legs)
                                       : CRMD_IMPACT_ON_CONTACTS;
    const float distance = crm_max(ratio, 1 / ratio) * speed * crmd_impact_leak(kind) / world->substep_rate;
    const int level = crm_min_int(crmd_level_above(distance / (CRMD_HEAVY_IMPACT_STRAIN * thickness)),
                                  crmd_level_below(CRMD_SUBSTEP_BUDGET / (float)crmd_island_cost(island)));
    // Joints that a load has stretched would stiffen with the level and toss it, which is worse than a slight dent.
    const bool tosses = !fixed && kind >= CRMD_IMPACT_ON_JOINTS && distance < thickness &&
                        crmd_is_borne_by_joints(world, ratio > 1 ? a : b);
    if (!tosses) island->level = crm_max_int(island->level, level);
    if (kind > island->heavy_impact) island->heavy_impact = kind;
    // Under the force of the blow, closing the gaps that a lower level has left would throw the heavy body back.
    island->displaced |= kind >= CRMD_IMPACT_ON_JOINTS;
    island->predicted = true;
}

// Steps from one measurement of an island to the next. A small one is watched closely if it has needed stiffness, or
// has a heavy body that would sink far into a light one meanwhile.
static unsigned crmd_strain_period(const crmd_world *world, const crmd_island *island) {
    const bool uneven = island->max_inverse_mass > CRMD_HIGH_MASS_RATIO * island->min_inverse_mass;
    if (crmd_island_cost(island) < CRMD_SMALL_ISLAND_COST && (island->level > 0 || uneven)) return 1;
    return (unsigned)crm_clamp(CRMD_STRAIN_INTERVAL / world->seconds + 0.5f, 1, CRMD_MAX_STRAIN_PERIOD);
}

// An anchor that circles its body's centre at w leaves its tangent by (w h)^2 r / 2 in a substep, and a joint corrects
// half of its error in each. The ends of a rod circle each other likewise.
static float crmd_predicted_joint_gap(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_joint_frames *frames = &world->joints.frames[joint];
    const crmd_velocity *velocity[2] = {&world->bodies.velocity[joint_edge->body[0]],
                                        &world->bodies.velocity[joint_edge->body[1]]};
    float acceleration = 0;
    for (int side = 0; side < 2; side++)
        if (crmd_side_is_dynamic(joint_edge->dynamic_sides, side))
            acceleration = crm_max(acceleration, crmd_spin_dot(velocity[side]->angular, velocity[side]->angular) *
                                                     crmd_length(frames->frame[side].position));
    if (crmd_joint_is_detailed(joint_edge->layout.type)) {
        acceleration += crmd_joint_curving(world, joint);
    } else if (crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_SLIDE_IS_LENGTH)) {
        const crmd_vec rod = crmd_offset_from(crmd_joint_anchor(world, joint, 0), crmd_joint_anchor(world, joint, 1));
        const float length = crm_max(crmd_length(rod), CRMD_SLOP * world->unit);
        const crmd_spin moment = crmd_cross(rod, crmd_sub(velocity[1]->linear, velocity[0]->linear));
        acceleration += crmd_spin_dot(moment, moment) / (length * length * length);
    }
    return acceleration / (world->substep_rate * world->substep_rate);
}

// The multiplier at which an island's joints stay closed, as far as it can afford.
static float crmd_joint_multiplier(const crmd_world *world, const crmd_island *island) {
    const float needed = crm_sqrt(island->joint_gap / (CRMD_JOINT_GAP_SLOPS * CRMD_SLOP * world->unit));
    return crm_min(needed, crm_min(CRMD_JOINT_BUDGET / (float)crmd_island_cost(island), crmd_max_multiplier(island)));
}

static int crmd_joint_level(const crmd_world *world, const crmd_island *island) {
    const float multiplier = crmd_joint_multiplier(world, island);
    return multiplier > 1 ? crmd_affordable_level(island, crmd_level_above(multiplier)) : 0;
}

bool crmd_raise_levels_for_joints(crmd_world *world, const crm_sort_item *joints) {
    const crmd_solver *solver = world->solver;
    if (!solver->joints.count) return false;
    for (int i = 0; i < solver->islands.count; i++) solver->islands.at[i].joint_gap = 0;
    for (int i = 0; i < solver->joints.count; i++) {
        crmd_island *island = crmd_island_of_joint(world, joints[i].index);
        if ((float)crmd_island_cost(island) < CRMD_JOINT_BUDGET)
            island->joint_gap = crm_max(island->joint_gap, crmd_predicted_joint_gap(world, joints[i].index));
    }
    bool raised = false;
    for (crmd_island *island = solver->islands.at; island < solver->islands.at + solver->islands.count; island++) {
        const int level = island->joint_gap > 0 ? crmd_joint_level(world, island) : 0;
        if (level <= island->level) continue;
        island->level = level;
        raised = island->predicted = true;
    }
    return raised;
}

bool crmd_strain_is_due(const crmd_world *world, const crmd_island *island) {
    if (!island->contact_count && !island->level) return false;
    if (island->predicted || world->steps % crmd_strain_period(world, island) == 0) return true;
    const int *bodies = world->solver->bodies.at + island->first_body;
    for (int i = 0; i < island->body_count && world->any_teleported; i++)
        if (crmd_body_is(world, bodies[i], CRMD_WAS_TELEPORTED)) return true;
    return false;
}

// What an island's measured strains call for.
typedef struct crmd_substep_need {
    bool too_soft;           // its present level falls short
    int level;               // with a margin, and within the budgets of an island at rest
    int moving_level;        // the part of that which it gets however it moves
    float moving_multiplier; // the most that it may rise to otherwise, as it is moving now
} crmd_substep_need;

static crmd_substep_need crmd_measure_contact_need(crmd_world *world, const crmd_island *island) {
    crmd_substep_need need = {false, 0, 0, CRM_HUGE};
    if (!island->contact_count) return need;
    const float multiplier = crmd_level_multiplier(island->level), max_multiplier = crmd_max_multiplier(island);
    const float lowest = 1 / (CRMD_SUBSTEP_MARGIN * multiplier);
    const float cost = (float)crmd_island_cost(island);
    // With more contacts moving, no level could be kept for the sake of a stack.
    const float max_moving = CRMD_MOVING_HYSTERESIS * CRMD_MOVING_BUDGET * (float)island->contact_count / cost;
    const crmd_island_strain strain = crmd_measure_island_strain(world, island, lowest * lowest, max_moving);
    const float against_sinking = multiplier * crm_sqrt(strain.sinking),
                against_buckling = multiplier * crm_sqrt(strain.buckling);
    // The estimate of buckling errs on the safe side by up to two. Beyond that, the whole budget would not stop it.
    const float for_stacks = crm_max(against_sinking, against_buckling < 2 * max_multiplier ? against_buckling : 0);
    const float for_mean = multiplier * crm_sqrt(strain.mean), for_worst = multiplier * crm_sqrt(strain.worst);
    const float at_least = crm_min(crm_max(for_mean, for_worst) / CRMD_MAX_SHORTFALL, max_multiplier);
    const float max_for_piles = crm_max(crm_max(CRMD_PILE_BUDGET / cost, CRMD_PILES_AFFORD), at_least);
    const int for_piles = crm_min_int(crmd_level_above(CRMD_SUBSTEP_MARGIN * crm_max(for_mean, for_worst)),
                                      crmd_level_below(max_for_piles));
    need.too_soft = crm_max(for_stacks, crm_max(for_mean, for_worst)) > multiplier;
    need.level =
        crm_max_int(crmd_affordable_level(island, crmd_level_above(CRMD_SUBSTEP_MARGIN * for_stacks)), for_piles);
    need.moving_level =
        crm_max_int(crm_min_int(crmd_level_above(for_mean), crmd_level_below(CRMD_MOVING_PILE_BUDGET / cost)),
                    crmd_level_below(at_least));
    need.moving_multiplier =
        CRMD_MOVING_BUDGET / crm_max(cost * strain.moving_contacts / (float)island->contact_count, 1);
    return need;
}

static crmd_substep_need crmd_measure_need(crmd_world *world, const crmd_island *island) {
    crmd_substep_need need = crmd_measure_contact_need(world, island);
    const int level = crmd_joint_level(world, island);
    need.level = crm_max_int(need.level, level);
    need.moving_level = crm_max_int(need.moving_level, level);
    return need;
}

// Scales the forces that will warm start an island's contacts and joints. Either would bring the other's back.
static void crmd_scale_warm_start(crmd_world *world, const crmd_island *island, float scale) {
    const int *bodies = world->solver->bodies.at + island->first_body;
    for (int i = 0; i < island->body_count; i++) {
        for (int edge = world->bodies.record[bodies[i]].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            if (edge % 2 == 0 || !world->pairs.point_count[edge / 2]) continue;
            crmd_contact_forces *forces = &crmd_contact_of(world, edge / 2)->forces;
            forces->friction = crmd_scale(forces->friction, scale);
            forces->torque = crmd_spin_scale(forces->torque, scale);
            for (int point = 0; point < CRMD_MAX_POINTS; point++) forces->normal[point] *= scale;
        }
        for (int edge = world->bodies.record[bodies[i]].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            if (edge % 2 && crmd_edge_dynamic_sides(world, edge) == CRMD_BOTH_DYNAMIC) continue;
            crmd_row_force *rows = world->joints.forces[edge / 2].row;
            for (int row = 0; row < CRMD_JOINT_ROWS; row++) {
                rows[row].total *= scale;
                rows[row].limit *= scale;
            }
        }
    }
}

bool crmd_update_substep_level(crmd_world *world, const crmd_island *island) {
    const int *bodies = world->solver->bodies.at + island->first_body;
    const crmd_substep_need need = crmd_measure_need(world, island);
    const int may_reach = crm_max_int(crmd_level_below(need.moving_multiplier), need.moving_level);
    const int may_keep =
        crm_max_int(crmd_level_below(CRMD_MOVING_HYSTERESIS * need.moving_multiplier), need.moving_level);
    const int rise_to = crm_min_int(need.level, may_reach);
    const int fall_to = crm_min_int(crm_max_int(need.level, island->level - 2), may_keep);
    crmd_substep_state state = {island->level, 0};
    if (island->predicted) {
        // A load that has just landed on joints is still moving, but would sink in and land again at a low level.
        state.level = island->heavy_impact >= CRMD_IMPACT_ON_JOINTS
                          ? crm_max_int(rise_to, crm_min_int(need.level, island->level))
                          : rise_to;
        for (int i = 0; i < island->body_count; i++)
            state.level = crm_max_int(state.level, world->bodies.substeps[bodies[i]].level);
    } else if (rise_to > state.level && need.too_soft) {
        state.level = rise_to;
    } else if (fall_to < state.level) {
        const float spare_time =
            world->bodies.substeps[bodies[0]].spare_time + (float)crmd_strain_period(world, island) * world->seconds;
        if (spare_time > CRMD_LEVEL_HOLD_TIME)
            state.level = fall_to;
        else
            state.spare_time = spare_time;
    }
    // The forces of a violent moment, kept up for a far longer substep, would shoot a light body out of a stack.
    const float lengthening = crmd_level_multiplier(island->level) / crmd_level_multiplier(state.level);
    // Joints damp none of that, so a blow on them goes on with the same impulse in each substep.
    const float most = island->heavy_impact >= CRMD_IMPACT_ON_JOINTS ? 1 : 2;
    if (lengthening > most && !(island->predicted && island->new_bodies))
        crmd_scale_warm_start(world, island, most / lengthening);
    for (int i = 0; i < island->body_count && (state.level || island->level); i++)
        world->bodies.substeps[bodies[i]] = state;
    return state.level != island->level || island->predicted;
}

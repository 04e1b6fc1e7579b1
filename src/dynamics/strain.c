// A stack of rigid bodies on soft contacts is an elastic column. It sinks under its weight, and it buckles if it is too
// tall for its stiffness, however straight it stands (A. G. Greenhill, "Determination of the greatest height consistent
// with stability", 1881). So both are measured.
#include "dynamics/strain.h"

#include "base/lanes.h"
#include "collision/approach.h"
#include "collision/contact.h"
#include "dynamics/islands.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/tuning.h"

// The strain that is tolerated in a stack, where it adds up to a loss of height. It goes from the first
// to the second as an island's cost rises to the third.
#define CRMD_MAX_STACK_STRAIN 0.01f
#define CRMD_MAX_LARGE_STACK_STRAIN 0.03f
#define CRMD_LARGE_ISLAND_COST 512.0f

// And at any contact. Friction locks in what an arch that gives way has pressed together, so a large pile gets no more.
#define CRMD_MAX_STRAIN 0.05f

// And as the root mean square over an island's bodies. One with joints counts for only a share, since a light limb
// often carries a whole figure.
#define CRMD_MAX_RMS_STRAIN 0.02f
#define CRMD_JOINTED_STRAIN_SHARE 0.4f

// The fraction of its buckling load that a stack may carry. A lean is magnified by 1 / (1 - fraction).
#define CRMD_MAX_BUCKLING_LOAD 0.4f

// A contact is flat if its radius of gyration is more than this fraction of its core depth.
#define CRMD_MIN_FLAT_RADIUS 0.15f

// The cosine of the greatest slope at which one body is stacked on another.
#define CRMD_STACKED_COSINE 0.95f

// And of that at which it helps to carry another.
#define CRMD_SUPPORT_COSINE 0.7f

// How far up a column a bond with its surroundings is looked for, in bodies.
enum { CRMD_SHORT_COLUMN = 8 };

// A stack whose last body carries this many times its own weight is buried in a pile, which holds it upright.
#define CRMD_BURIED_LOAD 3.0f

// m/s above which a contact is moving.
#define CRMD_MOVING_CONTACT_SPEED 0.1f

typedef struct crmd_body_strain_x8 {
    crm_lanes touching, max_load, strain, compression, spacing, gyration, moving, above;
} crmd_body_strain_x8;

// Each point is a spring whose stiffness is in proportion to `mass`. Their second moment about their centre, over their
// sum, is a symmetric matrix in the contact's plane. In 3D this returns its determinant over its trace, which is from a
// half of the smaller eigenvalue to all of it.
CRM_INLINE crm_lanes crmd_contact_gyration(const crmd_contact_batch *batch, const crm_lanes mass[CRMD_MAX_POINTS],
                                           crm_lanes inverse_total) {
    crm_lanes trace = crm_lanes_zero(), determinant = crm_lanes_zero();
    if (batch->points < CRMD_DIMENSIONS) return trace;
    crmd_spin_x8 center = crmd_spin_x8_zero(), offset[CRMD_MAX_POINTS];
    crm_lanes weight[CRMD_MAX_POINTS], moment[CRMD_MAX_POINTS];
    for (int i = 0; i < batch->points; i++) {
        weight[i] = crm_lanes_mul(mass[i], inverse_total);
        center = crmd_spin_x8_add_scaled(center, batch->point[i].arm_cross_normal[1], weight[i]);
    }
    for (int i = 0; i < batch->points; i++) {
        offset[i] = crmd_spin_x8_sub(batch->point[i].arm_cross_normal[1], center);
        moment[i] = crm_lanes_mul(weight[i], crmd_spin_x8_dot(offset[i], offset[i]));
        trace = crm_lanes_add(trace, moment[i]);
        for (int j = 0; j < i && CRMD_DIMENSIONS > 2; j++) {
            const crm_lanes dot = crmd_spin_x8_dot(offset[i], offset[j]);
            determinant = crm_lanes_sub_mul(crm_lanes_add_mul(determinant, moment[i], moment[j]),
                                            crm_lanes_mul(weight[i], dot), crm_lanes_mul(weight[j], dot));
        }
    }
    return CRMD_DIMENSIONS > 2 ? crm_lanes_ratio(determinant, trace) : trace;
}

// At rest, a soft constraint holds an impulse with an overlap of
//
//   compliance impulse / effective_mass,   compliance = (1 - mass_scale) / (mass_scale bias_rate)
//
// That is used and not the overlap itself, which may be left from a landing, and fades slowly after a change of level.
void crmd_measure_contact_strain(crmd_world *world, const crmd_step_context *context, const crmd_contact_batch *batch) {
    crmd_manifold_cache_x8 cache;
    CRM_GATHER_MEMBER(cache, world->contacts.record, cache, batch->contact);
    crm_lanes impulse = crm_lanes_zero(), total_mass = impulse, max_speed = impulse, mass[CRMD_MAX_POINTS];
    for (int i = 0; i < batch->points; i++) {
        const crmd_contact_point_x8 *point = &batch->point[i];
        mass[i] = crm_lanes_keep(crm_lanes_less(point->separation, cache.slop), point->effective_mass);
        total_mass = crm_lanes_add(total_mass, mass[i]);
        impulse = crm_lanes_add(impulse, point->impulse);
        max_speed = crm_lanes_max(max_speed, crm_lanes_ratio(point->impulse, point->effective_mass));
    }
    const crm_lanes one = crm_lanes_splat(1);
    const crmd_softness soft = context->contact_softness[batch->fixed ? CRMD_SOFTNESS_FIXED : CRMD_SOFTNESS_DYNAMIC];
    const crm_lanes compliance = crm_lanes_splat((1 - soft.mass_scale) / (soft.mass_scale * soft.bias_rate));
    const crm_lanes core_depth = crm_lanes_scale(cache.core_separation, -1 / CRMD_CORE_FRACTION);
    const crm_lanes inverse_total = crm_lanes_inverse(total_mass), load = crm_lanes_scale(impulse, context->inv_h);
    const crm_lanes strain = crm_lanes_ratio(crm_lanes_mul(compliance, max_speed), core_depth);
    const crm_lanes spacing =
        crm_lanes_max(crm_lanes_scale(crm_lanes_abs(crmd_vec_x8_dot(batch->arm[1], batch->normal)), 2), core_depth);
    const crm_lanes compression =
        crm_lanes_ratio(crm_lanes_mul(crm_lanes_mul(compliance, impulse), inverse_total), spacing);
    const crm_lanes min_radius = crm_lanes_scale(core_depth, CRMD_MIN_FLAT_RADIUS);
    crm_lanes gyration = crmd_contact_gyration(batch, mass, inverse_total);
    gyration = crm_lanes_keep(crm_lanes_less(crm_lanes_mul(min_radius, min_radius), gyration), gyration);

    crmd_velocity_x8 delta[2];
    crmd_gather_deltas(world, batch, world->seconds, delta);
    const crm_lanes still = crm_lanes_splat(CRMD_MOVING_CONTACT_SPEED * world->unit * world->seconds);
    const crm_lanes moves = crm_lanes_and(crm_lanes_positive(impulse),
                                          crm_lanes_less(still, crmd_relative_motion(batch, delta, cache.max_extent)));

    for (int side = batch->fixed; side < 2; side++) {
        crmd_body_strain_x8 body;
        CRM_GATHER(body, world->solver->strains.at, batch->body[side]);
        const crm_lanes largest = crm_lanes_less(body.max_load, load);
        body.touching = crm_lanes_add(body.touching, crm_lanes_keep(crm_lanes_positive(total_mass), one));
        body.max_load = crm_lanes_max(body.max_load, load);
        body.strain = crm_lanes_max(body.strain, strain);
        body.compression = crm_lanes_select(largest, compression, body.compression);
        body.spacing = crm_lanes_select(largest, spacing, body.spacing);
        body.gyration = crm_lanes_select(largest, gyration, body.gyration);
        if (side) body.moving = crm_lanes_add(body.moving, crm_lanes_keep(moves, one));
        CRM_SCATTER(body, world->solver->strains.at, batch->body[side]);
    }
}

// An island as a whole, under the forces that act on it.
typedef struct crmd_island_shape {
    crmd_vec up;  // against their sum
    float weight; // the sum of their sizes
    double top;   // the greatest elevation of a body
    float spread; // of the bodies across `up`: a squared radius of gyration, as for a contact
} crmd_island_shape;

CRM_INLINE crmd_vec crmd_weight_of(const crmd_world *world, int body) {
    return crmd_scale(crmd_free_acceleration(world, body), world->bodies.record[body].mass.mass);
}

CRM_INLINE double crmd_elevation(const crmd_world *world, int body, crmd_vec up) {
    return crmd_dvec_dot(world->bodies.transform[body].position, crmd_dvec_of(up));
}

static crmd_island_shape crmd_measure_island(const crmd_world *world, const int *bodies, int count) {
    crmd_island_shape shape = {crmd_zero(), 0, -CRM_HUGE, 0};
    crmd_vec force = crmd_zero();
    for (int i = 0; i < count; i++) {
        const crmd_vec weight = crmd_weight_of(world, bodies[i]);
        force = crmd_add(force, weight);
        shape.weight += crmd_length(weight);
    }
    shape.up = crmd_direction(crmd_neg(force), crmd_unit(1));
    crmd_vec across[CRMD_DIMENSIONS - 1];
    crmd_tangents(shape.up, across);
    float x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < count; i++) {
        const crmd_vec offset = crmd_offset_between(world, bodies[0], bodies[i]);
        const float u = crmd_dot(offset, across[0]), v = crmd_dot(offset, across[CRMD_DIMENSIONS - 2]);
        const double elevation = crmd_elevation(world, bodies[i], shape.up);
        if (elevation > shape.top) shape.top = elevation;
        x += u, y += v, xx += u * u, yy += v * v, xy += u * v;
    }
    const float share = 1 / (float)count;
    xx = share * (xx - share * x * x), yy = share * (yy - share * y * y), xy = share * (xy - share * x * y);
    shape.spread = CRMD_DIMENSIONS > 2 ? crm_max(xx * yy - xy * xy, 0) / crm_max(xx + yy, CRM_TINY) : crm_max(xx, 0);
    return shape;
}

// A body that lies flat and level on this one, or that rests on nothing else; or zero.
static int crmd_body_stacked_on(const crmd_world *world, int body, crmd_vec up) {
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int pair = edge / 2, other = crmd_edge_other(world, edge);
        if (!world->pairs.point_count[pair] || (world->pairs.flags[pair] & CRMD_PAIR_FIXED)) continue;
        if (world->pairs.point_count[pair] < CRMD_DIMENSIONS && world->solver->strains.at[other].touching > 1) continue;
        const crmd_rot rot = world->bodies.transform[world->pairs.bodies[pair].body[0]].rot;
        const float rise = crmd_dot(crmd_rotate(rot, crmd_contact_of(world, pair)->surface.normal), up);
        const bool higher = crmd_elevation(world, other, up) > crmd_elevation(world, body, up);
        if (higher && (edge % 2 ? -rise : rise) > CRMD_STACKED_COSINE) return other;
    }
    return 0;
}

// The last body of the stack that stands on `first`. Each on the way keeps the answer, so that a stack is walked once.
static int crmd_top_of_stack(crmd_world *world, int first, crmd_vec up) {
    crmd_body_strain *strains = world->solver->strains.at;
    int top = first;
    for (;;) {
        if (!strains[top].above) strains[top].above = crmd_body_stacked_on(world, top, up);
        if (!strains[top].above) break;
        top = strains[top].above;
    }
    for (int body = first; body != top;) {
        const int next = strains[body].above;
        strains[body].above = top;
        body = next;
    }
    return top;
}

// Whether nothing holds the stack from `first` to `top` upright: it is not buried in a pile, nor one body that leans.
static bool crmd_stack_stands_free(const crmd_world *world, int first, int top) {
    const crmd_body_strain *strain = &world->solver->strains.at[top];
    return strain->touching <= 1 ||
           (top != first && strain->max_load < CRMD_BURIED_LOAD * crmd_length(crmd_weight_of(world, top)));
}

// Whether a body rests on another beside `support`, which then shares in holding it level.
static bool crmd_has_other_support(const crmd_world *world, int body, int support, crmd_vec up) {
    if (world->solver->strains.at[body].touching <= 2 || crmd_has_many_pairs(world, body)) return false;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int pair = edge / 2;
        if (!world->pairs.point_count[pair] || crmd_edge_other(world, edge) == support) continue;
        const crmd_contact_record *contact = crmd_contact_of(world, pair);
        const crmd_rot rot = world->bodies.transform[world->pairs.bodies[pair].body[0]].rot;
        const float rise = crmd_dot(crmd_rotate(rot, contact->surface.normal), up);
        const float min_force = CRMD_BORNE_WEIGHT_FRACTION * world->solver->strains.at[support].max_load;
        if ((edge % 2 ? rise : -rise) > CRMD_SUPPORT_COSINE && crmd_contact_normal_force(contact) > min_force)
            return true;
    }
    return false;
}

// The last body of the column that stands on `body`, if one that has another support soon comes after it; or zero.
static int crmd_top_of_short_column(const crmd_world *world, int body, crmd_vec up) {
    for (int i = 0; i < CRMD_SHORT_COLUMN; i++) {
        const int next = crmd_body_stacked_on(world, body, up);
        if (!next) break;
        if (crmd_has_other_support(world, next, body, up)) return body;
        body = next;
    }
    return 0;
}

// The load on a body, as a fraction of that at which a stack from it up to the elevation `top` would buckle. With the
// axial stiffness EA = load / compression, the bending stiffness is EA r^2 for a radius of gyration r. The critical
// load of a column of height H that is free at the top is then about
//
//   2 EA r^2 / H^2  if it is all at the top (Euler),   6 EA r^2 / H^2  if it is the column's own weight (Greenhill)
//
// with both rounded down, and the two shares add (Dunkerley). A body that is not `alone` is taken to be part of a
// wall as wide as its island.
static float crmd_buckling_fraction(const crmd_world *world, int body, const crmd_island_shape *shape, double top,
                                    bool alone) {
    const crmd_body_strain *strain = &world->solver->strains.at[body];
    // The height of a stack of bodies like this one that would weigh as much as its load.
    const float own_height =
        strain->spacing * strain->max_load / crm_max(crmd_length(crmd_weight_of(world, body)), CRM_TINY);
    const float above = (float)(top - crmd_elevation(world, body, shape->up)) + strain->spacing;
    const float height = alone ? crm_min(above, own_height) : above;
    const float own_share = crm_min(height / crm_max(own_height, CRM_TINY), 1);
    return strain->compression * height * height * ((1 - own_share) / 2 + own_share / 6) /
           (strain->gyration + (alone ? 0 : shape->spread));
}

crmd_island_strain crmd_measure_island_strain(crmd_world *world, const crmd_island *island, float negligible,
                                              float max_moving) {
    const int *bodies = world->solver->bodies.at + island->first_body;
    const crmd_island_shape shape = crmd_measure_island(world, bodies, island->body_count);
    const float size = crm_min((float)crmd_island_cost(island) / CRMD_LARGE_ISLAND_COST, 1);
    const float stack_limit = CRMD_MAX_STACK_STRAIN + size * (CRMD_MAX_LARGE_STACK_STRAIN - CRMD_MAX_STACK_STRAIN);
    crmd_island_strain result = {0, 0, 0, 0, 0};
    for (int i = 0; i < island->body_count; i++) result.moving_contacts += world->solver->strains.at[bodies[i]].moving;
    float squares = 0;
    for (int i = 0; i < island->body_count; i++) {
        const int body = bodies[i];
        const crmd_body_strain *strain = &world->solver->strains.at[body];
        // A load beyond the whole island's weight is a blow or a crush, which stiffness would only make greater.
        const float lasting = strain->max_load > shape.weight ? shape.weight / strain->max_load : 1;
        const bool jointed = island->joint_count && world->bodies.record[body].joint_count;
        const float sinking = lasting * strain->strain, scale = lasting / CRMD_MAX_BUCKLING_LOAD;
        const float share = jointed ? CRMD_JOINTED_STRAIN_SHARE : 1;
        result.worst = crm_max(result.worst, sinking / CRMD_MAX_STRAIN);
        squares += share * sinking * share * sinking;
        if (strain->gyration == 0 || result.moving_contacts > max_moving) continue;

        // It may be in a stack. Bounds on what that would mean mostly spare the walk to the top of it.
        const bool may_sink = !jointed && sinking > stack_limit * crm_max(result.sinking, negligible);
        const bool alone = strain->touching <= 2 && !jointed;
        const float max_buckling = scale * crmd_buckling_fraction(world, body, &shape, shape.top, alone);
        if (!may_sink && max_buckling < crm_max(result.buckling, negligible)) continue;
        const int top = crmd_top_of_stack(world, body, shape.up);
        if (!crmd_stack_stands_free(world, body, top)) continue;
        if (may_sink) result.sinking = sinking / stack_limit;
        const double elevation = crmd_elevation(world, top, shape.up);
        float buckling = crmd_buckling_fraction(world, body, &shape, elevation, alone);
        // One that is bonded into a wall, as the half brick at its end is, is in a column only up to the bond.
        const int last =
            alone && scale * buckling > result.buckling ? crmd_top_of_short_column(world, body, shape.up) : 0;
        if (last)
            buckling =
                crm_max(crmd_buckling_fraction(world, body, &shape, elevation, false),
                        crmd_buckling_fraction(world, body, &shape, crmd_elevation(world, last, shape.up), true));
        result.buckling = crm_max(result.buckling, scale * buckling);
    }
    result.mean = crm_sqrt(squares / (float)island->body_count) / CRMD_MAX_RMS_STRAIN;
    return result;
}

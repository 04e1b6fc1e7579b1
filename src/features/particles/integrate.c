// Particles with uniform forces and no collisions take one pass. The rest take three for each run: the first half kick
// and the move, casts for those that come near a shape, and the second half kick.
#include "features/particles/integrate.h"

#include "base/assert.h"
#include "dynamics/integrate.h"
#include "features/forces/field_sample.h"
#include "features/particles/cast.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/tuning.h"

#include <string.h>

// What dv/dt = acceleration - drag v does to eight velocities in `seconds`:
//
//     v += gain - decay v,   gain = acceleration t,   decay = drag t,   t = (1 - exp(-drag seconds)) / drag
typedef struct crmd_half_kick {
    crmd_vec_x8 gain;
    crm_lanes decay;
} crmd_half_kick;

CRM_INLINE crmd_vec_x8 crmd_columns_load(const float *at, size_t stride) {
    crmd_vec_x8 v;
    CRM_UNROLL for (size_t axis = 0; axis < CRMD_DIMENSIONS; axis++) v.at[axis] = crm_lanes_load(at + axis * stride);
    return v;
}

CRM_INLINE void crmd_columns_store(float *at, size_t stride, crmd_vec_x8 v) {
    CRM_UNROLL for (size_t axis = 0; axis < CRMD_DIMENSIONS; axis++) crm_lanes_store(at + axis * stride, v.at[axis]);
}

CRM_INLINE crmd_half_kick crmd_half_kick_make(crmd_vec_x8 acceleration, crm_lanes drag, crm_lanes seconds) {
    const crm_lanes effective = crm_lanes_mul(crmd_damping_factor(crm_lanes_mul(drag, seconds)), seconds);
    const crmd_half_kick kick = {crmd_vec_x8_scale(acceleration, effective),
                                 crm_lanes_min(crm_lanes_mul(drag, effective), crm_lanes_splat(1))};
    return kick;
}

CRM_INLINE crmd_vec_x8 crmd_half_kick_apply(crmd_vec_x8 velocity, const crmd_half_kick *kick) {
    return crmd_vec_x8_add(velocity, crmd_vec_x8_sub_scaled(kick->gain, velocity, kick->decay));
}

CRM_INLINE crmd_vec crmd_particle_set_gravity(const crmd_world *world, const crmd_particle_set *set) {
    return set->def.own_gravity ? set->def.gravity : world->gravity;
}

// Under gravity, the regions, buoyancy and the set's own drag.
CRM_INLINE crmd_half_kick crmd_half_kick_at(const crmd_particle_run *run, crmd_vec_x8 base, crmd_vec_x8 position,
                                            crmd_vec_x8 velocity, crm_lanes seconds) {
    const crmd_particles_def *def = &run->set->def;
    const crmd_field_sample sample =
        crmd_field_sample_at(run->world, base, position, def->filter.layers, def->own_gravity,
                             crmd_particle_set_gravity(run->world, run->set));
    crmd_vec_x8 acceleration = crmd_vec_x8_add(sample.gravity, sample.added_gravity);
    if (def->density > 0)
        acceleration =
            crmd_vec_x8_sub_scaled(acceleration, acceleration, crm_lanes_scale(sample.density, 1 / def->density));
    acceleration = crmd_vec_x8_add(acceleration, sample.drag_flow);
    crm_lanes own_drag = crm_lanes_splat(def->linear_drag);
    if (def->quadratic_drag > 0)
        own_drag =
            crm_lanes_add(own_drag, crmd_drag_rate(crmd_vec_x8_sub(velocity, sample.flow),
                                                   crmd_vec_x8_sub_scaled(acceleration, sample.flow, sample.drag),
                                                   crm_lanes_add(own_drag, sample.drag),
                                                   crm_lanes_splat(def->quadratic_drag), seconds));
    return crmd_half_kick_make(crmd_vec_x8_add_scaled(acceleration, sample.flow, own_drag),
                               crm_lanes_add(own_drag, sample.drag), seconds);
}

// Stores the positions of the eight particles at `at`. If any is out of `range`, their bases take over what they can
// hold, and the positions keep the rest (Dekker, 1971).
CRM_INLINE void crmd_store_positions(float *at, size_t stride, crmd_vec_x8 position, float range) {
    if (crm_lanes_bits(crm_lanes_less(crm_lanes_splat(range * range), crmd_vec_x8_dot(position, position)))) {
        const crmd_vec_x8 base = crmd_columns_load(at + CRMD_PARTICLE_BASE * stride, stride),
                          sum = crmd_vec_x8_add(base, position);
        crmd_columns_store(at + CRMD_PARTICLE_BASE * stride, stride, sum);
        position = crmd_vec_x8_sub(position, crmd_vec_x8_sub(sum, base));
    }
    crmd_columns_store(at, stride, position);
}

// With the same forces everywhere and nothing to hit, it is one pass at the speed of memory.
static void crmd_advance_uniform_run(const crmd_particle_run *run) {
    const size_t stride = (size_t)run->set->stride;
    const crm_lanes seconds = crm_lanes_splat(run->seconds);
    const crmd_half_kick kick =
        crmd_half_kick_make(crmd_vec_x8_splat(crmd_particle_set_gravity(run->world, run->set)),
                            crm_lanes_splat(run->set->def.linear_drag), crm_lanes_scale(seconds, 0.5f));
    const float range = CRMD_BASE_RANGE * run->world->unit;
    float *at = run->set->columns + run->first;
    for (const float *end = at + run->count; at < end; at += CRM_LANES) {
        float *velocities = at + CRMD_PARTICLE_VELOCITY * stride, *life = at + CRMD_PARTICLE_LIFE * stride;
        const crmd_vec_x8 velocity = crmd_half_kick_apply(crmd_columns_load(velocities, stride), &kick);
        crmd_store_positions(at, stride, crmd_vec_x8_add_scaled(crmd_columns_load(at, stride), velocity, seconds),
                             range);
        crmd_columns_store(velocities, stride, crmd_half_kick_apply(velocity, &kick));
        crm_lanes_store(life, crm_lanes_sub(crm_lanes_load(life), seconds));
    }
}

// Eight particles between their kicks.
typedef struct crmd_particle_block {
    crmd_vec_x8 base, from, to, velocity, gain;
    crmd_vec_x8 rough_from, rough_to; // measured from the broad phase's base, and rounded
    crm_lanes seconds;
} crmd_particle_block;

// The shapes that a run of particles can reach. When there are too many to list, each particle searches the trees.
enum { CRMD_NEARBY_SHAPES = 32 };

typedef struct crmd_nearby_shapes {
    const crmd_world *world;
    const crmd_particles_def *def;
    int count; // of all, listed or not
    int shapes[CRMD_NEARBY_SHAPES];
} crmd_nearby_shapes;

static void crmd_list_nearby(void *context, int shape) {
    crmd_nearby_shapes *nearby = (crmd_nearby_shapes *)context;
    if (!crmd_stops_particles(&nearby->world->shapes.record[shape], nearby->def)) return;
    if (nearby->count < CRMD_NEARBY_SHAPES) nearby->shapes[nearby->count] = shape;
    nearby->count++;
}

static crmd_bounds crmd_blocks_bounds(const crmd_particle_block *blocks, int count) {
    crmd_vec_x8 low = blocks[0].rough_from, high = low;
    for (int i = 0; i < count; i++) {
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            low.at[axis] =
                crm_lanes_min(low.at[axis], crm_lanes_min(blocks[i].rough_from.at[axis], blocks[i].rough_to.at[axis]));
            high.at[axis] =
                crm_lanes_max(high.at[axis], crm_lanes_max(blocks[i].rough_from.at[axis], blocks[i].rough_to.at[axis]));
        }
    }
    crmd_bounds bounds = crmd_bounds_empty();
    for (int lane = 0; lane < CRM_LANES; lane++)
        bounds =
            crmd_bounds_join(bounds, crmd_bounds_make(crmd_vec_x8_lane(&low, lane), crmd_vec_x8_lane(&high, lane)));
    return bounds;
}

// Sets a bit for each particle that comes within `margin` of a shape's AABB, or of a plane that stands still.
static void crmd_flag_near(const crmd_world *world, int shape, float margin, const crmd_particle_block *blocks,
                           int count, unsigned *flags) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (record->type == CRM_PLANE && !crmd_body_is(world, record->body, CRMD_IS_AWAKE)) {
        const crmd_frame frame = crmd_shape_frame_near(world, record, world->shapes.tree_base);
        const crmd_vec_x8 normal = crmd_vec_x8_splat(crmd_rotate(frame.rot, record->half)),
                          origin = crmd_vec_x8_splat(frame.position);
        for (int i = 0; i < count; i++) {
            const crm_lanes lowest =
                crm_lanes_min(crmd_vec_x8_dot(crmd_vec_x8_sub(blocks[i].rough_from, origin), normal),
                              crmd_vec_x8_dot(crmd_vec_x8_sub(blocks[i].rough_to, origin), normal));
            flags[i] |= crm_lanes_bits(crm_lanes_less(lowest, crm_lanes_splat(margin)));
        }
        return;
    }
    const crmd_bounds aabb = crmd_bounds_grow(world->shapes.leaf[shape].aabb, margin);
    const crmd_vec_x8 low = crmd_vec_x8_splat(aabb.min), high = crmd_vec_x8_splat(aabb.max);
    for (int i = 0; i < count; i++) {
        crm_lanes apart = crm_lanes_zero();
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            const crm_lanes from = blocks[i].rough_from.at[axis], to = blocks[i].rough_to.at[axis];
            apart = crm_lanes_or(apart, crm_lanes_or(crm_lanes_less(crm_lanes_max(from, to), low.at[axis]),
                                                     crm_lanes_less(high.at[axis], crm_lanes_min(from, to))));
        }
        flags[i] |= ~crm_lanes_bits(apart);
    }
}

// The flags only spare work: a particle that is swept for nothing is left exactly as it was.
static void crmd_bounce_blocks(const crmd_particle_run *run, crmd_particle_block *blocks, int count) {
    const crmd_world *world = run->world;
    const crmd_vec_x8 tree_base = crmd_vec_x8_splat(crmd_dvec_round(world->shapes.tree_base)),
                      residual = crmd_vec_x8_splat(crmd_dvec_residual(world->shapes.tree_base));
    for (crmd_particle_block *block = blocks; block < blocks + count; block++) {
        const crmd_vec_x8 base = crmd_vec_x8_sub(crmd_vec_x8_sub(block->base, tree_base), residual);
        block->rough_from = crmd_vec_x8_add(base, block->from);
        block->rough_to = crmd_vec_x8_add(base, block->to);
    }
    const crmd_bounds bounds = crmd_blocks_bounds(blocks, count);
    const float max_coordinate = crmd_largest(crmd_max(crmd_abs(bounds.min), crmd_abs(bounds.max)));
    const float margin =
        run->set->def.radius +
        4 * crmd_particle_skin(world, max_coordinate + (float)CRMD_DIMENSIONS * CRMD_BASE_RANGE * world->unit);
    crmd_nearby_shapes nearby = {world, &run->set->def, 0, {0}};
    // Listing a large world for each run would cost more than searching it for each particle.
    const bool listed = world->shapes.slots.used <= 4 * CRMD_PARTICLE_RUN;
    if (listed) crmd_visit_shapes_in(world, crmd_bounds_grow(bounds, margin), crmd_list_nearby, &nearby);
    unsigned flags[CRMD_PARTICLE_RUN_BLOCKS];
    const bool all = !listed || nearby.count > CRMD_NEARBY_SHAPES;
    memset(flags, all ? 0xFF : 0, sizeof flags);
    for (int i = 0; !all && i < nearby.count; i++)
        crmd_flag_near(world, nearby.shapes[i], margin, blocks, count, flags);
    for (int i = 0; i < count; i++) {
        crmd_particle_block *block = &blocks[i];
        float seconds[CRM_LANES];
        crm_lanes_store(seconds, block->seconds);
        const unsigned present = (1u << crm_min_int(run->count - i * CRM_LANES, CRM_LANES)) - 1;
        for (unsigned rest = flags[i] & present; rest; rest &= rest - 1) {
            const int lane = crm_lowest_bit(rest);
            crmd_vec position = crmd_vec_x8_lane(&block->from, lane),
                     velocity = crmd_vec_x8_lane(&block->velocity, lane);
            if (!crmd_bounce_particle(world, nearby.def, seconds[lane], crmd_vec_x8_lane(&block->gain, lane),
                                      crmd_dvec_of(crmd_vec_x8_lane(&block->base, lane)), &position, &velocity))
                continue;
            crmd_vec_x8_set_lane(&block->to, lane, position);
            crmd_vec_x8_set_lane(&block->velocity, lane, velocity);
        }
    }
}

// At most CRMD_PARTICLE_RUN particles. The lanes past the last hold copies of it.
static void crmd_advance_run(const crmd_particle_run *run) {
    static const float lane_numbers[CRM_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    CRM_ASSERT(run->count <= CRMD_PARTICLE_RUN);
    const size_t stride = (size_t)run->set->stride;
    const int count = (run->count + CRM_LANES - 1) / CRM_LANES;
    crmd_particle_block blocks[CRMD_PARTICLE_RUN_BLOCKS];
    float *at = run->set->columns + run->first;
    for (int i = 0; i < count; i++, at += CRM_LANES) {
        crmd_particle_block *block = &blocks[i];
        const crm_lanes index = crm_lanes_offset(crm_lanes_load(lane_numbers), (float)(i * CRM_LANES));
        block->seconds = crm_lanes_max(crm_lanes_offset(crm_lanes_scale(index, -run->birth_interval), run->seconds),
                                       crm_lanes_zero());
        block->base = crmd_columns_load(at + CRMD_PARTICLE_BASE * stride, stride);
        block->from = crmd_columns_load(at, stride);
        const crmd_vec_x8 velocity = crmd_columns_load(at + CRMD_PARTICLE_VELOCITY * stride, stride);
        const crmd_half_kick kick =
            crmd_half_kick_at(run, block->base, block->from, velocity, crm_lanes_scale(block->seconds, 0.5f));
        block->gain = kick.gain;
        block->velocity = crmd_half_kick_apply(velocity, &kick);
        block->to = crmd_vec_x8_add_scaled(block->from, block->velocity, block->seconds);
    }
    if (run->set->def.collide && count > 0) crmd_bounce_blocks(run, blocks, count);
    at = run->set->columns + run->first;
    for (int i = 0; i < count; i++, at += CRM_LANES) {
        const crmd_particle_block *block = &blocks[i];
        const crmd_half_kick kick =
            crmd_half_kick_at(run, block->base, block->to, block->velocity, crm_lanes_scale(block->seconds, 0.5f));
        float *life = at + CRMD_PARTICLE_LIFE * stride;
        crmd_store_positions(at, stride, block->to, CRMD_BASE_RANGE * run->world->unit);
        crmd_columns_store(at + CRMD_PARTICLE_VELOCITY * stride, stride, crmd_half_kick_apply(block->velocity, &kick));
        crm_lanes_store(life, crm_lanes_sub(crm_lanes_load(life), block->seconds));
    }
}

void crmd_advance_particles_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_particle_run *whole = (const crmd_particle_run *)context;
    const crmd_particles_def *def = &whole->set->def;
    CRM_ASSERT(whole->first + whole->count <= whole->set->count);
    const bool uniform =
        !def->collide && def->quadratic_drag == 0 && whole->birth_interval == 0 && !crmd_has_regions(whole->world);
    for (int i = begin; i < end; i++) {
        crmd_particle_run run = *whole;
        run.first += i * CRMD_PARTICLE_RUN;
        run.count = crm_min_int(whole->count - i * CRMD_PARTICLE_RUN, CRMD_PARTICLE_RUN);
        run.seconds -= (float)(i * CRMD_PARTICLE_RUN) * run.birth_interval;
        if (uniform)
            crmd_advance_uniform_run(&run);
        else
            crmd_advance_run(&run);
    }
}

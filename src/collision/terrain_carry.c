// Each moved facet is taken to have travelled in the direction of one of its corners. A convex that was clear of the
// old facet in that direction, and is not clear of the new one, moves that way until it is. Of all the facets, the one
// that moves it farthest counts. That is exact for a height field, whose corners all move along one axis.
#include "collision/terrain_carry.h"

#include "collision/pairs.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/terrain/scaled.h"
#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/facet.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/sleep.h"
#include "world/tuning.h"

// Conservative advancement needs a few, and more only at a graze.
enum { CRMD_CARRY_ITERATIONS = 20 };

// Of the slop: the gap at which a carried shape is left.
#define CRMD_CARRY_GAP_SLOPS 0.05f

// A facet whose normal is within this cosine of square to its travel, before and after, only slides along itself.
#define CRMD_SLIDING_COSINE 1e-3f

// One body rests on another if the normal of their contact is within this cosine, 60 degrees, of the way they are
// carried.
#define CRMD_RESTING_COSINE 0.5f

// The search for how far one convex is carried, in the terrain's frame.
typedef struct crmd_carry_search {
    const crmd_terrain_motion *motion;
    const crmd_shape_record *ground;
    crmd_convex convex;
    crmd_frame frame;
    float slop;
    crmd_vec offset; // the longest so far
} crmd_carry_search;

// How far the convex reaches from the terrain's origin against a unit direction.
static float crmd_rear_of_convex(const crmd_carry_search *search, crmd_vec direction) {
    const crmd_vec rear = crmd_convex_support(&search->convex, crmd_unrotate(search->frame.rot, crmd_neg(direction)));
    return crmd_dot(crmd_frame_point(search->frame, rear), direction) - search->convex.radius;
}

// How far the convex must go along a unit direction to leave a facet behind for good; zero if it has. The convex is
// cast back from beyond the facet.
static float crmd_exit_distance(const crmd_carry_search *search, const crmd_facet *facet, crmd_vec direction) {
    const crmd_vec normal = crmd_direction(crmd_facet_area(facet), crmd_zero());
    if (crmd_length_squared(normal) == 0) return 0;
    crmd_facet_buffer buffer;
    crmd_vec center;
    const crmd_convex surface = crmd_facet_convex(facet, &buffer, &center);
    crmd_build_facet_hull(&buffer, normal);
    float front = -CRM_HUGE;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) front = crm_max(front, crmd_dot(facet->corners[i], direction));
    const float gap = CRMD_CARRY_GAP_SLOPS * search->slop;
    float distance = front - crmd_rear_of_convex(search, direction) + search->slop;
    for (int i = 0; i < CRMD_CARRY_ITERATIONS && distance > 0; i++) {
        const crmd_vec position = crmd_add_scaled(crmd_sub(search->frame.position, center), direction, distance);
        crmd_axis_cache cache = {0};
        crmd_manifold manifold;
        crmd_collide(&surface, &search->convex, crmd_frame_make(position, search->frame.rot), 0, search->slop, &cache,
                     &manifold);
        if (manifold.separation < 2 * gap) break;
        const float closing = crmd_dot(manifold.normal, direction);
        if (manifold.separation - gap >= closing * distance) return 0;
        distance -= (manifold.separation - gap) / closing;
    }
    return crm_max(distance, 0);
}

CRM_INLINE void crmd_propose_carry(crmd_carry_search *search, crmd_vec direction, float distance) {
    const float harmless = crm_min(search->slop, 0.5f * crmd_convex_min_extent(&search->convex));
    if (distance > harmless && distance * distance > crmd_length_squared(search->offset))
        search->offset = crmd_scale(direction, distance);
}

// Whether a part stops what it moves into along a unit direction.
static bool crmd_part_pushes(const crmd_part *part, const crmd_facet *before, crmd_vec direction) {
    const float now = crmd_dot(part->normal, direction),
                then = crmd_dot(crmd_direction(crmd_facet_area(before), part->normal), direction);
    const float facing = part->one_sided ? crm_max(now, then) : crm_max(crm_abs(now), crm_abs(then));
    return facing > CRMD_SLIDING_COSINE &&
           (!crmd_is_one_way(part->shape) || crmd_dot(part->one_way, direction) >= CRMD_ONE_WAY_COSINE);
}

static void crmd_carry_by_motion(crmd_carry_search *search, const crmd_part *part, const crmd_facet *before) {
    float travel = 0;
    for (int i = 0; i < CRMD_DIMENSIONS; i++)
        travel = crm_max(travel, crmd_distance(before->corners[i], part->facet.corners[i]));
    const float depth = crmd_convex_min_extent(&search->convex), max_overlap = crm_max(depth, search->slop);
    crmd_vec tried = crmd_zero();
    for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_vec direction = crmd_direction(crmd_sub(part->facet.corners[i], before->corners[i]), tried);
        if (crmd_distance(direction, tried) < CRMD_SLIDING_COSINE || !crmd_part_pushes(part, before, direction))
            continue;
        tried = direction;
        const float needed = crmd_exit_distance(search, &part->facet, direction);
        if (needed == 0 || needed > travel + max_overlap + search->slop) continue;
        // What rested on the facet keeps the overlap that it had. What was behind it stays there.
        const crmd_vec area = crmd_facet_area(before);
        const bool was_ahead =
            crmd_dot(area, direction) * crmd_dot(area, crmd_sub(search->frame.position, before->corners[0])) >= 0;
        const float overlap = crmd_exit_distance(search, before, direction);
        if (overlap < (was_ahead ? max_overlap : search->slop))
            crmd_propose_carry(search, direction, needed - crm_min(overlap, 0.5f * depth));
    }
}

// The ground that fills a hole lifts what it cuts through, and leaves what is wholly under it.
static void crmd_carry_out_of_hole(crmd_carry_search *search, const crmd_part *part) {
    const crmd_vec up = crmd_scale(crmd_unit(1), part->normal.y < 0 ? -1.0f : 1.0f);
    if (crmd_exit_distance(search, &part->facet, crmd_neg(up)) > search->slop)
        crmd_propose_carry(search, up, crmd_exit_distance(search, &part->facet, up));
}

static void crmd_carry_by_part(crmd_probe *probe, int index) {
    crmd_carry_search *search = (crmd_carry_search *)probe->context;
    const crmd_terrain_motion *motion = search->motion;
    if (!crmd_edit_has_part(&motion->edit, index)) return;
    crmd_part part;
    crmd_load_part_without_hull(motion->edit.world, search->ground, index, &part);
    crmd_facet before;
    if (!motion->facet_before(motion->context, index, &before)) {
        crmd_carry_out_of_hole(search, &part);
        return;
    }
    before = crmd_facet_in_shape(crmd_terrain_of(motion->edit.world, search->ground), before);
    crmd_carry_by_motion(search, &part, &before);
}

// How far a convex with a frame in the world is carried.
static crmd_vec crmd_carry_of(const crmd_terrain_motion *motion, crmd_convex convex, crmd_dframe frame,
                              crm_filter filter) {
    const crmd_world *world = motion->edit.world;
    const crmd_shape_record *ground = &world->shapes.record[motion->edit.shape];
    if (!crmd_filters_collide(ground->filter, filter)) return crmd_zero();
    const crmd_dframe ground_frame = crmd_shape_frame(world, ground);
    crmd_carry_search search = {
        motion, ground, convex, crmd_dframe_between(ground_frame, frame), CRMD_SLOP * world->unit, crmd_zero()};
    const crmd_vec travel = crmd_mul(motion->travel, crmd_abs(crmd_terrain_of(world, ground)->scale));
    const crmd_bounds aabb = crmd_convex_aabb(&convex, search.frame);
    crmd_probe probe = {crmd_bounds_make(crmd_sub(aabb.min, travel), crmd_add(aabb.max, travel)), crmd_zero(), 1,
                        crmd_carry_by_part, &search};
    crmd_probe_parts(world, ground, &probe);
    return crmd_rotate(ground_frame.rot, search.offset);
}

crmd_vec crmd_carry_of_ball(const crmd_terrain_motion *motion, crmd_dvec center, float radius, crm_filter filter) {
    const crmd_bounds aabb = crmd_bounds_make(crmd_splat(-radius), crmd_splat(radius));
    if (!crmd_bounds_overlap(motion->edit.aabb, crmd_aabb_in_trees(motion->edit.world, center, aabb)))
        return crmd_zero();
    crmd_convex ball;
    CRM_CLEAR(ball);
    ball.type = CRM_BALL;
    ball.radius = radius;
    return crmd_carry_of(motion, ball, crmd_dframe_make(center, crmd_rot_identity()), filter);
}

static bool crmd_can_be_carried(const crmd_terrain_motion *motion, const crmd_shape_record *shape) {
    const crmd_world *world = motion->edit.world;
    const int ground = world->shapes.record[motion->edit.shape].body;
    if (shape->sensor || shape->body == ground || !crmd_may_be_dynamic(shape->type)) return false;
    return (crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC) || world->bodies.record[shape->body].character) &&
           !crmd_joint_disables_collision(world, ground, shape->body);
}

static void crmd_count_carried_shape(void *context, int shape) {
    crmd_terrain_motion *motion = (crmd_terrain_motion *)context;
    motion->order.count += crmd_can_be_carried(motion, &motion->edit.world->shapes.record[shape]);
}

bool crmd_reserve_carry(crmd_terrain_motion *motion) {
    crmd_world *world = motion->edit.world;
    crmd_query_shapes(world, motion->edit.aabb, crmd_count_carried_shape, motion);
    const int count = motion->order.count;
    motion->order.count = 0;
    return !count || (CRM_RESERVE(&world->memory, motion->carries, count) &&
                      CRM_RESERVE(&world->memory, motion->order, 2 * count) &&
                      crm_bits_reserve(&world->memory, &motion->carried, world->bodies.slots.all.count));
}

static void crmd_note_carry(void *context, int index) {
    crmd_terrain_motion *motion = (crmd_terrain_motion *)context;
    const crmd_world *world = motion->edit.world;
    const crmd_shape_record *shape = &world->shapes.record[index];
    if (!crmd_can_be_carried(motion, shape)) return;
    const crmd_body_carry carry = {
        crmd_carry_of(motion, crmd_shape_convex(world, shape), crmd_shape_frame(world, shape), shape->filter),
        shape->body};
    if (crmd_length_squared(carry.offset) == 0) return;
    CRM_ASSERT(motion->carries.count < motion->carries.capacity);
    const crm_sort_item item = {(uint32_t)index, motion->carries.count};
    motion->order.at[motion->order.count++] = item;
    motion->carries.at[motion->carries.count++] = carry;
}

// Whether the body at the far end of an edge rests on the near one, which is carried along a unit direction.
static bool crmd_rests_across(const crmd_world *world, int edge, crmd_vec direction) {
    const int pair = edge / 2;
    if (!crmd_edge_joins_island(world, edge) || !world->pairs.point_count[pair]) return false;
    const crmd_vec normal = crmd_rotate(world->bodies.transform[world->pairs.bodies[pair].body[0]].rot,
                                        crmd_contact_of(world, pair)->surface.normal);
    return (edge % 2 ? -1.0f : 1.0f) * crmd_dot(normal, direction) > CRMD_RESTING_COSINE;
}

CRM_INLINE void crmd_queue_for_carry(crmd_terrain_motion *motion, int body, int *count) {
    if (crm_bits_has(&motion->carried, body)) return;
    crm_bits_add(&motion->carried, body);
    motion->edit.world->bodies.queue[(*count)++] = body;
}

// Moves a body and those that go with it, by a breadth-first search, unless they have been moved already.
static void crmd_carry_with_load(crmd_terrain_motion *motion, crmd_body_carry carry) {
    crmd_world *world = motion->edit.world;
    crmd_body_table *bodies = &world->bodies;
    const crmd_vec direction = crmd_direction(carry.offset, crmd_zero());
    int count = 0;
    crmd_queue_for_carry(motion, carry.body, &count);
    for (int i = 0; i < count; i++) {
        const int body = bodies->queue[i];
        for (int edge = bodies->record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
            if (crmd_rests_across(world, edge, direction))
                crmd_queue_for_carry(motion, crmd_edge_other(world, edge), &count);
        for (int edge = bodies->record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const int other = crmd_joint_other(world, edge);
            if (crmd_body_is(world, other, CRMD_IS_DYNAMIC) && !crmd_body_is(world, other, CRMD_IS_DISABLED))
                crmd_queue_for_carry(motion, other, &count);
        }
        crmd_dframe *frame = &bodies->transform[body];
        frame->position = crmd_point_at(frame->position, crmd_vec_unlocked(carry.offset, bodies->record[body].locks));
        bodies->start_transform[body] = *frame;
    }
}

// The longest carry goes first. Ties go by shape, so that the order does not depend on the broad phase's trees.
static void crmd_carry_bodies(crmd_terrain_motion *motion) {
    crmd_world *world = motion->edit.world;
    crm_sort_item *order = motion->order.at;
    const int count = motion->order.count;
    crm_sort(order, order + count, count);
    for (int i = 0; i < count; i++)
        order[i].key = ~crm_float_bits(crmd_length_squared(motion->carries.at[order[i].index].offset));
    crm_sort(order, order + count, count);
    for (int i = 0; i < count; i++) crmd_carry_with_load(motion, motion->carries.at[order[i].index]);
    for (int body = crm_bits_next(&motion->carried, 0); body >= 0; body = crm_bits_next(&motion->carried, body + 1)) {
        crmd_create_proxies(world, body);
        crmd_wake_and_invalidate_neighbors(world, body);
    }
}

void crmd_carry_along(crmd_terrain_motion *motion) {
    crmd_world *world = motion->edit.world;
    if (!world->shapes.proxy[motion->edit.shape] || world->shapes.record[motion->edit.shape].sensor) return;
    crmd_query_shapes(world, motion->edit.aabb, crmd_note_carry, motion);
    if (motion->order.count) crmd_carry_bodies(motion);
    for (int i = 0; i < CRMD_FEATURES; i++)
        if (world->features.at[i].terrain_moved) world->features.at[i].terrain_moved(world, motion);
}

void crmd_release_carry(crmd_terrain_motion *motion) {
    crm_memory *memory = &motion->edit.world->memory;
    CRM_RELEASE(memory, motion->carries);
    CRM_RELEASE(memory, motion->order);
    CRM_RELEASE(memory, motion->carried);
}

// The lift p is found by projected Gauss-Seidel. For each contact with the normal n that has sunk by `depth`:
//
//   p += n max(depth - n . p, 0)
//
// What a lift cannot undo is left to the solver: the overlap of a body that is wedged or jointed, and that with shapes
// which it did not touch before.
#include "api/lift.h"

#include "base/memory.h"
#include "base/slots.h"
#include "collision/proxies.h"
#include "collision/world_manifold.h"
#include "features/queries/ray_cast.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"
#include "world/world.h"

enum { CRMD_MAX_LIFT_CONTACTS = 32, CRMD_LIFT_ITERATIONS = 16 };

// The cosine above which a new manifold is with the same face as the contact before it.
#define CRMD_SAME_FACE_COSINE 0.7f

typedef struct crmd_lift_contact {
    crmd_vec normal;
    float depth; // beyond that which its load gave it; negative if there is room
    float slop;
} crmd_lift_contact;

static int crmd_list_lift_contacts(const crmd_world *world, int body, crmd_lift_contact *contacts) {
    int count = 0;
    for (int edge = world->bodies.record[body].first_edge; edge && count < CRMD_MAX_LIFT_CONTACTS;
         edge = crmd_next_edge(world, edge)) {
        const int index = edge / 2;
        const crmd_pair *pair = &world->pairs.pair[index];
        if (!(world->pairs.flags[index] & CRMD_PAIR_FIXED) || !world->pairs.point_count[index]) continue;
        crmd_world_manifold old, now;
        crmd_cached_manifold(world, index, world->bodies.transform, &old);
        crmd_axis_cache cache = {0};
        crmd_manifold_set_frames(world, index, &now);
        crmd_collide_pair(world, pair, CRMD_SPECULATIVE_SLOPS * pair->slop, &cache, &now);
        if (!now.count || crmd_dot(now.normal, old.normal) < CRMD_SAME_FACE_COSINE) continue;
        const crmd_lift_contact contact = {now.normal, crm_clamp(old.separation, -pair->slop, 0) - now.separation,
                                           pair->slop};
        contacts[count++] = contact;
    }
    return count;
}

// Zero if none satisfies all the contacts.
static crmd_vec crmd_solve_lift(const crmd_lift_contact *contacts, int count, uint32_t locks) {
    crmd_vec lift = crmd_zero();
    for (int iteration = 0; iteration < CRMD_LIFT_ITERATIONS; iteration++)
        for (int i = 0; i < count; i++)
            lift = crmd_add_scaled(lift, crmd_vec_unlocked(contacts[i].normal, locks),
                                   crm_max(contacts[i].depth - crmd_dot(contacts[i].normal, lift), 0));
    for (int i = 0; i < count; i++)
        if (contacts[i].depth - crmd_dot(contacts[i].normal, lift) > contacts[i].slop) return crmd_zero();
    return lift;
}

// A lift is not swept. So it takes the centre of each shape at most halfway to whatever is in its way.
static crmd_vec crmd_shorten_lift(const crmd_world *world, int body, crmd_vec lift) {
    crmd_query_filter filter;
    CRM_CLEAR(filter);
    filter.skip_body = crmd_body_handle(world, body);
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        filter.met_by = &record->filter;
        crmd_hit hit;
        if (!record->sensor && crmd_cast_ray_from(world, crmd_shape_frame(world, record).position, crmd_scale(lift, 2),
                                                  world->origin, &filter, CRMD_FIRST_HIT, &hit, 1))
            lift = crmd_scale(lift, hit.fraction);
    }
    return lift;
}

static void crmd_lift_body(crmd_world *world, int body) {
    crmd_lift_contact contacts[CRMD_MAX_LIFT_CONTACTS];
    const int count = crmd_list_lift_contacts(world, body, contacts);
    crmd_vec lift = crmd_solve_lift(contacts, count, world->bodies.record[body].locks);
    if (crmd_length_squared(lift) > 0) lift = crmd_shorten_lift(world, body, lift);
    if (crmd_length_squared(lift) == 0) return;
    world->bodies.transform[body] = crmd_dframe_moved(world->bodies.transform[body], lift);
    crmd_create_proxies(world, body);
}

// A shape that has changed is in the move buffer.
void crmd_lift_reshaped_bodies(crmd_world *world) {
    for (int i = 0; i < world->shapes.move_count; i++) {
        const int shape = world->shapes.move_buffer[i], body = world->shapes.record[shape].body;
        if (!crm_slots_in_use(&world->shapes.slots, shape) || !crmd_body_is(world, body, CRMD_WAS_RESHAPED)) continue;
        world->bodies.sweep[body].flags &= ~(uint32_t)CRMD_WAS_RESHAPED;
        if (crmd_body_is(world, body, CRMD_IS_AWAKE) && crmd_body_is(world, body, CRMD_IS_DYNAMIC) &&
            !world->bodies.record[body].joint_count)
            crmd_lift_body(world, body);
    }
}

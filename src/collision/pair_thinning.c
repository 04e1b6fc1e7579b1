// Such bodies have no sides to keep, and are only being moved apart (dynamics/overlap_recovery.h). A random sample of
// their overlaps does that as well as all would, and still keeps their centre of mass. The sample is halved until it is
// about as many as fit around one body, and is whole again before the body is free. Static and kinematic bodies, and
// those that are not in such a cluster, always have all their pairs.
#include "collision/pair_thinning.h"

#include "collision/pairs.h"
#include "collision/proxies.h"
#include "math/frame.h"
#include "world/tuning.h"

enum {
    CRMD_MIN_SAMPLE = CRMD_MAX_OVERLAPS * 2 / 3, // overlaps under which a sample is doubled
    CRMD_MAX_SAMPLE = 2 * CRMD_MAX_OVERLAPS      // and over which a new one is halved
};

// Whether two dynamic shapes surely overlap, since their inscribed spheres do.
static bool crmd_shapes_coincide(const crmd_world *world, const crmd_shape_record *a, const crmd_shape_record *b) {
    if (!(world->bodies.sweep[a->body].flags & world->bodies.sweep[b->body].flags & CRMD_IS_DYNAMIC) || a->sensor ||
        b->sensor)
        return false;
    const float reach = a->min_extent + b->min_extent;
    return crmd_length_squared(crmd_offset_from(crmd_shape_frame(world, a).position,
                                                crmd_shape_frame(world, b).position)) < reach * reach;
}

// False when memory runs out.
static bool crmd_thin_pairs_of(crmd_world *world, int body, int overlaps) {
    crmd_body_record *record = &world->bodies.record[body];
    int halvings = 0;
    while (overlaps >> halvings > CRMD_MAX_SAMPLE * record->shape_count) halvings++;
    if (halvings <= record->pair_halvings) return true;
    if (!crmd_reserve_end_events(world, body)) return false;
    record->pair_halvings = (uint8_t)halvings;
    world->bodies.sweep[body].flags |= CRMD_HAS_THINNED_PAIRS;
    for (int edge = record->first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (!crmd_bodies_are_sampled(world, body, crmd_edge_other(world, edge))) crmd_break_pair(world, edge / 2);
    }
    return true;
}

int crmd_thin_new_pairs(crmd_world *world, crm_sort_item *found, int count) {
    if (!world->any_teleported || count < CRMD_MAX_SAMPLE * CRMD_MAX_SAMPLE / 2) return count;
    const crmd_shape_table *shapes = &world->shapes;
    int *overlaps = world->bodies.trajectory; // zero outside continuous collision, and left so
    for (int i = 0; i < count; i++) {
        const crmd_shape_record *a = &shapes->record[found[i].key], *b = &shapes->record[found[i].index];
        if (!crmd_shapes_coincide(world, a, b)) continue;
        overlaps[a->body] += shapes->moved[found[i].key];
        overlaps[b->body] += shapes->moved[found[i].index];
    }
    bool enough_memory = true;
    for (int i = 0; i < shapes->move_count; i++) {
        const int body = shapes->record[shapes->move_buffer[i]].body;
        if (overlaps[body] && crmd_body_is(world, body, CRMD_WAS_TELEPORTED))
            enough_memory = enough_memory && crmd_thin_pairs_of(world, body, overlaps[body]);
        overlaps[body] = 0;
    }
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (crmd_bodies_are_sampled(world, shapes->record[found[i].key].body, shapes->record[found[i].index].body))
            found[kept++] = found[i];
    return enough_memory ? kept : -1;
}

void crmd_restore_thinned_pairs(crmd_world *world) {
    for (int i = 0; i < world->bodies.stepped_count; i++) {
        const int body = world->bodies.stepped[i];
        if (!crmd_body_is(world, body, CRMD_HAS_THINNED_PAIRS)) continue;
        crmd_body_record *record = &world->bodies.record[body];
        int overlaps = 0;
        for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge))
            overlaps += world->pairs.pair[edge / 2].separation < 0;
        if (overlaps >= CRMD_MIN_SAMPLE) continue;
        do record->pair_halvings--;
        while (record->pair_halvings && (overlaps *= 2) < CRMD_MIN_SAMPLE);
        if (!record->pair_halvings) world->bodies.sweep[body].flags &= ~(uint32_t)CRMD_HAS_THINNED_PAIRS;
        // What it is now found to overlap is still the game's doing.
        world->bodies.sweep[body].flags |= CRMD_WAS_PUSHED_OUT;
        for (int shape = record->first_shape; shape; shape = world->shapes.record[shape].next)
            crmd_touch_proxy(world, shape);
    }
}

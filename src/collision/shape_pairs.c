// Pairs are listed by body, not by shape. So when a body with many loses a second shape in a row, its edges are sorted
// by shape into edges_by_shape. Only a step makes pairs, so that index holds while the body's count is as expected. The
// sort is stable, so pairs break in the same order with it as without, and a copy of the world does not need it.
#include "collision/shape_pairs.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/sort.h"
#include "collision/pairs.h"

static bool crmd_index_edges(crmd_world *world, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    if (!CRM_RESERVE(&world->memory, world->edges_by_shape, record->pair_count) ||
        !CRM_RESERVE(&world->memory, world->sort_buffer, record->pair_count))
        return false;
    int count = 0;
    for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const crm_sort_item item = {(uint32_t)world->pairs.pair[edge / 2].shape[edge % 2], edge};
        world->edges_by_shape.at[count++] = item;
    }
    crm_sort(world->edges_by_shape.at, world->sort_buffer.at, count);
    world->edges_by_shape.count = world->pairs.indexed_pairs = count;
    return true;
}

// The first item of the index whose key is `shape` or more.
static int crmd_first_indexed(const crmd_world *world, int shape) {
    int low = 0, high = world->edges_by_shape.count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (world->edges_by_shape.at[middle].key < (uint32_t)shape)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool crmd_break_indexed_pairs(crmd_world *world, int body, int shape) {
    const int *pair_count = &world->bodies.record[body].pair_count;
    if (world->pairs.indexed_pairs != *pair_count && !crmd_index_edges(world, body)) return false;
    crm_sort_item *items = world->edges_by_shape.at;
    const int begin = crmd_first_indexed(world, shape), end = crmd_first_indexed(world, shape + 1);
    if (!CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + end - begin)) return false;
    for (int i = begin; i < end && items[i].index; i++) {
        const int edge = items[i].index;
        CRM_ASSERT(world->pairs.pair[edge / 2].shape[edge % 2] == shape);
        crmd_break_pair(world, edge / 2);
        items[i].index = 0; // a new shape may take the slot
    }
    world->pairs.indexed_pairs = *pair_count;
    return true;
}

bool crmd_break_shape_pairs(crmd_world *world, int shape) {
    const int body = world->shapes.record[shape].body;
    if (crmd_is_losing_shapes(world, body) && world->bodies.record[body].pair_count > CRMD_MANY_PAIRS)
        return crmd_break_indexed_pairs(world, body, shape);
    if (!crmd_reserve_end_events(world, body)) return false;
    crmd_break_pairs(world, body, shape);
    world->pairs.stripped_body = body;
    world->pairs.indexed_pairs = 0;
    return true;
}

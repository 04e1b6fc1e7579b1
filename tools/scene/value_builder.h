// Makes a scene's values in memory that is known to hold them, since RapidJSON does not notice when an allocation
// fails.
#pragma once

#include "parser.h"
#include "value.h"

#include <rapidjson/document.h>

struct scene_value : rapidjson::Value {};

using value_pool = rapidjson::MemoryPoolAllocator<>;
using value_document = rapidjson::GenericDocument<rapidjson::UTF8<>, value_pool, value_pool>;

// `generate(document, text)` sends the events of `count` values, keys included, whose strings it keeps in the
// `text_size` bytes at `text`. Returns one block from malloc, or null.
template <typename generator> scene_value *value_build(size_t count, size_t text_size, generator generate) {
    constexpr size_t pool_header = 256; // bytes for what a pool keeps about itself
    if (count > SIZE_MAX / 4 / sizeof(scene_value)) return nullptr;
    const size_t room = count * sizeof(scene_value) + pool_header;
    char *block = static_cast<char *>(malloc(sizeof(scene_value) + room + text_size));
    void *work = malloc(room);
    scene_value *top = nullptr;
    if (block && work) {
        value_pool kept(block + sizeof(scene_value), room), stack(work, room);
        value_document tree(&kept, room - pool_header, &stack);
        auto send = [&](value_document &) { return generate(tree, block + sizeof(scene_value) + room); };
        top = new (block) scene_value;
        top->Swap(tree.Populate(send));
    }
    free(work);
    if (!top) free(block);
    return top;
}

// An allocator inside one block of memory that the game provides. A release is told its size, so an allocation carries
// no header.
#pragma once

#include "base/scalar.h"
#include "carom/common.h"

// If the block is too small to hold a free list, every allocation fails.
CRM_INTERNAL crm_allocator crm_block_allocator(void *block, size_t size);

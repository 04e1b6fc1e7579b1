// An allocator inside one block of the game's: the best fit from a list of gaps in address order, which merge when they
// meet. A release is told its size, so what is in use carries no header.
#pragma once

#include "base/scalar.h"
#include "carom/common.h"

// With no room for even one gap, every allocation fails.
CRM_INTERNAL crm_allocator crm_block_open(void *block, size_t size);

// What loading a world shares with cloning one.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// An empty world with only the threads, memory and log of a definition, which may be null.
CRM_INTERNAL crmd_world *crmd_create_host(const crmd_world_def *def);

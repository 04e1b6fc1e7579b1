// The public functions that make and destroy bodies, and change what kind of body one is.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INTERNAL void crmd_create_proxies(crmd_world *world, int body);

// All that the engine asks of the operating system: atomics, threads and a clock.
#pragma once

#include "base/atomic.h"
#include "base/thread.h"
#include "base/timer.h"

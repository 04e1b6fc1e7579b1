// The C library of Android below API 29, which defines TIME_UTC and has no timespec_get.
#pragma once

#include <time.h>

#pragma GCC poison timespec_get

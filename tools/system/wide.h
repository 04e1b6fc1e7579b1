// Between the tools' UTF-8 paths and the UTF-16 of Windows. A failure sets errno.
#pragma once

#include "system.h"

#include <wchar.h>

bool system_widen(const char *path, wchar_t wide[SYSTEM_MAX_PATH]);
bool system_narrow(const wchar_t *wide, char path[SYSTEM_MAX_PATH]);

// Finds where an output goes on Windows, and keeps a draft beside it.
#include "destination.h"

#include "wide.h"

#include <errno.h>
#include <io.h>
#include <string.h>
#include <windows.h>

enum { WRITE_ACCESS = 2 };

// With no access asked for, this opens a file that others have open.
static HANDLE peek(const char *path) {
    wchar_t wide[SYSTEM_MAX_PATH];
    const DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return system_widen(path, wide) ? CreateFileW(wide, 0, shared, NULL, OPEN_EXISTING, 0, NULL) : INVALID_HANDLE_VALUE;
}

// The path with its links resolved, if the file exists. Devices and pipes have paths that start with \\.\ instead.
static bool resolve(const char *path, char resolved[SYSTEM_MAX_PATH]) {
    if (!system_absolute_path(path, resolved)) return false;
    HANDLE file = strncmp(resolved, "//./", 4) == 0 ? INVALID_HANDLE_VALUE : peek(path);
    if (file == INVALID_HANDLE_VALUE) return true;
    wchar_t wide[SYSTEM_MAX_PATH];
    const DWORD length = GetFinalPathNameByHandleW(file, wide, SYSTEM_MAX_PATH, 0);
    CloseHandle(file);
    return !length || length >= SYSTEM_MAX_PATH || system_narrow(wide, resolved);
}

bool output_would_replace(const char *path, const char *other) {
    char first[SYSTEM_MAX_PATH], second[SYSTEM_MAX_PATH];
    wchar_t wide_first[SYSTEM_MAX_PATH], wide_second[SYSTEM_MAX_PATH];
    return resolve(path, first) && resolve(other, second) && strncmp(first, "//./", 4) != 0 &&
           system_widen(first, wide_first) && system_widen(second, wide_second) &&
           CompareStringOrdinal(wide_first, -1, wide_second, -1, TRUE) == CSTR_EQUAL;
}

FILE *destination_open(output_file *output) {
    static int drafts;
    char *destination = output->destination, draft[SYSTEM_MAX_PATH];
    wchar_t wide[SYSTEM_MAX_PATH];
    int64_t size = 0;
    if (!resolve(output->path, destination) || !system_widen(destination, wide)) return NULL;
    const bool is_device = strncmp(destination, "//./", 4) == 0, exists = system_file_size(output->path, &size);
    if (is_device || size < 0) return system_open(output->path, "wb");
    if (exists && _waccess(wide, WRITE_ACCESS) != 0) return NULL;
    errno = ENAMETOOLONG;
    if (snprintf(draft, sizeof draft, "%.*s.carom-%lu-%d", (int)(system_file_name(destination) - destination),
                 destination, GetCurrentProcessId(), drafts++) >= (int)sizeof draft)
        return NULL;
    FILE *stream = system_open(draft, "wb");
    if (stream) memcpy(output->draft, draft, sizeof draft);
    return stream;
}

// The C library's rename does not replace a file.
bool destination_replace(const output_file *output) {
    wchar_t draft[SYSTEM_MAX_PATH], destination[SYSTEM_MAX_PATH];
    if (!system_widen(output->draft, draft) || !system_widen(output->destination, destination)) return false;
    if (MoveFileExW(draft, destination, MOVEFILE_REPLACE_EXISTING)) return true;
    errno = GetLastError() == ERROR_INVALID_NAME ? EINVAL : EACCES;
    return false;
}

void destination_remove_draft(const output_file *output) {
    wchar_t draft[SYSTEM_MAX_PATH];
    if (system_widen(output->draft, draft)) DeleteFileW(draft);
}

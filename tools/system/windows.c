// The tools' calls to Windows.
#include "wide.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

static bool was_converted(int length) {
    if (!length) errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return length != 0;
}

bool system_widen(const char *path, wchar_t wide[SYSTEM_MAX_PATH]) {
    return was_converted(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, SYSTEM_MAX_PATH));
}

bool system_narrow(const wchar_t *wide, char path[SYSTEM_MAX_PATH]) {
    return was_converted(WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, SYSTEM_MAX_PATH, NULL, NULL));
}

FILE *system_open(const char *path, const char *mode) {
    wchar_t wide_path[SYSTEM_MAX_PATH], wide_mode[SYSTEM_MAX_PATH];
    return system_widen(path, wide_path) && system_widen(mode, wide_mode) ? _wfopen(wide_path, wide_mode) : NULL;
}

bool system_file_size(const char *path, int64_t *size) {
    wchar_t wide[SYSTEM_MAX_PATH];
    struct _stat64 status;
    if (!system_widen(path, wide) || _wstat64(wide, &status) != 0) return false;
    *size = (status.st_mode & _S_IFMT) == _S_IFREG ? status.st_size : -1;
    return true;
}

bool system_absolute_path(const char *path, char absolute[SYSTEM_MAX_PATH]) {
    wchar_t wide[SYSTEM_MAX_PATH], full[SYSTEM_MAX_PATH];
    if (!system_widen(path, wide) || !_wfullpath(full, wide, SYSTEM_MAX_PATH) || !system_narrow(full, absolute))
        return false;
    for (char *slash = absolute; (slash = strchr(slash, '\\'));) *slash = '/';
    return true;
}

int system_find_files(const char *folder, const char *ending, char name[SYSTEM_MAX_PATH]) {
    char pattern[SYSTEM_MAX_PATH];
    wchar_t wide[SYSTEM_MAX_PATH];
    if (snprintf(pattern, sizeof pattern, "%s/*%s", folder, ending) >= SYSTEM_MAX_PATH || !system_widen(pattern, wide))
        return 0;
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(wide, &entry);
    if (listing == INVALID_HANDLE_VALUE) return 0;
    int count = 0;
    do count += entry.cFileName[0] != L'.' && system_narrow(entry.cFileName, name);
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return count;
}

const char *system_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\:", name[-1])) name--;
    return name;
}

bool system_is_absolute(const char *path) { return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':'); }

double system_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

// The C library's tmpfile wants to write to the drive's root. The mode's T asks that the file stay in the cache, and
// its D that it be deleted.
FILE *system_temporary_file(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    return GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"crm", 0, path) ? _wfopen(path, L"w+bTD")
                                                                                           : NULL;
}

// The C library opens files such that a child inherits them.
int system_run_filter(const char *program, FILE *input, FILE *output) {
    char line[SYSTEM_MAX_PATH];
    wchar_t wide[SYSTEM_MAX_PATH];
    STARTUPINFOW start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    start.hStdInput = (HANDLE)_get_osfhandle(_fileno(input));   // NOLINT(performance-no-int-to-ptr)
    start.hStdOutput = (HANDLE)_get_osfhandle(_fileno(output)); // NOLINT(performance-no-int-to-ptr)
    PROCESS_INFORMATION child;
    if (snprintf(line, sizeof line, "\"%s\" -", program) >= (int)sizeof line || !system_widen(line, wide) ||
        !CreateProcessW(NULL, wide, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return -1;
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return status <= UINT8_MAX ? (int)status : EXIT_FAILURE;
}

// Windows has no streams in memory.
bool system_begin_text(system_text *text) { return (text->stream = system_temporary_file()) != NULL; }

char *system_end_text(system_text *text) {
    const long size = ferror(text->stream) ? -1 : ftell(text->stream);
    text->size = (size_t)size;
    text->at = size >= 0 && fseek(text->stream, 0, SEEK_SET) == 0 ? calloc(text->size + 1, 1) : NULL;
    const bool read = text->at && fread(text->at, 1, text->size, text->stream) == text->size;
    fclose(text->stream);
    if (read) return text->at;
    free(text->at);
    return NULL;
}

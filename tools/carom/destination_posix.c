// Finds where an output goes on a POSIX system, and keeps a draft beside it.
#include "destination.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool join_path(char joined[SYSTEM_MAX_PATH], const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(joined, SYSTEM_MAX_PATH, "%s/%s", folder, name) < SYSTEM_MAX_PATH;
}

// Like realpath, but the file itself need not exist.
static bool resolve(const char *path, char resolved[SYSTEM_MAX_PATH]) {
    if (system_absolute_path(path, resolved)) return true;
    if (errno != ENOENT || !path[0] || path[strlen(path) - 1] == '/') return false;
    char parent[SYSTEM_MAX_PATH], folder[SYSTEM_MAX_PATH];
    snprintf(parent, sizeof parent, "%s", path);
    return system_absolute_path(dirname(parent), folder) && join_path(resolved, folder, system_file_name(path));
}

bool output_would_replace(const char *path, const char *other) {
    struct stat a, b;
    if (stat(path, &a) == 0 && stat(other, &b) == 0) return S_ISREG(a.st_mode) && same_file(&a, &b);
    char first[SYSTEM_MAX_PATH], second[SYSTEM_MAX_PATH];
    return resolve(path, first) && resolve(other, second) && strcmp(first, second) == 0;
}

// The shell may have pointed /dev/stdout at an ordinary file, which must be written through and not replaced.
static FILE *standard_stream(const struct stat *file) {
    struct stat stream;
    if (fstat(STDOUT_FILENO, &stream) == 0 && same_file(file, &stream)) return stdout;
    if (fstat(STDERR_FILENO, &stream) == 0 && same_file(file, &stream)) return stderr;
    return NULL;
}

static mode_t new_file_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_draft(output_file *output, mode_t mode) {
    char parent[SYSTEM_MAX_PATH], draft[SYSTEM_MAX_PATH];
    if (!resolve(output->path, output->destination)) return NULL;
    memcpy(parent, output->destination, sizeof parent);
    if (!join_path(draft, dirname(parent), ".carom-XXXXXX")) return NULL;
    const int descriptor = mkstemp(draft);
    if (descriptor < 0) return NULL;
    memcpy(output->draft, draft, sizeof draft);
    // Some file systems have no modes, and the file is just as good there.
    (void)fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) close(descriptor);
    return stream;
}

FILE *destination_open(output_file *output) {
    struct stat file;
    if (stat(output->path, &file) != 0) return open_draft(output, new_file_mode());
    if (standard_stream(&file)) return standard_stream(&file);
    if (!S_ISREG(file.st_mode)) return fopen(output->path, "wb");
    return access(output->path, W_OK) == 0 ? open_draft(output, file.st_mode & 0777) : NULL;
}

bool destination_replace(const output_file *output) { return rename(output->draft, output->destination) == 0; }

void destination_remove_draft(const output_file *output) { unlink(output->draft); }

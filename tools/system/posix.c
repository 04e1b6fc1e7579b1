// The tools' calls to a POSIX system.
#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

FILE *system_open(const char *path, const char *mode) { return fopen(path, mode); }

bool system_file_size(const char *path, int64_t *size) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *size = S_ISREG(status.st_mode) ? status.st_size : -1;
    return true;
}

bool system_absolute_path(const char *path, char absolute[SYSTEM_MAX_PATH]) {
    char *resolved = realpath(path, NULL);
    if (!resolved) return false;
    const bool fits = snprintf(absolute, SYSTEM_MAX_PATH, "%s", resolved) < SYSTEM_MAX_PATH;
    free(resolved);
    if (!fits) errno = ENAMETOOLONG;
    return fits;
}

int system_find_files(const char *folder, const char *ending, char name[SYSTEM_MAX_PATH]) {
    DIR *listing = opendir(folder);
    if (!listing) return 0;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const size_t length = strlen(entry->d_name);
        if (entry->d_name[0] == '.' || length < strlen(ending)) continue;
        if (strcmp(entry->d_name + length - strlen(ending), ending) != 0) continue;
        snprintf(name, SYSTEM_MAX_PATH, "%s", entry->d_name);
        count++;
    }
    closedir(listing);
    return count;
}

const char *system_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool system_is_absolute(const char *path) { return path[0] == '/'; }

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

FILE *system_temporary_file(void) { return tmpfile(); }

int system_run_filter(const char *program, FILE *input, FILE *output) {
    char *const arguments[] = {(char *)program, "-", NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) return -1;
    pid_t child;
    const bool started = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO) == 0 &&
                         posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO) == 0 &&
                         posix_spawnp(&child, program, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    if (!started) return -1;
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

bool system_begin_text(system_text *text) { return (text->stream = open_memstream(&text->at, &text->size)) != NULL; }

char *system_end_text(system_text *text) {
    const bool written = !ferror(text->stream);
    if (fclose(text->stream) == 0 && written) return text->at;
    free(text->at);
    return NULL;
}

// What the tools ask of the operating system. Paths are UTF-8 on Windows too. A failure sets errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SYSTEM_MAX_PATH = 4096 };

// As fopen.
FILE *system_open(const char *path, const char *mode);
// False if there is no such file. The size is negative for a folder, pipe or device.
bool system_file_size(const char *path, int64_t *size);
// Of a file or folder that exists, with forward slashes.
bool system_absolute_path(const char *path, char absolute[SYSTEM_MAX_PATH]);
// Counts the names in a folder that end in `ending`, and gives one of them.
int system_find_files(const char *folder, const char *ending, char name[SYSTEM_MAX_PATH]);
// What follows the last folder in a path.
const char *system_file_name(const char *path);
// Whether it starts at a root or a drive.
bool system_is_absolute(const char *path);

// From an arbitrary origin.
double system_seconds(void);

// Open for writing and reading, and removed when it is closed.
FILE *system_temporary_file(void);
// Runs `PROGRAM -` from the PATH, with two files as its standard input and output. Returns its exit status, which is
// not zero if it crashed, or -1 if it could not be started.
int system_run_filter(const char *program, FILE *input, FILE *output);

// A stream whose text is kept.
typedef struct system_text {
    FILE *stream;
    char *at;
    size_t size;
} system_text;

bool system_begin_text(system_text *text);
// Closes the stream, and gives what was written in memory from malloc, or null.
char *system_end_text(system_text *text);

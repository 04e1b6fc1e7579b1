// The entry point and the signals of a Windows process.
#include "process.h"

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

volatile sig_atomic_t caught_signal;

static void note_signal(int number) { caught_signal = number; }

// The C library restores the default before it calls a handler.
void catch_signals(void) {
    signal(SIGINT, note_signal);
    signal(SIGBREAK, note_signal);
}

static char *to_utf8(const wchar_t *wide) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text) WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int argc, wchar_t **wide) {
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    int converted = 0;
    while (argv && converted < argc && (argv[converted] = to_utf8(wide[converted]))) converted++;
    const UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    if (converted < argc) fputs("carom: out of memory\n", stderr);
    const int status = converted < argc ? EXIT_FAILURE : carom_main(argc, argv);
    SetConsoleOutputCP(code_page);
    while (converted) free(argv[--converted]);
    free(argv);
    return status;
}

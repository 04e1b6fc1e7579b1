// Writes output files so that a failed or interrupted run leaves earlier ones as they were.
#include "output.h"

#include "destination.h"

#include <errno.h>
#include <string.h>

static bool fail(const output_file *output) {
    fprintf(stderr, "carom: %s: cannot write it: %s\n", output->path, strerror(errno));
    return false;
}

bool output_open(output_file *output, const char *path) {
    output->path = path;
    if (path) output->stream = destination_open(output);
    return !path || output->stream || fail(output);
}

static bool close_stream(output_file *output) {
    FILE *stream = output->stream;
    if (!stream) return true;
    output->stream = NULL;
    const bool written = fflush(stream) == 0 && !ferror(stream);
    return (stream == stdout || stream == stderr || fclose(stream) == 0) && written;
}

bool output_close(output_file *output) { return close_stream(output) || fail(output); }

bool output_publish(output_file *output) {
    if (output->draft[0] && !destination_replace(output)) return fail(output);
    output->draft[0] = '\0';
    return true;
}

void output_discard(output_file *output) {
    close_stream(output);
    if (output->draft[0]) destination_remove_draft(output);
    output->draft[0] = '\0';
}

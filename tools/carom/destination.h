// The part of writing an output that depends on the system, which also defines output_would_replace. Failures set
// errno.
#pragma once

#include "output.h"

// Opens a draft for an output that has a path, and fills in its other paths; or else opens the device or pipe itself.
FILE *destination_open(output_file *output);
bool destination_replace(const output_file *output);
void destination_remove_draft(const output_file *output);

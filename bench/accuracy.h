// The README's table of accuracy.
#pragma once

#include "report.h"

// Runs every trial on the engines of both line-ups, 2D first, and prints the errors as Markdown.
void run_accuracy(const comparison line_ups[2], settings how);

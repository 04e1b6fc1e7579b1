// The benchmark of vehicles, which of the peers only Jolt has.
#pragma once

#include "report.h"

// Prints its table for the engines of `row` that have vehicles, and returns whether every run finished.
bool run_cars(comparison row, settings how);

// The test framework, and assertions that print the numbers that broke them.
#pragma once

#include "carom/carom.h"
#include "math/frame.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(CRM_MAYBE_UNUSED void **state)
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Every one of these fails on a value that is not a number.
#define assert_between(actual, low, high) check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_at_most(actual, high) assert_between(actual, -INFINITY, high)
#define assert_at_least(actual, low) assert_between(actual, low, INFINITY)
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_relative(actual, expected, share)                                                                       \
    check_near(actual, expected, fabs(expected) * (share), #actual, __FILE__, __LINE__)
#define assert_vec_near(actual, expected, tolerance) check_vec(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_spin_near(actual, expected, tolerance)                                                                  \
    check_near(crmd_spin_length(crmd_spin_sub(actual, expected)), 0, tolerance, "error of " #actual, __FILE__, __LINE__)
#define assert_same(a, b) assert_int_equal((a).id, (b).id)
#define assert_ok(status) assert_int_equal(status, CRM_OK)

static inline void check_between(double actual, double low, double high, const char *what, const char *file, int line) {
    if (actual >= low && actual <= high) return;
    print_error("%s is %.9g, not between %.9g and %.9g\n", what, actual, low, high);
    _fail(file, line);
}

static inline void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                              int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.9g, not within %.3g of %.9g\n", what, actual, tolerance, expected);
    _fail(file, line);
}

static inline void print_vec(crmd_vec v) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) print_error("%s%.7g", axis ? ", " : "(", crmd_at(v, axis));
    print_error(")");
}

static inline void check_vec(crmd_vec actual, crmd_vec expected, double tolerance, const char *what, const char *file,
                             int line) {
    if (crmd_distance(actual, expected) <= tolerance) return;
    print_error("%s is ", what);
    print_vec(actual);
    print_error(", not within %.3g of ", tolerance);
    print_vec(expected);
    print_error("\n");
    _fail(file, line);
}

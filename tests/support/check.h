/* cmocka, and the assertions that it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Both fail on NaN. */
#define assert_near(value, wanted, tolerance)                                                      \
    check_near(value, wanted, tolerance, #value, __FILE__, __LINE__)
#define assert_at_most(value, limit) check_at_most(value, limit, #value, __FILE__, __LINE__)

void check_near(double value, double wanted, double tolerance, const char *name, const char *file,
                int line);
void check_at_most(double value, double limit, const char *name, const char *file, int line);

/* The smallest project that goes through every stage, for tests that run it many times. */
#pragma once

#include "support/folder.h"

/* As project_setup, with one image of each class in each split, and 3 words of 36 values. */
int tiny_setup(void **state);
#define tiny_test(test) cmocka_unit_test_setup_teardown(test, tiny_setup, folder_teardown)

/* A number of trials. Sanitizers make a run five times as slow, so they get a fifth. */
#ifdef __SANITIZE_ADDRESS__
#define TRIALS(count) ((count) / 5)
#else
#define TRIALS(count) (count)
#endif

/* The best words for fixed codes (Eq. 11). */
#pragma once

#include "learning/moments.h"

/* Sweeps Eq. 11 over the words until that gains little. A word that no code uses becomes zero.
 * It uses up v. `fit_change` receives the change in |X - A D|^2 / 2. Errors: GSC_NO_MEMORY. */
gsc_status gsc_update_words(gsc_matrix words, gsc_moments *moments,
                            const gsc_learning_options *options, double *fit_change,
                            gsc_error *error);

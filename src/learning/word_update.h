/* The best words for fixed codes (Eq. 11). */
#pragma once

#include "learning/moments.h"

/* Sweeps Eq. 11 over the words until that gains little. A word that no code uses becomes zero.
 * `fit_change` receives the change in |X - A D|^2 / 2. Errors: GSC_NO_MEMORY. */
gsc_status gsc_update_words(gsc_matrix words, const gsc_moments *moments, double gamma,
                            gsc_word_norm norm, double *fit_change, gsc_error *error);

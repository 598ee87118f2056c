/* Storage for the methods that code one row at a time with a few words. A method's `solve` calls
 * start, and append for each row in turn; its `visit` is gsc_sparse_rows_visit. */
#pragma once

#include "coding/coder.h"

/* Makes `code->solution` an empty list of rows. Errors: GSC_NO_MEMORY, also if the code's arena has
 * failed before. */
gsc_status gsc_sparse_rows_start(gsc_code *code, gsc_error *error);

/* Adds the next row: `count` distinct words, perhaps none, and their values, which are not zero.
 * Keeps `code->norms` at the l1 norms of the columns. Errors: GSC_NO_MEMORY; GSC_STOPPED, if
 * gsc_code_stops. */
gsc_status gsc_sparse_rows_append(gsc_code *code, const uint32_t *words, const float *values,
                                  size_t count, gsc_error *error);

/* Shows each row that is not zero as a tile of its own. */
void gsc_sparse_rows_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context);

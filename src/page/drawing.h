/* Running gnuplot on all of a report's scripts at once. */
#pragma once

#include "storage/output_folder.h"

typedef struct {
    char *name, *heading; /* of the figure */
    double pixels;        /* its width on the page */
    bool has_photographs;
    size_t place;  /* in the page */
    GError *cause; /* if gnuplot failed */
} gsc_drawing;

void gsc_drawing_clear(void *pointer);

/* Puts each picture into the page, or else the reason that there is none. Returns whether all were
 * drawn, and warns of the first that was not. */
bool gsc_draw_all(GArray *drawings, const gsc_output *output, GString *page);

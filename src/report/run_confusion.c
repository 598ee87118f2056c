#include <math.h>

#include "page/figure.h"
#include "report/run_sections.h"

/* The most classes whose counts, and whose names, fit on the picture. */
enum { COUNT_LIMIT = 20, NAME_LIMIT = 120, PAIR_LIMIT = 10 };

typedef struct {
    size_t class, taken_for;
    double images, share;
} cell;

static int most_images_first(const void *first, const void *second) {
    const cell *a = first, *b = second;
    return (a->images < b->images) - (a->images > b->images);
}

/* Those that are not empty, row by row. */
static GArray *cells_of(const json_t *counts) {
    GArray *cells = g_array_new(false, false, sizeof(cell));
    for (size_t k = 0; k < json_array_size(counts); k++) {
        const json_t *row = json_array_get(counts, k);
        const double total = gsc_row_total(row);
        for (size_t j = 0; j < json_array_size(row); j++) {
            const double images = json_number_value(json_array_get(row, j));
            if (images > 0)
                g_array_append_vals(cells, &(cell){k, j, images, images / total}, 1);
        }
    }
    return cells;
}

static void add_cell(gsc_table *table, const json_t *names, cell c) {
    gsc_table_number(table, "share", 4, c.share);
    gsc_table_number(table, "images", 0, c.images);
    gsc_table_text(table, "class", json_string_value(json_array_get(names, c.class)));
    gsc_table_text(table, "taken for", json_string_value(json_array_get(names, c.taken_for)));
}

void gsc_report_confusion(gsc_report *report, const json_t *result) {
    const json_t *confusion = json_object_get(result, "confusion");
    const json_t *names = json_object_get(confusion, "classes");
    const size_t classes = json_array_size(names);
    g_autoptr(GArray) cells = cells_of(json_object_get(confusion, "counts"));
    g_array_sort(cells, most_images_first);
    g_auto(gsc_table) pairs = gsc_table_new();
    g_auto(gsc_figure) figure =
        gsc_figure_named(report, "confusion", classes > 50 && classes <= NAME_LIMIT ? 6 : 9);
    for (size_t i = 0; i < cells->len; i++) {
        const cell c = g_array_index(cells, cell, i);
        gsc_table_row(&figure.table);
        gsc_table_number(&figure.table, "column", 0, (double)c.taken_for + 1);
        gsc_table_number(&figure.table, "row", 0, (double)c.class + 1);
        add_cell(&figure.table, names, c);
        if (c.class != c.taken_for && c.images > 1 && gsc_table_rows(&pairs) < PAIR_LIMIT) {
            gsc_table_row(&pairs);
            add_cell(&pairs, names, c);
        }
    }
    gsc_report_table(report, "Most confused pairs", &pairs, 2, "The share is that of the class.");
    figure.height = classes > 50 ? 9.5 : fmin(3 + 0.25 * (double)classes, 7);
    figure.width = figure.height + 0.7;
    if (classes <= NAME_LIMIT) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        for (size_t k = 0; k < classes; k++)
            g_ptr_array_add(texts, gsc_value_text(json_array_get(names, k)));
        gsc_figure_name_axis(&figure, 'x', "Taken for", texts);
        gsc_figure_name_axis(&figure, 'y', "Class", texts);
        gsc_figure_say(&figure, "set xtics rotate by 90 right\n");
    } else {
        gsc_figure_number_axis(&figure, 'x', "Taken for", 0.5, (double)classes + 0.5);
        gsc_figure_number_axis(&figure, 'y', "Class", (double)classes + 0.5, 0.5);
    }
    gsc_figure_say(
        &figure, "set palette defined (0 'white', 0.2 '#9ecae1', 1 '#08306b')\nset cbrange [0:1]\n"
                 "set cblabel 'Share of the class'\n"
                 "plot data skip 1 using 1:2:(0.5):(0.5):3 with boxxyerror fill solid noborder lc "
                 "palette");
    if (classes <= COUNT_LIMIT)
        gsc_figure_say(&figure, ", \\\n    data skip 1 using 1:2:(strcol(4)):($3 > 0.6 ? 0xffffff "
                                ": 0) with labels tc rgb variable");
    g_string_assign(figure.heading, "Confusion matrix");
    g_string_assign(figure.caption,
                    "A row shows the images of one class by the class that they were "
                    "taken for. The counts are in " GSC_CONFUSION_FILE ".");
    gsc_figure_draw(&figure, report);
}

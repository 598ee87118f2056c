#include "formats/result_files.h"

#include "system/file.h"

const gsc_ap_kind gsc_ap_kinds[] = {
    {"ap", "map", "AP"}, {"ap_area", "map_area", "area AP"}, {"val_ap", "val_map", "val AP"}, {0}};

/* A class's row, or that of the means for NULL. */
static void add_ap_row(gsc_table *table, const json_t *result, const char *name, bool for_people) {
    gsc_table_row(table);
    gsc_table_text(table, "class", name ? name : "mean");
    for (const gsc_ap_kind *kind = gsc_ap_kinds; kind->field; kind++) {
        const json_t *aps = json_object_get(result, kind->field);
        const double ap =
            name ? gsc_json_get_number(aps, name) : gsc_json_get_number(result, kind->mean);
        if (aps)
            gsc_table_number(table, for_people ? kind->title : kind->field, for_people ? 4 : 6, ap);
    }
}

gsc_table gsc_ap_table(const json_t *result, bool for_people) {
    json_t *classes = NULL;
    for (const gsc_ap_kind *kind = gsc_ap_kinds; kind->field && !classes; kind++)
        classes = json_object_get(result, kind->field);
    gsc_table table = gsc_table_new();
    table.exact_text = true;
    GSC_EACH_KEY(classes, name)
        add_ap_row(&table, result, name, for_people);
    if (for_people && json_object_size(classes)) {
        add_ap_row(&table, result, NULL, true);
        table.marked = gsc_table_rows(&table);
    }
    return table;
}

gsc_table gsc_confusion_table(const json_t *result, bool for_people) {
    const json_t *confusion = json_object_get(result, "confusion");
    const json_t *names = json_object_get(confusion, "classes");
    gsc_table table = gsc_table_new();
    for (size_t row = 0; row < json_array_size(names); row++) {
        const json_t *counts = json_array_get(json_object_get(confusion, "counts"), row);
        gsc_table_row(&table);
        if (for_people)
            gsc_table_number(&table, "", 0, (double)row + 1);
        gsc_table_value(&table, "class", json_array_get(names, row));
        for (size_t column = 0; column < json_array_size(names); column++) {
            g_autofree char *title = for_people ? g_strdup_printf("%zu", column + 1)
                                                : gsc_value_text(json_array_get(names, column));
            gsc_table_number(&table, title, 0, json_number_value(json_array_get(counts, column)));
        }
    }
    return table;
}

double gsc_row_total(const json_t *row) {
    double total = 0;
    for (size_t i = 0; i < json_array_size(row); i++)
        total += json_number_value(json_array_get(row, i));
    return total;
}

static bool is_curve(const json_t *curve) {
    const json_t *points = json_object_get(curve, "points");
    for (size_t i = 0; i < json_array_size(points); i++)
        if (!json_is_string(json_array_get(points, i)))
            return false;
    return json_is_array(points) && json_is_string(json_object_get(curve, "name"));
}

json_t *gsc_sweep_json_read(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, GSC_SWEEP_FILE, NULL);
    g_autoptr(json_t) file = gsc_json_read(path, GSC_SWEEP_FORMAT, error);
    const json_t *curves = json_object_get(file, "curves");
    bool sound = json_is_array(curves);
    for (size_t i = 0; sound && i < json_array_size(curves); i++)
        sound = is_curve(json_array_get(curves, i));
    if (file && !sound)
        gsc_refuse(error, GSC_FAILURE_DATA,
                   "%s: 'curves' must be a list, in which each has a name and points", path);
    return sound ? g_steal_pointer(&file) : NULL;
}

/* A table without rows makes no file. */
static bool write_csv(const char *folder, const char *name, const gsc_table *table,
                      GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) csv = g_string_new(NULL);
    gsc_table_append_csv(csv, table);
    return !csv->len || gsc_file_write(path, &(gsc_file_part){csv->str, csv->len}, 1, error);
}

bool gsc_results_write(const char *folder, const json_t *result, GError **error) {
    g_autofree char *path = g_build_filename(folder, GSC_RESULT_FILE, NULL);
    g_auto(gsc_table) ap = gsc_ap_table(result, false);
    g_auto(gsc_table) confusion = gsc_confusion_table(result, false);
    return write_csv(folder, GSC_AP_FILE, &ap, error) &&
           write_csv(folder, GSC_CONFUSION_FILE, &confusion, error) &&
           gsc_json_write(path, result, error);
}

/* Tables for a paper: a row for each setting that a spec selects, and the columns that it lists.
 * With limits of x, a row is a curve, and the columns come again for each limit. */
#include <math.h>

#include "page/text.h"
#include "report/sweep_sections.h"

typedef struct {
    gsc_figure_spec spec;
    gsc_selection shown;
    const char *score, *by_class;
    json_t *telling;         /* the keys and sizes that tell the rows apart */
    bool folded;             /* Those are part of the rows' names, and have no columns. */
    GPtrArray *rows;         /* the setting of each, or NULL */
    const gsc_setting *base; /* of the differences, or NULL */
    char *limit;             /* as a heading, or NULL */
    double most;             /* the same as a number */
    bool has_sd, has_bold, has_difference;
    gsc_grid grid;
    gsc_table numbers; /* a row for each cell, for CSV */
} maker;

static const char *column_at(const maker *m, size_t i) {
    return json_string_value(json_array_get(m->spec.columns, i));
}

static bool lists(const maker *m, const char *name) {
    size_t i = 0;
    while (column_at(m, i) && !g_str_equal(column_at(m, i), name))
        i++;
    return column_at(m, i);
}

/* A limit heads its scores, or else each of its columns. */
static void add_heading(maker *m, const char *words, bool score) {
    g_autofree char *text = g_strjoin(", ", words, lists(m, "score") ? NULL : m->limit, NULL);
    gsc_grid_add(&m->grid, (gsc_cell){.text = score && m->limit ? m->limit : text});
}

static void add_key(maker *m, const char *key) {
    add_heading(m, gsc_key_heading(key, m->shown.set->keys), false);
    g_autoptr(GRegex) power = g_regex_new("^([\\d.]+)e-0*(\\d+)$", 0, 0, NULL);
    for (size_t i = 0; i < m->rows->len; i++) {
        const gsc_setting *setting = m->rows->pdata[i];
        const json_t *value = setting ? gsc_result_key(setting->first, key) : NULL;
        g_autofree char *text = value ? gsc_value_text(value) : NULL, *latex = NULL;
        if (json_is_number(value))
            latex = g_regex_replace(power, text, -1, 0, "$\\1{\\\\cdot}10^{-\\2}$", 0, NULL);
        gsc_grid_add(&m->grid, (gsc_cell){text, latex, .number = json_is_number(value)});
    }
}

/* Phantoms keep the digits of a column under each other. */
static void add_number(maker *m, gsc_estimate e, const gsc_quantity *q, bool difference,
                       bool spread) {
    const int digits = q->heading ? q->decimals : (int)m->spec.digits;
    const bool clear = difference && (e.low > 0 || e.high < 0);
    g_autoptr(GString) text = g_string_new(!difference ? "" : e.mean < 0 ? "\u2212" : "+");
    g_string_append_printf(text, digits == GSC_SHORTEST ? "%.*g%s" : "%.*f%s", digits,
                           fabs(e.mean) * (q->heading ? 1 : 100), clear ? "*" : "");
    if (spread && !isnan(e.sd)) {
        g_string_append_printf(text, " \u00b1 %.*f", digits, 100 * e.sd);
        m->has_sd = true;
    }
    m->has_difference |= difference;
    g_autoptr(GString) latex = g_string_new(NULL);
    gsc_append_latex_text(latex, text->str);
    g_string_append(latex, difference && !clear ? "\\phantom{*}" : "");
    if (spread && isnan(e.sd) && !m->grid.transposed)
        g_string_append_printf(latex, "\\phantom{ $\\pm$ %.*f}", digits, 0.0);
    gsc_grid_add(&m->grid, (gsc_cell){text->str, latex->str, .number = true});
}

/* The highest of the cells from `first` on, if they compete. Those that are printed alike tie. */
static void embolden(maker *m, const gsc_quantity *q, size_t first) {
    const gsc_result_set *set = m->shown.set;
    if (m->rows->len < 2 || set->data_count > 1 || (q->split != GSC_ON_TEST && !set->best))
        return;
    double highest = NAN;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = first; i < m->grid.cells->len; i++) {
            gsc_cell *cell = &g_array_index(m->grid.cells, gsc_cell, i);
            const double value = cell->number ? g_ascii_strtod(cell->text, NULL) : NAN;
            highest = fmax(highest, value);
            m->has_bold |= cell->bold = value == highest;
        }
}

/* Such as "mAP (%)". The caller frees it. */
static char *heading_of(const maker *m, const char *quantity) {
    const gsc_quantity *q = gsc_quantity_of(quantity);
    const char *words = q->heading ? q->heading : q->words + (q->split == GSC_ON_TEST ? 5 : 0);
    const bool beside = lists(m, "classes") && g_str_equal(quantity, m->by_class);
    g_autofree char *text = g_strconcat(beside && strlen(words) > 8 ? "mean" : words,
                                        q->heading || beside ? "" : " (%)", NULL);
    *text = g_str_has_prefix(text, "mAP") ? *text : g_ascii_toupper(*text);
    return gsc_mean_label(text, &m->shown, quantity);
}

/* Classes that are columns leave no room for it. */
static bool shows_spread(const maker *m, const char *score) {
    for (size_t i = 0; i < m->rows->len; i++) {
        const gsc_setting *own = m->rows->pdata[i];
        if (own && gsc_estimate_of(own->results, NULL, score, NULL).count > 1)
            return m->grid.transposed || !lists(m, "classes");
    }
    return false;
}

/* For one class unless that is NULL, and less the baseline if it is a `difference`. */
static void add_quantity(maker *m, const char *quantity, const char *class, bool difference) {
    const gsc_quantity *q = gsc_quantity_of(quantity);
    const char *measure = class ? q->by_class : quantity;
    g_autofree char *words = class ? g_strdup(class) : heading_of(m, quantity);
    add_heading(m, difference ? "\u0394" : words, quantity == m->score && !class && !difference);
    const size_t first = m->grid.cells->len;
    const bool score = !q->heading && !difference, spread = score && shows_spread(m, quantity);
    for (size_t i = 0; i < m->rows->len; i++) {
        const gsc_setting *own = m->rows->pdata[i];
        gsc_estimate e = {0};
        if (own && (!difference || (m->base && own != m->base)))
            e = gsc_estimate_of(own->results, difference ? m->base->results : NULL, quantity,
                                class);
        if (!e.count) {
            gsc_grid_add(&m->grid, (gsc_cell){0});
            continue;
        }
        add_number(m, e, q, difference, spread);
        gsc_table_row(&m->numbers);
        gsc_table_text(&m->numbers, "setting", own->label);
        gsc_table_text(&m->numbers, "quantity", difference ? "difference" : measure);
        if (m->limit)
            gsc_table_number(&m->numbers, "limit", GSC_SHORTEST, m->most);
        if (lists(m, "classes"))
            gsc_table_text(&m->numbers, "class", class);
        gsc_table_number(&m->numbers, "mean", 6, e.mean);
        gsc_table_number(&m->numbers, "sd", 6, difference ? NAN : e.sd);
        gsc_table_estimate(&m->numbers, NULL, "", e);
    }
    if (score)
        embolden(m, q, first);
}

static void add_columns(maker *m, const char *name) {
    const gsc_result_set *set = m->shown.set;
    const bool keys = g_str_equal(name, "keys") && !m->folded;
    for (size_t k = 0; keys && k < set->keys->len; k++)
        if (json_object_get(m->telling, set->keys->pdata[k]))
            add_key(m, set->keys->pdata[k]);
    for (size_t i = 0; i < 2; i++) {
        const char *size = i ? gsc_bytes_field(set) : "dictionary_size";
        if (size && (g_str_equal(name, "size") || (keys && json_object_get(m->telling, size))))
            add_quantity(m, size, NULL, false);
    }
    g_autoptr(GPtrArray) classes = gsc_classes_of(m->shown.results, m->by_class);
    for (size_t k = 0; g_str_equal(name, "classes") && k < classes->len; k++)
        add_quantity(m, m->by_class, classes->pdata[k], false);
    if (g_str_equal(name, "classes") && m->grid.transposed)
        m->grid.marked = gsc_grid_height(&m->grid);
    if (g_str_equal(name, "score") || g_str_equal(name, "difference"))
        add_quantity(m, m->score, NULL, *name == 'd');
    else if (gsc_quantity_of(name)->name)
        add_quantity(m, name, NULL, false);
    else
        add_key(m, name); /* which is empty for the name of a group */
}

/* Each curve's best up to a limit is compared with the best of the baseline's curve. */
static void set_limit(maker *m, double limit) {
    const gsc_result_set *set = m->shown.set;
    const char *x = m->spec.x.quantity;
    g_free(m->limit);
    m->most = limit;
    m->limit = g_strdup_printf("\u2264\u00a0%g %s", limit, gsc_key_heading(x, set->keys));
    m->base = set->baseline ? gsc_best_within(set->baseline->curve->settings, x, limit) : NULL;
    for (size_t c = 0; c < m->rows->len; c++)
        m->rows->pdata[c] =
            gsc_best_within(((gsc_set_curve *)m->shown.curves->pdata[c])->settings, x, limit);
}

/* Makes the grid anew, and returns its span. */
static int fill(maker *m, bool folded) {
    const size_t limits = json_array_size(m->spec.best);
    const GPtrArray *curves = limits ? m->shown.curves : m->shown.owners;
    gsc_grid_clear(&m->grid);
    gsc_table_clear(&m->numbers);
    m->grid = gsc_grid_new(curves->len);
    m->grid.transposed = m->spec.transpose > 0;
    m->numbers = gsc_table_new();
    m->folded = folded;
    g_autofree char *corner = lists(m, "classes")
                                  ? g_strconcat(gsc_class_label(m->by_class), " (%)", NULL)
                              : limits && lists(m, "score") ? heading_of(m, m->score)
                                                            : g_strdup("Method");
    gsc_grid_add(&m->grid, (gsc_cell){.text = m->spec.title ? m->spec.title : corner});
    for (size_t i = 0; i < curves->len; i++) {
        const gsc_set_curve *curve = curves->pdata[i];
        g_autofree char *rest =
            limits ? g_strdup("")
                   : gsc_title_after(m->shown.set, m->rows->pdata[i], folded ? m->telling : NULL);
        g_autofree char *text = g_strconcat(curve->name, rest, NULL);
        g_autoptr(GString) latex = g_string_new(curve->latex);
        gsc_append_latex_text(latex, rest);
        gsc_grid_add(&m->grid, (gsc_cell){text, .latex = curve->latex ? latex->str : NULL});
    }
    for (size_t i = 0; i < MAX(limits, 1); i++) {
        if (limits)
            set_limit(m, gsc_spec_number(json_array_get(m->spec.best, i)));
        for (size_t c = 0; column_at(m, c); c++)
            add_columns(m, column_at(m, c));
    }
    return gsc_grid_span(&m->grid);
}

static char *note_on(const maker *m) {
    const gsc_setting *base = m->shown.set->baseline;
    GString *note = g_string_new("Scores are in per cent");
    g_string_append(note, m->has_sd ? ", as mean \u00b1 standard deviation." : ".");
    g_string_append(note, m->spec.best ? " Each curve's settings were chosen on val." : "");
    g_string_append(note, m->has_bold ? " The highest is bold." : "");
    if (m->has_difference)
        g_string_append_printf(note,
                               " \u0394 is the paired difference from %s, with a star if its 95%% "
                               "interval excludes 0.",
                               m->limit ? base->curve->name : base->title);
    return g_string_free(note, false);
}

/* Many classes are rows, and so are those of a few settings whose sd over splits needs room. */
static bool classes_are_rows(const maker *m) {
    g_autoptr(GPtrArray) classes = gsc_classes_of(m->shown.results, m->by_class);
    const size_t splits = gsc_estimate_of(m->shown.results, NULL, m->score, NULL).splits;
    return lists(m, "classes") && classes->len > m->rows->len &&
           (classes->len > 20 || (m->rows->len <= 3 && splits > 1));
}

/* Writes STEM.tex, STEM.md and any `csv`, and a section unless `heading` is NULL. Where the keys'
 * columns would make the table take more of the page, they are folded into the names. */
static void add_table(gsc_report *report, const gsc_result_set *set, json_t *fields,
                      const char *score, const char *stem, const char *csv, const char *heading) {
    maker m = {gsc_figure_spec_defaults(GSC_TABLE), .score = score,
               .by_class = gsc_class_mean(set, score), .base = set->baseline};
    gsc_figure_spec_read(&m.spec, fields, NULL);
    const char *val = gsc_is_partly_tested(set) ? gsc_on_val(set->metric) : NULL;
    const bool limits = json_array_size(m.spec.best);
    g_autoptr(json_t) usual = json_pack(limits ? "[s]" : "[sss*ss]", limits ? "score" : "keys",
                                        "size", val, "score", "difference");
    m.spec.columns = m.spec.columns ? m.spec.columns : usual;
    g_auto(gsc_selection) shown = m.shown =
        gsc_select(set, &m.spec, lists(&m, "classes") ? score : NULL);
    g_autoptr(GPtrArray) rows = m.rows =
        g_ptr_array_copy(limits ? shown.curves : shown.settings, NULL, NULL);
    g_autoptr(json_t) telling = m.telling = gsc_telling(set, shown.settings);
    for (size_t i = 0; i < 2 && lists(&m, "size"); i++)
        json_object_del(telling, i ? gsc_furthest(set, "mean_bytes") : "dictionary_size");
    m.spec.transpose = m.spec.transpose < 0 ? classes_are_rows(&m) : m.spec.transpose;
    const int span = rows->len ? fill(&m, false) : 0;
    if (span > 1 && !m.spec.transpose && lists(&m, "keys") && fill(&m, true) >= span)
        fill(&m, false);
    g_autofree char *note = note_on(&m);
    if (span && m.grid.cells->len > m.grid.rows)
        gsc_report_grid(report, heading, stem, &m.grid, note);
    else if (m.spec.name)
        gsc_report_note(report, "The table %s is left out: no point has its data yet.", heading);
    if (csv && span)
        gsc_report_csv(report, csv, &m.numbers);
    gsc_grid_clear(&m.grid);
    gsc_table_clear(&m.numbers);
    g_free(m.limit);
}

void gsc_report_paper_tables(gsc_report *report, const gsc_result_set *set, const json_t *asked) {
    const char *score = gsc_furthest(set, set->metric);
    add_table(report, set, NULL, score, "summary", NULL, "Summary");
    for (size_t i = 0; i < json_array_size(asked); i++) {
        const char *name = gsc_json_get_text(json_array_get(asked, i), "name");
        g_autofree char *stem = g_strconcat("tables/", name, NULL),
                        *csv = g_strconcat(stem, ".csv", NULL);
        add_table(report, set, json_array_get(asked, i), score, stem, csv, name);
    }
}

void gsc_report_class_tables(gsc_report *report, const gsc_result_set *set) {
    g_autoptr(json_t) fields = json_pack("{s[sss]}", "columns", "keys", "classes", "score");
    const char *score = gsc_furthest(set, set->metric), *map = gsc_furthest(set, "map");
    const bool recall = !g_str_equal(gsc_class_mean(set, score), map);
    if (recall)
        add_table(report, set, fields, score, "recall", "classes.csv", "Table of recall");
    add_table(report, set, fields, map, "ap", recall ? NULL : "classes.csv", "Table of AP");
    if (gsc_is_partly_tested(set))
        add_table(report, set, fields, "val_map", "ap-val", NULL, "Table of val AP");
}

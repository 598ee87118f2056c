#include "dataset/voc_annotation.h"

#include <libxml/entities.h>
#include <libxml/parser.h>
#include <math.h>

#include "dataset/label_cells.h"
#include "formats/text.h"
#include "system/file.h"

enum { SIZE_LIMIT = 1 << 24 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

typedef struct {
    const char *path;
    gsc_problems *problems; /* NULL once it has one */
} source;

/* The first error is the cause, and the later ones follow from it. */
static void report_first(void *context, const xmlError *error) {
    source *s = context;
    if (!s->problems || !error->message || error->level != XML_ERR_FATAL)
        return;
    /* The library's advice is for programmers. */
    g_autofree char *cause = gsc_replace(error->message, "(?s)(,? *use XML_PARSE_HUGE|\n).*", "");
    gsc_problems_add(g_steal_pointer(&s->problems), s->path, error->line, "bad XML: %s", cause);
}

static xmlDoc *parse(const char *path, gsc_problems *problems) {
    GError *error = NULL;
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, SIZE_LIMIT, &size, &error);
    source s = {path, problems};
    xmlSetStructuredErrorFunc(&s, (xmlStructuredErrorFunc)report_first);
    g_autoptr(xmlDoc) document = xmlReadMemory(bytes, (int)size, NULL, NULL, XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (error)
        gsc_problems_take(problems, &error);
    else if (!document && s.problems)
        gsc_problems_add(problems, path, 0, "bad XML: the file is empty");
    /* An entity that is used many times can make gigabytes of a small file. */
    const xmlDtd *dtd = document ? document->intSubset : NULL;
    for (const xmlNode *node = dtd ? dtd->children : NULL; node; node = node->next)
        if (node->type == XML_ENTITY_DECL &&
            ((xmlEntity *)node)->etype == XML_INTERNAL_GENERAL_ENTITY) {
            gsc_problems_add(problems, path, 0, "the XML defines entities; write their text out");
            return NULL;
        }
    return g_steal_pointer(&document);
}

/* `parent` may be NULL. */
static xmlNode *child_named(xmlNode *parent, const char *name) {
    xmlNode *child = xmlFirstElementChild(parent);
    while (child && !g_str_equal(child->name, name))
        child = xmlNextElementSibling(child);
    return child;
}

/* The text of the first child of that name, without padding; empty if there is no such child. */
static char *child_text(xmlNode *parent, const char *name) {
    xmlChar *content = xmlNodeGetContent(child_named(parent, name));
    char *text = g_strdup(content ? (const char *)content : "");
    xmlFree(content);
    return g_strstrip(text);
}

/* 1 or 0, or -1 if it says neither. */
static int is_difficult(xmlNode *object) {
    g_autofree char *text = child_text(object, "difficult");
    return g_ascii_strcasecmp(text, "unspecified") == 0 ? 0 : gsc_truth_of(text);
}

static void read_object(xmlNode *object, const char *path, gsc_reading *reading, gsc_entry *item) {
    const size_t line = (size_t)xmlGetLineNo(object);
    g_autofree char *name = child_text(object, "name"), *text = child_text(object, "difficult");
    int *label = *name ? gsc_reading_label(reading, item, name) : NULL;
    if (!label)
        gsc_fault(reading, path, line, "the object has no <name>");
    else if (is_difficult(object) < 0)
        gsc_fault(reading, path, line, "the object's <difficult> is '%s'; write 0 or 1", text);
    else
        *label = MAX(*label, !is_difficult(object));
}

bool gsc_voc_annotation_is_foreign(const char *path) {
    g_auto(gsc_problems) unheard = {0};
    g_autoptr(xmlDoc) document = parse(path, &unheard);
    return document && !g_str_equal(xmlDocGetRootElement(document)->name, "annotation");
}

void gsc_voc_annotation_read(const gsc_file_index *files, gsc_reading *reading, gsc_entry *item) {
    const char *path = gsc_file_index_find(files, item->id, reading->faults);
    g_autoptr(xmlDoc) document = path ? parse(path, reading->faults) : NULL;
    xmlNode *root = xmlDocGetRootElement(document);
    if (root && !g_str_equal(root->name, "annotation"))
        gsc_fault(reading, path, (size_t)xmlGetLineNo(root),
                  "the root is <%s>, and VOC's is <annotation>", (const char *)root->name);
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node))
        if (g_str_equal(node->name, "object"))
            read_object(node, path, reading, item);
}

static double child_number(xmlNode *parent, const char *name) {
    g_autofree char *text = child_text(parent, name);
    double number = 0;
    return gsc_parse_number(text, &number) ? number : NAN;
}

/* Both corners of a box lie within it. */
static double share_of(xmlNode *box, xmlNode *size) {
    const double width = child_number(box, "xmax") - child_number(box, "xmin") + 1;
    const double height = child_number(box, "ymax") - child_number(box, "ymin") + 1;
    const double share =
        width * height / child_number(size, "width") / child_number(size, "height");
    return width > 0 && share > 0 && isfinite(share) ? fmin(share, 1) : NAN;
}

static xmlDoc *annotation_of(const gsc_item *item, const char *root) {
    static const char *const near[] = {".", "../Annotations", "../annotations"};
    g_auto(gsc_problems) unheard = {0};
    g_autofree char *usual = g_strdup_printf("%s/Annotations/%s.xml", root, item->id);
    xmlDoc *document = parse(usual, &unheard);
    for (size_t i = 0; item->path && !document && i < G_N_ELEMENTS(near); i++) {
        g_autofree char *folder = g_path_get_dirname(item->path), *stem = gsc_file_stem(item->path);
        g_autofree char *path = g_strdup_printf("%s/%s/%s.xml", folder, near[i], stem);
        document = parse(path, &unheard);
    }
    return document;
}

void gsc_voc_box_shares(const gsc_dataset *dataset, const gsc_item *item, const char *root,
                        double *shares) {
    for (size_t k = 0; k < dataset->class_count; k++)
        shares[k] = NAN;
    g_autoptr(xmlDoc) document = annotation_of(item, root);
    xmlNode *top = xmlDocGetRootElement(document), *size = child_named(top, "size");
    for (xmlNode *node = xmlFirstElementChild(top); node; node = xmlNextElementSibling(node)) {
        g_autofree char *name = child_text(node, "name");
        for (size_t k = 0; g_str_equal(node->name, "object") && k < dataset->class_count; k++)
            if (g_str_equal(dataset->classes[k], name) && !is_difficult(node))
                shares[k] = fmax(shares[k], share_of(child_named(node, "bndbox"), size));
    }
}

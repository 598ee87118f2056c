#include "dataset/voc_annotation.h"

#include <libxml/entities.h>
#include <libxml/parser.h>
#include <libxml/tree.h>
#include <libxml/xmlerror.h>
#include <math.h>

#include "formats/text.h"
#include "system/file.h"

enum { SIZE_LIMIT = 1 << 24 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

typedef struct {
    char *message;
    size_t line;
} xml_fault;

/* The first error is the cause, and the later ones follow from it. */
static void keep_first_fault(void *context, const xmlError *error) {
    xml_fault *fault = context;
    if (fault->message || !error->message || error->level != XML_ERR_FATAL)
        return;
    fault->message = g_strchomp(g_strdelimit(g_strdup(error->message), "\n", ' '));
    fault->line = (size_t)error->line;
    /* The library's advice is for programmers. */
    char *advice = strstr(fault->message, "use XML_PARSE_HUGE");
    if (advice) {
        while (advice > fault->message && strchr(" ,", advice[-1]))
            advice--;
        *advice = '\0';
    }
}

static xmlDoc *parse(const char *path, gsc_problems *problems) {
    GError *error = NULL;
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, SIZE_LIMIT, &size, &error);
    if (!bytes) {
        gsc_problems_take(problems, &error);
        return NULL;
    }
    xml_fault fault = {0};
    xmlSetStructuredErrorFunc(&fault, (xmlStructuredErrorFunc)keep_first_fault);
    xmlDoc *document = xmlReadMemory(bytes, (int)size, NULL, NULL, XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (!document)
        gsc_problems_add(problems, path, fault.line, "bad XML: %s",
                         fault.message ? fault.message : "the file is empty");
    g_free(fault.message);
    return document;
}

static bool is_named(const xmlNode *node, const char *name) {
    return g_str_equal(node->name, name);
}

/* An entity that is used many times can make gigabytes of a small file. */
static bool defines_entities(const xmlDoc *document) {
    for (const xmlNode *node = document->intSubset ? document->intSubset->children : NULL; node;
         node = node->next)
        if (node->type == XML_ENTITY_DECL &&
            ((const xmlEntity *)node)->etype == XML_INTERNAL_GENERAL_ENTITY)
            return true;
    return false;
}

/* `parent` may be NULL. */
static xmlNode *child_named(xmlNode *parent, const char *name) {
    xmlNode *child = xmlFirstElementChild(parent);
    while (child && !is_named(child, name))
        child = xmlNextElementSibling(child);
    return child;
}

/* The text of the first child of that name, without padding; empty if there is no such child. */
static char *child_text(xmlNode *parent, const char *name) {
    xmlNode *child = child_named(parent, name);
    xmlChar *content = child ? xmlNodeGetContent(child) : NULL;
    char *text = g_strdup(content ? (const char *)content : "");
    xmlFree(content);
    return g_strstrip(text);
}

static const char *const yes[] = {"1", "1.0", "true", "yes", NULL};
static const char *const no[] = {"0", "0.0", "false", "no", "unspecified", "", NULL};

static void read_object(xmlNode *object, const char *path, gsc_reading *reading,
                        gsc_reading_item *item) {
    const size_t line = (size_t)xmlGetLineNo(object);
    g_autofree char *name = child_text(object, "name");
    g_autofree char *difficult = child_text(object, "difficult");
    g_autofree char *word = g_ascii_strdown(difficult, -1);
    if (!*name) {
        gsc_problems_add(&reading->faults, path, line, "the object has no <name>");
        return;
    }
    const size_t class_index = gsc_reading_class(reading, name);
    if (g_strv_contains(no, word))
        gsc_item_set_label(item, class_index, 1);
    else if (!g_strv_contains(yes, word))
        gsc_problems_add(&reading->faults, path, line,
                         "the object's <difficult> is '%s'; write 0 or 1", difficult);
    else if (gsc_item_label(item, class_index) == GSC_NO_LABEL)
        gsc_item_set_label(item, class_index, 0);
}

bool gsc_voc_annotation_is_foreign(const char *path) {
    g_auto(gsc_problems) unheard = {0};
    g_autoptr(xmlDoc) document = parse(path, &unheard);
    const xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    return root && !is_named(root, "annotation");
}

void gsc_voc_annotation_read(const char *path, gsc_reading *reading, gsc_reading_item *item) {
    g_autoptr(xmlDoc) document = parse(path, &reading->faults);
    xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (!root)
        return;
    if (defines_entities(document)) {
        gsc_problems_add(&reading->faults, path, 0,
                         "the XML defines entities; write their text out");
        return;
    }
    if (!is_named(root, "annotation")) {
        gsc_problems_add(&reading->faults, path, (size_t)xmlGetLineNo(root),
                         "the root is <%s>, and VOC's is <annotation>", (const char *)root->name);
        return;
    }
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node))
        if (is_named(node, "object"))
            read_object(node, path, reading, item);
}

static double child_number(xmlNode *parent, const char *name) {
    g_autofree char *text = child_text(parent, name);
    double number = 0;
    return gsc_parse_number(text, &number) ? number : NAN;
}

/* Both corners of a box lie within it. */
static double share_of(xmlNode *object, xmlNode *size) {
    xmlNode *box = child_named(object, "bndbox");
    const double width =
        (child_number(box, "xmax") - child_number(box, "xmin") + 1) / child_number(size, "width");
    const double height =
        (child_number(box, "ymax") - child_number(box, "ymin") + 1) / child_number(size, "height");
    return width > 0 && height > 0 && isfinite(width * height) ? fmin(width * height, 1) : NAN;
}

static xmlDoc *parse_in(const char *folder, const char *subfolder, const char *stem) {
    g_autofree char *path = g_strdup_printf("%s/%s/%s.xml", folder, subfolder, stem);
    g_auto(gsc_problems) unheard = {0};
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? parse(path, &unheard) : NULL;
}

static xmlDoc *annotation_of(const gsc_item *item, const char *root) {
    static const char *const near[] = {".", "../Annotations", "../annotations"};
    xmlDoc *document = parse_in(root, "Annotations", item->id);
    if (!item->path)
        return document;
    g_autofree char *folder = g_path_get_dirname(item->path);
    g_autofree char *stem = g_path_get_basename(item->path);
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    for (size_t i = 0; !document && i < G_N_ELEMENTS(near); i++)
        document = parse_in(folder, near[i], stem);
    return document;
}

void gsc_voc_box_shares(const gsc_dataset *dataset, const gsc_item *item, const char *root,
                        double *shares) {
    for (size_t k = 0; k < dataset->class_count; k++)
        shares[k] = NAN;
    g_autoptr(xmlDoc) document = annotation_of(item, root);
    xmlNode *top = document && !defines_entities(document) ? xmlDocGetRootElement(document) : NULL;
    xmlNode *size = child_named(top, "size");
    for (xmlNode *node = xmlFirstElementChild(top); node; node = xmlNextElementSibling(node)) {
        g_autofree char *name = child_text(node, "name");
        g_autofree char *difficult = child_text(node, "difficult");
        g_autofree char *word = g_ascii_strdown(difficult, -1);
        for (size_t k = 0; is_named(node, "object") && k < dataset->class_count; k++)
            if (g_str_equal(dataset->classes[k], name) && g_strv_contains(no, word))
                shares[k] = fmax(shares[k], share_of(node, size));
    }
}

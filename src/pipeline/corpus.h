/* A data set as the stages see it: a split at a time, and known by its content. Runs on the same
 * data set may share one. */
#pragma once

#include "io/dataset.h"
#include "pipeline/session.h"

typedef struct {
    gsc_dataset *dataset;
    const char **paths; /* an item */
    gsc_hash *hashes;   /* of the first `checked` items' images */
    size_t checked;
} gsc_corpus;

/* Opens no image. A leading "~/" is the home folder. */
bool gsc_corpus_read(gsc_corpus *corpus, const char *path, GError **error);

void gsc_corpus_clear(gsc_corpus *corpus);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_corpus, gsc_corpus_clear)

/* Checks and hashes the images of the splits up to `last`, unless that has been done. */
bool gsc_corpus_check(gsc_corpus *corpus, const gsc_session *session, gsc_split last,
                      GError **error);

/* Of the bytes of a checked split's images, in their order. */
gsc_hash gsc_corpus_hash_images(const gsc_corpus *corpus, gsc_split split);

/* Of a split's ids, in their order. */
gsc_hash gsc_corpus_hash_ids(const gsc_corpus *corpus, gsc_split split);

/* Of the class names and a split's labels. */
gsc_hash gsc_corpus_hash_labels(const gsc_corpus *corpus, gsc_split split);

/* A row an image and a column a class. The caller frees it. */
int8_t *gsc_split_labels(const gsc_dataset *dataset, gsc_split split);

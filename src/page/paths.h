/* A report is made to be shared, so it names no path outside the data set. Results are cleaned of
 * such paths as they are read for one. */
#pragma once

#include "formats/json.h"

/* The last names of `path`: just enough to tell it from the other `paths`, which ends in NULL or is
 * NULL. The caller frees it. */
char *gsc_path_name(const char *path, const char *const *paths);

/* A stored message or id, in which a file of the data set at `data_path`, which may be "", has its
 * place within it. From the start of a path that leads elsewhere to the line's last slash, all is
 * dropped, because nothing tells where a path with spaces ends. The caller frees it. */
char *gsc_clean_text(const char *data_path, const char *text);

/* The same for an error's message, in which any path may lead elsewhere. */
char *gsc_clean_failure(const char *message);

/* A point's name without its report.image, if that lies outside the data set. Call it before the
 * config is cleaned. The caller frees it. */
char *gsc_clean_point_name(const char *name, const json_t *config);

/* The keys that hold a path, and then NULL. */
extern const char *const gsc_path_keys[];

/* Cleans a config and its result, either of which may be NULL. `paths` are those that its own must
 * be told from, as for gsc_path_name. */
void gsc_clean_result(json_t *config, json_t *result, const char *const *paths);

/* A folder's own name, as UTF-8. The caller frees it. */
char *gsc_folder_title(const char *path);

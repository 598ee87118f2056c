/* Settings inside a YAML file that is not a config. */
#pragma once

#include "config/keys.h"
#include "formats/yaml.h"

/* Applies a node as gsc_config_read applies a whole file. */
bool gsc_config_read_node(gsc_config *config, const gsc_yaml *node, GError **error);

typedef json_t *gsc_key_reader(const gsc_key *key, const gsc_yaml *node, GError **error);

/* Adds to `settings` what `read` makes of each key's node in a mapping, which may be a section's.
 * If `read` is NULL, the mapping is a config's, and gives what gsc_config_from_json takes. */
bool gsc_read_keys(const gsc_yaml *mapping, const char *section, gsc_key_reader *read,
                   json_t *settings, GError **error);

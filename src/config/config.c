/* A config as a whole: defaults, overrides, and its forms as JSON and YAML. */
#include "config/config.h"

#include "config/keys.h"

gsc_config gsc_config_defaults(void) {
    gsc_config config = {0};
    for (const gsc_key *key = gsc_keys; key->name; key++)
        gsc_key_set(key, &config, key->standard, NULL);
    return config;
}

bool gsc_config_override(gsc_config *config, const char *assignment, GError **error) {
    const char *value = NULL;
    const gsc_key *key = gsc_key_assigned(assignment, "key=value", &value, error);
    return key && gsc_key_set(key, config, value, error);
}

/* In learning, dictionary.lambda gives coding.lambda its value, and so that stage cannot tell which
 * of the two was set. */
static gsc_config with_own_lambda(const gsc_config *config, gsc_stage stage) {
    gsc_config result = *config;
    if (stage == GSC_STAGE_DICTIONARY && gsc_conditions_of(config).learns &&
        config->dictionary.lambda > 0) {
        result.coding.lambda = config->dictionary.lambda;
        result.dictionary.lambda = 0;
    }
    return result;
}

gsc_config gsc_config_seen_by(const gsc_config *config, gsc_stage stage) {
    const unsigned stages = ((2U << stage) - 1) | GSC_KEY_SHAPES_DATA;
    gsc_config seen = with_own_lambda(config, stage);
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (!gsc_key_is_read(key, config, stages))
            gsc_key_set(key, &seen, key->standard, NULL);
    return seen;
}

json_t *gsc_config_to_json(const gsc_config *config) {
    json_t *settings = json_object();
    for (const gsc_key *key = gsc_keys; key->name; key++)
        json_object_set_new(settings, key->name, gsc_key_get(key, config));
    return settings;
}

json_t *gsc_config_defaults_as_json(void) {
    const gsc_config config = gsc_config_defaults();
    return gsc_config_to_json(&config);
}

json_t *gsc_config_read_by(const gsc_config *config, gsc_stage stage) {
    const gsc_config own = with_own_lambda(config, stage);
    json_t *settings = json_object();
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (gsc_key_is_read(key, &own, 1U << stage) &&
            !(key->optional && gsc_key_is_default(key, &own)))
            json_object_set_new(settings, key->name, gsc_key_get(key, &own));
    return settings;
}

json_t *gsc_config_in_effect(const gsc_config *config) {
    json_t *settings = json_object();
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (gsc_key_is_read(key, config, ~0U))
            json_object_set_new(settings, key->name, gsc_key_get(key, config));
    return settings;
}

bool gsc_configs_agree(const gsc_config *a, const gsc_config *b, const char *prefix) {
    for (const gsc_key *key = gsc_keys; key->name; key++) {
        if (!g_str_has_prefix(key->name, prefix) || !gsc_key_is_read(key, a, ~0U))
            continue;
        g_autoptr(json_t) one = gsc_key_get(key, a), other = gsc_key_get(key, b);
        if (!json_equal(one, other))
            return false;
    }
    return true;
}

bool gsc_config_set(gsc_config *config, const char *name, const json_t *value, GError **error) {
    const gsc_key *key = gsc_key_find(name, error);
    g_autofree char *line = gsc_json_line(value);
    g_autofree const char **texts = g_new0(const char *, json_array_size(value) + 2);
    texts[0] = json_string_value(value); /* Texts are taken as they are, and the rest is parsed. */
    for (size_t i = 0; i < json_array_size(value); i++)
        texts[i] = json_string_value(json_array_get(value, i));
    return key && (*texts ? gsc_key_set_items(key, config, texts, error)
                          : gsc_key_set(key, config, line, error));
}

bool gsc_config_from_json(gsc_config *config, json_t *settings, GError **error) {
    GSC_EACH_KEY(settings, name)
        if (!gsc_config_set(config, name, json_object_get(settings, name), error))
            return false;
    return true;
}

json_t *gsc_config_scale(const gsc_config *config) {
    const gsc_pixel_scale s = config->image.scale;
    return json_pack("{sfsfsfsb}", "black", s.black, "white", s.white, "glare", s.glare,
                     "fractions", s.fractions);
}

bool gsc_config_set_scale(gsc_config *config, json_t *scale, GError **error) {
    double black = 0, white = 0, glare = 0;
    const bool read = !scale || json_unpack(scale, "{sFsFsF}", "black", &black, "white", &white,
                                            "glare", &glare) == 0;
    config->image.scale = (gsc_pixel_scale){
        scale ? GSC_SCALE_FOUND : GSC_SCALE_UNRECORDED,   config->image.white, black, white, glare,
        json_is_true(json_object_get(scale, "fractions"))};
    return (read && black <= white) ||
           gsc_refuse(error, GSC_FAILURE_DATA, "its scale of pixels is invalid");
}

/* YAML refuses these characters, or takes them for line ends. */
static void append_escaped(GString *yaml, const char *json) {
    for (; *json; json = g_utf8_next_char(json)) {
        const gunichar c = g_utf8_get_char(json);
        if (g_unichar_iscntrl(c) || c == 0x2028 || c == 0x2029 || c == 0xFFFE || c == 0xFFFF)
            g_string_append_printf(yaml, "\\u%04X", c);
        else
            g_string_append_unichar(yaml, c);
    }
}

/* Values are written as JSON, which is valid YAML. A choice is written without quotes. */
char *gsc_config_to_yaml(const gsc_config *config) {
    GString *yaml = g_string_new(NULL);
    const char *previous = "";
    for (const gsc_key *key = gsc_keys; key->name; previous = key++->name) {
        const char *dot = strchr(key->name, '.');
        const int section = dot ? (int)(dot - key->name) : 0;
        if (dot && strncmp(previous, key->name, section + 1) != 0)
            g_string_append_printf(yaml, "%.*s:\n", section, key->name);
        g_autoptr(json_t) value = gsc_key_get(key, config);
        g_autofree char *text = gsc_json_line(value);
        g_string_append_printf(yaml, "%s%s: ", dot ? "  " : "", dot ? dot + 1 : key->name);
        append_escaped(yaml, key->type == GSC_KEY_CHOICE ? json_string_value(value) : text);
        g_string_append_c(yaml, '\n');
    }
    return g_string_free(yaml, false);
}

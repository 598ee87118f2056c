#include "formats/image_raster.h"

#include <math.h>

#include "core/matrix.h"

enum {
    SAMPLE_LIMIT = 1 << 14, /* values that are sorted to find the outliers */
    OUTLIERS = 1000,        /* one pixel in so many, at each end, may be hot or dead */
    ODD_IMAGES = 100,       /* one training image in so many may be far brighter than the rest */
    FAINT = 16,             /* 1/16 of the scale is nearly black */
};

/* Resampling can leave fractional values outside their range by this share of it. */
static const double overshoot = 0.25;

static size_t colours_of(const gsc_raster *raster) {
    return raster->channels < GSC_RGB ? GSC_GREY : GSC_RGB;
}

/* Maps mark missing data with NaN, or with the most negative float. */
static float value_at(const gsc_raster *raster, size_t pixel, size_t channel) {
    const float value =
        gsc_value_at(raster->type, raster->samples, pixel * raster->channels + channel);
    return fabsf(value) < 1e37f ? value : NAN;
}

/* A level of 255 that was stored in half precision is off by up to 1/16. */
static bool is_whole(float value) {
    return fabsf(value - rintf(value)) <= 0.07f;
}

/* Values up to `fill` are left out. `next` receives the second lowest value. */
static gsc_levels levels_above(const gsc_raster *raster, float fill, float *next) {
    const size_t pixels = raster->width * raster->height, colours = colours_of(raster);
    const size_t step = (pixels * colours / SAMPLE_LIMIT + 1) | 1;
    g_autofree float *sorted = g_new(float, (pixels / step + 1) * colours);
    gsc_levels l = {true, *next = INFINITY, -INFINITY, .whole = true, .steps = true};
    size_t count = 0;
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < colours; c++) {
            const float value = value_at(raster, i, c);
            if (!(value > fill))
                continue;
            *next = value == l.min ? *next : MIN(*next, MAX(value, l.min));
            l.min = MIN(l.min, value);
            l.max = MAX(l.max, value);
            l.whole = l.whole && is_whole(value);
            l.steps = l.steps && is_whole(value * UINT8_MAX);
            if (i % step == 0)
                sorted[count++] = value;
        }
    gsc_sort_floats(sorted, count);
    const size_t outliers = colours + count / OUTLIERS;
    l.low = count > FAINT * outliers ? sorted[outliers] : l.min;
    l.high = count > FAINT * outliers ? sorted[count - 1 - outliers] : l.max;
    l.lower = count ? sorted[count / 10] : l.min;
    l.upper = count ? sorted[count - 1 - count / 10] : l.max;
    l.whole = l.whole && (l.max == 0 || l.max > 0.5f);
    l.steps = l.steps && (l.max == 0 || l.max * UINT8_MAX > 0.5f);
    return l.min <= l.max ? l : (gsc_levels){0};
}

/* A negative value far below all others, such as -9999, marks missing data. An array has no tag to
 * say so. */
gsc_levels gsc_raster_levels(const gsc_raster *raster) {
    float next = 0;
    const gsc_levels l = levels_above(raster, -INFINITY, &next);
    const bool is_filled = l.min < 0 && next < l.max && next - l.min > 3 * (l.max - next);
    return is_filled ? levels_above(raster, l.min, &next) : l;
}

/* The white of an ordinary picture, if these values can only be that, and otherwise 0. */
static double usual_white(gsc_levels l) {
    const double top = l.whole ? rintf(l.max) : l.max / (1 + overshoot);
    const double bottom = l.whole ? -0.5 : -overshoot * l.max;
    const double white = top <= 1 ? 1 : top <= UINT8_MAX ? UINT8_MAX : UINT16_MAX;
    const bool is_clear = white == 1 ? l.steps || l.max * UINT8_MAX > 1
                          : white == UINT8_MAX
                              ? l.whole || (l.max >= FAINT && l.high > 1 + overshoot)
                              : l.high > UINT16_MAX / 4.0;
    return is_clear && top <= white && (l.whole || l.low <= white) && l.min >= bottom ? white : 0;
}

/* The least power of 4 that holds a value. From 256 up, it is the top of an even number of bits. */
static double round_up(float value) {
    const float count = value < UINT8_MAX ? value : value + 1;
    const double power = value > 0 ? exp2(2 * ceil(log2((double)count) / 2)) : 1;
    return power > UINT8_MAX ? power - 1 : power;
}

static bool has_8_bit_levels(gsc_levels l, double white) {
    return white == 1 ? l.steps : white == UINT8_MAX && l.whole;
}

/* Sets black and white from the levels of all training images together. */
static void choose_ends(gsc_pixel_scale *s, gsc_levels all) {
    if (all.low < all.high) {
        all.min = all.low;
        all.max = all.high;
    }
    const double usual = usual_white(all), spread = (double)all.max - all.min;
    const bool is_8_bit = has_8_bit_levels(all, usual);
    s->white = is_8_bit || (usual && all.max * FAINT > usual) ? usual : round_up(all.max);
    const bool is_signed = all.min < 0 && !usual;
    if (is_signed || (!s->given && !is_8_bit && spread > 0 && spread * FAINT < s->white)) {
        s->black = all.min;
        s->white = spread > 0 ? all.max : 0;
    }
    s->white = s->given ? s->given : s->white;
}

static float brightness_of(gsc_levels l) {
    return l.low < l.high ? MAX(l.high, -l.low) : MAX(l.max, -l.min);
}

static gsc_levels join(gsc_levels a, gsc_levels b) {
    return a.known ? (gsc_levels){true,
                                  MIN(a.min, b.min),
                                  MAX(a.max, b.max),
                                  MIN(a.low, b.low),
                                  MAX(a.high, b.high),
                                  .whole = a.whole && b.whole,
                                  .steps = a.steps && b.steps}
                   : b;
}

bool gsc_pixel_scale_find(gsc_pixel_scale *s, double given, const gsc_levels *images,
                          const char *const *names, size_t count, GError **error) {
    *s = (gsc_pixel_scale){GSC_SCALE_FOUND, given, .white = given, .glare = given};
    g_autofree float *sorted = g_new(float, count + 1);
    size_t n = 0, brightest = 0;
    for (size_t i = 0; i < count; i++)
        if (images[i].min < images[i].max)
            sorted[n++] = brightness_of(images[i]);
    gsc_sort_floats(sorted, n);
    const float dark = FAINT * 0.75f; /* this many times less than another image is nearly black */
    const float limit = n > 2 ? dark * sorted[n - 2 - n / ODD_IMAGES] : INFINITY;
    gsc_levels all = {0};
    for (size_t i = 0; i < count; i++) {
        const gsc_levels l = images[i];
        s->glare = MAX(s->glare, l.high);
        if (l.known && (l.min < l.max || !n) && brightness_of(l) <= limit) {
            brightest =
                !all.known || brightness_of(l) > brightness_of(images[brightest]) ? i : brightest;
            all = join(all, l);
        }
    }
    if (!all.known)
        return true;
    choose_ends(s, all);
    s->glare = MAX(s->glare, s->white);
    s->fractions = !all.whole;
    const float top = brightness_of(images[brightest]);
    return given || !n || (sorted[n / 2] * dark >= top && sorted[n / 4] * 128 >= top) ||
           gsc_refuse(error, GSC_FAILURE_DATA,
                      "%s reaches %g, and on its scale many of the deep training images would be "
                      "nearly black; store them in one unit, or set image.white to the value that "
                      "is white",
                      names[brightest], top);
}

/* Whether an image can be in the unit of the training images. Any image may be dark. */
static bool fits(gsc_pixel_scale s, gsc_levels l) {
    const double span = s.white - s.black;
    const bool is_fraction = !l.whole && usual_white(l) == 1 && span >= UINT8_MAX;
    return span && !(is_fraction && !(s.given && s.fractions)) &&
           (l.min == l.max ||
            (l.min < s.glare && l.upper <= s.glare + span && l.lower >= s.black - span / 2));
}

/* Another unit is taken only for the usual forms of a picture: fractions, and integers. */
bool gsc_pixel_scale_adapt(gsc_pixel_scale *s, gsc_levels l, GError **error) {
    const double usual = usual_white(l), white = s->white;
    const bool is_twin =
        l.whole ? usual == UINT8_MAX && white == 1 && l.max > s->glare + 1
                : usual == 1 && !s->fractions && (white == UINT8_MAX || white == UINT16_MAX);
    if (usual && !s->black && (!white || is_twin))
        s->white = usual;
    else if (l.known && !fits(*s, l))
        return gsc_refuse(
            error, GSC_FAILURE_DATA,
            "the pixels run from %g to %g, but the training images' run from %g to %g; "
            "scale them to match, or train with image.white set to the value that is white",
            l.min, l.max, s->black, white ? white : UINT8_MAX);
    return true;
}

/* Alpha has a scale of its own. */
static double opaque_of(const gsc_raster *raster) {
    float most = 0;
    for (size_t i = 0; raster->channels > colours_of(raster) && i < raster->width * raster->height;
         i++)
        most = fmaxf(most, value_at(raster, i, raster->channels - 1));
    const double top = is_whole(most) ? rintf(most) : most / (1 + overshoot);
    return top <= 1 ? 1 : MAX(round_up(top), UINT8_MAX);
}

bool gsc_raster_rescale(gsc_raster *raster, gsc_pixel_scale s, GError **error) {
    if (raster->type == GSC_UINT8 && (!s.given || s.given >= UINT8_MAX))
        return true;
    if (raster->type == GSC_UINT16 && s.source == GSC_SCALE_UNRECORDED)
        return true;
    const gsc_levels l = gsc_raster_levels(raster);
    if (s.source == GSC_SCALE_ALONE)
        gsc_pixel_scale_find(&s, s.given, &l, (const char *[]){"it"}, 1, NULL);
    else if (raster->type != GSC_UINT8 && !gsc_pixel_scale_adapt(&s, l, error))
        return false;
    /* Grey is rounded to the raster's depth, so values that hold 8-bit levels must become 8-bit. */
    const bool is_8_bit = !s.black && has_8_bit_levels(l, s.white);
    g_auto(gsc_raster) stored = *raster;
    raster->type = is_8_bit ? GSC_UINT8 : GSC_UINT16;
    if (!gsc_raster_allocate(raster))
        return gsc_refuse(error, GSC_FAILURE_WORK, "out of memory");
    const double opaque = opaque_of(&stored), most = is_8_bit ? UINT8_MAX : UINT16_MAX;
    for (size_t i = 0, at = 0; i < raster->width * raster->height; i++)
        for (size_t c = 0; c < raster->channels; c++, at++) {
            const double value = value_at(&stored, i, c);
            const double level = c < colours_of(raster)
                                     ? (value - s.black) * (most / (s.white - s.black))
                                     : value * (most / opaque);
            const uint16_t sample = level > 0 ? (uint16_t)lround(MIN(level, most)) : 0;
            if (is_8_bit)
                ((uint8_t *)raster->samples)[at] = (uint8_t)sample;
            else
                ((uint16_t *)raster->samples)[at] = sample;
        }
    return true;
}

/* TIFF files, which libtiff writes. */
#include <math.h>
#include <unistd.h>

#include <tiffio.h>

#include "support/blocks.h"
#include "support/check.h"
#include "support/folder.h"
#include "system/file.h"

/* A field that is 0 takes its usual value. */
typedef struct {
    uint16_t bits, format, bands, photometric, compression, orientation;
    bool white_is_zero, tiled, separate, big_endian;
    int extra;           /* 1 + what the last band means */
    int pages, previews; /* besides the picture, and before it */
    double gain, offset; /* from the blocks' grey to the samples */
    double first;        /* replaces the first sample */
    const char *description;
    bool short_map; /* the palette has 8 bits a colour */
} form;

enum { TILE = 16, STRIP = 5, MOST_BANDS = 5 };

static double sample_of(form f, size_t x, size_t y, size_t band) {
    if (f.first && !x && !y && !band)
        return f.first;
    const uint8_t grey = blocks_grey(x, y);
    if (f.extra && band + 1 == f.bands)
        return f.extra == 1 + EXTRASAMPLE_UNSPECIFIED ? 7 : 255 * f.gain;
    if (f.photometric == PHOTOMETRIC_SEPARATED)
        return band == 3 ? 255 - grey : 0;
    return f.gain * (f.white_is_zero ? 255 - grey : grey) + f.offset;
}

static void store(form f, double value, void *samples, size_t at) {
    if (f.format == SAMPLEFORMAT_IEEEFP && f.bits == 64)
        ((double *)samples)[at] = value;
    else if (f.format == SAMPLEFORMAT_IEEEFP)
        ((float *)samples)[at] = (float)value;
    else if (f.bits == 32)
        ((uint32_t *)samples)[at] = (uint32_t)llround(value);
    else if (f.bits == 16)
        ((uint16_t *)samples)[at] = (uint16_t)lround(value);
    else
        ((uint8_t *)samples)[at] = (uint8_t)lround(value);
}

static void write_block(TIFF *tiff, form f, size_t left, size_t top, size_t plane) {
    double block[TILE * BLOCKS_WIDTH * MOST_BANDS];
    const size_t columns = f.tiled ? TILE : BLOCKS_WIDTH, bands = f.separate ? 1 : f.bands;
    const size_t rows = f.tiled ? TILE : MIN(STRIP, BLOCKS_HEIGHT - top);
    for (size_t i = 0; i < rows * columns * bands; i++)
        store(
            f,
            sample_of(f, left + i / bands % columns, top + i / bands / columns, plane + i % bands),
            block, i);
    assert_true((f.tiled ? TIFFWriteTile(tiff, block, left, top, 0, plane)
                         : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block,
                                                 TIFFVStripSize(tiff, rows))) > 0);
}

static void write_pixels(TIFF *tiff, form f) {
    for (size_t plane = 0; plane < (f.separate ? f.bands : 1); plane++)
        for (size_t top = 0; top < BLOCKS_HEIGHT; top += f.tiled ? TILE : STRIP)
            for (size_t left = 0; left < BLOCKS_WIDTH; left += f.tiled ? TILE : BLOCKS_WIDTH)
                write_block(tiff, f, left, top, plane);
}

static void write_tags(TIFF *tiff, form f) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, BLOCKS_WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, BLOCKS_HEIGHT);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, f.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, f.bands);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, MAX(f.format, SAMPLEFORMAT_UINT));
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, f.photometric ? f.photometric : !f.white_is_zero);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG + f.separate);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, MAX(f.compression, COMPRESSION_NONE));
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, MAX(f.orientation, ORIENTATION_TOPLEFT));
    TIFFSetField(tiff, f.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, f.tiled ? TILE : STRIP);
    if (f.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    if (f.extra)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){f.extra - 1});
    uint16_t greys[256];
    for (size_t i = 0; i < G_N_ELEMENTS(greys); i++)
        greys[i] = (f.short_map ? 1 : 257) * (255 - i);
    if (f.description)
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, f.description);
    if (f.photometric == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, greys, greys, greys);
}

/* Previews are black. */
static GByteArray *tiff_of(const char *folder, form f) {
    g_autofree char *path = g_build_filename(folder, "made.tif", NULL);
    TIFF *tiff = TIFFOpen(path, f.big_endian ? "wb" : "wl");
    const double gain = f.gain ? f.gain : 1;
    f.bits = f.bits ? f.bits : 8;
    f.bands = MAX(f.bands, 1);
    for (int page = -f.previews; page <= f.pages; page++) {
        f.gain = page < 0 ? 0 : gain;
        write_tags(tiff, f);
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, page < 0 ? FILETYPE_REDUCEDIMAGE : 0);
        write_pixels(tiff, f);
        assert_true(TIFFWriteDirectory(tiff));
    }
    TIFFClose(tiff);
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)gsc_file_read(path, G_MAXINT, &size, NULL);
    return g_byte_array_new_take(bytes, size);
}

static void assert_forms_give_the_blocks(const char *folder, const form *forms, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GByteArray) file = tiff_of(folder, forms[i]);
        assert_blocks(folder, file, 3, "012345", 1e-4);
    }
}

static void every_way_of_storing_pixels_gives_the_same_picture(void **state) {
    const form forms[] = {
        {0},
        {.white_is_zero = true, .compression = COMPRESSION_PACKBITS},
        {.tiled = true, .compression = COMPRESSION_ADOBE_DEFLATE},
        {.bands = 2, .extra = 1 + EXTRASAMPLE_UNASSALPHA},
        {.bands = 3, .photometric = PHOTOMETRIC_RGB, .compression = COMPRESSION_LZW},
        {.bands = 3, .photometric = PHOTOMETRIC_RGB, .separate = true, .tiled = true},
        {.bands = 4, .photometric = PHOTOMETRIC_RGB, .extra = 1 + EXTRASAMPLE_UNSPECIFIED},
        {.bands = 4, .photometric = PHOTOMETRIC_SEPARATED},
        {.photometric = PHOTOMETRIC_PALETTE, .white_is_zero = true},
        {.photometric = PHOTOMETRIC_PALETTE, .white_is_zero = true, .short_map = true},
        {.previews = 2},
        {16, .gain = 257, .description = "ImageJ=1.54\nimages=5\n"}, /* one frame of a stack */
    };
    assert_forms_give_the_blocks(*state, forms, G_N_ELEMENTS(forms));
}

static void measurements_in_any_unit_give_the_same_picture(void **state) {
    const form forms[] = {
        {16, .gain = 257},
        {16, .gain = 257, .big_endian = true, .white_is_zero = true},
        {16, .gain = 257, .bands = 4, .photometric = PHOTOMETRIC_RGB,
         .extra = 1 + EXTRASAMPLE_UNASSALPHA},
        {16, .gain = 4095.0 / 255},
        {16, .gain = 1},
        {16, .gain = 2, .offset = 29000},
        {16, SAMPLEFORMAT_INT, .gain = 10, .offset = -1000},
        {8, SAMPLEFORMAT_INT, .offset = -128},
        {32, .gain = 16843009},
        {32, SAMPLEFORMAT_IEEEFP, .gain = 1.0 / 255, .first = NAN},
        {32, SAMPLEFORMAT_IEEEFP, .first = -3.4e38},
        {64, SAMPLEFORMAT_IEEEFP, .gain = 0x1p-30 / 255},
    };
    assert_forms_give_the_blocks(*state, forms, G_N_ELEMENTS(forms));
}

static void an_ordinary_deep_picture_keeps_its_levels(void **state) {
    g_autoptr(GByteArray) file = tiff_of(*state, (form){16, .gain = 257 * 0.6, .offset = 13107});
    g_auto(gsc_image) image = image_in_grey(*state, file);
    assert_near(image.pixels[0], 0.2, 1e-4);
    assert_near(image.pixels[BLOCKS_WIDTH * BLOCKS_HEIGHT - 1], 0.8, 1e-4);
}

static void a_hot_pixel_does_not_darken_the_rest(void **state) {
    g_autoptr(GByteArray) file =
        tiff_of(*state, (form){16, .bands = 3, .photometric = PHOTOMETRIC_RGB, .first = 65535});
    g_auto(gsc_image) image = image_in_grey(*state, file);
    assert_near(image.pixels[BLOCK], 0.2, 1e-4);
}

static void pictures_are_turned_upright(void **state) {
    for (int i = 1; i <= 8; i++)
        for (int palette = 0; palette <= 1; palette++) {
            g_autoptr(GByteArray) file =
                tiff_of(*state, (form){.photometric = palette ? PHOTOMETRIC_PALETTE : 0,
                                       .orientation = i,
                                       .white_is_zero = palette});
            assert_blocks(*state, file, i >= 5 ? 2 : 3, blocks_upright[i], 1e-7);
        }
}

static void what_is_not_one_picture_is_named(void **state) {
    const struct {
        form form;
        const char *cause;
    } cases[] = {
        {{.pages = 1}, "with more than one page"},
        {{.pages = -1, .previews = 1}, "only a preview"},
        {{.bands = 3, .photometric = PHOTOMETRIC_CIELAB}, "with Lab"},
        {{.bands = 5}, "with 5 bands"},
        {{.bits = 12}, "with 12 bits a sample"},
        {{32, .format = SAMPLEFORMAT_COMPLEXINT}, "with complex numbers"},
        {{16, .bands = 4, .photometric = PHOTOMETRIC_SEPARATED}, "with CMYK pixels"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GByteArray) file = tiff_of(*state, cases[i].form);
        assert_image_refused(*state, file->data, file->len, cases[i].cause);
    }
}

static void a_stack_with_one_directory_is_refused(void **state) {
    const char *const texts[] = {"ImageJ=1.54\nimages=2\nframes=2\n", "ImageJ=1.54\nimages=12\n",
                                 "{\"shape\": [2, 16, 24], \"truncated\": true}",
                                 "ImageJ=1.54\nimages=1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GByteArray) file = tiff_of(*state, (form){.description = texts[i]});
        static const uint8_t frame[BLOCKS_WIDTH * BLOCKS_HEIGHT];
        g_byte_array_append(file, frame, sizeof frame);
        if (i + 1 < G_N_ELEMENTS(texts))
            assert_image_refused(*state, file->data, file->len, "with more than one page");
        else
            assert_blocks(*state, file, 3, "012345", 1e-7);
    }
}

/* The pixels follow the 8 bytes of the header. */
static void cut_and_damaged_files_are_refused(void **state) {
    const uint16_t methods[] = {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_autoptr(GByteArray) file = tiff_of(*state, (form){.compression = methods[i]});
        assert_every_cut_refused(*state, file);
        memset(file->data + 12, 0, 12);
        assert_undecodable(*state, file, "TIFF image");
    }
}

/* Returns the entry of a tag in a little-endian file's first directory. Its value is 8 bytes in. */
static uint8_t *entry_of(GByteArray *file, uint16_t tag) {
    uint8_t *entry = file->data + (file->data[4] | file->data[5] << 8) + 2;
    while ((entry[0] | entry[1] << 8) != tag)
        entry += 12;
    return entry;
}

static void too_many_pixels_are_refused_before_decoding(void **state) {
    g_autoptr(GByteArray) file = tiff_of(*state, (form){.compression = COMPRESSION_LZW});
    memset(entry_of(file, TIFFTAG_IMAGEWIDTH) + 8, 0xFF, 2);
    memset(entry_of(file, TIFFTAG_IMAGELENGTH) + 8, 0xFF, 2);
    assert_image_refused(*state, file->data, file->len, "4294836225 pixels");
}

static void libtiff_prints_nothing(void **state) {
    g_autoptr(GByteArray) file = tiff_of(*state, (form){.compression = COMPRESSION_LZW});
    entry_of(file, TIFFTAG_SAMPLEFORMAT)[1] = 0x70; /* an unknown tag draws a warning */
    g_autofree char *path = g_build_filename(*state, "stderr", NULL);
    g_autoptr(FILE) log = fopen(path, "w");
    const int own = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    assert_blocks(*state, file, 3, "012345", 1e-7);
    memset(file->data + 12, 0xFF, 12);
    assert_undecodable(*state, file, "cannot decode the TIFF image");
    dup2(own, STDERR_FILENO);
    close(own);
    assert_int_equal(lseek(fileno(log), 0, SEEK_END), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(every_way_of_storing_pixels_gives_the_same_picture),
        folder_test(measurements_in_any_unit_give_the_same_picture),
        folder_test(an_ordinary_deep_picture_keeps_its_levels),
        folder_test(a_hot_pixel_does_not_darken_the_rest),
        folder_test(pictures_are_turned_upright),
        folder_test(what_is_not_one_picture_is_named),
        folder_test(a_stack_with_one_directory_is_refused),
        folder_test(cut_and_damaged_files_are_refused),
        folder_test(too_many_pixels_are_refused_before_decoding),
        folder_test(libtiff_prints_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

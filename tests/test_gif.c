/* GIF files, which giflib writes. */
#include <gif_lib.h>

#include "support/blocks.h"
#include "support/check.h"
#include "support/folder.h"

typedef struct {
    bool interlaced, animated;
    int transparent; /* an index, or 0 for none */
    int left;        /* where the frame starts */
} form;

static int append(GifFileType *gif, const GifByteType *bytes, int size) {
    g_byte_array_append(gif->UserData, bytes, (guint)size);
    return size;
}

/* An animation's second frame is black. */
static GByteArray *gif_of(form f) {
    GByteArray *file = g_byte_array_new();
    GifColorType greys[8] = {0};
    for (int i = 0; i < 6; i++)
        greys[i] = (GifColorType){51 * i, 51 * i, 51 * i};
    GifFileType *gif = EGifOpen(file, append, NULL);
    gif->SWidth = BLOCKS_WIDTH;
    gif->SHeight = BLOCKS_HEIGHT;
    gif->SColorResolution = 8;
    gif->SColorMap = GifMakeMapObject(8, greys);
    for (int frame = 0; frame <= f.animated; frame++) {
        GifPixelType indices[BLOCKS_HEIGHT * BLOCKS_WIDTH], *next = indices;
        for (int y = 0; y < BLOCKS_HEIGHT; y++)
            for (int x = f.left; x < BLOCKS_WIDTH; x++)
                *next++ = frame ? 0 : blocks_grey(x, y) / 51;
        const GifImageDesc place = {f.left,       0,   BLOCKS_WIDTH - f.left, BLOCKS_HEIGHT,
                                    f.interlaced, NULL};
        assert_non_null(GifMakeSavedImage(gif, &(SavedImage){place, indices, 0, NULL}));
    }
    GraphicsControlBlock control = {.TransparentColor = f.transparent};
    if (f.transparent)
        assert_true(EGifGCBToSavedExtension(&control, gif, 0));
    GifFileType saved = *gif; /* EGifSpew closes it, but frees neither frames nor palette */
    assert_true(EGifSpew(gif));
    GifFreeSavedImages(&saved);
    GifFreeMapObject(saved.SColorMap);
    return file;
}

static void the_first_frame_is_read(void **state) {
    const struct {
        form form;
        const char *blocks;
    } cases[] = {{{0}, "012345"},
                 {{.interlaced = true}, "012345"},
                 {{.animated = true}, "012345"},
                 {{.transparent = 2}, "015345"},
                 {{.left = BLOCK}, "512545"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GByteArray) file = gif_of(cases[i].form);
        assert_blocks(*state, file, 3, cases[i].blocks, 1e-7);
        g_byte_array_set_size(file, file->len - 1); /* without the byte that ends it */
        assert_blocks(*state, file, 3, cases[i].blocks, 1e-7);
        assert_image_refused(*state, file->data, file->len - 1, "cut short");
        if (!cases[i].form.animated) /* which may end after any frame */
            assert_every_cut_refused(*state, file);
    }
}

static void sizes_that_the_pixels_do_not_fill_are_refused(void **state) {
    enum { SCREEN_SIZE_AT = 6, FRAME_HEIGHT_AT = 13 + 8 * 3 + 7 };
    g_autoptr(GByteArray) file = gif_of((form){0});
    file->data[FRAME_HEIGHT_AT]++;
    assert_undecodable(*state, file, "the GIF image is damaged");
    memset(file->data + SCREEN_SIZE_AT, 0xFF, 4);
    assert_image_refused(*state, file->data, file->len, "4294836225 pixels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(the_first_frame_is_read),
        folder_test(sizes_that_the_pixels_do_not_fill_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

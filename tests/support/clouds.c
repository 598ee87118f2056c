#include "support/clouds.h"

#include "formats/npy.h"
#include "support/check.h"
#include "support/normal.h"

enum { SIZE = 32 };

void cloud_write(const char *folder, const char *name, int kind, size_t count, size_t rows) {
    g_autofree char *own = g_build_filename(folder, name, NULL);
    assert_int_equal(g_mkdir_with_parents(own, 0777), 0);
    gsc_random noise = gsc_random_stream(g_str_hash(name), 1);
    g_autofree float *values = g_new(float, rows *SIZE);
    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; row < rows; row++) {
            gsc_random centre = gsc_random_stream((uint64_t)kind, 0);
            for (size_t k = 0; k < SIZE; k++)
                values[row * SIZE + k] =
                    (float)(gsc_random_normal(&centre) + gsc_random_normal(&noise));
        }
        g_autofree char *path = g_strdup_printf("%s/%zu.npy", own, i);
        assert_true(gsc_npy_write(path, (gsc_view){values, rows, SIZE}, NULL));
    }
}

#include "support/tiny.h"

#include "support/gratings.h"

int tiny_setup(void **state) {
    const int status = folder_setup(state);
    g_autofree char *data = g_build_filename(*state, "data", NULL);
    gratings_write(data, 1);
    folder_write(*state, "c.yaml",
                 "dataset.path: data\ntree: {branching: 3, depth: 1}\nsvm.c: 1\n"
                 "descriptor: {step: 12, wavelengths: 8, blurs: 2, radii: 4}\n"
                 "dictionary: {rounds: 2, share: 1}\n",
                 -1);
    return status;
}

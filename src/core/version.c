#include <gsc/core.h>

const char *gsc_version(void) {
    return GSC_VERSION;
}

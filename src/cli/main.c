#include <stdio.h>

#include <gsc/gsc.h>

int main(void) {
    printf("gsc %s\n", gsc_version());
    return 0;
}

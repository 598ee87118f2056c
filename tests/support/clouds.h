/* Data sets of a few descriptors an image, for descriptor.type=npy. */
#pragma once

#include <stddef.h>

/* Writes folder/name/0.npy and so on. Each holds `rows` descriptors of 32 values, which are unit
 * noise about a centre. `kind` fixes the centre, and `name` the noise. */
void cloud_write(const char *folder, const char *name, int kind, size_t count, size_t rows);

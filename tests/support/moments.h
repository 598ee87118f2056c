/* Killing gsc at an exact place, whatever its speed. A moment is the start of a system call that
 * writes, renames, removes or locks. A kill between two such calls leaves what one at the second
 * leaves, or an empty temporary file less. Only the main thread counts, so give --threads 1. */
#pragma once

#include <stddef.h>

/* Runs gsc as process_start does, wants it to succeed, and returns its number of moments. */
size_t moments_count(const char *folder, const char *arguments);

/* Sends SIGKILL at that moment, counted from 0, and wants the process to get that far. */
void moments_kill(const char *folder, const char *arguments, size_t moment);

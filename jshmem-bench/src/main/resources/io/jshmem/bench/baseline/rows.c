/* What the rows share: the state of the one now running, its buffers, and the checks on its data. */
#include "baseline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE 4096

const struct row *row;
int this_pe, n_pes, lead, partner, successor;
enum then then;
char *source, *dest;
volatile long sink;
const int *sending;
const struct trial *running;

static size_t source_size;

void fail(const char *what) {
    fprintf(stderr, "baseline: PE %d: %s\n", this_pe, what);
    fflush(stderr);
    shmem_global_exit(1);
    exit(1);
}

bool routine_is(const char *name) {
    return strcmp(row->routine, name) == 0;
}

bool method_is(const char *name) {
    return strcmp(row->method, name) == 0;
}

bool is_sender(int pe) {
    return pe >= 0 && sending[pe];
}

void call_untimed(int calls) {
    if (!running->calling) return;
    running->loop(calls);
    if (running->finish) running->finish();
    if (running->after) running->after();
}

int verification_rounds(void) {
    return row->bytes <= 65536 ? 16 : 4;
}

void expect(long expected, long actual, const char *what) {
    if (expected != actual) {
        char message[200];
        snprintf(message, sizeof message, "wrong result: %s is %ld, but should be %ld", what, actual, expected);
        fail(message);
    }
}

static char payload(int pe, size_t at) {
    return (char) (((at + 1) * 0x9E3779B1u + (size_t) pe * 0x85EBCA6Bu) >> 24 | 1);
}

void check_payload(size_t at, int pe, size_t from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        expect(payload(pe, from + i), dest[at + i], "a byte of the destination");
    }
}

void fill_source(int turn) {
    for (size_t at = 0; at < source_size; at++) source[at] = payload(this_pe + turn * n_pes, at);
}

bool allocate(size_t source_bytes, size_t dest_bytes) {
    source = shmem_align(PAGE, source_bytes);
    dest = shmem_align(PAGE, dest_bytes);
    if (source == NULL || dest == NULL) return false;
    source_size = source_bytes;
    fill_source(0);
    memset(dest, 0, dest_bytes);
    return true;
}

void set_element(void *array, size_t index, long value) {
    switch (row->storage) {
    case AS_BYTE: ((signed char *) array)[index] = (signed char) value; break;
    case AS_SHORT: ((short *) array)[index] = (short) value; break;
    case AS_INT: ((int *) array)[index] = (int) value; break;
    case AS_FLOAT: ((float *) array)[index] = (float) value; break;
    case AS_DOUBLE: ((double *) array)[index] = (double) value; break;
    default: ((long *) array)[index] = value;
    }
}

void check_element(const void *array, size_t index, long expected) {
    const char *what = "an element";
    switch (row->storage) {
    case AS_BYTE: expect((signed char) expected, ((const signed char *) array)[index], what); break;
    case AS_SHORT: expect((short) expected, ((const short *) array)[index], what); break;
    case AS_INT: expect((int) expected, ((const int *) array)[index], what); break;
    case AS_FLOAT: expect(expected, (long) ((const float *) array)[index], what); break;
    case AS_DOUBLE: expect(expected, (long) ((const double *) array)[index], what); break;
    default: expect(expected, ((const long *) array)[index], what);
    }
}

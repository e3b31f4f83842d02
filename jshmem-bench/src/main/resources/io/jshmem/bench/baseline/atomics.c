/* Atomics on 32-bit and 64-bit integers. */
#include "baseline.h"

#include <string.h>

#define START 6
#define OPERAND 3
#define RANDOM_CALLS 256

/* Call i goes to element i & index_mask of pes[i & pe_mask]. */
static int index_mask, pe_mask, pes[RANDOM_CALLS];

#define CELL(type) ((type *) dest + (i & index_mask))
#define OLD(type) ((type *) source + (i & index_mask))
#define PE pes[i & pe_mask]

/* The bitwise routines exist for the fixed-width names only. */
#define BLOCKING(type, bits)                                                                                           \
    LOOP(fetch_##type, sum += shmem_##type##_atomic_fetch(CELL(type), PE))                                             \
    LOOP(set_##type, shmem_##type##_atomic_set(CELL(type), OPERAND, PE))                                               \
    LOOP(compare_swap_##type, sum += shmem_##type##_atomic_compare_swap(CELL(type), START, START, PE))                 \
    LOOP(swap_##type, sum += shmem_##type##_atomic_swap(CELL(type), OPERAND, PE))                                      \
    LOOP(fetch_inc_##type, sum += shmem_##type##_atomic_fetch_inc(CELL(type), PE))                                     \
    LOOP(inc_##type, shmem_##type##_atomic_inc(CELL(type), PE))                                                        \
    LOOP(fetch_add_##type, sum += shmem_##type##_atomic_fetch_add(CELL(type), OPERAND, PE))                            \
    LOOP(add_##type, shmem_##type##_atomic_add(CELL(type), OPERAND, PE))                                               \
    LOOP(fetch_and_##type, sum += shmem_##bits##_atomic_fetch_and(CELL(bits##_t), OPERAND, PE))                        \
    LOOP(and_##type, shmem_##bits##_atomic_and(CELL(bits##_t), OPERAND, PE))                                           \
    LOOP(fetch_or_##type, sum += shmem_##bits##_atomic_fetch_or(CELL(bits##_t), OPERAND, PE))                          \
    LOOP(or_##type, shmem_##bits##_atomic_or(CELL(bits##_t), OPERAND, PE))                                             \
    LOOP(fetch_xor_##type, sum += shmem_##bits##_atomic_fetch_xor(CELL(bits##_t), OPERAND, PE))                        \
    LOOP(xor_##type, shmem_##bits##_atomic_xor(CELL(bits##_t), OPERAND, PE))
BLOCKING(int, int32) BLOCKING(long, int64)

#if HAVE_1_5
#define NONBLOCKING(type, bits)                                                                                        \
    LOOP(fetch_nbi_##type, shmem_##type##_atomic_fetch_nbi(OLD(type), CELL(type), PE))                                 \
    LOOP(compare_swap_nbi_##type, shmem_##type##_atomic_compare_swap_nbi(OLD(type), CELL(type), START, START, PE))     \
    LOOP(swap_nbi_##type, shmem_##type##_atomic_swap_nbi(OLD(type), CELL(type), OPERAND, PE))                          \
    LOOP(fetch_inc_nbi_##type, shmem_##type##_atomic_fetch_inc_nbi(OLD(type), CELL(type), PE))                         \
    LOOP(fetch_add_nbi_##type, shmem_##type##_atomic_fetch_add_nbi(OLD(type), CELL(type), OPERAND, PE))                \
    LOOP(fetch_and_nbi_##type, shmem_##bits##_atomic_fetch_and_nbi(OLD(bits##_t), CELL(bits##_t), OPERAND, PE))        \
    LOOP(fetch_or_nbi_##type, shmem_##bits##_atomic_fetch_or_nbi(OLD(bits##_t), CELL(bits##_t), OPERAND, PE))          \
    LOOP(fetch_xor_nbi_##type, shmem_##bits##_atomic_fetch_xor_nbi(OLD(bits##_t), CELL(bits##_t), OPERAND, PE))
NONBLOCKING(int, int32) NONBLOCKING(long, int64)
#endif

/* What a routine does to an element. */
enum effect { KEEPS, SETS, INCREMENTS, ADDS, ANDS, ORS, XORS };

#define ENTRY(name, effect, needs_quiet) {"shmem_atomic_" #name, name##_int, name##_long, effect, needs_quiet}

static const struct atomic {
    const char *routine;
    void (*on_int)(int), (*on_long)(int);
    enum effect effect;
    bool needs_quiet;
} atomics[] = {
    ENTRY(fetch, KEEPS, false),           ENTRY(set, SETS, true),
    ENTRY(compare_swap, KEEPS, false),    ENTRY(swap, SETS, false),
    ENTRY(fetch_inc, INCREMENTS, false),  ENTRY(inc, INCREMENTS, true),
    ENTRY(fetch_add, ADDS, false),        ENTRY(add, ADDS, true),
    ENTRY(fetch_and, ANDS, false),        ENTRY(and, ANDS, true),
    ENTRY(fetch_or, ORS, false),          ENTRY(or, ORS, true),
    ENTRY(fetch_xor, XORS, false),        ENTRY(xor, XORS, true),
#if HAVE_1_5
    ENTRY(fetch_nbi, KEEPS, true),        ENTRY(compare_swap_nbi, KEEPS, true),
    ENTRY(swap_nbi, SETS, true),          ENTRY(fetch_inc_nbi, INCREMENTS, true),
    ENTRY(fetch_add_nbi, ADDS, true),     ENTRY(fetch_and_nbi, ANDS, true),
    ENTRY(fetch_or_nbi, ORS, true),       ENTRY(fetch_xor_nbi, XORS, true),
#endif
    {0}};

static const struct atomic *atomic;

static int random_pe(int caller, int i) {
    uint64_t bits = ((uint64_t) caller * RANDOM_CALLS + (uint64_t) i + 1) * 0x9E3779B97F4A7C15u;
    return (int) (((bits ^ bits >> 31) * 0xBF58476D1CE4E5B9u >> 33) % (uint64_t) n_pes);
}

static long value_after(long start, long hits) {
    if (hits == 0) return start;
    switch (atomic->effect) {
    case SETS: return OPERAND;
    case INCREMENTS: return start + hits;
    case ADDS: return start + hits * OPERAND;
    case ANDS: return start & OPERAND;
    case ORS: return start | OPERAND;
    case XORS: return hits % 2 ? start ^ OPERAND : start;
    default: return start;
    }
}

static int cells(void) {
    return index_mask ? row->batch : 1;
}

static void verify(long calls) {
    long hits = 0;
    if (method_is("random_pe")) {
        for (int caller = 0; caller < n_pes; caller++) {
            for (int i = 0; i < RANDOM_CALLS; i++) hits += random_pe(caller, i) == this_pe ? calls / RANDOM_CALLS : 0;
        }
    } else if (method_is("contended")) {
        hits = this_pe == n_pes - 1 ? calls * n_pes : 0;
    } else if (method_is("latency") ? partner == lead : is_sender(partner)) {
        hits = calls / cells();
    }
    for (int cell = 0; cell < cells(); cell++) check_element(dest, (size_t) cell, value_after(START, hits));
}

/* The lead makes one call on a fresh value. A compare-swap does not expect that one, and must leave it. */
static void verify_calls(int round) {
    long value = 42 + round;
    /* The timed call writes what it expects, so it cannot show that a compare-swap ever writes. */
    bool swaps = routine_is("shmem_atomic_compare_swap") && round % 2 == 0;
    set_element(dest, 0, value);
    shmem_barrier_all();
    if (this_pe == lead) {
        if (!swaps) call_untimed(1);
        else if (row->storage == AS_LONG) sink = shmem_long_atomic_compare_swap((long *) dest, value, value + 1, pes[0]);
        else sink = shmem_int_atomic_compare_swap((int *) dest, (int) value, (int) value + 1, pes[0]);
        shmem_quiet();
        if (strstr(row->routine, "_nbi")) check_element(source, 0, value);
        else if (!atomic->needs_quiet) expect(value, sink, "the old value");
    }
    shmem_sync_all();
    bool target = method_is("random_pe") ? random_pe(lead, 0) == this_pe
                  : method_is("contended") ? this_pe == n_pes - 1
                                           : partner == lead;
    if (target) check_element(dest, 0, swaps ? value + 1 : value_after(value, 1));
}

bool prepare_atomic(struct trial *trial) {
    for (atomic = atomics; atomic->routine && !routine_is(atomic->routine);) atomic++;
    if (atomic->routine == NULL || (row->storage != AS_INT && row->storage != AS_LONG)) return false;
#if defined(OSHMEM_MAJOR_VERSION) && OSHMEM_MAJOR_VERSION < 5
    /* Open MPI 4 writes eight bytes of result for a 32-bit compare-swap, over its own stack. */
    if (row->storage == AS_INT && routine_is("shmem_atomic_compare_swap")) return false;
#endif
    index_mask = pe_mask = 0;
    pes[0] = partner;
    trial->calling = true;
    if (method_is("latency")) {
        trial->calling = this_pe == lead;
        then = atomic->needs_quiet ? QUIET : NOTHING;
    } else if (method_is("contended")) {
        pes[0] = n_pes - 1;
        trial->before = shmem_barrier_all;
        then = atomic->needs_quiet ? QUIET : NOTHING;
    } else if (method_is("rate") || method_is("distinct")) {
        trial->calling = is_sender(this_pe);
        index_mask = -1;
        *(method_is("rate") ? &trial->finish : &trial->after) = shmem_quiet;
    } else if (method_is("random_pe")) {
        pe_mask = RANDOM_CALLS - 1;
        for (int i = 0; i < RANDOM_CALLS; i++) pes[i] = random_pe(this_pe, i);
        bool quiet = routine_is("shmem_atomic_add") || routine_is("shmem_atomic_compare_swap") ||
                     routine_is("shmem_atomic_fetch_nbi");
        then = quiet ? QUIET : NOTHING;
        trial->after = shmem_quiet;
    } else {
        return false;
    }
    size_t size = row->width * (size_t) cells();
    if (!allocate(size, size)) return false;
    for (int cell = 0; cell < cells(); cell++) set_element(dest, (size_t) cell, START);
    trial->loop = row->storage == AS_INT ? atomic->on_int : atomic->on_long;
    trial->combine = method_is("rate") ? SUMMED_RATE : MEAN;
    trial->verify = verify;
    trial->verify_calls = verify_calls;
    trial->verification_rounds = 8;
    return true;
}

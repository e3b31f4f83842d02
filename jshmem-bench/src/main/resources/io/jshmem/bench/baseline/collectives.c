/* Collectives on all PEs, in the active-set forms, which OpenSHMEM 1.4 and 1.5 both have. */
#define _POSIX_C_SOURCE 200809L

#include "baseline.h"

#include <limits.h>
#include <time.h>

/* Calls alternate between work arrays, as a PE may enter the next collective while another is still in the last. */
#define TURNS 2

static long *syncs;
static unsigned turn;
static size_t count, work_bytes;
static ptrdiff_t stride;

#define SYNC (syncs + turn++ % TURNS * SHMEM_SYNC_SIZE)
#define ALL 0, 0, n_pes

LOOP(barrier_all, shmem_barrier_all())
LOOP(sync_all, shmem_sync_all())
LOOP(barrier, shmem_barrier(ALL, syncs))

/* Ours writes the root's own destination too, as a team's broadcast does; an active set's does not. */
#define MOVING(bits)                                                                                                   \
    LOOP(broadcast##bits, shmem_broadcast##bits(dest, source, count, 0, ALL, SYNC))                                    \
    LOOP(collect##bits, shmem_collect##bits(dest, source, count, ALL, SYNC))                                           \
    LOOP(fcollect##bits, shmem_fcollect##bits(dest, source, count, ALL, SYNC))                                         \
    LOOP(alltoall##bits, shmem_alltoall##bits(dest, source, count, ALL, SYNC))                                         \
    LOOP(alltoalls##bits, shmem_alltoalls##bits(dest, source, stride, stride, count, ALL, SYNC))
MOVING(32) MOVING(64)

/* The work arrays lie behind the source. */
#define REDUCTION(op, type)                                                                                            \
    LOOP(op##_##type, type *work = (type *) (source + row->bytes + turn % TURNS * work_bytes);                         \
         shmem_##type##_##op##_to_all((type *) dest, (type *) source, (int) count, ALL, work, SYNC))
#define ARITHMETIC(type) REDUCTION(max, type) REDUCTION(min, type) REDUCTION(sum, type) REDUCTION(prod, type)
#define INTEGER(type) ARITHMETIC(type) REDUCTION(and, type) REDUCTION(or, type) REDUCTION(xor, type)
INTEGER(short) INTEGER(int) INTEGER(long) ARITHMETIC(float) ARITHMETIC(double)

enum op { AND, OR, XOR, MAX, MIN, SUM, PROD, OPS };

#define INTEGERS(op) NULL, op##_short, op##_int, op##_long
#define BITWISE(op) {"shmem_" #op "_reduce", {INTEGERS(op)}}
#define NUMERIC(op) {"shmem_" #op "_reduce", {INTEGERS(op), op##_float, op##_double}}

/* By enum op, and the loops by enum storage. */
static const struct {
    const char *routine;
    void (*loops[AS_PAIR + 1])(int);
} reductions[OPS] = {BITWISE(and), BITWISE(or), BITWISE(xor), NUMERIC(max), NUMERIC(min), NUMERIC(sum), NUMERIC(prod)};

static enum op op;

/* The number of times that the source has been refilled. */
static int changes;

static long operand(int pe, size_t element) {
    size_t place = (element + 1) % (size_t) n_pes;
    if (place == (size_t) pe) return 3 + 2 * (long) ((element + (size_t) changes) % 7);
    return (place + 1) % (size_t) n_pes == (size_t) pe ? 1 - changes % 2 : 1;
}

static void refill(void) {
    changes++;
    if (op == OPS) fill_source(changes);
    for (size_t element = 0; op != OPS && element < count; element++) set_element(source, element, operand(this_pe, element));
}

static void refill_and_meet(void) {
    refill();
    shmem_barrier_all();
}

static long apply(long left, long right) {
    switch (op) {
    case AND: return left & right;
    case OR: return left | right;
    case XOR: return left ^ right;
    case MAX: return left > right ? left : right;
    case MIN: return left < right ? left : right;
    case SUM: return left + right;
    default: return left * right;
    }
}

static void verify_reduction(long calls) {
    (void) calls;
    for (size_t element = 0; element < count; element++) {
        long expected = operand(0, element);
        for (int pe = 1; pe < n_pes; pe++) expected = apply(expected, operand(pe, element));
        check_element(dest, element, expected);
    }
}

static bool prepare_reduction(struct trial *trial) {
    for (op = AND; op < OPS && !routine_is(reductions[op].routine);) op++;
    count = row->bytes / row->width;
    if (op == OPS || row->is_unsigned || count > INT_MAX || reductions[op].loops[row->storage] == NULL) return false;
    work_bytes = (count / 2 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE) * row->width;
    if (!allocate(row->bytes + TURNS * work_bytes, row->bytes)) return false;
    for (size_t element = 0; element < count; element++) set_element(source, element, operand(this_pe, element));
    trial->loop = reductions[op].loops[row->storage];
    trial->verify = verify_reduction;
    return true;
}

static void verify_moved(long calls) {
    (void) calls;
    size_t bytes = row->bytes, gap = row->width * row->stride;
    if (routine_is("shmem_broadcast")) {
        if (this_pe != 0) check_payload(0, changes * n_pes, 0, bytes);
    } else if (stride) {
        for (size_t element = 0; element < count * (size_t) n_pes; element++) {
            check_payload(element * gap, (int) (element / count) + changes * n_pes, ((size_t) this_pe * count + element % count) * gap, row->width);
        }
    } else {
        size_t from = routine_is("shmem_alltoall") ? (size_t) this_pe * bytes : 0;
        for (int pe = 0; pe < n_pes; pe++) check_payload((size_t) pe * bytes, pe + changes * n_pes, from, bytes);
    }
}

static bool prepare_moving(struct trial *trial) {
    stride = (ptrdiff_t) row->stride;
    size_t unit = stride ? row->width : row->bytes % 8 ? 4 : 8;
    if ((unit != 4 && unit != 8) || row->bytes % unit) return false;
#define SIZED(name) routine_is("shmem_" #name) ? (unit == 4 ? name##32 : name##64)
    trial->loop = SIZED(broadcast) : SIZED(collect) : SIZED(fcollect) : SIZED(alltoall) : SIZED(alltoalls) : NULL;
    if (trial->loop == NULL) return false;
    count = row->bytes / unit;
    size_t all = row->bytes * (size_t) n_pes * (stride ? row->stride : 1);
    trial->verify = verify_moved;
    return allocate(stride || routine_is("shmem_alltoall") ? all : row->bytes, routine_is("shmem_broadcast") ? row->bytes : all);
}

/* The active-set calls may write a destination as soon as any PE has entered, so a barrier separates the rounds. */
static void verify_data(int round) {
    (void) round;
    refill_and_meet();
    call_untimed(1);
    (op == OPS ? verify_moved : verify_reduction)(0);
}

/* One PE arrives late, and the others must then see what it wrote before it arrived. */
static void verify_barrier(int round) {
    int late = round % n_pes;
    if (this_pe == late) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        *(volatile long *) dest = round;
    }
    call_untimed(1);
    expect(round, shmem_long_g((long *) dest, late), "the stamp of the PE that arrived last");
}

bool prepare_collective(struct trial *trial) {
    if (!method_is("latency") && !method_is("separated") && !method_is("last_pe")) return false;
    changes = 0;
    if (syncs == NULL && (syncs = shmem_malloc(TURNS * SHMEM_SYNC_SIZE * sizeof *syncs)) == NULL) return false;
    struct trial made = {.calling = true, .combine = FIRST};
    made.loop = routine_is("shmem_barrier_all") ? barrier_all
                : routine_is("shmem_sync_all")  ? sync_all
                : routine_is("shmem_barrier")   ? barrier
                                                : NULL;
    if (made.loop == NULL && !prepare_reduction(&made) && !prepare_moving(&made)) return false;
    if (!made.verify && !allocate(sizeof(long), sizeof(long))) return false;
    made.verify_calls = made.verify ? verify_data : verify_barrier;
    made.verification_rounds = made.verify ? verification_rounds() / 2 : 8;
    if (method_is("last_pe")) {
        made.before = refill_and_meet;
        made.combine = SLOWEST;
    }
    for (int i = 0; i < TURNS * SHMEM_SYNC_SIZE; i++) syncs[i] = SHMEM_SYNC_VALUE;
    if (method_is("separated")) {
        made.before = shmem_barrier_all;
        made.combine = MEAN;
    }
    *trial = made;
    return true;
}

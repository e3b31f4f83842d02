/*
 * The C versions of the kernels in io.jshmem.bench.kernels, for bench --programs. Each does the same work and makes the
 * same check as its Java class. The arguments are PROGRAM SIZE ROUNDS.
 */
#define _XOPEN_SOURCE 700
#include <math.h>
#include <sched.h>
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int me, pes, rounds;
static double start_ns, kernel_ns;

static void check(int holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "wrong result on PE %d: %s\n", me, otherwise);
        shmem_global_exit(1);
    }
}

static void *allocated(void *memory) {
    if (!memory) {
        fprintf(stderr, "PE %d is out of memory; for the symmetric heap, raise SHMEM_SYMMETRIC_SIZE\n", me);
        shmem_global_exit(1);
        exit(1);
    }
    return memory;
}

/* Touches every page, so that no page fault of the set-up falls into the timed region. */
static void *zeros(size_t count, size_t size) {
    void *memory = NULL;
    if (posix_memalign(&memory, 64, count * size) != 0) memory = NULL;
    return memset(allocated(memory), 0, count * size);
}

static void *symmetric_zeros(size_t count, size_t size) {
    void *memory = memset(allocated(shmem_malloc(count * size)), 0, count * size);
    shmem_barrier_all();
    return memory;
}

static uint64_t random_bits(int pe, uint64_t index) {
    uint64_t bits = (((uint64_t) pe << 44) + index + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93u;
    return bits ^ (bits >> 32);
}

static long below(uint64_t bits, uint64_t bound) {
    return (long) (((__uint128_t) bits * bound) >> 64);
}

/* Reductions alternate between two sets of buffers, so that they need no barrier between them. */
static struct reduction {
    long sync[SHMEM_REDUCE_SYNC_SIZE];
    double work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 1], source, result;
} *reductions;

static double reduce(void (*to_all)(double *, const double *, int, int, int, int, double *, long *), double value) {
    static int turn;
    struct reduction *buffers = &reductions[turn ^= 1];
    buffers->source = value;
    to_all(&buffers->result, &buffers->source, 1, 0, 0, pes, buffers->work, buffers->sync);
    return buffers->result;
}

static void check_sum_is_zero(uint64_t value, const char *otherwise) {
    unsigned long *total = symmetric_zeros(1, sizeof *total);
    shmem_ulong_atomic_add(total, value, 0);
    shmem_barrier_all();
    check(*total == 0, otherwise);
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static void start_clock(void) {
    shmem_barrier_all();
    start_ns = now_ns();
}

static void stop_clock(void) {
    kernel_ns = reduce(shmem_double_max_to_all, now_ns() - start_ns);
}

/*
 * Aggregation. A PE collects words in a buffer for each destination, and puts a full buffer into the next of its slots
 * there. The slot's flag follows, with the batch's number and length. The receiver returns a credit for each batch that
 * it has handled. An empty batch ends a round.
 */
enum { BATCH_WORDS = 2048, SLOTS = 4, LENGTH_BITS = 16 };

struct channel {
    long *slots, *flags, *credits; /* symmetric */
    long *buffers, *lengths, *sent, *handled;
    int ended;
    void (*handle)(const long *words, long length, int sender);
    /* The only channel that the handler may push to, or NULL. Its own handler must push nothing. */
    struct channel *replies;
};

static struct channel open_channel(void (*handle)(const long *, long, int), struct channel *replies) {
    struct channel channel = {.handle = handle, .replies = replies};
    channel.slots = symmetric_zeros((size_t) pes * SLOTS * BATCH_WORDS, sizeof(long));
    channel.flags = symmetric_zeros((size_t) pes * SLOTS, sizeof(long));
    channel.credits = symmetric_zeros(pes, sizeof(long));
    channel.buffers = zeros((size_t) pes * BATCH_WORDS, sizeof(long));
    channel.lengths = zeros(pes, sizeof(long));
    channel.sent = zeros(pes, sizeof(long));
    channel.handled = zeros(pes, sizeof(long));
    return channel;
}

/* Handles the batches that have arrived, and returns their number. */
static int receive(struct channel *channel) {
    int batches = channel->replies ? receive(channel->replies) : 0;
    for (int pe = 0; pe < pes; pe++) {
        long slot = (long) pe * SLOTS + channel->handled[pe] % SLOTS;
        if (shmem_long_test(&channel->flags[slot], SHMEM_CMP_GE, (channel->handled[pe] + 1) << LENGTH_BITS)) {
            long length = __atomic_load_n(&channel->flags[slot], __ATOMIC_ACQUIRE) & ((1 << LENGTH_BITS) - 1);
            channel->handle(channel->slots + slot * BATCH_WORDS, length, pe);
            channel->ended += length == 0;
            shmem_fence();
            shmem_long_p(&channel->credits[me], ++channel->handled[pe], pe);
            batches++;
        }
    }
    return batches;
}

static void receive_or_idle(struct channel *channel) {
    static unsigned idle;
    if (!receive(channel) && ++idle % 64 == 0) {
        /* Some libraries poll the network only in a blocking call, and PEs may outnumber cores. */
        shmem_long_g(channel->credits, (me + 1) % pes);
        sched_yield();
    }
}

static void send_batch(struct channel *channel, int pe) {
    while (!shmem_long_test(&channel->credits[pe], SHMEM_CMP_GT, channel->sent[pe] - SLOTS)) receive_or_idle(channel);
    long slot = (long) me * SLOTS + channel->sent[pe] % SLOTS, length = channel->lengths[pe];
    shmem_long_put(channel->slots + slot * BATCH_WORDS, channel->buffers + (long) pe * BATCH_WORDS, length, pe);
    shmem_fence();
    shmem_long_p(&channel->flags[slot], ++channel->sent[pe] << LENGTH_BITS | length, pe);
    channel->lengths[pe] = 0;
    receive(channel);
}

/* Returns the place for the next item to a PE. All items of a channel have the same number of words. */
static inline long *push(struct channel *channel, int words, int pe) {
    if (channel->lengths[pe] == BATCH_WORDS) send_batch(channel, pe);
    long length = channel->lengths[pe];
    channel->lengths[pe] = length + words;
    return channel->buffers + (long) pe * BATCH_WORDS + length;
}

/* Returns when every PE has handled all items of this round, and their replies. */
static void drain(struct channel *channel) {
    for (int pe = 0; pe < pes; pe++) {
        if (channel->lengths[pe] > 0) send_batch(channel, pe);
        send_batch(channel, pe);
    }
    while (channel->ended < pes) receive_or_idle(channel);
    channel->ended = 0;
    if (channel->replies) drain(channel->replies);
    else shmem_barrier_all();
}

/* Each program returns the items that one PE handles in one round. */

enum { BINS = 100000 };
static long *bin_counts;

static void count_bins(const long *words, long length, int sender) {
    for (long i = 0; i < length; i++) bin_counts[words[i]]++;
}

static long histogram(int updates, int aggregate) {
    int *bins = zeros(updates, sizeof(int)), *owners = zeros(updates, sizeof(int));
    for (int i = 0; i < updates; i++) {
        int key = (int) below(random_bits(me, i), (long) BINS * pes);
        bins[i] = key / pes;
        owners[i] = key % pes;
    }
    bin_counts = symmetric_zeros(BINS, sizeof(long));
    struct channel channel = open_channel(count_bins, NULL);
    start_clock();
    for (int round = 0; round < rounds; round++) {
        if (aggregate) {
            for (int i = 0; i < updates; i++) *push(&channel, 1, owners[i]) = bins[i];
            drain(&channel);
        } else {
            for (int i = 0; i < updates; i++) shmem_long_atomic_inc(&bin_counts[bins[i]], owners[i]);
            shmem_barrier_all();
        }
    }
    stop_clock();
    uint64_t difference = 0;
    for (int i = 0; i < updates; i++) difference += rounds * random_bits(owners[i], bins[i]);
    for (int bin = 0; bin < BINS; bin++) difference -= bin_counts[bin] * random_bits(me, bin);
    check_sum_is_zero(difference, "the counts differ from the updates");
    return updates;
}

enum { ENTRIES = 1 << 17 };
static long *entries, *gathered;
static struct channel answers;

static void answer(const long *words, long length, int sender) {
    for (long i = 0; i < length; i += 2) {
        long *item = push(&answers, 2, sender);
        item[0] = words[i];
        item[1] = entries[words[i + 1]];
    }
}

static void store_answers(const long *words, long length, int sender) {
    for (long i = 0; i < length; i += 2) gathered[words[i]] = words[i + 1];
}

static long index_gather(int gets) {
    long *indices = zeros(gets, sizeof(long));
    gathered = zeros(gets, sizeof(long));
    entries = symmetric_zeros(ENTRIES, sizeof(long));
    for (int i = 0; i < ENTRIES; i++) entries[i] = 3 * ((long) me * ENTRIES + i) + 1;
    for (int i = 0; i < gets; i++) indices[i] = below(random_bits(me, i), (long) ENTRIES * pes);
    answers = open_channel(store_answers, NULL);
    struct channel requests = open_channel(answer, &answers);
    start_clock();
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < gets; i++) {
            long *item = push(&requests, 2, (int) (indices[i] / ENTRIES));
            item[0] = i;
            item[1] = indices[i] % ENTRIES;
        }
        drain(&requests);
    }
    stop_clock();
    for (int i = 0; i < gets; i++) check(gathered[i] == 3 * indices[i] + 1, "a gathered entry is wrong");
    return gets;
}

static long integer_sort(int count) {
    enum { RANGE = 1 << 14 };
    int *inbox = allocated(shmem_malloc(16 * sizeof(int) * count));
    long *filled = symmetric_zeros(1, sizeof(long));
    int *ends = zeros(pes, sizeof(int)), *sorted = zeros(count + count / 4, sizeof(int)), *keys = NULL;
    int mine = 0, lowest = me * RANGE;
    const int buckets = pes, my_pe = me;
    start_clock();
    for (int round = 0; round < rounds; round++) {
        free(keys);
        keys = allocated(malloc(count * sizeof(int)));
        int *bucketed = allocated(malloc(count * sizeof(int))), *counts = zeros(RANGE, sizeof(int));
        for (int i = 0; i < count; i++) keys[i] = (int) below(random_bits(my_pe, i), (long) RANGE * buckets);
        memset(ends, 0, pes * sizeof(int));
        for (int i = 0; i < count; i++) ends[keys[i] / RANGE]++;
        for (int pe = 0, start = 0; pe < pes; pe++) {
            int length = ends[pe];
            ends[pe] = start;
            start += length;
        }
        for (int i = 0; i < count; i++) bucketed[ends[keys[i] / RANGE]++] = keys[i];
        for (int step = 0; step < pes; step++) {
            int pe = (me + step) % pes, start = pe == 0 ? 0 : ends[pe - 1], length = ends[pe] - start;
            shmem_int_put(inbox + shmem_long_atomic_fetch_add(filled, length, pe), bucketed + start, length, pe);
        }
        shmem_barrier_all();
        mine = (int) *filled;
        *filled = 0;
        check(mine <= count + count / 4, "this PE received too many keys");
        for (int i = 0; i < mine; i++) counts[inbox[i] - lowest]++;
        for (int key = 0, next = 0; key < RANGE; key++) {
            for (int end = next + counts[key]; next < end; next++) sorted[next] = lowest + key;
        }
        free(bucketed);
        free(counts);
        shmem_sync_all();
    }
    stop_clock();
    uint64_t difference = 0;
    for (int i = 0; keys && i < count; i++) difference += random_bits(0, keys[i]);
    for (int i = 0, previous = lowest; i < mine; previous = sorted[i++]) {
        check(previous <= sorted[i] && sorted[i] < lowest + RANGE, "a key is out of order or belongs to another PE");
        difference -= random_bits(0, sorted[i]);
    }
    check_sum_is_zero(difference, "the sorted keys differ from those that were drawn");
    return count;
}

static void relax(const double *restrict from, double *restrict to, long tile) {
    long width = tile + 2;
    for (long row = 1; row <= tile; row++) {
        for (long i = row * width + 1; i <= row * width + tile; i++) {
            to[i] = 0.25 * (from[i - width] + from[i + width] + from[i - 1] + from[i + 1]);
        }
    }
}

/* The edges are packed, since many libraries send a strided put element by element. */
static long stencil(long tile, void *(*allocate)(size_t, size_t)) {
    enum { STEPS = 80, PERIODS = 3 };
    int rows = (int) sqrt(pes), parity = 0;
    while (pes % rows != 0) rows--;
    int columns = pes / rows, my_row = me / columns, my_column = me % columns;
    /* North, south, west and east. Sides s and s ^ 1 face each other. */
    const int neighbours[] = {(me + pes - columns) % pes, (me + columns) % pes,
                              my_row * columns + (me + columns - 1) % columns, my_row * columns + (me + 1) % columns};
    long width = tile + 2;
    const long edges[] = {width + 1, tile * width + 1, width + 1, width + tile};
    const long rims[] = {1, (tile + 1) * width + 1, width, width + tile + 1}, strides[] = {1, 1, width, width};
    double *cells = allocate(width * width, sizeof(double)), *next = allocate(width * width, sizeof(double));
    double *halos = symmetric_zeros(8 * tile, sizeof(double)), *packed = zeros(tile, sizeof(double));
    double *row_wave = zeros(width, sizeof(double)), *column_wave = zeros(width, sizeof(double));
    double row_angle = 2 * M_PI * PERIODS / (rows * tile), column_angle = 2 * M_PI * PERIODS / (columns * tile);
    for (long i = 0; i < width; i++) {
        row_wave[i] = sin(row_angle * (my_row * tile + i));
        column_wave[i] = sin(column_angle * (my_column * tile + i));
    }
    start_clock();
    for (int round = 0; round < rounds; round++) {
        for (long row = 1; row <= tile; row++) {
            for (long i = 1; i <= tile; i++) cells[row * width + i] = row_wave[row] * column_wave[i];
        }
        for (int step = 0; step < STEPS; step++, parity ^= 1) {
            double *halo = halos + parity * 4 * tile, *done = next;
            for (int side = 0; side < 4; side++) {
                for (long i = 0; i < tile; i++) packed[i] = cells[edges[side] + i * strides[side]];
                shmem_double_put(halo + (side ^ 1) * tile, packed, tile, neighbours[side]);
            }
            shmem_barrier_all();
            for (int side = 0; side < 4; side++) {
                for (long i = 0; i < tile; i++) cells[rims[side] + i * strides[side]] = halo[side * tile + i];
            }
            relax(cells, next, tile);
            next = cells;
            cells = done;
        }
    }
    stop_clock();
    double factor = pow((cos(row_angle) + cos(column_angle)) / 2, STEPS);
    for (long row = 1; row <= tile; row++) {
        for (long i = 1; i <= tile; i++) {
            double error = cells[row * width + i] - factor * row_wave[row] * column_wave[i];
            check(fabs(error) < 1e-10, "a cell differs from the exact solution");
        }
    }
    return STEPS * tile * tile;
}

/* Transposes a strip of columns at a time into a buffer that stays in the cache, and puts its rows. */
static long transpose(int approximate_order) {
    enum { STRIP = 16 };
    long band = approximate_order / pes < 8 ? 8 : approximate_order / pes, order = band * pes;
    double *matrix = zeros(band * order, sizeof(double)), *strip = zeros(STRIP * band, sizeof(double));
    double *transposed = symmetric_zeros(band * order, sizeof(double));
    for (long i = 0; i < band * order; i++) matrix[i] = (double) (me * band * order + i + 1);
    start_clock();
    for (int round = 0; round < rounds; round++) {
        for (int step = 0; step < pes; step++) {
            int pe = (me + step) % pes;
            for (long first = 0; first < band; first += STRIP) {
                long count = band - first < STRIP ? band - first : STRIP;
                for (long row = 0; row < band; row++) {
                    for (long i = 0; i < count; i++) strip[i * band + row] = matrix[row * order + pe * band + first + i];
                }
                for (long i = 0; i < count; i++) {
                    shmem_double_put(transposed + (first + i) * order + me * band, strip + i * band, band, pe);
                }
            }
        }
        shmem_barrier_all();
    }
    stop_clock();
    for (long row = 0; row < band; row++) {
        for (long i = 0; i < order; i++) {
            check(transposed[row * order + i] == i * order + me * band + row + 1, "an element is not the transposed one");
        }
    }
    return band * order;
}

static long pipeline(long rows) {
    long columns = rows / 2, width = columns + 1, *rows_ready = symmetric_zeros(1, sizeof(long));
    double *grid = zeros((rows + 1) * width, sizeof(double)), *left_edge = symmetric_zeros(rows + 1, sizeof(double));
    start_clock();
    for (int round = 0; round < rounds; round++) {
        for (long i = 0; i <= columns; i++) grid[i] = round + 1 + me * columns + i;
        for (long row = 1; row <= rows; row++) {
            if (me > 0) shmem_long_wait_until(rows_ready, SHMEM_CMP_GE, round * rows + row);
            double left = grid[row * width] = me > 0 ? left_edge[row] : round + 1 + row;
            for (long i = row * width + 1; i < (row + 1) * width; i++) {
                left += grid[i - width] - grid[i - width - 1];
                grid[i] = left;
            }
            if (me + 1 < pes) {
                shmem_double_p(&left_edge[row], left, me + 1);
                shmem_fence();
                shmem_long_p(rows_ready, round * rows + row, me + 1);
            }
        }
        shmem_barrier_all();
    }
    stop_clock();
    for (long row = 1; row <= rows; row++) {
        for (long i = 1; i <= columns; i++) {
            check(grid[row * width + i] == rounds + row + me * columns + i, "a cell differs from the exact solution");
        }
    }
    return rows * columns;
}

/* Multiplies the matrix by a vector, and returns the dot product of the result and the vector. */
static double multiply(double *vector, double *restrict product, long side) {
    long width = side + 2;
    if (me > 0) shmem_double_put(vector + (side + 1) * width, vector + width, width, me - 1);
    if (me + 1 < pes) shmem_double_put(vector, vector + side * width, width, me + 1);
    shmem_barrier_all();
    double dot = 0;
    for (long row = 1; row <= side; row++) {
        for (long i = row * width + 1; i <= row * width + side; i++) {
            product[i] = 4.5 * vector[i] - vector[i - width] - vector[i + width] - vector[i - 1] - vector[i + 1];
            dot += product[i] * vector[i];
        }
    }
    return reduce(shmem_double_sum_to_all, dot);
}

static double exact_value(int pe, long index) {
    return pe < 0 || pe == pes ? 0 : below(random_bits(pe, index), 1000) / 1000.0;
}

static long conjugate_gradient(long side) {
    enum { ITERATIONS = 50 };
    long width = side + 2, cells = width * width, end = cells - width;
    double *exact = zeros(cells, sizeof(double)), *right_side = zeros(cells, sizeof(double));
    double *solution = zeros(cells, sizeof(double)), *residual = zeros(cells, sizeof(double));
    double *product = zeros(cells, sizeof(double)), *direction = symmetric_zeros(cells, sizeof(double));
    for (long row = 1; row <= side; row++) {
        for (long i = row * width + 1; i <= row * width + side; i++) exact[i] = exact_value(me, i);
    }
    for (long row = 1; row <= side; row++) {
        for (long i = row * width + 1; i <= row * width + side; i++) {
            double over = row > 1 ? exact[i - width] : exact_value(me - 1, i + (side - 1) * width);
            double under = row < side ? exact[i + width] : exact_value(me + 1, i - (side - 1) * width);
            right_side[i] = 4.5 * exact[i] - over - under - exact[i - 1] - exact[i + 1];
        }
    }
    start_clock();
    for (int round = 0; round < rounds; round++) {
        double norm = 0;
        for (long i = width; i < end; i++) {
            solution[i] = 0;
            direction[i] = residual[i] = right_side[i];
            norm += residual[i] * residual[i];
        }
        norm = reduce(shmem_double_sum_to_all, norm);
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            double length = norm / multiply(direction, product, side), next_norm = 0;
            for (long i = width; i < end; i++) {
                solution[i] += length * direction[i];
                residual[i] -= length * product[i];
                next_norm += residual[i] * residual[i];
            }
            next_norm = reduce(shmem_double_sum_to_all, next_norm);
            double weight = next_norm / norm;
            for (long i = width; i < end; i++) direction[i] = residual[i] + weight * direction[i];
            norm = next_norm;
        }
    }
    stop_clock();
    for (long i = 0; i < cells; i++) check(fabs(solution[i] - exact[i]) < 1e-6, "the solution differs from the exact one");
    return ITERATIONS * side * side;
}

static long gups(long updates) {
    enum { BITS = 20, LENGTH = 1 << BITS };
    unsigned long *table = symmetric_zeros(LENGTH, sizeof(long));
    long places = (long) LENGTH * pes;
    start_clock();
    for (int round = 0; round < rounds; round++) {
        for (long i = 0; i < updates; i++) {
            uint64_t value = random_bits(me, round * updates + i);
            long place = below(value, places);
            shmem_ulong_atomic_xor(&table[place & (LENGTH - 1)], value, (int) (place >> BITS));
        }
        shmem_barrier_all();
    }
    stop_clock();
    unsigned long *expected = zeros(LENGTH, sizeof(long));
    for (int pe = 0; pe < pes; pe++) {
        for (long i = 0; i < rounds * updates; i++) {
            uint64_t value = random_bits(pe, i);
            long place = below(value, places);
            if (place >> BITS == me) expected[place & (LENGTH - 1)] ^= value;
        }
    }
    check(!memcmp(expected, table, LENGTH * sizeof(long)), "an entry differs from a serial replay of the updates");
    return updates;
}

static long run(const char *name, int size) {
    if (!strcmp(name, "histogram_atomics")) return histogram(size, 0);
    if (!strcmp(name, "histogram_aggregator")) return histogram(size, 1);
    if (!strcmp(name, "index_gather")) return index_gather(size);
    if (!strcmp(name, "integer_sort")) return integer_sort(size);
    if (!strcmp(name, "stencil_arrays")) return stencil(size, zeros);
    if (!strcmp(name, "stencil_symmetric")) return stencil(size, symmetric_zeros);
    if (!strcmp(name, "transpose")) return transpose(size);
    if (!strcmp(name, "pipeline")) return pipeline(size);
    if (!strcmp(name, "conjugate_gradient")) return conjugate_gradient(size);
    if (!strcmp(name, "gups")) return gups(size);
    fprintf(stderr, "%s is not a program\n", name);
    shmem_global_exit(2);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "the arguments are PROGRAM SIZE ROUNDS, such as: pipeline 4000 60\n");
        return 2;
    }
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    rounds = atoi(argv[3]);
    reductions = symmetric_zeros(2, sizeof *reductions);
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++) reductions[0].sync[i] = reductions[1].sync[i] = SHMEM_SYNC_VALUE;
    shmem_barrier_all();
    long items = run(argv[1], atoi(argv[2]));
    shmem_barrier_all();
    if (me == 0) {
        char name[SHMEM_MAX_NAME_LEN];
        shmem_info_get_name(name);
        printf("library %s\nverified %ld items in %.0f ns\n", name, items * rounds * pes, kernel_ns);
        fflush(stdout);
    }
    /* Some libraries crash in finalize, and the launcher then kills PE 0. */
    shmem_barrier_all();
    shmem_finalize();
    return 0;
}

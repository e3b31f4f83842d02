/* The native baseline of jshmem's benchmarks: C99, OpenSHMEM 1.4 and later. It times the same regions on the same kind of
 * buffers. The rows to run, and their batches, come from the Java run in a generated plan.h. */
#ifndef BASELINE_H
#define BASELINE_H

#include <shmem.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef HAVE_1_5
#define HAVE_1_5 (SHMEM_MAJOR_VERSION * 100 + SHMEM_MINOR_VERSION >= 105)
#endif

/* The C type that stands for a row's type. A pair is a complex or a 16-byte type. */
enum storage { AS_BYTE, AS_SHORT, AS_INT, AS_LONG, AS_FLOAT, AS_DOUBLE, AS_PAIR };

struct row {
    const char *category, *routine, *type, *method;
    enum storage storage;
    bool is_unsigned;
    size_t width, bytes, stride;
    int batch;
};

/* Whose time a row gives. */
enum combine { FIRST, MEAN, SLOWEST, SUMMED_RATE };

/* What follows each call, inside the timed region. */
enum then { NOTHING, QUIET, FENCE };

/* A sample is: before; start the clock; loop; finish; stop the clock; after. Only loop is required. */
struct trial {
    void (*loop)(int calls);
    void (*before)(void), (*finish)(void), (*after)(void);
    /* Runs on every PE at the end, with the calls that each calling PE made. */
    void (*verify)(long calls);
    /* One round of the verification pass, on every PE after a barrier: calls on fresh data, each one checked. */
    void (*verify_calls)(int round);
    int verification_rounds;
    bool calling;
    /* Whether FIRST means the lead, and not PE 0. */
    bool paired;
    enum combine combine;
};

/* The row now running, which the loops read. */
extern const struct row *row;
extern const struct trial *running;
/* The lead makes the calls of the first pair. A PE with no partner has -1. */
extern int this_pe, n_pes, lead, partner;

/* The PE that runs where the next PE ran in the Java job. */
extern int successor;

/* For each PE, whether it makes the calls of a pair. */
extern const int *sending;
extern enum then then;
extern char *source, *dest;
extern volatile long sink;

/* Defines a timed loop. The call may use its number i, and adds any result to sum. */
#define LOOP(name, call)                                                                                               \
    static void name(int calls) {                                                                                      \
        long sum = 0;                                                                                                  \
        for (int i = 0; i < calls; i++) {                                                                              \
            call;                                                                                                      \
            if (then == QUIET) shmem_quiet();                                                                          \
            else if (then == FENCE) shmem_fence();                                                                     \
        }                                                                                                              \
        sink = sum;                                                                                                    \
    }

bool routine_is(const char *name);
bool method_is(const char *name);
bool is_sender(int pe);

/* On a calling PE, makes the given number of untimed calls and what follows them in a sample. */
void call_untimed(int calls);

/* How many single calls of the row's size a verification pass makes. */
int verification_rounds(void);

/* Writes the payload of this PE for a turn to the source. That of another is checked as the PE pe + turn * n_pes. */
void fill_source(int turn);

/* Allocates a source that holds this PE's payload and a zeroed dest. Collective; false if they do not fit. */
bool allocate(size_t source_bytes, size_t dest_bytes);

/* Elements of the row's type in this PE's memory, as small whole numbers. */
void set_element(void *array, size_t index, long value);
void check_element(const void *array, size_t index, long expected);

void fail(const char *what);

int64_t now_ns(void);

/* Lets the first pair time hops, through a file beside the given one. */
void open_hop(const char *path);

/* Collective. Gives the lead the time in which a store reaches its partner's core, or 0 if that is not known. */
double hop_ns(void);

/* How long this thread has been ready to run and had no core; 0 where the system does not say. */
double core_wait_ns(void);

/* These abort the job if the data is wrong. */
void check_payload(size_t at, int pe, size_t from, size_t bytes);
void expect(long expected, long actual, const char *what);

/* Each sets up the row on every PE and returns true, or returns false if the row is not its own or cannot run. */
bool prepare_transfer(struct trial *trial);
bool prepare_atomic(struct trial *trial);
bool prepare_collective(struct trial *trial);
bool prepare_other(struct trial *trial);

#endif

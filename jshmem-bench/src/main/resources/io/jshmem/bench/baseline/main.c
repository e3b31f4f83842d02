/* baseline RESULT_FILE FIRST_ROW: runs the plan from that row on. PE 0 writes the file, a line for each row. */
#define _POSIX_C_SOURCE 200809L

#include "baseline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "plan.h"

#define POOL_CHUNK 8192
#define MAX_SAMPLES 1000000
#define WARM_UP_ROUND_NS 1000000.0

/* A slot for each PE, in which it publishes one number to the others. */
static double *shown;
static double *seen;

/* The buffer through which a PE passes part of its samples to PE 0. */
static double *chunk;

/* The figures of the row that was sampled last, as JSON. The hops are those before and after it. */
static char conditions[200];

int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t) time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Leaves every PE's value in seen. It uses no reduction, as those are under test. */
static void share(double value) {
    shmem_double_p(&shown[this_pe], value, 0);
    shmem_barrier_all();
    shmem_double_get(seen, shown, (size_t) n_pes, 0);
    shmem_barrier_all();
}

/* Returns the largest of the PEs' values, or 0. */
static double largest(double value) {
    share(value);
    double most = 0;
    for (int pe = 0; pe < n_pes; pe++) most = seen[pe] > most ? seen[pe] : most;
    return most;
}

/* Takes samples and returns the longest that a PE needed. Keeps each one's time of a call, if there is a place. */
static double run_round(const struct trial *trial, long samples, double *call_ns) {
    int64_t round_start = now_ns();
    for (long sample = 0; trial->calling && sample < samples; sample++) {
        if (trial->before) trial->before();
        int64_t start = now_ns();
        trial->loop(row->batch);
        if (trial->finish) trial->finish();
        int64_t ns = now_ns() - start;
        if (trial->after) trial->after();
        if (call_ns) call_ns[sample] = (double) ns / row->batch;
    }
    return largest((double) (now_ns() - round_start + 1));
}

/* Takes the samples that count, and finds their conditions. */
static void sample_row(const struct trial *trial, long samples, double *call_ns) {
    /* A PE that calls alone keeps the data in its own cache. */
    bool hops = TIMES_HOPS && largest(trial->calling && this_pe != (trial->paired ? lead : 0)) > 0;
    double before = hops ? largest(hop_ns()) : 0;
    double waited_before = core_wait_ns();
    int64_t start = now_ns();
    run_round(trial, samples, call_ns);
    double waited = trial->calling ? (core_wait_ns() - waited_before) / (double) (now_ns() - start) : 0;
    double after = hops ? largest(hop_ns()) : 0;
    snprintf(conditions, sizeof conditions, "\"hop_ns\": %.3f, \"max_hop_ns\": %.3f, \"core_wait_percent\": %.0f", before,
             after, 100 * largest(waited));
}

static long clamp(double value, long least, long most) {
    return value < least ? least : value > most ? most : (long) value;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *) left, b = *(const double *) right;
    return (a > b) - (a < b);
}

static double percentile(const double *sorted, long count, double percent) {
    return sorted[clamp(percent / 100 * count + 0.999999, 1, count) - 1];
}

/* At least one sample must lie beyond it. */
static bool has_percentile(long samples, double percent) {
    double beyond = (percent < 50 ? percent : 100 - percent) / 100;
    return beyond == 0 || samples * beyond > 0.9999;
}

static void write_row(FILE *file, double mean_ns, long each, double *call_ns, long samples, double divisor) {
    static const double percents[] = {0, 25, 50, 75, 90, 95, 99, 99.9, 100};
    static bool first = true;
    for (long sample = 0; sample < samples; sample++) call_ns[sample] = call_ns[sample] < 0 ? 0 : call_ns[sample] / divisor;
    qsort(call_ns, (size_t) samples, sizeof *call_ns, ascending);
    fprintf(file,
            "%s\n{\"category\": \"%s\", \"routine\": \"%s\", \"type\": \"%s\", \"method\": \"%s\", \"bytes\": %zu,"
            " \"stride\": %zu, \"batch\": %d, \"samples\": %ld, \"mean_ns\": %.3f, \"max_ns\": %.3f",
            first ? "" : ",", row->category, row->routine, row->type, row->method, row->bytes, row->stride, row->batch,
            each, mean_ns, call_ns[samples - 1]);
    if (has_percentile(each, 50)) fprintf(file, ", \"p50_ns\": %.3f", percentile(call_ns, samples, 50));
    if (has_percentile(each, 99)) fprintf(file, ", \"p99_ns\": %.3f", percentile(call_ns, samples, 99));
    fputs(", \"percentiles\": [", file);
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++) {
        if (!has_percentile(each, percents[i])) continue;
        fprintf(file, "%s[%g, %.3f]", i ? ", " : "", percents[i], percentile(call_ns, samples, percents[i]));
    }
    fprintf(file, "], \"figures\": {%s}}", conditions);
    fflush(file);
    first = false;
}

/* Gathers on PE 0 the samples of the PEs that are marked in seen. Returns how many it then has. */
static long pool(double *call_ns, long samples) {
    /* The samples of PE 0 come first, and are overwritten if it is not marked. */
    long count = seen[0] > 0 ? samples : 0;
    for (long from = 0; from < samples; from += POOL_CHUNK) {
        size_t length = (size_t) clamp((double) (samples - from), 1, POOL_CHUNK);
        if (this_pe != 0) memcpy(chunk, call_ns + from, length * sizeof *chunk);
        shmem_barrier_all();
        for (int pe = 1; this_pe == 0 && pe < n_pes; pe++) {
            if (seen[pe] > 0) {
                shmem_double_get(call_ns + count, chunk, length, pe);
                count += (long) length;
            }
        }
        shmem_barrier_all();
    }
    return count;
}

static void measure(const struct trial *trial, FILE *file) {
    long samples = 1, taken = 0;
    double sample_ns, ran_ns = 0;
    for (int rounds = 1;; rounds++) {
        double round_ns = run_round(trial, samples, NULL);
        sample_ns = round_ns / samples;
        taken += samples;
        /* The first round pays for connections and first touches of memory. */
        ran_ns += rounds > 1 ? round_ns : 0;
        if (ran_ns >= WARM_UP_NS && (rounds >= 3 || round_ns > SAMPLING_NS)) break;
        samples = clamp(WARM_UP_ROUND_NS / sample_ns, 1, 8 * samples);
    }
    samples = EXACT_SAMPLES ? EXACT_SAMPLES : clamp(SAMPLING_NS / sample_ns, MIN_SAMPLES, MAX_SAMPLES);
    int first_pe = trial->paired ? lead : 0;
    bool pooled = trial->combine != FIRST || first_pe != 0;
    double *call_ns = malloc((size_t) samples * (size_t) (pooled && this_pe == 0 ? n_pes : 1) * sizeof *call_ns);
    if (call_ns == NULL) fail("no memory for the samples");
    for (long sample = 0; sample < samples; sample++) call_ns[sample] = -1;
    sample_row(trial, samples, call_ns);
    if (trial->verify) trial->verify((taken + samples) * row->batch);
    running = trial;
    for (int round = 1; round <= trial->verification_rounds; round++) {
        shmem_barrier_all();
        trial->verify_calls(round);
    }

    double own = 0, sum = 0, rate = 0, slowest = 0, callers = 0;
    for (long sample = 0; sample < samples; sample++) own += call_ns[sample] / samples;
    share(trial->combine != FIRST || this_pe == first_pe ? own : -1);
    for (int pe = 0; pe < n_pes; pe++) {
        if (seen[pe] > 0) {
            callers++;
            sum += seen[pe];
            rate += 1 / seen[pe];
            slowest = seen[pe] > slowest ? seen[pe] : slowest;
        }
    }
    for (int pe = 0; trial->combine == SLOWEST && pe < n_pes; pe++) {
        if (seen[pe] < slowest) seen[pe] = -1;
    }
    long count = pooled ? pool(call_ns, samples) : samples;
    if (this_pe == 0) {
        double mean_ns = callers == 0 ? 0 : trial->combine == SUMMED_RATE ? 1 / rate : trial->combine == MEAN ? sum / callers : slowest;
        write_row(file, mean_ns, samples, call_ns, count > 0 ? count : samples, trial->combine == SUMMED_RATE && callers > 0 ? callers : 1);
    }
    free(call_ns);
}

static FILE *create(const char *path, const char *suffix) {
    char name[4200];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    FILE *file = fopen(name, "w");
    if (file == NULL) fail("cannot write the result file");
    return file;
}

static FILE *begin_results(const char *path) {
    char name[SHMEM_MAX_NAME_LEN + 1] = "";
    int major, minor;
    shmem_info_get_name(name);
    shmem_info_get_version(&major, &minor);
    for (char *c = name; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\') *c = ' ';
    }
    FILE *file = create(path, "");
    fprintf(file,
            "{\"format\": 1, \"implementation\": \"%s (OpenSHMEM %d.%d)\", \"pes\": %d, \"environment\": {},"
            " \"results\": [",
            name, major, minor, n_pes);
    fflush(file);
    return file;
}

/* Keeps the row's number beside the results, so that the run can go on after it if the library fails there. */
static void mark_row(const char *path) {
    FILE *file = create(path, ".row");
    fprintf(file, "%d", (int) (row - plan));
    fclose(file);
}

int main(int argc, char **argv) {
    shmem_init();
    lead = LEAD;
    sending = senders;
    this_pe = shmem_my_pe();
    n_pes = shmem_n_pes();
    if (n_pes != PES) fail("the launcher started a different number of PEs than the jshmem job had");
    partner = partners[this_pe];
    successor = successors[this_pe];
    shown = shmem_malloc((size_t) n_pes * sizeof *shown);
    seen = malloc((size_t) n_pes * sizeof *seen);
    chunk = shmem_malloc(POOL_CHUNK * sizeof *chunk);
    if (argc != 3) fail("usage: baseline RESULT_FILE FIRST_ROW");
    if (shown == NULL || seen == NULL || chunk == NULL) fail("no memory");
    if (TIMES_HOPS) open_hop(argv[1]);
    FILE *file = this_pe == 0 ? begin_results(argv[1]) : NULL;

    for (row = plan + atoi(argv[2]); row->routine; row++) {
        struct trial trial = {.calling = this_pe == 0, .combine = FIRST};
        then = NOTHING;
        source = dest = NULL;
        if (this_pe == 0) mark_row(argv[1]);
        if (prepare_transfer(&trial) || prepare_atomic(&trial) || prepare_collective(&trial) || prepare_other(&trial)) {
            shmem_barrier_all();
            measure(&trial, file);
        }
        if (dest) shmem_free(dest);
        if (source) shmem_free(source);
    }
    if (this_pe == 0 && (fputs("\n]}\n", file) < 0 || fclose(file) != 0)) fail("cannot write the result file");
    shmem_barrier_all();
    shmem_finalize();
    return 0;
}

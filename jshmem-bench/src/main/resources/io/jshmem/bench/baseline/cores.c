/* The conditions under which a row is sampled, as CoreProbe.java finds them. The hop is timed on a mapped file, since not
 * every library has shmem_ptr. */
#define _POSIX_C_SOURCE 200809L

#include "baseline.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define BURSTS 8
#define TRIPS 32
#define TIMEOUT_NS 2000000

/* The word that the first pair passes back and forth; NULL on the other PEs. */
static volatile long *word;

void open_hop(const char *path) {
    if (this_pe != lead && partner != lead) return;
    char name[4200];
    snprintf(name, sizeof name, "%s.hop", path);
    int file = open(name, O_RDWR | O_CREAT, 0600);
    if (file < 0) return;
    if (ftruncate(file, sizeof *word) == 0) {
        void *memory = mmap(NULL, sizeof *word, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (memory != MAP_FAILED) word = memory;
    }
    close(file);
}

static bool burst(long first, int64_t deadline_ns) {
    for (long turn = first; turn < first + 2 * TRIPS; turn += 2) {
        for (long spins = 1; *word != turn; spins++) {
            if (spins % 1024 == 0 && now_ns() > deadline_ns) return false;
        }
        *word = turn + 1;
    }
    return true;
}

double hop_ns(void) {
    if (word && this_pe == lead) *word = 0;
    shmem_barrier_all();
    int64_t deadline_ns = now_ns() + TIMEOUT_NS, best = 0;
    for (long count = 0; word && count < BURSTS; count++) {
        int64_t start = now_ns();
        if (!burst(2 * TRIPS * count + (this_pe != lead), deadline_ns)) break;
        int64_t ns = now_ns() - start;
        if (best == 0 || ns < best) best = ns;
    }
    return this_pe == lead ? (double) best / (2 * TRIPS) : 0;
}

double core_wait_ns(void) {
    double ns = 0;
    FILE *file = fopen("/proc/thread-self/schedstat", "r");
    if (file == NULL) return 0;
    if (fscanf(file, "%*f %lf", &ns) != 1) ns = 0;
    fclose(file);
    return ns;
}

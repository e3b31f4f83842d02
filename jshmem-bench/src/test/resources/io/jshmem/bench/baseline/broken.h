/* Included before each source of the baseline, to give the native library the one fault that is defined. */
#define _POSIX_C_SOURCE 200809L

#include <shmem.h>

#if defined(DROPS_MOST_PUTS)
static int puts_made;
#define shmem_putmem(...) (puts_made++ % 3 ? (void) 0 : shmem_putmem(__VA_ARGS__))
#elif defined(COMPARE_SWAP_ALWAYS_WRITES)
#define shmem_long_atomic_compare_swap(cell, expected, value, pe) shmem_long_atomic_swap(cell, value, pe)
#elif defined(SYNC_DOES_NOT_WAIT)
#define shmem_sync_all() (void) 0
#elif defined(ALLOCATION_NOT_ZEROED)
#define shmem_calloc(count, size) shmem_malloc((count) * (size))
#elif defined(QUIET_DOES_NOTHING)
/* On shared memory a get needs no quiet, so here it waits for the next sync. */
static void *get_to, *get_from;
static size_t get_bytes;
static int get_pe;
#define shmem_getmem_nbi(to, from, bytes, pe) (get_to = (to), get_from = (from), get_bytes = (bytes), get_pe = (pe))
#define shmem_sync_all() (get_bytes ? shmem_getmem(get_to, get_from, get_bytes, get_pe) : (void) 0, shmem_sync_all())
#endif

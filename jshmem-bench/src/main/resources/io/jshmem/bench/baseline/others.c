/* Ping-pong, locks, ordering, the heap and contexts. */
#include "baseline.h"

#define WORD ((long *) dest)

/* Locks lie a cache line apart, as ours do. */
#define LOCK_BYTES 64
#define LOCK(i) ((long *) (dest + ((i) + 1) * LOCK_BYTES))

static long turn;
static void *block;
static shmem_ctx_t context;

LOOP(ping, shmem_long_p(WORD, ++turn, partner); shmem_long_wait_until(WORD, SHMEM_CMP_EQ, turn))
LOOP(pong, shmem_long_wait_until(WORD, SHMEM_CMP_EQ, ++turn); shmem_long_p(WORD, turn, partner))

LOOP(set_locks, shmem_set_lock(LOCK(i)))
LOOP(test_locks, sum += shmem_test_lock(LOCK(i)))
LOOP(clear_locks, shmem_clear_lock(LOCK(i)))
LOOP(take_turns, shmem_set_lock(LOCK(0)); shmem_long_p(WORD, shmem_long_g(WORD, 0) + 1, 0); shmem_clear_lock(LOCK(0)))
/* The holder tells the next PE to ask for the lock, so it changes hands every time. */
LOOP(take_in_turn, shmem_long_wait_until(WORD + 1, SHMEM_CMP_GE, turn + (this_pe != 0)); shmem_set_lock(LOCK(0));
     shmem_long_p(WORD + 1, ++turn, successor); shmem_long_p(WORD, shmem_long_g(WORD, 0) + 1, 0);
     shmem_clear_lock(LOCK(0)))

/* Lines lie over a page apart. Each holds the index of the next, so that a get cannot start before the last has ended. */
#define LINES 32
#define GAP 528
#define NEXT(line) (((line) + 1) % LINES * GAP)

LOOP(get_lines, turn = shmem_long_g(WORD + turn, partner))
LOOP(put_lines, shmem_long_p(WORD + i * GAP, 42, partner); shmem_quiet())
LOOP(add_lines, sum += shmem_long_atomic_fetch_add(WORD + i * GAP, 1, partner))

LOOP(nothing, (void) 0)
LOOP(put_word, shmem_long_p(WORD, 7, partner))

LOOP(malloc_block, block = shmem_malloc(row->bytes))
LOOP(calloc_block, block = shmem_calloc(1, row->bytes))
LOOP(align_block, block = shmem_align(4096, row->bytes))
LOOP(free_block, shmem_free(block))

LOOP(context_put, shmem_ctx_putmem(context, dest, source, sizeof(long), partner); shmem_ctx_quiet(context))
LOOP(context_fetch_add, sum += shmem_ctx_long_atomic_fetch_add(context, WORD, 1, partner))

static void set_all_locks(void) {
    set_locks(row->batch);
}

static void clear_all_locks(void) {
    clear_locks(row->batch);
}

static void make_block(void) {
    malloc_block(1);
}

static void drop_block(void) {
    expect(1, block != NULL, "the success of an allocation");
    free_block(1);
}

static void verify_ping_pong(long calls) {
    expect(this_pe == lead || partner == lead ? calls : 0, *WORD, "the last turn");
}

static void verify_turns(long calls) {
    expect(this_pe == 0 ? calls * n_pes : 0, *WORD, "the counter");
}

static void verify_word(long calls) {
    (void) calls;
    expect(partner == lead ? 7 : 0, *WORD, "the word");
}

static void verify_context(long calls) {
    if (partner != lead) return;
    if (routine_is("shmem_put")) check_payload(0, lead, 0, sizeof(long));
    else expect(calls, *WORD, "the counter");
}

static void write_lines(void) {
    shmem_barrier_all();
    for (long line = 0; line < LINES; line++) ((volatile long *) dest)[line * GAP] = NEXT(line);
    shmem_barrier_all();
}

static void verify_lines(long calls) {
    (void) calls;
    for (long line = 0; (partner == lead || this_pe == lead) && line < LINES; line++) {
        long written = routine_is("shmem_g") ? NEXT(line) : NEXT(line) + 1;
        long found = this_pe == lead ? shmem_long_g((long *) dest + line * GAP, partner) : WORD[line * GAP];
        expect(routine_is("shmem_p") ? 42 : written, found, "a line");
    }
}

/* A put may arrive even if the quiet does nothing, so a nonblocking get is also checked, immediately. */
static void verify_quiet(int round) {
    *WORD = round;
    shmem_barrier_all();
    if (this_pe == lead) {
        shmem_getmem_nbi(source, dest, sizeof(long), partner);
        shmem_quiet();
        expect(round, *(volatile long *) source, "the result of a nonblocking get after the quiet");
        shmem_long_p(WORD, -round, partner);
        shmem_quiet();
    }
    shmem_sync_all();
    expect(partner == lead ? -round : round, *WORD, "the target of a put after the quiet");
}

/* Each block is dirtied, and the next takes its place. Fresh memory would be zero anyway. */
static void verify_calloc(int round) {
    calloc_block(1);
    expect(1, block != NULL, "the success of an allocation");
    for (size_t at = 0; at < row->bytes; at++) {
        expect(0, ((char *) block)[at], "a byte of a new block");
        ((char *) block)[at] = (char) round;
    }
    free_block(1);
}

static bool prepare_lines(struct trial *trial) {
    turn = 0;
    trial->loop = this_pe != lead ? nothing : routine_is("shmem_g") ? get_lines : routine_is("shmem_p") ? put_lines : add_lines;
    trial->before = write_lines;
    trial->verify = verify_lines;
    trial->calling = trial->paired = true;
    return allocate(sizeof(long), LINES * GAP * sizeof(long));
}

static bool prepare_lock(struct trial *trial) {
    if ((method_is("contended") || method_is("handover")) && routine_is("shmem_set_lock")) {
        *trial = (struct trial){.loop = take_turns, .verify = verify_turns, .calling = true, .combine = MEAN};
        if (method_is("handover")) trial->loop = take_in_turn;
        turn = 0;
        trial->before = shmem_barrier_all;
        return allocate(LOCK_BYTES, 2 * LOCK_BYTES);
    }
    if (!method_is("latency")) return false;
    if (routine_is("shmem_clear_lock")) {
        trial->loop = clear_locks;
        trial->before = set_all_locks;
    } else {
        trial->loop = routine_is("shmem_set_lock") ? set_locks : test_locks;
        trial->after = clear_all_locks;
    }
    return allocate(LOCK_BYTES, (size_t) (row->batch + 1) * LOCK_BYTES);
}

static bool prepare_heap(struct trial *trial) {
    /* A size that the heap cannot hold is skipped. */
    if ((block = shmem_align(4096, row->bytes)) == NULL) return false;
    shmem_free(block);
    trial->calling = true;
    if (routine_is("shmem_free")) {
        trial->loop = free_block;
        trial->before = make_block;
    } else {
        trial->loop = routine_is("shmem_malloc") ? malloc_block : routine_is("shmem_calloc") ? calloc_block : align_block;
        trial->after = drop_block;
        trial->verify_calls = verify_calloc;
        trial->verification_rounds = routine_is("shmem_calloc") ? 2 : 0;
    }
    return true;
}

static bool prepare_context(struct trial *trial) {
    static shmem_ctx_t private_context;
    static bool tried, made;
    if (!allocate(sizeof(long), sizeof(long))) return false;
    if (!tried && method_is("private_ctx")) {
        /* Open MPI makes no progress on a private context while its PE waits, and over TCP the next barrier then hangs. */
        bool far = false;
        for (int pe = 0; pe < n_pes; pe++) far |= shmem_ptr(dest, pe) == NULL;
        made = shmem_ctx_create(far ? SHMEM_CTX_SERIALIZED : SHMEM_CTX_PRIVATE, &private_context) == 0;
        tried = true;
    }
    if (method_is("private_ctx") && !made) return false;
    context = method_is("private_ctx") ? private_context : SHMEM_CTX_DEFAULT;
    trial->loop = routine_is("shmem_put") ? context_put : context_fetch_add;
    trial->verify = verify_context;
    trial->calling = this_pe == lead;
    trial->paired = true;
    return true;
}

bool prepare_other(struct trial *trial) {
    if (method_is("written_line")) return prepare_lines(trial);
    if (routine_is("shmem_wait_until") && method_is("pingpong")) {
        turn = 0;
        trial->loop = this_pe == lead ? ping : pong;
        trial->calling = this_pe == lead || partner == lead;
        trial->paired = true;
        trial->verify = verify_ping_pong;
        return allocate(sizeof(long), sizeof(long));
    }
    if (routine_is("shmem_fence") || routine_is("shmem_quiet")) {
        then = routine_is("shmem_fence") ? FENCE : QUIET;
        trial->loop = nothing;
        if (method_is("after_put")) {
            trial->loop = put_word;
            trial->finish = shmem_quiet;
            trial->verify = verify_word;
            trial->calling = this_pe == lead;
            trial->paired = true;
            trial->verify_calls = verify_quiet;
            trial->verification_rounds = then == QUIET ? 16 : 0;
        }
        return allocate(sizeof(long), sizeof(long));
    }
    if (routine_is("shmem_set_lock") || routine_is("shmem_test_lock") || routine_is("shmem_clear_lock")) {
        return prepare_lock(trial);
    }
    if (routine_is("shmem_malloc") || routine_is("shmem_calloc") || routine_is("shmem_align") || routine_is("shmem_free")) {
        return prepare_heap(trial);
    }
    return (method_is("default_ctx") || method_is("private_ctx")) && prepare_context(trial);
}

/* Puts and gets between partners: contiguous, strided, of one element, and with a signal. */
#include "baseline.h"

#define VALUE 42

/* Bytes from one call of a window to the next; and the same in elements for the calls of one element. */
static size_t step, bytes, count;
static ptrdiff_t stride;
static bool reads, partner_calls;

LOOP(put, shmem_putmem(dest + i * step, source + i * step, bytes, partner))
LOOP(get, shmem_getmem(dest + i * step, source + i * step, bytes, partner))
LOOP(put_nbi, shmem_putmem_nbi(dest + i * step, source + i * step, bytes, partner))
LOOP(get_nbi, shmem_getmem_nbi(dest + i * step, source + i * step, bytes, partner))

#define STRIDED(bits)                                                                                                  \
    LOOP(iput##bits, shmem_iput##bits(dest, source, stride, stride, count, partner))                                   \
    LOOP(iget##bits, shmem_iget##bits(dest, source, stride, stride, count, partner))
STRIDED(8) STRIDED(16) STRIDED(32) STRIDED(64) STRIDED(128)

#define SCALAR(type)                                                                                                   \
    LOOP(p_##type, shmem_##type##_p((type *) (dest + i * step), VALUE, partner))                                       \
    LOOP(g_##type, sum += (long) shmem_##type##_g((type *) source, partner))
SCALAR(char) SCALAR(short) SCALAR(int) SCALAR(long) SCALAR(float) SCALAR(double)

/* By enum storage. */
static void (*const iputs[])(int) = {iput8, iput16, iput32, iput64, iput32, iput64, iput128};
static void (*const igets[])(int) = {iget8, iget16, iget32, iget64, iget32, iget64, iget128};
static void (*const ps[])(int) = {p_char, p_short, p_int, p_long, p_float, p_double, NULL};
static void (*const gs[])(int) = {g_char, g_short, g_int, g_long, g_float, g_double, NULL};

#if HAVE_1_5
static uint64_t *flag, turn;

LOOP(put_signal, shmem_putmem_signal(dest + i * step, source + i * step, bytes, flag, 1, SHMEM_SIGNAL_ADD, partner))
LOOP(put_signal_nbi,
     shmem_putmem_signal_nbi(dest + i * step, source + i * step, bytes, flag, 1, SHMEM_SIGNAL_ADD, partner))
LOOP(signal_ping, shmem_putmem_signal(dest, source, bytes, flag, ++turn, SHMEM_SIGNAL_SET, partner);
     shmem_signal_wait_until(flag, SHMEM_CMP_EQ, turn))
LOOP(signal_pong, shmem_signal_wait_until(flag, SHMEM_CMP_EQ, ++turn);
     shmem_putmem_signal(dest, source, bytes, flag, turn, SHMEM_SIGNAL_SET, partner))

static void (*with_signal(void))(int) {
    if (!routine_is("shmem_put_signal") && !routine_is("shmem_put_signal_nbi")) return NULL;
    if (flag == NULL && (flag = shmem_malloc(sizeof *flag)) == NULL) return NULL;
    *flag = turn = 0;
    if (method_is("pingpong")) return this_pe == lead ? signal_ping : signal_pong;
    return routine_is("shmem_put_signal") ? put_signal : put_signal_nbi;
}
#else
static void (*with_signal(void))(int) {
    return NULL;
}
#endif

static size_t places(void) {
    return step ? (size_t) row->batch : 1;
}

static bool calls_here;

static void check(int turn) {
    if (!(reads ? calls_here : partner_calls)) return;
    if (routine_is("shmem_g")) {
        gs[row->storage](1);
        expect(VALUE + turn, sink, "the answer");
    } else if (routine_is("shmem_p")) {
        for (size_t i = 0; i < places(); i++) check_element(dest, i, VALUE);
    } else if (stride) {
        for (size_t at = 0; at < bytes * stride; at += row->width * stride) {
            check_payload(at, partner + turn * n_pes, at, row->width);
        }
    } else {
        check_payload(0, partner + turn * n_pes, 0, bytes * places());
    }
}

static void verify(long calls) {
    (void) calls;
    check(0);
}

static void verify_calls(int round) {
    fill_source(round);
    if (routine_is("shmem_g")) set_element(source, 0, VALUE + round);
    for (size_t i = 0; routine_is("shmem_p") && i < places(); i++) set_element(dest, i, 0);
    shmem_barrier_all();
    call_untimed((int) places());
    /* Not a barrier, whose own quiet would hide one that does nothing. */
    if (!reads) shmem_sync_all();
    check(round);
}

static bool is_caller(int pe) {
    if (method_is("rate")) return is_sender(pe);
    bool answers = pe >= 0 && (pe == this_pe ? partner : this_pe) == lead;
    return pe == lead || ((method_is("bibw") || method_is("pingpong")) && answers);
}

bool prepare_transfer(struct trial *trial) {
    bool windowed = method_is("bw") || method_is("bibw") || method_is("rate");
    if (!windowed && !method_is("latency") && !method_is("fenced") && !method_is("pingpong") && !method_is("unquieted")) return false;
    void (*loop)(int) = routine_is("shmem_put")       ? put
                        : routine_is("shmem_get")     ? get
                        : routine_is("shmem_put_nbi") ? put_nbi
                        : routine_is("shmem_get_nbi") ? get_nbi
                        : routine_is("shmem_iput")    ? iputs[row->storage]
                        : routine_is("shmem_iget")    ? igets[row->storage]
                        : routine_is("shmem_p")       ? ps[row->storage]
                        : routine_is("shmem_g")       ? gs[row->storage]
                                                      : with_signal();
    if (loop == NULL) return false;
    bytes = row->bytes;
    count = bytes / row->width;
    stride = (ptrdiff_t) row->stride;
    step = windowed ? bytes : 0;
    size_t size = bytes * (stride ? row->stride : places());
    if (!allocate(size, size)) return false;
    if (routine_is("shmem_g")) set_element(source, 0, VALUE);

    bool complete_on_return = routine_is("shmem_get") || routine_is("shmem_iget") || routine_is("shmem_g");
    reads = complete_on_return || routine_is("shmem_get_nbi");
    then = method_is("fenced") ? FENCE : method_is("latency") && !complete_on_return ? QUIET : NOTHING;
    calls_here = is_caller(this_pe);
    partner_calls = is_caller(partner);
    trial->loop = loop;
    trial->finish = windowed || method_is("fenced") ? shmem_quiet : NULL;
    trial->calling = calls_here;
    trial->combine = method_is("rate") ? SUMMED_RATE : FIRST;
    trial->after = method_is("unquieted") ? shmem_quiet : NULL;
    trial->paired = true;
    trial->verify = verify;
    trial->verify_calls = verify_calls;
    trial->verification_rounds = windowed ? 2 : verification_rounds();
    return true;
}

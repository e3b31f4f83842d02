/*
 * What a provider does for a C program, between two processes of one host: the figures that docs/fabric.md sets
 * beside jshmem's. Both processes spin, with no wait object.
 *
 *   cc -O2 baseline.c -lfabric -o baseline && ./baseline tcp
 */
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { BYTES = 1 << 20, SAMPLES = 9, KEY = 7 };

static struct fid_ep *endpoint;
static struct fid_cq *queue;
static fi_addr_t peer;
static uint64_t remote_base;
static char *buffer;
static long pending;
static int leads;

static void check(long status, const char *call) {
    if (status < 0) {
        fprintf(stderr, "%s: %s\n", call, fi_strerror((int) -status));
        exit(1);
    }
}

static void progress(void) {
    struct fi_cq_entry entries[16];
    long count = fi_cq_read(queue, entries, 16);
    if (count != -FI_EAGAIN) {
        check(count, "fi_cq_read");
        pending -= count;
    }
}

#define CHECK(call) check(call, #call)
#define RETRY(call)                                                                                                    \
    do {                                                                                                               \
        long status;                                                                                                   \
        while ((status = call) == -FI_EAGAIN) progress();                                                              \
        check(status, #call);                                                                                          \
    } while (0)

static void post_receive(char *place, size_t bytes) {
    RETRY(fi_recv(endpoint, place, bytes, NULL, FI_ADDR_UNSPEC, NULL));
    pending++;
}

static void complete(void) {
    while (pending > 0) progress();
}

static void ping_pong(size_t bytes) {
    post_receive(buffer, bytes);
    if (!leads) complete();
    RETRY(fi_inject(endpoint, buffer, bytes, peer));
    complete();
}

static void write_words(size_t count) {
    for (size_t i = 0; leads && i < count; i++) RETRY(fi_inject_write(endpoint, &i, 8, peer, remote_base + 8 * i, KEY));
    ping_pong(8);
}

/* Moves 1 MiB in messages of this size, all in flight at once, and waits for the receiver's answer. */
static void stream(size_t bytes) {
    for (size_t done = 0; done < BYTES; done += bytes) {
        if (leads) {
            RETRY(fi_send(endpoint, buffer + done, bytes, NULL, peer, NULL));
            pending++;
        } else {
            post_receive(buffer + done, bytes);
        }
    }
    if (leads) post_receive(buffer + BYTES, 8);
    complete();
    if (!leads) RETRY(fi_inject(endpoint, buffer, 8, peer));
}

static int ascending(const void *one, const void *other) {
    return (*(const double *) one > *(const double *) other) - (*(const double *) one < *(const double *) other);
}

static double median_us(void (*step)(size_t), size_t argument, int repeats) {
    double times[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int i = 0; i < repeats; i++) step(argument);
        clock_gettime(CLOCK_MONOTONIC, &end);
        times[sample] = ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / repeats;
    }
    qsort(times, SAMPLES, sizeof times[0], ascending);
    return times[SAMPLES / 2];
}

static void open_endpoint(const char *provider, int partner) {
    struct fi_info *hints = fi_allocinfo(), *info;
    hints->caps = FI_MSG | FI_RMA;
    hints->ep_attr->type = FI_EP_RDM;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
    hints->domain_attr->mr_mode = FI_MR_VIRT_ADDR;
    hints->fabric_attr->prov_name = strdup(provider);
    const char *host = strcmp(provider, "shm") == 0 ? NULL : "127.0.0.1";
    CHECK(fi_getinfo(FI_VERSION(1, 17), host, NULL, host == NULL ? 0 : FI_SOURCE, hints, &info));

    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *addresses;
    struct fid_mr *region;
    CHECK(fi_fabric(info->fabric_attr, &fabric, NULL));
    CHECK(fi_domain(fabric, info, &domain, NULL));
    CHECK(fi_av_open(domain, &(struct fi_av_attr) {.count = 2}, &addresses, NULL));
    CHECK(fi_cq_open(domain, &(struct fi_cq_attr) {.format = FI_CQ_FORMAT_CONTEXT}, &queue, NULL));
    CHECK(fi_endpoint(domain, info, &endpoint, NULL));
    CHECK(fi_ep_bind(endpoint, &addresses->fid, 0));
    CHECK(fi_ep_bind(endpoint, &queue->fid, FI_SEND | FI_RECV));
    CHECK(fi_enable(endpoint));
    CHECK(fi_mr_reg(domain, buffer, BYTES, FI_REMOTE_WRITE, 0, KEY, 0, &region, NULL));
    /* The buffer is older than the fork, so it has the same address in both processes. */
    remote_base = info->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? (uintptr_t) buffer : 0;

    char name[256] = {0};
    CHECK(fi_getname(&endpoint->fid, name, &(size_t) {sizeof name}));
    CHECK(send(partner, name, sizeof name, 0));
    CHECK(recv(partner, name, sizeof name, MSG_WAITALL));
    CHECK(fi_av_insert(addresses, name, 1, &peer, 0, NULL));
}

int main(int argc, char **argv) {
    int sockets[2];
    buffer = aligned_alloc(4096, BYTES + 4096);
    if (argc != 2 || buffer == NULL || socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0) {
        fprintf(stderr, "usage: baseline tcp|shm\n");
        return 2;
    }
    leads = fork() != 0;
    alarm(120);
    memset(buffer, 1, BYTES);
    open_endpoint(argv[1], sockets[leads]);
    if (!leads && freopen("/dev/null", "w", stdout) == NULL) return 1;

    printf("round trip of 8 bytes: %.2f us\n", median_us(ping_pong, 8, 5000));
    printf("fi_inject_write of 8 bytes: %.3f us\n", median_us(write_words, 256, 50) / 256);
    for (size_t bytes = 16 << 10; bytes <= BYTES; bytes *= 2) {
        printf("1 MiB in messages of %zu KiB: %.0f us\n", bytes >> 10, median_us(stream, bytes, 50));
    }
    /* The last answer must leave before its endpoint closes. */
    if (leads) CHECK(send(sockets[leads], "", 1, 0));
    while (!leads && recv(sockets[leads], buffer, 1, MSG_DONTWAIT) != 1) progress();
    CHECK(fi_close(&endpoint->fid));
    wait(NULL);
    return 0;
}

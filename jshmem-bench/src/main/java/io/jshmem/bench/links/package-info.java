/** {@code --test_links}: the network between every two hosts, and between all of them at once. */
package io.jshmem.bench.links;

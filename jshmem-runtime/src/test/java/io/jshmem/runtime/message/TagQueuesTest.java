package io.jshmem.runtime.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The queues behave as one list that is searched from its start. */
class TagQueuesTest {
    private static final class Item {
        final TagQueues.Entry<Item> entry = new TagQueues.Entry<>(this);
        final List<Integer> key;

        Item(List<Integer> key) {
            this.key = key;
        }
    }

    @Property(seed = "1", tries = 20)
    void theFirstOfAKeyIsItsOldest(@ForAll long seed) {
        Random random = new Random(seed);
        TagQueues<Item> queues = new TagQueues<>();
        List<Item> model = new ArrayList<>();
        for (int step = 0; step < 2000; step++) {
            List<Integer> key = List.of(random.nextInt(-1, 2), random.nextInt(-1, 4), random.nextInt(-1, 9));
            if (model.isEmpty() || random.nextInt(5) < (step < 1000 ? 3 : 2)) {
                model.add(new Item(key));
                queues.add(model.getLast().entry, key.get(0), key.get(1), key.get(2));
            } else {
                queues.remove(model.remove(random.nextInt(model.size())).entry);
            }
            assertThat(queues.first(key.get(0), key.get(1), key.get(2)))
                    .isSameAs(model.stream()
                            .filter(item -> item.key.equals(key))
                            .findFirst()
                            .orElse(null));
        }
        assertThat(queues.all()).containsExactlyInAnyOrderElementsOf(model);
    }
}

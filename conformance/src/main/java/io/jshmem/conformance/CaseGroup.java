package io.jshmem.conformance;

import io.jshmem.Context;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import io.jshmem.exchange.Messenger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The cases of one area. A subclass adds them in its constructor, in the order in which they run. */
abstract class CaseGroup {
    /** The code of a case that is the same for every element type. */
    interface TypedBody {
        <A extends SymmetricArray<A, J>, J> void run(CasePe pe, ArrayKind<A, J> kind);
    }

    /** The code of a case that sends messages. */
    interface MessengerBody {
        void run(CasePe pe, Messenger messenger) throws Exception;
    }

    /** The staging space of a messenger: little enough that most messages of the cases exceed it. */
    static final int STAGING = 16 << 10;

    final List<Case> cases = new ArrayList<>();

    final void add(String name, Case.Body body, String... routines) {
        cases.add(Case.of(name, body, routines));
    }

    final void addForEachType(String name, TypedBody body, String... routines) {
        add(name, pe -> ArrayKind.ALL.forEach(kind -> body.run(pe, kind)), routines);
    }

    final void addWithMessenger(String name, MessengerBody body) {
        add(name, pe -> {
            Messenger messenger = Messenger.create(pe.shmem, STAGING);
            body.run(pe, messenger);
            messenger.destroy();
        });
    }

    /** Adds a case that gets a context of a team in which the PEs have the reverse order. */
    final void addOnReversed(String name, BiConsumer<CasePe, Context> body) {
        add(name, pe -> {
            try (Team team = CaseTeams.reversed(pe.world)) {
                body.accept(pe, team.createContext());
            }
        });
    }
}

package io.jshmem.scatter;

import io.jshmem.exchange.Message;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import java.time.Duration;
import java.util.List;

/** A scatter or gather in flight: an exchange in which every part must fill its buffer exactly. */
record PartsRequest(Request<List<Message>> exchange, List<Message> buffers, Payload result)
        implements Request<Payload> {
    @Override
    public boolean test() {
        if (!exchange.test()) {
            return false;
        }
        await();
        return true;
    }

    @Override
    public Payload await() {
        return checked(exchange.await());
    }

    @Override
    public Payload await(Duration limit) {
        return checked(exchange.await(limit));
    }

    private Payload checked(List<Message> parts) {
        for (int index = 0; index < parts.size(); index++) {
            Message part = parts.get(index);
            Payload buffer = buffers.get(index).payload();
            if (part.payload().byteSize() != buffer.byteSize()) {
                throw new IllegalStateException(
                        "PE " + part.pe() + " sent " + part.payload() + " where " + buffer + " were expected");
            }
        }
        return result;
    }
}

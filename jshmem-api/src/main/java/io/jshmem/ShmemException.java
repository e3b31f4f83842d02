package io.jshmem;

import org.jspecify.annotations.Nullable;

/** A failure of the job or of its environment. The message names the cause and, where there is one, the fix. */
public class ShmemException extends RuntimeException {
    /** Creates an exception with a message. */
    public ShmemException(String message) {
        super(message);
    }

    /** Creates an exception with a message and a cause. */
    public ShmemException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

package io.jshmem.runtime.job.control;

import java.nio.ByteBuffer;

/** Checks that a frame's data has the form of its type, so that those who read it need no checks of their own. */
final class FrameFormat {
    private FrameFormat() {}

    static boolean isWellFormed(ControlFrame frame, boolean toServer) {
        int length = frame.data().length;
        return switch (frame.type()) {
            case VALUE -> length <= Coordinator.MAX_VALUE_BYTES;
            case VALUES -> holdsValues(frame);
            case GLOBAL_EXIT, EXITED -> length == Integer.BYTES;
            case STALL ->
                toServer
                        ? holdsStallReport(frame.data())
                        : frame.number() >= 0 && frame.number() < StallCoordinator.Step.values().length;
            case CLOCK -> toServer || length == Long.BYTES;
            case OUTPUT, ERROR_OUTPUT -> length > 0;
            case RELAYED -> length == 0 ? frame.number() >= 0 : holdsFrame(frame.data(), toServer);
            default -> true;
        };
    }

    private static boolean holdsValues(ControlFrame frame) {
        ByteBuffer packed = ByteBuffer.wrap(frame.data());
        int count = 0;
        for (; packed.remaining() >= Short.BYTES; count++) {
            int length = packed.getShort();
            if (length < 0 || length > packed.remaining()) {
                return false;
            }
            packed.position(packed.position() + length);
        }
        return count == frame.number() && !packed.hasRemaining();
    }

    private static boolean holdsStallReport(byte[] data) {
        for (int i = Long.BYTES; i < data.length; i++) {
            if (data[i] == 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean holdsFrame(byte[] data, boolean toServer) {
        return data.length >= ControlFrame.HEADER_BYTES
                && Byte.toUnsignedInt(data[0]) < ControlFrame.Type.values().length
                && data[0] != ControlFrame.Type.RELAYED.ordinal()
                && isWellFormed(ControlFrame.decode(ByteBuffer.wrap(data)), toServer);
    }
}

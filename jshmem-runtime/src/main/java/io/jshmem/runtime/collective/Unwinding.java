package io.jshmem.runtime.collective;

import io.jshmem.Shmem;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells whether {@code Shmem.close} was called on an exception's way out of a {@code try}. Java does not tell a resource
 * that. But the compiler writes one call for each way out, and only this one is followed by a throw and nothing else.
 */
final class Unwinding {
    private static final int MOST_STEPS = 8;

    private Unwinding() {}

    /** Returns the place of that {@code try}, if the calling thread is in such a call. */
    static Optional<StackTraceElement> find() {
        List<StackFrame> stack = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() != Shmem.class || !isClose(frame))
                        .toList());
        // The resource may be an object of the program's that closes the PE in turn.
        for (int i = 1; i < stack.size() && isClose(stack.get(i - 1)); i++) {
            if (throwsNext(stack.get(i))) {
                return Optional.of(stack.get(i).toStackTraceElement());
            }
        }
        return Optional.empty();
    }

    private static boolean isClose(StackFrame frame) {
        return frame.getMethodName().startsWith("close");
    }

    private static boolean throwsNext(StackFrame frame) {
        String file = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream in = frame.getDeclaringClass().getResourceAsStream(file)) {
            return in != null
                    && ClassFile.of().parse(in.readAllBytes()).methods().stream()
                            .filter(method -> method.methodName().equalsString(frame.getMethodName())
                                    && method.methodType().equalsString(frame.getDescriptor()))
                            .flatMap(method -> method.code().stream())
                            .anyMatch(code -> throwsAfter((CodeAttribute) code, frame.getByteCodeIndex()));
        } catch (IOException | IllegalArgumentException unreadable) {
            return false;
        }
    }

    private static boolean throwsAfter(CodeAttribute code, int call) {
        Map<Integer, Instruction> instructions = new HashMap<>();
        int at = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                instructions.put(at, instruction);
                at += instruction.sizeInBytes();
            }
        }
        // An agent may have changed the class, so that the file has something else at this index.
        if (!(instructions.get(call) instanceof InvokeInstruction invoke
                && invoke.name().stringValue().startsWith("close"))) {
            return false;
        }
        at = call + invoke.sizeInBytes();
        for (int step = 0; step < MOST_STEPS; step++) {
            Instruction next = instructions.get(at);
            if (next instanceof LoadInstruction) {
                at += next.sizeInBytes();
            } else if (next instanceof BranchInstruction jump && jump.opcode() == Opcode.GOTO) {
                at = code.labelToBci(jump.target());
            } else {
                return next != null && next.opcode() == Opcode.ATHROW;
            }
        }
        return false;
    }
}

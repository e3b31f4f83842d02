package io.jshmem.runtime.core;

import io.jshmem.Shmem;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells whether {@code Shmem.close} was called because an exception is leaving a {@code try} block. Java does not pass
 * that information to a resource or a {@code finally} block, so it is read from the bytecode. The compiler emits one
 * copy of the call for each exit from the block. The copy for an exception is reachable only from an exception handler,
 * and after it the method can only throw.
 */
final class ExceptionUnwindDetector {
    /**
     * The {@code try} block that an exception is leaving.
     *
     * @param mayBeCaught whether a catch clause of the program encloses the block, so that the program could continue
     */
    record Exit(StackTraceElement place, boolean mayBeCaught) {}

    private final Thread closer = Thread.currentThread();
    private final Throwable initSite;

    /** Describes a close by the calling thread. {@code initSite} has the stack of the PE's init. */
    ExceptionUnwindDetector(Throwable initSite) {
        this.initSite = initSite;
    }

    /** Returns that {@code try}, if the calling thread is in such a close. */
    Optional<Exit> find() {
        if (Thread.currentThread() != closer) {
            return Optional.empty();
        }
        List<StackFrame> stack = StackWalker.getInstance(
                        EnumSet.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_REFLECT_FRAMES))
                .walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() != Shmem.class)
                        .toList())
                .reversed();
        List<StackTraceElement> atInit = List.of(initSite.getStackTrace()).reversed();
        // An exception in a call that encloses both the init and the close is older than this PE.
        int first = 0;
        while (isSameMethod(stack, atInit, first)
                && stack.get(first).getLineNumber() == atInit.get(first).getLineNumber()
                && isSameMethod(stack, atInit, first + 1)) {
            first++;
        }
        for (int i = stack.size() - 2; i >= first; i--) {
            int initLine =
                    i == first && isSameMethod(stack, atInit, i) ? atInit.get(i).getLineNumber() : -1;
            int call = stack.get(i).getByteCodeIndex();
            Optional<ControlFlow> flow = flowOf(stack.get(i)).filter(method -> method.unwindsAt(call, initLine));
            if (flow.isPresent()) {
                boolean mayBeCaught = flow.get().catchesAt(call)
                        || stack.subList(0, i).stream().anyMatch(ExceptionUnwindDetector::catches);
                return Optional.of(new Exit(stack.get(i).toStackTraceElement(), mayBeCaught));
            }
        }
        return Optional.empty();
    }

    private static boolean isSameMethod(List<StackFrame> stack, List<StackTraceElement> atInit, int depth) {
        return depth < Math.min(stack.size(), atInit.size())
                && stack.get(depth).getClassName().equals(atInit.get(depth).getClassName())
                && stack.get(depth).getMethodName().equals(atInit.get(depth).getMethodName());
    }

    /** Catch clauses of the JDK and of jshmem do not count, since they treat the exception as a failure. */
    private static boolean catches(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return type.getClassLoader() != null
                && !type.getPackageName().equals(Shmem.class.getPackageName())
                && flowOf(frame)
                        .filter(flow -> flow.catchesAt(frame.getByteCodeIndex()))
                        .isPresent();
    }

    private static Optional<ControlFlow> flowOf(StackFrame frame) {
        String file = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream in = frame.getDeclaringClass().getResourceAsStream(file)) {
            return in == null
                    ? Optional.empty()
                    : ClassFile.of().parse(in.readAllBytes()).methods().stream()
                            .filter(method -> method.methodName().equalsString(frame.getMethodName())
                                    && method.methodType().equalsString(frame.getDescriptor()))
                            .flatMap(method -> method.code().stream())
                            .map(code -> new ControlFlow((CodeAttribute) code))
                            .findFirst();
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    /** One method's instructions, and where each leads when nothing is thrown. */
    private static final class ControlFlow {
        private final CodeAttribute code;
        private final Map<Integer, Instruction> instructions = new HashMap<>();
        private final Map<Integer, Integer> lineStarts = new HashMap<>();

        ControlFlow(CodeAttribute code) {
            this.code = code;
            int at = 0;
            for (CodeElement element : code) {
                if (element instanceof Instruction instruction) {
                    instructions.put(at, instruction);
                    at += instruction.sizeInBytes();
                } else if (element instanceof LineNumber number) {
                    lineStarts.putIfAbsent(number.line(), at);
                }
            }
        }

        /** An agent may have changed the class, so that the file has no call at this index. */
        boolean unwindsAt(int call, int initLine) {
            if (!(instructions.get(call) instanceof InvokeInstruction)
                    || reachableFrom(lineStarts.getOrDefault(initLine, 0)).containsKey(call)) {
                return false;
            }
            Collection<Instruction> later = reachableFrom(call).values();
            return later.stream().anyMatch(ThrowInstruction.class::isInstance)
                    && later.stream().noneMatch(ReturnInstruction.class::isInstance);
        }

        /** Tells whether the method can still return after a throw at this index. */
        boolean catchesAt(int at) {
            return code.exceptionHandlers().stream()
                    .anyMatch(handler -> code.labelToBci(handler.tryStart()) <= at
                            && at < code.labelToBci(handler.tryEnd())
                            && reachableFrom(code.labelToBci(handler.handler())).values().stream()
                                    .anyMatch(ReturnInstruction.class::isInstance));
        }

        private Map<Integer, Instruction> reachableFrom(int start) {
            Map<Integer, Instruction> reached = new HashMap<>();
            Deque<Integer> open = new ArrayDeque<>(List.of(start));
            while (!open.isEmpty()) {
                int at = open.removeLast();
                Instruction instruction = instructions.get(at);
                if (instruction != null && reached.put(at, instruction) == null) {
                    open.addAll(successors(instruction, at + instruction.sizeInBytes()));
                }
            }
            return reached;
        }

        private List<Integer> successors(Instruction instruction, int next) {
            return switch (instruction) {
                case ReturnInstruction _, ThrowInstruction _ -> List.of();
                case BranchInstruction jump
                when jump.opcode() == Opcode.GOTO || jump.opcode() == Opcode.GOTO_W ->
                    List.of(code.labelToBci(jump.target()));
                case BranchInstruction branch -> List.of(code.labelToBci(branch.target()), next);
                case TableSwitchInstruction table -> targets(table.defaultTarget(), table.cases());
                case LookupSwitchInstruction lookup -> targets(lookup.defaultTarget(), lookup.cases());
                default -> List.of(next);
            };
        }

        private List<Integer> targets(Label otherwise, List<SwitchCase> cases) {
            return Stream.concat(Stream.of(otherwise), cases.stream().map(SwitchCase::target))
                    .map(code::labelToBci)
                    .toList();
        }
    }
}

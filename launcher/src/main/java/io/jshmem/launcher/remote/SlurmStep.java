package io.jshmem.launcher.remote;

import io.jshmem.launcher.placement.SlurmAllocation;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Starts a command as a job step of one task, which takes all that the allocation has on its node for the PEs to inherit. */
public final class SlurmStep implements RemoteStarter {
    /** The variables from which srun would inherit requests that assume one task per PE. */
    private static final Pattern PER_TASK =
            Pattern.compile("SLURM_(GPUS|GPUS_PER_(TASK|SOCKET)|NTASKS_PER_(GPU|TRES|CORE|SOCKET)"
                    + "|TRES_PER_TASK|CPUS_PER_GPU|(GPU|TRES)_BIND)(_(HET|PACK)_GROUP_\\d+)?");

    private static final int SCONTROL_TIMEOUT_SECONDS = 20;

    private final Map<String, SlurmAllocation.Node> nodes;
    private final Map<String, Integer> gpus;

    public SlurmStep(SlurmAllocation allocation, Map<String, String> environment) {
        String job = environment.get("SLURM_JOB_ID");
        this.nodes = allocation.nodes();
        this.gpus = job != null && allocation.hasGpusByTask() ? SlurmAllocation.gpusIn(details(job)) : Map.of();
    }

    /**
     * No variable says how a job's GPUs are spread over its nodes, so this asks scontrol. If that fails, the steps
     * request no specific number of GPUs.
     */
    private static String details(String job) {
        try {
            Process scontrol = new ProcessBuilder("scontrol", "--details", "show", "job", job)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            CompletableFuture.delayedExecutor(SCONTROL_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .execute(scontrol::destroyForcibly);
            try (BufferedReader output = scontrol.inputReader()) {
                return output.readAllAsString();
            }
        } catch (IOException absent) {
            return "";
        }
    }

    @Override
    public String program() {
        return "srun";
    }

    @Override
    public ProcessBuilder on(String login, List<String> words) {
        SlurmAllocation.Node node = node(login);
        List<String> command = new ArrayList<>(
                List.of("srun", "--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--nodelist=" + login));
        command.addAll(List.of("--overlap", "--cpu-bind=none", "--mpi=none", "--export=ALL", "--input=all", "--quiet"));
        if (node.hetGroup() >= 0) {
            command.add("--het-group=" + node.hetGroup());
        }
        if (node.cpus() > 0) {
            command.add("--cpus-per-task=" + node.cpus());
        }
        if (gpus.getOrDefault(login, 0) > 0) {
            command.add("--gpus=" + gpus.get(login));
        }
        command.addAll(words);
        ProcessBuilder step = new ProcessBuilder(command);
        step.environment().keySet().removeIf(PER_TASK.asMatchPredicate());
        return step;
    }

    /** Slurm must start, confine and account for the PEs, on the batch script's own node too. */
    @Override
    public boolean startsHere() {
        return true;
    }

    @Override
    public int cpusEach(String login) {
        return node(login).cpusEach();
    }

    private SlurmAllocation.Node node(String login) {
        return nodes.getOrDefault(login, SlurmAllocation.Node.UNKNOWN);
    }
}

package io.jshmem.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.ShmemException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Randomly damaged hostfiles, host lists and allocations give a placement or the parser's own error. */
class DamagedHostsTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 100);
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final List<String> PIECES = List.of(
            "[",
            "]",
            "(x",
            ")",
            ",",
            "-",
            ":",
            "::",
            "@",
            "=",
            "#",
            "%",
            " ",
            "\t",
            "\n",
            "\r",
            "\u00a0",
            "\u2028",
            "\u0085",
            "\u0663",
            "\ufeff",
            "0",
            "1",
            "65536",
            "99999",
            "2147483648",
            "[0-255]",
            "[1-999999999]",
            " slots=",
            " max_slots=",
            " port=",
            " user=");

    @TempDir
    Path folder;

    /** A semicolon stands for a line end. */
    @ParameterizedTest
    @ResourceLock(Resources.SYSTEM_ERR)
    @CsvSource(delimiter = '|', textBlock = """
            hostfile                | a slots=2 max_slots=4 # c;me@b:2 port=22 ifhn=10.0.0.1;[fd00::3]:2;fd00::2 user=you
            list                    | a:2,me@b,[::1]:3,c max_slots=2
            PBS_NODEFILE            | a.site;a.site;b.site
            PE_HOSTFILE             | a 2 all.q@a UNDEFINED;b 1 all.q@b 0,0:0,1
            LSB_MCPU_HOSTS          | a 2 b 1
            LSB_HOSTS               | a a b
            SLURM_JOB_NODELIST      | r[1-2]n[08-09],login
            SLURM_STEP_NODELIST     | n[1-3]
            SLURM_TASKS_PER_NODE    | 2(x4),1
            SLURM_JOB_CPUS_PER_NODE | 8,4(x4)
            SLURM_CPUS_PER_TASK     | 2
            scontrol                | ;  Nodes=n[1-2] CPU_IDs=0-3 Mem=0 GRES=gpu:a100:2(IDX:0-1,3)
            """)
    void aParserGivesOnlyItsOwnErrors(String source, String sample) throws IOException {
        String clean = sample.replace(';', '\n');
        read(source, clean);
        Random random = new Random(SEED);
        PrintStream warnings = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        try {
            for (int round = 0; round < ROUNDS; round++) {
                String text = damage(clean, random);
                try {
                    read(source, text);
                } catch (ShmemException refusal) {
                    assertThat(refusal.getMessage())
                            .as(text)
                            .doesNotContain("Exception")
                            .hasSizeLessThan(3000);
                } catch (RuntimeException | Error crash) {
                    throw new AssertionError("round " + round + ": " + text, crash);
                }
            }
        } finally {
            System.setErr(warnings);
        }
    }

    private static String damage(String clean, Random random) {
        StringBuilder text = new StringBuilder(clean);
        for (int edits = 1 + random.nextInt(4); edits > 0 && text.length() < 100_000; edits--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(12));
            switch (random.nextInt(8)) {
                case 0, 1 -> text.delete(from, to);
                case 2 -> text.insert(from, (char) (1 + random.nextInt(255)));
                case 3 -> text.insert(from, text.substring(from, to).repeat(1 << random.nextInt(14)));
                default -> text.insert(from, PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        return text.toString();
    }

    private void read(String source, String text) throws IOException {
        if (source.equals("scontrol")) {
            assertThat(SlurmAllocation.gpusIn(text).values()).allMatch(count -> count >= 0);
            return;
        }
        HostList hosts = hosts(source, text);
        for (String policy : List.of("slot", "node", "seq")) {
            // A name that starts with a dash would be an option for ssh.
            assertThat(new Placement(5, null, policy).place(hosts))
                    .as(text)
                    .hasSize(5)
                    .allMatch(login -> login.matches("[^-\\s]\\S*"));
        }
    }

    private HostList hosts(String source, String text) throws IOException {
        if (source.startsWith("SLURM")) {
            Map<String, String> environment = new HashMap<>(Map.of("SLURM_JOB_NODELIST", "n[1-5]"));
            environment.put(source, text);
            SlurmAllocation allocation = SlurmAllocation.find(environment).orElseThrow();
            assertThat(allocation.nodes()).isNotEmpty();
            return allocation.slots();
        }
        return switch (source) {
            case "list" -> Hostfile.parseList(text);
            case "hostfile" -> Hostfile.read(save(text));
            default -> {
                Map<String, String> environment = Map.of(
                        source,
                        source.endsWith("FILE") ? save(text).toString() : text,
                        source.startsWith("LSB") ? "LSB_JOBID" : "JOB_ID",
                        "7");
                yield Scheduler.find(environment).orElseThrow().slots(environment);
            }
        };
    }

    private Path save(String text) throws IOException {
        return Files.writeString(folder.resolve("hosts"), text);
    }
}

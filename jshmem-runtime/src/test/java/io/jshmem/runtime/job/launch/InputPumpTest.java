package io.jshmem.runtime.job.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputPumpTest {
    /** The pieces are given by their lengths, and one of 0 ends the PE's input. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /         | 3 | [3]    | true
            /         | 0 | []     | true
            /dev/null | 3 | [3, 0] | false
            /no/such  | 3 | [3]    | true
            /no/such  | 0 | [0]    | false
            """)
    void aReadErrorFailsTheJobUnlessNoDataIsLost(Path file, int readable, String pieces, boolean fails) {
        InputStream broken = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("reset");
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return read();
            }
        };
        List<Integer> lengths = new ArrayList<>();
        List<String> failures = new ArrayList<>();

        InputPump.pump(
                new SequenceInputStream(new ByteArrayInputStream(new byte[readable]), broken),
                file,
                piece -> lengths.add(piece.length),
                failures::add);

        assertThat(lengths).hasToString(pieces);
        assertThat(failures).hasSize(fails ? 1 : 0).allMatch(text -> text.contains("input for PE 0: reset"));
    }
}

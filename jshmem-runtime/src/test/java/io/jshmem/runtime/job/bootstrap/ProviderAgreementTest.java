package io.jshmem.runtime.job.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ProviderAgreementTest {
    private final ProviderAgreement agreement = new ProviderAgreement();

    @Test
    void equalHostsTakeTheirBestProviderSilently() {
        agreement.add("a", List.of("verbs", "tcp"));
        agreement.add("b", List.of("verbs", "tcp"));
        assertThat(agreement.provider()).isEqualTo("verbs");
        assertThat(agreement.warning()).isEmpty();
    }

    @Test
    void theHostThatLacksTheBestProviderIsNamed() {
        agreement.add("a", List.of("tcp"));
        agreement.add("b", List.of("verbs", "tcp"));
        assertThat(agreement.provider()).isEqualTo("tcp");
        assertThat(agreement.warning().orElseThrow())
                .startsWith("a lacks libfabric's provider verbs, so the job uses tcp");
    }

    @Test
    void hostsWithNoCommonProviderAreRefused() {
        agreement.add("a", List.of("efa"));
        agreement.add("b", List.of("efa"));
        assertThatThrownBy(() -> agreement.add("c", List.of("verbs", "tcp")))
                .hasMessageContaining("a has efa, and c has verbs, tcp.");
    }
}

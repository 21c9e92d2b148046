package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionIT {
    @ParameterizedTest
    @ValueSource(strings = {"version", "--version", "-version"})
    void printsVersionAndCommitAndNothingElse(String form) throws IOException {
        String commit = Files.exists(JolmProcess.ROOT.resolve(".git")) ? "[0-9a-f]{40}" : "\\w+";

        CommandResult result = JolmProcess.run(form);

        assertThat(result.exit()).isZero();
        assertThat(result.out()).matches("jolm \\d+\\.\\d+\\.\\d+\\S* \\(commit " + commit + "\\)\n");
        assertThat(result.err()).isEmpty();
    }
}

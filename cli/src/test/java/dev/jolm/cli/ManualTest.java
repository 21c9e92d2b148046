package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.terminal.Terminal;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ManualTest {
    @Test
    void namesEveryCommandAndFlag() throws IOException {
        String manual = Files.readString(Launched.ROOT.resolve("docs/cli.md"));
        var nowhere = Writer.nullWriter();

        assertThat(words(Jolm.commands(new Jolm(), Terminal.plain(nowhere, nowhere)))
                        .distinct())
                .contains("jolm catalog build", "--from")
                .filteredOn(word -> !Pattern.compile(Pattern.quote(word) + "(?![\\w-])")
                        .matcher(manual)
                        .find())
                .isEmpty();
    }

    private static Stream<String> words(CommandLine command) {
        return Stream.of(
                        Stream.of(command.getCommandSpec().qualifiedName()),
                        command.getCommandSpec().optionsMap().keySet().stream(),
                        command.getSubcommands().values().stream().flatMap(ManualTest::words))
                .flatMap(words -> words);
    }
}

package dev.jolm.cli.terminal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.stream.Stream;
import picocli.CommandLine.IVersionProvider;

/** The version and git commit that Maven recorded. */
public final class BuildInfo implements IVersionProvider {
    private final Properties recorded = new Properties();

    public BuildInfo() {
        try (InputStream in = requireNonNull(BuildInfo.class.getResourceAsStream("/dev/jolm/cli/build.properties"))) {
            recorded.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String version() {
        return recorded.getProperty("version", "unknown");
    }

    /** Available in a git clone and in a {@code git archive} export. */
    public String commit() {
        return Stream.of("commit", "archivedCommit")
                .map(name -> recorded.getProperty(name, ""))
                .filter(commit -> commit.matches("\\p{XDigit}+"))
                .findFirst()
                .orElse("unknown");
    }

    public String describe() {
        return "jolm " + version() + " (commit " + commit() + ")";
    }

    @Override
    public String[] getVersion() {
        return new String[] {describe()};
    }
}

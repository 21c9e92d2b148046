package dev.jolm.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script alone, in a checkout whose Maven and JDK only record how they were called. */
class LauncherTest {
    @TempDir
    Path temp;

    private Path checkout;
    private Path launcher;
    private Path source;
    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = temp.toRealPath().resolve("my checkout");
        source = Files.writeString(
                Files.createDirectories(checkout.resolve("api/src/main")).resolve("A.java"), "");
        launcher = Files.copy(
                JolmProcess.ROOT.resolve("jolm"), checkout.resolve("jolm"), StandardCopyOption.COPY_ATTRIBUTES);
        String shared = "cli/src/dist/lib/java.sh";
        Files.createDirectories(checkout.resolve(shared).getParent());
        Files.copy(JolmProcess.ROOT.resolve(shared), checkout.resolve(shared));
        script("bin/mvn", "echo built >>builds; echo noise; touch cli/target/jolm.jar");
        environment.put("PATH", temp.resolve("bin") + ":/usr/bin:/bin");
        environment.put("JAVA_HOME", jdk("25.0.1"));
    }

    @Test
    void buildsOnceAndPassesArgumentsAsTheyAre() throws Exception {
        Path link = Files.createSymbolicLink(temp.resolve("bin/kubectl-jolm"), Path.of("../my checkout/jolm"));

        CommandResult first = finish(start(link, "try", "a b", "*"));
        CommandResult second = finish(start(launcher, "version"));

        assertThat(first.out().lines())
                .endsWith("-jar", checkout + "/cli/target/jolm.jar", "try", "a b", "*")
                .doesNotContain("noise");
        assertThat(first.err()).startsWith("Building jolm");
        assertThat(second.err()).isEmpty();
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void buildsAgainWhenASourceIsChangedOrRemoved() throws Exception {
        finish(start(launcher));
        age();
        Files.writeString(source, "changed");
        finish(start(launcher));
        age();
        Files.delete(source);
        finish(start(launcher));

        assertThat(builds()).isEqualTo(3);
    }

    @Test
    void theSecondOfTwoWaitsForTheFirstBuild() throws Exception {
        script("bin/mvn", "echo built >>builds; until [ -e go ]; do sleep 0.1; done; touch cli/target/jolm.jar");
        Process first = start(launcher, "one");
        await().until(() -> Files.exists(checkout.resolve("builds")));
        Process second = start(launcher, "two");
        await().until(() -> second.getErrorStream().available() > 0);
        Files.createFile(checkout.resolve("go"));

        assertThat(finish(first).out()).endsWith("one\n");
        assertThat(finish(second).out()).endsWith("two\n");
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void takesOverTheLockOfABuildThatWasKilled() throws Exception {
        script("bin/mvn", "kill -s KILL $(readlink cli/target/build.lock)");
        assertThat(finish(start(launcher)).exit()).isNotZero();
        script("bin/mvn", "touch cli/target/jolm.jar");

        assertThat(finish(start(launcher)).exit()).isZero();
    }

    @Test
    void showsMavensOutputWhenTheBuildFails() throws Exception {
        script("bin/mvn", "echo 'A.java: broken'; exit 1");

        CommandResult result = finish(start(launcher));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("A.java: broken", "error: the build failed");
    }

    @Test
    void refusesAnOldJdk() throws Exception {
        environment.put("JAVA_HOME", jdk("1.8.0_402"));

        CommandResult result = finish(start(launcher));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("is not a JDK of version 17 or later");
    }

    @Test
    void givesEachJdkTheFlagsItKnowsAndTheUsersLast() throws Exception {
        environment.put("JOLM_JAVA_OPTS", "-Xmx1g -Da=b");
        List<String> on25 = finish(start(launcher, "run")).out().lines().toList();
        environment.put("JAVA_HOME", jdk("17.0.15"));
        List<String> on17 =
                finish(start(launcher, "--debug", "catalog")).out().lines().toList();

        assertThat(on25)
                .contains("-XX:+UseCompactObjectHeaders", "-XX:TieredStopAtLevel=1")
                .containsSequence("-Xmx1g", "-Da=b", "-jar");
        assertThat(on17)
                .contains("-XX:+UseSerialGC")
                .doesNotContain("-XX:+UseCompactObjectHeaders", "-XX:TieredStopAtLevel=1", "-Xms384m");
    }

    /** Dates everything back, since a file system may give two quick writes the same time. */
    private void age() throws IOException {
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
            }
        }
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds")).size();
    }

    private String jdk(String version) throws IOException {
        String home = "jdk " + version;
        script(home + "/bin/javac", "");
        script(home + "/bin/java", "printf '%s\\n' \"$@\"");
        Files.writeString(temp.resolve(home + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
        return temp.resolve(home).toString();
    }

    private void script(String name, String body) throws IOException {
        Path file = temp.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true))
                .isTrue();
    }

    private Process start(Path script, String... args) throws IOException {
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of(script.toString()), Stream.of(args)).toList());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.directory(temp.toFile()).start();
    }

    private static CommandResult finish(Process process) throws Exception {
        assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
        return new CommandResult(
                process.exitValue(),
                new String(process.getInputStream().readAllBytes(), UTF_8),
                new String(process.getErrorStream().readAllBytes(), UTF_8));
    }
}

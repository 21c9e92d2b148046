package dev.jolm.sandbox;

import static dev.jolm.sandbox.Fixtures.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.ListOptions;
import dev.jolm.sandbox.binaries.ControlPlaneBinaries;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleIT {
    @TempDir
    Path directory;

    /** Runs a sandbox in the given directory until its JVM is told to end. */
    public static void main(String[] arguments) throws IOException {
        Sandbox.start(SandboxOptions.defaults().withoutCrds().withDirectory(Path.of(arguments[0])));
        System.in.read();
    }

    @Test
    void aSecondSandboxStepsAroundATakenPortStaysApartAndLeavesNothing() throws IOException {
        Sandbox first = SandboxExtension.sandbox();
        String namespace = Fixtures.namespace(first.kube());
        var ports = new ArrayDeque<>(List.of(URI.create(first.kube().server()).getPort()));
        Set<ProcessHandle> others = ProcessHandle.current().descendants().collect(toSet());
        List<ProcessHandle> own;

        try (Sandbox second =
                Sandbox.start(options(), binaries(), () -> ports.isEmpty() ? ControlPlane.freePort() : ports.pop())) {
            own = ProcessHandle.current()
                    .descendants()
                    .filter(process -> !others.contains(process))
                    .toList();

            assertThat(second.kube().get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace)))
                    .isEmpty();
            assertThat(second.kube().list(BuiltInTypes.CRD, ListOptions.ALL)).isEmpty();
            assertThat(second.kubeconfig()).isEqualTo(directory.resolve("kubeconfig"));
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(second.kubeconfig())))
                    .isEqualTo("rw-------");
            assertThat(daemons(own)).containsExactlyInAnyOrder("etcd", "kube-apiserver", "kube-controller-manager");
        }

        assertThat(own).noneMatch(ProcessHandle::isAlive);
        assertThat(directory.toFile().list()).containsExactly("sandbox-logs");
        assertThat(first.kube().get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace)))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOutlivesTheJvm(boolean killed, @TempDir Path temporary) throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path"),
                        LifecycleIT.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        try {
            eventually().failFast(() -> !jvm.isAlive()).until(() -> Files.exists(directory.resolve("kubeconfig")));
            List<ProcessHandle> started = jvm.descendants().toList();
            assertThat(daemons(started)).hasSize(3);
            assertThatThrownBy(() -> Sandbox.start(options()))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("another sandbox is running");

            if (killed) {
                jvm.toHandle().destroyForcibly();
            } else {
                jvm.toHandle().destroy();
                jvm.waitFor();
                assertThat(started).noneMatch(ProcessHandle::isAlive);
            }

            // An orphan that has ended has no command, though it counts as alive until it is reaped.
            eventually()
                    .until(() -> started.stream()
                            .allMatch(process -> process.info().command().isEmpty()));
            assertThat(temporary).isEmptyDirectory();
            assertThat(directory.resolve("kubeconfig")).doesNotExist();
        } finally {
            jvm.destroyForcibly();
        }
    }

    @Test
    void aDaemonThatDiesIsReportedWithItsLog() throws Exception {
        Set<ProcessHandle> others = ProcessHandle.current().descendants().collect(toSet());
        try (Sandbox sandbox = Sandbox.start(options())) {
            assertThat(sandbox.failure()).isNotDone();

            ProcessHandle.current()
                    .descendants()
                    .filter(process ->
                            !others.contains(process) && program(process).equals("etcd"))
                    .forEach(ProcessHandle::destroyForcibly);

            assertThat(sandbox.failure().get(1, TimeUnit.MINUTES))
                    .hasMessageStartingWith("etcd exited with status 137; its log ends:\n");
        }
    }

    @Test
    void aDaemonThatCannotStartIsReportedWithItsLog(@TempDir Path bin) throws IOException {
        Path broken = Files.writeString(bin.resolve("kube-apiserver"), "#!/bin/sh\necho 'unknown flag' >&2\nexit 3\n");
        assertThat(broken.toFile().setExecutable(true)).isTrue();
        ControlPlaneBinaries real = binaries();
        Set<ProcessHandle> others = ProcessHandle.current().descendants().collect(toSet());

        assertThatThrownBy(() -> Sandbox.start(
                        options(),
                        new ControlPlaneBinaries(real.etcd(), broken, real.controllerManager()),
                        ControlPlane::freePort))
                .isInstanceOf(SandboxException.class)
                .hasMessage("kube-apiserver exited with status 3; its log ends:\n  unknown flag");
        assertThat(ProcessHandle.current().descendants()).isSubsetOf(others);
    }

    private SandboxOptions options() {
        return SandboxOptions.defaults().withoutCrds().withDirectory(directory);
    }

    private static ControlPlaneBinaries binaries() {
        return ControlPlaneBinaries.locate(SandboxOptions.defaults().kubernetes(), System.getenv(), line -> {});
    }

    private static List<String> daemons(List<ProcessHandle> processes) {
        return processes.stream()
                .map(LifecycleIT::program)
                .filter(name -> name.equals("etcd") || name.startsWith("kube-"))
                .toList();
    }

    private static String program(ProcessHandle process) {
        return Path.of(process.info().command().orElse("unknown")).getFileName().toString();
    }
}

package dev.jolm.sandbox.binaries;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The three control plane binaries. */
public record ControlPlaneBinaries(Path etcd, Path apiServer, Path controllerManager) {
    static final String ETCD = "etcd";
    static final String API_SERVER = "kube-apiserver";
    static final String CONTROLLER_MANAGER = "kube-controller-manager";
    static final String REMEDY =
            "set JOLM_KUBE_BIN to a directory that contains etcd, kube-apiserver and kube-controller-manager";

    /**
     * Finds them where the environment points, or else installs them once into the user's cache.
     *
     * @param release if present, binaries that merely happen to be on the path are not used
     */
    public static ControlPlaneBinaries locate(
            Optional<KubernetesRelease> release, Map<String, String> environment, Consumer<String> progress) {
        return locate(release, environment, ControlPlaneBinaryDownloader.official(), progress);
    }

    static ControlPlaneBinaries locate(
            Optional<KubernetesRelease> release,
            Map<String, String> environment,
            ControlPlaneBinaryInstaller withoutConda,
            Consumer<String> progress) {
        List<Path> chosen = directories(environment, "JOLM_KUBE_BIN");
        if (!chosen.isEmpty()) {
            return in(chosen)
                    .orElseThrow(() -> new InputException("JOLM_KUBE_BIN is " + environment.get("JOLM_KUBE_BIN")
                            + ", which has no executable " + missingIn(chosen)
                            + "; fix it, or unset it to install the binaries automatically"));
        }
        List<Path> path = directories(environment, "PATH");
        List<Path> usual = Stream.concat(directories(environment, "KUBEBUILDER_ASSETS").stream(), path.stream())
                .toList();
        return in(usual).filter(found -> release.isEmpty()).orElseGet(() -> {
            ControlPlaneBinaryInstaller installer = Stream.of("micromamba", "mamba", "conda")
                    .flatMap(tool -> find(tool, path).stream())
                    .<ControlPlaneBinaryInstaller>map(tool -> new CondaBinaryInstaller(tool, environment))
                    .findFirst()
                    .orElse(withoutConda);
            return ControlPlaneBinaryCache.of(environment, release.orElse(KubernetesRelease.NEWEST))
                    .getOrInstall(installer, progress);
        });
    }

    static Optional<ControlPlaneBinaries> in(List<Path> directories) {
        List<Path> found =
                names().flatMap(name -> find(name, directories).stream()).toList();
        return found.size() == 3
                ? Optional.of(new ControlPlaneBinaries(found.get(0), found.get(1), found.get(2)))
                : Optional.empty();
    }

    static String missingIn(List<Path> directories) {
        return names().filter(name -> find(name, directories).isEmpty()).collect(joining(", "));
    }

    private static Stream<String> names() {
        return Stream.of(ETCD, API_SERVER, CONTROLLER_MANAGER);
    }

    private static Optional<Path> find(String name, List<Path> directories) {
        return directories.stream()
                .map(directory -> directory.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    private static List<Path> directories(Map<String, String> environment, String variable) {
        return Arrays.stream(environment.getOrDefault(variable, "").split(File.pathSeparator))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory).toAbsolutePath())
                .toList();
    }
}

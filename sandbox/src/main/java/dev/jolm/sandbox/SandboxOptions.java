package dev.jolm.sandbox;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to start a {@link Sandbox}.
 *
 * @param directory where kubeconfigs and logs go; with none, a temporary one that is removed at the end
 * @param progress is told what is being started or installed, one line at a time
 * @param crds whether the CRDs of operators.coreos.com are applied
 * @param audit whether the manager's requests are recorded
 */
public record SandboxOptions(@Nullable Path directory, Consumer<String> progress, boolean crds, boolean audit) {
    public static SandboxOptions defaults() {
        return new SandboxOptions(null, line -> {}, true, false);
    }

    public SandboxOptions withDirectory(@Nullable Path directory) {
        return new SandboxOptions(directory, progress, crds, audit);
    }

    public SandboxOptions withProgress(Consumer<String> progress) {
        return new SandboxOptions(directory, progress, crds, audit);
    }

    public SandboxOptions withoutCrds() {
        return new SandboxOptions(directory, progress, false, audit);
    }

    public SandboxOptions withAudit() {
        return new SandboxOptions(directory, progress, crds, true);
    }
}

package dev.jolm.sandbox.binaries;

import java.io.IOException;
import java.nio.file.Path;

/** A source of the control plane binaries. */
interface ControlPlaneBinaryInstaller {
    /** For messages: {@code from somewhere}. */
    String origin();

    /** Installs the binaries into {@code prefix/bin}. The prefix does not exist yet, but its parent does. */
    void install(KubernetesRelease release, Path prefix) throws IOException, InterruptedException;
}

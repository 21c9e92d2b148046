package dev.jolm.cli.report;

import picocli.CommandLine.Option;

/** The mixin for {@code -n} in commands that cover the whole cluster by default. */
final class ReportScopeOption {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Only this namespace.")
    String namespace = "";

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "All namespaces, which is the default.")
    boolean everywhere;

    /** Empty for all namespaces. */
    String namespace() {
        return everywhere ? "" : namespace;
    }

    /** To end a sentence with. */
    String where() {
        return namespace().isEmpty() ? "" : " in namespace " + namespace;
    }
}

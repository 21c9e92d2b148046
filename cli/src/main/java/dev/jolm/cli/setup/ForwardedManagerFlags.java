package dev.jolm.cli.setup;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.cli.manager.RunManagerCommand;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.oci.RegistryTrustStore;
import dev.jolm.registry.oci.SignaturePolicyFile;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Adds the flags of {@code jolm run} to another command, and passes on those that were given. */
final class ForwardedManagerFlags {
    private static final String REGISTRY_CA = "--registry-ca";
    static final String SIGNATURE_POLICY = "--signature-policy";

    /** Linux limits one argument to 128 KiB. */
    private static final int MAX_POLICY_CHARS = 100 << 10;

    private static final int MAX_CA_CHARS = 512 << 10;

    /** The Deployment sets these flags itself. */
    private static final Pattern FIXED =
            Pattern.compile("--(kubeconfig|context|namespace|leader-elect|cache-dir|(health|package-api|console).*)");

    private final RunManagerCommand run = new RunManagerCommand();
    private final List<OptionSpec> options = CommandSpec.forAnnotatedObject(run).options().stream()
            .filter(option -> !FIXED.matcher(option.longestName()).matches())
            .map(option -> option.toBuilder().build())
            .toList();

    void addTo(CommandSpec command) {
        options.forEach(command::addOption);
    }

    /** @throws InputException if the manager would reject them */
    List<String> given() {
        run.settings();
        return options.stream()
                .filter(option -> !option.longestName().equals(REGISTRY_CA))
                .flatMap(option -> option.originalStringValues().stream()
                        .map(value -> option.longestName()
                                + (option.arity().max() == 0 ? "" : "=" + valueInPod(option, value))))
                .toList();
    }

    /** The pod cannot read this machine's files, so it gets the signature policy itself, with its keys. */
    private String valueInPod(OptionSpec option, String value) {
        if (!option.longestName().equals(SIGNATURE_POLICY)) {
            return value;
        }
        String policy = SignaturePolicyFile.write(registries().signatures());
        if (policy.length() > MAX_POLICY_CHARS) {
            throw new InputException(
                    SIGNATURE_POLICY + ": more than 100 KiB with its keys; use fewer prefixes or keys");
        }
        return policy;
    }

    /** The manager's registry settings, with this machine's cache. */
    RegistrySettings registries() {
        return run.settings().registries();
    }

    /** The certificates in the given files, which the pod cannot read itself. Private keys in them are not copied. */
    String registryCa() {
        String pem = run.settings().registries().caFiles().stream()
                .map(RegistryTrustStore::readPem)
                .collect(joining());
        if (pem.length() > MAX_CA_CHARS) {
            throw new InputException(
                    REGISTRY_CA + ": more than 512 KiB of certificates; include only the registries' CAs");
        }
        return pem;
    }
}

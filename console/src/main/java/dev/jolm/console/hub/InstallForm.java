package dev.jolm.console.hub;

import dev.jolm.api.InputException;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.client.install.InstallRequest;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.task.SubscriptionSettings;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The values of the install form.
 *
 * @param mode empty to follow the namespace's OperatorGroup, or else the release
 * @param targets as typed
 * @param version empty to follow the channel
 */
public record InstallForm(
        String version, Optional<InstallMode> mode, String namespace, String targets, SubscriptionSettings settings) {
    /** In display order. */
    public static final List<InstallMode> MODES = List.of(
            InstallMode.AllNamespaces,
            InstallMode.OwnNamespace,
            InstallMode.SingleNamespace,
            InstallMode.MultiNamespace);

    /** An unsupported install mode counts as none. */
    static InstallForm of(FormFields form, List<InstallMode> supported, String defaultNamespace) {
        return new InstallForm(
                form.get("version"),
                supported.stream()
                        .filter(mode -> mode.name().equals(form.get("mode")))
                        .findFirst(),
                form.has("namespace") ? form.get("namespace") : defaultNamespace,
                form.get("targets"),
                SubscriptionSettings.of(form));
    }

    public static String explain(InstallMode mode) {
        return switch (mode) {
            case AllNamespaces -> "Targets all namespaces.";
            case OwnNamespace -> "Targets only the namespace that it runs in.";
            case SingleNamespace -> "Targets one other namespace.";
            case MultiNamespace -> "Targets several namespaces.";
        };
    }

    InstallRequest request(String packageName, String catalog, String channel) {
        if (namespace.isEmpty()) {
            throw new InputException("Enter the namespace to install the operator in.");
        }
        InstallRequest request = settings.applyTo(
                InstallRequest.of(packageName)
                        .in(namespace)
                        .from(catalog)
                        .following(channel)
                        .pinned(version),
                SubscriptionSettings.DEFAULT);
        return mode.map(this::served).map(request::targeting).orElse(request);
    }

    private List<String> served(InstallMode chosen) {
        List<String> named = Pattern.compile("[\\s,]+")
                .splitAsStream(targets)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (chosen == InstallMode.SingleNamespace && named.size() != 1) {
            throw new InputException("Enter exactly one target namespace.");
        }
        if (chosen == InstallMode.MultiNamespace && named.size() < 2) {
            throw new InputException("Enter two or more target namespaces, separated by commas.");
        }
        return switch (chosen) {
            case AllNamespaces -> List.of();
            case OwnNamespace -> List.of(namespace);
            case SingleNamespace, MultiNamespace -> named;
        };
    }
}

package dev.jolm.client.install;

import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The input of {@link InstallPreparer}. An empty field uses the default or keeps the current value. */
public record InstallRequest(
        String packageName,
        String namespace,
        String catalog,
        String channel,
        String approval,
        Optional<List<String>> targets,
        Map<String, String> annotations) {

    public static InstallRequest of(String packageName) {
        return new InstallRequest(packageName, "", "", "", "", Optional.empty(), Map.of());
    }

    /**
     * Default: where it is already installed, then the package's suggested namespace, then one named after the package.
     */
    public InstallRequest in(String wanted) {
        return new InstallRequest(packageName, wanted, catalog, channel, approval, targets, annotations);
    }

    /** A CatalogSource, as {@code name} or {@code namespace/name}. */
    public InstallRequest from(String wanted) {
        return new InstallRequest(packageName, namespace, wanted, channel, approval, targets, annotations);
    }

    public InstallRequest following(String wanted) {
        return new InstallRequest(packageName, namespace, catalog, wanted, approval, targets, annotations);
    }

    /** {@link InstallPlan#AUTOMATIC} or {@link InstallPlan#MANUAL}. */
    public InstallRequest approved(String wanted) {
        return new InstallRequest(packageName, namespace, catalog, channel, wanted, targets, annotations);
    }

    /**
     * The target namespaces; empty for all. Default: those of the existing OperatorGroup, then all, then its own
     * namespace.
     */
    public InstallRequest targeting(List<String> wanted) {
        return new InstallRequest(
                packageName,
                namespace,
                catalog,
                channel,
                approval,
                Optional.of(wanted.stream().distinct().sorted().toList()),
                annotations);
    }

    /** A version or a range. Throws {@link InputException} for a malformed one. */
    public InstallRequest pinned(String version) {
        return annotated(
                UpgradeAnnotations.VERSION,
                version.isEmpty() ? "" : VersionPin.parse(version).toString());
    }

    /** Sets an annotation, such as those of {@link UpgradeAnnotations}. An empty value is ignored. */
    public InstallRequest annotated(String key, String value) {
        Map<String, String> all = new LinkedHashMap<>(annotations);
        if (!value.isEmpty()) {
            all.put(key, value);
        }
        return new InstallRequest(packageName, namespace, catalog, channel, approval, targets, all);
    }

    /** Sets several annotations. An empty value removes one from an existing Subscription. */
    public InstallRequest withAnnotations(Map<String, String> changes) {
        Map<String, String> all = new LinkedHashMap<>(annotations);
        all.putAll(changes);
        return new InstallRequest(packageName, namespace, catalog, channel, approval, targets, all);
    }

    public String version() {
        return annotations.getOrDefault(UpgradeAnnotations.VERSION, "");
    }
}

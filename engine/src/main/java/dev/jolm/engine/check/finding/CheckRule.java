package dev.jolm.engine.check.finding;

import static dev.jolm.engine.check.finding.FindingSeverity.ERROR;
import static dev.jolm.engine.check.finding.FindingSeverity.NOTE;
import static dev.jolm.engine.check.finding.FindingSeverity.WARNING;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Every kind of finding. The names are the ids that users silence, so they must not change. */
public enum CheckRule {
    UNUSABLE(ERROR, "A file, bundle or catalog entry cannot be read or used."),
    BUNDLE_IDENTITY(ERROR, "A bundle's name or version is a duplicate, or does not match its package."),
    CSV_SCHEMA(ERROR, "The API server rejects the ClusterServiceVersion."),
    INSTALL_STRATEGY(ERROR, "The CSV's Deployments or permissions cannot be created."),
    INSTALL_MODES(ERROR, "The operator supports no OperatorGroup."),
    MIN_KUBE_VERSION_INVALID(ERROR, "minKubeVersion is not a version."),
    MIN_KUBE_VERSION_TOO_HIGH(ERROR, "minKubeVersion is above the target version."),
    MAX_KUBE_VERSION_EXCEEDED(ERROR, "The target version is above the maximum that the bundle declares."),
    BUNDLE_IMAGE_UNREADABLE(ERROR, "A catalog names a bundle image that cannot be pulled or read."),
    OWNED_CRD_MISSING(ERROR, "The CSV owns a CRD version that the bundle does not ship or serve."),
    CRD_INVALID(ERROR, "The API server rejects a CRD."),
    OBJECT_INVALID(ERROR, "The API server rejects an object."),
    UNSUPPORTED_KIND(ERROR, "A bundle may not contain this kind."),
    REMOVED_API(ERROR, "The bundle needs an API that Kubernetes has removed."),
    IMAGE_INVALID(ERROR, "A container's image cannot be pulled."),
    WEBHOOK_INVALID(ERROR, "A webhook or APIService is rejected, or refers to something that does not exist."),
    DEPENDENCY_INVALID(ERROR, "A dependency, constraint or property is malformed."),
    CRD_UPGRADE_REFUSED(ERROR, "A CRD changes in a way that stops the upgrade."),

    DEPRECATED_API(WARNING, "The bundle needs an API that a later Kubernetes removes."),
    ACCOUNT_MISSING(WARNING, "A Deployment uses a ServiceAccount that the bundle does not create."),
    CRD_NOT_WATCHABLE(WARNING, "The operator has no permission to watch a CRD that it owns."),
    CRD_SCHEMA_NARROWED(WARNING, "A CRD rejects or drops what the previous release accepted."),
    CONVERSION_UNWIRED(WARNING, "A CRD names a conversion webhook that the CSV does not define."),
    UNKNOWN_FIELD(WARNING, "A field is not known, and is dropped."),
    EXAMPLE_INVALID(WARNING, "An example is malformed, or its CRD rejects it."),
    DUPLICATE_OBJECT(WARNING, "Two different manifests define the same object."),
    IGNORED_MANIFEST(WARNING, "A manifest is not installed."),
    RISKY_OBJECT(WARNING, "An object can harm the whole cluster."),
    ANNOTATION_CASE(WARNING, "An OLM annotation has the wrong capitalization."),
    MISPLACED_EDGE(WARNING, "An upgrade edge is misspelled or in the wrong place, and is ignored."),
    UNQUOTED_VERSION(WARNING, "A version is written as a number, and other tools drop its last digits."),
    RELATED_IMAGE(WARNING, "A related image is empty or malformed."),
    VERSION_RANGE(WARNING, "A version range is ignored or misleading."),
    REPLACES_ABSENT(WARNING, "A release replaces one that is missing."),
    UPGRADE_EDGE(WARNING, "An upgrade edge is a downgrade, forms a cycle or leads to a skipped release."),
    BUNDLE_UNREACHABLE(WARNING, "A bundle is not reachable in any channel."),
    CHANNELS(WARNING, "The channels or the default channel are missing."),
    CATALOG_QUIRK(WARNING, "Something else in a catalog is ignored or may behave unexpectedly."),
    UNKNOWN_ID(WARNING, "A bundle silences an id that does not exist."),

    UPSTREAM_MIN_KUBE_VERSION(WARNING, "Upstream OLM needs a minKubeVersion of three numbers."),
    UPSTREAM_DESCRIPTOR_VALUE(WARNING, "Upstream OLM rejects plain values in descriptors."),
    UPSTREAM_FIELD(WARNING, "Upstream OLM rejects a value that jolm fixes."),
    UPSTREAM_KIND(WARNING, "Upstream OLM does not install this kind."),
    UPSTREAM_LAYOUT(WARNING, "Upstream OLM misreads the bundle's files or metadata."),
    UPSTREAM_SIZE(WARNING, "The bundle is too large for upstream OLM, or nearly so."),

    UPSTREAM_VALIDATION(NOTE, "It installs everywhere, but upstream's bundle validators reject it."),
    ADD_ON(NOTE, "An object is installed only on clusters that have its add-on."),
    EXAMPLE_MISSING(NOTE, "A provided API has no example."),
    EXAMPLE_FOREIGN(NOTE, "An example is of an API that the CSV does not own."),
    MIN_KUBE_VERSION_ABSENT(NOTE, "The CSV has no minKubeVersion."),
    LISTING(NOTE, "OperatorHub would reject the listing or display it poorly."),
    NAMING(NOTE, "A CSV or channel is not named by convention."),
    BROAD_PERMISSION(NOTE, "The operator may write CRDs, PodDisruptionBudgets or security constraints."),
    RESOURCE_REQUESTS(NOTE, "A container requests no resources."),
    PLATFORMS(NOTE, "The CSV's platform labels and its node affinity disagree."),
    GOOD_PRACTICE(NOTE, "Other advice.");

    private final FindingSeverity severity;
    private final String summary;

    CheckRule(FindingSeverity severity, String summary) {
        this.severity = severity;
        this.summary = summary;
    }

    /**
     * The rule with this id.
     *
     * @throws InputException if there is none
     */
    public static CheckRule of(String id) {
        List<String> ids = Stream.of(values()).map(CheckRule::id).toList();
        if (!ids.contains(id)) {
            throw new InputException(
                    "\"" + id + "\" is not the id of a check",
                    UntrustedTextFormatter.nearest(id, ids)
                            .map(suggested -> "use " + suggested)
                            .orElse("use one from a finding or from docs/reference/check.md"));
        }
        return values()[ids.indexOf(id)];
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The default severity of this rule's findings. */
    public FindingSeverity level() {
        return severity;
    }

    public String summary() {
        return summary;
    }
}

package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.engine.render.WebhookDeployment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A release's request to install its copy of a CRD.
 *
 * @param shipped the bundle's CRD, with ownership annotations
 * @param csv the release's CSV, which need not exist yet
 * @param users the other CSVs that use the live CRD
 * @param upgrades the pending upgrade of each such CSV that an approved InstallPlan is about to replace
 * @param mayMigrate whether stored objects may be rewritten
 */
public record CrdInstallRequest(
        Crd shipped,
        ClusterServiceVersion csv,
        List<ClusterServiceVersion> users,
        Map<ObjectKey, Upgrade> upgrades,
        boolean mayMigrate) {
    /**
     * The approved upgrade of another CSV that uses the CRD.
     *
     * @param provides the APIs of its next release
     * @param removedFields the fields whose removal was approved with it
     */
    public record Upgrade(Set<Gvk> provides, List<String> removedFields) {}

    boolean isApprovedBy(ClusterServiceVersion user, RemovedCrdFields removed) {
        Upgrade upgrade = upgrades.get(user.key());
        return upgrade != null && upgrade.removedFields.containsAll(removed.fields());
    }

    OwningRelease install() {
        return OwningRelease.of(csv);
    }

    boolean isRollback() {
        return RollbackAnnotations.isRollback(csv);
    }

    /** The versions of this CRD that the CSV lists as owned. */
    SortedSet<String> ownedVersions() {
        return versionsOwnedBy(csv);
    }

    /** The versions that another operator will still need. */
    List<String> versionsNeededBy(ClusterServiceVersion user) {
        Upgrade next = upgrades.get(user.key());
        return versionsOwnedBy(user).stream()
                .filter(version -> next == null
                        || next.provides.contains(shipped.type(version).gvk()))
                .toList();
    }

    private SortedSet<String> versionsOwnedBy(ClusterServiceVersion user) {
        return user.spec().ownedCrds().stream()
                .filter(crd -> crd.name().equals(shipped.name()))
                .map(CsvSpec.CrdDescription::version)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the CSV has a conversion webhook for this CRD. */
    boolean converts() {
        return ConversionWebhookRenderer.crds(csv).contains(shipped.name());
    }

    /** The {@code spec.conversion} for the CSV's webhook, without a CA bundle. */
    Optional<ObjectNode> csvConversion() {
        return WebhookDeployment.of(csv).stream()
                .flatMap(server ->
                        Optional.ofNullable(
                                ConversionWebhookRenderer.render(server, "").get(shipped.name()))
                                .stream())
                .findFirst()
                .map(conversion -> {
                    conversion.withObject("/webhook/clientConfig").remove("caBundle");
                    return conversion;
                });
    }
}

package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.plan.OperatorInstall;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.engine.render.WebhookServer;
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
 * @param shipped the bundle's CRD, with the annotations that say whose it is
 * @param csv the release's CSV, which need not exist yet
 * @param users the other CSVs that use the live CRD
 * @param upgrades for each user that an approved InstallPlan is about to replace, what is known of that plan
 * @param mayMigrate whether stored objects may be rewritten
 */
public record CrdRequest(
        Crd shipped,
        ClusterServiceVersion csv,
        List<ClusterServiceVersion> users,
        Map<ObjectKey, Upgrade> upgrades,
        boolean mayMigrate) {
    /**
     * Another user's upgrade.
     *
     * @param provides the APIs of its next release
     * @param removedFields the fields whose loss was approved with it
     */
    public record Upgrade(Set<Gvk> provides, List<String> removedFields) {}

    boolean isApprovedBy(ClusterServiceVersion user, RemovedFields removed) {
        Upgrade upgrade = upgrades.get(user.key());
        return upgrade != null && upgrade.removedFields.containsAll(removed.fields());
    }

    OperatorInstall install() {
        return OperatorInstall.of(csv);
    }

    boolean isRollback() {
        return RollbackAnnotations.isRollback(csv);
    }

    /** The versions that the operator says it needs. */
    SortedSet<String> ownedVersions() {
        return versionsOwnedBy(csv);
    }

    /** The versions that another operator goes on needing. */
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

    /** Whether the CSV has a conversion webhook for it. */
    boolean converts() {
        return ConversionWebhookRenderer.crds(csv).contains(shipped.name());
    }

    /** The {@code spec.conversion} for that webhook, with no CA. */
    Optional<ObjectNode> csvConversion() {
        return WebhookServer.of(csv).stream()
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

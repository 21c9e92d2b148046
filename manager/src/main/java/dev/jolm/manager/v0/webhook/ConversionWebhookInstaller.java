package dev.jolm.manager.v0.webhook;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.manager.v0.crd.ConversionWebhookPatcher;
import dev.jolm.manager.v0.crd.ConversionWebhookPatcher.Removal;
import dev.jolm.manager.v0.install.CsvObjectWriteCollector;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Configures a CSV's conversion webhook in its CRDs, and removes it when the CSV is deleted or stopped. */
public final class ConversionWebhookInstaller {
    private ConversionWebhookInstaller() {}

    /**
     * Removes a CSV's conversion webhooks, unless another CSV in its namespace converts the same CRD.
     *
     * @return the state of the removal that is furthest from done
     */
    public static Removal release(CsvReconcileContext context) {
        Set<String> stillConverted = context.lineage()
                .running()
                .filter(other ->
                        !OperatorGroupFailureReason.includes(other.status().reason())
                                || context.builtIn().deployments.in(other.namespace()).stream()
                                        .anyMatch(deployment -> !deployment.isDeleting()
                                                && CsvReplacementRelations.owns(other, deployment)))
                .flatMap(other -> ConversionWebhookRenderer.crds(other).stream())
                .collect(toSet());
        var conversion = new ConversionWebhookPatcher(context.olm(), context.kube(), context.writer());
        List<Removal> removals = Stream.concat(wired(context).stream(), servedByShippedService(context))
                .distinct()
                .filter(crd ->
                        !crd.isDeleting() && !stillConverted.contains(crd.name()) && !isLeftToSuccessor(context, crd))
                .map(conversion::remove)
                .toList();
        return Stream.of(Removal.MIGRATING, Removal.BLOCKED, Removal.MIGRATION_DISABLED)
                .filter(removals::contains)
                .findFirst()
                .orElse(Removal.DONE);
    }

    /** Why one of the CSV's CRDs cannot have a conversion webhook. */
    public static Optional<String> validate(CsvReconcileContext context) {
        return ConversionWebhookRenderer.crds(context.csv()).stream()
                .sorted()
                .flatMap(name -> context.builtIn().crds.get(ObjectKey.cluster(name)).stream())
                .filter(crd -> crd.json().at("/spec/preserveUnknownFields").asBoolean())
                .map(crd -> crd.describe()
                        + " cannot have a conversion webhook; set its spec.preserveUnknownFields to false")
                .findFirst();
    }

    /**
     * @param ready whether the CSV's pods are ready. Until they are, an existing webhook is kept because it may be
     *     working
     */
    static void wire(
            CsvReconcileContext context,
            CsvObjectWriteCollector writes,
            KubeObject cached,
            ObjectNode conversion,
            boolean ready) {
        Crd crd = Crd.of(cached);
        boolean same = conversion.equals(crd.conversion());
        if ((same && crd.managedWebhookService().isPresent())
                || (crd.hasWebhook() && !ready)
                || isLeftToSuccessor(context, crd)) {
            return;
        }
        Finding finding = crd.webhookService().isEmpty() ? Finding.WEBHOOK_MISSING : Finding.WEBHOOK_OUTDATED;
        writes.add(
                "set the conversion of " + crd.describe(),
                new CsvComponentHealth(
                        same ? Finding.UNADOPTED : finding,
                        crd.describe() + " does not use the CSV's conversion webhook"),
                () -> new ConversionWebhookPatcher(context.olm(), context.kube(), context.writer())
                        .set(crd, conversion));
    }

    /** The CRDs whose conversion webhook jolm or upstream OLM has pointed at this release or an earlier one. */
    static List<KubeObject> wired(CsvReconcileContext context) {
        Map<String, KubeObject> found = new TreeMap<>();
        for (ClusterServiceVersion csv : context.withEarlier()) {
            Set<String> converted = ConversionWebhookRenderer.crds(csv);
            Stream.concat(
                            csv.spec().deployments().stream()
                                    .flatMap(deployment -> context
                                            .ownedObjects()
                                            .crdsConvertedBy(
                                                    WebhookDeployment.service(csv.namespace(), deployment.name()))
                                            .stream())
                                    .filter(crd ->
                                            Crd.of(crd).managedWebhookService().isPresent()
                                                    || (converted.contains(crd.name()) && !shipsConversion(crd))),
                            ownedCrds(context, csv)
                                    .filter(crd -> Crd.of(crd)
                                            .managedWebhookService()
                                            .filter(service ->
                                                    service.namespace().equals(csv.namespace()))
                                            .isPresent()))
                    .forEach(crd -> found.put(crd.name(), crd));
        }
        return List.copyOf(found.values());
    }

    private static boolean shipsConversion(Resource crd) {
        return !CsvOwnedObjectIndex.shippedFields(crd)
                .at("/f:spec/f:conversion/f:webhook")
                .isMissingNode();
    }

    /** The CRDs whose shipped conversion webhook uses a Service that is deleted with this CSV. */
    private static Stream<KubeObject> servedByShippedService(CsvReconcileContext context) {
        return ownedCrds(context, context.csv())
                .filter(crd -> context.csv().isDeleting()
                        && context.lineage().later().isEmpty()
                        && Crd.of(crd)
                                .webhookService()
                                .flatMap(context.builtIn().services::get)
                                .filter(service -> SharedOwnershipMetadata.isDeletedWith(
                                        service, context.csv().key()))
                                .isPresent());
    }

    private static Stream<KubeObject> ownedCrds(CsvReconcileContext context, ClusterServiceVersion csv) {
        return csv.spec().ownedCrds().stream()
                .flatMap(owned -> context.builtIn().crds.get(ObjectKey.cluster(owned.name())).stream());
    }

    /**
     * An InstallPlan writes its CRDs before it creates its CSV, so the successor that wrote the CRD may not exist yet.
     */
    private static boolean isLeftToSuccessor(CsvReconcileContext context, Resource crd) {
        ObjectKey csvKey = context.csv().key();
        return SharedOwnershipMetadata.writer(crd)
                .filter(writer -> writer.namespace().equals(csvKey.namespace()) && !writer.equals(csvKey))
                .filter(writer -> context.olm().plans.in(csvKey.namespace()).stream()
                                .anyMatch(plan -> !plan.isComplete()
                                        && plan.spec()
                                                .clusterServiceVersionNames()
                                                .contains(writer.name())
                                        && !plan.spec()
                                                .clusterServiceVersionNames()
                                                .contains(csvKey.name()))
                        || context.olm()
                                .csvs
                                .get(writer)
                                .filter(csv -> !csv.isDeleting()
                                        && (csv.spec().replaces().equals(csvKey.name())
                                                || context.lineage().later().stream()
                                                        .anyMatch(later ->
                                                                later.key().equals(writer))))
                                .isPresent())
                .isPresent();
    }
}

package dev.jolm.manager.v0.csv;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.render.ApiServiceRenderer;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.diagnosis.PodFailureCache;
import dev.jolm.manager.v0.install.CsvObjectWriteCollector;
import dev.jolm.manager.v0.install.CsvObjectWriteCollector.Write;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import dev.jolm.manager.v0.install.DeploymentSettingsChecker;
import dev.jolm.manager.v0.install.UpstreamObjectAdopter;
import dev.jolm.manager.v0.webhook.ConversionWebhookInstaller;
import dev.jolm.manager.v0.webhook.CsvServingCertificateProvider;
import dev.jolm.manager.v0.webhook.OwnedApiServiceChecker;
import dev.jolm.manager.v0.webhook.WebhookInstaller;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Installs the objects of one valid CSV during one reconcile. The same comparison of desired and live objects yields
 * both their health and the pending writes.
 */
final class CsvInstaller {
    private final CsvReconcileContext context;
    private final ClusterServiceVersion csv;
    private final OperatorGroup group;
    private final DeploymentOverrides overrides;
    private final RenderedBundle bundle;
    private final CsvServingCertificateProvider certificates;
    private final PodFailureCache failureCache;
    private final Set<String> completed = new HashSet<>();

    /** Why changes that another client keeps making were left in place, by the ID of the write. */
    private final Map<String, String> contested = new LinkedHashMap<>();

    CsvInstaller(
            CsvReconcileContext context,
            OperatorGroup group,
            DeploymentOverrides overrides,
            PodFailureCache failureCache) {
        this.failureCache = failureCache;
        this.context = context.scopedTo(group);
        this.csv = context.csv();
        this.group = group;
        this.overrides = overrides;
        // The InstallPlan applies the bundle's other manifests, and a manually applied CSV has none.
        this.bundle = DeploymentSettingsChecker.release(csv, group);
        this.certificates = new CsvServingCertificateProvider(this.context);
    }

    CsvServingCertificateProvider certificates() {
        return certificates;
    }

    CsvComponentHealth health() {
        // Read rollouts first. Otherwise pods that become ready just after the comparison would hide that their
        // webhooks are not configured yet.
        List<CsvComponentHealth> rollouts = csv.spec().deployments().stream()
                .map(entry -> live(entry)
                        .map(found -> rollout(entry, found))
                        .orElseGet(() ->
                                new CsvComponentHealth(Finding.UNSETTLED, "waiting for Deployment " + entry.name())))
                .toList();
        CsvComponentHealth worst = CsvComponentHealth.worst(
                Stream.concat(writes(completed).stream().map(Write::health), rollouts.stream()));
        CsvComponentHealth health = worst.equals(CsvComponentHealth.GOOD)
                ? new OwnedApiServiceChecker(context).health(csv.isIn(CsvPhase.Succeeded) && completed.isEmpty())
                : worst;
        return contested.isEmpty()
                ? health
                : health.withNote(contested.values().iterator().next());
    }

    private CsvComponentHealth rollout(CsvSpec.Deployment entry, KubeObject deployment) {
        return DeploymentRolloutChecker.scaledToZero(entry, deployment)
                .map(stopped -> contested.containsKey(CsvObjectWriteCollector.idOf(deployment))
                        ? DeploymentRolloutChecker.unavailable(deployment)
                        : stopped)
                .orElseGet(() -> failureCache.health(csv, deployment));
    }

    boolean hasContestedWrites() {
        return !contested.isEmpty();
    }

    /** Whether the caches show no pending writes. */
    boolean isUpToDate() {
        return writes(Set.of()).isEmpty();
    }

    /**
     * Performs each pending write once, including those that earlier writes make necessary. A contested object
     * holds up no other, and is no failure if it exists and has only been changed since the install.
     *
     * @throws CsvInstallException if a write fails
     */
    void install() {
        ConversionWebhookInstaller.validate(context).ifPresent(message -> {
            throw new CsvInstallException(CsvReason.InstallComponentFailed, message);
        });
        csv.spec()
                .deployments()
                .forEach(entry -> attempt("read Deployment " + entry.name(), () -> failIfForeign(entry)));
        Optional<CsvInstallException> failure = Optional.empty();
        for (List<Write> due = writes(completed); !due.isEmpty(); due = writes(completed)) {
            for (Write write : due) {
                try {
                    write.action().run();
                } catch (ApiException e) {
                    if (!e.isContested()) {
                        throw CsvInstallException.of(write.id(), e, group);
                    }
                    contested.put(write.id(), e.getMessage());
                    if (failure.isEmpty() && (write.creates() || !CsvPhaseHistory.hasStarted(csv))) {
                        failure = Optional.of(CsvInstallException.of(write.id(), e, group));
                    }
                }
                completed.add(write.id());
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private void attempt(String what, Runnable request) {
        try {
            request.run();
        } catch (ApiException e) {
            throw CsvInstallException.of(what, e, group);
        }
    }

    /** Falls back to the API server, because the cache holds only Deployments that OLM created. */
    private void failIfForeign(CsvSpec.Deployment entry) {
        live(entry)
                .or(() -> context.kube().get(BuiltInTypes.DEPLOYMENT, new ObjectKey(csv.namespace(), entry.name())))
                .filter(found -> !context.lineage().mayAdopt(found))
                .ifPresent(found -> {
                    String conflict = CsvReplacementRelations.owners(found).stream()
                            .findFirst()
                            .map(owner -> " belongs to CSV " + owner
                                    + "; delete one of the two CSVs, or set spec.replaces to that CSV")
                            .orElse(
                                    " already exists and is not owned by a CSV; delete it, or install the operator in another namespace");
                    throw new CsvInstallException(CsvReason.OwnerConflict, found.describe() + conflict);
                });
    }

    private List<Write> writes(Set<String> except) {
        var writes = new CsvObjectWriteCollector(context, except);
        List<WebhookDeploymentObjectRenderer> servers = bundle.servers();
        Map<String, RenderConfig.TlsData> issued = new HashMap<>();
        servers.forEach(objects -> certificates
                .of(objects, writes)
                .ifPresent(tls -> issued.put(objects.server().deployment().name(), tls)));
        // Nearly everything else depends on the certificates.
        if (issued.size() == servers.size()) {
            RenderedBundle rendered = bundle.with(new RenderConfig(
                    overrides, issued, context.cacheRegistry()::find, context.webhooksAndApiServices()));
            RenderedBundle asNew = bundle.with(RenderConfig.of(overrides).withCertificates(issued));
            List<Runnable> wiring = csv.spec().deployments().stream()
                    .map(entry -> deploy(entry, rendered, asNew, writes))
                    .toList();
            wiring.forEach(Runnable::run);
            removeLeftovers(writes);
        }
        return writes.due();
    }

    /**
     * Adds the writes for one Deployment. Returns the step that adds its webhooks, to run after all Deployments are
     * added.
     */
    private Runnable deploy(
            CsvSpec.Deployment entry, RenderedBundle rendered, RenderedBundle asNew, CsvObjectWriteCollector writes) {
        Optional<WebhookInstaller> webhooks =
                rendered.server(entry).map(objects -> new WebhookInstaller(context, objects, writes));
        webhooks.ifPresent(WebhookInstaller::prepare);
        Finding ifMissing =
                webhooks.map(one -> one.finding(Finding.DEPLOYMENT_MISSING)).orElse(Finding.DEPLOYMENT_MISSING);
        var key = new ObjectKey(csv.namespace(), entry.name());
        boolean current =
                UpstreamObjectAdopter.adoptUnchanged(context, key, () -> asNew.deployment(entry), overrides, writes)
                        || writes.put(rendered.deployment(entry), ifMissing, Finding.OUTDATED);
        return () -> webhooks.ifPresent(one -> one.wire(current
                && live(entry)
                        .map(found -> DeploymentRolloutChecker.scaledToZero(entry, found)
                                .orElseGet(() -> DeploymentRolloutChecker.of(found)))
                        .equals(Optional.of(CsvComponentHealth.GOOD))));
    }

    private void removeLeftovers(CsvObjectWriteCollector writes) {

        Stream.of(
                        context.webhooksAndApiServices().stream(),
                        context.owned(List.of(context.builtIn().deployments)).stream()
                                .filter(deployment -> Labels.owner(deployment, ClusterServiceVersion.TYPE)
                                        .isPresent()),
                        context
                                .owned(List.of(
                                        context.builtIn().secrets,
                                        context.rbac().roles,
                                        context.rbac().roleBindings,
                                        context.rbac().clusterRoleBindings))
                                .stream()
                                .filter(CsvInstaller::servesOnly),
                        context.owned(List.of(context.builtIn().services)).stream()
                                .filter(service -> servesOnly(service)
                                        && CsvOwnedObjectIndex.shippedFields(service)
                                                .isMissingNode()),
                        ApiServiceRenderer.owned(csv).stream()
                                .flatMap(name -> WebhookDeploymentObjectRenderer.legacy(csv.namespace(), name).stream())
                                .flatMap(old -> context.cacheRegistry().find(old.gvk(), old.key()).stream())
                                .filter(old -> Labels.owner(old, ClusterServiceVersion.TYPE)
                                        .equals(Optional.of(Labels.ownerKey(csv.key())))))
                .forEach(objects -> objects.forEach(writes::removeIfUnwanted));
    }

    private static boolean servesOnly(Resource object) {
        return object.annotation(WebhookDeploymentObjectRenderer.SERVES).isPresent();
    }

    private Optional<KubeObject> live(CsvSpec.Deployment entry) {
        return context.builtIn().deployments.get(csv.namespace(), entry.name());
    }
}

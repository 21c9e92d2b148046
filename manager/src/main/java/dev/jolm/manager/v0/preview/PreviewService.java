package dev.jolm.manager.v0.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.engine.group.OperatorGroupStatusCalculator;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallerRulesPreview;
import dev.jolm.engine.preview.PreviewRequest;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.bundle.BundleObjectInstaller;
import dev.jolm.manager.v0.copy.CopiedCsvIndex;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import dev.jolm.manager.v0.csv.OpenShiftProxyWatcher;
import dev.jolm.manager.v0.group.TargetNamespaceRbacCalculator;
import dev.jolm.manager.v0.install.DeploymentSettingsChecker;
import dev.jolm.manager.v0.plan.InstallPlanPreflightChecker;
import dev.jolm.manager.v0.plan.PreflightResult;
import dev.jolm.manager.v0.subscription.InstallPlanPreviewer;
import dev.jolm.manager.v0.subscription.PreviewedInstallPlans;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes previews. Throws {@link InputException} for an invalid request. */
public final class PreviewService {
    /** The total wait for all bundles of a preview. The API server times a request out after one minute. */
    private static final Duration PULL_TIMEOUT = Duration.ofSeconds(20);

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Clock clock;
    private final BundleStore store;
    private final BundleObjectInstaller objects;
    private final InstallPlanPreviewer planPreviewer;
    private final InstallPlanPreflightChecker preflight;
    private final TargetNamespaceRbacCalculator namespaceRbac;
    private final Set<String> protectedCopyNamespaces;
    private final ImageRewrites clusterRewrites;

    public PreviewService(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            Clock clock,
            BundleStore store,
            BundleObjectInstaller objects,
            InstallPlanPreviewer planPreviewer,
            InstallPlanPreflightChecker preflight,
            TargetNamespaceRbacCalculator namespaceRbac,
            Set<String> protectedCopyNamespaces,
            ImageRewrites clusterRewrites) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.clock = clock;
        this.store = store;
        this.objects = objects;
        this.planPreviewer = planPreviewer;
        this.preflight = preflight;
        this.namespaceRbac = namespaceRbac;
        this.protectedCopyNamespaces = protectedCopyNamespaces;
        this.clusterRewrites = clusterRewrites;
    }

    /**
     * The request's objects are treated as being in {@code namespace}, whatever their metadata says.
     *
     * @return an {@link InstallerRulesPreview} if that is requested, and otherwise, or if there are only problems, a
     *     {@link ChangePreview}
     */
    public Record of(String namespace, PreviewRequest request, Viewer viewer) {
        Record answer;
        long invalid;
        do {
            invalid = planPreviewer.invalidBundles(namespace);
            answer = compute(namespace, request, viewer);
        } while (answer instanceof ChangePreview preview
                && preview.isRefused()
                && request.subscription() != null
                && planPreviewer.invalidBundles(namespace) > invalid);
        return answer;
    }

    private Record compute(String namespace, PreviewRequest request, Viewer viewer) {
        ObjectNode subscription = request.subscription();
        if ((subscription == null) == request.installPlan().isEmpty()) {
            throw new InputException("a preview request must set exactly one of subscription and installPlan");
        }
        OperatorGroupLookupResult choice =
                OperatorGroupLookupResult.of(namespace, groups(namespace, request.operatorGroup()));
        if (choice instanceof OperatorGroupLookupResult.Unusable unusable) {
            String reason = unusable.reason().equals(OperatorGroupLookupResult.NOT_READY)
                    ? ChangePreview.IN_PROGRESS
                    : unusable.reason();
            return failed(namespace, reason, unusable.message());
        }
        OperatorGroup group = ((OperatorGroupLookupResult.Usable) choice).group();
        try (NonBlockingBundleReader bundles = store.readerForRequest(namespace, PULL_TIMEOUT)) {
            if (subscription == null) {
                return preview(previewPlan(new ObjectKey(namespace, request.installPlan())), group, viewer, bundles);
            }
            var proposed = Subscription.of(inNamespace(subscription, Subscription.TYPE, namespace));
            if (request.scope().equals(PreviewRequest.SETTINGS)) {
                return previewSettings(proposed, group, viewer, List.of())
                        .orElseGet(() -> ChangePreview.unchanged(namespace, List.of(), List.of()));
            }
            PreviewedInstallPlans previewed = planPreviewer.of(
                    proposed,
                    request.otherSubscriptions().stream()
                            .map(other -> Subscription.of(inNamespace(other, Subscription.TYPE, namespace)))
                            .toList(),
                    group,
                    bundles);
            if (request.scope().equals(PreviewRequest.INSTALLER_RULES)
                    && denial(previewed, group).isEmpty()) {
                return new InstallerRulesPreviewBuilder(olm, cacheRegistry, objects.tenancy(), group, bundles)
                        .of(previewed);
            }
            ChangePreview preview = preview(previewed, group, viewer, bundles).withNotes(staleCatalog(proposed));
            return preview.isRefused()
                    ? preview
                    : previewSettings(proposed, group, viewer, preview.notes())
                            .map(settings ->
                                    preview.changesNothing() ? settings : preview.withNotes(meanwhile(settings)))
                            .orElse(preview);
        } catch (BundleUnavailableException e) {
            return failed(namespace, e.finding().reason().name(), e.finding().message());
        }
    }

    /** Otherwise "nothing to do" would pass for being up to date. Another tenant's catalog is not revealed. */
    private List<Problem> staleCatalog(Subscription subscription) {
        ObjectKey catalog = subscription.catalog();
        return olm
                .catalogSources
                .get(catalog)
                .filter(any -> catalog.namespace().equals(subscription.namespace())
                        || objects.tenancy().isGlobal(catalog))
                .flatMap(CatalogSource::updateFailure)
                .stream()
                .toList();
    }

    private PreviewedInstallPlans previewPlan(ObjectKey key) {
        InstallPlan plan = kube.get(InstallPlan.TYPE, key)
                .map(found -> InstallPlan.of(found.json()))
                .orElseThrow(() -> new InputException(
                        "InstallPlan " + key + " does not exist; a newer InstallPlan may have replaced it"));
        return planPreviewer.of(plan);
    }

    private ChangePreview preview(
            PreviewedInstallPlans previewedPlans, OperatorGroup group, Viewer viewer, NonBlockingBundleReader bundles) {
        List<Problem> problems = new ArrayList<>(previewedPlans.problems());
        List<Problem> notes = new ArrayList<>(previewedPlans.notes());
        denial(previewedPlans, group).ifPresent(problems::add);
        if (previewedPlans.steps().isEmpty()
                || problems.size() > previewedPlans.problems().size()) {
            return ChangePreview.unchanged(group.namespace(), problems, notes);
        }
        List<InstallPlanPreflightChecker.RenderedPlan> plans = previewedPlans.steps().stream()
                .map(step -> new InstallPlanPreflightChecker.RenderedPlan(
                        step.plan(), RenderedRelease.allOf(step.releases(), bundles::read, group)))
                .toList();
        List<PreflightResult> checked = preflight.run(plans, group, previewedPlans.subscriptions());
        // Only the last checked plan can have findings. They are listed before the problems of later steps.
        problems.addAll(
                0,
                checked.get(checked.size() - 1).findings().stream()
                        .map(finding -> PreviewedInstallPlans.atStep(
                                checked.size(), new Problem(finding.reason().name(), finding.message())))
                        .toList());
        List<CrdWriteCheckResult> crds =
                checked.stream().flatMap(step -> step.crds().stream()).toList();
        crds.stream()
                .flatMap(crd -> crd.migration().stream())
                .forEach(crd -> notes.add(new Problem(
                        "StorageMigration",
                        "The objects of CRD " + crd.name() + " will be migrated to storage version "
                                + crd.storageVersion() + ".")));
        crds.stream()
                .flatMap(crd -> crd.blockingFindings().stream())
                .forEach(objection -> notes.add(new Problem(objection.reason().name(), objection.message())));
        if (builtIn.namespaces.get(ObjectKey.cluster(group.namespace())).isEmpty()) {
            notes.add(
                    new Problem(
                            "NamespaceAbsent",
                            "Namespace " + group.namespace()
                                    + " does not exist yet, so the API server cannot validate the objects in it until it is created."));
        }
        if (previewedPlans.steps().size() > 1) {
            notes.add(new Problem(
                    "SeveralPlans",
                    "This takes " + previewedPlans.steps().size()
                            + " InstallPlans. Each is checked again before it runs."));
        }
        JsonNode proxy = OpenShiftProxyWatcher.read(builtIn, kube);
        if (!proxy.isEmpty()) {
            notes.add(
                    new Problem(
                            "ClusterProxy",
                            "The operators' pods get the cluster's proxy variables, unless the Subscription's spec.config sets one."));
        }
        return new ReleasePreviewBuilder(olm, rbac, bundles, group, previewedPlans.steps(), plans, checked)
                .preview(objectChanges(crds, group, proxy, viewer), previewedPlans.subscriptions(), problems, notes);
    }

    /** What new settings do to the running release before its upgrade. */
    private static List<Problem> meanwhile(ChangePreview settings) {
        return Stream.concat(
                        settings.problems().stream()
                                .map(problem -> "The running release keeps its settings until the upgrade, because "
                                        + problem.message()),
                        Stream.of("The running release restarts with the new settings at once, before the upgrade.")
                                .filter(any -> settings.reconfigures()))
                .map(message -> new Problem("RunningRelease", message))
                .toList();
    }

    /** Empty unless the Subscription's settings differ from those of its running release. */
    private Optional<ChangePreview> previewSettings(
            Subscription proposed, OperatorGroup group, Viewer viewer, List<Problem> notes) {
        return olm.subscriptions
                .get(proposed.key())
                .flatMap(live -> olm.csvs.get(live.namespace(), live.status().installedCSV()))
                .filter(csv -> !csv.isCopy()
                        && !DeploymentSettings.wantedFor(csv, proposed).equals(DeploymentSettings.inForceOn(csv))
                        && CsvValidator.of(csv).isEmpty())
                .map(csv -> {
                    DeploymentSettings settings = DeploymentSettings.wantedFor(csv, proposed);
                    JsonNode proxy = OpenShiftProxyWatcher.read(builtIn, kube);
                    Optional<Problem> problem =
                            new DeploymentSettingsChecker(writer, proxy, clusterRewrites).problem(settings, csv, group);
                    if (problem.isPresent()) {
                        return ChangePreview.unchanged(group.namespace(), List.of(problem.get()), notes);
                    }
                    ObjectChangePreviewBuilder changes = objectChanges(List.of(), group, proxy, viewer);
                    changes.addSettings(csv, settings);
                    return ChangePreview.ofSettings(group.namespace(), changes.images(), changes.objects(), notes);
                });
    }

    private ObjectChangePreviewBuilder objectChanges(
            List<CrdWriteCheckResult> crds, OperatorGroup group, JsonNode proxy, Viewer viewer) {
        return new ObjectChangePreviewBuilder(
                olm,
                builtIn,
                cacheRegistry,
                kube,
                writer,
                store,
                objects,
                crds,
                namespaceRbac,
                CopiedCsvIndex.rules(olm, protectedCopyNamespaces),
                group,
                proxy,
                clusterRewrites,
                viewer);
    }

    /** A bundle that the namespace is not allowed to install must not be revealed. */
    private Optional<Problem> denial(PreviewedInstallPlans previewed, OperatorGroup group) {
        return previewed.steps().stream()
                .flatMap(step -> step.releases().stream())
                .flatMap(release -> objects.tenancy().rejection(release.bundle(), group).stream())
                .findFirst()
                .map(denial -> new Problem(denial.reason().name(), denial.message()));
    }

    private List<OperatorGroup> groups(String namespace, @Nullable ObjectNode proposed) {
        List<OperatorGroup> existing = olm.groups.in(namespace);
        if (proposed == null || !existing.isEmpty()) {
            return existing;
        }
        ObjectNode object = inNamespace(proposed, OperatorGroup.TYPE, namespace).without("status");
        OperatorGroup group = OperatorGroup.of(object);
        OperatorGroup.Status status = OperatorGroupStatusCalculator.of(
                group,
                List.of(group),
                rbac.serviceAccounts.get(namespace, group.spec().serviceAccountName()),
                builtIn.namespaces::all,
                clock.instant());
        return List.of(OperatorGroup.of(object.set("status", Json.tree(status))));
    }

    private static ObjectNode inNamespace(ObjectNode given, ApiType type, String namespace) {
        String name = new KubeObject(given).name();
        if (name.isEmpty()) {
            throw new InputException("the " + type.kind() + " to preview has no metadata.name; set one");
        }
        ObjectNode object = type.newObject(namespace, name)
                .set("spec", given.path("spec").isObject() ? given.get("spec") : Json.object());
        new KubeObject(given).annotations().forEach(object.withObject("/metadata/annotations")::put);
        // Admission rejects an owner reference without a UID, and webhooks select namespaces by the OperatorGroup's
        // UID.
        object.withObject("/metadata").put("uid", new UUID(0, 0).toString());
        return object;
    }

    private static ChangePreview failed(String namespace, String reason, String message) {
        return ChangePreview.unchanged(namespace, List.of(new Problem(reason, message)), List.of());
    }

    /**
     * The user who requests a preview. The manager can read everything, and must not show a live object that this user
     * cannot get.
     */
    public interface Viewer {
        boolean mayGet(ApiType type, ObjectKey key);
    }
}

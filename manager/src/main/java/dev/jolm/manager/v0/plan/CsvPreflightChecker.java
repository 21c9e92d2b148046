package dev.jolm.manager.v0.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.UnservedApiDiagnostics;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.group.OperatorGroupMembershipResolver;
import dev.jolm.manager.v0.install.DeploymentSettingsChecker;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checks whether a release's CSV would fail once created, using the same rules and rendering as the CSV reconciler. */
final class CsvPreflightChecker {
    private final InstallPlanExecutionContext context;
    private final OperatorGroupMembershipResolver members;
    private final ImageRewrites clusterRewrites;
    private final RenderedRelease planned;
    private final ClusterServiceVersion csv;
    private final PreflightFindingCollector check;

    CsvPreflightChecker(
            InstallPlanExecutionContext context,
            OperatorGroupMembershipResolver members,
            ImageRewrites clusterRewrites,
            RenderedRelease planned,
            PreflightFindingCollector check) {
        this.context = context;
        this.members = members;
        this.clusterRewrites = clusterRewrites;
        this.planned = planned;
        this.csv = planned.csv();
        this.check = check;
    }

    void run() {
        csv.spec().nativeAPIs().stream()
                .filter(api -> !context.provides(api) && !isServed(api))
                .forEach(api -> check.add(UnservedApiDiagnostics.ofNativeApi(api, csv.name())));
        checkOwnedCrds();
        check.dryRun(csv, () -> context.writer().dryRunCreate(csv.json()), ApiException::isConflict, () -> true);
        if (members.peek(csv, context.group()) instanceof OperatorGroupMembership.Rejected rejected) {
            check.add(new InstallPlanProblem(
                    InstallPlanProblem.Reason.GroupRefuses,
                    csv.name() + " cannot run in this namespace (" + rejected.reason() + "): " + rejected.message(),
                    rejected.conflictingGroup().map(InstallPlanProblem.Awaited::operatorGroup).stream()
                            .toList()));
        }
        CsvValidator.of(csv)
                .ifPresentOrElse(
                        defect -> check.addDefect(new InstallPlanProblem(
                                InstallPlanProblem.Reason.InvalidCsv,
                                "in the ClusterServiceVersion " + csv.name() + ", " + defect.message())),
                        this::checkWorkloads);
    }

    /** If the CSV owns several versions of a CRD, the last one listed must be served. */
    private void checkOwnedCrds() {
        Map<String, String> versions = new TreeMap<>();
        csv.spec().ownedCrds().forEach(owned -> versions.put(owned.name(), owned.version()));
        versions.forEach((name, version) -> {
            Optional<Resource> crd = context.releases().stream()
                    .<Resource>flatMap(release -> release.crds().stream())
                    .filter(shipped -> shipped.name().equals(name))
                    .findFirst()
                    .or(() -> context.earlierSteps().crd(name))
                    .or(() -> context.builtIn().crds.get(ObjectKey.cluster(name)));
            if (crd.filter(found ->
                            Crd.of(found).serves(version) || !found.gvk().equals(BuiltInTypes.CRD.gvk()))
                    .isEmpty()) {
                check.add(InstallPlanProblem.about(
                                InstallPlanProblem.Reason.InvalidCsv,
                                csv.name() + " owns version " + version + " of CRD ",
                                name,
                                ", which neither its bundle nor the cluster serves; ask the bundle's author to add it")
                        .awaiting(InstallPlanProblem.Awaited.apiGroup(name.substring(name.indexOf('.') + 1))));
            }
        });
    }

    private void checkWorkloads() {
        var lineage = new CsvReplacementRelations(
                csv,
                Stream.concat(context.olm().originals(csv.namespace()).stream(), context.earlierSteps().csvs().stream())
                        .toList(),
                other -> false);
        DeploymentSettings settings = planned.settings(context.subscriptions());
        Optional<Problem> misfit = new DeploymentSettingsChecker(
                        context.managerWriter(), Json.MAPPER.missingNode(), clusterRewrites)
                .misfit(settings, planned.bundle());
        if (misfit.isPresent()) {
            check.add(new InstallPlanProblem(
                    InstallPlanProblem.Reason.valueOf(misfit.get().reason()),
                    misfit.get().message()));
            return;
        }
        DeploymentOverrides overrides = settings.overrides(Json.MAPPER.missingNode(), clusterRewrites);
        RenderedBundle bundle = planned.bundle().with(RenderConfig.of(overrides));
        bundle.deployments().forEach(deployment -> checkDeployment(deployment, lineage));
        bundle.servers().forEach(objects -> checkService(objects.server()));
        bundle.servers().forEach(objects -> objects.webhookConfigurations().forEach(this::dryRun));
    }

    /** A Service that the bundle ships is checked with the bundle's other objects instead. */
    private void checkService(WebhookDeployment server) {
        boolean known = context.builtIn().services.get(server.service()).isPresent()
                || planned.otherObjects().stream()
                        .anyMatch(part -> part.type().equals(BuiltInTypes.SERVICE)
                                && part.key().equals(server.service()));
        if (!known) {
            context.kube()
                    .get(BuiltInTypes.SERVICE, server.service())
                    .filter(live -> CsvReplacementRelations.owners(live).isEmpty())
                    .ifPresent(this::reportConflict);
        }
    }

    private void reportConflict(Resource live) {
        check.add(new InstallPlanProblem(
                InstallPlanProblem.Reason.ObjectConflict,
                live.describe() + ", which " + csv.name()
                        + " needs, already exists and does not belong to this operator; delete or rename it"));
    }

    private void checkDeployment(ObjectNode desired, CsvReplacementRelations lineage) {
        var object = new KubeObject(desired);
        Optional<Resource> foreign = context.cacheRegistry()
                .find(object.gvk(), object.key())
                .or(() -> context.kube().get(BuiltInTypes.DEPLOYMENT, object.key()))
                .filter(live -> !lineage.mayAdopt(live));
        foreign.ifPresentOrElse(this::reportConflict, () -> dryRun(desired));
    }

    /** Removes the owner references, because the CSV does not exist yet. */
    private void dryRun(ObjectNode desired) {
        desired.withObject("/metadata").remove("ownerReferences");
        check.dryRun(
                new KubeObject(desired),
                () -> context.applier().dryRun(desired),
                rejection -> false,
                () -> isInvalidWithoutOverrides(new KubeObject(desired)));
    }

    private boolean isInvalidWithoutOverrides(Resource rejected) {
        try {
            planned.bundle().deployments().stream()
                    .filter(published -> new KubeObject(published).describe().equals(rejected.describe()))
                    .map(ObjectNode::deepCopy)
                    .forEach(published -> {
                        published.withObject("/metadata").remove("ownerReferences");
                        context.applier().dryRun(published);
                    });
            return false;
        } catch (ApiException e) {
            return PreflightFindingCollector.isInvalidObject(e);
        }
    }

    private boolean isServed(Gvk api) {
        try {
            return context.cacheRegistry().apis().find(api).isPresent();
        } catch (ApiException e) {
            if (e.isInvalid()) {
                return false;
            }
            throw e;
        }
    }
}

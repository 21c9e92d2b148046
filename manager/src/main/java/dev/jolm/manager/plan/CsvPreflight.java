package dev.jolm.manager.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.group.Members;
import dev.jolm.model.Crd;
import dev.jolm.model.Gvk;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.csv.Defects;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.group.Membership;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.plan.UnservedApis;
import dev.jolm.planner.render.DeploymentOverrides;
import dev.jolm.planner.render.RenderConfig;
import dev.jolm.planner.render.RenderedBundle;
import dev.jolm.planner.render.WebhookServer;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds what would fail a release's CSV once it exists, with the rules and renderings of the CSV's own reconciler. */
final class CsvPreflight {
    private final PlanContext context;
    private final Cluster cluster;
    private final Members members;
    private final PlannedRelease planned;
    private final ClusterServiceVersion csv;
    private final PreflightCheck check;

    CsvPreflight(PlanContext context, Members members, PlannedRelease planned, PreflightCheck check) {
        this.context = context;
        this.cluster = context.cluster();
        this.members = members;
        this.planned = planned;
        this.csv = planned.csv();
        this.check = check;
    }

    void run() {
        csv.spec().nativeAPIs().stream()
                .filter(api -> !context.provides(api) && !isServed(api))
                .forEach(api -> check.add(UnservedApis.ofNativeApi(api, csv.name())));
        checkOwnedCrds();
        check.dryRun(csv, () -> context.writer().rehearseCreate(csv.json()), ApiException::isConflict);
        if (members.peek(csv, context.group()) instanceof Membership.Refused refused) {
            check.add(new Finding(
                    Finding.Reason.GroupRefuses,
                    csv.name() + " cannot run in this namespace (" + refused.reason() + "): " + refused.message(),
                    refused.rival().map(Finding.Awaited::operatorGroup).stream().toList()));
        }
        Defects.of(csv)
                .ifPresentOrElse(
                        defect -> check.add(new Finding(
                                Finding.Reason.InvalidCsv,
                                "in the ClusterServiceVersion " + csv.name() + ", " + defect.message())),
                        this::checkWorkloads);
    }

    /** Of several versions that it owns of one CRD, the last must be served. */
    private void checkOwnedCrds() {
        Map<String, String> versions = new TreeMap<>();
        csv.spec().ownedCrds().forEach(owned -> versions.put(owned.name(), owned.version()));
        versions.forEach((name, version) -> {
            Optional<Resource> crd = context.releases().stream()
                    .<Resource>flatMap(release -> release.crds().stream())
                    .filter(shipped -> shipped.name().equals(name))
                    .findFirst()
                    .or(() -> context.earlierSteps().crd(name))
                    .or(() -> cluster.builtIn.crds.get(Key.cluster(name)));
            if (crd.filter(found ->
                            Crd.of(found).serves(version) || !found.gvk().equals(Types.CRD.gvk()))
                    .isEmpty()) {
                check.add(Finding.about(
                                Finding.Reason.InvalidCsv,
                                csv.name() + " owns version " + version + " of CRD ",
                                name,
                                ", which neither its bundle nor the cluster serves; the bundle's author must add it")
                        .awaiting(Finding.Awaited.apiGroup(name.substring(name.indexOf('.') + 1))));
            }
        });
    }

    private void checkWorkloads() {
        var lineage = new Lineage(
                csv,
                Stream.concat(cluster.olm.originals(csv.namespace()).stream(), context.earlierSteps().csvs().stream())
                        .toList(),
                other -> false);
        var overrides = new DeploymentOverrides(planned.config(context.subscriptions()), Json.MAPPER.missingNode());
        RenderedBundle bundle = planned.bundle().with(RenderConfig.of(overrides));
        bundle.deployments().forEach(deployment -> checkDeployment(deployment, lineage));
        bundle.servers().forEach(objects -> checkService(objects.server()));
        bundle.servers().forEach(objects -> objects.webhookConfigurations().forEach(this::dryRun));
    }

    /** One that the bundle ships is checked with its other objects. */
    private void checkService(WebhookServer server) {
        boolean known = cluster.builtIn.services.get(server.service()).isPresent()
                || planned.otherObjects().stream()
                        .anyMatch(part ->
                                part.type().equals(Types.SERVICE) && part.key().equals(server.service()));
        if (!known) {
            cluster.kube()
                    .get(Types.SERVICE, server.service())
                    .filter(live -> Lineage.owners(live).isEmpty())
                    .ifPresent(this::inTheWay);
        }
    }

    private void inTheWay(Resource live) {
        check.add(new Finding(
                Finding.Reason.ObjectConflict,
                live.describe() + ", which " + csv.name()
                        + " needs, exists and is not this operator's; delete or rename it"));
    }

    private void checkDeployment(ObjectNode desired, Lineage lineage) {
        var object = new KubeObject(desired);
        Optional<Resource> foreign = cluster.caches
                .find(object.gvk(), object.key())
                .or(() -> cluster.kube().get(Types.DEPLOYMENT, object.key()))
                .filter(live -> !lineage.mayTake(live));
        foreign.ifPresentOrElse(this::inTheWay, () -> dryRun(desired));
    }

    /** Its owner does not exist yet. */
    private void dryRun(ObjectNode desired) {
        desired.withObject("/metadata").remove("ownerReferences");
        check.dryRun(new KubeObject(desired), () -> context.applier().dryRun(desired), rejection -> false);
    }

    private boolean isServed(Gvk api) {
        try {
            return cluster.caches.apis().find(api).isPresent();
        } catch (ApiException e) {
            if (e.isInvalid()) {
                return false;
            }
            throw e;
        }
    }
}

package dev.jolm.manager.csv;

import dev.jolm.catalog.Manifests;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.diagnosis.Diagnoses;
import dev.jolm.manager.install.Adoption;
import dev.jolm.manager.install.Changes;
import dev.jolm.manager.install.Changes.Change;
import dev.jolm.manager.install.Holdings;
import dev.jolm.manager.install.Release;
import dev.jolm.manager.webhook.Certificates;
import dev.jolm.manager.webhook.CrdConversions;
import dev.jolm.manager.webhook.OwnedApis;
import dev.jolm.manager.webhook.Serving;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.csv.Rollout;
import dev.jolm.planner.deployment.Overrides;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.plan.RenderedBundle;
import dev.jolm.planner.render.RenderConfig;
import dev.jolm.planner.webhook.ApiServices;
import dev.jolm.planner.webhook.ServerObjects;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The objects of one sound CSV in one reconciliation. One comparison says both how healthy they are and what to write. */
final class Installation {
    private final Release release;
    private final ClusterServiceVersion csv;
    private final OperatorGroup group;
    private final Overrides overrides;
    private final RenderedBundle bundle;
    private final Certificates certificates;
    private final Diagnoses diagnoses;
    private final Set<String> made = new HashSet<>();

    Installation(Release release, OperatorGroup group, Overrides overrides, Diagnoses diagnoses) {
        this.diagnoses = diagnoses;
        this.release = release.scopedTo(group);
        this.csv = release.csv();
        this.group = group;
        this.overrides = overrides;
        // The InstallPlan writes the bundle's other manifests, and a CSV that was applied by hand has none.
        this.bundle =
                RenderedBundle.of(new Manifests(csv, List.of()), Targets.forCsv(csv, group), RenderConfig.DEFAULT);
        this.certificates = new Certificates(this.release);
    }

    Certificates certificates() {
        return certificates;
    }

    Health health() {
        // Read first: pods that get ready just after the comparison would hide that their webhooks are not wired yet.
        List<Health> rollouts = csv.spec().deployments().stream()
                .map(entry -> live(entry)
                        .map(found -> diagnoses.health(csv, found))
                        .orElseGet(() -> new Health(Finding.UNSETTLED, "waiting for Deployment " + entry.name())))
                .toList();
        Health own = Health.worst(Stream.concat(changes(made).stream().map(Change::health), rollouts.stream()));
        return own.equals(Health.GOOD)
                ? new OwnedApis(release).health(csv.isIn(CsvPhase.Succeeded) && made.isEmpty())
                : own;
    }

    /** Whether the caches show that nothing is left to write. */
    boolean isInRepair() {
        return changes(Set.of()).isEmpty();
    }

    /** Makes each write that is due, or becomes due on the way, once. Throws {@link InstallFailure}. */
    void install() {
        CrdConversions.obstacle(release).ifPresent(message -> {
            throw new InstallFailure(CsvReason.InstallComponentFailed, message);
        });
        csv.spec()
                .deployments()
                .forEach(entry -> attempt("read Deployment " + entry.name(), () -> refuseIfForeign(entry)));
        for (List<Change> due = changes(made); !due.isEmpty(); due = changes(made)) {
            for (Change change : due) {
                attempt(change.id(), change.write());
                made.add(change.id());
            }
        }
    }

    private void attempt(String what, Runnable request) {
        try {
            request.run();
        } catch (ApiException e) {
            throw InstallFailure.of(what, e, group);
        }
    }

    /** The cache holds only what OLM made. */
    private void refuseIfForeign(CsvSpec.Deployment entry) {
        live(entry)
                .or(() -> release.cluster().kube().get(Types.DEPLOYMENT, new Key(csv.namespace(), entry.name())))
                .filter(found -> !release.lineage().mayTake(found))
                .ifPresent(found -> {
                    String whose = Lineage.owners(found).stream()
                            .findFirst()
                            .map(owner -> " belongs to CSV " + owner
                                    + "; delete one of the two CSVs, or name that one in spec.replaces")
                            .orElse(
                                    " exists, and no CSV made it; remove it, or install the operator in another namespace");
                    throw new InstallFailure(CsvReason.OwnerConflict, found.describe() + whose);
                });
    }

    private List<Change> changes(Set<String> except) {
        var changes = new Changes(release, except);
        List<ServerObjects> servers = bundle.servers();
        Map<String, RenderConfig.TlsData> issued = new HashMap<>();
        servers.forEach(objects -> certificates
                .of(objects, changes)
                .ifPresent(tls -> issued.put(objects.server().deployment().name(), tls)));
        // Nearly everything else depends on the certificates.
        if (issued.size() == servers.size()) {
            RenderedBundle rendered =
                    bundle.with(new RenderConfig(overrides, issued, release.cluster()::cached, release.callers()));
            RenderedBundle asNew = bundle.with(RenderConfig.of(overrides).withCertificates(issued));
            List<Runnable> wiring = csv.spec().deployments().stream()
                    .map(entry -> deploy(entry, rendered, asNew, changes))
                    .toList();
            wiring.forEach(Runnable::run);
            removeLeftovers(changes);
        }
        return changes.due();
    }

    /** Returns what comes after all Deployments have been written. */
    private Runnable deploy(CsvSpec.Deployment entry, RenderedBundle rendered, RenderedBundle asNew, Changes changes) {
        Optional<Serving> serving = rendered.server(entry).map(objects -> new Serving(release, objects, changes));
        serving.ifPresent(Serving::prepare);
        Finding ifMissing =
                serving.map(one -> one.finding(Finding.DEPLOYMENT_MISSING)).orElse(Finding.DEPLOYMENT_MISSING);
        var key = new Key(csv.namespace(), entry.name());
        boolean current = Adoption.keeps(release, key, () -> asNew.deployment(entry), overrides, changes)
                || changes.put(rendered.deployment(entry), ifMissing, Finding.OUTDATED);
        return () -> serving.ifPresent(
                one -> one.wire(current && live(entry).map(Rollout::of).equals(Optional.of(Health.GOOD))));
    }

    private void removeLeftovers(Changes changes) {
        Cluster cluster = release.cluster();

        Stream.of(
                        release.callers().stream(),
                        release.own(List.of(cluster.deployments)).stream()
                                .filter(deployment -> Labels.owner(deployment, ClusterServiceVersion.TYPE)
                                        .isPresent()),
                        release
                                .own(List.of(
                                        cluster.secrets,
                                        cluster.roles,
                                        cluster.roleBindings,
                                        cluster.clusterRoleBindings))
                                .stream()
                                .filter(Installation::servesOnly),
                        release.own(List.of(cluster.services)).stream()
                                .filter(service -> servesOnly(service)
                                        && Holdings.shippedFields(service).isMissingNode()),
                        ApiServices.owned(csv).stream()
                                .flatMap(name -> ServerObjects.legacy(csv.namespace(), name).stream())
                                .flatMap(old -> cluster.cached(old.gvk(), old.key()).stream())
                                .filter(old -> Labels.owner(old, ClusterServiceVersion.TYPE)
                                        .equals(Optional.of(Labels.ownerKey(csv.key())))))
                .forEach(objects -> objects.forEach(changes::removeIfUnwanted));
    }

    private static boolean servesOnly(Resource object) {
        return object.annotation(ServerObjects.SERVES).isPresent();
    }

    private Optional<KubeObject> live(CsvSpec.Deployment entry) {
        return release.cluster().deployments.get(csv.namespace(), entry.name());
    }
}

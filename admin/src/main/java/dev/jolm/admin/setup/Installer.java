package dev.jolm.admin.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.admin.Setup;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.crd.Crds;
import dev.jolm.planner.group.TrustPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Installs or upgrades jolm. It can be cut short anywhere, and run again. */
public final class Installer {
    private final Kube kube;
    private final Report report;
    private final boolean dryRun;
    private final SetupWriter changes;
    private final Duration timeout;

    public Installer(Kube kube, Report report, boolean dryRun, Duration timeout) {
        this.kube = kube;
        this.report = report;
        this.dryRun = dryRun;
        this.changes = new SetupWriter(kube, report, dryRun);
        this.timeout = timeout;
    }

    /** Returns once the API server serves them. */
    public void applyCrds() throws InterruptedException, TimeoutException {
        report.waiting("Applying the CRDs");
        Crds.all().forEach(changes::apply);
        if (!dryRun) {
            new Setup(kube).awaitCrds();
        }
    }

    /** Returns once every replica is ready and the package API answers. */
    public void install(ManagerChoices manager, boolean defaultCatalog, Optional<Predecessor> predecessor)
            throws InterruptedException, TimeoutException {
        String namespace = manager.namespace();
        List<ObjectNode> defaults = Manifests.defaults(namespace, defaultCatalog);
        requireClusterAdmin(namespace);
        requireLiveNamespace(namespace);
        requireAdmissionPolicies(manager);
        if (predecessor.isPresent()) {
            predecessor.get().check(manager);
        }
        defaults.stream().filter(Installer::isNamespace).forEach(changes::createIfAbsent);
        Manifests.access(namespace).forEach(changes::apply);
        if (predecessor.isPresent() && !dryRun) {
            dryRunRemainingWrites(manager, defaults);
            predecessor.get().stop();
        }
        applyCrds();
        customResources(defaults).forEach(changes::createIfAbsent);
        deploy(manager);
        var waiter = new SetupWaiter(timeout, report);
        var pods = new ManagerPods(kube, namespace, report);
        if (!dryRun) {
            waiter.until("jolm", pods::unready);
            if (predecessor.isPresent()) {
                predecessor.get().remove();
            }
        }
        // Last, since an APIService with no server keeps every namespace from being deleted.
        Key packageApi = register(Manifests.packageApi(namespace));
        // On a simulated node there is nothing that could answer.
        if (!dryRun && !pods.running().isEmpty()) {
            waiter.until("the package API", () -> unavailable(packageApi));
        }
    }

    /** Whoever may make the manager's binding can do the rest. */
    private void requireClusterAdmin(String namespace) {
        ObjectNode binding = Manifests.access(namespace).get(0);
        try {
            kube.dryRun().apply(Types.CLUSTER_ROLE_BINDING, binding);
        } catch (ApiException e) {
            if (e.isForbidden()) {
                throw new InputException(
                        "setup needs the rights of cluster-admin; choose another --kubeconfig or --context. The server says: "
                                + e.getMessage().lines().findFirst().orElse(""),
                        e);
            }
            throw e;
        }
    }

    private void requireLiveNamespace(String namespace) {
        if (kube.get(Types.NAMESPACE, Key.cluster(namespace))
                .filter(Resource::isDeleting)
                .isPresent()) {
            throw new InputException("namespace " + namespace
                    + " is being deleted; run 'jolm teardown' so that it can go, and then setup again");
        }
    }

    /** The manager would wait for them for ever. */
    private void requireAdmissionPolicies(ManagerChoices manager) {
        boolean needed =
                manager.flags().stream().noneMatch(flag -> flag.matches("(?i)--tenant-catalogs=(scoped|trusted)"));
        if (needed && !TrustPolicy.isServed(kube::discover)) {
            throw new InputException(TrustPolicy.NOT_SERVED);
        }
    }

    /** An object that the server rejects must not leave the cluster with no OLM at all, so all later writes are tried. */
    private void dryRunRemainingWrites(ManagerChoices manager, List<ObjectNode> defaults) {
        var writer = new SetupWriter(kube, Report.NONE, true);
        Crds.all().forEach(writer::apply);
        customResources(defaults).forEach(writer::createIfAbsent);
        ManagerDeployment.objects(manager).forEach(writer::apply);
        writer.apply(Manifests.packageApi(manager.namespace()));
    }

    private List<ObjectNode> customResources(List<ObjectNode> defaults) {
        return defaults.stream()
                .filter(object -> !isNamespace(object) && !isSecondGroup(new KubeObject(object)))
                .toList();
    }

    private void deploy(ManagerChoices manager) {
        ManagerDeployment.objects(manager).forEach(changes::apply);
        if (manager.registryCa().isEmpty()) {
            changes.deleteIfOwn(Types.CONFIG_MAP.newObject(manager.namespace(), ManagerDeployment.CA_NAME));
        }
    }

    /** Another's APIService of this name is replaced whole, so that none of its owners or authorities remain. */
    private Key register(ObjectNode apiService) {
        var wanted = new KubeObject(apiService);
        changes.live(wanted)
                .filter(live -> !Manifests.isOwn(live))
                .ifPresent(live -> changes.delete(Types.API_SERVICE, live));
        changes.apply(apiService);
        return wanted.key();
    }

    private Optional<String> unavailable(Key apiService) {
        Optional<KubeObject> live = kube.get(Types.API_SERVICE, apiService);
        if (live.filter(found -> found.isTrue("Available")).isEmpty()) {
            return Optional.of(live.map(found -> found.rawCondition("Available")
                                    .path("message")
                                    .asText())
                            .orElse("its APIService is gone")
                    + "; the API server must be able to reach port 5443 of jolm's pods");
        }
        // The aggregator's own check does not verify the certificate, and a request does.
        String apiVersion = live.get().text("/spec/group") + "/" + live.get().text("/spec/version");
        return kube.discover(apiVersion).isEmpty() ? Optional.of("it is not served yet") : Optional.empty();
    }

    /** A second group would stop every operator in its namespace. */
    private boolean isSecondGroup(Resource object) {
        return OperatorGroup.TYPE.matches(object.gvk())
                && kube.discover(object.gvk().apiVersion()).contains(OperatorGroup.TYPE)
                && kube.list(OperatorGroup.TYPE, Selection.in(object.namespace())).stream()
                        .anyMatch(group -> !group.name().equals(object.name()));
    }

    private static boolean isNamespace(ObjectNode object) {
        return Types.NAMESPACE.matches(new KubeObject(object).gvk());
    }
}

package dev.jolm.client.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TrustPolicy;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Installs or upgrades jolm. It can be cut short anywhere, and run again. */
public final class ManagerInstaller {
    private final KubeClient kube;
    private final SetupListener setupListener;
    private final boolean dryRun;
    private final SetupWriter changes;
    private final Duration timeout;

    public ManagerInstaller(KubeClient kube, SetupListener setupListener, boolean dryRun, Duration timeout) {
        this.kube = kube;
        this.setupListener = setupListener;
        this.dryRun = dryRun;
        this.changes = new SetupWriter(kube, setupListener, dryRun);
        this.timeout = timeout;
    }

    /** Returns once the API server serves them. */
    public void applyCrds() throws InterruptedException, TimeoutException {
        setupListener.waiting("Applying the CRDs");
        OlmCrds.all().forEach(changes::apply);
        if (!dryRun) {
            new ClusterSetup(kube).awaitCrds();
        }
    }

    /** Returns once every replica is ready and the package API answers. */
    public void install(ManagerOptions manager, boolean defaultCatalog, Optional<PreviousOlm> previousOlm)
            throws InterruptedException, TimeoutException {
        String namespace = manager.namespace();
        List<ObjectNode> defaults = SetupManifests.defaults(namespace, defaultCatalog);
        requireClusterAdmin(namespace);
        requireLiveNamespace(namespace);
        requireAdmissionPolicies(manager);
        if (previousOlm.isPresent()) {
            previousOlm.get().check(manager);
        }
        defaults.stream().filter(ManagerInstaller::isNamespace).forEach(changes::createIfAbsent);
        SetupManifests.access(namespace).forEach(changes::apply);
        if (previousOlm.isPresent() && !dryRun) {
            dryRunRemainingWrites(manager, defaults);
            previousOlm.get().stop();
        }
        applyCrds();
        customResources(defaults).forEach(changes::createIfAbsent);
        deploy(manager);
        var waiter = new SetupWaiter(timeout, setupListener);
        var pods = new ManagerPods(kube, namespace, setupListener);
        if (!dryRun) {
            waiter.until("jolm", pods::unready);
            if (previousOlm.isPresent()) {
                previousOlm.get().remove();
            }
        }
        // Last, since an APIService with no server keeps every namespace from being deleted.
        ObjectKey packageApi = register(SetupManifests.packageApi(namespace));
        // On a simulated node there is nothing that could answer.
        if (!dryRun && !pods.running().isEmpty()) {
            waiter.until("the package API", () -> unavailable(packageApi));
        }
    }

    /** Whoever may make the manager's binding can do the rest. */
    private void requireClusterAdmin(String namespace) {
        ObjectNode binding = SetupManifests.access(namespace).get(0);
        try {
            kube.dryRun().apply(BuiltInTypes.CLUSTER_ROLE_BINDING, binding);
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
        if (kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace))
                .filter(Resource::isDeleting)
                .isPresent()) {
            throw new InputException("namespace " + namespace
                    + " is being deleted; run 'jolm teardown' so that it can go, and then setup again");
        }
    }

    /** The manager would wait for them for ever. */
    private void requireAdmissionPolicies(ManagerOptions manager) {
        boolean needed =
                manager.flags().stream().noneMatch(flag -> flag.matches("(?i)--tenant-catalogs=(scoped|trusted)"));
        if (needed && !TrustPolicy.isServed(kube::discover)) {
            throw new InputException(TrustPolicy.NOT_SERVED);
        }
    }

    /** An object that the server rejects must not leave the cluster with no OLM at all, so all later writes are tried. */
    private void dryRunRemainingWrites(ManagerOptions manager, List<ObjectNode> defaults) {
        var writer = new SetupWriter(kube, SetupListener.NONE, true);
        OlmCrds.all().forEach(writer::apply);
        customResources(defaults).forEach(writer::createIfAbsent);
        ManagerDeployment.objects(manager).forEach(writer::apply);
        writer.apply(SetupManifests.packageApi(manager.namespace()));
    }

    private List<ObjectNode> customResources(List<ObjectNode> defaults) {
        return defaults.stream()
                .filter(object -> !isNamespace(object) && !isSecondGroup(new KubeObject(object)))
                .toList();
    }

    private void deploy(ManagerOptions manager) {
        ManagerDeployment.objects(manager).forEach(changes::apply);
        if (manager.registryCa().isEmpty()) {
            changes.deleteIfOwn(BuiltInTypes.CONFIG_MAP.newObject(manager.namespace(), ManagerDeployment.CA_NAME));
        }
    }

    /** Another's APIService of this name is replaced whole, so that none of its owners or authorities remain. */
    private ObjectKey register(ObjectNode apiService) {
        var wanted = new KubeObject(apiService);
        changes.live(wanted)
                .filter(live -> !SetupManifests.isOwn(live))
                .ifPresent(live -> changes.delete(BuiltInTypes.API_SERVICE, live));
        changes.apply(apiService);
        return wanted.key();
    }

    private Optional<String> unavailable(ObjectKey apiService) {
        Optional<KubeObject> live = kube.get(BuiltInTypes.API_SERVICE, apiService);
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
                && kube.list(OperatorGroup.TYPE, ListOptions.in(object.namespace())).stream()
                        .anyMatch(group -> !group.name().equals(object.name()));
    }

    private static boolean isNamespace(ObjectNode object) {
        return BuiltInTypes.NAMESPACE.matches(new KubeObject(object).gvk());
    }
}

package dev.jolm.client.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Installs or upgrades jolm. It is safe to interrupt and run again. */
public final class ManagerInstaller {
    private final KubeClient kube;
    private final SetupProgressListener setupListener;
    private final boolean dryRun;
    private final SetupObjectWriter changes;
    private final Duration timeout;

    public ManagerInstaller(KubeClient kube, SetupProgressListener setupListener, boolean dryRun, Duration timeout) {
        this.kube = kube;
        this.setupListener = setupListener;
        this.dryRun = dryRun;
        this.changes = new SetupObjectWriter(kube, setupListener, dryRun);
        this.timeout = timeout;
    }

    /** Waits until the API server serves the CRDs. */
    public void applyCrds() throws InterruptedException, TimeoutException {
        setupListener.waiting("Applying the CRDs");
        OlmCrds.all().forEach(changes::apply);
        if (!dryRun) {
            new ClusterSetupSteps(kube).awaitCrds();
        }
    }

    /** Waits until every replica is ready and the package API responds. */
    public void install(
            ManagerDeploymentSettings manager, boolean defaultCatalog, Optional<OlmTakeOverSteps> previousOlm)
            throws InterruptedException, TimeoutException {
        String namespace = manager.namespace();
        List<ObjectNode> defaults = SetupManifests.defaults(manager, defaultCatalog);
        requireClusterAdmin(namespace);
        requireUsableNamespace(namespace, manager.network());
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
        var pods = new ManagerPodDiagnostics(kube, namespace, setupListener);
        if (!dryRun) {
            waiter.until("jolm", pods::unready);
            if (previousOlm.isPresent()) {
                previousOlm.get().remove();
            }
        }
        // Last, because an unavailable APIService blocks the deletion of every namespace.
        ObjectKey packageApi = register(SetupManifests.packageApi(namespace));
        // A simulated node runs no container that could respond.
        if (!dryRun && !pods.running().isEmpty()) {
            waiter.until("the package API", () -> unavailable(packageApi, manager.network()));
        }
    }

    /** Anyone who can create the manager's ClusterRoleBinding can do the remaining steps too. */
    private void requireClusterAdmin(String namespace) {
        ObjectNode binding = SetupManifests.access(namespace).get(0);
        try {
            kube.dryRun().apply(BuiltInTypes.CLUSTER_ROLE_BINDING, binding);
        } catch (ApiException e) {
            if (e.isForbidden()) {
                throw new InputException(
                        "setup needs cluster-admin permissions; choose another --kubeconfig or --context. The API server returned: "
                                + e.getMessage().lines().findFirst().orElse(""),
                        e);
            }
            throw e;
        }
    }

    private void requireUsableNamespace(String namespace, ManagerNetworkSettings network) {
        Optional<KubeObject> live = kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace));
        if (live.filter(Resource::isDeleting).isPresent()) {
            throw new InputException("namespace " + namespace
                    + " is being deleted; run 'jolm teardown' so that the deletion can finish, then run setup again");
        }
        String level = live.flatMap(found -> found.label(SetupManifests.POD_SECURITY_LABEL))
                .orElse("privileged");
        if (network.isOnHost() && !level.equals("privileged")) {
            throw new InputException("namespace " + namespace + " enforces the Pod Security level " + level
                    + ", which forbids --host-network; allow it with: kubectl label --overwrite namespace " + namespace
                    + " " + SetupManifests.POD_SECURITY_LABEL + "=privileged");
        }
    }

    /** If the cluster does not serve them, the manager would wait for them forever. */
    private void requireAdmissionPolicies(ManagerDeploymentSettings manager) {
        boolean needed =
                manager.flags().stream().noneMatch(flag -> flag.matches("(?i)--tenant-catalogs=(scoped|trusted)"));
        if (needed && !TrustedInstallerAdmissionPolicies.isServed(kube::discover)) {
            throw new InputException(TrustedInstallerAdmissionPolicies.NOT_SERVED);
        }
    }

    /** Dry-runs all later writes first, so that a rejected object cannot leave the cluster without any OLM. */
    private void dryRunRemainingWrites(ManagerDeploymentSettings manager, List<ObjectNode> defaults) {
        var writer = new SetupObjectWriter(kube, SetupProgressListener.NONE, true);
        OlmCrds.all().forEach(writer::apply);
        customResources(defaults).forEach(writer::createIfAbsent);
        ManagerDeploymentConverter.objects(manager).forEach(writer::apply);
        writer.apply(SetupManifests.packageApi(manager.namespace()));
    }

    private List<ObjectNode> customResources(List<ObjectNode> defaults) {
        return defaults.stream()
                .filter(object -> !isNamespace(object) && !isSecondGroup(new KubeObject(object)))
                .toList();
    }

    private void deploy(ManagerDeploymentSettings manager) {
        ManagerDeploymentConverter.objects(manager).forEach(changes::apply);
        if (manager.registryCa().isEmpty()) {
            changes.deleteIfOwn(
                    BuiltInTypes.CONFIG_MAP.newObject(manager.namespace(), ManagerDeploymentConverter.CA_NAME));
        }
    }

    /** Replaces another OLM's APIService completely, so that none of its owner references or CA certificates remain. */
    private ObjectKey register(ObjectNode apiService) {
        var wanted = new KubeObject(apiService);
        changes.live(wanted)
                .filter(live -> !SetupManifests.isOwn(live))
                .ifPresent(live -> changes.delete(BuiltInTypes.API_SERVICE, live));
        changes.apply(apiService);
        return wanted.key();
    }

    private Optional<String> unavailable(ObjectKey apiService, ManagerNetworkSettings network) {
        Optional<KubeObject> live = kube.get(BuiltInTypes.API_SERVICE, apiService);
        if (live.filter(found -> found.isTrue("Available")).isEmpty()) {
            return Optional.of(
                    live.map(found -> found.rawCondition("Available")
                                            .path("message")
                                            .asText())
                                    .orElse("its APIService was deleted")
                            + "; the API server must be able to reach port " + network.packageApiPort()
                            + " of jolm's pods: open it in the firewall, or run setup again with --package-api-port or --host-network");
        }
        // The aggregator's availability check does not verify the certificate, but a real request does.
        String apiVersion = live.get().text("/spec/group") + "/" + live.get().text("/spec/version");
        return kube.discover(apiVersion).isEmpty() ? Optional.of("it is not served yet") : Optional.empty();
    }

    /** A second OperatorGroup would stop every operator in its namespace. */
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

package dev.jolm.client.takeover;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.client.setup.ManagerDeploymentSettings;
import dev.jolm.client.setup.OlmTakeOverSteps;
import dev.jolm.client.setup.SetupProgressListener;
import dev.jolm.client.setup.SetupWaiter;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.registry.oci.ImageClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The setup steps that replace upstream OLM. The manager adopts the operators and InstallPlans by itself. */
public final class UpstreamOlmTakeOver implements OlmTakeOverSteps {
    /** Upstream OLM sets no owner reference on it. */
    private static final ObjectKey PACKAGE_SERVER_BINDING =
            new ObjectKey("kube-system", "packageserver-service-auth-reader");

    private final KubeClient kube;
    private final ImageClient imageClient;
    private final SetupProgressListener setupListener;
    private final Duration timeout;
    private final Consumer<TakeOverPlan> review;
    private List<KubeObject> stopped = List.of();

    /** @param review receives the plan before any write, and throws to cancel the take-over */
    public UpstreamOlmTakeOver(
            KubeClient kube,
            ImageClient imageClient,
            SetupProgressListener setupListener,
            Duration timeout,
            Consumer<TakeOverPlan> review) {
        this.kube = kube;
        this.imageClient = imageClient;
        this.setupListener = setupListener;
        this.timeout = timeout;
        this.review = review;
    }

    @Override
    public void check(ManagerDeploymentSettings manager) throws InterruptedException {
        TakeOverPlan takeOverPlan = new TakeOverPlanner(kube, imageClient, setupListener).plan(manager.namespace());
        review.accept(takeOverPlan);
        if (!takeOverPlan.obstacles().isEmpty()) {
            throw new InputException(
                    "cannot take over, and nothing was changed: " + String.join(". Also: ", takeOverPlan.obstacles()));
        }
    }

    /** Scales the Deployments to zero and keeps them, so that the take-over can be reverted. */
    @Override
    public void stop() throws InterruptedException, TimeoutException {
        stopped = UpstreamOlmInstallation.on(kube).controllers();
        for (KubeObject deployment : stopped) {
            if (deployment.json().at("/spec/replicas").asInt() > 0) {
                kube.patch(
                        BuiltInTypes.DEPLOYMENT,
                        deployment.key(),
                        Json.object().set("spec", Json.object().put("replicas", 0)));
                setupListener.result(deployment, "stopped");
            }
        }
        new SetupWaiter(timeout, setupListener).until("upstream OLM to stop", this::stillRunning);
    }

    /** Deletes the package server last, because a later setup uses it to detect an unfinished take-over. */
    @Override
    public void remove() throws InterruptedException, TimeoutException {
        UpstreamLeftoverFinder.on(kube).forEach(leftover -> delete(leftover.type(), leftover.object()));
        UpstreamOlmInstallation.on(kube).packageServers().forEach(csv -> delete(ClusterServiceVersion.TYPE, csv));
        new SetupWaiter(timeout, setupListener)
                .until(
                        "upstream's package server to be deleted",
                        () -> UpstreamOlmInstallation.on(kube).packageServers().stream()
                                .findFirst()
                                .map(csv -> csv.describe() + " still has the finalizers "
                                        + String.join(", ", csv.finalizers())));
        kube.get(BuiltInTypes.ROLE_BINDING, PACKAGE_SERVER_BINDING)
                .filter(binding -> binding.label(Labels.MANAGED).isPresent())
                .ifPresent(binding -> delete(BuiltInTypes.ROLE_BINDING, binding));
    }

    /** Instructions for recovering from a failed setup; empty if upstream OLM was not changed. */
    public Optional<String> recoveryInstructions() {
        if (stopped.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("""
                Upstream OLM is stopped, and operators keep running. Fix the problem and run this command again, or revert to upstream OLM:
                    jolm hand-back -f crds.yaml -f olm.yaml
                See docs/guides/take-over.md.""");
    }

    /** A terminating pod is not counted in its Deployment's status, but can still write. */
    private Optional<String> stillRunning() {
        return UpstreamOlmInstallation.on(kube).running().stream()
                .map(deployment -> deployment.describe()
                        + (deployment.json().at("/spec/replicas").asInt() > 0
                                ? " was scaled up again; stop whatever is scaling it"
                                : " still has replicas"))
                .findFirst()
                .or(() -> stopped.stream()
                        .flatMap(deployment -> kube
                                .list(
                                        BuiltInTypes.POD,
                                        ListOptions.in(deployment.namespace())
                                                .labelled(DeploymentPodDiagnostics.selector(deployment)))
                                .stream())
                        .filter(pod -> !Set.of("Failed", "Succeeded").contains(pod.text("/status/phase")))
                        .map(pod -> pod.describe() + " has not terminated")
                        .findFirst());
    }

    private void delete(ApiType type, Resource object) {
        kube.delete(type, object);
        setupListener.result(object, "deleted");
    }
}

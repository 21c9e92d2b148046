package dev.jolm.admin.takeover;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.setup.ManagerChoices;
import dev.jolm.admin.setup.Predecessor;
import dev.jolm.admin.setup.Report;
import dev.jolm.admin.setup.SetupWaiter;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.diagnosis.Workload;
import dev.jolm.registry.oci.Images;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The steps by which a setup replaces upstream OLM. The manager adopts its operators and plans by itself. */
public final class TakeOver implements Predecessor {
    /** Upstream puts no owner on it. */
    private static final Key PACKAGE_SERVER_BINDING = new Key("kube-system", "packageserver-service-auth-reader");

    private final Kube kube;
    private final Images images;
    private final Report report;
    private final Duration timeout;
    private final Consumer<Survey> review;
    private List<KubeObject> stopped = List.of();
    private boolean removing;

    /** @param review sees the survey before any write, and throws to call the take-over off */
    public TakeOver(Kube kube, Images images, Report report, Duration timeout, Consumer<Survey> review) {
        this.kube = kube;
        this.images = images;
        this.report = report;
        this.timeout = timeout;
        this.review = review;
    }

    @Override
    public void check(ManagerChoices manager) throws InterruptedException {
        Survey survey = new Surveyor(kube, images, report).survey(manager.namespace());
        review.accept(survey);
        if (!survey.obstacles().isEmpty()) {
            throw new InputException(
                    "cannot take over, and nothing was changed: " + String.join(". Also: ", survey.obstacles()));
        }
    }

    /** The Deployments stay, at no replicas, as the way back. */
    @Override
    public void stop() throws InterruptedException, TimeoutException {
        stopped = Upstream.on(kube).controllers();
        for (KubeObject deployment : stopped) {
            if (deployment.json().at("/spec/replicas").asInt() > 0) {
                kube.patch(
                        Types.DEPLOYMENT,
                        deployment.key(),
                        Json.object().set("spec", Json.object().put("replicas", 0)));
                report.result(deployment, "stopped");
            }
        }
        new SetupWaiter(timeout, report).until("upstream OLM to stop", this::stillRunning);
    }

    /** The package server goes last, since it tells a later setup that the take-over is unfinished. */
    @Override
    public void remove() throws InterruptedException, TimeoutException {
        removing = true;
        Leftovers.on(kube).forEach(leftover -> delete(leftover.type(), leftover.object()));
        Upstream.on(kube).packageServers().forEach(csv -> delete(ClusterServiceVersion.TYPE, csv));
        new SetupWaiter(timeout, report)
                .until(
                        "upstream's package server to go",
                        () -> Upstream.on(kube).packageServers().stream()
                                .findFirst()
                                .map(csv -> csv.describe() + " still has the finalizers "
                                        + String.join(", ", csv.finalizers())));
        kube.get(Types.ROLE_BINDING, PACKAGE_SERVER_BINDING)
                .filter(binding -> binding.label(Labels.MANAGED).isPresent())
                .ifPresent(binding -> delete(Types.ROLE_BINDING, binding));
    }

    /** What to tell someone whose setup has failed; nothing if upstream was not touched. */
    public Optional<String> wayBack() {
        if (stopped.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                "Upstream OLM is stopped, and operators keep running. Mend the cause and run this command again, or go back:\n"
                        + "    jolm teardown\n"
                        + "Delete the InstallPlans that are not Complete, and apply upstream's manifests again, for its roles"
                        + (removing ? " and its package server" : "") + ". Only then start it:\n"
                        + stopped.stream()
                                .map(deployment -> "    kubectl -n " + deployment.namespace() + " scale deployment "
                                        + deployment.name() + " --replicas=1\n")
                                .collect(joining())
                        + "See docs/guides/take-over.md.");
    }

    /** A pod that is being deleted no longer counts in its Deployment's status, but may still write. */
    private Optional<String> stillRunning() {
        return Upstream.on(kube).running().stream()
                .map(deployment -> deployment.describe()
                        + (deployment.json().at("/spec/replicas").asInt() > 0
                                ? " was scaled up again; stop whatever does that"
                                : " still has replicas"))
                .findFirst()
                .or(() -> stopped.stream()
                        .flatMap(deployment -> kube
                                .list(
                                        Types.POD,
                                        Selection.in(deployment.namespace()).labelled(Workload.selector(deployment)))
                                .stream())
                        .filter(pod -> !Set.of("Failed", "Succeeded").contains(pod.text("/status/phase")))
                        .map(pod -> pod.describe() + " has not ended")
                        .findFirst());
    }

    private void delete(ApiType type, Resource object) {
        kube.delete(type, object);
        report.result(object, "deleted");
    }
}

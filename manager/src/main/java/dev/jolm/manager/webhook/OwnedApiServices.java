package dev.jolm.manager.webhook;

import dev.jolm.kube.ApiException;
import dev.jolm.manager.install.CsvContext;
import dev.jolm.manager.install.OwnedObjectIndex;
import dev.jolm.model.Gvk;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Times;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.render.ApiServiceRenderer;
import dev.jolm.planner.render.WebhookServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads whose a CSV's APIServices are, and whether they answer. */
public final class OwnedApiServices {
    /** How long the API of an operator that has succeeded may be unavailable, as it is while pods restart. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private final CsvContext context;
    private final ClusterServiceVersion csv;

    public OwnedApiServices(CsvContext context) {
        this.context = context;
        this.csv = context.csv();
    }

    public Optional<String> conflict() {
        return live().filter(found -> !mayTake(found))
                .map(
                        found -> found.describe()
                                + Labels.owner(found, ClusterServiceVersion.TYPE)
                                        .map(owner -> " belongs to CSV " + owner
                                                + "; only one operator can provide it, so uninstall one of them")
                                        .orElse(
                                                " exists, and no CSV made it; delete it if this operator is to provide that API"))
                .findFirst();
    }

    /**
     * Whether each is available and lists its kinds.
     *
     * @param settled whether the CSV has succeeded and nothing has been written since, so that discovery has nothing new to say
     */
    public Health health(boolean settled) {
        return Health.worst(csv.spec().ownedApiServices().stream()
                .map(CsvSpec.ApiServiceDescription::gvk)
                .map(api -> context.cluster()
                        .builtIn
                        .apiServices
                        .get(Key.cluster(ApiServiceRenderer.name(api)))
                        .map(found -> found.isTrue("Available")
                                ? (settled ? Health.GOOD : discover(api))
                                : unavailable(found))
                        .orElseGet(() -> new Health(
                                Finding.UNSETTLED, "waiting for APIService " + ApiServiceRenderer.name(api)))));
    }

    /** When each outage runs out of grace. */
    public Stream<Instant> deadlines() {
        return live().filter(found -> !found.isTrue("Available")).flatMap(found -> graceEnds(found).stream());
    }

    private Health unavailable(Resource apiService) {
        boolean excused = csv.isIn(CsvPhase.Succeeded)
                && graceEnds(apiService)
                        .filter(context.cluster().clock.instant()::isBefore)
                        .isPresent();
        return new Health(
                excused ? Finding.UNSETTLED : Finding.API_UNAVAILABLE,
                apiService.describe() + " is not available: "
                        + apiService.rawCondition("Available").path("message").asText("it has not been checked yet"));
    }

    private Health discover(Gvk api) {
        try {
            return context.cluster().caches.apis().find(api).isPresent()
                    ? Health.GOOD
                    : new Health(
                            Finding.API_UNAVAILABLE,
                            "APIService " + ApiServiceRenderer.name(api) + " does not list the kind " + api.kind()
                                    + "; correct the kind in the CSV, or the server");
        } catch (ApiException e) {
            return new Health(
                    e.isTransient() ? Finding.UNSETTLED : Finding.DISCOVERY_FAILED,
                    "cannot read the kinds of APIService " + ApiServiceRenderer.name(api) + ": " + e.getMessage());
        }
    }

    private boolean mayTake(Resource apiService) {
        Optional<Key> owner = Labels.owner(apiService, ClusterServiceVersion.TYPE);
        if (owner.isEmpty()) {
            // Its labels were removed by hand, if jolm wrote it and it still points here.
            return !OwnedObjectIndex.shippedFields(apiService).isMissingNode()
                    && WebhookServer.of(csv).stream()
                            .anyMatch(server -> server.service()
                                    .equals(WebhookServer.serviceOf(
                                            apiService.json().path("spec"))));
        }
        return context.lineage().mayTake(apiService)
                || context.lineage().later().stream().anyMatch(next -> Lineage.owns(next, apiService))
                || context.cluster().olm.originals(owner.get().namespace()).stream()
                        .anyMatch(other -> Lineage.owns(other, apiService)
                                && (other.isIn(CsvPhase.Replacing) || other.isIn(CsvPhase.Deleting)));
    }

    private Stream<KubeObject> live() {
        return ApiServiceRenderer.owned(csv).stream()
                .flatMap(name -> context.cluster().builtIn.apiServices.get(Key.cluster(name)).stream());
    }

    private static Optional<Instant> graceEnds(Resource apiService) {
        return Times.parse(apiService
                        .rawCondition("Available")
                        .path("lastTransitionTime")
                        .asText())
                .map(since -> since.plus(GRACE));
    }
}

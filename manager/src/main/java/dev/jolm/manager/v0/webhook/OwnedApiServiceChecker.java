package dev.jolm.manager.v0.webhook;

import dev.jolm.api.Gvk;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.render.ApiServiceRenderer;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks the ownership and availability of a CSV's APIServices. */
public final class OwnedApiServiceChecker {
    /** How long the API of a Succeeded CSV may be unavailable, for example while its pods restart. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private final CsvReconcileContext context;
    private final ClusterServiceVersion csv;

    public OwnedApiServiceChecker(CsvReconcileContext context) {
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
                                                " already exists and is not owned by a CSV; delete it if this operator should provide that API"))
                .findFirst();
    }

    /**
     * Whether each APIService is available and lists its kinds.
     *
     * @param settled skips discovery, because the CSV has succeeded and nothing has been written since
     */
    public CsvComponentHealth health(boolean settled) {
        return CsvComponentHealth.worst(csv.spec().ownedApiServices().stream()
                .map(CsvSpec.ApiServiceDescription::gvk)
                .map(api -> context.builtIn()
                        .apiServices
                        .get(ObjectKey.cluster(ApiServiceRenderer.name(api)))
                        .map(found -> found.isTrue("Available")
                                ? (settled ? CsvComponentHealth.GOOD : discover(api))
                                : unavailable(found))
                        .orElseGet(() -> new CsvComponentHealth(
                                Finding.UNSETTLED, "waiting for APIService " + ApiServiceRenderer.name(api)))));
    }

    /** When the grace period of each unavailable APIService ends. */
    public Stream<Instant> deadlines() {
        return live().filter(found -> !found.isTrue("Available")).flatMap(found -> graceEnds(found).stream());
    }

    private CsvComponentHealth unavailable(Resource apiService) {
        boolean inGracePeriod = csv.isIn(CsvPhase.Succeeded)
                && graceEnds(apiService)
                        .filter(context.clock().instant()::isBefore)
                        .isPresent();
        return new CsvComponentHealth(
                inGracePeriod ? Finding.UNSETTLED : Finding.API_UNAVAILABLE,
                apiService.describe() + " is not available: "
                        + apiService.rawCondition("Available").path("message").asText("it has not been checked yet"));
    }

    private CsvComponentHealth discover(Gvk api) {
        try {
            return context.cacheRegistry().apis().find(api).isPresent()
                    ? CsvComponentHealth.GOOD
                    : new CsvComponentHealth(
                            Finding.API_UNAVAILABLE,
                            "APIService " + ApiServiceRenderer.name(api) + " does not list the kind " + api.kind()
                                    + "; fix the kind in the CSV or in the operator's API server");
        } catch (ApiException e) {
            return new CsvComponentHealth(
                    e.isTransient() ? Finding.UNSETTLED : Finding.DISCOVERY_FAILED,
                    "cannot read the kinds of APIService " + ApiServiceRenderer.name(api) + ": " + e.getMessage());
        }
    }

    private boolean mayTake(Resource apiService) {
        Optional<ObjectKey> owner = Labels.owner(apiService, ClusterServiceVersion.TYPE);
        if (owner.isEmpty()) {
            // If jolm applied it and it still points at this CSV's Service, a user removed its owner labels.
            return !CsvOwnedObjectIndex.shippedFields(apiService).isMissingNode()
                    && WebhookDeployment.of(csv).stream()
                            .anyMatch(server -> server.service()
                                    .equals(WebhookDeployment.serviceOf(
                                            apiService.json().path("spec"))));
        }
        return context.lineage().mayAdopt(apiService)
                || context.lineage().later().stream().anyMatch(next -> CsvReplacementRelations.owns(next, apiService))
                || context.olm().originals(owner.get().namespace()).stream()
                        .anyMatch(other -> CsvReplacementRelations.owns(other, apiService)
                                && (other.isIn(CsvPhase.Replacing) || other.isIn(CsvPhase.Deleting)));
    }

    private Stream<KubeObject> live() {
        return ApiServiceRenderer.owned(csv).stream()
                .flatMap(name -> context.builtIn().apiServices.get(ObjectKey.cluster(name)).stream());
    }

    private static Optional<Instant> graceEnds(Resource apiService) {
        return KubeTimeFormat.parse(apiService
                        .rawCondition("Available")
                        .path("lastTransitionTime")
                        .asText())
                .map(since -> since.plus(GRACE));
    }
}

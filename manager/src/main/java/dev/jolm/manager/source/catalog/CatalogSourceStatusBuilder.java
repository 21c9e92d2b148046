package dev.jolm.manager.source.catalog;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.api.v0.Condition;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.registry.oci.VerifiedSignature;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a CatalogSource's next status. A timestamp changes only when what it describes does. */
final class CatalogSourceStatusBuilder {

    private static final int MAX_MESSAGE_LENGTH = 2048;
    private static final int PROBLEMS_SHOWN = 5;
    private static final String LAST_CONNECT = "/status/connectionState/lastConnect";

    private final List<Condition> conditions = new ArrayList<>();
    private CatalogConnectionState state = CatalogConnectionState.READY;
    private String reason = "";
    private String message = "";
    private String address = "";
    private String polled = "";
    private @Nullable Resource configMap;
    private @Nullable ObjectKey service;
    private int servicePort;
    private Optional<Instant> loadedAt = Optional.empty();

    CatalogSourceStatusBuilder connecting() {
        state = CatalogConnectionState.CONNECTING;
        return this;
    }

    void failed(CatalogSourceReason failureReason, String failureMessage) {
        state = CatalogConnectionState.TRANSIENT_FAILURE;
        setReasonIfAbsent(failureReason, failureMessage);
    }

    /** Reports that content from the current origin is in use, even if checking for updates fails. */
    void serving() {
        state = CatalogConnectionState.READY;
    }

    /** Sets the reason and message, unless they are already set. */
    void setReasonIfAbsent(CatalogSourceReason remarkReason, String remarkMessage) {
        if (reason.isEmpty()) {
            reason = remarkReason.name();
            message = UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(remarkMessage), MAX_MESSAGE_LENGTH);
        }
    }

    /**
     * Dates the content in use.
     *
     * @param unchangedSince this leader's previous result, unless content has been loaded since
     */
    void loaded(CatalogSource source, Optional<CatalogSourceStatusBuilder> unchangedSince, Instant now) {
        loadedAt = unchangedSince
                .flatMap(earlier -> earlier.loadedAt)
                .or(() -> Optional.of(laterThan(source.text(LAST_CONNECT), now)));
    }

    void address(String value) {
        address = value;
    }

    void service(ObjectKey key, int port) {
        address = key.name() + "." + key.namespace() + ".svc:" + port;
        service = key;
        servicePort = port;
    }

    void polled(String time) {
        polled = time;
    }

    void configMap(Resource read) {
        configMap = read;
    }

    void add(List<Condition> more) {
        conditions.addAll(more);
    }

    void verified(VerifiedSignature signature) {
        conditions.add(
                Condition.of(CatalogSourceConditionType.SignatureVerified, true, "Signed", signature.describe()));
    }

    void problems(List<CatalogProblem> problems) {
        if (!problems.isEmpty()) {
            String level = problems.get(0).isError() ? "ContentLeftOut" : "ContentWarnings";
            conditions.add(Condition.of(
                    CatalogSourceConditionType.ContentProblems,
                    true,
                    level,
                    UntrustedTextFormatter.oneLine(UntrustedTextFormatter.list(problems, PROBLEMS_SHOWN))));
        }
    }

    CatalogSource.Status build(CatalogSource source, List<Condition> moreConditions, Instant now) {
        CatalogSource.ConfigMapReference reference = configMapReference(source, now);
        return new CatalogSource.Status(
                reason,
                message,
                new CatalogSource.ConnectionState(address, lastConnect(source, reference, now), state.name()),
                registryService(source, now),
                reference,
                polled,
                Condition.stamp(
                        Stream.concat(conditions.stream(), moreConditions.stream())
                                .toList(),
                        source.status().conditions(),
                        now));
    }

    /** An earlier status, with only its {@code ReconcileDelayed} condition replaced. */
    static CatalogSource.Status withDelay(CatalogSource.Status earlier, List<Condition> delay, Instant now) {
        Stream<Condition> others = earlier.conditions().stream()
                .filter(condition -> !condition.hasType(CatalogSourceConditionType.ReconcileDelayed));
        return new CatalogSource.Status(
                earlier.reason(),
                earlier.message(),
                earlier.connectionState(),
                earlier.registryService(),
                earlier.configMapReference(),
                earlier.latestImageRegistryPoll(),
                Stream.concat(others, Condition.stamp(delay, earlier.conditions(), now).stream())
                        .toList());
    }

    private String lastConnect(
            CatalogSource source, CatalogSource.@Nullable ConfigMapReference reference, Instant now) {
        Instant time = KubeTimeFormat.parse(source.text(LAST_CONNECT)).orElse(now);
        if (!source.isIn(state)
                || !source.text("/status/connectionState/address").equals(address)) {
            time = latest(time, now);
        }
        time = latest(time, loadedAt.orElse(time));
        return KubeTimeFormat.format(reference == null ? time : laterThan(reference.lastUpdateTime(), time));
    }

    /** Clients wait for a timestamp to pass another, and see only whole seconds, so it may run ahead of the clock. */
    private static Instant laterThan(String timestamp, Instant time) {
        return KubeTimeFormat.parse(timestamp)
                .map(earlier -> latest(earlier.plusSeconds(1), time))
                .orElse(time);
    }

    private static Instant latest(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private CatalogSource.@Nullable RegistryService registryService(CatalogSource source, Instant now) {
        String earlier = source.text("/status/registryService/createdAt");
        String created = earlier.isEmpty() ? KubeTimeFormat.format(now) : earlier;
        if (service != null) {
            return new CatalogSource.RegistryService(
                    "grpc", service.name(), service.namespace(), Integer.toString(servicePort), created);
        }
        // Clients count a catalog as ready only once it has this field.
        return state == CatalogConnectionState.READY || !source.spec().address().isEmpty()
                ? new CatalogSource.RegistryService("grpc", "", "", "", created)
                : null;
    }

    private CatalogSource.@Nullable ConfigMapReference configMapReference(CatalogSource source, Instant now) {
        if (configMap == null) {
            return null;
        }
        CatalogSource.ConfigMapReference earlier = source.status().configMapReference();
        return earlier != null && earlier.resourceVersion().equals(configMap.resourceVersion())
                ? earlier
                : new CatalogSource.ConfigMapReference(
                        configMap.name(),
                        configMap.namespace(),
                        configMap.uid(),
                        configMap.resourceVersion(),
                        KubeTimeFormat.format(
                                laterThan(source.text("/status/configMapReference/lastUpdateTime"), now)));
    }
}

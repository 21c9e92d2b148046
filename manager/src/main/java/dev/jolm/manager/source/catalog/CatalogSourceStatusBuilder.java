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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a CatalogSource's next status. A timestamp changes only when the state that it describes does. */
final class CatalogSourceStatusBuilder {

    private static final int MAX_MESSAGE_LENGTH = 2048;
    private static final int PROBLEMS_SHOWN = 5;

    private final List<Condition> conditions = new ArrayList<>();
    private CatalogConnectionState state = CatalogConnectionState.READY;
    private String reason = "";
    private String message = "";
    private String address = "";
    private String polled = "";
    private @Nullable Resource configMap;
    private @Nullable ObjectKey service;
    private int servicePort;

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
        CatalogSource.ConnectionState connection = source.status().connectionState();
        if (connection == null || !source.isIn(state) || !connection.address().equals(address)) {
            connection = new CatalogSource.ConnectionState(address, KubeTimeFormat.format(now), state.name());
        }
        return new CatalogSource.Status(
                reason,
                message,
                connection,
                registryService(source, now),
                configMapReference(source, now),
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

    private CatalogSource.@Nullable RegistryService registryService(CatalogSource source, Instant now) {
        String earlier = source.text("/status/registryService/createdAt");
        String created = earlier.isEmpty() ? KubeTimeFormat.format(now) : earlier;
        if (!source.spec().address().isEmpty()) {
            return new CatalogSource.RegistryService("grpc", "", "", "", created);
        }
        return service == null
                ? null
                : new CatalogSource.RegistryService(
                        "grpc", service.name(), service.namespace(), Integer.toString(servicePort), created);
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
                        KubeTimeFormat.format(now));
    }
}

package dev.jolm.manager.source.catalog;

import dev.jolm.api.DisplayText;
import dev.jolm.api.KubeTime;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.api.v0.Condition;
import dev.jolm.catalog.CatalogProblem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a CatalogSource's next status. A timestamp changes only when the state that it describes does. */
final class CatalogSourceStatusBuilder {

    private static final int MAX_MESSAGE_LENGTH = 2048;
    private static final int PROBLEMS_SHOWN = 5;

    private final CatalogSource source;
    private final Instant now;
    private final List<Condition> conditions = new ArrayList<>();
    private CatalogConnectionState state = CatalogConnectionState.READY;
    private String reason = "";
    private String message = "";
    private String address = "";
    private String polled = "";
    private CatalogSource.@Nullable ConfigMapReference configMap;
    private CatalogSource.@Nullable RegistryService service;

    CatalogSourceStatusBuilder(CatalogSource source, Instant now) {
        this.source = source;
        this.now = now;
    }

    void connecting() {
        state = CatalogConnectionState.CONNECTING;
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
            message = DisplayText.shorten(DisplayText.oneLine(remarkMessage), MAX_MESSAGE_LENGTH);
        }
    }

    void address(String value) {
        address = value;
    }

    void service(ObjectKey key, int port) {
        address = key.name() + "." + key.namespace() + ".svc:" + port;
        service = new CatalogSource.RegistryService(
                "grpc", key.name(), key.namespace(), Integer.toString(port), serviceCreated());
    }

    void polled(String time) {
        polled = time;
    }

    void configMap(Resource read) {
        CatalogSource.ConfigMapReference earlier = source.status().configMapReference();
        boolean same = earlier != null && earlier.resourceVersion().equals(read.resourceVersion());
        configMap = same
                ? earlier
                : new CatalogSource.ConfigMapReference(
                        read.name(), read.namespace(), read.uid(), read.resourceVersion(), KubeTime.format(now));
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
                    DisplayText.oneLine(DisplayText.list(problems, PROBLEMS_SHOWN))));
        }
    }

    private String serviceCreated() {
        String created = source.text("/status/registryService/createdAt");
        return created.isEmpty() ? KubeTime.format(now) : created;
    }

    CatalogSource.Status build() {
        CatalogSource.ConnectionState connection = source.status().connectionState();
        if (connection == null || !source.isIn(state) || !connection.address().equals(address)) {
            connection = new CatalogSource.ConnectionState(address, KubeTime.format(now), state.name());
        }
        if (!source.spec().address().isEmpty()) {
            service = new CatalogSource.RegistryService("grpc", "", "", "", serviceCreated());
        }
        return new CatalogSource.Status(
                reason,
                message,
                connection,
                service,
                configMap,
                polled,
                Condition.stamp(conditions, source.status().conditions(), now));
    }
}

package dev.jolm.client.catalog;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.Condition;
import java.util.List;
import java.util.stream.Stream;

/**
 * The state of one CatalogSource.
 *
 * @param origin its image, address or ConfigMap
 * @param digest the digest of the image in use; empty for other origins
 * @param problems messages that include the cause
 */
public record CatalogSourceSummary(
        ObjectKey key,
        String uid,
        String title,
        String publisher,
        String origin,
        Health health,
        String digest,
        String pollInterval,
        String lastPoll,
        List<String> problems) {
    /** A catalog that is ready may still have problems, such as a poll that failed. */
    public enum Health {
        Ready,
        Connecting,
        Failing;

        public static Health of(CatalogSource source) {
            if (source.isIn(CatalogConnectionState.READY) || source.isIn(CatalogConnectionState.IDLE)) {
                return Ready;
            }
            return source.isIn(CatalogConnectionState.TRANSIENT_FAILURE)
                            || !source.status().message().isEmpty()
                    ? Failing
                    : Connecting;
        }
    }

    static CatalogSourceSummary of(CatalogSource source) {
        CatalogSource.Spec spec = source.spec();
        String address = source.text("/status/connectionState/address");
        return new CatalogSourceSummary(
                source.key(),
                source.uid(),
                spec.displayName().isBlank() ? source.name() : spec.displayName(),
                spec.publisher(),
                Stream.of(spec.image(), spec.address())
                        .filter(origin -> !origin.isEmpty())
                        .findFirst()
                        .orElse("ConfigMap " + spec.configMap()),
                Health.of(source),
                address.contains("@") ? address.substring(address.indexOf('@') + 1) : "",
                source.text("/spec/updateStrategy/registryPoll/interval"),
                source.status().latestImageRegistryPoll(),
                problems(source.status()));
    }

    private static List<String> problems(CatalogSource.Status status) {
        Stream<String> conditions = status.conditions().stream()
                .filter(condition -> condition.holds() == condition.hasType(CatalogSourceConditionType.ContentProblems))
                .map(Condition::message);
        return Stream.concat(Stream.of(status.message()), conditions)
                .filter(message -> !message.isEmpty())
                .distinct()
                .toList();
    }
}

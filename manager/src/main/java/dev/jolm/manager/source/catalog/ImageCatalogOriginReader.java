package dev.jolm.manager.source.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.election.Leadership;
import dev.jolm.registry.oci.ImageReference;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads a catalog image. Its digest is checked at startup, on each poll, and when the CatalogSource or its pull secrets
 * change.
 */
final class ImageCatalogOriginReader implements CatalogOriginReader {
    private static final Duration FALLBACK_INTERVAL = Duration.ofMinutes(15);
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);

    private final KubeClient kube;
    private final Leadership leadership;
    private final Clock clock;
    private final CatalogImagePuller puller;
    private final ImageReference image;

    private final Runnable wake;
    private final Map<ObjectKey, SingleObjectWatch> secrets = new HashMap<>();
    private Optional<Instant> lastPoll = Optional.empty();
    private List<Object> checkedWith = List.of();

    ImageCatalogOriginReader(
            CatalogImagePuller puller, KubeClient kube, Leadership leadership, Clock clock, Runnable wake) {
        this.kube = kube;
        this.leadership = leadership;
        this.clock = clock;
        this.puller = puller;
        this.image = puller.image();
        this.wake = wake;
    }

    @Override
    public Optional<String> revision(CatalogSource source) {
        List<String> secretVersions = secretVersions(source);
        if (awaitsSecrets()) {
            return Optional.empty();
        }
        boolean leading = leadership.isLeading();
        List<Object> inputs = List.of(source.generation(), source.annotations(), secretVersions, leading);
        boolean due = untilPoll(source).filter(Duration::isZero).isPresent();
        if (due) {
            lastPoll = Optional.of(clock.instant());
        }
        if (due || !inputs.equals(checkedWith)) {
            checkedWith = List.of();
            puller.check(source, String.join(",", secretVersions), due);
            checkedWith = inputs;
        }
        String found = puller.revision(source);
        // A tag may have moved since the leader resolved it, and a standby must serve what the leader would install.
        return Optional.of(leading ? found : published(source).orElse(found));
    }

    @Override
    public CatalogLoadResult load(CatalogSource source, String revision, DiskSpool spool) {
        return puller.load(source, revision, spool);
    }

    @Override
    public Optional<String> remembered(CatalogSource source) {
        return puller.served(source).or(() -> published(source));
    }

    /** The digest in the CatalogSource's status. */
    private Optional<String> published(CatalogSource source) {
        String prefix = image.name() + "@";
        return Optional.of(source.text("/status/connectionState/address"))
                .filter(known -> known.startsWith(prefix))
                .map(known -> known.substring(prefix.length()));
    }

    @Override
    public boolean keepsPods(CatalogSource source, String loaded) {
        return awaitsSecrets() || puller.keepsPods(source, loaded);
    }

    @Override
    public Optional<Duration> untilNextCheck(CatalogSource source) {
        return Stream.concat(untilPoll(source).stream(), puller.untilNextCheck(source).stream())
                .min(Duration::compareTo);
    }

    private Optional<Duration> untilPoll(CatalogSource source) {
        if (image.isPinned()
                || source.json().at("/spec/updateStrategy/registryPoll").isMissingNode()) {
            return Optional.empty();
        }
        Instant last = lastPoll.or(() -> KubeTimeFormat.parse(source.status().latestImageRegistryPoll()))
                .or(() -> KubeTimeFormat.parse(source.text("/metadata/creationTimestamp")))
                .orElse(Instant.EPOCH);
        Duration left = Duration.between(clock.instant(), last.plus(interval(source, problem -> {})));
        return Optional.of(left.isNegative() ? Duration.ZERO : left);
    }

    @Override
    public void describe(CatalogSource source, String loaded, CatalogSourceStatusBuilder status) {
        status.address(
                loaded.isEmpty()
                        ? source.text("/status/connectionState/address")
                        : image.pinned(loaded).toString());
        puller.describe(source, loaded, status);
        status.polled(
                lastPoll.map(KubeTimeFormat::format).orElse(source.status().latestImageRegistryPoll()));
        if (!loaded.isEmpty()) {
            status.serving();
        }
        if (!source.json().at("/spec/updateStrategy/registryPoll").isMissingNode()) {
            interval(
                    source,
                    problem -> status.setReasonIfAbsent(
                            CatalogSourceReason.InvalidIntervalError,
                            "error parsing spec.updateStrategy.registryPoll.interval: " + problem
                                    + ". Using 15m until it is fixed"));
        }
    }

    private static Duration interval(CatalogSource source, Consumer<String> problems) {
        try {
            return Collections.max(List.of(
                    KubeTimeFormat.duration(source.text("/spec/updateStrategy/registryPoll/interval")),
                    SHORTEST_INTERVAL));
        } catch (InputException e) {
            problems.accept(Objects.toString(e.getMessage()));
            return FALLBACK_INTERVAL;
        }
    }

    /** Otherwise each secret would appear to change when it is first listed, and a starting pod would be replaced. */
    private boolean awaitsSecrets() {
        return !secrets.values().stream().allMatch(SingleObjectWatch::hasAnswered);
    }

    private List<String> secretVersions(CatalogSource source) {
        List<ObjectKey> keys = puller.pullSecrets(source);
        Set.copyOf(secrets.keySet()).stream()
                .filter(key -> !keys.contains(key))
                .forEach(key -> requireNonNull(secrets.remove(key)).close());
        return keys.stream()
                .map(key -> secrets.computeIfAbsent(
                                key, unused -> new SingleObjectWatch(kube, BuiltInTypes.SECRET, key, wake))
                        .version())
                .toList();
    }

    @Override
    public void close() {
        secrets.values().forEach(SingleObjectWatch::close);
    }
}

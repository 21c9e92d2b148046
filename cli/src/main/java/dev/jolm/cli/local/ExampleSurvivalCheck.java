package dev.jolm.cli.local;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvExamples;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.client.installed.AlmExamples;
import dev.jolm.engine.crd.PrunedFieldFinder;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The examples of an installed release, which stand for its users' objects during an upgrade. */
final class ExampleSurvivalCheck {
    /** @param stored the API server's answer to {@code manifest} */
    private record Created(Crd crd, ObjectNode manifest, KubeObject stored) {}

    private final KubeClient kube;
    private final Consumer<String> warnings;
    private final List<Created> created = new ArrayList<>();

    ExampleSurvivalCheck(KubeClient kube, Consumer<String> warnings) {
        this.kube = kube;
        this.warnings = warnings;
    }

    /** @param needsConversion whether the upgrade calls the conversion webhook of a CRD, which nothing would answer */
    void create(ClusterServiceVersion csv, Predicate<Crd> needsConversion) {
        List<Gvk> shown = CsvExamples.in(csv.annotations()).stream()
                .map(example -> new KubeObject(example).gvk())
                .toList();
        csv.spec().ownedCrds().stream()
                .map(CsvSpec.CrdDescription::name)
                .distinct()
                .flatMap(name -> crd(name).stream())
                .filter(crd -> shown.stream().anyMatch(crd::defines))
                .forEach(crd -> {
                    if (needsConversion.test(crd)) {
                        warnings.accept(
                                "no " + crd.objectKind()
                                        + " was created, because the upgrade converts it with the operator's webhook, which does not run here");
                    } else {
                        AlmExamples.of(csv, crd.type(crd.storageVersion())).forEach(example -> create(crd, example));
                    }
                });
    }

    private void create(Crd crd, ObjectNode manifest) {
        var example = new KubeObject(manifest);
        ObjectNode metadata = manifest.withObject("/metadata").retain("name", "namespace", "labels", "annotations");
        if (example.name().isEmpty()
                || created.stream().anyMatch(other -> other.stored.describe().equals(example.describe()))) {
            metadata.put("name", "example-" + (created.size() + 1));
        }
        String version = example.gvk().version();
        String skipped = "the example " + example.kind() + " " + example.name() + " was not created, because ";
        if (!crd.serves(version)) {
            warnings.accept(skipped + "its version " + version + " is not served");
        } else if (crd.hasWebhook() && !version.equals(crd.storageVersion())) {
            warnings.accept(skipped + "storing it needs the operator's conversion webhook, which does not run here");
        } else {
            try {
                created.add(new Created(crd, manifest, kube.create(crd.type(version), manifest)));
            } catch (ApiException e) {
                if (e.isTransient() && !e.isConflict()) {
                    throw e;
                }
                warnings.accept(skipped + "its own release rejects it: " + e.getMessage());
            }
        }
    }

    /** Each as its kind and name. */
    List<String> names() {
        return created.stream()
                .map(example -> example.stored.kind() + " " + example.stored.name())
                .toList();
    }

    /** Reads each example again, and returns what has been lost. */
    List<String> losses() {
        return created.stream().flatMap(example -> loss(example).stream()).toList();
    }

    private Optional<String> loss(Created example) {
        String subject = example.stored.kind() + " " + example.stored.name();
        String own = example.stored.gvk().version();
        Optional<ApiType> type = crd(example.crd.name())
                .flatMap(now -> (now.serves(own) ? Optional.of(own) : now.preferredVersion()).map(now::type));
        Optional<KubeObject> now;
        try {
            now = type.flatMap(served -> kube.get(served, example.stored.key()));
        } catch (ApiException e) {
            return Optional.of(subject + " cannot be read: " + e.getMessage());
        }
        if (now.isEmpty()) {
            return Optional.of(subject + " is gone");
        }
        List<String> lost =
                PrunedFieldFinder.missingFrom(now.get().json(), example.stored.json(), example.crd.schema(own));
        if (!lost.isEmpty()) {
            return Optional.of(subject + " has lost " + UntrustedTextFormatter.list(lost, 3));
        }
        warnIfNowRejected(subject, type.orElseThrow(), example.manifest);
        return Optional.empty();
    }

    /** The API server keeps an object that a new CEL rule or format rejects, but a backup of it cannot be restored. */
    private void warnIfNowRejected(String subject, ApiType type, ObjectNode manifest) {
        try {
            kube.dryRun()
                    .create(
                            type,
                            manifest.deepCopy().put("apiVersion", type.gvk().apiVersion()));
        } catch (ApiException e) {
            if (e.isInvalid()) {
                warnings.accept(subject + " is intact, but could no longer be created: " + e.getMessage());
            }
        }
    }

    private Optional<Crd> crd(String name) {
        return kube.get(BuiltInTypes.CRD, new ObjectKey("", name)).map(Crd::of);
    }
}

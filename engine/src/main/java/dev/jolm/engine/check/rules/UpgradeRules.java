package dev.jolm.engine.check.rules;

import static java.util.Comparator.comparing;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.crd.CrdSchemaDiff;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Compares each release of a package with the one that it replaces. It holds the CRDs of two releases at a time. */
public final class UpgradeRules {
    private static final int SHOWN = 3;

    /** Looks up source locations. */
    public interface Locations {
        SourceLocation of(Bundle bundle);

        SourceLocation ofCrd(Bundle bundle, String name);
    }

    private record Step(Bundle from, Bundle to) {}

    private final Locations locations;
    private final BiConsumer<Bundle, CheckFinding> sink;

    /**
     * Creates the comparison.
     *
     * @param sink receives each finding with the newer release, which it applies to
     */
    public UpgradeRules(Locations locations, BiConsumer<Bundle, CheckFinding> sink) {
        this.locations = locations;
        this.sink = sink;
    }

    public void run(CatalogPackage found) {
        String heldName = "";
        Map<String, Crd> held = Map.of();
        for (Step step : steps(found)) {
            if (step.to.version().compareTo(step.from.version()) < 0) {
                report(
                        step,
                        CheckRule.UPGRADE_EDGE,
                        locations.of(step.to),
                        step.to.name() + " replaces the higher version " + step.from.version()
                                + ", so the upgrade is a downgrade",
                        "fix its version or what it replaces");
            }
            Map<String, Crd> before = step.from.name().equals(heldName) ? held : crds(step.from);
            held = crds(step.to);
            heldName = step.to.name();
            held.forEach(
                    (name, crd) -> Optional.ofNullable(before.get(name)).ifPresent(old -> compare(step, old, crd)));
        }
    }

    private static List<Step> steps(CatalogPackage found) {
        return found.channels().values().stream()
                .flatMap(channel -> channel.entries().stream())
                .flatMap(entry -> found
                        .bundle(entry.replaces())
                        .flatMap(from -> found.bundle(entry.name()).map(to -> new Step(from, to)))
                        .stream())
                .distinct()
                .sorted(comparing(step -> step.to.version()))
                .toList();
    }

    private static Map<String, Crd> crds(Bundle bundle) {
        Map<String, Crd> crds = new TreeMap<>();
        bundle.details().get().objects().stream()
                .map(Crd::new)
                .filter(object -> BuiltInTypes.CRD.gvk().equals(object.gvk()))
                .forEach(crd -> crds.put(crd.name(), crd));
        return crds;
    }

    private void compare(Step step, Crd before, Crd after) {
        SourceLocation place = locations.ofCrd(step.to, after.name());
        String subject = "since " + step.from.name() + ", CRD " + after.name();
        for (String field : List.of("/spec/scope", "/spec/names/kind")) {
            if (!before.text(field).equals(after.text(field))) {
                report(
                        step,
                        CheckRule.CRD_UPGRADE_REFUSED,
                        place,
                        subject + " changes from " + before.text(field) + " to " + after.text(field)
                                + ", which Kubernetes forbids",
                        "keep it, and add a CRD with another name");
            }
        }
        List<String> lost = Stream.of(before.storageVersion())
                .filter(version -> !version.isEmpty() && !after.has(version))
                .toList();
        if (!lost.isEmpty()) {
            report(
                    step,
                    CheckRule.CRD_UPGRADE_REFUSED,
                    place,
                    subject + " drops " + lost.get(0) + ", in which its objects are stored",
                    "keep that version, with storage: false, until a release has migrated them");
        }
        before.servedVersions().forEach(version -> {
            // The operator rewrites the status.
            List<String> changes = after.serves(version)
                    ? CrdSchemaDiff.between(before.schema(version), after.schema(version)).stream()
                            .filter(change -> change.isBreaking() && !change.isInStatus())
                            .map(CrdSchemaDiff.Change::toString)
                            .toList()
                    : List.of("it is no longer served");
            if (!changes.isEmpty() && !lost.contains(version)) {
                report(
                        step,
                        CheckRule.CRD_SCHEMA_NARROWED,
                        place,
                        subject + " narrows " + version + ": " + UntrustedTextFormatter.list(changes, SHOWN),
                        "keep accepting what users have stored, and make such changes in a new version of the API");
            }
        });
    }

    private void report(Step step, CheckRule rule, SourceLocation place, String cause, String fix) {
        sink.accept(step.to, CheckFinding.of(rule, place, step.to.packageName(), cause, fix));
    }
}

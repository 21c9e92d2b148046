package dev.jolm.engine.create;

import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The source's objects that no step has taken yet, and the findings so far. Every object ends up in the CSV, in a file
 * of the bundle, or in a finding. The objects are copies, which steps edit in place.
 */
final class SourceObjects {
    private final BundleRequest request;
    private final List<KubeObject> remaining = new ArrayList<>();
    private final List<KubeObject> removed = new ArrayList<>();
    private final List<ObjectPattern> unused = new ArrayList<>();
    private final Set<CreationFinding> findings = new LinkedHashSet<>();

    SourceObjects(List<KubeObject> objects, BundleRequest request) {
        this.request = request;
        objects.stream()
                .sorted(Comparator.comparing(KubeObject::kind)
                        .thenComparing(KubeObject::name)
                        .thenComparing(KubeObject::namespace))
                .forEach(object -> remaining.add(new KubeObject(object.json().deepCopy())));
        unused.addAll(request.omit());
        unused.addAll(request.keep());
        unused.removeIf(pattern -> objects.stream().anyMatch(pattern::matches));
        all().forEach(this::omit);
    }

    /** Leaves an object, or a part of one, out if the user asks for that. Returns whether it did. */
    boolean omit(KubeObject object) {
        unused.removeIf(pattern -> pattern.matches(object));
        boolean omitted = request.omit().stream().anyMatch(pattern -> pattern.matches(object));
        if (omitted) {
            drop(object, "is left out, as --omit asks");
        }
        return omitted;
    }

    List<KubeObject> all() {
        return List.copyOf(remaining);
    }

    List<KubeObject> removed() {
        return List.copyOf(removed);
    }

    List<KubeObject> where(Predicate<KubeObject> wanted) {
        return remaining.stream().filter(wanted).toList();
    }

    List<KubeObject> of(ApiType type) {
        return where(object -> type.matches(object.gvk()));
    }

    Optional<KubeObject> find(ApiType type, String name) {
        return of(type).stream().filter(object -> object.name().equals(name)).findFirst();
    }

    /** Removes an object that is now part of the CSV. */
    void take(KubeObject object) {
        remaining.remove(object);
        removed.add(object);
    }

    /** Removes an object that the bundle does not need. */
    void drop(KubeObject object, String reason) {
        take(object);
        note(object, reason);
    }

    /** Removes an object that a bundle cannot carry, which stops the command. */
    void reject(KubeObject object, String problem, String remedy) {
        take(object);
        report(
                FindingSeverity.ERROR,
                ObjectPattern.of(object),
                problem,
                remedy + ", or leave it out with --omit " + ObjectPattern.of(object));
    }

    /**
     * Rejects an object unless the user has accepted the consequence of carrying it over.
     *
     * @param consequence what {@code --keep} does, as in "publish it"
     * @return whether the object stays
     */
    boolean confirm(KubeObject object, String problem, String remedy, String consequence) {
        if (request.keep().stream().anyMatch(pattern -> pattern.matches(object))) {
            warn(object, problem, "--keep says to " + consequence);
            return true;
        }
        reject(object, problem, remedy + ", " + consequence + " with --keep " + ObjectPattern.of(object));
        return false;
    }

    void warn(Resource object, String problem, String remedy) {
        report(FindingSeverity.WARNING, ObjectPattern.of(object), problem, remedy);
    }

    void note(Resource object, String message) {
        report(FindingSeverity.NOTE, ObjectPattern.of(object), message, "");
    }

    void report(FindingSeverity level, String subject, String message, String remedy) {
        findings.add(new CreationFinding(level, subject, message, remedy));
    }

    List<CreationFinding> findings() {
        return Stream.concat(
                        findings.stream(),
                        unused.stream()
                                .map(pattern -> new CreationFinding(
                                        FindingSeverity.WARNING,
                                        pattern.toString(),
                                        "matches no object of the source",
                                        "fix or remove that --omit or --keep")))
                .toList();
    }
}

package dev.jolm.admin.resolve;

import static java.util.Comparator.comparing;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.Property;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.api.InstallMode;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Previews installs from one catalog, for one kind of cluster. */
public final class Previews {
    private final Key key;
    private final LoadedCatalog source;
    private final Target target;

    /**
     * The cluster and the OperatorGroup to assume.
     *
     * @param kubeVersion null to ignore {@code minKubeVersion}
     * @param installMode null to ignore install modes
     * @param convert whether bundles with removed APIs are converted
     */
    public record Target(
            @Nullable Version kubeVersion, @Nullable InstallMode installMode, boolean convert) {}

    /** Messages call the catalog by this name. */
    public Previews(String name, LoadedCatalog source, Target target) {
        this.key = Key.cluster(name);
        this.source = source;
        this.target = target;
    }

    /**
     * Subscribes to these packages together.
     *
     * @param channel empty for the default of each
     */
    public Preview install(List<String> packages, String channel) {
        return rehearsal(packages, channel).run();
    }

    /**
     * Follows a package's upgrades to their end.
     *
     * @param from the name or version of the installed release
     * @throws InputException if that is neither a known release nor a version
     */
    public Preview upgrade(String packageName, String channel, String from) {
        Rehearsal rehearsal = rehearsal(List.of(packageName), channel);
        source.catalog().find(packageName).ifPresent(found -> {
            Optional<Bundle> known = find(found, from);
            rehearsal.install(known.orElseGet(() -> assumed(found, from)));
            if (known.isEmpty()) {
                rehearsal.note(new Preview.Remark(
                        packageName,
                        "ReleaseNotInCatalog",
                        from + " is not in the catalog, so it is taken to be named "
                                + assumed(found, from).name() + " and to require nothing."));
            }
        });
        return rehearsal.run();
    }

    /** Every package on its own, by name. Those that could not be read fail with the reason. */
    public List<Preview> installEach() {
        SortedMap<String, Preview> previews = new TreeMap<>();
        source.catalog().packages().keySet().forEach(name -> previews.put(name, install(List.of(name), "")));
        source.errors().stream()
                .filter(error -> !error.packageName().isEmpty())
                .forEach(error -> previews.putIfAbsent(error.packageName(), unreadable(error)));
        return List.copyOf(previews.values());
    }

    private static Preview unreadable(Problem error) {
        var failure =
                new Preview.Remark(error.packageName(), "InvalidPackage", error.location() + ": " + error.message());
        return new Preview(List.of(error.packageName()), List.of(), List.of(), List.of(failure));
    }

    private Rehearsal rehearsal(List<String> packages, String channel) {
        return new Rehearsal(
                key, source.catalog(), target, packages.stream().distinct().toList(), channel);
    }

    private static Optional<Bundle> find(CatalogPackage found, String nameOrVersion) {
        Optional<Version> version = Version.tolerant(nameOrVersion);
        return found.bundle(nameOrVersion)
                .or(() -> found.bundles().values().stream()
                        .filter(bundle ->
                                version.filter(bundle.version()::equals).isPresent())
                        .min(comparing(Bundle::name)));
    }

    /** Catalogs drop old releases and keep the edges that lead from them. */
    private static Bundle assumed(CatalogPackage found, String from) {
        Optional<Version> typed = Version.tolerant(from);
        Version version = typed.or(() -> versionIn(from))
                .orElseThrow(() -> new InputException("\"" + from + "\" is neither a version nor a release of package "
                        + found.name()
                        + Text.nearest(from, new TreeSet<>(found.bundles().keySet()))
                                .map(name -> "; did you mean " + name + "?")
                                .orElse("; write it as 1.2.3")));
        String name = typed.isEmpty()
                ? from
                : found.channels().values().stream()
                        .flatMap(channel -> channel.entries().stream())
                        .flatMap(entry -> Stream.concat(Stream.of(entry.replaces()), entry.skips().stream()))
                        .filter(older -> versionIn(older).equals(typed))
                        .findFirst()
                        .orElse(found.name() + ".v" + version);
        List<Property> properties = List.of(Property.ofPackage(found.name(), version.toString()));
        return new Bundle(name, found.name(), version, "", properties, null, "", () -> Bundle.Details.NONE);
    }

    /** By custom a release is named {@code package.v1.2.3}. */
    private static Optional<Version> versionIn(String name) {
        return Version.tolerant(name.substring(name.indexOf('.') + 1));
    }
}

package dev.jolm.engine.create;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.Version;
import dev.jolm.api.VersionRange;
import dev.jolm.api.v0.InstallMode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the user decides about a new bundle.
 *
 * @param namespace the namespace that the manifests are written for; empty to take it from them
 * @param replaces the name of a CSV, or empty text for none; absent to derive it from an earlier bundle
 * @param installModes empty to derive them
 * @param aggregatedApis the resources that APIServices serve, as {@code PLURAL.VERSION.GROUP} to kind
 * @param omit the objects to leave out
 * @param keep the objects to carry over although that changes or discloses something
 */
public record BundleRequest(
        String packageName,
        Version version,
        String namespace,
        Optional<String> replaces,
        List<String> skips,
        String skipRange,
        Set<InstallMode> installModes,
        Map<String, String> aggregatedApis,
        List<ObjectPattern> omit,
        List<ObjectPattern> keep) {

    /** Builds of one version follow each other, as they do in a catalog. */
    public static final Comparator<Version> RELEASE_ORDER =
            Comparator.<Version>naturalOrder().thenComparing(Version::build, Version::compareIdentifiers);

    public BundleRequest {
        if (!packageName.equals(Labels.value(ObjectNames.valid(packageName))) || packageName.contains(".")) {
            throw new InputException(
                    "\"" + packageName + "\" is not a package name",
                    "use at most 63 lower-case letters, digits and inner dashes");
        }
        if (!skipRange.isEmpty()) {
            VersionRange.parse(skipRange);
        }
    }

    /** An object's name can contain neither the {@code +} nor the capitals that a version can. */
    public static String csvName(String packageName, Version version) {
        return packageName + ".v" + version.toString().replace('+', '-').toLowerCase(Locale.ROOT);
    }
}

package dev.jolm.client.catalog;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.CsvDescription;
import dev.jolm.api.packages.PackageManifest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A package in one catalog, as shown in a tile or table row. All text is untrusted plain text.
 *
 * @param namespace the namespace in which the caller sees it; pass it to {@link PackageApiClient}
 * @param summary one or two sentences
 * @param version the version of the default channel's head
 * @param capability one of {@link SearchFacet#CAPABILITY_LEVELS}, another value set by the author, or empty
 * @param kinds the kinds of its provided APIs
 * @param apis the names of those APIs, each with its group, such as {@code certificates.cert-manager.io}
 * @param deprecation empty unless the whole package is deprecated
 */
public record PackageSummary(
        String name,
        String namespace,
        ObjectKey catalog,
        String catalogDisplayName,
        String displayName,
        String summary,
        String provider,
        String version,
        String defaultChannel,
        List<String> channels,
        List<String> categories,
        String capability,
        List<String> keywords,
        List<String> kinds,
        List<String> apis,
        String deprecation,
        boolean hasIcon) {
    private static final int SUMMARY_LENGTH = 200;
    private static final int DESCRIPTION_READ = 2000;
    private static final Pattern LINK = Pattern.compile("!?\\[([^\\[\\]]*)]\\([^()]*\\)");
    private static final Pattern MARKUP = Pattern.compile("(?m)^\\s*(?:#.*|[=-]{3,})$|[*`]|<[^<>]*>");

    /** Empty if the package has no channels. */
    static Optional<PackageSummary> of(PackageManifest manifest) {
        PackageManifest.Status status = manifest.status();
        return status.channel(status.defaultChannel())
                .or(() -> status.channels().stream().findFirst())
                .map(channel -> of(manifest, channel.name(), channel.currentCSVDesc()));
    }

    static PackageSummary of(PackageManifest manifest, String defaultChannel, CsvDescription head) {
        PackageManifest.Status status = manifest.status();
        return new PackageSummary(
                manifest.name(),
                manifest.namespace(),
                manifest.catalog(),
                status.catalogSourceDisplayName().isBlank()
                        ? status.catalogSource()
                        : status.catalogSourceDisplayName(),
                head.displayName().isBlank()
                        ? manifest.name()
                        : head.displayName().strip(),
                summary(head),
                head.provider() == null ? "" : head.provider().name().strip(),
                head.version(),
                defaultChannel,
                status.channels().stream().map(PackageManifest.Channel::name).toList(),
                Arrays.stream(head.annotation("categories").split(","))
                        .map(String::strip)
                        .filter(category -> !category.isEmpty())
                        .distinct()
                        .toList(),
                capability(head.annotation("capabilities")),
                head.keywords(),
                head.ownedApis().stream()
                        .map(CsvDescription.Api::kind)
                        .distinct()
                        .toList(),
                head.ownedApis().stream()
                        .map(api -> api.name().contains(".") || api.group().isEmpty()
                                ? api.name()
                                : api.name() + "." + api.group())
                        .distinct()
                        .toList(),
                PackageManifest.Deprecation.notice(status.deprecation()),
                manifest.annotation(PackageManifest.NO_ICON).isEmpty());
    }

    private static String capability(String declared) {
        return SearchFacet.CAPABILITY_LEVELS.stream()
                .filter(level -> level.replace(" ", "").equalsIgnoreCase(declared.replace(" ", "")))
                .findFirst()
                .orElse(declared);
    }

    /** The author's summary, or the first paragraph of the description without markup. */
    private static String summary(CsvDescription head) {
        String own = head.annotation("description");
        String markdown = UntrustedTextFormatter.shorten(own.isEmpty() ? head.description() : own, DESCRIPTION_READ);
        String plain = MARKUP.matcher(LINK.matcher(markdown).replaceAll("$1"))
                .replaceAll("")
                .strip();
        return UntrustedTextFormatter.shorten(plain.split("\\n\\s*\\n", 2)[0].replaceAll("\\s+", " "), SUMMARY_LENGTH);
    }
}

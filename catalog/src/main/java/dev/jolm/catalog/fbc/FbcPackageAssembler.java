package dev.jolm.catalog.fbc;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the parts of one package against each other. */
final class FbcPackageAssembler {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?");

    /** A package's name is part of a label key on the objects that it installs. */
    private static final Pattern INSTALLABLE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,252}");

    private final String name;
    private final List<CatalogFragment> catalogFragments;
    private final List<CatalogProblem> problems = new ArrayList<>();
    private final SortedMap<String, CatalogFragment.OfChannel> channels = new TreeMap<>();
    private final Map<String, CatalogFragment.OfBundle> bundles = new LinkedHashMap<>();
    private final Map<List<String>, String> notices = new HashMap<>();

    FbcPackageAssembler(String name, List<CatalogFragment> catalogFragments) {
        this.name = name;
        this.catalogFragments = catalogFragments;
    }

    Optional<CatalogPackage> assemble(Consumer<CatalogProblem> report) {
        List<CatalogFragment.OfPackage> declared =
                CatalogBuilder.select(catalogFragments, CatalogFragment.OfPackage.class);
        if (declared.size() > 1) {
            reportDuplicate(
                    declared.get(1).location(), "the package", declared.get(0).location());
        } else if (declared.isEmpty()) {
            catalogFragments.stream()
                    .flatMap(FbcPackageAssembler::needsPackageAt)
                    .findFirst()
                    .ifPresent(
                            at -> fail(at, "no olm.package has this name", "add one, or fix the package field here"));
        } else {
            check(declared.get(0));
        }
        problems.forEach(report);
        return problems.stream().noneMatch(CatalogProblem::isError)
                ? declared.stream().findFirst().map(this::result)
                : Optional.empty();
    }

    private static Stream<SourceLocation> needsPackageAt(CatalogFragment catalogFragment) {
        if (catalogFragment instanceof CatalogFragment.OfChannel channel) {
            return Stream.of(channel.location());
        }
        if (catalogFragment instanceof CatalogFragment.OfBundle bundle) {
            return Stream.of(bundle.location());
        }
        return catalogFragment instanceof CatalogFragment.OfDeprecations deprecations
                ? Stream.of(deprecations.location())
                : Stream.empty();
    }

    private void check(CatalogFragment.OfPackage declared) {
        if (!DNS_LABEL.matcher(name).matches()) {
            var problem = new MessageWithRemedy(
                    "the package name \"" + name + "\" must be at most 63 lower-case letters, digits and inner dashes",
                    "rename it");
            problems.add(
                    INSTALLABLE_NAME.matcher(name).matches()
                            ? CatalogProblem.tolerated(declared.location(), name, problem)
                            : CatalogProblem.error(declared.location(), name, problem));
        }
        CatalogBuilder.select(catalogFragments, CatalogFragment.OfBundle.class).forEach(this::addBundle);
        CatalogBuilder.select(catalogFragments, CatalogFragment.OfChannel.class).forEach(this::addChannel);
        if (channels.isEmpty()) {
            fail(declared.location(), "it has no channel", "add an olm.channel");
        } else if (!channels.containsKey(declared.defaultChannel())) {
            fail(
                    declared.location(),
                    "defaultChannel \"" + declared.defaultChannel() + "\" is not a channel",
                    "choose from " + UntrustedTextFormatter.list(channels.keySet(), 10));
        }
        checkBundles();
        addDeprecations();
    }

    private void addBundle(CatalogFragment.OfBundle part) {
        CatalogFragment.OfBundle earlier = bundles.putIfAbsent(part.bundle().name(), part);
        if (earlier != null) {
            reportDuplicate(part.location(), "bundle " + part.bundle().name(), earlier.location());
        }
    }

    private void addChannel(CatalogFragment.OfChannel part) {
        Channel channel = part.channel();
        CatalogFragment.OfChannel earlier = channels.putIfAbsent(channel.name(), part);
        if (earlier != null) {
            reportDuplicate(part.location(), "channel " + channel.name(), earlier.location());
        }
        List<String> absent = channel.entries().stream()
                .map(Channel.Entry::name)
                .filter(entry -> !bundles.containsKey(entry))
                .toList();
        if (!absent.isEmpty()) {
            fail(
                    part.location(),
                    "channel " + channel.name() + " lists " + UntrustedTextFormatter.list(absent, 5)
                            + ", which has no olm.bundle",
                    "add the bundle or remove the entry");
        }
        try {
            ChannelValidator.check(channel)
                    .ifPresent(stranded -> problems.add(CatalogProblem.tolerated(part.location(), name, stranded)));
        } catch (InputException e) {
            problems.add(CatalogProblem.error(part.location(), name, e));
        }
    }

    private void checkBundles() {
        Set<String> listed = CatalogBuilder.select(catalogFragments, CatalogFragment.OfChannel.class).stream()
                .flatMap(part -> part.channel().entries().stream())
                .map(Channel.Entry::name)
                .collect(toSet());
        Map<List<String>, String> byVersion = new HashMap<>();
        for (CatalogFragment.OfBundle part : bundles.values()) {
            Bundle bundle = part.bundle();
            if (!listed.contains(bundle.name())) {
                fail(part.location(), "bundle " + bundle.name() + " is in no channel", "add it to one or remove it");
            }
            String duplicate =
                    byVersion.putIfAbsent(List.of(bundle.version().toString(), bundle.release()), bundle.name());
            if (duplicate != null) {
                problems.add(CatalogProblem.tolerated(
                        part.location(),
                        name,
                        new MessageWithRemedy(
                                "bundles " + duplicate + " and " + bundle.name() + " both have version "
                                        + bundle.version(),
                                "give each a unique version")));
            }
            BundleIdentityValidator.problem(bundle)
                    .ifPresent(problem -> problems.add(CatalogProblem.error(part.location(), name, problem)));
        }
    }

    private void addDeprecations() {
        List<CatalogFragment.OfDeprecations> found =
                CatalogBuilder.select(catalogFragments, CatalogFragment.OfDeprecations.class);
        if (found.size() > 1) {
            reportDuplicate(
                    found.get(1).location(), "olm.deprecations", found.get(0).location());
        } else {
            found.forEach(part -> part.notices().forEach(this::addNotice));
        }
    }

    private void addNotice(CatalogFragment.Notice notice) {
        String subject = (notice.schema() + " " + notice.name()).strip();
        Map<String, ? extends CatalogFragment> known =
                notice.schema().equals(FbcSchemaNames.CHANNEL) ? channels : bundles;
        if (!notice.schema().equals(FbcSchemaNames.PACKAGE) && !known.containsKey(notice.name())) {
            fail(
                    notice.location(),
                    "the deprecated " + subject + " does not exist",
                    "fix the name or remove the entry");
        }
        if (notices.putIfAbsent(List.of(notice.schema(), notice.name()), notice.message()) != null) {
            fail(notice.location(), subject + " is deprecated twice", "merge the two entries");
        }
    }

    private CatalogPackage result(CatalogFragment.OfPackage declared) {
        SortedMap<String, Channel> finalChannels = new TreeMap<>();
        channels.forEach((key, part) -> finalChannels.put(
                key,
                new Channel(
                        key,
                        part.channel().entries(),
                        notice(FbcSchemaNames.CHANNEL, key),
                        part.channel().properties())));
        Map<String, Bundle> finalBundles = new LinkedHashMap<>();
        bundles.forEach((key, part) ->
                finalBundles.put(key, part.bundle().withDeprecation(notice(FbcSchemaNames.BUNDLE, key))));
        return new CatalogPackage(
                name,
                declared.defaultChannel(),
                Collections.unmodifiableSortedMap(finalChannels),
                Collections.unmodifiableMap(finalBundles),
                notice(FbcSchemaNames.PACKAGE, ""),
                declared.display());
    }

    private String notice(String schema, String subject) {
        return notices.getOrDefault(List.of(schema, subject), "");
    }

    private void reportDuplicate(SourceLocation location, String subject, SourceLocation first) {
        fail(location, subject + " is also defined at " + first, "keep only one");
    }

    private void fail(SourceLocation location, String problem, String remedy) {
        problems.add(CatalogProblem.error(location, name, new MessageWithRemedy(problem, remedy)));
    }
}

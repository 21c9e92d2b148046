package dev.jolm.catalog.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import dev.jolm.catalog.diff.CatalogChange;
import dev.jolm.catalog.diff.CatalogDiff;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Edits random valid packages. {@code -Dseeds=N} tries more of them. */
class RandomGraphEditsTest {
    private static final int VERSIONS = 12;

    private static void forEachSeed(Consumer<Random> test) {
        for (int seed = 0; seed < Integer.getInteger("seeds", 1000); seed++) {
            try {
                test.accept(new Random(seed * 7919L));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    @Test
    void aCutIsValidAndEveryKeptReleaseReachesTheHead() {
        forEachSeed(random -> {
            CatalogPackage found = randomPackage(random);
            List<Bundle> bundles = List.copyOf(found.bundles().values());
            Version some = bundles.get(random.nextInt(bundles.size())).version();
            String range = List.of(">=", "<=", "=", "~").get(random.nextInt(4))
                    + some
                    + (random.nextBoolean()
                            ? ""
                            : " || " + List.of(">", "<", "!=", "=").get(random.nextInt(4))
                                    + version(random.nextInt(VERSIONS)));

            CatalogPackage cut = GraphInvariants.checkCut(GraphInvariants.fragments(found), VersionPin.parse(range));

            assertThat(GraphInvariants.checkCut(GraphInvariants.fragments(cut), VersionPin.parse(range)))
                    .isEqualTo(cut);
        });
    }

    @Test
    void anAddedReleaseJoinsItsChannelsAndNoneIsLost() {
        forEachSeed(random -> {
            CatalogPackage before = randomPackage(random);
            Bundle bundle = bundle(random.nextInt(VERSIONS), random);
            String channel = "c" + random.nextInt(4);
            var entry = new Channel.Entry(
                    bundle.name(),
                    random.nextBoolean() ? "" : anyName(random),
                    Stream.generate(() -> anyName(random))
                            .limit(random.nextInt(3))
                            .distinct()
                            .toList(),
                    "");
            PackageEditor editor =
                    PackageEditor.of(GraphInvariants.fragments(before)).orElseThrow();

            new ReleaseAdder(editor, List.of(UpgradeGraphMode.values()).get(random.nextInt(4)))
                    .add(List.of(new BundleWithChannels(
                            bundle,
                            new SourceLocation("csv.yaml", 1),
                            entry,
                            List.of(channel),
                            channel,
                            before.display())));

            CatalogPackage after = GraphInvariants.valid(editor);
            assertThat(after.channel(channel).orElseThrow().entry(bundle.name()))
                    .isPresent();
            assertThat(CatalogDiff.of(before, after)).noneMatch(CatalogChange::drops);
            before.channels()
                    .forEach((name, old) -> assertThat(GraphInvariants.names(
                                    after.channels().get(name).entries()))
                            .containsAll(GraphInvariants.names(old.entries())));
            after.channels().values().stream()
                    .filter(now -> !now.equals(before.channels().get(now.name())))
                    .forEach(GraphInvariants::assertAllReachTheHead);
        });
    }

    @Test
    void aSubstituteTakesThePlaceOfItsBaseWhichUpgradesToIt() {
        forEachSeed(random -> {
            CatalogPackage before = randomPackage(random);
            Bundle base = List.copyOf(before.bundles().values())
                    .get(random.nextInt(before.bundles().size()));
            var rebuilt = new Bundle(
                    "rebuilt",
                    "a",
                    Version.parse(base.version() + "+1"),
                    "r.io/a:rebuilt",
                    List.of(),
                    null,
                    "",
                    base.details());
            PackageEditor editor =
                    PackageEditor.of(GraphInvariants.fragments(before)).orElseThrow();

            new BundleSubstituter(editor).substitute(base.name(), rebuilt, new SourceLocation("template.yaml", 1));

            CatalogPackage after = GraphInvariants.valid(editor);
            assertThat(CatalogDiff.of(before, after)).noneMatch(CatalogChange::isDestructive);
            before.channels()
                    .forEach((name, old) -> assertThat(GraphInvariants.names(
                                    after.channels().get(name).chain()))
                            .isEqualTo(old.chain().stream()
                                    .map(entry -> entry.name().equals(base.name()) ? "rebuilt" : entry.name())
                                    .toList()));
            after.channels().values().stream()
                    .filter(channel -> channel.entry(base.name()).isPresent())
                    .forEach(GraphInvariants::assertAllReachTheHead);
        });
    }

    private static CatalogPackage randomPackage(Random random) {
        SortedMap<String, Channel> channels = new TreeMap<>();
        Map<String, Bundle> bundles = new TreeMap<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
            List<Integer> members = new ArrayList<>(random.ints(1 + random.nextInt(VERSIONS), 0, VERSIONS)
                    .distinct()
                    .boxed()
                    .toList());
            // Edges order a channel, and need not agree with its versions.
            if (random.nextInt(5) > 0) {
                members.sort(Comparator.reverseOrder());
            }
            members.forEach(member -> bundles.putIfAbsent("v" + member, bundle(member, random)));
            channels.put(
                    "c" + i,
                    channel(
                            "c" + i,
                            members.stream().map(member -> "v" + member).toList(),
                            random));
        }
        return new CatalogPackage("a", "c0", channels, bundles, "", () -> CatalogPackage.Display.NONE);
    }

    /** Each release is on the chain, or is skipped by any that comes before it. */
    private static Channel channel(String name, List<String> headFirst, Random random) {
        Map<String, String> replaces = new HashMap<>();
        Map<String, List<String>> skips = new HashMap<>();
        headFirst.forEach(member -> skips.put(member, new ArrayList<>()));
        String tail = headFirst.get(0);
        for (int i = 1; i < headFirst.size(); i++) {
            String member = headFirst.get(i);
            if (random.nextInt(3) > 0) {
                replaces.put(tail, member);
                tail = member;
            } else {
                skips.get(headFirst.get(random.nextInt(i))).add(member);
                if (random.nextBoolean() && i + 1 < headFirst.size()) {
                    replaces.put(member, headFirst.get(i + 1));
                }
                if (random.nextBoolean() && i + 1 == headFirst.size()) {
                    replaces.put(tail, member);
                }
            }
        }
        replaces.putIfAbsent(tail, random.nextBoolean() ? "" : "absent");
        return new Channel(
                name,
                headFirst.stream()
                        .map(member -> new Channel.Entry(
                                member,
                                replaces.getOrDefault(member, ""),
                                skips.get(member),
                                random.nextInt(6) == 0 ? "<" + version(random.nextInt(VERSIONS)) : ""))
                        .toList(),
                random.nextInt(4) == 0 ? "Old" : "");
    }

    private static String anyName(Random random) {
        return "v" + random.nextInt(VERSIONS);
    }

    private static String version(int number) {
        return "1." + number / 3 + "." + number % 3;
    }

    private static Bundle bundle(int number, Random random) {
        return new Bundle(
                "v" + number,
                "a",
                Version.parse(version(number)),
                "r.io/a:" + number,
                List.of(
                        BundleProperty.ofPackage("a", version(number)),
                        BundleProperty.requiresPackage("b", version(random.nextInt(2)))),
                null,
                random.nextInt(4) == 0 ? "Old" : "",
                () -> Bundle.Details.NONE);
    }
}

package dev.jolm.catalog.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.SourceLocation;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.FbcSchemaNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What must hold for a package after any edit. */
public final class GraphInvariants {
    private GraphInvariants() {}

    /** Cuts a package, checks the result, and returns it. */
    public static CatalogPackage checkCut(List<CatalogFragment> fragments, VersionPin range) {
        PackageEditor editor = PackageEditor.of(fragments).orElseThrow();
        CatalogPackage before = editor.original();
        new VersionRangeFilter(editor, range).apply();
        CatalogPackage after = valid(editor);

        assertThat(after.bundles().values())
                .containsExactlyInAnyOrderElementsOf(before.bundles().values().stream()
                        .filter(bundle -> range.contains(bundle.version()))
                        .toList());
        before.channels().forEach((name, channel) -> {
            List<String> kept = names(channel.entries()).stream()
                    .filter(after.bundles()::containsKey)
                    .toList();
            assertThat(after.channel(name).map(cut -> names(cut.entries())).orElse(List.of()))
                    .isEqualTo(kept);
            after.channel(name).ifPresent(cut -> {
                assertThat(cut.deprecation()).isEqualTo(channel.deprecation());
                assertThat(names(cut.chain()))
                        .endsWith(names(channel.chain()).stream()
                                .filter(kept::contains)
                                .toArray(String[]::new));
                if (kept.size() < channel.entries().size()) {
                    assertAllReachTheHead(cut);
                } else {
                    assertThat(cut).isEqualTo(channel);
                }
            });
        });
        return after;
    }

    static CatalogPackage valid(PackageEditor editor) {
        var builder = new CatalogBuilder();
        builder.add(editor.fragments());
        CatalogLoadResult result = builder.build().strict();
        assertThat(result.errors()).isEmpty();
        return result.catalog().find(editor.original().name()).orElseThrow();
    }

    /** Follows the upgrades as the resolver does: only to an entry that is not skipped. */
    static void assertAllReachTheHead(Channel channel) {
        Set<String> reaching = new HashSet<>(Set.of(channel.head().name()));
        for (Channel.Entry entry : channel.chain()) {
            if (reaching.contains(entry.name())) {
                reaching.add(entry.replaces());
                reaching.addAll(entry.skips());
            }
        }
        assertThat(reaching).containsAll(names(channel.entries()));
    }

    /** A package as fragments. */
    public static List<CatalogFragment> fragments(CatalogPackage found) {
        var at = new SourceLocation("catalog.yaml", 1);
        List<CatalogFragment> fragments = new ArrayList<>();
        List<CatalogFragment.Notice> notices = new ArrayList<>();
        fragments.add(new CatalogFragment.OfPackage(at, found.name(), found.defaultChannel(), found.display()));
        for (Channel channel : found.channels().values()) {
            fragments.add(new CatalogFragment.OfChannel(at, found.name(), channel));
            notices.add(new CatalogFragment.Notice(at, FbcSchemaNames.CHANNEL, channel.name(), channel.deprecation()));
        }
        for (Bundle bundle : found.bundles().values()) {
            fragments.add(new CatalogFragment.OfBundle(at, bundle));
            notices.add(new CatalogFragment.Notice(at, FbcSchemaNames.BUNDLE, bundle.name(), bundle.deprecation()));
        }
        fragments.add(new CatalogFragment.OfDeprecations(at, found.name(), notices));
        return fragments;
    }

    static List<String> names(List<Channel.Entry> entries) {
        return entries.stream().map(Channel.Entry::name).toList();
    }
}

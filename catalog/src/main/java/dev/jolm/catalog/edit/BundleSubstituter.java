package dev.jolm.catalog.edit;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Channel;
import java.util.List;

/** Puts a rebuilt bundle in the place of another in every channel. The base stays, and upgrades to its substitute. */
public final class BundleSubstituter {
    private final PackageEditor editor;

    public BundleSubstituter(PackageEditor editor) {
        this.editor = editor;
    }

    /** @throws InputException unless the base is in the package, and the substitute is new to it and has a higher version */
    public void substitute(String base, Bundle substitute, SourceLocation location) {
        Bundle old = editor.bundles.get(base);
        if (old == null) {
            throw new InputException(
                    location,
                    "the base " + base + " is not a bundle of the package " + substitute.packageName(),
                    "choose from " + UntrustedTextFormatter.list(editor.bundles.keySet(), 5));
        }
        if (editor.bundles.containsKey(substitute.name())) {
            throw new InputException(
                    location,
                    "the substitute " + substitute.name() + " is already in the catalog",
                    "give its CSV a new name, or remove it from the entries");
        }
        if (Bundle.ORDER.compare(substitute, old) <= 0) {
            throw new InputException(
                    location,
                    "the substitute " + substitute.name() + " is not newer than its base " + base,
                    "give it a higher spec.release or spec.version");
        }
        editor.put(substitute, location);
        editor.channels.replaceAll((name, channel) ->
                channel.entry(base).isPresent() ? substitute(editor.edit(name), base, substitute.name()) : channel);
    }

    private static Channel substitute(ChannelEditor channel, String base, String substitute) {
        Channel.Entry entry = channel.entry(base);
        channel.put(new Channel.Entry(base, "", List.of(), ""));
        for (String name : List.copyOf(channel.names())) {
            if (channel.entry(name).skips().contains(base)) {
                channel.skip(name, List.of(substitute));
            }
        }
        channel.insert(new Channel.Entry(substitute, entry.replaces(), entry.skips(), entry.skipRange()));
        channel.skip(substitute, List.of(base));
        return channel.link(channel.originalChain().stream()
                .map(name -> name.equals(base) ? substitute : name)
                .toList());
    }
}

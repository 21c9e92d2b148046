package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Option;

/** The mixin that limits a command to some channels. */
public final class ChannelFilterOption {
    @Option(
            names = {"-c", "--channel"},
            paramLabel = "NAME",
            split = ",",
            description = "Only this channel. Repeatable. Dependencies keep all their channels.")
    List<String> names = new ArrayList<>();

    public record Chosen(CatalogPackage owner, Channel channel) {}

    /** @throws InputException if no package has a requested channel */
    public List<Chosen> choose(Catalog catalog, PackageFilterOption packages) {
        List<Chosen> all = catalog.packages().values().stream()
                .flatMap(owner -> owner.channels().values().stream().map(channel -> new Chosen(owner, channel)))
                .toList();
        Set<String> known = new TreeSet<>();
        all.stream().filter(each -> !packages.isDependency(each.owner)).forEach(each -> known.add(each.channel.name()));
        for (String name : names) {
            if (!known.contains(name)) {
                throw new InputException(
                        "there is no channel " + name + "; choose from " + UntrustedTextFormatter.list(known, 10));
            }
        }
        return all.stream()
                .filter(each ->
                        names.isEmpty() || names.contains(each.channel.name()) || packages.isDependency(each.owner))
                .toList();
    }
}

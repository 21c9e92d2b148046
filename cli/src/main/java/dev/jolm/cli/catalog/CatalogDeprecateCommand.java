package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.diff.CatalogChange;
import dev.jolm.catalog.diff.CatalogDiff;
import dev.jolm.catalog.edit.DeprecationTarget;
import dev.jolm.catalog.fbc.DeprecationsFileEditor;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.catalog.source.PackageSelection;
import dev.jolm.cli.options.ImagePusher;
import dev.jolm.cli.options.ImageSourceUnpacker;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.SigningOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageBuildInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "deprecate",
        sortOptions = false,
        description = {
            "Deprecate a package, channels or releases, in a catalog on disk or in a registry.",
            "They can still be installed, and their Subscriptions show the message."
        })
final class CatalogDeprecateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            index = "0",
            paramLabel = "CATALOG",
            description = "A file-based catalog, or the tag of a catalog image. It is changed in place.")
    String catalog = "";

    @Parameters(
            index = "1",
            paramLabel = "PACKAGE[@RANGE]",
            description = "The package, or its releases in a range such as 1.2.3 or '<2'.")
    String selected = "";

    @Option(
            names = {"-c", "--channel"},
            paramLabel = "NAME",
            split = ",",
            description = "This channel, instead of the package. Repeatable.")
    List<String> channels = new ArrayList<>();

    @Option(
            names = "--bundle",
            paramLabel = "NAME",
            split = ",",
            description = "The release with this CSV name, instead of the package. Repeatable.")
    List<String> bundles = new ArrayList<>();

    @Option(
            names = {"-m", "--message"},
            paramLabel = "TEXT",
            description = "Why, and what to use instead.")
    String message = "";

    @Option(names = "--undo", description = "Remove the deprecation.")
    boolean undo;

    @Mixin
    SigningOptions signing;

    @Mixin
    RegistryOptions registries;

    CatalogDeprecateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (undo ? !message.isEmpty() : message.isBlank()) {
            throw new InputException("give either --message, which tells users what to do instead, or --undo");
        }
        if (!channels.isEmpty() && (selected.contains("@") || !bundles.isEmpty())) {
            throw new InputException("a release is deprecated in all its channels", "name either channels or releases");
        }
        if (ImageSourceUnpacker.isImage(catalog)) {
            deprecateInImage();
        } else if (Files.exists(Path.of(catalog))) {
            deprecate(PathWithDisplayName.of(Path.of(catalog))).forEach(terminal::print);
        } else {
            throw new InputException(
                    SourceLocation.of(Path.of(catalog)), "no such file or directory", "check the path");
        }
        return ExitCode.DONE;
    }

    private void deprecateInImage() {
        var target = new ImagePusher(catalog, registries, signing);
        registries.imagesToSignAgain(RegistryOptions.reference(catalog)).ifPresent(registries::use);
        try (var tag = new PublishedTag(catalog, registries, terminal)) {
            LocalCatalogInput held = tag.unpack()
                    .filter(LocalCatalogInput::isCatalog)
                    .orElseThrow(() ->
                            new InputException("there is no catalog at " + catalog, "check the image's name and tag"));
            List<String> changes = deprecate(new PathWithDisplayName(held.path(), catalog));
            if (!changes.isEmpty()) {
                tag.requireUnmoved();
                target.push(ImageBuildInput.ofCatalog(held.path()), "the catalog", terminal);
                changes.forEach(terminal::note);
            }
        }
    }

    /** Returns the lines that describe the changes. */
    private List<String> deprecate(PathWithDisplayName root) {
        PackageSelection selection = PackageSelection.parse(List.of(selected));
        String name = selected.split("@", 2)[0];
        var target = new DeprecationTarget(
                channels, bundles, Optional.ofNullable(selection.ranges().get(name)));
        try (DiskSpool spool = DiskSpool.temporary();
                ProgressIndicator unused = terminal.progress("Changing " + catalog)) {
            var editor = new DeprecationsFileEditor(root, name, spool);
            CatalogPackage changed = target.apply(editor.current(), message);
            List<CatalogChange> changes = CatalogDiff.of(editor.current(), changed);
            if (changes.isEmpty()) {
                terminal.note("Nothing was changed because that is "
                        + (undo ? "not deprecated." : "already deprecated with this message."));
            } else {
                editor.write(changed);
            }
            return changes.stream().flatMap(change -> change.lines().stream()).toList();
        }
    }
}

package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ImagePusher;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.SigningOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageBuildInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "push",
        sortOptions = false,
        description = {
            "Push a bundle as an image, and print its digest reference.",
            "The labels come from metadata/annotations.yaml. Identical bundles have identical digests."
        })
final class BundlePushCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    OverwriteConfirmation overwrite;

    @Parameters(index = "0", paramLabel = "BUNDLE", description = "A directory with manifests/ and metadata/.")
    Path bundle = Path.of("");

    @Parameters(index = "1", paramLabel = "IMAGE", description = ImagePusher.DESCRIPTION)
    String image = "";

    @Option(names = "--strict", description = "Push nothing and exit 1 if 'jolm check' finds an error.")
    boolean strict;

    @Mixin
    RegistryOptions registries;

    @Mixin
    SigningOptions signing;

    BundlePushCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var target = new ImagePusher(image, registries, signing);
        if (!Files.isDirectory(bundle)) {
            throw new InputException(
                    SourceLocation.of(bundle),
                    "no such directory; specify a bundle directory, with manifests/ and metadata/");
        }
        if (strict && !passesCheck()) {
            return ExitCode.FAILED;
        }
        ImageBuildInput content = ImageBuildInput.ofBundle(bundle);
        if (!overwrite.allowsPush(
                terminal, image, registries, held -> OverwriteLosses.ofBundleImage(held, content), "use a new tag")) {
            return ExitCode.FAILED;
        }
        target.push(content, bundle.toString(), terminal);
        return ExitCode.DONE;
    }

    private boolean passesCheck() {
        var sourceOptions = new CatalogInputOptions();
        sourceOptions.registries = registries;
        return new SourceChecker(terminal, sourceOptions)
                .allowsPush(List.of(bundle.toString()), LocalCatalogLoader.Options.DEFAULT);
    }
}

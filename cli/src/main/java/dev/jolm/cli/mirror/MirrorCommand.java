package dev.jolm.cli.mirror;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectNames;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.catalog.CatalogReplacementOptions;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.SigningOptions;
import dev.jolm.cli.options.TempDirectory;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.mirror.ImageSelection;
import dev.jolm.client.mirror.MirrorArchiveRecord;
import dev.jolm.client.mirror.MirrorRegistry;
import dev.jolm.registry.oci.ImageCopier;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.signature.SigningKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "mirror",
        sortOptions = false,
        customSynopsis = {
            "jolm mirror [OPTIONS] SOURCE... --to REGISTRY[/PATH]",
            "       jolm mirror [OPTIONS] SOURCE... --to-archive DIR"
        },
        description = {
            "Copy a catalog and its images, with every platform and signature, to a registry or an archive.",
            "Only what the destination lacks is copied, so run it again to resume or to update. The catalog is published"
                    + " last, and only if every image arrived. --package includes dependencies. Prints the CatalogSource and the settings to apply."
        })
public final class MirrorCommand implements Callable<Integer> {
    private static final int MAX_PARALLEL = 64;

    private final Terminal terminal;

    @Spec
    CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description = {CatalogInputOptions.DESCRIPTION, "Or an archive that --to-archive wrote."})
    List<String> sources = new ArrayList<>();

    @Option(names = "--to", paramLabel = "REGISTRY[/PATH]", description = "The registry to copy to.")
    @Nullable
    String to;

    @Option(names = "--to-archive", paramLabel = "DIR", description = "The directory to copy to, as an OCI layout.")
    @Nullable
    Path toArchive;

    @Option(
            names = "--since",
            paramLabel = "ARCHIVE",
            description = "With --to-archive, leave out the layers that this earlier archive delivered."
                    + " A copy of its " + MirrorArchiveRecord.FILE + " is enough.")
    @Nullable
    Path since;

    @Mixin
    PackageFilterOption filter;

    @Option(names = "--add-image", paramLabel = "IMAGE", description = "Also copy this image. Repeatable.")
    List<String> added = new ArrayList<>();

    @Option(
            names = "--skip-image",
            paramLabel = "NAME",
            description = "Publish the catalog without this image, repository or registry. Repeatable.")
    List<String> skipped = new ArrayList<>();

    @Option(names = "--with-undeclared", description = "Also copy the images that bundles mention but do not declare.")
    boolean undeclared;

    @Option(
            names = "--catalog-image",
            paramLabel = "IMAGE",
            description =
                    "With --to, where to publish the catalog. Default: under its original name, like the other images.")
    @Nullable
    String catalogImage;

    @Option(
            names = "--catalog-name",
            paramLabel = "NAME",
            description = "The name of the CatalogSource. Default: the last part of the catalog's repository.")
    @Nullable
    String catalogName;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace of the CatalogSource. Default: olm.")
    String namespace = "olm";

    @Mixin
    SigningOptions signing;

    @Option(names = "--parallel", paramLabel = "N", description = "How many layers to copy at once. Default: 8.")
    int parallel = 8;

    @Option(names = "--dry-run", description = "List what would be copied, and write nothing.")
    boolean dryRun;

    @Mixin
    CatalogReplacementOptions replacement;

    @Mixin
    OutputFormatOption output;

    @Mixin
    CatalogInputOptions sourceOptions;

    MirrorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        validate();
        Optional<MirrorRegistry> registry = Optional.ofNullable(to).map(MirrorRegistry::parse);
        Map<String, String> delivered =
                since == null ? Map.of() : MirrorArchiveRecord.read(since).delivered();
        Optional<SigningKey> key = signing.key();
        RegistrySettings settings = sourceOptions.registries().settings();
        Optional<ImageReference> chosen = Optional.ofNullable(catalogImage).map(MirrorCommand::catalogImage);
        var source = MirrorSource.open(sources, settings);
        ImageSelection selection = source.selection().and(new ImageSelection(added, skipped, undeclared));
        try (DiskSpool spool = DiskSpool.temporary();
                var scratch = new TempDirectory();
                MirrorTarget target = registry.isPresent()
                        ? new RegistryMirrorTarget(registry.get(), chosen, settings, namespace, catalogName)
                        : new ArchiveMirrorTarget(requireNonNull(toArchive), dryRun, settings, delivered, selection);
                var copier = new ImageCopier(
                        target.client(),
                        RegistryOptions.userCredentials(),
                        parallel,
                        blob -> source.deliveredEarlier(blob).map(target::locate))) {
            MirrorCatalog catalog = new MirrorCatalogReader(terminal, sourceOptions, source, spool)
                    .read(packages(), target, scratch.path());
            boolean isNewImage = catalog.rebuilt()
                    && (!source.holdsRebuiltCatalog() || !packages().packages().isEmpty());
            require(
                    !isNewImage
                            || key.isPresent()
                            || source.client().allowsUnsigned(target.catalogLocation(catalog.origin(), true)),
                    "this catalog is a new image, which the signature policy would reject at the destination;"
                            + " add --sign-key, and list that key for the destination in the policy");
            Optional<MirrorReport> report = new MirrorRun(terminal, source, target, copier, catalog)
                    .run(new MirrorRun.Options(selection, delivered.keySet(), key, parallel, dryRun, replacement));
            report.ifPresent(result -> new MirrorReportPrinter(terminal, result).print(output));
            return report.map(MirrorReport::failed).orElse(true) ? ExitCode.FAILED : ExitCode.DONE;
        }
    }

    /** A mirror without the dependencies would fail where nothing can be fetched, so they are the default. */
    private LocalCatalogLoader.Options packages() {
        OptionSpec dependencies = spec.findOption("--with-dependencies");
        if (dependencies.getValue() == null) {
            dependencies.setValue(true);
        }
        return filter.options();
    }

    private void validate() {
        require((to == null) != (toArchive == null), "give either --to REGISTRY[/PATH] or --to-archive DIR");
        require(since == null || to == null, "--since is only for --to-archive; a registry is asked what it has");
        require(
                to != null || (catalogImage == null && catalogName == null),
                "--catalog-image and --catalog-name are only for --to; give them when you mirror from the archive");
        require(parallel >= 1 && parallel <= MAX_PARALLEL, "--parallel must be from 1 to " + MAX_PARALLEL);
        require(
                Stream.concat(Stream.of(namespace), Stream.ofNullable(catalogName))
                        .allMatch(name -> ObjectNames.valid(name).equals(name)),
                "--namespace and --catalog-name must have only lower-case letters, digits and dashes");
        require(skipped.stream().noneMatch(String::isBlank), "--skip-image is empty; name an image or a prefix");
        added = added.stream()
                .map(image -> RegistryOptions.reference(image).toString())
                .toList();
    }

    private static ImageReference catalogImage(String name) {
        ImageReference image = RegistryOptions.reference(name);
        require(
                ImageReference.namesRegistry(name) && !image.isPinned(),
                "--catalog-image '" + name + "' must be REGISTRY/REPOSITORY:TAG");
        return image;
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new InputException(message);
        }
    }
}

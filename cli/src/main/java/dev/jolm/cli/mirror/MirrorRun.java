package dev.jolm.cli.mirror;

import dev.jolm.cli.catalog.CatalogReplacementOptions;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.mirror.CatalogImageMirror;
import dev.jolm.client.mirror.ImageSelection;
import dev.jolm.client.mirror.MirroredImage;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageCopier;
import dev.jolm.registry.oci.ImageCopyPlan;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.signature.SigningKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** One run of {@code jolm mirror}: compares the catalogs, copies the images, and only then publishes the catalog. */
final class MirrorRun {
    private static final String KEEP_RELEASES = "to keep its releases, select them too or choose another destination";

    /** @param delivered the digests of blobs that earlier archives delivered */
    record Options(
            ImageSelection selection,
            Set<String> delivered,
            Optional<SigningKey> key,
            int parallel,
            boolean dryRun,
            CatalogReplacementOptions replacement) {}

    private final Terminal terminal;
    private final MirrorSource source;
    private final MirrorTarget target;
    private final ImageCopier copier;
    private final MirrorCatalog catalog;
    private final ImageReference location;
    private final RegistryCredentials credentials = RegistryOptions.userCredentials();
    private final Set<String> warnings = new ConcurrentSkipListSet<>();

    MirrorRun(Terminal terminal, MirrorSource source, MirrorTarget target, ImageCopier copier, MirrorCatalog catalog) {
        this.terminal = terminal;
        this.source = source;
        this.target = target;
        this.copier = copier;
        this.catalog = catalog;
        this.location = target.catalogLocation(catalog.origin(), catalog.rebuilt());
    }

    /** Empty if the user declines to replace the destination's catalog. */
    Optional<MirrorReport> run(Options options) {
        ImageReference replaced = target.replacedCatalog(location);
        Optional<String> before = target.client().digestToReplace(replaced, credentials);
        List<String> losses = before.filter(
                        digest -> !digest.equals(catalog.image().digest()))
                .map(digest -> losses(replaced.pinned(digest)))
                .orElse(List.of());
        if (!options.replacement.allows(terminal, target.describe(replaced), losses, KEEP_RELEASES, options.dryRun)) {
            return Optional.empty();
        }
        try (ProgressIndicator progress = terminal.progress("Finding images")) {
            var route = new CatalogImageMirror.Route(
                    source.client(), credentials, copier, this::locate, options.delivered, options.parallel);
            var images = new CatalogImageMirror(route, options.selection, progress::update, this::warn);
            images.plan(catalog.content().catalog());
            ImageCopyPlan plan = copier.planRelease(catalog.holder(), catalog.image(), location);
            plan.warnings().forEach(warning -> warn(location + ": " + warning));
            if (options.key.isEmpty()
                    && plan.attachments() == 0
                    && before.filter(digest -> !digest.equals(plan.digest())).isPresent()
                    && target.client().looksSigned(replaced, credentials)) {
                warn(target.describe(replaced) + " is signed and its replacement is not, so clusters that verify it"
                        + " will reject it; add --sign-key");
            }
            long bytes = copier.bytesToCopy(
                    Stream.concat(images.plans().stream(), Stream.of(plan)).toList());
            if (!options.dryRun) {
                String total = MirrorReportPrinter.size(bytes);
                images.copy(count -> "Copying images: " + count + ", " + MirrorReportPrinter.size(copier.bytesCopied())
                        + " of " + total);
            }
            MirroredImage outcome =
                    MirroredImage.planned(catalog.origin().orElse(location), location, plan, catalog.verified());
            int failed = images.withStatus(MirroredImage.Status.failed).size();
            if (failed > 0) {
                outcome = outcome.with(
                        MirroredImage.Status.failed,
                        MirrorReportPrinter.images(failed) + " failed; fix that and run this again, or leave "
                                + (failed == 1 ? "it" : "them") + " out with --skip-image");
            } else if (!options.dryRun) {
                progress.update("Publishing the catalog");
                outcome = publish(outcome, plan, options, replaced, before, images);
            }
            return Optional.of(report(outcome, images, options.dryRun ? bytes : copier.bytesCopied(), losses, options));
        }
    }

    /** An image in the catalog must not publish another catalog in its place. */
    private ImageReference locate(ImageReference image) {
        ImageReference destination = target.locate(image);
        if (destination.equals(location)) {
            throw new RegistryException(
                    "it would take the catalog's tag, " + location + "; choose another with --catalog-image");
        }
        return destination;
    }

    private List<String> losses(ImageReference old) {
        try (ProgressIndicator unused = terminal.progress("Comparing with the catalog at " + target.name())) {
            return CatalogReplacementOptions.losses(
                    new CatalogReplacementOptions.Stored(target.client(), old),
                    new CatalogReplacementOptions.Stored(catalog.holder(), catalog.image()),
                    catalog.content());
        }
    }

    private MirroredImage publish(
            MirroredImage outcome,
            ImageCopyPlan plan,
            Options options,
            ImageReference replaced,
            Optional<String> before,
            CatalogImageMirror images) {
        try {
            copier.copyContent(plan);
            options.key.ifPresent(key -> target.client().sign(location.pinned(plan.digest()), credentials, key));
            Optional<String> now = target.client().digestToReplace(replaced, credentials);
            if (!now.equals(before) && !now.equals(Optional.of(plan.digest()))) {
                throw new RegistryException(replaced + " was changed during the copy; run this again");
            }
            copier.tag(plan);
            target.complete(catalog, images);
            return plan.isEmpty() ? outcome : outcome.with(MirroredImage.Status.copied, "");
        } catch (RegistryException e) {
            return outcome.with(MirroredImage.Status.failed, String.valueOf(e.getMessage()));
        }
    }

    private MirrorReport report(
            MirroredImage outcome, CatalogImageMirror images, long bytes, List<String> losses, Options options) {
        boolean failed = outcome.status() == MirroredImage.Status.failed;
        boolean signed = outcome.attachments() > 0;
        return new MirrorReport(
                options.dryRun,
                target.name(),
                outcome,
                catalog.rebuilt(),
                options.key
                        .filter(unused -> !failed)
                        .map(key -> key.publicKey().toString())
                        .orElse(""),
                images.results(),
                bytes,
                images.undeclared(),
                losses,
                List.copyOf(warnings),
                failed ? null : target.clusterSettings(catalog, signed, images).orElse(null));
    }

    private void warn(String warning) {
        if (warnings.add(warning)) {
            terminal.warn(warning);
        }
    }
}

package dev.jolm.client.install;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Poller;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.catalog.CsvAnnotationParser;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.registry.oci.ImageBuildInput;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.signature.SigningKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Installs or upgrades to a local bundle through a single-bundle catalog. Each distinct bundle content gets its own
 * CatalogSource, so the running release is unaffected until the Subscription switches to it.
 */
public final class LocalBundleInstaller {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final int MAX_STEM_LENGTH = 40;

    private final KubeClient kube;
    private final LocalBundle bundle;
    private final InstallRequest request;
    private final Destination destination;
    private final Optional<Subscription> existing;
    private final InstallNamespace installNamespace;
    private final List<ClusterServiceVersion> installed;

    /**
     * Where to push the images.
     *
     * @param prefix a registry with an optional path, such as {@code registry.example/team}
     * @param pullSecrets Secrets in the operator's namespace for pulling from that registry
     * @param key signs both images
     */
    public record Destination(String prefix, List<String> pullSecrets, Optional<SigningKey> key) {}

    /** Writes nothing. The request is built for the bundle's package. */
    public LocalBundleInstaller(
            KubeClient kube, Path directory, Function<String, InstallRequest> request, Destination destination) {
        this.kube = kube;
        this.bundle = LocalBundle.read(directory);
        this.request = request.apply(bundle.packageName());
        this.destination = destination;
        if (!ImageReference.namesRegistry(destination.prefix + "/image")) {
            throw new InputException(
                    "'" + destination.prefix + "' does not include a registry; use the form registry.example/team");
        }
        image("bundle");
        this.existing = new InstallPreparer(kube).existing(this.request);
        String namespace = existing.map(Resource::namespace).orElse(this.request.namespace());
        this.installNamespace = InstallNamespace.read(
                kube,
                namespace.isEmpty()
                        ? InstallablePackageInfo.namespace(
                                bundle.packageName(),
                                CsvAnnotationParser.suggestedNamespace(
                                        bundle.csv().annotations()))
                        : namespace);
        this.request.targets().ifPresent(installNamespace::requireTargets);
        this.installed = InstalledOperator.all(kube, installNamespace.namespace()).stream()
                .filter(operator -> operator.packageName().equals(bundle.packageName()))
                .flatMap(operator -> operator.csvs().stream())
                .toList();
    }

    public String namespace() {
        return installNamespace.namespace();
    }

    /** Describes what {@link #publish} and its change would do. A real preview needs the images to be pushed first. */
    public List<String> outline() {
        String release = bundle.releaseName(installed);
        return isCurrent()
                ? List.of("keep " + release + ", which is identical to this bundle")
                : List.of(
                        "push " + image("bundle"),
                        "push " + image("catalog"),
                        "create a CatalogSource for that image in namespace " + namespace(),
                        installed.isEmpty()
                                ? "install " + release
                                : "upgrade " + installed.get(0).name() + " to " + release);
    }

    /**
     * Pushes both images, creates the namespace and the CatalogSource, and prepares the install or upgrade.
     *
     * @param scratch an empty directory
     */
    public PreparedOperatorChange publish(
            ImageClient imageClient,
            RegistryCredentials credentials,
            Path scratch,
            Duration timeout,
            Consumer<String> steps)
            throws InterruptedException, TimeoutException {
        if (isCurrent()) {
            return switchTo(existing.orElseThrow(), existing.orElseThrow().catalog());
        }
        ObjectKey catalog = createCatalog(push(imageClient, credentials, scratch, steps), steps);
        awaitCatalog(catalog, timeout);
        if (existing.isPresent() && installNamespace.group().isPresent()) {
            return switchTo(existing.get(), catalog);
        }
        if (existing.isPresent()) {
            throw new InputException("namespace " + namespace() + " has a Subscription to " + bundle.packageName()
                    + " and no OperatorGroup; run 'jolm uninstall " + bundle.packageName() + " -n " + namespace()
                    + "' first");
        }
        var offer = new InstallablePackageInfo(
                catalog,
                LocalBundle.CHANNEL,
                bundle.releaseName(installed),
                InstallMode.supported(bundle.csv().spec().installModes()),
                "");
        return new InstallPreparer(kube)
                .prepareNew(installNamespace, offer, request)
                .followedBy(cleanupEdits(catalog));
    }

    /** With a key it is pushed again, because the earlier push may not have been signed with it. */
    private boolean isCurrent() {
        return destination.key.isEmpty()
                && installed.stream().findFirst().filter(bundle::isInstalledAs).isPresent()
                && existing.filter(found -> catalogs().anyMatch(own -> own.key().equals(found.catalog())))
                        .isPresent();
    }

    private ImageReference push(
            ImageClient imageClient, RegistryCredentials credentials, Path scratch, Consumer<String> steps) {
        String release = bundle.releaseName(installed);
        Path copy = scratch.resolve("bundle");
        Path catalog = scratch.resolve("catalog");
        bundle.copy(copy, release);
        try (DiskSpool spool = DiskSpool.temporary()) {
            String template = image("bundle").toString().replace(bundle.tag(), "v{version}-" + bundle.hash());
            new CatalogWriter(CatalogWriter.Format.json, BundleImageTemplate.parse(template))
                    .write(bundle.catalog(copy, entry(release), spool), catalog, progress -> {});
        }
        imageClient.push(image("bundle"), credentials, ImageBuildInput.ofBundle(copy), destination.key);
        steps.accept("Pushed " + image("bundle"));
        ImageReference pushed =
                imageClient.push(image("catalog"), credentials, ImageBuildInput.ofCatalog(catalog), destination.key);
        steps.accept("Pushed " + image("catalog"));
        return pushed;
    }

    /** A channel entry that upgrades from whatever is installed, regardless of the CSV's {@code spec.replaces}. */
    private Channel.Entry entry(String release) {
        List<String> others = installed.stream()
                .sorted(comparing(LocalBundleInstaller::isStuck))
                .map(Resource::name)
                .filter(name -> !name.equals(release))
                .toList();
        return new Channel.Entry(
                release,
                others.stream().findFirst().orElse(""),
                others.stream().skip(1).toList(),
                "");
    }

    private ObjectKey createCatalog(ImageReference pushed, Consumer<String> steps) {
        installNamespace.namespaceEdit(namespace()).forEach(edit -> {
            edit.write().accept(kube);
            steps.accept("Created Namespace " + namespace());
        });
        String stem = UntrustedTextFormatter.shorten(bundle.packageName(), MAX_STEM_LENGTH)
                .replaceAll("[^a-z0-9]+", "-");
        ObjectNode source = CatalogSource.TYPE.newObject(
                namespace(),
                stem + "-local-"
                        + Hashes.sha256(pushed.toString() + destination.pullSecrets)
                                .substring(0, 8));
        ObjectNode spec = source.putObject("spec")
                .put("sourceType", "grpc")
                .put("image", pushed.toString())
                .put("displayName", "Local bundle " + bundle.csv().name());
        destination.pullSecrets.forEach(
                secret -> spec.withArrayProperty("secrets").add(secret));
        Resource made = kube.apply(CatalogSource.TYPE, InstalledForAnnotation.marked(source, bundle.packageName()));
        steps.accept("Created " + made.describe());
        return made.key();
    }

    private void awaitCatalog(ObjectKey catalog, Duration timeout) throws InterruptedException, TimeoutException {
        new Poller(timeout, POLL_INTERVAL)
                .awaitEmpty(
                        () -> notReadyReason(catalog),
                        source -> source.describe()
                                + " did not become ready in time; check that the manager is running, or increase --timeout");
    }

    private Optional<Resource> notReadyReason(ObjectKey catalog) {
        CatalogSource source = kube.get(CatalogSource.TYPE, catalog)
                .map(found -> CatalogSource.of(found.json()))
                .orElseThrow(
                        () -> ApiException.conflict("CatalogSource " + catalog + " was deleted during the install"));

        if (source.isIn(CatalogConnectionState.TRANSIENT_FAILURE)) {
            kube.delete(CatalogSource.TYPE, source);
            throw new InputException("the cluster cannot pull the pushed image: "
                    + source.status().message()
                    + (source.status().reason().equals(CatalogSourceReason.SignatureRejected.name())
                            ? ". Add --sign-key, with a key that the cluster's signature policy has for this registry"
                            : ". If the registry requires credentials, specify a Secret with --pull-secret"));
        }
        return source.isIn(CatalogConnectionState.READY) ? Optional.empty() : Optional.of(source);
    }

    private PreparedOperatorChange switchTo(Subscription subscription, ObjectKey catalog) {
        SubscriptionPatchBuilder edit = InstallPreparer.settings(new SubscriptionPatchBuilder(subscription), request)
                .specify("source", catalog.name())
                .specify("sourceNamespace", catalog.namespace())
                .specify("channel", LocalBundle.CHANNEL)
                .specify("startingCSV", "")
                .annotate(UpgradeAnnotations.VERSION, "");
        String release = bundle.releaseName(installed);
        ChangePreview preview = new PreviewClient(kube).of(edit.result(), Optional.empty());
        SubscriptionChangeGoal desiredRelease = SubscriptionChangeGoal.ofOwnRelease(preview, release);
        return new PreparedOperatorChange(
                        kube, edit.result(), edit.edits(desiredRelease), preview, Optional.of(desiredRelease))
                .followedBy(cleanupEdits(catalog));
    }

    /** Deletes earlier attempts. A CSV that is not running would block its replacement for minutes. */
    private List<PlannedClusterWrite> cleanupEdits(ObjectKey catalog) {
        return Stream.concat(
                        installed.stream()
                                .filter(csv -> isStuck(csv) && !bundle.isInstalledAs(csv))
                                .map(csv -> PlannedClusterWrite.delete(ClusterServiceVersion.TYPE, csv, "not running")),
                        catalogs()
                                .filter(other -> !other.key().equals(catalog))
                                .map(other -> PlannedClusterWrite.delete(
                                        CatalogSource.TYPE, other, "from an earlier bundle")))
                .toList();
    }

    private Stream<KubeObject> catalogs() {
        return kube.list(CatalogSource.TYPE, ListOptions.in(namespace())).stream()
                .filter(source -> InstalledForAnnotation.isFor(source, bundle.packageName()));
    }

    private static boolean isStuck(ClusterServiceVersion csv) {
        return !csv.isIn(CsvPhase.Succeeded) && !csv.isIn(CsvPhase.Replacing);
    }

    private ImageReference image(String what) {
        return ImageReference.parse(destination.prefix.replaceFirst("/+$", "") + "/" + bundle.packageName() + "-" + what
                + ":" + bundle.tag());
    }
}

package dev.jolm.client.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Poller;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Queries the package API. Also works with upstream OLM's, which provides no upgrade graphs, dependencies or
 * permissions. Every method throws {@link PackageApiException} if the API is unavailable.
 */
public final class PackageApiClient {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final KubeClient kube;

    public PackageApiClient(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * The packages available in a namespace. An empty namespace means all catalogs, or the kubeconfig context's
     * namespace if the caller cannot list them all.
     */
    public PackageSearchIndex searchIndex(String namespace) {
        List<String> notes = new ArrayList<>();
        List<PackageSummary> found =
                list(namespace, Map.of(PackageManifest.VIEW, PackageManifest.SUMMARY), notes).stream()
                        .flatMap(manifest -> PackageSummary.of(manifest).stream())
                        .toList();
        return new PackageSearchIndex(found, notes);
    }

    /**
     * The details of one package. The first call may take a few seconds while the manager pulls the bundle.
     *
     * @throws InputException with a hint, if there is no such package, catalog, channel or version
     */
    public PackageDetail show(PackageReleaseQuery choice) {
        return find(choice).orElseThrow(() -> notFound(choice));
    }

    /** Whether a catalog that is available to the namespace has a package. Pulls no bundle. */
    public boolean has(String namespace, String name) {
        return !named(PackageReleaseQuery.of(namespace, name), new ArrayList<>())
                .isEmpty();
    }

    /** Like {@link #show}, but returns empty if the package does not exist. */
    public Optional<PackageDetail> find(PackageReleaseQuery choice) {
        List<String> notes = new ArrayList<>();
        List<PackageManifest> named = named(choice, notes);
        return named.stream()
                .filter(manifest -> choice.catalog().isEmpty()
                        || SearchFacet.CATALOG.selects(
                                choice.catalog(), manifest.catalog().toString()))
                .findFirst()
                .flatMap(manifest -> PackageSummary.of(manifest).map(summary -> {
                    var details = new PackageDetailBuilder(manifest, summary, choice);
                    List<ObjectKey> others = named.stream()
                            .map(PackageManifest::catalog)
                            .filter(key -> !key.equals(manifest.catalog()))
                            .toList();
                    return details.with(releases(manifest, details.release(), notes), others, notes);
                }));
    }

    /**
     * Empty if the package does not exist or the caller cannot read it. Serve the icon only with {@link
     * IconImage#CONTENT_SECURITY_POLICY}.
     */
    public Optional<IconImage> icon(String namespace, String name, ObjectKey catalog) {
        try {
            return IconImage.of(kube.download(
                    PackageManifest.TYPE,
                    new ObjectKey(namespace, name),
                    PackageManifest.ICON,
                    Map.of(PackageManifest.CATALOG, catalog.toString())));
        } catch (ApiException e) {
            if (e.isNotFound() || e.isForbidden() || e.isInvalid()) {
                return Optional.empty();
            }
            throw translateError(e, namespace);
        }
    }

    /** The error for an unknown package, with the most likely remedy. */
    public InputException notFound(PackageReleaseQuery choice) {
        PackageSearchIndex offers = searchIndex(choice.namespace());
        List<ObjectKey> catalogs = offers.all().stream()
                .filter(one -> one.name().equals(choice.name()))
                .map(PackageSummary::catalog)
                .toList();
        if (!catalogs.isEmpty()) {
            return new InputException("catalog " + choice.catalog() + " has no package " + choice.name() + "; it is in "
                    + UntrustedTextFormatter.list(catalogs, 5));
        }
        String hint = offers.nearest(choice.name())
                .map(closest -> "did you mean " + closest + "?")
                .orElse(
                        offers.all().isEmpty()
                                ? "no catalog has any packages yet, so add one"
                                : "'jolm search' lists the available packages");
        return new InputException(
                "no catalog" + (choice.namespace().isEmpty() ? "" : " available to namespace " + choice.namespace())
                        + " has a package " + choice.name() + "; " + hint
                        + offers.notes().stream().map(note -> " (" + note + ")").collect(joining()));
    }

    /**
     * Waits for a newly registered package API to respond, and returns false on timeout. There is no event to watch
     * for.
     */
    public boolean awaitServed(Duration timeout) {
        return new Poller(timeout, POLL_INTERVAL).poll(this::isServed, served -> served);
    }

    private boolean isServed() {
        try {
            return !kube.discover(PackageManifest.TYPE.gvk().apiVersion()).isEmpty();
        } catch (ApiException notYet) {
            return false;
        }
    }

    private List<PackageManifest> named(PackageReleaseQuery choice, List<String> notes) {
        String escaped = choice.name().replaceAll("[\\\\,=]", "\\\\$0");
        return list(choice.namespace(), Map.of("fieldSelector", "metadata.name=" + escaped), notes);
    }

    private List<PackageManifest> list(String namespace, Map<String, String> query, List<String> notes) {
        try {
            JsonNode list = parse(kube.warningsTo(notes::add)
                    .download(PackageManifest.TYPE, new ObjectKey(namespace, ""), "", query));
            return Json.items(list.path("items"))
                    .map(item -> PackageManifest.of((ObjectNode) item))
                    .toList();
        } catch (ApiException e) {
            if (!e.isForbidden() || !namespace.isEmpty()) {
                throw translateError(e, namespace);
            }
            notes.add("you do not have permission to list packages in all namespaces; showing only namespace "
                    + kube.defaultNamespace());
            return list(kube.defaultNamespace(), query, notes);
        }
    }

    private Optional<PackageReleasesResponse> releases(PackageManifest manifest, String release, List<String> notes) {
        Map<String, String> query = Map.of(
                PackageManifest.CATALOG, manifest.catalog().toString(), PackageReleasesResponse.RELEASE, release);
        try {
            JsonNode reply = parse(
                    kube.download(PackageManifest.TYPE, manifest.key(), PackageReleasesResponse.SUBRESOURCE, query));
            return Optional.of(Json.bind(reply, PackageReleasesResponse.class, PackageReleasesResponse.SUBRESOURCE));
        } catch (ApiException e) {
            if (!e.isForbidden() && !e.isNotFound()) {
                throw translateError(e, manifest.namespace());
            }
            notes.add("upgrade paths, dependencies and permissions are not shown because "
                    + (e.isForbidden()
                            ? "you do not have permission to get packagemanifests/releases in namespace "
                                    + manifest.namespace()
                            : "this cluster's package API does not provide them"));
            return Optional.empty();
        }
    }

    private RuntimeException translateError(ApiException failure, String namespace) {
        if (failure.isForbidden()) {
            return new PackageApiException(
                    "you do not have permission to list packages in namespace " + namespace
                            + "; choose another namespace, or ask for the view role in this one",
                    failure);
        }
        if (failure.isNotFound()) {
            return new PackageApiException(
                    "the cluster at " + kube.server() + " does not serve the package API ("
                            + PackageManifest.TYPE.gvk().apiVersion()
                            + "); 'jolm setup' installs it, and 'jolm sandbox' has it built in",
                    failure);
        }
        return failure.code() != 503
                ? failure
                : new PackageApiException(
                        "the package API is registered but is not responding; check the manager's pods and 'kubectl describe apiservice v1."
                                + PackageManifest.TYPE.gvk().group() + "'",
                        failure);
    }

    private static JsonNode parse(byte[] reply) {
        try {
            return Json.MAPPER.readTree(reply);
        } catch (IOException e) {
            throw new UncheckedIOException("the response from the package API was cut off; try again", e);
        }
    }
}

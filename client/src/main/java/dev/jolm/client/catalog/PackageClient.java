package dev.jolm.client.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Poller;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.packages.PackageReleases;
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
 * Asks the package API what is on offer. Upstream's answers too, but tells no graphs, dependencies or permissions. Each
 * call throws {@link PackageApiException} if it cannot be asked.
 */
public final class PackageClient {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final KubeClient kube;

    public PackageClient(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * All that a namespace can install. An empty one stands for every catalog or, if the caller may not see them all,
     * for the namespace of the kubeconfig.
     */
    public PackageSearchIndex offers(String namespace) {
        List<String> notes = new ArrayList<>();
        List<PackageSummary> found =
                list(namespace, Map.of(PackageManifest.VIEW, PackageManifest.SUMMARY), notes).stream()
                        .flatMap(manifest -> PackageSummary.of(manifest).stream())
                        .toList();
        return new PackageSearchIndex(found, notes);
    }

    /**
     * One package. The manager reads the chosen release's bundle for it, which may take some seconds the first time.
     *
     * @throws InputException with a hint, if there is no such package, catalog, channel or version
     */
    public PackageDetail show(PackageSelector choice) {
        return find(choice).orElseThrow(() -> unknown(choice));
    }

    /** As {@link #show}, but a package that is not on offer is no error. */
    public Optional<PackageDetail> find(PackageSelector choice) {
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
     * None if it is not on offer, or not for the caller to see. Serve it only under
     * {@link IconImage#CONTENT_SECURITY_POLICY}.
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
            throw explained(e, namespace);
        }
    }

    /** The error for a package that is not on offer, with the likeliest remedy. */
    public InputException unknown(PackageSelector choice) {
        PackageSearchIndex offers = offers(choice.namespace());
        List<ObjectKey> catalogs = offers.all().stream()
                .filter(one -> one.name().equals(choice.name()))
                .map(PackageSummary::catalog)
                .toList();
        if (!catalogs.isEmpty()) {
            return new InputException("catalog " + choice.catalog() + " has no package " + choice.name() + "; it is in "
                    + DisplayText.list(catalogs, 5));
        }
        String hint = offers.nearest(choice.name())
                .map(meant -> "did you mean " + meant + "?")
                .orElse(
                        offers.all().isEmpty()
                                ? "none offers anything yet, so add one"
                                : "'jolm search' lists what they offer");
        return new InputException(
                "no catalog" + (choice.namespace().isEmpty() ? "" : " that namespace " + choice.namespace() + " sees")
                        + " has a package " + choice.name() + "; " + hint
                        + offers.notes().stream().map(note -> " (" + note + ")").collect(joining()));
    }

    /** Whether a package API that has just been registered comes to answer in time. No event tells when it does. */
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

    private List<PackageManifest> named(PackageSelector choice, List<String> notes) {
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
                throw explained(e, namespace);
            }
            notes.add("you may not list packages in all namespaces, so these are the ones of namespace "
                    + kube.defaultNamespace());
            return list(kube.defaultNamespace(), query, notes);
        }
    }

    private Optional<PackageReleases> releases(PackageManifest manifest, String release, List<String> notes) {
        Map<String, String> query =
                Map.of(PackageManifest.CATALOG, manifest.catalog().toString(), PackageReleases.RELEASE, release);
        try {
            JsonNode reply =
                    parse(kube.download(PackageManifest.TYPE, manifest.key(), PackageReleases.SUBRESOURCE, query));
            return Optional.of(Json.bind(reply, PackageReleases.class, PackageReleases.SUBRESOURCE));
        } catch (ApiException e) {
            if (!e.isForbidden() && !e.isNotFound()) {
                throw explained(e, manifest.namespace());
            }
            notes.add("upgrade paths, dependencies and permissions are not shown, as "
                    + (e.isForbidden()
                            ? "you may not get packagemanifests/releases in namespace " + manifest.namespace()
                            : "this cluster's package API does not tell them"));
            return Optional.empty();
        }
    }

    private RuntimeException explained(ApiException failure, String namespace) {
        if (failure.isForbidden()) {
            return new PackageApiException(
                    "you may not list packages in namespace " + namespace
                            + "; choose a namespace of yours, or ask for the role view in this one",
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
                        "the package API is registered but does not answer; see to the manager's pods, and to 'kubectl describe apiservice v1."
                                + PackageManifest.TYPE.gvk().group() + "'",
                        failure);
    }

    private static JsonNode parse(byte[] reply) {
        try {
            return Json.MAPPER.readTree(reply);
        } catch (IOException e) {
            throw new UncheckedIOException("the package API's reply broke off; try again", e);
        }
    }
}

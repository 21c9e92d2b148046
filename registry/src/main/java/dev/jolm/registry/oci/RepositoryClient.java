package dev.jolm.registry.oci;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.jolm.registry.RegistryException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A client for one repository, using one login. Everything it reads is verified against its digest. */
final class RepositoryClient {
    private static final String DIGEST_HEADER = "Docker-Content-Digest";

    /** The specification says 404, but registries that predate it also answer an unknown path with the others. */
    private static final Set<Integer> NO_REFERRERS_API = Set.of(400, 404, 405, 406, 501);

    private final RetryingTransport transport;
    private final RegistryAuthenticator authenticator;
    private final ImageReference location;
    private final String actions;
    private final RegistryLogin login;

    /** @param actions {@code pull}, or {@code pull,push} */
    RepositoryClient(
            RetryingTransport transport,
            RegistryAuthenticator authenticator,
            ImageReference place,
            String actions,
            RegistryLogin login) {
        this.transport = transport;
        this.authenticator = authenticator;
        this.location = place;
        this.actions = actions;
        this.login = login;
    }

    /** The image under its name in this repository, which may be a mirror. */
    ImageReference location() {
        return location;
    }

    RegistryLogin login() {
        return login;
    }

    /** Resolves a tag or digest to a digest. Uses HEAD, which rate limits do not count as a pull. */
    String digest(String version) {
        RegistryResponse head = send(manifestRequest("HEAD", version));
        String claimed = head.header(DIGEST_HEADER);
        boolean pinned = Digests.isValid(version);
        if (head.ok() && Digests.isValid(claimed) && (!pinned || claimed.equals(version))) {
            return claimed;
        }
        // Only a GET carries the content, or the text of an error.
        return digestOf(expect(manifestRequest("GET", version)), version);
    }

    byte[] manifest(String digest) {
        RegistryResponse response = expect(manifestRequest("GET", digest));
        digestOf(response, digest);
        return response.body();
    }

    /** A manifest and its media type; empty if the repository has none under this tag or digest. */
    Optional<ManifestDocument> findManifest(String version) {
        RegistryResponse response = send(manifestRequest("GET", version));
        if (response.status() == 404) {
            return Optional.empty();
        }
        String digest = digestOf(requireSuccess(response), version);
        return Optional.of(new ManifestDocument(
                new OciDescriptor(response.mediaType(), digest, response.body().length),
                response.body(),
                response.json()));
    }

    /** The entries that the referrers API lists for a digest, from all pages; empty if the registry has no such API. */
    Optional<List<JsonNode>> referrers(String digest) {
        RegistryRequest request =
                RegistryRequest.of("GET", uri("referrers/" + digest)).with("Accept", ImageManifest.OCI_INDEX);
        RegistryResponse page = send(request);
        if (NO_REFERRERS_API.contains(page.status())
                || (page.ok() && !page.json().has("manifests"))) {
            return Optional.empty();
        }
        List<JsonNode> entries = new ArrayList<>();
        for (int pages = 1; ; pages++) {
            requireSuccess(page).json().path("manifests").forEach(entries::add);
            Optional<URI> next = page.nextPage();
            if (entries.size() > ImageSizeLimits.REFERRERS
                    || (next.isPresent() && pages == ImageSizeLimits.REFERRER_PAGES)) {
                throw ImageSizeLimits.tooManyReferrers();
            }
            if (next.isEmpty()) {
                return Optional.of(entries);
            }
            page = send(request.at(next.get()));
        }
    }

    /** Reads a blob of at most {@link ImageSizeLimits#DOCUMENT_BYTES} into memory. */
    byte[] smallBlob(OciDescriptor blob) {
        RegistryResponse response = expect(RegistryRequest.of("GET", uri("blobs/" + blob.digest())));
        digestOf(response, blob.digest());
        return response.body();
    }

    /** Completes a file that may hold the start of the blob. If resuming fails, the whole blob is requested once. */
    void blob(OciDescriptor blob, Path target) throws IOException {
        try (var download = new BlobDownloadFile(blob, target)) {
            RegistryRequest request =
                    RegistryRequest.of("GET", uri("blobs/" + blob.digest())).into(download);
            try {
                if (!download.isComplete()) {
                    expect(request);
                }
                download.verify();
            } catch (RegistryException e) {
                if (!download.wasResumed() || isOverloaded(e)) {
                    throw e;
                }
                download.stopResuming();
                expect(request);
                download.verify();
            }
        }
    }

    private static boolean isOverloaded(RegistryException failure) {
        return failure.getCause() instanceof HttpTimeoutException
                || (failure instanceof RegistryStatusException rejection && rejection.isRateLimit());
    }

    void upload(OciDescriptor blob, Path content) throws IOException {
        upload(blob, MoreFiles.asByteSource(content));
    }

    void upload(OciDescriptor blob, ByteSource content) {
        if (!head(blob).ok()) {
            finishUpload(startUpload(), blob, RequestContent.of(content));
        }
    }

    /** Passes a blob on as it arrives. A broken connection continues where it ended. */
    void stream(OciDescriptor blob, BlobForwarder target) {
        expect(RegistryRequest.of("GET", uri("blobs/" + blob.digest())).into(target));
    }

    /** A login that is refused is an error, so that the next one is tried. Other errors are left to the upload. */
    boolean hasBlob(OciDescriptor blob) {
        RegistryResponse response = head(blob);
        return (response.status() == 401 ? requireSuccess(response) : response).ok();
    }

    void requireBlob(OciDescriptor blob) {
        requireSuccess(head(blob));
    }

    private RegistryResponse head(OciDescriptor blob) {
        return send(RegistryRequest.of("HEAD", uri("blobs/" + blob.digest())));
    }

    /**
     * Asks the registry to link a blob from another of its repositories, which it may decline.
     *
     * @return where to upload the blob; empty if it was mounted
     */
    Optional<URI> mountOrStartUpload(OciDescriptor blob, Optional<ImageReference> holder) {
        if (holder.isPresent()) {
            String from = holder.get().repository();
            try {
                RegistryResponse response = send(
                        RegistryRequest.of("POST", uri("blobs/uploads/?mount=" + blob.digest() + "&from=" + from)),
                        scope() + " repository:" + from + ":pull");
                if (response.ok()) {
                    return response.status() == 201 ? Optional.empty() : Optional.of(response.location());
                }
            } catch (RegistryStatusException noTokenForBoth) {
                // An upload needs only this repository.
            }
        }
        return Optional.of(startUpload());
    }

    void finishUpload(URI upload, OciDescriptor blob, RequestContent content) {
        URI finish = URI.create(upload + (upload.getRawQuery() == null ? "?" : "&") + "digest=" + blob.digest());
        expect(RegistryRequest.of("PUT", finish).sending("application/octet-stream", content));
    }

    private URI startUpload() {
        return expect(RegistryRequest.of("POST", uri("blobs/uploads/"))).location();
    }

    void putManifest(String tag, byte[] manifest) {
        putManifest(tag, ImageManifest.OCI_MANIFEST, manifest);
    }

    void putManifest(String version, String mediaType, byte[] manifest) {
        expect(RegistryRequest.of("PUT", uri("manifests/" + version)).sending(mediaType, ByteSource.wrap(manifest)));
    }

    private static String digestOf(RegistryResponse manifest, String version) {
        if (manifest.header("Content-Type").contains("manifest.v1+prettyjws")) {
            throw ImageManifest.obsolete();
        }
        if (!Digests.isValid(version)) {
            return Digests.of(manifest.body());
        }
        try {
            if (!Digests.matches(new ByteArrayInputStream(manifest.body()), version)) {
                throw Digests.mismatch(version);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return version;
    }

    private RegistryRequest manifestRequest(String method, String version) {
        return RegistryRequest.of(method, uri("manifests/" + version)).with("Accept", ImageManifest.ACCEPTED);
    }

    private RegistryResponse expect(RegistryRequest request) {
        return requireSuccess(send(request));
    }

    private RegistryResponse requireSuccess(RegistryResponse response) {
        if (response.status() == 401
                && !RetryingTransport.sameOrigin(response.uri(), transport.origin(location.registry()))) {
            throw RegistryStatusException.afterRedirect(response.uri(), "which", response);
        }
        if (!response.ok()) {
            throw new RegistryStatusException("the registry", response, login);
        }
        return response;
    }

    private RegistryResponse send(RegistryRequest request) {
        return send(request, scope());
    }

    private String scope() {
        return "repository:" + location.repository() + ":" + actions;
    }

    private RegistryResponse send(RegistryRequest request, String scope) {
        return authenticator.send(
                request, new RegistryAuthenticator.Access(transport.origin(location.registry()), scope, login));
    }

    private URI uri(String path) {
        return transport.origin(location.registry()).resolve("/v2/" + location.repository() + "/" + path);
    }
}

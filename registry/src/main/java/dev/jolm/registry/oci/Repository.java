package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;

/** A client for one repository, using one login. Everything it reads is verified against its digest. */
final class Repository {
    private static final String DIGEST_HEADER = "Docker-Content-Digest";

    private final Transport transport;
    private final Authenticator authenticator;
    private final ImageReference location;
    private final String actions;
    private final Login login;

    /** @param actions {@code pull}, or {@code pull,push} */
    Repository(Transport transport, Authenticator authenticator, ImageReference place, String actions, Login login) {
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

    Login login() {
        return login;
    }

    /** Resolves a tag or digest to a digest. Uses HEAD, which rate limits do not count as a pull. */
    String digest(String version) {
        Response head = send(manifestRequest("HEAD", version));
        String claimed = head.header(DIGEST_HEADER);
        boolean pinned = Digests.isValid(version);
        if (head.ok() && Digests.isValid(claimed) && (!pinned || claimed.equals(version))) {
            return claimed;
        }
        // Only a GET carries the content, or the text of an error.
        return digestOf(expect(manifestRequest("GET", version)), version);
    }

    byte[] manifest(String digest) {
        Response response = expect(manifestRequest("GET", digest));
        digestOf(response, digest);
        return response.body();
    }

    void blob(Descriptor blob, Path target) throws IOException {
        expect(Request.of("GET", uri("blobs/" + blob.digest())).into(target, blob.size()));
        try (InputStream content = Files.newInputStream(target)) {
            verify(content, blob.digest());
        }
    }

    void upload(Descriptor blob, Path content) throws IOException {
        if (send(Request.of("HEAD", uri("blobs/" + blob.digest()))).ok()) {
            return;
        }
        URI upload = expect(Request.of("POST", uri("blobs/uploads/"))).location();
        URI finish = URI.create(upload + (upload.getRawQuery() == null ? "?" : "&") + "digest=" + blob.digest());
        expect(Request.of("PUT", finish).sending("application/octet-stream", BodyPublishers.ofFile(content)));
    }

    void putManifest(String tag, byte[] manifest) {
        expect(Request.of("PUT", uri("manifests/" + tag))
                .sending(ImageManifest.OCI_MANIFEST, BodyPublishers.ofByteArray(manifest)));
    }

    private static String digestOf(Response manifest, String version) {
        if (manifest.header("Content-Type").contains("manifest.v1+prettyjws")) {
            throw ImageManifest.obsolete();
        }
        if (!Digests.isValid(version)) {
            return Digests.of(manifest.body());
        }
        try {
            verify(new ByteArrayInputStream(manifest.body()), version);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return version;
    }

    private static void verify(InputStream content, String digest) throws IOException {
        if (!Digests.of(content, digest).equals(digest)) {
            throw new RegistryException(
                    "what the registry sent as " + digest + " does not match that digest;"
                            + " the registry or a proxy returned corrupt or altered content: push the image again, or use another registry");
        }
    }

    private Request manifestRequest(String method, String version) {
        return Request.of(method, uri("manifests/" + version)).with("Accept", ImageManifest.ACCEPTED);
    }

    private Response expect(Request request) {
        Response response = send(request);
        if (!response.ok()) {
            throw new Refusal("the registry", response, login);
        }
        return response;
    }

    private Response send(Request request) {
        String scope = "repository:" + location.repository() + ":" + actions;
        return authenticator.send(
                request, new Authenticator.Access(transport.origin(location.registry()), scope, login));
    }

    private URI uri(String path) {
        return transport.origin(location.registry()).resolve("/v2/" + location.repository() + "/" + path);
    }
}

package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;

/**
 * Answers registry requests from an {@link OciLayout}, as a registry without the referrers API would. Pulling,
 * verifying, signing and copying therefore treat an archive exactly like a registry, and use no network for it.
 */
final class OciLayoutTransport extends RetryingTransport {
    private static final Pattern PATH = Pattern.compile("/v2/(.+)/(manifests|blobs|referrers)/([^/]+)/?");
    private static final Pattern UPLOADED = Pattern.compile("digest=(.+)");
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]{1,127}/[\\w.+-]{1,127}");
    private static final byte[] NOTHING = {};

    private final OciLayout layout;

    OciLayoutTransport(OciLayout layout, RegistrySettings settings, RegistryTimeouts timeouts) {
        super(settings, timeouts, EgressPolicy.ANYWHERE);
        this.layout = layout;
    }

    @Override
    URI origin(String registry) {
        return URI.create("https://" + registry);
    }

    @Override
    RegistryResponse send(RegistryRequest request, URI origin, Function<URI, String> authorizations) {
        Matcher path = PATH.matcher(request.uri().getPath());
        if (!path.matches() || path.group(2).equals("referrers")) {
            return notFound(request);
        }
        String version = path.group(3);
        String image = request.uri().getAuthority() + "/" + path.group(1) + ":" + version;
        try {
            return switch (request.method() + " " + path.group(2)) {
                case "HEAD manifests", "GET manifests" -> manifest(request, image, version);
                case "PUT manifests" -> putManifest(request, image, version);
                case "HEAD blobs" -> layout.hasIntact(version) ? reply(request, 200) : notFound(request);
                case "GET blobs" -> blob(request, version);
                case "POST blobs" ->
                    reply(request, 202, "Location", request.uri().getPath());
                case "PUT blobs" -> putBlob(request);
                default -> notFound(request);
            };
        } catch (IOException e) {
            throw new RegistryException(layout.diskError(e), e);
        }
    }

    private RegistryResponse manifest(RegistryRequest request, String image, String version) throws IOException {
        Optional<String> digest = Digests.isValid(version) ? Optional.of(version) : layout.digestOf(image);
        if (digest.isEmpty() || (layout.isDestination() && !layout.hasIntact(digest.get()))) {
            return notFound(request);
        }
        try (InputStream file = layout.open(digest.get())) {
            byte[] content = file.readNBytes(ImageSizeLimits.DOCUMENT_BYTES);
            if (!Digests.matches(new ByteArrayInputStream(content), digest.get())) {
                throw layout.damaged(digest.get());
            }
            Headers headers = Headers.of("Docker-Content-Digest", digest.get(), "Content-Type", mediaType(content));
            return new RegistryResponse(request.uri(), 200, headers, content);
        }
    }

    /** A layout does not store the type of every manifest, but only OCI's formats may leave theirs out. */
    private static String mediaType(byte[] manifest) {
        JsonNode json = RegistryResponse.json(manifest);
        String declared = Json.text(json.path("mediaType"));
        if (MEDIA_TYPE.matcher(declared).matches()) {
            return declared;
        }
        return json.has("manifests") ? ImageManifest.OCI_INDEX : ImageManifest.OCI_MANIFEST;
    }

    private RegistryResponse blob(RegistryRequest request, String digest) throws IOException {
        if (!layout.hasIntact(digest)) {
            throw layout.damaged(digest);
        }
        try (InputStream file = layout.open(digest)) {
            BlobReceiver target = request.target();
            if (target == null) {
                return new RegistryResponse(
                        request.uri(), 200, Headers.of(), file.readNBytes(ImageSizeLimits.DOCUMENT_BYTES));
            }
            target.receive(200, file);
            return reply(request, 200);
        }
    }

    private RegistryResponse putManifest(RegistryRequest request, String image, String version) throws IOException {
        if (Digests.isValid(version)) {
            store(version, request.body());
        } else {
            var content = new ByteArrayOutputStream();
            request.body().writeTo(content);
            OciDescriptor manifest = OciDescriptor.of(mediaType(content.toByteArray()), content.toByteArray());
            store(manifest.digest(), request.body());
            layout.name(image, manifest);
        }
        return reply(request, 201);
    }

    private RegistryResponse putBlob(RegistryRequest request) throws IOException {
        Matcher digest = UPLOADED.matcher(request.uri().getQuery());
        if (!digest.find()) {
            return notFound(request);
        }
        store(digest.group(1), request.body());
        return reply(request, 201);
    }

    /** Only jolm writes here, and it has checked the digest. */
    private void store(String digest, RequestContent content) throws IOException {
        Path file = layout.partial(digest + "." + UUID.randomUUID());
        try {
            try (OutputStream out = Files.newOutputStream(file)) {
                content.writeTo(out);
            }
            layout.adopt(digest, file);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private static RegistryResponse notFound(RegistryRequest request) {
        return new RegistryResponse(request.uri(), 404, Headers.of(), "it is not in the archive".getBytes(UTF_8));
    }

    private static RegistryResponse reply(RegistryRequest request, int status, String... headers) {
        return new RegistryResponse(request.uri(), status, Headers.of(headers), NOTHING);
    }
}

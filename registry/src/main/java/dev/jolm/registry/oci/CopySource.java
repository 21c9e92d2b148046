package dev.jolm.registry.oci;

import static java.util.Objects.requireNonNull;

import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The repository that an image is copied from, with the login that can read it. */
record CopySource(RepositoryClient repository, Optional<OciLayout> archive) {

    /** A failure on this side of a copy, which trying another login for the destination would not fix. */
    static final class Failure extends RegistryException {
        private static final long serialVersionUID = 1L;

        Failure(RegistryException cause) {
            super(String.valueOf(cause.getMessage()), cause);
        }
    }

    /** Writes a blob as it arrives. An {@link IOException} comes from {@code out}. */
    void stream(OciDescriptor blob, OutputStream out) throws IOException {
        try {
            if (archive.isPresent()) {
                stream(archive.get(), blob, out);
            } else {
                repository.stream(blob, new BlobForwarder(blob, out, () -> Digests.mismatch(blob.digest())));
            }
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (RegistryException e) {
            throw new Failure(e);
        }
    }

    /** Completes a file that may hold the start of the blob. */
    void download(OciDescriptor blob, Path file) throws IOException {
        if (archive.isPresent()) {
            try (OutputStream out = Files.newOutputStream(file)) {
                stream(blob, out);
            }
            return;
        }
        try {
            repository.blob(blob, file);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (RegistryException e) {
            throw new Failure(e);
        }
    }

    /** A request to the layout would read the file twice, to check it before any of it is used. */
    private static void stream(OciLayout layout, OciDescriptor blob, OutputStream out) {
        try (InputStream file = layout.open(blob.digest())) {
            new BlobForwarder(blob, out, () -> layout.damaged(blob.digest())).receive(200, file);
        } catch (IOException e) {
            throw new RegistryException(layout.diskError(e), e);
        }
    }
}

package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The repository that images are copied to. Each request tries its logins in turn, because some may only read. */
final class CopyDestination {
    private final ImageReference repository;
    private final RepositoryLoginFinder finder;
    private final List<RepositoryClient> logins;

    CopyDestination(ImageReference repository, RepositoryLoginFinder finder, RegistryCredentials credentials) {
        this.repository = repository;
        this.finder = finder;
        this.logins = finder.toPush(repository, credentials);
    }

    ImageReference repository() {
        return repository;
    }

    /** For blobs that it holds and another repository lacks. */
    CopySource asSource(OciDescriptor blob) {
        return call(client -> {
            client.requireBlob(blob);
            return new CopySource(client, Optional.empty());
        });
    }

    <T> T call(Function<RepositoryClient, T> request) {
        try {
            return finder.firstToSucceed(repository, logins, request::apply);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RegistryException e) {
            throw e.getCause() instanceof CopySource.Failure atSource
                    ? atSource
                    : new RegistryException("at " + repository.name() + ", " + e.getMessage(), e);
        }
    }

    void run(Consumer<RepositoryClient> request) {
        call(client -> {
            request.accept(client);
            return true;
        });
    }
}

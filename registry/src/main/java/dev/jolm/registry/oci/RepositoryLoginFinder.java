package dev.jolm.registry.oci;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InterruptChecks;
import dev.jolm.registry.EgressAddressFilter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a repository and a login that give access to an image. */
final class RepositoryLoginFinder {
    /** Work on one repository. An {@link IOException} always means a disk error. */
    interface Task<T> {
        T run(RepositoryClient repository) throws IOException;
    }

    private final RetryingTransport transport;
    private final RegistryAuthenticator authenticator;
    private final List<RegistryMirror> mirrors;
    private final EgressPolicy egressPolicy;

    RepositoryLoginFinder(RegistrySettings settings, RegistryTimeouts timeouts, EgressPolicy egressPolicy) {
        this(settings, new RetryingTransport(settings, timeouts, egressPolicy), egressPolicy);
    }

    RepositoryLoginFinder(RegistrySettings settings, RetryingTransport transport, EgressPolicy egressPolicy) {
        this.egressPolicy = egressPolicy;
        this.transport = transport;
        this.authenticator = new RegistryAuthenticator(transport);
        this.mirrors = settings.mirrors();
    }

    /**
     * Each mirror of an image, or else its own registry, paired with each matching login. No connection is made yet.
     */
    List<RepositoryClient> toPull(ImageReference image, RegistryCredentials credentials) {
        List<ImageReference> places = RegistryMirror.locate(image, mirrors);
        String host = image.registry().replaceFirst(":[0-9]+$", "");
        if (places.contains(image) && EgressAddressFilter.isLoopback(host)) {
            // Otherwise the cache could serve the image, bypassing the check made on connect.
            egressPolicy.require(host, InetAddress.getLoopbackAddress());
        }
        return places.stream()
                .flatMap(place -> repositories(place, credentials, "pull"))
                .toList();
    }

    List<RepositoryClient> toPush(ImageReference image, RegistryCredentials credentials) {
        return repositories(image, credentials, "pull,push").toList();
    }

    /** The result from the first candidate that succeeds. If none does, reports the first failure of each location. */
    <T> T firstToSucceed(ImageReference image, List<RepositoryClient> candidates, Task<T> task) throws IOException {
        Map<ImageReference, RegistryException> failures = new LinkedHashMap<>();
        Set<ImageReference> hopeless = new HashSet<>();
        for (RepositoryClient repository : candidates) {
            ImageReference place = repository.location();
            if (hopeless.contains(place)) {
                continue;
            }
            try {
                return task.run(repository);
            } catch (NoCatalogException e) {
                throw e;
            } catch (RegistryException e) {
                InterruptChecks.check();
                if (e instanceof RegistryStatusException rejection && rejection.isAccessError()) {
                    failures.merge(place, e, (first, later) -> rejection.isNotFound() ? later : first);
                } else {
                    failures.put(place, e);
                    hopeless.add(place);
                    transport.forget(place.registry());
                }
            }
        }
        String message = failures.entrySet().stream()
                .map(failure -> (failure.getKey().equals(image)
                                ? ""
                                : "at the mirror " + failure.getKey().name() + ", ")
                        + failure.getValue().getMessage())
                .collect(joining(". Then "));
        throw new RegistryException(message, failures.values().iterator().next());
    }

    private Stream<RepositoryClient> repositories(
            ImageReference place, RegistryCredentials credentials, String actions) {
        return credentials.logins(place).stream()
                .map(login -> new RepositoryClient(transport, authenticator, place, actions, login));
    }
}

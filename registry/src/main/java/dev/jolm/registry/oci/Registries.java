package dev.jolm.registry.oci;

import static java.util.stream.Collectors.joining;

import dev.jolm.registry.Addresses;
import dev.jolm.registry.Reach;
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
final class Registries {
    /** Work on one repository. An {@link IOException} always means a disk error. */
    interface Task<T> {
        T run(Repository repository) throws IOException;
    }

    private final Transport transport;
    private final Authenticator authenticator;
    private final List<Mirror> mirrors;
    private final Reach reach;

    Registries(RegistrySettings settings, Patience timeouts, Reach reach) {
        this.reach = reach;
        this.transport = new Transport(settings, timeouts, reach);
        this.authenticator = new Authenticator(transport);
        this.mirrors = settings.mirrors();
    }

    /**
     * Each mirror of an image, or else its own registry, paired with each matching login. No connection is made yet.
     */
    List<Repository> toPull(ImageReference image, Credentials credentials) {
        List<ImageReference> places = Mirror.locate(image, mirrors);
        String host = image.registry().replaceFirst(":[0-9]+$", "");
        if (places.contains(image) && Addresses.isLoopback(host)) {
            // Otherwise the cache could serve the image, bypassing the check made on connect.
            reach.require(host, InetAddress.getLoopbackAddress());
        }
        return places.stream()
                .flatMap(place -> repositories(place, credentials, "pull"))
                .toList();
    }

    List<Repository> toPush(ImageReference image, Credentials credentials) {
        return repositories(image, credentials, "pull,push").toList();
    }

    /** The result from the first candidate that succeeds. If none does, reports the first failure of each location. */
    <T> T firstToSucceed(ImageReference image, List<Repository> candidates, Task<T> task) throws IOException {
        Map<ImageReference, RegistryException> failures = new LinkedHashMap<>();
        Set<ImageReference> hopeless = new HashSet<>();
        for (Repository repository : candidates) {
            ImageReference place = repository.location();
            if (hopeless.contains(place)) {
                continue;
            }
            try {
                return task.run(repository);
            } catch (NoCatalogException e) {
                throw e;
            } catch (RegistryException e) {
                if (e instanceof Refusal rejection && rejection.isAccessError()) {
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

    private Stream<Repository> repositories(ImageReference place, Credentials credentials, String actions) {
        return credentials.logins(place).stream()
                .map(login -> new Repository(transport, authenticator, place, actions, login));
    }
}

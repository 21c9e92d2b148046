package dev.jolm.manager.packages;

import dev.jolm.api.InputException;
import dev.jolm.manager.certificate.CaBundles;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.certificate.ServingCertificateIssuer;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The certificates that all replicas share. After a renewal, the previous one is served for half of its remaining
 * lifetime, so that the API server trusts the new CA well before it is used.
 */
record PackageApiCertificates(ServingCertificate current, Optional<ServingCertificate> previous) {
    private static final String PREVIOUS = "previous.";

    /** Empty if the Secret's data is not valid for these hosts. */
    static Optional<PackageApiCertificates> read(Map<String, String> data, List<String> hosts) {
        Map<String, String> earlier = new HashMap<>();
        data.forEach((key, value) -> {
            if (key.startsWith(PREVIOUS)) {
                earlier.put(key.substring(PREVIOUS.length()), value);
            }
        });
        return certificate(data, hosts)
                .map(current -> new PackageApiCertificates(current, certificate(earlier, hosts)));
    }

    /** The certificates to store now, renewed if due. */
    static PackageApiCertificates renewed(Optional<PackageApiCertificates> stored, List<String> hosts, Instant now) {
        Predicate<ServingCertificate> valid = one -> !now.isBefore(one.validFrom()) && now.isBefore(one.validUntil());
        return stored.filter(pair -> !pair.current.isDue(now))
                .map(pair -> new PackageApiCertificates(pair.current, pair.previous.filter(valid)))
                .orElseGet(() -> new PackageApiCertificates(
                        new ServingCertificateIssuer(now).issue(hosts),
                        stored.map(PackageApiCertificates::current).filter(valid)));
    }

    Map<String, String> data() {
        Map<String, String> data = new TreeMap<>(current.data());
        previous.ifPresent(earlier -> earlier.data().forEach((key, value) -> data.put(PREVIOUS + key, value)));
        // For clients other than the API server, such as Prometheus.
        data.put("ca.crt", caBundle());
        return data;
    }

    /** Base64-encoded. */
    String caBundle() {
        return CaBundles.withCa(
                CaBundles.withCa("", current.ca()),
                previous.map(ServingCertificate::ca).orElse(""));
    }

    /** The certificate to serve, given the CAs that the APIService trusts. */
    ServingCertificate serving(String trusted, Instant now) {
        boolean isKnown = CaBundles.withCa(trusted, current.ca()).equals(trusted);
        return previous.filter(earlier -> now.isBefore(isKnown ? switchTime(earlier) : earlier.validUntil()))
                .orElse(current);
    }

    /** The next time at which the stored or served certificate must change. */
    Optional<Instant> nextChange(Instant now) {
        return Stream.concat(
                        Stream.of(current.renewAt()),
                        previous.stream().flatMap(earlier -> Stream.of(switchTime(earlier), earlier.validUntil())))
                .filter(now::isBefore)
                .min(Comparator.naturalOrder());
    }

    private static Instant switchTime(ServingCertificate earlier) {
        return earlier.renewAt()
                .plus(Duration.between(earlier.renewAt(), earlier.validUntil()).dividedBy(2));
    }

    private static Optional<ServingCertificate> certificate(Map<String, String> data, List<String> hosts) {
        try {
            return Optional.of(ServingCertificate.read(data, hosts));
        } catch (InputException unusable) {
            return Optional.empty();
        }
    }
}

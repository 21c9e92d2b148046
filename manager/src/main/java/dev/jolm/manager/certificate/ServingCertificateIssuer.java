package dev.jolm.manager.certificate;

import dev.jolm.net.tls.CertificateKeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Issues serving certificates from a self-signed CA. The CA's key is never stored, so each renewal has a new CA. */
public final class ServingCertificateIssuer {
    private static final Duration LIFETIME = Duration.ofDays(730);
    private static final int MAX_COMMON_NAME_LENGTH = 64;

    private final Instant now;
    private final CertificateKeyPair ca;

    public ServingCertificateIssuer(Instant now) {
        this.now = now;
        String name = "CN=olm-selfsigned-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong());
        this.ca = CertificateKeyPair.selfSigned(new CertificateKeyPair.Template(name, List.of(), now, LIFETIME));
    }

    /** The first host is also the common name. */
    public ServingCertificate issue(List<String> hosts) {
        String name = "CN=" + hosts.get(0).substring(0, Math.min(hosts.get(0).length(), MAX_COMMON_NAME_LENGTH));
        return ServingCertificate.of(
                ca.issue(new CertificateKeyPair.Template(name, hosts, now, LIFETIME), CertificateKeyPair.Usage.SERVER),
                ca);
    }
}

package dev.jolm.manager.packages;

import dev.jolm.net.tls.CertificateKeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A CA that issues clients' certificates. */
public final class ClientCa {
    private static final Duration DAY = Duration.ofDays(1);

    private final CertificateKeyPair ca = CertificateKeyPair.selfSigned(template("CN=test-ca", DAY));

    public String pem() {
        return ca.certificatePem();
    }

    public CertificateKeyPair issue(String subject) {
        return issue(subject, DAY, CertificateKeyPair.Usage.CLIENT);
    }

    public CertificateKeyPair issue(String subject, Duration left, CertificateKeyPair.Usage usage) {
        return ca.issue(template(subject, left), usage);
    }

    private static CertificateKeyPair.Template template(String subject, Duration left) {
        return new CertificateKeyPair.Template(subject, List.of(), Instant.now().minus(DAY), DAY.plus(left));
    }
}

package dev.jolm.manager.packages;

import dev.jolm.net.tls.CertifiedKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A CA that issues clients' certificates. */
public final class ClientCa {
    private static final Duration DAY = Duration.ofDays(1);

    private final CertifiedKey ca = CertifiedKey.selfSigned(template("CN=test-ca", DAY));

    public String pem() {
        return ca.certificatePem();
    }

    public CertifiedKey issue(String subject) {
        return issue(subject, DAY, CertifiedKey.Usage.CLIENT);
    }

    public CertifiedKey issue(String subject, Duration left, CertifiedKey.Usage usage) {
        return ca.issue(template(subject, left), usage);
    }

    private static CertifiedKey.Template template(String subject, Duration left) {
        return new CertifiedKey.Template(subject, List.of(), Instant.now().minus(DAY), DAY.plus(left));
    }
}

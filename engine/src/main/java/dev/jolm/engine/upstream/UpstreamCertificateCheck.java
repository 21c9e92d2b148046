package dev.jolm.engine.upstream;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Upstream OLM's conditions for keeping a serving certificate, which are stricter than jolm's about its DNS names. */
public final class UpstreamCertificateCheck {
    private static final Duration RENEWAL_MARGIN = Duration.ofHours(24);

    private UpstreamCertificateCheck() {}

    /** Takes the certificates as they are in a Secret's data. */
    public static boolean isReused(String certificate, String ca, List<String> hosts, Instant now) {
        try {
            X509Certificate leaf = parse(certificate);
            X509Certificate issuer = parse(ca);
            leaf.verify(issuer.getPublicKey());
            Collection<List<?>> names = leaf.getSubjectAlternativeNames();
            return names != null
                    && names.stream()
                            .map(name -> String.valueOf(name.get(1)))
                            .toList()
                            .containsAll(hosts)
                    && Stream.of(leaf, issuer)
                            .allMatch(one -> !now.isBefore(one.getNotBefore().toInstant())
                                    && now.plus(RENEWAL_MARGIN)
                                            .isBefore(one.getNotAfter().toInstant()));
        } catch (GeneralSecurityException unusable) {
            return false;
        }
    }

    private static X509Certificate parse(String base64) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(
                        new ByteArrayInputStream(Base64.getDecoder().decode(base64)));
    }
}

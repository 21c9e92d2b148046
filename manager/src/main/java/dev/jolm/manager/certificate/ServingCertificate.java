package dev.jolm.manager.certificate;

import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.Pem;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A certificate with its key and its CA certificate.
 *
 * @param data the Secret's data, base64-encoded
 */
public record ServingCertificate(Map<String, String> data, Instant validFrom, Instant validUntil) {
    static final String CERTIFICATE = "tls.crt";
    static final String KEY = "tls.key";

    /** Despite its name, it holds the CA's certificate. */
    static final String CA = "olmCAKey";

    private static final Duration RENEWAL_MARGIN = Duration.ofDays(30);

    static ServingCertificate of(CertificateKeyPair issued, CertificateKeyPair ca) {
        return new ServingCertificate(
                Map.of(
                        CA, CaBundles.encode(ca.certificatePem()),
                        CERTIFICATE, CaBundles.encode(issued.certificatePem()),
                        KEY, CaBundles.encode(issued.keyPem())),
                issued.certificate().getNotBefore().toInstant(),
                issued.certificate().getNotAfter().toInstant());
    }

    /** Reads a Secret's data unchanged. Throws {@link InputException} if it is not valid for these hosts. */
    public static ServingCertificate read(Map<String, String> secret, List<String> hosts) {
        Map<String, String> data = new TreeMap<>();
        Stream.of(CERTIFICATE, KEY, CA).forEach(key -> data.put(key, secret.getOrDefault(key, "")));
        X509Certificate leaf =
                parse(data, CERTIFICATE, text -> Pem.certificates(text).get(0));
        X509Certificate ca = parse(data, CA, Pem::certificates).stream()
                .filter(candidate -> signed(candidate, leaf))
                .findFirst()
                .orElseThrow(() -> new InputException(CERTIFICATE + " was not issued by the CA in " + CA));
        if (!parse(data, CERTIFICATE, text -> names(leaf)).containsAll(hosts)) {
            throw new InputException(CERTIFICATE + " is not valid for all of " + hosts);
        }
        if (!parse(
                data,
                KEY,
                text -> new CertificateKeyPair(Pem.privateKey(text, leaf), List.of(leaf)).keyMatchesCertificate())) {
            throw new InputException(KEY + " does not match " + CERTIFICATE);
        }
        return new ServingCertificate(
                data,
                Collections.max(List.of(
                        leaf.getNotBefore().toInstant(), ca.getNotBefore().toInstant())),
                Collections.min(
                        List.of(leaf.getNotAfter().toInstant(), ca.getNotAfter().toInstant())));
    }

    /** When the certificate in a Secret's data expires; empty if the Secret holds none. */
    public static Optional<Instant> expiryOf(Map<String, String> secret) {
        try {
            X509Certificate leaf = parse(
                    secret,
                    CERTIFICATE,
                    text -> Pem.certificates(Pem.certificateBlocks(text).stream()
                                    .findFirst()
                                    .orElse(""))
                            .get(0));
            return Optional.of(leaf.getNotAfter().toInstant());
        } catch (InputException unreadable) {
            return Optional.empty();
        }
    }

    /** The CA's certificate, in PEM. */
    public String ca() {
        return CaBundles.decode(data.getOrDefault(CA, ""));
    }

    /** The key and the certificate, for a server in this process. */
    public CertificateKeyPair certifiedKey() {
        List<X509Certificate> chain = parse(data, CERTIFICATE, Pem::certificates);
        return new CertificateKeyPair(parse(data, KEY, text -> Pem.privateKey(text, chain.get(0))), chain);
    }

    public String caHash() {
        return Hashes.sha256(ca());
    }

    public Instant renewAt() {
        return validUntil.minus(RENEWAL_MARGIN);
    }

    public boolean isDue(Instant now) {
        return now.isBefore(validFrom) || !now.isBefore(renewAt());
    }

    /** Omits the private key. */
    @Override
    public String toString() {
        return "certificate valid until " + validUntil;
    }

    private interface Parser<T> {
        T parse(String text) throws GeneralSecurityException, IOException;
    }

    private static <T> T parse(Map<String, String> data, String key, Parser<T> parser) {
        try {
            return parser.parse(CaBundles.decode(data.getOrDefault(key, "")));
        } catch (GeneralSecurityException | IOException | IllegalArgumentException | IllegalStateException e) {
            throw new InputException(key + " is missing or unreadable", e);
        }
    }

    private static boolean signed(X509Certificate ca, X509Certificate leaf) {
        try {
            leaf.verify(ca.getPublicKey());
            return ca.getSubjectX500Principal().equals(leaf.getIssuerX500Principal());
        } catch (GeneralSecurityException other) {
            return false;
        }
    }

    private static List<String> names(X509Certificate leaf) throws GeneralSecurityException {
        Collection<List<?>> names = leaf.getSubjectAlternativeNames();
        return names == null
                ? List.of()
                : names.stream().map(name -> String.valueOf(name.get(1))).toList();
    }
}

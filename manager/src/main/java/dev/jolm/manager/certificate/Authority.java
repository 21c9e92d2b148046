package dev.jolm.manager.certificate;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A self-signed CA whose key is never stored, so each renewal has a new one. */
public final class Authority {
    private static final Duration LIFETIME = Duration.ofDays(730);
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);
    private static final int KEY_BITS = 256;
    private static final int SERIAL_BITS = 63;
    private static final int MAX_COMMON_NAME_LENGTH = 64;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final KeyPair keys = newKeys();
    private final BigInteger serial = newSerial();
    private final X500Name name = new X500Name("CN=olm-selfsigned-" + serial.toString(16));
    private final Instant validFrom;
    private final Instant validUntil;
    private final String certificate;

    public Authority(Instant now) {
        this.validFrom = now.truncatedTo(ChronoUnit.SECONDS).minus(CLOCK_SKEW);
        this.validUntil = now.truncatedTo(ChronoUnit.SECONDS).plus(LIFETIME);
        this.certificate = surely(() -> sign(begin(serial, name, keys)
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()))));
    }

    /** The first host is also the common name. */
    public ServingCertificate issue(List<String> hosts) {
        KeyPair own = newKeys();
        var subject = new X500Name("CN="
                + hosts.get(0).substring(0, Math.min(hosts.get(0).length(), MAX_COMMON_NAME_LENGTH)));
        var names = new GeneralNames(hosts.stream()
                .map(host -> new GeneralName(GeneralName.dNSName, host))
                .toArray(GeneralName[]::new));
        String leaf = surely(() -> sign(begin(newSerial(), subject, own)
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(keys.getPublic()))
                .addExtension(Extension.subjectAlternativeName, false, names)));
        return new ServingCertificate(
                Map.of(
                        ServingCertificate.CA,
                        Pem.encode(certificate),
                        ServingCertificate.CERTIFICATE,
                        Pem.encode(leaf),
                        ServingCertificate.KEY,
                        Pem.encode(surely(() -> sec1(own)))),
                validFrom,
                validUntil);
    }

    private X509v3CertificateBuilder begin(BigInteger number, X500Name subject, KeyPair subjectKeys) {
        return new X509v3CertificateBuilder(
                name, number, Date.from(validFrom), Date.from(validUntil), subject, publicPart(subjectKeys));
    }

    private String sign(X509v3CertificateBuilder builder) throws OperatorCreationException, IOException {
        return Pem.block(
                "CERTIFICATE",
                builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                        .getEncoded());
    }

    /** The form that upstream writes. It has to name the curve, which the JDK's own encoding leaves to an outer layer. */
    private static String sec1(KeyPair keys) throws IOException {
        BigInteger secret = ((java.security.interfaces.ECPrivateKey) keys.getPrivate()).getS();
        return Pem.block(
                "EC PRIVATE KEY",
                new ECPrivateKey(KEY_BITS, secret, publicPart(keys).getPublicKeyData(), SECObjectIdentifiers.secp256r1)
                        .getEncoded());
    }

    private static SubjectPublicKeyInfo publicPart(KeyPair keys) {
        return SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded());
    }

    private static KeyPair newKeys() {
        return surely(() -> {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"), RANDOM);
            return generator.generateKeyPair();
        });
    }

    private static BigInteger newSerial() {
        return new BigInteger(SERIAL_BITS, RANDOM).setBit(0);
    }

    private interface Cryptography<T> {
        T run() throws GeneralSecurityException, OperatorCreationException, IOException;
    }

    private static <T> T surely(Cryptography<T> work) {
        try {
            return work.run();
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException("this Java runtime cannot make ECDSA P-256 certificates", e);
        }
    }
}

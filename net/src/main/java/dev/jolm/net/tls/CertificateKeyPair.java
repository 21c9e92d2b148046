package dev.jolm.net.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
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
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/**
 * A private key with its certificate. Generated keys are ECDSA P-256.
 *
 * @param chain the key's own certificate first
 */
public record CertificateKeyPair(PrivateKey key, List<X509Certificate> chain) {
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);
    private static final int KEY_BITS = 256;
    private static final int SERIAL_BITS = 63;
    private static final SecureRandom RANDOM = new SecureRandom();

    public enum Usage {
        SERVER,
        CLIENT
    }

    /**
     * The contents of a certificate.
     *
     * @param subject such as {@code O=dev,CN=carol}
     * @param hosts DNS names and IP addresses
     * @param issued the certificate is valid from an hour earlier, to allow for clock skew
     */
    public record Template(String subject, List<String> hosts, Instant issued, Duration lifetime) {}

    /** A self-signed CA. If it has hosts, it can also be used as a server or client certificate. */
    public static CertificateKeyPair selfSigned(Template template) {
        return generate(
                template,
                null,
                (certificate, publicKey) -> certificate
                        .addExtension(
                                Extension.keyUsage,
                                true,
                                new KeyUsage(KeyUsage.keyCertSign
                                        | (template.hosts.isEmpty() ? 0 : KeyUsage.digitalSignature)))
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                        .addExtension(
                                Extension.subjectKeyIdentifier,
                                false,
                                new JcaX509ExtensionUtils().createSubjectKeyIdentifier(publicKey)));
    }

    /** A self-signed certificate for this machine's loopback address and any further hosts, valid for a year. */
    public static CertificateKeyPair forLoopback(String commonName, String... moreHosts) {
        List<String> hosts = Stream.concat(Stream.of("localhost", "127.0.0.1"), Stream.of(moreHosts))
                .toList();
        return selfSigned(new Template("CN=" + commonName, hosts, Instant.now(), Duration.ofDays(365)));
    }

    /** A new key, with a certificate that this CA signs. */
    public CertificateKeyPair issue(Template template, Usage usage) {
        KeyPurposeId purpose = usage == Usage.SERVER ? KeyPurposeId.id_kp_serverAuth : KeyPurposeId.id_kp_clientAuth;
        return generate(
                template,
                this,
                (certificate, publicKey) -> certificate
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                        .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose))
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                        .addExtension(
                                Extension.authorityKeyIdentifier,
                                false,
                                new JcaX509ExtensionUtils()
                                        .createAuthorityKeyIdentifier(
                                                certificate().getPublicKey())));
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    public String certificatePem() {
        try {
            return Pem.block("CERTIFICATE", certificate().getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot encode a certificate", e);
        }
    }

    /** A generated key in SEC 1, as upstream OLM writes it. That form names the curve, which the JDK's does not. */
    public String keyPem() {
        var publicKey =
                SubjectPublicKeyInfo.getInstance(certificate().getPublicKey().getEncoded());
        var sec1 = new org.bouncycastle.asn1.sec.ECPrivateKey(
                KEY_BITS, ((ECPrivateKey) key).getS(), publicKey.getPublicKeyData(), SECObjectIdentifiers.secp256r1);
        try {
            return Pem.block("EC PRIVATE KEY", sec1.getEncoded());
        } catch (IOException e) {
            throw new IllegalStateException("cannot encode a key", e);
        }
    }

    public boolean keyMatchesCertificate() throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] proof = signature.sign();
        signature.initVerify(certificate().getPublicKey());
        return signature.verify(proof);
    }

    /** Never shows the key. */
    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().getName();
    }

    private interface Extensions {
        void addTo(X509v3CertificateBuilder certificate, PublicKey key) throws IOException, GeneralSecurityException;
    }

    private static CertificateKeyPair generate(
            Template template, @Nullable CertificateKeyPair issuer, Extensions extensions) {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"), RANDOM);
            KeyPair keys = generator.generateKeyPair();
            var subject = new X500Name(template.subject);
            Instant issued = template.issued.truncatedTo(ChronoUnit.SECONDS);
            var certificate = new X509v3CertificateBuilder(
                    issuer == null
                            ? subject
                            : X500Name.getInstance(issuer.certificate()
                                    .getSubjectX500Principal()
                                    .getEncoded()),
                    new BigInteger(SERIAL_BITS, RANDOM).setBit(0),
                    Date.from(issued.minus(CLOCK_SKEW)),
                    Date.from(issued.plus(template.lifetime)),
                    subject,
                    SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded()));
            extensions.addTo(certificate, keys.getPublic());
            if (!template.hosts.isEmpty()) {
                certificate.addExtension(Extension.subjectAlternativeName, false, alternativeNames(template.hosts));
            }
            var signer = new JcaContentSignerBuilder("SHA256withECDSA")
                    .build(issuer == null ? keys.getPrivate() : issuer.key);
            return new CertificateKeyPair(
                    keys.getPrivate(),
                    List.of(new JcaX509CertificateConverter().getCertificate(certificate.build(signer))));
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException("this Java runtime cannot generate ECDSA P-256 certificates", e);
        }
    }

    private static GeneralNames alternativeNames(List<String> hosts) {
        return new GeneralNames(hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new));
    }
}

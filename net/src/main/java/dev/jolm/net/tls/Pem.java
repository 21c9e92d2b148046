package dev.jolm.net.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Certificates and keys as PEM text. */
public final class Pem {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");
    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([^-]+)-----END ");
    private static final int LINE_LENGTH = 64;
    private static final int INTEGER = 0x02;
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;

    private Pem() {}

    /** The PEM block of each certificate, unparsed. Keys and other text are skipped. */
    public static List<String> certificateBlocks(String text) {
        return CERTIFICATE.matcher(text).results().map(MatchResult::group).toList();
    }

    /** @throws CertificateException if there is none, or one is malformed */
    public static List<X509Certificate> certificates(String text) throws CertificateException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (String block : certificateBlocks(text)) {
            certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block.getBytes(UTF_8))));
        }
        if (certificates.isEmpty()) {
            throw new CertificateException("no certificate");
        }
        return certificates;
    }

    /**
     * The first key in the text, in PKCS #1, PKCS #8 or SEC 1 format. It does not use Bouncy Castle, whose signed jars
     * are slow to load.
     *
     * @param certificate the key's certificate, which gives its algorithm
     */
    public static PrivateKey privateKey(String text, X509Certificate certificate) throws GeneralSecurityException {
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new InvalidKeySpecException("no private key");
        }
        PublicKey publicKey = certificate.getPublicKey();
        try {
            byte[] key = Base64.getMimeDecoder().decode(block.group(2));
            if (block.group(1) != null) {
                // Java reads only PKCS #8, which wraps the older formats.
                key = der(SEQUENCE, der(INTEGER, new byte[1]), algorithmOf(publicKey), der(OCTET_STRING, key));
            }
            return KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(key));
        } catch (InvalidKeySpecException | IllegalArgumentException e) {
            throw new InvalidKeySpecException("the private key is malformed or does not match the certificate", e);
        }
    }

    /** The AlgorithmIdentifier, a short value with which the encoded sequence begins. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] info = key.getEncoded();
        int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
        return Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        var value = new ByteArrayOutputStream();
        value.write(tag);
        if (length > 0xff) {
            value.write(0x82);
            value.write(length >> 8);
        } else if (length > 0x7f) {
            value.write(0x81);
        }
        value.write(length);
        Stream.of(parts).forEach(value::writeBytes);
        return value.toByteArray();
    }

    public static String block(String type, byte[] der) {
        String lines = Base64.getMimeEncoder(LINE_LENGTH, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + type + "-----\n" + lines + "\n-----END " + type + "-----\n";
    }
}

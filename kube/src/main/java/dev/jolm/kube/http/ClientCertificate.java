package dev.jolm.kube.http;

import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.Pem;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** A user's certificate and key. {@link CertificateKeyPair} would load Bouncy Castle at the start of every command. */
public record ClientCertificate(List<X509Certificate> chain, PrivateKey key) {

    public static ClientCertificate parse(String certificatePem, String keyPem) throws GeneralSecurityException {
        List<X509Certificate> chain = Pem.certificates(certificatePem);
        return new ClientCertificate(chain, Pem.privateKey(keyPem, chain.get(0)));
    }

    /** Slow, so only for explaining a failure. */
    public boolean hasMatchingKey() {
        try {
            return new CertificateKeyPair(key, chain).keyMatchesCertificate();
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** Never shows the key. */
    @Override
    public String toString() {
        return chain.get(0).getSubjectX500Principal().getName();
    }
}

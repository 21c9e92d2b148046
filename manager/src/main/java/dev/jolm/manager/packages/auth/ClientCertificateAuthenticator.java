package dev.jolm.manager.packages.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.net.tls.Pem;
import dev.jolm.net.tls.TlsContextFactory;
import java.net.URLDecoder;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Authenticates by client certificate and front-proxy headers, using one version of the API server's ConfigMap. */
final class ClientCertificateAuthenticator {
    static final ClientCertificateAuthenticator NOBODY = new ClientCertificateAuthenticator(Map.of());

    private static final Logger LOG = LoggerFactory.getLogger(ClientCertificateAuthenticator.class);

    private final @Nullable X509TrustManager clients;
    private final @Nullable X509TrustManager proxies;
    private final List<String> proxyNames;
    private final List<String> nameHeaders;
    private final List<String> uidHeaders;
    private final List<String> groupHeaders;
    private final List<String> extraPrefixes;

    /** @throws InputException if one of its lists is malformed */
    ClientCertificateAuthenticator(Map<String, String> data) {
        clients = trustManager(data, "client-ca-file");
        proxies = trustManager(data, "requestheader-client-ca-file");
        proxyNames = list(data, "requestheader-allowed-names");
        nameHeaders = list(data, "requestheader-username-headers");
        uidHeaders = list(data, "requestheader-uid-headers");
        groupHeaders = list(data, "requestheader-group-headers");
        extraPrefixes = list(data, "requestheader-extra-headers-prefix");
    }

    /** The user in a front proxy's headers, or else the certificate's subject. */
    Optional<UserInfo> identify(List<X509Certificate> chain, HttpFields headers) {
        if (chain.isEmpty()) {
            return Optional.empty();
        }
        // Like Kubernetes, take the last of several common names.
        String commonName = subject(chain.get(0), BCStyle.CN).stream().reduce("", (first, last) -> last);
        Optional<String> proxied = values(headers, nameHeaders).findFirst();
        if (proxied.isPresent()
                && (proxyNames.isEmpty() || proxyNames.contains(commonName))
                && verifies(proxies, chain)) {
            return Optional.of(UserInfo.authenticated(
                    proxied.get(),
                    values(headers, uidHeaders).findFirst().orElse(""),
                    values(headers, groupHeaders).toList(),
                    extra(headers)));
        }
        return !commonName.isEmpty() && verifies(clients, chain)
                ? Optional.of(UserInfo.authenticated(commonName, "", subject(chain.get(0), BCStyle.O), Map.of()))
                : Optional.empty();
    }

    private Map<String, List<String>> extra(HttpFields headers) {
        Map<String, List<String>> extra = new TreeMap<>();
        for (String prefix : extraPrefixes) {
            headers.getFieldNamesCollection().stream()
                    .filter(header -> header.regionMatches(true, 0, prefix, 0, prefix.length()))
                    .forEach(header -> extra.put(
                            unescaped(header.substring(prefix.length()).toLowerCase(Locale.ROOT)),
                            values(headers, List.of(header)).toList()));
        }
        return extra;
    }

    private static String unescaped(String key) {
        try {
            return URLDecoder.decode(key.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException malformed) {
            return key;
        }
    }

    /** Jetty reads headers as Latin-1, and Kubernetes writes them as UTF-8. */
    private static Stream<String> values(HttpFields headers, List<String> names) {
        return names.stream()
                .flatMap(name -> headers.getValuesList(name).stream())
                .filter(value -> !value.isEmpty())
                .map(value -> new String(value.getBytes(ISO_8859_1), UTF_8));
    }

    private static List<String> subject(X509Certificate certificate, ASN1ObjectIdentifier type) {
        return Arrays.stream(X500Name.getInstance(
                                certificate.getSubjectX500Principal().getEncoded())
                        .getRDNs())
                .flatMap(part -> Arrays.stream(part.getTypesAndValues()))
                .filter(attribute -> attribute.getType().equals(type))
                .flatMap(attribute ->
                        attribute.getValue() instanceof ASN1String text ? Stream.of(text.getString()) : Stream.empty())
                .toList();
    }

    /** An empty list of allowed names allows any name, so a malformed list must not be treated as empty. */
    private static List<String> list(Map<String, String> data, String key) {
        String text = data.getOrDefault(key, "");
        JsonNode list = Json.parse(text.isBlank() ? "[]" : text);
        if (!list.isArray() && !list.isNull()) {
            throw new InputException(key + " must be a JSON list");
        }
        return Json.texts(list);
    }

    /** Whether the chain is currently valid for client authentication. */
    private static boolean verifies(@Nullable X509TrustManager trust, List<X509Certificate> chain) {
        if (trust == null) {
            return false;
        }
        try {
            // The JDK does not check the dates of a certificate that is its own CA.
            chain.get(0).checkValidity();
            trust.checkClientTrusted(
                    chain.toArray(X509Certificate[]::new),
                    chain.get(0).getPublicKey().getAlgorithm());
            return true;
        } catch (CertificateException e) {
            LOG.debug("The certificate is not valid for these CAs: {}", e.getMessage());
            return false;
        }
    }

    /** Null if the CA bundle is empty or unreadable. */
    private static @Nullable X509TrustManager trustManager(Map<String, String> data, String key) {
        String bundle = data.getOrDefault(key, "");
        try {
            return bundle.isBlank() ? null : TlsContextFactory.trustManager(Pem.certificates(bundle));
        } catch (CertificateException e) {
            LOG.warn(
                    "Cannot read the API server's {}, so certificates from its CAs are rejected: {}",
                    key,
                    e.getMessage());
            return null;
        }
    }
}

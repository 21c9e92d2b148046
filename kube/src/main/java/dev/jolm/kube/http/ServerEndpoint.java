package dev.jolm.kube.http;

import dev.jolm.api.InputException;
import dev.jolm.kube.config.KubeconfigEntry;
import dev.jolm.net.proxy.ProxyConfig;
import dev.jolm.net.tls.Pem;
import dev.jolm.net.tls.TlsContextFactory;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.X509TrustManager;

/**
 * A server and the way to it.
 *
 * @param path the prefix of every request, without a final slash
 * @param tlsServerName replaces the host in TLS, unless it is empty
 */
public record ServerEndpoint(
        String url,
        boolean isSecure,
        String host,
        int port,
        String path,
        String tlsServerName,
        X509TrustManager trust,
        Optional<ProxyConfig> proxy) {
    private static final String AUTHORITY = "certificate-authority";

    /** {@link java.net.URI} rejects hosts that kubectl accepts, such as those with an underscore. */
    private static final Pattern URL = Pattern.compile("(?:(?<scheme>(?i)https?)://)?"
            + "(?<authority>(?<host>\\[[^\\]]+]|[^\\s:/@?#]+)(?::(?<port>[0-5]?\\d{1,4}|6[0-5]\\d{3}))?)"
            + "(?<path>/[^\\s?#]*?)??/*(?:[?#].*)?");

    public static ServerEndpoint of(KubeconfigEntry cluster, Map<String, String> environment) {
        Matcher url = URL.matcher(cluster.text("server"));
        if (!url.matches()) {
            throw cluster.invalid("server is not a URL", "use https://HOST:PORT");
        }
        Optional<String> authorities = cluster.fileOrData(AUTHORITY);
        boolean insecure = cluster.flag("insecure-skip-tls-verify");
        String scheme = Objects.toString(url.group("scheme"), "http").toLowerCase(Locale.ROOT);
        boolean secure = scheme.equals("https");
        String host = url.group("host");
        int port = Integer.parseInt(Objects.toString(url.group("port"), secure ? "443" : "80"));
        String path = Objects.toString(url.group("path"), "");
        return new ServerEndpoint(
                scheme + "://" + url.group("authority") + path,
                secure,
                host,
                port,
                path,
                cluster.text("tls-server-name"),
                // Without TLS to the server, its settings do not apply to an HTTPS proxy either.
                trust(cluster, authorities.filter(any -> secure), secure && insecure, environment),
                cluster.has("proxy-url")
                        ? Optional.of(ProxyConfig.parse(cluster.text("proxy-url"))
                                .orElseThrow(() -> cluster.invalid(
                                        "proxy-url is not a valid proxy URL", "use http://, https:// or socks5://")))
                        : ProxyConfig.forHost(
                                host, port, secure ? "HTTPS_PROXY" : "HTTP_PROXY", environment, InputException::new));
    }

    private static X509TrustManager trust(
            KubeconfigEntry cluster, Optional<String> authorities, boolean insecure, Map<String, String> environment) {
        if (insecure && authorities.isPresent()) {
            throw cluster.invalid("insecure-skip-tls-verify is not allowed with a " + AUTHORITY, "remove one");
        }
        try {
            return insecure
                    ? TlsContextFactory.TRUST_ALL
                    : TlsContextFactory.trustManager(
                            authorities.isPresent()
                                    ? Pem.certificates(authorities.get())
                                    : TlsContextFactory.systemAuthorities(environment));
        } catch (GeneralSecurityException e) {
            throw cluster.invalid(
                    "cannot load the root certificates: " + e.getMessage(), "give " + AUTHORITY + " as PEM");
        }
    }
}

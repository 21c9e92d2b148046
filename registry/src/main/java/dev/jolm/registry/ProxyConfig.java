package dev.jolm.registry;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A proxy configured by an environment variable.
 *
 * @param user empty if the proxy needs no authentication
 */
public record ProxyConfig(String scheme, String host, int port, String user, String password) {

    /**
     * The proxy for a host, according to {@code variable} and {@code NO_PROXY} in upper or lower case. Loopback is
     * never proxied.
     */
    public static Optional<ProxyConfig> forHost(
            String host, int port, String variable, Map<String, String> environment) {
        String url = lookUp(variable, environment);
        if (url.isEmpty() || EgressAddressFilter.isLoopback(host)) {
            return Optional.empty();
        }
        boolean exempt = Splitter.onPattern("[,\\s]")
                .omitEmptyStrings()
                .splitToStream(lookUp("NO_PROXY", environment).toLowerCase(Locale.ROOT))
                .anyMatch(rule -> covers(rule, host.toLowerCase(Locale.ROOT), port));
        return exempt ? Optional.empty() : Optional.of(parse(url, variable));
    }

    public boolean isSocks() {
        return scheme.startsWith("socks5");
    }

    private static String lookUp(String variable, Map<String, String> environment) {
        String upper = environment.getOrDefault(variable, "").strip();
        return upper.isEmpty()
                ? environment
                        .getOrDefault(variable.toLowerCase(Locale.ROOT), "")
                        .strip()
                : upper;
    }

    private static ProxyConfig parse(String url, String variable) {
        // The value may contain a password, so neither the message nor a cause includes it.
        var malformed = new RegistryException(
                variable + " is not a valid proxy URL; use http://HOST:PORT or http://USER:PASSWORD@HOST:PORT");
        URI uri;
        try {
            uri = new URI(url.contains("://") ? url : "http://" + url);
        } catch (URISyntaxException e) {
            throw malformed;
        }
        String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
        if (uri.getHost() == null || !Set.of("http", "socks5", "socks5h").contains(scheme)) {
            throw malformed;
        }
        String[] account = Objects.toString(uri.getUserInfo(), "").split(":", 2);
        int usualPort = scheme.equals("http") ? 80 : 1080;
        return new ProxyConfig(
                scheme,
                uri.getHost(),
                uri.getPort() < 0 ? usualPort : uri.getPort(),
                account[0],
                account.length > 1 ? account[1] : "");
    }

    private static boolean covers(String rule, String host, int port) {
        if (rule.equals("*")) {
            return true;
        }
        try {
            if (rule.contains("/")) {
                return EgressAddressFilter.literal(host)
                        .filter(address -> inRange(address, rule))
                        .isPresent();
            }
            HostAndPort exempt = HostAndPort.fromString(rule);
            return exempt.getPortOrDefault(port) == port && coversHost(exempt.getHost(), host);
        } catch (IllegalArgumentException unreadable) {
            // Other programs read this variable too, and may support formats that jolm does not.
            return false;
        }
    }

    private static boolean coversHost(String pattern, String host) {
        if (EgressAddressFilter.literal(pattern).isPresent()) {
            return EgressAddressFilter.literal(pattern).equals(EgressAddressFilter.literal(host));
        }
        String domain = pattern.startsWith("*.") ? pattern.substring(1) : pattern;
        return domain.startsWith(".") ? host.endsWith(domain) : host.equals(domain) || host.endsWith("." + domain);
    }

    private static boolean inRange(InetAddress address, String cidr) {
        int slash = cidr.indexOf('/');
        byte[] bits = address.getAddress();
        int freeBits = bits.length * Byte.SIZE - Integer.parseInt(cidr.substring(slash + 1));
        return EgressAddressFilter.literal(cidr.substring(0, slash))
                .map(InetAddress::getAddress)
                .filter(network -> network.length == bits.length)
                .filter(network ->
                        new BigInteger(1, network).xor(new BigInteger(1, bits)).bitLength() <= freeBits)
                .isPresent();
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}

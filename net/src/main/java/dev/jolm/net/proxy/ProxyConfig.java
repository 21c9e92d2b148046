package dev.jolm.net.proxy;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A proxy. The environment variables follow Go's rules, as in kubectl and containerd.
 *
 * @param user empty if the proxy needs no authentication
 */
public record ProxyConfig(String scheme, String host, int port, String user, String password) {
    /** {@link java.net.URI} rejects what Go accepts: an underscore in the host, and an at sign in the password. */
    private static final Pattern URL = Pattern.compile("(?:(?<scheme>(?i)https?|socks5h?)://|(?!\\w+://))"
            + "(?:(?<account>(?:[\\w\\-.:~!$&'()*+,;=@]|%\\p{XDigit}{2})*)@)?"
            + "(?<host>\\[[^\\]]+]|[^\\s:/@?#]+)(?::(?<port>\\d{1,5}))?(?:[/?#].*)?");

    private static final int MAX_PORT = 65_535;

    /**
     * The proxy for a host, according to {@code variable} and {@code NO_PROXY} in upper or lower case. Loopback is
     * never proxied.
     *
     * @param malformed makes the exception for a value that is not a proxy's URL
     */
    public static Optional<ProxyConfig> forHost(
            String host,
            int port,
            String variable,
            Map<String, String> environment,
            Function<String, RuntimeException> malformed) {
        String url = lookUp(variable, environment);
        if (url.isEmpty() || host.equals("localhost") || IpLiterals.isLoopback(host)) {
            return Optional.empty();
        }
        boolean exempt = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(lookUp("NO_PROXY", environment).toLowerCase(Locale.ROOT))
                .anyMatch(rule -> covers(rule, host.toLowerCase(Locale.ROOT), port));
        // The value may contain a password, so the message does not include it.
        return exempt
                ? Optional.empty()
                : Optional.of(
                        parse(url)
                                .orElseThrow(
                                        () -> malformed.apply(
                                                variable
                                                        + " is not a valid proxy URL; use http://HOST:PORT or http://USER:PASSWORD@HOST:PORT")));
    }

    /** Empty if the text is not the URL of a proxy. */
    public static Optional<ProxyConfig> parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String scheme = Objects.toString(parts.group("scheme"), "http").toLowerCase(Locale.ROOT);
        String usualPort = switch (scheme) {
            case "http" -> "80";
            case "https" -> "443";
            default -> "1080";
        };
        int port = Integer.parseInt(Objects.toString(parts.group("port"), usualPort));
        String[] account = Objects.toString(parts.group("account"), "").split(":", 2);
        return port > MAX_PORT
                ? Optional.empty()
                : Optional.of(new ProxyConfig(
                        scheme,
                        parts.group("host"),
                        port,
                        decode(account[0]),
                        account.length > 1 ? decode(account[1]) : ""));
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    /** Whether the connection to the proxy itself uses TLS. */
    public boolean isSecure() {
        return scheme.equals("https");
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

    private static boolean covers(String rule, String host, int port) {
        if (rule.equals("*")) {
            return true;
        }
        try {
            if (rule.contains("/")) {
                return IpLiterals.parse(host)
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
        if (IpLiterals.parse(pattern).isPresent()) {
            return IpLiterals.parse(pattern).equals(IpLiterals.parse(host));
        }
        String domain = pattern.startsWith("*.") ? pattern.substring(1) : pattern;
        return domain.startsWith(".") ? host.endsWith(domain) : host.equals(domain) || host.endsWith("." + domain);
    }

    private static boolean inRange(InetAddress address, String cidr) {
        int slash = cidr.indexOf('/');
        byte[] bits = address.getAddress();
        int freeBits = bits.length * Byte.SIZE - Integer.parseInt(cidr.substring(slash + 1));
        return IpLiterals.parse(cidr.substring(0, slash))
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

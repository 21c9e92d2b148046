package dev.jolm.registry;

import com.google.common.base.Throwables;
import dev.jolm.api.UntrustedTextFormatter;
import java.io.EOFException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Describes a connection failure in words that are stable across retries. */
public final class ConnectionErrorFormatter {
    private static final Pattern VOLATILE_TEXT = Pattern.compile("\\[id: [^]]*]|\\S*/[0-9a-f.:\\[\\]]+:[0-9]+");

    private ConnectionErrorFormatter() {}

    public static String describe(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        Throwable root = chain.get(chain.size() - 1);
        String words = Objects.toString(root.getMessage(), "");
        if (root instanceof RegistryException) {
            return words;
        }
        if (chain.stream()
                .anyMatch(e -> e instanceof UnknownHostException || e instanceof UnresolvedAddressException)) {
            return "no such host";
        }
        if (chain.stream().anyMatch(HttpConnectTimeoutException.class::isInstance) || words.contains("timed out")) {
            return "connection timed out";
        }
        if (words.contains("Connection refused")
                || (words.isEmpty() && chain.stream().anyMatch(ConnectException.class::isInstance))) {
            return "connection refused";
        }
        return words.isEmpty() || root instanceof EOFException
                ? "connection closed"
                : UntrustedTextFormatter.shorten(
                        UntrustedTextFormatter.oneLine(VOLATILE_TEXT
                                .matcher(UntrustedTextFormatter.shorten(words, 2000))
                                .replaceAll("")
                                .strip()),
                        300);
    }
}

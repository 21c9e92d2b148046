package dev.jolm.kube.http;

import java.io.EOFException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.client.HttpResponseException;

/** Says why a request got no response, in words that stay the same across retries. */
public final class ConnectionFailures {
    private ConnectionFailures() {}

    public static String describe(Throwable failure) {
        String cause = "no response";
        for (Throwable next = failure; next != null; next = next.getCause()) {
            if (next instanceof OutOfMemoryError error) {
                throw error;
            } else if (next instanceof SocketTimeoutException || next instanceof TimeoutException) {
                return "timed out";
            } else if (next instanceof UnknownHostException) {
                return "unknown host";
            } else if (next instanceof EOFException || next instanceof ClosedChannelException) {
                return "the connection was closed";
            } else if (next instanceof HttpResponseException refused && refused.getCause() == null) {
                return "the proxy answered HTTP " + refused.getResponse().getStatus();
            } else if (next instanceof CertificateExpiredException || next instanceof CertificateNotYetValidException) {
                return "its certificate has expired or is not yet valid";
            } else if (next instanceof CertPathBuilderException || next instanceof CertPathValidatorException) {
                cause = "its certificate is signed by an unknown authority";
            } else if (next instanceof ConnectException && "Connection refused".equals(next.getMessage())) {
                return "connection refused";
            } else if (next.getMessage() != null && !cause.startsWith("its certificate")) {
                // Jetty's messages may end with a dump of its objects.
                cause = next.getMessage().replaceFirst("(?s)\\s*\\S*@[0-9a-f]{4,}.*|\\.$", "");
            }
        }
        return cause;
    }
}

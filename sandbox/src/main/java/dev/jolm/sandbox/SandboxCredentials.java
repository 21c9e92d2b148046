package dev.jolm.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;

/** The keys, certificates and tokens of one sandbox. */
final class SandboxCredentials {
    static final String CONTEXT = "jolm-sandbox";
    static final String ADMIN = "admin";
    static final String MANAGER = "manager";
    static final String CONTROLLERS = "controllers";

    private static final SecureRandom RANDOM = new SecureRandom();

    private final CertificateKeyPair server = CertificateKeyPair.forLoopback(CONTEXT);
    private final Map<String, String> tokens = Map.of(ADMIN, newToken(), MANAGER, newToken(), CONTROLLERS, newToken());

    private static String newToken() {
        byte[] token = new byte[24];
        RANDOM.nextBytes(token);
        return HexFormat.of().formatHex(token);
    }

    /** Writes what the API server needs, and gives the flags that point to it. */
    List<String> apiServerFlags(SandboxDirectory sandboxDirectory) {
        CertificateKeyPair accounts = CertificateKeyPair.forLoopback("service-accounts");
        CertificateKeyPair proxy = CertificateKeyPair.forLoopback("front-proxy");
        Path proxyCertificate = sandboxDirectory.write("front-proxy.crt", proxy.certificatePem());
        String users = tokens.keySet().stream()
                .map(user -> String.join(",", token(user), user, user, "system:masters\n"))
                .collect(joining());
        return List.of(
                "--tls-cert-file=" + sandboxDirectory.write("server.crt", server.certificatePem()),
                "--tls-private-key-file=" + sandboxDirectory.write("server.key", server.keyPem()),
                "--client-ca-file=" + sandboxDirectory.write("client-ca.crt", server.certificatePem()),
                "--token-auth-file=" + sandboxDirectory.write("tokens.csv", users),
                "--service-account-issuer=" + CONTEXT,
                "--service-account-key-file=" + sandboxDirectory.write("accounts.crt", accounts.certificatePem()),
                "--service-account-signing-key-file=" + sandboxDirectory.write("accounts.key", accounts.keyPem()),
                "--proxy-client-cert-file=" + proxyCertificate,
                "--proxy-client-key-file=" + sandboxDirectory.write("front-proxy.key", proxy.keyPem()),
                "--requestheader-client-ca-file=" + proxyCertificate,
                "--requestheader-allowed-names=front-proxy",
                "--requestheader-username-headers=X-Remote-User",
                "--requestheader-group-headers=X-Remote-Group",
                "--requestheader-extra-headers-prefix=X-Remote-Extra-");
    }

    /** For clients that trust this sandbox's API server alone. */
    SSLContext clientTls() {
        return TlsContextFactory.trusting(server.chain());
    }

    CertificateKeyPair authority() {
        return server;
    }

    String token(String user) {
        return requireNonNull(tokens.get(user));
    }

    /** It refers to no other file, so it can be copied. */
    String kubeconfig(String user, String address) {
        String authority =
                Base64.getEncoder().encodeToString(server.certificatePem().getBytes(UTF_8));
        return """
                apiVersion: v1
                kind: Config
                current-context: %1$s
                contexts:
                - name: %1$s
                  context: {cluster: %1$s, user: %1$s-%2$s, namespace: default}
                clusters:
                - name: %1$s
                  cluster:
                    server: %3$s
                    certificate-authority-data: %4$s
                users:
                - name: %1$s-%2$s
                  user: {token: "%5$s"}
                """.formatted(CONTEXT, user, address, authority, token(user));
    }
}

package dev.jolm.kube;

import static dev.jolm.kube.KubectlComparison.base64;
import static dev.jolm.kube.KubectlComparison.whoAmI;
import static dev.jolm.sandbox.Fixtures.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.Pem;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares with kubectl how jolm logs in. The plugins and the OIDC issuer are stand-ins. */
@ExtendWith(SandboxExtension.class)
class CredentialsIT {
    private static final String V1 = "client.authentication.k8s.io/v1";
    private static final String PLUGIN = "exec: {apiVersion: <V1>, interactiveMode: Never, command: ./plugin}";
    private static final String FILES = "client-certificate: user.crt, client-key: user.key";

    private final Sandbox sandbox = SandboxExtension.sandbox();
    private KubectlComparison clients;

    @TempDir
    Path home;

    @BeforeEach
    void prepare() throws IOException {
        clients = new KubectlComparison(sandbox, home);
        clients.define("V1", V1);
        clients.write(".kube/token", " <MANAGER>\n");
        plugin("reply '\"token\": \"<MANAGER>\"'");
    }

    /** In the script, {@code reply} prints an ExecCredential with the given fields of its status. */
    private void plugin(String commands) throws IOException {
        clients.script(".kube/plugin", """
                cd "$(dirname "$0")"
                echo run >>runs
                reply() { printf '{"kind": "ExecCredential", "apiVersion": "%s", "status": {%s}}' "${API:-<V1>}" "$1"; }
                """ + commands);
    }

    private List<String> lines(String name) throws IOException {
        return Files.readAllLines(home.resolve(".kube").resolve(name));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            tokenFile: token                          ; manager
            tokenFile: token, token: '<ADMIN>'        ; manager
            tokenFile: absent, token: '<ADMIN>'       ; admin
            tokenFile: absent                         ; error: absent: no such file
            token: wrong                              ; error: Unauthorized
            token: '<ADMIN>', username: a             ; error: more than one authentication method
            client-certificate: ca.crt                ; error: client-key-data or client-key
            client-certificate: ca.crt, client-key: token ; error: key
            token: '<ADMIN>', as: carol, as-uid: '7', as-groups: [a, b], as-user-extra: {example.com/why: [x, z]} ; carol
            token: '<ADMIN>', as: José, as-groups: [運用]  ; José
            token: '<ADMIN>', as-groups: [a]          ; error: without impersonating a user
            ``                                        ; error: EOF|has no credentials
            auth-provider: {name: gcp}                ; error: gcp auth plugin has been removed
            exec: {apiVersion: <V1>, interactiveMode: IfAvailable, command: ../.kube/plugin} ; manager
            exec: {apiVersion: <V1>beta1, command: ./plugin, env: [{name: API, value: <V1>beta1}]} ; manager
            exec: {apiVersion: <V1>, interactiveMode: Never, command: absent}, token: '<ADMIN>' ; admin
            exec: {apiVersion: <V1>, interactiveMode: Never, command: absent, installHint: Get it} ; error: (?s)absent (was )?not found.*Get it
            exec: {apiVersion: <V1>, interactiveMode: Never, command: ./token} ; error: permission denied
            exec: {apiVersion: <V1>, interactiveMode: Always, command: ./plugin} ; error: standard input is not a terminal
            exec: {apiVersion: <V1>, command: ./plugin}       ; error: interactiveMode
            exec: {apiVersion: <V1>alpha1, command: ./plugin} ; error: invalid apiVersion
            exec: {apiVersion: <V1>beta1, command: ./plugin}  ; error: is configured to use API version
            """)
    void userFields(String user, String expected) throws Exception {
        clients.kubeconfig("", user);

        clients.bothGive(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            echo 'Refreshing...' >&2; cat; reply '"token": "<ADMIN>"'      ~ admin
            reply '"token": "<ADMIN>", "expirationTimestamp": "2001-01-01T00:00:00+01:00"' ~ admin
            printf 'apiVersion: <V1>\\nkind: ExecCredential\\nstatus: {token: "<ADMIN>"}' ~ admin
            reply '"token": "<ADMIN>"'; exit 3                             ~ error: failed with exit code 3
            echo '{"token": "<ADMIN>'                                      ~ error: decoding stdout|did not print an ExecCredential
            reply ''                                                       ~ error: n.t return a token
            reply '"clientKeyData": "a", "token": "<ADMIN>"'               ~ error: only (a )?certificate or (a )?key, not both
            reply '"token": "wrong"'                                       ~ error: provide credentials|Unauthorized
            """)
    void pluginOutput(String commands, String expected) throws Exception {
        plugin(commands);
        clients.kubeconfig("", PLUGIN);

        clients.bothGive(expected);
    }

    @Test
    void aPluginGetsTheSameArgumentsAndEnvironment() throws Exception {
        plugin("""
                printf '[%s]' "$@" "$OWN" "$INHERITED" >>arguments; echo >>arguments
                printf '%s\\n' "$KUBERNETES_EXEC_INFO" | grep . >>info
                reply '"token": "<ADMIN>"'""");
        clients.environment.put("INHERITED", "kept");
        clients.environment.put("OWN", "replaced");
        clients.kubeconfig(
                "tls-server-name: localhost, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]",
                """
                exec: {apiVersion: <V1>, interactiveMode: IfAvailable, provideClusterInfo: true, command: sh,
                  args: ['%s/.kube/plugin', 'two words', '$HOME; "*"', ''], env: [{name: OWN, value: 'a b'}]}""".formatted(home));

        clients.bothAre("admin");

        assertThat(lines("arguments")).hasSize(2).containsOnly("[two words][$HOME; \"*\"][][a b][kept]");
        assertThat(Json.parse(lines("info").get(1)))
                .isEqualTo(Json.parse(lines("info").get(0)));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void inATerminalAPluginCanAskTheUser() throws Exception {
        plugin("""
                case $KUBERNETES_EXEC_INFO in *'"interactive":true'*) echo 'Your token?' >&2; read -r token ;; esac
                reply "\\"token\\": \\"$token\\"\"""");
        clients.kubeconfig("", PLUGIN.replace("Never", "Always"));

        for (String command : List.of("kubectl auth whoami", clients.jolmWhoAmICommand())) {
            Process terminal = clients.start("script", "-qec", command + " | cat", "/dev/null");
            try (var keyboard = terminal.getOutputStream()) {
                keyboard.write((clients.managerToken + "\n").getBytes(UTF_8));
                keyboard.flush();
                assertThat(new String(terminal.getInputStream().readAllBytes(), UTF_8))
                        .contains("Your token?", "manager");
            }
        }
    }

    @Test
    void aPluginRunsAgainOnlyAfterExpiryOrRejection() throws Exception {
        plugin("""
                case $(grep -c . runs) in
                  1) reply '"token": "<ADMIN>", "expirationTimestamp": "2001-01-01T00:00:00Z"' ;;
                  2) reply '"token": "revoked"' ;;
                  3) exit 1 ;;
                  4) reply '"token": "revoked"' ;;
                  *) reply '"token": "<MANAGER>", "expirationTimestamp": "2999-01-01T00:00:00Z"' ;;
                esac""");
        clients.kubeconfig("", PLUGIN);

        try (KubeClient kube = clients.connect()) {
            assertThat(user(kube)).isEqualTo("admin");
            assertThatThrownBy(() -> user(kube))
                    .isInstanceOfSatisfying(
                            ApiException.class,
                            e -> assertThat(e.isLoginFailure()).isTrue())
                    .hasMessageContaining("exit code 1");
            assertThat(user(kube)).isEqualTo("manager");
            assertThat(user(kube)).isEqualTo("manager");
            assertThat(lines("runs")).hasSize(5);
        }
    }

    @Test
    void aSlowPluginKeepsNeitherADeadlineNorTheWriteFenceWaiting() throws Exception {
        plugin("mkfifo gate; cat gate; reply '\"token\": \"<ADMIN>\"'");
        clients.kubeconfig("", PLUGIN);
        Path gate = home.resolve(".kube/gate");
        var leading = new AtomicBoolean(true);

        try (KubeClient kube = clients.connect()) {
            var delete = CompletableFuture.runAsync(
                    () -> kube.writingWhile(leading::get)
                            .delete(BuiltInTypes.CONFIG_MAP, new ObjectKey("default", "absent")),
                    task -> new Thread(task).start());
            eventually().until(() -> Files.exists(gate));
            assertThatThrownBy(kube.withTotalTimeout(Duration.ofMillis(50))::version)
                    .hasMessageStartingWith("timed out waiting for the credentials");
            leading.set(false);
            Files.writeString(gate, "");

            assertThatThrownBy(delete::join).hasMessageContaining("not the leader");
            assertThat(lines("runs")).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "RSA, 2048, RSA PRIVATE KEY",
        "RSA, 2048, PRIVATE KEY",
        "EC, 256, PRIVATE KEY",
        "EC, 384, PRIVATE KEY",
        "Ed25519, 255, PRIVATE KEY"
    })
    void keyFormats(String algorithm, int bits, String format) throws Exception {
        var generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        KeyPair keys = generator.generateKeyPair();
        byte[] certificate = new JcaX509v3CertificateBuilder(
                        sandbox.authority().certificate(),
                        BigInteger.ONE,
                        Date.from(Instant.now().minusSeconds(60)),
                        Date.from(Instant.now().plusSeconds(3600)),
                        new X500Principal("CN=carol"),
                        keys.getPublic())
                .build(new JcaContentSignerBuilder("SHA256withECDSA")
                        .build(sandbox.authority().key()))
                .getEncoded();
        byte[] key = keys.getPrivate().getEncoded();
        if (format.startsWith("RSA")) {
            key = PrivateKeyInfo.getInstance(key).getPrivateKey().getOctets();
        }
        clients.kubeconfig(
                "",
                "client-certificate-data: %s, client-key-data: %s"
                        .formatted(base64(Pem.block("CERTIFICATE", certificate)), base64(Pem.block(format, key))));

        clients.bothAre("carol");
    }

    @Test
    void aCertificateFromAnotherCaIsRejectedAndItsReplacementIsUsed() throws Exception {
        writeFiles(issue(CertificateKeyPair.forLoopback("other"), "mallory"));
        clients.kubeconfig("", FILES);
        clients.bothFail("Unauthorized");

        try (KubeClient kube = clients.connect()) {
            assertThatThrownBy(() -> user(kube)).hasMessage("Unauthorized");
            writeFiles(issue(sandbox.authority(), "carol"));
            assertThat(user(kube)).isEqualTo("carol");
        }
        clients.bothAre("carol");

        clients.write(".kube/user.key", issue(sandbox.authority(), "dave").keyPem());
        clients.bothFail("private key does not match");
    }

    @Test
    void aPluginsNewCertificateGetsNewConnections() throws Exception {
        plugin("reply \"$(cat status)\"");
        clients.kubeconfig("", PLUGIN);
        writeStatus(issue(sandbox.authority(), "carol"));
        clients.bothAre("carol");

        try (KubeClient kube = clients.connect()) {
            assertThat(user(kube)).isEqualTo("carol");
            writeStatus(issue(sandbox.authority(), "dave"));
            assertThat(user(kube)).isEqualTo("dave");
        }
    }

    /** The ID token is a ServiceAccount's, which the API server accepts as it is. */
    @Test
    void anExpiredOidcTokenIsRenewedAndSavedForTheOtherClient() throws Exception {
        String namespace = Fixtures.namespace(sandbox.kube());
        sandbox.kube().create(BuiltInTypes.SERVICE_ACCOUNT, BuiltInTypes.SERVICE_ACCOUNT.newObject(namespace, "oidc"));
        String token = sandbox.kube()
                .post(BuiltInTypes.SERVICE_ACCOUNT, new ObjectKey(namespace, "oidc"), "token", Json.object())
                .at("/status/token")
                .asText();
        String user = "system:serviceaccount:" + namespace + ":oidc";
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String url = "http://127.0.0.1:" + issuer.getAddress().getPort();
        issuer.createContext("/", exchange -> {
            try (exchange) {
                String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                requests.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("Authorization") + " " + form);
                ObjectNode reply = form.isEmpty()
                        ? Json.object().put("token_endpoint", url + "/token/?p=1")
                        : Json.object()
                                .put("access_token", "a")
                                .put("id_token", token)
                                .put("refresh_token", "second");
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(reply.toString().getBytes(UTF_8));
            }
        });
        issuer.start();
        try {
            String expired = """
                    auth-provider: {name: oidc, config: {idp-issuer-url: '%s/realm', client-id: cli, client-secret: s,
                      id-token: a.eyJleHAiOjF9.b, refresh-token: first}}""".formatted(url);
            clients.kubeconfig("", expired);
            clients.kubectlIs(user);
            Path file = clients.kubeconfig("", expired);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
            clients.jolmIs(user);
            clients.bothAre(user);

            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
            assertThat(requests).hasSize(4).endsWith(requests.get(0), requests.get(1));
            JsonNode saved = Yaml.read(file).get(0).json().at("/users/0/user/auth-provider/config");
            assertThat(saved.path("refresh-token").asText()).isEqualTo("second");
        } finally {
            issuer.stop(0);
        }
    }

    private static String user(KubeClient kube) {
        return whoAmI(kube).path("username").asText();
    }

    private static CertificateKeyPair issue(CertificateKeyPair authority, String user) {
        return authority.issue(
                new CertificateKeyPair.Template("CN=" + user, List.of(), Instant.now(), Duration.ofHours(1)),
                CertificateKeyPair.Usage.CLIENT);
    }

    /** The key is in SEC 1, after a block of parameters, as OpenSSL writes it. */
    private void writeFiles(CertificateKeyPair user) throws IOException {
        clients.write(".kube/user.crt", user.certificatePem());
        clients.write(
                ".kube/user.key",
                "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n" + user.keyPem());
    }

    private void writeStatus(CertificateKeyPair user) throws IOException {
        String status = Json.object()
                .put("clientCertificateData", user.certificatePem())
                .put("clientKeyData", user.keyPem())
                .put("expirationTimestamp", "2001-01-01T00:00:00Z")
                .toString();
        clients.write(".kube/status", status.substring(1, status.length() - 1));
    }
}

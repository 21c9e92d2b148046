package dev.jolm.kube;

import static dev.jolm.kube.KubectlComparison.whoAmI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.ApiServerTestProxy;
import dev.jolm.testkit.ApiServerTestProxy.Call;
import dev.jolm.testkit.ApiServerTestProxy.Reply;
import dev.jolm.testkit.TunnelProxy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares with kubectl how jolm finds a kubeconfig and reaches its server. */
@ExtendWith(SandboxExtension.class)
class KubeconfigIT {
    private final Sandbox sandbox = SandboxExtension.sandbox();
    private KubectlComparison clients;

    @TempDir
    Path home;

    @BeforeEach
    void prepare() throws IOException {
        clients = new KubectlComparison(sandbox, home);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            certificate-authority: ../.kube/ca.crt                        ; admin
            certificate-authority: '', certificate-authority-data: <CA>   ; admin
            certificate-authority: '', insecure-skip-tls-verify: true, tls-server-name: other ; admin
            server: '<SERVER>/'                                           ; admin
            server: '127.0.0.1:<PORT>'                                    ; error: BadRequest|HTTP 400
            tls-server-name: localhost                                    ; admin
            tls-server-name: other.invalid                                ; error: other.invalid
            certificate-authority: ''                                     ; error: signed by (an )?unknown authority
            certificate-authority: other.crt                              ; error: signed by (an )?unknown authority
            certificate-authority: absent.crt                             ; error: absent.crt: no such file
            certificate-authority: config                                 ; error: load (the )?root certificates
            certificate-authority-data: <CA>                              ; error: are both specified
            certificate-authority: '', certificate-authority-data: '!'    ; error: base64
            insecure-skip-tls-verify: true                                ; error: insecure.* is not allowed
            proxy-url: 'ftp://127.0.0.1:<PORT>'                           ; error: proxy-url
            """)
    void clusterFields(String cluster, String expected) throws Exception {
        clients.write(".kube/other.crt", CertificateKeyPair.forLoopback("other").certificatePem());
        clients.kubeconfig(cluster, "token: '<ADMIN>'");

        clients.bothGive(expected);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void withoutAnAuthorityTheSystemsAreTrusted() throws Exception {
        clients.kubeconfig("certificate-authority: ''", "token: '<ADMIN>'");
        clients.environment.put("SSL_CERT_FILE", home + "/.kube/ca.crt");

        clients.bothAre("admin");

        clients.write(".kube/other.crt", CertificateKeyPair.forLoopback("other").certificatePem());
        clients.kubeconfig("certificate-authority: other.crt", "token: '<ADMIN>'");
        clients.bothFail("signed by (an )?unknown authority");
    }

    @Test
    void theFirstFileThatDefinesANameWinsAndItsPathsAreRelativeToIt() throws Exception {
        Path first = clients.write("a/first", """
                current-context: mine
                users: [{name: test, user: {tokenFile: token}}]
                """);
        clients.write("a/token", "<MANAGER>\n");
        Path second = clients.write("b/second", """
                {"contexts": [{"name": "mine", "context": {"cluster": "test", "user": "test", "namespace": "team"}}]}
                """);
        Path last = clients.kubeconfig("", "token: '<ADMIN>', as: never-merged-in");
        Path empty = clients.write("empty", "");
        clients.environment.put(
                "KUBECONFIG",
                String.join(File.pathSeparator, home + "/absent", "", "" + empty, "" + first, "" + second, "" + last));

        clients.bothAre("manager");
        try (KubeClient kube = clients.connect()) {
            assertThat(kube.defaultNamespace()).isEqualTo("team");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            current-context: test ; current-context: gone            ; context.*gone
            users: [              ; users: [{name: test, user: {}},  ; duplicate name "test"
            users: [              ; users: [[                        ; \\.kube/config
            user: test            ; user: gone                       ; EOF|"gone" .* is not defined
            """)
    void brokenFiles(String text, String replacement, String cause) throws Exception {
        Path file = clients.kubeconfig("", "token: '<ADMIN>'");
        Files.writeString(file, Files.readString(file).replace(text, replacement));

        clients.bothFail(cause);
    }

    /** kubectl has no way to be given another ServiceAccount directory. */
    @Test
    void aPodUsesItsServiceAccountAndFollowsItsToken() throws Exception {
        clients.write("serviceaccount/ca.crt", sandbox.authority().certificatePem());
        clients.write("serviceaccount/namespace", "olm\n");
        clients.write("serviceaccount/token", "expired");
        clients.environment.put("KUBERNETES_SERVICE_HOST", clients.server.getHost());
        clients.environment.put("KUBERNETES_SERVICE_PORT", String.valueOf(clients.server.getPort()));

        try (KubeClient kube = clients.connect()) {
            assertThat(kube.defaultNamespace()).isEqualTo("olm");
            assertThatThrownBy(() -> whoAmI(kube)).hasMessage("Unauthorized");
            clients.write("serviceaccount/token", "<MANAGER>");
            assertThat(whoAmI(kube).path("username").asText()).isEqualTo("manager");
        }
        clients.kubeconfig("", "token: '<ADMIN>'");
        clients.jolmIs("admin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            http://        ; CONNECT api.invalid:443
            http://u:p%40@ ; (?is)CONNECT api.invalid:443.*Proxy-Authorization: Basic dTpwQA==
            https://       ; CONNECT api.invalid:443
            socks5://      ; SOCKS api.invalid:443
            socks5://u:p@  ; SOCKS u:p@api.invalid:443
            """)
    void proxyUrlTakesPrecedenceOverTheEnvironment(String start, String request) throws Exception {
        ServerSocketFactory listeners = start.startsWith("https")
                ? TlsContextFactory.create(sandbox.authority(), TlsContextFactory.TRUST_ALL)
                        .getServerSocketFactory()
                : ServerSocketFactory.getDefault();
        try (var proxy = new TunnelProxy(clients.server.getPort(), listeners)) {
            clients.environment.put("NO_PROXY", "*");
            clients.kubeconfig(
                    "server: 'https://api.invalid', tls-server-name: localhost, proxy-url: '%s'"
                            .formatted(start + proxy.address()),
                    "token: '<ADMIN>'");

            clients.kubectlIs("admin");
            int byKubectl = proxy.requests().size();
            clients.jolmIs("admin");

            assertThat(byKubectl).isPositive();
            assertThat(proxy.requests())
                    .hasSize(byKubectl + 1)
                    .allSatisfy(seen -> assertThat(seen).containsPattern(request));

            // The certificate is valid for the proxy's address, but not for the server's name.
            clients.kubeconfig(
                    "server: 'https://api.invalid', proxy-url: '%s'".formatted(start + proxy.address()),
                    "token: '<ADMIN>'");
            clients.bothFail("(not|matching) api.invalid");
        }
    }

    /** To Go, LOCALHOST is a name like any other. It is the only such name that is sure to lead to loopback. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            LOCALHOST   ; HTTPS_PROXY ; NO_PROXY ; ''                        ; true
            LOCALHOST   ; https_proxy ; NO_PROXY ; ''                        ; true
            LOCALHOST   ; HTTP_PROXY  ; NO_PROXY ; ''                        ; false
            LOCALHOST   ; ALL_PROXY   ; NO_PROXY ; ''                        ; false
            localhost   ; HTTPS_PROXY ; NO_PROXY ; ''                        ; false
            127.0.0.1   ; HTTPS_PROXY ; NO_PROXY ; ''                        ; false
            LOCALHOST   ; HTTPS_PROXY ; no_proxy ; *                         ; false
            LOCALHOST   ; HTTPS_PROXY ; NO_PROXY ; *.svc, ,10.0.0.0/8 , localhost ; false
            LOCALHOST   ; HTTPS_PROXY ; NO_PROXY ; localhost:<PORT>          ; false
            LOCALHOST   ; HTTPS_PROXY ; NO_PROXY ; localhost:1,.localhost,*.localhost,host,a localhost ; true
            api_1.invalid ; HTTPS_PROXY ; NO_PROXY ; *.svc                   ; true
            """)
    void proxyVariables(String host, String variable, String exempting, String exempt, boolean proxied)
            throws Exception {
        try (var proxy = new TunnelProxy(clients.server.getPort())) {
            clients.environment.put(variable, proxy.address());
            clients.environment.put(exempting, clients.expand(exempt));
            clients.kubeconfig("server: 'https://" + host + ":<PORT>', tls-server-name: localhost", "token: '<ADMIN>'");

            clients.bothAre("admin");

            assertThat(proxy.requests().stream().anyMatch(seen -> seen.contains("Go-http")))
                    .isEqualTo(proxied);
            assertThat(proxy.requests().stream().anyMatch(seen -> seen.contains("jolm")))
                    .isEqualTo(proxied);
        }
    }

    /** The proxy also rejects credentials, which must not travel over plain HTTP. */
    @Test
    void aGatewayWithAPathPrefixAsksForRetries() throws Exception {
        String prefix = "/k8s/clusters/c-1";
        var calls = new AtomicInteger();
        ApiServerTestProxy.Interceptor gateway = (call, way) -> {
            if (!call.target().startsWith(prefix + "/apis/")) {
                return Reply.failure(404, "NotFound");
            }
            if (calls.incrementAndGet() % 11 != 0) {
                return Reply.failure(429, "TooManyRequests").with("Retry-After", "0");
            }
            // kubectl speaks Protobuf, which this proxy cannot carry.
            call.headers().putAll(Map.of("Accept", "application/json", "Content-Type", "application/json"));
            return way.forward(new Call(call.method(), call.target().substring(prefix.length()), call.headers(), "{}"));
        };
        try (var proxy = new ApiServerTestProxy(sandbox.managerKubeconfig(), gateway, () -> {})) {
            Path file = proxy.writeKubeconfig(home);
            Files.writeString(file, Files.readString(file).replaceFirst("server: .*", "$0" + prefix + "/"));
            clients.environment.put("KUBECONFIG", file.toString());

            clients.bothAre("manager");

            assertThat(calls).hasValue(22);
        }
    }

    @Test
    void aServerThatKeepsAskingForRetriesGetsTen() throws Exception {
        var calls = new AtomicInteger();
        ApiServerTestProxy.Interceptor busy = (call, way) -> {
            if (!call.target().contains("/v1/selfsubjectreviews")) {
                return Reply.failure(404, "NotFound");
            }
            calls.incrementAndGet();
            return Reply.failure(429, "TooManyRequests").with("Retry-After", "0");
        };
        try (var proxy = new ApiServerTestProxy(sandbox.kubeconfig(), busy, () -> {})) {
            clients.environment.put("KUBECONFIG", proxy.writeKubeconfig(home).toString());

            clients.bothFail("injected TooManyRequests");

            assertThat(calls).hasValue(22);
        }
    }
}

package dev.jolm.sandbox.binaries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlPlaneBinariesTest {
    private static final String KUBERNETES = "/k8s/v1.34.3/bin/linux/arm64/";
    private static final String ETCD = "etcd-v3.6.5-linux-arm64";
    private static final String MAKE_PROGRAMS = """
            PATH=/usr/bin:/bin
            mkdir -p "$4/bin" && cd "$4/bin" && touch etcd kube-apiserver kube-controller-manager && chmod +x *
            """;

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, byte[]> published = new ConcurrentHashMap<>();
    private final List<String> progress = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private Optional<KubernetesRelease> release = Optional.empty();

    @BeforeEach
    void serve() throws IOException {
        environment.put("HOME", home.toString());
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = published.get(exchange.getRequestURI().getPath());
                exchange.sendResponseHeaders(body == null ? 404 : 200, 0);
                exchange.getResponseBody().write(body == null ? new byte[0] : body);
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void theChosenFolderComesFirst() throws IOException {
        Path chosen = folder("JOLM_KUBE_BIN", "", "etcd", "kube-apiserver", "kube-controller-manager");
        folder("PATH", "", "etcd", "kube-apiserver", "kube-controller-manager");

        assertThat(locate().etcd()).hasParent(chosen);
    }

    @Test
    void aChosenFolderThatLacksProgramsIsAnError() throws IOException {
        Path chosen = folder("JOLM_KUBE_BIN", "", "kube-apiserver");
        folder("PATH", "", "etcd", "kube-apiserver", "kube-controller-manager");

        assertThatThrownBy(this::locate)
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(
                        "JOLM_KUBE_BIN is " + chosen + ", which has no executable etcd, kube-controller-manager;");
    }

    @Test
    void thePathCompletesKubebuildersAssets() throws IOException {
        Path assets = folder("KUBEBUILDER_ASSETS", "", "etcd", "kube-apiserver");
        Path path = folder("PATH", "", "etcd", "kube-controller-manager");

        assertThat(locate())
                .isEqualTo(new ControlPlaneBinaries(
                        assets.resolve("etcd"),
                        assets.resolve("kube-apiserver"),
                        path.resolve("kube-controller-manager")));
    }

    @Test
    void condaInstallsOnceHoweverManyAsk() throws IOException {
        folder("PATH", "echo \"$*\" >> \"$HOME/calls\"\n" + MAKE_PROGRAMS, "mamba");
        ExecutorService threads = Executors.newCachedThreadPool();

        var found = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(this::locate, threads))
                .toList();

        assertThat(found)
                .allSatisfy(binaries -> assertThat(binaries.join().etcd()).isExecutable());
        assertThat(Files.readAllLines(home.resolve("calls")))
                .singleElement()
                .asString()
                .endsWith("--channel conda-forge kubernetes-server=1.34 etcd");
        assertThat(progress).singleElement().asString().contains("from conda-forge with mamba");
        threads.shutdown();
    }

    @Test
    void aChosenVersionIsInstalledBesideOthersAndIsNotTakenFromThePath() throws IOException {
        folder(
                "PATH",
                "echo \"$*\" >> \"$HOME/calls\"\n" + MAKE_PROGRAMS,
                "mamba",
                "etcd",
                "kube-apiserver",
                "kube-controller-manager");
        release = Optional.of(KubernetesRelease.parse("v1.31.9-gke.1", "--kube-version"));

        assertThat(locate().apiServer().toString()).endsWith("/jolm/kubernetes-1.31/bin/kube-apiserver");
        assertThat(home.resolve("calls")).content().contains("kubernetes-server=1.31 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.29", "1.3", "1.300", "2.30", "latest", ""})
    void anUnsupportedVersionIsRefused(String version) {
        assertThatThrownBy(() -> KubernetesRelease.parse(version, "--kube-version"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("--kube-version \"" + version + "\"", "from 1.30 to 1.34");
    }

    @Test
    void aFailedInstallIsExplainedAndNeverUsed() throws IOException {
        folder("PATH", MAKE_PROGRAMS + "touch leftover; echo no space left; exit 1", "micromamba");
        assertThatThrownBy(this::locate)
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("no space left", "set JOLM_KUBE_BIN");

        folder("PATH", MAKE_PROGRAMS, "micromamba");
        assertThat(locate().etcd().resolveSibling("leftover")).doesNotExist();
    }

    @Test
    void releasesAreDownloadedOnce() throws IOException {
        publish();
        ControlPlaneBinaries binaries = locate();
        published.clear();

        assertThat(binaries.etcd()).isExecutable().hasContent("etcd");
        assertThat(binaries.apiServer()).isExecutable().hasContent("kube-apiserver");
        assertThat(locate()).isEqualTo(binaries);
    }

    @ParameterizedTest
    @ValueSource(strings = {KUBERNETES + "kube-apiserver", "/etcd/v3.6.5/" + ETCD + ".tar.gz"})
    void aDownloadMustMatchItsChecksum(String path) throws IOException {
        publish();
        published.put(path, "altered".getBytes(UTF_8));

        assertThatThrownBy(this::locate)
                .isInstanceOf(InputException.class)
                .hasMessageContaining(path + " does not match its checksum");
    }

    @Test
    void withNoSourceAtAllThereIsOneClearError() {
        assertThatThrownBy(this::locate)
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("were not found", "returned HTTP 404", "set JOLM_KUBE_BIN");
    }

    private ControlPlaneBinaries locate() {
        String base = "http://127.0.0.1:" + server.getAddress().getPort();
        return ControlPlaneBinaries.locate(
                release,
                environment,
                new ControlPlaneBinaryDownloader(base + "/k8s", base + "/etcd", "Linux", "aarch64"),
                progress::add);
    }

    private Path folder(String variable, String script, String... programs) throws IOException {
        Path folder = Files.createDirectories(home.resolve(variable + " folder"));
        for (String program : programs) {
            assertThat(Files.writeString(folder.resolve(program), "#!/bin/sh\n" + script)
                            .toFile()
                            .setExecutable(true))
                    .isTrue();
        }
        environment.put(variable, folder.toString());
        return folder;
    }

    private void publish() throws IOException {
        for (String name : List.of("kube-apiserver", "kube-controller-manager")) {
            published.put(KUBERNETES + name, name.getBytes(UTF_8));
            published.put(KUBERNETES + name + ".sha256", Hashes.sha256(name).getBytes(UTF_8));
        }
        var archive = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(archive))) {
            for (String name : List.of("etcdctl", "etcd")) {
                var entry = new TarArchiveEntry(ETCD + "/" + name);
                entry.setSize(name.length());
                tar.putArchiveEntry(entry);
                tar.write(name.getBytes(UTF_8));
                tar.closeArchiveEntry();
            }
        }
        published.put("/etcd/v3.6.5/" + ETCD + ".tar.gz", archive.toByteArray());
        String sums =
                Hashes.sha256("") + "  other.zip\n" + Hashes.sha256(archive.toByteArray()) + "  " + ETCD + ".tar.gz\n";
        published.put("/etcd/v3.6.5/SHA256SUMS", sums.getBytes(UTF_8));
    }
}

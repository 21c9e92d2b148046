package dev.jolm.sandbox.binaries;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.Hashes;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Downloads the Kubernetes and etcd projects' own releases, and checks them against their published checksums. */
record ControlPlaneBinaryDownloader(String kubernetesBase, String etcdBase, String os, String javaArch)
        implements ControlPlaneBinaryInstaller {
    private static final String ETCD = "v3.6.5";
    private static final int SILENCE_MILLIS = 30_000;
    private static final int MAX_CHECKSUM_BYTES = 1 << 16;

    static ControlPlaneBinaryDownloader official() {
        return new ControlPlaneBinaryDownloader(
                "https://dl.k8s.io/release",
                "https://github.com/etcd-io/etcd/releases/download",
                System.getProperty("os.name"),
                System.getProperty("os.arch"));
    }

    @Override
    public String origin() {
        return "from their projects' releases";
    }

    @Override
    public void install(KubernetesRelease release, Path prefix) throws IOException {
        if (!os.equals("Linux")) {
            throw new IOException("Kubernetes publishes no server binaries for " + os
                    + "; install micromamba to get them from conda-forge");
        }
        String arch = javaArch.equals("aarch64") ? "arm64" : javaArch;
        Path bin = Files.createDirectories(prefix.resolve("bin"));
        for (String name : List.of(ControlPlaneBinaries.API_SERVER, ControlPlaneBinaries.CONTROLLER_MANAGER)) {
            String url = kubernetesBase + "/" + release.tag() + "/bin/linux/" + arch + "/" + name;
            download(url, url + ".sha256", bin.resolve(name));
            makeExecutable(bin.resolve(name));
        }
        String directory = "etcd-" + ETCD + "-linux-" + arch;
        Path archive = prefix.resolve(directory + ".tar.gz");
        String etcdRelease = etcdBase + "/" + ETCD + "/";
        download(etcdRelease + archive.getFileName(), etcdRelease + "SHA256SUMS", archive);
        extract(archive, directory + "/" + ControlPlaneBinaries.ETCD, bin.resolve(ControlPlaneBinaries.ETCD));
        Files.delete(archive);
    }

    private static void download(String url, String checksumUrl, Path file) throws IOException {
        String expected = checksum(checksumUrl, file.getFileName().toString());
        try (var content = new DigestInputStream(open(url), Hashes.digest("SHA-256"))) {
            Files.copy(content, file);
            if (!HexFormat.of().formatHex(content.getMessageDigest().digest()).equalsIgnoreCase(expected)) {
                Files.delete(file);
                throw new IOException(url + " does not match its checksum");
            }
        }
    }

    /** Reads a bare hash, or the output of sha256sum. */
    private static String checksum(String url, String name) throws IOException {
        try (InputStream content = open(url)) {
            Matcher line = Pattern.compile("(?m)^(\\p{XDigit}{64})(?: +\\*?" + Pattern.quote(name) + ")?$")
                    .matcher(new String(content.readNBytes(MAX_CHECKSUM_BYTES), UTF_8));
            if (!line.find()) {
                throw new IOException(url + " contains no checksum for " + name);
            }
            return line.group(1);
        }
    }

    /** This client has a read timeout within a body, and does not follow redirects from HTTPS to HTTP. */
    private static InputStream open(String url) throws IOException {
        var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setConnectTimeout(SILENCE_MILLIS);
        connection.setReadTimeout(SILENCE_MILLIS);
        if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
            throw new IOException(url + " returned HTTP " + connection.getResponseCode());
        }
        return connection.getInputStream();
    }

    private static void extract(Path archive, String name, Path file) throws IOException {
        try (InputStream packed = Files.newInputStream(archive);
                var entries = new TarArchiveInputStream(new GZIPInputStream(packed))) {
            for (TarArchiveEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                if (entry.getName().equals(name)) {
                    Files.copy(entries, file);
                    makeExecutable(file);
                    return;
                }
            }
        }
        throw new IOException(archive.getFileName() + " contains no " + name);
    }

    private static void makeExecutable(Path file) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}

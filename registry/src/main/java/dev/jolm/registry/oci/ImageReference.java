package dev.jolm.registry.oci;

import com.google.common.base.CharMatcher;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of an image, with Docker's defaults filled in.
 *
 * @param registry host and, if given, port
 * @param tag empty if there is a digest and no tag
 * @param digest empty if there is none; it wins over the tag
 */
public record ImageReference(String registry, String repository, String tag, String digest) {
    static final String DOCKER_HUB = "docker.io";
    static final String PREFIX_FORM =
            "use HOST[:PORT][/PATH], such as registry.example/team, with no scheme, tag or wildcard";

    private static final int MAX_LENGTH = 600;
    private static final String LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?";
    private static final Pattern REGISTRY = Pattern.compile("(?:" + LABEL + "(?:\\." + LABEL
            + ")*|\\[[0-9A-Fa-f:]+])(?::(?:[0-9]{1,4}|[0-5][0-9]{4}|6[0-5][0-9]{3}))?");
    private static final String WORD = "[a-z0-9]++(?:(?:__|[._]|-++)[a-z0-9]++)*+";
    private static final Pattern REPOSITORY = Pattern.compile(WORD + "(?:/" + WORD + ")*+");
    private static final Pattern TAG = Pattern.compile("\\w[\\w.-]{0,127}");
    private static final Pattern PARTS = Pattern.compile("([^@]+?)(?::([^:/@\\]]*))?(?:@(.*))?", Pattern.DOTALL);

    /**
     * Reads a name as Docker does.
     *
     * @throws RegistryException if the text is not {@code [REGISTRY/]REPOSITORY[:TAG][@DIGEST]}
     */
    public static ImageReference parse(String text) {
        String bare = text.strip().replaceFirst("^docker://", "");
        require(!bare.contains("://"), text, "remove the scheme");
        require(bare.length() <= MAX_LENGTH, text, "it is too long");
        Matcher parts = PARTS.matcher(bare);
        require(parts.matches(), text, "use REGISTRY/REPOSITORY:TAG");
        String name = parts.group(1);
        String tag = parts.group(2);
        String digest = parts.group(3);
        int slash = name.indexOf('/');
        boolean namesRegistry = slash > 0 && looksLikeHost(name.substring(0, slash));
        String registry = namesRegistry ? canonicalRegistry(name.substring(0, slash)) : DOCKER_HUB;
        String repository = namesRegistry ? name.substring(slash + 1) : name;
        require(isRegistry(registry), text, "the registry must be HOST or HOST:PORT");
        require(
                REPOSITORY.matcher(repository).matches(),
                text,
                "a repository has lower-case letters and digits, joined by . _ - or /");
        require(tag == null || TAG.matcher(tag).matches(), text, "a tag has 1 to 128 letters, digits, _ . or -");
        require(digest == null || Digests.isValid(digest), text, "a digest is sha256: and 64 lower-case hex digits");
        return new ImageReference(
                registry,
                registry.equals(DOCKER_HUB) && !repository.contains("/") ? "library/" + repository : repository,
                Objects.toString(tag, digest == null ? "latest" : ""),
                Objects.toString(digest, ""));
    }

    /** Whether text begins with a registry, as {@code example.com/a} does and {@code bundles/a} does not. */
    public static boolean namesRegistry(String text) {
        int slash = text.indexOf('/');
        return text.startsWith("docker://")
                || (slash > 0 && looksLikeHost(text.substring(0, slash)) && isRegistry(text.substring(0, slash)));
    }

    static boolean isRegistry(String text) {
        // The pattern recurses for each label.
        return text.length() <= MAX_LENGTH && REGISTRY.matcher(text).matches();
    }

    /** Docker Hub has several host names. */
    static String canonicalRegistry(String registry) {
        String lower = registry.toLowerCase(Locale.ROOT);
        return Set.of("index.docker.io", "registry-1.docker.io").contains(lower) ? DOCKER_HUB : lower;
    }

    /** Normalizes a registry, optionally with a repository prefix, to the format of {@link #name}. */
    static String canonicalPrefix(String prefix) {
        String padding = "/a/a";
        String name = parse(prefix + padding).name();
        return name.substring(0, name.length() - padding.length());
    }

    /** Like {@link #canonicalPrefix}, for a user's text. Empty unless it has the {@link #PREFIX_FORM}. */
    static Optional<String> parsePrefix(String text) {
        String bare = CharMatcher.is('/').trimTrailingFrom(text.strip());
        try {
            return namesRegistry(bare + "/") ? Optional.of(canonicalPrefix(bare)) : Optional.empty();
        } catch (RegistryException malformed) {
            return Optional.empty();
        }
    }

    /** Whether the name starts with a canonical prefix, in whole segments. */
    boolean isBelow(String prefix) {
        return (name() + "/").startsWith(prefix + "/");
    }

    public boolean isPinned() {
        return !digest.isEmpty();
    }

    /** The same repository at a digest, without the tag. */
    public ImageReference pinned(String toDigest) {
        return new ImageReference(registry, repository, "", toDigest);
    }

    /** Registry and repository. */
    public String name() {
        return registry + "/" + repository;
    }

    /** The digest or tag to request from the registry. */
    String version() {
        return isPinned() ? digest : tag;
    }

    @Override
    public String toString() {
        return name() + (tag.isEmpty() ? "" : ":" + tag) + (isPinned() ? "@" + digest : "");
    }

    private static boolean looksLikeHost(String first) {
        return first.contains(".") || first.contains(":") || first.equals("localhost");
    }

    private static void require(boolean holds, String text, String remedy) {
        if (!holds) {
            throw new RegistryException("\"" + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(text), 200)
                    + "\" is not an image reference: " + remedy);
        }
    }
}

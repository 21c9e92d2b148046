package dev.jolm.cli.options;

import com.google.common.base.Suppliers;
import dev.jolm.api.InputException;
import dev.jolm.api.UserCacheDirectory;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.CacheSizeParser;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.RegistryMirror;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.registry.oci.SignaturePolicyFile;
import dev.jolm.registry.signature.VerificationKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every command that pulls or pushes images. */
public final class RegistryOptions {
    @Option(
            names = "--insecure-registry",
            paramLabel = "HOST[:PORT]",
            split = ",",
            hideParamSyntax = true,
            description = "Allow plain HTTP and untrusted certificates for this registry. Repeatable.")
    List<String> insecure = new ArrayList<>();

    @Option(
            names = "--registry-ca",
            paramLabel = "FILE",
            description = "Also trust the CA certificates in this PEM file or directory. Repeatable.")
    List<Path> caFiles = new ArrayList<>();

    @Option(
            names = "--registry-mirror",
            paramLabel = "PREFIX=MIRROR",
            description = "Pull images whose names start with PREFIX from MIRROR instead. Repeatable.")
    List<String> mirrors = new ArrayList<>();

    @Option(
            names = "--signature-policy",
            paramLabel = "FILE",
            description = "Read only catalog and bundle images that are signed as this policy requires.")
    @Nullable
    String signaturePolicy;

    private @Nullable ImageClient chosen;

    /** By tag, the key that will sign what the command pushes there. */
    private final Map<ImageReference, VerificationKey> signers = new HashMap<>();

    private final Supplier<SignaturePolicy> signatures = Suppliers.memoize(this::readSignaturePolicy);

    @Option(
            names = "--cache-dir",
            paramLabel = "DIR",
            description = "Where to cache pulled images. Default: ~/.cache/jolm.")
    @Nullable
    Path cacheDir;

    @Option(
            names = "--cache-size",
            paramLabel = "SIZE",
            converter = Size.class,
            description = "The maximum size of the image cache. Default: 4Gi, or 2Gi with setup.")
    long cacheBytes = RegistrySettings.DEFAULT_CACHE_BYTES;

    /**
     * The options, with the proxy variables of this process.
     *
     * @throws InputException if an option is malformed
     */
    public RegistrySettings settings() {
        Map<String, String> environment = System.getenv();
        Path directory = cacheDir == null ? UserCacheDirectory.path(environment) : cacheDir;
        return asInput(() -> new RegistrySettings(
                directory,
                cacheBytes,
                List.copyOf(insecure),
                List.copyOf(caFiles),
                mirrors.stream().map(RegistryMirror::parse).toList(),
                environment,
                signatures.get()));
    }

    /** @throws InputException if it is malformed */
    public SignaturePolicy signaturePolicy() {
        return signatures.get();
    }

    /** The manager's pod gets the policy's JSON in place of a file, so the two change together. */
    private SignaturePolicy readSignaturePolicy() {
        if (signaturePolicy == null) {
            return SignaturePolicy.NONE;
        }
        if (signaturePolicy.isBlank()) {
            throw new InputException("--signature-policy is empty; name the policy's file, or omit the flag");
        }
        return signaturePolicy.startsWith("{")
                ? SignaturePolicyFile.parse(signaturePolicy, "--signature-policy")
                : SignaturePolicyFile.read(Path.of(signaturePolicy));
    }

    /**
     * A client with these settings.
     *
     * @throws InputException if an option is malformed, or a CA file cannot be read
     */
    public ImageClient images() {
        return chosen == null ? images(settings()) : chosen;
    }

    /** Makes {@link #images()} return this client, such as one that reads an archive. */
    public void use(ImageClient client) {
        chosen = client;
    }

    void willSign(ImageReference tag, VerificationKey key) {
        signers.put(tag, key);
    }

    /**
     * If the command signs a new version of this tag, a client that needs the present version to be signed: as the
     * policy requires, or else by the same key. Otherwise whoever can push could get their content signed.
     */
    public Optional<ImageClient> imagesToSignAgain(ImageReference tag) {
        return Optional.ofNullable(signers.get(tag))
                .filter(any -> images().allowsUnsigned(tag))
                .map(key -> images(settings().withSignatures(SignaturePolicy.requiring(List.of(key)))));
    }

    public static ImageClient images(RegistrySettings settings) {
        return asInput(() -> new ImageClient(settings));
    }

    /** The registry credentials of the user who runs the command. The manager never uses them. */
    public static RegistryCredentials userCredentials() {
        return RegistryCredentials.ofUser(System.getenv());
    }

    /**
     * Parses an image reference from the command line.
     *
     * @throws InputException if the text is malformed
     */
    public static ImageReference reference(String text) {
        return asInput(() -> ImageReference.parse(text));
    }

    private static <T> T asInput(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (RegistryException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
    }

    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return CacheSizeParser.bytes(text)
                    .orElseThrow(() -> new TypeConversionException(
                            "'" + text + "' is not a valid size; use the form 500Mi or 4Gi"));
        }
    }
}

package dev.jolm.registry.oci;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.registry.signature.VerificationKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.constructor.DuplicateKeyException;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads and writes the text of a {@link SignaturePolicy}. Anything doubtful is an {@link InputException}. */
public final class SignaturePolicyFile {
    private static final String REGISTRIES = "registries";
    private static final String UNSIGNED_CATALOGS = "unsignedCatalogs";
    private static final String ALLOW_UNLISTED = "allowUnlisted";
    private static final String PREFIX = "prefix";
    private static final String KEYS = "keys";
    private static final String ALLOW_UNSIGNED = "allowUnsigned";
    private static final int MAX_BYTES = 100 << 10;

    private SignaturePolicyFile() {}

    /** The paths of key files are relative to the policy's directory. */
    public static SignaturePolicy read(Path file) {
        return parse(text(file), file.toString(), key -> readKeys(file.resolveSibling(key)));
    }

    /** A policy that contains its keys. {@code name} identifies it in messages. */
    public static SignaturePolicy parse(String text, String name) {
        return parse(text, name, key -> {
            throw new InputException("a policy that is not a file cannot name key files", "use the key's PEM text");
        });
    }

    public static List<VerificationKey> readKeys(Path file) {
        String text = text(file);
        try {
            return VerificationKey.parse(text);
        } catch (InputException e) {
            throw new InputException(SourceLocation.of(file), e.message());
        }
    }

    /** One line of JSON that contains the keys. */
    public static String write(SignaturePolicy policy) {
        ObjectNode json = Json.object();
        for (SignaturePolicy.Rule rule : policy.registries()) {
            ObjectNode entry = json.withArrayProperty(REGISTRIES).addObject().put(PREFIX, rule.prefix());
            rule.keys().forEach(key -> entry.withArrayProperty(KEYS).add(key.pem()));
            if (rule.keys().isEmpty()) {
                entry.put(ALLOW_UNSIGNED, true);
            }
        }
        policy.unsignedCatalogs().stream()
                .map(ObjectKey::toString)
                .sorted()
                .forEach(catalog -> json.withArrayProperty(UNSIGNED_CATALOGS).add(catalog));
        return Json.canonical(policy.allowUnlisted() ? json.put(ALLOW_UNLISTED, true) : json);
    }

    private static SignaturePolicy parse(String text, String name, Function<String, List<VerificationKey>> keyFiles) {
        List<YamlDocument> documents = Yaml.read(text, name);
        if (documents.size() != 1) {
            throw new InputException(
                    name + ": a signature policy is one YAML document, but there are " + documents.size(),
                    "see docs/reference/signatures.md");
        }
        requireUniqueFields(text, name);
        DocumentField root = DocumentField.of(documents.get(0));
        root.allowOnly(List.of(REGISTRIES, UNSIGNED_CATALOGS, ALLOW_UNLISTED));
        Map<String, SignaturePolicy.Rule> rules = new LinkedHashMap<>();
        for (DocumentField entry : root.get(REGISTRIES).items()) {
            SignaturePolicy.Rule rule = rule(entry, keyFiles);
            if (rules.put(rule.prefix(), rule) != null) {
                throw entry.get(PREFIX).error("repeats " + rule.prefix(), "list all its keys in one entry");
            }
        }
        if (rules.isEmpty()) {
            throw root.get(REGISTRIES).error("is missing or empty", "list each prefix with its keys");
        }
        return new SignaturePolicy(
                List.copyOf(rules.values()),
                root.get(UNSIGNED_CATALOGS).items().stream()
                        .map(SignaturePolicyFile::catalog)
                        .collect(toSet()),
                root.get(ALLOW_UNLISTED).flag());
    }

    private static SignaturePolicy.Rule rule(DocumentField entry, Function<String, List<VerificationKey>> keyFiles) {
        entry.allowOnly(List.of(PREFIX, KEYS, ALLOW_UNSIGNED));
        String prefix = ImageReference.parsePrefix(entry.get(PREFIX).requiredText())
                .orElseThrow(() -> entry.get(PREFIX).error("is not an image prefix", ImageReference.PREFIX_FORM));
        List<VerificationKey> keys = entry.get(KEYS).items().stream()
                .flatMap(key -> keys(key, keyFiles).stream())
                .toList();
        if (keys.isEmpty() != entry.get(ALLOW_UNSIGNED).flag()) {
            throw entry.error(
                    keys.isEmpty() ? "has no keys" : "has keys but allows unsigned images",
                    "set either keys or allowUnsigned: true");
        }
        return new SignaturePolicy.Rule(SignaturePolicy.normalize(prefix), keys);
    }

    private static List<VerificationKey> keys(DocumentField key, Function<String, List<VerificationKey>> keyFiles) {
        boolean inline = key.requiredText().contains("-----");
        if (!inline && !key.text().matches("[^\\p{Cntrl}*?\"<>|]{1,1000}")) {
            throw key.error(
                    "is neither a public key nor a path", "use PEM text that starts with -----BEGIN PUBLIC KEY-----");
        }
        return key.parse(inline ? VerificationKey::parse : keyFiles);
    }

    private static ObjectKey catalog(DocumentField entry) {
        if (!entry.text().matches("[a-z0-9-]+/([a-z0-9.-]+|\\*)")) {
            throw entry.error("does not name a CatalogSource", "use NAMESPACE/NAME or NAMESPACE/*");
        }
        return ObjectKey.parse(entry.text());
    }

    /** Elsewhere the last of two equal fields wins, as in Kubernetes. Here a forgotten dash would drop a rule. */
    private static void requireUniqueFields(String text, String name) {
        var options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        try {
            new org.yaml.snakeyaml.Yaml(new SafeConstructor(options)).load(text.replace('\t', ' '));
        } catch (DuplicateKeyException e) {
            throw new InputException(
                    name + ":" + (e.getProblemMark().getLine() + 1) + ": a field is set twice",
                    "remove one, or start a new entry with '-'");
        } catch (YAMLException | ClassCastException | IllegalArgumentException e) {
            throw new InputException(
                    new MessageWithRemedy(name + ": the policy is not plain YAML", "remove its tags and escapes"), e);
        }
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new InputException(SourceLocation.of(file), "it is larger than 100 KiB", "check the path");
            }
            return TextFileReader.decode(content);
        } catch (IOException e) {
            throw new InputException(
                    SourceLocation.of(file), "it cannot be read", "check that the file exists and is readable");
        }
    }
}

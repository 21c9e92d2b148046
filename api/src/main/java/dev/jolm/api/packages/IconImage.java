package dev.jolm.api.packages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jolm.api.v0.Icon;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** An image whose media type is detected from its content, because bundles often declare the wrong one. */
public final class IconImage {
    public static final String SVG = "image/svg+xml";

    /** The policy to serve icons with, so that an SVG opened directly in a browser cannot run or load anything. */
    public static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

    private static final int SNIFFED_BYTES = 4096;
    private static final Map<String, Pattern> SIGNATURES = Map.of(
            "image/png",
            Pattern.compile("\\x89PNG"),
            "image/jpeg",
            Pattern.compile("\\xff\\xd8\\xff"),
            "image/gif",
            Pattern.compile("GIF8[79]a"),
            "image/webp",
            Pattern.compile("(?s)RIFF.{4}WEBP"),
            "image/x-icon",
            Pattern.compile("\\x00\\x00\\x01\\x00"),
            SVG,
            Pattern.compile("(?s)(?:\\xef\\xbb\\xbf)?\\s*+(?:<[?!].*?)?<svg[\\s>:]"));

    private final String mediaType;
    private final byte[] content;

    private IconImage(String mediaType, byte[] content) {
        this.mediaType = mediaType;
        this.content = content;
    }

    /** Empty if the content is not in an image format that browsers display. */
    public static Optional<IconImage> of(byte[] content) {
        var start = new String(content, 0, Math.min(content.length, SNIFFED_BYTES), ISO_8859_1);
        return SIGNATURES.entrySet().stream()
                .filter(signature -> signature.getValue().matcher(start).lookingAt())
                .findFirst()
                .map(signature -> new IconImage(signature.getKey(), content.clone()));
    }

    public static Optional<IconImage> of(Icon icon) {
        try {
            return of(Base64.getMimeDecoder().decode(icon.base64data()));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    public String mediaType() {
        return mediaType;
    }

    public byte[] content() {
        return content.clone();
    }
}

package dev.jolm.registry.signature;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import java.util.Base64;
import java.util.List;

/** Finds keys in PEM text. */
final class PemBlocks {
    private PemBlocks() {}

    /**
     * The content of each block of a type.
     *
     * @throws InputException if one is cut off or is not base64, so that no key is dropped unnoticed
     */
    static List<byte[]> decode(String text, String type) {
        try {
            return Splitter.on("-----BEGIN " + type + "-----")
                    .splitToStream(text)
                    .skip(1)
                    .map(block -> block.substring(0, block.indexOf("-----END " + type + "-----")))
                    .map(body ->
                            Base64.getDecoder().decode(CharMatcher.whitespace().removeFrom(body)))
                    .toList();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new InputException(new MessageWithRemedy("the key is damaged or incomplete", "copy it again"), e);
        }
    }
}

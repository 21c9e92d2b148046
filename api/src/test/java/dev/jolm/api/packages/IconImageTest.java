package dev.jolm.api.packages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.Icon;
import java.util.Base64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IconImageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            \u0089PNG....                                       | image/png
            GIF89a....                                          | image/gif
            RIFF1234WEBP                                        | image/webp
            <svg/ >                                             | ''
            <svg xmlns="http://www.w3.org/2000/svg"/>           | image/svg+xml
            <?xml version="1.0"?><!-- by hand --><svg></svg>    | image/svg+xml
            <html><svg></svg></html>                            | ''
            ''                                                  | ''
            """)
    void theTypeComesFromTheContent(String content, String type) {
        var declared = new Icon(Base64.getMimeEncoder().encodeToString(content.getBytes(ISO_8859_1)), "text/html");
        assertThat(IconImage.of(declared).map(IconImage::mediaType).orElse("")).isEqualTo(type);
    }
}

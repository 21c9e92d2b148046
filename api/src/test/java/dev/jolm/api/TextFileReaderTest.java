package dev.jolm.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileReaderTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncodingAndIsDropped(String charset) {
        assertThat(TextFileReader.decode("\uFEFFé😀\r\n".getBytes(Charset.forName(charset))))
                .isEqualTo("é😀\r\n");
    }

    @Test
    void otherTextIsUtf8AndAMalformedByteCostsOnlyItself() {
        assertThat(TextFileReader.decode(new byte[0])).isEmpty();
        assertThat(TextFileReader.decode("é".getBytes(UTF_8))).isEqualTo("é");
        assertThat(TextFileReader.decode("# é\na".getBytes(ISO_8859_1))).isEqualTo("# \uFFFD\na");
    }
}

package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;

class MarkdownPreviewPrinterTest {
    private static final String HOSTILE =
            "` @all [link](https://example.com) <img src=x>\n```\n</details>\n# Safe to merge `";

    @Test
    void textFromABundleStaysText() {
        String markdown = "- " + MarkdownPreviewPrinter.code(HOSTILE) + "\n\n"
                + MarkdownPreviewPrinter.folded("Full", "text", HOSTILE);

        String html =
                HtmlRenderer.builder().build().render(Parser.builder().build().parse(markdown));

        assertThat(html).doesNotContain("<a ", "<img", "<h1").containsOnlyOnce("</details>");
        assertThat(html.replaceAll("(?s)<code.*?</code>", "")).doesNotContain("@all", "Safe");
    }
}

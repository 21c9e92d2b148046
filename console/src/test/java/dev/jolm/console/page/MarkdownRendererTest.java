package dev.jolm.console.page;

import static org.assertj.core.api.Assertions.assertThat;

import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownRendererTest {
    @Test
    void rendersWhatDescriptionsUse() {
        String html = MarkdownRenderer.html(
                "# Title\n\nSome **bold** `code`, a [link](https://example.com/a).\n\n| a |\n|---|\n| b |\n\n3. third");

        assertThat(html)
                .contains(
                        "<h3>Title</h3>",
                        "<strong>bold</strong>",
                        "<code>code</code>",
                        "<td>b</td>",
                        "<ol start=\"3\">",
                        "href=\"https://example.com/a\"",
                        "noopener noreferrer");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<script>alert(1)</script>",
                "a <img src=x onerror=alert(1)>",
                "<div hx-post=\"/tasks/1\" hx-trigger=\"load\">x</div>",
                "<svg onload=alert(1)></svg>",
                "<style>*{display:none}</style>"
            })
    void htmlShowsAsText(String html) {
        Element body = Jsoup.parse(MarkdownRenderer.html(html)).body();

        assertThat(body.text()).isEqualTo(html);
        assertThat(body.getAllElements()).extracting(Element::tagName).containsOnly("body", "p");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "javascript:alert(1)",
                "JaVaScRiPt:alert(1)",
                "java&#9;script:alert(1)",
                "data:text/html,x",
                "/catalogs",
                "//example.com",
                "#key=1",
                "https:/catalogs",
                "file:///etc"
            })
    void aLinkThatLeadsToNoOtherSiteIsOnlyItsText(String target) {
        assertThat(MarkdownRenderer.html("[here](" + target + ")").strip()).isEqualTo("<p>here</p>");
    }

    @Test
    void aPictureBecomesALinkAndIsNotFetched() {
        Element body = Jsoup.parse(
                        MarkdownRenderer.html(
                                "![plan](https://example.com/p.png) [![badge](https://example.com/b.svg)](https://example.com/ci)"))
                .body();

        assertThat(body.select("img, [src]")).isEmpty();
        assertThat(body.select("a"))
                .map(link -> link.text() + " " + link.attr("href"))
                .containsExactly("plan https://example.com/p.png", "badge https://example.com/ci");
    }

    @Test
    void endlessNestingAndLengthAreBounded() {
        assertThat(MarkdownRenderer.html(">".repeat(50_000) + " deep <b>")).contains("deep &lt;b&gt;");
        assertThat(MarkdownRenderer.html("word ".repeat(200_000))).hasSizeLessThan(101_000);
    }
}

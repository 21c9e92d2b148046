package dev.jolm.console.page;

import dev.jolm.api.UntrustedTextFormatter;
import gg.jte.html.HtmlContent;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;

/** Renders a Markdown description. Raw HTML is escaped, and nothing in it makes the browser fetch anything. */
public final class MarkdownRenderer {
    private static final int MAX_LENGTH = 100_000;
    private static final List<Extension> EXTENSIONS = List.of(TablesExtension.create());
    private static final Parser PARSER = Parser.builder().extensions(EXTENSIONS).build();
    private static final HtmlRenderer RENDERER =
            HtmlRenderer.builder().extensions(EXTENSIONS).escapeHtml(true).build();
    private static final Cleaner CLEANER = new Cleaner(new Safelist()
            .addTags("p", "br", "hr", "em", "strong", "code", "pre", "blockquote", "ul", "li", "h3", "h4", "h5")
            .addTags("table", "thead", "tbody", "tr", "th", "td")
            .addAttributes("ol", "start")
            .addAttributes("a", "href")
            .addEnforcedAttribute("a", "rel", "noopener noreferrer nofollow")
            .addEnforcedAttribute("a", "target", "_blank"));

    private MarkdownRenderer() {}

    public static HtmlContent of(String markdown) {
        String html = html(markdown);
        return output -> output.writeContent(html);
    }

    static String html(String markdown) {
        String bounded = UntrustedTextFormatter.shorten(markdown, MAX_LENGTH);
        try {
            return clean(Jsoup.parseBodyFragment(RENDERER.render(PARSER.parse(bounded))));
        } catch (StackOverflowError | IllegalArgumentException tooDeepOrTooWide) {
            return new Element("pre").text(bounded).outerHtml();
        }
    }

    private static String clean(Document page) {
        page.select("img").forEach(MarkdownRenderer::replaceByLink);
        page.select("a").stream()
                .filter(link -> !UntrustedUrlValidator.is(link.attr("href")))
                .forEach(Element::unwrap);
        // The page itself uses h1 and h2.
        page.select("h4, h5, h6").tagName("h5");
        page.select("h3").tagName("h4");
        page.select("h1, h2").tagName("h3");
        Document clean = CLEANER.clean(page);
        clean.outputSettings().prettyPrint(false);
        return clean.body().html();
    }

    /** Loading an image would tell its host who is viewing the package. */
    private static void replaceByLink(Element image) {
        String label = image.attr("alt").isBlank() ? "image" : image.attr("alt");
        String target = image.closest("a") == null ? image.attr("src") : "";
        image.replaceWith(new Element("a").attr("href", target).text(label));
    }
}

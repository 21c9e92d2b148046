package dev.jolm.console.page;

import dev.jolm.console.http.ConsoleResponse;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Map;

/**
 * Renders templates, which escape every value for its context. Each can take the parameters {@code frame} and {@code
 * view}.
 */
public final class TemplateRenderer {
    private final TemplateEngine engine = TemplateEngine.createPrecompiled(
            null, ContentType.Html, TemplateRenderer.class.getClassLoader(), "dev.jolm.console.templates");
    private final PageHeaderInfo pageContext;

    public TemplateRenderer(PageHeaderInfo pageContext) {
        this.pageContext = pageContext;
    }

    public ConsoleResponse render(String template, Object view) {
        return render(template, pageContext, view);
    }

    ConsoleResponse render(String template, PageHeaderInfo shown, Object view) {
        var output = new StringOutput();
        engine.render(template + ".jte", Map.of("frame", shown, "view", view), output);
        return ConsoleResponse.html(output.toString());
    }
}

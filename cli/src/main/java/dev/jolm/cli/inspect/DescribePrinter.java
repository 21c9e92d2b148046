package dev.jolm.cli.inspect;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import java.util.List;

/** Prints sections of labelled values and tables, as {@code kubectl describe} does. */
final class DescribePrinter {
    private static final int LABEL_WIDTH = 21;

    private final Terminal terminal;
    private boolean begun;

    DescribePrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    void heading(String text) {
        gap();
        terminal.print(TextStyle.HEADING, UntrustedTextFormatter.oneLine(text));
    }

    void text(String text) {
        if (!text.isBlank()) {
            terminal.print(text.replace("\r\n", "\n").stripTrailing());
        }
    }

    void field(String label, String value) {
        field(label, List.of(value));
    }

    /** Prints one value per line, and nothing if there are no values. */
    void field(String label, List<String> values) {
        String lead = label + ":";
        for (String value : values.stream().filter(one -> !one.isBlank()).toList()) {
            terminal.print(lead
                    + " ".repeat(Math.max(1, LABEL_WIDTH - lead.length()))
                    + UntrustedTextFormatter.oneLine(value));
            lead = "";
        }
    }

    void table(TablePrinter table) {
        gap();
        terminal.print(table);
    }

    void gap() {
        if (begun) {
            terminal.print("");
        }
        begun = true;
    }
}

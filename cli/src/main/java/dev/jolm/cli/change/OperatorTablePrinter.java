package dev.jolm.cli.change;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.install.OperatorChangeResult.Installed;
import java.util.List;

/** The operators after an install or upgrade. */
public final class OperatorTablePrinter {
    private OperatorTablePrinter() {}

    public static void print(Terminal terminal, List<Installed> operators) {
        if (operators.isEmpty()) {
            return;
        }
        var table = new TablePrinter("PACKAGE", "CHANNEL", "CSV", "PHASE", "APIS");
        for (Installed operator : operators) {
            table.row(
                    operator.packageName() + (operator.dependency() ? " (dependency)" : ""),
                    orNone(operator.channel()),
                    orNone(operator.csv()),
                    new TablePrinter.Cell(
                            operator.phase().equals(CsvPhase.Succeeded.name()) ? TextStyle.GOOD : TextStyle.BAD,
                            orNone(operator.phase())),
                    orNone(UntrustedTextFormatter.list(operator.apis(), 2)));
        }
        terminal.note("");
        terminal.print(table);
        terminal.note("");
    }

    private static String orNone(String text) {
        return text.isEmpty() ? "<none>" : text;
    }
}

package dev.jolm.cli.change;

import dev.jolm.admin.install.ChangeResult.Installed;
import dev.jolm.cli.terminal.Style;
import dev.jolm.cli.terminal.Table;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Text;
import dev.jolm.model.api.CsvPhase;
import java.util.List;

/** The operators that an install or an upgrade has led to. */
public final class OperatorsTable {
    private OperatorsTable() {}

    public static void print(Terminal terminal, List<Installed> operators) {
        if (operators.isEmpty()) {
            return;
        }
        var table = new Table("PACKAGE", "CHANNEL", "CSV", "PHASE", "APIS");
        for (Installed operator : operators) {
            table.row(
                    operator.packageName() + (operator.dependency() ? " (dependency)" : ""),
                    orNone(operator.channel()),
                    orNone(operator.csv()),
                    new Table.Cell(
                            operator.phase().equals(CsvPhase.Succeeded.name()) ? Style.GOOD : Style.BAD,
                            orNone(operator.phase())),
                    orNone(Text.list(operator.apis(), 2)));
        }
        terminal.note("");
        terminal.print(table);
        terminal.note("");
    }

    private static String orNone(String text) {
        return text.isEmpty() ? "<none>" : text;
    }
}

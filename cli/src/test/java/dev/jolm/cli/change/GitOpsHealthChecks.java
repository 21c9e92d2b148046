package dev.jolm.cli.change;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelException;
import dev.cel.common.CelOptions;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.regex.Pattern;
import org.luaj.vm2.Globals;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.compiler.LuaC;
import org.luaj.vm2.lib.BaseLib;

/** Runs the health checks of the GitOps guide with the inputs that Flux and Argo CD give them. */
final class GitOpsHealthChecks {
    private static final Pattern YAML = Pattern.compile("(?ms)^```yaml\n(.*?)^```");

    private final CelRuntime.Program current;
    private final String script;

    GitOpsHealthChecks() throws IOException, CelException {
        String guide = Files.readString(JolmProcess.ROOT.resolve("docs/guides/gitops.md"));
        Cel cel = CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addVar("metadata", SimpleType.DYN)
                .addVar("status", SimpleType.DYN)
                .build();
        current = cel.createProgram(
                cel.compile(find(guide, "/spec/healthCheckExprs/0/current")).getAst());
        script = find(guide, "/data/resource.customizations.health.operators.coreos.com_Subscription");
    }

    /** Flux keeps waiting if the expression fails, as it does before there is a status. */
    boolean passesInFlux(JsonNode object) throws CelEvaluationException, IOException {
        Map<String, Object> fields = Json.MAPPER
                .readerFor(new TypeReference<Map<String, Object>>() {})
                .with(DeserializationFeature.USE_LONG_FOR_INTS)
                .readValue(object.toString());
        return object.has("status") && (Boolean) current.eval(fields);
    }

    /** By default Argo CD gives a script no string library. */
    String inArgoCd(JsonNode object) {
        var globals = new Globals();
        globals.load(new BaseLib());
        LuaC.install(globals);
        globals.set("obj", lua(object));
        return globals.load(script).call().get("status").checkjstring();
    }

    private static LuaValue lua(JsonNode value) {
        if (value.isValueNode()) {
            return value.isNumber() ? LuaValue.valueOf(value.asDouble()) : LuaValue.valueOf(value.asText());
        }
        var table = new LuaTable();
        value.forEachEntry((key, field) -> table.set(key, lua(field)));
        Json.items(value).forEach(item -> table.set(table.length() + 1, lua(item)));
        return table;
    }

    private static String find(String guide, String pointer) {
        return YAML.matcher(guide)
                .results()
                .map(block -> Yaml.object(block.group(1)).at(pointer))
                .filter(JsonNode::isTextual)
                .findFirst()
                .orElseThrow()
                .asText();
    }
}

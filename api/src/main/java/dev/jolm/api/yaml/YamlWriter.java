package dev.jolm.api.yaml;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.StringWriter;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Writes trees as block YAML that {@link Yaml} and Kubernetes read back unchanged. */
public final class YamlWriter {
    private YamlWriter() {}

    /** One document, without a leading {@code ---}. */
    public static String write(JsonNode tree) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        var text = new StringWriter();
        new org.yaml.snakeyaml.Yaml(options).serialize(node(tree), text);
        return text.toString();
    }

    /** One document for each tree, each with its separator, so that the text can be appended to a file. */
    public static String writeAll(List<? extends JsonNode> trees) {
        return trees.stream().map(tree -> "---\n" + write(tree)).collect(joining());
    }

    private static Node node(JsonNode value) {
        if (value.isObject()) {
            List<NodeTuple> entries = value.propertyStream()
                    .map(entry -> new NodeTuple(text(entry.getKey()), node(entry.getValue())))
                    .toList();
            return new MappingNode(Tag.MAP, entries, DumperOptions.FlowStyle.BLOCK);
        }
        if (value.isArray()) {
            return new SequenceNode(
                    Tag.SEQ, value.valueStream().map(YamlWriter::node).toList(), DumperOptions.FlowStyle.BLOCK);
        }
        if (value.isTextual()) {
            return text(value.textValue());
        }
        Tag tag = value.isNull()
                ? Tag.NULL
                : value.isBoolean() ? Tag.BOOL : value.isIntegralNumber() ? Tag.INT : Tag.FLOAT;
        return new ScalarNode(tag, value.asText(), null, null, DumperOptions.ScalarStyle.PLAIN);
    }

    private static Node text(String text) {
        DumperOptions.ScalarStyle style = DumperOptions.ScalarStyle.PLAIN;
        if (!YamlScalarResolver.resolve(text).isTextual() || text.indexOf('\u0085') >= 0) {
            style = DumperOptions.ScalarStyle.DOUBLE_QUOTED;
        } else if (text.contains("\n")) {
            style = DumperOptions.ScalarStyle.LITERAL;
        }
        return new ScalarNode(Tag.STR, text, null, null, style);
    }
}

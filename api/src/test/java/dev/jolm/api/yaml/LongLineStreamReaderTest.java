package dev.jolm.api.yaml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

class LongLineStreamReaderTest {
    @Test
    void givesTheSameEventsAndPlacesAsTheLibrarysReader() {
        var random = new Random(3);
        List<String> forms =
                List.of("k: %s\n", "k: \"%s\"\r\n", "k: |\n  %s\n  more\n", "# %s\n", "k: [a, '%s']\n---\n");
        for (int round = 0; round < 20; round++) {
            String text = IntStream.range(0, 20)
                    .mapToObj(
                            n -> forms.get(random.nextInt(forms.size())).formatted("é😀x".repeat(random.nextInt(3000))))
                    .collect(joining());
            assertThat(events(new LongLineStreamReader(new StringReader(text))))
                    .isEqualTo(events(new StreamReader(text)));
        }
    }

    private static List<String> events(StreamReader reader) {
        var parser = new ParserImpl(reader, new LoaderOptions());
        List<String> events = new ArrayList<>();
        for (Event event = parser.getEvent(); !event.is(Event.ID.StreamEnd); event = parser.getEvent()) {
            Mark end = event.getEndMark();
            events.add(event + " " + end.getIndex() + " " + end.getLine() + ":" + end.getColumn());
        }
        return events;
    }
}

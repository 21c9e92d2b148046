package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.terminal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ManualTest {
    private static final Pattern PAGE_NAME = Pattern.compile("docs/[\\w/-]+\\.md");

    @Test
    void namesEveryCommandAndFlag() throws IOException {
        String manual = Files.readString(JolmProcess.ROOT.resolve("docs/reference/cli.md"));
        var nowhere = Writer.nullWriter();

        assertThat(words(Jolm.commands(new Jolm(), Terminal.plain(nowhere, nowhere)))
                        .distinct())
                .contains("jolm catalog build", "--from")
                .filteredOn(word -> !Pattern.compile(Pattern.quote(word) + "(?![\\w-])")
                        .matcher(manual)
                        .find())
                .isEmpty();
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages = files("{*,examples/*,docs/**}.md");

        assertThat(pages)
                .contains(JolmProcess.ROOT.resolve("README.md"))
                .allSatisfy(page -> assertThat(Outline.of(page).links)
                        .as("broken links in %s", page)
                        .filteredOn(link -> !link.startsWith("https://") && !resolves(page, link))
                        .isEmpty());
    }

    @Test
    void everyPageThatTheSourceNamesExists() throws IOException {
        assertThat(files("{**.java,charts/**}").stream()
                        .flatMap(file -> PAGE_NAME.matcher(read(file)).results())
                        .map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(JolmProcess.ROOT.resolve(page)).exists());
    }

    private static boolean resolves(Path page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || Outline.of(target).anchors.contains(parts[1]));
    }

    private static List<Path> files(String glob) throws IOException {
        var matcher = JolmProcess.ROOT.getFileSystem().getPathMatcher("glob:" + glob);
        var files = new ArrayList<Path>();
        Files.walkFileTree(JolmProcess.ROOT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean skipped = directory.endsWith(".git") || directory.endsWith("target");
                return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (matcher.matches(JolmProcess.ROOT.relativize(file))) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The links of a Markdown page, and the anchors that GitHub gives its headings. */
    private static final class Outline extends AbstractVisitor {
        final List<String> links = new ArrayList<>();
        final List<String> anchors = new ArrayList<>();

        static Outline of(Path page) {
            var outline = new Outline();
            Parser.builder().build().parse(read(page)).accept(outline);
            return outline;
        }

        @Override
        public void visit(Link link) {
            links.add(link.getDestination());
        }

        @Override
        public void visit(Image image) {
            links.add(image.getDestination());
        }

        @Override
        public void visit(Heading heading) {
            String text = TextContentRenderer.builder().build().render(heading).strip();
            anchors.add(text.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
        }
    }

    private static Stream<String> words(CommandLine command) {
        return Stream.of(
                        Stream.of(command.getCommandSpec().qualifiedName()),
                        command.getCommandSpec().optionsMap().keySet().stream(),
                        command.getSubcommands().values().stream().flatMap(ManualTest::words))
                .flatMap(words -> words);
    }
}

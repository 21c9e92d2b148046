package dev.jolm.cli.change;

import dev.jolm.cli.JolmProcess;
import dev.jolm.cli.change.Bundles.Draft;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TempDirectoryCleaner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Injects one {@link SandboxProcess} and one registry into all tests. Each test has packages and namespaces of its own. */
public final class SandboxProcessExtension implements ParameterResolver {
    private record Shared(Path folder, SandboxProcess playground, LocalRegistry registry) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            playground.close();
            registry.close();
            TempDirectoryCleaner.delete(folder);
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return List.of(SandboxProcess.class, LocalRegistry.class)
                .contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Shared shared = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Shared.class, key -> start(), Shared.class);
        return parameter.getParameter().getType() == SandboxProcess.class ? shared.playground : shared.registry;
    }

    private static Shared start() {
        try {
            Path folder = Files.createTempDirectory("jolm-changes");
            Path tree = folder.resolve("tests");
            write(new Bundles(tree));
            var sandboxProcess =
                    new SandboxProcess(folder.resolve("box"), JolmProcess.ROOT.resolve("examples/catalog"), tree);
            sandboxProcess.holdBrokenDeployments();
            return new Shared(folder, sandboxProcess, LocalRegistry.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(Bundles bundles) throws IOException {
        for (String name : List.of("twice", "db", "shared", "sticky", "halted", "declared", "busy", "late", "copied")) {
            bundles.add(name, Draft::plain);
        }
        bundles.add("tuned", Draft::plain, Draft::plain);
        bundles.add("synced", Draft::plain, Draft::plain, Draft::plain);
        bundles.add("unmended", Draft::plain);
        bundles.add("local", Draft::ownNamespaceOnly);
        bundles.add("app", draft -> draft.requires("db"));
        bundles.add("base", Draft::plain);
        bundles.add("first", draft -> draft.requires("base"));
        bundles.add("second", draft -> draft.requires("base"));
        bundles.add("capital", draft -> draft.inPackage("Capital"));
        bundles.add("dud", Draft::broken);
        bundles.add("steps", Draft::plain, Draft::plain, Draft::plain, Draft::plain);
        bundles.add("committed", Draft::plain, Draft::plain, Draft::plain, Draft::plain);
        Consumer<Draft> withLeft = draft -> draft.movesWith("left");
        Consumer<Draft> withRight = draft -> draft.movesWith("right");
        bundles.add("left", withRight, withRight, withRight);
        bundles.add("right", withLeft, withLeft, withLeft);
        Consumer<Draft> needsZone = draft -> draft.requires("zone");
        bundles.add("agent", needsZone, needsZone);
        bundles.add("zone", Draft::plain, Draft::plain);
        bundles.add("tenanted", Draft::addsField, Draft::readsSecrets);
        bundles.add("blocked", Draft::plain, Draft::invalid, Draft::plain);
        Consumer<Draft> withFaller = draft -> draft.movesWith("faller");
        bundles.add("faller", Draft::plain, Draft::broken);
        bundles.add("roped", withFaller, withFaller);
        bundles.add("greedy", Draft::plain, Draft::readsSecrets);
        bundles.add("sought", Draft::plain, Draft::plain);
        bundles.add("mistyped", Draft::plain, Draft::plain);
        bundles.add("fragile", Draft::plain, Draft::broken);
        bundles.add("grown", Draft::plain, Draft::addsField);
        Consumer<Draft> needsStore = draft -> draft.requires("webstore");
        bundles.add("webshop", needsStore, needsStore.andThen(Draft::readsSecrets));
        bundles.add("webstore", Draft::plain);
        bundles.add("audited", draft -> draft.runsUpTo("1.33.999"), Draft::readsSecrets);
        bundles.add("exported", Draft::plain, Draft::plain);
        bundles.add("leaky", Draft::plain);
        Consumer<Draft> needsVault = draft -> draft.requires("vault");
        bundles.add("confined", needsVault.andThen(Draft::servesWebhook), needsVault.andThen(Draft::readsSecrets));
        bundles.add("vault", Draft::plain);
        bundles.add("stalled", Draft::plain, Draft::plain);
        bundles.add("cornered", Draft::plain, Draft::usesRemovedApi);
        bundles.add("lame", Draft::broken);
        bundles.add("antique", Draft::usesRemovedApi);
        bundles.add("orphan", draft -> draft.requiresPackage("nowhere"));
        bundles.add("committed", Draft::plain, Draft::plain);
        bundles.add("lingering", Draft::plain);
        bundles.add("distant", Draft::plain);
        bundles.add("retraced", Draft::plain);
        bundles.add("overtaken", Draft::plain, Draft::plain);
        bundles.add("viewed", Draft::addsField);
        bundles.add("hostile", Draft::carriesScript);
        bundles.add("misnamed", Draft::namedWithScript);
    }
}

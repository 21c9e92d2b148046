package dev.jolm.engine.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.BruteForce.Item;
import dev.jolm.engine.subscription.BruteForce.Wish;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the resolver with brute force on small random namespaces. A failure names its seed; {@code -Dseeds=N} tries more. */
class RandomCatalogTest {
    private static final int SEEDS = Integer.getInteger("seeds", 800);
    private static final List<String> PACKAGES = List.of("a", "b", "c", "d", "e");
    private static final List<String> KINDS = List.of("G", "H", "I", "J");

    private static final class World {
        final Random random;
        final Scene scene = new Scene();
        final List<Item> items = new ArrayList<>();
        final List<Wish> wishes = new ArrayList<>();

        World(long seed) {
            // Neighbouring seeds begin alike unless they are scattered first.
            random = new Random(new SplittableRandom(seed).nextLong());
            scene.kubeVersion = Version.parse("1.30.0");
            addCatalog("x");
            addCatalog("y");
            PACKAGES.forEach(this::populate);
        }

        private void addCatalog(String name) {
            List<Spec> specs = new ArrayList<>();
            for (String packageName : PACKAGES) {
                addChannel(specs, packageName, "stable", 1, random.nextInt(4));
                addChannel(specs, packageName, "beta", 4, random.nextInt(4) / 3);
            }
            var catalog = VisibleCatalog.of(new ObjectKey("olm", name), random.nextInt(2), Spec.catalog(specs));
            scene.catalogs.put(catalog.key(), catalog);
            specs.forEach(spec -> items.add(new Item(spec, catalog)));
        }

        private void addChannel(List<Spec> specs, String packageName, String channel, int first, int count) {
            for (int major = first; major < first + count; major++) {
                Spec spec = release(packageName + major, random.nextInt(3))
                        .in(channel)
                        .replaces(packageName + (major - 1));
                switch (random.nextInt(12)) {
                    case 0, 1 -> spec.skipRange("<" + major + ".0.0");
                    case 2 -> spec.skips(major > first ? new String[] {spec.replaces} : new String[0]);
                    case 3 -> spec.minKubeVersion("1.31");
                    default -> {}
                }
                specs.add(spec);
            }
        }

        private Spec release(String name, int requirements) {
            Spec spec = Spec.release(name);
            KINDS.stream().filter(kind -> random.nextInt(6) == 0).forEach(spec::provides);
            for (int i = 0; i < requirements; i++) {
                if (random.nextBoolean()) {
                    spec.requiresApi(oneOf(KINDS));
                } else {
                    spec.requires(oneOf(PACKAGES), oneOf(List.of(">=1.0.0", ">=2.0.0", "<2.0.0", "<3.0.0", "2.0.0")));
                }
            }
            return spec;
        }

        private void populate(String packageName) {
            List<Item> offered = items.stream()
                    .filter(item -> item.spec().packageName.equals(packageName))
                    .toList();
            boolean subscribed = !offered.isEmpty() && random.nextInt(5) < 2;
            if (subscribed) {
                Item sample = oneOf(offered);
                Wish wish = new Wish(
                        packageName, sample.catalog(), sample.spec().channels.get(0));
                wishes.add(wish);
                scene.subscribe(
                        packageName, "spec/source", wish.catalog().key().name(), "spec/channel", wish.channel());
            }
            if (random.nextInt(subscribed ? 2 : 8) == 0) {
                Spec spec = release(packageName + (1 + random.nextInt(2)), random.nextInt(2));
                List<Item> installed =
                        items.stream().filter(item -> item.catalog() == null).toList();
                spec.properties.removeIf(property ->
                        !subscribed && property.type().endsWith(".required") && !BruteForce.isMet(property, installed));
                items.add(new Item(spec, null));
                scene.csv(spec);
            }
        }

        private <T> T oneOf(List<T> options) {
            return options.get(random.nextInt(options.size()));
        }
    }

    @Test
    void itFailsAndChoosesAsBruteForceDoes() {
        int failures = 0;
        int dependencies = 0;
        int notes = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            World world = new World(seed);
            BruteForce expected = new BruteForce(world.items, world.wishes);
            List<ResolvedSubscriptionGroup> resolution = world.scene.resolve();

            assertThat(failed(resolution)).as("failures with seed %d", seed).isEqualTo(List.copyOf(expected.failed));
            assertThat(choices(resolution)
                            .map(choice -> choice.catalog().name() + "/"
                                    + choice.bundle().name()))
                    .as("choices with seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(expected.chosen.stream()
                            .filter(item -> item.catalog() != null)
                            .map(Item::toString)
                            .toList());
            failures += expected.failed.size();
            dependencies += (int) choices(resolution)
                    .filter(choice -> choice.requirements().isEmpty())
                    .count();
            notes += world.wishes.stream()
                    .mapToInt(wish -> Scene.resolved(resolution, wish.packageName())
                            .notes()
                            .size())
                    .sum();
        }
        assertThat(List.of(failures, dependencies, notes))
                .as("the worlds are varied")
                .allMatch(count -> count > SEEDS / 10);
    }

    @Test
    void theOrderOfTheRequestChangesNotAWord() {
        for (long seed = 0; seed < SEEDS / 10; seed++) {
            Scene scene = new World(seed).scene;
            List<ResolvedSubscriptionGroup> expected = scene.resolve();
            reverse(scene.subscriptions);
            reverse(scene.csvs);
            reverse(scene.catalogs);
            assertThat(scene.resolve()).as("seed %d", seed).isEqualTo(expected);
        }
    }

    private static List<String> failed(List<ResolvedSubscriptionGroup> resolution) {
        return resolution.stream()
                .filter(group -> group.outcome() instanceof GroupResolutionOutcome.Failed)
                .map(group -> group.members().get(0).name())
                .toList();
    }

    private static Stream<SelectedBundle> choices(List<ResolvedSubscriptionGroup> resolution) {
        return resolution.stream()
                .flatMap(group -> group.outcome() instanceof GroupResolutionOutcome.Solved solved
                        ? solved.choices().stream()
                        : Stream.empty());
    }

    private static <K, V> void reverse(Map<K, V> ordered) {
        List<K> keys = new ArrayList<>(ordered.keySet());
        Collections.reverse(keys);
        keys.forEach(key -> ordered.put(key, ordered.remove(key)));
    }
}

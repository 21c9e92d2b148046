package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.SideBySide;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.model.Key;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Part;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds, without writing anything, all that would stop the steps of a plan that have not run yet. */
final class Preflight {
    /** Each has its own findings, which keeps their order whichever ends first. */
    private record Check(Consumer<Rehearsals> action, Rehearsals results) {}

    private final Attempt attempt;
    private final boolean namespaceAbsent;
    private final List<Check> checks = new ArrayList<>();

    Preflight(Attempt attempt) {
        this.attempt = attempt;
        this.namespaceAbsent = attempt.cluster()
                .namespaces
                .get(Key.cluster(attempt.group().namespace()))
                .isEmpty();
        attempt.releases().forEach(this::addChecks);
        SideBySide.forEach(checks, check -> check.action.accept(check.results));
    }

    List<Finding> findings() {
        return checks.stream()
                .flatMap(check -> check.results.findings().stream())
                .toList();
    }

    /** What is to become of each CRD that is still to be written. */
    List<CrdOutcome> crds() {
        return checks.stream().flatMap(check -> check.results.crds().stream()).toList();
    }

    Optional<RemovedFields> removedFields() {
        return RemovedFields.of(
                crds().stream().flatMap(crd -> crd.removedFields().stream()).toList());
    }

    PreflightResult result() {
        return new PreflightResult(findings(), removedFields(), crds());
    }

    private void add(Consumer<Rehearsals> check) {
        checks.add(new Check(check, new Rehearsals(attempt.group(), namespaceAbsent)));
    }

    private void report(Finding finding) {
        add(results -> results.add(finding));
    }

    private void addChecks(Planned planned) {
        Optional<Finding> barred =
                attempt.objects().tenancy().refusal(planned.release().bundle(), attempt.group());
        if (barred.isPresent()) {
            report(barred.get());
            return;
        }
        Set<String> barredCrds = barredCrds(planned);
        planned.bundle().findings().forEach(this::report);
        if (attempt.progress().isDue(planned, planned.csv())
                && attempt.cluster().csvs.get(planned.csv().key()).isEmpty()) {
            add(results -> new OperatorPreflight(attempt, planned, results).run());
        }
        planned.bundle().parts().stream()
                .filter(part -> attempt.progress().isDue(planned, part))
                .filter(part -> !part.isCrd() || !barredCrds.contains(part.name()))
                .forEach(part -> add(results -> new PartPreflight(attempt, planned, part, results).run()));
        planned.subscription(attempt.plan())
                .filter(subscription -> attempt.progress().isDue(planned, subscription))
                .ifPresent(subscription -> add(results -> results.run(
                        planned,
                        subscription,
                        () -> attempt.writer().rehearseCreate(subscription.json()),
                        ApiException::isConflict)));
    }

    /** These are not looked at further, as findings about a CRD quote its objects in every namespace. */
    private Set<String> barredCrds(Planned planned) {
        Set<String> barred = new HashSet<>();
        Stream.concat(
                        planned.crds().stream().map(Part::name),
                        planned.csv().spec().ownedCrds().stream().map(CsvSpec.CrdDescription::name))
                .distinct()
                .forEach(crd -> attempt.objects()
                        .tenancy()
                        .crdRefusal(planned.csv(), crd, attempt.group())
                        .ifPresent(finding -> {
                            report(finding);
                            barred.add(crd);
                        }));
        return barred;
    }
}

package gradus.mutation;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes the mutants of a program. */
final class Planner {
    /** One mutant: several positions when javac copied a `finally` block. */
    private record Site(Operator operator, String description, List<Integer> positions) {
    }

    private final Map<String, byte[]> classes;
    private final Settings settings;
    private final List<Operator> operators = new ArrayList<>();
    private final Plan plan;

    private Planner(Map<String, byte[]> classes, Settings settings) {
        this.classes = classes;
        this.settings = settings;
        plan = new Plan(Instrumenter.guardAll(classes), new TreeMap<>(), new ArrayList<>());
    }

    /** Throws IllegalArgumentException if a hand-written mutant names a class that is not there. */
    static Plan plan(Map<String, byte[]> classes, Settings settings) {
        Planner planner = new Planner(classes, settings);
        for (String mutator : settings.mutators) {
            String[] pair = mutator.split("-");
            if (pair.length == 1) {
                planner.operators.add(Operator.valueOf(mutator));
            } else if (settings.mutatesClass(pair[0])) {
                planner.plan.mutants().add(HandWritten.mutant(classes, pair[0], pair[1]));
            }
        }
        for (String name : classes.keySet()) {
            if (settings.mutatesClass(name)) {
                planner.addClass(name);
            }
        }
        return planner.plan;
    }

    private void addClass(String name) {
        ClassNode probed = Instrumenter.parse(classes.get(name));
        Set<MethodNode> exempt = Exemptions.of(probed, settings);
        for (MethodNode method : probed.methods) {
            if (exempt.contains(method)) {
                continue;
            }
            Code code = new Code(probed, method);
            for (Site site : sites(code)) {
                int probe = plan.mutants().size();
                String location = name + ":" + code.line(site.positions.get(0));
                plan.mutants().add(new Mutant(site.operator.className, location, site.description, probe,
                    Map.of(name, mutate(name, probed.methods.indexOf(method), site))));
                site.positions.forEach(at -> Instrumenter.addProbe(code, at, probe));
            }
        }
        plan.probed().put(name, Instrumenter.guard(probed));
    }

    private byte[] mutate(String name, int method, Site site) {
        ClassNode copy = Instrumenter.parse(classes.get(name));
        Code code = new Code(copy, copy.methods.get(method));
        for (int at : site.positions) {
            site.operator.change(code, at).apply(code, at);
        }
        return Instrumenter.guard(copy);
    }

    private List<Site> sites(Code code) {
        BitSet skipped = Filters.skipped(code, settings.avoidedCalls);
        Map<String, Site> alike = new LinkedHashMap<>();
        for (int at = skipped.nextClearBit(0); at < code.size(); at = skipped.nextClearBit(at + 1)) {
            for (Operator operator : operators) {
                Change change = operator.change(code, at);
                if (change != null) {
                    alike.computeIfAbsent(code.line(at) + operator.name() + change.description(),
                        key -> new Site(operator, change.description(), new ArrayList<>())).positions.add(at);
                }
            }
        }
        BitSet handlers = Filters.finallyHandlers(code);
        List<Site> sites = new ArrayList<>();
        for (Site site : alike.values()) {
            if (site.positions.stream().filter(handlers::get).count() == 1) {
                sites.add(site);
            } else {
                site.positions.forEach(at -> sites.add(new Site(site.operator, site.description, List.of(at))));
            }
        }
        return sites;
    }
}

"""The outside tools, run on exported models, find what queens finds."""

import itertools
import json
import re
import textwrap
import unittest

import dimod
from dimod.serialization import coo
from harness import (
    EDGES,
    HOSTILE,
    VARIANTS_PUBLISHED,
    Model,
    Problem,
    assorted,
    for_each,
    number_after,
    placements,
    variants,
)
from pyeda.boolalg.expr import ast2expr
from pyeda.parsing.dimacs import parse_cnf

LINKEDIN_9 = Problem.from_file("linkedin-9")
ROWS_4 = Problem.from_file("rows-4")
ROWS_4_SOLUTIONS = [(2, 8, 9, 15), (3, 5, 12, 14)]


class Cnf(unittest.TestCase):
    def models(self, problem):
        with Model(problem, "cnf", "a board.cnf") as model:
            return number_after(r"Models\s*:", model.shell(model.commands[0]))

    def test_clasp_counts_the_published_numbers(self):
        problems = [Problem(8), Problem(8, "classic"), Problem(2, "kings"), Problem(5, "kings"), LINKEDIN_9]
        self.assertEqual([self.models(problem) for problem in problems], [5242, 92, 0, 1974, 1])
        self.assertEqual(
            {problem: self.models(problem) for problem in VARIANTS_PUBLISHED}, VARIANTS_PUBLISHED
        )

    def test_clasp_counts_as_we_do(self):
        problems = [*EDGES, HOSTILE, *(problem for seed in range(4) for problem in assorted(seed, 8, 5))]
        problems += [*variants("clasp"), *variants("clasp", with_regions=False), Problem(6, "toroidal")]
        for_each(problems, lambda problem: self.assertEqual(self.models(problem), problem.count()))

    def test_pyeda_lists_both_solutions_of_rows_4(self):
        for problem in (ROWS_4, HOSTILE):
            formula = ast2expr(parse_cnf(problem.queens("export", "--to", "cnf")))
            found = [sorted(x.indices[0] for x in point if point[x]) for point in formula.satisfy_all()]
            self.assertEqual(sorted(map(tuple, found)), ROWS_4_SOLUTIONS)

    def test_check_accepts_clasps_model_for_its_own_board_alone(self):
        for problem in [LINKEDIN_9, *assorted("round trip", 8, 5), *variants("round trip")]:
            with Model(problem, "cnf", "board.cnf") as model:
                answer = model.path.with_suffix(".model")
                answer.write_text(model.shell(model.commands[1]))
                problem.queens("check", "--model", str(answer), statuses=(0 if problem.count() == 1 else 3,))
                if problem.rule == "kings":
                    Problem(problem.size, "classic").queens("check", "--model", str(answer), statuses=(1,))


class Promela(unittest.TestCase):
    def errors(self, model):
        # These searches take less time than optimising them would.
        output = model.shell(model.commands[0].replace("-O2", "-O0"))
        self.assertNotRegex(output, "Search not completed|too small|out of memory|invalid array")
        return number_after("errors:", output)

    def trail(self, problem, model):
        return problem.numbers(
            re.findall(r"^(?:queen|king|star) on (\d+),(\d+)", model.shell(model.commands[1]), re.M)
        )

    def test_spin_reports_5242_errors_for_size_8(self):
        with Model(Problem(8), "promela", "eight.pml") as model:
            self.assertEqual(number_after("errors:", model.shell(model.commands[0])), 5242)

    def test_spin_counts_the_published_numbers_of_the_other_rules(self):
        def check(problem):
            with Model(problem, "promela", "board.pml") as model:
                self.assertEqual(self.errors(model), VARIANTS_PUBLISHED[problem])

        for_each(VARIANTS_PUBLISHED, check)

    def test_spin_counts_as_we_do_and_its_trail_shows_a_solution(self):
        def check(problem):
            with Model(problem, "promela", "board.pml") as model:
                self.assertEqual(self.errors(model), problem.count())
                if solutions := problem.solutions():
                    self.assertIn(self.trail(problem, model), solutions)

        self.assertEqual(LINKEDIN_9.count(), 1)
        for_each([LINKEDIN_9, *EDGES, HOSTILE, *assorted("spin", 8, 5), variants("spin")[2]], check)

    def test_spin_solves_boards_of_size_32(self):
        columns = [*range(2, 33, 2), *range(1, 33, 2)]
        regions = "".join(" ".join([f"r{row}"] * 32) + "\n" for row in range(32))
        given = " ".join(f"--queen {row},{column}" for row, column in enumerate(columns[:28], 1))

        def check(problem):
            with Model(problem, "promela", "large.pml") as model:
                model.shell(model.commands[0].replace("-O2", "-O0").rpartition("&&")[0])
                cells = self.trail(problem, model)
            pieces = " ".join(f"--queen {(cell - 1) // 32 + 1},{(cell - 1) % 32 + 1}" for cell in cells)
            self.assertEqual(Problem(32, problem.rule, pieces, problem.text).solutions(), [cells])

        for_each([Problem(32, "linkedin", given, regions), Problem(32, "kings", "--queen 32,32")], check)


class Tla(unittest.TestCase):
    def checked_count(self, problem):
        with Model(problem, "tla", "Board_1.tla") as model:
            is_exhaustive = "\nINVARIANT AllSolutions\n" in model.path.with_suffix(".cfg").read_text()
            self.assertEqual(is_exhaustive, problem.size <= 8)
            output = model.shell(model.commands[0])
        self.assertIn("No error has been found", output)
        return number_after('<<"solutions",', output)

    def test_tlc_checks_the_invariants_and_counts_the_published_numbers(self):
        published = {Problem(8, "classic"): 92, Problem(5): 14, Problem(4, "kings"): 79, HOSTILE: 2}
        for_each(published, lambda problem: self.assertEqual(self.checked_count(problem), published[problem]))

    def test_tlc_counts_as_we_do(self):
        problems = [*assorted("tlc", 6, 4)[1:], EDGES[-1], *variants("tlc", with_regions=False)[:2]]
        problems.append(variants("tlc", given=(1, 1, 4))[2])
        for_each(problems, lambda problem: self.assertEqual(self.checked_count(problem), problem.count()))

    def test_the_counterexample_to_no_solutions_is_a_solution(self):
        with Model(LINKEDIN_9, "tla", "Nine.tla") as model:
            output = model.shell(*model.commands[1:])
        self.assertIn("Invariant NoSolutions is violated", output)
        last = output.rpartition("sols =")[2].partition("}")[0]
        self.assertEqual([LINKEDIN_9.numbers(re.findall(r"<<(\d+), (\d+)>>", last))], LINKEDIN_9.solutions())


class Fizzbee(unittest.TestCase):
    """No registry has FizzBee. Its expressions are Python's, so the guards can be run all the same."""

    def counterexamples(self, problem):
        text = problem.queens("export", "--to", "fizzbee").split("---\n", 2)[2]
        constants, init, place, assertion = re.split(r"^[a-z ]+ \w+:\n", text, flags=re.MULTILINE)
        place = re.sub(r"require (.*)", r"if not (\1): return", place)
        place = re.sub(r"(\w+) = oneof (.*)", r"\1 = choices.pop(); assert \1 in \2", place)
        model = {}
        exec(f"{constants}{textwrap.dedent(init)}", model)
        exec(f"def place(pieces, choices):\n{place}    return pieces\ndef holds(pieces):\n{assertion}", model)
        choices = list(itertools.product(range(1, problem.size + 1), repeat=text.count("oneof")))
        states = [model["pieces"]]
        for state in states:
            states += filter(None, (model["place"](state, list(choice)) for choice in choices))
        return sorted(problem.numbers(state) for state in states if not model["holds"](state))

    def test_the_guards_reach_each_solution_once(self):
        others = [*VARIANTS_PUBLISHED, *variants("fizzbee")]
        for problem in [LINKEDIN_9, *EDGES, HOSTILE, *assorted("fizzbee", 7, 5), *others]:
            self.assertEqual(self.counterexamples(problem), problem.solutions(), problem)


class Qubo(unittest.TestCase):
    def test_the_headings_command_lists_the_solutions(self):
        with Model(HOSTILE, "qubo", "four.coo") as model:
            self.assertEqual(placements(model.shell(model.commands[0]).splitlines()), ROWS_4_SOLUTIONS)

    def test_the_states_of_zero_energy_are_our_solutions(self):
        others = variants("qubo", with_regions=False, given=(2, 4, 10))
        for problem in [Problem(4, "kings"), *EDGES[:3], *assorted(1, 5, 4), *assorted(2, 5, 5), *others]:
            qubo = json.loads(problem.queens("export", "--to", "qubo", "--json"))
            states = dimod.ExactSolver().sample(self.load(problem))
            self.assertGreaterEqual(states.record.energy.min(), 0)
            zero = [[k for k in x if x[k]] for x in states.slice(sum(states.record.energy == 0)).samples()]
            found = [problem.numbers(qubo["given"] + [qubo["variables"][str(k)] for k in ks]) for ks in zero]
            self.assertEqual(sorted(found), problem.solutions(), problem)

    def test_the_three_forms_are_one_polynomial(self):
        for problem in [*EDGES, *assorted(3, 7, 5), *variants(3, given=(1, 3, 6))]:
            qubo = json.loads(problem.queens("export", "--to", "qubo", "--json"))
            terms = {(one, other): weight for one, other, weight in qubo["terms"]}
            from_json = dimod.BQM.from_qubo(terms, qubo["constant"])
            algebra = problem.queens("export", "--to", "qubo", "--expression").replace("^", "**")
            variables = {f"x{k}": dimod.Binary(int(k)) for k in qubo["variables"]}
            from_algebra = dimod.BQM("BINARY") + eval(f"({algebra})", variables)
            self.assertEqual(self.load(problem), from_json, problem)
            self.assertEqual(from_algebra, from_json, problem)

    def load(self, problem):
        text = problem.queens("export", "--to", "qubo")
        return coo.loads(text) + number_after("# constant=", text)

"""Random expressions that mean the same in HiveQL and SQLite."""

from dataclasses import dataclass
from random import Random

from dialects import either
from tables import Kind, literal

COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">=", either("<=>", "IS")]


@dataclass(frozen=True)
class Column:
    sql: str
    kind: Kind


Scope = list[Column]


class Expressions:
    def __init__(self, random: Random) -> None:
        self.random = random

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def kind(self) -> Kind:
        return self.random.choices(list(Kind), [4, 1, 1])[0]

    def column(self, scope: Scope, kind: Kind) -> str:
        fitting = [column.sql for column in scope if column.kind is kind]
        return self.random.choice(fitting) if fitting else literal(self.random, kind)

    def value(self, scope: Scope, kind: Kind, depth: int = 1) -> str:
        if depth == 0 or self.chance(0.6):
            constant = self.chance(0.08)
            return literal(self.random, kind) if constant else self.column(scope, kind)
        a, b = self.value(scope, kind, depth - 1), self.value(scope, kind, depth - 1)
        test = self.predicate(scope, depth - 1)
        forms = [
            f"coalesce({a}, {b})",
            f"CASE WHEN {test} THEN {a} ELSE {b} END",
            f"CASE WHEN {test} THEN {a} END",
        ]
        if kind is Kind.TEXT:
            forms += [f"({a} || {b})", f"substr({a}, 1, 1)"]
        else:
            forms += [f"({a} + {b})", f"({a} - {b})", f"({a} * 2)", f"abs({a} - 3)"]
        if kind is Kind.INTEGER:
            forms += [f"({a} % 3)", f"length({self.column(scope, Kind.TEXT)})"]
        return self.random.choice(forms)

    def predicate(self, scope: Scope, depth: int = 1) -> str:
        if depth == 0 or self.chance(0.5):
            return self.test(scope, depth)
        a, b, c = (self.predicate(scope, depth - 1) for _ in range(3))
        return self.random.choice(
            [
                f"({a} AND {b})",
                f"({a} OR {b})",
                f"({a} OR {b} OR {c})",
                f"(NOT ({a} AND {b}))",
                f"(NOT {a})",
                f"(({a} AND {b}) OR ({c} AND {a}))",
                f"(({a} AND {b}) OR ({c} AND {self.test(scope, 0)}))",
            ]
        )

    def test(self, scope: Scope, depth: int) -> str:
        kind = self.kind()
        value = self.value(scope, kind, depth)
        a, b = literal(self.random, kind), literal(self.random, kind)
        comparison = self.random.choice(COMPARISONS)
        negation = self.random.choice(["", "NOT "])
        forms = [
            f"{value} {comparison} {a}",
            f"{a} {comparison} {value}",
            f"{value} {comparison} {self.value(scope, kind, depth)}",
            f"{value} IS {negation}NULL",
            f"{value} {negation}IN ({a}, {'NULL' if self.chance(0.1) else b})",
            f"{value} {negation}BETWEEN {min(a, b)} AND {max(a, b)}",
            f"{value} = {a} OR {value} = {b}",
        ]
        if kind is Kind.TEXT:
            forms.append(f"{value} {negation}LIKE '%a'")
        else:
            forms.append(f"{value} {comparison} {literal(self.random, Kind.FRACTION)}")
        return f"({self.random.choice(forms)})"

    def link(self, left: Scope, right: Scope) -> str:
        """A condition between two sets of columns, most often an equality."""
        kind = self.kind()
        depth = int(self.chance(0.3))
        comparison = "=" if self.chance(0.75) else self.random.choice(COMPARISONS)
        a, b = self.value(left, kind, depth), self.value(right, kind, depth)
        condition = f"{a} {comparison} {b}"
        if self.chance(0.15):
            return f"{condition} AND {self.link(left, right)}"
        if self.chance(0.25):
            joiner = "OR" if self.chance(0.15) else "AND"
            return f"({condition} {joiner} {self.predicate(left + right)})"
        return condition

    def aggregate(self, scope: Scope, kind: Kind) -> str:
        value = self.value(scope, kind)
        forms = [f"min({value})", f"max({value})"]
        if kind is not Kind.TEXT:
            forms += [f"sum({value})", f"sum({value})", f"sum(DISTINCT {value})"]
        if kind is Kind.INTEGER:
            other = self.value(scope, self.kind())
            forms += [
                "count(*)",
                "count(*)",
                f"count({other})",
                f"count(DISTINCT {other})",
                f"CAST(avg({value}) AS INT)",
                f"CAST(avg({self.column(scope, Kind.FRACTION)}) AS INT)",
                either(f"size(collect_list({other}))", f"count({other})"),
            ]
        return self.random.choice(forms)

    def window(self, scope: Scope, kind: Kind) -> str:
        """A call whose result does not depend on the order of ties."""
        keys = [column.sql for column in self.random.choices(scope, k=2)]
        partition = f"PARTITION BY {keys[0]}" if self.chance(0.7) else ""
        order = f"ORDER BY {keys[1]} {self.random.choice(['ASC', 'DESC'])}"
        value = self.column(scope, kind)
        calls = [f"min({value})", f"max({value})"]
        if kind is Kind.INTEGER:
            calls += ["rank()", "dense_rank()", f"sum({value})", f"count({value})"]
        call = self.random.choice(calls)
        ordered = call.endswith("rank()") or self.chance(0.5)
        return f"{call} OVER ({partition} {order if ordered else ''})"

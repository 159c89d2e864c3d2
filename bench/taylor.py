"""The Taylor expansion of H for the staged UTM, on FLINT's integer polynomials.

Takes a job as one JSON argument (see taylor_test.go) and prints the
number of terms of H, the sum of its coefficients and the seconds taken.
"""
import json
import sys
import time

from flint import fmpq, fmpz_mpoly_ctx

job = json.loads(sys.argv[1])
n, m, steps, order = job["Symbols"], job["States"], job["Steps"], job["Order"]
ring = fmpz_mpoly_ctx.get(("w", n * m * (n + m)), "lex")
STAY, LEFT, RIGHT = range(3)

# FLINT has no truncated product, so a series maps each degree to its nonzero part.
ONE = {0: ring.constant(1)}


def add(a, b, negate=False):
    out = dict(a)
    for degree, part in b.items():
        if degree in out:
            part = out.pop(degree) - part if negate else out.pop(degree) + part
        elif negate:
            part = -part
        if not part.is_zero():
            out[degree] = part
    return out


def fma(c, a, b, top=order - 1):
    """Returns c + a·b. H to some order needs one order less of the error probability."""
    out = dict(c)
    for i, x in a.items():
        for j, y in b.items():
            if i + j <= top:
                out[i + j] = out[i + j] + x * y if i + j in out else x * y
    return {degree: part for degree, part in out.items() if not part.is_zero()}


def complete(distribution, index):
    """Sets one entry so that the distribution sums to one."""
    distribution[index] = ONE
    for i, p in enumerate(distribution):
        if i != index:
            distribution[index] = add(distribution[index], p, negate=True)
    return distribution


variables = iter(ring.gens())
code = [
    [complete([{} if v == right else {1: next(variables)} for v in range(size)], right)
     for size, right in zip((n, m, 3), action)]
    for action in job["Actions"]
]


def certain(size, value):
    return [ONE if v == value else {} for v in range(size)]


def error_probability(word):
    tape = [certain(n, s) for s in [0] * steps + (word + [0] * (steps + 1))[: steps + 1]]
    state = certain(m, job["Start"])
    for _ in range(steps):
        head = len(tape) // 2
        staged, free = [[{}] * n, [{}] * m, [{}] * 3], ONE
        for j in range(n * m - 1, -1, -1):  # the last match wins
            wins = fma({}, free, fma({}, tape[head][j // m], state[j % m]))
            if wins:
                free = add(free, wins, negate=True)
                staged = [[fma(s, wins, p) for s, p in zip(*pair)] for pair in zip(staged, code[j])]
        tape[head] = [fma(s, free, p) for s, p in zip(staged[0], tape[head])]
        state = [fma(s, free, p) for s, p in zip(staged[1], state)]
        move = complete(staged[2], STAY)
        tape = [
            complete([{}] + [fma(fma(fma({}, move[LEFT], a[s]), move[STAY], b[s]), move[RIGHT], c[s]) for s in range(1, n)], 0)
            for a, b, c in zip(tape, tape[1:], tape[2:])
        ]
    return add(ONE, next(p for p in state if 0 in p), negate=True)


start, h = time.perf_counter(), {}
for word in job["Words"]:
    g = error_probability(word)
    h = fma(h, g, g, order)
seconds = time.perf_counter() - start
print(sum(len(p) for p in h.values()), fmpq(sum(sum(p.coeffs()) for p in h.values()), len(job["Words"])), seconds)

"""The GIL, Ctrl-C, forks and small stacks."""

import itertools
import os
import signal
import threading
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import rado

# Solvers take ages to refute that 21 randoms can all differ, with 20 values.
RANDOMS = [f"r{index}" for index in range(21)]
PIGEONS = rado.load("teaching/orchard").with_text(
    "".join(f"random {name}: 1 to 20\n" for name in RANDOMS)
    + "".join(f"require {a} != {b}\n" for a, b in itertools.combinations(RANDOMS, 2))
)
CRYPT = rado.load("teaching/crypt")


def press_ctrl_c_soon() -> None:
    """The timer's thread can only run if the query has released the GIL."""
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()


@unittest.skipUnless(os.name == "posix", "it sends signals")
class Signals(unittest.TestCase):
    def setUp(self) -> None:
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )

    def test_ctrl_c_stops_a_query_that_would_not_end(self) -> None:
        endless: list[Callable[..., object]] = [
            partial(CRYPT.stats, count=10**12),
            partial(PIGEONS.generate, engine="varisat"),
            partial(PIGEONS.generate, engine="z3"),
        ]
        for query in endless:
            with self.subTest(query), self.assertRaises(KeyboardInterrupt):
                press_ctrl_c_soon()
                query(budget_ms=10**9)
        self.assertTrue(CRYPT.generate(1)["possible"])

    def test_a_handler_that_does_not_raise_leaves_the_query_running(self) -> None:
        seen = []
        signal.signal(signal.SIGINT, lambda number, _frame: seen.append(number))
        press_ctrl_c_soon()
        self.assertRaisesRegex(rado.UnknownError, "budget", PIGEONS.generate, budget_ms=1500)
        self.assertEqual(seen, [signal.SIGINT])

    def test_a_forked_child_keeps_z3_within_its_budget(self) -> None:
        CRYPT.generate(1, engine="z3")
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(
                int("unknown" not in PIGEONS.query({"query": "generate", "engine": "z3", "budget_ms": 500}))
            )
        self.assertEqual(os.waitpid(child, 0)[1], 0)


class Threads(unittest.TestCase):
    def test_threads_share_a_logic(self) -> None:
        def generate(seed: int) -> object:
            return {**CRYPT.generate(seed), "micros": 0}

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(generate, range(40))), list(map(generate, range(40))))

    def test_a_small_stack_is_enough_at_the_limits_and_past_them(self) -> None:
        def load(rule: str, more: str = "") -> rado.Logic:
            text = (
                f"item Lamp  item Oil  location A  location B  location Deep needs {rule}  goal Lamp {more}"
            )
            return rado.load("deep", files={"deep": text})

        def ask() -> None:
            chain = "".join(f"rule r{n}(b: bool) = r{n + 1}(b)\n" for n in range(398))
            for logic in (
                load("r0(Lamp)", chain + "rule r398(b: bool) = b"),
                load("(Lamp and (Oil or " * 100 + "Lamp" + "))" * 100),
            ):
                self.assertEqual(logic.needs("Deep", engine="varisat")["sets"], [{"Lamp": 1}])
                self.assertEqual(logic.formula("Deep")["formula"], "Lamp")
                self.assertTrue(logic.diff(overrides="")["equivalent"] and logic.check()["ok"])
                self.assertTrue(logic.stats(count=2)["possible"] and logic.graph()["dot"])
            self.assertRaisesRegex(rado.LogicError, "200 deep", load, "(" * 200_000)

        self.addCleanup(threading.stack_size, threading.stack_size(64 << 10))
        with ThreadPoolExecutor(1) as pool:
            pool.submit(ask).result()

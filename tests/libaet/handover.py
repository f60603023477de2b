# SPDX-License-Identifier: GPL-2.0-only
"""Work that Python runs later or elsewhere, under -icount. Arguments choose among the cases."""

import asyncio
import concurrent.futures as futures
import contextlib
import functools
import inspect
import multiprocessing
import queue
import sys
import threading
import time
import traceback

import aet

WATTS = 4
STEP = 0.02
cases = {}


def case(function):
    cases[function.__name__] = function


def burn(steps=1):
    end = time.thread_time() + steps * STEP
    while time.thread_time() < end:
        sum(range(1000))


def group():
    with open("/proc/thread-self/cpu_resctrl_groups") as file:
        return file.read()


def expect(measurement, steps, runs=1, flags=()):
    """The interpreter's own work comes on top, but is less than another step."""
    if isinstance(measurement, str):
        measurement = aet.totals()[measurement]
    found = measurement.joules / WATTS / STEP
    assert (0.98 * steps <= found < steps + 0.7 and measurement.runs == runs and
            measurement.flags == set(flags)), (found, measurement.runs, measurement.flags)


def run(*coroutines):
    async def gather():
        return await asyncio.gather(*coroutines)
    return asyncio.run(gather())


@case
def names():
    class Model:
        @aet.measure()
        def fit(self):
            burn()

        @aet.measure()
        @staticmethod
        def load():
            pass

    @aet.measure
    def bare():
        return 7

    Model().fit()
    Model().load()
    aet.measure()(functools.partial(burn, 1))()
    assert bare() == 7 and list(aet.totals())[-4:] == ["Model.fit", "Model.load", "burn", "bare"]
    expect("Model.fit", 1)


@case
def recursion():
    @aet.measure()
    def descend(depth):
        return descend(depth - 1) if depth else burn()

    @aet.measure()
    def walk(depth):
        yield from walk(depth - 1) if depth else [burn()]

    descend(99)
    expect("descend", 1, runs=100)
    list(walk(1))
    expect("walk", 1, runs=2)


@case
def generator():
    @aet.measure()
    def lines():
        try:
            burn((yield burn()))
            yield
        except KeyError:
            return burn() or "done"

    with aet.measure() as whole:
        steps = lines()
        next(steps)
        burn()
        steps.send(1)
        try:
            steps.throw(KeyError)
        except StopIteration as stop:
            assert stop.value == "done"
    assert inspect.isgeneratorfunction(lines)
    expect("lines", 3)
    expect(whole, 4)
    next(lines())
    expect("lines", 4, runs=2)


@case
def coroutines():
    async def serve(steps):
        burn(steps)
        await asyncio.sleep(0.01)
        burn()

    heavy = aet.measure("heavy")(serve)
    hidden = aet.measure("hidden")(lambda: serve(0))
    with aet.measure() as whole:
        run(heavy(2), hidden(), serve(0))
    assert inspect.iscoroutinefunction(heavy)
    expect("heavy", 3)
    expect("hidden", 1)
    expect(whole, 5)


@case
def async_generator():
    @aet.measure()
    async def stream():
        try:
            while True:
                await asyncio.sleep(0)
                yield burn()
        finally:
            await asyncio.sleep(0)

    async def consume():
        items = stream()
        for _ in range(2):
            await items.__anext__()
            burn()
        await items.aclose()

    run(consume())
    expect("stream", 2)


@case
def overlapping_blocks():
    async def serve(steps, pause):
        with aet.measure("request") as measurement:
            burn(steps)
            await asyncio.sleep(pause)
            burn()
        return measurement

    heavy, light = run(serve(2, 0.01), serve(0, 0.1))
    expect(heavy, 3)
    expect(light, 1)


@case
def more_tasks_than_groups():
    async def serve():
        async with aet.measure() as measurement:
            for _ in range(2):
                burn(0.1)
                await asyncio.sleep(0)
        return measurement

    for measurement in run(*(serve() for _ in range(12))):
        expect(measurement, 0.2)


@case
def block_around_a_yield():
    def leaky():
        with aet.measure("leaky"):
            yield

    @contextlib.contextmanager
    def timed():
        with aet.measure("timed"):
            yield

    for _ in leaky():
        with timed():
            burn()
    expect("leaky", 1, flags={"shared"})
    expect("timed", 1)


@case
def pool_of_threads():
    async def offload(name, steps):
        with aet.measure(name):
            await asyncio.to_thread(burn, steps)
            await asyncio.get_running_loop().run_in_executor(pool, burn)

    with futures.ThreadPoolExecutor(2) as pool:
        list(pool.map(time.sleep, [0.01, 0.01]))
        with aet.measure() as mapped:
            list(pool.map(burn, [1, 1]))
        run(offload("one", 0), offload("two", 1))
        with aet.measure() as hasty:
            pool.submit(time.sleep, 0.1)
    expect(mapped, 2)
    expect("one", 1)
    expect("two", 2)
    expect(hasty, 0, flags={"incomplete"})


@case
def pools_of_processes():
    for make in multiprocessing.Pool, futures.ProcessPoolExecutor:
        with make(2) as pool:
            list(pool.map(burn, [0, 0]))
            with aet.measure() as measurement:
                list(pool.map(burn, [1, 1]))
        assert measurement.joules > 2 * STEP * WATTS and not measurement.flags, measurement


@case
def pool_of_ones_own():
    jobs = queue.Queue()

    def work():
        while jobs.get():
            burn()
            jobs.task_done()

    worker = threading.Thread(target=work)
    worker.start()
    with aet.measure() as asleep:
        time.sleep(0.05)
    with aet.measure() as thread:
        jobs.put(True)
        jobs.join()
    with aet.measure(process=True) as process:
        jobs.put(True)
        jobs.join()
    jobs.put(False)
    worker.join()
    expect(asleep, 0)
    expect(thread, 0, flags={"incomplete"})
    expect(process, 1)


@case
def thread_with_a_section_of_its_own():
    with aet.measure() as whole:
        thread = threading.Thread(target=aet.measure("inner")(burn))
        thread.start()
        thread.join()
    expect("inner", 1)
    expect(whole, 1)


def main():
    home, failed = group(), False
    for name in sys.argv[1:] or cases:
        try:
            cases[name]()
            assert group() == home
        except Exception:
            print(f"{name}:", traceback.format_exc())
            failed = True
    return failed


sys.exit(main())

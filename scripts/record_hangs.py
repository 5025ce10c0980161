#!/usr/bin/env python3
"""Hang real NCCL jobs on purpose, and keep every record that `gpucast hang` reads. Needs a GPU and PyTorch.

A job's four ranks share the GPU, each posing as a node. Each case gets a folder with pickle/, json/ and log/,
and the job's own RAS report as ras.txt and ras.json.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch
import torch.distributed as dist

RANKS = 4
STEPS = 4
JOBS_AT_ONCE = 6
# The ranks of all jobs take turns on the GPU, so a job may look stopped for a while before it is.
QUIET_SECONDS = 6
START_SECONDS = 60
DUMP_SECONDS = 30
FIRST_RAS_PORT = 28100

Calls = list[str]
STEP = ["tensor_sum", "pass_on", "tensor_max", "ring", "scatter", "gather", "exchange", "broadcast", "loss"]


def before(call: str, extra: str) -> Calls:
    return [*STEP[: STEP.index(call)], extra, *STEP[STEP.index(call) :]]


def replaced(call: str, *others: str) -> Calls:
    return [*STEP[: STEP.index(call)], *others, *STEP[STEP.index(call) + 1 :]]


def swapped(one: str, other: str) -> Calls:
    return [{one: other, other: one}.get(call, call) for call in STEP]


@dataclass(frozen=True)
class Case:
    faulty: dict[int, Calls]
    step: int = 2
    environment: dict[str, str] = field(default_factory=dict)


TIMED = {"TORCH_NCCL_ENABLE_TIMING": "1"}
CASES = {
    "healthy": Case({}, environment=TIMED),
    "stuck_host": Case({1: before("gather", "sleep")}),
    "two_stuck_hosts": Case({0: before("scatter", "sleep"), 3: before("exchange", "sleep")}),
    "stuck_gpu": Case({3: before("scatter", "spin")}),
    "stuck_gpu_timed": Case({2: before("tensor_max", "spin")}, environment=TIMED),
    "killed": Case({2: before("gather", "die")}),
    "frozen": Case({1: before("ring", "freeze")}),
    "order_in_group": Case({2: swapped("exchange", "broadcast")}),
    "order_of_groups": Case({1: swapped("tensor_max", "gather")}),
    "order_of_groups_timed": Case({3: swapped("gather", "exchange")}, environment=TIMED),
    "skipped_send": Case({2: replaced("pass_on")}),
    "skipped_ring": Case({3: replaced("ring")}),
    "skipped_coalesced_part": Case({1: replaced("scatter", "scatter_less")}),
    "skipped_in_short_buffer": Case({0: replaced("gather")}, environment={"TORCH_FR_BUFFER_SIZE": "20"}),
    "skipped_last": Case({3: replaced("loss")}),
    "extra_call": Case({0: before("exchange", "barrier")}),
    "other_type": Case({2: replaced("gather", "gather_wider")}),
    "other_root": Case({3: replaced("broadcast", "broadcast_own")}),
}


def zeros(count: int, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    return torch.zeros(count, device="cuda", dtype=dtype)


def calls_of(rank: int) -> dict[str, Callable[[], object]]:
    tensor = [dist.new_group(pair, group_desc="tensor") for pair in ([0, 1], [2, 3])][rank // 2]
    data = [dist.new_group(pair, group_desc="data") for pair in ([0, 2], [1, 3])][rank % 2]
    # Loading a kernel or taking memory would wait for a hung one, so both happen first.
    share, whole, other = zeros(1 << 16), zeros(1 << 17), zeros(1 << 17)
    wide_share, wide_whole, loss = zeros(1 << 16, torch.float32), zeros(1 << 17, torch.float32), zeros(1)
    torch.cuda._sleep(1)

    def scatter(parts: int) -> None:
        with dist._coalescing_manager(data):
            for part in range(parts):
                dist.reduce_scatter_tensor(share.chunk(4)[part], whole.chunk(4)[part], group=data)

    def ring() -> None:
        send = dist.P2POp(dist.isend, whole, (rank + 1) % RANKS)
        for work in dist.batch_isend_irecv([send, dist.P2POp(dist.irecv, other, (rank - 1) % RANKS)]):
            work.wait()

    return {
        "tensor_sum": lambda: dist.all_reduce(whole, group=tensor),
        "pass_on": lambda: (dist.recv if rank % 2 else dist.send)(share, rank ^ 1),
        "tensor_max": lambda: dist.all_reduce(share, dist.ReduceOp.MAX, group=tensor),
        "ring": ring,
        "scatter": lambda: scatter(3),
        "scatter_less": lambda: scatter(2),
        "gather": lambda: dist.all_gather_into_tensor(whole, share, group=data),
        "gather_wider": lambda: dist.all_gather_into_tensor(wide_whole, wide_share, group=data),
        "exchange": lambda: dist.all_to_all_single(other, whole),
        "broadcast": lambda: dist.broadcast(share, 0),
        "broadcast_own": lambda: dist.broadcast(share, rank),
        "loss": lambda: dist.all_reduce(loss),
        "barrier": dist.barrier,
        "sleep": lambda: time.sleep(START_SECONDS),
        "spin": lambda: torch.cuda._sleep(START_SECONDS * 2 * 10**9),
        "die": lambda: os.kill(os.getpid(), signal.SIGKILL),
        "freeze": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    }


class Job:
    def __init__(self, case: Case, folder: Path, store: Path, port: int) -> None:
        self.case, self.folder, self.store, self.port = case, folder, store, port
        for kind in ("pickle", "json", "log"):
            (folder / kind).mkdir(parents=True)
        fork = multiprocessing.get_context("fork")
        # With no locks, which a killed rank would keep.
        self.steps, self.last_call = fork.RawArray("i", RANKS), fork.RawValue("d", time.monotonic())
        self.stopped, self.dumped = fork.RawValue("b", 0), fork.RawArray("b", RANKS)
        self.ranks = [fork.Process(target=self.run_rank, args=(rank,), daemon=True) for rank in range(RANKS)]
        for process in self.ranks:
            process.start()

    def run_rank(self, rank: int) -> None:
        os.environ |= {
            "NCCL_HOSTID": f"node{rank}",
            "NCCL_SOCKET_IFNAME": "lo",
            "NCCL_IB_DISABLE": "1",
            "NCCL_RAS_ADDR": f"127.0.0.1:{self.port + rank}",
            "NCCL_DEBUG": "INFO",
            "NCCL_DEBUG_SUBSYS": "INIT,COLL",
            "NCCL_DEBUG_FILE": str(self.folder / f"log/rank{rank}.log"),
            "TORCH_FR_BUFFER_SIZE": "2000",
            "TORCH_NCCL_ASYNC_ERROR_HANDLING": "0",
            "TORCH_NCCL_DUMP_ON_TIMEOUT": "0",
            **self.case.environment,
        }
        torch.cuda.set_device(0)
        dist.init_process_group("nccl", init_method=self.store.as_uri(), rank=rank, world_size=RANKS)
        dumper = threading.Thread(target=self.dump_when_stopped, args=(rank,))
        dumper.start()
        calls = calls_of(rank)
        for step in range(STEPS):
            for call in self.case.faulty.get(rank, STEP) if step == self.case.step else STEP:
                calls[call]()
                self.last_call.value = time.monotonic()
            torch.cuda.synchronize()
            self.steps[rank] += 1
        dumper.join()
        time.sleep(START_SECONDS)

    def dump_when_stopped(self, rank: int) -> None:
        while not self.stopped.value:
            time.sleep(0.1)
        recorder = torch._C._distributed_c10d
        (self.folder / f"json/rank{rank}.json").write_bytes(recorder._dump_nccl_trace_json())
        (self.folder / f"pickle/rank_{rank}").write_bytes(recorder._dump_nccl_trace())
        self.dumped[rank] = 1

    def await_dumps(self) -> None:
        """Naming the stacks' frames takes PyTorch seconds."""
        silent = sum(bool({"die", "freeze"} & set(calls)) for calls in self.case.faulty.values())
        deadline = time.monotonic() + DUMP_SECONDS
        while sum(self.dumped) < RANKS - silent and time.monotonic() < deadline:
            time.sleep(0.1)

    def ask_ras(self, name: str, request: str) -> None:
        healthy = min(set(range(RANKS)) - set(self.case.faulty))
        with socket.create_connection(("127.0.0.1", self.port + healthy), timeout=20) as connection:
            connection.sendall(f"TIMEOUT 1\n{request}VERBOSE STATUS\n".encode())
            lines = connection.makefile().readlines()
        (self.folder / name).write_text("".join(line for line in lines if line != "OK\n"))

    def record(self) -> None:
        def patience() -> float:
            return QUIET_SECONDS if min(self.steps) >= self.case.step else START_SECONDS

        try:
            while time.monotonic() < self.last_call.value + patience():
                time.sleep(0.1)
            self.stopped.value = 1
            print(f"{self.folder.name}: the ranks finished {list(self.steps)} of {STEPS} steps", flush=True)
            self.await_dumps()
            self.ask_ras("ras.txt", "")
            self.ask_ras("ras.json", "SET FORMAT json\n")
        finally:
            for process in self.ranks:
                process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as stores:
        for first in range(0, len(options.cases), JOBS_AT_ONCE):
            jobs = [
                Job(CASES[name], options.folder / name, Path(stores, name), FIRST_RAS_PORT + RANKS * number)
                for number, name in enumerate(options.cases[first : first + JOBS_AT_ONCE], first)
            ]
            watchers = [threading.Thread(target=job.record) for job in jobs]
            for watcher in watchers:
                watcher.start()
            for watcher in watchers:
                watcher.join()


if __name__ == "__main__":
    main()

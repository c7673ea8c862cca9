"""The processes that torchrun starts. Each draws its own batch, and they average their gradients."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
from torch import Tensor, distributed

T = TypeVar("T")


@dataclass(frozen=True)
class Cluster:
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def gather(self, value: T) -> list[T]:
        """Every process's value, the main process's first. Waits for them all."""
        values = [value] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, value)
        return values

    def broadcast(self, tensors: list[Tensor]) -> None:
        if self.size > 1:
            _on_flattened(tensors, lambda flat: distributed.broadcast(flat, 0))

    def average(self, tensors: list[Tensor]) -> None:
        """One collective, which a CUDA graph can capture."""
        if self.size > 1:
            _on_flattened(tensors, lambda flat: distributed.all_reduce(flat.div_(self.size)))


@torch.no_grad()
def _on_flattened(tensors: list[Tensor], collective: Callable[[Tensor], object]) -> None:
    flat = torch.cat([tensor.flatten() for tensor in tensors])
    collective(flat)
    for tensor, values in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
        tensor.copy_(values.view(tensor.shape))


@contextmanager
def join_cluster(device: torch.device) -> Iterator[Cluster]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Cluster()
        return
    # The others wait while the main process labels the photos.
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=timedelta(hours=2))
    try:
        yield Cluster(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()

"""The training step, and everything that it changes."""

import copy
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ..checkpoint import Tensors, copy_into, prefixed
from ..data.photos import Photos
from .cluster import Cluster
from .control import BALANCED, RATES, WEIGHTS, Control
from .objective import Objective, Parts
from .optimisers import Optimisers


class Trainer:
    def __init__(self, objective: Objective, photos: Photos, cluster: Cluster, seed: int, compiled: bool) -> None:
        self.objective, self.photos, self.cluster, self.seed = objective, photos, cluster, seed
        self.average = copy.deepcopy(objective.model.generator).requires_grad_(False)
        self.parts: Parts = {
            name: torch.compile(part, dynamic=False) if compiled else part for name, part in objective.eager.items()
        }
        self.weights = {name: torch.zeros((), device=photos.device) for name in WEIGHTS}
        self.rates = {name: torch.zeros((), device=photos.device) for name in RATES}
        self.optimisers = Optimisers(objective, self.rates)
        self.terms: Tensors = {}  # the latest step's
        self.ratios = dict.fromkeys(BALANCED, 0.0)
        self.steps, self.seconds = 0, 0.0
        self._run_step: Callable[[], None] = self._step

    def _step(self) -> None:
        """Never reads a value back from the device, so that it can be captured."""
        self.objective.zero_grad()
        terms, _ = self.objective(self.photos, self.parts)
        torch.stack([terms[name] * weight for name, weight in self.weights.items()]).sum().backward()
        self.cluster.average([p.grad for p in self.objective.parameters() if p.grad is not None])
        self.optimisers.step()
        self.terms = {name: value.detach() for name, value in terms.items()}
        with torch.no_grad():
            for mean, live in zip(self.average.parameters(), self.objective.model.generator.parameters(), strict=True):
                mean.lerp_(live, self.rates["average"])

    def warm_up(self) -> None:
        """Compiles, and on a GPU captures the step as one CUDA graph: launching thousands of small kernels is slow."""
        live = self._shared() | self._own()
        before = {name: value.clone() for name, value in live.items()}
        self._step()
        if self.photos.device.type == "cuda":
            self._step()
            graph = torch.cuda.CUDAGraph()
            # NCCL's watchdog thread makes calls that would break a global capture.
            with torch.cuda.graph(graph, stream=torch.cuda.current_stream(), capture_error_mode="thread_local"):
                self._step()
            self._run_step = graph.replay
        copy_into(live, before)

    def release(self) -> None:
        """Drops the graph: NCCL cannot shut down while one holds its collectives."""
        self._run_step = self._step

    def _balance(self, control: Control) -> None:
        """Measures each balanced loss's gradient norm at the image, relative to the reconstruction loss's."""
        terms, fake = self.objective(self.photos, self.objective.eager)

        def gradient_norm(loss: Tensor) -> Tensor:
            norms = torch.autograd.grad(loss, fake, retain_graph=True)[0].flatten(1).norm(dim=1)
            return norms[norms > 0].mean()

        reference = gradient_norm(
            terms["perceptual"] * control.weights["perceptual"] + terms["pixel"] * control.weights["pixel"]
        )
        measured = {name: reference / gradient_norm(terms[name]) for name in BALANCED}
        self.cluster.average(list(measured.values()))
        for name, ratio in measured.items():
            if 0 < ratio < 1e4:
                self.ratios[name] = ((self.ratios[name] or ratio.item()) ** 2 * ratio.item()) ** (1 / 3)

    def advance(self, control: Control) -> None:
        # Random numbers depend only on the seed, the process and the step, so resuming needs no generator state.
        torch.manual_seed(int(np.random.SeedSequence((self.seed, self.cluster.rank, self.steps)).generate_state(1)[0]))
        if self.steps % (80 if self.steps < 2500 else 300) == 0:
            self._balance(control)
        for name, value in control.weights_at(self.steps, self.ratios).items():
            self.weights[name].fill_(value)
        for name, value in control.rates_at(self.steps, self.seconds).items():
            self.rates[name].fill_(value)
        self._run_step()
        self.steps += 1

    def networks(self) -> Tensors:
        """The live networks, under a checkpoint's names."""
        return self.objective.model.state_dict() | prefixed("critic", self.objective.critic.state_dict())

    def _shared(self) -> Tensors:
        return self.networks() | prefixed("average", self.average.state_dict()) | self.optimisers.state()

    def _own(self) -> Tensors:
        """What differs between processes and feeds the next step."""
        return {"replay_image": self.objective.replay_image, "replay_target": self.objective.replay_target}

    def state(self) -> Tensors:
        """All that an exact resume needs. Every process must call it."""
        own = {name: torch.stack(self.cluster.gather(value.cpu())) for name, value in self._own().items()}
        counters = torch.tensor([self.steps, self.seconds, *self.ratios.values()], dtype=torch.float64)
        return self._shared() | own | {"counters": counters}

    def restore(self, state: Tensors) -> None:
        own = {name: state[name][self.cluster.rank % len(state[name])] for name in self._own()}
        copy_into(self._shared() | self._own(), state | own)
        steps, self.seconds, *ratios = state["counters"].tolist()
        self.steps, self.ratios = int(steps), dict(zip(BALANCED, ratios, strict=True))

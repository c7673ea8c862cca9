"""Trains the parser on a CPU. The same call resumes."""

import json
import time
from pathlib import Path

import torch
from torch import Tensor

from ..checkpoint import Tensors, copy_into, part, prefixed, read_tensors, write_tensors
from ..device import mixed_precision
from ..export.networks import load_network
from ..networks.parser import Parser
from ..train.muon import Muon
from .classes import CLASSES
from .evaluate import score
from .geometry import INPUT_SIDE
from .loss import parsing_loss
from .scenes import Scenes
from .sources import face_photos, read_sources

_MUON_RATE, _ADAM_RATE = 0.005, 0.002
_WARM_UP_STEPS = 50
_DECAY_SHARE = 0.75  # of the run, over which the rates fall to nothing
# Until this share of the run: the side of a crop, and the crops in a batch. Small crops are cheap; the last stage
# shows the whole surround, because zero padding makes a crop's deep features differ from a whole picture's.
_STAGES = ((0.45, 192, 12), (0.85, 256, 8), (1.0, INPUT_SIDE, 4))
_FROZEN_NORMS_FROM = 0.92  # so that the last steps fit the statistics that inference uses
_SAVE_SECONDS, _SAVES_PER_SCORE = 60, 15


class Trainer:
    def __init__(self) -> None:
        torch.manual_seed(0)
        self.parser = Parser(len(CLASSES)).to(memory_format=torch.channels_last)
        ends = (self.parser.get_parameter("down.0.0.weight"), self.parser.last.weight)
        inner: list[Tensor] = [p for p in self.parser.parameters() if p.ndim == 4 and all(p is not end for end in ends)]
        self.muon = Muon(inner, torch.tensor(0.0))
        self.adam = torch.optim.Adam([p for p in self.parser.parameters() if all(p is not q for q in inner)], 0)
        self.steps, self.seconds = 0, 0.0

    def step(self, scenes: Scenes, progress: float) -> float:
        side, count = next((side, count) for until, side, count in _STAGES if progress < until)
        images, labels = scenes.batch(count, side, self.steps)
        self.steps += 1
        share = min(self.steps / _WARM_UP_STEPS, 1, (1 - progress) / _DECAY_SHARE)
        self.muon.rate.fill_(_MUON_RATE * share)
        self.adam.param_groups[0]["lr"] = _ADAM_RATE * share
        self.parser.train(progress < _FROZEN_NORMS_FROM)
        with mixed_precision(images.device):
            logits = self.parser(images)
        loss = parsing_loss(logits, labels)
        self.parser.zero_grad()
        loss.backward()
        self.muon.step()
        self.adam.step()
        return loss.item()

    def _momenta(self) -> Tensors:
        return {str(index): momentum for index, momentum in enumerate(self.muon.momenta)}

    def state(self) -> Tensors:
        state = prefixed("parser", self.parser.state_dict()) | prefixed("muon", self._momenta())
        for index, moments in self.adam.state_dict()["state"].items():
            state |= prefixed(f"adam.{index}", moments)
        return state | {"steps": torch.tensor(self.steps), "seconds": torch.tensor(self.seconds)}

    def restore(self, state: Tensors) -> None:
        self.parser.load_state_dict(part("parser", state))
        copy_into(self._momenta(), part("muon", state))
        adam = self.adam.state_dict()
        moments = {index: part(f"adam.{index}", state) for index in adam["param_groups"][0]["params"]}
        self.adam.load_state_dict(adam | {"state": moments})
        self.steps, self.seconds = int(state["steps"]), float(state["seconds"])


def train_parser(data: Path, run: Path, seconds: int, steps: int | None = None, start: Path | None = None) -> None:
    """Stops after `seconds` of training or, if they are given, after `steps`. The rates follow that limit."""
    scenes, trainer, state = Scenes(read_sources(data)), Trainer(), run / "state.safetensors"
    run.mkdir(parents=True, exist_ok=True)
    if state.exists():
        trainer.restore(read_tensors(state))
    elif start:
        trainer.parser.load_state_dict(load_network("parser", start)[0].state_dict())

    def progress() -> float:
        done, limit = (trainer.seconds, seconds) if steps is None else (trainer.steps, steps)
        return done / limit if limit else 1

    saves = 0
    while progress() < 1:
        began, before, losses = time.monotonic(), trainer.seconds, []
        while progress() < 1 and trainer.seconds <= before + _SAVE_SECONDS:
            losses.append(trainer.step(scenes, progress()))
            trainer.seconds = before + time.monotonic() - began
        write_tensors(state, trainer.state())
        write_tensors(run / "parser.safetensors", trainer.parser.state_dict())
        record = {"steps": trainer.steps, "seconds": round(trainer.seconds), "loss": sum(losses) / len(losses)}
        saves += 1
        if saves % _SAVES_PER_SCORE == 0 or progress() >= 1:
            record["tuning"] = score(trainer.parser, face_photos(data, "tuning"))["hair"]["all"]
        print(line := json.dumps(record), flush=True)
        with (run / "log.jsonl").open("a") as log:
            log.write(line + "\n")

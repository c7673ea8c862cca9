"""Trains the mouth or the eye network on a CPU. The same call resumes."""

import copy
import json
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from ..checkpoint import read_tensors, write_tensors
from ..device import mixed_precision
from ..images import contact_sheet, write_image
from ..networks.unet import Inpainter
from ..teachers.vgg import Vgg
from ..train.muon import Muon
from .eyes import Eyes
from .losses import PatchCritic, reconstruction_loss
from .mouth import Mouths

PARTS: dict[str, type[Mouths | Eyes]] = {"mouth": Mouths, "eyes": Eyes}
Example = Callable[[], tuple[Tensor, Tensor, Tensor]]

_BATCH = 4
_MUON_RATE, _ADAM_RATE, _CRITIC_RATE = 0.0016, 0.0004, 0.0005
_LAST_RATE_SHARE = 0.1
_WARM_UP_STEPS = 50
_ADVERSARIAL_WEIGHT = 0.25  # at 0.5, lines appear across the teeth
_AVERAGED_STEPS = 250
_SAVE_SECONDS = 60


def _batch(example: Example, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """The network's input, the holes and the photos."""
    sketch, hole, real = (torch.stack(each) for each in zip(*(example() for _ in range(count)), strict=True))
    return torch.cat((2 * sketch - 1, hole), 1).contiguous(memory_format=torch.channels_last), hole, 2 * real - 1


class Trainer:
    """`saved["net"]` is the running average of the weights, which is what the editor gets."""

    def __init__(self, vgg: Vgg, start: Path | None) -> None:
        self.saved = nn.ModuleDict({"net": Inpainter(), "critic": PatchCritic()}).to(memory_format=torch.channels_last)
        if start:
            state = read_tensors(start)
            self.saved.load_state_dict({name: state[name] for name in self.saved.state_dict()})
        self.vgg, self.net, self.critic, self.steps = vgg, copy.deepcopy(self.saved["net"]), self.saved["critic"], 0
        named = list(self.net.named_parameters())
        inner = {name for name, p in named if p.ndim == 4 and not name.startswith(("first", "last"))}
        self.muon = Muon([p for name, p in named if name in inner], torch.tensor(0.0))
        self.adam = torch.optim.Adam([p for name, p in named if name not in inner], 0, (0.5, 0.99), fused=True)
        self.critic_adam = torch.optim.Adam(self.critic.parameters(), 0, (0.0, 0.99), fused=True)

    def step(self, example: Example, progress: float) -> tuple[float, float]:
        """Returns the reconstruction loss and the critic's."""
        self.steps += 1
        share = min(self.steps / _WARM_UP_STEPS, 1 - (1 - _LAST_RATE_SHARE) * progress)
        self.muon.rate.fill_(_MUON_RATE * share)
        self.adam.param_groups[0]["lr"] = _ADAM_RATE * share
        self.critic_adam.param_groups[0]["lr"] = _CRITIC_RATE * share**0.5
        masked, hole, real = _batch(example, _BATCH)
        ones = torch.ones(_BATCH)

        self.critic.requires_grad_(False)
        with mixed_precision(real.device):
            fake = self.net(masked)
            loss = reconstruction_loss(self.vgg, fake, real, hole)
            total = loss + _ADVERSARIAL_WEIGHT * self.critic(fake, hole, ones)
        self.net.zero_grad()
        total.backward()
        self.muon.step()
        self.adam.step()

        self.critic.requires_grad_(True)
        with mixed_precision(real.device):
            judged = self.critic(torch.cat((real, fake.detach())), torch.cat((hole, hole)), torch.cat((ones, -ones)))
        self.critic_adam.zero_grad()
        judged.backward()
        self.critic_adam.step()
        with torch.no_grad():
            for mean, live in zip(self.saved["net"].parameters(), self.net.parameters(), strict=True):
                mean.lerp_(live, max(1 / _AVERAGED_STEPS, 8 / (self.steps + 8)))
        return loss.item(), judged.item()


def train_inpainter(part: str, data: Path, run: Path, teachers: Path, seconds: int, start: Path | None = None) -> None:
    """Stops after `seconds` of training in all. The rates follow that limit."""
    example = PARTS[part](data, teachers).example
    weights, log = run / f"{part}.safetensors", run / f"{part}.jsonl"
    run.mkdir(parents=True, exist_ok=True)
    record = json.loads(log.read_text().splitlines()[-1]) if log.exists() else {"steps": 0, "seconds": 0}
    # The first two layers of each block are enough for texture, and cost far less.
    vgg = Vgg(read_tensors(teachers / "vgg.safetensors"), depth=2)
    trainer, shown = Trainer(vgg, weights if weights.exists() else start), _batch(example, 12)
    while record["seconds"] < seconds:
        began, before, losses = time.monotonic(), record["seconds"], []
        while record["seconds"] < min(seconds, before + _SAVE_SECONDS):
            losses.append(trainer.step(example, record["seconds"] / seconds))
            record |= {"steps": record["steps"] + 1, "seconds": before + time.monotonic() - began}
        record["loss"], record["critic"] = torch.tensor(losses).mean(0).tolist()
        write_tensors(weights, trainer.saved.state_dict())
        with torch.no_grad():
            drawn = trainer.saved["net"](shown[0]).clamp(-1, 1)
        write_image(run / f"{part}.png", contact_sheet([shown[0][:, :3], drawn, shown[2]]))
        print(line := json.dumps(record), flush=True)
        with log.open("a") as file:
            file.write(line + "\n")

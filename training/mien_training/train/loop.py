"""Trains until the deadline or a signal, keeping the run's folder up to date."""

import json
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from ..checkpoint import write_tensors
from ..errors import InputError
from .control import Control
from .preview import write_preview
from .results import averaged_model
from .trainer import Trainer

CONTROL, STATE = "control.json", "state.safetensors"
_LOG_SECONDS, _SAVE_SECONDS = 20, 60
_GPU_STEPS_PER_SYNC = 20  # reading the losses back stalls the GPU


@contextmanager
def _stop_requests() -> Iterator[Callable[[], bool]]:
    received = []
    previous = {s: signal.signal(s, lambda number, _: received.append(number)) for s in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _reread(path: Path, last_good: Control) -> Control:
    try:
        return Control.read(path)
    except InputError as error:  # a typing error must not end a long run
        print(f"{error}. Keeping the last settings.", flush=True)
        return last_good


def _log(trainer: Trainer, run: Path, verbose: bool) -> None:
    values = torch.stack([value.float() for value in trainer.terms.values()])
    trainer.cluster.average([values])
    if not values.isfinite().all():
        raise InputError(f"Training diverged at step {trainer.steps}. Lower the rates in {run / CONTROL} and resume.")
    if trainer.cluster.is_main:
        line = {"step": trainer.steps, "seconds": trainer.seconds} | dict(
            zip(trainer.terms, values.tolist(), strict=True)
        )
        with (run / "log.jsonl").open("a") as log:
            print(json.dumps(line), file=log)
        if verbose:
            print(*(f"{name}={value:.5g}" for name, value in line.items() if "." not in name), flush=True)


def _save(trainer: Trainer, run: Path) -> None:
    state = trainer.state()
    if trainer.cluster.is_main:
        write_tensors(run / STATE, state)
        error = write_preview(run / "preview.jpg", averaged_model(trainer), trainer.photos)
        print(f"Saved step {trainer.steps}. Held-out pixel error {error:.4f}.", flush=True)


def train_until_done(trainer: Trainer, run: Path, control: Control) -> bool:
    """Returns whether it reached its limit, as opposed to being stopped."""
    began, logged, saved, stop = time.monotonic() - trainer.seconds, trainer.seconds, trainer.seconds, False

    def finished() -> bool:
        return control.progress(trainer.steps, trainer.seconds) >= 1

    with _stop_requests() as stop_requested:
        while not (finished() or stop):
            for _ in range(_GPU_STEPS_PER_SYNC if trainer.photos.device.type == "cuda" else 1):
                if not finished():
                    trainer.advance(control)
            verbose = trainer.seconds - logged >= _LOG_SECONDS
            _log(trainer, run, verbose)
            logged = trainer.seconds if verbose else logged
            if trainer.seconds - saved >= _SAVE_SECONDS:
                _save(trainer, run)
                saved = trainer.seconds
            # All processes take the main process's settings and clock, so that they take the same steps.
            views = trainer.cluster.gather(
                (_reread(run / CONTROL, control), time.monotonic() - began, stop_requested())
            )
            (control, trainer.seconds, _), stop = views[0], any(view[2] for view in views)
        _save(trainer, run)
    return finished()

"""One batch's losses: reconstruction of photos from their parameters, and control of edited faces."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..checkpoint import Tensors
from ..data.measure import Measurer
from ..data.photos import Photos
from ..device import mixed_precision
from ..factors import DETAIL, DETAIL_NOISE, FACTORS, POSE_SCALE, Z_SIZE
from ..images import FRAME, to_frame
from ..networks.model import Model
from .control_loss import control_losses, jitter
from .critic import Critic
from .edits import Edits, only_moves, redraws_detail
from .image_losses import image_losses
from .locality_loss import contrast_loss, locality_loss
from .regions import face_region, importance, to_map

# An edit has no target photo, so at full weight the adversarial loss adds texture and earrings to it.
_EDIT_REALISM = 0.35
Parts = dict[str, Callable[..., Any]]


class Objective(nn.Module):
    def __init__(self, model: Model, measurer: Measurer, batch: int, edit_count: int) -> None:
        super().__init__()
        self.model, self.measurer, self.batch, self.edit_count = model, measurer, batch, edit_count
        self.critic, self.edits = Critic(model.architecture, measurer.teachers.vgg.channels), Edits()
        noise = [DETAIL_NOISE] * DETAIL + [factor.noise for factor in FACTORS for _ in range(factor.size)]
        self.z_noise = nn.Buffer(torch.tensor(noise))
        self.realism = nn.Buffer(torch.tensor([1.0] * batch + [_EDIT_REALISM] * edit_count).view(-1, 1, 1, 1))
        # The last step's edits, whose z is known: more examples for the real encoder.
        self.replay_image = nn.Buffer(torch.zeros(edit_count, 3, FRAME, FRAME))
        self.replay_target = nn.Buffer(torch.zeros(edit_count, Z_SIZE + 2 - DETAIL))
        # The heavy parts, which the trainer may swap for compiled ones.
        self.eager: Parts = {
            "generate": model.generator.forward,
            "encode": model.encoder.forward,
            "image_losses": image_losses,
        }

    def _encode(self, parts: Parts, real: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """The photos' detail codes, and the real encoder's loss."""
        seen, _ = jitter(torch.cat((to_frame(real), self.replay_image)), 0.015)
        with mixed_precision(real.device):
            z, pose = parts["encode"](seen)
        guess = torch.cat((z[:, DETAIL:], pose * POSE_SCALE), 1)
        errors = F.smooth_l1_loss(guess, torch.cat((target, self.replay_target)), reduction="none", beta=0.5)
        return z[: self.batch, :DETAIL], errors.mean() + 0.1 * errors[:, -2:].mean()

    def _generate(self, parts: Parts, detail: Tensor, named: Tensor, pose: Tensor, kinds: Tensor) -> Any:
        """An edit shares its source's detail code and noise, so that only the edit differs."""
        device, sources = detail.device, slice(self.edit_count)

        def paired(x: Tensor) -> Tensor:
            return torch.cat((x, x[sources]))

        fresh = torch.randn(1, DETAIL, device=device)
        detail = torch.cat((detail, torch.where(redraws_detail(kinds)[:, None], fresh, detail[sources].detach())))
        z = torch.cat((detail, named), 1) + paired(torch.randn(self.batch, Z_SIZE, device=device)) * self.z_noise
        noise = {name: paired(maps) for name, maps in self.model.generator.draw_noise(self.batch, device).items()}
        with mixed_precision(device):
            return parts["generate"](z, pose.contiguous(), noise)

    def forward(self, photos: Photos, parts: Parts) -> tuple[Tensors, Tensor]:
        """The losses and the generated images: reconstructions, then edits of the first of them."""
        redrawn, sources, edits = slice(self.batch), slice(self.edit_count), slice(self.batch, None)
        samples, kinds = photos.draw(self.batch), self.edits.draw_kinds(self.edit_count)
        real, masks = photos.images(samples)
        points, own = photos.points[samples], photos.theta[samples]
        theta = torch.cat((own, self.edits(kinds, own[sources], photos.theta[photos.draw(self.edit_count)])))
        named = self.model.synthetic(theta)
        target = torch.cat((named, theta[:, :2] * POSE_SCALE), 1).detach()

        detail, encoder_loss = self._encode(parts, real, target[redrawn])
        fake, logits = self._generate(parts, detail, named, theta[:, :2], kinds)
        for_critic, critic = fake.clone(), self.critic.weights()
        for_critic.register_hook(lambda gradient: gradient * self.realism)
        with mixed_precision(real.device):
            terms = parts["image_losses"](
                self.measurer.teachers.vgg, critic, real, for_critic, importance(points, masks)
            )
        terms["encoder"] = encoder_loss
        terms["masks"] = F.binary_cross_entropy_with_logits(to_frame(logits[redrawn]), masks)

        frames, drawn = to_frame(fake), to_map(logits.detach().sigmoid())
        before, after = frames[sources].detach(), frames[edits]
        terms |= control_losses(self.model, self.measurer, after, drawn[edits], theta[edits])
        terms["busyness"] = contrast_loss(before, after, drawn[sources], drawn[edits], only_moves(kinds))
        hair, person = F.max_pool2d(torch.maximum(drawn[sources], drawn[edits]), 3, 1, 1).chunk(2, 1)
        untouched = self.edits.untouched(kinds, hair, person, face_region(points[sources]))
        terms["locality"] = locality_loss(before, after, untouched)
        self.replay_image.copy_(after.detach())
        self.replay_target.copy_(target[edits])
        return terms, fake

"""The image discriminator. It reads pixels and frozen VGG features, which converges far sooner."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..checkpoint import Tensors
from ..images import FRAME, to_frame
from ..networks.layers import Architecture, lrelu

_HEADS = {"down32": 32, "down16": 16, "down8": 8, "down4": 4}


class Critic(nn.Module):
    """Holds the weights; `critic_logits` applies them, so that the generator's loss can use a detached copy."""

    def __init__(self, architecture: Architecture, vgg_channels: list[int]) -> None:
        super().__init__()
        w = architecture.width
        self.shapes = {  # outputs, inputs, kernel
            "pixels1": (w(32), 3, 4),
            "pixels2": (w(128), w(32), 4),
            "vgg2": (w(128), vgg_channels[1], 1),
            "vgg3": (w(128), vgg_channels[2], 1),
            "down32": (w(256), w(128), 4),
            "down16": (w(384), w(256), 3),
            "down8": (w(512), w(384), 3),
            "down4": (w(384), w(512), 3),
        }
        if architecture.size > FRAME:
            self.shapes |= {"fine1": (w(32), 3, 4), "fine2": (w(32), w(32), 4)}
        self.kernels, self.biases, self.heads = nn.ParameterDict(), nn.ParameterDict(), nn.ParameterDict()
        for name, (outputs, inputs, kernel) in self.shapes.items():
            self.kernels[name] = torch.randn(outputs, kernel * kernel * inputs) * 0.04
            size = _HEADS.get(name, 1)  # faces are aligned, so each place has its own bias
            self.biases[name] = torch.zeros(size, size, outputs)
            self.register_buffer(f"{name}_u", F.normalize(torch.randn(outputs), dim=0))
            if name in _HEADS:
                self.heads[name] = torch.randn(outputs) * outputs**-0.5

    def weights(self) -> Tensors:
        """Spectrally normalised weights, after one more power iteration."""
        result = {}
        for name, (outputs, inputs, kernel) in self.shapes.items():
            matrix, u = self.kernels[name], self.get_buffer(f"{name}_u")
            with torch.no_grad():
                v = F.normalize(u @ matrix, dim=0)
                u.copy_(F.normalize(matrix @ v, dim=0))
            scaled = matrix * (1.4 / (u.clone() @ (matrix @ v)))
            result[name] = scaled.view(outputs, kernel, kernel, inputs).movedim(-1, 1)
            result[f"{name}.bias"] = self.biases[name].movedim(-1, 0)
            if name in _HEADS:
                result[f"{name}.head"] = self.heads[name][:, None, None]
        return result


def critic_logits(weights: Tensors, image: Tensor, vgg2: Tensor, vgg3: Tensor) -> list[Tensor]:
    """Realism logits at four scales. The VGG features are of the image at 256 px."""

    def conv(name: str, x: Tensor) -> Tensor:
        strided = weights[name].shape[-1] > 1
        y = F.conv2d(x, weights[name], stride=1 + strided, padding=int(strided))
        return y + weights[f"{name}.bias"].to(y.dtype)

    frame = to_frame(image)
    x = conv("pixels1", 4 * frame)
    if "fine1" in weights:  # reads only detail finer than 256 px, so a 256 px critic's weights still apply
        x = x + conv("fine2", lrelu(conv("fine1", 4 * (image - F.interpolate(frame, scale_factor=2.0)))))
    x = lrelu(conv("pixels2", lrelu(x)) + 0.3 * (conv("vgg2", F.avg_pool2d(vgg2, 2)) + conv("vgg3", vgg3)))
    logits = []
    for name in _HEADS:
        x = lrelu(conv(name, x))
        logits.append((x * weights[f"{name}.head"]).sum(1))
    return logits

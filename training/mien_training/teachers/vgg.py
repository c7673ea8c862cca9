"""The first three blocks of VGG-19, for perceptual losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..checkpoint import Tensors

BLOCKS = (("conv1_1", "conv1_2"), ("conv2_1", "conv2_2"), ("conv3_1", "conv3_2", "conv3_3", "conv3_4"))
_CAFFE_MEAN_BGR = (103.939, 116.779, 123.68)


class CaffeInput(nn.Module):
    """Maps RGB in -1..1 to what Caffe-style networks expect: BGR in 0..255, less the ImageNet mean."""

    def __init__(self) -> None:
        super().__init__()
        self.offset = nn.Buffer(127.5 - torch.tensor(_CAFFE_MEAN_BGR).view(3, 1, 1))

    def forward(self, image: Tensor) -> Tensor:
        return image.flip(1).float() * 127.5 + self.offset


class Vgg(nn.Module):
    """Its weights are rescaled so that each layer's mean activation on faces is about 1."""

    def __init__(self, weights: Tensors, depth: int | None = None) -> None:
        """`depth` limits the layers that each block runs."""
        super().__init__()
        self.depth = depth
        for name, values in weights.items():
            layout = torch.channels_last if values.ndim == 4 else torch.contiguous_format
            self.register_buffer(name, values.float().contiguous(memory_format=layout))
        self.prepare = CaffeInput()
        self.channels = [len(weights[f"{block[-1]}_bias"]) for block in BLOCKS]

    def forward(self, image: Tensor, blocks: int = len(BLOCKS)) -> list[Tensor]:
        """Maps RGB in -1..1 to the first `blocks` of relu1_2, relu2_2 and relu3_4, at strides 1, 2 and 4."""
        x = self.prepare(image)
        features: list[Tensor] = []
        for block in BLOCKS[:blocks]:
            x = F.max_pool2d(x, 2) if features else x
            for name in block[: self.depth]:
                x = F.relu(F.conv2d(x, getattr(self, f"{name}_weight"), getattr(self, f"{name}_bias"), padding=1))
            features.append(x)
        return features

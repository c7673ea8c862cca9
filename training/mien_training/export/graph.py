"""Traces a U-Net into the list of operations that the editor runs. docs/networks.md gives the format."""

import operator
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.nn import functional as F
from torch.nn.utils.fusion import fuse_conv_bn_eval

from ..checkpoint import Tensors
from ..tfjs import Json

_ARITHMETIC = {operator.add: "add", operator.mul: "multiply"}
_SHUFFLES = {F.pixel_shuffle: "shuffle", F.pixel_unshuffle: "unshuffle"}


def _is_supported(conv: nn.Conv2d) -> bool:
    layouts = {((1, 1), (1, 1), (0, 0)), ((3, 3), (1, 1), (1, 1)), ((3, 3), (2, 2), (1, 1))}
    plain = (conv.groups, conv.dilation, conv.padding_mode) == (1, (1, 1), "zeros")
    return plain and (conv.kernel_size, conv.stride, conv.padding) in layouts


class _Tracer:
    """Tensor 0 is the input, and tensor i + 1 the result of operation i."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network
        self.operations: list[Json] = []
        self.weights: Tensors = {}
        self.numbers: dict[fx.Node, int] = {}

    def _emit(self, op: str, sources: tuple[Any, ...], **settings: Any) -> int:
        inputs = [self._number(source) for source in sources]
        self.operations.append({"op": op, "inputs": inputs, **settings})
        return len(self.operations)

    def _number(self, source: fx.Node | float) -> int:
        if isinstance(source, fx.Node):
            return self.numbers[source]
        return self._constant(f"scalar{len(self.operations)}", torch.full((1, 1, 1, 1), float(source)))

    def _constant(self, name: str, value: Tensor) -> int:
        self.weights[name] = value.detach()[0].permute(1, 2, 0)
        return self._emit("constant", (), name=name)

    def _module(self, node: fx.Node) -> nn.Module | None:
        return self.network.get_submodule(str(node.target)) if node.op == "call_module" else None

    def _slope(self, node: fx.Node) -> float | None:
        if node.target is F.leaky_relu:
            return float(str(node.kwargs["negative_slope"]))
        return 0.0 if isinstance(self._module(node), nn.ReLU) else None

    def _convolution(self, node: fx.Node, conv: nn.Conv2d) -> int:
        """Takes in the batch normalisation and the activation that follow it, if nothing else reads between them."""
        chain = [node]

        def only_reader() -> fx.Node:
            return next(iter(chain[-1].users)) if len(chain[-1].users) == 1 else node

        if isinstance(norm := self._module(only_reader()), nn.BatchNorm2d):
            conv = fuse_conv_bn_eval(conv, norm)
            chain.append(only_reader())
        if (slope := self._slope(only_reader())) is not None:
            chain.append(only_reader())
        name = str(node.target)
        self.weights[f"{name}/kernel"] = conv.weight.detach().permute(2, 3, 1, 0)
        self.weights[f"{name}/bias"] = torch.zeros(conv.out_channels) if conv.bias is None else conv.bias.detach()
        settings = {"name": name, "downsample": conv.stride[0] == 2, "slope": 1 if slope is None else slope}
        number = self._emit("convolve", node.args, **settings)
        self.numbers |= dict.fromkeys(chain, number)
        return number

    def _function(self, node: fx.Node) -> int | None:
        target: Any = node.target
        arguments: Any = node.args
        if target in _ARITHMETIC:
            return self._emit(_ARITHMETIC[target], arguments)
        if target in _SHUFFLES and arguments[1] == 2:
            return self._emit(_SHUFFLES[target], arguments[:1])
        if target is F.interpolate and node.kwargs["scale_factor"] == 2 and not node.kwargs["align_corners"]:
            mode = node.kwargs["mode"]
            return self._emit(str(mode), arguments[:1]) if mode in ("nearest", "bilinear") else None
        if target is operator.getitem:
            match arguments[1]:
                case (slice(start=None, stop=None, step=None), slice(start=start, stop=int(stop), step=None)):
                    return self._emit("slice", arguments[:1], start=start or 0, count=stop - (start or 0))
        return None

    def _convert(self, node: fx.Node) -> int | None:
        if node.op == "placeholder":
            return None if self.numbers else 0
        if node.op == "get_attr":
            return self._constant(str(node.target), self.network.get_parameter(str(node.target)))
        if (slope := self._slope(node)) is not None:
            return self._emit("activate", node.args[:1], slope=slope)
        if isinstance(module := self._module(node), nn.Conv2d) and _is_supported(module):
            return self._convolution(node, module)
        return self._function(node) if node.op == "call_function" else None

    def add(self, node: fx.Node) -> None:
        number = self.numbers[node] if node in self.numbers else self._convert(node)
        if number is None:
            raise NotImplementedError(f"The editor cannot run {node.format_node()}")
        self.numbers[node] = number


def trace(network: nn.Module) -> tuple[list[Json], Tensors]:
    """The operations, of which the last gives the output, and their weights in TensorFlow's layout."""
    tracer, traced = _Tracer(network.eval()), fx.symbolic_trace(network)
    traced.graph.eliminate_dead_code()
    for node in traced.graph.nodes:
        if node.op != "output":
            tracer.add(node)
    return tracer.operations, tracer.weights

"""Turns raw measurements into the parameters theta: decorrelated, and in the units of the sliders."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..factors import BY_NAME, FACTORS, THETA, THETA_SIZE, Factor, split

_RAW_SIZES = {"head_shape": 468 * 3, "identity": 192, "hair_style": 32 * 32}
# Each factor comes after those in its context.
_ORDER = sorted(FACTORS, key=lambda f: (f.units == "sphere", len(f.context) > 1 or "expression" in f.context))


def _context(factor: Factor, theta: dict[str, Tensor]) -> Tensor:
    yaw, pitch = theta["pose"].unbind(1)
    columns = [torch.ones_like(yaw)[:, None], *(theta[name] for name in factor.context)]
    if "pose" in factor.context:
        columns.append(torch.stack((yaw * yaw, yaw * pitch, pitch * pitch), 1))
    return torch.cat(columns, 1)


def ridge(inputs: Tensor, targets: Tensor, penalty: float = 1e-4) -> Tensor:
    """Least squares whose first column, the constant, is not shrunk."""
    x = inputs.double()
    shrink = torch.eye(x.shape[1], dtype=x.dtype, device=x.device) * penalty * len(x)
    shrink[0, 0] = 0
    return torch.linalg.solve(x.T @ x + shrink, x.T @ targets.double()).float()


class Calibration(nn.Module):
    """Per factor: theta = (measurement - context @ explained) @ projection."""

    def __init__(self) -> None:
        super().__init__()
        self.frontal = nn.Buffer(torch.zeros(2))
        for factor in FACTORS:
            size = _RAW_SIZES.get(factor.name, len(factor.parameters))
            context = _context(factor, split(torch.zeros(1, THETA_SIZE))).shape[1]
            self.register_buffer(f"{factor.name}_explained", torch.zeros(context, size))
            self.register_buffer(f"{factor.name}_projection", torch.eye(size, len(factor.parameters)))

    def forward(self, name: str, measured: Tensor, known: dict[str, Tensor]) -> Tensor:
        if name == "pose":
            return measured - self.frontal
        rest = measured - _context(BY_NAME[name], known) @ self.get_buffer(f"{name}_explained")
        theta = rest @ self.get_buffer(f"{name}_projection")
        return F.normalize(theta, dim=1) if BY_NAME[name].units == "sphere" else theta

    @torch.no_grad()
    def parameters_of(self, measured: dict[str, Tensor], fit: bool = False) -> Tensor:
        """Every photo's theta, after fitting the calibration to these photos if `fit`."""
        if fit:
            self.frontal.copy_(measured["pose"].mean(0))
        theta = {"pose": self("pose", measured["pose"], {})}
        for factor in _ORDER:
            if fit and factor.units != "raw":
                self._fit(factor, measured[factor.name], _context(factor, theta))
            theta[factor.name] = self(factor.name, measured[factor.name], theta)
        return torch.cat([theta[name] for name in THETA], 1)

    def _fit(self, factor: Factor, measured: Tensor, context: Tensor) -> None:
        if factor.units == "unit":
            low, high = measured.quantile(0.004, dim=0), measured.quantile(0.996, dim=0)
            explained, projection = low[None], torch.diag(1 / (high - low))
        else:
            explained = ridge(context, measured)
            covariance = torch.atleast_2d((measured - context @ explained).double().T.cov())
            if factor.units == "score":  # each parameter includes its usual correlates
                projection = torch.linalg.cholesky(covariance).inverse().T.float()
            else:
                variances, axes = torch.linalg.eigh(covariance)
                scaled = axes * variances.clamp(min=1e-12).rsqrt() if factor.units == "pca" else axes
                projection = scaled.flip(1)[:, : len(factor.parameters)].float()
        self.get_buffer(f"{factor.name}_explained").copy_(explained)
        self.get_buffer(f"{factor.name}_projection").copy_(projection)

import { type Field, eachCell, luma, scalarField } from "../../../base/field";
import { blur, weightedBlur } from "../../../base/filters";
import { INNER_LIPS, OUTER_LIPS } from "../../../base/landmarks";
import { mix, smoothstep } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import { edgesOf } from "../../shared/edges";
import { meanUnder, redness } from "../colours";

/** How far into a lip a piece of tooth may lie. */
const REACH = 3.6;
/** The least difference in redness by which teeth can be told from a lip. */
const LEAST_CONTRAST = 0.06;

/**
 * A tooth that overlaps a lip, or that its landmarks missed, moves with the lip. This paints over such pieces in
 * `picture`, whose landmarks are `mesh`, and returns where they were.
 */
export function removeStrayTeeth(picture: Field, mesh: Mesh, teeth: number[]): Float32Array {
  const { data } = picture;
  const [inner, outer] = [edgesOf(mesh, INNER_LIPS), edgesOf(mesh, OUTER_LIPS)];
  const isLower = (x: number, y: number): number => Number(2 * y > inner.top(x) + inner.bottom(x));
  const onLip = scalarField(
    picture,
    (x, y) => Number(inner.depth(x, y) < 0.3) * smoothstep(0.5, 1.5, outer.depth(x, y)),
  ).data;
  const lips = [0, 1].map((lower) =>
    meanUnder(
      picture,
      (x, y, at) => onLip[at / 3] && onLip[at / 3] * Number(isLower(x, y) === lower && inner.depth(x, y) < -1.5),
    ),
  );
  const found = scalarField(picture, (x, y, cell) => {
    if (!onLip[cell]) return 0;
    const lip = lips[isLower(x, y)];
    const contrast = redness(lip) - redness(teeth);
    if (contrast < LEAST_CONTRAST) return 0;
    const pale = smoothstep(0.3, 0.55, (redness(lip) - redness(data, 3 * cell)) / contrast);
    return (
      pale * smoothstep(0.5, 0.7, luma(data, 3 * cell) / luma(lip)) * smoothstep(-REACH, 1 - REACH, inner.depth(x, y))
    );
  });
  const strays = blur(found, 0.5).data.map((value, cell) => onLip[cell] * Math.min(1, 2.5 * value));
  const clean = weightedBlur(
    picture,
    onLip.map((value, cell) => value * (1 - strays[cell]) ** 2),
    1.2,
  ).data;
  eachCell(picture, (_x, _y, cell) => {
    for (let at = 3 * cell; at < 3 * cell + 3; at++) data[at] = mix(data[at], clean[at], strays[cell]);
  });
  return strays;
}

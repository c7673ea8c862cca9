import { type Field, valueAt } from "../../base/field";
import { pointsOf } from "../../base/geometry";
import { CHEEKS } from "../../base/landmarks";
import { median, range } from "../../base/maths";
import type { Mesh } from "../../base/mesh";

/** The median of each of a field's channels over the cheeks. */
export const onCheeks = (field: Field, mesh: Mesh, points = CHEEKS): number[] =>
  range(field.channels).map((c) => median(pointsOf(mesh, points).map(([x, y]) => valueAt(field, x, y, c))));

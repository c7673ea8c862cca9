import { expect, test } from "vitest";
import { LABELS, overlapOf, summarise } from "./hair-overlap";

const row = (...colours) => ({ width: colours.length, height: 1, data: colours.flatMap((colour) => [...colour, 255]) });

test("a pixel counts as dyed if either dye visibly changes it", () => {
  const [same, faint, changed] = [51, 61, 151].map((blue) => [51, 51, blue]);
  const { hair, skin } = LABELS;
  const overlap = overlapOf(
    row(same, same, same, same, same),
    [row(changed, same, faint, changed, same), row(same, changed, same, same, same)],
    row(hair, hair, hair, skin, skin),
  );
  expect(overlap).toEqual({ marked: 3, dyed: 3, both: 2, skin: expect.closeTo(0.2) });
  const bald = { marked: 0, dyed: 4, both: 0, skin: 0.5 };
  expect(summarise([overlap, bald])).toMatchObject({ photos: 2, "mean IoU": 0.5, "pooled IoU": 0.25 });
});

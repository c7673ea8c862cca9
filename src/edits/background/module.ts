import type { EditModule } from "../module";

/** Only the generator's picture shows it: a photo keeps its own background. */
export const backgroundModule: EditModule = {
  factors: {
    background: {
      title: "Background",
      rank: 16,
      sliders: {
        lightness: ["Background lightness", -3, 1.3],
        warmth: ["Background warmth", -3, 3],
        greenness: ["Background greenness", -3, 3],
      },
    },
  },
};

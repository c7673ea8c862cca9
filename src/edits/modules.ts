import { backgroundModule } from "./background/module";
import { expressionModule } from "./expression/module";
import { featuresModule } from "./features/module";
import { hairModule } from "./hair/module";
import { lightModule } from "./light/module";
import type { EditModule } from "./module";
import { poseModule } from "./pose/module";
import { redrawModule } from "./redraw/module";
import { toneModule } from "./tone/module";

/** Every edit. Layers stack, and landmarks move, in this order. */
export const MODULES: EditModule[] = [
  redrawModule,
  expressionModule,
  poseModule,
  hairModule,
  lightModule,
  featuresModule,
  toneModule,
  backgroundModule,
];

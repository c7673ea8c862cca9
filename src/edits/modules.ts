import { backgroundModule } from "./background/module";
import { beardModule } from "./beard/module";
import { expressionModule } from "./expression/module";
import { featuresModule } from "./features/module";
import { hairModule } from "./hair/module";
import { lightModule } from "./light/module";
import { lipsModule } from "./lips/module";
import type { EditModule } from "./module";
import { poseModule } from "./pose/module";
import { redrawModule } from "./redraw/module";
import { skinModule } from "./skin/module";
import { toneModule } from "./tone/module";

/** Every edit. Layers stack, and landmarks move, in this order. */
export const MODULES: EditModule[] = [
  redrawModule,
  expressionModule,
  poseModule,
  hairModule,
  lightModule,
  featuresModule,
  skinModule,
  beardModule,
  lipsModule,
  toneModule,
  backgroundModule,
];

import type { ReactNode } from "react";
import { type Dial, EXPRESSION_DIALS, PICTURE_DIALS, POSE_DIALS } from "../../edits/controls/dials";
import { withinLimits } from "../../edits/controls/limits";
import {
  BEARDS,
  BROWS,
  EXPRESSIONS,
  EYE_COLOURS,
  HAIR_COLOURS,
  HAIR_STYLES,
  type Look,
} from "../../edits/controls/looks";
import { unedited } from "../../editor/scenes";
import { Choices } from "../common/Choices";
import { Section } from "../common/Section";
import { faceStateOf, useRestingWork, useSession } from "../hooks";
import { DialSlider } from "./DialSlider";
import { LightSphere } from "./LightSphere";

function Looks({ label, looks }: { label: string; looks: Look[] }): ReactNode {
  const work = useRestingWork();
  const slow = useSession((state) => state.slow);
  useSession((state) => state.generatorView);
  const { start, limits } = faceStateOf(work);
  const choices = looks.map((look) => ({ ...look, values: withinLimits(limits, look.values(start)) }));
  // A slow device draws each thumbnail once for a face, and not again after every edit.
  return <Choices label={label} work={slow ? unedited(work) : work} choices={choices} captions />;
}

const sliders = (dials: Dial[]): ReactNode => dials.map((dial) => <DialSlider key={dial.label} dial={dial} />);

export const SimpleControls = (): ReactNode => (
  <>
    <Section title="Expression" resets={/^expression\./} open>
      <Looks label="Expressions" looks={EXPRESSIONS} />
      {sliders(EXPRESSION_DIALS)}
    </Section>
    <Section title="Pose" resets={/^(pose|eye_rotation)\./} open>
      {sliders(POSE_DIALS)}
    </Section>
    <Section title="Hair colour" resets={/^hair_colour\./} open>
      <Looks label="Hair colours" looks={HAIR_COLOURS} />
    </Section>
    <Section title="Light" resets={/^illumination\./} open>
      <LightSphere />
    </Section>
    <Section title="Eye colour" resets={/^eye_colour\./} open>
      <Looks label="Eye colours" looks={EYE_COLOURS} />
    </Section>
    <Section title="Hair style" resets={/^hair_style\./}>
      <Looks label="Hair styles" looks={HAIR_STYLES} />
    </Section>
    <Section title="Beard" resets={/^beard_style\./}>
      <Looks label="Beards" looks={BEARDS} />
    </Section>
    <Section title="Eyebrows" resets={/^eyebrow_style\./}>
      <Looks label="Brow shapes" looks={BROWS} />
    </Section>
    <Section title="Picture" resets={/^picture\./} open>
      {sliders(PICTURE_DIALS)}
    </Section>
  </>
);

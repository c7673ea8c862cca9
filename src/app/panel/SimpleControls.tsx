import type { ReactNode } from "react";
import { unedited } from "../../document/work";
import { SECTIONS } from "../../edits/catalogue";
import type { FaceState } from "../../edits/face-state";
import type { SectionSpec } from "../../edits/module";
import { reasonFor } from "../../edits/shared/traits";
import { lookValues } from "../../edits/targets";
import { Choices } from "../common/Choices";
import { Section } from "../common/Section";
import { useEditor, useRestingWork, useSession } from "../hooks";
import { ColourPicker } from "./ColourPicker";
import { DialSlider } from "./DialSlider";
import { LightSphere } from "./LightSphere";
import { LookAtCamera } from "./LookAtCamera";

function Looks({ label, list }: NonNullable<SectionSpec["looks"]>): ReactNode {
  const work = useRestingWork();
  const slow = useSession((state) => state.slow);
  const missing = useEditor().photos.missingTraits(work);
  const choices = list.map((look) => ({
    ...look,
    values: (face: FaceState) => lookValues(look, face),
    obstacle: reasonFor(missing, look.needs ?? false),
  }));
  const obstacle = choices.find((choice) => choice.obstacle)?.obstacle;
  return (
    <>
      {/* A slow device draws each thumbnail once for a face, and not again after every edit. */}
      <Choices label={label} work={slow ? unedited(work) : work} choices={choices} captions />
      {obstacle && <p className="small-print">{obstacle}, so some of these are not offered.</p>}
    </>
  );
}

export const SimpleControls = (): ReactNode =>
  SECTIONS.map(({ title, factors, closed, looks, picker, dials = [], sphere, lookAtCamera }) => {
    const sliders = dials.map((dial) => <DialSlider key={dial.label} dial={dial} siblings={dials} />);
    return (
      <Section key={title} title={title} resets={factors} open={!closed}>
        {looks && <Looks {...looks} />}
        {picker && <ColourPicker {...picker} />}
        {sphere ? <LightSphere dials={dials}>{sliders}</LightSphere> : sliders}
        {lookAtCamera && <LookAtCamera />}
      </Section>
    );
  });

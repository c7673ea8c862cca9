import { xor } from "es-toolkit";
import { Link2, Unlink2 } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { type Slider, listGroups, showsInPhoto } from "../../edits/catalogue";
import { linkedDial } from "../../edits/dials";
import { IconButton } from "../common/IconButton";
import { Section } from "../common/Section";
import { useEditor, useSession, useWork } from "../hooks";
import { pageState } from "../page-state";
import { DialSlider } from "./DialSlider";

const MAIN_GROUPS = 4;

function SliderRow({ slider: { label, parameters } }: { slider: Slider }): ReactNode {
  const ids = parameters.map(({ id }) => id);
  const split = useStore(pageState, (state) => state.split.includes(ids[0]));
  const dials = split
    ? ids.map((id) => linkedDial(`${label}, ${id.endsWith("Left") ? "left" : "right"}`, [id]))
    : [linkedDial(label, ids)];
  return dials.map((dial, i) => (
    <DialSlider key={i} dial={dial}>
      {ids.length > 1 && i === 0 && (
        <IconButton
          icon={split ? Unlink2 : Link2}
          label={`Split left and right of ${label}`}
          aria-pressed={split}
          onClick={() => pageState.setState((state) => ({ split: xor(state.split, [ids[0]]) }))}
        />
      )}
    </DialSlider>
  ));
}

export function AllSliders(): ReactNode {
  const groups = listGroups(useEditor().model);
  const inPhoto = useWork(({ photo }) => photo !== undefined);
  const generatorView = useSession((state) => state.generatorView);
  return groups.map(({ title, factor, sliders }, i) => (
    <Section key={factor} title={title} resets={[factor]} open={i < MAIN_GROUPS}>
      {!showsInPhoto(factor) && inPhoto && !generatorView ? (
        <p className="hint">These sliders do not show on a photo. They change the generator’s picture.</p>
      ) : (
        sliders.map((slider) => <SliderRow key={slider.label} slider={slider} />)
      )}
    </Section>
  ));
}

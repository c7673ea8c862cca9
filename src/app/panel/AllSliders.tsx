import { Link2, Unlink2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { type Slider, listGroups } from "../../edits/controls/catalogue";
import { linkedDial } from "../../edits/controls/dials";
import { loaded } from "../../editor/state";
import { IconButton } from "../common/IconButton";
import { Section } from "../common/Section";
import { useSession, useWork } from "../hooks";
import { DialSlider } from "./DialSlider";

const MAIN_GROUPS = 4;

function SliderRow({ slider: { label, parameters } }: { slider: Slider }): ReactNode {
  const [split, setSplit] = useState(false);
  const ids = parameters.map(({ id }) => id);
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
          onClick={() => setSplit(!split)}
        />
      )}
    </DialSlider>
  ));
}

export function AllSliders(): ReactNode {
  const groups = useMemo(() => listGroups(loaded().model), []);
  const inPhoto = useWork(({ photo }) => photo !== undefined);
  const generatorView = useSession((state) => state.generatorView);
  return groups.map(({ title, factor, sliders }, i) => (
    <Section key={factor} title={title} resets={new RegExp(`^${factor}\\.`)} open={i < MAIN_GROUPS}>
      {factor === "background" && inPhoto && !generatorView ? (
        <p className="hint">A photo keeps its own background. These sliders change the generator’s picture.</p>
      ) : (
        sliders.map((slider) => <SliderRow key={slider.label} slider={slider} />)
      )}
    </Section>
  ));
}

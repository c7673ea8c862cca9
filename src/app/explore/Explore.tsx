import { type ReactNode, useMemo } from "react";
import { listGroups } from "../../edits/controls/catalogue";
import { selectedFace } from "../../document/work";
import { loaded } from "../../editor/state";
import { Section } from "../common/Section";
import { useWork } from "../hooks";
import { Animate } from "./Animate";
import { CopyParts } from "./CopyParts";
import { DataSet } from "./DataSet";
import { LookAlikes, Sweep, Variations } from "./Grids";
import { NewFace } from "./NewFace";
import { Presets } from "./Presets";

export default function Explore(): ReactNode {
  const faceId = useWork((work) => selectedFace(work).id);
  const factors = useMemo(
    () =>
      Object.fromEntries(
        listGroups(loaded().model).flatMap(({ factor, title }) => (factor === "picture" ? [] : [[factor, title]])),
      ),
    [],
  );
  return (
    <>
      <Section title="Presets" open>
        <Presets />
      </Section>
      <Section title="Copy from another face">
        <CopyParts key={faceId} />
      </Section>
      <Section title="Variations">
        <Variations factors={factors} />
      </Section>
      <Section title="Two-axis grid">
        <Sweep />
      </Section>
      <Section title="Look-alikes">
        <LookAlikes />
      </Section>
      <Section title="New faces">
        <NewFace factors={factors} />
      </Section>
      <Section title="Animate">
        <Animate />
      </Section>
      <Section title="Data set">
        <DataSet />
      </Section>
    </>
  );
}

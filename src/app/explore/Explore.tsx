import { pick } from "es-toolkit";
import type { ReactNode } from "react";
import { selectedFace } from "../../document/work";
import { isOfPicture, listGroups, showsInPhoto } from "../../edits/catalogue";
import { Section } from "../common/Section";
import { useEditor, useWork } from "../hooks";
import { Animate } from "./Animate";
import { CopyParts } from "./CopyParts";
import { DataSet } from "./DataSet";
import { LookAlikes, Sweep, Variations } from "./Grids";
import { NewFace } from "./NewFace";
import { Presets } from "./Presets";

export default function Explore(): ReactNode {
  const faceId = useWork((work) => selectedFace(work).id);
  const groups = listGroups(useEditor().model).filter(({ sliders }) => !isOfPicture(sliders[0].parameters[0].id));
  const factors = Object.fromEntries(groups.map(({ factor, title }) => [factor, title]));
  const inPhoto = useWork(({ photo }) => photo !== undefined);
  return (
    <>
      <Section title="Presets" open>
        <Presets />
      </Section>
      <Section title="Copy from another face">
        <CopyParts key={faceId} />
      </Section>
      <Section title="Variations">
        <Variations factors={inPhoto ? pick(factors, Object.keys(factors).filter(showsInPhoto)) : factors} />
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

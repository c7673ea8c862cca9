import { PEDESTAL } from "../../edits/layers";

export const SHOULDER = 0.7;

/** Multiplies by a gain. Brightening slows near white, as on film, so that highlights keep their texture. */
export function expose(value: number, logGain: number): number {
  const gained = (value + PEDESTAL) * Math.exp(logGain) - PEDESTAL;
  const knee = Math.max(value, SHOULDER);
  return gained <= knee ? gained : knee + ((gained - knee) * (1.001 - knee)) / Math.abs(1.001 - 2 * knee + gained);
}

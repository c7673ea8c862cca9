import { PEDESTAL } from "../layers";

export const SHOULDER = 0.7;

/** Multiplies by a gain. Brightening slows near white, as on film, so that highlights keep their texture. */
export function expose(value: number, logGain: number): number {
  const gained = (value + PEDESTAL) * Math.exp(logGain) - PEDESTAL;
  const knee = Math.max(value, SHOULDER);
  return gained <= knee ? gained : knee + ((gained - knee) * (1.001 - knee)) / Math.abs(1.001 - 2 * knee + gained);
}

/** The log gain with which `expose` takes one value to another. Both are from 0 to 1. */
export function gainBetween(from: number, to: number): number {
  const knee = Math.max(from, SHOULDER);
  const gained = to <= knee ? to : knee + ((to - knee) * (1.001 - knee)) / (1.001 - to);
  return Math.log((gained + PEDESTAL) / (from + PEDESTAL));
}

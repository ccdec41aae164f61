// Controls that each show and change one key of the state, with room for its errors.

import { clamp } from "../core/pose.js";
import { set, state, watch } from "../core/state.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { errorSlot, notify } from "./notices.js";

/** @import { Key, State } from "../core/state.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/** @template T @typedef {{[K in Key]: State[K] extends T ? K : never}[Key]} KeyOf */
/** The label of each value. @typedef {Record<string, string>} Options */

let lastId = 0;
const newId = () => `control-${++lastId}`;

/** @param {string} label @param {() => unknown} act
 * @param {{icon?: IconName, kind?: "primary" | "quiet"}} [look] */
export function button(label, act, look = {}) {
  const className = `button ${look.kind ?? ""}`;
  return h(
    "button",
    { type: "button", className, onclick: () => act() },
    look.icon && icon(look.icon),
    label,
  );
}

/** @param {IconName} name @param {string} label @param {() => unknown} act */
export function iconButton(name, label, act) {
  const element = button("", act, { icon: name, kind: "quiet" });
  return Object.assign(element, { ariaLabel: label, title: label });
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  await navigator.clipboard.writeText(text);
  notify(`${what} copied.`);
}

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const element = button("Copy", async () => {
    await navigator.clipboard.writeText(text());
    element.replaceChildren("Copied");
    setTimeout(() => element.replaceChildren("Copy"), 1500);
  });
  return Object.assign(element, { ariaLabel: label });
}

/** Shows its children only while the test holds.
 * @param {readonly Key[]} keys @param {() => boolean} test @param {Child[]} children */
export function when(keys, test, ...children) {
  const group = h("div", { className: "group" }, ...children);
  watch(keys, () => {
    group.hidden = !test();
  });
  return group;
}

/** @param {string} setting @param {string} label @param {HTMLElement} input @param {Child} [aside] */
export function field(setting, label, input, aside) {
  input.id = newId();
  const heading = h("div", { className: "heading" }, h("label", { htmlFor: input.id }, label), aside);
  return h("div", { className: "field" }, heading, input, errorSlot(setting));
}

/** @param {string} text */
export const hint = (text) => h("p", { className: "hint" }, text);

/**
 * A double click puts it back to where it started.
 * @param {KeyOf<number>} key @param {string} label
 * @param {{min: number, max: number, step: number, show: (value: number) => string, usual: number, setting?: string}} scale
 */
export function slider(key, label, { min, max, step, show, usual, setting }) {
  const input = h("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
  const shown = h("span", { className: "value" });
  input.oninput = () => set({ [key]: input.valueAsNumber });
  input.ondblclick = () => set({ [key]: usual });
  watch([key], () => {
    input.valueAsNumber = state[key];
    shown.textContent = input.ariaValueText = show(state[key]);
  });
  return field(setting ?? key, label, input, shown);
}

/** A row of buttons of which one is down. @param {KeyOf<string>} key @param {string} label @param {Options} options */
export function segments(key, label, options) {
  const name = newId();
  const choices = Object.entries(options).map(([value, text]) => {
    const input = h("input", { type: "radio", name, onchange: () => set({ [key]: value }) });
    watch([key], () => {
      input.checked = state[key] === value;
    });
    return h("label", {}, input, h("span", {}, text));
  });
  return h("div", { className: "segments", role: "radiogroup", ariaLabel: label }, ...choices);
}

/** Segments under their label. @param {KeyOf<string>} key @param {string} label @param {Options} options */
export function choice(key, label, options) {
  const heading = h("div", { className: "heading", ariaHidden: "true" }, label);
  return h("div", { className: "field" }, heading, segments(key, label, options), errorSlot(key));
}

/** @param {Options} options */
export const optionsOf = (options) =>
  Object.entries(options).map(([value, text]) => h("option", { value }, text));

/** A value that the options lack, as the command line may give, joins them.
 * @param {KeyOf<string>} key @param {string} label @param {Options} options @param {string} setting */
export function menu(key, label, options, setting = key) {
  const select = h("select", { onchange: () => set({ [key]: select.value }) });
  watch([key], () => {
    const value = state[key];
    select.replaceChildren(...optionsOf(value in options ? options : { ...options, [value]: value }));
    select.value = value;
  });
  return field(setting, label, select);
}

/** @param {KeyOf<boolean>} key @param {string} label */
export function toggle(key, label) {
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => set({ [key]: input.checked }),
  });
  watch([key], () => {
    input.checked = state[key];
  });
  return h("div", { className: "field" }, h("label", { className: "toggle" }, label, input), errorSlot(key));
}

/** It takes effect on Enter, or on leaving. @param {KeyOf<string>} key @param {string} label @param {string} placeholder */
export function textField(key, label, placeholder) {
  const input = h("input", { type: "text", placeholder, spellcheck: false });
  input.onchange = () => set({ [key]: input.value });
  watch([key], () => {
    input.value = state[key];
  });
  return field(key, label, input);
}

/** A whole number, where 0 shows as the placeholder.
 * @param {KeyOf<number>} key @param {string} label
 * @param {{min: number, max: number, setting?: string, placeholder?: string}} limits */
export function numberField(key, label, { min, max, setting, placeholder = "" }) {
  const input = h("input", { type: "number", min: `${min}`, max: `${max}`, placeholder });
  const show = () => {
    input.value = state[key] ? `${state[key]}` : "";
  };
  const typed = () => clamp(Math.round(input.valueAsNumber || 0), min, max);
  input.oninput = () => input.valueAsNumber === typed() && set({ [key]: typed() });
  input.onchange = () => {
    set({ [key]: typed() });
    show();
  };
  watch([key], show);
  return field(setting ?? key, label, input);
}

/** Controls that few need, behind a line that opens them. @param {string} label @param {Child[]} children */
export function more(label, ...children) {
  return h("details", {}, h("summary", {}, label), h("div", { className: "stack" }, ...children));
}

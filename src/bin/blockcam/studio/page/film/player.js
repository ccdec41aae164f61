// Plays and scrubs a film in the viewfinder.

import { between } from "../core/pose.js";
import { set, state, watch } from "../core/state.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { arrivals } from "./keyframes.js";

export function player() {
  const scrubber = h("input", {
    type: "range",
    min: "0",
    step: "0.01",
    value: "0",
    ariaLabel: "Time in the film",
  });
  const clock = h("span", { className: "value" });
  const playButton = iconButton("play", "Play", () => (playing ? pause() : play()));
  const length = () => arrivals().at(-1) ?? 0;
  let playing = 0;

  function showClock() {
    clock.textContent =
      scrubber.ariaValueText = `${scrubber.valueAsNumber.toFixed(1)} / ${length().toFixed(1)} s`;
  }

  /** @param {number} seconds */
  function seek(seconds) {
    scrubber.valueAsNumber = seconds;
    showClock();
    const poses = state.course?.poses ?? [];
    const step = Math.min(seconds / length(), 1) * (poses.length - 1);
    const from = poses[Math.floor(step)];
    const to = poses[Math.ceil(step)];
    const first = state.keyframes[0];
    if (from && to && first) set({ pose: { ...first.pose, ...between(from, to, step % 1) } });
  }

  function play() {
    const start = scrubber.valueAsNumber < length() - 0.02 ? scrubber.valueAsNumber : 0;
    const began = performance.now();
    let { pose } = state;
    const step = () => {
      // The user has taken the controls.
      if (state.pose !== pose) return pause();
      const seconds = start + (performance.now() - began) / 1000;
      seek(seconds);
      pose = state.pose;
      if (seconds < length()) playing = requestAnimationFrame(step);
      else pause();
    };
    relabel("pause", "Pause");
    step();
  }

  function pause() {
    cancelAnimationFrame(playing);
    playing = 0;
    relabel("play", "Play");
  }

  /** @param {"play" | "pause"} picture @param {string} label */
  function relabel(picture, label) {
    playButton.replaceChildren(icon(picture));
    playButton.ariaLabel = playButton.title = label;
  }

  scrubber.oninput = () => {
    pause();
    seek(scrubber.valueAsNumber);
  };
  watch(["course", "keyframes", "screen"], () => {
    pause();
    scrubber.max = length().toFixed(2);
    scrubber.disabled = playButton.disabled = state.course === null;
    showClock();
  });
  return [playButton, scrubber, clock];
}

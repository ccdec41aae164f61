// Line drawings on a grid of 20 by 20.

const PATHS = {
  back: "M12 4 6 10l6 6",
  close: "M5 5l10 10M15 5 5 15",
  copy: "M7 7h10v10H7zM13 7V3H3v10h4",
  cube: "M10 2l7 4v8l-7 4-7-4V6zM3 6l7 4 7-4M10 10v8",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  expand: "M12 3h5v5M8 17H3v-5M17 3l-5 5M3 17l5-5",
  file: "M5 2h7l4 4v12H5zM12 2v4h4",
  folder: "M2 4h6l2 2h8v10H2z",
  forward: "M8 4l6 6-6 6",
  frame: "M3 3h14v14H3zM10 3v14M3 10h14",
  grid: "M7 2v16M13 2v16M2 7h16M2 13h16",
  image: "M2 4h16v12H2zM2 14l5-5 4 4 2-2 5 4M13.5 7.5h.01",
  lens: "M10 2a8 8 0 1 0 0 16 8 8 0 0 0 0-16M10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  minus: "M4 10h12",
  pause: "M7 4v12M13 4v12",
  pin: "M10 18s6-5.5 6-10A6 6 0 0 0 4 8c0 4.5 6 10 6 10M10 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  play: "M6 4l10 6-10 6z",
  plus: "M4 10h12M10 4v12",
  power: "M10 2v8M6 4.5a7 7 0 1 0 8 0",
  redo: "M13 3l4 4-4 4M17 7H8a5 5 0 0 0 0 10h3",
  sun: "M10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6M10 2v2M10 16v2M2 10h2M16 10h2M4 4l1.5 1.5M16 16l-1.5-1.5M4 16l1.5-1.5M16 4l-1.5 1.5",
  terminal: "M4 6l4 4-4 4M10 15h6",
  undo: "M7 3 3 7l4 4M3 7h9a5 5 0 0 1 0 10H9",
  up: "M10 16V4M5 9l5-5 5 5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("class", "icon");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

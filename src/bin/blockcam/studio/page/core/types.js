// The shapes that the page and the server pass each other.

/** @typedef {[number, number, number]} Point */
/** @typedef {[number, number]} Pair */
/** @typedef {"opening" | "start" | "camera" | "art" | "film" | "album"} Screen */

/**
 * By their names as options. Those that are null or false are left to their defaults.
 * @typedef {Record<string, string | number | boolean | null | string[] | number[]>} Settings
 */

/** @typedef {{command: "render" | "map" | "schematic" | "animate", settings: Settings, withTrial?: boolean}} Shot */

/** `pos` is the feet. @typedef {{pos: Point, yaw: number, pitch: number}} Stance */
/** @typedef {Stance & {dimension: string}} Pose */

/** `seconds` is the time from the keyframe before. @typedef {{pose: Pose, seconds: number}} Keyframe */

/**
 * @typedef {object} Source
 * @property {"save" | "schematic" | "picture"} kind
 * @property {string} path
 * @property {string} name
 * @property {boolean} isLasting Whether it will still be there after the studio has stopped.
 * @property {string} [version]
 * @property {Pair} [size]
 * @property {string[]} [dimensions]
 * @property {{name: string | null, pose: Pose}[]} [players]
 * @property {{name: string, seconds: number | null, pose: Pose}[]} [takes]
 * @property {boolean} [takesMaps]
 */

/** @typedef {{path: string, name: string, version?: string, played?: number | null}} World */

/**
 * @typedef {object} Atlas
 * @property {{corner: Pair, scale: number, image: HTMLCanvasElement}[]} islands
 * @property {{name: string, kind: string, pos: Point}[]} places
 * @property {{name: string, reason: string, pose: Stance}[]} views
 */

/** @typedef {{warnings: string[], notes: string[], rounds: number, progress: {task: string, done: number, total: number} | null}} Report */
/** @typedef {{kind: string, message: string, setting?: string | null}} Fault */

/** A command that shows a live change, and whether the server has run it. @typedef {{command: string, sent: boolean}} Update */

/** The head is whatever JSON the route gives. @typedef {{head: any, body: Uint8ClampedArray<ArrayBuffer>}} Packet */

/**
 * @typedef {object} Task
 * @property {number} id
 * @property {{kind: "download" | "install" | "trial" | "webcam", title: string}} label
 * @property {Report} report
 * @property {any} result What the command would print with `--json`.
 * @property {Fault | null} problem
 */

export {};

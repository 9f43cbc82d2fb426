// What the viewer is given: by grader/render/viewer.cpp and grader/simulator/engine/recorder.cpp.

export interface Overview {
  sources: Record<string, string>;
  runs: Run[];
  sights: Sight[];
}

export interface Run {
  title: string;
  device: string;
  sizes: number[];
  launches: { number: number; kernel: string; global: string; local: string }[];
}

/** A finding that can be watched. A `launch` or a `command` of 0 is none. */
export interface Sight {
  finding: number;
  code: string;
  place: string;
  message: string;
  run: number;
  launch: number;
  group: number;
  command: number;
  should_follow: number;
}

export type Wish =
  { sight: number } | { run: number; launch: number; group: number; tick: number; warp?: number };

export interface Footage {
  commands: Command[];
  commands_left_out: number;
  /** A `Recording` as JSON, or empty. */
  recording: string;
}

export interface Command {
  id: number;
  /** Among the calls, from 1. */
  number: number;
  role: string;
  subject: string;
  bytes: number;
  launch: number;
  queue: number;
  out_of_order: boolean;
  follows: number[];
  enqueued_at: number;
  start: number;
  end: number;
  is_waited_for: boolean;
  file: string;
  line: number;
}

export type Access = "load" | "store" | "atomic";
/** The first and the last. */
export type Lines = [number, number];
export type Triple = [number, number, number];

/** Sets of lanes are bits in hexadecimal, and values are bytes in base64. */
export interface Entry {
  kind: Access | "assign" | "branch" | "switch" | "jump" | "wait" | "meet" | "end";
  tick: number;
  line: number;
  /** Only where it is not the recording's. */
  file?: string;
  /** None where the whole group does it. */
  warp?: number;
  lanes?: string;
  taken?: string;
  array?: number;
  variable?: number;
  bytes?: number;
  /** In bytes, for each lane; or with a `stride`, for the first. */
  offsets?: number[];
  stride?: number;
  /** For each lane, or one for all. Of an access, it is what memory holds afterwards. */
  values?: string;
  undefined?: string;
  before?: string;
  undefined_before?: string;
  /** Sectors and the bytes that are used of them, or passes and the fewest possible. */
  cost?: [number, number];
  is_refused?: boolean;
}

export interface RecordedArray {
  name: string;
  space: "private" | "global" | "constant" | "local";
  element: string;
  element_bytes: number;
  format: string;
  bytes: number;
  in_row: number;
  address: string;
  /** Within its buffer, which starts a sector. */
  start: number;
  content?: string;
  /** A bit for each byte of the content that is undefined. */
  holes?: string;
  is_blank?: boolean;
}

export interface Recording {
  kernel: string;
  launch: number;
  dimensions: number;
  global: Triple;
  groups: Triple;
  group: number;
  local: Triple;
  first_id: Triple;
  lanes: number;
  sector_bytes: number;
  banks: number;
  only_warp: number | null;
  /** Empty if the kernel's text is in no file. `source` then has it. */
  file: string;
  source: string;
  numbers: number[];
  arrays: RecordedArray[];
  variables: Record<number, { name: string; format: string; scope: Lines; function: Lines }>;
  moment: {
    tick: number;
    line: number;
    item?: number;
    cell?: { array: number; byte: number };
    rival?: Entry & { group: number; id: string };
  };
  from_start: boolean;
  to_end: boolean;
  /** These stand for all that came before the steps. */
  earlier: Entry[];
  steps: Entry[];
}

// What the server is asked, and what it answers: see grader/workbench/routes.cpp.
import type { Footage, Overview, Wish } from "./viewer/footage";

export interface Example {
  file: string;
  kernel: string;
  global: string;
  local: string;
  options: string;
  arguments: Record<string, string>;
}

export interface Exercise {
  id: string;
  title: string;
  state: "open" | "failing" | "provisional" | "passed";
  sheet: string;
  hints: number;
  has_solution: boolean;
}

export interface Lesson {
  id: string;
  title: string;
  has_text: boolean;
  has_quiz: boolean;
  examples: Example[];
  exercises: Exercise[];
}

export interface Course {
  workspace: string;
  lessons: Lesson[];
}

export interface Finding {
  code: string;
  severity: "error" | "note";
  file: string;
  line: number;
  message: string;
  related: { file: string; line: number }[];
}

export interface Results {
  number: number;
  verdict?: "pass" | "fail" | "incomplete";
  points?: number;
  max_points?: number;
  setting?: string;
  stages: { name: string; status: string; detail: string }[];
  findings: Finding[];
  sources: Record<string, string>;
  picture?: string;
  overview?: Overview;
}

export interface Check extends Results {
  status: "running" | "done" | "stopped" | "broken";
  step: string;
  problem?: string;
  has_counts?: boolean;
}

export type Counts = { title: string; value: number; text: string }[] | null;

export interface DiskFile {
  name: string;
  text: string;
  version: string;
  problem: string;
}

export interface State {
  revision: number;
  files: DiskFile[];
  check: Check;
  counts: Counts;
  earlier_counts: Counts;
}

export interface Experiment extends Omit<Example, "file"> {
  source: string;
}

export interface Outcome extends Results {
  kernels: string[];
  kernel: string;
  fields: { name: string; type: string; value: string }[];
  problem: string;
  printed: string;
  counts: Counts;
}

export interface Edit {
  name: string;
  text: string;
  base: string;
}

interface Calls {
  course: [object, Course];
  /** With a `since` of 0, the page has just been opened. */
  state: [{ exercise: string; since: number }, State];
  save: [{ exercise: string; files: Edit[] }, { conflicts: string[] }];
  keep: [{ exercise: string; files: Edit[] }, { backup: string }];
  reset: [{ exercise: string }, { backup: string }];
  stop: [{ exercise?: string }, object];
  hints: [{ exercise: string; one_more: boolean }, string[]];
  solution: [{ exercise: string }, { path: string; text: string; files: Record<string, string> }];
  experiment: [Experiment, Outcome];
  footage: [Wish & { exercise?: string; number: number }, Footage];
  questions: [{ lesson: string; seed: number }, { title: string; text: string }[]];
  mark: [
    { lesson: string; seed: number; question: number; answer: string },
    {
      result: "right" | "wrong" | "blank" | "unreadable";
      why: string;
      key?: string;
      worked?: string;
    },
  ];
}

/** Nobody answers, or not the server that this page came from. */
export class Unreachable extends Error {}

async function ask(address: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(address, options).catch(() => undefined);
  // A proxy has answers of its own for a server that is gone, such as its page for logging in.
  const isOurs = response?.headers.has("X-Cltutor");
  if (!response || !isOurs) throw new Unreachable("The workbench does not answer.");
  if (response.status === 204) throw new Error("It was stopped, or newer work took its place.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function call<Name extends keyof Calls>(
  name: Name,
  question: Calls[Name][0],
  signal?: AbortSignal,
): Promise<Calls[Name][1]> {
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
    signal,
  };
  return (await (await ask(`api/${name}`, options)).json()) as Calls[Name][1];
}

export function addressOf(path: string): string {
  return `files/${path.split("/").map(encodeURIComponent).join("/")}`;
}

export async function courseFile(path: string): Promise<string> {
  return (await ask(addressOf(path))).text();
}

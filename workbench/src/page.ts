import { type Child, fill } from "./dom";
import type { Course } from "./server";

/** What each page is given. It ends its work when `signal` is aborted. */
export interface Stage {
  course: Course;
  root: HTMLElement;
  signal: AbortSignal;
}

export function setWhereabouts(title: string, ...links: Child[]): void {
  document.title = `${title} · cltutor`;
  const place = document.getElementById("whereabouts");
  if (place) fill(place, ...links);
}

/** A banner above the page. With no content, it goes away. */
export function showTrouble(...content: Child[]): void {
  const banner = document.getElementById("trouble");
  if (banner) fill(banner, ...content).hidden = content.length === 0;
}

import { fill, html, reveal } from "../dom";

/** Lines around the one that is shown. A library's kernel may have tens of thousands. */
const MAX_LINES = 600;

/** A source file with one line in the light. */
export class Listing {
  private readonly caption = html("figcaption");
  private readonly list = html("ol", { tabindex: 0, "aria-label": "Source" });
  readonly element = html("figure", { class: "listing" }, this.caption, this.list);
  private shown?: { text: string; first: number };

  show(file: string, text: string | undefined, line: number, marked: number[] = []): void {
    this.caption.textContent = `${file || "The kernel's text"}${text === undefined ? `, line ${line}` : ""}`;
    const { shown, list } = this;
    if (
      !shown ||
      shown.text !== (text ?? "") ||
      line < shown.first ||
      line >= shown.first + MAX_LINES
    ) {
      const first = Math.max(1, line - MAX_LINES / 2);
      const lines = (text ?? "")
        .trimEnd()
        .split("\n")
        .slice(first - 1, first - 1 + MAX_LINES);
      fill(
        list,
        ...lines.map((each, at) => html("li", { "data-line": first + at }, each.slice(0, 1000))),
      );
      this.shown = { text: text ?? "", first };
    }
    for (const each of list.querySelectorAll(".current, .marked")) each.removeAttribute("class");
    const row = (number: number) => list.children[number - (this.shown?.first ?? 1)];
    for (const number of marked) row(number)?.classList.add("marked");
    const current = row(line);
    current?.classList.add("current");
    if (current) reveal(list, current);
  }
}

// Stages, findings and counts, as both an exercise and the playground show them.
import { button, fill, html, messageOf, prose } from "./dom";
import { rendered } from "./markdown";
import { type Counts, type Course, courseFile, type Finding, type Results } from "./server";

const SIGNS: Record<string, string> = {
  pass: "✓",
  fail: "✗",
  running: "…",
  skipped: "–",
  inconclusive: "~",
};

export function stageList({ stages }: Results, isRunning: boolean): HTMLElement {
  const items = stages.map(({ name, status, detail }) => {
    const shown = status === "running" && !isRunning ? "skipped" : status;
    return html(
      "li",
      {
        class: shown,
        "data-stage": name,
        title: `${shown}${detail && `: ${detail}`}`,
        "aria-label": `${name}: ${shown}`,
      },
      `${SIGNS[shown]} ${name}`,
    );
  });
  return html("ul", { class: "stages" }, ...items);
}

export interface FindingActions {
  goTo: (file: string, line: number) => void;
  watch: (sight: number) => void;
}

export class FindingList {
  readonly element = html("div", { class: "findings" });
  private cards: { key: string; card: HTMLElement }[] = [];
  private results?: Results;

  constructor(
    private readonly course: Course,
    private readonly actions: FindingActions,
  ) {}

  /** A card that has not changed stays, with the explanation that is being read in it. */
  show(results: Results): void {
    this.results = results;
    const before = this.cards;
    this.cards = results.findings.map((finding) => {
      const key = JSON.stringify(finding);
      return before.find((each) => each.key === key) ?? { key, card: this.cardOf(finding) };
    });
    if (before.length !== this.cards.length || this.cards.some((each, at) => each !== before[at]))
      fill(this.element, ...this.cards.map(({ card }) => card));
    this.cards.forEach(({ card }, index) =>
      card.querySelector(".watch")?.toggleAttribute("hidden", this.sightOf(index) < 0),
    );
  }

  explain(index: number): void {
    const card = this.cards[index]?.card;
    card?.querySelector("details")?.setAttribute("open", "");
    card?.querySelector("summary")?.focus();
    card?.scrollIntoView({ block: "nearest" });
  }

  private sightOf(index: number): number {
    return this.results?.overview?.sights.findIndex((sight) => sight.finding === index) ?? -1;
  }

  private cardOf({ code, severity, file, line, message }: Finding): HTMLElement {
    const explanation = html("details", {}, html("summary", {}, `What ${code} means`));
    const load = async () => {
      const path = `docs/findings/${code}.md`;
      explanation.append(
        await courseFile(path).then((text) => rendered(text, path, this.course), messageOf),
      );
    };
    explanation.addEventListener("toggle", () => void load(), { once: true });
    const watch = () =>
      this.actions.watch(this.sightOf(this.cards.findIndex((each) => each.card === card)));
    const card: HTMLElement = html(
      "article",
      { class: `finding ${severity}`, "data-code": code },
      html("strong", {}, `${severity}: ${code}`),
      " ",
      file !== "" &&
        line > 0 &&
        button(`${file}:${line}`, () => this.actions.goTo(file, line), { class: "place" }),
      " ",
      button("Watch it happen", watch, { class: "watch" }),
      html("p", {}, ...prose(message)),
      explanation,
    );
    return card;
  }
}

function change(now: number, before: number): string {
  if (now === before) return "the same";
  if (now === 0 || before === 0) return now === 0 ? "▼ gone" : "▲ new";
  const factor = Math.max(now / before, before / now);
  const size =
    factor >= 2
      ? `${Number(factor.toPrecision(3))} times`
      : `${Number((100 * Math.abs(now / before - 1)).toPrecision(2))}%`;
  return now < before ? `▼ ${size} less` : `▲ ${size} more`;
}

/** All of these are costs, so less is better. */
export function countTable(
  counts: Counts,
  earlier: Counts,
  titles: [now: string, before: string],
): HTMLElement {
  const text = (row?: { value: number; text: string }) =>
    row?.text || (row?.value.toLocaleString("en") ?? "");
  const rows = (counts ?? []).flatMap((row, at) => {
    const before = earlier?.[at];
    if (row.value === 0 && !before?.value) return [];
    const cells = [text(row), ...(before ? [text(before), change(row.value, before.value)] : [])];
    return html(
      "tr",
      { class: before && row.value !== before.value && "changed" },
      html("th", { scope: "row" }, row.title),
      ...cells.map((cell) => html("td", {}, cell)),
    );
  });
  const heads = ["Modelled", titles[0], ...(earlier ? [titles[1], "Change"] : [])];
  return html(
    "table",
    { class: "counts" },
    html("tr", {}, ...heads.map((head) => html("th", { scope: "col" }, head))),
    ...rows,
  );
}

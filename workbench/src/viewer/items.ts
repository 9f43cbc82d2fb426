// The group's work-items, a warp in each row, and the variables of one of them.
import { fill, html, labelled } from "../dom";
import type { Activity, Film } from "./film";
import { capitalised } from "./sentences";

const ACTIVITIES: Record<Activity, string> = {
  active: "takes part",
  otherwise: "goes the other way",
  "sits-out": "sits out",
  waits: "waits",
  ended: "has ended",
  idle: "has no turn",
};

export class Items {
  readonly element: HTMLElement;
  private readonly squares: HTMLElement[];
  private readonly number: HTMLInputElement;
  private readonly name = html("span");
  private readonly variables = html("dl", { class: "variables" });

  constructor(
    private readonly film: Film,
    choose: (item: number) => void,
  ) {
    this.squares = Array.from({ length: film.items }, (_, item) =>
      html("i", { title: `${item}: ${film.nameOf(item)}`, onclick: () => choose(item) }),
    );
    const lanes = html(
      "div",
      { class: "lanes", role: "img", "aria-label": "The work-items, a warp in each row" },
      ...this.squares,
    );
    lanes.style.gridTemplateColumns = `repeat(${film.recording.lanes}, 1fr)`;
    lanes.style.gridAutoRows = `${film.warps > 8 ? 5 : 9}px`;
    this.number = html("input", { type: "number", min: 0, max: film.items - 1, name: "item" });
    this.number.addEventListener("input", () => {
      if (this.number.checkValidity() && this.number.value !== "")
        choose(this.number.valueAsNumber);
    });
    const key = Object.entries(ACTIVITIES)
      .filter(([activity]) => activity !== "idle")
      .map(([activity, text]) => html("span", {}, html("i", { class: activity }), ` ${text}`));
    this.element = html(
      "div",
      { class: "items" },
      lanes,
      html("div", { class: "lanes-key" }, ...key),
      html("p", {}, labelled("In the group", this.number), " ", this.name),
      this.variables,
    );
  }

  show(at: number, chosen: number): void {
    const activities = this.film.activities(at);
    this.squares.forEach((square, item) => {
      const name = `${activities[item]}${item === chosen ? " chosen" : ""}`;
      if (square.className !== name) square.className = name;
    });
    if (document.activeElement !== this.number) this.number.value = `${chosen}`;
    this.name.textContent = `${capitalised(this.film.nameOf(chosen))} ${ACTIVITIES[activities[chosen] ?? "idle"]}.`;
    const rows = this.film
      .variables(chosen, at)
      .map(({ name, text, isNew }) =>
        html("div", { class: isNew && "new" }, html("dt", {}, `${name} = `), html("dd", {}, text)),
      );
    fill(this.variables, ...rows);
  }
}

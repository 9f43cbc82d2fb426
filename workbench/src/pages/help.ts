// An exercise's hints and its solution.
import { button, fill, html, messageOf, prose } from "../dom";
import { listing, rendered } from "../markdown";
import { call, type Course, type Exercise } from "../server";

export async function showHints(
  panel: HTMLElement,
  exercise: Exercise,
  oneMore = false,
): Promise<void> {
  try {
    const hints = await call("hints", { exercise: exercise.id, one_more: oneMore });
    const more = button(hints.length === 0 ? "Show a hint" : "Show a stronger one", () =>
      showHints(panel, exercise, true),
    );
    const end =
      exercise.hints === 0 ? "This edition of the course has no hints here." : "That is all.";
    const items = hints.map((hint, at) =>
      html(
        "section",
        { class: "hint", tabindex: -1 },
        html("h3", {}, `Hint ${at + 1} of ${exercise.hints}`),
        html("p", {}, ...prose(hint)),
      ),
    );
    fill(panel, ...items, hints.length < exercise.hints ? more : html("p", { class: "dim" }, end));
    if (oneMore) items.at(-1)?.focus();
  } catch (error) {
    fill(panel, html("p", {}, messageOf(error)));
  }
}

export function offerSolution(panel: HTMLElement, exercise: Exercise, course: Course): void {
  const show = async () => {
    try {
      const { path, text, files } = await call("solution", { exercise: exercise.id });
      fill(
        panel,
        rendered(text, path, course),
        ...Object.entries(files)
          .toReversed()
          .map(([name, code]) => listing(name, code)),
      ).focus();
    } catch (error) {
      panel.append(html("p", {}, messageOf(error)));
    }
  };
  if (!exercise.has_solution)
    fill(panel, html("p", { class: "dim" }, "This edition of the course has no solution here."));
  else
    fill(
      panel,
      html(
        "p",
        {},
        "You learn the most from it once your own answer passes. Your files stay as they are.",
      ),
      button("Show the solution", show),
    );
}

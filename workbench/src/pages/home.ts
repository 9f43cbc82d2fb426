// The lessons and their exercises, with the student's progress.
import { fill, html } from "../dom";
import { setWhereabouts, type Stage } from "../page";
import type { Exercise, Lesson } from "../server";

const SIGNS = { open: "○", failing: "◐", provisional: "~", passed: "✓" };

function isDone({ state }: Exercise): boolean {
  return state === "passed" || state === "provisional";
}

function cardOf({
  id,
  title,
  has_text: hasText,
  has_quiz: hasQuiz,
  exercises,
}: Lesson): HTMLElement {
  const items = exercises.map(({ id, title, state }) =>
    html(
      "li",
      { class: state, "data-exercise": id },
      html("span", { role: "img", "aria-label": state, title: state }, SIGNS[state]),
      " ",
      html("a", { href: `#/exercise/${id}` }, title),
    ),
  );
  return html(
    "section",
    { class: "lesson" },
    html("h2", {}, hasText ? html("a", { href: `#/read/lessons/${id}/README.md` }, title) : title),
    html("ul", {}, ...items),
    html(
      "p",
      { class: "dim" },
      `${exercises.filter(isDone).length} of ${exercises.length} done. `,
      hasQuiz && html("a", { href: `#/quiz/${id}` }, "Quiz"),
    ),
  );
}

export function homePage({ course, root }: Stage): void {
  const all = course.lessons.flatMap((lesson) => lesson.exercises);
  const done = all.filter(isDone).length;
  const next = all.find((each) => !isDone(each));
  const lesson = course.lessons.find((each) => next && each.exercises.includes(next));
  const isNewLesson = lesson?.has_text && lesson.exercises.every((each) => each.state === "open");
  setWhereabouts("Course");
  fill(
    root,
    html(
      "div",
      { class: "welcome" },
      html("h1", {}, "Learn OpenCL"),
      html(
        "p",
        {},
        html("progress", { value: done, max: all.length, "aria-label": "Progress" }),
        ` ${done} of ${all.length} done. Your files are in `,
        html("code", {}, course.workspace),
        ".",
      ),
      html(
        "p",
        {},
        isNewLesson &&
          html(
            "a",
            { href: `#/read/lessons/${lesson.id}/README.md`, class: "onward" },
            `Read: ${lesson.title}`,
          ),
        " ",
        next &&
          html("a", { href: `#/exercise/${next.id}`, class: "onward" }, `Work on: ${next.title}`),
      ),
    ),
    html("div", { class: "lessons" }, ...course.lessons.map(cardOf)),
  );
}

// A chapter, a page of the manual, or a source file of the course.
import { fill, html } from "../dom";
import { exampleRoute, listing, rendered } from "../markdown";
import { setWhereabouts, type Stage } from "../page";
import { courseFile } from "../server";

const loaded = new Map<string, Promise<unknown>>();

function runScript(name: string): Promise<unknown> {
  return new Promise((resolve) =>
    document.head.append(
      html("script", { src: `figures/${name}.js`, onload: resolve, onerror: resolve }),
    ),
  );
}

/** The site's figures are plain scripts. They share a kit, and draw when the page has loaded. */
async function drawFigures(root: HTMLElement): Promise<void> {
  const names = new Set(
    [...root.querySelectorAll<HTMLElement>("[data-figure]")].map(
      (each) => each.dataset.figure ?? "",
    ),
  );
  for (const name of [...names].filter((each) => /^\w+$/.test(each))) {
    for (const script of ["kit", `${name}-model`, name]) {
      if (!loaded.has(script)) loaded.set(script, runScript(script));
      await loaded.get(script);
    }
  }
  if (root.querySelector("[data-figure]:empty"))
    document.dispatchEvent(new Event("DOMContentLoaded"));
}

export async function readingPage({ course, root, signal }: Stage, address: string): Promise<void> {
  const [path = "", section] = address.split("#");
  const text = await courseFile(path);
  if (signal.aborted) return;
  const lesson = course.lessons.find((each) => path.startsWith(`lessons/${each.id}/`));
  const examples =
    lesson?.examples.filter((each) => path === `lessons/${lesson.id}/${each.file}`) ?? [];
  const offers = examples.map(({ file, kernel }) =>
    html(
      "a",
      { href: exampleRoute(lesson?.id ?? "", file, kernel), class: "onward" },
      `Watch ${kernel}`,
    ),
  );
  fill(
    root,
    html(
      "article",
      { class: "reading" },
      html("p", {}, ...offers),
      path.endsWith(".md") ? rendered(text, path, course) : listing(path, text),
    ),
  );
  setWhereabouts(
    root.querySelector("h1")?.textContent ?? path,
    lesson?.has_quiz && html("a", { href: `#/quiz/${lesson.id}` }, "Quiz for this lesson"),
  );
  await drawFigures(root);
  [...root.querySelectorAll<HTMLElement>("[data-section]")]
    .find((each) => each.dataset.section === section)
    ?.scrollIntoView();
}
